/* Workbooks. A changed archive fails its checksums, so the input is the XML of its parts, with a
 * zero byte after each, and is packed here. An input that is an archive is read as it is. */
#include "rbc/base/array.h"
#include "tests/fuzz/fuzz.h"

#include <zip.h>

static const char *const parts[] = {"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml",
                                    "xl/styles.xml", "xl/workbook.xml",
                                    "xl/_rels/workbook.xml.rels"};

static const char root[] = "<Relationships><Relationship Type='/officeDocument' "
                           "Target='xl/workbook.xml'/></Relationships>";

static void pack(zip_source_t *packed, const char *data, size_t size)
{
    zip_source_keep(packed);
    zip_t *archive = zip_open_from_source(packed, ZIP_TRUNCATE, NULL);
    for (int k = 0; k < RBC_COUNT(parts); k++) {
        size_t length = strnlen(data, size), taken = length < size ? length + 1 : size;
        zip_file_add(archive, parts[k], zip_source_buffer(archive, data, length, 0), 0);
        zip_set_file_compression(archive, k, ZIP_CM_STORE, 0);
        data += taken;
        size -= taken;
    }
    zip_file_add(archive, "_rels/.rels", zip_source_buffer(archive, root, sizeof root - 1, 0), 0);
    if (zip_close(archive) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || *data != '<') {
        fuzz_input("c.xlsx", data, size);
        return 0;
    }
    zip_source_t *packed = zip_source_buffer_create(NULL, 0, 0, NULL);
    pack(packed, (const char *)data, size);
    zip_stat_t info;
    zip_source_stat(packed, &info);
    uint8_t *bytes = malloc(info.size);
    zip_source_open(packed);
    zip_source_read(packed, bytes, info.size);
    zip_source_close(packed);
    zip_source_free(packed);
    fuzz_input("c.xlsx", bytes, info.size);
    free(bytes);
    return 0;
}

#include "rbc/io/xlsx/worksheet.h"

#include <expat.h>
#include <stdlib.h>

enum { LARGEST_PART = 1 << 30, LONGEST_TEXT = 1 << 25, CHUNK = 1 << 14 }; /* bytes */
enum { NAMESPACE_END = ' ' };

typedef struct {
    XML_Parser parser;
    rbc_xml_handler handler;
    rbc_text text;
    rbc_status status;
    rbc_error *err;
} reader;

static rbc_status damaged(const char *cause, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "the workbook is damaged: %s", cause);
}

static rbc_status zip_failure(zip_error_t *error, rbc_error *err)
{
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return rbc_no_memory(err);
    return damaged(zip_error_strerror(error), err);
}

rbc_status rbc_package_open(const char *bytes, size_t size, zip_t **out, rbc_error *err)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &error);
    *out = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    rbc_status status = *out ? RBC_OK : zip_failure(&error, err);
    if (!*out)
        zip_source_free(source);
    zip_error_fini(&error);
    return status;
}

static const char *local_name(const char *name)
{
    const char *separator = strrchr(name, NAMESPACE_END);
    return separator ? separator + 1 : name;
}

const char *rbc_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

static void stop_on_failure(reader *r, rbc_status status)
{
    r->status = status;
    if (status != RBC_OK)
        XML_StopParser(r->parser, XML_FALSE);
}

static void on_open(void *context, const char *name, const char **attributes)
{
    reader *r = context;
    r->text.length = 0;
    if (r->status == RBC_OK)
        stop_on_failure(r,
                        r->handler.open(r->handler.context, local_name(name), attributes, r->err));
}

static void on_close(void *context, const char *name)
{
    reader *r = context;
    if (r->status != RBC_OK || !r->handler.close)
        return;
    const char *text = rbc_text_string(&r->text);
    stop_on_failure(r, r->text.failed
                           ? rbc_no_memory(r->err)
                           : r->handler.close(r->handler.context, local_name(name), text, r->err));
    r->text.length = 0;
}

static void on_text(void *context, const char *text, int length)
{
    reader *r = context;
    rbc_text_add_bytes(&r->text, text, length);
    if (r->status == RBC_OK && r->text.length > LONGEST_TEXT)
        stop_on_failure(r, rbc_fail(r->err, RBC_ERR_RANGE, "a cell is longer than 32 MB"));
}

/* No workbook has one, and its entities could expand past any limit. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    reader *r = context;
    stop_on_failure(r, damaged("it declares a document type", r->err));
}

/* `left` is the size that the archive states, which libzip does not enforce. */
static rbc_status parse(reader *r, zip_file_t *file, zip_uint64_t left)
{
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_open, on_close);
    XML_SetCharacterDataHandler(r->parser, on_text);
    XML_SetStartDoctypeDeclHandler(r->parser, on_doctype);
    for (zip_int64_t size = 1; size > 0; left -= size) {
        char chunk[CHUNK];
        if ((size = zip_fread(file, chunk, sizeof chunk)) < 0)
            return zip_failure(zip_file_get_error(file), r->err);
        if ((zip_uint64_t)size > left)
            return damaged("a part is larger than it says", r->err);
        if (XML_Parse(r->parser, chunk, (int)size, size == 0) == XML_STATUS_OK)
            continue;
        if (r->status != RBC_OK)
            return r->status;
        enum XML_Error code = XML_GetErrorCode(r->parser);
        return code == XML_ERROR_NO_MEMORY ? rbc_no_memory(r->err)
                                           : damaged(XML_ErrorString(code), r->err);
    }
    return RBC_OK;
}

/* Some programs on Windows pack their parts with backslashes. */
static zip_int64_t locate(zip_t *archive, const char *part)
{
    zip_int64_t index = zip_name_locate(archive, part, ZIP_FL_NOCASE);
    char *slanted = index < 0 ? strdup(part) : NULL;
    for (char *slash = slanted; slash && (slash = strchr(slash, '/'));)
        *slash = '\\';
    if (slanted)
        index = zip_name_locate(archive, slanted, ZIP_FL_NOCASE);
    free(slanted);
    return index;
}

bool rbc_package_has(zip_t *archive, const char *part)
{
    return locate(archive, part) >= 0;
}

static size_t folder_length(const char *part)
{
    const char *slash = strrchr(part, '/');
    return slash ? (size_t)(slash + 1 - part) : 0;
}

char *rbc_package_relationships(const char *part)
{
    int folder = (int)folder_length(part);
    return rbc_format("%.*s_rels/%s.rels", folder, part, part + folder);
}

char *rbc_package_resolve(const char *part, const char *target)
{
    int folder = *target == '/' || *target == '\\' ? 0 : (int)folder_length(part);
    char *path = rbc_format("%.*s%s", folder, part, target);
    size_t length = 0;
    for (const char *step = path; step && *step != '\0';) {
        size_t size = strcspn(step, "/\\");
        bool is_folder = step[size] != '\0';
        if (size == 2 && strncmp(step, "..", 2) == 0) {
            length -= length > 0;
            while (length > 0 && path[length - 1] != '/')
                length--;
        } else if (size > 1 || (size == 1 && *step != '.')) {
            memmove(path + length, step, size);
            length += size;
            if (is_folder)
                path[length++] = '/';
        }
        step += size + is_folder;
    }
    if (path)
        path[length] = '\0';
    return path;
}

rbc_status rbc_package_read(zip_t *archive, const char *part, rbc_xml_handler handler,
                            rbc_error *err)
{
    zip_stat_t info;
    zip_int64_t index = locate(archive, part);
    if (index < 0 || zip_stat_index(archive, index, 0, &info) != 0)
        return rbc_fail(err, RBC_ERR_INPUT, "the workbook is damaged: it lacks %.100s", part);
    if (info.size > LARGEST_PART)
        return rbc_fail(err, RBC_ERR_RANGE, "%.100s unpacks to more than 1 GB", part);
    zip_file_t *file = zip_fopen_index(archive, info.index, 0);
    if (!file)
        return zip_failure(zip_get_error(archive), err);
    reader r = {.parser = XML_ParserCreateNS(NULL, NAMESPACE_END), .handler = handler, .err = err};
    rbc_status status = r.parser ? parse(&r, file, info.size) : rbc_no_memory(err);
    XML_ParserFree(r.parser);
    rbc_text_clear(&r.text);
    zip_fclose(file);
    return status;
}

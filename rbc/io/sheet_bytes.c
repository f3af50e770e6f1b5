#include "rbc/io/sheet_bytes.h"

#include <inttypes.h>
#include <stdlib.h>

bool rbc_is_zip_archive(const rbc_bytes *file)
{
    size_t size;
    const char *start = rbc_bytes_start(file, &size);
    return size >= RBC_SIGNATURE && memcmp(start, "PK\3\4", RBC_SIGNATURE) == 0;
}

static rbc_status name_file(const rbc_bytes *file, rbc_status status, rbc_error *err)
{
    if (status != RBC_OK && err)
        rbc_error_set(err, "%s: %s", rbc_bytes_name(file), err->message);
    return status;
}

rbc_status rbc_workbook_from_bytes(rbc_bytes *file, rbc_workbook **out, rbc_error *err)
{
    rbc_text all = {0};
    rbc_status status = RBC_OK;
    for (size_t size = 1; status == RBC_OK && size > 0; all.length += size) {
        if (all.length > RBC_MAX_HELD)
            status = name_file(file, rbc_fail(err, RBC_ERR_RANGE, "it exceeds 1 GB"), err);
        else if (!rbc_text_grow(&all, RBC_CHUNK))
            status = rbc_no_memory(err);
        else
            status = rbc_bytes_fetch(file, all.length, all.bytes + all.length, &size, err);
    }
    if (status == RBC_OK)
        return name_file(file, rbc_workbook_open(&all, out, err), err);
    rbc_text_clear(&all);
    return status;
}

static void note_surprises(const char *name, const rbc_sheet *sheet, const rbc_notes *notes)
{
    if (*sheet->others.message != '\0')
        rbc_note(notes, "%s: only this sheet is read; --sheet or --demand-sheet chooses %s", name,
                 sheet->others.message);
    if (sheet->hidden_row > 0)
        rbc_note(notes, "%s:%" PRId64 ": hidden rows are read too; --where leaves rows out", name,
                 sheet->hidden_row);
    if (sheet->merged_row > 0)
        rbc_note(notes, "%s:%" PRId64 ": a cell merged over several rows counts only in the first",
                 name, sheet->merged_row);
}

rbc_status rbc_sheet_bytes(const rbc_workbook *workbook, const rbc_bytes *file, const char *sheet,
                           char mark, const rbc_notes *notes, rbc_bytes **out, rbc_error *err)
{
    rbc_sheet read = {0};
    rbc_status status = name_file(file, rbc_workbook_sheet(workbook, sheet, mark, &read, err), err);
    if (status == RBC_OK) {
        char *name = rbc_format("%s[%s]", rbc_bytes_name(file), read.name);
        status = name ? rbc_bytes_from_memory(name, read.csv.bytes, read.csv.length, out, err)
                      : rbc_no_memory(err);
        free(name);
    }
    if (status == RBC_OK)
        note_surprises(rbc_bytes_name(*out), &read, notes);
    rbc_text_clear(&read.csv);
    return status;
}

#include "rbc/io/table/row.h"

#include "rbc/base/array.h"
#include "rbc/base/escape.h"
#include "rbc/io/cell/cell.h"

#include <csv.h>
#include <inttypes.h>

void rbc_csv_row_clear(rbc_csv_row *record)
{
    if (record->parser)
        csv_free(record->parser);
    free(record->parser);
    free(record->cells);
    free(record->text);
    *record = (rbc_csv_row){0};
}

static const char *tidy(char *start, char *end)
{
    const char *cell = rbc_trim_spaces(start, end);
    if (rbc_is_lone_dash(cell))
        return "";
    return cell + (*cell == '\'' && rbc_needs_apostrophe(cell));
}

static bool is_plain(char c)
{
    return c >= '0' && c <= 'z';
}

/* Points `cells` into `text`, where each ends with a NUL. Stops at one beyond the limit. */
static bool list_cells(rbc_csv_row *record)
{
    size_t at = 0;
    for (record->count = 0; at < record->text_size && record->count <= RBC_MAX_COLUMNS;) {
        if (!rbc_reserve(record->cells, record->cell_room, record->count + 1))
            return false;
        char *start = record->text + at;
        char *end = *start == '\0' ? start : start + strlen(start); /* most of a wide table */
        at += end - start + 1;
        bool is_tidy = start == end || (is_plain(start[*start == '-']) && is_plain(end[-1]));
        record->cells[record->count++] = is_tidy ? start : tidy(start, end);
    }
    return true;
}

/* A quote elsewhere, as in `3.5" disk`, is just a character. */
static bool has_quoted_cell(const char *line, size_t length, char separator)
{
    const char *end = line + length;
    for (const char *quote = line; (quote = memchr(quote, '"', end - quote)); quote++) {
        const char *before = quote;
        while (before > line && before[-1] != separator &&
               (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if (before == line || before[-1] == separator)
            return true;
    }
    return false;
}

static void on_cell(void *text, size_t length, void *context)
{
    rbc_csv_row *record = context;
    if (!rbc_reserve(record->text, record->text_room, record->text_size + length + 1)) {
        record->no_memory = true;
        return;
    }
    if (length > 0)
        memcpy(record->text + record->text_size, text, length);
    record->text_size += length;
    record->text[record->text_size++] = '\0';
}

static void on_end(int terminator, void *context)
{
    (void)terminator;
    rbc_csv_row *record = context;
    if (record->text_size == 0) /* a blank line is one empty cell */
        on_cell(NULL, 0, record);
    record->complete = true;
}

/* If `strict`, a stray quote is an error; otherwise it is a character. */
static bool begin_row(rbc_csv_row *record, bool strict)
{
    enum { BUFFER_STEP = 1 << 16 }; /* libcsv's own 128 bytes make a long cell slow */
    if (!record->parser) {
        if (!(record->parser = malloc(sizeof *record->parser)))
            return false;
        csv_init(record->parser, 0);
        csv_set_blk_size(record->parser, BUFFER_STEP);
    }
    csv_set_opts(record->parser, CSV_REPALL_NL | (strict ? CSV_STRICT : 0));
    csv_set_delim(record->parser, (unsigned char)record->separator);
    record->text_size = 0;
    record->complete = false;
    return true;
}

static bool parse(rbc_csv_row *record, const char *text, size_t length)
{
    return csv_parse(record->parser, text, length, on_cell, on_end, record) == length;
}

bool rbc_csv_row_split(rbc_csv_row *record, const char *line, size_t length)
{
    if (!begin_row(record, false) || !parse(record, line, length))
        return false;
    csv_fini(record->parser, on_cell, NULL, record);
    return !record->no_memory && list_cells(record);
}

static rbc_status fail(const rbc_csv_row *record, const rbc_source *source, const char *message,
                       rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "%s:%" PRId64 ": %s", rbc_source_name(source), record->line,
                    message);
}

static rbc_status read_cells(rbc_csv_row *record, rbc_source *source, const char *line,
                             size_t length, rbc_error *err)
{
    if (!begin_row(record, has_quoted_cell(line, length, record->separator)))
        return rbc_no_memory(err);
    for (size_t total = length; line && total <= RBC_MAX_LINE; total += length + 1) {
        bool parsed = parse(record, line, length) && parse(record, "\n", 1);
        if (record->no_memory || (!parsed && csv_error(record->parser) != CSV_EPARSE))
            return rbc_no_memory(err);
        if (!parsed)
            return fail(record, source,
                        "a quote is misplaced or not closed; inside quotes, write \" as \"\"", err);
        if (record->complete)
            return list_cells(record) ? RBC_OK : rbc_no_memory(err);
        rbc_status status = rbc_source_line(source, &line, &length, err);
        if (status != RBC_OK)
            return status;
    }
    return fail(record, source, "a quote opens here and is never closed", err);
}

rbc_status rbc_csv_row_read(rbc_csv_row *record, rbc_source *source, rbc_error *err)
{
    const char *line;
    size_t length;
    record->count = 0;
    rbc_status status = rbc_source_line(source, &line, &length, err);
    if (status != RBC_OK || !line)
        return status;
    record->line = rbc_source_line_number(source);
    status = read_cells(record, source, line, length, err);
    if (status == RBC_OK && record->count > RBC_MAX_COLUMNS)
        return rbc_fail(err, RBC_ERR_RANGE, "%s:%" PRId64 ": too many columns: the limit is %d",
                        rbc_source_name(source), record->line, RBC_MAX_COLUMNS);
    return status;
}

bool rbc_csv_row_pad(rbc_csv_row *record, int32_t count)
{
    if (!rbc_reserve(record->cells, record->cell_room, count))
        return false;
    for (int32_t i = record->count; i < count; i++)
        record->cells[i] = "";
    return true;
}

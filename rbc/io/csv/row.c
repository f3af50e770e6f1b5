#include "rbc/io/csv/row.h"

#include "rbc/base/array.h"
#include "rbc/base/escape.h"
#include "rbc/io/csv/cell.h"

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

/* Stops storing at one cell beyond the limit. */
static inline bool add_cell(rbc_csv_row *record, char *start, char *end)
{
    if (record->count > RBC_MAX_COLUMNS)
        return true;
    if (!rbc_reserve(record->cells, record->cell_room, record->count + 1))
        return false;
    *end = '\0';
    bool is_tidy = start == end || (is_plain(start[*start == '-']) && is_plain(end[-1]));
    record->cells[record->count++] = is_tidy ? start : tidy(start, end);
    return true;
}

/* Cuts `text` at each `separator`. */
static bool split(rbc_csv_row *record, char separator)
{
    char *start = record->text, *end = start + record->text_size;
    *end = separator;
    record->count = 0;
    for (char *next = start; start <= end; start = ++next) {
        while (*next != separator)
            next++;
        if (!add_cell(record, start, next))
            return false;
    }
    return true;
}

static bool add_text(rbc_csv_row *record, const void *text, size_t length)
{
    if (!rbc_reserve(record->text, record->text_room, record->text_size + length + 2))
        return false;
    if (length > 0)
        memcpy(record->text + record->text_size, text, length);
    record->text_size += length;
    return true;
}

bool rbc_csv_row_skim(rbc_csv_row *record, const char *line, size_t length)
{
    record->text_size = 0;
    if (!add_text(record, line, length))
        return false;
    bool quoted = false;
    for (char *c = record->text; c < record->text + length; c++) {
        quoted ^= *c == '"';
        if (*c == '"')
            *c = ' ';
        else if (*c == record->separator && !quoted)
            *c = '\0';
    }
    return split(record, '\0');
}

/* A quote elsewhere, as in `3.5" disk`, is just a character. */
static bool has_quoted_cell(const char *line, size_t length, char separator)
{
    const char *end = line + length;
    for (const char *quote = line; (quote = memchr(quote, '"', end - quote)); quote++) {
        const char *before = quote;
        while (before > line && before[-1] == ' ')
            before--;
        if (before == line || before[-1] == separator)
            return true;
    }
    return false;
}

static void on_cell(void *text, size_t length, void *context)
{
    rbc_csv_row *record = context;
    if (add_text(record, text, length))
        record->text[record->text_size++] = '\0';
    else
        record->no_memory = true;
}

static void on_end(int terminator, void *context)
{
    (void)terminator;
    ((rbc_csv_row *)context)->complete = true;
}

static bool create_parser(rbc_csv_row *record)
{
    record->parser = malloc(sizeof *record->parser);
    if (!record->parser)
        return false;
    csv_init(record->parser, CSV_STRICT);
    csv_set_delim(record->parser, (unsigned char)record->separator);
    csv_set_blk_size(record->parser, 1 << 16); /* its buffer grows by this much at a time */
    return true;
}

static rbc_status fail(const rbc_csv_row *record, const rbc_source *source, const char *message,
                       rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "%s:%" PRId64 ": %s", rbc_source_name(source), record->line,
                    message);
}

static rbc_status read_quoted(rbc_csv_row *record, rbc_source *source, const char *line,
                              size_t length, rbc_error *err)
{
    if (!record->parser && !create_parser(record))
        return rbc_no_memory(err);
    record->complete = false;
    for (size_t total = length; line && total <= RBC_MAX_LINE; total += length + 1) {
        bool parsed = csv_parse(record->parser, line, length, on_cell, on_end, record) == length &&
                      csv_parse(record->parser, "\n", 1, on_cell, on_end, record) == 1;
        if (record->no_memory || (!parsed && csv_error(record->parser) != CSV_EPARSE))
            return rbc_no_memory(err);
        if (!parsed)
            return fail(record, source,
                        "a quote is misplaced or not closed; inside quotes, write \" as \"\"", err);
        if (record->complete) {
            record->text_size--;
            return split(record, '\0') ? RBC_OK : rbc_no_memory(err);
        }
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
    record->text_size = 0;
    rbc_status status = rbc_source_line(source, &line, &length, err);
    if (status != RBC_OK || !line)
        return status;
    record->line = rbc_source_line_number(source);
    /* Most lines hold no quotes, and are split several times faster without a parser. */
    if (has_quoted_cell(line, length, record->separator))
        status = read_quoted(record, source, line, length, err);
    else if (!add_text(record, line, length) || !split(record, record->separator))
        status = rbc_no_memory(err);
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

#include "rbc/io/table/row.h"

#include "rbc/base/array.h"
#include "rbc/base/escape.h"
#include "rbc/io/cell/cell.h"

#include <csv.h>

void rbc_row_clear(rbc_row *row)
{
    if (row->parser)
        csv_free(row->parser);
    free(row->parser);
    free(row->cells);
    free(row->text);
    free(row->flags);
    *row = (rbc_row){0};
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
static bool list_cells(rbc_row *row)
{
    size_t at = 0;
    for (row->count = 0; at < row->text_size && row->count <= RBC_MAX_COLUMNS;) {
        if (!rbc_reserve(row->cells, row->cell_room, row->count + 1))
            return false;
        char *start = row->text + at;
        char *end = *start == '\0' ? start : start + strlen(start); /* most of a wide table */
        at += end - start + 1;
        bool is_tidy = start == end || (is_plain(start[*start == '-']) && is_plain(end[-1]));
        row->cells[row->count++] = is_tidy ? start : tidy(start, end);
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
    rbc_row *row = context;
    if (!rbc_reserve(row->text, row->text_room, row->text_size + length + 1)) {
        row->no_memory = true;
        return;
    }
    if (length > 0)
        memcpy(row->text + row->text_size, text, length);
    row->text_size += length;
    row->text[row->text_size++] = '\0';
}

static void on_end(int terminator, void *context)
{
    (void)terminator;
    rbc_row *row = context;
    if (row->text_size == 0) /* a blank line is one empty cell */
        on_cell(NULL, 0, row);
    row->complete = true;
}

/* If `strict`, a stray quote is an error; otherwise it is a character. */
static bool begin_row(rbc_row *row, bool strict)
{
    enum { BUFFER_STEP = 1 << 16 }; /* libcsv's own 128 bytes make a long cell slow */
    if (!row->parser) {
        if (!(row->parser = malloc(sizeof *row->parser)))
            return false;
        csv_init(row->parser, 0);
        csv_set_blk_size(row->parser, BUFFER_STEP);
    }
    csv_set_opts(row->parser, CSV_REPALL_NL | (strict ? CSV_STRICT : 0));
    csv_set_delim(row->parser, (unsigned char)row->separator);
    row->text_size = 0;
    row->complete = false;
    return true;
}

static bool parse(rbc_row *row, const char *text, size_t length)
{
    return csv_parse(row->parser, text, length, on_cell, on_end, row) == length;
}

bool rbc_row_split(rbc_row *row, const char *line, size_t length)
{
    if (!begin_row(row, false) || !parse(row, line, length))
        return false;
    csv_fini(row->parser, on_cell, NULL, row);
    return !row->no_memory && list_cells(row);
}

static rbc_status read_cells(rbc_row *row, rbc_source *source, const char *line, size_t length,
                             rbc_error *err)
{
    if (!begin_row(row, has_quoted_cell(line, length, row->separator)))
        return rbc_no_memory(err);
    for (size_t total = length; line && total <= RBC_MAX_LINE; total += length + 1) {
        bool parsed = parse(row, line, length) && parse(row, "\n", 1);
        if (row->no_memory || (!parsed && csv_error(row->parser) != CSV_EPARSE))
            return rbc_no_memory(err);
        if (!parsed || (row->is_one_line && !row->complete)) {
            row->is_misquoted = rbc_source_line_number(source) == row->line;
            csv_set_opts(row->parser, 0);
            csv_fini(row->parser, NULL, NULL, NULL);
            return rbc_source_fail(
                source, row->line, err, RBC_ERR_INPUT,
                "a quote is misplaced or not closed; inside quotes, write \" as \"\"");
        }
        if (row->complete)
            return list_cells(row) ? RBC_OK : rbc_no_memory(err);
        RBC_TRY(rbc_source_line(source, &line, &length, err));
    }
    return rbc_source_fail(source, row->line, err, RBC_ERR_INPUT,
                           "a quote opens here and is never closed");
}

static rbc_status read_grid_row(rbc_row *row, rbc_source *source, rbc_error *err)
{
    const rbc_grid *grid = rbc_source_grid(source);
    size_t k;
    do {
        if (!rbc_source_next_row(source))
            return RBC_OK;
        row->line = rbc_source_line_number(source);
        k = (size_t)row->line - 1;
    } while (!grid->is_frame && rbc_grid_row_start(grid, k) == grid->rows[k].end);
    int32_t width = grid->width > 0 ? grid->width : 1;
    if (!rbc_row_pad(row, width) || (!row->flags && !(row->flags = malloc(width))))
        return rbc_no_memory(err);
    memset(row->flags, 0, width);
    for (size_t c = rbc_grid_row_start(grid, k); c < grid->rows[k].end; c++) {
        rbc_grid_cell cell = grid->cells[c];
        row->cells[cell.column] = grid->text.bytes + cell.start;
        row->flags[cell.column] = cell.flags;
    }
    row->count = width;
    row->is_hidden = grid->rows[k].is_hidden;
    return RBC_OK;
}

rbc_status rbc_row_read(rbc_row *row, rbc_source *source, rbc_error *err)
{
    row->is_misquoted = false;
    const char *line;
    size_t length;
    row->count = 0;
    if (rbc_source_grid(source))
        return read_grid_row(row, source, err);
    rbc_status status = rbc_source_line(source, &line, &length, err);
    if (status != RBC_OK || !line)
        return status;
    row->line = rbc_source_line_number(source);
    row->starts_with_quote = length > 0 && *line == '"';
    status = read_cells(row, source, line, length, err);
    row->lacks_line_end = rbc_source_line_is_open(source);
    if (status == RBC_OK && row->count > RBC_MAX_COLUMNS)
        return rbc_source_fail(source, row->line, err, RBC_ERR_RANGE,
                               "too many columns: the limit is %d", RBC_MAX_COLUMNS);
    return status;
}

bool rbc_row_pad(rbc_row *row, int32_t count)
{
    if (!rbc_reserve(row->cells, row->cell_room, count))
        return false;
    for (int32_t i = row->count; i < count; i++)
        row->cells[i] = "";
    return true;
}

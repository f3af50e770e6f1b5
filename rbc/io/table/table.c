#include "rbc/io/table/table.h"

#include "rbc/base/ascii.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rbc_status read_header(rbc_table *table, char separator, rbc_error *err)
{
    rbc_source *source = table->source;
    rbc_source_rewind(source);
    for (int64_t skipped = 1; skipped < table->header_line; skipped++) {
        const char *line;
        size_t length;
        if (rbc_source_grid(source))
            rbc_source_next_row(source);
        else
            RBC_TRY(rbc_source_line(source, &line, &length, err));
    }
    table->header_row.separator = table->row.separator = separator;
    RBC_TRY(rbc_row_read(&table->header_row, source, err));
    table->columns = table->headed_width = table->header_row.count;
    table->header = table->header_row.cells;
    while (table->headed_width > 0 && *table->header[table->headed_width - 1] == '\0')
        table->headed_width--;
    table->is_text = calloc(table->columns + 1, sizeof *table->is_text);
    return table->is_text ? RBC_OK : rbc_no_memory(err);
}

static rbc_status open_at(rbc_source *source, int64_t line, char separator, rbc_table **out,
                          rbc_error *err)
{
    rbc_table *table = malloc(sizeof *table);
    if (!table)
        return rbc_no_memory(err);
    const rbc_grid *grid = rbc_source_grid(source);
    rbc_decimal mark = rbc_source_options(source)->decimal;
    if (mark == RBC_DECIMAL_AUTO && grid && grid->is_frame)
        mark = RBC_DECIMAL_POINT;
    *table = (rbc_table){.name = rbc_source_name(source),
                         .line = line,
                         .header_line = line,
                         .price_column = -1,
                         .decimal = {.mark = mark, .is_firm = mark != RBC_DECIMAL_AUTO},
                         .source = source};
    rbc_status status = read_header(table, separator, err);
    if (status == RBC_OK)
        *out = table;
    else
        rbc_table_close(table);
    return status;
}

rbc_status rbc_table_open(rbc_source *source, rbc_headings headings, rbc_table **out,
                          rbc_error *err)
{
    *out = NULL;
    int64_t line;
    char separator;
    rbc_status status = rbc_find_header(source, headings, &line, &separator, err);
    if (status == RBC_OK)
        status = open_at(source, line, separator, out, err);
    rbc_source_stream(source);
    return status;
}

rbc_status rbc_table_twin(const rbc_table *table, rbc_table **out, rbc_error *err)
{
    *out = NULL;
    if (rbc_source_is_pipe(table->source))
        return RBC_OK;
    rbc_read_options silent = {.decimal = rbc_source_options(table->source)->decimal};
    rbc_source *source;
    rbc_status status = rbc_source_twin(table->source, &silent, &source, err);
    if (status == RBC_OK)
        status = open_at(source, table->header_line, table->row.separator, out, err);
    if (status != RBC_OK) {
        rbc_source_close(source);
        return status;
    }
    (*out)->owns_source = true;
    (*out)->price_column = table->price_column;
    if ((*out)->columns == table->columns)
        return RBC_OK;
    rbc_table_close(*out);
    *out = NULL;
    return rbc_fail(err, RBC_ERR_IO, "%s: the file changed while it was read", table->name);
}

void rbc_table_close(rbc_table *table)
{
    if (!table)
        return;
    if (table->owns_source)
        rbc_source_close(table->source);
    rbc_row_clear(&table->header_row);
    rbc_row_clear(&table->row);
    free(table->is_text);
    free(table);
}

static bool holds_anything(const rbc_row *row, int32_t from)
{
    for (int32_t i = from; i < row->count; i++)
        if (*row->cells[i] != '\0')
            return true;
    return false;
}

/* A comment, the end of a Markdown block, or the end mark of DOS. */
static bool is_remark(const rbc_row *row)
{
    const char *cell = row->cells[0];
    return row->count == 1 && !row->starts_with_quote &&
           (strncmp(cell, "# ", 2) == 0 || strcmp(cell, "```") == 0 || strcmp(cell, "\x1a") == 0);
}

/* As where files were joined. */
static bool repeats_header(const rbc_table *table)
{
    const rbc_row *row = &table->row;
    if (row->count != table->columns)
        return false;
    for (int32_t i = 0; i < row->count; i++)
        if (!rbc_is_word(row->cells[i], table->header[i]))
            return false;
    return true;
}

static bool is_data(const rbc_table *table)
{
    if (table->keeps_every_row)
        return true;
    if (!holds_anything(&table->row, 0) || is_remark(&table->row))
        return false;
    if (!repeats_header(table))
        return true;
    rbc_table_note(table, "this row repeats the header, and is skipped");
    return false;
}

/* An unquoted `1,234` pushes the cells after it along, which may push only an empty one off the
 * end. So between commas, surplus empty cells pass only if every row has as many. */
static rbc_status check_width(rbc_table *table, rbc_error *err)
{
    int32_t width = table->row.count;
    bool commas = table->row.separator == ',';
    if (table->first_width == 0) {
        table->first_width = holds_anything(&table->row, table->columns) ? table->columns : width;
        if (commas && width > table->columns && !holds_anything(&table->row, table->columns))
            rbc_table_note(table, "the row has %d cells and the header %d; the rest are empty",
                           width, table->columns);
    }
    if (width < table->headed_width && !table->has_short_row) {
        if (table->row.lacks_line_end)
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "the file ends in a row of %d cell%s, and the header has %d; if "
                                  "it is not cut short, end that line",
                                  width, width == 1 ? "" : "s", table->headed_width);
        rbc_table_note(table, "the row has %d cell%s and the header %d; the last are read as empty",
                       width, width == 1 ? "" : "s", table->headed_width);
        table->has_short_row = true;
    }
    if (width <= table->columns && table->first_width <= table->columns)
        return RBC_OK;
    const char *advice = !commas               ? ""
                         : table->columns == 1 ? "; for a decimal comma, use --decimal comma"
                                               : "; put quotes around a cell that holds a comma";
    if (holds_anything(&table->row, table->columns))
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "the row has %d cells, the header %d%s",
                              width, table->columns, advice);
    if (commas && width != table->first_width)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "the row has %d cells, the first row %d and the header %d%s", width,
                              table->first_width, table->columns, advice);
    return RBC_OK;
}

/* A range that reaches below the header, or under no heading, only makes its cell look larger. */
static void drop_merged_copies(rbc_table *table)
{
    for (int32_t i = 0; i < table->columns; i++)
        if (table->row.flags[i] & RBC_CELL_MERGED &&
            (*table->header[i] == '\0' || table->cells[i] == table->header[i]))
            table->cells[i] = "";
}

rbc_status rbc_table_next(rbc_table *table, bool *found, rbc_error *err)
{
    rbc_row *row = &table->row;
    *found = table->has_wrong_width = false;
    do {
        rbc_status status = rbc_row_read(row, table->source, err);
        if (status != RBC_OK || row->count == 0)
            return status;
        table->line = row->line;
        table->cells = row->cells;
        if (row->flags)
            drop_merged_copies(table);
    } while (!is_data(table));
    if (row->count < table->columns && !rbc_row_pad(row, table->columns))
        return rbc_no_memory(err);
    table->cells = row->cells;
    rbc_status status = check_width(table, err);
    *found = status == RBC_OK;
    table->has_wrong_width = !*found;
    return status;
}

/* Returns whether any wanted column is still empty. */
static bool survey_row(const rbc_table *table, rbc_first_cell *columns)
{
    bool open = false;
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_first_cell *first = &columns[i];
        if (!first->wanted || first->kind != RBC_CELL_EMPTY)
            continue;
        if (*table->cells[i] == '\0') {
            open = true;
            continue;
        }
        first->kind = rbc_cell_classify(table->cells[i]);
        first->line = table->line;
        snprintf(first->text, sizeof first->text, "%s", table->cells[i]);
    }
    return open;
}

rbc_status rbc_table_survey(const rbc_table *table, rbc_first_cell *columns, rbc_error *err)
{
    RBC_LOCAL_TABLE(ahead);
    rbc_status status = rbc_table_twin(table, &ahead, err);
    for (bool more = ahead != NULL; status == RBC_OK && more;) {
        status = rbc_table_next(ahead, &more, err);
        if (more && ahead->line > table->line)
            more = survey_row(ahead, columns);
    }

    return status == RBC_ERR_INPUT ? RBC_OK : status; /* a bad row is reported in its turn */
}

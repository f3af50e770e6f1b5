#include "rbc/io/table/table_state.h"

#include "rbc/base/names.h"
#include "rbc/io/table/heading.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rbc_table_error(const rbc_table *table, rbc_error *err, const char *format, ...)
{
    rbc_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    rbc_error_at(err, table->name, table->line, text.message);
}

void rbc_table_note(const rbc_table *table, const char *format, ...)
{
    rbc_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    rbc_error_at(&text, table->name, table->line, text.message);
    rbc_note(&rbc_source_options(table->state->source)->notes, "%s", text.message);
}

rbc_status rbc_table_locate(const rbc_table *table, rbc_status status, rbc_error *err)
{
    if (status != RBC_OK && err)
        rbc_error_at(err, table->name, table->line, err->message);
    return status;
}

static rbc_status read_header(rbc_table *table, char separator, rbc_error *err)
{
    rbc_table_state *state = table->state;
    rbc_status status = RBC_OK;
    rbc_source_rewind(state->source);
    for (int64_t skipped = 1; status == RBC_OK && skipped < table->header_line; skipped++) {
        const char *line;
        size_t length;
        status = rbc_source_line(state->source, &line, &length, err);
    }
    state->header.separator = state->row.separator = separator;
    if (status == RBC_OK)
        status = rbc_csv_row_read(&state->header, state->source, err);
    if (status != RBC_OK)
        return status;
    table->columns = state->header.count;
    table->header = state->header.cells;
    state->headed_width = table->columns;
    while (state->headed_width > 0 && *table->header[state->headed_width - 1] == '\0')
        state->headed_width--;
    state->columns = calloc(table->columns + 1, sizeof *state->columns);
    return state->columns ? RBC_OK : rbc_no_memory(err);
}

static rbc_status open_at(rbc_source *source, int64_t header_line, char separator, rbc_table **out,
                          rbc_error *err)
{
    rbc_table *table = calloc(1, sizeof *table);
    rbc_table_state *state = calloc(1, sizeof *state);
    if (!table || !state) {
        free(table);
        free(state);
        return rbc_no_memory(err);
    }
    state->source = source;
    state->mark = rbc_source_options(source)->decimal;
    table->state = state;
    table->name = rbc_source_name(source);
    table->line = table->header_line = header_line;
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
    const rbc_table_state *state = table->state;
    if (rbc_source_is_pipe(state->source))
        return RBC_OK;
    rbc_read_options silent = {.decimal = rbc_source_options(state->source)->decimal};
    rbc_source *source;
    rbc_status status = rbc_source_twin(state->source, &silent, &source, err);
    if (status == RBC_OK)
        status = open_at(source, table->header_line, state->header.separator, out, err);
    if (status != RBC_OK) {
        rbc_source_close(source);
        return status;
    }
    (*out)->state->owns_source = true;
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
    rbc_table_state *state = table->state;
    if (state->owns_source)
        rbc_source_close(state->source);
    rbc_csv_row_clear(&state->header);
    rbc_csv_row_clear(&state->row);
    free(state->columns);
    free(state);
    free(table);
}

int32_t rbc_table_find_column(const rbc_table *table, const char *heading)
{
    for (int32_t i = 0; i < table->columns; i++)
        if (strcmp(table->header[i], heading) == 0)
            return i;
    for (int32_t i = 0; i < table->columns; i++)
        if (rbc_is_same_heading(table->header[i], heading))
            return i;
    return -1;
}

rbc_status rbc_table_lacks(const rbc_table *table, const char *option, const char *heading,
                           rbc_error *err)
{
    enum { LISTED = 12 };
    const char *nearest = rbc_nearest_name(heading, table->header, table->columns);
    if (nearest)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "%s: there is no column '%.100s'; did you mean '%.100s'?", option,
                              heading, nearest);
    rbc_error list = {""};
    for (int32_t i = 0; i < table->columns && i < LISTED; i++)
        rbc_error_set(&list, "%s%s'%.40s'", list.message, i > 0 ? ", " : "", table->header[i]);
    return rbc_table_fail(table, err, RBC_ERR_INPUT, "%s: there is no column '%.100s', only %s%s",
                          option, heading, list.message, table->columns > LISTED ? ", ..." : "");
}

void rbc_table_mark_text(rbc_table *table, int32_t column)
{
    table->state->columns[column].is_text = true;
}

static bool holds_anything(const rbc_csv_row *row, int32_t from)
{
    for (int32_t i = from; i < row->count; i++)
        if (*row->cells[i] != '\0')
            return true;
    return false;
}

/* A comment, the end of a Markdown block, or the end mark of DOS. */
static bool is_remark(const rbc_csv_row *row)
{
    const char *cell = row->cells[0];
    return row->count == 1 &&
           (strncmp(cell, "# ", 2) == 0 || strcmp(cell, "```") == 0 || strcmp(cell, "\x1a") == 0);
}

/* As where files were joined. */
static bool repeats_header(const rbc_table *table)
{
    const rbc_csv_row *row = &table->state->row;
    if (row->count != table->columns)
        return false;
    for (int32_t i = 0; i < row->count; i++)
        if (*row->cells[i] != *table->header[i] || strcmp(row->cells[i], table->header[i]) != 0)
            return false;
    return true;
}

static bool is_data(const rbc_table *table)
{
    if (!holds_anything(&table->state->row, 0) || is_remark(&table->state->row))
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
    rbc_table_state *state = table->state;
    int32_t width = state->row.count;
    bool commas = state->row.separator == ',';
    if (state->first_width == 0) {
        state->first_width = holds_anything(&state->row, table->columns) ? table->columns : width;
        if (commas && width > table->columns && !holds_anything(&state->row, table->columns))
            rbc_table_note(table, "the row has %d cells and the header %d; the rest are empty",
                           width, table->columns);
    }
    if (width < state->headed_width && !state->noted_short_row) {
        rbc_table_note(table, "the row has %d cell%s and the header %d; the last are read as empty",
                       width, width == 1 ? "" : "s", state->headed_width);
        state->noted_short_row = true;
    }
    if (width <= table->columns && state->first_width <= table->columns)
        return RBC_OK;
    const char *advice = !commas               ? ""
                         : table->columns == 1 ? "; for a decimal comma, use --decimal comma"
                                               : "; put quotes around a cell that holds a comma";
    if (holds_anything(&state->row, table->columns))
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "the row has %d cells, the header %d%s",
                              width, table->columns, advice);
    if (commas && width != state->first_width)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "the row has %d cells, the first row %d and the header %d%s", width,
                              state->first_width, table->columns, advice);
    return RBC_OK;
}

rbc_status rbc_table_next(rbc_table *table, bool *found, rbc_error *err)
{
    rbc_csv_row *row = &table->state->row;
    *found = table->has_wrong_width = false;
    do {
        rbc_status status = rbc_csv_row_read(row, table->state->source, err);
        if (status != RBC_OK || row->count == 0)
            return status;
        table->line = row->line;
    } while (!is_data(table));
    if (row->count < table->columns && !rbc_csv_row_pad(row, table->columns))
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

rbc_status rbc_table_survey(const rbc_table *table, int skipped_rows, rbc_first_cell *columns,
                            rbc_error *err)
{
    rbc_table *ahead;
    rbc_status status = rbc_table_twin(table, &ahead, err);
    for (bool more = ahead != NULL; status == RBC_OK && more;) {
        status = rbc_table_next(ahead, &more, err);
        if (more && skipped_rows > 0)
            skipped_rows--;
        else if (more)
            more = survey_row(ahead, columns);
    }
    rbc_table_close(ahead);
    return status;
}

#include "engine/cli/support/result_table.h"

#include <math.h>
#include <stdlib.h>

/* A stored cell is its kind, its text and a zero byte. */
enum { EMPTY = 'e', TEXT = 't', NUMBER = 'n', LITERAL = 'l' };

struct layout {
    size_t width;
    bool numeric;
};

static void add_cell(cli_table *table, char kind, const char *text)
{
    rbc_text_add_bytes(&table->cells, &kind, 1);
    rbc_text_add_bytes(&table->cells, text, strlen(text) + 1);
}

void cli_table_text(cli_table *table, const char *text)
{
    add_cell(table, text ? TEXT : EMPTY, text ? text : "");
}

void cli_table_number(cli_table *table, const char *number)
{
    add_cell(table, number ? NUMBER : EMPTY, number ? number : "");
}

void cli_table_exact(cli_table *table, bool present, rbc_number number)
{
    char text[RBC_NUMBER_TEXT];
    cli_table_number(table, present ? rbc_number_format(number, text) : NULL);
}

void cli_table_literal(cli_table *table, const char *json)
{
    add_cell(table, LITERAL, json);
}

void cli_table_integer(cli_table *table, int64_t value)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)value);
    add_cell(table, NUMBER, text);
}

void cli_table_real(cli_table *table, double value, int decimals)
{
    char text[400];
    snprintf(text, sizeof text, "%.*f", decimals, value);
    bool minus_zero = text[0] == '-' && text[strspn(text, "-0.")] == '\0';
    cli_table_number(table, isfinite(value) ? text + minus_zero : NULL);
}

/* The first cell after NULL, and NULL after the last. */
static const char *next_cell(const cli_table *table, const char *cell)
{
    size_t at = cell ? (size_t)(cell - table->cells.bytes) + strlen(cell) + 1 : 0;
    return at < table->cells.length ? table->cells.bytes + at : NULL;
}

static size_t next_column(const cli_table *table, size_t column)
{
    return table->columns[column + 1].key ? column + 1 : 0;
}

static void render_csv(const cli_table *table, rbc_text *out)
{
    for (size_t column = 0; !table->continues && table->columns[column].key; column++) {
        rbc_text_add_csv(out, table->columns[column].key);
        rbc_text_add(out, next_column(table, column) ? "," : "\n");
    }
    size_t column = 0;
    for (const char *cell = NULL; (cell = next_cell(table, cell));) {
        if (*cell == TEXT)
            rbc_text_add_csv(out, cell + 1);
        else
            rbc_text_add(out, cell + 1);
        column = next_column(table, column);
        rbc_text_add(out, column ? "," : "\n");
    }
}

static void render_json(const cli_table *table, rbc_text *out)
{
    size_t column = 0;
    for (const char *cell = NULL; (cell = next_cell(table, cell));) {
        rbc_text_add(out, column ? "," : "{");
        rbc_text_add_json(out, table->columns[column].key);
        rbc_text_add(out, ":");
        if (*cell == TEXT || (*cell == NUMBER && strchr(cell, '/'))) /* JSON has no fractions */
            rbc_text_add_json(out, cell + 1);
        else
            rbc_text_add(out, *cell == EMPTY ? "null" : cell + 1);
        column = next_column(table, column);
        rbc_text_add(out, column ? "" : "}\n");
    }
}

static const char *heading(const cli_table *table, size_t column)
{
    const cli_column *spec = &table->columns[column];
    return spec->heading ? spec->heading : spec->key;
}

static void widen(struct layout *layout, const char *text)
{
    size_t width = rbc_terminal_width(text);
    layout->width = width > layout->width ? width : layout->width;
}

static void add_aligned(const char *text, struct layout layout, bool last, rbc_text *out)
{
    size_t width = rbc_terminal_width(text);
    size_t padding = width < layout.width ? layout.width - width : 0;
    rbc_text_add_spaces(out, layout.numeric ? padding : 0);
    rbc_text_add_printable(out, text);
    rbc_text_add_spaces(out, layout.numeric ? 2 : padding + 2);
    while (last && out->length > 0 && out->bytes[out->length - 1] == ' ')
        out->length--;
    rbc_text_add(out, last ? "\n" : "");
}

static void render_aligned(const cli_table *table, rbc_text *out)
{
    size_t columns = 1, column = 0;
    while (table->columns[columns].key)
        columns++;
    struct layout *layouts = calloc(columns, sizeof *layouts);
    if (!layouts) {
        out->failed = true;
        return;
    }
    for (const char *cell = NULL; (cell = next_cell(table, cell));) {
        widen(&layouts[column], cell + 1);
        layouts[column].numeric |= *cell == NUMBER;
        column = next_column(table, column);
    }
    for (size_t c = 0; c < columns; c++) {
        widen(&layouts[c], heading(table, c));
        add_aligned(heading(table, c), layouts[c], c + 1 == columns, out);
    }
    column = 0;
    for (const char *cell = NULL; (cell = next_cell(table, cell));) {
        add_aligned(cell + 1, layouts[column], column + 1 == columns, out);
        column = next_column(table, column);
    }
    free(layouts);
}

static void render_sideways(const cli_table *table, rbc_text *out)
{
    struct layout headings = {0};
    for (size_t column = 0; table->columns[column].key; column++)
        widen(&headings, heading(table, column));
    size_t column = 0;
    for (const char *cell = NULL; (cell = next_cell(table, cell));) {
        if (*cell != EMPTY) {
            add_aligned(heading(table, column), headings, false, out);
            add_aligned(cell + 1, (struct layout){0}, true, out);
        }
        column = next_column(table, column);
    }
}

void cli_table_render(cli_table *table, rbc_output_format format, rbc_text *out)
{
    if (table->cells.failed)
        out->failed = true;
    else if (format == RBC_FORMAT_CSV)
        render_csv(table, out);
    else if (format == RBC_FORMAT_JSON)
        render_json(table, out);
    else if (table->sideways)
        render_sideways(table, out);
    else
        render_aligned(table, out);
    rbc_text_clear(&table->cells);
}

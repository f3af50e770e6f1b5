#include "rbc/io/mip/mip_writer.h"

#include "rbc/base/arena.h"
#include "rbc/base/escape.h"
#include "rbc/io/mip/listing.h"

#include <stdlib.h>
#include <string.h>

enum { WRAP_AT = 78 };

static void write_renaming(FILE *stream, const char *comment, const char *name, const char *given)
{
    if (strcmp(name, given) == 0)
        return;
    /* Some readers have short line buffers, and take the overflow of a comment for data. */
    char start[49] = {0};
    size_t length = strnlen(given, sizeof start - 1);
    memcpy(start, given, length);
    fprintf(stream, "%s %s is ", comment, name);
    rbc_write_escaped(stream, RBC_ESCAPE_JSON, start);
    fputs(given[length] == '\0' ? "\n" : "...\n", stream);
}

static void write_legend(FILE *stream, const rbc_listing *listing, const char *comment)
{
    const rbc_catalog *catalog = listing->catalog;
    fprintf(stream, "%s Written by rbc. Each row is scaled to whole numbers.\n", comment);
    for (int32_t j = 0; j < catalog->model.components; j++)
        write_renaming(stream, comment, listing->columns.names[j], catalog->component_names[j]);
    for (int32_t i = 0; i < catalog->model.resources; i++)
        write_renaming(stream, comment, listing->rows.names[i], catalog->resource_names[i]);
}

/* In the fixed positions, as far as the names and the number allow. */
static void write_card(FILE *stream, const char *type, const char *first, const char *second,
                       rbc_number value)
{
    char text[RBC_NUMBER_TEXT];
    fprintf(stream, " %-2s %-8s  %-8s  %12s\n", type, first, second,
            rbc_number_format(value, text));
}

static rbc_number minimised(const rbc_listing *listing, rbc_number cost)
{
    return (rbc_number){listing->maximizing ? -cost.numerator : cost.numerator, cost.denominator};
}

/* A column's entries, as a list through the rows' entries. */
typedef struct {
    size_t next; /* from 1; 0 ends the list */
    int32_t row;
} column_link;

static void write_marker(FILE *stream, bool are_whole)
{
    fprintf(stream, "    MARKER    'MARKER'                 '%s'\n",
            are_whole ? "INTORG" : "INTEND");
}

static bool write_mps_columns(FILE *stream, const rbc_listing *listing)
{
    const rbc_linear *linear = listing->linear;
    RBC_LOCAL_ARENA(arena);
    size_t *first = RBC_TAKE_ZEROS(&arena, size_t, linear->column_count);
    column_link *links = RBC_TAKE(&arena, column_link, linear->entry_count + 1);
    if (!first || !links)
        return false;
    for (int32_t i = linear->row_count - 1; i >= 0; i--) {
        for (size_t k = linear->rows[i].start; k < linear->rows[i].end; k++) {
            links[k + 1] = (column_link){first[linear->entries[k].column], i};
            first[linear->entries[k].column] = k + 1;
        }
    }
    bool are_whole = false;
    for (int32_t j = 0; j < linear->column_count; j++) {
        const char *name = listing->columns.names[j];
        if (are_whole == linear->columns[j].is_level) {
            are_whole = !are_whole;
            write_marker(stream, are_whole);
        }
        write_card(stream, "", name, RBC_OBJECTIVE_NAME, minimised(listing, listing->costs[j]));
        for (size_t k = first[j]; k > 0; k = links[k].next)
            write_card(stream, "", name, listing->rows.names[links[k].row],
                       rbc_number_whole(linear->entries[k - 1].coefficient));
    }
    if (are_whole)
        write_marker(stream, false);
    return true;
}

static rbc_number in_units(const rbc_linear_column *column, int64_t bound)
{
    rbc_number units = rbc_number_whole(bound);
    if (column->grain > 1)
        rbc_number_multiply(units, (rbc_number){1, column->grain}, &units);
    return units;
}

/* Always both, since readers disagree on an integer's default bounds. */
static void write_mps_bounds(FILE *stream, const char *name, const rbc_linear_column *column)
{
    if (column->lower == -RBC_UNLIMITED)
        fprintf(stream, " MI BND       %s\n", name);
    else
        write_card(stream, "LO", "BND", name, in_units(column, column->lower));
    if (column->upper == RBC_UNLIMITED)
        fprintf(stream, " PL BND       %s\n", name);
    else
        write_card(stream, "UP", "BND", name, in_units(column, column->upper));
}

static char mps_row_type(const rbc_linear_row *row)
{
    if (row->equality)
        return 'E';
    return row->is_limit ? 'L' : 'G';
}

static rbc_status write_mps(FILE *stream, const rbc_listing *listing, rbc_error *err)
{
    const rbc_linear *linear = listing->linear;
    write_legend(stream, listing, "*");
    if (listing->maximizing)
        fputs(RBC_MPS_NEGATED "\n", stream);
    fputs("NAME          rbc FREE\nROWS\n N  " RBC_OBJECTIVE_NAME "\n", stream);
    for (int32_t i = 0; i < linear->row_count; i++)
        fprintf(stream, " %c  %s\n", mps_row_type(&linear->rows[i]), listing->rows.names[i]);
    fputs("COLUMNS\n", stream);
    if (!write_mps_columns(stream, listing))
        return rbc_no_memory(err);
    /* As a right-hand side, readers would disagree on its sign. */
    if (listing->constant.numerator != 0)
        write_card(stream, "", RBC_CONSTANT_NAME, RBC_OBJECTIVE_NAME,
                   minimised(listing, listing->constant));
    fputs("RHS\n", stream);
    for (int32_t i = 0; i < linear->row_count; i++)
        if (linear->rows[i].bound != 0)
            write_card(stream, "", "RHS", listing->rows.names[i],
                       rbc_number_whole(linear->rows[i].bound));
    fputs("BOUNDS\n", stream);
    for (int32_t j = 0; j < linear->column_count; j++)
        write_mps_bounds(stream, listing->columns.names[j], &linear->columns[j]);
    if (listing->constant.numerator != 0)
        write_card(stream, "FX", "BND", RBC_CONSTANT_NAME, rbc_number_whole(1));
    fputs("ENDATA\n", stream);
    return RBC_OK;
}

/* `*width` is that of the line so far. */
static void write_term(FILE *stream, int *width, rbc_number coefficient, const char *name)
{
    char text[RBC_NUMBER_TEXT];
    bool negative = coefficient.numerator < 0;
    const char *size = rbc_number_format(coefficient, text) + negative;
    if (*width + (int)(strlen(size) + strlen(name)) > WRAP_AT)
        *width = fprintf(stream, "\n  ");
    *width += fprintf(stream, " %c %s %s", negative ? '-' : '+', size, name);
}

static void write_lp_row(FILE *stream, const rbc_listing *listing, const char *name,
                         const rbc_linear_row *row)
{
    char text[RBC_NUMBER_TEXT];
    int width = fprintf(stream, " %s:", name);
    if (row->start == row->end)
        write_term(stream, &width, rbc_number_whole(0), listing->columns.names[0]);
    for (size_t k = row->start; k < row->end; k++) {
        const rbc_linear_entry *entry = &listing->linear->entries[k];
        write_term(stream, &width, rbc_number_whole(entry->coefficient),
                   listing->columns.names[entry->column]);
    }
    const char *inequality = row->is_limit ? "<=" : ">=";
    fprintf(stream, " %s %s\n", row->equality ? "=" : inequality,
            rbc_number_format(rbc_number_whole(row->bound), text));
}

static void write_lp_bounds(FILE *stream, const char *name, const rbc_linear_column *column)
{
    char lower[RBC_NUMBER_TEXT], upper[RBC_NUMBER_TEXT];
    rbc_number_format(in_units(column, column->lower), lower);
    rbc_number_format(in_units(column, column->upper), upper);
    if (column->upper == RBC_UNLIMITED)
        fprintf(stream, " %s >= %s\n", name, lower);
    else
        fprintf(stream, " %s <= %s <= %s\n", column->lower == -RBC_UNLIMITED ? "-inf" : lower, name,
                upper);
}

static void write_lp(FILE *stream, const rbc_listing *listing)
{
    const rbc_linear *linear = listing->linear;
    write_legend(stream, listing, "\\");
    fputs(listing->maximizing ? "Maximize\n" : "Minimize\n", stream);
    int width = fprintf(stream, " " RBC_OBJECTIVE_NAME ":");
    for (int32_t j = 0; j < linear->column_count; j++)
        write_term(stream, &width, listing->costs[j], listing->columns.names[j]);
    if (listing->constant.numerator != 0)
        write_term(stream, &width, listing->constant, RBC_CONSTANT_NAME);
    fputs("\nSubject To\n", stream);
    for (int32_t i = 0; i < linear->row_count; i++)
        write_lp_row(stream, listing, listing->rows.names[i], &linear->rows[i]);
    if (linear->row_count == 0) /* GLPK wants one */
        write_lp_row(stream, listing, "nothing", &(rbc_linear_row){0});
    fputs("Bounds\n", stream);
    for (int32_t j = 0; j < linear->column_count; j++)
        write_lp_bounds(stream, listing->columns.names[j], &linear->columns[j]);
    if (listing->constant.numerator != 0)
        fputs(" " RBC_CONSTANT_NAME " = 1\n", stream);
    fputs("Generals\n", stream);
    for (int32_t j = 0; j < linear->column_count; j++)
        if (!linear->columns[j].is_level)
            fprintf(stream, " %s\n", listing->columns.names[j]);
    fputs("End\n", stream);
}

rbc_status rbc_mip_write(FILE *stream, rbc_file_format format, const rbc_catalog *catalog,
                         rbc_linear *linear, rbc_error *err)
{
    RBC_LOCAL(rbc_listing_clear) rbc_listing listing;
    RBC_TRY(rbc_listing_make(&listing, format, catalog, linear, err));
    if (format == RBC_FILE_MPS)
        return write_mps(stream, &listing, err);
    write_lp(stream, &listing);
    return RBC_OK;
}

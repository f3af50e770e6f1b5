#include "rbc/io/mip/mip_writer.h"

#include "rbc/base/arena.h"
#include "rbc/base/ascii.h"
#include "rbc/base/escape.h"
#include "rbc/base/names.h"
#include "rbc/io/cell/cell.h"

#include <string.h>

/* A linear form with the names and the objective that its file is to show. */

/* Nothing else is given these names. */
#define RBC_OBJECTIVE_NAME "obj"
#define RBC_CONSTANT_NAME "constant"

typedef struct {
    const rbc_catalog *catalog;
    const rbc_linear *linear;
    rbc_names columns, rows;
    rbc_number *costs, constant; /* in the user's units and sense */
    bool maximizing;
} rbc_listing;

enum { LONGEST_STEM = 60, NAME_ROOM = 100 }; /* CBC takes no more than 100 characters */

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_allowed(char c, rbc_file_format format)
{
    return is_letter(c) ||
           strchr(format == RBC_FILE_MPS ? "0123456789.-+@()[],:" : "0123456789.", c);
}

/* Whether some reader would take the name for a keyword or a number. */
static bool is_reserved(const char *name)
{
    return RBC_IS_AMONG(name, RBC_OBJECTIVE_NAME, RBC_CONSTANT_NAME, "min", "minimize", "minimise",
                        "minimum", "max", "maximize", "maximise", "maximum", "subject", "such",
                        "st", "s.t.", "st.", "bound", "bounds", "free", "gen", "general",
                        "generals", "int", "integer", "integers", "bin", "binary", "binaries",
                        "semi", "semis", "sos", "end", "name", "objsense", "rows", "columns", "rhs",
                        "ranges", "bnd", "endata", "marker", "sets", "qsection", "qmatrix",
                        "quadobj") ||
           !is_letter(*name) || rbc_starts_with_word(name, "inf") ||
           rbc_starts_with_word(name, "nan");
}

/* Adds a name that the format allows, and that no other has in any letter case. */
static rbc_status add_name(rbc_names *names, rbc_file_format format, const char *wanted,
                           const char *role, rbc_error *err)
{
    char stem[LONGEST_STEM + 1] = {0}, name[NAME_ROOM];
    for (size_t i = 0; i < LONGEST_STEM && wanted[i] != '\0'; i++)
        stem[i] = is_allowed(wanted[i], format) ? wanted[i] : '_';
    int length = snprintf(name, sizeof name, "%s%s%s%s", is_reserved(stem) ? "_" : "", stem,
                          role ? "." : "", role ? role : "");
    for (int number = names->count + 1; rbc_names_find_any_case(names, name) >= 0; number++)
        snprintf(name + length, sizeof name - length, "_%d", number);
    return rbc_names_add(names, name, err);
}

static rbc_status name_everything(rbc_listing *listing, rbc_file_format format, rbc_error *err)
{
    const rbc_linear *linear = listing->linear;
    const char *const *components = listing->catalog->component_names;
    for (int32_t j = 0; j < linear->column_count; j++)
        RBC_TRY(add_name(&listing->columns, format, components[linear->columns[j].component],
                         linear->columns[j].role, err));
    for (int32_t i = 0; i < linear->row_count; i++) {
        const rbc_linear_row *row = &linear->rows[i];
        const char *subject = !row->role || row->is_limit
                                  ? listing->catalog->resource_names[row->subject]
                              : row->subject >= 0 ? components[row->subject]
                                                  : "all";
        RBC_TRY(add_name(&listing->rows, format, subject, row->role, err));
    }
    return RBC_OK;
}

static bool set_costs(rbc_listing *listing)
{
    rbc_number unit = listing->catalog->price_unit;
    if (listing->maximizing)
        unit.numerator = -unit.numerator;
    for (int32_t j = 0; j < listing->linear->column_count; j++)
        if (!rbc_number_multiply(rbc_number_whole(listing->linear->columns[j].cost), unit,
                                 &listing->costs[j]))
            return false;
    return true;
}

static int64_t shifted(int64_t count, int64_t offset, int sign)
{
    return count == RBC_UNLIMITED ? sign * count : offset + sign * count;
}

/* Puts sign * (variable - offset) for each count. */
static bool restore_variables(rbc_listing *listing, rbc_linear *linear)
{
    const rbc_origin *origin = listing->catalog->origin;
    int32_t components = listing->catalog->model.components;
    for (int32_t j = 0; j < components; j++) {
        rbc_linear_column *column = &linear->columns[j];
        int sign = origin->mirrored[j] ? -1 : 1;
        rbc_wide offset = (rbc_wide)origin->offset[j] * (column->grain > 1 ? column->grain : 1);
        if (rbc_wide_abs(offset) > RBC_MAX_COUNT)
            return false;
        int64_t from = shifted(column->lower, (int64_t)offset, sign);
        int64_t to = shifted(column->upper, (int64_t)offset, sign);
        column->lower = sign > 0 ? from : to;
        column->upper = sign > 0 ? to : from;
        listing->costs[j].numerator *= sign;
        rbc_number shift;
        if (!rbc_number_multiply(listing->costs[j], rbc_number_whole(-origin->offset[j]), &shift) ||
            !rbc_number_add(listing->constant, shift, &listing->constant))
            return false;
    }
    for (int32_t i = 0; i < linear->row_count; i++) {
        rbc_linear_row *row = &linear->rows[i];
        for (size_t k = row->start; k < row->end; k++) {
            rbc_linear_entry *entry = &linear->entries[k];
            if (entry->column >= components)
                continue;
            entry->coefficient *= origin->mirrored[entry->column] ? -1 : 1;
            if (!rbc_wide_add_product(&row->bound, entry->coefficient,
                                      origin->offset[entry->column]))
                return false;
        }
    }
    return true;
}

/* `listing` needs clearing even if this fails. */
static rbc_status listing_make(rbc_listing *listing, rbc_file_format format,
                               const rbc_catalog *catalog, rbc_linear *linear, rbc_arena *arena,
                               rbc_error *err)
{
    const rbc_origin *origin = catalog->origin;
    *listing = (rbc_listing){.catalog = catalog,
                             .linear = linear,
                             .costs = RBC_TAKE(arena, rbc_number, linear->column_count),
                             .constant = origin ? origin->constant : rbc_number_whole(0),
                             .maximizing = origin && origin->maximizing};
    if (!listing->costs)
        return rbc_no_memory(err);
    if (!set_costs(listing) || (origin && !restore_variables(listing, linear)))
        return rbc_fail(err, RBC_ERR_RANGE, "the model's numbers are too large to write exactly");
    return name_everything(listing, format, err);
}

static void listing_clear(rbc_listing *listing)
{
    rbc_names_clear(&listing->columns);
    rbc_names_clear(&listing->rows);
}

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
    RBC_LOCAL_ARENA(arena);
    RBC_LOCAL(listing_clear) rbc_listing listing;
    RBC_TRY(listing_make(&listing, format, catalog, linear, &arena, err));
    if (format == RBC_FILE_MPS)
        return write_mps(stream, &listing, err);
    write_lp(stream, &listing);
    return RBC_OK;
}

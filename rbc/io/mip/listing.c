#include "rbc/io/mip/listing.h"

#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"

#include <stdlib.h>
#include <string.h>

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
    rbc_status status = RBC_OK;
    for (int32_t j = 0; status == RBC_OK && j < linear->column_count; j++)
        status = add_name(&listing->columns, format, components[linear->columns[j].component],
                          linear->columns[j].role, err);
    for (int32_t i = 0; status == RBC_OK && i < linear->row_count; i++) {
        const rbc_linear_row *row = &linear->rows[i];
        const char *subject = !row->role || row->is_limit
                                  ? listing->catalog->resource_names[row->subject]
                              : row->subject >= 0 ? components[row->subject]
                                                  : "all";
        status = add_name(&listing->rows, format, subject, row->role, err);
    }
    return status;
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

rbc_status rbc_listing_make(rbc_listing *listing, rbc_file_format format,
                            const rbc_catalog *catalog, rbc_linear *linear, rbc_error *err)
{
    const rbc_origin *origin = catalog->origin;
    *listing = (rbc_listing){.catalog = catalog,
                             .linear = linear,
                             .costs = calloc(linear->column_count, sizeof *listing->costs),
                             .constant = origin ? origin->constant : rbc_number_whole(0),
                             .maximizing = origin && origin->maximizing};
    if (!listing->costs)
        return rbc_no_memory(err);
    if (!set_costs(listing) || (origin && !restore_variables(listing, linear)))
        return rbc_fail(err, RBC_ERR_RANGE, "the model's numbers are too large to write exactly");
    return name_everything(listing, format, err);
}

void rbc_listing_clear(rbc_listing *listing)
{
    rbc_names_clear(&listing->columns);
    rbc_names_clear(&listing->rows);
    free(listing->costs);
}

#include "cases/io/library_export.h"

#include "cases/io/notation.h"
#include "cases/ranking/measures.h"
#include "rbc/base/ascii.h"

#include <math.h>
#include <stdlib.h>

enum { KIND, NAME, STATUS, COST, COUNTS, RANKING, BAD, FIRST_RESOURCE };

bool rbc_is_library_export(const rbc_table *table)
{
    static const char *const headings[FIRST_RESOURCE] = {"kind",   "name",    "status", "cost",
                                                         "counts", "ranking", "bad"};
    for (int c = 0; c < FIRST_RESOURCE; c++)
        if (c >= table->columns || !rbc_is_word(table->header[c], headings[c]))
            return false;
    return true;
}

static bool is_case(const rbc_table *row)
{
    return rbc_is_word(row->cells[KIND], "case");
}

/* Gives each component in the cell a level, from `*level` on, and adds those that are new to the
 * labels. Only `>` raises the level. */
static rbc_status read_levels(const char *cell, rbc_names *labels, double *levels, double *level,
                              rbc_error *err)
{
    while (*cell) {
        char name[RBC_MAX_NAME + 1] = "";
        size_t length = strcspn(cell, ">~|");
        if (length > RBC_MAX_NAME)
            return rbc_fail(err, RBC_ERR_RANGE, "a label is longer than %d bytes", RBC_MAX_NAME);
        memcpy(name, cell, length);
        rbc_status status =
            rbc_names_find(labels, name) < 0 ? rbc_labels_add(labels, name, err) : RBC_OK;
        if (status != RBC_OK)
            return status;
        levels[rbc_names_find(labels, name)] = *level;
        cell += length;
        *level += *cell == '>';
        cell += *cell != '\0';
    }
    return RBC_OK;
}

/* The calibration label, whose level comes last, stands between the two lists. */
static rbc_status read_case(const rbc_table *row, rbc_names *labels,
                            double levels[RBC_MAX_LABELS + 1], rbc_error *err)
{
    for (int label = 0; label < labels->count; label++)
        levels[label] = NAN;
    double level = 0;
    rbc_status status = read_levels(row->cells[RANKING], labels, levels, &level, err);
    double calibration = level + 1;
    level = calibration + 1;
    if (status == RBC_OK)
        status = read_levels(row->cells[BAD], labels, levels, &level, err);
    levels[labels->count] = calibration;
    return rbc_table_locate(row, status, err);
}

static rbc_status collect_labels(const rbc_table *table, rbc_names *labels, rbc_error *err)
{
    double levels[RBC_MAX_LABELS + 1];
    rbc_table *ahead;
    rbc_status status = rbc_table_twin(table, &ahead, err);
    for (bool more = true; status == RBC_OK && more;) {
        status = rbc_table_next(ahead, &more, err);
        if (status == RBC_OK && more && is_case(ahead))
            status = read_case(ahead, labels, levels, err);
    }
    rbc_table_close(ahead);
    return status;
}

static rbc_status read_header(rbc_reader *reader, rbc_table *table, int *features, rbc_error *err)
{
    rbc_dataset *set = reader->dataset;
    set->holds_demands = true;
    rbc_status status = set->training ? RBC_OK : collect_labels(table, &set->labels, err);
    if (status != RBC_OK)
        return status;
    for (int c = 0; c < FIRST_RESOURCE; c++)
        rbc_table_mark_text(table, c);
    for (int c = FIRST_RESOURCE; c < table->columns && status == RBC_OK; c++) {
        features[c] = -1;
        if (*table->header[c])
            status = rbc_reader_feature(reader, table->header[c], false, &features[c], err);
    }
    if (status == RBC_OK)
        status = rbc_reader_check_header(reader, err);
    return rbc_table_locate(table, status, err);
}

static rbc_status read_row(rbc_reader *reader, rbc_table *row, const int *features, rbc_error *err)
{
    rbc_dataset *set = reader->dataset;
    rbc_status status = rbc_table_locate(row, rbc_reader_begin_row(reader, row->line, err), err);
    for (int c = FIRST_RESOURCE; c < row->columns && status == RBC_OK; c++)
        if (features[c] >= 0)
            status = rbc_table_double(row, c, &reader->values[features[c]], err);
    if (status == RBC_OK && !set->training) {
        double levels[RBC_MAX_LABELS + 1];
        status = read_case(row, &set->labels, levels, err);
        rbc_preferences_from_levels(reader->preferences, levels, set->labels.count + 1);
    }
    if (status == RBC_OK)
        rbc_reader_end_row(reader);
    return status;
}

rbc_status rbc_read_library_export(rbc_reader *reader, rbc_table *table, rbc_error *err)
{
    int *features = calloc(table->columns, sizeof *features);
    rbc_status status = features ? read_header(reader, table, features, err) : rbc_no_memory(err);
    for (bool more = true; status == RBC_OK && more;) {
        status = rbc_table_next(table, &more, err);
        if (status == RBC_OK && more && (reader->dataset->training || is_case(table)))
            status = read_row(reader, table, features, err);
    }
    free(features);
    return status;
}

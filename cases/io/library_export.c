#include "cases/io/dataset_reader.h"

#include "cases/io/notation.h"
#include "cases/ranking/measures.h"
#include "rbc/base/arena.h"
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
        if (rbc_names_find(labels, name) < 0)
            RBC_TRY(rbc_labels_add(labels, name, err));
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
    bool more;
    RBC_LOCAL_TABLE(ahead);
    RBC_TRY(rbc_table_twin(table, &ahead, err));
    while (RBC_TRY_AND(rbc_table_next(ahead, &more, err), more))
        if (is_case(ahead))
            RBC_TRY(read_case(ahead, labels, levels, err));
    return RBC_OK;
}

static rbc_status read_header(rbc_reader *reader, rbc_table *table, int *features, rbc_error *err)
{

    for (int c = 0; c < FIRST_RESOURCE; c++)
        rbc_table_mark_text(table, c);
    for (int c = FIRST_RESOURCE; c < table->columns; c++) {
        features[c] = -1;
        if (*table->header[c])
            RBC_TRY(rbc_reader_feature(reader, table->header[c], false, &features[c], err));
    }
    return rbc_reader_check_header(reader, err);
}

static rbc_status read_row(rbc_reader *reader, rbc_table *row, const int *features, rbc_error *err)
{
    rbc_dataset *set = reader->dataset;
    RBC_TRY(rbc_table_locate(row, rbc_reader_begin_row(reader, row->line, err), err));
    for (int c = FIRST_RESOURCE; c < row->columns; c++)
        if (features[c] >= 0)
            RBC_TRY(rbc_table_double(row, c, &reader->values[features[c]], err));
    if (!set->training) {
        double levels[RBC_MAX_LABELS + 1];
        RBC_TRY(read_case(row, &set->labels, levels, err));
        rbc_preferences_from_levels(reader->preferences, levels, set->labels.count + 1);
    }
    rbc_reader_end_row(reader);
    return RBC_OK;
}

rbc_status rbc_read_library_export(rbc_reader *reader, rbc_table *table, rbc_error *err)
{
    rbc_dataset *set = reader->dataset;
    RBC_LOCAL_ARENA(arena);
    int *features = RBC_TAKE(&arena, int, table->columns);
    if (!features)
        return rbc_no_memory(err);
    set->holds_demands = true;
    if (!set->training)
        RBC_TRY(collect_labels(table, &set->labels, err));
    RBC_TRY(rbc_table_locate(table, read_header(reader, table, features, err), err));
    bool more;
    while (RBC_TRY_AND(rbc_table_next(table, &more, err), more))
        if (set->training || is_case(table))
            RBC_TRY(read_row(reader, table, features, err));
    return RBC_OK;
}

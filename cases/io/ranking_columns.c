#include "cases/io/dataset_reader.h"

#include "cases/io/notation.h"
#include "rbc/base/ascii.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool rbc_cell_is_missing(const char *cell)
{

    if (*cell == '-' || (*cell >= '0' && *cell <= '9'))
        return false;
    return RBC_IS_AMONG(cell, "", "?", "na", "n/a", "#n/a", "nan", "null");
}

rbc_ranking_form rbc_ranking_heading(const char *heading)
{
    if (rbc_is_word(heading, "ranking"))
        return RBC_AS_NOTATION;
    size_t digits = *heading ? strspn(heading + 1, "0123456789") : 0;
    if (digits == 0 || digits > 6 || heading[1 + digits] != '\0')
        return RBC_NO_RANKING;
    return strchr("Ll", *heading)   ? RBC_AS_POSITIONS
           : strchr("Oo", *heading) ? RBC_AS_ORDERING
                                    : RBC_NO_RANKING;
}

static int number_in(const char *heading, rbc_ranking_form form)
{
    return form == RBC_AS_NOTATION ? 1 : (int)strtol(heading + 1, NULL, 10);
}

/* Features may be called O2 and O3, or L1, so a form needs its first column and one more. */
static bool has_form(const rbc_table *table, rbc_ranking_form form)
{
    int count = 0;
    bool first = false;
    for (int c = 0; c < table->columns; c++)
        if (rbc_ranking_heading(table->header[c]) == form) {
            count++;
            first |= number_in(table->header[c], form) == 1;
        }
    return first && (count > 1 || form == RBC_AS_NOTATION);
}

static rbc_status place_columns(const rbc_table *table, rbc_ranking_columns *out, rbc_error *err)
{
    for (int i = 0; i < RBC_MAX_LABELS; i++)
        out->columns[i] = -1;
    for (int c = 0; c < table->columns; c++) {
        const char *heading = table->header[c];
        if (rbc_ranking_heading(heading) != out->form)
            continue;
        int number = number_in(heading, out->form);
        if (number < 1 || number > RBC_MAX_LABELS)
            return rbc_fail(err, RBC_ERR_RANGE,
                            "column '%s': labels are numbered from 1 to at most %d", heading,
                            RBC_MAX_LABELS);
        if (out->columns[number - 1] >= 0)
            return rbc_fail(err, RBC_ERR_INPUT, "there are two columns '%s'", heading);
        out->columns[number - 1] = c;
        out->count = number > out->count ? number : out->count;
    }
    for (int i = 0; i < out->count; i++)
        if (out->columns[i] < 0)
            return rbc_fail(err, RBC_ERR_INPUT,
                            "there is a column '%s', but none with the number %d",
                            table->header[out->columns[out->count - 1]], i + 1);
    return RBC_OK;
}

rbc_status rbc_ranking_columns_find(const rbc_table *table, rbc_ranking_columns *out,
                                    rbc_names *labels, rbc_error *err)
{
    static const char forms[] =
        "L1, L2, ... for positions; O1, O2, ... for an ordering; or 'ranking'";
    *out = (rbc_ranking_columns){.form = RBC_NO_RANKING};
    for (rbc_ranking_form form = 0; form < RBC_NO_RANKING; form++) {
        if (!has_form(table, form))
            continue;
        if (out->form != RBC_NO_RANKING)
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "rankings stand in two forms; keep one, and rename any feature "
                                  "that looks like another: %s",
                                  forms);
        out->form = form;
    }
    if (out->form == RBC_NO_RANKING)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "no column holds a ranking; the header needs %s", forms);
    rbc_status status = place_columns(table, out, err);
    for (int i = 0; status == RBC_OK && out->form != RBC_AS_NOTATION && i < out->count; i++) {
        char name[16];
        snprintf(name, sizeof name, "L%d", i + 1);
        status = rbc_labels_add(labels, name, err);
    }
    return rbc_table_locate(table, status, err);
}

/* As NumPy, R and others write it. It stands for the labels behind a top k. */
static bool is_infinite(const char *cell)
{
    return RBC_IS_AMONG(cell + (*cell == '+'), "inf", "infinity", "∞");
}

/* Ties may be numbered 1 2 2 3, 1 2 2 4 or 1 2.5 2.5 4. Anything else is a slip. */
static bool is_complete_ranking(const double *positions, int count)
{
    rbc_ranked sorted[RBC_MAX_LABELS];
    for (int i = 0; i < count; i++)
        sorted[i] = (rbc_ranked){i, (float)positions[i]};
    rbc_ranked_sort(sorted, count);
    bool dense = true, lowest = true, mean = true;
    for (int first = 0, end = 0, level = 1; first < count; first = end, level++) {
        double position = sorted[first].rank;
        if (isinf(position))
            break;
        while (end < count && sorted[end].rank == position)
            end++;
        dense &= position == level;
        lowest &= position == first + 1;
        mean &= position == (first + 1 + end) / 2.0;
    }
    return dense || lowest || mean;
}

static rbc_status read_positions(const rbc_ranking_columns *ranking, rbc_table *table,
                                 double *levels, rbc_error *err)
{
    int known = 0;
    for (int label = 0; label < ranking->count; label++) {
        int column = ranking->columns[label];
        if (rbc_cell_is_missing(table->cells[column]))
            continue;
        known++;
        if (is_infinite(table->cells[column])) {
            levels[label] = INFINITY;
            continue;
        }
        RBC_TRY(rbc_table_double(table, column, &levels[label], err));
        double position = levels[label];
        if (position < 1 || position > ranking->count || 2 * position != floor(2 * position))
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "'%.60s' under '%s' is no position from 1 to %d",
                                  table->cells[column], table->header[column], ranking->count);
    }
    if (known == ranking->count && !is_complete_ranking(levels, known))
        return rbc_table_fail(
            table, err, RBC_ERR_INPUT,
            "the positions are no ranking: one is skipped; write ties as in 1,2,2,3 or 1,2,2,4");
    return RBC_OK;
}

static rbc_status read_ordering(const rbc_ranking_columns *ranking, rbc_table *table,
                                const rbc_names *labels, double *levels, rbc_error *err)
{
    for (int position = 0; position < ranking->count; position++) {
        int column = ranking->columns[position];
        const char *cell = table->cells[column];
        if (rbc_cell_is_missing(cell))
            continue;
        double number = rbc_names_find_any_case(labels, cell) + 1;
        if (rbc_cell_classify(cell) == RBC_CELL_NUMBER)
            RBC_TRY(rbc_table_double(table, column, &number, err));
        if (number < 1 || number > ranking->count || number != floor(number))
            return rbc_table_fail(
                table, err, RBC_ERR_INPUT,
                "unknown label '%.60s' under '%s'; labels are numbered from 1 to %d", cell,
                table->header[column], ranking->count);
        if (!isnan(levels[(int)number - 1]))
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "label %.60s stands twice in the ordering", cell);
        levels[(int)number - 1] = position;
    }
    return RBC_OK;
}

rbc_status rbc_ranking_columns_read(const rbc_ranking_columns *ranking, rbc_table *table,
                                    const rbc_names *labels, rbc_preferences out, rbc_error *err)
{
    if (ranking->form == RBC_AS_NOTATION) {
        const char *cell = table->cells[ranking->columns[0]];
        if (rbc_cell_is_missing(cell))
            return RBC_OK;
        return rbc_table_locate(table, rbc_preferences_parse(cell, labels, out, err), err);
    }
    double levels[RBC_MAX_LABELS];
    for (int label = 0; label < ranking->count; label++)
        levels[label] = NAN;
    RBC_TRY(ranking->form == RBC_AS_POSITIONS ? read_positions(ranking, table, levels, err)
                                              : read_ordering(ranking, table, labels, levels, err));
    rbc_preferences_from_levels(out, levels, ranking->count);
    return RBC_OK;
}

#include "rbc/io/table/columns.h"

#include "rbc/base/ascii.h"

#include <math.h>
#include <stdlib.h>

typedef struct rbc_tally {
    double sum, least, most;
    int64_t count;
} tally;

enum { ALL_ROWS, RECENT_ROWS, SPANS };

rbc_summary rbc_summary_named(const char *name)
{
    enum { LONGEST = 16 };
    const size_t total = strlen("total");
    size_t length = strcspn(name, ":(");
    while (length > 0 && name[length - 1] == ' ')
        length--;
    if (length < strlen("sum"))
        return RBC_NO_SUMMARY;
    if (length < LONGEST && strchr("agmstAGMST", *name) &&
        !strchr("0123456789", name[length - 1])) {
        char word[LONGEST];
        *stpncpy(word, name, length) = '\0';
        if (RBC_IS_AMONG(word, "total", "totals", "grand total", "subtotal", "sub-total",
                         "sub total", "sum", "summe", "gesamt"))
            return RBC_SUM;
        if (RBC_IS_AMONG(word, "average", "averages", "avg", "avg.", "mean", "median",
                         "average price", "average cost"))
            return RBC_MEAN;
        if (RBC_IS_AMONG(word, "min", "minimum", "max", "maximum"))
            return rbc_ascii_lower(word[1]) == 'i' ? RBC_LEAST : RBC_MOST;
        if (rbc_is_word(word, "all") || rbc_starts_with_word(word, "subtotal "))
            return RBC_LIKE_SUM;
    }
    bool has_word = length > total && (rbc_starts_with_word(name, "total ") ||
                                       rbc_starts_with_word(name + length - total, "total"));
    return has_word ? RBC_LIKE_SUM : RBC_NO_SUMMARY;
}

void rbc_summaries_clear(rbc_summaries *summaries)
{
    rbc_table_close(summaries->behind);
    free(summaries->tallies);
    *summaries = (rbc_summaries){0};
}

static bool value_of(const rbc_columns *columns, rbc_table *row, int32_t i, double *value)
{
    rbc_role role = columns->at[i].role;
    rbc_quantity quantity;
    if (*row->cells[i] == '\0' || role == RBC_ROLE_NAME || role == RBC_ROLE_DEMAND ||
        role == RBC_ROLE_IGNORED ||
        rbc_table_quantity(row, i, row->cells[i], 0, &quantity, NULL) != RBC_OK)
        return false;
    *value = rbc_number_to_double(quantity.value);
    return true;
}

static void add_row(rbc_summaries *summaries, const rbc_columns *columns)
{
    for (int32_t i = 0; i < columns->table->columns; i++) {
        double value;
        if (!value_of(columns, summaries->behind, i, &value))
            continue;
        for (int span = 0; span < SPANS; span++) {
            tally *t = &summaries->tallies[SPANS * i + span];
            t->sum += value;
            t->least = t->count == 0 ? value : fmin(t->least, value);
            t->most = t->count == 0 ? value : fmax(t->most, value);
            t->count++;
        }
    }
}

/* A spreadsheet sums its cells before it rounds them, so a summary is only close. */
static bool is_close(const tally *t, rbc_summary summary, double value)
{
    double expected = t->sum;
    if (summary == RBC_MEAN)
        expected /= (double)t->count;
    else if (summary == RBC_LEAST || summary == RBC_MOST)
        expected = summary == RBC_LEAST ? t->least : t->most;
    return t->count > 0 && fabs(value - expected) <= 0.01 * fabs(expected) + 1e-9;
}

/* A total's other cells may be weighted by a count, so one true sum is enough for it. */
static bool agrees_with(const rbc_summaries *summaries, const rbc_columns *columns,
                        rbc_summary summary, int span)
{
    bool has_other = false, has_several = false;
    for (int32_t i = 0; i < columns->table->columns; i++) {
        const tally *t = &summaries->tallies[SPANS * i + span];
        double value;
        if (!value_of(columns, summaries->behind, i, &value) || value == 0)
            continue;
        bool agrees = is_close(t, summary, value);
        has_other |= !agrees;
        has_several |= agrees && (t->count > 1 || columns->at[i].role == RBC_ROLE_COUNT);
    }
    if (summary == RBC_SUM)
        return !has_other || has_several;
    return !has_other && has_several;
}

rbc_status rbc_summaries_test(rbc_summaries *summaries, const rbc_columns *columns,
                              rbc_summary summary, bool *agrees, rbc_error *err)
{
    const rbc_table *table = columns->table;
    *agrees = false;
    if (!summaries->behind) {
        summaries->tallies = calloc(SPANS * (size_t)table->columns, sizeof *summaries->tallies);
        RBC_TRY(summaries->tallies ? rbc_table_twin(table, &summaries->behind, err)
                                   : rbc_no_memory(err));
    }
    rbc_table *behind = summaries->behind;
    for (;;) {
        bool found;
        rbc_status status = rbc_table_next(behind, &found, err);
        if (behind->has_wrong_width)
            continue;
        if (!found)
            return status;
        if (behind->line >= table->line)
            break;
        add_row(summaries, columns);
    }
    *agrees = agrees_with(summaries, columns, summary, ALL_ROWS) ||
              agrees_with(summaries, columns, summary, RECENT_ROWS);
    if (!*agrees)
        add_row(summaries, columns);
    for (int32_t i = 0; *agrees && summary < RBC_MEAN && i < table->columns; i++)
        summaries->tallies[SPANS * i + RECENT_ROWS] = (tally){0};
    return RBC_OK;
}

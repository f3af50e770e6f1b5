#include "rbc/model/levels.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_BETWEEN_POLLS = 1000000, MOST_LIMBS = 1 << 27 };

/* What loses nothing by running at full speed needs a level only where that is to be low. */
static bool has_level(const rbc_level_question *q, int32_t j)
{
    const rbc_model *model = q->model;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (model->scales[e] && q->goal == RBC_LEAST_LEVELS)
            return true;
    return rbc_gains_by_idling(model, j);
}

static void list_variables(rbc_levels *t)
{
    const rbc_level_question *q = &t->question;
    const rbc_model *model = q->model;
    for (int32_t j = 0; j < model->components; j++) {
        if (q->counts[j] == 0)
            continue;
        if (has_level(q, j))
            t->component[t->width++] = j;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            t->row[model->resource[e]] = 1;
    }
    int32_t yielded = q->goal == RBC_MOST_YIELD ? q->resource : -1;
    for (int32_t i = 0; i < model->resources; i++) {
        bool matters = i != yielded && (t->row[i] || q->need[i] > 0);
        if (matters)
            t->resource[t->rows++] = i;
        t->row[i] = matters ? t->rows : 0;
    }
    t->work += model->components;
}

/* The cost is minus the yield. */
static rbc_wide entry_in_row(const rbc_levels *t, int32_t entry)
{
    const rbc_model *model = t->question.model;
    return t->row[model->resource[entry]] == 0 ? -model->amount[entry] : model->amount[entry];
}

/* Where any levels will do, a cost still gives the pivots a direction. */
static void write_entries(rbc_levels *t)
{
    const rbc_model *model = t->question.model;
    for (int32_t k = 0; k < t->width; k++) {
        int32_t j = t->component[k];
        if (t->question.goal != RBC_MOST_YIELD)
            rbc_simplex_set_entry(&t->simplex, 0, k, 1);
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            if (model->scales[e])
                rbc_simplex_set_entry(&t->simplex, t->row[model->resource[e]], k,
                                      entry_in_row(t, e));
    }
}

/* Adds what so many units give whatever their level, if they have one. */
static void add_units(rbc_levels *t, int32_t j, bool has_level, const mpq_t units)
{
    const rbc_model *model = t->question.model;
    mpq_t amount;
    mpq_init(amount);
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        if (has_level && model->scales[e])
            continue;
        rbc_mpq_set_number(amount, rbc_number_whole(entry_in_row(t, e)));
        mpq_mul(amount, amount, units);
        rbc_simplex_add_constant(&t->simplex, t->row[model->resource[e]], amount);
    }
    mpq_clear(amount);
}

static void follow_counts(rbc_levels *t, const int64_t *counts)
{
    const char *const *amounts = t->question.amounts;
    mpq_t change;
    mpq_init(change);
    for (int32_t j = 0, k = 0; j < t->question.model->components; j++) {
        int32_t level = k < t->width && t->component[k] == j ? k++ : -1;
        if (counts[j] == t->counts[j])
            continue;
        if (amounts && amounts[j])
            mpq_set_str(change, amounts[j], 10);
        else
            mpq_set_si(change, counts[j] - t->counts[j], 1);
        add_units(t, j, level >= 0, change);
        if (level >= 0)
            rbc_simplex_bound_wide(&t->simplex, level, true, counts[j]);
        t->counts[j] = counts[j];
    }
    mpq_clear(change);
}

static bool is_halted(void *context)
{
    rbc_levels *t = context;
    if (!t->question.limits || t->work < t->next_poll)
        return false;
    t->next_poll = t->work + WORK_BETWEEN_POLLS;
    return rbc_limits_reached(t->question.limits);
}

rbc_level_outcome rbc_levels_solve_again(rbc_levels *t, const int64_t *counts)
{
    follow_counts(t, counts);
    rbc_simplex_result result = rbc_simplex_solve(&t->simplex);
    if (result == RBC_SIMPLEX_HALTED)
        return t->simplex.too_long ? RBC_LEVELS_TOO_MANY : RBC_LEVELS_STOPPED;
    return result == RBC_SIMPLEX_OPTIMAL ? RBC_LEVELS_FOUND : RBC_LEVELS_NONE;
}

rbc_level_outcome rbc_levels_solve(rbc_levels *t, rbc_level_question question)
{
    size_t components = question.model->components, resources = question.model->resources;
    *t = (rbc_levels){.question = question,
                      .component = calloc(components + 2 * resources + 1, sizeof(int32_t)),
                      .counts = calloc(components + 1, sizeof(int64_t)),
                      .next_poll = WORK_BETWEEN_POLLS};
    if (!t->component || !t->counts)
        return RBC_LEVELS_NO_MEMORY;
    t->resource = t->component + components;
    t->row = t->resource + resources;
    list_variables(t);
    if ((int64_t)t->rows * t->width > RBC_MOST_LEVEL_ENTRIES)
        return RBC_LEVELS_TOO_MANY;
    rbc_simplex_account account = {&t->work, is_halted, t, MOST_LIMBS};
    if (!rbc_simplex_init(&t->simplex, t->width, 1 + t->rows, account))
        return RBC_LEVELS_NO_MEMORY;
    write_entries(t);
    for (int32_t i = 0; i < t->rows; i++)
        rbc_simplex_bound_wide(&t->simplex, t->width + 1 + i, false, question.need[t->resource[i]]);
    return rbc_levels_solve_again(t, question.counts);
}

void rbc_levels_clear(rbc_levels *t)
{
    rbc_simplex_clear(&t->simplex);
    free(t->component);
    free(t->counts);
    *t = (rbc_levels){0};
}

rbc_status rbc_levels_status(rbc_level_outcome outcome, rbc_error *err)
{
    if (outcome == RBC_LEVELS_TOO_MANY)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "the components in use that idle or are divisible, times their resources, "
                        "are more than %d, or their fractions are too long",
                        RBC_MOST_LEVEL_ENTRIES);
    return outcome == RBC_LEVELS_NO_MEMORY ? rbc_no_memory(err) : RBC_OK;
}

void rbc_levels_yield(const rbc_levels *t, mpq_t amount)
{
    rbc_simplex_get(&t->simplex, t->width, amount);
    mpq_neg(amount, amount);
}

void rbc_levels_multiplier(const rbc_levels *t, int32_t i, mpq_t multiplier)
{
    rbc_simplex_multiplier(&t->simplex, 1 + i, mpq_numref(multiplier));
    mpq_set_den(multiplier, rbc_simplex_denominator(&t->simplex, t->simplex.decisive));
    mpq_canonicalize(multiplier);
}

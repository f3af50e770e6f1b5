#include "engine/questions/most_yield.h"

#include "engine/solve/model_copy.h"
#include "rbc/model/catalog.h"
#include "rbc/model/levels.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CUTS = 200 }; /* each makes every later probe slower */

typedef struct {
    const rbc_model *model;
    int32_t resource;
    const rbc_limits *limits;
    rbc_model_copy with_cuts[MOST_CUTS]; /* each has one row more than the one before */
    int cuts;
    rbc_wide *need;    /* with room for the cuts */
    rbc_wide *amounts; /* scratch, per component */
    mpz_t *multiplier; /* per resource */
    mpz_t *entry;      /* of a cut: per component, and then its need */
    rbc_error *err;
} cutter;

static const rbc_model *latest_model(const cutter *c)
{
    return c->cuts > 0 ? &c->with_cuts[c->cuts - 1].model : c->model;
}

static void add_product(mpz_t sum, const mpz_t multiplier, rbc_wide amount)
{
    mpz_t factor;
    mpz_init(factor);
    rbc_mpz_set_wide(factor, amount);
    mpz_addmul(sum, multiplier, factor);
    mpz_clear(factor);
}

/* Over their common denominator, which is the multiplier of the resource itself. */
static void read_multipliers(cutter *c, const rbc_levels *levels)
{
    for (int32_t i = 0; i < c->model->resources; i++)
        mpz_set_ui(c->multiplier[i], i == c->resource);
    mpz_ptr denominator = c->multiplier[c->resource];
    mpq_t y;
    mpq_init(y);
    for (int32_t i = 0; i < levels->rows; i++) {
        rbc_levels_multiplier(levels, i, y);
        mpz_lcm(denominator, denominator, mpq_denref(y));
    }
    for (int32_t i = 0; i < levels->rows; i++) {
        rbc_levels_multiplier(levels, i, y);
        mpz_divexact(mpq_denref(y), denominator, mpq_denref(y));
        mpz_mul(c->multiplier[levels->resource[i]], mpq_numref(y), mpq_denref(y));
    }
    mpq_clear(y);
}

/* The most that a unit adds to the sum of the rows: at full speed, or at none. */
static void write_entry(const cutter *c, int32_t j)
{
    const rbc_model *model = c->model;
    mpz_set_ui(c->entry[j], 0);
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (model->scales[e])
            add_product(c->entry[j], c->multiplier[model->resource[e]], model->amount[e]);
    if (mpz_sgn(c->entry[j]) < 0)
        mpz_set_ui(c->entry[j], 0);
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (!model->scales[e])
            add_product(c->entry[j], c->multiplier[model->resource[e]], model->amount[e]);
}

/* Counts that yield more than `most` exceed the sum of the needs, and so by a whole step. */
static void write_cut(cutter *c, const mpq_t most)
{
    mpz_ptr need = c->entry[c->model->components];
    mpz_mul(need, c->multiplier[c->resource], mpq_numref(most));
    mpz_fdiv_q(need, need, mpq_denref(most));
    for (int32_t i = 0; i < c->model->resources; i++)
        if (i != c->resource)
            add_product(need, c->multiplier[i], c->need[i]);
    mpz_add_ui(need, need, 1);
    mpz_t step;
    mpz_init(step);
    for (int32_t j = 0; j < c->model->components; j++) {
        write_entry(c, j);
        mpz_gcd(step, step, c->entry[j]);
    }
    for (int32_t j = 0; j <= c->model->components && mpz_sgn(step) > 0; j++)
        mpz_cdiv_q(c->entry[j], c->entry[j], step);
    mpz_clear(step);
}

static bool fits(const mpz_t number, rbc_wide *value)
{
    return rbc_mpz_get_wide(number, value) && rbc_wide_abs(*value) <= RBC_MAX_SCALED;
}

/* `*added` is false if its numbers are too large. */
static rbc_status add_cut(cutter *c, bool *added)
{
    const rbc_model *before = latest_model(c);
    rbc_model_copy *copy = &c->with_cuts[c->cuts];
    rbc_status status = rbc_model_copy_init(copy, before, c->err);
    if (status != RBC_OK)
        return status;
    c->cuts++;
    *added = fits(c->entry[before->components], &c->need[before->resources]);
    for (int32_t j = 0; j < before->components && *added; j++)
        *added = fits(c->entry[j], &c->amounts[j]);
    rbc_model_copy_add_row(copy, c->amounts);
    return RBC_OK;
}

/* Takes the trial as the answer if it yields more, and writes the cut that rules it out. */
static rbc_status examine(cutter *c, const rbc_answer *trial, rbc_answer *answer, mpq_t most)
{
    rbc_levels levels;
    rbc_level_question question = {c->model,       c->need,     trial->counts,
                                   RBC_MOST_YIELD, c->resource, c->limits};
    rbc_level_outcome outcome = rbc_levels_solve(&levels, question);
    if (outcome == RBC_LEVELS_FOUND) {
        mpq_t yield;
        mpq_init(yield);
        rbc_levels_yield(&levels, yield);
        if (mpq_cmp(yield, most) > 0) {
            mpq_set(most, yield);
            memmove(answer->counts, trial->counts, c->model->components * sizeof *trial->counts);
            answer->cost = trial->cost;
        }
        mpq_clear(yield);
        read_multipliers(c, &levels);
        write_cut(c, most);
    }
    rbc_levels_clear(&levels);
    return rbc_levels_status(outcome, c->err);
}

static rbc_status cut_off_all(cutter *c, rbc_task task, rbc_answer *answer, mpq_t most,
                              bool *proved)
{
    rbc_status status = RBC_OK;
    task.need = c->need;
    while (status == RBC_OK && c->cuts < MOST_CUTS) {
        bool added = false;
        status = add_cut(c, &added);
        if (!added)
            break;
        rbc_answer trial = {.counts = c->with_cuts[c->cuts - 1].counts};
        rbc_searcher searcher = {.method = RBC_METHOD_EXACT, .model = latest_model(c)};
        status = rbc_probe(&searcher, &task, &trial, c->err);
        rbc_searcher_clear(&searcher);
        answer->steps += trial.steps;
        *proved = trial.outcome == RBC_INFEASIBLE;
        if (status != RBC_OK || !rbc_outcome_has_counts(trial.outcome))
            break;
        status = examine(c, &trial, answer, most);
    }
    return status;
}

rbc_status rbc_find_most_yield(const rbc_model *model, const rbc_task *task, rbc_maximum *maximum,
                               rbc_answer *answer, mpq_t most, rbc_error *err)
{
    size_t numbers = (size_t)model->resources + model->components + 1;
    cutter c = {model,
                maximum->resource,
                &task->limits,
                .err = err,
                .need = calloc(numbers + MOST_CUTS, sizeof(rbc_wide)),
                .multiplier = calloc(numbers, sizeof(mpz_t))};
    bool proved = false;
    rbc_mpq_set_number(most, rbc_number_whole(maximum->need[maximum->resource]));
    rbc_status status = c.need && c.multiplier ? RBC_OK : rbc_no_memory(err);
    if (c.need && c.multiplier) {
        memcpy(c.need, maximum->need, model->resources * sizeof *c.need);
        c.amounts = c.need + model->resources + MOST_CUTS;
        c.entry = c.multiplier + model->resources;
        for (size_t n = 0; n < numbers; n++)
            mpz_init(c.multiplier[n]);
        status = examine(&c, answer, answer, most);
        rbc_task probe = rbc_plain_task(*task);
        probe.limits = rbc_limits_share(task->limits, 0.5);
        if (status == RBC_OK && rbc_maximum_is_proved(maximum))
            status = cut_off_all(&c, probe, answer, most, &proved);
        for (size_t n = 0; n < numbers; n++)
            mpz_clear(c.multiplier[n]);
    }
    if (!proved)
        maximum->ceiling = RBC_NO_CEILING;
    while (c.cuts > 0)
        rbc_model_copy_clear(&c.with_cuts[--c.cuts]);
    free(c.need);
    free(c.multiplier);
    return status;
}

/* The most of a resource that levels move. That is a fraction, and no whole need can ask for "more
 * than this". So the counts that yield no more are cut off one dual solution at a time (Benders,
 * 1962), which comes to an end because there are only so many. */
#include "engine/questions/maximize.h"

#include "rbc/model/editor.h"
#include "rbc/model/levels.h"

enum { MOST_CUTS = 200 }; /* each makes every later probe slower */

typedef struct {
    const rbc_model *model;
    int32_t resource;
    const rbc_limits *limits;
    rbc_arena *arena;
    rbc_wide *need;    /* with room for the cuts */
    rbc_wide *amounts; /* scratch, per component */
    mpz_t *multiplier; /* per resource */
    mpz_t *entry;      /* of a cut: per component, and then its need */
    rbc_error *err;
} cutter;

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

/* Reads the latest cut as the amounts and need of a row. False if its numbers are too large. */
static bool read_cut(cutter *c, int32_t row)
{
    bool all_fit = fits(c->entry[c->model->components], &c->need[row]);
    for (int32_t j = 0; j < c->model->components && all_fit; j++)
        all_fit = fits(c->entry[j], &c->amounts[j]);
    return all_fit;
}

/* Takes the trial as the answer if it yields more, and writes the cut that rules it out. */
static rbc_status examine(cutter *c, const rbc_answer *trial, rbc_answer *answer, mpq_t most)
{
    rbc_levels levels;
    rbc_level_question question = {c->model,       c->need,     trial->counts,
                                   RBC_MOST_YIELD, c->resource, .limits = c->limits};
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
    const rbc_model *latest = c->model;
    task.need = c->need;
    for (int cuts = 0; cuts < MOST_CUTS && read_cut(c, latest->resources); cuts++) {
        rbc_editor *next = RBC_TAKE(c->arena, rbc_editor, 1);
        if (!next)
            return rbc_no_memory(c->err);
        RBC_TRY(
            rbc_editor_copy(next, c->arena, latest, (rbc_added_rows){.cut = c->amounts}, c->err));
        latest = &next->model;
        rbc_answer trial = {.counts = next->counts};
        RBC_TRY(rbc_probe_once(latest, &task, &trial, c->err));
        answer->steps += trial.steps;
        *proved = trial.outcome == RBC_INFEASIBLE;
        if (!rbc_outcome_has_counts(trial.outcome))
            break;
        RBC_TRY(examine(c, &trial, answer, most));
    }
    return RBC_OK;
}

rbc_status rbc_find_most_yield(const rbc_model *model, const rbc_task *task, rbc_maximum *maximum,
                               rbc_answer *answer, mpq_t most, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    size_t numbers = (size_t)model->resources + model->components + 1;
    cutter c = {model,
                maximum->resource,
                &task->limits,
                &arena,
                .need = RBC_TAKE(&arena, rbc_wide, model->resources + MOST_CUTS),
                .amounts = RBC_TAKE(&arena, rbc_wide, model->components),
                .multiplier = RBC_TAKE(&arena, mpz_t, numbers),
                .err = err};
    if (!c.need || !c.amounts || !c.multiplier)
        return rbc_no_memory(err);
    memcpy(c.need, maximum->need, model->resources * sizeof *c.need);
    c.entry = c.multiplier + model->resources;
    for (size_t n = 0; n < numbers; n++)
        mpz_init(c.multiplier[n]);
    rbc_mpq_set_number(most, rbc_number_whole(maximum->need[maximum->resource]));
    rbc_status status = examine(&c, answer, answer, most);
    rbc_task probe = rbc_plain_task(*task);
    probe.limits = rbc_limits_share(task->limits, 0.5);
    bool proved = false;
    if (status == RBC_OK && rbc_maximum_is_proved(maximum))
        status = cut_off_all(&c, probe, answer, most, &proved);
    if (!proved)
        maximum->ceiling = RBC_NO_CEILING;
    for (size_t n = 0; n < numbers; n++)
        mpz_clear(c.multiplier[n]);
    return status;
}

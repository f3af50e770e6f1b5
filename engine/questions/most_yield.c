/* The most of a resource that levels move. That is a fraction, and no whole need can ask for "more
 * than this". So the counts that yield no more are cut off one dual solution at a time (Benders,
 * 1962), which comes to an end because there are only so many. */
#include "engine/questions/stages.h"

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
    bool has_risen;    /* some trial has yielded more */
    rbc_error *err;
} cutter;

static void add_product(mpz_t sum, const mpz_t multiplier, rbc_wide amount)
{
    mpz_addmul(sum, multiplier, RBC_MPZ(amount));
}

/* Over their common denominator, which is the multiplier of the resource itself. */
static void read_multipliers(cutter *c, const rbc_levels *levels)
{
    for (int32_t i = 0; i < c->model->resources; i++)
        mpz_set_ui(c->multiplier[i], i == c->resource);
    mpz_ptr denominator = c->multiplier[c->resource];
    RBC_LOCAL_FRACTION(y);
    for (int32_t i = 0; i < levels->rows; i++) {
        rbc_levels_multiplier(levels, i, y);
        mpz_lcm(denominator, denominator, mpq_denref(y));
    }
    for (int32_t i = 0; i < levels->rows; i++) {
        rbc_levels_multiplier(levels, i, y);
        mpz_divexact(mpq_denref(y), denominator, mpq_denref(y));
        mpz_mul(c->multiplier[levels->resource[i]], mpq_numref(y), mpq_denref(y));
    }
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
    RBC_LOCAL(rbc_levels_clear) rbc_levels levels = {0};
    rbc_level_question question = {c->model,       c->need,     trial->counts,
                                   RBC_MOST_YIELD, c->resource, .limits = c->limits};
    rbc_level_outcome outcome = rbc_levels_solve(&levels, question);
    if (outcome == RBC_LEVELS_FOUND) {
        RBC_LOCAL_FRACTION(yield);
        rbc_levels_yield(&levels, yield);
        if (mpq_cmp(yield, most) > 0) {
            mpq_set(most, yield);
            c->has_risen = true;
            memmove(answer->counts, trial->counts, c->model->components * sizeof *trial->counts);
            answer->cost = trial->cost;
        }
        read_multipliers(c, &levels);
        write_cut(c, most);
    }
    return rbc_levels_status(outcome, c->err);
}

/* Ends with a proof that no counts yield more, or at a limit. A task whose gap is below 1 wants the
 * cheapest that do, and so ends with the first. `*trial` is the outcome of the last search. */
static rbc_status cut_off(cutter *c, rbc_task task, rbc_answer *answer, mpq_t most,
                          rbc_answer *trial)
{
    const rbc_model *latest = c->model;
    task.need = c->need;
    c->has_risen = false;
    for (int cuts = 0; cuts < MOST_CUTS && read_cut(c, latest->resources); cuts++) {
        rbc_editor *next = RBC_TAKE(c->arena, rbc_editor, 1);
        if (!next)
            return rbc_no_memory(c->err);
        RBC_TRY(
            rbc_editor_copy(next, c->arena, latest, (rbc_added_rows){.cut = c->amounts}, c->err));
        latest = &next->model;
        *trial = (rbc_answer){.counts = next->counts};
        RBC_TRY(task.gap < 1 ? rbc_search_once(RBC_METHOD_EXACT, latest, &task, trial, c->err)
                             : rbc_probe_once(latest, &task, trial, c->err));
        answer->steps += trial->steps;
        if (!rbc_outcome_has_counts(trial->outcome))
            return RBC_OK;
        RBC_TRY(examine(c, trial, answer, most));
        if (task.gap < 1 && c->has_risen)
            return RBC_OK;
    }
    trial->outcome = RBC_UNKNOWN;
    return RBC_OK;
}

/* Sets `most` to the answer's yield. Unless `task` is NULL, it then cuts. */
static rbc_status run_cutter(cutter c, const rbc_wide *need, const rbc_task *task,
                             rbc_answer *answer, mpq_t most, rbc_answer *trial)
{
    RBC_LOCAL_ARENA(arena);
    const rbc_model *model = c.model;
    size_t numbers = (size_t)model->resources + model->components + 1;
    c.arena = &arena;
    c.need = RBC_TAKE(&arena, rbc_wide, model->resources + MOST_CUTS);
    c.amounts = RBC_TAKE(&arena, rbc_wide, model->components);
    c.multiplier = RBC_TAKE(&arena, mpz_t, numbers);
    if (!c.need || !c.amounts || !c.multiplier)
        return rbc_no_memory(c.err);
    memcpy(c.need, need, model->resources * sizeof *c.need);
    c.entry = c.multiplier + model->resources;
    for (size_t n = 0; n < numbers; n++)
        mpz_init(c.multiplier[n]);
    rbc_mpq_set_number(most, rbc_number_whole(need[c.resource]));
    rbc_status status = examine(&c, answer, answer, most);
    if (status == RBC_OK && task)
        status = cut_off(&c, *task, answer, most, trial);
    for (size_t n = 0; n < numbers; n++)
        mpz_clear(c.multiplier[n]);
    return status;
}

rbc_status rbc_find_most_yield(rbc_stages *s, rbc_maximum *maximum, rbc_answer *answer)
{
    rbc_task probe = rbc_plain_task(s->task);
    probe.gap = 1;
    probe.limits = rbc_limits_share(probe.limits, 0.5);
    rbc_answer last = {.outcome = RBC_UNKNOWN};
    RBC_LOCAL_FRACTION(most);
    RBC_TRY(run_cutter((cutter){s->model, maximum->resource, &s->task.limits, .err = s->err},
                       maximum->need, rbc_maximum_is_proved(maximum) ? &probe : NULL, answer, most,
                       &last));
    if (last.outcome != RBC_INFEASIBLE)
        maximum->ceiling = RBC_NO_CEILING;
    return rbc_stages_need_exactly(s, maximum->resource, most);
}

rbc_status rbc_find_more_yield(const rbc_stages *s, int32_t row, rbc_answer *answer)
{
    rbc_task cheapest = rbc_plain_task(s->task);
    rbc_answer last = {.outcome = RBC_UNKNOWN};
    memcpy(answer->counts, s->best.counts, s->model->components * sizeof *answer->counts);
    RBC_LOCAL_FRACTION(most);
    RBC_TRY(run_cutter((cutter){s->model, row, .err = s->err}, cheapest.need, &cheapest, answer,
                       most, &last));
    answer->outcome = last.outcome;
    answer->bound = last.bound;
    return RBC_OK;
}

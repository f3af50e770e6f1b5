/* Finds what suits a catalogue. Demands differ far more than settings do, so every value is raced
 * on the same demands from the same habits, and judged by its work, which repeats. */
#include "search/exact/internal.h"

#include <stdlib.h>
#include <string.h>

#define RACE_WORK 5e9
#define LADDER_WORK 1.5e9

/* Differences in the mean logarithm of the work. */
#define CLEAR_GAIN 0.025 /* less is likely to be chance */
#define HOPELESS 0.06    /* a loss, on a third of the demands, that the rest will not make up */
#define LADDER_GAIN 0.15 /* ladders also take time to load */

enum { PASSES = 2, OUTLIER = 6 };

/* The logarithm of each demand's work. */
typedef struct {
    double of[RBC_MOST_TRAINING];
} scores;

typedef struct {
    rbc_exact *exact;
    const rbc_wide *needs;
    int32_t count;
    const rbc_limits *limits;
    rbc_habits start; /* with pseudocosts of its own */
    int64_t *counts;
    double most_work; /* for one demand */
    double work_left;
    scores best, latest;
} race;

static bool over_allowance(void *context)
{
    const race *r = context;
    double slowdown = r->exact->roots.teaches ? RBC_LEARNING_SLOWDOWN : 1;
    return (double)r->exact->search.work > r->most_work * slowdown || rbc_limits_reached(r->limits);
}

static void copy_habits(const race *r, rbc_habits *to, const rbc_habits *from)
{
    rbc_pseudocost *pseudocosts = to->pseudocosts;
    memcpy(pseudocosts, from->pseudocosts, sizeof *pseudocosts * r->exact->search.program.columns);
    *to = *from;
    to->pseudocosts = pseudocosts;
}

/* Solves some demands, and returns their mean score less the best's. It is infinite if the race had
 * to stop. */
static double run(race *r, int32_t first, int32_t last)
{
    rbc_search *search = &r->exact->search;
    double excess = 0;
    for (int32_t d = first; d < last; d++) {
        rbc_task task = {.need = r->needs + (size_t)d * search->program.model->resources,
                         .budget = RBC_NO_BUDGET,
                         .max_steps = RBC_UNLIMITED,
                         .limits = {RBC_NEVER, over_allowance, r}};
        rbc_answer answer = {.counts = r->counts};
        if (r->work_left < 0 || rbc_limits_reached(r->limits) ||
            rbc_exact_solve(r->exact, &task, &answer, NULL) != RBC_OK)
            return INFINITY;
        bool proved = answer.outcome == RBC_OPTIMAL || answer.outcome == RBC_INFEASIBLE;
        r->latest.of[d] = log((double)(search->work + 1) * (proved ? 1 : 2));
        excess += r->latest.of[d] - r->best.of[d];
        r->work_left -= (double)search->work;
    }
    return excess / (last - first);
}

static double run_from_start(race *r, int32_t first, int32_t last)
{
    copy_habits(r, &r->exact->search.habits, &r->start);
    return run(r, first, last);
}

static void set_pace(race *r)
{
    run_from_start(r, 0, r->count);
    r->best = r->latest;
}

static bool beats_best(race *r)
{
    int32_t third = r->count / 3;
    double early = run_from_start(r, 0, third);
    return early < HOPELESS && (early + 2 * run(r, third, r->count)) / 3 < -CLEAR_GAIN;
}

/* Returns whether some other value of the setting won. */
static bool race_setting(race *r, int setting)
{
    float *value = &r->start.settings[setting];
    float before = *value;
    float winner = before;
    for (int v = 0; v < rbc_setting_table[setting].count; v++) {
        *value = rbc_setting_table[setting].values[v];
        if (*value != before && beats_best(r)) {
            r->best = r->latest;
            winner = *value;
        }
    }
    *value = winner;
    return winner != before;
}

static void race_settings(race *r, bool with_ladders)
{
    r->work_left = RACE_WORK;
    set_pace(r);
    bool changed = true;
    for (int pass = 0; pass < PASSES && changed; pass++) {
        changed = false;
        for (int setting = 0; setting < RBC_SETTINGS; setting++)
            if (setting != RBC_CLIMB_WORK || with_ladders)
                changed |= race_setting(r, setting);
    }
}

static void teach_ladders(race *r, int32_t first, int32_t last)
{
    r->exact->roots.teaches = true;
    run_from_start(r, first, last);
    r->exact->roots.teaches = false;
}

/* A ladder fits the demands that taught it, so it is judged on others. Returns whether it won. */
static bool try_ladders(race *r)
{
    int32_t taught = 2 * r->count / 3;
    r->work_left = LADDER_WORK;
    run_from_start(r, taught, r->count);
    r->best = r->latest;
    teach_ladders(r, 0, taught);
    r->work_left = LADDER_WORK;
    const rbc_setting_values *allowances = &rbc_setting_table[RBC_CLIMB_WORK];
    for (int v = 0; v < allowances->count; v++) {
        r->start.settings[RBC_CLIMB_WORK] = allowances->values[v];
        if (run_from_start(r, taught, r->count) < -LADDER_GAIN) {
            teach_ladders(r, taught, r->count);
            return true;
        }
    }
    return false;
}

/* Leaves the roots as an import of these bytes would, so that a race is like real use. */
static void restart(race *r, const void *bytes, size_t size)
{
    rbc_roots_free(&r->exact->roots);
    rbc_exact_import(r->exact, bytes, size);
}

static rbc_status train(race *r, rbc_error *err)
{
    r->work_left = INFINITY;
    r->most_work = RACE_WORK / 20 / r->count;
    double usual = exp(run(r, 0, r->count)); /* which also warms the habits, and finds the roots */
    if (!(usual < r->most_work))
        return RBC_OK; /* too few of these demands finish to tell settings apart */
    copy_habits(r, &r->start, &r->exact->search.habits);
    r->most_work = fmin(r->most_work * 4, OUTLIER * usual);

    void *bytes;
    size_t size;
    rbc_status status = rbc_exact_export(r->exact, &bytes, &size, err);
    if (status != RBC_OK)
        return status;
    restart(r, bytes, size);
    bool with_ladders = !rbc_habits_are_tight(&r->start) && try_ladders(r);
    if (!with_ladders)
        restart(r, bytes, size);
    free(bytes);
    race_settings(r, with_ladders);

    /* The averages must be those of the winners, as a ladder measures margins from another base. */
    r->work_left = INFINITY;
    r->start.usual.demands = RBC_LEAST_TRAINING;
    set_pace(r);
    return RBC_OK;
}

rbc_status rbc_exact_train(rbc_exact *exact, const rbc_wide *needs, int32_t count,
                           const rbc_limits *limits, rbc_error *err)
{
    const rbc_program *program = &exact->search.program;
    race r = {exact, needs, count, .limits = limits};
    r.counts = calloc((size_t)program->model->components + 1, sizeof *r.counts);
    r.start.pseudocosts = calloc((size_t)program->columns + 1, sizeof *r.start.pseudocosts);
    rbc_status status = r.counts && r.start.pseudocosts ? train(&r, err) : rbc_no_memory(err);
    free(r.counts);
    free(r.start.pseudocosts);
    return status;
}

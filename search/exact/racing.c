/* Finds what suits a catalogue. Demands differ far more than parameters do, so every value is raced
 * on the same demands from the same tuning, and judged by its work, which repeats. */
#include "search/exact/internal.h"

#include <stdlib.h>
#include <string.h>

#define RACE_WORK 5e9
#define DUAL_CACHE_WORK 1.5e9

/* Differences in the mean logarithm of the work. */
#define CLEAR_GAIN 0.025     /* less is likely to be chance */
#define HOPELESS 0.06        /* a loss, on a third of the demands, that the rest will not make up */
#define DUAL_CACHE_GAIN 0.15 /* dual caches also take time to load */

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
    rbc_tuning start; /* with pseudocosts of its own */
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

static void copy_tuning(const race *r, rbc_tuning *to, const rbc_tuning *from)
{
    rbc_pseudocost *pseudocosts = to->pseudocosts;
    assert(pseudocosts != from->pseudocosts);
    memcpy(pseudocosts, from->pseudocosts,
           sizeof *pseudocosts * rbc_program_slots(&r->exact->search.program));
    *to = *from;
    to->pseudocosts = pseudocosts;
}

/* Solves some demands, and returns their mean score less the best's. It is infinite if the race had
 * to stop. */
static double run(race *r, int32_t first, int32_t last)
{
    rbc_search *search = &r->exact->search;
    assert(0 <= first && first < last && last <= r->count);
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
    copy_tuning(r, &r->exact->search.tuning, &r->start);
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

/* Returns whether some other value of the parameter won. */
static bool race_parameter(race *r, int parameter)
{
    float *value = &r->start.parameters[parameter];
    float before = *value;
    float winner = before;
    for (int v = 0; v < rbc_parameter_table[parameter].count; v++) {
        *value = rbc_parameter_table[parameter].values[v];
        if (*value != before && beats_best(r)) {
            r->best = r->latest;
            winner = *value;
        }
    }
    *value = winner;
    return winner != before;
}

static void race_parameters(race *r, bool with_dual_caches)
{
    r->work_left = RACE_WORK;
    set_pace(r);
    bool changed = true;
    for (int pass = 0; pass < PASSES && changed; pass++) {
        changed = false;
        for (int parameter = 0; parameter < RBC_PARAMETERS; parameter++)
            if (parameter != RBC_ENUMERATION_WORK || with_dual_caches)
                changed |= race_parameter(r, parameter);
    }
}

static void teach_dual_caches(race *r, int32_t first, int32_t last)
{
    r->exact->roots.teaches = true;
    run_from_start(r, first, last);
    r->exact->roots.teaches = false;
}

/* A dual cache fits the demands that taught it, so it is judged on others. Returns whether it won.
 */
static bool try_dual_caches(race *r)
{
    int32_t taught = 2 * r->count / 3;
    r->work_left = DUAL_CACHE_WORK;
    run_from_start(r, taught, r->count);
    r->best = r->latest;
    teach_dual_caches(r, 0, taught);
    r->work_left = DUAL_CACHE_WORK;
    const rbc_parameter_values *allowances = &rbc_parameter_table[RBC_ENUMERATION_WORK];
    for (int v = 0; v < allowances->count; v++) {
        r->start.parameters[RBC_ENUMERATION_WORK] = allowances->values[v];
        if (run_from_start(r, taught, r->count) < -DUAL_CACHE_GAIN) {
            teach_dual_caches(r, taught, r->count);
            return true;
        }
    }
    return false;
}

/* Leaves the roots as an import of these bytes would, so that a race is like real use. */
static void restart(race *r, const void *bytes, size_t size)
{
    rbc_roots_clear(&r->exact->roots);
    rbc_exact_import(r->exact, bytes, size);
}

static rbc_status train(race *r, rbc_error *err)
{
    r->work_left = INFINITY;
    r->most_work = RACE_WORK / 20 / r->count;
    double usual = exp(run(r, 0, r->count)); /* which also warms the tuning, and finds the roots */
    if (!(usual < r->most_work))
        return RBC_OK; /* too few of these demands finish to tell parameters apart */
    copy_tuning(r, &r->start, &r->exact->search.tuning);
    r->most_work = fmin(r->most_work * 4, OUTLIER * usual);

    void *bytes;
    size_t size;
    rbc_status status = rbc_exact_export(r->exact, &bytes, &size, err);
    if (status != RBC_OK)
        return status;
    restart(r, bytes, size);
    bool with_dual_caches = !rbc_tuning_expects_no_gap(&r->start) && try_dual_caches(r);
    if (!with_dual_caches)
        restart(r, bytes, size);
    free(bytes);
    race_parameters(r, with_dual_caches);

    /* The averages must be those of the winners, as a dual cache measures margins from another
     * base. */
    r->work_left = INFINITY;
    r->start.usual.demands = RBC_LEAST_TRAINING;
    set_pace(r);
    return RBC_OK;
}

rbc_status rbc_exact_train(rbc_exact *exact, const rbc_wide *needs, int32_t count,
                           const rbc_limits *limits, rbc_error *err)
{
    assert(count >= RBC_LEAST_TRAINING && count <= RBC_MOST_TRAINING);
    const rbc_program *program = &exact->search.program;
    race r = {exact, needs, count, .limits = limits};
    r.counts = calloc((size_t)program->model->components + 1, sizeof *r.counts);
    r.start.pseudocosts =
        calloc((size_t)rbc_program_slots(program) + 1, sizeof *r.start.pseudocosts);
    rbc_status status = r.counts && r.start.pseudocosts ? train(&r, err) : rbc_no_memory(err);
    assert(!exact->roots.teaches);
    free(r.counts);
    free(r.start.pseudocosts);
    return status;
}

/* Finds the settings that suit a catalogue. Demands differ far more than settings do, so every
 * value is raced on the same demands from the same habits, and judged by its work, which repeats.
 */
#include "search/exact_state.h"

#include <stdlib.h>
#include <string.h>

#define TOTAL_WORK 4e9
#define CLEAR_GAIN 0.025 /* in the mean logarithm; less is likely to be chance */

enum { PASSES = 2, OUTLIER = 12 };

typedef struct {
    rbc_exact *exact;
    const rbc_wide *needs;
    int32_t count;
    const rbc_limits *limits;
    rbc_habits start; /* with pseudocosts of its own */
    int64_t *counts;
    double most_work; /* for one demand */
    double work_left;
} race;

static bool over_allowance(void *context)
{
    const race *r = context;
    return (double)r->exact->search.work > r->most_work || rbc_limits_reached(r->limits);
}

static void copy_habits(rbc_habits *to, const rbc_habits *from, int32_t columns)
{
    rbc_pseudocost *pseudocosts = to->pseudocosts;
    memcpy(pseudocosts, from->pseudocosts, sizeof *pseudocosts * columns);
    *to = *from;
    to->pseudocosts = pseudocosts;
}

/* The mean logarithm of the work per demand, or infinity if the race had to stop. */
static double run(race *r)
{
    rbc_search *search = &r->exact->search;
    copy_habits(&search->habits, &r->start, search->program.columns);
    double sum = 0;
    for (int32_t d = 0; d < r->count; d++) {
        rbc_task task = {.need = r->needs + (size_t)d * search->program.model->resources,
                         .budget = RBC_NO_BUDGET,
                         .max_steps = RBC_UNLIMITED,
                         .limits = {RBC_NEVER, over_allowance, r}};
        rbc_answer answer = {.counts = r->counts};
        if (r->work_left < 0 || rbc_limits_reached(r->limits) ||
            rbc_exact_solve(r->exact, &task, &answer, NULL) != RBC_OK)
            return INFINITY;
        bool proved = answer.outcome == RBC_OPTIMAL || answer.outcome == RBC_INFEASIBLE;
        sum += log((double)(search->work + 1) * (proved ? 1 : 2));
        r->work_left -= (double)search->work;
    }
    return sum / r->count;
}

/* Returns whether some other value of the setting won. */
static bool race_setting(race *r, int setting, double *best)
{
    float *value = &r->start.settings[setting];
    float before = *value;
    float winner = before;
    for (int v = 0; v < rbc_setting_table[setting].count; v++) {
        *value = rbc_setting_table[setting].values[v];
        double score = *value == before ? INFINITY : run(r);
        if (score < *best - CLEAR_GAIN) {
            *best = score;
            winner = *value;
        }
    }
    *value = winner;
    return winner != before;
}

static void race_settings(race *r)
{
    rbc_search *search = &r->exact->search;
    int32_t columns = search->program.columns;
    copy_habits(&r->start, &search->habits, columns);
    r->most_work = TOTAL_WORK / 16 / r->count;
    double usual = run(r); /* which also warms the pseudocosts */
    copy_habits(&r->start, &search->habits, columns);
    if (!(OUTLIER * exp(usual) / 8 < r->most_work))
        return; /* too few of these demands finish to tell settings apart */
    r->most_work = fmin(r->most_work * 4, OUTLIER * exp(usual));
    double best = run(r);
    bool changed = true;
    for (int pass = 0; pass < PASSES && changed; pass++) {
        changed = false;
        for (int setting = 0; setting < RBC_SETTINGS; setting++)
            changed |= race_setting(r, setting, &best);
    }
    r->work_left = INFINITY;
    run(r); /* leaves the search with the winners, and with averages to match */
}

rbc_status rbc_exact_train(rbc_exact *exact, const rbc_wide *needs, int32_t count,
                           const rbc_limits *limits, rbc_error *err)
{
    const rbc_program *program = &exact->search.program;
    race r = {exact, needs, count, limits, .work_left = TOTAL_WORK};
    r.counts = calloc((size_t)program->model->components + 1, sizeof *r.counts);
    r.start.pseudocosts = calloc((size_t)program->columns + 1, sizeof *r.start.pseudocosts);
    bool allocated = r.counts && r.start.pseudocosts;
    if (allocated)
        race_settings(&r);
    free(r.counts);
    free(r.start.pseudocosts);
    return allocated ? RBC_OK : rbc_no_memory(err);
}

#include "cases/learn/kernel.h"

#include "rbc/base/simd.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CACHED = 8000 /* examples, for 256 MB */, MOST_ROUNDS = 100, SWEEPS_A_ROUND = 20 };
static const double TOLERANCE = 0.01; /* of a margin of 1 */

static void base_row(const rbc_constraint_problem *problem, int example, float *row)
{
    rbc_kernel_row(problem->machine, example, row);
    for (int i = 0; i < problem->machine->training->count; i++)
        row[i] += problem->constant;
}

typedef struct {
    const rbc_constraint_problem *problem;
    size_t examples;
    bool cached;
    float *rows;       /* of k: all if `cached`, and otherwise room for one */
    double *utilities; /* by slot and example, always up to date */
    int *order;
    rbc_random random;
} ascent;

RBC_VECTORISED static void shift_utilities(double *restrict better, double *restrict worse,
                                           const float *row, size_t count, double step)
{
    for (size_t i = 0; i < count; i++) {
        better[i] += step * row[i];
        worse[i] -= step * row[i];
    }
}

/* Makes one multiplier optimal given the others, and says whether it was far from that. */
static bool improve(ascent *a, int index)
{
    rbc_constraint c = a->problem->constraints[index];
    double *multiplier = &a->problem->multipliers[index];
    double *better = &a->utilities[c.better * a->examples];
    double *worse = &a->utilities[c.worse * a->examples];
    double shortfall = c.margin - (better[c.example] - worse[c.example]);
    if (fabs(shortfall) <= TOLERANCE || *multiplier == (shortfall > 0 ? a->problem->penalty : 0))
        return false;
    float *row = a->cached ? &a->rows[c.example * a->examples] : a->rows;
    if (!a->cached)
        base_row(a->problem, c.example, row);
    double best = *multiplier + shortfall / (2 * row[c.example]);
    best = best < 0 ? 0 : best > a->problem->penalty ? a->problem->penalty : best;
    shift_utilities(better, worse, row, a->examples, best - *multiplier);
    *multiplier = best;
    return true;
}

/* Improves the first `count` constraints in a random order, and says whether any moved. */
static bool sweep(ascent *a, int count)
{
    bool moved = false;
    rbc_shuffle(a->order, count, &a->random);
    for (int i = 0; i < count; i++)
        moved |= improve(a, a->order[i]);
    return moved;
}

/* Moves the constraints whose multiplier is at neither bound to the front, and counts them. */
static int gather_free(ascent *a)
{
    int count = 0;
    for (int i = 0; i < a->problem->count; i++) {
        int index = a->order[i];
        double multiplier = a->problem->multipliers[index];
        if (multiplier > 0 && multiplier < a->problem->penalty) {
            a->order[i] = a->order[count];
            a->order[count++] = index;
        }
    }
    return count;
}

rbc_status rbc_constraints_solve(const rbc_constraint_problem *problem, rbc_error *err)
{
    const rbc_machine *machine = problem->machine;
    size_t examples = machine->training->count;
    ascent a = {.problem = problem,
                .examples = examples,
                .cached = examples <= MOST_CACHED,
                .random = {machine->settings->seed}};
    a.rows = malloc((a.cached ? examples : 1) * examples * sizeof *a.rows);
    a.utilities = calloc(machine->outputs * examples, sizeof *a.utilities);
    a.order = rbc_permutation(problem->count, &a.random);
    rbc_status status = a.rows && a.utilities && a.order ? RBC_OK : rbc_no_memory(err);
    for (size_t i = 0; status == RBC_OK && a.cached && i < examples; i++)
        base_row(problem, (int)i, &a.rows[i * examples]);
    /* Most multipliers soon rest at a bound, so most sweeps leave those out. */
    for (int round = 0; status == RBC_OK && round < MOST_ROUNDS && sweep(&a, problem->count);
         round++) {
        rbc_learning_step step = {"round", round, MOST_ROUNDS};
        int unsettled = gather_free(&a);
        for (int i = 0; status == RBC_OK && i < SWEEPS_A_ROUND && sweep(&a, unsettled); i++)
            status = rbc_learning_proceed(machine->settings, step, err);
    }
    free(a.rows);
    free(a.utilities);
    free(a.order);
    return status;
}

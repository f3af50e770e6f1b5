/* Constraint classification (`cc`): one SVM learns a utility function for every label. See Brinker,
 * "Active Learning of Label Ranking Functions", 2004, sections 2.1 and 3. */
#include "cases/learn/kernel.h"

#include "rbc/base/array.h"

#include <limits.h>
#include <math.h>

typedef struct {
    rbc_constraint *items;
    size_t count, room;
} constraint_list;

static bool is_next_behind(rbc_preferences known, int a, int b)
{
    if (rbc_preference(known, a, b) <= 0)
        return false;
    for (int between = 0; between < known.side; between++)
        if (rbc_preference(known, a, between) > 0 && rbc_preference(known, between, b) > 0)
            return false;
    return true;
}

static bool is_next_tied(rbc_preferences known, int a, int b)
{
    if (a == b || !rbc_is_tie(known, a, b))
        return false;
    for (int between = (a < b ? a : b) + 1; between < a || between < b; between++)
        if (rbc_is_tie(known, a, between))
            return false;
    return true;
}

/* Only consecutive labels need a constraint: the other preferences follow. */
static bool list_constraints(const rbc_training *training, constraint_list *list)
{
    int slots = rbc_label_slots(training->space);
    for (int i = 0; i < training->count; i++) {
        rbc_preferences known = rbc_sample_preferences(training->sample, i);
        for (int a = 0; a < slots; a++)
            for (int b = 0; b < slots; b++) {
                bool strict = is_next_behind(known, a, b);
                if (!strict && !is_next_tied(known, a, b))
                    continue;
                if (list->count == INT_MAX - 1 ||
                    !rbc_reserve(list->items, list->room, list->count + 1))
                    return false;
                list->items[list->count++] = (rbc_constraint){i, a, b, strict};
            }
    }
    return true;
}

static rbc_status fit(rbc_machine *machine, const constraint_list *list, rbc_error *err)
{
    rbc_constraint_problem problem = {
        .machine = machine,
        .constraints = list->items,
        .count = (int)list->count,
        .penalty = 2 * machine->settings->penalty, /* the paper has each one twice, once negated */
        .constant = machine->settings->as_published ? 0 : 1,
        .multipliers = calloc(list->count, sizeof(double)),
    };
    if (!problem.multipliers)
        return rbc_no_memory(err);
    rbc_status status = rbc_constraints_solve(&problem, err);
    for (size_t i = 0; i < list->count; i++) {
        rbc_constraint c = list->items[i];
        double *weights = &machine->weights[(size_t)c.example * machine->outputs];
        weights[c.better] += problem.multipliers[i];
        weights[c.worse] -= problem.multipliers[i];
        machine->biases[c.better] += problem.constant * problem.multipliers[i];
        machine->biases[c.worse] -= problem.constant * problem.multipliers[i];
    }
    free(problem.multipliers);
    return status;
}

static rbc_status train(const rbc_training *training, const rbc_learning *settings, void *state,
                        rbc_error *err)
{
    rbc_machine *machine = state;
    constraint_list list = {0};
    rbc_status status =
        rbc_machine_init(machine, training, settings, rbc_label_slots(training->space), err);
    if (status == RBC_OK && !list_constraints(training, &list))
        status = rbc_no_memory(err);
    if (status == RBC_OK && list.count > 0)
        status = fit(machine, &list, err);
    free(list.items);
    return status;
}

/* The doubt is minus the paper's worst-case margin: the least distance between two utilities. */
static double read_utilities(const void *context, double *utilities, float *scores)
{
    const rbc_machine *machine = context;
    double margin = INFINITY;
    for (int a = 0; a < machine->outputs; a++) {
        scores[a] = (float)-utilities[a];
        for (int b = 0; b < a; b++) {
            double distance = fabs(utilities[a] - utilities[b]);
            margin = distance < margin ? distance : margin;
        }
    }
    return -margin;
}

static rbc_status predict(const void *state, const rbc_queries *queries, rbc_error *err)
{
    return rbc_machine_predict(state, queries, read_utilities, state, err);
}

static void clear(void *state)
{
    rbc_machine_clear(state);
}

const rbc_learner rbc_cc_learner = {
    "cc", RBC_MACHINE_SETTINGS, NULL, sizeof(rbc_machine), train, predict, clear};

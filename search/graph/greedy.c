#include "search/graph/greedy.h"

#include "search/graph/state_index.h"

#include <stdlib.h>

static double merit_of(const rbc_state *state, int32_t component)
{
    const rbc_model *model = state->model;
    double covered = 0;
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++) {
        double before = rbc_wide_to_double(state->remaining[model->resource[e]]);
        double after = before - state->index->amount[e];
        covered += (fmax(before, 0) - fmax(after, 0)) /
                   state->index->resources[model->resource[e]].largest;
    }
    double price = rbc_unit_price(state, component, 1);
    return covered > 0 ? covered / price : covered * price;
}

static int best_first(const void *left, const void *right)
{
    const rbc_merit *a = left, *b = right;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    return a->component - b->component;
}

void rbc_greedy_sort(const rbc_state *state, int32_t *components, int32_t count, rbc_merit *merits)
{
    for (int32_t k = 0; k < count; k++)
        merits[k] = (rbc_merit){components[k], merit_of(state, components[k])};
    qsort(merits, count, sizeof *merits, best_first);
    for (int32_t k = 0; k < count; k++)
        components[k] = merits[k].component;
}

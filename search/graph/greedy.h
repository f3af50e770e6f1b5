/* The order that needs no learning: first the component that covers most shortfall for its price.
 */
#ifndef RBC_SEARCH_GRAPH_GREEDY_H
#define RBC_SEARCH_GRAPH_GREEDY_H

#include "search/graph/state.h"

#include <math.h>

/* Prices are whole, so a free component counts as far cheaper than any other. */
#define RBC_LEAST_PRICE 0x1p-10

typedef struct {
    int32_t component;
    double merit;
} rbc_merit;

/* What one more unit costs, with its share of a setup if it is bought in a lot of `units`. */
static inline double rbc_unit_price(const rbc_state *state, int32_t component, double units)
{
    const rbc_model *model = state->model;
    double price = rbc_wide_to_double(model->price[component]);
    if (model->rules) {
        const rbc_rules *rules = &model->rules[component];
        if (state->counts[component] < rules->owned)
            price = 0;
        else if (state->counts[component] == rules->owned)
            price += rbc_wide_to_double(rules->setup) / fmax(units, (double)rules->pack);
    }
    return price > RBC_LEAST_PRICE ? price : RBC_LEAST_PRICE;
}

/* Puts distinct components best first. Shortfall that one causes counts against it. `merits` is
 * scratch memory for as many. */
void rbc_greedy_sort(const rbc_state *state, int32_t *components, int32_t count, rbc_merit *merits);

#endif

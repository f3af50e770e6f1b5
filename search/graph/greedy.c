#include "search/graph/greedy.h"

#include <math.h>

void rbc_greedy_weights(const rbc_model *model, double *weights)
{
    for (int32_t i = 0; i < model->resources; i++)
        weights[i] = 1;
    for (int32_t e = 0; e < model->start[model->components]; e++) {
        double *weight = &weights[model->resource[e]];
        *weight = fmin(*weight, 1 / fabs(rbc_wide_to_double(model->amount[e])));
    }
}

double rbc_greedy_merit(const rbc_state *state, const double *weights, int32_t component)
{
    const rbc_model *model = state->model;
    double covered = 0;
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++) {
        double before = rbc_wide_to_double(state->remaining[model->resource[e]]);
        double after = before - rbc_wide_to_double(model->amount[e]);
        covered += weights[model->resource[e]] * (fmax(before, 0) - fmax(after, 0));
    }
    double price = rbc_wide_to_double(model->price[component]);
    if (model->rules) {
        const rbc_rules *rules = &model->rules[component];
        if (state->counts[component] < rules->owned)
            price = 0;
        else if (state->counts[component] == rules->owned)
            price += rbc_wide_to_double(rules->setup) / (double)rules->pack;
    }
    /* Prices are whole, so a free component counts as far cheaper than any other. */
    price = fmax(price, 0x1p-10);
    return covered > 0 ? covered / price : covered * price;
}

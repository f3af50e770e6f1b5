#include "search/graph/estimate.h"

#include "search/graph/state_index.h"
#include "search/lp/lanes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PRICES = 1 << 18 }; /* in all lists, which bounds the work of a step */

bool rbc_estimator_open(rbc_estimator *estimator, const rbc_state *state)
{
    size_t resources = (size_t)state->model->resources + 1;
    int32_t room = RBC_MOST_PRICE_LISTS;
    while (room > RBC_LANES && room * resources > MOST_PRICES)
        room /= 2;
    *estimator = (rbc_estimator){
        .state = state,
        .room = room,
        .prices = calloc(resources * room, sizeof *estimator->prices),
        .remaining = calloc(resources, sizeof *estimator->remaining),
    };
    return estimator->prices && estimator->remaining;
}

void rbc_estimator_close(rbc_estimator *estimator)
{
    free(estimator->prices);
    free(estimator->remaining);
}

/* The factor that makes a list feasible again: no unit is then worth more than its price, unless a
 * `max` keeps it scarce. */
static double feasible_scale(const rbc_estimator *estimator, int32_t list)
{
    const rbc_state *state = estimator->state;
    const rbc_model *model = state->model;
    const double *prices = estimator->prices + list;
    double most = 0;
    for (int32_t j = 0; j < model->components; j++) {
        if (model->max[j] != RBC_UNLIMITED || model->price[j] == 0)
            continue;
        double worth = 0;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            worth += state->index->amount[e] * prices[(size_t)model->resource[e] * estimator->room];
        most = rbc_max(most, worth / rbc_wide_to_double(model->price[j]));
    }
    return most > 0 ? 1 / most : 1;
}

void rbc_estimator_add(rbc_estimator *estimator, const rbc_shadow_prices *prices)
{
    for (int32_t p = 0; p < estimator->count; p++)
        if (estimator->digests[p] == prices->digest)
            return;
    size_t room = estimator->room;
    int32_t list = estimator->count < estimator->room ? estimator->count++ : estimator->oldest++;
    estimator->oldest %= estimator->room;
    estimator->digests[list] = prices->digest;
    for (int32_t i = 0; i < estimator->state->model->resources; i++)
        estimator->prices[i * room + list] = 0;
    for (int32_t k = 0; k < prices->count; k++)
        estimator->prices[prices->of[k].resource * room + list] = prices->of[k].price;
    double scale = prices->is_stale ? rbc_min(feasible_scale(estimator, list), 1) : 1;
    for (int32_t k = 0; k < prices->count && scale < 1; k++)
        estimator->prices[prices->of[k].resource * room + list] *= scale;
    estimator->stale_lists += prices->is_stale;
}

RBC_INLINE double useful_remainder(const rbc_state *state, int32_t i)
{
    bool counts = state->remaining[i] > 0 || state->index->resources[i].consumed;
    return counts ? rbc_wide_to_double(state->remaining[i]) : 0;
}

/* Adds to the products what comes of a change in one resource's remainder. */
RBC_INLINE void add_change(const rbc_estimator *estimator, int32_t i, double before, double after,
                           double *restrict least, double *restrict likely)
{
    const double *prices = estimator->prices + (size_t)i * estimator->room;
    double change = after - before;
    double padded = change + estimator->margin * (rbc_max(after, 0) - rbc_max(before, 0));
    for (int32_t p = 0, end = change != 0 ? rbc_padded(estimator->count) : 0; p < end; p++) {
        least[p] += change * prices[p];
        likely[p] += padded * prices[p];
    }
}

/* Each short resource takes at least one whole unit of some provider. */
RBC_INLINE double dearest_shortage(const rbc_state *state)
{
    double most = 0;
    for (int32_t i = 0; i < state->model->resources; i++)
        if (state->remaining[i] > 0)
            most = rbc_max(most, state->index->resources[i].least_price);
    return most;
}

RBC_VECTORISED double rbc_estimate_base(rbc_estimator *estimator)
{
    memset(estimator->least, 0, sizeof *estimator->least * rbc_padded(estimator->count));
    memset(estimator->likely, 0, sizeof *estimator->likely * rbc_padded(estimator->count));
    for (int32_t i = 0; i < estimator->state->model->resources; i++) {
        estimator->remaining[i] = useful_remainder(estimator->state, i);
        add_change(estimator, i, 0, estimator->remaining[i], estimator->least, estimator->likely);
    }
    double least = dearest_shortage(estimator->state);
    estimator->highest = 0;
    for (int32_t p = 0; p < estimator->count; p++) {
        least = rbc_max(least, estimator->least[p]);
        if (estimator->likely[p] > estimator->likely[estimator->highest])
            estimator->highest = p;
    }
    return least;
}

RBC_VECTORISED rbc_estimate rbc_estimate_child(const rbc_estimator *estimator, int32_t component)
{
    const rbc_model *model = estimator->state->model;
    int32_t padded = rbc_padded(estimator->count);
    _Alignas(rbc_lanes) double least[RBC_MOST_PRICE_LISTS], likely[RBC_MOST_PRICE_LISTS];
    memcpy(least, estimator->least, sizeof *least * padded);
    memcpy(likely, estimator->likely, sizeof *likely * padded);
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++) {
        int32_t i = model->resource[e];
        add_change(estimator, i, estimator->remaining[i], useful_remainder(estimator->state, i),
                   least, likely);
    }
    rbc_lanes most_least = rbc_spread(dearest_shortage(estimator->state)), most_likely = most_least;
    for (int32_t p = 0; p < padded; p += RBC_LANES) {
        most_least = rbc_larger(most_least, RBC_AT(least + p));
        most_likely = rbc_larger(most_likely, RBC_AT(likely + p));
    }
    return (rbc_estimate){rbc_largest_of(most_least), rbc_largest_of(most_likely)};
}

#include "search/graph/completion.h"

#include "search/graph/greedy.h"
#include "search/graph/state_index.h"
#include "search/lp/lanes.h"

#include <stdlib.h>

enum {
    LOTS_PER_SHORTAGE = 4,
    ROUNDS = 3, /* over the resources; the later ones serve cycles */
    PROVIDERS_BETWEEN_CHECKS = 2000
};

#define LEAST_NET_COST 0.05 /* of a lot's cost: by-products never make it seem free */
#define SLACK 1e-9          /* for the rounding of a quotient that is whole */

bool rbc_completion_open(rbc_completion *completion, const rbc_state *state, const rbc_wide *need)
{
    const rbc_model *model = state->model;
    size_t resources = (size_t)model->resources + 1;
    *completion = (rbc_completion){
        .lots = calloc(resources * LOTS_PER_SHORTAGE * ROUNDS, sizeof *completion->lots),
        .state = state,
        .left = calloc(3 * resources, sizeof *completion->left),
        .added = calloc(model->components + 1, sizeof *completion->added),
    };
    if (!completion->lots || !completion->left || !completion->added)
        return false;
    completion->price = completion->left + resources;
    completion->supply = completion->price + resources;
    for (int32_t i = 0; i < model->resources; i++)
        completion->supply[i] =
            need[i] < 0 ? -rbc_wide_to_double(need[i]) : state->index->resources[i].largest;
    return true;
}

void rbc_completion_close(rbc_completion *completion)
{
    free(completion->lots);
    free(completion->left);
    free(completion->added);
}

/* Rounds `units` up to a pack and cuts them to what is allowed, which may be 0. */
static double allowed_units(const rbc_completion *c, int32_t j, double units)
{
    const rbc_model *model = c->state->model;
    double room = (double)(model->max[j] - c->state->counts[j] - c->added[j]);
    if (!rbc_state_is_available(c->state, j))
        return 0;
    if (model->rules)
        units = ceil(units / (double)model->rules[j].pack) * (double)model->rules[j].pack;
    return rbc_min(rbc_min(units, room), (double)RBC_MAX_COUNT / (LOTS_PER_SHORTAGE * ROUNDS));
}

/* The lot's price and inputs, less what it does for shortages other than `i`. */
static double net_cost(const rbc_completion *c, int32_t j, double units, int32_t i)
{
    const rbc_model *model = c->state->model;
    double cost = units * rbc_unit_price(c->state, j, units), gain = 0;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        int32_t k = model->resource[e];
        double amount = units * c->state->index->amount[e];
        if (amount < 0)
            cost -= amount * c->price[k];
        else if (k != i)
            gain += rbc_min(amount, rbc_max(c->left[k], 0)) * c->price[k];
    }
    return rbc_max(cost - gain, LEAST_NET_COST * cost);
}

/* Its cost is infinite if there is no such lot. */
typedef struct {
    rbc_lot lot;
    double cost, provided;
} offer;

typedef struct {
    offer whole; /* the cheapest lot that ends the shortage */
    offer part;  /* of those that do not exceed it, the cheapest for what it provides */
} offers;

static offers offers_for(const rbc_completion *c, int32_t i, double lack)
{
    const rbc_resource_index *resource = &c->state->index->resources[i];
    offers best = {{.cost = INFINITY}, {.cost = INFINITY, .provided = 1}};
    for (int32_t p = 0; p < resource->providers.count; p++) {
        int32_t j = resource->providers.components[p];
        double enough = rbc_max(1, ceil(lack / resource->provided[p] - SLACK));
        double units = allowed_units(c, j, enough);
        double cost = units >= enough ? net_cost(c, j, units, i) : INFINITY;
        if (cost < best.whole.cost)
            best.whole = (offer){{j, (int64_t)units}, cost, units * resource->provided[p]};
        units = allowed_units(c, j, enough - 1);
        double provided = units * resource->provided[p];
        cost = units > 0 && units < enough ? net_cost(c, j, units, i) : INFINITY;
        if (cost * best.part.provided < best.part.cost * provided)
            best.part = (offer){{j, (int64_t)units}, cost, provided};
    }
    return best;
}

static void add_lot(rbc_completion *c, rbc_lot lot)
{
    const rbc_model *model = c->state->model;
    int32_t j = lot.component;
    double units = (double)lot.units;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        c->left[model->resource[e]] -= units * c->state->index->amount[e];
    c->cost += units * rbc_unit_price(c->state, j, c->added[j] > 0 ? INFINITY : units);
    c->added[j] += lot.units;
    c->lots[c->count++] = lot;
}

/* A part is taken only if finishing after it is cheaper than finishing at once. */
static void fill(rbc_completion *c, int32_t i)
{
    for (int k = 1; k <= LOTS_PER_SHORTAGE && c->left[i] > 0; k++) {
        offers now = offers_for(c, i, c->left[i]);
        bool takes_part = isfinite(now.part.cost) && !isfinite(now.whole.cost);
        if (now.part.cost < now.whole.cost && !takes_part && k < LOTS_PER_SHORTAGE) {
            offers then = offers_for(c, i, c->left[i] - now.part.provided);
            takes_part = now.part.cost + then.whole.cost < now.whole.cost;
        }
        if (!takes_part && !isfinite(now.whole.cost))
            return;
        add_lot(c, takes_part ? now.part.lot : now.whole.lot);
    }
}

static void fill_all(rbc_completion *c, const rbc_limits *limits)
{
    const rbc_state_index *index = c->state->index;
    int64_t providers = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int32_t k = 0; k < c->state->model->resources; k++) {
            int32_t i = index->downstream_first[k];
            if (c->left[i] <= 0)
                continue;
            fill(c, i);
            providers += index->resources[i].providers.count;
            if (providers >= PROVIDERS_BETWEEN_CHECKS && rbc_limits_reached(limits))
                return;
            providers %= PROVIDERS_BETWEEN_CHECKS;
        }
    }
}

void rbc_complete(rbc_completion *completion, const rbc_estimator *estimator,
                  const rbc_limits *limits)
{
    const rbc_state *state = completion->state;
    int32_t resources = state->model->resources;
    completion->count = 0;
    completion->cost = completion->overdraft = 0;
    for (int32_t i = 0; i < resources; i++) {
        completion->left[i] = rbc_wide_to_double(state->remaining[i]);
        completion->price[i] = rbc_estimator_price(estimator, i);
    }
    fill_all(completion, limits);
    for (int32_t i = 0; i < resources; i++)
        completion->overdraft += rbc_max(completion->left[i], 0) / completion->supply[i];
    for (int32_t k = 0; k < completion->count; k++)
        completion->added[completion->lots[k].component] = 0;
}

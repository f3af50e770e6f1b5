#include "search/graph/lots.h"

#include "search/graph/greedy.h"
#include "search/graph/state_index.h"
#include "search/lp/lanes.h"

#include <stdlib.h>

/* How many components are tried at a state. */
enum {
    RANKED = 8,        /* from the head of the ranking; greedy ones fill up a short one */
    GREEDY_EXTRAS = 2, /* for where even the nearest cases are far away */
    LP_EXTRAS = 3,     /* the largest purchases of the LP, if it was solved */
    FINISHERS = 1      /* the cheapest way to end the shortages with one component */
};

/* A shortage that the prices put no value on still counts for this share of its least cost. */
#define LEAST_WORTH 0.1
#define SLACK 1e-9 /* for the rounding of a quotient that is whole */

struct rbc_shortage {
    double inverse; /* of the amount that is short; 0 if none is */
    double worth;   /* of making up all of it */
    double price;   /* of consuming a unit */
    bool is_next;   /* it is among those to fill first */
};

/* The best few components by some score. */
typedef struct {
    int32_t count, room;
    int32_t component[RBC_MOST_CANDIDATES];
    double score[RBC_MOST_CANDIDATES];
} shortlist;

RBC_INLINE bool has_place_for(const shortlist *list, double score)
{
    return list->count < list->room || score > list->score[list->room - 1];
}

RBC_INLINE void enlist(shortlist *list, int32_t component, double score)
{
    if (!has_place_for(list, score))
        return;
    int32_t k = list->count < list->room ? list->count++ : list->room - 1;
    for (; k > 0 && score > list->score[k - 1]; k--) {
        list->component[k] = list->component[k - 1];
        list->score[k] = list->score[k - 1];
    }
    list->component[k] = component;
    list->score[k] = score;
}

bool rbc_lot_picker_open(rbc_lot_picker *picker, const rbc_state *state, const rbc_task *task)
{
    *picker = (rbc_lot_picker){
        .state = state,
        .task = task,
        .random = {task->seed},
        .order = calloc(state->model->components + 1, sizeof *picker->order),
        .shortages = calloc(state->model->resources + 1, sizeof *picker->shortages),
    };
    return picker->order && picker->shortages;
}

void rbc_lot_picker_close(rbc_lot_picker *picker)
{
    free(picker->order);
    free(picker->shortages);
}

void rbc_lot_picker_consult(rbc_lot_picker *picker, rbc_estimator *estimator)
{
    const rbc_advice *advice = &picker->task->advice;
    if (!advice->order)
        return;
    picker->advised = advice->order(advice->context, picker->state->remaining, picker->order);
    if (advice->forecast)
        picker->forecast = advice->forecast(advice->context);
    for (int32_t k = 0; k < picker->forecast.price_count; k++)
        rbc_estimator_add(estimator, picker->forecast.prices[k]);
}

/* The most downstream shortages come first, as filling them adds to the others. */
static void weigh_shortages(rbc_lot_picker *picker, const rbc_estimator *estimator)
{
    const rbc_resource_index *resources = picker->state->index->resources;
    int32_t count = picker->state->model->resources;
    picker->tier = 0;
    for (int32_t i = 0; i < count; i++)
        if (estimator->remaining[i] > 0 && resources[i].tier > picker->tier)
            picker->tier = resources[i].tier;
    for (int32_t i = 0; i < count; i++) {
        double lack = estimator->remaining[i], price = rbc_estimator_price(estimator, i);
        picker->shortages[i] = (struct rbc_shortage){.price = price};
        if (lack > 0)
            picker->shortages[i] = (struct rbc_shortage){
                1 / lack, lack * (price + LEAST_WORTH * resources[i].least_rate) + SLACK, price,
                resources[i].tier == picker->tier};
    }
}

/* What one unit of a component does about the shortages. */
typedef struct {
    double gain, loss;              /* at the shortages' worth, and the price of what it consumes */
    double least_share, most_share; /* of the shortages that it provides for */
    double covered;                 /* the whole worth of those */
    bool is_next;
} effect;

RBC_INLINE effect effect_of(const rbc_lot_picker *picker, int32_t j)
{
    const rbc_model *model = picker->state->model;
    const double *amount = picker->state->index->amount;
    effect sum = {.least_share = INFINITY};
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        const struct rbc_shortage *shortage = &picker->shortages[model->resource[e]];
        double share = amount[e] * shortage->inverse;
        if (amount[e] < 0) {
            sum.loss -= amount[e] * shortage->price;
        } else if (share > 0) {
            sum.gain += rbc_min(share, 1) * shortage->worth;
            sum.least_share = rbc_min(sum.least_share, share);
            sum.most_share = rbc_max(sum.most_share, share);
            sum.covered += shortage->worth;
            sum.is_next |= shortage->is_next;
        }
    }
    return sum;
}

RBC_INLINE bool may_add(const rbc_lot_picker *picker, int32_t j)
{
    const rbc_model *model = picker->state->model;
    return (model->price[j] <= picker->room || model->rules) &&
           rbc_state_is_available(picker->state, j);
}

static bool is_candidate(const rbc_lot_picker *picker, int32_t j)
{
    for (int32_t k = 0; k < picker->count; k++)
        if (picker->candidates[k] == j)
            return true;
    return false;
}

/* Adds up to `wanted` of them that are new, and help with a shortage that is next. */
static void add_candidates(rbc_lot_picker *picker, const int32_t *components, int32_t count,
                           int32_t wanted)
{
    int32_t end = picker->count + wanted;
    for (const int32_t *j = components; j < components + count && picker->count < end; j++)
        if (!is_candidate(picker, *j) && may_add(picker, *j) && effect_of(picker, *j).is_next)
            picker->candidates[picker->count++] = *j;
}

/* What one pass over the catalogue finds. */
typedef struct {
    shortlist greedy, random, lp;
    shortlist finishers; /* by how cheaply each alone would end every shortage */
} favourites;

RBC_VECTORISED static void find_favourites(rbc_lot_picker *picker, const double *lp_units,
                                           favourites *found)
{
    const rbc_state *state = picker->state;
    for (int32_t j = 0; j < state->model->components; j++) {
        if (!may_add(picker, j))
            continue;
        effect one = effect_of(picker, j);
        if (!one.is_next)
            continue;
        double price = rbc_unit_price(state, j, state->model->rules ? 1 / one.least_share : 1);
        double merit = one.gain / (price + one.loss);
        enlist(&found->greedy, j, merit);
        if (has_place_for(&found->finishers, merit)) /* its score there is no higher */
            enlist(&found->finishers, j,
                   one.covered / (ceil(1 / one.least_share - SLACK) * (price + one.loss)));
        if (picker->task->order == RBC_ORDER_RANDOM)
            enlist(&found->random, j, rbc_random_unit(&picker->random));
        if (lp_units && lp_units[j] > SLACK)
            enlist(&found->lp, j, lp_units[j] * (price + one.loss));
    }
}

rbc_choices rbc_pick_components(rbc_lot_picker *picker, const rbc_estimator *estimator,
                                const double *lp_units, rbc_wide room)
{
    picker->room = room;
    weigh_shortages(picker, estimator);
    favourites found = {.greedy.room = RANKED + GREEDY_EXTRAS,
                        .random.room = RANKED,
                        .lp.room = LP_EXTRAS,
                        .finishers.room = FINISHERS};
    find_favourites(picker, lp_units, &found);
    picker->count = 0;
    if (picker->task->order == RBC_ORDER_CASES)
        add_candidates(picker, picker->order, picker->advised, RANKED);
    add_candidates(picker, found.random.component, found.random.count, RANKED);
    add_candidates(picker, found.greedy.component, found.greedy.count,
                   RANKED + GREEDY_EXTRAS - picker->count);
    add_candidates(picker, found.lp.component, found.lp.count, LP_EXTRAS);
    add_candidates(picker, found.finishers.component, found.finishers.count, FINISHERS);
    return (rbc_choices){picker->candidates, picker->count};
}

/* Returns the new number of lots. */
static int add_lot(int64_t *lots, int count, double units, double most)
{
    if (!(units >= 1))
        return count;
    lots[count] = (int64_t)rbc_min(rbc_min(units, most), (double)RBC_MAX_COUNT);
    for (int k = 0; k < count; k++)
        if (lots[k] == lots[count])
            return count;
    return count + 1;
}

int rbc_pick_lots(const rbc_lot_picker *picker, int32_t component, const double *lp_units,
                  int64_t lots[RBC_MOST_LOTS])
{
    effect one = effect_of(picker, component);
    double fill = 1 / one.most_share; /* ends the first of its shortages */
    double finish = rbc_max(1, ceil(1 / one.least_share - SLACK)); /* ends them all */
    bool is_advised = picker->forecast.units && picker->task->order == RBC_ORDER_CASES;
    double advised = is_advised ? picker->forecast.units[component] : 0;
    double relaxed = lp_units ? lp_units[component] : 0;
    const double wanted[RBC_MOST_LOTS] = {1,
                                          advised / 2,
                                          advised,
                                          fill / 2,
                                          fill,
                                          ceil(fill - SLACK),
                                          finish,
                                          relaxed + SLACK,
                                          ceil(relaxed - SLACK)};
    int count = 0;
    for (int k = 0; k < RBC_MOST_LOTS; k++)
        count = add_lot(lots, count, wanted[k], finish);
    return count;
}

#include "engine/library/labeller.h"

#include "rbc/base/array.h"
#include "rbc/base/random.h"
#include "rbc/model/configuration.h"
#include "search/graph/deepening.h"
#include "search/graph/successors.h"

enum { DEEPENING_SHARE = 10 }; /* of an exploration's steps: it prunes far more than that does */

/* Most lie near the end, where whole units matter most and the LP knows least. */
static const double part_shares[] = {0, 0.3, 0.6, 0.8, 0.9};

rbc_status rbc_labeller_open(rbc_labeller *labeller, rbc_recorder *recorder, rbc_error *err)
{
    const rbc_model *model = &recorder->catalog->model;
    *labeller = (rbc_labeller){
        .recorder = recorder,
        .part = calloc(model->components + 1, sizeof *labeller->part),
        .rest = calloc(model->components + 1, sizeof *labeller->rest),
    };
    return labeller->part && labeller->rest ? rbc_state_create(model, &labeller->state, err)
                                            : rbc_no_memory(err);
}

void rbc_labeller_close(rbc_labeller *labeller)
{
    rbc_state_destroy(labeller->state);
    rbc_state_lp_clear(&labeller->lp);
    free(labeller->part);
    free(labeller->rest);
    *labeller = (rbc_labeller){0};
}

static bool go_to(rbc_state *state, const rbc_wide *need, const int64_t *counts)
{
    bool moved = rbc_state_reset(state, need) == RBC_MOVED;
    for (int32_t j = 0; j < state->model->components && moved; j++)
        if (counts[j] > state->counts[j])
            moved = rbc_state_add_lot(state, j, counts[j] - state->counts[j]) == RBC_MOVED;
    return moved;
}

/* Fills labeller->rest, and returns its cost. */
static rbc_wide subtract_state(rbc_labeller *labeller, const int64_t *whole)
{
    const rbc_state *state = labeller->state;
    rbc_wide total = 0;
    for (int32_t j = 0; j < state->model->components; j++) {
        rbc_wide cost = 0;
        if (whole[j] > 0)
            rbc_component_cost(state->model, j, whole[j], &cost);
        total += cost;
        labeller->rest[j] = whole[j] - state->counts[j];
    }
    return total > state->cost ? total - state->cost : 0;
}

static rbc_shadow_prices prices_at_state(rbc_labeller *labeller)
{
    return rbc_state_lp_solve(&labeller->lp, labeller->state, 0) ? labeller->lp.prices
                                                                 : (rbc_shadow_prices){0};
}

rbc_shadow_prices rbc_label_prices(rbc_labeller *labeller, const rbc_wide *remaining)
{
    return rbc_state_reset(labeller->state, remaining) == RBC_MOVED ? prices_at_state(labeller)
                                                                    : (rbc_shadow_prices){0};
}

static rbc_status add_case(rbc_labeller *labeller, const int64_t *whole, rbc_shadow_prices prices,
                           rbc_error *err)
{
    rbc_wide cost = whole ? subtract_state(labeller, whole) : 0;
    return rbc_recorder_add_case(labeller->recorder, labeller->state->remaining,
                                 whole ? labeller->rest : NULL, cost, &prices, err);
}

rbc_status rbc_label_state(rbc_labeller *labeller, const rbc_wide *need, const int64_t *part,
                           const int64_t *whole, rbc_error *err)
{
    if (!go_to(labeller->state, need, part) || rbc_state_complete(labeller->state))
        return RBC_OK;
    return add_case(labeller, whole, prices_at_state(labeller), err);
}

static rbc_status add_sighting(void *context, const rbc_sighting *sighting, rbc_error *err)
{
    rbc_labeller *labeller = context;
    rbc_shadow_prices prices = prices_at_state(labeller);
    return rbc_recorder_add_sighting(labeller->recorder, sighting, &prices, err);
}

static bool has_bounds_or_rules(const rbc_model *model)
{
    for (int32_t j = 0; j < model->components; j++)
        if (model->min[j] > 0 || model->max[j] != RBC_UNLIMITED)
            return true;
    return model->rules || model->max_kinds != RBC_UNLIMITED;
}

static rbc_wide twice(rbc_wide cost)
{
    return cost < RBC_WIDE_MAX / 2 ? 2 * cost : RBC_WIDE_MAX - 1;
}

rbc_status rbc_label_graph(rbc_labeller *labeller, rbc_exploration exploration, bool *finished,
                           rbc_error *err)
{
    *finished = false;
    rbc_task task = {.need = exploration.need,
                     .budget = RBC_NO_BUDGET,
                     .max_steps = exploration.max_steps / DEEPENING_SHARE,
                     .limits = exploration.limits};
    rbc_answer optimum = {.counts = labeller->part};
    RBC_TRY(rbc_deepening_solve(labeller->state, &task, &optimum, err));
    if (optimum.outcome != RBC_OPTIMAL)
        return RBC_OK;
    exploration.cap = twice(optimum.cost);
    exploration.as_published = !has_bounds_or_rules(labeller->state->model);
    return rbc_explore(labeller->state, &exploration, (rbc_observer){add_sighting, labeller},
                       finished, err);
}

/* About that share of each count, but no more alike than single units drawn at random would be. */
static void draw_part(rbc_labeller *labeller, const int64_t *whole, double share,
                      rbc_random *random)
{
    for (int32_t j = 0; j < labeller->state->model->components; j++) {
        double count = (double)whole[j], spread = sqrt(12 * count * share * (1 - share));
        double units = count > 0 ? count * share + spread * (rbc_random_unit(random) - 0.5) : 0;
        labeller->part[j] = units >= count ? whole[j] : (int64_t)fmax(units + 0.5, 0);
    }
}

static rbc_status label_successors(rbc_labeller *labeller, const rbc_wide *need,
                                   const rbc_answer *whole, rbc_task task, rbc_error *err)
{
    task.need = need;
    task.most_work /= RBC_COUNT(part_shares);
    rbc_successor_question question = {&task,
                                       whole->counts,
                                       whole->cost,
                                       whole->outcome == RBC_OPTIMAL,
                                       twice(whole->cost),
                                       RBC_MOST_MARKS};
    return rbc_explore_state(labeller->state, &question, (rbc_observer){add_sighting, labeller},
                             &labeller->work, err);
}

rbc_status rbc_label_parts(rbc_labeller *labeller, const rbc_wide *need, const rbc_answer *whole,
                           rbc_lesson lesson, rbc_error *err)
{
    rbc_random random = {lesson.seed};
    for (size_t k = 0; k < RBC_COUNT(part_shares); k++) {
        draw_part(labeller, whole->counts, part_shares[k], &random);
        if (!go_to(labeller->state, need, labeller->part) || rbc_state_complete(labeller->state))
            continue;
        if (lesson.successors && !rbc_limits_reached(&lesson.successors->limits))
            RBC_TRY(label_successors(labeller, need, whole, *lesson.successors, err));
        else if (lesson.without_prices)
            RBC_TRY(add_case(labeller, whole->counts, (rbc_shadow_prices){0}, err));
        else
            RBC_TRY(add_case(labeller, whole->counts, prices_at_state(labeller), err));
    }
    return RBC_OK;
}

/* Whatever rules the counts break. False on overflow. */
static bool add_prices(const rbc_model *model, const int64_t *counts, rbc_wide *cost)
{
    *cost = 0;
    for (int32_t j = 0; j < model->components; j++)
        if (!rbc_wide_add(*cost, rbc_purchase_for(model, j, counts[j]).cost, cost))
            return false;
    return *cost < RBC_WIDE_MAX;
}

/* A library knows no grains. NULL without memory. */
static const rbc_answer *in_whole_units(rbc_posed *posed)
{
    int32_t components = posed->model->components;
    rbc_answer *whole = RBC_COPY(&posed->answer_memory, &posed->answer, 1);
    if (!whole || !(whole->counts = RBC_COPY(&posed->answer_memory, whole->counts, components)))
        return NULL;
    for (int32_t j = 0; j < components; j++)
        whole->counts[j] =
            (int64_t)rbc_wide_ceil_divide(whole->counts[j], posed->scenario.grain[j]);
    return whole;
}

rbc_status rbc_label_answer(rbc_labeller *labeller, rbc_posed *posed, rbc_lesson lesson,
                            rbc_error *err)
{
    const rbc_answer *answer = &posed->answer;
    const rbc_model *model = &posed->catalog->model;
    const rbc_items *items = posed->catalog->items;
    if (answer->outcome == RBC_INFEASIBLE && lesson.as_given)
        return rbc_recorder_add_solved(labeller->recorder, posed->demand, answer, 0, true, err);
    if (!rbc_outcome_has_counts(answer->outcome))
        return RBC_OK;
    rbc_wide *need = RBC_TAKE(&posed->answer_memory, rbc_wide, model->resources);
    rbc_wide *net = RBC_TAKE(&posed->answer_memory, rbc_wide, model->resources);
    if (!need || !net)
        return rbc_no_memory(err);
    RBC_TRY(rbc_demand_scale(posed->demand, need, err));
    if (items)
        memset(need + items->first, 0, items->count * sizeof *need);
    if (posed->scenario.common_grain > 1 && !(answer = in_whole_units(posed)))
        return rbc_no_memory(err);
    rbc_wide cost;
    bool is_valid = rbc_recount(model, need, answer->counts, net, &cost).kind == RBC_FAULT_NONE;
    if (!is_valid && (lesson.only_if_valid || !add_prices(model, answer->counts, &cost)))
        return RBC_OK;
    bool proved = lesson.as_given && answer->outcome == RBC_OPTIMAL;
    bool is_cheapest = proved && posed->demand->limit_count == 0; /* a case has no limits */
    rbc_answer whole = {is_cheapest ? RBC_OPTIMAL : RBC_FEASIBLE, answer->counts, .cost = cost};
    if (is_valid && lesson.with_cases && !items && !posed->scenario.continuous)
        RBC_TRY(rbc_label_parts(labeller, need, &whole, lesson, err));
    return rbc_recorder_add_solved(labeller->recorder, posed->demand, answer, cost, proved, err);
}

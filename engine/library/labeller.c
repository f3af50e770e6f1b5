#include "engine/library/labeller.h"

#include "rbc/base/array.h"
#include "rbc/base/random.h"
#include "rbc/model/configuration.h"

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

rbc_status rbc_label_state(rbc_labeller *labeller, const rbc_wide *need, const int64_t *part,
                           const int64_t *whole, rbc_error *err)
{
    rbc_state *state = labeller->state;
    if (!go_to(state, need, part) || rbc_state_complete(state))
        return RBC_OK;
    rbc_shadow_prices prices = {0};
    if (rbc_state_lp_solve(&labeller->lp, state, 0))
        prices = labeller->lp.prices;
    rbc_wide cost = whole ? subtract_state(labeller, whole) : 0;
    return rbc_recorder_add_case(labeller->recorder, state->remaining,
                                 whole ? labeller->rest : NULL, cost, &prices, err);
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

rbc_status rbc_label_parts(rbc_labeller *labeller, const rbc_wide *need, const int64_t *whole,
                           uint64_t seed, rbc_error *err)
{
    rbc_random random = {seed};
    rbc_status status = RBC_OK;
    for (size_t k = 0; k < RBC_COUNT(part_shares) && status == RBC_OK; k++) {
        draw_part(labeller, whole, part_shares[k], &random);
        status = rbc_label_state(labeller, need, labeller->part, whole, err);
    }
    return status;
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
    rbc_wide cost;
    bool is_valid = rbc_recount(model, need, answer->counts, net, &cost).kind == RBC_FAULT_NONE;
    if (!is_valid && (lesson.only_if_valid || !add_prices(model, answer->counts, &cost)))
        return RBC_OK;
    if (is_valid && lesson.with_cases && !items && !posed->scenario.idles)
        RBC_TRY(rbc_label_parts(labeller, need, answer->counts, lesson.seed, err));
    bool proved = lesson.as_given && answer->outcome == RBC_OPTIMAL;
    return rbc_recorder_add_solved(labeller->recorder, posed->demand, answer, cost, proved, err);
}

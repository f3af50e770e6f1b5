#include "engine/packing/knapsack.h"

#include "engine/run/method.h"

/* Of the room that is left, summed over the dimensions. */
static double share_of(const rbc_packing_instance *in, int32_t kind, const int64_t *room,
                       const double *inverse)
{
    const int64_t *size = rbc_kind_size(in, kind);
    double share = 0;
    for (int32_t d = 0; d < in->dimensions; d++) {
        if (size[d] > room[d])
            return -1;
        share += (double)size[d] * inverse[d];
    }
    return share;
}

/* The open kind to add next, or -1. Those that no longer fit leave the list. */
static int32_t take_best(const rbc_packing_instance *in, const int64_t *weight, const int64_t *room,
                         int32_t *open, int32_t *count)
{
    double inverse[RBC_MAX_DIMENSIONS];
    for (int32_t d = 0; d < in->dimensions; d++)
        inverse[d] = room[d] > 0 ? 1 / (double)room[d] : 0;
    int32_t best = -1, kept = 0;
    double best_weight = 0, best_share = 0;
    for (int32_t c = 0; c < *count; c++) {
        double share = share_of(in, open[c], room, inverse), own = (double)weight[open[c]];
        if (share < 0)
            continue;
        if (best < 0 || own * best_share > best_weight * share) {
            best = kept;
            best_weight = own;
            best_share = share;
        }
        open[kept++] = open[c];
    }
    if (best < 0)
        return -1;
    int32_t kind = open[best];
    *count = kept - 1;
    memmove(open + best, open + best + 1, sizeof *open * (*count - best));
    return kind;
}

/* Fills the room that the knapsack's counts leave. Returns the worth of the whole load. */
static rbc_wide top_up(rbc_packer *packer, const rbc_knapsack *knapsack)
{
    const rbc_packing_instance *in = &packer->instance;
    rbc_arena_mark mark = packer->arena.at;
    int32_t *open = RBC_TAKE(&packer->arena, int32_t, in->kinds), count = 0;
    int64_t room[RBC_MAX_DIMENSIONS], *counts = knapsack->counts;
    memcpy(room, rbc_type_capacity(in, knapsack->type), sizeof *room * in->dimensions);
    rbc_wide worth = 0;
    for (int32_t k = 0; open && k < in->kinds; k++) {
        if (counts[k] > 0) {
            rbc_take_room(in, k, counts[k], room);
            worth += (rbc_wide)counts[k] * knapsack->weight[k];
        }
        if (counts[k] < knapsack->left[k] && counts[k] < in->most[k])
            open[count++] = k;
    }
    while (count > 0) {
        packer->work += 20 + 2 * (int64_t)count * in->dimensions;
        int32_t k = take_best(in, knapsack->weight, room, open, &count);
        if (k < 0)
            break;
        int64_t most = knapsack->left[k] < in->most[k] ? knapsack->left[k] : in->most[k];
        int64_t more = rbc_fitting(in, k, room, most - counts[k]);
        rbc_take_room(in, k, more, room);
        counts[k] += more;
        worth += (rbc_wide)more * knapsack->weight[k];
    }
    rbc_arena_release(&packer->arena, mark);
    return worth;
}

rbc_wide rbc_fill_greedily(rbc_packer *packer, const rbc_knapsack *knapsack)
{
    memset(knapsack->counts, 0, sizeof *knapsack->counts * packer->instance.kinds);
    return top_up(packer, knapsack);
}

/* In each dimension, the items that take none of it, and all the room at the best rate. */
rbc_wide rbc_rough_worth(rbc_packer *packer, const rbc_knapsack *knapsack)
{
    const rbc_packing_instance *in = &packer->instance;
    const int64_t *capacity = rbc_type_capacity(in, knapsack->type);
    rbc_wide beside[RBC_MAX_DIMENSIONS], most = 0;
    int64_t weight[RBC_MAX_DIMENSIONS], size[RBC_MAX_DIMENSIONS];
    for (int32_t d = 0; d < in->dimensions; d++) {
        beside[d] = weight[d] = 0;
        size[d] = 1;
    }
    for (int32_t k = 0; k < in->kinds; k++) {
        int64_t own = knapsack->weight[k];
        rbc_wide all =
            own > 0 ? (rbc_wide)own * rbc_fitting(in, k, capacity, knapsack->left[k]) : 0;
        most += all;
        for (int32_t d = 0; all > 0 && d < in->dimensions; d++) {
            int64_t takes = rbc_kind_size(in, k)[d];
            if (takes == 0) {
                beside[d] += all;
            } else if ((rbc_wide)own * size[d] > (rbc_wide)weight[d] * takes) {
                weight[d] = own;
                size[d] = takes;
            }
        }
    }
    for (int32_t d = 0; d < in->dimensions; d++) {
        rbc_wide bound = beside[d] + (rbc_wide)weight[d] * capacity[d] / size[d];
        most = bound < most ? bound : most;
    }
    packer->work += 5 * (int64_t)in->kinds * in->dimensions;
    return most;
}

/* As a catalogue: of all that would fit alone, the cheapest set to leave out so that the rest fits.
 * Returns the worth of them all. */
static rbc_wide write_leaving_out(const rbc_packing_instance *in, const rbc_knapsack *knapsack,
                                  rbc_model_writer *w, int32_t *kind_of)
{
    const int64_t *capacity = rbc_type_capacity(in, knapsack->type);
    rbc_wide all = 0;
    for (int32_t d = 0; d < in->dimensions; d++)
        w->need[d] = -capacity[d];
    for (int32_t k = 0; k < in->kinds; k++) {
        int64_t count =
            knapsack->weight[k] > 0 ? rbc_fitting(in, k, capacity, knapsack->left[k]) : 0;
        if (count == 0)
            continue;
        kind_of[w->model.components] = k;
        rbc_write_column(w, knapsack->weight[k], 0, count);
        all += (rbc_wide)count * knapsack->weight[k];
        for (int32_t d = 0; d < in->dimensions; d++) {
            rbc_write_entry(w, d, rbc_kind_size(in, k)[d]);
            w->need[d] += (rbc_wide)count * rbc_kind_size(in, k)[d];
        }
    }
    return all;
}

bool rbc_fill_exactly(rbc_packer *packer, const rbc_knapsack *knapsack, rbc_wide floor,
                      int64_t effort, rbc_wide *most)
{
    const rbc_packing_instance *in = &packer->instance;
    *most = rbc_rough_worth(packer, knapsack);
    if (*most <= floor)
        return false;
    rbc_arena_mark mark = packer->arena.at;
    int32_t *kind_of = RBC_TAKE(&packer->arena, int32_t, in->kinds);
    rbc_model_writer w;
    if (!rbc_model_writer_open(&w, &packer->arena, in->kinds, in->dimensions,
                               (size_t)in->kinds * in->dimensions))
        return false;
    rbc_wide all = write_leaving_out(in, knapsack, &w, kind_of);
    rbc_subtask subtask = {.budget = all - floor - 1, .effort = effort};
    rbc_answer answer = rbc_packer_search(packer, &w, subtask);
    rbc_wide proved = all - rbc_excluded_by(&answer, subtask.budget) - 1;
    *most = proved < *most ? proved : *most;
    bool found = rbc_outcome_has_counts(answer.outcome);
    if (found) {
        memset(knapsack->counts, 0, sizeof *knapsack->counts * in->kinds);
        for (int32_t c = 0; c < w.model.components; c++)
            knapsack->counts[kind_of[c]] = w.max[c] - w.counts[c];
        top_up(packer, knapsack);
    }
    rbc_arena_release(&packer->arena, mark);
    return found;
}

/* Pricing: the load of a type that is worth the most, given a whole weight for each kind. */
#include "search/packing/parts.h"

enum {
    WORK_PER_STEP = 250, /* of the exact search, on a knapsack */
    MOST_PAIRED = 8      /* with more kinds in a load, there are too many pairs to take out */
};

/* What to add next: the most worth for the room, or simply the most worth. */
typedef enum { BY_DENSITY, BY_WEIGHT } preference;

/* A load that is being filled. */
typedef struct {
    int64_t room[RBC_MAX_DIMENSIONS];
    rbc_wide worth;
    int32_t *open, open_count; /* the kinds that may still be added */
} filling;

/* Of the room that is left, summed over the dimensions; -1 if the kind does not fit. */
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

/* The open kind to add next, or -1. It leaves the list, as do those that no longer fit. */
static int32_t take_best(const rbc_packing_instance *in, const int64_t *weight, preference order,
                         filling *f)
{
    double inverse[RBC_MAX_DIMENSIONS];
    for (int32_t d = 0; d < in->dimensions; d++)
        inverse[d] = f->room[d] > 0 ? 1 / (double)f->room[d] : 0;
    int32_t best = -1, kept = 0;
    double best_weight = 0, best_share = 0;
    for (int32_t c = 0; c < f->open_count; c++) {
        double share = share_of(in, f->open[c], f->room, inverse), own = (double)weight[f->open[c]];
        if (share < 0)
            continue;
        share = order == BY_DENSITY ? share : 1;
        if (best < 0 || own * best_share > best_weight * share) {
            best = kept;
            best_weight = own;
            best_share = share;
        }
        f->open[kept++] = f->open[c];
    }
    f->open_count = kept - (best >= 0);
    if (best < 0)
        return -1;
    int32_t kind = f->open[best];
    memmove(f->open + best, f->open + best + 1, sizeof *f->open * (f->open_count - best));
    return kind;
}

static void add_items(const rbc_packing_instance *in, const rbc_knapsack *knapsack, int32_t kind,
                      int64_t count, filling *f)
{
    rbc_take_room(in, kind, count, f->room);
    f->worth += (rbc_wide)count * knapsack->weight[kind];
}

static int64_t most_of(const rbc_packing_instance *in, const rbc_knapsack *knapsack, int32_t kind)
{
    return knapsack->left[kind] < in->most[kind] ? knapsack->left[kind] : in->most[kind];
}

/* Starts from the knapsack's counts. The list is in the arena, and is empty without memory. */
static void start_filling(rbc_packer *packer, const rbc_knapsack *knapsack, filling *f)
{
    const rbc_packing_instance *in = &packer->instance;
    memcpy(f->room, rbc_type_capacity(in, knapsack->type), sizeof *f->room * in->dimensions);
    f->worth = f->open_count = 0;
    f->open = RBC_TAKE(&packer->arena, int32_t, in->kinds);
    for (int32_t k = 0; f->open && k < in->kinds; k++) {
        if (knapsack->counts[k] > 0)
            add_items(in, knapsack, k, knapsack->counts[k], f);
        if (knapsack->counts[k] < most_of(in, knapsack, k))
            f->open[f->open_count++] = k;
    }
}

/* `counts` gets what is added; with NULL, only the worth does. */
static void fill(rbc_packer *packer, const rbc_knapsack *knapsack, preference order, filling *f,
                 int64_t *counts)
{
    const rbc_packing_instance *in = &packer->instance;
    while (f->open_count > 0) {
        packer->work += 20 + 2 * (int64_t)f->open_count * in->dimensions;
        int32_t k = take_best(in, knapsack->weight, order, f);
        if (k < 0)
            break;
        int64_t more = rbc_fitting(in, k, f->room, most_of(in, knapsack, k) - knapsack->counts[k]);
        add_items(in, knapsack, k, more, f);
        if (counts)
            counts[k] += more;
    }
}

/* Fills the room that the knapsack's counts leave. Returns the worth of the whole load. */
static rbc_wide top_up(rbc_packer *packer, const rbc_knapsack *knapsack)
{
    rbc_arena_mark mark = packer->arena.at;
    filling f;
    start_filling(packer, knapsack, &f);
    fill(packer, knapsack, BY_DENSITY, &f, knapsack->counts);
    rbc_arena_release(&packer->arena, mark);
    return f.worth;
}

rbc_wide rbc_fill_greedily(rbc_packer *packer, const rbc_knapsack *knapsack)
{
    memset(knapsack->counts, 0, sizeof *knapsack->counts * packer->instance.kinds);
    return top_up(packer, knapsack);
}

/* Takes out one item of each of two kinds, of which either may be -1, and fills up with others. */
typedef struct {
    int32_t out[2];
    preference order;
} exchange;

static rbc_wide try_exchange(rbc_packer *packer, const rbc_knapsack *knapsack, const filling *from,
                             exchange move, int32_t *list, int64_t *counts)
{
    const rbc_packing_instance *in = &packer->instance;
    filling f;
    memcpy(f.room, from->room, sizeof *f.room * in->dimensions);
    f.worth = from->worth;
    f.open = list;
    f.open_count = 0;
    for (int32_t c = 0; c < from->open_count; c++) {
        list[f.open_count] = from->open[c];
        f.open_count += from->open[c] != move.out[0] && from->open[c] != move.out[1];
    }
    for (int k = 0; k < 2; k++) {
        if (move.out[k] >= 0)
            add_items(in, knapsack, move.out[k], -1, &f);
        if (move.out[k] >= 0 && counts)
            counts[move.out[k]]--;
    }
    fill(packer, knapsack, move.order, &f, counts);
    return f.worth;
}

rbc_wide rbc_improve_load(rbc_packer *packer, const rbc_knapsack *knapsack)
{
    const rbc_packing_instance *in = &packer->instance;
    rbc_arena_mark mark = packer->arena.at;
    filling start;
    start_filling(packer, knapsack, &start);
    int32_t *list = RBC_TAKE(&packer->arena, int32_t, in->kinds);
    int32_t *held = RBC_TAKE(&packer->arena, int32_t, in->kinds + 1), count = 1;
    if (packer->arena.failed)
        return 0;
    held[0] = -1;
    for (int32_t k = 0; k < in->kinds; k++)
        if (knapsack->counts[k] > 0)
            held[count++] = k;
    exchange best = {{-1, -1}, BY_DENSITY};
    rbc_wide best_worth = start.worth;
    int32_t firsts = count <= MOST_PAIRED ? count : 1; /* else only single items go */
    for (int32_t a = 0; a < firsts; a++) {
        bool has_one = a > 0 && knapsack->counts[held[a]] == 1; /* which cannot go twice */
        for (int32_t b = has_one ? a + 1 : a; b < count; b++) {
            for (preference order = BY_DENSITY; order <= BY_WEIGHT; order++) {
                exchange move = {{held[a], held[b]}, order};
                rbc_wide worth = try_exchange(packer, knapsack, &start, move, list, NULL);
                best = worth > best_worth ? move : best;
                best_worth = worth > best_worth ? worth : best_worth;
            }
        }
    }
    best_worth = try_exchange(packer, knapsack, &start, best, list, knapsack->counts);
    rbc_arena_release(&packer->arena, mark);
    return best_worth;
}

/* No load is worth more: in each dimension, the items that take none of it, and all the room at the
 * best rate. */
static rbc_wide rough_worth(rbc_packer *packer, const rbc_knapsack *knapsack)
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
                                  rbc_editor *w, int32_t *kind_of)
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
    *most = rough_worth(packer, knapsack);
    if (*most <= floor)
        return false;
    rbc_arena_mark mark = packer->arena.at;
    int32_t *kind_of = RBC_TAKE(&packer->arena, int32_t, in->kinds);
    rbc_editor w;
    if (!rbc_editor_open(&w, &packer->arena, in->kinds, in->dimensions,
                         (size_t)in->kinds * in->dimensions))
        return false;
    rbc_wide all = write_leaving_out(in, knapsack, &w, kind_of);
    rbc_subtask subtask = {
        .budget = all - floor - 1, .effort = effort * 2, .steps = 1 + effort / WORK_PER_STEP};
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

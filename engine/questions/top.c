/* The cheapest configurations in order, leaving out those that only add to a better one.
 *
 * Lawler's partition of the counts into boxes.
 *
 * Let x be the cheapest point of a box. Whatever else in the box has at least x's counts costs at
 * least as much, even with price breaks, and so is left out. The rest is one box for each component
 * of x: that count is below x's, and the earlier ones are not. The next rank is the cheapest point
 * of any box, unless an earlier rank covers it; then its box is split around that rank instead. */
#include "engine/questions/top.h"

#include "rbc/base/array.h"
#include "rbc/model/configuration.h"
#include "search/audit.h"

#define NO_DOUBT RBC_WIDE_MAX

enum {
    RANKS_AFTER_LIMIT = 100, /* of those at hand, so many can be sorted out in no time */
    ENTRIES_PER_SORT = 16    /* the solved boxes are sorted once one in so many is new */
};

struct box {
    const struct box *parent;
    const rbc_point *pivot; /* NULL for the whole space */
    int32_t position;       /* in the pivot's uses */
    rbc_wide bound;
    const rbc_point *best; /* once it is solved */
};

struct top {
    rbc_searcher *searcher;
    const rbc_task *task;
    size_t wanted;
    rbc_editor copy;
    rbc_editor counted; /* likewise with a row that counts units, once that is needed */
    rbc_arena memory;   /* of all else */
    rbc_cost_queue unsolved, solved, ranks;
    rbc_wide filling_cost; /* that of the solved box which would fill the list, as last seen */
    int64_t next_sort;     /* the arrival in `solved` at which to look at that again */
    rbc_cover_index index; /* of all that were ever ranks */
    int64_t comparisons;
    rbc_wide doubt; /* the least cost at which something may have been missed */
    int64_t steps;
    rbc_error *err;
};

static rbc_status push(struct top *top, rbc_cost_queue *queue, rbc_wide cost, void *item)
{
    return rbc_cost_queue_push(queue, cost, item) ? RBC_OK : rbc_no_memory(top->err);
}

static rbc_point *keep_point(struct top *top, const rbc_answer *answer)
{
    const int64_t *counts = answer->counts;
    int32_t components = top->copy.model.components, used = 0;
    for (int32_t j = 0; j < components; j++)
        used += counts[j] > 0;
    rbc_point *point = rbc_arena_take(&top->memory, sizeof *point + used * sizeof *point->uses);
    if (!point)
        return NULL;
    *point = (rbc_point){.cost = answer->cost, .loads = answer->loads};
    for (int32_t j = 0; j < components; j++)
        if (counts[j] > 0)
            point->uses[point->used++] = (rbc_use){j, .count = counts[j]};
    rbc_cost_bounds *bounds = top->task->bounds;
    if (bounds && answer->cost < bounds->cost)
        bounds->cost = answer->cost;
    return point;
}

static void spread(const rbc_point *point, int32_t components, int64_t *counts)
{
    memset(counts, 0, components * sizeof *counts);
    for (int32_t k = 0; k < point->used; k++)
        counts[point->uses[k].component] = point->uses[k].count;
}

/* It overwrites the copy's counts. */
static const rbc_point *covering_rank(struct top *top, const rbc_point *point)
{
    spread(point, top->copy.model.components, top->copy.counts);
    return rbc_cover_index_find(&top->index, point, top->copy.counts, &top->comparisons);
}

static void doubt_from(struct top *top, rbc_wide cost)
{
    top->doubt = cost < top->doubt ? cost : top->doubt;
}

static void load_box(rbc_editor *copy, const struct box *box)
{
    size_t size = copy->model.components * sizeof(int64_t);
    memcpy(copy->min, copy->base->min, size);
    memcpy(copy->max, copy->base->max, size);
    for (; box && box->pivot; box = box->parent) {
        for (int32_t k = 0; k <= box->position; k++) {
            rbc_use use = box->pivot->uses[k];
            if (k < box->position && copy->min[use.component] < use.count)
                copy->min[use.component] = use.count;
            if (k == box->position && copy->max[use.component] >= use.count)
                copy->max[use.component] = use.count - 1;
        }
    }
}

static rbc_status add_box(struct top *top, struct box box)
{
    struct box *kept = RBC_TAKE(&top->memory, struct box, 1);
    if (!kept)
        return rbc_no_memory(top->err);
    *kept = box;
    return push(top, &top->unsolved, box.bound, kept);
}

static rbc_status split(struct top *top, const struct box *box, const rbc_point *pivot)
{
    load_box(&top->copy, box);
    for (int32_t k = 0; k < pivot->used; k++)
        if (pivot->uses[k].count > top->copy.min[pivot->uses[k].component])
            RBC_TRY(add_box(top, (struct box){box, pivot, k, .bound = box->bound}));
    return RBC_OK;
}

/* If enough points are at hand to fill the list, only cheaper ones are of interest for now. A box
 * that has none goes back into the queue, so a figure that is out of date only costs time. */
static rbc_wide useful_budget(struct top *top)
{
    rbc_cost_queue *solved = &top->solved;
    size_t missing = top->wanted - top->ranks.count;
    if (top->doubt != NO_DOUBT || solved->count < missing)
        return top->task->budget;
    if (solved->arrivals >= top->next_sort || top->filling_cost < solved->entries[0].cost) {
        rbc_cost_queue_sort(solved);
        top->filling_cost = solved->entries[missing - 1].cost;
        top->next_sort = solved->arrivals + (int64_t)(solved->count / ENTRIES_PER_SORT);
    }
    return top->filling_cost - 1;
}

static rbc_status solve_box(struct top *top, struct box *box)
{
    rbc_task task = *top->task;
    task.budget = useful_budget(top);
    rbc_answer answer = {.outcome = RBC_UNKNOWN, .counts = top->copy.counts};
    if (!box->pivot) {
        RBC_TRY(rbc_searcher_run(top->searcher, &task, &answer, top->err));
    } else if (!rbc_limits_reached(&task.limits)) {
        load_box(&top->copy, box);
        task.bounds = NULL; /* progress is that of the first rank */
        RBC_TRY(rbc_search_once(top->searcher->method, &top->copy.model, &task, &answer, top->err));
    }
    top->steps += answer.steps;
    if (answer.outcome == RBC_INFEASIBLE && task.budget == top->task->budget)
        return RBC_OK;
    if (answer.outcome == RBC_INFEASIBLE) {
        box->bound = task.budget + 1;
        return push(top, &top->unsolved, box->bound, box);
    }
    box->bound = answer.bound > box->bound ? answer.bound : box->bound;
    if (answer.outcome == RBC_UNKNOWN || box->bound < answer.cost)
        doubt_from(top, box->bound);
    if (answer.outcome == RBC_UNKNOWN)
        return RBC_OK;
    box->best = keep_point(top, &answer);
    return box->best ? push(top, &top->solved, answer.cost, box) : rbc_no_memory(top->err);
}

static rbc_wide total_units(const int64_t *counts, int32_t components)
{
    rbc_wide total = 0;
    for (int32_t j = 0; j < components; j++)
        total += counts[j];
    return total;
}

/* Whether fewer units can cost the same. Cheaper points need no search: they were ranked before. */
static bool may_tie_with_less(const rbc_model *model, const rbc_point *point)
{
    for (int32_t k = 0; k < point->used; k++)
        if (point->uses[k].count > model->min[point->uses[k].component] &&
            rbc_has_free_units(model, point->uses[k].component))
            return true;
    return false;
}

/* Among the points that `point` covers, one with the fewest units covers no other. It is found by
 * bisection on a row that counts units, after a first try that nearly always settles it. */
static rbc_status find_fewest_units(struct top *top, rbc_point **point)
{
    rbc_editor *copy = &top->counted;
    RBC_LOCAL_SEARCHER(searcher, top->searcher->method, &copy->model);
    int32_t components = copy->model.components, row = copy->base->resources;
    rbc_task task = *top->task;
    task.need = memcpy(copy->need, task.need, row * sizeof *task.need);
    task.budget = (*point)->cost;
    task.gap = 1;
    task.bounds = NULL;
    rbc_wide low = total_units(copy->min, components);
    rbc_wide high = total_units(copy->max, components);
    for (rbc_wide cap = high - 1; low < high; cap = low + (high - 1 - low) / 2) {
        rbc_answer answer = {.outcome = RBC_UNKNOWN, .counts = copy->counts};
        copy->need[row] = -cap;
        if (!rbc_limits_reached(&task.limits))
            RBC_TRY(rbc_searcher_run(&searcher, &task, &answer, top->err));
        top->steps += answer.steps;
        if (answer.outcome == RBC_UNKNOWN)
            return RBC_OK;
        if (answer.outcome == RBC_INFEASIBLE)
            low = cap + 1;
        else if ((*point = keep_point(top, &answer)))
            high = total_units(answer.counts, components);
        else
            return rbc_no_memory(top->err);
    }
    (*point)->minimal = true;
    return RBC_OK;
}

/* A box's lower bounds may have forced units on its best point that it can do without. */
static rbc_status shrink(struct top *top, const rbc_point *best, rbc_point **out)
{
    const rbc_model *model = top->copy.base;
    const rbc_task *task = top->task;
    rbc_answer trimmed = {.counts = top->copy.counts, .cost = best->cost, .loads = best->loads};
    spread(best, model->components, trimmed.counts);
    RBC_TRY(rbc_audit(model, task, &trimmed, top->copy.net, top->err));
    if (rbc_may_trim(task))
        rbc_trim(model, task->need, &task->limits, trimmed.counts, top->copy.net, &trimmed.cost);
    *out = keep_point(top, &trimmed);
    if (!*out)
        return rbc_no_memory(top->err);
    (*out)->minimal = !may_tie_with_less(model, *out);
    if ((*out)->minimal || covering_rank(top, *out))
        return RBC_OK;

    if (!top->counted.base)
        RBC_TRY(rbc_editor_copy(&top->counted, &top->memory, model,
                                (rbc_added_rows){.counts_units = true}, top->err));
    spread(*out, model->components, top->counted.max);
    return find_fewest_units(top, out);
}

static rbc_status add_rank(struct top *top, rbc_point *point)
{
    if (!point->minimal)
        doubt_from(top, point->cost);
    if (!rbc_cover_index_add(&top->index, point, &top->memory))
        return rbc_no_memory(top->err);
    return push(top, &top->ranks, point->cost, point);
}

/* Sorts the ranks, and drops those that a later one covers, which only happens without proofs. */
static void settle_ranks(struct top *top)
{
    rbc_cost_queue *ranks = &top->ranks;
    rbc_cost_queue_sort(ranks);
    size_t kept = 0;
    for (size_t k = 0; k < ranks->count; k++)
        if (top->doubt == NO_DOUBT || !covering_rank(top, ranks->entries[k].item))
            ranks->entries[kept++] = ranks->entries[k];
    ranks->count = kept;
}

static rbc_status take_best_of(struct top *top, const struct box *box)
{
    const rbc_point *pivot = covering_rank(top, box->best);
    if (pivot)
        return split(top, box, pivot);
    rbc_point *point;
    RBC_TRY(shrink(top, box->best, &point));
    pivot = covering_rank(top, point);
    if (pivot)
        return split(top, box, pivot);
    RBC_TRY(add_rank(top, point));
    return split(top, box, point);
}

static rbc_status fill_ranks(struct top *top)
{
    rbc_status status = add_box(top, (struct box){0});
    for (int64_t late = 0; status == RBC_OK && top->ranks.count < top->wanted;) {
        if (top->unsolved.count > 0 &&
            (top->solved.count == 0 || top->unsolved.entries[0].cost < top->solved.entries[0].cost))
            status = solve_box(top, rbc_cost_queue_pop(&top->unsolved));
        else if (top->solved.count == 0)
            break;
        else if (!rbc_limits_reached(&top->task->limits) || late++ < RANKS_AFTER_LIMIT)
            status = take_best_of(top, rbc_cost_queue_pop(&top->solved));
        else
            doubt_from(top, ((const struct box *)rbc_cost_queue_pop(&top->solved))->bound);
        if (top->ranks.count == top->wanted)
            settle_ranks(top);
    }
    if (top->ranks.count < top->wanted)
        settle_ranks(top);
    return status;
}

static void describe_rank(const struct top *top, size_t place, rbc_answer *answer)
{
    const rbc_point *point = top->ranks.entries[place].item;
    spread(point, top->copy.model.components, answer->counts);
    answer->cost = point->cost;
    answer->loads = point->loads;
    answer->bound = point->cost < top->doubt ? point->cost : top->doubt;
    answer->outcome = point->minimal && answer->bound == point->cost ? RBC_OPTIMAL : RBC_FEASIBLE;
}

static rbc_status report_ranks(const struct top *top, rbc_ranks *ranks, rbc_answer *answer)
{
    *answer = (rbc_answer){.counts = answer->counts, .steps = top->steps};
    if (top->ranks.count == 0) {
        answer->outcome = top->doubt == NO_DOUBT ? RBC_INFEASIBLE : RBC_UNKNOWN;
        answer->bound = top->doubt == NO_DOUBT ? 0 : top->doubt;
        return ranks->report(ranks->context, answer, top->err);
    }
    ranks->cut_short = top->ranks.count < top->wanted && top->doubt != NO_DOUBT;
    rbc_status status = RBC_OK;
    for (size_t place = 0; place < top->ranks.count && status == RBC_OK; place++) {
        describe_rank(top, place, answer);
        status = ranks->report(ranks->context, answer, top->err);
    }
    describe_rank(top, 0, answer);
    return status;
}

rbc_status rbc_top(rbc_searcher *searcher, const rbc_task *task, rbc_ranks *ranks,
                   rbc_answer *answer, rbc_error *err)
{
    struct top top = {
        .searcher = searcher, .task = task, .wanted = ranks->wanted, .doubt = NO_DOUBT, .err = err};
    rbc_status status =
        rbc_editor_copy(&top.copy, &top.memory, searcher->model, (rbc_added_rows){0}, err);
    if (status == RBC_OK)
        status = fill_ranks(&top);
    if (status == RBC_OK)
        status = report_ranks(&top, ranks, answer);

    ranks->bookkeeping = top.comparisons + top.unsolved.moves + top.solved.moves + top.ranks.moves;
    rbc_arena_clear(&top.memory);
    free(top.unsolved.entries);
    free(top.solved.entries);
    free(top.ranks.entries);
    return status;
}

/* Lawler's partition of the counts into boxes.
 *
 * Let x be the cheapest point of a box. Whatever else in the box has at least x's counts costs at
 * least as much, even with price breaks, and so is left out. The rest is one box for each component
 * of x: that count is below x's, and the earlier ones are not. The next rank is the cheapest point
 * of any box, unless an earlier rank covers it; then its box is split around that rank instead. */
#include "engine/queries/top.h"

#include "engine/run/result.h"
#include "rbc/base/array.h"
#include "rbc/model/configuration.h"

#define NO_DOUBT RBC_WIDE_MAX

enum { RANKS_AFTER_LIMIT = 100 }; /* of those at hand, so many can be sorted out in no time */

struct point {
    struct point *older; /* all are freed together */
    rbc_wide cost;
    bool minimal; /* proved to cover no other configuration */
    int32_t used;
    rbc_use uses[];
};

struct box {
    struct box *older;
    const struct box *parent;
    const struct point *pivot; /* NULL for the whole space */
    int32_t position;          /* in the pivot's uses */
    rbc_wide bound;
    const struct point *best; /* once it is solved */
};

struct entry {
    rbc_wide cost;
    void *item;
};

/* By falling cost, so that the cheapest comes off the end. Ties leave in the order they came. */
struct queue {
    struct entry *entries;
    size_t count, room;
};

struct top {
    rbc_searcher *searcher;
    const rbc_task *task;
    size_t wanted;
    rbc_model_copy copy;
    struct queue unsolved, solved, ranks;
    struct point *points;
    struct box *boxes;
    rbc_wide doubt; /* the least cost at which something may have been missed */
    int64_t steps;
    rbc_error *err;
};

static rbc_status push(struct queue *queue, rbc_wide cost, void *item, rbc_error *err)
{
    if (!rbc_reserve(queue->entries, queue->room, queue->count + 1))
        return rbc_no_memory(err);
    size_t at = queue->count++;
    for (; at > 0 && queue->entries[at - 1].cost <= cost; at--)
        queue->entries[at] = queue->entries[at - 1];
    queue->entries[at] = (struct entry){cost, item};
    return RBC_OK;
}

/* The entry with so many cheaper ones before it. */
static const struct entry *peek(const struct queue *queue, size_t place)
{
    return &queue->entries[queue->count - 1 - place];
}

static void *pop(struct queue *queue)
{
    return queue->entries[--queue->count].item;
}

static struct point *keep_point(struct top *top, const int64_t *counts, rbc_wide cost)
{
    int32_t components = top->copy.model.components, used = 0;
    for (int32_t j = 0; j < components; j++)
        used += counts[j] > 0;
    struct point *point = malloc(sizeof *point + used * sizeof *point->uses);
    if (!point)
        return NULL;
    *point = (struct point){.older = top->points, .cost = cost};
    for (int32_t j = 0; j < components; j++)
        if (counts[j] > 0)
            point->uses[point->used++] = (rbc_use){j, counts[j]};
    return top->points = point;
}

static void spread(const struct point *point, int32_t components, int64_t *counts)
{
    memset(counts, 0, components * sizeof *counts);
    for (int32_t k = 0; k < point->used; k++)
        counts[point->uses[k].component] = point->uses[k].count;
}

static bool covers(const struct point *small, const struct point *large)
{
    if (small->cost > large->cost)
        return false;
    const rbc_use *other = large->uses, *end = other + large->used;
    for (int32_t k = 0; k < small->used; k++) {
        const rbc_use *use = &small->uses[k];
        while (other < end && other->component < use->component)
            other++;
        if (other == end || other->component != use->component || other->count < use->count)
            return false;
    }
    return true;
}

static const struct point *covering_rank(const struct top *top, const struct point *point)
{
    for (size_t k = 0; k < top->ranks.count; k++)
        if (covers(peek(&top->ranks, k)->item, point))
            return peek(&top->ranks, k)->item;
    return NULL;
}

static void doubt_from(struct top *top, rbc_wide cost)
{
    top->doubt = cost < top->doubt ? cost : top->doubt;
}

static void load_box(rbc_model_copy *copy, const struct box *box)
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
    box.older = top->boxes;
    struct box *kept = malloc(sizeof *kept);
    if (!kept)
        return rbc_no_memory(top->err);
    *kept = box;
    top->boxes = kept;
    return push(&top->unsolved, box.bound, kept, top->err);
}

static rbc_status split(struct top *top, const struct box *box, const struct point *pivot)
{
    rbc_status status = RBC_OK;
    load_box(&top->copy, box);
    for (int32_t k = 0; k < pivot->used && status == RBC_OK; k++)
        if (pivot->uses[k].count > top->copy.min[pivot->uses[k].component])
            status = add_box(
                top,
                (struct box){.parent = box, .pivot = pivot, .position = k, .bound = box->bound});
    return status;
}

/* If enough points are at hand to fill the list, only cheaper ones are of interest for now. */
static rbc_wide useful_budget(const struct top *top)
{
    size_t missing = top->wanted - top->ranks.count;
    if (top->doubt != NO_DOUBT || top->solved.count < missing)
        return top->task->budget;
    return peek(&top->solved, missing - 1)->cost - 1;
}

static rbc_status solve_box(struct top *top, struct box *box)
{
    rbc_task task = *top->task;
    task.budget = useful_budget(top);
    rbc_answer answer = {.outcome = RBC_UNKNOWN, .counts = top->copy.counts};
    rbc_status status = RBC_OK;
    if (!box->pivot) {
        status = rbc_searcher_run(top->searcher, &task, &answer, top->err);
    } else if (!rbc_limits_reached(&task.limits)) {
        load_box(&top->copy, box);
        status = rbc_search_once(top->searcher->method, &top->copy.model, &task, &answer, top->err);
    }
    top->steps += answer.steps;
    if (status != RBC_OK || (answer.outcome == RBC_INFEASIBLE && task.budget == top->task->budget))
        return status;
    if (answer.outcome == RBC_INFEASIBLE) {
        box->bound = task.budget + 1;
        return push(&top->unsolved, box->bound, box, top->err);
    }
    box->bound = answer.bound > box->bound ? answer.bound : box->bound;
    if (answer.outcome == RBC_UNKNOWN || box->bound < answer.cost)
        doubt_from(top, box->bound);
    if (answer.outcome == RBC_UNKNOWN)
        return RBC_OK;
    box->best = keep_point(top, answer.counts, answer.cost);
    return box->best ? push(&top->solved, answer.cost, box, top->err) : rbc_no_memory(top->err);
}

static rbc_wide total_units(const int64_t *counts, int32_t components)
{
    rbc_wide total = 0;
    for (int32_t j = 0; j < components; j++)
        total += counts[j];
    return total;
}

/* Whether fewer units can cost the same. Cheaper points need no search: they were ranked before. */
static bool may_tie_with_less(const rbc_model *model, const struct point *point)
{
    for (int32_t k = 0; k < point->used; k++)
        if (point->uses[k].count > model->min[point->uses[k].component] &&
            rbc_has_free_units(model, point->uses[k].component))
            return true;
    return false;
}

/* Among the points that `point` covers, one with the fewest units covers no other. It is found by
 * bisection on a row that counts units, after a first try that nearly always settles it. */
static rbc_status find_fewest_units(struct top *top, rbc_searcher *searcher, struct point **point)
{
    rbc_model_copy *copy = &top->copy;
    int32_t components = copy->model.components, row = copy->base->resources;
    rbc_task task = *top->task;
    task.need = memcpy(copy->need, task.need, row * sizeof *task.need);
    task.budget = (*point)->cost;
    task.gap = 1;
    rbc_wide low = total_units(copy->min, components);
    rbc_wide high = total_units(copy->max, components);
    for (rbc_wide cap = high - 1; low < high; cap = low + (high - 1 - low) / 2) {
        rbc_answer answer = {.outcome = RBC_UNKNOWN, .counts = copy->counts};
        copy->need[row] = -cap;
        rbc_status status = rbc_limits_reached(&task.limits)
                                ? RBC_OK
                                : rbc_searcher_run(searcher, &task, &answer, top->err);
        top->steps += answer.steps;
        if (status != RBC_OK || answer.outcome == RBC_UNKNOWN)
            return status;
        if (answer.outcome == RBC_INFEASIBLE)
            low = cap + 1;
        else if ((*point = keep_point(top, answer.counts, answer.cost)))
            high = total_units(answer.counts, components);
        else
            return rbc_no_memory(top->err);
    }
    (*point)->minimal = true;
    return RBC_OK;
}

/* A box's lower bounds may have forced units on its best point that it can do without. */
static rbc_status shrink(struct top *top, const struct point *best, struct point **out)
{
    rbc_model_copy *copy = &top->copy;
    const rbc_model *model = copy->base;
    rbc_wide cost;
    spread(best, model->components, copy->counts);
    rbc_recount(model, top->task->need, copy->counts, copy->net, &cost);
    if (!top->task->reject)
        rbc_trim(model, top->task->need, copy->counts, copy->net, &cost);
    *out = keep_point(top, copy->counts, cost);
    if (!*out)
        return rbc_no_memory(top->err);
    (*out)->minimal = !may_tie_with_less(model, *out);
    if ((*out)->minimal || covering_rank(top, *out))
        return RBC_OK;

    load_box(copy, NULL);
    spread(*out, model->components, copy->max);
    rbc_model_copy_set_rows(copy, NULL, true);
    rbc_searcher searcher = {.method = top->searcher->method, .model = &copy->model};
    rbc_status status = find_fewest_units(top, &searcher, out);
    rbc_searcher_clear(&searcher);
    rbc_model_copy_set_rows(copy, NULL, false);
    return status;
}

/* Only without proofs can a point come later than one that it covers. */
static rbc_status add_rank(struct top *top, struct point *point)
{
    if (!point->minimal)
        doubt_from(top, point->cost);
    size_t kept = 0;
    for (size_t k = 0; k < top->ranks.count; k++)
        if (top->doubt == NO_DOUBT || !covers(point, top->ranks.entries[k].item))
            top->ranks.entries[kept++] = top->ranks.entries[k];
    top->ranks.count = kept;
    return push(&top->ranks, point->cost, point, top->err);
}

static rbc_status take_best_of(struct top *top, const struct box *box)
{
    const struct point *pivot = covering_rank(top, box->best);
    if (pivot)
        return split(top, box, pivot);
    struct point *point;
    rbc_status status = shrink(top, box->best, &point);
    if (status != RBC_OK)
        return status;
    pivot = covering_rank(top, point);
    if (!pivot)
        status = add_rank(top, point);
    return status == RBC_OK ? split(top, box, pivot ? pivot : point) : status;
}

static rbc_status fill_ranks(struct top *top)
{
    rbc_status status = add_box(top, (struct box){0});
    for (int64_t late = 0; status == RBC_OK && top->ranks.count < top->wanted;) {
        if (top->unsolved.count > 0 &&
            (top->solved.count == 0 || peek(&top->unsolved, 0)->cost < peek(&top->solved, 0)->cost))
            status = solve_box(top, pop(&top->unsolved));
        else if (top->solved.count == 0)
            break;
        else if (!rbc_limits_reached(&top->task->limits) || late++ < RANKS_AFTER_LIMIT)
            status = take_best_of(top, pop(&top->solved));
        else
            doubt_from(top, ((const struct box *)pop(&top->solved))->bound);
    }
    return status;
}

static void describe_rank(const struct top *top, size_t place, rbc_answer *answer)
{
    const struct point *point = peek(&top->ranks, place)->item;
    spread(point, top->copy.model.components, answer->counts);
    answer->cost = point->cost;
    answer->bound = point->cost < top->doubt ? point->cost : top->doubt;
    answer->outcome = point->minimal && answer->bound == point->cost ? RBC_OPTIMAL : RBC_FEASIBLE;
}

static rbc_status report_ranks(const struct top *top, rbc_ranks *ranks, rbc_answer *answer)
{
    answer->steps = top->steps;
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
    rbc_status status = rbc_model_copy_init(&top.copy, searcher->model, err);
    if (status == RBC_OK)
        status = fill_ranks(&top);
    if (status == RBC_OK)
        status = report_ranks(&top, ranks, answer);

    for (struct point *point; (point = top.points); free(point))
        top.points = point->older;
    for (struct box *box; (box = top.boxes); free(box))
        top.boxes = box->older;
    free(top.unsolved.entries);
    free(top.solved.entries);
    free(top.ranks.entries);
    rbc_model_copy_clear(&top.copy);
    return status;
}

#include "search/heuristics/best_first.h"

#include "search/cuts/separate.h"
#include "search/heuristics/advice.h"
#include "search/heuristics/box_trace.h"
#include "search/heuristics/simple_rounding.h"
#include "search/lp/safe_bound.h"
#include "search/tree/branching.h"
#include "search/tree/relaxation.h"

#include <string.h>

enum { DOMINANCE_EFFORT = 20000, MOST_TRACED = 16, MOST_ENTRIES_KEPT = 1 << 22 };

#define ROUND_UP_FROM 0.15 /* with no point yet, a dive always rounds up: that finds one sooner */
#define WHOLENESS 0.6      /* of the money between the LP's point and the nearest whole one */
#define DETOUR_COST 0.01   /* of the LP's cost, for each turn against the preferred side */
#define DIVE_PATIENCE 0.3  /* of the gap: how far a dive may fall behind the best box */
#define NEAR 0.3           /* of the LP's cost: within this, the best point needs only polishing */
#define VOTE_WEIGHT 0.5    /* a full vote makes a purchase count as this much larger */

/* A box that waits its turn. Costs are the program's, not the problem's. */
typedef struct {
    const rbc_problem *problem;
    const double *lower, *upper;
    rbc_wide excluded; /* proved: it holds no point this cheap */
    double least;      /* about what its LP will cost, at least */
    double estimate;   /* of its cheapest point */
    int detours;
    int capped;     /* the column whose upper bound its branch lowered, or -1 */
    int64_t traced; /* its parent, until it is visited */
} box;

typedef struct {
    rbc_search *search;
    const double *votes;
    box *waiting;
    int count;
    int diving;        /* the waiting box in which the dive goes on, or -1 */
    rbc_wide excluded; /* the least of that of the boxes that were given up */
    int64_t entries;   /* of the matrices that lie in the arena */
} frontier;

static void give_up(frontier *f, rbc_wide excluded)
{
    f->excluded = excluded < f->excluded ? excluded : f->excluded;
}

static rbc_box_state solve(rbc_search *search, const box *b, rbc_problem **out, rbc_node *node)
{
    rbc_domain domain = {b->problem, b->lower, b->upper, true};
    return rbc_presolve_and_solve(search, domain, true, DOMINANCE_EFFORT, out, node);
}

static double fraction_in(const rbc_node *node, int row)
{
    double fraction = node->value[row] - floor(node->value[row]);
    bool is_whole = rbc_node_fractionality(node, row) < RBC_INTEGRALITY;
    return node->basic[row] < node->problem->levels || is_whole ? 0 : fraction;
}

/* What one unit of the column consumes, at the LP's prices for the rows. */
static double value_consumed(const rbc_node *node, int j)
{
    const rbc_problem *problem = node->problem;
    double value = 0;
    for (int k = 0; k < node->width; k++) {
        int32_t row = ~node->nonbasic[k];
        if (row >= 0 && row < problem->constraints)
            value += node->reduced[k] * problem->scale[row] *
                     rbc_max(0, -rbc_problem_entry(problem, row, j));
    }
    return value;
}

/* A guess at how much dearer than its LP the box's cheapest point is. Until some point is found, it
 * also counts against a box that its fractions take up scarce resources. */
static double cost_of_wholeness(const rbc_search *search, const rbc_node *node)
{
    double money = 0;
    for (int i = 0; i < node->rows; i++) {
        double fraction = fraction_in(node, i);
        if (fraction == 0)
            continue;
        int32_t j = node->basic[i];
        double price = node->problem->price[j] + (search->found ? 0 : value_consumed(node, j));
        money += rbc_min(fraction, 1 - fraction) * price;
    }
    return WHOLENESS * money;
}

static double purchase_size(const frontier *f, const rbc_node *node, int row)
{
    int32_t j = node->basic[row];
    double vote = rbc_advice_vote(f->search, f->votes, node->problem, j);
    return (node->problem->price[j] + 1e-3) * sqrt(fraction_in(node, row)) *
           (1 + VOTE_WEIGHT * vote);
}

/* Once the large purchases are settled, the small ones can be fitted around them. */
static void split_on_largest_purchase(const frontier *f, const rbc_node *node, rbc_branch *branch)
{
    double most = 0;
    for (int i = 0; i < node->rows; i++) {
        int32_t j = node->basic[i];
        double fraction = fraction_in(node, i), split = floor(node->value[i]);
        if (fraction == 0 || split < node->lower[j] || split >= node->upper[j])
            continue;
        double size = purchase_size(f, node, i);
        if (size > most) {
            most = size;
            *branch = (rbc_branch){j, i, split, .distance = {fraction, 1 - fraction}};
        }
    }
    rbc_branch_set_penalties(f->search, node, branch);
}

/* The split that suits a proof also suits the hunt for a slightly better point, but only if it
 * rests on experience. */
static void adapt_split(const frontier *f, const rbc_node *node, double cost, rbc_branch *branch)
{
    const rbc_search *search = f->search;
    bool is_near = search->found && rbc_wide_to_double(search->best_cost) < (1 + NEAR) * cost;
    int32_t column = node->problem->origin[branch->column];
    if (!is_near || search->tuning.pseudocosts[column].samples[1] == 0)
        split_on_largest_purchase(f, node, branch);
    branch->up_first = !search->found || branch->distance[0] > ROUND_UP_FROM;
}

static bool seems_worthwhile(const frontier *f, const box *b)
{
    return b->least <= rbc_wide_to_double(f->search->cutoff) + 0.5;
}

/* `whole` describes the node's box. The preferred half goes in last. */
static void add_halves(frontier *f, const rbc_node *node, const rbc_branch *branch, box whole)
{
    int stride = node->problem->stride;
    for (int preferred = 0; preferred < 2; preferred++) {
        bool up = preferred == branch->up_first;
        double *bounds = RBC_TAKE(&f->search->arena, double, 2 * stride);
        if (!bounds) {
            give_up(f, whole.excluded);
            return;
        }
        box half = whole;
        half.lower = memcpy(bounds, node->lower, sizeof *bounds * stride);
        half.upper = memcpy(bounds + stride, node->upper, sizeof *bounds * stride);
        bounds[(up ? 0 : stride) + branch->column] = branch->split + up;
        half.capped = up ? -1 : branch->column;
        half.detours += !preferred;
        half.least += branch->penalty[up];
        half.estimate += branch->penalty[up] + DETOUR_COST * half.detours * whole.least;
        if (seems_worthwhile(f, &half))
            f->diving = f->count;
        f->waiting[f->count++] = half;
    }
}

/* The row of the largest that is smaller than `limit`, or -1. */
static int largest_purchase_below(const frontier *f, const rbc_node *node, double limit)
{
    int best = -1;
    double most = 0;
    for (int i = 0; i < node->rows; i++) {
        double size = fraction_in(node, i) > 0 ? purchase_size(f, node, i) : 0;
        if (size > most && size < limit) {
            most = size;
            best = i;
        }
    }
    return best;
}

/* A box ranks the components that its LP has a fraction of, the largest purchase first. `node` is
 * NULL if the LP has no point. */
static int64_t trace(const frontier *f, const box *b, const rbc_node *node)
{
    rbc_search *search = f->search;
    if (!search->task->tracer.visit)
        return 0;
    int32_t ranking[MOST_TRACED];
    rbc_trace_node traced = {node ? RBC_TRACE_EXPANDED : RBC_TRACE_DROPPED, b->traced,
                             .ranking = ranking};
    if (node)
        traced.estimate = node->objective + rbc_wide_to_double(node->problem->offset);
    for (double last = INFINITY; node && traced.ranked < MOST_TRACED;) {
        int next = largest_purchase_below(f, node, last);
        if (next < 0)
            break;
        last = purchase_size(f, node, next);
        const rbc_column *column =
            &search->program.column[node->problem->origin[node->basic[next]]];
        if (column->units > 0 && traced.ranked < search->program.model->components)
            ranking[traced.ranked++] = column->component;
    }
    return rbc_trace_box(search, b->problem, b->lower, b->upper, b->capped, traced);
}

static void visit(frontier *f, box b, int64_t *traced)
{
    rbc_search *search = f->search;
    rbc_problem *problem;
    rbc_node node;
    rbc_search_uses(search, RBC_BEST_FIRST);
    rbc_search_count(search, RBC_NODES, 1);
    f->diving = -1;
    rbc_box_state state = solve(search, &b, &problem, &node);
    *traced = b.traced = trace(f, &b, state == RBC_BOX_OPEN ? &node : NULL);
    if (state == RBC_BOX_UNSURE)
        give_up(f, b.excluded);
    if (state != RBC_BOX_OPEN)
        return;
    f->entries += (int64_t)rbc_problem_size(problem);
    rbc_cuts_remove_slack(search, problem, &node);
    rbc_simple_rounding(search, &node);
    rbc_wide excluded = rbc_safe_excluded_cost(search, &node);
    b.excluded = excluded > b.excluded ? excluded : b.excluded;
    if (b.excluded >= search->cutoff)
        return;
    rbc_branch branch;
    if (!rbc_branch_choose(search, &node, rbc_problem_cutoff(search, problem), &branch)) {
        rbc_branch_offer(search, &node);
        give_up(f, b.excluded); /* which costs nothing if the point was as cheap as the bound */
        return;
    }
    b.problem = problem;
    b.least = node.objective + rbc_wide_to_double(problem->offset);
    b.estimate = b.least + cost_of_wholeness(search, &node);
    if (branch.row >= 0)
        adapt_split(f, &node, b.least, &branch);
    rbc_cuts_add(search, problem, &node);
    add_halves(f, &node, &branch, b);
}

/* A box that seems to be beyond the cutoff comes last: a step on it can only add to the proof. */
static int choose_box(const frontier *f)
{
    int best = -1, last = -1;
    for (int k = 0; k < f->count; k++) {
        const box *b = &f->waiting[k];
        if (b->excluded >= f->search->cutoff)
            continue;
        last = k;
        if (seems_worthwhile(f, b) && (best < 0 || b->estimate < f->waiting[best].estimate))
            best = k;
    }
    if (best < 0 || f->diving < 0)
        return best < 0 ? last : best;
    const box *ahead = &f->waiting[best], *dive = &f->waiting[f->diving];
    double gap = rbc_wide_to_double(f->search->cutoff) - ahead->least;
    return dive->estimate - ahead->estimate > DIVE_PATIENCE * gap ? best : f->diving;
}

rbc_wide rbc_best_first_search(rbc_search *search, const rbc_best_first_plan *plan)
{
    rbc_arena_mark mark = search->arena.at;
    frontier f = {search, plan->votes, RBC_TAKE(&search->arena, box, plan->steps + 2), .diving = -1,
                  .excluded = RBC_NO_BUDGET};
    if (!f.waiting)
        return -1;
    f.waiting[f.count++] = (box){plan->problem,     plan->lower,  plan->upper,
                                 search->bound - 1, .capped = -1, .traced = 1};
    int64_t until = search->steps + plan->steps;
    while (search->steps < until && f.entries < MOST_ENTRIES_KEPT && !rbc_search_halted(search)) {
        int next = choose_box(&f);
        if (next < 0 || (!plan->proves && !seems_worthwhile(&f, &f.waiting[next])))
            break;
        box b = f.waiting[next];
        f.waiting[next] = f.waiting[--f.count];
        rbc_wide wanted = search->wanted;
        int64_t traced;
        visit(&f, b, &traced);
        if (search->wanted < wanted)
            rbc_trace_best(search, traced);
    }
    for (int k = 0; k < f.count; k++)
        give_up(&f, f.waiting[k].excluded);
    give_up(&f, search->cutoff);
    rbc_arena_release(&search->arena, mark);
    return f.excluded;
}

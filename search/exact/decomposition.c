#include "search/exact/decomposition.h"

#include "search/exact/part_model.h"
#include "search/lp/debug_solution.h"

enum { FIRST_TURN = 100000, TURN_GROWTH = 8, SETUP_WORK = 3000, SETUP_PER_ENTRY = 60 };

typedef struct {
    rbc_wide bound;  /* proved: none of its points is cheaper */
    int64_t *counts; /* its best point, or a guess */
    bool is_done;    /* another turn would bring nothing */
} part_state;

typedef struct {
    rbc_search *search;
    const rbc_problem *problem;
    double *lower, *upper; /* the box; branching on links changes it */
    rbc_parts parts;
    bool is_root; /* the box holds a cheapest point */

    const rbc_part_model *models; /* for the box as it is, like the rest */
    part_state *states;
    rbc_wide bound; /* of the whole box */
    int left;       /* parts that are not done */
} decomposition;

static rbc_wide cost_at(const decomposition *d, int32_t j, double value)
{
    return (rbc_wide)(int64_t)d->problem->price[j] * (int64_t)value;
}

/* Each part starts from its share of the best point, which may well lie outside the box. */
static bool start_states(decomposition *d)
{
    rbc_search *search = d->search;
    const rbc_problem *problem = d->problem;
    d->states = RBC_TAKE_ZEROS(&search->arena, part_state, d->parts.count);
    d->left = d->parts.count;
    d->bound = problem->offset;
    for (int32_t j = 0; j < problem->columns; j++)
        if (d->parts.of_column[j] < 0 &&
            !rbc_wide_add(d->bound, cost_at(d, j, d->lower[j]), &d->bound))
            return false;
    rbc_problem_expand(search, problem, d->lower, search->point);
    for (int p = 0; p < d->parts.count && !search->arena.failed; p++) {
        const rbc_part_model *part = &d->models[p];
        int64_t *counts = RBC_COPY(&search->arena, part->model.min, part->model.components);
        for (int32_t k = 0; counts && search->found && k < part->model.components; k++) {
            int32_t column = problem->origin[part->column[k]];
            if (search->best[column] > search->point[column])
                counts[k] += search->best[column] - search->point[column];
        }
        d->states[p].counts = counts;
    }
    return !search->arena.failed;
}

/* Returns false if the part's search failed. */
static bool take_turn(decomposition *d, int p, int64_t effort)
{
    rbc_search *search = d->search;
    const rbc_part_model *part = &d->models[p];
    part_state *state = &d->states[p];
    bool has_budget = search->cutoff != RBC_NO_BUDGET;
    rbc_wide others = d->bound - state->bound;
    rbc_task task = {.need = part->need,
                     .budget = has_budget ? search->cutoff - others : RBC_NO_BUDGET,
                     .advice.start = state->counts};
    rbc_answer answer = {.counts = state->counts};
    search->work +=
        SETUP_WORK + SETUP_PER_ENTRY * (int64_t)part->model.start[part->model.components];
    int64_t until = search->work + effort;
    if (!search->solve_part(search, &part->model, &part->clauses, &task, effort, &answer))
        return false;
    if (answer.outcome == RBC_INFEASIBLE) {
        d->bound = has_budget ? search->cutoff + 1 : RBC_NO_BUDGET;
    } else if (answer.bound > state->bound) {
        state->bound = answer.bound;
        if (!rbc_wide_add(others, state->bound, &d->bound))
            return false;
    }
    state->is_done = answer.outcome == RBC_OPTIMAL || search->work < until;
    d->left -= state->is_done;
    return true;
}

/* A link that is still open is taken at its upper bound. */
static void offer_sum(const decomposition *d)
{
    rbc_search *search = d->search;
    rbc_arena_mark mark = search->arena.at;
    double *values = RBC_COPY(&search->arena, d->upper, d->problem->stride);
    bool is_countable = values != NULL;
    for (int p = 0; is_countable && p < d->parts.count; p++) {
        for (int32_t k = 0; k < d->models[p].model.components; k++) {
            values[d->models[p].column[k]] = (double)d->states[p].counts[k];
            is_countable &= (double)d->states[p].counts[k] < RBC_EXACT_BELOW;
        }
    }
    if (is_countable) {
        rbc_problem_expand(search, d->problem, values, search->point);
        rbc_search_try(search);
    }
    rbc_arena_release(&search->arena, mark);
}

static bool is_proved(const decomposition *d)
{
    return d->bound > d->search->cutoff || d->bound == RBC_NO_BUDGET;
}

static bool take_turns(decomposition *d)
{
    rbc_search *search = d->search;
    bool goes_on = true;
    for (int64_t effort = FIRST_TURN; goes_on && d->left > 0; effort *= TURN_GROWTH) {
        for (int p = 0; goes_on && p < d->parts.count; p++) {
            if (!d->states[p].is_done)
                goes_on = take_turn(d, p, d->left == 1 ? INT64_MAX / 2 : effort) && !is_proved(d) &&
                          !rbc_search_halted(search);
        }
        if (!is_proved(d))
            offer_sum(d);
        if (d->is_root)
            rbc_search_exclude(search, is_proved(d) ? search->cutoff : d->bound - 1);
    }
    return is_proved(d);
}

/* Solves the parts for the box as it is, and returns whether that proves it. */
static bool solve_parts(decomposition *d)
{
    rbc_search *search = d->search;
    rbc_arena_mark mark = search->arena.at;
    bool held = rbc_debug_solution_in(search, d->problem, d->lower, d->upper);
    rbc_search_count(search, RBC_PARTS, d->parts.count);
    d->models = rbc_part_models(search, d->problem, d->lower, d->upper, &d->parts);
    bool proved = d->models ? start_states(d) && take_turns(d) : !rbc_search_halted(search);
    RBC_ASSERT_IF(held && proved, !rbc_debug_solution_is_wanted(search));
    rbc_arena_release(&search->arena, mark);
    return proved;
}

/* The parts are solved, and have left the box open. Without a link they will be dearer. With it,
 * they are taken to stay as they are until the last link is decided. */
static bool branch_on_links(decomposition *d, int decided, rbc_wide bound)
{
    rbc_search *search = d->search;
    if (decided == d->parts.link_count || rbc_search_halted(search))
        return false;
    rbc_search_count(search, RBC_NODES, 2);
    int32_t j = d->parts.links[decided++];
    double lower = d->lower[j], upper = d->upper[j];
    d->upper[j] = lower;
    bool without = solve_parts(d) || branch_on_links(d, decided, d->bound);
    d->lower[j] = d->upper[j] = upper;
    bound += cost_at(d, j, 1);
    bool with =
        bound > search->cutoff ||
        (decided == d->parts.link_count ? solve_parts(d) : branch_on_links(d, decided, bound));
    d->lower[j] = lower;
    return without && with;
}

static bool begin(decomposition *d, rbc_search *search, const rbc_node *node, bool with_links)
{
    *d = (decomposition){search, node->problem, .is_root = with_links};
    if (!rbc_search_may(search, RBC_USE_PARTS) ||
        !rbc_parts_find(search, node, with_links, &d->parts))
        return false;
    d->lower = RBC_COPY(&search->arena, node->lower, node->problem->stride);
    d->upper = RBC_COPY(&search->arena, node->upper, node->problem->stride);
    return !search->arena.failed;
}

bool rbc_search_parts(rbc_search *search, const rbc_node *node)
{
    rbc_arena_mark mark = search->arena.at;
    decomposition d;
    bool proved = begin(&d, search, node, false) && solve_parts(&d);
    rbc_arena_release(&search->arena, mark);
    return proved;
}

/* Branching on links is sure to pay where the parts give a better bound than the tree has, though
 * every link is free to them. Elsewhere it only gets the rest of its trial. */
static bool search_with_links(decomposition *d, int64_t trial)
{
    rbc_search *search = d->search;
    rbc_wide before = search->bound;
    search->work_limit = search->work + trial;
    if (solve_parts(d))
        return true;
    if (d->left > 0)
        return false;
    if (d->bound > before)
        search->work_limit = INT64_MAX;
    d->is_root = false;
    return branch_on_links(d, 0, d->bound);
}

void rbc_search_root_parts(rbc_search *search, const rbc_node *root, int64_t trial)
{
    rbc_arena_mark mark = search->arena.at;
    search->cutoff = search->wanted;
    search->work_limit = INT64_MAX;
    decomposition d;
    if (begin(&d, search, root, true) &&
        (d.parts.link_count > 0 ? search_with_links(&d, trial) : solve_parts(&d)))
        rbc_search_exclude(search, search->cutoff);
    rbc_arena_release(&search->arena, mark);
}

#include "search/heuristics/lns.h"

#include "search/heuristics/advice.h"
#include "search/tree/depth_first.h"

#include <stdlib.h>

/* A kind of box grows while the tree finishes it, and settles where it does three times in four. */
#define GROWTH 1.05
#define SHRINKING 0.85
#define FIRST_SIZE 30
#define LEAST_SIZE 4

/* The work for one box. It rises with each that gains nothing, so the boxes get larger too. */
#define LEAST_EFFORT 1e5
#define EFFORT_GROWTH 1.001
#define EFFORT_SHRINKING 0.8
/* Far below the work of the first LP, which a restart would take again, it rises faster. */
#define SMALL_EFFORT 0.125
#define QUICK_EFFORT_GROWTH 1.01

#define CHANCE_PER_VOTE 10 /* so what one near demand in ten used is always freed */

enum {
    ROWS_AT_LEAST = 4,    /* so one row's providers fill no more of a box than that part */
    PATIENCE = 30,        /* boxes in a row that bring nothing */
    CROSSING_EFFORT = 10, /* times that of another box */
    LPS_WITH_AMOUNTS = 3, /* as dear as the first, that a box may take besides */
    PRESOLVE_SHARE = 8    /* one part in this many of a box's work */
};

typedef struct {
    rbc_search *search;
    rbc_random *random;
    const rbc_domain *root;
    const int64_t *centre; /* per column of the program */
    const double *votes;   /* those that the present box goes by, or NULL */
    double *best;          /* the centre, moved into the root's box */
    int32_t *place;        /* per column of the program: the problem's, or -1 */
    int32_t *used;         /* the columns that it has above their lower bounds */
    int used_count;

    double *lower, *upper; /* the box: the centre, but for the columns that are freed */
    int freed;
    int32_t *rows; /* of the program, that freed columns touch; the first `done` are dealt with */
    bool *is_listed;
    bool *has_listed; /* per column of the program: its rows are among those */
    int row_count;
} chooser;

static int below(const chooser *c, int count)
{
    return (int)rbc_random_between(c->random, 0, count - 1);
}

static void fix_at_best(chooser *c)
{
    const rbc_domain *root = c->root;
    const rbc_problem *problem = root->problem;
    rbc_search *search = c->search;
    rbc_problem_expand(search, problem, root->lower, search->point);
    for (int j = 0; j < problem->columns; j++) {
        int32_t column = problem->origin[j];
        double above = (double)(c->centre[column] - search->point[column]);
        c->best[j] = root->lower[j] + rbc_min(rbc_max(above, 0), root->upper[j] - root->lower[j]);
        bool follows = j < problem->levels || search->program.column[column].units == 0;
        c->lower[j] = follows ? root->lower[j] : c->best[j];
        c->upper[j] = follows ? root->upper[j] : c->best[j];
        if (c->best[j] > root->lower[j] && !follows)
            c->used[c->used_count++] = j;
    }
    search->work += 100 + 8 * (int64_t)problem->columns;
}

static bool is_free(const chooser *c, int j)
{
    return c->lower[j] == c->root->lower[j] && c->upper[j] == c->root->upper[j];
}

static void set_free(chooser *c, int j)
{
    c->freed += !is_free(c, j);
    c->lower[j] = c->root->lower[j];
    c->upper[j] = c->root->upper[j];
}

static void list_rows(chooser *c, int32_t column, bool products)
{
    const rbc_program *program = &c->search->program;
    if (c->has_listed[column])
        return;
    c->has_listed[column] = true;
    c->search->work += program->column[column].last - program->column[column].first;
    for (int32_t e = program->column[column].first; e < program->column[column].last; e++) {
        int32_t i = program->row[e];
        if (!c->is_listed[i] && (products || program->amount[e] < 0)) {
            c->is_listed[i] = true;
            c->rows[c->row_count++] = i;
        }
    }
    if (program->column[column].level >= 0)
        list_rows(c, program->column[column].level, products);
}

static int rising(const void *one, const void *other)
{
    return *(const int32_t *)one - *(const int32_t *)other;
}

static bool touches(const rbc_program *program, int32_t column, int32_t row)
{
    const rbc_column *c = &program->column[column];
    return bsearch(&row, program->row + c->first, c->last - c->first, sizeof row, rising) ||
           (c->level >= 0 && touches(program, c->level, row));
}

static double chance(const chooser *c, int j, double without_votes)
{
    return c->votes ? CHANCE_PER_VOTE * rbc_advice_vote(c->search, c->votes, c->root->problem, j)
                    : without_votes;
}

static void free_providers(chooser *c, int32_t row, int size, bool products)
{
    const rbc_program *program = &c->search->program;
    int32_t first = program->provider_start[row];
    int count = program->provider_start[row + 1] - first;
    double share = rbc_min(1, size / (ROWS_AT_LEAST * count + 1.0));
    for (int k = 0; k < count; k++) {
        int32_t column = program->provider[first + k];
        int j = c->place[column];
        if (j >= 0 &&
            (c->best[j] > c->root->lower[j] || rbc_random_unit(c->random) < chance(c, j, share))) {
            set_free(c, j);
            list_rows(c, column, products);
        }
    }
    c->search->work += 8 * (int64_t)count;
}

static void free_consumers(chooser *c, int32_t row, int size)
{
    const rbc_program *program = &c->search->program;
    for (int k = 0, start = below(c, c->used_count); k < c->used_count && c->freed < size; k++) {
        int j = c->used[(start + k) % c->used_count];
        if (!is_free(c, j) && touches(program, c->root->problem->origin[j], row)) {
            set_free(c, j);
            list_rows(c, c->root->problem->origin[j], true);
        }
    }
    c->search->work += 8 * (int64_t)c->used_count;
}

/* From a random column in use, through the rows that freed columns touch. Going only upstream
 * finds other ways to make what it makes, and to make their inputs. */
static void grow(chooser *c, int size, bool both_ways)
{
    for (int done = 0, seeds = 0;
         c->freed < size && seeds < c->used_count && !rbc_search_halted(c->search);) {
        if (done == c->row_count) {
            int j = c->used[below(c, c->used_count)];
            set_free(c, j);
            list_rows(c, c->root->problem->origin[j], true);
            seeds++;
            continue;
        }
        int pick = done + below(c, 1 + below(c, c->row_count - done));
        int32_t row = c->rows[pick];
        c->rows[pick] = c->rows[done++];
        free_providers(c, row, size, both_ways);
        if (both_ways)
            free_consumers(c, row, size);
    }
}

/* What the centre uses, and about `size` others, drawn by their votes. */
static void free_most_voted(chooser *c, int size)
{
    const rbc_problem *problem = c->root->problem;
    for (int k = 0; k < c->used_count; k++)
        set_free(c, c->used[k]);
    double total = 0;
    for (int j = 0; j < problem->columns; j++)
        total += is_free(c, j) ? 0 : rbc_advice_vote(c->search, c->votes, problem, j);
    for (int j = 0; j < problem->columns; j++)
        if (rbc_random_unit(c->random) * total <
            size * rbc_advice_vote(c->search, c->votes, problem, j))
            set_free(c, j);
    c->search->work += 10 * (int64_t)problem->columns;
}

static void free_differences(chooser *c, const rbc_node *lp)
{
    const rbc_problem *problem = c->root->problem;
    double *values = RBC_TAKE(&c->search->arena, double, problem->stride);
    if (!values)
        return;
    rbc_node_values(lp, values);
    for (int j = 0; j < problem->columns; j++)
        if (fabs(values[j] - c->best[j]) > RBC_INTEGRALITY)
            set_free(c, j);
    c->search->work += 4 * (int64_t)problem->columns;
}

static void choose_box(chooser *c, const rbc_lns *lns, int kind, const rbc_node *lp)
{
    int size = (int)lns->sizes[kind];
    c->votes = kind >= RBC_VOTED_UPSTREAM ? lns->votes : NULL;
    if (kind == RBC_MOST_VOTED)
        free_most_voted(c, size);
    else if (kind == RBC_AGAINST_LP)
        free_differences(c, lp);
    else
        grow(c, size, kind == RBC_BOTH_WAYS || kind == RBC_VOTED_BOTH_WAYS);
}

void rbc_lns_start(rbc_lns *lns, const rbc_problem *whole, uint64_t seed)
{
    *lns = (rbc_lns){
        .random = {seed}, .whole = whole, .best_cost = RBC_NO_BUDGET, .effort = LEAST_EFFORT};
    for (int k = 0; k < RBC_NEIGHBOURHOODS; k++)
        lns->sizes[k] = FIRST_SIZE;
}

static bool start_chooser(chooser *c)
{
    const rbc_problem *problem = c->root->problem;
    const rbc_program *program = &c->search->program;
    rbc_arena *arena = &c->search->arena;
    c->best = RBC_TAKE(arena, double, problem->stride);
    c->lower = RBC_TAKE_ZEROS(arena, double, problem->stride);
    c->upper = RBC_TAKE_ZEROS(arena, double, problem->stride);
    c->used = RBC_TAKE(arena, int32_t, problem->columns);
    c->place = RBC_TAKE(arena, int32_t, rbc_program_slots(program));
    c->rows = RBC_TAKE(arena, int32_t, program->rows);
    c->is_listed = RBC_TAKE_ZEROS(arena, bool, program->rows);
    c->has_listed = RBC_TAKE_ZEROS(arena, bool, program->columns);
    if (arena->failed)
        return false;
    memset(c->place, -1, sizeof *c->place * program->columns);
    for (int j = 0; j < problem->columns; j++)
        c->place[problem->origin[j]] = j;
    fix_at_best(c);
    return true;
}

/* Returns whether it was searched to its end. */
static bool search_box(const chooser *c, double effort)
{
    rbc_search *search = c->search;
    const rbc_problem *problem = c->root->problem;
    if (search->program.has_divisible) /* no box fixes an amount, so its LP is nearly the root's */
        effort += LPS_WITH_AMOUNTS * search->tuning.measured.first_lp_work;
    int64_t work = (int64_t)(effort + 2 * rbc_problem_size(problem));
    rbc_search_count(search, RBC_NEIGHBOURHOOD_BOXES, 1);
    search->work_limit = search->work + work;
    return rbc_tree_restart(search, (rbc_domain){problem, c->lower, c->upper, true},
                            work / PRESOLVE_SHARE);
}

static void cross_with_best(chooser *c, rbc_lns *lns)
{
    const rbc_problem *problem = c->root->problem;
    for (int j = 0; j < problem->columns; j++)
        if (c->search->best[problem->origin[j]] != c->centre[problem->origin[j]])
            set_free(c, j);
    search_box(c, CROSSING_EFFORT * lns->effort);
    lns->best_cost = RBC_NO_BUDGET; /* so the walker returns */
}

static void adapt(const chooser *c, rbc_lns *lns, int kind, bool finished, bool gained)
{
    double size = lns->sizes[kind] * (finished ? GROWTH : SHRINKING);
    lns->sizes[kind] = rbc_max(LEAST_SIZE, rbc_min(c->root->problem->columns, size));
    bool is_small = lns->effort < SMALL_EFFORT * c->search->tuning.measured.first_lp_work;
    if (gained)
        lns->effort = rbc_max(LEAST_EFFORT, lns->effort * EFFORT_SHRINKING);
    else
        lns->effort *= is_small ? QUICK_EFFORT_GROWTH : EFFORT_GROWTH;
}

/* The walker may lie where the cutoff has ruled everything out, so it needs the whole problem. */
static void walk(rbc_search *search, rbc_lns *lns, int kind)
{
    if (search->best_cost < lns->best_cost) {
        memcpy(search->walker, search->best, sizeof *search->walker * search->program.columns);
        search->walker_cost = lns->best_cost = search->best_cost;
        lns->failures = 0;
    }
    rbc_domain whole = {lns->whole, lns->whole->lower, lns->whole->upper, false};
    chooser c = {search, &lns->random, &whole, .centre = search->walker};
    if (!start_chooser(&c))
        return;
    rbc_wide from = search->walker_cost;
    if (from > search->best_cost && lns->failures >= PATIENCE) {
        cross_with_best(&c, lns);
        return;
    }
    choose_box(&c, lns, kind, NULL);
    search->cutoff = from - 1;
    search->is_walking = true;
    bool finished = search_box(&c, lns->effort);
    search->is_walking = false;
    adapt(&c, lns, kind, finished, search->best_cost < lns->best_cost);
    lns->failures = search->walker_cost < from ? 0 : lns->failures + 1;
    if (search->walker_cost == search->best_cost)
        lns->best_cost = search->best_cost;
}

bool rbc_lns_is_stuck(const rbc_search *search, const rbc_lns *lns)
{
    return lns->failures >= PATIENCE && search->walker_cost == search->best_cost;
}

void rbc_lns_search(rbc_search *search, rbc_lns *lns, int kind, rbc_domain root, const rbc_node *lp)
{
    /* Levels take too long to find for any point but a better one. */
    if (kind != RBC_AGAINST_LP && search->program.levels == 0) {
        walk(search, lns, kind);
        return;
    }
    chooser c = {search, &lns->random, &root, .centre = search->best};
    if (!start_chooser(&c))
        return;
    choose_box(&c, lns, kind, lp);
    rbc_wide cost = search->best_cost;
    bool finished = search_box(&c, lns->effort);
    adapt(&c, lns, kind, finished, search->best_cost < cost);
}

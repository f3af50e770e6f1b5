#include "search/presolve/totals.h"

#include <stdlib.h>

typedef struct {
    rbc_wide price;
    int32_t origin;
    int32_t source; /* the parent's column, or -1 for a total */
} new_column;

static int cheaper_first(const void *one, const void *other)
{
    const new_column *a = one;
    const new_column *b = other;
    if (a->price != b->price)
        return a->price < b->price ? -1 : 1;
    return a->origin - b->origin;
}

static void sort_columns(const rbc_program *program, const rbc_problem *problem,
                         new_column *columns)
{
    const rbc_problem *parent = problem->parent;
    for (int k = 0; k < problem->columns; k++) {
        bool is_total = k >= parent->columns;
        int32_t origin = is_total ? program->columns + k - parent->columns : parent->origin[k];
        columns[k] =
            (new_column){rbc_price_beside_totals(program, origin), origin, is_total ? -1 : k};
    }
    qsort(columns, problem->columns, sizeof *columns, cheaper_first);
}

/* A column whose price has gone to its total would otherwise be limited by no cutoff. */
static double affordable(const rbc_search *search, const rbc_problem *problem, int32_t origin)
{
    double price = rbc_wide_to_double(search->program.column[origin].price);
    double most = rbc_problem_cutoff(search, problem) / price * (1 + 4 * RBC_ROUNDING);
    return most < RBC_EXACT_BELOW / 4 ? floor(rbc_max(most, 0)) : INFINITY;
}

static void write_columns(const rbc_search *search, const rbc_node *node, const new_column *columns,
                          rbc_problem *problem, int32_t *place)
{
    for (int j = 0; j < problem->columns; j++) {
        int32_t source = columns[j].source;
        problem->origin[j] = columns[j].origin;
        problem->price[j] = rbc_wide_to_double(columns[j].price);
        problem->open[j] = source >= 0 && node->problem->open[source];
        problem->upper[j] = affordable(search, problem, columns[j].origin);
        if (source >= 0) {
            problem->lower[j] = node->lower[source];
            problem->upper[j] =
                rbc_max(rbc_min(problem->upper[j], node->upper[source]), node->lower[source]);
            place[source] = j;
        }
    }
}

/* `entries` has one per column. */
static void add_constraint(rbc_search *search, rbc_problem *problem, const double *entries,
                           double need, double doubt)
{
    if (rbc_problem_add_cut(&search->arena, problem, entries, need)) {
        problem->doubt[problem->rows - 1] = doubt;
        problem->constraints = problem->rows;
    }
    search->work += 3 * (int64_t)problem->columns;
}

/* The entry of column j in the equation that defines a total. */
static double share_in(const rbc_program *program, int32_t total, int32_t j)
{
    return j == total ? -1 : rbc_wide_to_double(rbc_share_in_total(program, total, j));
}

static void write_rows(rbc_search *search, rbc_problem *problem, const int32_t *place,
                       double *entries)
{
    const rbc_problem *parent = problem->parent;
    for (int i = 0; i < parent->constraints; i++) {
        rbc_row row = rbc_problem_entries(parent, i);
        memset(entries, 0, sizeof *entries * problem->stride);
        for (int e = 0; e < row.length; e++)
            entries[place[rbc_row_column(row, e)]] = row.entry[e];
        add_constraint(search, problem, entries, parent->need[i], parent->doubt[i]);
    }
    const rbc_program *program = &search->program;
    for (int32_t total = program->columns; total < rbc_program_slots(program); total++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            for (int j = 0; j < problem->columns; j++)
                entries[j] = sign * share_in(program, total, problem->origin[j]);
            add_constraint(search, problem, entries, 0, 0);
        }
    }
}

rbc_problem *rbc_with_totals(rbc_search *search, const rbc_node *node)
{
    const rbc_problem *parent = node->problem;
    assert(!parent->has_totals);
    rbc_arena *arena = &search->arena;
    int totals = search->program.totals;
    rbc_problem *problem = rbc_problem_create(arena, parent->columns + totals,
                                              parent->constraints + 2 * totals, false);
    if (!problem)
        return NULL;
    problem->sparse = RBC_TAKE(arena, rbc_row, problem->row_room);
    new_column *columns = RBC_TAKE(arena, new_column, problem->columns);
    int32_t *place = RBC_TAKE(arena, int32_t, parent->columns);
    double *entries = RBC_TAKE(arena, double, problem->stride);
    if (arena->failed)
        return NULL;
    problem->parent = parent;
    problem->offset = parent->offset;
    problem->exact_prices = parent->exact_prices;
    problem->has_totals = true;
    sort_columns(&search->program, problem, columns);
    write_columns(search, node, columns, problem, place);
    write_rows(search, problem, place, entries);
    rbc_problem_take_clauses(arena, problem, &parent->clauses, place, node->lower, node->upper,
                             NULL);
    return arena->failed ? NULL : problem;
}

#include "search/presolve/parts.h"

#define LARGEST_SHARE 0.75 /* of the columns: a larger part is hardly easier than the whole */
#define LARGEST_LINKED 0.3 /* and with links it is solved many times */

enum { LINK_DEGREE = 4 }; /* times the mean, in rows and clauses */

typedef struct {
    rbc_search *search;
    const rbc_node *node;
    rbc_parts *parts;
    int32_t *leader; /* a union-find forest over the columns; -1 for a fixed one or a link */
    int32_t *size;   /* per leader */
    int movable, largest;
} finder;

static int32_t leader_of(const finder *f, int32_t j)
{
    while (f->leader[j] != j)
        j = f->leader[j] = f->leader[f->leader[j]];
    return j;
}

/* Puts column j in the set of `first`, which is -1 if there is none yet. Returns a member. */
static int32_t unite(finder *f, int32_t first, int32_t j)
{
    if (f->leader[j] < 0)
        return first;
    j = leader_of(f, j);
    if (first < 0 || first == j)
        return j;
    f->leader[j] = first;
    f->size[first] += f->size[j];
    f->largest = f->size[first] > f->largest ? f->size[first] : f->largest;
    return first;
}

static bool row_can_fail(const rbc_node *node, int i)
{
    rbc_row row = rbc_problem_entries(node->problem, i);
    double least = 0, size = 0;
    for (int e = 0; e < row.length; e++) {
        const double *worst = row.entry[e] < 0 ? node->upper : node->lower;
        double term = row.entry[e] * worst[rbc_row_column(row, e)];
        least += term;
        size += fabs(term);
    }
    return !(size < RBC_EXACT_BELOW && least >= node->problem->need[i]);
}

static bool clause_can_fail(const rbc_node *node, int32_t c)
{
    const rbc_clauses *clauses = &node->problem->clauses;
    for (int32_t l = clauses->start[c]; l < clauses->start[c + 1]; l++) {
        rbc_literal literal = clauses->literals[l];
        if (rbc_literal_is_possible(literal, node->upper[literal.column],
                                    node->lower[literal.column]))
            return false; /* even at the far bound */
    }
    return true;
}

static bool is_spread(const finder *f)
{
    return f->largest <= (f->parts->link_count > 0 ? LARGEST_LINKED : LARGEST_SHARE) * f->movable;
}

/* Leaves a column of each row and clause in `parts`. Returns whether no set is too large. */
static bool connect(finder *f)
{
    const rbc_node *node = f->node;
    const rbc_problem *problem = node->problem;
    f->movable = f->largest = 0;
    for (int j = 0; j < problem->columns; j++) {
        f->leader[j] = node->lower[j] < node->upper[j] ? j : -1;
        f->size[j] = 1;
        f->movable += f->leader[j] >= 0;
    }
    for (int k = 0; k < f->parts->link_count; k++)
        f->leader[f->parts->links[k]] = -1;
    for (int i = 0; i < problem->constraints && is_spread(f); i++) {
        rbc_row row = rbc_problem_entries(problem, i);
        int32_t member = -1;
        bool can_fail = row_can_fail(node, i);
        for (int e = 0; can_fail && e < row.length; e++)
            if (row.entry[e] != 0)
                member = unite(f, member, rbc_row_column(row, e));
        f->parts->of_row[i] = member;
        f->search->work += 10 + 4 * row.length;
    }
    const rbc_clauses *clauses = &problem->clauses;
    for (int32_t c = 0; c < clauses->count && is_spread(f); c++) {
        int32_t member = -1;
        bool can_fail = clause_can_fail(node, c);
        for (int32_t l = clauses->start[c]; can_fail && l < clauses->start[c + 1]; l++)
            member = unite(f, member, clauses->literals[l].column);
        f->parts->of_clause[c] = member;
        f->search->work += 12;
    }
    return is_spread(f);
}

/* Takes the columns of two values that are in far more rows and clauses than the others. Returns
 * whether there are some, but few. */
static bool choose_links(finder *f)
{
    const rbc_node *node = f->node;
    const rbc_problem *problem = node->problem;
    int32_t *degree = memset(f->size, 0, sizeof *degree * problem->columns);
    int64_t total = problem->clauses.count > 0 ? problem->clauses.start[problem->clauses.count] : 0;
    for (int64_t l = 0; l < total; l++)
        degree[problem->clauses.literals[l].column]++;
    for (int i = 0; i < problem->constraints; i++) {
        rbc_row row = rbc_problem_entries(problem, i);
        for (int e = 0; e < row.length; e++) {
            degree[rbc_row_column(row, e)] += row.entry[e] != 0;
            total += row.entry[e] != 0;
        }
    }
    f->search->work += 2 * total;
    /* The dearest come first, as they decide the most. */
    for (int j = problem->columns - 1; j >= 0; j--) {
        if (node->upper[j] != node->lower[j] + 1 ||
            (int64_t)degree[j] * problem->columns < LINK_DEGREE * total)
            continue;
        if (f->parts->link_count == RBC_MOST_LINKS)
            return false;
        f->parts->links[f->parts->link_count++] = j;
    }
    return f->parts->link_count > 0;
}

static void give_number(finder *f, int32_t *number, int32_t j)
{
    if (j >= 0 && f->leader[j] >= 0 && number[leader_of(f, j)] < 0)
        number[leader_of(f, j)] = f->parts->count++;
}

/* Returns how many parts the LP's point is not valid in. */
static int number_parts(finder *f, double *values)
{
    const rbc_problem *problem = f->node->problem;
    const rbc_clauses *clauses = &problem->clauses;
    rbc_parts *parts = f->parts;
    int32_t *number = memset(f->size, -1, sizeof *number * problem->columns);
    rbc_node_values(f->node, values);
    for (int j = 0; j < problem->columns; j++)
        if (fabs(values[j] - rint(values[j])) >= RBC_INTEGRALITY)
            give_number(f, number, j);
    for (int32_t c = 0; c < clauses->count; c++)
        if (!rbc_clause_is_met(clauses, c, values))
            give_number(f, number, parts->of_clause[c]);
    int hard = parts->count;
    for (int j = 0; j < problem->columns; j++) {
        parts->of_column[j] = f->leader[j] < 0 ? -1 : number[leader_of(f, j)];
        if (f->leader[j] >= 0 && parts->of_column[j] < 0) {
            parts->of_column[j] = hard;
            parts->count = hard + 1;
        }
    }
    for (int i = 0; i < problem->constraints; i++)
        if (parts->of_row[i] >= 0)
            parts->of_row[i] = parts->of_column[parts->of_row[i]];
    for (int32_t c = 0; c < clauses->count; c++)
        if (parts->of_clause[c] >= 0)
            parts->of_clause[c] = parts->of_column[parts->of_clause[c]];
    return hard;
}

bool rbc_parts_find(rbc_search *search, const rbc_node *node, bool with_links, rbc_parts *parts)
{
    const rbc_problem *problem = node->problem;
    bool is_exact = problem->exact_prices && problem->levels == 0;
    for (int i = 0; i < problem->constraints; i++)
        is_exact &= problem->doubt[i] == 0;
    if (!is_exact)
        return false;
    rbc_arena *arena = &search->arena;
    *parts = (rbc_parts){.of_column = RBC_TAKE(arena, int32_t, problem->columns)};
    parts->of_row = RBC_TAKE(arena, int32_t, problem->constraints);
    parts->of_clause = RBC_TAKE(arena, int32_t, problem->clauses.count);
    finder f = {search, node, parts, .leader = RBC_TAKE(arena, int32_t, problem->columns)};
    f.size = RBC_TAKE(arena, int32_t, problem->columns);
    double *values = RBC_TAKE(arena, double, problem->stride);
    if (arena->failed)
        return false;
    return (connect(&f) || (with_links && choose_links(&f) && connect(&f))) &&
           number_parts(&f, values) >= 2;
}

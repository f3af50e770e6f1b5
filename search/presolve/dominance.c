/* All numbers here are whole and below 2^52, so a product is either exact or too large to change
 * the outcome of comparing it with one of them. */
#include "search/presolve/dominance.h"

#include <string.h>

enum { WORK_PER_FIND = 30 }; /* per row: a find earns more searching */

#define MOST_MULTIPLE 0x1p30

static bool comparable(const rbc_problem *problem)
{
    bool exact =
        problem->matrix && problem->exact_prices && problem->constraints <= RBC_MOST_DOMINANCE_ROWS;
    for (int i = 0; i < problem->constraints; i++)
        exact &= problem->doubt[i] == 0;
    return exact;
}

static bool may_shrink(const rbc_search *search, const rbc_problem *problem, int j)
{
    return search->program.column[problem->origin[j]].may_shrink &&
           problem->lower[j] < problem->upper[j];
}

/* The open columns that have survived so far, laid out like a problem's matrix. */
typedef struct {
    int count, stride;
    double *matrix, *price;
    int *column;
} rivals;

/* A column's entries, with the positive ones first: those rule out most rivals. */
typedef struct {
    double price;
    double entries[RBC_MOST_DOMINANCE_ROWS];
    int order[RBC_MOST_DOMINANCE_ROWS];
    int rows, positive;
} column;

RBC_INLINE void read_column(const rbc_problem *problem, int j, column *c)
{
    c->price = problem->price[j];
    c->rows = problem->constraints;
    c->positive = 0;
    for (int i = 0, last = c->rows; i < c->rows; i++) {
        c->entries[i] = rbc_problem_row(problem, i)[j];
        c->order[c->entries[i] > 0 ? c->positive++ : --last] = i;
    }
}

/* Tries one unit of each rival, and as many as the column's price would buy. */
RBC_INLINE bool beaten(rbc_search *search, const rivals *r, const column *c)
{
    enum { ROWS_BETWEEN_CHECKS = 4 };
    int64_t work = 0;
    bool found = false;
    for (int k = (r->count - 1) & -RBC_LANES; k >= 0 && !found; k -= RBC_LANES) {
        rbc_lanes cost = RBC_AT(r->price + k);
        rbc_lanes many = rbc_floor(rbc_smaller(c->price / cost, rbc_spread(MOST_MULTIPLE)));
        rbc_mask by_one = cost <= c->price;
        rbc_mask by_many = many * cost <= c->price;
        int n = 0;
        for (; n < c->rows && (n % ROWS_BETWEEN_CHECKS != 0 || rbc_any(by_one | by_many)); n++) {
            rbc_lanes entry = RBC_AT(r->matrix + (size_t)c->order[n] * r->stride + k);
            by_one &= entry >= c->entries[c->order[n]];
            by_many &= many * entry >= c->entries[c->order[n]];
        }
        found = rbc_any(by_one | by_many);
        work += 3 + n * 2 / 3;
    }
    search->work += work + 3 * c->rows;
    return found;
}

/* Rivals come cheapest first, so a newcomer can only beat those of its own price. */
static void displace_equals(rbc_search *search, rbc_problem *problem, rivals *r,
                            const double *entries, double price)
{
    for (int k = r->count - 1; k >= 0 && r->price[k] == price; k--) {
        int i = 0;
        while (i < problem->constraints && entries[i] >= r->matrix[(size_t)i * r->stride + k])
            i++;
        search->work += 3 + i;
        if (i == problem->constraints && may_shrink(search, problem, r->column[k]))
            problem->upper[r->column[k]] = problem->lower[r->column[k]];
    }
}

RBC_VECTORISED void rbc_fix_dominated(rbc_search *search, rbc_problem *problem, int64_t effort)
{
    if (!comparable(problem))
        return;
    rbc_arena *arena = &search->arena;
    rbc_arena_mark mark = arena->at;
    int rows = problem->constraints;
    rivals r = {.stride = problem->stride, .column = RBC_TAKE(arena, int, problem->stride)};
    r.matrix = RBC_TAKE(arena, double, (size_t)rows *r.stride);
    r.price = RBC_TAKE(arena, double, r.stride);
    if (arena->failed)
        return;
    for (int k = 0; k < r.stride; k++)
        r.price[k] = INFINITY; /* never affordable */

    int64_t limit = search->work + effort;
    for (int j = 0; j < problem->columns && search->work < limit && !rbc_search_halted(search);
         j++) {
        if (problem->lower[j] == problem->upper[j])
            continue;
        column c;
        read_column(problem, j, &c);
        if (may_shrink(search, problem, j) && beaten(search, &r, &c)) {
            problem->upper[j] = problem->lower[j];
            limit += WORK_PER_FIND * rows;
        } else if (problem->open[j]) {
            displace_equals(search, problem, &r, c.entries, c.price);
            for (int i = 0; i < rows && r.count % RBC_LANES == 0; i++)
                RBC_AT(r.matrix + (size_t)i * r.stride + r.count) = rbc_spread(0);
            for (int i = 0; i < rows; i++)
                r.matrix[(size_t)i * r.stride + r.count] = c.entries[i];
            r.price[r.count] = problem->price[j];
            r.column[r.count++] = j;
        }
    }
    rbc_arena_release(arena, mark);
}

/* The fewest units of column j, two or more, that one unit of a target can replace. */
RBC_INLINE double fewest_exchanged(const rbc_problem *problem, const double *target_price, int j)
{
    double price = problem->price[j];
    double range = problem->upper[j] - problem->lower[j];
    double entries[RBC_MOST_DOMINANCE_ROWS];
    for (int i = 0; i < problem->constraints; i++)
        entries[i] = rbc_problem_row(problem, i)[j];
    for (int k = j & -RBC_LANES; k < problem->stride && problem->price[k] <= range * price;
         k += RBC_LANES) {
        rbc_lanes cost = RBC_AT(target_price + k);
        rbc_lanes many = -rbc_floor(-rbc_smaller(cost / price, rbc_spread(MOST_MULTIPLE)));
        many = rbc_larger(many, rbc_spread(2));
        rbc_mask works = many * price >= cost;
        for (int i = 0; i < problem->constraints; i++)
            works &= RBC_AT(rbc_problem_row(problem, i) + k) >= many * entries[i];
        for (int lane = 0; rbc_any(works) && lane < RBC_LANES; lane++)
            if (works[lane] && k + lane != j)
                return many[lane];
    }
    return INFINITY;
}

/* Each exchange lowers the total count, so making all of them comes to an end, at a point within
 * all the new bounds. Later ones could undo these, so a column bounded here is no longer open. */
RBC_VECTORISED void rbc_bound_by_exchange(rbc_search *search, rbc_problem *problem, int64_t effort)
{
    if (!comparable(problem))
        return;
    rbc_arena_mark mark = search->arena.at;
    double *target_price = RBC_TAKE(&search->arena, double, problem->stride);
    if (!target_price)
        return;
    for (int j = 0; j < problem->stride; j++) {
        bool target = j < problem->columns && problem->open[j];
        target_price[j] =
            target && problem->lower[j] < problem->upper[j] ? problem->price[j] : INFINITY;
    }
    int64_t limit = search->work + effort;
    for (int j = 0; j < problem->columns && search->work < limit && !rbc_search_halted(search);
         j++) {
        if (problem->price[j] == 0 || problem->upper[j] - problem->lower[j] < 2 ||
            !may_shrink(search, problem, j))
            continue;
        double upper = problem->lower[j] + fewest_exchanged(problem, target_price, j) - 1;
        if (upper < problem->upper[j] && upper < RBC_EXACT_BELOW) {
            problem->upper[j] = upper;
            problem->open[j] = false;
            limit += 10 * problem->constraints;
        }
        search->work += (int64_t)(problem->stride - j) * (problem->constraints + 4) / 10;
    }
    rbc_arena_release(&search->arena, mark);
}

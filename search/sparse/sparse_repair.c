#include "search/sparse/sparse_repair.h"

#include <math.h>
#include <string.h>

enum { MOST_SWEEPS = 200, LONGEST_IMPLICATION = 4, ITEMS_BETWEEN_CHECKS = 64 };

static void index_clauses(rbc_repair *r)
{
    const rbc_program *program = &r->search->program;
    const rbc_clauses *clauses = &program->clauses;
    memset(r->clause_start, 0, sizeof *r->clause_start * (program->columns + 1));
    for (int32_t l = 0; l < clauses->start[clauses->count]; l++)
        r->clause_start[clauses->literals[l].column]++;
    for (int32_t j = 0; j < program->columns; j++)
        r->clause_start[j + 1] += r->clause_start[j];
    for (int32_t c = 0; c < clauses->count; c++)
        for (int32_t l = clauses->start[c]; l < clauses->start[c + 1]; l++)
            r->clause[--r->clause_start[clauses->literals[l].column]] = c;
}

static void price_rows(rbc_repair *r)
{
    const rbc_program *program = &r->search->program;
    for (int32_t i = 0; i < program->rows; i++)
        r->worth[i] = INFINITY;
    for (int32_t j = 0; j < program->columns; j++) {
        const rbc_column *column = &program->column[j];
        double price = rbc_wide_to_double(column->price) + 1e-3; /* so that free units count */
        for (int32_t e = column->first; r->upper[j] > 0 && e < column->last; e++) {
            double each = price / rbc_wide_to_double(program->amount[e]);
            if (each > 0 && each < r->worth[program->row[e]])
                r->worth[program->row[e]] = each;
        }
    }
}

bool rbc_repair_init(rbc_repair *r, rbc_search *search, const int64_t *upper)
{
    const rbc_program *program = &search->program;
    rbc_arena *arena = &search->arena;
    *r = (rbc_repair){.search = search, .upper = upper};
    r->clause_start = RBC_TAKE(arena, int32_t, program->columns + 1);
    r->clause = RBC_TAKE(arena, int32_t, program->clauses.start[program->clauses.count]);
    r->worth = RBC_TAKE(arena, double, program->rows);
    r->shortfall = RBC_TAKE(arena, rbc_wide, program->rows);
    if (arena->failed)
        return false;
    index_clauses(r);
    price_rows(r);
    return true;
}

static void set_value(rbc_repair *r, int32_t j, int64_t value)
{
    const rbc_program *program = &r->search->program;
    int64_t less = r->search->point[j] - value;
    for (int32_t e = program->column[j].first; e < program->column[j].last; e++)
        r->overflowed |=
            !rbc_wide_add_product(&r->shortfall[program->row[e]], program->amount[e], less);
    r->search->point[j] = value;
}

static bool raise_to(rbc_repair *r, int32_t j, int64_t value, int depth);

/* With `depth` to spare, a broken clause is mended by raising a column. */
static bool clause_holds(rbc_repair *r, int32_t c, int depth)
{
    const rbc_clauses *clauses = &r->search->program.clauses;
    const rbc_literal *first = &clauses->literals[clauses->start[c]];
    const rbc_literal *end = &clauses->literals[clauses->start[c + 1]];
    for (const rbc_literal *l = first; l < end; l++)
        if (rbc_literal_holds(*l, r->search->point[l->column]))
            return true;
    for (const rbc_literal *l = first; depth > 0 && l < end; l++)
        if (l->at_least && raise_to(r, l->column, l->value, depth - 1))
            return true;
    return false;
}

/* Leaves the column as it was unless its clauses can be kept. */
static bool change_to(rbc_repair *r, int32_t j, int64_t value, int depth)
{
    int64_t before = r->search->point[j];
    set_value(r, j, value);
    for (int32_t k = r->clause_start[j]; k < r->clause_start[j + 1]; k++) {
        if (!clause_holds(r, r->clause[k], depth)) {
            set_value(r, j, before);
            return false;
        }
    }
    return true;
}

static bool raise_to(rbc_repair *r, int32_t j, int64_t value, int depth)
{
    return value <= r->upper[j] && value <= RBC_MAX_COUNT && change_to(r, j, value, depth);
}

typedef struct {
    int32_t column;
    int64_t value;
    double loss; /* what it costs and uses up, per worth of the shortfall that it covers */
} purchase;

static purchase consider(const rbc_repair *r, int32_t row, int32_t j)
{
    const rbc_program *program = &r->search->program;
    const rbc_column *column = &program->column[j];
    rbc_wide units =
        (r->upper[j] < RBC_MAX_COUNT ? r->upper[j] : RBC_MAX_COUNT) - r->search->point[j];
    for (int32_t e = column->first; e < column->last; e++) {
        if (program->row[e] == row) {
            rbc_wide enough = rbc_wide_ceil_divide(r->shortfall[row], program->amount[e]);
            units = enough < units ? enough : units;
        }
    }
    double spent = (double)(int64_t)units * rbc_wide_to_double(column->price), covered = 0;
    for (int32_t e = column->first; e < column->last; e++) {
        double before = rbc_wide_to_double(r->shortfall[program->row[e]]);
        double after = before - (double)(int64_t)units * rbc_wide_to_double(program->amount[e]);
        double change = (after > 0 ? after : 0) - (before > 0 ? before : 0);
        if (change != 0)
            *(change > 0 ? &spent : &covered) += fabs(change) * r->worth[program->row[e]];
    }
    return (purchase){j, r->search->point[j] + (int64_t)units,
                      covered > 0 ? spent / covered : INFINITY};
}

static bool precedes(purchase a, purchase b)
{
    return a.loss < b.loss || (a.loss == b.loss && a.column < b.column);
}

/* Buys from the best provider that the clauses allow. */
static bool supply(rbc_repair *r, int32_t row)
{
    const rbc_program *program = &r->search->program;
    purchase refused = {.loss = -1};
    for (int tries = 0; tries < 8; tries++) {
        purchase best = {.column = -1, .loss = INFINITY};
        for (int32_t k = program->provider_start[row]; k < program->provider_start[row + 1]; k++) {
            if (r->search->point[program->provider[k]] >= r->upper[program->provider[k]])
                continue;
            purchase next = consider(r, row, program->provider[k]);
            if (precedes(refused, next) && precedes(next, best))
                best = next;
        }
        if (best.column < 0)
            return false;
        if (raise_to(r, best.column, best.value, LONGEST_IMPLICATION))
            return true;
        refused = best;
    }
    return false;
}

static bool supply_all(rbc_repair *r, const rbc_limits *limits)
{
    int64_t supplied = 0, before = -1;
    for (int sweep = 0; sweep < MOST_SWEEPS && supplied > before; sweep++) {
        before = supplied;
        for (int32_t i = 0; i < r->search->program.rows; i++) {
            while (r->shortfall[i] > 0) {
                if (r->overflowed || !supply(r, i) ||
                    (++supplied % ITEMS_BETWEEN_CHECKS == 0 && rbc_limits_reached(limits)))
                    return false;
            }
        }
    }
    return supplied == before;
}

static void drop_needless(rbc_repair *r, int32_t j)
{
    const rbc_program *program = &r->search->program;
    const rbc_column *column = &program->column[j];
    rbc_wide spare = r->search->point[j] - column->lower;
    for (int32_t e = column->first; spare > 0 && e < column->last; e++) {
        if (program->amount[e] > 0) {
            rbc_wide units = -(r->shortfall[program->row[e]] / program->amount[e]);
            spare = units < spare ? units : spare;
        }
    }
    if (spare > 0)
        change_to(r, j, r->search->point[j] - (int64_t)spare, 0);
}

/* Judges the point first, because an overflow in a mere guess must not end the search. */
static void offer_if_valid(rbc_search *search)
{
    rbc_wide cost;
    if (rbc_program_judge(&search->program, search->point, search->net, &cost) == RBC_POINT_VALID)
        rbc_search_offer(search);
}

static int64_t rounded_down(const rbc_column *column, double value)
{
    int64_t whole = value > 0 && value < 0x1p62 ? (int64_t)(value + 1e-6) : 0;
    return whole > column->lower ? whole : column->lower;
}

void rbc_repair_offer(rbc_repair *r, const double *values, const rbc_limits *limits)
{
    rbc_search *search = r->search;
    const rbc_program *program = &search->program;
    for (int32_t j = 0; j < program->columns; j++)
        search->point[j] = rounded_down(&program->column[j], values[j]);
    offer_if_valid(search); /* building it up clause by clause might spoil it */

    r->overflowed = false;
    memcpy(r->shortfall, program->need, sizeof *r->shortfall * program->rows);
    memset(search->point, 0, sizeof *search->point * program->columns);
    for (int32_t j = 0; j < program->columns; j++) {
        int64_t whole = rounded_down(&program->column[j], values[j]);
        if (whole > search->point[j])
            raise_to(r, j, whole, LONGEST_IMPLICATION);
    }
    if (!supply_all(r, limits))
        return;
    for (int32_t k = program->columns - 1; k >= 0; k--)
        if (search->point[program->by_price[k]] > 0)
            drop_needless(r, program->by_price[k]);
    offer_if_valid(search);
}

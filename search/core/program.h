/* A model with its rules compiled away: exact columns and rows, plus clauses.
 *
 * Owned units and each price tier get a column of their own, counted in packs, so that cost is
 * linear. A setup, or a place among `max_kinds`, is a 0/1 column, and the choice among many tiers
 * is one too. What is left of every rule is a clause over bounds, such as "x <= 0 or y >= 1", which
 * a search enforces by branching.
 *
 * Components that gain by idling only provide capacity, which a level uses up to run their recipe.
 * A divisible component has a level for each of its pieces, and under rules a 0/1 switch as well.
 * Levels are the only columns that need not be whole. They follow from a point's other columns: it
 * is valid if any levels suit those, and costs what the cheapest do, rounded up. */
#ifndef RBC_SEARCH_CORE_PROGRAM_H
#define RBC_SEARCH_CORE_PROGRAM_H

#include "rbc/base/arena.h"
#include "rbc/base/error.h"
#include "rbc/model/model.h"
#include "search/core/mechanisms.h"

typedef struct {
    int32_t column;
    bool at_least; /* column >= value, or else column <= value */
    int64_t value;
} rbc_literal;

/* Clause c says that one of literals[start[c] .. start[c + 1] - 1] holds. */
typedef struct {
    int32_t count;
    int32_t *start;
    rbc_literal *literals;
} rbc_clauses;

typedef struct {
    rbc_wide price;
    int64_t lower, upper; /* `upper` may be RBC_UNLIMITED */
    int64_t units;        /* of `component` that one of this stands for; 0 unless it counts units */
    int32_t component;
    int32_t total;       /* the column that counts it among others of its price, or -1 */
    int32_t level;       /* the column that runs its idling units, or that it switches; else -1 */
    int32_t first, last; /* its entries are first .. last - 1, by rising row */
    bool may_shrink;     /* no clause asks for more of it */
    bool may_grow;       /* no clause asks for less of it, and it has no upper bound */
    bool is_level;
} rbc_column;

typedef struct {
    const rbc_model *model;
    int32_t columns, rows; /* the model's resources are the first rows */
    /* Columns after the last: each is the total count at one price. They have no entries, and are
     * no part of a point, but an array with a place per column has room for them. */
    int32_t totals;
    rbc_wide price_unit; /* if above 0, the last total is the cost in whole units of this */
    int32_t recipes;     /* the last columns are their throughputs; each has two rows after those */
    int32_t levels;      /* those columns come before the throughputs, and first in `by_price` */
    int32_t component_columns; /* the first columns: they come in the order of their components */
    int32_t first_rule_row;    /* it and the later rows hold only such columns */
    /* Counts the places among `max_kinds`, or is -1. A row per resource follows it: one of the
     * places must go to a provider, if the resource is needed. */
    int32_t kinds_row;
    rbc_column *column;
    int32_t *row; /* per entry */
    rbc_wide *amount;
    rbc_wide *need; /* per row; each solve fills in the resources' */
    rbc_clauses clauses;
    int32_t *by_price;                  /* the levels and then the others, cheapest first */
    int32_t *provider_start, *provider; /* per row, the columns with a positive entry */
    bool has_divisible;                 /* so that costs may be fractions */
    bool contradictory;                 /* some column's bounds cross */
    rbc_arena memory;
} rbc_program;

enum { RBC_MOST_TOTALS = 12 };

static inline int32_t rbc_program_slots(const rbc_program *program)
{
    return program->columns + program->totals;
}

/* What is left of a column's price once its group's total bears the group's lowest. */
static inline rbc_wide rbc_price_beside_group(const rbc_program *program, int32_t j)
{
    const rbc_column *column = &program->column[j];
    return column->price - (column->total >= 0 ? program->column[column->total].price : 0);
}

static inline bool rbc_is_cost_in_units(const rbc_program *program, int32_t j)
{
    return program->price_unit > 0 && j == rbc_program_slots(program) - 1;
}

/* And once the cost in units bears the whole units of that. */
static inline rbc_wide rbc_price_beside_totals(const rbc_program *program, int32_t j)
{
    rbc_wide price = rbc_price_beside_group(program, j);
    return program->price_unit == 0 || rbc_is_cost_in_units(program, j)
               ? price
               : price % program->price_unit;
}

/* What one unit of column j adds to a total. */
static inline rbc_wide rbc_share_in_total(const rbc_program *program, int32_t total, int32_t j)
{
    if (rbc_is_cost_in_units(program, total))
        return rbc_price_beside_group(program, j) / program->price_unit;
    return program->column[j].total == total;
}

/* All zeros is the model as it is, with every mechanism. */
typedef struct {
    const rbc_clauses *clauses; /* more of them, over the components of a model without rules */
    rbc_mechanisms disabled;
} rbc_variant;

rbc_status rbc_program_compile(const rbc_model *model, rbc_variant variant, rbc_program *program,
                               rbc_error *err);
void rbc_program_clear(rbc_program *program);

static inline bool rbc_literal_holds(rbc_literal literal, int64_t value)
{
    return literal.at_least ? value >= literal.value : value <= literal.value;
}

typedef enum { RBC_POINT_VALID, RBC_POINT_INVALID, RBC_POINT_TOO_LARGE } rbc_point_verdict;

/* Judges a value per column exactly, but leaves out the resources if the program has levels. `net`
 * is scratch, one per row. */
rbc_point_verdict rbc_program_judge(const rbc_program *program, const int64_t *values,
                                    rbc_wide *net, rbc_wide *cost);

/* Turns a valid value per column into a count per component. False if one is too large. */
bool rbc_program_counts(const rbc_program *program, const int64_t *values, int64_t *counts);

/* The reverse, owned units first. The result is only a guess, and has to be judged. */
void rbc_program_values(const rbc_program *program, const int64_t *counts, int64_t *values);

#endif

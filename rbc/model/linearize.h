/* A model and a need as a plain mixed-integer program, for solvers that know no rules. */
#ifndef RBC_MODEL_LINEARIZE_H
#define RBC_MODEL_LINEARIZE_H

#include "rbc/base/error.h"
#include "rbc/model/model.h"

#include <stddef.h>

#define RBC_NO_CAP RBC_WIDE_MAX

typedef struct {
    int64_t lower, upper; /* upper may be RBC_UNLIMITED, and is never below lower */
    rbc_wide cost;        /* in the model's price units; never negative */
    int32_t component;
    const char *role; /* NULL for the component's count; else "used", "packs" and so on */
    bool is_level;    /* the only kind of column that need not be whole; so is a divisible amount */
    int64_t grain;    /* if above 1, the bounds are in so many parts of the column's unit */
} rbc_linear_column;

typedef struct {
    int32_t column;
    rbc_wide coefficient; /* never zero */
} rbc_linear_entry;

typedef struct {
    size_t start, end; /* its entries, of which there may be none; no column comes twice */
    rbc_wide bound;    /* the sum is at least this... */
    bool equality;     /* ...or exactly this */
    bool is_limit;     /* ...or at most this: only after rbc_linear_name_rows() */
    int32_t subject;   /* a resource if `role` is NULL or it is a limit; else a component, or -1 */
    const char *role;
} rbc_linear_row;

/* Minimise the cost. The first columns are the components' counts, and the
 * first rows the resources, both in the model's order. */
typedef struct {
    int32_t column_count, row_count;
    size_t entry_count;
    rbc_linear_column *columns;
    rbc_linear_row *rows;
    rbc_linear_entry *entries;
} rbc_linear;

/* Every solution is a valid configuration, which costs no more than the solution does. If some
 * configuration costs at most `cap` (or RBC_NO_CAP), both have the same optimum. The cap only
 * yields bounds on counts: it is no row, so dearer solutions may remain.
 *
 * Fails with RBC_ERR_RANGE if a coefficient overflows, or if a rule needs a finite bound on a
 * count and none is known. `*unbounded` is that component, or else -1; it may be NULL. */
rbc_status rbc_linear_create(const rbc_model *model, const rbc_wide *need, rbc_wide cap,
                             rbc_linear **out, int32_t *unbounded, rbc_error *err);
void rbc_linear_destroy(rbc_linear *linear); /* accepts NULL */

/* For people to read: names the rows that `model`, from which it was made, has besides its needs,
 * and turns those of upper limits the right way up. */
void rbc_linear_name_rows(rbc_linear *linear, const rbc_model *model);

/* Last of all, for people to read: counts each component in `grain` of the model's. False on
 * overflow. */
bool rbc_linear_use_grains(rbc_linear *linear, const int64_t *grain, int32_t components);

/* Adds a row that keeps the cost within the budget. */
rbc_status rbc_linear_add_budget(rbc_linear *linear, rbc_wide budget, rbc_error *err);

#endif

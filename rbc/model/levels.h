/* The levels at which given counts can run, in exact arithmetic.
 *
 * A component's level is the sum over its units, so it lies between 0 and its count. With the
 * counts given, the levels that meet a need are the points of a linear program. */
#ifndef RBC_MODEL_LEVELS_H
#define RBC_MODEL_LEVELS_H

#include "rbc/base/big_number.h"
#include "rbc/base/deadline.h"
#include "rbc/model/model.h"

/* Of the components in use that may idle, times the resources that they touch. */
enum { RBC_MOST_LEVEL_ENTRIES = 1 << 22 };

typedef enum {
    RBC_ANY_LEVELS,
    RBC_LEAST_LEVELS, /* in their sum, so that none can be lowered alone */
    RBC_MOST_YIELD    /* of `resource`, whose own need is left aside */
} rbc_level_goal;

typedef struct {
    const rbc_model *model; /* has `scales` */
    const rbc_wide *need;
    const int64_t *counts;
    rbc_level_goal goal;
    int32_t resource;
    const rbc_limits *limits; /* may be NULL */
} rbc_level_question;

typedef enum {
    RBC_LEVELS_FOUND,
    RBC_LEVELS_NONE,
    RBC_LEVELS_STOPPED, /* by the limits */
    RBC_LEVELS_TOO_MANY,
    RBC_LEVELS_NO_MEMORY
} rbc_level_outcome;

/* A simplex tableau. Variable k < width is the level of component[k], and variable width + i is the
 * surplus of resource[i]. Each row holds an entry per nonbasic, a constant and a denominator:
 *
 *     denominator * basic variable = constant + entries . nonbasic variables
 *
 * The row after the last is the cost, which is minimised. All zeros is safe to clear. */
typedef struct {
    rbc_level_question question;
    int32_t width, rows;
    int32_t *component, *resource;
    int32_t *place;  /* per resource that matters: its row, before any pivot */
    int64_t *counts; /* per component, as the tableau has them */
    int32_t *basic, *nonbasic;
    bool *mirrored; /* per level: its variable is the count less the level */
    mpz_t *numbers;
    double *scale;    /* per variable: 1 for a level, and the largest entry of a surplus */
    int32_t decisive; /* the row that is short whatever the levels, or else the cost's */
    int64_t work;     /* in nanoseconds, roughly */
} rbc_levels;

/* The caller clears the tableau, whatever the outcome. */
rbc_level_outcome rbc_levels_solve(rbc_levels *t, rbc_level_question question);
void rbc_levels_clear(rbc_levels *t);

/* The same question for other counts, which takes few pivots if they are near. They may use only
 * components that the first did. The first outcome was no failure, and its goal no yield. */
rbc_level_outcome rbc_levels_solve_again(rbc_levels *t, const int64_t *counts);

/* RBC_OK unless the outcome is a failure. */
rbc_status rbc_levels_status(rbc_level_outcome outcome, rbc_error *err);

/* Once levels are found: that of component[k], and for RBC_MOST_YIELD the net amount. */
void rbc_levels_get(const rbc_levels *t, int32_t k, mpq_t level);
void rbc_levels_yield(const rbc_levels *t, mpq_t amount);

/* The multiplier of resource[i] in the sum of rows that shows that there are no levels, or that
 * none yield more. It is 0 or more. In the second case, the yield's own multiplier is 1. */
void rbc_levels_multiplier(const rbc_levels *t, int32_t i, mpq_t multiplier);

#endif

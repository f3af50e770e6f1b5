/* The levels at which given counts can run, in exact arithmetic.
 *
 * A component's level is the sum over its units, so it lies between 0 and its count. With the
 * counts given, the levels that meet a need are the points of a linear program. */
#ifndef RBC_MODEL_LEVELS_H
#define RBC_MODEL_LEVELS_H

#include "rbc/base/deadline.h"
#include "rbc/base/simplex.h"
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
    const rbc_limits *limits;   /* may be NULL */
    const char *const *amounts; /* as in rbc_answer */
} rbc_level_question;

typedef enum {
    RBC_LEVELS_FOUND,
    RBC_LEVELS_NONE,
    RBC_LEVELS_STOPPED, /* by the limits */
    RBC_LEVELS_TOO_MANY,
    RBC_LEVELS_NO_MEMORY
} rbc_level_outcome;

/* Variable k of the tableau is the level of component[k], and row 1 + i is the net amount of
 * resource[i]. It points into itself, so it must not be copied. All zeros is safe to clear. */
typedef struct {
    rbc_level_question question;
    int32_t width, rows;
    int32_t *component, *resource;
    int32_t *row;    /* per resource that matters; 0 for the yield's */
    int64_t *counts; /* per component, as the tableau has them */
    rbc_simplex simplex;
    int64_t work, next_poll;
} rbc_levels;

/* The caller clears the tableau, whatever the outcome. */
rbc_level_outcome rbc_levels_solve(rbc_levels *t, rbc_level_question question);
void rbc_levels_clear(rbc_levels *t);

/* The same question for other counts, which takes few pivots if they are near. They may use only
 * components that the first did. The first outcome was no failure, and it had no amounts. */
rbc_level_outcome rbc_levels_solve_again(rbc_levels *t, const int64_t *counts);

/* RBC_OK unless the outcome is a failure. */
rbc_status rbc_levels_status(rbc_level_outcome outcome, rbc_error *err);

/* The net amount, once levels are found for RBC_MOST_YIELD. */
void rbc_levels_yield(const rbc_levels *t, mpq_t amount);

/* The multiplier of resource[i] in the sum of rows that shows that there are no levels, or that
 * none yield more. It is 0 or more. In the second case, the yield's own multiplier is 1. */
void rbc_levels_multiplier(const rbc_levels *t, int32_t i, mpq_t multiplier);

#endif

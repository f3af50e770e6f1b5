/* Asks GLPK whether a linear integer program has any solution within a cap on its cost. */
#ifndef RBC_ENGINE_GLPK_CHEAPER_H
#define RBC_ENGINE_GLPK_CHEAPER_H

#include "engine/glpk/guard.h"
#include "rbc/model/linearize.h"

/* cheaper.c */

typedef struct {
    rbc_wide cap;       /* or RBC_NO_CAP */
    rbc_linear *linear; /* it is used up */
    int32_t components;
    int64_t *counts; /* scratch, one per component */
    /* Hears, on GLPK's thread, of each point that GLPK accepts, and returns whether to go on. The
     * point may be invalid, or beyond the cap. `counts` is NULL if one is out of range. */
    bool (*found)(void *context, const int64_t *counts);
    void *context;
    /* If set, the other columns of each point are solved for by GLPK's exact simplex. This is their
     * cost, or infinite if there are none. */
    bool has_divisible;
    double exact_cost;

    bool finished;  /* within the cap, nothing is cheaper than the points that were found */
    rbc_wide bound; /* GLPK saw nothing cheaper than this, which is at most the cap + 1 */
} rbc_glpk_question;

/* If GLPK fails, it has not finished, but what it reported before still counts. */
void rbc_glpk_ask(rbc_glpk_question *question, const rbc_limits *limits);

/* In simplify.c. Keeps a cheapest solution, and adds none. Rows and columns may go, so afterwards
 * only `role` and `component` tell which column is a count; one that has gone is 0. Call it where
 * GLPK is guarded.
 */
void rbc_glpk_simplify(rbc_linear *linear);

#endif

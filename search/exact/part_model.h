/* One part of a box as a model, with a component for each of its columns. */
#ifndef RBC_SEARCH_EXACT_PART_MODEL_H
#define RBC_SEARCH_EXACT_PART_MODEL_H

#include "search/presolve/parts.h"

typedef struct {
    rbc_model model;
    rbc_clauses clauses;
    rbc_wide *need;
    int32_t *column; /* per component: the problem's */
} rbc_part_model;

/* One for each part, in the arena. A link that the box leaves open counts, in each row and clause,
 * at the value that helps there. So no valid point is lost, but others may be let in. Returns NULL
 * if the columns outside the parts break a row or clause, or if the search has to stop. */
rbc_part_model *rbc_part_models(rbc_search *search, const rbc_problem *problem, const double *lower,
                                const double *upper, const rbc_parts *parts);

#endif

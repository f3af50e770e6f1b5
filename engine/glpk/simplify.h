/* Plain reductions of a linear integer program, in exact integers. They stand in for GLPK's own
 * presolver, which can ignore the time limit, loop for ever, or abort. */
#ifndef RBC_ENGINE_GLPK_SIMPLIFY_H
#define RBC_ENGINE_GLPK_SIMPLIFY_H

#include "rbc/model/linearize.h"

/* Keeps a cheapest solution, and adds none. Rows and columns may go, so afterwards only `role` and
 * `component` tell which column is a count; one that has gone is 0. Call it where GLPK is guarded.
 */
void rbc_glpk_simplify(rbc_linear *linear);

#endif

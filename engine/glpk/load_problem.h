/* A linear integer program as a GLPK problem. Call these only where GLPK is guarded. */
#ifndef RBC_ENGINE_GLPK_LOAD_PROBLEM_H
#define RBC_ENGINE_GLPK_LOAD_PROBLEM_H

#include "rbc/model/linearize.h"

#include <glpk.h>

/* Scaled, with a standard basis. Numbers beyond 53 bits are rounded. */
glp_prob *rbc_glpk_problem(const rbc_linear *linear);

/* Takes the bounds of rows and columns from a program with the same matrix. */
void rbc_glpk_set_bounds(glp_prob *problem, const rbc_linear *linear);

/* `upper` may be RBC_UNLIMITED. Columns count from 0. */
void rbc_glpk_bound_column(glp_prob *problem, int32_t column, int64_t lower, int64_t upper);

/* Rounds a column of the best integer point. False if it is out of range. */
bool rbc_glpk_count(glp_prob *problem, int32_t column, int64_t *count);

#endif

#include "engine/glpk/load_problem.h"

#include <math.h>

void rbc_glpk_bound_column(glp_prob *problem, int32_t column, int64_t lower, int64_t upper)
{
    /* Compared as doubles, because GLPK refuses two bounds that have been rounded to one. */
    int finite = (double)lower < (double)upper ? GLP_DB : GLP_FX;
    glp_set_col_bnds(problem, column + 1, upper == RBC_UNLIMITED ? GLP_LO : finite, (double)lower,
                     (double)upper);
}

void rbc_glpk_set_bounds(glp_prob *problem, const rbc_linear *linear)
{
    for (int32_t j = 0; j < linear->column_count; j++)
        rbc_glpk_bound_column(problem, j, linear->columns[j].lower, linear->columns[j].upper);
    for (int32_t i = 0; i < linear->row_count; i++) {
        double bound = rbc_wide_to_double(linear->rows[i].bound);
        glp_set_row_bnds(problem, i + 1, linear->rows[i].equality ? GLP_FX : GLP_LO, bound, bound);
    }
}

static void load_rows(glp_prob *problem, const rbc_linear *linear)
{
    int *columns = glp_alloc(linear->column_count + 1, sizeof *columns);
    double *values = glp_alloc(linear->column_count + 1, sizeof *values);
    for (int32_t i = 0; i < linear->row_count; i++) {
        int length = 0;
        for (size_t e = linear->rows[i].start; e < linear->rows[i].end; e++) {
            columns[++length] = linear->entries[e].column + 1;
            values[length] = rbc_wide_to_double(linear->entries[e].coefficient);
        }
        glp_set_mat_row(problem, i + 1, length, columns, values);
    }
    glp_free(values);
    glp_free(columns);
}

glp_prob *rbc_glpk_problem(const rbc_linear *linear)
{
    glp_prob *problem = glp_create_prob();
    if (linear->row_count > 0)
        glp_add_rows(problem, linear->row_count);
    if (linear->column_count > 0)
        glp_add_cols(problem, linear->column_count);
    for (int32_t j = 0; j < linear->column_count; j++) {
        glp_set_col_kind(problem, j + 1, linear->columns[j].is_level ? GLP_CV : GLP_IV);
        glp_set_obj_coef(problem, j + 1, rbc_wide_to_double(linear->columns[j].cost));
    }
    load_rows(problem, linear);
    rbc_glpk_set_bounds(problem, linear);
    glp_scale_prob(problem, GLP_SF_AUTO);
    return problem;
}

bool rbc_glpk_count(glp_prob *problem, int32_t column, int64_t *count)
{
    double value = round(glp_mip_col_val(problem, column + 1));
    if (!(value >= 0 && value <= (double)RBC_MAX_COUNT))
        return false;
    *count = (int64_t)value;
    return true;
}

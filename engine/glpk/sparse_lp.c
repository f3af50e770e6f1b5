#include "engine/glpk/sparse_lp.h"

#include "engine/glpk/guard.h"
#include "engine/glpk/load_problem.h"
#include "search/sparse/lp_backend.h"

#include <math.h>

enum { COLUMNS_BETWEEN_CHECKS = 1024, PROGRESS_MILLISECONDS = 5 };

typedef struct {
    rbc_sparse_lp interface; /* first, so that a pointer to it is a pointer to this */
    const rbc_program *program;
    const rbc_reach *reach;
    void (*use)(void *context, rbc_sparse_lp *lp);
    void *context;
    /* GLPK cannot be stopped while it sets up a solve or frees its memory, and each takes about as
     * long as loading did. So the deadline here is earlier than the caller's by that much. */
    rbc_glpk_call call;
    glp_prob *problem;
    int *indices; /* scratch for a column, from 1 */
    double *entries;
} sparse_lp;

static int load_entries(sparse_lp *lp, const rbc_column *column, double *largest)
{
    int length = 0;
    for (int32_t e = column->first; e < column->last; e++) {
        int32_t i = lp->reach->row_place[lp->program->row[e]];
        if (i < 0)
            continue;
        lp->indices[++length] = i + 1;
        lp->entries[length] = rbc_wide_to_double(lp->program->amount[e]);
        largest[i] = fmax(largest[i], fabs(lp->entries[length]));
    }
    return length;
}

/* Rows are scaled here, because GLPK's own scaling is slow and cannot be stopped. */
static bool load(sparse_lp *lp, const rbc_limits *limits)
{
    const rbc_reach *reach = lp->reach;
    lp->problem = glp_create_prob();
    lp->indices = glp_alloc(reach->rows + 1, sizeof *lp->indices);
    lp->entries = glp_alloc(reach->rows + 1, sizeof *lp->entries);
    double *largest = glp_alloc(reach->rows + 1, sizeof *largest);
    if (reach->rows > 0)
        glp_add_rows(lp->problem, reach->rows);
    for (int32_t i = 0; i < reach->rows; i++)
        largest[i] = 1;
    for (int32_t k = 0; k < reach->columns; k++) {
        if (k % COLUMNS_BETWEEN_CHECKS == 0 && rbc_limits_reached(limits))
            return false;
        const rbc_column *column = &lp->program->column[reach->column[k]];
        glp_add_cols(lp->problem, 1);
        glp_set_obj_coef(lp->problem, k + 1, rbc_wide_to_double(column->price));
        glp_set_mat_col(lp->problem, k + 1, load_entries(lp, column, largest), lp->indices,
                        lp->entries);
    }
    for (int32_t i = 0; i < reach->rows; i++) {
        glp_set_row_bnds(lp->problem, i + 1, GLP_LO,
                         rbc_wide_to_double(lp->program->need[reach->row[i]]), 0);
        glp_set_rii(lp->problem, i + 1, ldexp(1, -ilogb(largest[i])));
    }
    return true;
}

/* The row of the basis's inverse that belongs to the variable which cannot reach its bounds. */
static bool read_ray(sparse_lp *lp, double *multipliers)
{
    glp_prob *problem = lp->problem;
    int rows = lp->reach->rows, k = glp_get_unbnd_ray(problem);
    if (k == 0 || (!glp_bf_exists(problem) && glp_factorize(problem) != 0))
        return false;
    int place = k <= rows ? glp_get_row_bind(problem, k) : glp_get_col_bind(problem, k - rows);
    if (place == 0)
        return false;
    bool too_low =
        k <= rows || glp_get_col_prim(problem, k - rows) < glp_get_col_lb(problem, k - rows);
    for (int i = 1; i <= rows; i++)
        lp->entries[i] = i != place ? 0 : too_low ? 1 : -1;
    glp_btran(problem, lp->entries);
    for (int i = 0; i < rows; i++)
        multipliers[lp->reach->row[i]] = lp->entries[i + 1];
    return true;
}

static int run_simplex(sparse_lp *lp)
{
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.meth = GLP_DUAL;
    settings.r_test = GLP_RT_FLIP;
    settings.out_frq = PROGRESS_MILLISECONDS; /* where the guard can stop it */
    settings.tm_lim = rbc_glpk_milliseconds(&lp->call);
    return glp_simplex(lp->problem, &settings);
}

static rbc_sparse_result solve(rbc_sparse_lp *interface, const int64_t *lower, const int64_t *upper,
                               double *values, double *multipliers)
{
    sparse_lp *lp = (sparse_lp *)interface;
    const rbc_reach *reach = lp->reach;
    if (rbc_limits_reached(&lp->call.limits))
        return RBC_LP_NO_TIME;
    for (int32_t k = 0; k < reach->columns; k++)
        rbc_glpk_bound_column(lp->problem, k, lower[reach->column[k]], upper[reach->column[k]]);
    int failure = run_simplex(lp);
    if (failure && failure != GLP_ETMLIM) {
        glp_std_basis(lp->problem);
        failure = run_simplex(lp);
    }
    int status = failure ? GLP_UNDEF : glp_get_status(lp->problem);
    if (status == GLP_NOFEAS && read_ray(lp, multipliers))
        return RBC_LP_EMPTY;
    for (int32_t i = 0; i < reach->rows; i++)
        multipliers[reach->row[i]] = glp_get_row_dual(lp->problem, i + 1);
    if (status != GLP_OPT)
        return failure == GLP_ETMLIM ? RBC_LP_NO_TIME : RBC_LP_UNFINISHED;
    for (int32_t k = 0; k < reach->columns; k++)
        values[reach->column[k]] = glp_get_col_prim(lp->problem, k + 1);
    return RBC_LP_SOLVED;
}

static rbc_status serve(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)err;
    sparse_lp *lp = context;
    int64_t start = rbc_now();
    if (!load(lp, &call->limits))
        return RBC_OK;
    lp->call.limits = call->limits;
    if (call->limits.deadline != RBC_NEVER)
        lp->call.limits.deadline -= 2 * (rbc_now() - start);
    lp->interface = (rbc_sparse_lp){solve, &call->limits};
    lp->use(lp->context, &lp->interface);
    return RBC_OK;
}

static void run(const rbc_program *program, const rbc_reach *reach, const rbc_limits *limits,
                void (*use)(void *context, rbc_sparse_lp *lp), void *context)
{
    sparse_lp lp = {.program = program, .reach = reach, .use = use, .context = context};
    rbc_glpk_run(serve, &lp, limits, NULL); /* on failure, the search keeps what it has proved */
}

const rbc_sparse_solver rbc_glpk_sparse_solver = {run};

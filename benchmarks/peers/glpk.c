/* GLPK, warm: each demand starts the dual simplex from the basis of the one before. */
#include "benchmarks/harness/support.h"
#include "benchmarks/peers/peer.h"
#include "engine/glpk/load_problem.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

typedef struct {
    glp_prob *problem;
    glp_smcp simplex;
    glp_iocp search;
    const rbc_linear *linear; /* of the present demand */
    jmp_buf on_abort;
} glpk;

static void *load(const rbc_linear *linear)
{
    glpk *g = allocate(1, sizeof *g);
    glp_term_out(GLP_OFF);
    g->problem = rbc_glpk_problem(linear);
    glp_init_smcp(&g->simplex);
    glp_init_iocp(&g->search);
    g->simplex.msg_lev = g->search.msg_lev = GLP_MSG_OFF;
    g->simplex.meth = GLP_DUALP;
    g->search.tol_int = 1e-9; /* at its default it rounds real shortfalls away */
    g->search.tol_obj = 1e-12;
    return g;
}

static void *load_with_pseudocosts(const rbc_linear *linear)
{
    glpk *g = load(linear);
    g->search.br_tech = GLP_BR_PCH;
    return g;
}

static void *load_with_cuts(const rbc_linear *linear)
{
    glpk *g = load_with_pseudocosts(linear);
    g->search.gmi_cuts = g->search.mir_cuts = GLP_ON;
    return g;
}

static void set_bounds(void *solver, const rbc_linear *linear)
{
    glpk *g = solver;
    g->linear = linear;
    rbc_glpk_set_bounds(g->problem, linear);
}

static void watch_tree(glp_tree *tree, void *watch)
{
    if (glp_ios_reason(tree) == GLP_ISELECT && stopwatch_out_of_cpu(watch))
        glp_ios_terminate(tree);
}

static rbc_outcome search(glpk *g, stopwatch *watch, int32_t components, int64_t *counts)
{
    g->simplex.tm_lim = g->search.tm_lim = (int)fmin(1000 * stopwatch_wall_limit(watch), 2e9);
    g->search.cb_func = watch->cpu ? watch_tree : NULL;
    g->search.cb_info = watch;
    if (glp_simplex(g->problem, &g->simplex) != 0) {
        glp_std_basis(g->problem);
        if (glp_simplex(g->problem, &g->simplex) != 0)
            return RBC_UNKNOWN;
    }
    if (glp_get_status(g->problem) != GLP_OPT)
        return glp_get_status(g->problem) == GLP_NOFEAS ? RBC_INFEASIBLE : RBC_UNKNOWN;
    if (glp_get_num_int(g->problem) == 0)
        return RBC_OPTIMAL; /* no count is whole */
    glp_intopt(g->problem, &g->search);
    int status = glp_mip_status(g->problem);
    if (status == GLP_NOFEAS)
        return RBC_INFEASIBLE;
    if (status == GLP_UNDEF)
        return RBC_UNKNOWN;
    for (int32_t j = 0; j < components; j++)
        if (!rbc_glpk_count(g->problem, j, &counts[j]))
            return RBC_UNKNOWN;
    return status == GLP_OPT ? RBC_OPTIMAL : RBC_FEASIBLE;
}

static void escape(void *solver)
{
    longjmp(((glpk *)solver)->on_abort, 1);
}

/* GLPK's pseudocost branching fails an assertion on some real demands. That loses only the one. */
static rbc_outcome solve(void *solver, stopwatch *watch, int32_t components, int64_t *counts)
{
    glpk *g = solver;
    if (setjmp(g->on_abort) == 0) {
        glp_error_hook(escape, g);
        rbc_outcome outcome = search(g, watch, components, counts);
        glp_error_hook(NULL, NULL);
        return outcome;
    }
    glp_free_env();
    glp_term_out(GLP_OFF);
    g->problem = rbc_glpk_problem(g->linear);
    return RBC_UNKNOWN;
}

static void destroy(void *solver)
{
    glpk *g = solver;
    glp_delete_prob(g->problem);
    free(g);
}

const peer glpk_peer = {"glpk", load, set_bounds, solve, destroy, NULL};
const peer glpk_pseudocost_peer = {"glpk-pc", load_with_pseudocosts, set_bounds, solve, destroy,
                                   NULL};
const peer glpk_cuts_peer = {"glpk-cuts", load_with_cuts, set_bounds, solve, destroy, NULL};

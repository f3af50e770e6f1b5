#include "engine/glpk/verify.h"

#include "engine/glpk/guard.h"
#include "engine/glpk/load_problem.h"
#include "rbc/model/configuration.h"

#include <stdlib.h>

#define DEFAULT_NANOSECONDS INT64_C(60000000000)

enum {
    MEGABYTES = 2048,
    PROGRESS_MILLISECONDS = 5, /* GLPK's attempts to print are where the guard can stop it */
    /* Unbounded counts can make a branch endless, and each level is slower than the last. */
    BASE_DEPTH = 1000,
    DEPTH_PER_COLUMN = 20
};

typedef struct {
    const rbc_model *model;
    const rbc_linear *linear;
    const rbc_glpk_call *call;
    int64_t *counts;
    bool has_point, finished; /* finished with no point means infeasible */
    bool lost_point;          /* its best point is beyond what can be recounted */
} opinion;

static void keep_point(opinion *o, glp_prob *problem)
{
    o->has_point = rbc_glpk_counts(problem, o->model->components, o->counts);
    o->lost_point = !o->has_point;
}

static void watch_tree(glp_tree *tree, void *context)
{
    opinion *o = context;
    if (glp_ios_reason(tree) == GLP_IBINGO)
        keep_point(o, glp_ios_get_prob(tree));
    int node = glp_ios_curr_node(tree);
    int depth = node ? glp_ios_node_level(tree, node) : 0;
    if (depth > BASE_DEPTH + DEPTH_PER_COLUMN * o->linear->column_count ||
        rbc_limits_reached(&o->call->limits))
        glp_ios_terminate(tree);
}

static void branch(opinion *o, glp_prob *problem)
{
    glp_iocp settings;
    glp_init_iocp(&settings);
    settings.tm_lim = rbc_glpk_milliseconds(o->call);
    settings.out_frq = PROGRESS_MILLISECONDS;
    settings.out_dly = PROGRESS_MILLISECONDS;
    settings.tol_int = 1e-12;
    settings.tol_obj = 1e-15;
    settings.gmi_cuts = settings.mir_cuts = GLP_ON;
    settings.cb_func = watch_tree;
    settings.cb_info = o;
    int failure = glp_intopt(problem, &settings);
    int status = glp_mip_status(problem);
    if (status == GLP_OPT || status == GLP_FEAS)
        keep_point(o, problem);
    o->finished = !failure && (status == GLP_OPT || status == GLP_NOFEAS) && !o->lost_point;
}

/* The presolver stays off: it can ignore the time limit, loop for ever, or abort. */
static rbc_status consult(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)err;
    opinion *o = context;
    o->call = call;
    glp_mem_limit(MEGABYTES);
    glp_prob *problem = rbc_glpk_problem(o->linear);
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.meth = GLP_DUALP;
    settings.tm_lim = rbc_glpk_milliseconds(call);
    settings.out_frq = PROGRESS_MILLISECONDS;
    if (glp_simplex(problem, &settings) != 0)
        return RBC_OK;
    if (glp_get_status(problem) == GLP_OPT)
        branch(o, problem);
    else
        o->finished = glp_get_status(problem) == GLP_NOFEAS;
    return RBC_OK;
}

static bool has_configuration(const rbc_answer *answer)
{
    return answer->outcome == RBC_OPTIMAL || answer->outcome == RBC_FEASIBLE;
}

/* GLPK's tolerances accept shortfalls, so its point counts only after an exact recount. */
static rbc_verdict judge(const opinion *o, const rbc_task *task, const rbc_answer *answer,
                         rbc_wide *net)
{
    bool infeasible = answer->outcome == RBC_INFEASIBLE;
    if (!o->has_point)
        return o->finished && infeasible ? RBC_VERDICT_AGREES : RBC_VERDICT_INCONCLUSIVE;
    rbc_wide cost;
    if (rbc_recount(o->model, task->need, o->counts, net, &cost).kind != RBC_FAULT_NONE)
        return RBC_VERDICT_INCONCLUSIVE;
    rbc_wide claimed = answer->outcome == RBC_OPTIMAL ? answer->cost : answer->bound;
    if (cost <= task->budget && (infeasible || cost < claimed)) {
        bool rejected = task->reject && task->reject(task->reject_context, o->counts);
        return rejected ? RBC_VERDICT_INCONCLUSIVE : RBC_VERDICT_REFUTES;
    }
    bool same = infeasible || (has_configuration(answer) && cost == answer->cost);
    return o->finished && same ? RBC_VERDICT_AGREES : RBC_VERDICT_INCONCLUSIVE;
}

rbc_status rbc_glpk_verify(const rbc_model *model, const rbc_task *task, const rbc_answer *answer,
                           rbc_verdict *out, rbc_error *err)
{
    *out = RBC_VERDICT_INCONCLUSIVE;
    rbc_linear *linear;
    rbc_wide cap = has_configuration(answer) ? answer->cost : task->budget;
    rbc_status status = rbc_linear_create(model, task->need, cap, &linear, NULL, err);
    if (status != RBC_OK)
        return status == RBC_ERR_RANGE ? RBC_OK : status;

    opinion o = {.model = model, .linear = linear};
    o.counts = calloc(model->components + 1, sizeof *o.counts);
    rbc_wide *net = calloc(model->resources + 1, sizeof *net);
    if (o.counts && net) {
        rbc_limits limits = task->limits;
        if (limits.deadline == RBC_NEVER)
            limits.deadline = rbc_now() + DEFAULT_NANOSECONDS;
        /* If GLPK fails it has not finished, but a point that it found before still counts. */
        rbc_glpk_run(consult, &o, &limits, NULL);
        *out = judge(&o, task, answer, net);
    } else {
        status = rbc_no_memory(err);
    }
    free(net);
    free(o.counts);
    rbc_linear_destroy(linear);
    return status;
}

#include "search/exact/internal.h"

#include "search/exact/cost_cap.h"
#include "search/heuristics/primal.h"
#include "search/heuristics/repair.h"
#include "search/rational/rational_search.h"

#include <stdlib.h>

rbc_status rbc_exact_create(const rbc_model *model, rbc_exact **out, rbc_error *err)
{
    *out = NULL;
    rbc_exact *exact = calloc(1, sizeof *exact);
    if (!exact)
        return rbc_no_memory(err);
    rbc_status status = rbc_search_init(&exact->search, model, err);
    if (status != RBC_OK) {
        free(exact);
        return status;
    }
    *out = exact;
    return RBC_OK;
}

void rbc_exact_destroy(rbc_exact *exact)
{
    if (!exact)
        return;
    rbc_roots_clear(&exact->roots);
    rbc_search_clear(&exact->search);
    free(exact);
}

void rbc_exact_search(rbc_exact *exact, rbc_opening *opening, const void *context)
{
    rbc_search *search = &exact->search;
    if (!rbc_search_may_step(search))
        return;
    const rbc_problem *root = NULL;
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_SETUP);
    rbc_root_kind kind = rbc_roots_get(&exact->roots, search, &root);
    rbc_search_leave(search, outer);
    if (kind == RBC_ROOT_READY) {
        rbc_primal primal;
        rbc_primal_start(search, &primal, root);
        rbc_reuse reuse = opening(exact, root, context);
        if (rbc_search_may_step(search))
            rbc_cost_cap_search(search, root, &primal, reuse);
    }
    if (rbc_search_may_step(search))
        rbc_rational_search(search, root);
    if (root && rbc_search_reopen_uncountable(search)) /* presolve may have dropped its equals */
        rbc_rational_search(search, NULL);
    if (!search->found && rbc_search_may_step(search)) /* it gave up before any heuristic ran */
        rbc_repair_node(search, NULL);
}

static rbc_reuse enumerate_if_tiny(rbc_exact *exact, const rbc_problem *root, const void *context)
{
    (void)root, (void)context;
    rbc_projection *projection = rbc_roots_projection(&exact->roots, &exact->search);
    if (projection)
        rbc_projection_search(&exact->search, projection);
    return (rbc_reuse){rbc_roots_dual_cache(&exact->roots), &exact->roots.warm};
}

rbc_status rbc_exact_solve(rbc_exact *exact, const rbc_task *task, rbc_answer *answer,
                           rbc_error *err)
{
    rbc_search_begin(&exact->search, task, err);
    rbc_exact_search(exact, enumerate_if_tiny, NULL);
    return rbc_search_end(&exact->search, answer);
}

int64_t rbc_exact_work(const rbc_exact *exact)
{
    return exact->search.work;
}

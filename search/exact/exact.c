#include "search/exact/internal.h"

#include "search/exact/cost_cap.h"
#include "search/rational/rational_search.h"
#include "search/sparse/sparse_search.h"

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
    rbc_roots_free(&exact->roots);
    rbc_search_free(&exact->search);
    free(exact);
}

rbc_status rbc_exact_solve(rbc_exact *exact, const rbc_task *task, rbc_answer *answer,
                           rbc_error *err)
{
    rbc_search *search = &exact->search;
    rbc_search_begin(search, task, err);
    const rbc_problem *root = NULL;
    rbc_root_kind kind =
        search->stopped ? RBC_ROOT_FAILED : rbc_roots_get(&exact->roots, search, &root);
    rbc_projection *projection =
        kind == RBC_ROOT_DENSE ? rbc_roots_projection(&exact->roots, search) : NULL;
    if (projection)
        rbc_projection_search(search, projection);
    if (kind == RBC_ROOT_DENSE && !search->stopped)
        rbc_cost_cap_search(search, root, rbc_roots_dual_cache(&exact->roots));
    if (kind == RBC_ROOT_TOO_WIDE)
        rbc_sparse_search(search);
    else if (!rbc_search_halted(search))
        rbc_rational_search(search, root);
    return rbc_search_end(search, answer);
}

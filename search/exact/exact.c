#include "search/exact/internal.h"

#include "search/core/team.h"
#include "search/exact/cost_cap.h"
#include "search/exact/decomposition.h"
#include "search/heuristics/primal.h"
#include "search/heuristics/repair.h"
#include "search/rational/rational_search.h"

#include <stdlib.h>

/* The search of a part does its work on the account of the whole. */
typedef struct {
    rbc_search *whole;
    const rbc_search *part;
    int64_t charged, effort;
} part_account;

static bool part_must_stop(void *context)
{
    part_account *account = context;
    account->whole->work += account->part->work - account->charged;
    account->charged = account->part->work;
    return rbc_search_halted(account->whole) || account->charged >= account->effort;
}

static bool solve_part(rbc_search *search, const rbc_model *model, const rbc_clauses *clauses,
                       rbc_task *task, int64_t effort, rbc_answer *answer)
{
    rbc_exact *exact;
    /* What has a throughput has it already. */
    rbc_variant variant = {clauses, search->disabled | 1U << RBC_USE_THROUGHPUTS};
    rbc_status status = rbc_exact_create_variant(model, variant, &exact, NULL);
    if (status == RBC_OK) {
        rbc_search *part = &exact->search;
        part->thresholds = search->thresholds;
        part_account account = {search, part, 0, effort};
        task->gap = search->task->gap;
        task->seed = search->task->seed;
        task->max_steps = search->task->max_steps - search->steps;
        task->limits = (rbc_limits){RBC_NEVER, part_must_stop, &account};
        task->spare_threads =
            rbc_team_may_share(search) && !search->team ? search->task->spare_threads : NULL;
        status = rbc_exact_solve(exact, task, answer, NULL);
        part_must_stop(&account);
        search->steps += part->steps;
        search->stopped |=
            search->steps >= search->task->max_steps && answer->outcome != RBC_OPTIMAL;
        part->statistics.counts[RBC_INCUMBENTS] = 0;
        rbc_statistics_add(&search->statistics, &part->statistics);
        rbc_exact_destroy(exact);
    }
    search->arena.failed |= status == RBC_ERR_MEMORY;
    return status == RBC_OK;
}

static bool settle(rbc_search *search, int64_t *lower, int64_t *upper, bool is_guess)
{
    return rbc_settle_box(search, &((rbc_exact *)search)->amounts_lp, lower, upper, is_guess);
}

rbc_status rbc_exact_create(const rbc_model *model, rbc_exact **out, rbc_error *err)
{
    return rbc_exact_create_variant(model, (rbc_variant){0}, out, err);
}

rbc_status rbc_exact_create_variant(const rbc_model *model, rbc_variant variant, rbc_exact **out,
                                    rbc_error *err)
{
    *out = NULL;
    rbc_exact *exact = calloc(1, sizeof *exact);
    if (!exact)
        return rbc_no_memory(err);
    rbc_status status = rbc_search_init_variant(&exact->search, model, variant, err);
    if (status != RBC_OK) {
        free(exact);
        return status;
    }
    exact->search.search_parts = rbc_search_parts;
    exact->search.solve_part = solve_part;
    exact->search.settle = settle;
    memcpy(exact->untrained, exact->search.tuning.parameters, sizeof exact->untrained);
    *out = exact;
    return RBC_OK;
}

void rbc_exact_destroy(rbc_exact *exact)
{
    if (!exact)
        return;
    rbc_roots_clear(&exact->roots);
    rbc_amounts_lp_clear(&exact->amounts_lp);
    rbc_search_clear(&exact->search);
    free(exact);
}

/* With nothing whole, there is only one point. */
static void solve_lp(rbc_search *search)
{
    int64_t *lower = RBC_TAKE(&search->arena, int64_t, search->program.columns);
    int64_t *upper = RBC_TAKE(&search->arena, int64_t, search->program.columns);
    if (rbc_search_step(search) && settle(search, lower, upper, false))
        rbc_search_exclude(search, search->found ? search->best_cost : search->wanted);
}

void rbc_exact_search(rbc_exact *exact, rbc_opening *opening, const void *context)
{
    rbc_search *search = &exact->search;
    if (!rbc_search_may_step(search))
        return;
    if (search->program.has_divisible && search->program.component_columns == 0) {
        solve_lp(search);
        return;
    }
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
    rbc_team_end(search);
}

static rbc_reuse enumerate_if_tiny(rbc_exact *exact, const rbc_problem *root, const void *context)
{
    (void)root, (void)context;
    rbc_projection *projection = rbc_roots_projection(&exact->roots, &exact->search);
    if (projection && rbc_search_may(&exact->search, RBC_USE_PROJECTION))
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

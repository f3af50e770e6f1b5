#include "search/packing/packer.h"

#include "rbc/model/configuration.h"
#include "search/audit.h"
#include "search/exact/exact.h"

#include <assert.h>

enum {
    WORK_BETWEEN_POLLS = 100000,
    WORK_PER_SEARCH = 5000, /* to compile a model, beside so much for each entry */
    WORK_PER_ENTRY = 60,
    COMPLETION_EFFORT = 2000000 /* a fleet with most of its units given is an easy problem */
};

rbc_status rbc_packer_init(rbc_packer *packer, const rbc_packing_demand *demand,
                           const rbc_task *task, rbc_error *err)
{
    *packer = (rbc_packer){.demand = demand,
                           .task = task,
                           .err = err,
                           .random = {task->seed},
                           .wanted = task->budget,
                           .work_limit = INT64_MAX,
                           .next_poll = WORK_BETWEEN_POLLS};
    RBC_TRY(rbc_packing_instance_init(&packer->instance, demand, &packer->arena, err));
    packer->counts = RBC_TAKE(&packer->arena, int64_t, packer->instance.side.components);
    return packer->counts ? RBC_OK : rbc_no_memory(err);
}

void rbc_packer_clear(rbc_packer *packer)
{
    rbc_arena_clear(&packer->arena);
    rbc_loads_clear(&packer->pool);
    rbc_loads_clear(&packer->basis);
    rbc_loads_clear(&packer->plan);
    rbc_loads_clear(&packer->trimmed);
}

/* `running` is the work of a search that is under way, and `master` how it stands, or NULL. */
static bool poll_limits(rbc_packer *packer, int64_t running, const rbc_cost_bounds *master)
{
    bool is_ahead = master && master->found;
    if (packer->task->bounds)
        *packer->task->bounds = (rbc_cost_bounds){
            packer->found || is_ahead, is_ahead ? master->cost : packer->cost, packer->bound};
    packer->next_poll = packer->work + WORK_BETWEEN_POLLS;
    packer->stopped = packer->stopped || packer->work + running > packer->work_limit ||
                      rbc_limits_reached(&packer->task->limits);
    return packer->stopped;
}

bool rbc_packer_halted(rbc_packer *packer)
{
    if (packer->status == RBC_OK &&
        (packer->arena.failed || packer->pool.failed || packer->basis.failed ||
         packer->plan.failed || packer->trimmed.failed))
        packer->status = rbc_no_memory(packer->err);
    if (packer->status != RBC_OK || packer->bound > packer->wanted ||
        packer->bound == RBC_NO_BUDGET)
        return true;
    return packer->work >= packer->next_poll ? poll_limits(packer, 0, NULL) : packer->stopped;
}

void rbc_packer_exclude(rbc_packer *packer, rbc_wide cost)
{
    if (cost >= packer->bound)
        packer->bound = cost == RBC_NO_BUDGET ? cost : cost + 1;
}

typedef struct {
    rbc_packer *packer;
    const rbc_exact *exact;
    int64_t effort;
    rbc_cost_bounds bounds;
} watch;

static bool is_over(void *context)
{
    watch *w = context;
    int64_t work = rbc_exact_work(w->exact);
    return poll_limits(w->packer, work, &w->bounds) || work > w->effort;
}

static rbc_status run_exact(rbc_packer *packer, rbc_exact *exact, const rbc_editor *model,
                            rbc_subtask subtask, rbc_answer *answer)
{
    watch w = {packer, exact, .effort = subtask.effort};
    const rbc_task *outer = packer->task;
    rbc_task task = {.need = model->need,
                     .budget = subtask.budget,
                     .max_steps = subtask.steps > 0 ? subtask.steps : RBC_UNLIMITED,
                     .seed = outer->seed,
                     .limits = {RBC_NEVER, is_over, &w},
                     .advice.start = subtask.start,
                     .statistics = outer->statistics};
    if (subtask.is_master) {
        task.gap = outer->gap;
        task.bounds = &w.bounds;
        task.spare_threads = outer->spare_threads;
    }
    RBC_TRY(rbc_exact_solve(exact, &task, answer, packer->err));
    RBC_TRY(rbc_accept(&model->model, &task, answer, model->net, packer->err));
    packer->work += rbc_exact_work(exact) + WORK_PER_SEARCH +
                    WORK_PER_ENTRY * (int64_t)model->model.start[model->model.components];
    packer->steps += answer->steps;
    return RBC_OK;
}

rbc_answer rbc_packer_search(rbc_packer *packer, const rbc_editor *model, rbc_subtask subtask)
{
    rbc_answer unknown = {.outcome = RBC_UNKNOWN, .counts = model->counts}, answer = unknown;
    rbc_exact *exact = NULL;
    if (packer->status == RBC_OK)
        packer->status = rbc_exact_create(&model->model, &exact, packer->err);
    if (packer->status == RBC_OK)
        packer->status = run_exact(packer, exact, model, subtask, &answer);
    rbc_exact_destroy(exact);
    return packer->status == RBC_OK ? answer : unknown;
}

/* Adds the units of one load to `trimmed`, with no more than is `left`, each in the cheapest type
 * that will do. Units that this leaves empty are dropped. */
static void trim_load(rbc_packer *packer, const rbc_loads *plan, int32_t index, int64_t *left,
                      rbc_portion *kept)
{
    const rbc_packing_instance *in = &packer->instance;
    const rbc_portion *portions = rbc_portions_of(plan, index);
    for (int64_t units = plan->of[index].units, alike; units > 0; units -= alike) {
        int64_t used[RBC_MAX_DIMENSIONS];
        memset(used, 0, sizeof *used * in->dimensions);
        int32_t length = 0;
        alike = units;
        for (int32_t e = 0; e < plan->of[index].length; e++) {
            int32_t k = portions[e].kind;
            int64_t count = portions[e].count < left[k] ? portions[e].count : left[k];
            if (count == 0)
                continue;
            kept[length++] = (rbc_portion){k, count};
            alike = left[k] / count < alike ? left[k] / count : alike;
            rbc_take_room(in, k, -count, used);
        }
        if (length == 0)
            return;
        for (int32_t e = 0; e < length; e++)
            left[kept[e].kind] -= alike * kept[e].count;
        int32_t type = rbc_cheapest_holder(in, plan->of[index].type, used);
        rbc_loads_add_portions(&packer->trimmed, type, kept, length, alike);
        rbc_loads_add_portions(&packer->pool, type, kept, length, 1);
        packer->work += 40 * length + 2 * type;
    }
}

/* Returns whether the plan holds every item. */
static bool trim_plan(rbc_packer *packer, const rbc_loads *plan)
{
    const rbc_packing_instance *in = &packer->instance;
    int64_t *left = RBC_COPY(&packer->arena, in->wanted, in->kinds);
    rbc_portion *kept = RBC_TAKE(&packer->arena, rbc_portion, in->kinds);
    if (!left || !kept)
        return false;
    rbc_loads_reset(&packer->trimmed);
    for (int32_t index = 0; index < plan->count; index++)
        trim_load(packer, plan, index, left, kept);
    for (int32_t k = 0; k < in->kinds; k++)
        if (left[k] > 0)
            return false;
    return !packer->trimmed.failed;
}

/* Keeps `fleet` for the trimmed plan if it is valid and the best. Returns whether it is valid. */
static bool try_fleet(rbc_packer *packer, const rbc_editor *side, const int64_t *fleet,
                      bool *is_best)
{
    rbc_wide cost;
    if (rbc_recount(&side->model, side->need, fleet, side->net, &cost).kind != RBC_FAULT_NONE)
        return false;
    if (cost > packer->task->budget || (packer->found && cost >= packer->cost))
        return true;
    memcpy(packer->counts, fleet, sizeof *fleet * side->model.components);
    packer->found = *is_best = true;
    packer->cost = cost;
    packer->wanted = rbc_highest_wanted(cost, packer->task->gap);
    packer->next_poll = packer->work;
    return true;
}

/* Returns whether the trimmed plan is the best now. */
static bool complete_fleet(rbc_packer *packer, const int64_t *fleet)
{
    const rbc_packing_instance *in = &packer->instance;
    int32_t types = in->side.components;
    rbc_editor side = {.model = in->side,
                       .need = in->need,
                       .net = RBC_TAKE(&packer->arena, rbc_wide, in->side.resources),
                       .counts = RBC_TAKE(&packer->arena, int64_t, types)};
    int64_t *least = RBC_TAKE_ZEROS(&packer->arena, int64_t, types);
    if (!side.counts || !least || !side.net)
        return false;
    for (int32_t index = 0; index < packer->trimmed.count; index++)
        least[packer->trimmed.of[index].type] += packer->trimmed.of[index].units;
    for (int32_t t = 0; t < types; t++)
        least[t] = least[t] > in->side.min[t] ? least[t] : in->side.min[t];
    side.model.min = least;
    bool is_best = false;
    if (fleet)
        try_fleet(packer, &side, fleet, &is_best);
    /* Only a price break can make more units cheaper. */
    if (try_fleet(packer, &side, least, &is_best) && !in->side.rules)
        return is_best;
    rbc_subtask subtask = {packer->found ? packer->cost - 1 : packer->wanted,
                           .effort = COMPLETION_EFFORT + packer->work / 4};
    if (subtask.budget >= 0 &&
        rbc_outcome_has_counts(rbc_packer_search(packer, &side, subtask).outcome))
        try_fleet(packer, &side, side.counts, &is_best);
    return is_best;
}

void rbc_packer_offer(rbc_packer *packer, const rbc_loads *plan, const int64_t *fleet)
{
    if (plan->failed && packer->status == RBC_OK)
        packer->status = rbc_no_memory(packer->err);
    rbc_arena_mark mark = packer->arena.at;
    if (packer->status == RBC_OK && trim_plan(packer, plan) && complete_fleet(packer, fleet)) {
        assert(packer->cost >= packer->bound);
        rbc_loads former = packer->plan;
        packer->plan = packer->trimmed;
        packer->trimmed = former;
    }
    rbc_arena_release(&packer->arena, mark);
}

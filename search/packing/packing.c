#include "search/packing/packing.h"

#include "engine/questions/packing_reason.h"
#include "search/packing/placement.h"
#include "search/packing/strategy.h"

rbc_status rbc_packing_check(const rbc_options *settings, rbc_error *err)
{
    if (settings->method != RBC_METHOD_EXACT)
        return rbc_fail(err, RBC_ERR_INPUT, "items need the method exact");
    const char *option = settings->what_if.idle.count > 0     ? "idle"
                         : settings->what_if.fixed.count > 0  ? "fixed"
                         : settings->verify                   ? "verify"
                         : settings->top > 0                  ? "top"
                         : settings->maximize >= 0            ? "maximize"
                         : settings->order != RBC_ORDER_CASES ? "order"
                                                              : NULL;
    return option ? rbc_fail(err, RBC_ERR_INPUT, "%s cannot be used with items", option) : RBC_OK;
}

/* A demand, taken apart into its items and the rest. */
typedef struct {
    rbc_packing_demand view;
    rbc_demand *pooled; /* the rest, with every limit moved by what the items add or take up */
    rbc_arena arena;
    rbc_wide *need;
    int64_t *wanted;
    bool has_need[RBC_MAX_DIMENSIONS];
} parts;

static bool move_limits(rbc_demand *demand, int32_t resource, rbc_number by)
{
    return rbc_number_add(demand->amounts[resource], by, &demand->amounts[resource]) &&
           (!rbc_demand_limits(demand, resource) ||
            rbc_number_add(demand->at_most[resource], by, &demand->at_most[resource]));
}

static rbc_status pool_items(parts *p, const rbc_demand *demand, rbc_error *err)
{
    const rbc_items *items = demand->catalog->items;
    int64_t total = 0;
    for (int32_t i = 0; i < items->count; i++) {
        rbc_wide count;
        if (!rbc_number_units_up(demand->amounts[items->first + i], rbc_number_whole(1), &count) ||
            count > RBC_MOST_PLACED - total)
            return rbc_fail(err, RBC_ERR_RANGE, "too many items to place: the limit is 10^12");
        total += p->wanted[i] = count > 0 ? (int64_t)count : 0;
    }
    bool fits = true;
    for (int32_t i = 0; fits && i < items->count; i++)
        fits = move_limits(p->pooled, items->first + i, rbc_number_whole(-p->wanted[i]));
    for (int32_t d = 0; fits && d < items->dimensions; d++) {
        rbc_number taken;
        p->has_need[d] = demand->amounts[items->resource[d]].numerator > 0;
        fits = rbc_items_take(demand, items->resource[d], &taken) &&
               move_limits(p->pooled, items->resource[d], taken);
    }
    return fits ? RBC_OK : rbc_fail(err, RBC_ERR_RANGE, "the items' sums have too many digits");
}

/* Needs clearing even if it fails. */
static rbc_status take_apart(parts *p, const rbc_packing *packing, rbc_error *err)
{
    const rbc_catalog *catalog = packing->demand->catalog;
    const rbc_model *model = packing->scenario->model;
    *p = (parts){0};
    p->need = RBC_TAKE_ZEROS(&p->arena, rbc_wide, model->resources);
    p->wanted = RBC_TAKE_ZEROS(&p->arena, int64_t, catalog->items->count);
    p->view = (rbc_packing_demand){catalog, model, p->need, p->wanted, p->has_need};
    rbc_status status =
        p->need && p->wanted ? rbc_demand_create(catalog, &p->pooled, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = rbc_demand_copy(p->pooled, packing->demand, err);
    if (status == RBC_OK)
        status = pool_items(p, packing->demand, err);
    if (status != RBC_OK)
        return status;
    rbc_model unlimited = *model;
    unlimited.resources -= packing->demand->limit_count;
    rbc_scenario scenario = *packing->scenario;
    scenario.model = &unlimited;
    return rbc_scenario_need(&scenario, p->pooled, p->need, err);
}

static void clear_parts(parts *p)
{
    rbc_demand_destroy(p->pooled);
    rbc_arena_clear(&p->arena);
}

static void read_answer(const rbc_packer *packer, int32_t components, rbc_answer *answer)
{
    const rbc_packing_instance *in = &packer->instance;
    answer->steps = packer->steps;
    answer->bound = packer->bound;
    if (!packer->found) {
        bool is_proved = packer->bound > packer->task->budget || packer->bound == RBC_NO_BUDGET;
        answer->outcome = is_proved ? RBC_INFEASIBLE : RBC_UNKNOWN;
        return;
    }
    for (int32_t j = 0; j < components; j++)
        answer->counts[j] = in->type_of[j] < 0 ? 0 : packer->counts[in->type_of[j]];
    answer->cost = packer->cost;
    answer->outcome = packer->bound >= packer->cost ? RBC_OPTIMAL : RBC_FEASIBLE;
}

/* The searches inside have timed their own phases. The rest of the time is the packing's. */
static void record_statistics(const rbc_packer *packer, int64_t nanoseconds)
{
    rbc_statistics *statistics = packer->task->statistics;
    statistics->algorithms |= 1U << RBC_COLUMN_GENERATION;
    statistics->counts[RBC_LOADS] += packer->pool.count;
    for (int phase = 0; phase < RBC_PHASE_COUNT; phase++)
        nanoseconds -= statistics->nanoseconds[phase];
    statistics->nanoseconds[RBC_PHASE_SEARCH] += nanoseconds > 0 ? nanoseconds : 0;
}

static rbc_status search(const rbc_packing *packing, const parts *p, rbc_packer *packer,
                         rbc_answer *answer, rbc_result **out, rbc_error *err)
{
    if (packing->most_work > 0)
        packer->work_limit = packing->most_work;
    rbc_take_advice(packer, &packing->advice);
    answer->obstacle = rbc_packer_run(packer);
    if (packer->status != RBC_OK)
        return packer->status;
    if (packer->found && packer->bound > packer->cost)
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "a packing is cheaper than its bound; this is a bug in rbc");
    read_answer(packer, p->view.model->components, answer);
    rbc_status status = rbc_result_create(packing->scenario, answer, out, err);
    if (status == RBC_OK && packer->found)
        status = rbc_place_items(packer, *out, err);
    if (status == RBC_OK && packer->found)
        status = rbc_audit_placement(&p->view, answer, *out, err);
    rbc_packing_lessons *lessons = packing->lessons;
    if (status != RBC_OK || !lessons)
        return status;
    lessons->work = packer->work;
    return rbc_name_basis(packer, &lessons->loads, &lessons->count, err);
}

rbc_status rbc_pack(const rbc_packing *packing, const rbc_task *task, rbc_answer *answer,
                    rbc_result **out, rbc_error *err)
{
    *out = NULL;
    *answer = (rbc_answer){.outcome = RBC_UNKNOWN, .counts = answer->counts};
    int64_t began = rbc_now();
    parts p;
    rbc_packer packer = {0};
    rbc_status status = take_apart(&p, packing, err);
    if (status == RBC_OK)
        status = rbc_packer_init(&packer, &p.view, task, err);
    if (status == RBC_OK)
        status = search(packing, &p, &packer, answer, out, err);
    if (status == RBC_OK && task->statistics)
        record_statistics(&packer, rbc_now() - began);
    if (status == RBC_OK && answer->outcome == RBC_INFEASIBLE && packing->settings->reason)
        status =
            rbc_packing_reason(packing->scenario, &p.view, p.pooled, task, &(*out)->reason, err);
    rbc_packer_clear(&packer);
    clear_parts(&p);
    if (status != RBC_OK) {
        rbc_result_free(*out);
        *out = NULL;
    }
    return status;
}

#include "engine/solve/posed.h"

#include "engine/solve/features.h"
#include "engine/solve/trial_box.h"
#include "rbc/model/blend.h"
#include "search/audit.h"

#include <stdlib.h>

typedef struct rbc_shape {
    rbc_arena memory;
    rbc_editor editor;
    rbc_searcher searcher;
    const rbc_ratio *ratios;
    int32_t ratio_count;
} shape;

static void destroy_shape(shape *old)
{
    if (!old)
        return;
    rbc_searcher_clear(&old->searcher);
    rbc_arena_clear(&old->memory);
    free(old);
}

static void use_searcher(rbc_posed *posed, rbc_searcher *searcher)
{
    posed->searcher = searcher;
    posed->model = searcher->model;
}

void rbc_posed_forget(rbc_posed *posed)
{
    for (int place = 0; place < RBC_KEPT_SHAPES; place++) {
        destroy_shape(posed->shapes[place]);
        posed->shapes[place] = NULL;
    }
    rbc_searcher_clear(&posed->unlimited);
    use_searcher(posed, &posed->unlimited);
}

void rbc_posed_clear(rbc_posed *posed)
{
    rbc_posed_forget(posed);
    rbc_arena_clear(&posed->answer_memory);
    rbc_arena_clear(&posed->memory);
    *posed = (rbc_posed){0};
}

rbc_status rbc_posed_init(rbc_posed *posed, const rbc_catalog *catalog, const rbc_what_if *what_if,
                          rbc_error *err)
{
    *posed = (rbc_posed){.catalog = catalog};
    rbc_arena *memory = &posed->memory;
    rbc_status status = rbc_scenario_init(&posed->scenario, memory, catalog, what_if, err);
    posed->need_room = posed->scenario.model->resources + catalog->model.resources + 1;
    posed->need = RBC_TAKE_ZEROS(memory, rbc_wide, posed->need_room);
    posed->answer.counts = RBC_TAKE_ZEROS(memory, int64_t, catalog->model.components);
    if (posed->scenario.continuous)
        posed->plain_need = RBC_TAKE(memory, rbc_wide, catalog->model.resources);
    posed->unlimited.model = posed->scenario.model;
    use_searcher(posed, &posed->unlimited);
    if (memory->failed)
        status = rbc_no_memory(err);
    if (status != RBC_OK)
        rbc_posed_clear(posed);
    return status;
}

void rbc_posed_set_trainer(rbc_posed *posed, rbc_trainer trainer)
{
    posed->trainer = trainer;
    posed->unlimited.is_trained = false;
    for (int place = 0; place < RBC_KEPT_SHAPES && posed->shapes[place]; place++)
        posed->shapes[place]->searcher.is_trained = false;
}

rbc_status rbc_posed_prepare(rbc_posed *posed, rbc_error *err)
{
    rbc_searcher *searcher = posed->searcher;
    searcher->method = posed->method;
    if (posed->catalog->items)
        return RBC_OK; /* a packing searches other models than this one */
    RBC_TRY(rbc_searcher_prepare(searcher, err));
    if (!posed->trainer.train || searcher->is_trained || !searcher->exact)
        return RBC_OK;
    searcher->is_trained = true;
    /* A what-if has other margins, and perhaps other columns. */
    if (posed->scenario.model == &posed->catalog->model && !rbc_posed_has_ratios(posed))
        posed->trainer.train(posed->trainer.context, searcher->exact);
    return RBC_OK;
}

static bool is_same_ratio(const rbc_ratio *a, const rbc_ratio *b)
{
    return a->resource == b->resource && a->per == b->per && a->side == b->side &&
           rbc_number_compare(a->value, b->value) == 0;
}

/* Whether the demand has just the limited resources and the ratios that the shape has rows for. */
static bool serves(const shape *kept, const rbc_demand *demand)
{
    if (!kept || kept->ratio_count != demand->ratio_count)
        return false;
    const rbc_model *model = &kept->editor.model;
    int32_t first = kept->editor.base->resources, end = model->resources - kept->ratio_count;
    bool same = end - first == demand->limit_count;
    for (int32_t row = first; same && row < end; row++)
        same = rbc_demand_limits(demand, model->labels[row].resource);
    for (int32_t k = 0; same && k < kept->ratio_count; k++)
        same = is_same_ratio(&kept->ratios[k], &demand->ratios[k]);
    return same;
}

static rbc_status make_shape(const rbc_scenario *scenario, const rbc_demand *demand, shape **out,
                             rbc_error *err)
{
    shape *made = calloc(1, sizeof *made);
    if (!made)
        return rbc_no_memory(err);
    rbc_added_rows added = {.limits = demand};
    rbc_status status = RBC_OK;
    made->searcher.model = &made->editor.model;
    if ((made->ratio_count = demand->ratio_count) > 0) {
        made->ratios = RBC_COPY(&made->memory, demand->ratios, demand->ratio_count);
        status = made->ratios ? rbc_ratio_rows(demand, scenario->grain, &made->memory, &added, err)
                              : rbc_no_memory(err);
    }
    if (status == RBC_OK)
        status = rbc_editor_copy(&made->editor, &made->memory, scenario->model, added, err);
    if (status == RBC_OK)
        *out = made;
    else
        destroy_shape(made);
    return status;
}

static rbc_status use_shape(rbc_posed *posed, const rbc_demand *demand, rbc_error *err)
{
    shape **shapes = posed->shapes;
    int place = 0;
    while (place + 1 < RBC_KEPT_SHAPES && !serves(shapes[place], demand))
        place++;
    shape *chosen = shapes[place];
    if (!serves(chosen, demand)) {
        RBC_TRY(make_shape(&posed->scenario, demand, &chosen, err));
        destroy_shape(shapes[place]);
    }
    for (; place > 0; place--)
        shapes[place] = shapes[place - 1];
    shapes[0] = chosen;
    use_searcher(posed, &chosen->searcher);
    return RBC_OK;
}

static rbc_status fit_units(rbc_posed *posed, const rbc_demand *demand, rbc_error *err)
{
    bool changed;
    rbc_status status = rbc_scenario_fit(&posed->scenario, demand, &changed, err);
    if (changed)
        rbc_posed_forget(posed);
    return status == RBC_OK ? rbc_demand_scale(demand, posed->plain_need, err) : status;
}

/* A ratio's row holds the other way round where what it is per is negative. */
static rbc_status check_ratio(const rbc_scenario *scenario, const rbc_demand *demand,
                              const rbc_ratio *ratio, rbc_error *err)
{
    const char *name = demand->catalog->resource_names[ratio->resource];
    const char *per = demand->catalog->resource_names[ratio->per];
    if (demand->amounts[ratio->per].numerator < 0)
        return rbc_fail(
            err, RBC_ERR_INPUT,
            "'%.100s/%.100s' has no meaning, since the net amount of '%.100s' may be negative",
            name, per, per);
    if (scenario->idles && scenario->fixed[ratio->resource] != scenario->fixed[ratio->per])
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--fixed must name both resources of '%.100s/%.100s', or neither", name,
                        per);
    return RBC_OK;
}

static rbc_status prepare_ratios(rbc_posed *posed, const rbc_demand *demand, rbc_error *err)
{
    unsigned features = rbc_features_of(posed->catalog, NULL, RBC_ORDER_CASES) | RBC_WITH_BLEND;
    RBC_TRY(rbc_features_check(posed->method, features, err));
    for (int32_t k = 0; k < demand->ratio_count; k++)
        RBC_TRY(check_ratio(&posed->scenario, demand, &demand->ratios[k], err));
    size_t first = (size_t)posed->scenario.model->resources + demand->limit_count;
    if (first + demand->ratio_count > posed->need_room) {
        rbc_wide *need = RBC_TAKE_ZEROS(&posed->memory, rbc_wide,
                                        2 * (first + demand->ratio_count) + posed->need_room);
        if (!need)
            return rbc_no_memory(err);
        posed->need = need;
        posed->need_room += 2 * (first + demand->ratio_count);
    }
    memset(posed->need + first, 0, demand->ratio_count * sizeof *posed->need);
    return RBC_OK;
}

rbc_status rbc_pose(rbc_posed *posed, const rbc_demand *demand, rbc_error *err)
{
    const rbc_scenario *scenario = &posed->scenario;
    if (demand->catalog != posed->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
    posed->demand = demand;
    posed->floor = rbc_catalog_needs_floor(posed->catalog) ? RBC_NO_FLOOR : 0;
    if (posed->answer_memory.first || posed->answer_memory.failed)
        rbc_arena_clear(&posed->answer_memory);
    use_searcher(posed, &posed->unlimited);
    if (demand->ratio_count > 0)
        RBC_TRY(prepare_ratios(posed, demand, err));
    if (scenario->continuous)
        RBC_TRY(fit_units(posed, demand, err));
    if (scenario->what_if->max_count != RBC_UNLIMITED)
        posed->need[posed->catalog->model.resources] =
            -(rbc_wide)scenario->what_if->max_count * scenario->common_grain;
    RBC_TRY(rbc_demand_scale_in(demand, scenario->units, posed->need, err));
    if (demand->limit_count + demand->ratio_count == 0)
        return RBC_OK;
    rbc_wide *limits = posed->need + scenario->model->resources;
    RBC_TRY(rbc_demand_scale_limits(demand, scenario->units, limits, err));
    return use_shape(posed, demand, err);
}

rbc_status rbc_posed_find_floor(rbc_posed *posed, const rbc_task *task, rbc_error *err)
{
    if (posed->floor != RBC_NO_FLOOR)
        return RBC_OK;
    posed->answer = (rbc_answer){.outcome = RBC_UNKNOWN, .counts = posed->answer.counts};
    return rbc_find_floor(posed->model, task, posed->need, &posed->floor, &posed->answer.outcome,
                          err);
}

rbc_status rbc_posed_solve(rbc_posed *posed, const rbc_task *task, rbc_error *err)
{
    rbc_answer *answer = &posed->answer;
    RBC_TRY(rbc_posed_prepare(posed, err));
    RBC_TRY(rbc_posed_find_floor(posed, task, err));
    if (posed->floor == RBC_NO_FLOOR)
        return RBC_OK;
    if (rbc_wants_trial_box(posed->catalog, posed->model))
        return rbc_search_in_trial_box(posed->method, posed->model, posed->catalog->origin->part,
                                       task, answer, err);
    RBC_TRY(rbc_searcher_run(posed->searcher, task, answer, err));
    if (posed->scenario.idles && rbc_outcome_has_counts(answer->outcome))
        return rbc_find_levels(posed->model, task, answer, err);
    return RBC_OK;
}

bool rbc_posed_cost(const rbc_posed *posed, rbc_wide cost, rbc_number *out)
{
    const rbc_origin *origin = posed->catalog->origin;
    if (posed->floor == RBC_NO_FLOOR || !rbc_wide_add(cost, posed->floor, &cost))
        return false;
    rbc_number signed_cost = rbc_number_whole(origin && origin->maximizing ? -cost : cost);
    return rbc_number_multiply(signed_cost, posed->scenario.price_unit, out) &&
           (!origin || rbc_number_add(*out, origin->constant, out));
}

bool rbc_posed_amount(const rbc_posed *posed, int32_t resource, rbc_wide amount, rbc_number *out)
{
    return rbc_number_multiply(rbc_number_whole(amount), posed->scenario.units[resource], out);
}

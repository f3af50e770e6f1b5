#include "engine/solve/posed.h"

#include "search/audit.h"

#include <stdlib.h>

typedef struct rbc_shape {
    rbc_arena memory;
    rbc_editor editor;
    rbc_searcher searcher;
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
    posed->need = RBC_TAKE_ZEROS(memory, rbc_wide, rbc_most_rows(&catalog->model) + 1);
    posed->answer.counts = RBC_TAKE_ZEROS(memory, int64_t, catalog->model.components);
    if (posed->scenario.idles)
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
    if (posed->scenario.model == &posed->catalog->model)
        posed->trainer.train(posed->trainer.context, searcher->exact);
    return RBC_OK;
}

/* Whether the demand limits just the resources that the shape has rows for. */
static bool serves(const shape *kept, const rbc_demand *demand)
{
    if (!kept)
        return false;
    const rbc_model *model = &kept->editor.model;
    int32_t first = kept->editor.base->resources;
    bool same = model->resources - first == demand->limit_count;
    for (int32_t row = first; same && row < model->resources; row++)
        same = rbc_demand_limits(demand, model->labels[row].resource);
    return same;
}

/* NULL without memory. */
static shape *make_shape(const rbc_model *base, const rbc_demand *demand)
{
    shape *made = calloc(1, sizeof *made);
    rbc_added_rows added = {.limits = demand};
    if (!made || rbc_editor_copy(&made->editor, &made->memory, base, added, NULL) != RBC_OK) {
        destroy_shape(made);
        return NULL;
    }
    made->searcher.model = &made->editor.model;
    return made;
}

static rbc_status use_shape(rbc_posed *posed, const rbc_demand *demand, rbc_error *err)
{
    shape **shapes = posed->shapes;
    int place = 0;
    while (place + 1 < RBC_KEPT_SHAPES && !serves(shapes[place], demand))
        place++;
    if (!serves(shapes[place], demand)) {
        destroy_shape(shapes[place]);
        shapes[place] = make_shape(posed->scenario.model, demand);
    }
    shape *chosen = shapes[place];
    if (!chosen)
        return rbc_no_memory(err);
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

rbc_status rbc_pose(rbc_posed *posed, const rbc_demand *demand, rbc_error *err)
{
    const rbc_scenario *scenario = &posed->scenario;
    if (demand->catalog != posed->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
    posed->demand = demand;
    if (posed->answer_memory.first || posed->answer_memory.failed)
        rbc_arena_clear(&posed->answer_memory);
    use_searcher(posed, &posed->unlimited);
    if (scenario->idles)
        RBC_TRY(fit_units(posed, demand, err));
    if (scenario->what_if->max_count != RBC_UNLIMITED)
        posed->need[posed->catalog->model.resources] = -scenario->what_if->max_count;
    RBC_TRY(rbc_demand_scale_in(demand, scenario->units, posed->need, err));
    if (demand->limit_count == 0)
        return RBC_OK;
    rbc_wide *limits = posed->need + scenario->model->resources;
    RBC_TRY(rbc_demand_scale_limits(demand, scenario->units, limits, err));
    return use_shape(posed, demand, err);
}

rbc_status rbc_posed_solve(rbc_posed *posed, const rbc_task *task, rbc_error *err)
{
    rbc_answer *answer = &posed->answer;
    RBC_TRY(rbc_posed_prepare(posed, err));
    RBC_TRY(rbc_searcher_run(posed->searcher, task, answer, err));
    if (posed->scenario.idles && rbc_outcome_has_counts(answer->outcome))
        return rbc_find_levels(posed->model, task, answer, err);
    return RBC_OK;
}

bool rbc_posed_cost(const rbc_posed *posed, rbc_wide cost, rbc_number *out)
{
    const rbc_origin *origin = posed->catalog->origin;
    rbc_number signed_cost = rbc_number_whole(origin && origin->maximizing ? -cost : cost);
    return rbc_number_multiply(signed_cost, posed->scenario.price_unit, out) &&
           (!origin || rbc_number_add(*out, origin->constant, out));
}

bool rbc_posed_amount(const rbc_posed *posed, int32_t resource, rbc_wide amount, rbc_number *out)
{
    return rbc_number_multiply(rbc_number_whole(amount), posed->scenario.units[resource], out);
}

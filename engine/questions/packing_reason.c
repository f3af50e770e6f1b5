#include "engine/questions/packing_reason.h"

#include "engine/questions/prose.h"
#include "search/packing/strategy.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NAMED = 5 }; /* items that fit nowhere */

static const char *item_name(const rbc_catalog *catalog, int32_t item)
{
    return catalog->resource_names[catalog->items->first + item];
}

/* The first component that has room for the item, and is not ruled out by `max`; or -1. */
static int32_t find_holder(const rbc_catalog *catalog, int32_t item, const int64_t *max)
{
    const rbc_items *items = catalog->items;
    for (int32_t j = 0; j < catalog->model.components; j++) {
        bool fits = !max || max[j] > 0;
        for (int32_t d = 0; fits && d < items->dimensions; d++)
            fits = rbc_item_size(items, item)[d] <= rbc_items_capacity(catalog, j, d);
        if (fits)
            return j;
    }
    return -1;
}

static rbc_number largest_amount(const rbc_catalog *catalog, int32_t resource)
{
    const rbc_model *model = &catalog->model;
    int32_t best = -1;
    for (int32_t e = 0; e < model->start[model->components]; e++)
        if (model->resource[e] == resource &&
            model->amount[e] > (best < 0 ? 0 : model->amount[best]))
            best = e;
    return best < 0 ? rbc_number_whole(0) : rbc_catalog_amount(catalog, best);
}

static void describe_size(const rbc_catalog *catalog, int32_t item, rbc_text *text)
{
    const rbc_items *items = catalog->items;
    rbc_prose_list sizes = {0};
    char takes[RBC_NUMBER_TEXT], has[RBC_NUMBER_TEXT];
    for (int32_t d = 0; d < items->dimensions; d++) {
        const char *name = catalog->resource_names[items->resource[d]];
        rbc_number size = {0, 1}, largest = largest_amount(catalog, items->resource[d]);
        rbc_number_multiply(rbc_number_whole(rbc_item_size(items, item)[d]), items->unit[d], &size);
        if (rbc_number_compare(size, largest) > 0) {
            rbc_text_print(text, "it takes %s of '%s', and none has more than %s",
                           rbc_number_format(size, takes), name, rbc_number_format(largest, has));
            rbc_text_clear(&sizes.items);
            return;
        }
        if (size.numerator > 0)
            rbc_text_print(rbc_prose_item(&sizes), "%s of '%s'", rbc_number_format(size, takes),
                           name);
    }
    rbc_text_add(text, "none has ");
    rbc_prose_join(text, &sizes, " and ");
    rbc_text_add(text, " together");
}

static void describe_misfit(const rbc_catalog *catalog, int32_t item, rbc_text *text)
{
    int32_t holder = find_holder(catalog, item, NULL);
    rbc_text_print(text, "the item '%s' fits in no component: ", item_name(catalog, item));
    if (catalog->items->max[item] == 0)
        rbc_text_add(text, "its max is 0");
    else if (holder >= 0)
        rbc_text_print(text,
                       "those with room for it, such as '%s', are excluded or have a max of 0",
                       catalog->component_names[holder]);
    else
        describe_size(catalog, item, text);
}

static void name_misfits(const rbc_packing_demand *demand, const rbc_demand *pooled, rbc_text *text)
{
    const rbc_catalog *catalog = demand->catalog;
    const rbc_items *items = catalog->items;
    int32_t count = 0;
    for (int32_t i = 0; i < items->count && count <= MOST_NAMED; i++) {
        bool is_over = rbc_demand_limits(pooled, items->first + i) &&
                       pooled->at_most[items->first + i].numerator < 0;
        if (!is_over && (demand->wanted[i] == 0 ||
                         (items->max[i] > 0 && find_holder(catalog, i, demand->model->max) >= 0)))
            continue;
        rbc_text_add(text, count++ > 0 ? "; " : "");
        if (count > MOST_NAMED)
            rbc_text_add(text, "and there are more");
        else if (is_over)
            rbc_text_print(text,
                           "%" PRId64 " of the item '%s' are needed, which is above its limit",
                           demand->wanted[i], item_name(catalog, i));
        else
            describe_misfit(catalog, i, text);
    }
}

/* A plan for a demand that was made easier. */
typedef struct {
    bool found;
    rbc_wide cost, units;
    int32_t kinds;
} remedy;

static rbc_status find_remedy(const rbc_packing_demand *demand, const rbc_task *task, remedy *out,
                              rbc_error *err)
{
    rbc_packer packer;
    rbc_status status = rbc_packer_init(&packer, demand, task, err);
    if (status == RBC_OK) {
        rbc_packer_run(&packer);
        status = packer.status;
    }
    *out = (remedy){packer.found, .cost = packer.cost};
    for (int32_t t = 0; packer.found && t < packer.instance.side.components; t++) {
        out->units += packer.counts[t];
        out->kinds += packer.counts[t] > 0;
    }
    rbc_packer_clear(&packer);
    return status == RBC_ERR_RANGE ? RBC_OK : status;
}

static rbc_status blame_budget(const rbc_scenario *scenario, const rbc_packing_demand *demand,
                               rbc_task task, rbc_text *text, rbc_error *err)
{
    task.budget = RBC_NO_BUDGET;
    task.gap = 0;
    remedy r;
    rbc_number cost;
    char budget[RBC_NUMBER_TEXT], enough[RBC_NUMBER_TEXT];
    rbc_status status = find_remedy(demand, &task, &r, err);
    if (r.found && rbc_scenario_cost(scenario, r.cost, &cost))
        rbc_text_print(
            text, "no units that hold the items fit the budget of %s; a budget of %s would do",
            rbc_number_format(scenario->what_if->budget, budget), rbc_number_format(cost, enough));
    return status;
}

static rbc_status blame_units(const rbc_scenario *scenario, rbc_packing_demand demand,
                              const rbc_task *task, rbc_text *text, rbc_error *err)
{
    size_t bytes = sizeof *demand.need * demand.model->resources;
    rbc_wide *need = malloc(bytes);
    if (!need)
        return rbc_no_memory(err);
    demand.need = memcpy(need, demand.need, bytes);
    need[scenario->catalog->model.resources] = -RBC_MOST_PLACED;
    remedy r;
    rbc_status status = find_remedy(&demand, task, &r, err);
    if (r.found)
        rbc_text_print(text,
                       "the items cannot be held within the limit of %" PRId64 " units; %" PRId64
                       " would do",
                       scenario->what_if->max_count, (int64_t)r.units);
    free(need);
    return status;
}

static rbc_status blame_kinds(rbc_packing_demand demand, const rbc_task *task, rbc_text *text,
                              rbc_error *err)
{
    rbc_model any_kinds = *demand.model;
    int64_t limit = any_kinds.max_kinds;
    any_kinds.max_kinds = RBC_UNLIMITED;
    demand.model = &any_kinds;
    remedy r;
    rbc_status status = find_remedy(&demand, task, &r, err);
    if (r.found)
        rbc_text_print(text,
                       "the items cannot be held within the limit of %" PRId64
                       " on kinds of component; %d would do",
                       limit, r.kinds);
    return status;
}

/* Names one what-if without which the items were really packed, if there is any. */
static rbc_status blame_what_if(const rbc_scenario *scenario, const rbc_packing_demand *demand,
                                rbc_task task, rbc_text *text, rbc_error *err)
{
    const double share = 0.5; /* of the time that is left, for each try */
    rbc_limits limits = task.limits;
    rbc_status status = RBC_OK;
    task.gap = 0.05; /* any plan will do, but a wasteful one is poor advice */
    task.limits = rbc_limits_share(limits, share);
    if (task.budget != RBC_NO_BUDGET)
        status = blame_budget(scenario, demand, task, text, err);
    task.limits = rbc_limits_share(limits, share);
    if (status == RBC_OK && text->length == 0 && scenario->what_if->max_count != RBC_UNLIMITED)
        status = blame_units(scenario, *demand, &task, text, err);
    task.limits = rbc_limits_share(limits, share);
    if (status == RBC_OK && text->length == 0 && demand->model->max_kinds != RBC_UNLIMITED)
        status = blame_kinds(*demand, &task, text, err);
    return status;
}

/* A resource that must be had, and that nothing provides. */
static void name_unprovided(const rbc_packing_demand *demand, rbc_text *text)
{
    const rbc_model *model = demand->model;
    for (int32_t i = 0; i < demand->catalog->items->first && text->length == 0; i++) {
        bool is_short = demand->need[i] > 0;
        for (int32_t j = 0; is_short && j < model->components; j++)
            for (int32_t e = model->start[j]; model->max[j] > 0 && e < model->start[j + 1]; e++)
                is_short &= model->resource[e] != i || model->amount[e] < 0;
        if (is_short)
            rbc_text_print(text, "no component that may be used provides '%s'",
                           demand->catalog->resource_names[i]);
    }
}

/* Every item fits somewhere, so some restriction is in the way. */
static void list_restrictions(const rbc_scenario *scenario, const rbc_demand *pooled,
                              rbc_text *text)
{
    const rbc_model *model = scenario->model, *own = &scenario->catalog->model;
    bool has_max = false, consumes = false;
    for (int32_t j = 0; j < model->components; j++)
        has_max |= model->max[j] != RBC_UNLIMITED;
    for (int32_t e = 0; e < own->start[own->components]; e++)
        consumes |= own->amount[e] < 0;
    const struct {
        bool applies;
        const char *words;
    } restrictions[] = {{scenario->budget != RBC_NO_BUDGET, "the budget"},
                        {scenario->what_if->max_count != RBC_UNLIMITED, "the limit on units"},
                        {model->max_kinds != RBC_UNLIMITED, "the limit on kinds"},
                        {has_max, "each component's max"},
                        {pooled->limit_count > 0, "the upper limits"},
                        {consumes, "the supplies"},
                        {own->rules != NULL, "the rules"}};
    rbc_prose_list list = {0};
    for (size_t k = 0; k < sizeof restrictions / sizeof *restrictions; k++)
        if (restrictions[k].applies)
            rbc_text_add(rbc_prose_item(&list), restrictions[k].words);
    rbc_text_add(
        text, "each item fits in some component, but no units that hold them all whole keep to ");
    rbc_prose_join(text, &list, " and ");
}

rbc_status rbc_packing_reason(const rbc_scenario *scenario, const rbc_packing_demand *demand,
                              const rbc_demand *pooled, const rbc_task *task, char **out,
                              rbc_error *err)
{
    rbc_text text = {0};
    rbc_task asked = *task;
    asked.bounds = NULL;
    asked.statistics = NULL;
    name_misfits(demand, pooled, &text);
    name_unprovided(demand, &text);
    rbc_status status =
        text.length > 0 ? RBC_OK : blame_what_if(scenario, demand, asked, &text, err);
    if (text.length == 0)
        list_restrictions(scenario, pooled, &text);
    if (status == RBC_OK && (!(*out = strdup(rbc_text_string(&text))) || text.failed))
        status = rbc_no_memory(err);
    rbc_text_clear(&text);
    return status;
}

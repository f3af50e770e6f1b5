/* Why items cannot be packed, in the user's words. */
#include "engine/questions/conflict.h"

#include "engine/questions/prose.h"
#include "rbc/model/pooling.h"

#include <inttypes.h>

#define TOO_FEW "the items cannot be held within the limit of %" PRId64

enum { MOST_NAMED = 5 }; /* items that fit nowhere */

static const char *item_name(const rbc_catalog *catalog, int32_t item)
{
    return catalog->resource_names[catalog->items->first + item];
}

/* The first component that can hold the item, and is not ruled out by `max`; or -1. */
static int32_t find_holder(const rbc_catalog *catalog, int32_t item, const int64_t *max)
{
    for (int32_t j = 0; j < catalog->model.components; j++)
        if ((!max || max[j] > 0) && rbc_items_fitting(catalog, j, item) > 0)
            return j;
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
        const char *name = rbc_items_dimension_name(catalog, d);
        if (items->resource[d] < 0) {
            if (rbc_item_size(items, item)[d] > 0)
                rbc_text_print(rbc_prose_item(&sizes), "'%s'", name);
            continue;
        }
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

static void name_misfits(const rbc_posed *posed, rbc_text *text)
{
    const rbc_catalog *catalog = posed->catalog;
    const rbc_items *items = catalog->items;
    int32_t count = 0;
    for (int32_t i = 0; i < items->count && count <= MOST_NAMED; i++) {
        rbc_wide wanted = rbc_items_wanted(items, posed->need, i);
        bool is_over = rbc_demand_limits(posed->demand, items->first + i) &&
                       rbc_number_compare(posed->demand->at_most[items->first + i],
                                          rbc_number_whole(wanted)) < 0;
        bool has_place = wanted == 0 || find_holder(catalog, i, posed->model->max) >= 0;
        if (has_place && !is_over)
            continue;
        rbc_text_add(text, count++ > 0 ? "; " : "");
        if (count > MOST_NAMED)
            rbc_text_add(text, "and there are more");
        else if (is_over)
            rbc_text_print(text,
                           "%" PRId64 " of the item '%s' are needed, which is above its limit",
                           (int64_t)wanted, item_name(catalog, i));
        else
            describe_misfit(catalog, i, text);
    }
}

typedef struct {
    bool found;
    rbc_wide cost;
    int64_t units, kinds;
} remedy;

/* Packs a demand that was made easier, in half the time that is left. */
static rbc_status find_remedy(const rbc_posed *posed, const rbc_model *model, rbc_task task,
                              remedy *out, rbc_error *err)
{
    rbc_answer answer = {.counts = posed->answer.counts};
    task.limits = rbc_limits_share(task.limits, 0.5);
    rbc_status status = rbc_search_once(RBC_METHOD_EXACT, model, &task, &answer, err);
    *out =
        (remedy){status == RBC_OK && rbc_outcome_has_counts(answer.outcome), .cost = answer.cost};
    for (int32_t j = 0; out->found && j < model->components; j++) {
        out->units += answer.counts[j];
        out->kinds += answer.counts[j] > 0;
    }
    return status == RBC_ERR_RANGE ? RBC_OK : status;
}

static rbc_status blame_budget(const rbc_posed *posed, rbc_task task, rbc_text *text,
                               rbc_error *err)
{
    task.budget = RBC_NO_BUDGET;
    task.gap = 0;
    remedy r;
    RBC_TRY(find_remedy(posed, posed->model, task, &r, err));
    rbc_number cost;
    char budget[RBC_NUMBER_TEXT], enough[RBC_NUMBER_TEXT];
    if (r.found && rbc_posed_cost(posed, r.cost, &cost))
        rbc_text_print(text,
                       "no units that hold the items fit the budget of %s; a budget of %s would do",
                       rbc_number_format(posed->scenario.what_if->budget, budget),
                       rbc_number_format(cost, enough));
    return RBC_OK;
}

/* Names one what-if without which the items were really packed, if there is any. */
static rbc_status blame_what_if(const rbc_posed *posed, rbc_task task, rbc_text *text,
                                rbc_error *err)
{
    const rbc_what_if *what_if = posed->scenario.what_if;
    rbc_model model = *posed->model;
    remedy r;
    task.gap = 0.05; /* any plan will do, but a wasteful one is poor advice */
    if (task.budget != RBC_NO_BUDGET)
        RBC_TRY(blame_budget(posed, task, text, err));
    rbc_task any_units = task;
    rbc_wide *need = RBC_COPY(task.memory, task.need, model.resources);
    if (!need)
        return rbc_no_memory(err);
    any_units.need = need;
    for (int32_t row = 0; row < model.resources && text->length == 0; row++) {
        if (rbc_label_of_row(&model, row).kind != RBC_ROW_UNITS)
            continue;
        need[row] = -RBC_MOST_PLACED;
        RBC_TRY(find_remedy(posed, &model, any_units, &r, err));
        if (r.found)
            rbc_text_print(text, TOO_FEW " units; %" PRId64 " would do", what_if->max_count,
                           r.units);
    }
    if (text->length > 0 || model.max_kinds == RBC_UNLIMITED)
        return RBC_OK;
    model.max_kinds = RBC_UNLIMITED;
    RBC_TRY(find_remedy(posed, &model, task, &r, err));
    if (r.found)
        rbc_text_print(text, TOO_FEW " on kinds of component; %" PRId64 " would do",
                       what_if->max_kinds, r.kinds);
    return RBC_OK;
}

/* A resource that must be had, and that nothing provides. */
static void name_unprovided(const rbc_posed *posed, const rbc_wide *pooled, rbc_text *text)
{
    const rbc_model *model = posed->model;
    for (int32_t i = 0; i < posed->catalog->items->first && text->length == 0; i++) {
        bool is_short = pooled[i] > 0;
        for (int32_t j = 0; is_short && j < model->components; j++)
            for (int32_t e = model->start[j]; model->max[j] > 0 && e < model->start[j + 1]; e++)
                is_short &= model->resource[e] != i || model->amount[e] < 0;
        if (is_short)
            rbc_text_print(text, "no component that may be used provides '%s'",
                           posed->catalog->resource_names[i]);
    }
}

/* Every item fits somewhere, so some restriction is in the way. */
static void list_restrictions(const rbc_posed *posed, rbc_text *text)
{
    const rbc_model *model = posed->model, *own = &posed->catalog->model;
    bool has_max = false, consumes = false;
    for (int32_t j = 0; j < model->components; j++)
        has_max |= model->max[j] != RBC_UNLIMITED;
    for (int32_t e = 0; e < own->start[own->components]; e++)
        consumes |= own->amount[e] < 0;
    const struct {
        bool applies;
        const char *words;
    } restrictions[] = {{posed->scenario.budget != RBC_NO_BUDGET, "the budget"},
                        {posed->scenario.what_if->max_count != RBC_UNLIMITED, "the limit on units"},
                        {model->max_kinds != RBC_UNLIMITED, "the limit on kinds"},
                        {has_max, "each component's max"},
                        {posed->demand->limit_count > 0, "the upper limits"},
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

rbc_status rbc_tell_why_unpacked(const rbc_posed *posed, const rbc_task *task, rbc_text *text,
                                 rbc_error *err)
{
    rbc_wide *pooled = RBC_TAKE(task->memory, rbc_wide, posed->model->resources);
    if (!pooled)
        return rbc_no_memory(err);
    RBC_TRY(rbc_pool_items(posed->demand, posed->model, posed->need, pooled, err));
    name_misfits(posed, text);
    name_unprovided(posed, pooled, text);
    if (text->length == 0)
        RBC_TRY(blame_what_if(posed, rbc_plain_task(*task), text, err));
    if (text->length == 0)
        list_restrictions(posed, text);
    return RBC_OK;
}

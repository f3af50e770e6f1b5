/* Tells a conflict as one sentence: what is asked, what limits it, what needs what, and then which
 * changes would do. */
#include "engine/reason.h"

#include "engine/maximize.h"
#include "engine/relaxation.h"
#include "rbc/text.h"

#include <stdlib.h>

enum { WIDELY_NEEDED = 5 }; /* a resource that so many others need is told once for them all */
enum { MOST_OF_A_KIND = 12, MOST_RESOURCES = 40 }; /* beyond these, the rest are only counted */

/* Items that become "a, b and c". */
struct list {
    rbc_text items; /* each ends with a zero byte */
    int count;
};

struct row {
    const rbc_condition *condition; /* NULL if the resource is no part of the conflict */
    int32_t consumers;              /* among the providers of the row being told */
    int32_t dependents;             /* resources whose every provider consumes this one */
    bool queued, raw;               /* raw: nothing that may be used provides it */
};

struct story {
    const rbc_scenario *scenario;
    const rbc_demand *demand;
    const rbc_conflict *conflict;
    const rbc_model *relaxed; /* with only the conflict in force */
    struct row *rows;
    int32_t *queue, queued; /* the conflict's resources, from what is asked to the raw inputs */
    struct list clauses;
};

static rbc_text *next_item(struct list *list)
{
    if (list->count++ > 0)
        rbc_text_add_bytes(&list->items, "", 1);
    return &list->items;
}

/* Empties the list. `last` stands before its last item. */
static void add_list(rbc_text *out, struct list *list, const char *last)
{
    const char *item = rbc_text_string(&list->items);
    out->failed |= list->items.failed;
    for (int k = 0; k < list->count && !out->failed; k++, item += strlen(item) + 1) {
        rbc_text_add(out, k == 0 ? "" : k + 1 < list->count ? ", " : last);
        rbc_text_add(out, item);
    }
    rbc_text_free(&list->items);
    list->count = 0;
}

static const char *component_name(const struct story *story, int32_t j)
{
    return story->scenario->catalog->component_names[j];
}

static const char *resource_name(const struct story *story, int32_t i)
{
    return story->scenario->catalog->resource_names[i];
}

static const char *magnitude(rbc_number number, char text[RBC_NUMBER_TEXT])
{
    return rbc_number_format((rbc_number){rbc_wide_abs(number.numerator), number.denominator},
                             text);
}

static void enqueue(struct story *story, int32_t i)
{
    if (!story->rows[i].queued)
        story->queue[story->queued++] = i;
    story->rows[i].queued = true;
}

static void tell_demand(struct story *story)
{
    struct list asked = {0};
    char text[RBC_NUMBER_TEXT];
    for (int32_t i = 0; i < story->scenario->catalog->model.resources; i++) {
        if (!story->rows[i].condition || story->demand->amounts[i].numerator <= 0)
            continue;
        enqueue(story, i);
        if (story->queued <= MOST_RESOURCES)
            rbc_text_print(next_item(&asked), "%s %s", magnitude(story->demand->amounts[i], text),
                           resource_name(story, i));
    }
    if (story->queued > MOST_RESOURCES)
        rbc_text_print(next_item(&asked), "%d more", story->queued - MOST_RESOURCES);
    if (asked.count > 0)
        rbc_text_add(next_item(&story->clauses), "the demand is for ");
    add_list(&story->clauses.items, &asked, " and ");
}

/* For a component that a bound or rule forces in. */
static void tell_consumption(struct story *story, int32_t j)
{
    const rbc_model *model = story->relaxed;
    struct list consumed = {0};
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        if (model->amount[e] < 0 && story->rows[model->resource[e]].condition) {
            enqueue(story, model->resource[e]);
            rbc_text_add(next_item(&consumed), resource_name(story, model->resource[e]));
        }
    }
    if (consumed.count > 0)
        rbc_text_print(next_item(&story->clauses), "%s consumes ", component_name(story, j));
    add_list(&story->clauses.items, &consumed, " and ");
}

static void tell_component_limit(struct story *story, const rbc_condition *condition)
{
    const rbc_model *model = story->scenario->model;
    int32_t j = condition->subject;
    const char *name = component_name(story, j);
    long long max = rbc_scenario_stated_max(story->scenario, j);
    rbc_text *out = next_item(&story->clauses);
    if (condition->kind == RBC_CONDITION_PACK) {
        rbc_text_print(out, "%s comes in packs of %lld", name, (long long)model->rules[j].pack);
    } else if (condition->kind == RBC_CONDITION_REQUIRES) {
        rbc_text_print(out, "%s requires %s", name, component_name(story, condition->other));
        tell_consumption(story, condition->other);
    } else if (condition->kind == RBC_CONDITION_EXCLUDES) {
        rbc_text_print(out, "%s excludes %s", name, component_name(story, condition->other));
    } else if (condition->kind == RBC_CONDITION_MIN) {
        rbc_text_print(out, "%s has a min of %lld", name, (long long)model->min[j]);
        tell_consumption(story, j);
    } else {
        rbc_text_print(out, "%s has a max of %lld", name, max);
    }
}

static void tell_limit(struct story *story, const rbc_condition *condition)
{
    const rbc_what_if *what_if = story->scenario->what_if;
    struct list *clauses = &story->clauses;
    char text[RBC_NUMBER_TEXT];
    if (condition->kind == RBC_CONDITION_BUDGET)
        rbc_text_print(next_item(clauses), "the budget is %s", magnitude(what_if->budget, text));
    else if (condition->kind == RBC_CONDITION_KINDS)
        rbc_text_print(next_item(clauses), "max-kinds is %lld", (long long)what_if->max_kinds);
    else if (condition->kind == RBC_CONDITION_COUNT)
        rbc_text_print(next_item(clauses), "max-count is %lld", (long long)what_if->max_count);
    else if (condition->kind == RBC_CONDITION_PATTERN)
        rbc_text_print(next_item(clauses), "%s is excluded",
                       what_if->exclude.items[condition->subject]);
    else
        tell_component_limit(story, condition);
}

static void tell_limits(struct story *story)
{
    int told[RBC_CONDITION_NEED] = {0}, untold = 0;
    for (size_t k = 0; k < story->conflict->count; k++) {
        const rbc_condition *condition = &story->conflict->conditions[k];
        if (!condition->kept || condition->kind == RBC_CONDITION_NEED)
            continue;
        if (told[condition->kind]++ < MOST_OF_A_KIND)
            tell_limit(story, condition);
        else
            untold++;
    }
    if (untold > 0)
        rbc_text_print(next_item(&story->clauses), "there are %d more such limits", untold);
}

struct providers {
    int32_t usable, unlimited, barred;
    int32_t hungry; /* usable ones that consume another resource of the conflict */
};

static struct providers count_providers(struct story *story, int32_t i)
{
    const rbc_model *model = story->relaxed;
    struct providers providers = {0};
    for (int32_t j = 0; j < model->components; j++) {
        bool provides = false, hungry = false;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            provides |= model->resource[e] == i && model->amount[e] > 0;
        providers.barred += provides && model->max[j] == 0;
        if (!provides || model->max[j] == 0)
            continue;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            if (model->amount[e] < 0 && story->rows[model->resource[e]].condition) {
                story->rows[model->resource[e]].consumers++;
                hungry = true;
            }
        }
        providers.usable++;
        providers.unlimited += model->max[j] == RBC_UNLIMITED;
        providers.hungry += hungry;
    }
    return providers;
}

static void tell_inputs(struct story *story, int32_t i, struct providers providers)
{
    struct list by_all = {0}, by_some = {0};
    bool has_common_input = false;
    for (int32_t k = 0; k < story->scenario->catalog->model.resources; k++) {
        if (story->rows[k].consumers == 0)
            continue;
        bool all = story->rows[k].consumers == providers.usable;
        if (!all || story->rows[k].dependents < WIDELY_NEEDED)
            rbc_text_add(next_item(all ? &by_all : &by_some), resource_name(story, k));
        has_common_input |= all;
        story->rows[k].consumers = 0;
        if (story->rows[k].dependents < WIDELY_NEEDED)
            enqueue(story, k);
    }
    const char *name = resource_name(story, i);
    bool one_or_other = !has_common_input && providers.hungry == providers.usable;
    if (by_all.count > 0)
        rbc_text_print(next_item(&story->clauses), "%s needs ", name);
    add_list(&story->clauses.items, &by_all, " and ");
    if (by_some.count > 0)
        rbc_text_print(next_item(&story->clauses),
                       one_or_other ? "%s needs " : "some sources of %s need ", name);
    add_list(&story->clauses.items, &by_some, " or ");
}

static void tell_resource(struct story *story, int32_t i)
{
    struct providers providers = count_providers(story, i);
    rbc_number amount = story->demand->amounts[i];
    const char *name = resource_name(story, i);
    char text[RBC_NUMBER_TEXT];
    story->rows[i].raw = providers.usable == 0;
    if (story->rows[i].dependents >= WIDELY_NEEDED)
        rbc_text_print(next_item(&story->clauses), "%d of these resources need %s",
                       (int)story->rows[i].dependents, name);
    tell_inputs(story, i, providers);
    if (amount.numerator < 0)
        rbc_text_print(next_item(&story->clauses), "the supply of %s is %s", name,
                       magnitude(amount, text));
    else if (providers.unlimited == 0)
        rbc_text_print(next_item(&story->clauses), "nothing %sprovides %s",
                       providers.usable + providers.barred > 0 ? "else " : "", name);
}

static void count_dependents(struct story *story)
{
    int32_t resources = story->scenario->catalog->model.resources;
    for (int32_t i = 0, seen = 0; i < resources && seen < MOST_RESOURCES; i++) {
        if (!story->rows[i].condition)
            continue;
        seen++;
        int32_t usable = count_providers(story, i).usable;
        for (int32_t k = 0; k < resources; k++) {
            story->rows[k].dependents += usable > 0 && story->rows[k].consumers == usable;
            story->rows[k].consumers = 0;
        }
    }
}

static void tell_chains(struct story *story)
{
    count_dependents(story);
    int32_t told = 0;
    for (int32_t i = 0; i < story->scenario->catalog->model.resources; i++) {
        for (; told < story->queued && told < MOST_RESOURCES; told++)
            tell_resource(story, story->queue[told]);
        if (story->rows[i].condition)
            enqueue(story, i);
    }
    for (; told < story->queued && told < MOST_RESOURCES; told++)
        tell_resource(story, story->queue[told]);
    if (told < story->queued)
        rbc_text_print(next_item(&story->clauses), "%d more resources take part",
                       story->queued - told);
}

static void list_remedy(const struct story *story, const rbc_condition *condition,
                        struct list *list)
{
    char text[RBC_NUMBER_TEXT];
    rbc_number number;
    if (condition->kind == RBC_CONDITION_KINDS)
        rbc_text_print(next_item(list), "a max-kinds of %lld", (long long)condition->nearest);
    else if (condition->kind == RBC_CONDITION_COUNT)
        rbc_text_print(next_item(list), "a max-count of %s",
                       magnitude(rbc_number_whole(condition->nearest), text));
    else if (condition->kind == RBC_CONDITION_BUDGET &&
             rbc_scenario_cost(story->scenario, condition->nearest, &number))
        rbc_text_print(next_item(list), "a budget of %s", magnitude(number, text));
    else if (condition->kind == RBC_CONDITION_NEED &&
             rbc_scenario_amount(story->scenario, condition->subject, condition->nearest, &number))
        rbc_text_print(next_item(list), "a %s %s %s",
                       number.numerator < 0 ? "supply of" : "demand for", magnitude(number, text),
                       resource_name(story, condition->subject));
}

/* In the order of what a user can most easily change: options, raw inputs, the demand, the rest. */
static void tell_remedies(const struct story *story, rbc_remedy remedy, rbc_text *out)
{
    struct list list = {0};
    for (size_t k = 0; k < story->conflict->count; k++) {
        const rbc_condition *condition = &story->conflict->conditions[k];
        if (condition->remedy == remedy && condition->kind != RBC_CONDITION_NEED)
            list_remedy(story, condition, &list);
    }
    for (int place = 0; place < 3; place++) {
        for (int32_t k = 0; k < story->queued && k < MOST_RESOURCES; k++) {
            const struct row *row = &story->rows[story->queue[k]];
            rbc_wide amount = story->demand->amounts[story->queue[k]].numerator;
            if (row->condition->remedy == remedy && place == (amount > 0               ? 1
                                                              : amount < 0 || row->raw ? 0
                                                                                       : 2))
                list_remedy(story, row->condition, &list);
        }
    }
    if (list.count == 0)
        return;
    /* The first remedy is taken off the list, to stand before the verb. */
    const char *first = rbc_text_string(&list.items);
    size_t length = strlen(first) + (list.count > 1);
    rbc_text_print(out, "; %s would %s%s", first,
                   remedy == RBC_REMEDY_FULL ? "do" : "at least lift this conflict",
                   list.count > 1 ? ", as would " : "");
    if (!list.items.failed)
        memmove(list.items.bytes, first + length, list.items.length -= length);
    list.count--;
    add_list(out, &list, " or ");
}

/* The amounts of a model whose variables were shifted would mean nothing to its author. */
static void tell_names_only(struct story *story, rbc_text *out)
{
    int untold = 0;
    for (size_t k = story->conflict->count; k-- > 0;) {
        const rbc_condition *condition = &story->conflict->conditions[k];
        if (condition->kept && story->clauses.count >= MOST_RESOURCES)
            untold++;
        else if (condition->kept && condition->kind == RBC_CONDITION_NEED)
            rbc_text_print(next_item(&story->clauses), "row %s",
                           resource_name(story, condition->subject));
        else if (condition->kept)
            rbc_text_print(next_item(&story->clauses), "the bounds of %s",
                           component_name(story, condition->subject));
    }
    if (untold > 0)
        rbc_text_print(next_item(&story->clauses), "%d more", untold);
    rbc_text_add(out, "no solution satisfies ");
    add_list(out, &story->clauses, " and ");
}

static void tell(struct story *story, rbc_text *out)
{
    const rbc_conflict *conflict = story->conflict;
    bool minimal = true, shifted = story->scenario->catalog->origin != NULL;
    for (size_t k = 0; k < conflict->count; k++) {
        const rbc_condition *condition = &conflict->conditions[k];
        minimal &= !condition->kept || condition->essential;
        if (condition->kept && condition->kind == RBC_CONDITION_NEED)
            story->rows[condition->subject].condition = condition;
    }
    if (shifted) {
        tell_names_only(story, out);
    } else {
        tell_demand(story);
        tell_limits(story);
        tell_chains(story);
        add_list(out, &story->clauses, ", and ");
    }
    if (!minimal)
        rbc_text_add(out, " (a limit came before this could be narrowed down)");
    if (conflict->whole_units)
        rbc_text_add(out, "; only whole units make it impossible");
    for (rbc_remedy remedy = RBC_REMEDY_FULL; remedy != RBC_REMEDY_NONE && !shifted; remedy--)
        tell_remedies(story, remedy, out);
}

static rbc_status tell_conflict(const rbc_scenario *scenario, const rbc_demand *demand,
                                const rbc_task *task, rbc_text *out, rbc_error *err)
{
    rbc_conflict conflict;
    rbc_relaxation relaxation = {0};
    size_t rows = scenario->model->resources + 1;
    struct story story = {.scenario = scenario,
                          .demand = demand,
                          .conflict = &conflict,
                          .relaxed = &relaxation.variant.model,
                          .rows = calloc(rows, sizeof *story.rows),
                          .queue = calloc(rows, sizeof *story.queue)};
    rbc_status status = rbc_conflict_find(scenario, demand, task, &conflict, err);
    if (status == RBC_OK)
        status = story.rows && story.queue ? rbc_relaxation_init(&relaxation, scenario, task, err)
                                           : rbc_no_memory(err);
    if (status == RBC_OK) {
        rbc_relaxation_apply(&relaxation, &conflict, false, NULL);
        tell(&story, out);
    }
    rbc_relaxation_clear(&relaxation);
    free(conflict.conditions);
    free(story.rows);
    free(story.queue);
    return status;
}

/* Whether the task would be infeasible without its callback too. */
static rbc_status outcome_unrejected(const rbc_model *model, const rbc_task *task,
                                     rbc_outcome *outcome, rbc_error *err)
{
    rbc_task plain = rbc_plain_task(*task);
    rbc_searcher searcher = {.method = RBC_METHOD_EXACT, .model = model};
    rbc_answer answer = {.counts = calloc(model->components + 1, sizeof(int64_t))};
    rbc_status status =
        answer.counts ? rbc_probe(&searcher, &plain, &answer, err) : rbc_no_memory(err);
    *outcome = answer.outcome;
    rbc_searcher_clear(&searcher);
    free(answer.counts);
    return status;
}

rbc_status rbc_reason(const rbc_scenario *scenario, const rbc_demand *demand, const rbc_task *task,
                      char **out, rbc_error *err)
{
    rbc_outcome outcome = RBC_INFEASIBLE;
    rbc_status status =
        task->reject ? outcome_unrejected(scenario->model, task, &outcome, err) : RBC_OK;
    rbc_text text = {0};
    if (status == RBC_OK && outcome == RBC_INFEASIBLE)
        status = tell_conflict(scenario, demand, task, &text, err);
    else
        rbc_text_add(&text, "the reject callback accepts no configuration that meets the demand");
    *out = status == RBC_OK ? strdup(rbc_text_string(&text)) : NULL;
    if (status == RBC_OK && (!*out || text.failed))
        status = rbc_no_memory(err);
    rbc_text_free(&text);
    return status;
}

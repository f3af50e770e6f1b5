/* Tells a conflict as one sentence: what is asked, what limits it, what needs what, and then which
 * changes would do. */
#include "engine/questions/questions.h"

#include "engine/questions/conflict.h"
#include "engine/questions/prose.h"
#include "rbc/model/blend.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 6 }; /* of resources; beyond it, only the two ends are told in full */
enum { MOST_NAMES = 40 };   /* in one list; the rest are only counted */

struct row {
    const rbc_condition *condition;    /* NULL if the resource is no part of the conflict */
    int32_t usable, unlimited, barred; /* how many of its providers are so */
    int32_t consumers;                 /* among the providers of the row being told */
    bool queued;
};

struct story {
    const rbc_posed *posed;
    const rbc_conflict *conflict;
    const rbc_model *relaxed; /* with only the conflict in force */
    struct row *rows;
    int32_t *queue, queued; /* the conflict's resources, from what is asked to the raw inputs */
    int32_t members;        /* how many there are */
    rbc_prose_list clauses;
};

static const char *component_name(const struct story *story, int32_t j)
{
    return story->posed->catalog->component_names[j];
}

static const char *resource_name(const struct story *story, int32_t i)
{
    return story->posed->catalog->resource_names[i];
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
    rbc_prose_list asked = {0};
    char text[RBC_NUMBER_TEXT];
    for (int32_t i = 0; i < story->posed->catalog->model.resources; i++) {
        if (!story->rows[i].condition || story->posed->demand->amounts[i].numerator <= 0)
            continue;
        enqueue(story, i);
        if (story->queued <= MOST_NAMES)
            rbc_text_print(rbc_prose_item(&asked), "%s %s",
                           magnitude(story->posed->demand->amounts[i], text),
                           resource_name(story, i));
    }
    if (story->queued > MOST_NAMES)
        rbc_text_print(rbc_prose_item(&asked), "%d more", story->queued - MOST_NAMES);
    if (asked.count > 0)
        rbc_text_add(rbc_prose_item(&story->clauses), "the demand is for ");
    rbc_prose_join(&story->clauses.items, &asked, " and ");
}

/* For a component that a bound or rule forces in. */
static void tell_consumption(struct story *story, int32_t j)
{
    const rbc_model *model = story->relaxed;
    rbc_prose_list consumed = {0};
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        if (model->amount[e] < 0 && story->rows[model->resource[e]].condition) {
            enqueue(story, model->resource[e]);
            rbc_text_add(rbc_prose_item(&consumed), resource_name(story, model->resource[e]));
        }
    }
    if (consumed.count > 0)
        rbc_text_print(rbc_prose_item(&story->clauses), "%s consumes ", component_name(story, j));
    rbc_prose_join(&story->clauses.items, &consumed, " and ");
}

static void tell_component_limit(struct story *story, const rbc_condition *condition)
{
    const rbc_model *model = story->posed->model;
    int32_t j = condition->subject;
    const char *name = component_name(story, j);
    const rbc_scenario *scenario = &story->posed->scenario;
    char text[RBC_NUMBER_TEXT];
    rbc_text *out = rbc_prose_item(&story->clauses);
    if (condition->kind == RBC_CONDITION_PACK) {
        rbc_text_print(out, "%s comes in packs of %lld", name, (long long)model->rules[j].pack);
    } else if (condition->kind == RBC_CONDITION_MIN_ORDER) {
        rbc_text_print(out, "%s has a minimum order of %s", name,
                       magnitude(rbc_in_units(scenario, j, model->rules[j].min_order), text));
    } else if (condition->kind == RBC_CONDITION_REQUIRES) {
        rbc_text_print(out, "%s requires %s", name, component_name(story, condition->other));
        tell_consumption(story, condition->other);
    } else if (condition->kind == RBC_CONDITION_EXCLUDES) {
        rbc_text_print(out, "%s excludes %s", name, component_name(story, condition->other));
    } else if (condition->kind == RBC_CONDITION_MIN) {
        rbc_text_print(out, "%s has a min of %s", name,
                       magnitude(rbc_in_units(scenario, j, model->min[j]), text));
        tell_consumption(story, j);
    } else {
        rbc_text_print(out, "%s has a max of %s", name,
                       magnitude(rbc_in_units(scenario, j, scenario->stated_max[j]), text));
    }
}

static void tell_limit(struct story *story, const rbc_condition *condition)
{
    const rbc_what_if *what_if = story->posed->scenario.what_if;
    rbc_prose_list *clauses = &story->clauses;
    char text[RBC_NUMBER_TEXT];
    if (condition->kind == RBC_CONDITION_BUDGET)
        rbc_text_print(rbc_prose_item(clauses), "the budget is %s",
                       magnitude(what_if->budget, text));
    else if (condition->kind == RBC_CONDITION_KINDS)
        rbc_text_print(rbc_prose_item(clauses), "max-kinds is %lld", (long long)what_if->max_kinds);
    else if (condition->kind == RBC_CONDITION_COUNT)
        rbc_text_print(rbc_prose_item(clauses), "max-count is %lld", (long long)what_if->max_count);
    else if (condition->kind == RBC_CONDITION_LIMIT)
        rbc_text_print(rbc_prose_item(clauses), "%s is at most %s",
                       resource_name(story, condition->other),
                       rbc_number_format(story->posed->demand->at_most[condition->other], text));
    else if (condition->kind == RBC_CONDITION_BLEND)
        rbc_write_blend_row(rbc_prose_item(clauses), story->posed->demand,
                            story->posed->scenario.shares,
                            rbc_label_of_row(story->posed->model, condition->subject));
    else if (condition->kind == RBC_CONDITION_PATTERN)
        rbc_text_print(rbc_prose_item(clauses), "%s is excluded",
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
        if (told[condition->kind]++ < MOST_NAMES)
            tell_limit(story, condition);
        else
            untold++;
    }
    if (untold > 0)
        rbc_text_print(rbc_prose_item(&story->clauses), "there are %d more such limits", untold);
}

static void count_providers(struct story *story)
{
    const rbc_model *model = story->relaxed;
    for (int32_t j = 0; j < model->components; j++) {
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            if (model->amount[e] < 0)
                continue;
            struct row *row = &story->rows[model->resource[e]];
            row->usable += model->max[j] > 0;
            row->unlimited += model->max[j] == RBC_UNLIMITED;
            row->barred += model->max[j] == 0;
        }
    }
}

/* Returns how many providers of resource i consume some other resource of the conflict. */
static int32_t count_consumers(struct story *story, int32_t i)
{
    const rbc_model *model = story->relaxed;
    int32_t count = 0;
    for (int32_t j = 0; j < model->components; j++) {
        bool provides = false, consumes = false;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            provides |= model->resource[e] == i && model->amount[e] > 0 && model->max[j] > 0;
        for (int32_t e = model->start[j]; provides && e < model->start[j + 1]; e++) {
            if (model->amount[e] < 0 && story->rows[model->resource[e]].condition) {
                story->rows[model->resource[e]].consumers++;
                consumes = true;
            }
        }
        count += consumes;
    }
    return count;
}

static void tell_inputs(struct story *story, int32_t i)
{
    rbc_prose_list by_all = {0}, by_some = {0};
    int32_t usable = story->rows[i].usable, consuming = count_consumers(story, i);
    for (int32_t k = 0; k < story->posed->catalog->model.resources; k++) {
        if (story->rows[k].consumers == 0)
            continue;
        rbc_text_add(rbc_prose_item(story->rows[k].consumers == usable ? &by_all : &by_some),
                     resource_name(story, k));
        story->rows[k].consumers = 0;
        enqueue(story, k);
    }
    const char *name = resource_name(story, i);
    bool one_or_other = by_all.count == 0 && consuming == usable;
    if (by_all.count > 0)
        rbc_text_print(rbc_prose_item(&story->clauses), "%s needs ", name);
    rbc_prose_join(&story->clauses.items, &by_all, " and ");
    if (by_some.count > 0)
        rbc_text_print(rbc_prose_item(&story->clauses),
                       one_or_other ? "%s needs " : "some sources of %s need ", name);
    rbc_prose_join(&story->clauses.items, &by_some, " or ");
}

static void tell_scarcity(struct story *story, int32_t i)
{
    const struct row *row = &story->rows[i];
    rbc_number amount = story->posed->demand->amounts[i];
    char text[RBC_NUMBER_TEXT];
    if (amount.numerator < 0)
        rbc_text_print(rbc_prose_item(&story->clauses), "the supply of %s is %s",
                       resource_name(story, i), magnitude(amount, text));
    else if (row->unlimited == 0)
        rbc_text_print(rbc_prose_item(&story->clauses), "nothing %sprovides %s",
                       row->usable + row->barred > 0 ? "else " : "", resource_name(story, i));
}

static void tell_chains(struct story *story)
{
    for (int32_t told = 0, next = 0; told < story->members; told++) {
        for (; told == story->queued; next++)
            if (story->rows[next].condition)
                enqueue(story, next);
        tell_inputs(story, story->queue[told]);
        tell_scarcity(story, story->queue[told]);
    }
}

/* In the order of what a user can most easily change. */
enum role { INPUT, ASKED, INTERMEDIATE };

static enum role role_of(const struct story *story, int32_t i)
{
    rbc_wide amount = story->posed->demand->amounts[i].numerator;
    if (amount > 0)
        return ASKED;
    return amount < 0 || story->rows[i].unlimited == 0 ? INPUT : INTERMEDIATE;
}

static void list_resources(struct story *story, enum role role, rbc_prose_list *list)
{
    int count = 0;
    for (int32_t i = 0; i < story->posed->catalog->model.resources; i++) {
        if (!story->rows[i].condition || role_of(story, i) != role)
            continue;
        enqueue(story, i);
        if (count++ < MOST_NAMES)
            rbc_text_add(rbc_prose_item(list), resource_name(story, i));
    }
    if (count > MOST_NAMES)
        rbc_text_print(rbc_prose_item(list), "%d more", count - MOST_NAMES);
}

static void tell_ends_of_chains(struct story *story)
{
    rbc_prose_list inputs = {0};
    list_resources(story, INPUT, &inputs);
    if (inputs.count > 0)
        rbc_text_add(rbc_prose_item(&story->clauses), "that takes ");
    rbc_prose_join(&story->clauses.items, &inputs, " and ");
    int most = story->clauses.count + MOST_NAMES;
    for (int32_t k = story->queued; k-- > 0 && story->clauses.count < most;)
        tell_scarcity(story, story->queue[k]);
}

static void tell_intermediates(struct story *story, rbc_text *out)
{
    rbc_prose_list names = {0};
    list_resources(story, INTERMEDIATE, &names);
    if (names.count > 0)
        rbc_text_add(out, "; the chain runs through ");
    rbc_prose_join(out, &names, " and ");
}

/* Those with the same lead form a group: "a supply of 3 ore or 5 coal". */
struct remedies {
    rbc_text *out;
    const char *verb;
    bool begun;
    const char *lead;
    rbc_prose_list group, groups;
};

static void end_group(struct remedies *remedies)
{
    if (remedies->group.count == 0)
        return;
    rbc_text *text = rbc_prose_item(&remedies->groups);
    rbc_text_add(text, remedies->lead);
    rbc_prose_join(text, &remedies->group, " or ");
}

static void add_remedy(struct remedies *remedies, const char *lead, const char *amount,
                       const char *resource)
{
    const char *space = *resource ? " " : "";
    if (!remedies->begun) {
        rbc_text_print(remedies->out, "; %s%s%s%s would %s", lead, amount, space, resource,
                       remedies->verb);
        remedies->begun = true;
        return;
    }
    if (remedies->group.count > 0 && strcmp(lead, remedies->lead) != 0)
        end_group(remedies);
    remedies->lead = lead;
    rbc_text_print(rbc_prose_item(&remedies->group), "%s%s%s", amount, space, resource);
}

static void list_remedy(const struct story *story, const rbc_condition *condition,
                        struct remedies *remedies)
{
    static const char *const leads[] = {[RBC_CONDITION_BUDGET] = "a budget of ",
                                        [RBC_CONDITION_KINDS] = "a max-kinds of ",
                                        [RBC_CONDITION_COUNT] = "a max-count of "};
    rbc_number number;
    char text[RBC_NUMBER_TEXT];
    if (!rbc_condition_nearest(story->posed, condition, &number))
        return;
    if (condition->kind == RBC_CONDITION_NEED)
        add_remedy(remedies, number.numerator < 0 ? "a supply of " : "a demand for ",
                   magnitude(number, text), resource_name(story, condition->subject));
    else if (condition->kind == RBC_CONDITION_LIMIT)
        add_remedy(remedies, "a limit of ", rbc_number_format(number, text),
                   resource_name(story, condition->other));
    else
        add_remedy(remedies, leads[condition->kind], magnitude(number, text), "");
}

/* For the resources whose roles are `first` to `last`. The options go with the inputs. */
static void tell_remedies_of(const struct story *story, rbc_remedy remedy, enum role first,
                             enum role last, rbc_text *out)
{
    struct remedies remedies = {
        .out = out, .verb = remedy == RBC_REMEDY_FULL ? "do" : "at least lift this conflict"};
    for (size_t k = 0; k < story->conflict->count && first == INPUT; k++) {
        const rbc_condition *condition = &story->conflict->conditions[k];
        if (condition->remedy == remedy && condition->kind != RBC_CONDITION_NEED)
            list_remedy(story, condition, &remedies);
    }
    for (enum role role = first; role <= last; role++) {
        for (int is_supply = 0, told = 0; is_supply <= 1; is_supply++) {
            for (int32_t k = 0; k < story->queued; k++) {
                const rbc_condition *condition = story->rows[story->queue[k]].condition;
                if (condition->remedy == remedy && role_of(story, story->queue[k]) == role &&
                    (condition->nearest < 0) == is_supply && told++ < MOST_NAMES)
                    list_remedy(story, condition, &remedies);
            }
        }
    }
    end_group(&remedies);
    rbc_text_add(out, remedies.groups.count > 0 ? ", as would " : "");
    rbc_prose_join(out, &remedies.groups, ", or ");
}

static void tell_remedies(const struct story *story, enum role first, enum role last, rbc_text *out)
{
    tell_remedies_of(story, RBC_REMEDY_FULL, first, last, out);
    tell_remedies_of(story, RBC_REMEDY_PARTIAL, first, last, out);
}

/* The amounts of a model whose variables were shifted would mean nothing to its author. */
static void tell_names_only(struct story *story, rbc_text *out)
{
    int untold = 0;
    for (size_t k = story->conflict->count; k-- > 0;) {
        const rbc_condition *condition = &story->conflict->conditions[k];
        if (condition->kept && story->clauses.count >= MOST_NAMES)
            untold++;
        else if (condition->kept && condition->kind == RBC_CONDITION_NEED)
            rbc_text_print(rbc_prose_item(&story->clauses), "row %s",
                           resource_name(story, condition->subject));
        else if (condition->kept && condition->kind == RBC_CONDITION_LIMIT)
            rbc_text_print(rbc_prose_item(&story->clauses), "the limit on %s",
                           resource_name(story, condition->other));
        else if (condition->kept)
            rbc_text_print(rbc_prose_item(&story->clauses), "the bounds of %s",
                           component_name(story, condition->subject));
    }
    if (untold > 0)
        rbc_text_print(rbc_prose_item(&story->clauses), "%d more", untold);
    rbc_text_add(out, "no solution satisfies ");
    rbc_prose_join(out, &story->clauses, " and ");
}

static void tell(struct story *story, rbc_text *out)
{
    const rbc_conflict *conflict = story->conflict;
    bool minimal = true, shifted = story->posed->catalog->origin != NULL;
    for (size_t k = 0; k < conflict->count; k++) {
        const rbc_condition *condition = &conflict->conditions[k];
        minimal &= !condition->kept || condition->essential;
        if (condition->kept && condition->kind == RBC_CONDITION_NEED) {
            story->rows[condition->subject].condition = condition;
            story->members++;
        }
    }
    bool is_long = story->members > LONGEST_CHAIN;
    if (shifted) {
        tell_names_only(story, out);
    } else {
        count_providers(story);
        tell_demand(story);
        tell_limits(story);
        if (is_long)
            tell_ends_of_chains(story);
        else
            tell_chains(story);
        rbc_prose_join(out, &story->clauses, ", and ");
    }
    if (conflict->whole_units)
        rbc_text_add(out, "; only whole units make it impossible");
    if (!shifted)
        tell_remedies(story, INPUT, is_long ? ASKED : INTERMEDIATE, out);
    if (!shifted && is_long) {
        tell_intermediates(story, out);
        tell_remedies(story, INTERMEDIATE, INTERMEDIATE, out);
    }
    if (!minimal)
        rbc_text_add(out, "; a limit came before this could be narrowed down");
}

static rbc_status tell_conflict(const rbc_posed *posed, const rbc_task *task,
                                const rbc_conflict *conflict, rbc_text *out, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_relaxation relaxation;
    struct story story = {.posed = posed,
                          .conflict = conflict,
                          .relaxed = &relaxation.copy.model,
                          .rows = RBC_TAKE_ZEROS(&arena, struct row, posed->model->resources),
                          .queue = RBC_TAKE(&arena, int32_t, posed->model->resources)};
    if (!story.rows || !story.queue)
        return rbc_no_memory(err);
    RBC_TRY(rbc_relaxation_init(&relaxation, &arena, posed, task, err));
    rbc_relaxation_apply(&relaxation, conflict, false, NULL);
    tell(&story, out);
    return RBC_OK;
}

static bool has_need(const rbc_posed *posed, const rbc_conflict *conflict)
{
    const rbc_condition *c = conflict->conditions;
    for (; c < conflict->conditions + conflict->count; c++)
        if (c->kept && c->kind == RBC_CONDITION_NEED && posed->need[c->subject] > 0)
            return true;
    return false;
}

static rbc_status find_and_tell(const rbc_posed *posed, const rbc_task *task, bool names_short,
                                rbc_text *out, rbc_report **report, rbc_error *err)
{
    rbc_answer unrejected = {.outcome = RBC_INFEASIBLE, .counts = posed->answer.counts};
    rbc_task plain = rbc_plain_task(*task);
    if (task->reject)
        RBC_TRY(rbc_probe_once(posed->model, &plain, &unrejected, err));
    if (unrejected.outcome != RBC_INFEASIBLE) {
        rbc_text_add(out, "the reject callback accepts no configuration that meets the demand");
        return RBC_OK;
    }
    rbc_conflict conflict;
    rbc_status status = rbc_conflict_find(posed, task, &conflict, err);
    if (status == RBC_OK)
        status = tell_conflict(posed, task, &conflict, out, err);
    if (status == RBC_OK && names_short && has_need(posed, &conflict))
        rbc_text_add(out, "; --allow-short meets what can be met");
    if (status == RBC_OK)
        status = rbc_conflict_report(posed, &conflict, report, err);
    free(conflict.conditions);
    return status;
}

rbc_status rbc_explain(const rbc_posed *posed, const rbc_task *task, bool names_short,
                       rbc_result *result, rbc_error *err)
{
    RBC_LOCAL_TEXT(text);
    RBC_TRY(task->packed ? rbc_tell_why_unpacked(posed, task, &text, err)
                         : find_and_tell(posed, task, names_short, &text, &result->conflict, err));
    return !text.failed && (result->reason = strdup(rbc_text_string(&text))) ? RBC_OK
                                                                             : rbc_no_memory(err);
}

#include "engine/questions/conflict.h"

#include "engine/report/report.h"

/* NULL for any other condition. */
static const rbc_ratio *ratio_of(const rbc_posed *posed, const rbc_condition *condition)
{
    bool is_ratio = condition->kind == RBC_CONDITION_BLEND &&
                    rbc_label_of_row(posed->model, condition->subject).kind == RBC_ROW_RATIO;
    return is_ratio ? &posed->demand->ratios[condition->other] : NULL;
}

static const char *other_of(const rbc_posed *posed, const rbc_condition *condition)
{
    if (condition->kind == RBC_CONDITION_REQUIRES || condition->kind == RBC_CONDITION_EXCLUDES)
        return posed->catalog->component_names[condition->other];
    const rbc_ratio *ratio = ratio_of(posed, condition);
    return ratio ? posed->catalog->resource_names[ratio->per] : NULL;
}

static const char *subject_of(const rbc_posed *posed, const rbc_condition *condition)
{
    switch (condition->kind) {
    case RBC_CONDITION_BUDGET:
    case RBC_CONDITION_KINDS:
    case RBC_CONDITION_COUNT:
        return NULL;
    case RBC_CONDITION_LIMIT:
        return posed->catalog->resource_names[condition->other];
    case RBC_CONDITION_BLEND:
        return ratio_of(posed, condition)
                   ? posed->catalog->resource_names[ratio_of(posed, condition)->resource]
                   : posed->catalog->component_names[condition->other];
    case RBC_CONDITION_NEED:
        return posed->catalog->resource_names[condition->subject];
    case RBC_CONDITION_PATTERN:
        return posed->scenario.what_if->exclude.items[condition->subject];
    default:
        return posed->catalog->component_names[condition->subject];
    }
}

/* The amounts of a model whose variables were shifted would mean nothing to its author. */
bool rbc_condition_nearest(const rbc_posed *posed, const rbc_condition *condition, rbc_number *out)
{
    *out = rbc_number_whole(rbc_wide_abs(condition->nearest));
    if (condition->remedy == RBC_REMEDY_NONE || posed->catalog->origin)
        return false;
    if (condition->kind == RBC_CONDITION_NEED)
        return rbc_posed_amount(posed, condition->subject, condition->nearest, out);
    if (condition->kind == RBC_CONDITION_LIMIT)
        return rbc_posed_amount(posed, condition->other, -condition->nearest, out);
    if (condition->kind == RBC_CONDITION_BUDGET)
        return rbc_posed_cost(posed, condition->nearest, out);
    return condition->kind != RBC_CONDITION_COUNT ||
           rbc_number_multiply(*out, (rbc_number){1, posed->scenario.common_grain}, out);
}

rbc_status rbc_conflict_report(const rbc_posed *posed, const rbc_conflict *conflict,
                               rbc_report **out, rbc_error *err)
{
    static const char *const kinds[] = {
        [RBC_CONDITION_BUDGET] = "budget",     [RBC_CONDITION_KINDS] = "max-kinds",
        [RBC_CONDITION_COUNT] = "max-count",   [RBC_CONDITION_LIMIT] = "at_most",
        [RBC_CONDITION_PACK] = "pack",         [RBC_CONDITION_MIN_ORDER] = "min_order",
        [RBC_CONDITION_REQUIRES] = "requires", [RBC_CONDITION_EXCLUDES] = "excludes",
        [RBC_CONDITION_MIN] = "min",           [RBC_CONDITION_MAX] = "max",
        [RBC_CONDITION_PATTERN] = "exclude",   [RBC_CONDITION_NEED] = "need",
        [RBC_CONDITION_BLEND] = "share"};
    static const rbc_report_heading columns[] = {
        {"kind", .type = RBC_REPORT_TEXT},     {"subject", .type = RBC_REPORT_TEXT},
        {"other", .type = RBC_REPORT_TEXT},    {"essential", .type = RBC_REPORT_BOOLEAN},
        {"nearest", .type = RBC_REPORT_EXACT}, {"suffices", .type = RBC_REPORT_BOOLEAN}};
    rbc_report report = RBC_REPORT_OF(columns);
    for (size_t k = 0; k < conflict->count; k++) {
        const rbc_condition *condition = &conflict->conditions[k];
        if (!condition->kept)
            continue;
        rbc_number nearest;
        bool has_nearest = rbc_condition_nearest(posed, condition, &nearest);
        rbc_report_add_text(&report, ratio_of(posed, condition) ? "ratio" : kinds[condition->kind]);
        rbc_report_add_text(&report, subject_of(posed, condition));
        rbc_report_add_text(&report, other_of(posed, condition));
        rbc_report_add_boolean(&report, condition->essential);
        rbc_report_add_exact(&report, has_nearest, nearest);
        rbc_report_add_boolean(&report, has_nearest && condition->remedy == RBC_REMEDY_FULL);
    }
    return rbc_report_finish(&report, out, err);
}

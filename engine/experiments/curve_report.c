#include "engine/experiments/curve.h"

#include <math.h>

/* clang-format off */
#define SEARCH_COLUMNS(budget, budget_type)                                             \
    {"method", .type = RBC_REPORT_TEXT}, {"size", "cases", .type = RBC_REPORT_INTEGER}, \
    {budget, .type = (budget_type)}
#define ORDER_COLUMN {"order", .type = RBC_REPORT_TEXT}
#define SCORE_COLUMNS                                                                      \
    {"demands", .type = RBC_REPORT_INTEGER}, RBC_SCORE_COLUMNS,                            \
    {"unproved", .type = RBC_REPORT_INTEGER}, {"unconfirmed", .type = RBC_REPORT_INTEGER}, \
    RBC_GAP_COLUMN, RBC_RATIO_COLUMN("common_ratio", "common ratio"),                      \
    {"common", "of", .type = RBC_REPORT_INTEGER},                                          \
    {"refuted", .type = RBC_REPORT_INTEGER, .audience = RBC_UNLESS_ZERO}, ORDER_COLUMN, \
    {"gap_difference", "vs first", RBC_REPORT_REAL, .decimals = 6, .shown_decimals = 2,   \
     .is_share = true},                                                                   \
    {"p_value", "p", RBC_REPORT_REAL, .decimals = 6, .shown_decimals = 3}
#define ATTEMPT_COLUMNS                                                           \
    {"repeat", .type = RBC_REPORT_INTEGER}, {"fold", .type = RBC_REPORT_INTEGER}, \
    {"demand", .type = RBC_REPORT_TEXT}, {"status", .type = RBC_REPORT_TEXT},     \
    {"cost", .type = RBC_REPORT_EXACT}, {"optimum", .type = RBC_REPORT_EXACT},    \
    {"proved", .type = RBC_REPORT_BOOLEAN}, RBC_RATIO_COLUMN("ratio", NULL),      \
    RBC_GAP_COLUMN, RBC_SECONDS_COLUMN, ORDER_COLUMN
/* clang-format on */

/* The cell after the last stands for `exact`. */
static void add_search(rbc_report *report, const rbc_curve_findings *findings, int cell)
{
    const rbc_curve_plan *plan = findings->plan;
    bool is_exact = cell == findings->curve->cell_count;
    rbc_curve_place place = rbc_curve_place_of(plan, findings->curve, cell);
    double budget = plan->budgets[place.budget];
    rbc_report_add_text(report, is_exact ? "exact" : plan->searches[place.search].method_name);
    rbc_report_add_integer(report, findings->curve->sizes[place.size]);
    if (is_exact)
        rbc_report_add_text(report, NULL);
    else if (plan->is_timed)
        rbc_report_add_real(report, budget);
    else
        rbc_report_add_integer(report, (int64_t)budget);
}

/* A ranker is the order of its rows, since with no cases nothing else sets them apart. */
static void add_order(rbc_report *report, const rbc_curve_findings *findings, int cell)
{
    const rbc_curve_plan *plan = findings->plan;
    rbc_curve_place place = rbc_curve_place_of(plan, findings->curve, cell);
    const rbc_curve_search *search = &plan->searches[place.search];
    if (cell == findings->curve->cell_count)
        rbc_report_add_text(report, NULL);
    else if (plan->ranker.rank && place.size > 0 && search->order == RBC_ORDER_CASES)
        rbc_report_add_text(report, "ranker");
    else
        rbc_report_add_text(report, search->order_name);
}

rbc_status rbc_curve_report_scores(const rbc_curve_findings *findings, rbc_report **out,
                                   rbc_error *err)
{
    static const rbc_report_heading by_time[] = {SEARCH_COLUMNS("time", RBC_REPORT_REAL),
                                                 SCORE_COLUMNS};
    static const rbc_report_heading by_steps[] = {SEARCH_COLUMNS("steps", RBC_REPORT_INTEGER),
                                                  SCORE_COLUMNS};
    const rbc_curve *curve = findings->curve;
    rbc_report report = findings->plan->is_timed ? RBC_REPORT_OF(by_time) : RBC_REPORT_OF(by_steps);
    for (int cell = 0; cell <= curve->cell_count; cell++) {
        bool is_exact = cell == curve->cell_count;
        if (!is_exact && !curve->cells[cell].attempts)
            continue;
        const rbc_mean *paired = is_exact ? &(rbc_mean){0} : &curve->cells[cell].paired;
        const rbc_score *all = is_exact ? &curve->exact : &curve->cells[cell].all;
        const rbc_score *common = is_exact ? &curve->exact_common : &curve->cells[cell].common;
        add_search(&report, findings, cell);
        rbc_report_add_integer(&report, all->demands);
        rbc_report_add_score(&report, all);
        rbc_report_add_integer(&report, findings->unproved);
        rbc_report_add_integer(&report, findings->unconfirmed);
        rbc_report_add_real(&report, rbc_mean_value(&all->gap));
        rbc_report_add_real(&report, rbc_mean_value(&common->ratio));
        rbc_report_add_integer(&report, common->demands);
        rbc_report_add_integer(&report, findings->refuted);
        add_order(&report, findings, cell);
        rbc_report_add_real(&report, rbc_mean_value(paired));
        rbc_report_add_real(&report, rbc_score_p_value(paired));
    }
    return rbc_report_finish(&report, out, err);
}

static void add_cost(rbc_report *report, const rbc_curve *curve, bool is_known, rbc_wide cost)
{
    rbc_number number = rbc_number_whole(0);
    is_known = is_known && rbc_number_multiply(rbc_number_whole(cost), curve->price_unit, &number);
    rbc_report_add_exact(report, is_known, number);
}

static void add_attempt(rbc_report *report, const rbc_curve *curve, const rbc_attempt *attempt,
                        const rbc_reference *reference)
{
    bool is_answered = rbc_outcome_has_counts(attempt->outcome);
    rbc_report_add_text(report, rbc_outcome_name(attempt->outcome));
    add_cost(report, curve, is_answered, attempt->cost);
    add_cost(report, curve, true, reference->cost);
    rbc_report_add_boolean(report, reference->outcome == RBC_OPTIMAL);
    rbc_report_add_real(report, rbc_attempt_ratio(attempt, reference->cost));
    rbc_report_add_real(report, rbc_attempt_gap(attempt, reference->cost));
    rbc_report_add_real(report, attempt->seconds);
}

static void add_demands(rbc_report *report, const rbc_curve_findings *findings, int cell,
                        int repeat)
{
    const rbc_curve_plan *plan = findings->plan;
    const rbc_curve *curve = findings->curve;
    bool is_exact = cell == curve->cell_count;
    for (size_t d = 0; d < plan->demands->count; d++) {
        const rbc_reference *reference = &curve->references[d];
        if (!rbc_outcome_has_counts(reference->outcome))
            continue;
        size_t at = repeat * plan->demands->count + d;
        add_search(report, findings, cell);
        rbc_report_add_integer(report, repeat + 1);
        rbc_report_add_exact(report, !is_exact && plan->folds > 0,
                             rbc_number_whole(curve->folds[at] + 1));
        rbc_report_add_text(report, plan->demands->items[d]->name);
        add_attempt(report, curve, is_exact ? &reference->exact : &curve->cells[cell].attempts[at],
                    reference);
        add_order(report, findings, cell);
    }
}

rbc_status rbc_curve_report_attempts(const rbc_curve_findings *findings, rbc_report **out,
                                     rbc_error *err)
{
    static const rbc_report_heading by_time[] = {SEARCH_COLUMNS("time", RBC_REPORT_REAL),
                                                 ATTEMPT_COLUMNS};
    static const rbc_report_heading by_steps[] = {SEARCH_COLUMNS("steps", RBC_REPORT_INTEGER),
                                                  ATTEMPT_COLUMNS};
    rbc_report report = findings->plan->is_timed ? RBC_REPORT_OF(by_time) : RBC_REPORT_OF(by_steps);
    for (int cell = 0; cell < findings->curve->cell_count; cell++)
        for (int repeat = 0;
             findings->curve->cells[cell].attempts && repeat < findings->plan->repeats; repeat++)
            add_demands(&report, findings, cell, repeat);
    add_demands(&report, findings, findings->curve->cell_count, 0);
    return rbc_report_finish(&report, out, err);
}

/* What each need and limit costs, and at which price each unused component would be used. Every
 * figure is the difference to the proved optimum of an edited model, so it holds for whole counts.
 */
#include "engine/questions/questions.h"

#include "engine/questions/implied_prices.h"
#include "rbc/model/blend.h"

#define SHARE_OF_TIME 0.25 /* of what is left, so that one hard figure leaves time for others */

typedef enum { NEED, ROW, MIN, MAX, KINDS } limit_kind;

typedef struct {
    limit_kind kind;
    int32_t subject; /* a row, a component, or -1 */
    bool is_reached;
} limit;

typedef struct {
    const rbc_posed *posed;
    rbc_task task;
    rbc_report *report;
    const bool *reached; /* per row: its net amount is just its need */
    rbc_implied_prices implied;
    mpq_t optimum; /* scaled, like the next */
    mpq_t cost;    /* of the latest search */
    mpq_t figure, term;
    rbc_arena memory; /* of the latest model and its answer */
    rbc_editor copy;
    rbc_answer answer;
    rbc_error *err;
} analysis;

static void set_exact(mpq_t out, const char *fraction, rbc_wide whole)
{
    if (fraction)
        mpq_set_str(out, fraction, 10);
    else
        rbc_mpq_set_number(out, rbc_number_whole(whole));
}

/* The answer is unknown from here until a search says otherwise. */
static bool is_out_of_time(analysis *a)
{
    a->answer.outcome = RBC_UNKNOWN;
    return rbc_limits_reached(&a->task.limits);
}

static rbc_status begin_copy(analysis *a, const rbc_posed *posed)
{
    rbc_arena_clear(&a->memory);
    RBC_TRY(rbc_editor_copy(&a->copy, &a->memory, posed->model, (rbc_added_rows){0}, a->err));
    memcpy(a->copy.need, posed->need, posed->model->resources * sizeof *posed->need);
    return RBC_OK;
}

/* Numbers that are too large leave the answer unknown. */
static rbc_status solve_copy(analysis *a, rbc_wide budget)
{
    rbc_task task = a->task;
    task.need = a->copy.need;
    task.budget = budget;
    task.memory = &a->memory;
    a->answer = (rbc_answer){.outcome = RBC_UNKNOWN, .counts = a->copy.counts};
    task.limits = rbc_limits_share(task.limits, SHARE_OF_TIME);
    rbc_status status =
        rbc_search_once(RBC_METHOD_EXACT, &a->copy.model, &task, &a->answer, a->err);
    if (status == RBC_ERR_RANGE)
        a->answer.outcome = RBC_UNKNOWN;
    else if (status == RBC_OK && a->answer.outcome == RBC_OPTIMAL)
        set_exact(a->cost, a->answer.exact_cost, a->answer.cost);
    return status == RBC_ERR_RANGE ? RBC_OK : status;
}

/* Takes the subject. `figure` is in the user's money. */
static void add_figure(analysis *a, rbc_sensitivity_kind kind, rbc_text *subject, bool is_proved)
{
    rbc_report_add_text(a->report, rbc_sensitivity_keys[kind]);
    rbc_report_take_text(a->report, subject);
    if (is_proved)
        rbc_add_fraction(a->report, a->figure);
    else
        rbc_report_add_text(a->report, NULL);
}

/* Savings */

/* A row is named as a column of demands would be, and a bound as its option. */
static void name_row(rbc_text *out, const rbc_posed *posed, int32_t row)
{
    const rbc_catalog *catalog = posed->catalog;
    rbc_row_label label = rbc_label_of_row(posed->model, row);
    if (label.kind == RBC_ROW_NEED || label.kind == RBC_ROW_LIMIT) {
        rbc_text_print(out, "%s%s", catalog->resource_names[label.resource],
                       label.kind == RBC_ROW_LIMIT ? "<=" : "");
    } else if (label.kind == RBC_ROW_RATIO) {
        const rbc_ratio *ratio = &posed->demand->ratios[label.resource];
        rbc_write_ratio_name(out, catalog, ratio);
        rbc_text_add(out, ratio->side == RBC_AT_MOST ? "<=" : "");
    } else if (label.kind == RBC_ROW_UNITS) {
        rbc_text_add(out, "max-count");
    } else {
        rbc_text_print(out, "%s %s %%", label.kind == RBC_ROW_MIN_SHARE ? "min" : "max",
                       catalog->component_names[label.resource]);
    }
}

static void add_saving(analysis *a, limit lifted, bool is_proved)
{
    rbc_text name = {0};
    if (lifted.kind == NEED || lifted.kind == ROW)
        name_row(&name, a->posed, lifted.subject);
    else if (lifted.kind == KINDS)
        rbc_text_add(&name, "max-kinds");
    else
        rbc_text_print(&name, "%s %s", lifted.kind == MIN ? "min" : "max",
                       a->posed->catalog->component_names[lifted.subject]);
    mpq_sub(a->figure, a->optimum, a->cost);
    rbc_mpq_multiply(a->figure, a->posed->scenario.price_unit);
    add_figure(a, RBC_SAVINGS, &name, is_proved);
}

/* Without a need, the resource must still not be overdrawn. */
static rbc_status solve_without(analysis *a, const limit *limits, size_t count)
{
    const rbc_model *model = a->posed->model;
    if (is_out_of_time(a))
        return RBC_OK;
    RBC_TRY(begin_copy(a, a->posed));
    bool *kept = RBC_TAKE(&a->memory, bool, model->resources);
    if (!kept)
        return rbc_no_memory(a->err);
    memset(kept, true, model->resources);
    for (const limit *lifted = limits; lifted < limits + count; lifted++) {
        if (lifted->kind == NEED || lifted->kind == ROW) {
            a->copy.need[lifted->subject] = 0;
            kept[lifted->subject] = lifted->kind == NEED;
        } else if (lifted->kind == MIN) {
            a->copy.min[lifted->subject] = 0;
        } else if (lifted->kind == MAX) {
            a->copy.max[lifted->subject] = RBC_UNLIMITED;
        } else {
            a->copy.model.max_kinds = RBC_UNLIMITED;
        }
    }
    rbc_editor_keep_rows(&a->copy, kept);
    return solve_copy(a, a->posed->answer.cost);
}

/* If lifting them all saves nothing, so does lifting one, and most of those that are not reached
 * go in a few searches. */
static rbc_status find_savings(analysis *a, const limit *limits, size_t count)
{
    if (count == 0)
        return RBC_OK;
    RBC_TRY(solve_without(a, limits, count));
    bool is_proved = a->answer.outcome == RBC_OPTIMAL;
    if (is_proved && mpq_equal(a->cost, a->optimum) && !limits->is_reached)
        return RBC_OK;
    if (count == 1) {
        add_saving(a, *limits, is_proved);
        return RBC_OK;
    }
    RBC_TRY(find_savings(a, limits, count / 2));
    return find_savings(a, limits + count / 2, count - count / 2);
}

/* One that levels move is taken not to be. */
static bool *find_reached_rows(analysis *a, rbc_arena *arena)
{
    const rbc_posed *posed = a->posed;
    const rbc_model *model = posed->model;
    bool *reached = RBC_TAKE(arena, bool, model->resources);
    for (int32_t row = 0; reached && row < model->resources; row++) {
        rbc_exact_net(model, posed->answer.counts, posed->answer.amounts, row, a->figure);
        reached[row] = mpq_cmp_z(a->figure, RBC_MPZ(posed->need[row])) == 0;
    }
    for (int32_t j = 0; reached && j < model->components; j++)
        for (int32_t e = model->start[j]; posed->answer.counts[j] > 0 && e < model->start[j + 1];
             e++)
            reached[model->resource[e]] &= !rbc_entry_scales(model, e);
    return reached;
}

static bool is_at(const rbc_answer *answer, int32_t j, int64_t count)
{
    return answer->counts[j] == count && !(answer->amounts && answer->amounts[j]);
}

/* A supply is a limit on what may be consumed. An exclusion is none, and nor is a need of 0. */
static size_t list_limits(const rbc_posed *posed, const bool *reached, limit *limits)
{
    const rbc_model *model = posed->model;
    size_t count = 0;
    for (int32_t row = 0; row < model->resources; row++) {
        bool is_resource = row < posed->catalog->model.resources;
        rbc_wide asked = is_resource ? posed->demand->amounts[row].numerator : -1;
        if (asked != 0)
            limits[count++] = (limit){asked > 0 ? NEED : ROW, row, reached[row]};
    }
    for (int32_t j = 0; j < model->components; j++) {
        if (model->min[j] > 0)
            limits[count++] = (limit){MIN, j, is_at(&posed->answer, j, model->min[j])};
        if (model->max[j] != RBC_UNLIMITED && model->max[j] == posed->scenario.stated_max[j])
            limits[count++] =
                (limit){MAX, j, model->max[j] > 0 && is_at(&posed->answer, j, model->max[j])};
    }
    if (model->max_kinds != RBC_UNLIMITED)
        limits[count++] = (limit){KINDS, -1, false};
    return count;
}

static rbc_status add_savings(analysis *a)
{
    const rbc_model *model = a->posed->model;
    RBC_LOCAL_ARENA(arena);
    limit *limits = RBC_TAKE(&arena, limit, model->resources + 2 * (size_t)model->components + 1);
    if (!limits)
        return rbc_no_memory(a->err);
    size_t count = list_limits(a->posed, a->reached, limits), others = 0;
    for (size_t k = 0; k < count; k++) {
        if (limits[k].is_reached || limits[k].kind == NEED)
            RBC_TRY(find_savings(a, &limits[k], 1));
        else
            limits[others++] = limits[k];
    }
    return find_savings(a, limits, others);
}

/* Marginal costs */

/* For a need that is its upper limit too, that rises with it. */
static rbc_status raise_by_one(rbc_demand *demand, rbc_row_label label, bool *fits, rbc_error *err)
{
    rbc_number one = rbc_number_whole(1), raised = one;
    int32_t i = label.resource;
    if (label.kind == RBC_ROW_NEED) {
        bool is_exact = rbc_demand_limits(demand, i) &&
                        rbc_number_compare(demand->amounts[i], demand->at_most[i]) == 0;
        *fits = rbc_number_add(demand->amounts[i], one, &raised);
        return rbc_demand_bound(demand, i, is_exact ? RBC_EXACTLY : RBC_AT_LEAST, raised, err);
    }
    rbc_ratio ratio = demand->ratios[i];
    ratio.side = RBC_AT_MOST;
    const rbc_ratio *upper = rbc_demand_ratio(demand, &ratio);
    bool is_exact = upper && rbc_number_compare(upper->value, ratio.value) == 0;
    *fits = rbc_number_add(ratio.value, one, &raised);
    return rbc_demand_set_ratio(demand, ratio.resource, ratio.per,
                                is_exact ? RBC_EXACTLY : RBC_AT_LEAST, &raised, err);
}

/* One unit more may be no whole number in the posed units, so the demand is posed anew. */
static rbc_status add_marginal_cost(analysis *a, rbc_posed *other, rbc_demand *demand, int32_t row)
{
    const rbc_posed *posed = a->posed;
    bool fits;
    RBC_TRY(rbc_demand_copy(demand, posed->demand, a->err));
    RBC_TRY(raise_by_one(demand, rbc_label_of_row(posed->model, row), &fits, a->err));
    rbc_status status =
        !is_out_of_time(a) && fits ? rbc_pose(other, demand, a->err) : RBC_ERR_RANGE;
    if (status != RBC_ERR_RANGE) {
        RBC_TRY(status);
        RBC_TRY(begin_copy(a, other));
        for (int32_t j = 0; j < posed->model->components; j++)
            if (!rbc_is_divisible(posed->model, j))
                a->copy.min[j] = a->copy.max[j] = posed->answer.counts[j];
        RBC_TRY(solve_copy(a, RBC_NO_BUDGET));
    }
    if (a->answer.outcome == RBC_INFEASIBLE)
        return RBC_OK;
    rbc_mpq_multiply(a->cost, other->scenario.price_unit);
    mpq_set(a->figure, a->optimum);
    rbc_mpq_multiply(a->figure, posed->scenario.price_unit);
    mpq_sub(a->figure, a->cost, a->figure);
    rbc_text name = {0};
    name_row(&name, posed, row);
    add_figure(a, RBC_MARGINAL_COSTS, &name, a->answer.outcome == RBC_OPTIMAL);
    return RBC_OK;
}

static bool is_stated_need(const rbc_posed *posed, int32_t row)
{
    rbc_row_label label = rbc_label_of_row(posed->model, row);
    if (label.kind == RBC_ROW_RATIO)
        return posed->demand->ratios[label.resource].side == RBC_AT_LEAST;
    return label.kind == RBC_ROW_NEED && posed->demand->amounts[row].numerator != 0;
}

static rbc_status add_marginal_costs(analysis *a)
{
    const rbc_posed *posed = a->posed;
    bool uses_divisible = false;
    for (int32_t j = 0; j < posed->model->components; j++)
        uses_divisible |= rbc_is_divisible(posed->model, j) && posed->answer.counts[j] > 0;
    if (!uses_divisible)
        return RBC_OK;
    RBC_LOCAL(rbc_posed_clear) rbc_posed other = {0};
    RBC_LOCAL_DEMAND(demand);
    RBC_TRY(rbc_posed_init(&other, posed->catalog, posed->scenario.what_if, a->err));
    RBC_TRY(rbc_demand_create(posed->catalog, &demand, a->err));
    for (int32_t row = 0; row < posed->model->resources; row++)
        if (is_stated_need(posed, row))
            RBC_TRY(add_marginal_cost(a, &other, demand, row));
    return RBC_OK;
}

/* Entry prices */

/* Divides the prices of a model with no rules by what they have in common, which leaves more digits
 * for a fraction. Returns that. */
static rbc_wide reduce_prices(rbc_editor *copy)
{
    rbc_wide common = copy->model.rules ? 1 : 0;
    for (int32_t j = 0; common != 1 && j < copy->model.components; j++)
        common = rbc_wide_gcd(copy->price[j], common);
    for (int32_t j = 0; common > 1 && j < copy->model.components; j++)
        copy->price[j] /= common;
    return common > 1 ? common : 1;
}

/* Solves with `figure` as the component's price, in a unit in which that is whole. */
static rbc_status solve_at_price(analysis *a, int32_t j)
{
    if (is_out_of_time(a))
        return RBC_OK;
    RBC_TRY(begin_copy(a, a->posed));
    a->copy.rules[j].break_count = 0;
    a->copy.price[j] = 0;
    rbc_wide common = reduce_prices(&a->copy), budget;
    rbc_number price;
    mpq_set(a->cost, a->figure);
    rbc_mpq_multiply(a->cost, (rbc_number){1, common});
    if (!rbc_mpq_get_number(a->cost, &price) || price.numerator > RBC_MAX_SCALED ||
        !rbc_editor_multiply_prices(&a->copy, &a->memory, price.denominator, NULL) ||
        !rbc_wide_multiply(a->posed->answer.cost / common + 1, price.denominator, &budget))
        return a->memory.failed ? rbc_no_memory(a->err) : RBC_OK;
    a->copy.price[j] = price.numerator;
    RBC_TRY(solve_copy(a, budget));
    rbc_mpq_multiply(a->cost, rbc_number_whole(common));
    rbc_mpq_multiply(a->cost, (rbc_number){1, price.denominator});
    return RBC_OK;
}

/* In the latest answer, which needs more than is owned. */
static void set_bought(analysis *a, int32_t j, mpq_t bought)
{
    const rbc_model *model = &a->copy.model;
    const rbc_rules *rules = rbc_rules_of(model, j);
    if (!rbc_is_divisible(model, j)) {
        mpq_set_si(bought, rbc_purchase_for(model, j, a->answer.counts[j]).bought, 1);
        return;
    }
    rbc_get_amount(a->answer.counts, a->answer.amounts, j, bought);
    mpz_submul_ui(mpq_numref(bought), mpq_denref(bought), rules->owned);
    if (mpq_cmp_si(bought, rules->min_order, 1) < 0)
        mpq_set_si(bought, rules->min_order, 1);
}

/* Dinkelbach's method (1967): from 0, the price rises to where the latest answer stops saving,
 * until there is no answer that saves. */
static rbc_status search_entry_price(analysis *a, int32_t j, bool *is_proved)
{
    for (;;) {
        RBC_TRY(solve_at_price(a, j));
        *is_proved = a->answer.outcome == RBC_OPTIMAL;
        if (!*is_proved || mpq_equal(a->cost, a->optimum))
            return RBC_OK;
        mpq_sub(a->cost, a->optimum, a->cost);
        set_bought(a, j, a->term);
        mpq_div(a->cost, a->cost, a->term);
        mpq_add(a->figure, a->figure, a->cost);
    }
}

/* It is 0 for one that would save nothing if it were free. */
static rbc_status add_entry_price(analysis *a, int32_t j)
{
    const rbc_scenario *scenario = &a->posed->scenario;
    bool is_proved = true;
    mpq_set_ui(a->figure, 0, 1);
    if (a->posed->model->max[j] > 0 && !rbc_implied_price(&a->implied, j, a->figure))
        RBC_TRY(search_entry_price(a, j, &is_proved));
    if (mpq_sgn(a->figure) < 0)
        mpq_set_ui(a->figure, 0, 1);
    rbc_mpq_multiply(a->figure, scenario->price_unit);
    rbc_mpq_multiply(a->figure, rbc_number_whole(rbc_grain_of(scenario, j)));
    rbc_text name = {0};
    rbc_text_add(&name, scenario->catalog->component_names[j]);
    add_figure(a, RBC_ENTRY_PRICES, &name, is_proved);
    return RBC_OK;
}

static rbc_status analyse(analysis *a, rbc_arena *arena)
{
    const rbc_posed *posed = a->posed;
    set_exact(a->optimum, posed->answer.exact_cost, posed->answer.cost);
    if (!(a->reached = find_reached_rows(a, arena)))
        return rbc_no_memory(a->err);
    rbc_implied_prices_init(&a->implied, arena, posed->model, &posed->answer, a->reached,
                            &a->task.limits);
    RBC_TRY(add_savings(a));
    RBC_TRY(add_marginal_costs(a));
    for (int32_t j = 0; j < posed->model->components; j++)
        if (posed->answer.counts[j] == 0)
            RBC_TRY(add_entry_price(a, j));
    return RBC_OK;
}

rbc_status rbc_find_sensitivity(const rbc_posed *posed, const rbc_task *task, rbc_result *result,
                                rbc_error *err)
{
    static const rbc_report_heading columns[] = {{"kind", .type = RBC_REPORT_TEXT},
                                                 {"subject", .type = RBC_REPORT_TEXT},
                                                 {"value", .type = RBC_REPORT_EXACT}};
    RBC_LOCAL(rbc_report_clear) rbc_report report = RBC_REPORT_OF(columns);
    analysis a = {posed, rbc_plain_task(*task), .report = &report, .err = err};
    mpq_inits(a.optimum, a.cost, a.figure, a.term, NULL);
    RBC_LOCAL_ARENA(arena);
    rbc_status status = analyse(&a, &arena);
    rbc_implied_prices_clear(&a.implied);
    mpq_clears(a.optimum, a.cost, a.figure, a.term, NULL);
    rbc_arena_clear(&a.memory);
    return status == RBC_OK ? rbc_report_finish(&report, &result->sensitivity, err) : status;
}

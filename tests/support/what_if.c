#include "tests/support/what_if.h"

#include "rbc/base/text.h"
#include "tests/support/enumerate.h"

#include <stdio.h>

enum { LAST_BREAK = 6, MOST_OPTIONS = 5 * SMALL };

struct options {
    const char *name[MOST_OPTIONS];
    char value[MOST_OPTIONS][40];
    int count;
};

static bool sometimes(what_if *posed)
{
    return rbc_random_between(&posed->random, 0, 3) == 0;
}

static void add_edit(struct options *options, const char *name, int j, double value)
{
    options->name[options->count] = name;
    snprintf(options->value[options->count++], sizeof *options->value, "c%d=%g", j, value);
}

static void add_links(rbc_text *csv, const int32_t *links, int count)
{
    rbc_text_add(csv, ",");
    for (int k = 0; k < count; k++)
        rbc_text_print(csv, "%sc%d", k > 0 ? "|" : "", links[k]);
}

/* Where an option has the true value, the catalogue has a wrong one. */
static void add_bounds(what_if *posed, int j, rbc_text *csv, struct options *options)
{
    const small_problem *p = &posed->problem;
    int64_t min = p->min[j], max = posed->stated_max[j] = p->max[j];
    if (max == 0 && !sometimes(posed)) {
        posed->excluded[j] = true;
        max = posed->stated_max[j] = sometimes(posed) ? 4 : RBC_UNLIMITED;
        options->name[options->count] = "exclude";
        snprintf(options->value[options->count++], sizeof *options->value, "%c%d", "c?*"[j % 3], j);
    } else if (max != RBC_UNLIMITED && (max < min || sometimes(posed))) {
        add_edit(options, "max", j, (double)max);
        max = sometimes(posed) ? 2 : RBC_UNLIMITED;
    }
    if (sometimes(posed)) {
        add_edit(options, "min", j, (double)min);
        min = max > 0 && min == 0;
    }
    rbc_text_print(csv, max == RBC_UNLIMITED ? ",%d," : ",%d,%d", (int)min, (int)max);
}

static void add_component(what_if *posed, int j, rbc_text *csv, struct options *options)
{
    const small_problem *p = &posed->problem;
    const rbc_rules *rules = &p->rules[j];
    bool repriced = rules->break_count == 0 && sometimes(posed);
    if (repriced)
        add_edit(options, "price", j, (double)p->price[j] * PRICE_UNIT);
    if (rules->owned > 0)
        add_edit(options, "own", j, (double)rules->owned);
    rbc_text_print(csv, "c%d,%g", j, repriced ? 6 : (double)p->price[j] * PRICE_UNIT);
    for (int i = 0; i < p->model.resources; i++)
        rbc_text_print(csv, ",%g", (double)p->amounts[j][i] * AMOUNT_UNIT);
    add_bounds(posed, j, csv, options);
    add_links(csv, rules->required, rules->required_count);
    add_links(csv, rules->excluded, rules->excluded_count);
    rbc_text_print(csv, ",%g,%d,%d", (double)rules->setup * PRICE_UNIT, (int)rules->pack,
                   (int)rules->min_order);
    for (int from = 1, k = 0; from <= LAST_BREAK; from++) {
        rbc_text_add(csv, repriced && from == 2 ? ",0" : ",");
        if (k < rules->break_count && rules->breaks[k].from == from)
            rbc_text_print(csv, "%g", (double)rules->breaks[k++].price * PRICE_UNIT);
    }
    rbc_text_add(csv, "\n");
}

void set_option(what_if *posed, const char *option, const char *value)
{
    rbc_error err;
    size_t length = strlen(posed->description);
    snprintf(posed->description + length, sizeof posed->description - length, " --%s %s", option,
             value);
    ck_assert_msg(rbc_solver_set(posed->solver, option, value, &err) == RBC_OK, "%s", err.message);
}

static void set_number(what_if *posed, const char *option, int64_t value, double unit)
{
    char text[40];
    snprintf(text, sizeof text, "%g", (double)value * unit);
    if (value != RBC_UNLIMITED)
        set_option(posed, option, text);
}

static void make_demand(what_if *posed)
{
    ck_assert_int_eq(rbc_demand_new(posed->catalog, &posed->demand, NULL), RBC_OK);
    for (int i = 0; i < posed->problem.model.resources; i++) {
        char name[16], amount[40];
        snprintf(name, sizeof name, "r%d", i);
        snprintf(amount, sizeof amount, "%g", (double)posed->problem.need[i] * AMOUNT_UNIT);
        ck_assert_int_eq(rbc_demand_set(posed->demand, name, amount, NULL), RBC_OK);
    }
}

/* A third of the problems have them. Some are exact amounts, and some lie between two steps. */
static void add_upper_limits(what_if *posed)
{
    bool has_limits = rbc_random_between(&posed->random, 0, 2) == 0;
    for (int i = 0; i < posed->problem.model.resources; i++) {
        posed->at_most[i] = RBC_UNLIMITED;
        if (!has_limits || sometimes(posed))
            continue;
        int64_t room = sometimes(posed) ? 0 : rbc_random_between(&posed->random, -1, 20);
        posed->at_most[i] = (int64_t)posed->problem.need[i] + room;
        char amount[40];
        snprintf(amount, sizeof amount, "%g",
                 (double)posed->at_most[i] * AMOUNT_UNIT + (sometimes(posed) ? 0.3 : 0));
        const char *name = rbc_resource_name(posed->catalog, i);
        ck_assert_int_eq(rbc_demand_set_at_most(posed->demand, name, amount, NULL), RBC_OK);
        size_t length = strlen(posed->description);
        snprintf(posed->description + length, sizeof posed->description - length, " %s<=%s", name,
                 amount);
    }
}

void pose_what_if(what_if *posed, uint64_t seed, unsigned features)
{
    *posed = (what_if){.random = {~seed}};
    small_problem *p = &posed->problem;
    random_problem(p, seed, features);
    posed->max_count = sometimes(posed) ? rbc_random_between(&posed->random, 0, 9) : RBC_UNLIMITED;
    posed->budget = sometimes(posed) ? rbc_random_between(&posed->random, 0, 60) : RBC_UNLIMITED;
    snprintf(posed->description, sizeof posed->description, "seed %llu:%s\n",
             (unsigned long long)seed, describe_problem(p));

    rbc_text csv = {0};
    struct options options = {0};
    rbc_text_add(&csv, "name,price");
    for (int i = 0; i < p->model.resources; i++)
        rbc_text_print(&csv, ",r%d", i);
    rbc_text_add(&csv, ",min,max,requires,excludes,setup,pack,min_order");
    for (int from = 1; from <= LAST_BREAK; from++)
        rbc_text_print(&csv, ",price@%d", from);
    rbc_text_add(&csv, "\n");
    for (int j = 0; j < p->model.components; j++)
        add_component(posed, j, &csv, &options);
    rbc_error err;
    rbc_status status = rbc_catalog_read(NULL, csv.bytes, csv.length, NULL, &posed->catalog, &err);
    ck_assert_msg(status == RBC_OK, "%s in\n%s", err.message, rbc_text_string(&csv));
    rbc_text_clear(&csv);

    make_demand(posed);
    add_upper_limits(posed);
    ck_assert_int_eq(rbc_solver_new(posed->catalog, &posed->solver, NULL), RBC_OK);
    for (int k = 0; k < options.count; k++)
        set_option(posed, options.name[k], options.value[k]);
    set_number(posed, "max-kinds", p->model.max_kinds, 1);
    set_number(posed, "max-count", posed->max_count, 1);
    set_number(posed, "budget", posed->budget, PRICE_UNIT);
}

void free_what_if(what_if *posed)
{
    rbc_solver_free(posed->solver);
    rbc_demand_free(posed->demand);
    rbc_catalog_free(posed->catalog);
}

rbc_result *solve_what_if(const what_if *posed)
{
    rbc_result *result;
    rbc_error err;
    rbc_status status = rbc_solve(posed->solver, posed->demand, &result, &err);
    ck_assert_msg(status == RBC_OK, "%s; %s", err.message, posed->description);
    return result;
}

rbc_wide net_amount(const small_problem *p, const int64_t *counts, int resource)
{
    rbc_wide net = 0;
    for (int j = 0; j < p->model.components; j++)
        net += p->amounts[j][resource] * counts[j];
    return net;
}

bool within_caps(const what_if *posed, const int64_t *counts, rbc_wide cost)
{
    int64_t total = 0;
    for (int j = 0; j < posed->problem.model.components; j++)
        total += counts[j];
    for (int i = 0; i < posed->problem.model.resources; i++)
        if (net_amount(&posed->problem, counts, i) > posed->at_most[i])
            return false;
    return total <= posed->max_count && cost <= posed->budget;
}

rbc_wide judged_cost(const what_if *posed, const rbc_result *result, int64_t *counts)
{
    const small_problem *p = &posed->problem;
    for (int j = 0; j < p->model.components; j++)
        counts[j] = rbc_result_count(result, j);
    rbc_wide cost = plain_cost(&p->model, p->need, counts);
    rbc_value stated;
    ck_assert_msg(cost != NO_CONFIGURATION && within_caps(posed, counts, cost) &&
                      rbc_result_cost(result, &stated) && stated.value == (double)cost * PRICE_UNIT,
                  "the configuration is invalid or mispriced; %s", posed->description);
    return cost;
}

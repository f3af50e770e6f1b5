/* Results as text for people. */
#include "engine/cli/support/report.h"

#include "engine/api/solver.h"
#include "engine/cli/support/result_table.h"
#include "rbc/model/configuration.h"

#include <math.h>
#include <stdlib.h>

/* Lines are written as their answers come, so the columns cannot be fitted to them. */
enum { NAME_WIDTH = 16, STATUS_WIDTH = 10, COST_WIDTH = 10 };

void cli_add_count_list(rbc_text *out, const rbc_result *result)
{
    for (int32_t k = 0; k < result->used; k++) {
        if (k > 0)
            rbc_text_add(out, ", ");
        rbc_text_add_integer(out, result->uses[k].count, 1);
        rbc_text_add(out, " ");
        rbc_text_add_printable(out, result->catalog->component_names[result->uses[k].component]);
    }
    if (result->used == 0)
        rbc_text_add(out, "nothing");
}

static const char *maximized_name(const rbc_solver *solver)
{
    return solver->catalog->resource_names[solver->settings.maximize];
}

static void add_bound(rbc_text *out, const rbc_result *result)
{
    const rbc_origin *origin = result->catalog->origin;
    rbc_text_add(out, origin && origin->maximizing ? "none is above " : "none is below ");
    cli_add_number(out, result->bound);
    double cost = result->has_cost ? rbc_number_to_double(result->cost) : 0;
    if (cost == 0)
        return;
    double gap = 100 * fabs(1 - rbc_number_to_double(result->bound) / cost);
    rbc_text_print(out, gap < 10 ? ", a gap of %.2g%%" : ", a gap of %.0f%%", gap);
}

/* Why there is no configuration, or what is unproved about the one that there is. */
static void add_remark(rbc_text *out, const rbc_solver *solver, const rbc_result *result)
{
    if (result->outcome == RBC_INFEASIBLE) {
        rbc_text_add_printable(out, result->reason ? result->reason : "no configuration exists");
    } else if (result->outcome == RBC_UNBOUNDED) {
        rbc_text_add(out, "there is no limit to ");
        rbc_text_add_printable(out, maximized_name(solver));
    } else if (result->has_amount && rbc_number_compare(result->cost, result->bound) == 0) {
        rbc_text_add(out, "more may be possible");
    } else {
        rbc_text_add(out, result->has_cost ? "" : "no configuration was found within the limits");
        rbc_text_add(out, !result->has_cost && result->has_bound ? "; " : "");
        if (result->has_bound)
            add_bound(out, result);
        if (result->reason)
            rbc_text_print(out, "; the search gave up, as %s", result->reason);
    }
}

static void add_amount(rbc_text *out, const rbc_solver *solver, const rbc_result *result)
{
    cli_add_number(out, result->amount);
    rbc_text_add(out, " ");
    rbc_text_add_printable(out, maximized_name(solver));
}

void cli_add_line_heading(rbc_text *out)
{
    rbc_text_print(out, "%-*s %-*s %*s  configuration\n", NAME_WIDTH, "demand", STATUS_WIDTH,
                   "status", COST_WIDTH, "cost");
}

/* Pads what was written since `start`, and adds a space. */
static void pad(rbc_text *out, size_t start, size_t width)
{
    const char *all = rbc_text_string(out);
    size_t taken = out->failed ? 0 : rbc_terminal_width(all + start);
    rbc_text_add_spaces(out, taken < width ? width - taken + 1 : 1);
}

static void add_cost_column(rbc_text *out, const rbc_result *result)
{
    char text[RBC_NUMBER_TEXT];
    size_t length = result->has_cost ? strlen(rbc_number_format(result->cost, text)) : 0;
    rbc_text_add_spaces(out, length < COST_WIDTH ? COST_WIDTH - length : 0);
    rbc_text_add_bytes(out, text, length);
    rbc_text_add(out, "  ");
}

void cli_add_opinion(rbc_text *out, const char *before, const rbc_result *result, const char *after)
{
    if (result->verdict == RBC_VERDICT_NONE)
        return;
    rbc_text_print(out, "%sGLPK: %s", before, cli_verdict_name(result->verdict));
    if (result->verdict == RBC_VERDICT_INCONCLUSIVE && result->has_glpk_bound) {
        const rbc_origin *origin = result->catalog->origin;
        rbc_text_print(out, ", found nothing %s ",
                       origin && origin->maximizing ? "above" : "below");
        cli_add_number(out, result->glpk_bound);
    }
    rbc_text_add(out, after);
}

void cli_add_line(const cli_turn *turn, const rbc_result *result, int64_t rank)
{
    rbc_text *out = turn->out;
    size_t start = out->length;
    rbc_text_add_printable(out, turn->demand->name);
    if (rank > 0)
        rbc_text_print(out, " #%lld", (long long)rank);
    pad(out, start, NAME_WIDTH);
    const char *status = cli_outcome_name(result->outcome);
    rbc_text_add(out, status);
    rbc_text_add_spaces(out, STATUS_WIDTH + 1 - strlen(status));
    add_cost_column(out, result);
    if (result->has_amount) {
        add_amount(out, turn->solver, result);
        rbc_text_add(out, " from ");
    }
    if (result->has_cost)
        cli_add_count_list(out, result);
    if (result->outcome != RBC_OPTIMAL) {
        rbc_text_add(out, result->has_cost ? " (" : "");
        add_remark(out, turn->solver, result);
        rbc_text_add(out, result->has_cost ? ")" : "");
    }
    cli_add_opinion(out, " [", result, "]");
    rbc_text_add(out, "\n");
}

static void add_duration(rbc_text *out, double seconds)
{
    if (seconds < 0.9995e-3)
        rbc_text_print(out, "%.3g µs", seconds * 1e6);
    else if (seconds < 0.9995)
        rbc_text_print(out, "%.3g ms", seconds * 1e3);
    else
        rbc_text_print(out, "%.1f s", seconds);
}

void cli_add_verdicts(rbc_text *out, const cli_tally *tally)
{
    rbc_text_print(out, "GLPK: %lld agrees, %lld inconclusive, %lld refutes",
                   (long long)tally->verdicts[RBC_VERDICT_AGREES],
                   (long long)tally->verdicts[RBC_VERDICT_INCONCLUSIVE],
                   (long long)tally->verdicts[RBC_VERDICT_REFUTES]);
}

void cli_note_verdicts(const cli_tally *tally)
{
    rbc_text text = {0};
    cli_add_verdicts(&text, tally);
    cli_note("%s", rbc_text_string(&text));
    rbc_text_clear(&text);
}

void cli_add_summary(rbc_text *out, const cli_tally *tally, double seconds)
{
    rbc_text_print(out, "%lld demand%s in ", (long long)tally->demands,
                   tally->demands == 1 ? "" : "s");
    add_duration(out, seconds);
    const char *separator = ": ";
    for (rbc_outcome outcome = RBC_OPTIMAL; outcome <= RBC_UNBOUNDED; outcome++) {
        if (tally->outcomes[outcome] > 0) {
            rbc_text_print(out, "%s%lld %s", separator, (long long)tally->outcomes[outcome],
                           cli_outcome_name(outcome));
            separator = ", ";
        }
    }
    rbc_text_add(out, "\n");
}

static void add_cost_cell(cli_table *table, const rbc_scenario *scenario, rbc_wide cost)
{
    char text[RBC_NUMBER_TEXT];
    rbc_number number;
    bool fits = rbc_scenario_cost(scenario, cost, &number);
    cli_table_number(table, fits ? rbc_number_format(number, text) : NULL);
}

static void describe_purchase(rbc_text *note, const rbc_scenario *scenario, const rbc_use *use,
                              const rbc_purchase *purchase)
{
    const rbc_rules *rules = scenario->model->rules;
    rbc_number setup;
    if (purchase->bought < use->count)
        rbc_text_print(note, "%lld owned", (long long)(use->count - purchase->bought));
    if (rules && purchase->bought > 0 && rules[use->component].setup > 0 &&
        rbc_scenario_cost(scenario, rules[use->component].setup, &setup)) {
        rbc_text_add(note, note->length > 0 ? ", setup " : "setup ");
        cli_add_number(note, setup);
    }
    if (purchase->price != scenario->model->price[use->component] && purchase->bought > 0)
        rbc_text_add(note, note->length > 0 ? ", price break" : "price break");
}

static void add_bill(rbc_text *out, const rbc_scenario *scenario, const rbc_result *result)
{
    static const cli_column columns[] = {{.key = "component"}, {.key = "count"}, {.key = "price"},
                                         {.key = "cost"},      {.key = ""},      {0}};
    cli_table table = {.columns = columns};
    rbc_text note = {0};
    for (int32_t k = 0; k < result->used; k++) {
        const rbc_use *use = &result->uses[k];
        rbc_purchase purchase = rbc_purchase_for(scenario->model, use->component, use->count);
        cli_table_text(&table, result->catalog->component_names[use->component]);
        cli_table_integer(&table, use->count);
        add_cost_cell(&table, scenario, purchase.price);
        add_cost_cell(&table, scenario, purchase.cost);
        note.length = 0;
        describe_purchase(&note, scenario, use, &purchase);
        cli_table_text(&table, rbc_text_string(&note));
    }
    char total[RBC_NUMBER_TEXT];
    cli_table_text(&table, "total");
    cli_table_text(&table, NULL);
    cli_table_text(&table, NULL);
    cli_table_number(&table, rbc_number_format(result->cost, total));
    cli_table_text(&table, NULL);
    cli_table_render(&table, CLI_AS_TEXT, out);
    rbc_text_clear(&note);
}

/* For a model whose variables are not plain counts at a price. */
static void add_variables(rbc_text *out, const rbc_result *result)
{
    static const cli_column columns[] = {{.key = "variable"}, {.key = "value"}, {0}};
    cli_table table = {.columns = columns};
    for (int32_t k = 0; k < result->used; k++) {
        cli_table_text(&table, result->catalog->component_names[result->uses[k].component]);
        cli_table_integer(&table, result->uses[k].count);
    }
    cli_table_render(&table, CLI_AS_TEXT, out);
}

/* Fractions such as 4580/63 are hard to compare by eye. */
static void add_amount_cell(cli_table *table, const rbc_value *value)
{
    char rounded[RBC_NUMBER_TEXT];
    if (strchr(value->text, '/'))
        snprintf(rounded, sizeof rounded, "~%.6g", value->value);
    cli_table_number(table, strchr(value->text, '/') ? rounded : value->text);
}

static const char *balance_remark(const rbc_demand *demand, int32_t i, const rbc_balance *balance)
{
    rbc_number net;
    if (rbc_demand_limits(demand, i) &&
        rbc_number_parse(balance->spare.text, &net, NULL) == RBC_OK &&
        rbc_number_add(net, demand->amounts[i], &net) &&
        rbc_number_compare(net, demand->at_most[i]) > 0)
        return "over";
    if (balance->spare.value < 0)
        return "short";
    return balance->tight ? "tight" : "";
}

static void add_limit_cell(cli_table *table, const rbc_demand *demand, int32_t i)
{
    if (rbc_demand_limits(demand, i)) {
        rbc_value limit;
        rbc_value_set(&limit, demand->at_most[i]);
        add_amount_cell(table, &limit);
    } else {
        cli_table_text(table, "");
    }
}

static void add_balances(rbc_text *out, const rbc_demand *demand, const rbc_balance *balances)
{
    const rbc_catalog *catalog = demand->catalog;
    bool has_limits = demand->limit_count > 0;
    const cli_column columns[] = {{.key = "resource"},
                                  {.key = "provided"},
                                  {.key = "consumed"},
                                  {.key = "needed"},
                                  {.key = "spare"},
                                  {.key = has_limits ? "at most" : ""},
                                  {.key = has_limits ? "" : NULL},
                                  {0}};
    cli_table table = {.columns = columns};
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        const rbc_balance *balance = &balances[i];
        if (balance->provided.value == 0 && balance->consumed.value == 0 &&
            balance->needed.value == 0 && !rbc_demand_limits(demand, i))
            continue;
        cli_table_text(&table, catalog->resource_names[i]);
        add_amount_cell(&table, &balance->provided);
        add_amount_cell(&table, &balance->consumed);
        add_amount_cell(&table, &balance->needed);
        add_amount_cell(&table, &balance->spare);
        if (has_limits)
            add_limit_cell(&table, demand, i);
        cli_table_text(&table, balance_remark(demand, i, balance));
    }
    if (table.cells.length > 0 || table.cells.failed) {
        rbc_text_add(out, "\n");
        cli_table_render(&table, CLI_AS_TEXT, out);
    }
}

rbc_status cli_add_tables(const cli_turn *turn, const rbc_result *result, rbc_error *err)
{
    const rbc_catalog *catalog = result->catalog;
    rbc_text_add(turn->out, "\n");
    if (catalog->origin) {
        add_variables(turn->out, result);
        return RBC_OK;
    }
    add_bill(turn->out, &turn->solver->scenario, result);
    rbc_balance *balances = calloc(catalog->model.resources + 1, sizeof *balances);
    rbc_status status =
        balances ? rbc_result_balances(result, turn->demand, balances, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        add_balances(turn->out, turn->demand, balances);
    free(balances);
    return status == RBC_ERR_RANGE ? RBC_OK : status; /* the answer stands without its balances */
}

rbc_status cli_add_full_report(const cli_turn *turn, const rbc_result *result, rbc_error *err)
{
    rbc_text *out = turn->out;
    rbc_text_add_printable(out, turn->demand->name);
    rbc_text_print(out, ": %s", cli_outcome_name(result->outcome));
    if (result->has_amount) {
        rbc_text_add(out, ", ");
        add_amount(out, turn->solver, result);
    }
    if (result->has_cost) {
        rbc_text_add(out, result->catalog->origin ? ", objective " : ", cost ");
        cli_add_number(out, result->cost);
    }
    rbc_text_print(out, " (%lld step%s, ", (long long)result->steps, result->steps == 1 ? "" : "s");
    add_duration(out, rbc_result_seconds(result));
    rbc_text_add(out, ")\n");
    if (result->outcome != RBC_OPTIMAL) {
        add_remark(out, turn->solver, result);
        rbc_text_add(out, "\n");
    }
    cli_add_opinion(out, "", result, "\n");
    return result->has_cost ? cli_add_tables(turn, result, err) : RBC_OK;
}

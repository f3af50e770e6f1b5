/* The tables of a full report. */
#include "engine/cli/support/report.h"

#include "engine/api/solver.h"
#include "engine/cli/support/result_table.h"
#include "rbc/model/configuration.h"

#include <stdlib.h>

static void add_cost_cell(cli_table *table, const rbc_posed *posed, rbc_wide cost)
{
    char text[RBC_NUMBER_TEXT];
    rbc_number number;
    bool fits = rbc_posed_cost(posed, cost, &number);
    cli_table_number(table, fits ? rbc_number_format(number, text) : NULL);
}

static void describe_purchase(rbc_text *note, const rbc_posed *posed, const rbc_use *use,
                              const rbc_purchase *purchase)
{
    const rbc_rules *rules = posed->model->rules;
    rbc_number setup;
    if (purchase->bought < use->count)
        rbc_text_print(note, "%lld owned", (long long)(use->count - purchase->bought));
    if (rules && purchase->bought > 0 && rules[use->component].setup > 0 &&
        rbc_posed_cost(posed, rules[use->component].setup, &setup)) {
        rbc_text_add(note, note->length > 0 ? ", setup " : "setup ");
        cli_add_number(note, setup);
    }
    if (purchase->price != posed->model->price[use->component] && purchase->bought > 0)
        rbc_text_add(note, note->length > 0 ? ", price break" : "price break");
}

static void add_level_cell(cli_table *table, const rbc_running *running)
{
    rbc_text level = {0};
    if (running)
        cli_add_readable(&level, running->level, running->value);
    cli_table_number(table, running ? rbc_text_string(&level) : NULL);
    table->cells.failed |= level.failed;
    rbc_text_clear(&level);
}

static void add_bill(rbc_text *out, const rbc_posed *posed, const rbc_result *result)
{
    static const cli_column plain[] = {{.key = "component"}, {.key = "count"}, {.key = "price"},
                                       {.key = "cost"},      {.key = ""},      {0}};
    static const cli_column with_levels[] = {{.key = "component"},
                                             {.key = "count"},
                                             {.key = "running"},
                                             {.key = "price"},
                                             {.key = "cost"},
                                             {.key = ""},
                                             {0}};
    bool has_levels = result->running_count > 0;
    cli_table table = {.columns = has_levels ? with_levels : plain};
    rbc_text note = {0};
    for (int32_t k = 0; k < result->used; k++) {
        const rbc_use *use = &result->uses[k];
        rbc_purchase purchase = rbc_purchase_for(posed->model, use->component, use->count);
        cli_table_text(&table, result->catalog->component_names[use->component]);
        cli_table_integer(&table, use->count);
        if (has_levels)
            add_level_cell(&table, rbc_result_running_of(result, use->component));
        add_cost_cell(&table, posed, purchase.price);
        add_cost_cell(&table, posed, purchase.cost);
        note.length = 0;
        describe_purchase(&note, posed, use, &purchase);
        cli_table_text(&table, rbc_text_string(&note));
    }
    char total[RBC_NUMBER_TEXT];
    cli_table_text(&table, "total");
    if (has_levels)
        cli_table_text(&table, NULL);
    cli_table_text(&table, NULL);
    cli_table_text(&table, NULL);
    cli_table_number(&table, rbc_number_format(result->cost, total));
    cli_table_text(&table, NULL);
    cli_table_render(&table, RBC_FORMAT_TEXT, out);
    rbc_text_clear(&note);
}

static void add_loads(rbc_text *out, const rbc_result *result)
{
    static const cli_column columns[] = {
        {.key = "component"}, {.key = "units"}, {.key = "each holds"}, {0}};
    cli_table table = {.columns = columns};
    rbc_text held = {0};
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        held.length = 0;
        cli_add_held(&held, result->catalog, load);
        cli_table_text(&table, result->catalog->component_names[load->component]);
        cli_table_integer(&table, load->units);
        cli_table_text(&table, rbc_text_string(&held));
    }
    table.cells.failed |= held.failed;
    rbc_text_add(out, "\n");
    cli_table_render(&table, RBC_FORMAT_TEXT, out);
    rbc_text_clear(&held);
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
    cli_table_render(&table, RBC_FORMAT_TEXT, out);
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
        cli_table_render(&table, RBC_FORMAT_TEXT, out);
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
    add_bill(turn->out, &turn->solver->posed, result);
    if (result->load_count > 0)
        add_loads(turn->out, result);
    rbc_balance *balances = calloc(catalog->model.resources + 1, sizeof *balances);
    rbc_status status =
        balances ? rbc_result_balances(result, turn->demand, balances, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        add_balances(turn->out, turn->demand, balances);
    free(balances);
    return status == RBC_ERR_RANGE ? RBC_OK : status; /* the answer stands without its balances */
}

#include "engine/cli/support/order.h"

#include "engine/api/solver.h"
#include "rbc/io/csv/cell.h"
#include "rbc/io/xlsx/workbook_writer.h"
#include "rbc/model/catalog_store.h"
#include "rbc/model/configuration.h"

#include <stdlib.h>

#define ORDER "Order"
#define BALANCES "Balances"
#define TOTALS "Totals"

typedef struct {
    rbc_text *out;
    bool in_workbook, has_cell;
} row;

static void add_cell(row *r, char kind, const char *text)
{
    if (r->in_workbook) {
        rbc_text_add_bytes(r->out, &kind, 1);
        rbc_text_add_bytes(r->out, text, strlen(text) + 1);
        return;
    }
    rbc_text_add(r->out, r->has_cell ? "," : "");
    r->has_cell = true;
    if (kind == RBC_XLSX_TEXT)
        rbc_text_add_csv(r->out, text);
    else
        rbc_text_add(r->out, text);
}

/* `sheet` is NULL for CSV. */
static row begin_row(rbc_text *out, const char *sheet)
{
    row r = {.out = out, .in_workbook = sheet != NULL};
    if (sheet)
        add_cell(&r, RBC_XLSX_ROW, sheet);
    return r;
}

static void end_row(const row *r)
{
    rbc_text_add(r->out, r->in_workbook ? "" : "\n");
}

static void add_text(row *r, const char *text)
{
    add_cell(r, RBC_XLSX_TEXT, text);
}

static void add_number(row *r, const rbc_number *number)
{
    char text[RBC_NUMBER_TEXT];
    add_cell(r, RBC_XLSX_NUMBER, number ? rbc_number_format(*number, text) : "");
}

static void add_count(row *r, int64_t count)
{
    rbc_number number = rbc_number_whole(count);
    add_number(r, &number);
}

static row begin_heading(rbc_text *out, const char *sheet, const char *const *headings)
{
    row r = begin_row(out, sheet);
    for (; *headings; headings++)
        add_text(&r, *headings);
    return r;
}

static void add_order_heading(rbc_text *out, const char *sheet, const rbc_catalog *catalog)
{
    static const char *const headings[] = {"demand", "component",  "count", "owned",
                                           "bought", "unit_price", "cost",  NULL};
    const rbc_names *texts = &catalog->store->text.headings;
    row r = begin_heading(out, sheet, headings);
    for (int32_t k = 0; k < texts->count; k++) {
        /* Programs that read a table by its headings would take the later of two alike. */
        char heading[RBC_MAX_NAME + sizeof " (catalogue)"];
        snprintf(heading, sizeof heading, "%s%s", texts->names[k],
                 rbc_is_among(texts->names[k], headings) ? " (catalogue)" : "");
        add_text(&r, heading);
    }
    end_row(&r);
}

static rbc_status add_order(const cli_turn *turn, const char *sheet, const char *name,
                            const rbc_result *result, rbc_error *err)
{
    const rbc_scenario *scenario = &turn->solver->scenario;
    const rbc_text_columns *texts = &result->catalog->store->text;
    for (int32_t k = 0; k < result->used; k++) {
        const rbc_use *use = &result->uses[k];
        rbc_purchase purchase = rbc_purchase_for(scenario->model, use->component, use->count);
        rbc_number price, cost;
        if (!rbc_scenario_cost(scenario, purchase.price, &price) ||
            !rbc_scenario_cost(scenario, purchase.cost, &cost))
            return rbc_fail(err, RBC_ERR_RANGE, "a cost has too many digits");
        row r = begin_row(turn->out, sheet);
        add_text(&r, name);
        add_text(&r, result->catalog->component_names[use->component]);
        add_count(&r, use->count);
        add_count(&r, use->count - purchase.bought);
        add_count(&r, purchase.bought);
        add_number(&r, &price);
        add_number(&r, &cost);
        for (int32_t column = 0; column < texts->headings.count; column++)
            add_text(&r, rbc_text_columns_cell(texts, use->component, column));
        end_row(&r);
    }
    return RBC_OK;
}

void cli_add_order_heading(rbc_text *out, const rbc_catalog *catalog)
{
    add_order_heading(out, NULL, catalog);
}

rbc_status cli_add_order(const cli_turn *turn, const char *name, const rbc_result *result,
                         rbc_error *err)
{
    return add_order(turn, NULL, name, result, err);
}

void cli_add_workbook_headings(rbc_text *cells, const rbc_catalog *catalog)
{
    add_order_heading(cells, ORDER, catalog);
    begin_heading(cells, BALANCES,
                  (const char *const[]){"demand", "resource", "provided", "consumed", "needed",
                                        "spare", "at_most", NULL});
    begin_heading(cells, TOTALS,
                  (const char *const[]){"demand", "status", "cost", "bound", "reason", NULL});
}

static void add_balance(const cli_turn *turn, const char *name, int32_t i,
                        const rbc_balance *balance)
{
    const rbc_demand *demand = turn->demand;
    bool is_limited = rbc_demand_limits(demand, i);
    if (balance->provided.value == 0 && balance->consumed.value == 0 &&
        balance->needed.value == 0 && !is_limited)
        return;
    row r = begin_row(turn->out, BALANCES);
    add_text(&r, name);
    add_text(&r, demand->catalog->resource_names[i]);
    add_cell(&r, RBC_XLSX_NUMBER, balance->provided.text);
    add_cell(&r, RBC_XLSX_NUMBER, balance->consumed.text);
    add_cell(&r, RBC_XLSX_NUMBER, balance->needed.text);
    add_cell(&r, RBC_XLSX_NUMBER, balance->spare.text);
    add_number(&r, is_limited ? &demand->at_most[i] : NULL);
}

rbc_status cli_add_workbook_rows(const cli_turn *turn, const char *name, const rbc_result *result,
                                 rbc_error *err)
{
    row total = begin_row(turn->out, TOTALS);
    add_text(&total, name);
    add_text(&total, cli_outcome_name(result->outcome));
    add_number(&total, result->has_cost ? &result->cost : NULL);
    add_number(&total, result->has_bound ? &result->bound : NULL);
    add_text(&total, result->reason ? result->reason : "");
    if (!result->has_cost)
        return RBC_OK;
    int32_t resources = result->catalog->model.resources;
    rbc_balance *balances = calloc(resources + 1, sizeof *balances);
    rbc_status status =
        balances ? rbc_result_balances(result, turn->demand, balances, err) : rbc_no_memory(err);
    for (int32_t i = 0; status == RBC_OK && i < resources; i++)
        add_balance(turn, name, i, &balances[i]);
    free(balances);
    return status == RBC_OK ? add_order(turn, ORDER, name, result, err) : status;
}

cli_exit cli_write_workbook(const rbc_text *cells)
{
    static const char *const sheets[] = {ORDER, BALANCES, TOTALS, NULL};
    rbc_error err;
    rbc_status status =
        cells->failed ? rbc_no_memory(&err)
                      : rbc_workbook_write(cli_output(), sheets, cells->bytes, cells->length, &err);
    return cli_report(status, &err);
}

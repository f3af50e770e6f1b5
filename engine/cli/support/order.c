#include "engine/cli/support/order.h"

#include "engine/api/solver.h"
#include "rbc/io/cell/cell.h"
#include "rbc/io/xlsx/workbook_writer.h"
#include "rbc/model/catalog_store.h"
#include "rbc/model/configuration.h"

#include <math.h>
#include <stdlib.h>

/* A stored cell is its kind, its text and a zero byte. The first kind starts a row of a sheet. */
enum { RBC_XLSX_ROW = 'r', RBC_XLSX_TEXT = 't', RBC_XLSX_NUMBER = 'n' };

#define ORDER "Order"
#define BALANCES "Balances"
#define TOTALS "Totals"
#define LOADS "Loads"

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

static void add_order_heading(rbc_text *out, const char *sheet, const rbc_catalog *catalog,
                              cli_extras extras)
{
    static const char *const headings[] = {"demand", "component",  "count", "owned",
                                           "bought", "unit_price", "cost",  NULL};
    const rbc_names *texts = &catalog->store->text.headings;
    row r = begin_heading(out, sheet, headings);
    for (int32_t k = 0; k < texts->count; k++) {
        /* Programs that read a table by its headings would take the later of two alike. */
        const char *name = texts->names[k];
        bool is_taken = rbc_is_among(name, headings) ||
                        (extras.running && strcmp(name, "running") == 0) ||
                        (extras.loads && strcmp(name, "loads") == 0);
        char heading[RBC_MAX_NAME + sizeof " (catalogue)"];
        snprintf(heading, sizeof heading, "%s%s", name, is_taken ? " (catalogue)" : "");
        add_text(&r, heading);
    }
    if (extras.running)
        add_text(&r, "running");
    if (extras.loads)
        add_text(&r, "loads");
    end_row(&r);
}

/* A spreadsheet would take 3/2 in a CSV file for a date, so the order has a decimal. */
static void add_level(row *r, const rbc_running *running)
{
    char text[RBC_NUMBER_TEXT] = "";
    if (running)
        snprintf(text, sizeof text, "%.15g", running->value);
    add_cell(r, RBC_XLSX_NUMBER, text);
}

static void add_loads_of(row *r, const rbc_result *result, int32_t component)
{
    rbc_text cell = {0};
    cli_add_loads_of(&cell, result, component);
    add_text(r, rbc_text_string(&cell));
    r->out->failed |= cell.failed;
    rbc_text_clear(&cell);
}

static rbc_status add_order(const cli_turn *turn, const char *sheet, const char *name,
                            const rbc_result *result, cli_extras extras, rbc_error *err)
{
    const rbc_posed *posed = &turn->solver->posed;
    const rbc_text_columns *texts = &result->catalog->store->text;
    for (int32_t k = 0; k < result->used; k++) {
        const rbc_use *use = &result->uses[k];
        rbc_purchase purchase = rbc_purchase_for(posed->model, use->component, use->count);
        rbc_number price, cost;
        if (!rbc_posed_cost(posed, purchase.price, &price) ||
            !rbc_posed_cost(posed, purchase.cost, &cost))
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
        if (extras.running)
            add_level(&r, rbc_result_running_of(result, use->component));
        if (extras.loads)
            add_loads_of(&r, result, use->component);
        end_row(&r);
    }
    return RBC_OK;
}

void cli_add_order_heading(rbc_text *out, const rbc_catalog *catalog, cli_extras extras)
{
    add_order_heading(out, NULL, catalog, extras);
}

rbc_status cli_add_order(const cli_turn *turn, const char *name, const rbc_result *result,
                         cli_extras extras, rbc_error *err)
{
    return add_order(turn, NULL, name, result, extras, err);
}

void cli_add_workbook_headings(rbc_text *cells, const rbc_catalog *catalog, cli_extras extras)
{
    add_order_heading(cells, ORDER, catalog, extras);
    begin_heading(cells, BALANCES,
                  (const char *const[]){"demand", "resource", "provided", "consumed", "needed",
                                        "spare", "at_most", NULL});
    begin_heading(cells, TOTALS,
                  (const char *const[]){"demand", "status", "cost", "bound", "reason", NULL});
    if (extras.loads)
        begin_heading(
            cells, LOADS,
            (const char *const[]){"demand", "load", "component", "units", "item", "in_each", NULL});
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

static void add_load_rows(rbc_text *cells, const char *name, const rbc_result *result)
{
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        for (int32_t i = 0; i < load->kinds; i++) {
            row r = begin_row(cells, LOADS);
            add_text(&r, name);
            add_count(&r, k + 1);
            add_text(&r, result->catalog->component_names[load->component]);
            add_count(&r, load->units);
            add_text(&r, result->catalog->resource_names[load->items[i].resource]);
            add_count(&r, load->items[i].count);
        }
    }
}

rbc_status cli_add_workbook_rows(const cli_turn *turn, const char *name, const rbc_result *result,
                                 cli_extras extras, rbc_error *err)
{
    row total = begin_row(turn->out, TOTALS);
    add_text(&total, name);
    add_text(&total, rbc_outcome_name(result->outcome));
    add_number(&total, result->has_cost ? &result->cost : NULL);
    add_number(&total, result->has_bound ? &result->bound : NULL);
    add_text(&total, result->reason ? result->reason : "");
    if (!result->has_cost)
        return RBC_OK;
    add_load_rows(turn->out, name, result);
    int32_t resources = result->catalog->model.resources;
    rbc_balance *balances = calloc(resources + 1, sizeof *balances);
    rbc_status status =
        balances ? rbc_result_balances(result, turn->demand, balances, err) : rbc_no_memory(err);
    for (int32_t i = 0; status == RBC_OK && i < resources; i++)
        add_balance(turn, name, i, &balances[i]);
    free(balances);
    return status == RBC_OK ? add_order(turn, ORDER, name, result, extras, err) : status;
}

typedef struct {
    rbc_sheet_table table;
    const char **cells;
    size_t count, room;
} sheet;

static rbc_sheet_cell cell_at(const void *context, size_t line, size_t column)
{
    const sheet *s = context;
    const char *cell = s->cells[line * s->table.columns + column];
    rbc_number number;
    if (*cell == RBC_XLSX_NUMBER && rbc_number_parse(cell + 1, &number, NULL) == RBC_OK)
        return (rbc_sheet_cell){NULL, rbc_number_to_double(number)};
    return (rbc_sheet_cell){cell + 1, NAN};
}

static bool gather_sheet(sheet *s, const char *name, const rbc_text *cells)
{
    s->table = (rbc_sheet_table){.name = name, .cell = cell_at, .context = s};
    bool is_ours = false;
    for (const char *cell = cells->bytes; cell < cells->bytes + cells->length;
         cell += strlen(cell) + 1) {
        if (*cell == RBC_XLSX_ROW) {
            is_ours = strcmp(cell + 1, name) == 0;
            s->table.rows += is_ours;
        } else if (is_ours) {
            if (!rbc_reserve(s->cells, s->room, s->count + 1))
                return false;
            s->cells[s->count++] = cell;
            s->table.columns += s->table.rows == 1;
        }
    }
    return true;
}

cli_exit cli_write_workbook(const rbc_text *cells, cli_extras extras)
{
    const char *const names[] = {ORDER, BALANCES, TOTALS, LOADS};
    sheet sheets[4] = {0};
    rbc_sheet_table tables[4];
    int count = extras.loads ? 4 : 3;
    bool has_room = !cells->failed;
    for (int k = 0; k < count && has_room; k++) {
        has_room = gather_sheet(&sheets[k], names[k], cells);
        tables[k] = sheets[k].table;
    }
    rbc_error err;
    rbc_text file = {0};
    rbc_status status =
        has_room ? rbc_workbook_write(tables, count, &file, &err) : rbc_no_memory(&err);
    if (status == RBC_OK)
        cli_write(&file);
    rbc_text_clear(&file);
    for (int k = 0; k < count; k++)
        free(sheets[k].cells);
    return cli_report(status, &err);
}

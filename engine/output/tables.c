/* An answer as reports: the order, the balances, the loads and the totals. */
#include "engine/output/columns.h"

#include "rbc/model/blend.h"
#include "rbc/model/catalog_store.h"

#include <math.h>
#include <strings.h>

static bool has_column(const rbc_report_heading *columns, size_t count, const char *name)
{
    for (size_t k = 0; k < count; k++)
        if (columns[k].name && strcasecmp(columns[k].name, name) == 0)
            return true;
    return false;
}

static rbc_report order_table(const rbc_catalog *catalog, unsigned extras)
{
    static const rbc_report_heading usual[] = {
        DEMAND,          TEXT("component"),   COUNT("count"), COUNT("owned"),
        COUNT("bought"), EXACT("unit_price"), EXACT("cost")};
    typedef char text_heading[RBC_MAX_NAME + sizeof " (catalogue)"];
    const rbc_names *texts = &catalog->store->text.headings;
    size_t width = RBC_COUNT(usual) + texts->count, most = width + 4;
    rbc_report_heading *columns =
        calloc(1, most * sizeof *columns + texts->count * sizeof(text_heading));
    if (!columns)
        return (rbc_report){usual, RBC_COUNT(usual), .pool.failed = true};
    memcpy(columns, usual, sizeof usual);
    for (int k = 0; extras & RBC_EXTRA_EXACT && k < RBC_COUNT(usual); k++)
        if (columns[k].type == RBC_REPORT_INTEGER)
            columns[k].type = RBC_REPORT_EXACT;
    /* A spreadsheet would take 3/2 in a CSV file for a date, so the level is a decimal. */
    if (extras & RBC_EXTRA_RUNNING)
        columns[width++] = (rbc_report_heading){"running", .type = RBC_REPORT_REAL};
    if (extras & RBC_EXTRA_LOADS)
        columns[width++] = (rbc_report_heading)TEXT("loads");
    if (extras & RBC_EXTRA_ADD) {
        columns[width++] = (rbc_report_heading)COUNT("add");
        columns[width++] = (rbc_report_heading)COUNT("remove");
    }
    text_heading *headings = (text_heading *)(columns + most);
    for (int32_t k = 0; k < texts->count; k++) {
        /* Programs that read a table by its headings would take the later of two alike. */
        bool is_taken = has_column(columns, width, texts->names[k]);
        snprintf(headings[k], sizeof headings[k], "%s%s", texts->names[k],
                 is_taken ? " (catalogue)" : "");
        columns[RBC_COUNT(usual) + k] = (rbc_report_heading)TEXT(headings[k]);
    }
    return (rbc_report){columns, width, .owned = columns};
}

rbc_report rbc_answer_table(rbc_answer_table_kind kind, const rbc_catalog *catalog, unsigned extras)
{
    static const rbc_report_heading balances[] = {
        DEMAND,
        TEXT("resource"),
        EXACT("provided"),
        EXACT("consumed"),
        EXACT("needed"),
        EXACT("spare"),
        {"at_most", "at most", .type = RBC_REPORT_EXACT},
        {"remark", "", RBC_REPORT_TEXT, .audience = RBC_FOR_PEOPLE},
        ROW_CLASS};
    static const rbc_report_heading totals[] = {TEXT("demand"), TEXT("status"), MONEY("cost"),
                                                MONEY("bound"), TEXT("reason"), EXACT("amount"),
                                                TEXT("amounts")};
    static const rbc_report_heading loads[] = {DEMAND,         COUNT("load"), TEXT("component"),
                                               COUNT("units"), TEXT("item"),  COUNT("in_each")};
    static const rbc_report_heading sensitivity[] = {DEMAND, TEXT("kind"), TEXT("subject"),
                                                     EXACT("value")};
    switch (kind) {
    case RBC_SENSITIVITY_TABLE:
        return RBC_REPORT_OF(sensitivity);
    case RBC_ORDER_TABLE:
        return order_table(catalog, extras);
    case RBC_BALANCE_TABLE:
        return RBC_REPORT_OF(balances);
    case RBC_TOTAL_TABLE:
        return (rbc_report){totals, .width = RBC_COUNT(totals) - !(extras & RBC_EXTRA_AMOUNT) -
                                             !(extras & RBC_EXTRA_AMOUNTS)};
    default:
        return RBC_REPORT_OF(loads);
    }
}

/* A spreadsheet would take 3/2 for a date, or for text. */
static void add_decimal(rbc_report *report, double value)
{
    rbc_text text = {0};
    rbc_write_decimal(&text, value);
    rbc_report_add_value(report, rbc_text_string(&text), value);
    report->pool.failed |= text.failed;
    rbc_text_clear(&text);
}

void rbc_add_result_money(rbc_report *report, const rbc_result *result, bool present,
                          rbc_number money)
{
    if (present && result->exact_cost)
        add_decimal(report, rbc_number_to_double(money));
    else
        rbc_report_add_exact(report, present, money);
}

static void add_purchase(rbc_report *order, const rbc_result *result, const rbc_use *use)
{
    rbc_order_line line;
    rbc_order_line_init(&line, result, use);
    const mpq_srcptr cells[] = {line.count, line.owned, line.bought, line.price, line.cost, NULL};
    for (int k = 0; cells[k]; k++) {
        if (use->divided)
            add_decimal(order, rbc_mpq_get_double(cells[k]));
        else
            rbc_add_fraction(order, cells[k]);
    }
    rbc_order_line_clear(&line);
}

static rbc_status add_order_row(rbc_report *order, const char *label, const rbc_result *result,
                                const rbc_use *use, unsigned extras, rbc_error *err)
{
    const rbc_text_columns *texts = &result->catalog->store->text;
    rbc_report_add_text(order, label);
    rbc_report_add_text(order, result->catalog->component_names[use->component]);
    if (!use->divided && use->purchase.cost == RBC_WIDE_MAX)
        return rbc_fail(err, RBC_ERR_RANGE, "a cost has too many digits");
    add_purchase(order, result, use);
    for (int32_t column = 0; column < texts->headings.count; column++)
        rbc_report_add_text(order, rbc_text_columns_cell(texts, use->component, column));
    if (extras & RBC_EXTRA_RUNNING) {
        const rbc_running *running = rbc_result_running_of(result, use->component);
        rbc_report_add_real(order, running ? running->value : NAN);
    }
    if (extras & RBC_EXTRA_LOADS) {
        rbc_text loads = {0};
        rbc_write_loads_of(&loads, result, use->component);
        rbc_report_take_text(order, &loads);
    }
    if (extras & RBC_EXTRA_ADD) {
        int64_t change = rbc_result_change_of(result, use->component);
        rbc_report_add_integer(order, change > 0 ? change : 0);
        rbc_report_add_integer(order, change < 0 ? -change : 0);
    }
    return RBC_OK;
}

rbc_status rbc_add_order(rbc_report *order, const char *label, const rbc_result *result,
                         unsigned extras, rbc_error *err)
{
    for (const rbc_use *use = result->uses; use < result->uses + result->used; use++)
        RBC_TRY(add_order_row(order, label, result, use, extras, err));
    for (size_t k = 0; k < result->changes.count; k++) {
        const rbc_figure *change = &result->changes.items[k];
        if (rbc_removes_all(result, change))
            RBC_TRY(add_order_row(order, label, result, &(rbc_use){.component = change->index},
                                  extras, err));
    }
    return RBC_OK;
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

static void add_balance(rbc_report *report, const char *label, const rbc_demand *demand, int32_t i,
                        const rbc_balance *balance)
{
    const rbc_value *values[] = {&balance->provided, &balance->consumed, &balance->needed,
                                 &balance->spare, NULL};
    bool is_limited = rbc_demand_limits(demand, i);
    if (balance->provided.value == 0 && balance->consumed.value == 0 &&
        balance->needed.value == 0 && !is_limited)
        return;
    rbc_report_add_text(report, label);
    rbc_report_add_text(report, demand->catalog->resource_names[i]);
    for (const rbc_value *const *value = values; *value; value++)
        rbc_report_add_value(report, (*value)->text, (*value)->value);
    rbc_report_add_exact(report, is_limited, is_limited ? demand->at_most[i] : rbc_number_whole(0));
    const char *remark = balance_remark(demand, i, balance);
    rbc_report_add_text(report, remark);
    rbc_report_add_text(report, remark);
}

static void add_optional(rbc_report *report, const rbc_value *value)
{
    rbc_report_add_value(report, *value->text ? value->text : NULL, value->value);
}

/* What is reached stands under `provided`. */
static void add_ratio(rbc_report *report, const char *label, const rbc_catalog *catalog,
                      const rbc_ratio_balance *ratio)
{
    rbc_text name = {0};
    if (!ratio->per)
        rbc_text_print(&name, "%s (%% of units)", ratio->subject);
    else if (*rbc_ratio_unit(catalog, rbc_catalog_find_resource(catalog, ratio->subject)) &&
             !strchr(ratio->subject, '%'))
        rbc_text_print(&name, "%s/%s (%%)", ratio->subject, ratio->per);
    else
        rbc_text_print(&name, "%s/%s", ratio->subject, ratio->per);
    rbc_report_add_text(report, label);
    rbc_report_take_text(report, &name);
    add_optional(report, &ratio->reached);
    rbc_report_add_text(report, NULL);
    add_optional(report, &ratio->at_least);
    rbc_report_add_text(report, NULL);
    add_optional(report, &ratio->at_most);
    const char *remark = ratio->is_short ? "short" : ratio->tight ? "tight" : "";
    rbc_report_add_text(report, ratio->is_over ? "over" : remark);
    rbc_report_add_text(report, ratio->is_over ? "over" : remark);
}

rbc_status rbc_add_balances(rbc_report *balances, const char *label, const rbc_demand *demand,
                            const rbc_result *result, rbc_error *err)
{
    int32_t resources = result->catalog->model.resources;
    rbc_balance *all = calloc(resources + 1, sizeof *all);
    rbc_status status = all ? rbc_result_balances(result, demand, all, err) : rbc_no_memory(err);
    for (int32_t i = 0; status == RBC_OK && i < resources; i++)
        if (!rbc_catalog_unit(result->catalog, i).is_percentage || rbc_demand_limits(demand, i))
            add_balance(balances, label, demand, i, &all[i]);
    rbc_ratio_balance ratio;
    for (size_t k = 0; status == RBC_OK && rbc_result_ratio(result, demand, k, &ratio); k++)
        add_ratio(balances, label, result->catalog, &ratio);
    free(all);
    return status;
}

void rbc_add_total(rbc_report *totals, const char *label, const rbc_result *result)
{
    rbc_report_add_text(totals, label);
    rbc_report_add_text(totals, rbc_outcome_name(result->outcome));
    rbc_add_result_money(totals, result, result->has_cost, result->cost);
    rbc_add_result_money(totals, result, result->has_bound, result->bound);
    rbc_report_add_text(totals, result->reason);
    bool has_amount = result->amounts.count > 0;
    if (result->extras & RBC_EXTRA_AMOUNT)
        rbc_report_add_exact(totals, has_amount,
                             has_amount ? result->amounts.items->value : result->cost);
    if (result->extras & RBC_EXTRA_AMOUNTS) {
        rbc_text amounts = {0};
        rbc_write_amounts(&amounts, result);
        rbc_report_take_text(totals, &amounts);
    }
}

void rbc_add_loads(rbc_report *loads, const char *label, const rbc_result *result)
{
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        for (int32_t i = 0; i < load->kinds; i++) {
            rbc_report_add_text(loads, label);
            rbc_report_add_integer(loads, k + 1);
            rbc_report_add_text(loads, result->catalog->component_names[load->component]);
            rbc_report_add_integer(loads, load->units);
            rbc_report_add_text(loads, result->catalog->resource_names[load->items[i].resource]);
            rbc_report_add_integer(loads, load->items[i].count);
        }
    }
}

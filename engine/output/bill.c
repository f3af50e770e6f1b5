/* The bill of materials, and the other tables that only people read. */
#include "engine/output/columns.h"

#include "rbc/base/ascii.h"
#include "rbc/model/catalog_store.h"

#include <math.h>

static void add_count(rbc_report *report, const rbc_use *use)
{
    if (use->divided)
        rbc_report_add_value(report, use->divided->amount, use->divided->value);
    else
        rbc_report_add_integer(report, use->count);
}

/* It keeps its fraction however long, so that people see that it is rounded. */
static void add_money(rbc_report *bill, const mpq_t money)
{
    RBC_LOCAL_ARENA(arena);
    rbc_number number;
    if (rbc_mpq_get_number(money, &number))
        rbc_report_add_exact(bill, true, number);
    else
        rbc_report_add_value(bill, rbc_mpq_text(&arena, money), rbc_mpq_get_double(money));
}

/* For a model whose variables are not plain counts at a price. */
static rbc_report variables_of(const rbc_result *result)
{
    static const rbc_report_heading columns[] = {TEXT("variable"), EXACT("value")};
    rbc_report variables = RBC_REPORT_OF(columns);
    for (const rbc_use *use = result->uses; use < result->uses + result->used; use++) {
        rbc_report_add_text(&variables, result->catalog->component_names[use->component]);
        add_count(&variables, use);
    }
    return variables;
}

static void write_fraction(rbc_text *out, const mpq_t fraction)
{
    rbc_value value;
    rbc_value_set_fraction(&value, fraction);
    rbc_text_add_readable(out, value.text, value.value);
}

/* Why a cost is not the count times the listed price. */
static void add_purchase_remark(rbc_report *bill, const rbc_use *use, const rbc_order_line *bought)
{
    rbc_text remark = {0};
    if (mpq_sgn(bought->owned) > 0) {
        write_fraction(&remark, bought->owned);
        rbc_text_add(&remark, " owned");
    }
    if (mpq_sgn(bought->setup) > 0) {
        rbc_text_add(&remark, remark.length > 0 ? ", setup " : "setup ");
        write_fraction(&remark, bought->setup);
    }
    if (use->has_price_break)
        rbc_text_add(&remark, remark.length > 0 ? ", price break" : "price break");
    rbc_report_take_text(bill, &remark);
}

/* A line of the bill, and its cell in the column of the subtotals. */
typedef struct {
    const rbc_use *use;
    const char *group;
} line;

static int compare_lines(const void *left, const void *right)
{
    const line *a = left, *b = right;
    int order = strcmp(a->group, b->group);
    return order != 0 ? order : a->use->component - b->use->component;
}

/* Sorts the lines by a text column, or with -1 by none. Returns the number of groups. */
static int32_t group_lines(const rbc_result *result, int32_t column, line *lines)
{
    const rbc_text_columns *texts = &result->catalog->store->text;
    for (int32_t k = 0; k < result->used; k++) {
        const rbc_use *use = &result->uses[k];
        lines[k] =
            (line){use, column < 0 ? "" : rbc_text_columns_cell(texts, use->component, column)};
    }
    qsort(lines, result->used, sizeof *lines, compare_lines);
    int32_t groups = 0;
    for (int32_t k = 0; k < result->used; k++)
        groups += k == 0 || strcmp(lines[k].group, lines[k - 1].group) != 0;
    return groups;
}

/* The option's; else the vendor's; else the one that makes the fewest groups, of two lines or more
 * on average; else -1. */
static int32_t subtotal_column(const rbc_result *result, line *lines)
{
    static const char *const vendors[] = {"vendor", "supplier", "distributor", "seller",
                                          "store",  "shop",     NULL};
    const rbc_names *headings = &result->catalog->store->text.headings;
    if (result->subtotal >= 0)
        return result->subtotal;
    int32_t chosen = -1, fewest = result->used / 2 + 1;
    for (int32_t column = 0; column < headings->count; column++) {
        int32_t groups = group_lines(result, column, lines);
        if (groups > 1 && rbc_is_among(headings->names[column], vendors))
            return column;
        if (groups > 1 && groups < fewest && *lines[0].group) {
            chosen = column;
            fewest = groups;
        }
    }
    return chosen;
}

static void add_line(rbc_report *bill, const rbc_result *result, const rbc_use *use, int32_t texts,
                     mpq_t subtotal)
{
    rbc_report_add_text(bill, result->catalog->component_names[use->component]);
    for (int32_t column = 0; column < texts; column++)
        rbc_report_add_text(
            bill, rbc_text_columns_cell(&result->catalog->store->text, use->component, column));
    add_count(bill, use);
    const rbc_running *running = rbc_result_running_of(result, use->component);
    rbc_text level = {0};
    if (running)
        rbc_write_level(&level, running, use->count);
    rbc_report_take_text(bill, &level);
    rbc_order_line bought;
    rbc_order_line_init(&bought, result, use);
    add_money(bill, bought.price);
    add_money(bill, bought.cost);
    add_purchase_remark(bill, use, &bought);
    mpq_add(subtotal, subtotal, bought.cost);
    rbc_order_line_clear(&bought);
    rbc_report_add_text(bill, NULL);
}

/* Adds the cells of a total's row that come before its cost. */
static void begin_total(rbc_report *bill, const char *name, int32_t texts)
{
    enum { BEFORE_COST = 3 };
    rbc_report_add_text(bill, name);
    for (int32_t blank = 0; blank < texts + BEFORE_COST; blank++)
        rbc_report_add_text(bill, NULL);
}

static void end_total(rbc_report *bill, const char *class)
{
    rbc_report_add_text(bill, NULL);
    rbc_report_add_text(bill, class);
}

static void add_lines(rbc_report *bill, const rbc_result *result, const line *lines, int32_t texts,
                      bool has_subtotals)
{
    RBC_LOCAL_FRACTION(subtotal);
    for (const line *at = lines, *end = lines + result->used; at < end; at++) {
        add_line(bill, result, at->use, texts, subtotal);
        if (has_subtotals && (at + 1 == end || strcmp(at->group, at[1].group) != 0)) {
            begin_total(bill, *at->group ? at->group : "(none)", texts);
            add_money(bill, subtotal);
            end_total(bill, "subtotal");
            mpq_set_ui(subtotal, 0, 1);
        }
    }
    begin_total(bill, "total", texts);
    rbc_mpq_set_number(subtotal, result->cost);
    if (result->exact_cost)
        mpq_set_str(subtotal, result->exact_cost, 10);
    add_money(bill, subtotal);
    end_total(bill, "total");
}

rbc_report rbc_bill(const rbc_result *result, bool in_full)
{
    static const rbc_report_heading last[] = {EXACT("count"), EXACT("running"), MONEY("price"),
                                              MONEY("cost"),  TEXT(""),         ROW_CLASS};
    if (result->catalog->origin)
        return variables_of(result);
    const rbc_names *headings = &result->catalog->store->text.headings;
    int32_t texts = in_full ? headings->count : 0;
    size_t width = 1 + texts + RBC_COUNT(last);
    rbc_report_heading *columns = calloc(width, sizeof *columns);
    line *lines = calloc(result->used + 1, sizeof *lines);
    rbc_report bill = {columns, width, .owned = columns, .pool.failed = !columns || !lines};
    if (columns && lines) {
        columns[0] = (rbc_report_heading)TEXT("component");
        for (int32_t column = 0; column < texts; column++)
            columns[1 + column] = (rbc_report_heading)TEXT(headings->names[column]);
        memcpy(&columns[1 + texts], last, sizeof last);
        int32_t column = in_full ? subtotal_column(result, lines) : -1;
        group_lines(result, column, lines);
        add_lines(&bill, result, lines, texts, column >= 0);
    }
    free(lines);
    return bill;
}

/* A row for each load, where rbc_add_loads() has one for each of its items. */
static rbc_report short_loads_of(const rbc_result *result)
{
    static const rbc_report_heading columns[] = {TEXT("component"), COUNT("units"),
                                                 TEXT("each holds")};
    rbc_report loads = RBC_REPORT_OF(columns);
    for (int32_t k = 0; k < result->load_count; k++) {
        rbc_text held = {0};
        rbc_write_held(&held, result->catalog, &result->loads[k]);
        rbc_report_add_text(&loads, result->catalog->component_names[result->loads[k].component]);
        rbc_report_add_integer(&loads, result->loads[k].units);
        rbc_report_take_text(&loads, &held);
    }
    return loads;
}

static void add_change(rbc_report *changes, const rbc_result *result, int32_t component)
{
    int64_t count = rbc_result_count(result, component);
    int64_t change = rbc_result_change_of(result, component);
    const int64_t cells[] = {change > 0 ? count - change : count, change, -change};
    rbc_report_add_text(changes, result->catalog->component_names[component]);
    for (int k = 0; k < RBC_COUNT(cells); k++)
        rbc_report_add_exact(changes, cells[k] > 0, rbc_number_whole(cells[k]));
}

rbc_report rbc_changes_of(const rbc_result *result)
{
    static const rbc_report_heading columns[] = {TEXT("component"), EXACT("keep"), EXACT("add"),
                                                 EXACT("remove")};
    rbc_report changes = RBC_REPORT_OF(columns);
    if (!result->changes.items)
        return changes;
    for (int32_t k = 0; k < result->used; k++)
        add_change(&changes, result, result->uses[k].component);
    for (size_t k = 0; k < result->changes.count; k++)
        if (rbc_removes_all(result, &result->changes.items[k]))
            add_change(&changes, result, result->changes.items[k].index);
    return changes;
}

void rbc_write_and_clear(rbc_text *out, rbc_report table)
{
    if (table.count > 0 || table.pool.failed) {
        rbc_text_add(out, "\n");
        rbc_report_print_text(&table, out);
    }
    rbc_report_clear(&table);
}

rbc_status rbc_write_tables(rbc_text *out, const rbc_demand *demand, const rbc_result *result,
                            rbc_error *err)
{
    rbc_write_and_clear(out, rbc_bill(result, false));
    if (result->catalog->origin)
        return RBC_OK;
    rbc_write_and_clear(out, rbc_changes_of(result));
    rbc_write_and_clear(out, short_loads_of(result));
    rbc_report balances = rbc_answer_table(RBC_BALANCE_TABLE, result->catalog, 0);
    rbc_status status = rbc_add_balances(&balances, NULL, demand, result, err);
    rbc_write_and_clear(out, balances);
    return status == RBC_ERR_RANGE ? RBC_OK : status; /* the answer stands without its balances */
}

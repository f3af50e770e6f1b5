/* These run for every demand of a batch, so they do without printf(). */
#include "engine/output/output.h"

const char *rbc_verdict_name(rbc_verdict verdict)
{
    static const char *const names[] = {[RBC_VERDICT_NONE] = "",
                                        [RBC_VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [RBC_VERDICT_AGREES] = "agrees",
                                        [RBC_VERDICT_REFUTES] = "refutes"};
    return names[verdict];
}

void rbc_write_held(rbc_text *out, const rbc_catalog *catalog, const rbc_unit_load *load)
{
    for (int32_t k = 0; k < load->kinds; k++)
        rbc_text_print(out, "%s%lld %s", k > 0 ? ", " : "", (long long)load->items[k].count,
                       catalog->resource_names[load->items[k].resource]);
    rbc_text_add(out, load->kinds == 0 ? "nothing" : "");
}

void rbc_write_loads_of(rbc_text *out, const rbc_result *result, int32_t component)
{
    const char *separator = "";
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        if (load->component != component)
            continue;
        rbc_text_print(out, "%s%lld × (", separator, (long long)load->units);
        rbc_write_held(out, result->catalog, load);
        rbc_text_add(out, ")");
        separator = "; ";
    }
}

static void add_number(rbc_text *out, rbc_number number)
{
    if (number.denominator == 1 && rbc_wide_fits_64(number.numerator))
        rbc_text_add_integer(out, (int64_t)number.numerator, 1);
    else if (rbc_text_grow(out, RBC_NUMBER_TEXT))
        out->length += strlen(rbc_number_format(number, out->bytes + out->length));
}

void rbc_write_amounts(rbc_text *out, const rbc_result *result)
{
    for (size_t k = 0; k < result->amounts.count; k++) {
        const rbc_figure *amount = &result->amounts.items[k];
        rbc_text_print(out, "%s%s=", k > 0 ? "; " : "",
                       result->catalog->resource_names[amount->index]);
        add_number(out, amount->value);
    }
}

/* Writes again what was written from `start` to `end`. */
static void repeat(rbc_text *out, size_t start, size_t end)
{
    if (rbc_text_grow(out, end - start))
        rbc_text_add_bytes(out, out->bytes + start, end - start);
}

static void add_json_number(rbc_text *out, rbc_number number)
{
    size_t start = out->length;
    add_number(out, number);
    if (number.denominator == 1 || out->failed ||
        !memchr(out->bytes + start, '/', out->length - start))
        return;
    out->length = start; /* JSON has no fractions, so it becomes a string */
    rbc_text_add(out, "\"");
    add_number(out, number);
    rbc_text_add(out, "\"");
}

void rbc_write_money(rbc_text *out, const rbc_result *result, rbc_number money)
{
    if (result->exact_cost)
        rbc_write_decimal(out, rbc_number_to_double(money));
    else
        add_json_number(out, money);
}

static void add_count(rbc_text *out, const rbc_use *use)
{
    if (use->divided)
        rbc_write_decimal(out, use->divided->value);
    else
        rbc_text_add_integer(out, use->count, 1);
}

static bool rounds_any(const rbc_result *result)
{
    bool rounds = rbc_sensitivity_is_rounded(result) ||
                  (result->exact_cost && rbc_fraction_is_rounded(result->exact_cost));
    for (const rbc_use *use = result->uses; use < result->uses + result->used && !rounds; use++)
        rounds = use->divided && rbc_fraction_is_rounded(use->divided->amount);
    return rounds;
}

/* Exact ones are strings. */
static void add_json_counts(rbc_text *out, const rbc_result *result, bool is_exact)
{
    rbc_text_add(out, ",\"counts\":{");
    for (const rbc_use *use = result->uses; use < result->uses + result->used; use++) {
        if (use > result->uses)
            rbc_text_add(out, ",");
        rbc_text_add_json(out, result->catalog->component_names[use->component]);
        rbc_text_add(out, ":");
        if (!is_exact)
            add_count(out, use);
        else if (use->divided)
            rbc_text_add_json(out, use->divided->amount);
        else
            rbc_text_print(out, "\"%lld\"", (long long)use->count);
    }
    rbc_text_add(out, "}");
}

static void add_json_exact(rbc_text *out, const rbc_result *result)
{
    char text[RBC_NUMBER_TEXT];
    const char *cost =
        result->exact_cost ? result->exact_cost : rbc_number_format(result->cost, text);
    rbc_text_print(out, ",\"exact\":{\"cost\":\"%s\",\"bound\":\"", cost);
    if (result->outcome == RBC_OPTIMAL)
        rbc_text_add(out, cost);
    else if (result->has_bound)
        add_number(out, result->bound);
    rbc_text_add(out, "\"");
    add_json_counts(out, result, true);
    rbc_write_sensitivity_json(out, result, true);
    rbc_text_add(out, "}");
}

static void add_json_running(rbc_text *out, const rbc_result *result)
{
    rbc_text_add(out, ",\"running\":{");
    for (int32_t k = 0; k < result->running_count; k++) {
        rbc_text_add(out, k > 0 ? "," : "");
        rbc_text_add_json(out, result->catalog->component_names[result->running[k].component]);
        rbc_text_add(out, ":");
        rbc_text_add_json(out, result->running[k].level);
    }
    rbc_text_add(out, "}");
}

static void add_json_loads(rbc_text *out, const rbc_result *result)
{
    rbc_text_add(out, ",\"loads\":[");
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        rbc_text_add(out, k > 0 ? ",{\"component\":" : "{\"component\":");
        rbc_text_add_json(out, result->catalog->component_names[load->component]);
        rbc_text_add(out, ",\"units\":");
        rbc_text_add_integer(out, load->units, 1);
        rbc_text_add(out, ",\"items\":{");
        for (int32_t i = 0; i < load->kinds; i++) {
            rbc_text_add(out, i > 0 ? "," : "");
            rbc_text_add_json(out, result->catalog->resource_names[load->items[i].resource]);
            rbc_text_add(out, ":");
            rbc_text_add_integer(out, load->items[i].count, 1);
        }
        rbc_text_add(out, "}}");
    }
    rbc_text_add(out, "]");
}

/* Those whose values have that sign, without it; with 0, all as they are. */
static void add_json_figures(rbc_text *out, const char *key, const rbc_figures *figures,
                             const char *const *names, int sign)
{
    const char *separator = "";
    rbc_text_add(out, key);
    rbc_text_add(out, "{");
    for (const rbc_figure *at = figures->items; at < figures->items + figures->count; at++) {
        if (at->value.numerator * sign < 0)
            continue;
        rbc_text_add(out, separator);
        rbc_text_add_json(out, names[at->index]);
        rbc_text_add(out, ":");
        add_json_number(out, sign < 0 ? rbc_number_negate(at->value) : at->value);
        separator = ",";
    }
    rbc_text_add(out, "}");
}

static void add_json_costs(rbc_text *out, const rbc_result *result)
{
    size_t start = 0, end = 0;
    if (result->has_cost) {
        rbc_text_add(out, ",\"cost\":");
        start = out->length;
        rbc_write_money(out, result, result->cost);
        end = out->length;
    }
    rbc_text_add(out, ",\"bound\":");
    if (result->outcome == RBC_OPTIMAL)
        repeat(out, start, end);
    else if (result->has_bound)
        rbc_write_money(out, result, result->bound);
    else
        rbc_text_add(out, "null");
}

void rbc_write_json(rbc_text *out, const char *name, const rbc_result *result)
{
    rbc_text_add(out, "{\"name\":");
    rbc_text_add_json(out, name);
    if (result->rank > 0) {
        rbc_text_add(out, ",\"rank\":");
        rbc_text_add_integer(out, result->rank, 1);
    }
    rbc_text_add(out, ",\"status\":\"");
    rbc_text_add(out, rbc_outcome_name(result->outcome));
    rbc_text_add(out, "\"");
    const rbc_catalog *catalog = result->catalog;
    if (result->amounts.count > 0) {
        rbc_text_add(out, ",\"amount\":");
        add_json_number(out, result->amounts.items->value);
        add_json_figures(out, ",\"amounts\":", &result->amounts, catalog->resource_names, 0);
    }
    add_json_costs(out, result);
    if (result->has_cost)
        add_json_counts(out, result, false);
    if ((result->exact_cost || result->sensitivity) && rounds_any(result))
        add_json_exact(out, result);
    if (result->changes.items) {
        add_json_figures(out, ",\"add\":", &result->changes, catalog->component_names, 1);
        add_json_figures(out, ",\"remove\":", &result->changes, catalog->component_names, -1);
    }
    if (result->shortfalls.count > 0)
        add_json_figures(out, ",\"short\":", &result->shortfalls, catalog->resource_names, 0);
    if (result->running)
        add_json_running(out, result);
    if (result->loads)
        add_json_loads(out, result);
    if (result->sensitivity)
        rbc_write_sensitivity_json(out, result, false);
    rbc_text_add(out, ",\"seconds\":");
    rbc_text_add_integer(out, result->nanoseconds / 1000000000, 1);
    rbc_text_add(out, ".");
    rbc_text_add_integer(out, result->nanoseconds % 1000000000, 9);
    rbc_text_add(out, ",\"steps\":");
    rbc_text_add_integer(out, result->steps, 1);
    if (result->verdict != RBC_VERDICT_NONE) {
        rbc_text_add(out, ",\"glpk\":");
        rbc_text_add_json(out, rbc_verdict_name(result->verdict));
    }
    if (result->verdict == RBC_VERDICT_INCONCLUSIVE && result->has_glpk_bound) {
        rbc_text_add(out, ",\"glpk_bound\":");
        add_json_number(out, result->glpk_bound);
    }
    if (result->reason) {
        rbc_text_add(out, ",\"reason\":");
        rbc_text_add_json(out, result->reason);
    }
    if (result->statistics) {
        rbc_text_add(out, ",\"stats\":");
        rbc_write_statistics_json(out, result->statistics);
    }
    rbc_text_add(out, "}");
}

void rbc_write_csv_heading(rbc_text *out, unsigned extras)
{
    rbc_text_add(out, "name,status,cost,bound,component,count");
    for (int k = 0; 1U << k <= RBC_EXTRA_SHORT; k++)
        if (extras >> k & 1)
            rbc_text_print(out, ",%s", rbc_extra_names[k]);
    rbc_text_add(out, extras & RBC_EXTRA_SHORT ? ",resource" : "");
    rbc_text_add(out, extras & RBC_EXTRA_EXACT ? ",exact\n" : "\n");
}

static void add_csv_number(rbc_text *out, bool present, rbc_number number)
{
    rbc_text_add(out, ",");
    if (present)
        add_number(out, number);
}

static void add_csv_money(rbc_text *out, const rbc_result *result, bool present, rbc_number money)
{
    add_csv_number(out, present && !result->exact_cost, money);
    if (present && result->exact_cost)
        rbc_write_money(out, result, money);
}

static void add_csv_figure(rbc_text *out, const rbc_figure *figure)
{
    add_csv_number(out, figure, figure ? figure->value : rbc_number_whole(0));
}

/* It clears `cell`. */
static void add_csv_cell(rbc_text *out, rbc_text *cell)
{
    rbc_text_add(out, ",");
    rbc_text_add_csv(out, rbc_text_string(cell));
    out->failed |= cell->failed;
    rbc_text_clear(cell);
}

static void add_csv_loads(rbc_text *out, const rbc_result *result, int32_t component)
{
    rbc_text cell = {0};
    rbc_write_loads_of(&cell, result, component);
    add_csv_cell(out, &cell);
}

/* `component` is -1 in the row of a shortfall, and in the one row of a result that has no other. */
static void end_csv_row(rbc_text *out, const rbc_result *result, int32_t component,
                        const rbc_figure *shortfall, unsigned extras)
{
    if (extras & RBC_EXTRA_RANK)
        add_csv_number(out, result->rank > 0, rbc_number_whole(result->rank));
    if (extras & RBC_EXTRA_AMOUNT)
        add_csv_figure(out, result->amounts.count > 0 ? result->amounts.items : NULL);
    if (extras & RBC_EXTRA_GLPK) {
        rbc_text_add(out, ",");
        rbc_text_add(out, rbc_verdict_name(result->verdict));
    }
    if (extras & RBC_EXTRA_RUNNING) {
        const rbc_running *running = rbc_result_running_of(result, component);
        rbc_text_add(out, ",");
        rbc_text_add(out, running ? running->level : "");
    }
    if (extras & RBC_EXTRA_LOADS)
        add_csv_loads(out, result, component);
    if (extras & RBC_EXTRA_AMOUNTS) {
        rbc_text cell = {0};
        rbc_write_amounts(&cell, result);
        add_csv_cell(out, &cell);
    }
    if (extras & RBC_EXTRA_ADD) {
        int64_t change = rbc_result_change_of(result, component);
        add_csv_number(out, component >= 0, rbc_number_whole(change > 0 ? change : 0));
        add_csv_number(out, component >= 0, rbc_number_whole(change < 0 ? -change : 0));
    }
    if (extras & RBC_EXTRA_SHORT) {
        add_csv_figure(out, shortfall);
        rbc_text_add(out, ",");
        if (shortfall)
            rbc_text_add_csv(out, result->catalog->resource_names[shortfall->index]);
    }
    if (extras & RBC_EXTRA_EXACT) {
        const rbc_use *use = rbc_result_use_of(result, component);
        rbc_text_add(out, ",");
        rbc_text_add(out, use && use->divided && rbc_fraction_is_rounded(use->divided->amount)
                              ? use->divided->amount
                              : "");
    }
    rbc_text_add(out, "\n");
}

/* The cells that all rows of a result begin with lie from `start` to `end`. */
typedef struct {
    rbc_text *out;
    const rbc_result *result;
    unsigned extras;
    size_t start, end;
} csv_rows;

static void add_csv_row(const csv_rows *rows, const rbc_use *use, const rbc_figure *shortfall)
{
    rbc_text *out = rows->out;
    if (out->length > rows->end)
        repeat(out, rows->start, rows->end);
    if (use)
        rbc_text_add_csv(out, rows->result->catalog->component_names[use->component]);
    rbc_text_add(out, ",");
    if (use)
        add_count(out, use);
    end_csv_row(out, rows->result, use ? use->component : -1, shortfall, rows->extras);
}

void rbc_write_csv(rbc_text *out, const char *name, const rbc_result *result, unsigned extras)
{
    size_t start = out->length;
    rbc_text_add_csv(out, name);
    rbc_text_add(out, ",");
    rbc_text_add(out, rbc_outcome_name(result->outcome));
    add_csv_money(out, result, result->has_cost, result->cost);
    add_csv_money(out, result, result->has_bound, result->bound);
    rbc_text_add(out, ",");
    csv_rows rows = {out, result, extras, start, out->length};
    for (int32_t k = 0; k < result->used; k++)
        add_csv_row(&rows, &result->uses[k], NULL);
    for (size_t k = 0; k < result->changes.count; k++)
        if (rbc_removes_all(result, &result->changes.items[k]))
            add_csv_row(&rows, &(rbc_use){.component = result->changes.items[k].index}, NULL);
    for (size_t k = 0; k < result->shortfalls.count; k++)
        add_csv_row(&rows, NULL, &result->shortfalls.items[k]);
    if (out->length == rows.end)
        add_csv_row(&rows, NULL, NULL);
}

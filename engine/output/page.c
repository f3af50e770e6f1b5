/* Answers as a page of HTML, to hand to a colleague. */
#include "engine/output/columns.h"

#include "engine/report/plot.h"
#include "rbc/model/catalog_items.h"

#include <math.h>

/* Writes what was built in `text` as an element, and clears it. */
static void write_element(rbc_text *out, const char *tag, rbc_text *text)
{
    if (text->length > 0)
        rbc_html_element(out, tag, rbc_text_string(text));
    out->failed |= text->failed;
    rbc_text_clear(text);
}

static void write_table(rbc_text *out, const char *title, rbc_report table)
{
    if (table.count > 0 || table.pool.failed) {
        rbc_html_element(out, "h3", title);
        rbc_report_print_html(&table, out);
    }
    rbc_report_clear(&table);
}

static void write_headline(rbc_text *out, const char *class, const char *status,
                           const rbc_result *result)
{
    rbc_text_print(out, "<p><span class=\"status %s\">%s</span> ", class, status);
    rbc_text facts = {0};
    if (result->amounts.count > 0) {
        rbc_write_amount(&facts, result);
        rbc_text_add(&facts, ", ");
    }
    if (result->has_cost) {
        rbc_text_add(&facts, result->catalog->origin ? "objective " : "cost ");
        rbc_write_cost(&facts, result);
    }
    write_element(out, "b", &facts);
    rbc_write_opinion(out, "(", result, ")");
    rbc_text_add(out, "</p>\n");
}

static void write_status(rbc_text *out, const rbc_result *result)
{
    const char *status = rbc_outcome_name(result->outcome);
    write_headline(out, status, status, result);
    rbc_text remark = {0};
    if (result->outcome != RBC_OPTIMAL)
        rbc_write_remark(&remark, result);
    write_element(out, "p", &remark);
    if (result->cut_short)
        rbc_html_element(out, "p", "A limit ended the list here; there may be more.");
}

static void write_judgement(rbc_text *out, const rbc_result *best)
{
    static const char *const classes[] = {
        [RBC_FEASIBLE] = "valid", [RBC_INFEASIBLE] = "invalid", [RBC_UNKNOWN] = "unknown"};
    const rbc_result *given = best->given;
    write_headline(out, classes[given->outcome], rbc_validity_name(given), given);
    for (size_t k = 0; k < given->fault_count; k++) {
        rbc_text_add(out, k == 0 ? "<ul>\n" : "");
        rbc_html_element(out, "li", given->faults[k]);
        rbc_text_add(out, k + 1 == given->fault_count ? "</ul>\n" : "");
    }
    rbc_text advice = {0};
    rbc_write_advice(&advice, best);
    write_element(out, "p", &advice);
}

static rbc_report shortfalls_in(const rbc_report *balances)
{
    static const rbc_report_heading columns[] = {TEXT("resource"), EXACT("needed"),
                                                 EXACT("missing")};
    rbc_report shortfalls = RBC_REPORT_OF(columns);
    for (size_t row = 0; !balances->pool.failed && row < rbc_report_rows(balances); row++) {
        double spare = rbc_report_number(balances, row, "spare");
        if (!(spare < 0)) /* a ratio has none */
            continue;
        rbc_report_add_text(&shortfalls, rbc_report_text(balances, row, "resource"));
        rbc_report_add_value(&shortfalls, rbc_report_text(balances, row, "needed"),
                             rbc_report_number(balances, row, "needed"));
        rbc_report_add_value(&shortfalls, rbc_report_text(balances, row, "spare") + 1, -spare);
    }
    return shortfalls;
}

/* One dimension of one load. */
typedef struct {
    const rbc_catalog *catalog;
    const rbc_unit_load *load;
    int32_t dimension;
    rbc_wide capacity;
} track;

static rbc_wide size_on(const track *t, const rbc_held *held)
{
    const rbc_items *items = t->catalog->items;
    return rbc_item_size(items, held->resource - items->first)[t->dimension];
}

static void write_size(rbc_text *out, const track *t, rbc_wide size)
{
    const rbc_items *items = t->catalog->items;
    rbc_number amount;
    if (rbc_number_multiply(rbc_number_whole(size), items->unit[t->dimension], &amount))
        rbc_write_readable(out, amount);
}

/* Each piece is drawn apart, unless so many would not show. */
static void write_pieces(rbc_text *out, const track *t, const rbc_held *held)
{
    enum { MOST_APART = 24 };
    const char *name = t->catalog->resource_names[held->resource];
    int64_t together = held->count > MOST_APART ? held->count : 1;
    double share =
        rbc_wide_to_double(size_on(t, held) * together) / rbc_wide_to_double(t->capacity);
    for (int64_t drawn = 0; share > 0 && drawn < held->count; drawn += together) {
        rbc_text_print(out, "<span class=\"c%d\" style=\"width:%.4f%%\" title=\"",
                       held->resource % RBC_HTML_COLOURS, 100 * share);
        rbc_html_text(out, name);
        rbc_text_add(out, ": ");
        write_size(out, t, size_on(t, held));
        rbc_text_add(out, "\">");
        if (together > 1)
            rbc_text_print(out, "%lld × ", (long long)together);
        rbc_html_text(out, name);
        rbc_text_add(out, "</span>");
    }
}

/* The bars of a dimension share one scale, on which the `longest` fills the width. */
static void write_track(rbc_text *out, const track *t, rbc_wide longest)
{
    rbc_text_add(out, "<div class=\"track\">");
    rbc_html_element(out, "span", rbc_items_dimension_name(t->catalog, t->dimension));
    rbc_text_print(out, "<div><div class=\"bar\" style=\"width:%.4f%%\">",
                   100 * rbc_wide_to_double(t->capacity) / rbc_wide_to_double(longest));
    rbc_wide left = t->capacity;
    for (const rbc_held *held = t->load->items; held < t->load->items + t->load->kinds; held++) {
        write_pieces(out, t, held);
        left -= size_on(t, held) * held->count;
    }
    rbc_text_add(out, "</div></div><span class=\"left\">");
    write_size(out, t, left);
    rbc_text_add(out, " of ");
    write_size(out, t, t->capacity);
    rbc_text_add(out, " left</span></div>\n");
}

static void write_loads(rbc_text *out, const rbc_result *result)
{
    const rbc_catalog *catalog = result->catalog;
    const rbc_unit_load *end = result->loads + result->load_count;
    rbc_wide longest[RBC_MAX_DIMENSIONS] = {0};
    for (const rbc_unit_load *load = result->loads; load < end; load++) {
        for (int32_t d = 0; d < catalog->items->dimensions; d++) {
            rbc_wide capacity = rbc_items_capacity(catalog, load->component, d);
            longest[d] = capacity > longest[d] ? capacity : longest[d];
        }
    }
    rbc_html_element(out, "h3", "Loads");
    for (const rbc_unit_load *load = result->loads; load < end; load++) {
        rbc_text text = {0};
        rbc_text_add(out, "<div class=\"load\"><p>");
        rbc_text_print(&text, "%lld × %s", (long long)load->units,
                       catalog->component_names[load->component]);
        write_element(out, "b", &text);
        rbc_text_add(&text, load->units > 1 ? "each with " : "with ");
        rbc_write_held(&text, catalog, load);
        write_element(out, "span", &text);
        rbc_text_add(out, "</p>\n");
        for (int32_t d = 0; d < catalog->items->dimensions; d++) {
            track t = {catalog, load, d, rbc_items_capacity(catalog, load->component, d)};
            if (catalog->items->resource[d] >= 0 && t.capacity > 0)
                write_track(out, &t, longest[d]);
        }
        rbc_text_add(out, "</div>\n");
    }
}

static rbc_status write_configuration(rbc_text *out, const rbc_demand *demand,
                                      const rbc_result *result, rbc_error *err)
{
    if (result->catalog->origin) {
        write_table(out, "Variables", rbc_bill(result, true));
        return RBC_OK;
    }
    rbc_report balances = rbc_answer_table(RBC_BALANCE_TABLE, result->catalog, 0);
    rbc_status status = rbc_add_balances(&balances, NULL, demand, result, err);
    write_table(out, "Shortfalls", shortfalls_in(&balances));
    write_table(out, "Changes", rbc_changes_of(result));
    write_table(out, "Order", rbc_bill(result, true));
    if (result->load_count > 0)
        write_loads(out, result);
    write_table(out, "Balances", balances);
    write_table(out, "Savings", rbc_sensitivity_table(result, RBC_SAVINGS));
    write_table(out, "Marginal costs", rbc_sensitivity_table(result, RBC_MARGINAL_COSTS));
    write_table(out, "Entry prices", rbc_sensitivity_table(result, RBC_ENTRY_PRICES));
    return status == RBC_ERR_RANGE ? RBC_OK : status; /* the answer stands without its balances */
}

rbc_status rbc_write_section(rbc_text *out, const char *label, const rbc_demand *demand,
                             const rbc_result *result, rbc_error *err)
{
    rbc_text_add(out, "<section>\n");
    rbc_html_element(out, "h2", label);
    if (result->given)
        write_judgement(out, result);
    else
        write_status(out, result);
    const rbc_result *shown = result->given ? result->given : result;
    if (shown->has_cost)
        RBC_TRY(write_configuration(out, demand, shown, err));
    rbc_text_add(out, "</section>\n");
    return RBC_OK;
}

static void write_plot(rbc_text *out, const char *resource, const rbc_plot_point *points, int count)
{
    rbc_plot_series series = {.style = RBC_PLOT_SOLID, .points = points, .count = count};
    rbc_plot_panel panel = {NULL, {resource, false}, {"cost", false}, &series, 1};
    char *svg = NULL;
    size_t size;
    FILE *stream = open_memstream(&svg, &size);
    if (stream)
        rbc_plot_write(&(rbc_plot){.panels = &panel, .count = 1}, stream);
    bool has_failed = !stream || ferror(stream);
    has_failed |= stream && fclose(stream) != 0;
    if (!has_failed && svg)
        rbc_text_add_bytes(out, svg, size);
    out->failed |= has_failed;
    free(svg);
}

void rbc_write_tradeoff(rbc_text *out, const char *name, const rbc_result *first)
{
    int count = 0;
    for (const rbc_result *rank = first; rank && rank->amounts.count > 0; rank = rank->next)
        count++;
    if (count < 2)
        return;
    const char *resource = first->catalog->resource_names[first->amounts.items->index];
    const rbc_report_heading columns[] = {COUNT("rank"), MONEY("cost"), EXACT(resource),
                                          TEXT("configuration")};
    rbc_report table = RBC_REPORT_OF(columns);
    rbc_plot_point *points = calloc(count, sizeof *points);
    out->failed |= !points;
    const rbc_result *rank = first;
    for (int k = 0; points && k < count; k++, rank = rank->next) {
        points[k] = (rbc_plot_point){.x = rbc_number_to_double(rank->amounts.items->value),
                                     .y = rbc_number_to_double(rank->cost)};
        rbc_text counts = {0};
        rbc_write_count_list(&counts, rank);
        rbc_report_add_integer(&table, rank->rank);
        rbc_report_add_exact(&table, true, rank->cost);
        rbc_report_add_exact(&table, true, rank->amounts.items->value);
        rbc_report_take_text(&table, &counts);
    }
    rbc_text_add(out, "<section>\n");
    rbc_html_element(out, "h2", name);
    if (points)
        write_plot(out, resource, points, count);
    write_table(out, "Trade-off", table);
    rbc_text_add(out, "</section>\n");
    free(points);
}

void rbc_write_page(rbc_text *out, const rbc_report *totals, const rbc_text *sections)
{
    size_t answers = totals->pool.failed ? 0 : rbc_report_rows(totals);
    rbc_html_begin(out, answers == 1 ? rbc_report_text(totals, 0, "demand") : "Answers");
    if (answers > 1) {
        rbc_text_add(out, "<section>\n");
        rbc_html_element(out, "h2", "Overview");
        rbc_report_print_html(totals, out);
        rbc_text_add(out, "</section>\n");
    }
    if (sections->length > 0)
        rbc_text_add_bytes(out, sections->bytes, sections->length);
    out->failed |= sections->failed || totals->pool.failed;
    rbc_html_end(out);
}

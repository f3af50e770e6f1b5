/* Results as text for people. */
#include "engine/output/output.h"

#include <math.h>

/* Lines are written as their answers come, so the columns cannot be fitted to them. */
enum { NAME_WIDTH = 16, STATUS_WIDTH = 10, COST_WIDTH = 10 };

void rbc_write_readable(rbc_text *out, rbc_number number)
{
    char text[RBC_NUMBER_TEXT];
    rbc_text_add_readable(out, rbc_number_format(number, text), rbc_number_to_double(number));
}

void rbc_write_cost(rbc_text *out, const rbc_result *result)
{
    if (result->exact_cost)
        rbc_text_add_readable(out, result->exact_cost, rbc_number_to_double(result->cost));
    else
        rbc_write_readable(out, result->cost);
}

void rbc_write_count(rbc_text *out, const rbc_use *use)
{
    if (use->divided)
        rbc_text_add_readable(out, use->divided->amount, use->divided->value);
    else
        rbc_text_add_integer(out, use->count, 1);
}

static bool is_at_full_speed(const rbc_running *running, int64_t count)
{
    return !strchr(running->level, '/') && running->value == (double)count;
}

void rbc_write_level(rbc_text *out, const rbc_running *running, int64_t count)
{
    double percent = 100 * running->value / (double)count;
    if (percent > 99.9 && !is_at_full_speed(running, count))
        rbc_text_add(out, ">99.9%");
    else if (percent > 0 && percent < 0.01)
        rbc_text_add(out, "<0.01%");
    else
        rbc_text_print(out, "%.3g%%", percent);
}

static void add_level_if_idling(rbc_text *out, const rbc_result *result, const rbc_use *use)
{
    const rbc_running *running = rbc_result_running_of(result, use->component);
    if (!running || is_at_full_speed(running, use->count))
        return;
    rbc_text_add(out, " (running ");
    rbc_write_level(out, running, use->count);
    rbc_text_add(out, ")");
}

void rbc_write_count_list(rbc_text *out, const rbc_result *result)
{
    for (int32_t k = 0; k < result->used; k++) {
        if (k > 0)
            rbc_text_add(out, ", ");
        rbc_write_count(out, &result->uses[k]);
        rbc_text_add(out, " ");
        rbc_text_add_printable(out, result->catalog->component_names[result->uses[k].component]);
        add_level_if_idling(out, result, &result->uses[k]);
    }
    if (result->used == 0)
        rbc_text_add(out, "nothing");
}

static void add_resources(rbc_text *out, const rbc_result *result, const rbc_figures *figures)
{
    for (size_t k = 0; k < figures->count; k++) {
        rbc_text_add(out, k > 0 ? ", " : "");
        rbc_write_readable(out, figures->items[k].value);
        rbc_text_add(out, " ");
        rbc_text_add_printable(out, result->catalog->resource_names[figures->items[k].index]);
    }
}

static void add_changes(rbc_text *out, const rbc_result *result)
{
    for (size_t k = 0; k < result->changes.count; k++) {
        const rbc_figure *change = &result->changes.items[k];
        rbc_text_print(out, "%s%+lld ", k > 0 ? ", " : " (", (long long)change->value.numerator);
        rbc_text_add_printable(out, result->catalog->component_names[change->index]);
    }
    rbc_text_add(out, result->changes.count > 0 ? ")" : " (no change)");
}

static void add_bound(rbc_text *out, const rbc_result *result)
{
    const rbc_origin *origin = result->catalog->origin;
    rbc_text_add(out, origin && origin->maximizing ? "none is above " : "none is below ");
    rbc_write_readable(out, result->bound);
    double cost = result->has_cost ? rbc_number_to_double(result->cost) : 0;
    if (cost == 0)
        return;
    double gap = 100 * fabs(1 - rbc_number_to_double(result->bound) / cost);
    rbc_text_print(out, gap < 10 ? ", a gap of %.2g%%" : ", a gap of %.0f%%", gap);
}

void rbc_write_remark(rbc_text *out, const rbc_result *result)
{
    bool has_gap = !result->has_cost || rbc_number_compare(result->cost, result->bound) != 0;
    if (result->outcome == RBC_INFEASIBLE || result->outcome == RBC_BAD_DEMAND) {
        rbc_text_add_printable(out, result->reason ? result->reason : "no configuration exists");
    } else if (result->outcome == RBC_UNBOUNDED) {
        rbc_text_add(out, "there is no limit to ");
        rbc_text_add_printable(out, result->catalog->origin
                                        ? "the objective"
                                        : result->catalog->resource_names[result->unbounded]);
    } else if (result->outcome == RBC_SHORT) {
        rbc_text_add(out, "short of ");
        add_resources(out, result, &result->shortfalls);
        if (result->reason)
            rbc_text_print(out, "; %s", result->reason);
        if (has_gap) {
            rbc_text_add(out, "; of the costs, ");
            add_bound(out, result);
        }
    } else if (!has_gap && result->amounts.count > 0) {
        rbc_text_add(out, "a better amount may be possible");
    } else if (!has_gap && result->changes.items) {
        rbc_text_add(out, "fewer changes may be possible");
    } else {
        rbc_text_add(out, result->has_cost ? "" : "no configuration was found within the limits");
        rbc_text_add(out, !result->has_cost && result->has_bound ? "; " : "");
        if (result->has_bound)
            add_bound(out, result);
        if (result->reason)
            rbc_text_print(out, "; the search gave up, as %s", result->reason);
    }
}

void rbc_write_amount(rbc_text *out, const rbc_result *result)
{
    add_resources(out, result, &result->amounts);
}

void rbc_write_line_heading(rbc_text *out)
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
    size_t start = out->length;
    if (result->has_cost)
        rbc_write_cost(out, result);
    size_t length = out->length - start, spaces = length < COST_WIDTH ? COST_WIDTH - length : 0;
    rbc_text_add_spaces(out, spaces);
    if (!out->failed) {
        memmove(out->bytes + start + spaces, out->bytes + start, length);
        memset(out->bytes + start, ' ', spaces);
    }
    rbc_text_add(out, "  ");
}

void rbc_write_opinion(rbc_text *out, const char *before, const rbc_result *result,
                       const char *after)
{
    if (result->verdict == RBC_VERDICT_NONE)
        return;
    rbc_text_print(out, "%sGLPK: %s", before, rbc_verdict_name(result->verdict));
    if (result->verdict == RBC_VERDICT_INCONCLUSIVE && result->has_glpk_bound) {
        const rbc_origin *origin = result->catalog->origin;
        rbc_text_print(out, ", found nothing %s ",
                       origin && origin->maximizing ? "above" : "below");
        rbc_write_readable(out, result->glpk_bound);
    }
    rbc_text_add(out, after);
}

void rbc_write_line(rbc_text *out, const char *name, const rbc_result *result)
{
    size_t start = out->length;
    rbc_text_add_printable(out, name);
    if (result->rank > 0)
        rbc_text_print(out, " #%lld", (long long)result->rank);
    pad(out, start, NAME_WIDTH);
    const char *status = rbc_outcome_name(result->outcome);
    rbc_text_add(out, status);
    rbc_text_add_spaces(out, STATUS_WIDTH + 1 - strlen(status));
    add_cost_column(out, result);
    if (result->amounts.count > 0) {
        rbc_write_amount(out, result);
        rbc_text_add(out, " from ");
    }
    if (result->has_cost)
        rbc_write_count_list(out, result);
    if (result->changes.items)
        add_changes(out, result);
    if (result->outcome != RBC_OPTIMAL) {
        rbc_text_add(out, result->has_cost ? " (" : "");
        rbc_write_remark(out, result);
        rbc_text_add(out, result->has_cost ? ")" : "");
    }
    rbc_write_opinion(out, " [", result, "]");
    rbc_text_add(out, "\n");
}

void rbc_write_duration(rbc_text *out, double seconds)
{
    if (seconds < 0.9995e-3)
        rbc_text_print(out, "%.3g µs", seconds * 1e6);
    else if (seconds < 0.9995)
        rbc_text_print(out, "%.3g ms", seconds * 1e3);
    else
        rbc_text_print(out, "%.1f s", seconds);
}

void rbc_write_status(rbc_text *out, const char *name, const rbc_result *result)
{
    rbc_text_add_printable(out, name);
    rbc_text_print(out, ": %s", rbc_outcome_name(result->outcome));
    if (result->amounts.count > 0) {
        rbc_text_add(out, ", ");
        rbc_write_amount(out, result);
    }
    if (result->has_cost) {
        rbc_text_add(out, result->catalog->origin ? ", objective " : ", cost ");
        rbc_write_cost(out, result);
    }
    rbc_text_print(out, " (%lld step%s, ", (long long)result->steps, result->steps == 1 ? "" : "s");
    rbc_write_duration(out, rbc_result_seconds(result));
    rbc_text_add(out, ")\n");
    if (result->outcome != RBC_OPTIMAL) {
        rbc_write_remark(out, result);
        rbc_text_add(out, "\n");
    }
    rbc_write_opinion(out, "", result, "\n");
}

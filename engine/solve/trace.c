#include "engine/solve/trace.h"

#include "rbc/base/array.h"
#include "rbc/base/escape.h"
#include "rbc/model/configuration.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

enum {
    MOST_NODES = 100000,
    MOST_DRAWN = 8 /* lines of a list in a drawing; JSON has them all */
};

static const char *const kind_names[] = {"expanded", "best", "dropped"};
static const char *const kind_styles[] = {"", ", style=filled, fillcolor=palegreen",
                                          ", style=dashed, fontcolor=gray40"};

/* A resource or a component, and an amount of it. */
typedef struct {
    const char *name;
    double amount;
} item;

typedef struct {
    item *items;
    int32_t count;
} item_list;

/* A node in the user's terms. */
typedef struct {
    const rbc_trace_node *node;
    int64_t number;
    double cost, estimate;
    item_list counts, added, remaining, capped, ranking;
} view;

typedef struct {
    int32_t component;
    int64_t count;
} holding;

struct rbc_trace {
    rbc_output file;
    bool is_dot, failed, is_cut_short;
    const rbc_posed *posed;
    /* Node k has the holdings from ends[k - 1] to ends[k], which its children are compared with. */
    holding *holdings;
    size_t *ends;
    size_t holding_room, end_room;
    int64_t nodes;
    rbc_wide best; /* the least cost of a node that is marked so, or -1 */
    item *items;   /* room for one view */
    rbc_wide *net;
};

static double cost_in_units(const rbc_trace *trace, rbc_wide cost)
{
    rbc_number number;
    return rbc_posed_cost(trace->posed, cost, &number) ? rbc_number_to_double(number) : 0;
}

static void add_item(item_list *list, const char *name, double amount)
{
    if (amount != 0)
        list->items[list->count++] = (item){name, amount};
}

/* Keeps the node's counts, and returns their cost. */
static rbc_wide view_counts(rbc_trace *trace, view *v)
{
    const rbc_model *model = trace->posed->scenario.model;
    int64_t parent = v->node->parent;
    size_t end = trace->ends[v->number - 1], old = parent > 0 ? trace->ends[parent - 1] : 0;
    rbc_wide cost = 0;
    memset(trace->net, 0, model->resources * sizeof *trace->net);
    for (int32_t j = 0; j < model->components; j++) {
        const char *name = trace->posed->catalog->component_names[j];
        int64_t count = v->node->counts[j], before = 0;
        if (old < trace->ends[parent] && trace->holdings[old].component == j)
            before = trace->holdings[old++].count;
        add_item(&v->added, name, (double)(count - before));
        add_item(&v->counts, name, (double)count);
        if (count == 0)
            continue;
        trace->holdings[end++] = (holding){j, count};
        rbc_add_units(model, j, count, trace->net);
        rbc_wide_add(cost, rbc_purchase_for(model, j, count).cost, &cost);
    }
    trace->ends[v->number] = end;
    return cost;
}

/* Shortages come first. */
static void view_remaining(const rbc_trace *trace, view *v)
{
    const rbc_catalog *catalog = trace->posed->catalog;
    for (int is_short = 1; is_short >= 0; is_short--)
        for (int32_t i = 0; i < catalog->model.resources; i++) {
            rbc_wide left;
            if (!__builtin_sub_overflow(trace->posed->need[i], trace->net[i], &left) &&
                (left > 0) == is_short)
                add_item(&v->remaining, catalog->resource_names[i],
                         rbc_wide_to_double(left) *
                             rbc_number_to_double(catalog->resource_units[i]));
        }
}

static view view_of(rbc_trace *trace, const rbc_trace_node *node)
{
    const rbc_catalog *catalog = trace->posed->catalog;
    size_t n = catalog->model.components;
    item *room = trace->items;
    view v = {node,
              trace->nodes,
              .counts.items = room,
              .added.items = room + n,
              .ranking.items = room + 2 * n,
              .capped.items = room + 3 * n,
              .remaining.items = room + 3 * n + 1};
    rbc_wide cost = view_counts(trace, &v);
    if (node->kind == RBC_TRACE_BEST)
        trace->best = cost;
    v.cost = cost_in_units(trace, cost);
    v.estimate = cost_in_units(trace, (rbc_wide)fmin(node->estimate, 0x1p100));
    view_remaining(trace, &v);
    for (int32_t k = 0; k < node->ranked; k++)
        add_item(&v.ranking, catalog->component_names[node->ranking[k]], k + 1);
    if (node->capped >= 0)
        v.capped.items[v.capped.count++] =
            (item){catalog->component_names[node->capped], (double)node->cap};
    return v;
}

static void write_json_list(FILE *out, const char *key, item_list list, bool has_amounts)
{
    fprintf(out, ",\"%s\":%c", key, has_amounts ? '{' : '[');
    for (int32_t k = 0; k < list.count; k++) {
        fputs(k > 0 ? "," : "", out);
        rbc_write_escaped(out, RBC_ESCAPE_JSON, list.items[k].name);
        if (has_amounts)
            fprintf(out, ":%.15g", list.items[k].amount);
    }
    fputc(has_amounts ? '}' : ']', out);
}

static void write_json(FILE *out, const view *v)
{
    fprintf(out, "{\"node\":%" PRId64 ",\"parent\":", v->number);
    if (v->node->parent > 0)
        fprintf(out, "%" PRId64, v->node->parent);
    else
        fputs("null", out);
    fprintf(out, ",\"kind\":\"%s\",\"cost\":%.15g", kind_names[v->node->kind], v->cost);
    if (v->node->estimate > 0)
        fprintf(out, ",\"estimate\":%.15g", v->estimate);
    write_json_list(out, "added", v->added, true);
    if (v->capped.count > 0)
        write_json_list(out, "at_most", v->capped, true);
    write_json_list(out, "counts", v->counts, true);
    write_json_list(out, "remaining", v->remaining, true);
    write_json_list(out, "ranking", v->ranking, false);
    fputs("}\n", out);
}

/* Even in an HTML label, Graphviz reads \N as the node's number. */
static void write_dot_name(rbc_trace *trace, const char *name)
{
    rbc_write_escaped(trace->file.stream, RBC_ESCAPE_DOT, name);
}

#define LINE_END "<br align=\"left\"/>"

/* Each line reads: `before`, the amount, `after`, the name. */
static void write_dot_list(rbc_trace *trace, item_list list, const char *before, const char *after)
{
    FILE *out = trace->file.stream;
    int32_t drawn = list.count > MOST_DRAWN ? MOST_DRAWN - 1 : list.count;
    for (int32_t k = 0; k < drawn; k++) {
        fprintf(out, "%s%.10g%s", list.items[k].amount < 0 ? "" : before, list.items[k].amount,
                after);
        write_dot_name(trace, list.items[k].name);
        fputs(LINE_END, out);
    }
    if (drawn < list.count)
        fprintf(out, "and %d more" LINE_END, list.count - drawn);
}

static void write_dot(rbc_trace *trace, const view *v)
{
    FILE *out = trace->file.stream;
    fprintf(out, "  n%" PRId64 " [label=<<b>#%" PRId64 ": cost %.10g", v->number, v->number,
            v->cost);
    if (v->node->estimate > 0)
        fprintf(out, ", estimate %.6g", v->estimate);
    fputs("</b>" LINE_END, out);
    if (v->node->kind != RBC_TRACE_BEST)
        write_dot_list(trace, v->remaining, "", " ");
    if (v->ranking.count > 0) {
        fputs("<font color=\"blue4\">", out);
        write_dot_list(trace, v->ranking, "", ". ");
        fputs("</font>", out);
    }
    fprintf(out, ">%s];\n", kind_styles[v->node->kind]);
    if (v->node->parent == 0)
        return;
    fprintf(out, "  n%" PRId64 " -> n%" PRId64 " [label=< ", v->node->parent, v->number);
    write_dot_list(trace, v->added, "+", " ");
    write_dot_list(trace, v->capped, "at most ", " ");
    fputs(">];\n", out);
}

static int64_t add_node(void *context, const rbc_trace_node *node)
{
    rbc_trace *trace = context;
    size_t holdings = trace->ends[trace->nodes] + trace->posed->catalog->model.components;
    trace->is_cut_short |= trace->nodes == MOST_NODES;
    trace->failed |= !rbc_reserve(trace->ends, trace->end_room, trace->nodes + 2) ||
                     !rbc_reserve(trace->holdings, trace->holding_room, holdings + 1);
    if (trace->failed || trace->is_cut_short)
        return 0;
    trace->nodes++;
    view v = view_of(trace, node);
    if (trace->is_dot)
        write_dot(trace, &v);
    else
        write_json(trace->file.stream, &v);
    return v.number;
}

/* It may have come from the library, or from a part of the search that is not traced. */
static void add_answer(rbc_trace *trace)
{
    const rbc_answer *answer = &trace->posed->answer;
    if (rbc_outcome_has_counts(answer->outcome) && answer->cost != trace->best)
        add_node(trace,
                 &(rbc_trace_node){RBC_TRACE_BEST, trace->nodes > 0, answer->counts, .capped = -1});
}

rbc_status rbc_trace_open(const char *path, const rbc_posed *posed, rbc_tracer *tracer,
                          rbc_trace **out, rbc_error *err)
{
    rbc_trace *trace = *out = calloc(1, sizeof *trace);
    if (!trace)
        return rbc_no_memory(err);
    const char *extension = rbc_path_extension(path);
    *trace = (rbc_trace){.posed = posed, .is_dot = strcasecmp(extension, ".dot") == 0, .best = -1};
    if (!trace->is_dot && strcasecmp(extension, ".jsonl") != 0)
        return rbc_fail(err, RBC_ERR_INPUT, "--trace: '%s' ends in neither .dot nor .jsonl", path);
    const rbc_model *model = posed->scenario.model;
    trace->items = calloc(3 * (size_t)model->components + model->resources + 1, sizeof(item));
    trace->net = calloc(model->resources + 1, sizeof *trace->net);
    if (!trace->items || !trace->net || !rbc_reserve(trace->ends, trace->end_room, 1))
        return rbc_no_memory(err);
    trace->ends[0] = 0;
    RBC_TRY(rbc_catalog_spare_files(posed->catalog, path, err));
    RBC_TRY(rbc_inputs_spare(&posed->demand->inputs, path, err));
    RBC_TRY(rbc_output_open(&trace->file, path, err));
    if (trace->is_dot)
        fputs("digraph search {\n  rankdir=LR;\n"
              "  node [shape=box, fontname=Helvetica, fontsize=10];\n"
              "  edge [fontname=Helvetica, fontsize=10];\n",
              trace->file.stream);
    *tracer = (rbc_tracer){add_node, trace};
    return RBC_OK;
}

rbc_status rbc_trace_commit(rbc_trace *trace, bool replace, const rbc_notes *notes, rbc_error *err)
{
    add_answer(trace);
    if (trace->failed)
        return rbc_no_memory(err);
    if (trace->is_dot)
        fputs("}\n", trace->file.stream);
    if (trace->is_cut_short)
        rbc_note(notes, "the trace ends after %d nodes", MOST_NODES);
    if (replace)
        return rbc_output_commit(&trace->file, err);
    bool is_taken;
    RBC_TRY(rbc_output_commit_new(&trace->file, &is_taken, err));
    if (is_taken)
        rbc_note(notes, "the search was stopped, so the earlier trace is kept");
    return RBC_OK;
}

void rbc_trace_close(rbc_trace *trace)
{
    if (!trace)
        return;
    rbc_output_discard(&trace->file);
    free(trace->holdings);
    free(trace->ends);
    free(trace->items);
    free(trace->net);
    free(trace);
}

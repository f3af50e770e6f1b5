#include "engine/cli/support/flow_graph.h"

#include "rbc/base/array.h"
#include "rbc/model/catalog_items.h"

#include <math.h>

enum { DEMAND = -1, SUPPLY = -2, POOL = -3 }; /* nodes besides the components */

/* What one node provides (+) or takes (-) of one resource. */
typedef struct {
    int32_t resource, node;
    rbc_value amount;
} flow;

typedef struct {
    flow *items;
    size_t count, room;
} flow_list;

static bool add_flow(flow_list *flows, flow added)
{
    if (!rbc_reserve(flows->items, flows->room, flows->count + 1))
        return false;
    flows->items[flows->count++] = added;
    return true;
}

static bool add_exact_flow(flow_list *flows, int32_t resource, int32_t node, rbc_number amount)
{
    flow f = {.resource = resource, .node = node};
    rbc_value_set(&f.amount, amount);
    return amount.numerator == 0 || add_flow(flows, f);
}

static bool list_flows(const rbc_demand *demand, const rbc_result *result, flow_list *flows)
{
    const rbc_model *model = &result->catalog->model;
    bool has_room = true;
    for (int32_t k = 0; k < result->used; k++) {
        int32_t j = result->uses[k].component;
        for (int32_t e = model->start[j]; has_room && e < model->start[j + 1]; e++) {
            flow f = {.resource = model->resource[e], .node = j};
            rbc_result_flow(result, j, e, &f.amount);
            has_room = f.amount.value == 0 || add_flow(flows, f);
        }
    }
    for (int32_t i = 0; has_room && i < model->resources; i++) {
        rbc_number need = demand->amounts[i];
        if (!rbc_is_item(result->catalog, i))
            has_room = add_exact_flow(flows, i, need.numerator > 0 ? DEMAND : SUPPLY,
                                      rbc_number_negate(need));
    }
    return has_room;
}

/* Within a resource, those that provide it come first. */
static int compare_flows(const void *a, const void *b)
{
    const flow *x = a, *y = b;
    if (x->resource != y->resource)
        return x->resource - y->resource;
    int takes = (x->amount.value < 0) - (y->amount.value < 0);
    return takes != 0 ? takes : x->node - y->node;
}

static void add_node_id(rbc_text *out, int32_t node, int32_t resource)
{
    if (node == DEMAND || node == SUPPLY)
        rbc_text_add(out, node == DEMAND ? "demand" : "supply");
    else
        rbc_text_print(out, "%c%d", node == POOL ? 'r' : 'c', node == POOL ? resource : node);
}

static void add_edge(rbc_text *out, const rbc_catalog *catalog, int32_t from, int32_t to,
                     const flow *f)
{
    rbc_text_add(out, "  ");
    add_node_id(out, from, f->resource);
    rbc_text_add(out, " -> ");
    add_node_id(out, to, f->resource);
    rbc_text_add(out, " [label=\"");
    cli_add_readable(out, f->amount.text + (f->amount.value < 0), fabs(f->amount.value));
    if (from != POOL && to != POOL) {
        rbc_text_add(out, " ");
        rbc_text_add_name(out, RBC_ESCAPE_DOT, catalog->resource_names[f->resource]);
    }
    rbc_text_add(out, "\"];\n");
}

/* Where several provide a resource, nothing says whose share goes where, so it gets a node. */
static void add_resource(rbc_text *out, const rbc_catalog *catalog, const flow *first,
                         const flow *takers, const flow *end)
{
    int32_t source = takers - first == 1 ? first->node : POOL;
    if (source == POOL) {
        rbc_text_print(out, "  r%d [shape=ellipse, label=\"", first->resource);
        rbc_text_add_name(out, RBC_ESCAPE_DOT, catalog->resource_names[first->resource]);
        rbc_text_add(out, "\"];\n");
        for (const flow *f = first; f < takers; f++)
            add_edge(out, catalog, f->node, POOL, f);
    }
    for (const flow *f = takers; f < end; f++)
        add_edge(out, catalog, source, f->node, f);
}

static void add_edges(rbc_text *out, const rbc_catalog *catalog, flow_list *flows)
{
    if (flows->count == 0)
        return;
    qsort(flows->items, flows->count, sizeof *flows->items, compare_flows);
    const flow *last = flows->items + flows->count;
    for (const flow *first = flows->items, *end = first; first < last; first = end) {
        const flow *takers = first;
        for (; end < last && end->resource == first->resource; end++)
            takers += end->amount.value > 0;
        if (takers < end)
            add_resource(out, catalog, first, takers, end);
    }
}

static void add_nodes(rbc_text *out, const char *name, const rbc_result *result)
{
    rbc_text_add(out, "  demand [style=bold, label=\"");
    rbc_text_add_name(out, RBC_ESCAPE_DOT, name);
    rbc_text_print(out, "\\n%s", rbc_outcome_name(result->outcome));
    if (result->has_cost) {
        rbc_text_add(out, ", cost ");
        cli_add_number(out, result->cost);
    }
    rbc_text_add(out, "\"];\n");
    for (int32_t k = 0; k < result->used; k++) {
        const rbc_use *use = &result->uses[k];
        rbc_text_print(out, "  c%d [label=\"%lld × ", use->component, (long long)use->count);
        rbc_text_add_name(out, RBC_ESCAPE_DOT, result->catalog->component_names[use->component]);
        const rbc_running *running = rbc_result_running_of(result, use->component);
        if (running) {
            rbc_text_add(out, "\\nrunning ");
            cli_add_readable(out, running->level, running->value);
        }
        rbc_text_add(out, "\"];\n");
    }
}

/* Each load is a node between its component and the demand, with a line for each item. */
static void add_loads(rbc_text *out, const rbc_result *result)
{
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        rbc_text_print(out, "  l%d [shape=note, label=\"", k);
        for (int32_t i = 0; i < load->kinds; i++) {
            rbc_text_print(out, "%lld ", (long long)load->items[i].count);
            rbc_text_add_name(out, RBC_ESCAPE_DOT,
                              result->catalog->resource_names[load->items[i].resource]);
            rbc_text_add(out, "\\l");
        }
        rbc_text_print(out, "\"];\n  c%d -> l%d [label=\"%lld ×\"];\n  l%d -> demand;\n",
                       load->component, k, (long long)load->units, k);
    }
}

rbc_status cli_add_flow_graph(const cli_turn *turn, const char *name, const rbc_result *result,
                              rbc_error *err)
{
    flow_list flows = {0};
    bool is_listed = !result->has_cost || list_flows(turn->demand, result, &flows);
    if (is_listed) {
        rbc_text_add(turn->out, "digraph configuration {\n  rankdir=LR;\n"
                                "  node [shape=box, fontname=Helvetica, fontsize=11];\n"
                                "  edge [fontname=Helvetica, fontsize=10];\n");
        add_nodes(turn->out, name, result);
        add_loads(turn->out, result);
        add_edges(turn->out, result->catalog, &flows);
        rbc_text_add(turn->out, "}\n");
    }
    free(flows.items);
    return is_listed ? RBC_OK : rbc_no_memory(err);
}

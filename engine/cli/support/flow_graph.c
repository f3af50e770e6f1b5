#include "engine/cli/support/flow_graph.h"

#include "rbc/base/array.h"

enum { DEMAND = -1, SUPPLY = -2, POOL = -3 }; /* nodes besides the components */

/* What one node provides (+) or takes (-) of one resource. */
typedef struct {
    int32_t resource, node;
    rbc_number amount;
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

static rbc_status list_flows(const rbc_demand *demand, const rbc_result *result, flow_list *flows,
                             rbc_error *err)
{
    const rbc_model *model = &result->catalog->model;
    for (int32_t k = 0; k < result->used; k++) {
        int32_t j = result->uses[k].component;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            flow f = {.resource = model->resource[e], .node = j};
            if (!rbc_number_multiply(rbc_catalog_amount(result->catalog, e),
                                     rbc_number_whole(result->uses[k].count), &f.amount))
                return rbc_fail(err, RBC_ERR_RANGE, "a balance has too many digits");
            if (!add_flow(flows, f))
                return rbc_no_memory(err);
        }
    }
    for (int32_t i = 0; i < model->resources; i++) {
        rbc_number need = demand->amounts[i];
        flow f = {i, need.numerator > 0 ? DEMAND : SUPPLY, rbc_number_negate(need)};
        if (need.numerator != 0 && !add_flow(flows, f))
            return rbc_no_memory(err);
    }
    return RBC_OK;
}

/* Within a resource, those that provide it come first. */
static int compare_flows(const void *a, const void *b)
{
    const flow *x = a, *y = b;
    if (x->resource != y->resource)
        return x->resource - y->resource;
    int takes = (x->amount.numerator < 0) - (y->amount.numerator < 0);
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
    cli_add_number(out, f->amount.numerator < 0 ? rbc_number_negate(f->amount) : f->amount);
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
            takers += end->amount.numerator > 0;
        if (takers < end)
            add_resource(out, catalog, first, takers, end);
    }
}

static void add_nodes(rbc_text *out, const char *name, const rbc_result *result)
{
    rbc_text_add(out, "  demand [style=bold, label=\"");
    rbc_text_add_name(out, RBC_ESCAPE_DOT, name);
    rbc_text_print(out, "\\n%s", cli_outcome_name(result->outcome));
    if (result->has_cost) {
        rbc_text_add(out, ", cost ");
        cli_add_number(out, result->cost);
    }
    rbc_text_add(out, "\"];\n");
    for (int32_t k = 0; k < result->used; k++) {
        const rbc_use *use = &result->uses[k];
        rbc_text_print(out, "  c%d [label=\"%lld × ", use->component, (long long)use->count);
        rbc_text_add_name(out, RBC_ESCAPE_DOT, result->catalog->component_names[use->component]);
        rbc_text_add(out, "\"];\n");
    }
}

rbc_status cli_add_flow_graph(const cli_turn *turn, const char *name, const rbc_result *result,
                              rbc_error *err)
{
    flow_list flows = {0};
    rbc_status status = result->has_cost ? list_flows(turn->demand, result, &flows, err) : RBC_OK;
    if (status == RBC_OK) {
        rbc_text_add(turn->out, "digraph configuration {\n  rankdir=LR;\n"
                                "  node [shape=box, fontname=Helvetica, fontsize=11];\n"
                                "  edge [fontname=Helvetica, fontsize=10];\n");
        add_nodes(turn->out, name, result);
        add_edges(turn->out, result->catalog, &flows);
        rbc_text_add(turn->out, "}\n");
    }
    free(flows.items);
    return status;
}

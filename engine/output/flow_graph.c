#include "engine/output/output.h"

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

typedef struct {
    char text[16];
} node_id;

static node_id id_of(char kind, int32_t number)
{
    node_id id;
    snprintf(id.text, sizeof id.text, "%c%d", kind, number);
    return id;
}

static node_id id_in_flow(int32_t node, int32_t resource)
{
    if (node == DEMAND || node == SUPPLY)
        return node == DEMAND ? (node_id){"demand"} : (node_id){"supply"};
    return node == POOL ? id_of('r', resource) : id_of('c', node);
}

static void add_edge(rbc_report *graph, const rbc_catalog *catalog, int32_t from, int32_t to,
                     const flow *f)
{
    rbc_text label = {0};
    rbc_text_add_readable(&label, f->amount.text + (f->amount.value < 0), fabs(f->amount.value));
    if (from != POOL && to != POOL)
        rbc_text_print(&label, " %s", catalog->resource_names[f->resource]);
    rbc_graph_add_edge(graph, id_in_flow(from, f->resource).text, id_in_flow(to, f->resource).text,
                       &label);
}

/* Where several provide a resource, nothing says whose share goes where, so it gets a node. */
static void add_resource(rbc_report *graph, const rbc_catalog *catalog, const flow *first,
                         const flow *takers, const flow *end)
{
    int32_t source = takers - first == 1 ? first->node : POOL;
    if (source == POOL) {
        rbc_text label = {0};
        rbc_text_add(&label, catalog->resource_names[first->resource]);
        rbc_graph_add_node(graph, id_in_flow(POOL, first->resource).text, "shape=ellipse", &label);
        for (const flow *f = first; f < takers; f++)
            add_edge(graph, catalog, f->node, POOL, f);
    }
    for (const flow *f = takers; f < end; f++)
        add_edge(graph, catalog, source, f->node, f);
}

static void add_edges(rbc_report *graph, const rbc_catalog *catalog, flow_list *flows)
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
            add_resource(graph, catalog, first, takers, end);
    }
}

static void add_nodes(rbc_report *graph, const char *name, const rbc_result *result)
{
    rbc_text label = {0};
    rbc_text_print(&label, "%s\n%s", name, rbc_outcome_name(result->outcome));
    if (result->has_cost) {
        rbc_text_add(&label, ", cost ");
        rbc_write_cost(&label, result);
    }
    rbc_graph_add_node(graph, "demand", "style=bold", &label);
    for (const rbc_use *use = result->uses; use < result->uses + result->used; use++) {
        rbc_write_count(&label, use);
        rbc_text_print(&label, " × %s", result->catalog->component_names[use->component]);
        const rbc_running *running = rbc_result_running_of(result, use->component);
        if (running) {
            rbc_text_add(&label, "\nrunning ");
            rbc_write_level(&label, running, use->count);
        }
        rbc_graph_add_node(graph, id_of('c', use->component).text, NULL, &label);
    }
}

/* Each load is a node between its component and the demand, with a line for each item. */
static void add_loads(rbc_report *graph, const rbc_result *result)
{
    rbc_text label = {0};
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        for (int32_t i = 0; i < load->kinds; i++)
            rbc_text_print(&label, "%lld %s\n", (long long)load->items[i].count,
                           result->catalog->resource_names[load->items[i].resource]);
        rbc_graph_add_node(graph, id_of('l', k).text, "shape=note", &label);
        rbc_text_print(&label, "%lld ×", (long long)load->units);
        rbc_graph_add_edge(graph, id_of('c', load->component).text, id_of('l', k).text, &label);
        rbc_graph_add_edge(graph, id_of('l', k).text, "demand", &label);
    }
}

rbc_status rbc_flow_graph(const char *label, const rbc_demand *demand, const rbc_result *result,
                          rbc_report *graph, rbc_error *err)
{
    *graph = rbc_graph_report();
    flow_list flows = {0};
    bool is_listed = !result->has_cost || list_flows(demand, result, &flows);
    if (is_listed) {
        add_nodes(graph, label, result);
        add_loads(graph, result);
        add_edges(graph, result->catalog, &flows);
    }
    free(flows.items);
    return is_listed ? RBC_OK : rbc_no_memory(err);
}

#define _GNU_SOURCE /* NOLINT: without it, glibc hides qsort_r() of POSIX.1-2024 */

#include "search/packing/placement.h"

#include "rbc/model/configuration.h"

#include <stdlib.h>

/* Deals each kind out to its items, in their order. */
typedef struct {
    const rbc_packer *packer;
    int32_t items;
    int64_t *left;    /* per item */
    int32_t *current; /* per kind: its first item with any left */
    int64_t *counts;  /* per item */
    rbc_loads dealt;  /* its types are components, and its kinds are items */
} dealer;

static int32_t next_item(dealer *d, int32_t kind)
{
    int32_t *item = &d->current[kind];
    while (d->packer->instance.kind_of[*item] != kind || d->left[*item] == 0)
        ++*item;
    return *item;
}

static void deal_load(dealer *d, int32_t index)
{
    const rbc_loads *plan = &d->packer->plan;
    const rbc_portion *portions = rbc_portions_of(plan, index);
    const rbc_load *load = &plan->of[index];
    for (int64_t units = load->units, alike; units > 0; units -= alike) {
        alike = units;
        for (int32_t e = 0; e < load->length; e++) {
            int64_t served = d->left[next_item(d, portions[e].kind)] / portions[e].count;
            alike = served >= alike ? alike : served > 0 ? served : 1;
        }
        memset(d->counts, 0, sizeof *d->counts * d->items);
        for (int32_t e = 0; e < load->length; e++) {
            for (int64_t open = portions[e].count; open > 0;) {
                int32_t item = next_item(d, portions[e].kind);
                d->counts[item] = open < d->left[item] ? open : d->left[item];
                d->left[item] -= alike * d->counts[item];
                open -= d->counts[item];
            }
        }
        rbc_loads_add(&d->dealt, d->packer->instance.component[load->type], d->counts, d->items,
                      alike);
    }
}

static int by_component_then_units(const void *a, const void *b)
{
    const rbc_unit_load *left = a, *right = b;
    if (left->component != right->component)
        return left->component - right->component;
    if (left->units != right->units)
        return left->units > right->units ? -1 : 1;
    return left->items < right->items ? -1 : 1;
}

/* NULL without memory. */
static rbc_unit_load *copy_out(const rbc_loads *dealt, int32_t first_item)
{
    rbc_unit_load *loads =
        malloc(sizeof *loads * dealt->count + sizeof(rbc_held) * (dealt->portion_count + 1));
    if (!loads)
        return NULL;
    rbc_held *held = (rbc_held *)(loads + dealt->count);
    for (size_t e = 0; e < dealt->portion_count; e++)
        held[e] = (rbc_held){first_item + dealt->portions[e].kind, dealt->portions[e].count};
    for (int32_t k = 0; k < dealt->count; k++) {
        const rbc_load *load = &dealt->of[k];
        loads[k] = (rbc_unit_load){load->type, load->units, load->length, held + load->first};
    }
    qsort(loads, dealt->count, sizeof *loads, by_component_then_units);
    return loads;
}

rbc_status rbc_place_items(rbc_packer *packer, rbc_result *result, rbc_error *err)
{
    const rbc_packing_demand *demand = packer->demand;
    const rbc_items *items = demand->catalog->items;
    rbc_arena *arena = &packer->arena;
    dealer d = {packer, items->count, .left = RBC_COPY(arena, demand->wanted, items->count),
                .current = RBC_TAKE_ZEROS(arena, int32_t, packer->instance.kinds),
                .counts = RBC_TAKE(arena, int64_t, items->count)};
    if (!d.left || !d.current || !d.counts)
        return rbc_no_memory(err);
    for (int32_t index = 0; index < packer->plan.count; index++)
        deal_load(&d, index);
    result->loads = d.dealt.failed ? NULL : copy_out(&d.dealt, items->first);
    result->load_count = result->loads ? d.dealt.count : 0;
    rbc_loads_clear(&d.dealt);
    return result->loads ? RBC_OK : rbc_no_memory(err);
}

rbc_status rbc_name_basis(rbc_packer *packer, rbc_unit_load **out, int32_t *count, rbc_error *err)
{
    const rbc_packing_instance *in = &packer->instance;
    const rbc_items *items = packer->demand->catalog->items;
    int64_t *of_kind = RBC_TAKE(&packer->arena, int64_t, in->kinds);
    int64_t *of_item = RBC_TAKE_ZEROS(&packer->arena, int64_t, items->count);
    rbc_loads named = {.failed = !of_kind || !of_item};
    for (int32_t index = 0; !named.failed && index < packer->basis.count; index++) {
        rbc_loads_spread(&packer->basis, index, NULL, of_kind, in->kinds);
        for (int32_t i = 0; i < items->count; i++) {
            if (in->kind_of[i] < 0)
                continue;
            of_item[i] = of_kind[in->kind_of[i]];
            of_kind[in->kind_of[i]] = 0;
        }
        rbc_loads_add(&named, in->component[packer->basis.of[index].type], of_item, items->count,
                      0);
    }
    *out = named.failed ? NULL : copy_out(&named, items->first);
    *count = *out ? named.count : 0;
    rbc_loads_clear(&named);
    return *out ? RBC_OK : rbc_no_memory(err);
}

static bool load_fits(const rbc_catalog *catalog, const rbc_unit_load *load)
{
    const rbc_items *items = catalog->items;
    for (int32_t d = 0; d < items->dimensions; d++) {
        rbc_wide used = 0;
        for (int32_t e = 0; e < load->kinds; e++) {
            int32_t item = load->items[e].resource - items->first;
            if (load->items[e].count > items->max[item] ||
                !rbc_wide_add_product(&used, load->items[e].count, rbc_item_size(items, item)[d]))
                return false;
        }
        if (used > rbc_items_capacity(catalog, load->component, d))
            return false;
    }
    return true;
}

/* `placed` is scratch, per row. */
static bool loads_are_valid(const rbc_packing_demand *demand, const int64_t *counts,
                            const rbc_result *result, rbc_wide *placed)
{
    const rbc_items *items = demand->catalog->items;
    memset(placed, 0, sizeof *placed * demand->model->resources);
    rbc_wide units = 0;
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        units = load->units + (k > 0 && load[-1].component == load->component ? units : 0);
        if (units > counts[load->component] || !load_fits(demand->catalog, load))
            return false;
        for (int32_t e = 0; e < load->kinds; e++)
            placed[load->items[e].resource] += (rbc_wide)load->units * load->items[e].count;
    }
    for (int32_t i = 0; i < items->count; i++)
        if (placed[items->first + i] != demand->wanted[i])
            return false;
    return true;
}

rbc_status rbc_audit_placement(const rbc_packing_demand *demand, const rbc_answer *answer,
                               const rbc_result *result, rbc_error *err)
{
    rbc_wide *net = calloc(demand->model->resources, sizeof *net), cost;
    if (!net)
        return rbc_no_memory(err);
    rbc_fault fault = rbc_recount(demand->model, demand->need, answer->counts, net, &cost);
    bool is_valid = fault.kind == RBC_FAULT_NONE && cost == answer->cost &&
                    loads_are_valid(demand, answer->counts, result, net);
    free(net);
    if (fault.kind == RBC_FAULT_OVERFLOW)
        return rbc_fail(err, RBC_ERR_RANGE, "the configuration's sums are too large to check");
    return is_valid ? RBC_OK
                    : rbc_fail(err, RBC_ERR_INTERNAL,
                               "a packing failed its recount; this is a bug in rbc");
}

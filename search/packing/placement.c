/* A plan in the catalogue's own terms. */
#include "search/packing/parts.h"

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
            if (served < alike)
                alike = served > 0 ? served : 1;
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

/* Clears `dealt`. */
static rbc_status hand_over(const rbc_packer *packer, rbc_loads *dealt, rbc_load_list *out,
                            rbc_error *err)
{
    int32_t first_item = packer->demand->catalog->items->first;
    rbc_unit_load *loads = RBC_TAKE(packer->task->memory, rbc_unit_load, dealt->count);
    rbc_held *held = RBC_TAKE(packer->task->memory, rbc_held, dealt->portion_count);
    bool is_whole = loads && held && !dealt->failed;
    if (is_whole) {
        for (size_t e = 0; e < dealt->portion_count; e++)
            held[e] = (rbc_held){first_item + dealt->portions[e].kind, dealt->portions[e].count};
        for (int32_t k = 0; k < dealt->count; k++) {
            const rbc_load *load = &dealt->of[k];
            loads[k] = (rbc_unit_load){load->type, load->units, load->length, held + load->first};
        }
        qsort(loads, dealt->count, sizeof *loads, by_component_then_units);
        *out = (rbc_load_list){loads, dealt->count};
    }
    rbc_loads_clear(dealt);
    return is_whole ? RBC_OK : rbc_no_memory(err);
}

rbc_status rbc_place_items(rbc_packer *packer, rbc_load_list *out, rbc_error *err)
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
    return hand_over(packer, &d.dealt, out, err);
}

rbc_status rbc_name_basis(rbc_packer *packer, rbc_load_list *out, rbc_error *err)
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
    return hand_over(packer, &named, out, err);
}

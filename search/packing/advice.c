/* Loads from outside. They only advise: each is cut down to what is wanted and what fits. */
#include "search/packing/parts.h"

enum { ADVISED_PER_KIND = 12 }; /* more would slow each search among the pool */

/* Fills `counts` and `used` with as much of the load as is wanted, and fits in `capacity`. Returns
 * whether that is anything. */
static bool cut_down(const rbc_packing_instance *in, const rbc_items *items,
                     const rbc_unit_load *load, const int64_t *capacity, int64_t *counts,
                     int64_t *used)
{
    int64_t room[RBC_MAX_DIMENSIONS];
    memcpy(room, capacity, sizeof *room * in->dimensions);
    memset(counts, 0, sizeof *counts * in->kinds);
    bool holds = false;
    for (const rbc_held *held = load->items; held < load->items + load->kinds; held++) {
        int32_t k = in->kind_of[held->resource - items->first];
        if (k < 0)
            continue;
        int64_t open = in->most[k] - counts[k];
        int64_t count = rbc_fitting(in, k, room, held->count < open ? held->count : open);
        rbc_take_room(in, k, count, room);
        counts[k] += count;
        holds |= count > 0;
    }
    for (int32_t d = 0; d < in->dimensions; d++)
        used[d] = capacity[d] - room[d];
    return holds;
}

int32_t rbc_adapt_load(rbc_packer *packer, const rbc_unit_load *load, int64_t *counts)
{
    const rbc_packing_instance *in = &packer->instance;
    int32_t type = in->type_of[load->component];
    int64_t capacity[RBC_MAX_DIMENSIONS], used[RBC_MAX_DIMENSIONS];
    for (int32_t d = 0; d < in->dimensions; d++)
        capacity[d] = type >= 0 ? rbc_type_capacity(in, type)[d] : INT64_MAX;
    packer->work += 2 * in->kinds + 2 * in->side.components;
    if (!cut_down(in, packer->demand->catalog->items, load, capacity, counts, used))
        return -1;
    for (int32_t t = 0; type < 0 && t < in->side.components; t++)
        if (rbc_has_room_for(rbc_type_capacity(in, t), used, in->dimensions))
            type = t;
    return type < 0 ? -1 : rbc_cheapest_holder(in, type, used);
}

/* A load that loses a kind of item is seldom any good. */
static bool is_all_wanted(const rbc_packer *packer, const rbc_unit_load *load)
{
    for (const rbc_held *held = load->items; held < load->items + load->kinds; held++)
        if (packer->instance.kind_of[held->resource - packer->demand->catalog->items->first] < 0)
            return false;
    return true;
}

void rbc_take_advice(rbc_packer *packer, rbc_load_advice advice)
{
    int32_t kinds = packer->instance.kinds;
    int64_t *counts = RBC_TAKE(&packer->arena, int64_t, kinds);
    if (!counts)
        return;
    rbc_loads plan = {0};
    for (int32_t k = 0; k < advice.start.count; k++) {
        int64_t units = advice.start.of[k].units;
        int32_t type = units > 0 ? rbc_adapt_load(packer, &advice.start.of[k], counts) : -1;
        int32_t index = type < 0 ? -1 : rbc_loads_add(&plan, type, counts, kinds, 0);
        if (index >= 0 && plan.of[index].units < RBC_MOST_PLACED) /* so that no sum overflows */
            plan.of[index].units += units;
    }
    if (plan.count > 0)
        rbc_packer_offer(packer, &plan, NULL);
    rbc_loads_clear(&plan);
    int32_t most = packer->pool.count + ADVISED_PER_KIND * kinds;
    for (int32_t k = 0; k < advice.ranked.count && packer->pool.count < most; k++) {
        const rbc_unit_load *load = &advice.ranked.of[k];
        int32_t type = is_all_wanted(packer, load) ? rbc_adapt_load(packer, load, counts) : -1;
        if (type >= 0)
            rbc_loads_add(&packer->pool, type, counts, kinds, 0);
    }
}

#include "search/packing/loads.h"

#include "rbc/base/array.h"
#include "rbc/base/digest.h"

enum { FEWEST_SLOTS = 64 };

void rbc_loads_clear(rbc_loads *loads)
{
    free(loads->of);
    free(loads->portions);
    free(loads->slots);
    *loads = (rbc_loads){0};
}

void rbc_loads_reset(rbc_loads *loads)
{
    if (loads->slots)
        memset(loads->slots, 0, sizeof *loads->slots * loads->slot_count);
    loads->count = 0;
    loads->portion_count = 0;
}

static bool are_equal(const rbc_loads *loads, int32_t one, int32_t other)
{
    if (loads->of[one].type != loads->of[other].type ||
        loads->of[one].length != loads->of[other].length)
        return false;
    const rbc_portion *a = rbc_portions_of(loads, one), *b = rbc_portions_of(loads, other);
    for (int32_t e = 0; e < loads->of[one].length; e++)
        if (a[e].kind != b[e].kind || a[e].count != b[e].count)
            return false;
    return true;
}

/* The slot of an equal load, or else the free one where it belongs. */
static int32_t *slot_for(const rbc_loads *loads, int32_t index)
{
    const rbc_portion *portions = rbc_portions_of(loads, index);
    uint64_t digest = rbc_digest(0, loads->of[index].type);
    for (int32_t e = 0; e < loads->of[index].length; e++)
        digest = rbc_digest(digest + portions[e].kind, portions[e].count);
    for (;; digest++) {
        int32_t *slot = &loads->slots[digest & (loads->slot_count - 1)];
        if (*slot == 0 || are_equal(loads, *slot - 1, index))
            return slot;
    }
}

static bool keep_half_free(rbc_loads *loads)
{
    if (2 * (size_t)loads->count < loads->slot_count)
        return true;
    size_t count = loads->slot_count ? 2 * loads->slot_count : FEWEST_SLOTS;
    int32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(loads->slots);
    loads->slots = slots;
    loads->slot_count = count;
    for (int32_t k = 0; k < loads->count; k++)
        *slot_for(loads, k) = k + 1;
    return true;
}

/* A load after the last, with room for so many portions; NULL without memory. */
static rbc_load *start_load(rbc_loads *loads, int32_t type, int32_t length)
{
    loads->failed |=
        !rbc_reserve(loads->of, loads->room, loads->count + 1) ||
        !rbc_reserve(loads->portions, loads->portion_room, loads->portion_count + length + 1) ||
        !keep_half_free(loads);
    if (loads->failed)
        return NULL;
    loads->of[loads->count] = (rbc_load){.type = type, .first = loads->portion_count};
    return &loads->of[loads->count];
}

/* Keeps that load if it is new. Returns the index of it, or of its equal. */
static int32_t finish_load(rbc_loads *loads, int64_t units)
{
    int32_t *slot = slot_for(loads, loads->count);
    if (*slot == 0) {
        loads->portion_count += loads->of[loads->count].length;
        *slot = ++loads->count;
    }
    loads->of[*slot - 1].units += units;
    return *slot - 1;
}

int32_t rbc_loads_add(rbc_loads *loads, int32_t type, const int64_t *counts, int32_t kinds,
                      int64_t units)
{
    rbc_load *load = start_load(loads, type, kinds);
    if (!load)
        return -1;
    for (int32_t k = 0; k < kinds; k++)
        if (counts[k] > 0)
            loads->portions[load->first + load->length++] = (rbc_portion){k, counts[k]};
    return finish_load(loads, units);
}

int32_t rbc_loads_add_portions(rbc_loads *loads, int32_t type, const rbc_portion *portions,
                               int32_t length, int64_t units)
{
    rbc_load *load = start_load(loads, type, length);
    if (!load)
        return -1;
    load->length = length;
    memcpy(loads->portions + load->first, portions, sizeof *portions * length);
    return finish_load(loads, units);
}

void rbc_loads_spread(const rbc_loads *loads, int32_t index, const int64_t *limit, int64_t *counts,
                      int32_t kinds)
{
    memset(counts, 0, sizeof *counts * kinds);
    const rbc_portion *portions = rbc_portions_of(loads, index);
    for (int32_t e = 0; e < loads->of[index].length; e++) {
        int32_t k = portions[e].kind;
        counts[k] = limit && limit[k] < portions[e].count ? limit[k] : portions[e].count;
    }
}

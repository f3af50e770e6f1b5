#include "tests/support/mislead.h"

#include <math.h>

static int32_t any_order(void *context, const rbc_wide *remaining, int32_t *order)
{
    (void)remaining;
    misleader *liar = context;
    for (int32_t j = 0; j < liar->components; j++) {
        int64_t place = rbc_random_between(&liar->random, 0, j);
        order[j] = place < j ? order[place] : j;
        order[place] = j;
    }
    return (int32_t)rbc_random_between(&liar->random, 0, liar->components);
}

static int32_t any_precedents(void *context, const rbc_wide *need, int32_t wanted,
                              rbc_precedent *nearest)
{
    (void)need;
    misleader *liar = context;
    int32_t count = wanted < MISLEADING_PRECEDENTS ? wanted : MISLEADING_PRECEDENTS;
    for (int32_t k = 0; k < count; k++) {
        nearest[k] = (rbc_precedent){0, liar->used[k], liar->counts[k],
                                     0.1 + 3 * rbc_random_unit(&liar->random)};
        for (int32_t j = 0; j < liar->components; j++) {
            int64_t units = rbc_random_between(&liar->random, -3, 4);
            liar->used[k][nearest[k].used] = j;
            liar->counts[k][nearest[k].used] = units == 4 ? RBC_MAX_COUNT : units;
            nearest[k].used += units > 0;
        }
    }
    return count;
}

/* Prices from far too low to far too high, and counts up to beyond any range. */
static rbc_forecast any_forecast(void *context)
{
    misleader *liar = context;
    for (int32_t j = 0; j < liar->components; j++)
        liar->units[j] = rbc_random_between(&liar->random, 0, 9) == 0
                             ? 1e30
                             : 5 * rbc_random_unit(&liar->random);
    for (int32_t i = 0; i < liar->resources; i++)
        liar->price[i] = (rbc_shadow_price){i, exp(20 * rbc_random_unit(&liar->random) - 10)};
    liar->prices = (rbc_shadow_prices){rbc_random_next(&liar->random), liar->resources, liar->price,
                                       rbc_random_between(&liar->random, 0, 1)};
    liar->price_list = &liar->prices;
    return (rbc_forecast){liar->units, &liar->price_list, 1};
}

rbc_advice mislead(misleader *liar, const rbc_model *model, uint64_t seed)
{
    *liar = (misleader){
        .random = {seed}, .components = model->components, .resources = model->resources};
    for (int32_t j = 0; j < model->components; j++)
        liar->start[j] = rbc_random_between(&liar->random, 0, 3);
    return (rbc_advice){any_order, any_precedents, liar, liar->start, .forecast = any_forecast};
}

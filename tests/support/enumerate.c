#include "tests/support/enumerate.h"

/* Tries every split into owned and bought units. */
static rbc_wide cost_with_rules(const rbc_rules *rules, rbc_wide price, int64_t count)
{
    rbc_wide least = NO_CONFIGURATION;
    for (int64_t owned = 0; owned <= rules->owned && owned <= count; owned++) {
        int64_t bought = count - owned;
        if (bought % rules->pack != 0 || (bought > 0 && bought < rules->min_order))
            continue;
        rbc_wide each = price;
        for (int k = 0; k < rules->break_count; k++)
            if (bought >= rules->breaks[k].from)
                each = rules->breaks[k].price;
        rbc_wide cost = bought == 0 ? 0 : rules->setup + each * bought;
        if (least == NO_CONFIGURATION || cost < least)
            least = cost;
    }
    return least;
}

static bool links_hold(const rbc_rules *rules, const int64_t *counts)
{
    for (int k = 0; k < rules->required_count; k++)
        if (counts[rules->required[k]] == 0)
            return false;
    for (int k = 0; k < rules->excluded_count; k++)
        if (counts[rules->excluded[k]] > 0)
            return false;
    return true;
}

static bool needs_are_met(const rbc_model *model, const rbc_wide *need, const int64_t *counts)
{
    for (int i = 0; i < model->resources; i++) {
        rbc_wide net = 0;
        for (int j = 0; j < model->components; j++)
            for (int e = model->start[j]; counts[j] != 0 && e < model->start[j + 1]; e++)
                if (model->resource[e] == i)
                    net += model->amount[e] * counts[j];
        if (net < need[i])
            return false;
    }
    return true;
}

rbc_wide plain_cost(const rbc_model *model, const rbc_wide *need, const int64_t *counts)
{
    rbc_wide total = 0;
    int64_t kinds = 0;
    for (int j = 0; j < model->components; j++) {
        if (counts[j] < model->min[j] || counts[j] > model->max[j])
            return NO_CONFIGURATION;
        if (counts[j] == 0)
            continue;
        kinds++;
        rbc_wide cost = model->price[j] * counts[j];
        if (model->rules) {
            cost = cost_with_rules(&model->rules[j], model->price[j], counts[j]);
            if (cost == NO_CONFIGURATION || !links_hold(&model->rules[j], counts))
                return NO_CONFIGURATION;
        }
        total += cost;
    }
    bool valid = kinds <= model->max_kinds && needs_are_met(model, need, counts);
    return valid ? total : NO_CONFIGURATION;
}

void enumerate(const rbc_model *model, const rbc_wide *need, const int64_t *box,
               void (*visit)(void *context, const int64_t *counts, rbc_wide cost), void *context)
{
    int64_t counts[64] = {0};
    for (;;) {
        rbc_wide cost = plain_cost(model, need, counts);
        if (cost != NO_CONFIGURATION)
            visit(context, counts, cost);
        int j = 0;
        while (j < model->components && counts[j] >= box[j])
            counts[j++] = 0;
        if (j == model->components)
            return;
        counts[j]++;
    }
}

typedef struct {
    int32_t components;
    rbc_wide cost;
    int64_t *counts;
} cheapest;

static void keep_least(void *context, const int64_t *counts, rbc_wide cost)
{
    cheapest *least = context;
    if (least->cost != NO_CONFIGURATION && cost >= least->cost)
        return;
    least->cost = cost;
    for (int32_t j = 0; j < least->components; j++)
        least->counts[j] = counts[j];
}

rbc_wide cheapest_counts(const rbc_model *model, const rbc_wide *need, const int64_t *box,
                         int64_t *counts)
{
    cheapest least = {model->components, NO_CONFIGURATION, counts};
    enumerate(model, need, box, keep_least, &least);
    return least.cost;
}

rbc_wide cheapest_by_enumeration(const rbc_model *model, const rbc_wide *need, const int64_t *box)
{
    int64_t counts[64];
    return cheapest_counts(model, need, box, counts);
}

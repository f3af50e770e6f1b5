#include "rbc/model/count_bounds.h"

#include <stdlib.h>

/* Rounds go on while they make a bound finite, and for a few more while they lower one: around a
 * lossy loop that could last for ever. */
enum { MAX_ROUNDS = 2000, MAX_LOWERING_ROUNDS = 30 };

typedef struct {
    rbc_wide value;
    bool unknown; /* unlimited, or beyond 128 bits */
} total;

typedef struct {
    total most_provided, least_consumed, most_consumed;
} activity;

static void accumulate(total *sum, rbc_wide amount, int64_t count)
{
    if (count == RBC_UNLIMITED || !rbc_wide_add_product(&sum->value, amount, count))
        sum->unknown = true;
}

static void measure(const rbc_model *model, const int64_t *upper, activity *rows)
{
    for (int32_t i = 0; i < model->resources; i++)
        rows[i] = (activity){0};
    for (int32_t j = 0; j < model->components; j++) {
        for (int32_t k = model->start[j]; k < model->start[j + 1]; k++) {
            activity *row = &rows[model->resource[k]];
            if (model->amount[k] > 0) {
                accumulate(&row->most_provided, model->amount[k], upper[j]);
            } else {
                accumulate(&row->least_consumed, -model->amount[k],
                           rbc_entry_scales(model, k) ? 0 : model->min[j]);
                accumulate(&row->most_consumed, -model->amount[k], upper[j]);
            }
        }
    }
}

static rbc_wide least(rbc_wide a, rbc_wide b)
{
    return a < b ? a : b;
}

static rbc_wide most(rbc_wide a, rbc_wide b)
{
    return a > b ? a : b;
}

/* A component cannot consume more than can be provided and spared, unless it idles. */
static rbc_wide supplied_count(const rbc_model *model, const rbc_wide *need, const activity *rows,
                               int32_t j)
{
    rbc_wide bound = RBC_UNLIMITED;
    for (int32_t k = model->start[j]; k < model->start[j + 1]; k++) {
        const activity *row = &rows[model->resource[k]];
        rbc_wide spare;
        if (model->amount[k] > 0 || rbc_entry_scales(model, k) || row->most_provided.unknown ||
            row->least_consumed.unknown ||
            !rbc_wide_add(row->most_provided.value - row->least_consumed.value,
                          -need[model->resource[k]], &spare))
            continue;
        bound = least(bound, model->min[j] + least(most(spare, 0) / -model->amount[k], bound));
    }
    return bound;
}

/* Take, of the cheapest configurations, one with the fewest units. Were a count a whole pack above
 * `enough`, one pack could go: the rest would still be used, reach the min_order and the last price
 * break, and alone cover all that can be needed of what it provides. */
static rbc_wide useful_count(const rbc_model *model, const rbc_wide *need, const activity *rows,
                             int32_t j)
{
    rbc_wide enough = most(model->min[j], 1), pack = 1;
    if (model->rules) {
        const rbc_rules *rules = &model->rules[j];
        int64_t last_break = rules->break_count ? rules->breaks[rules->break_count - 1].from : 0;
        enough = most(enough, rules->owned + most(last_break, rules->min_order));
        pack = rules->pack;
    }
    for (int32_t k = model->start[j]; k < model->start[j + 1]; k++) {
        const total *consumed = &rows[model->resource[k]].most_consumed;
        rbc_wide wanted;
        if (model->amount[k] < 0)
            continue;
        if (consumed->unknown || !rbc_wide_add(consumed->value, need[model->resource[k]], &wanted))
            return RBC_UNLIMITED;
        enough = most(enough, rbc_wide_ceil_divide(wanted, model->amount[k]));
    }
    return least(enough, RBC_UNLIMITED) + pack - 1;
}

/* The most that any one price allows, among the counts at which it applies. */
static rbc_wide affordable_count(const rbc_model *model, rbc_wide cap, int32_t j)
{
    static const rbc_rules none = {.pack = 1};
    const rbc_rules *rules = model->rules ? &model->rules[j] : &none;
    rbc_wide bought = 0;
    for (int32_t t = 0; t <= rules->break_count && cap >= rules->setup; t++) {
        rbc_wide price = t > 0 ? rules->breaks[t - 1].price : model->price[j];
        rbc_wide count = t < rules->break_count ? rules->breaks[t].from - 1 : RBC_UNLIMITED;
        if (price > 0)
            count = least(count, (cap - rules->setup) / price);
        if (t == 0 || count >= rules->breaks[t - 1].from)
            bought = most(bought, count);
    }
    return bought + rules->owned;
}

static int64_t as_bound(const rbc_model *model, int32_t j, rbc_wide count)
{
    return count > RBC_MAX_COUNT ? RBC_UNLIMITED : (int64_t)most(count, model->min[j]);
}

static rbc_status propagate(const rbc_model *model, const rbc_wide *need, bool optimal,
                            int64_t *upper, rbc_error *err)
{
    activity *rows = calloc(model->resources + 1, sizeof *rows);
    if (!rows)
        return rbc_no_memory(err);
    for (int round = 0, lowering = 0; round < MAX_ROUNDS && lowering < MAX_LOWERING_ROUNDS;
         round++) {
        bool lowered = false, made_finite = false;
        measure(model, upper, rows);
        for (int32_t j = 0; j < model->components; j++) {
            rbc_wide count = supplied_count(model, need, rows, j);
            if (optimal)
                count = least(count, useful_count(model, need, rows, j));
            int64_t bound = as_bound(model, j, count);
            if (bound >= upper[j])
                continue;
            lowered = true;
            made_finite |= upper[j] == RBC_UNLIMITED;
            upper[j] = bound;
        }
        if (!lowered)
            break;
        lowering += !made_finite;
    }
    free(rows);
    return RBC_OK;
}

rbc_status rbc_bound_valid_counts(const rbc_model *model, const rbc_wide *need, int64_t *upper,
                                  rbc_error *err)
{
    for (int32_t j = 0; j < model->components; j++)
        upper[j] = as_bound(model, j, model->max[j]);
    return propagate(model, need, false, upper, err);
}

rbc_status rbc_bound_optimal_counts(const rbc_model *model, const rbc_wide *need, rbc_wide cap,
                                    int64_t *upper, rbc_error *err)
{
    for (int32_t j = 0; j < model->components; j++) {
        rbc_wide affordable = cap == RBC_WIDE_MAX ? RBC_UNLIMITED : affordable_count(model, cap, j);
        upper[j] = as_bound(model, j, least(model->max[j], affordable));
    }
    return propagate(model, need, true, upper, err);
}

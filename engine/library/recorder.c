#include "engine/library/recorder.h"

#include "engine/library/stored_limit.h"
#include "rbc/base/array.h"
#include "rbc/base/digest.h"
#include "rbc/model/demand.h"

#include <stdlib.h>

/* A catalogue may have thousands of components, and only the head of a ranking is ever followed. */
enum { MOST_GOOD = 32, MOST_BAD = 32 };

static uint64_t digest_number(uint64_t digest, rbc_number number)
{
    return rbc_digest_wide(rbc_digest_wide(digest, number.numerator), number.denominator);
}

static uint64_t digest_rules(uint64_t digest, const rbc_rules *rules)
{
    digest =
        rbc_digest(rbc_digest(rbc_digest_wide(digest, rules->setup), rules->pack), rules->owned);
    if (rules->min_order > 1) /* only then, so that other catalogues keep their stored editions */
        digest = rbc_digest(digest, rules->min_order);
    for (int32_t k = 0; k < rules->required_count; k++)
        digest = rbc_digest(digest, rules->required[k]);
    for (int32_t k = 0; k < rules->excluded_count; k++)
        digest = rbc_digest(digest, ~rules->excluded[k]);
    for (int32_t k = 0; k < rules->break_count; k++)
        digest = rbc_digest_wide(rbc_digest(digest, rules->breaks[k].from), rules->breaks[k].price);
    return digest;
}

/* Adds nothing for a whole component with no share, so that stored editions hold. */
static uint64_t digest_extent(uint64_t digest, const rbc_catalog *catalog, int32_t j)
{
    rbc_share share = rbc_catalog_share_of(catalog, j);
    if (rbc_share_has_min(&share) || rbc_share_has_max(&share))
        digest = digest_number(digest_number(digest, share.min), share.max);
    if (!catalog->has_divisible || !catalog->extents[j].is_divisible)
        return digest;
    const rbc_extent *extent = &catalog->extents[j];
    digest = digest_number(digest_number(digest, extent->min), extent->max);
    return digest_number(digest_number(digest, extent->min_order), extent->owned);
}

static uint64_t digest_items(uint64_t digest, const rbc_items *items)
{
    for (int32_t d = 0; d < items->dimensions; d++)
        digest = digest_number(rbc_digest(digest, items->resource[d]), items->unit[d]);
    for (int32_t i = 0; i < items->count; i++) {
        digest = rbc_digest(digest, items->max[i]);
        for (int32_t d = 0; d < items->dimensions; d++)
            digest = rbc_digest(digest, rbc_item_size(items, i)[d]);
    }
    return digest;
}

uint64_t rbc_catalog_edition(const rbc_catalog *catalog)
{
    const rbc_model *model = &catalog->model;
    uint64_t digest = digest_number(model->max_kinds, catalog->price_unit);
    for (int32_t i = 0; i < model->resources; i++)
        digest = digest_number(rbc_digest_text(digest, catalog->resource_names[i]),
                               catalog->resource_units[i]);
    for (int32_t j = 0; j < model->components; j++) {
        digest =
            rbc_digest_wide(rbc_digest_text(digest, catalog->component_names[j]), model->price[j]);
        digest = rbc_digest(rbc_digest(digest, model->min[j]), model->max[j]);
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            digest = rbc_digest_wide(rbc_digest(digest, model->resource[e]), model->amount[e]);
        if (model->rules)
            digest = digest_rules(digest, &model->rules[j]);
        digest = digest_extent(digest, catalog, j);
    }
    return catalog->items ? digest_items(digest, catalog->items) : digest;
}

uint64_t rbc_demand_key(const rbc_demand *demand, const uint64_t *resource_digests)
{
    uint64_t key = 0;
    for (int32_t i = 0; i < demand->catalog->model.resources; i++)
        if (demand->amounts[i].numerator != 0)
            key += rbc_quantity_key(resource_digests[i], rbc_number_to_double(demand->amounts[i]));
    for (int32_t i = 0; demand->limit_count > 0 && i < demand->catalog->model.resources; i++) {
        if (rbc_demand_limits(demand, i)) {
            rbc_stored_limit limit;
            rbc_limit_to_store(demand, i, &limit);
            key += rbc_quantity_key(rbc_digest_text(0, limit.name), limit.amount);
        }
    }
    return key;
}

rbc_status rbc_recorder_open(rbc_recorder *recorder, const rbc_catalog *catalog, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    *recorder = (rbc_recorder){
        .catalog = catalog,
        .edition = rbc_catalog_edition(catalog),
        .quantities = calloc(rbc_most_rows(model) + 1, sizeof *recorder->quantities),
        .marks = calloc(model->components + 1, sizeof *recorder->marks),
        .prices = calloc(model->resources + 1, sizeof *recorder->prices),
        .rest = calloc(model->components + 1, sizeof *recorder->rest),
        .successors = calloc(model->components + 1, sizeof *recorder->successors),
    };
    if (!recorder->quantities || !recorder->marks || !recorder->prices || !recorder->rest ||
        !recorder->successors)
        return rbc_no_memory(err);
    rbc_status status = RBC_OK;
    int32_t number;
    for (int32_t j = 0; j < model->components && status == RBC_OK; j++)
        status =
            rbc_names_intern(&recorder->base.components, catalog->component_names[j], &number, err);
    for (int32_t i = 0; i < model->resources && status == RBC_OK; i++)
        status =
            rbc_names_intern(&recorder->base.resources, catalog->resource_names[i], &number, err);
    return status;
}

void rbc_recorder_close(rbc_recorder *recorder)
{
    rbc_casebase_clear(&recorder->base);
    free(recorder->quantities);
    free(recorder->prices);
    free(recorder->marks);
    free(recorder->rest);
    free(recorder->successors);
    free(recorder->loads);
    *recorder = (rbc_recorder){0};
}

/* Dividing last gives the double nearest to the exact amount, for all but huge numbers. */
static double in_units(rbc_wide amount, rbc_number unit)
{
    return rbc_wide_to_double(amount) * rbc_wide_to_double(unit.numerator) /
           rbc_wide_to_double(unit.denominator);
}

static rbc_status file_record(rbc_recorder *recorder, rbc_record_kind kind, rbc_record *record,
                              rbc_error *err)
{
    record->edition = recorder->edition;
    record->quantities = recorder->quantities;
    record->marks = recorder->marks;
    record->rest = recorder->rest;
    record->loads = recorder->loads;
    record->prices = recorder->prices;
    record->key = rbc_casebase_key(&recorder->base, record->quantities, record->quantity_count);
    return rbc_casebase_add(&recorder->base, kind, record, err);
}

static int cheapest_first(const void *left, const void *right)
{
    const rbc_successor *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->component - b->component;
}

/* The calibration label goes just behind the dearest finish that was within reach. */
static int32_t rank_successors(rbc_recorder *recorder, const rbc_sighting *sighting)
{
    rbc_successor *sorted = recorder->successors;
    int32_t good = 0, marks = 0;
    for (int32_t k = 0; k < sighting->count; k++)
        if (sighting->successors[k].cost != RBC_DEAD_END)
            sorted[good++] = sighting->successors[k];
    qsort(sorted, good, sizeof *sorted, cheapest_first);
    for (int64_t place = 0; marks < good; marks++) {
        place += marks == 0 || sorted[marks].cost != sorted[marks - 1].cost;
        if (marks >= MOST_GOOD && place > 1)
            break;
        recorder->marks[marks] = (rbc_record_entry){sorted[marks].component, place};
    }
    /* Where nearly everything is bad, saying so would fill the file and steer nothing. */
    for (int32_t k = 0; k < sighting->count && sighting->count - good <= MOST_BAD; k++)
        if (sighting->successors[k].cost == RBC_DEAD_END)
            recorder->marks[marks++] =
                (rbc_record_entry){sighting->successors[k].component, RBC_PLACE_BAD};
    return marks;
}

static rbc_status file_case(rbc_recorder *recorder, rbc_record *record, const rbc_wide *remaining,
                            rbc_error *err)
{
    const rbc_catalog *catalog = recorder->catalog;
    record->name = "";
    for (int32_t i = 0; i < catalog->model.resources; i++)
        if (remaining[i] != 0)
            recorder->quantities[record->quantity_count++] =
                (rbc_quantity){i, in_units(remaining[i], catalog->resource_units[i])};
    return file_record(recorder, RBC_CASES, record, err);
}

/* Any of them leads to the best finish, but once the large purchases are settled the small ones can
 * be fitted around them. */
static int32_t rank_rest(rbc_recorder *recorder, int32_t count)
{
    rbc_successor *sorted = recorder->successors;
    for (int32_t k = 0; k < count; k++) {
        rbc_record_entry lot = recorder->rest[k];
        rbc_wide money;
        if (!rbc_wide_multiply(recorder->catalog->model.price[lot.component], lot.value, &money))
            money = RBC_WIDE_MAX;
        sorted[k] = (rbc_successor){lot.component, -money};
    }
    qsort(sorted, count, sizeof *sorted, cheapest_first);
    for (int32_t k = 0, place = 0; k < count; k++) {
        place += k == 0 || sorted[k].cost != sorted[k - 1].cost;
        recorder->marks[k] = (rbc_record_entry){sorted[k].component, place};
    }
    return count;
}

rbc_status rbc_recorder_add_case(rbc_recorder *recorder, const rbc_wide *remaining,
                                 const int64_t *rest, rbc_wide cost,
                                 const rbc_shadow_prices *prices, rbc_error *err)
{
    const rbc_catalog *catalog = recorder->catalog;
    rbc_record record = {.cost = rest ? in_units(cost, catalog->price_unit) : RBC_NO_CONFIGURATION};
    for (int32_t j = 0; rest && j < catalog->model.components; j++)
        if (rest[j] > 0)
            recorder->rest[record.rest_count++] = (rbc_record_entry){j, rest[j]};
    record.entry_count = rank_rest(recorder, record.rest_count);
    for (const rbc_shadow_price *each = prices->of; each < prices->of + prices->count; each++) {
        double price = each->price * rbc_price_scale(catalog, each->resource);
        if (rbc_amount_is_storable(price))
            recorder->prices[record.price_count++] = (rbc_quantity){each->resource, price};
    }
    return rbc_case_is_solved(&record) ? file_case(recorder, &record, remaining, err) : RBC_OK;
}

static rbc_status add_sighting(void *context, const rbc_sighting *sighting, rbc_error *err)
{
    rbc_recorder *recorder = context;
    rbc_record record = {
        .entry_count = rank_successors(recorder, sighting),
        .cost = in_units(sighting->reach, recorder->catalog->price_unit),
    };
    return file_case(recorder, &record, sighting->remaining, err);
}

rbc_observer rbc_recorder_observer(rbc_recorder *recorder)
{
    return (rbc_observer){add_sighting, recorder};
}

/* Fills in a quantity for each of the demand's limits. */
static rbc_status list_limits(rbc_recorder *recorder, const rbc_demand *demand,
                              rbc_quantity *quantities, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int32_t i = 0, k = 0; k < demand->limit_count && status == RBC_OK; i++) {
        if (!rbc_demand_limits(demand, i))
            continue;
        rbc_stored_limit limit;
        rbc_limit_to_store(demand, i, &limit);
        quantities[k].amount = limit.amount;
        status =
            rbc_names_intern(&recorder->base.resources, limit.name, &quantities[k++].resource, err);
    }
    return status;
}

rbc_status rbc_recorder_name_limits(rbc_recorder *recorder, const rbc_demand *demand,
                                    rbc_error *err)
{
    return list_limits(recorder, demand, recorder->quantities, err);
}

/* The recorder holds so many entries of its loads. */
static bool list_loads(rbc_recorder *recorder, rbc_load_list loads, int32_t *length)
{
    for (const rbc_unit_load *load = loads.of; loads.count-- > 0; load++) {
        if (!rbc_reserve(recorder->loads, recorder->load_room, *length + load->kinds + 1))
            return false;
        recorder->loads[(*length)++] = (rbc_load_entry){load->component, true, load->units};
        for (const rbc_held *held = load->items; held < load->items + load->kinds; held++)
            recorder->loads[(*length)++] = (rbc_load_entry){held->resource, false, held->count};
    }
    return true;
}

rbc_status rbc_recorder_add_solved(rbc_recorder *recorder, const rbc_demand *demand,
                                   const rbc_answer *answer, rbc_wide cost, bool proved,
                                   rbc_error *err)
{
    const rbc_catalog *catalog = recorder->catalog;
    const int64_t *counts = rbc_outcome_has_counts(answer->outcome) ? answer->counts : NULL;
    int32_t load_length = 0;
    if (counts && (!list_loads(recorder, answer->loads, &load_length) ||
                   !list_loads(recorder, answer->basis, &load_length)))
        return rbc_no_memory(err);
    rbc_record record = {
        .name = demand->name,
        .cost = counts ? in_units(cost, catalog->price_unit) : RBC_NO_CONFIGURATION,
        .proved = proved,
        .load_length = load_length,
    };
    for (int32_t i = 0; i < catalog->model.resources; i++)
        if (demand->amounts[i].numerator != 0)
            recorder->quantities[record.quantity_count++] =
                (rbc_quantity){i, rbc_number_to_double(demand->amounts[i])};
    for (int32_t j = 0; counts && j < catalog->model.components; j++)
        if (counts[j] > 0)
            recorder->marks[record.entry_count++] = (rbc_record_entry){j, counts[j]};
    rbc_status status =
        list_limits(recorder, demand, recorder->quantities + record.quantity_count, err);
    record.quantity_count += demand->limit_count;
    return status == RBC_OK ? file_record(recorder, RBC_SOLVED, &record, err) : status;
}

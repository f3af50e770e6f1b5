#include "engine/library/recorder.h"

#include "engine/library/stored_limit.h"
#include "rbc/base/array.h"
#include "rbc/base/digest.h"
#include "rbc/model/demand.h"

#include <stdlib.h>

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
        if (marks >= RBC_MOST_MARKS && place > 1)
            break;
        recorder->marks[marks] = (rbc_record_entry){sorted[marks].component, place};
    }
    /* Where nearly everything is bad, saying so would fill the file and steer nothing. */
    for (int32_t k = 0; k < sighting->count && sighting->count - good <= RBC_MOST_MARKS; k++)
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
                (rbc_stored_amount){i, in_units(remaining[i], catalog->resource_units[i])};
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

/* All of a case but its marks. */
static rbc_record start_case(rbc_recorder *recorder, const int64_t *rest, rbc_wide cost,
                             const rbc_shadow_prices *prices)
{
    const rbc_catalog *catalog = recorder->catalog;
    rbc_record record = {.cost = in_units(cost, catalog->price_unit)};
    for (int32_t j = 0; rest && j < catalog->model.components; j++)
        if (rest[j] > 0)
            recorder->rest[record.rest_count++] = (rbc_record_entry){j, rest[j]};
    for (const rbc_shadow_price *each = prices->of; each < prices->of + prices->count; each++) {
        double price = each->price * rbc_price_scale(catalog, each->resource);
        if (rbc_amount_is_storable(price))
            recorder->prices[record.price_count++] = (rbc_stored_amount){each->resource, price};
    }
    return record;
}

rbc_status rbc_recorder_add_case(rbc_recorder *recorder, const rbc_wide *remaining,
                                 const int64_t *rest, rbc_wide cost,
                                 const rbc_shadow_prices *prices, rbc_error *err)
{
    rbc_record record = start_case(recorder, rest, cost, prices);
    if (!rest)
        record.cost = RBC_NO_CONFIGURATION;
    record.entry_count = rank_rest(recorder, record.rest_count);
    return rbc_case_is_solved(&record) ? file_case(recorder, &record, remaining, err) : RBC_OK;
}

rbc_status rbc_recorder_add_sighting(rbc_recorder *recorder, const rbc_sighting *sighting,
                                     const rbc_shadow_prices *prices, rbc_error *err)
{
    rbc_record record = start_case(recorder, sighting->rest, sighting->cost, prices);
    record.entry_count = rank_successors(recorder, sighting);
    record.proved = true;
    return file_case(recorder, &record, sighting->remaining, err);
}

static int32_t list_needs(rbc_recorder *recorder, const rbc_demand *demand)
{
    int32_t count = 0;
    for (int32_t i = 0; i < recorder->catalog->model.resources; i++)
        if (demand->amounts[i].numerator != 0)
            recorder->quantities[count++] =
                (rbc_stored_amount){i, rbc_number_to_double(demand->amounts[i])};
    return count;
}

rbc_status rbc_recorder_add_marked(rbc_recorder *recorder, rbc_record marked,
                                   const rbc_demand *remaining, const int64_t *rest,
                                   const rbc_shadow_prices *prices, rbc_error *err)
{
    const rbc_model *model = &recorder->catalog->model;
    rbc_wide cost = 0;
    for (int32_t j = 0; j < model->components; j++)
        if (!rbc_wide_add_product(&cost, model->price[j], rest[j]))
            return rbc_fail(err, RBC_ERR_RANGE, "a case's counts cost more than can be added up");
    rbc_record record = start_case(recorder, rest, cost, prices);
    if (record.rest_count == 0)
        record.cost = RBC_NO_CONFIGURATION;
    record.name = "";
    record.proved = marked.proved;
    record.entry_count =
        marked.entry_count > 0 ? marked.entry_count : rank_rest(recorder, record.rest_count);
    record.quantity_count = list_needs(recorder, remaining);
    return file_record(recorder, RBC_CASES, &record, err);
}

/* Fills in a quantity for each of the demand's limits. */
static rbc_status list_limits(rbc_recorder *recorder, const rbc_demand *demand,
                              rbc_stored_amount *quantities, rbc_error *err)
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
    record.quantity_count = list_needs(recorder, demand);
    for (int32_t j = 0; counts && j < catalog->model.components; j++)
        if (counts[j] > 0)
            recorder->marks[record.entry_count++] = (rbc_record_entry){j, counts[j]};
    rbc_status status =
        list_limits(recorder, demand, recorder->quantities + record.quantity_count, err);
    record.quantity_count += demand->limit_count;
    return status == RBC_OK ? file_record(recorder, RBC_SOLVED, &record, err) : status;
}

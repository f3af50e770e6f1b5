#include "engine/library/case_index.h"

#include "engine/library/recorder.h"
#include "rbc/base/digest.h"

#include <stdlib.h>

/* Stale cases outvote the fresh ones around them, but a fresh case is worth only a few stale
 * ones. */
enum { ENOUGH_FRESH_CASES = 100, FRESH_WORTH = 4 };

typedef struct {
    uint64_t lot;
    const rbc_record *record;
} drawn;

typedef struct {
    rbc_case_index *index;
    int32_t *component,
        *resource; /* the catalogue's index for each of the case base's names, or -1 */
    drawn *chosen[RBC_RECORD_KINDS];
    int32_t chosen_count[RBC_RECORD_KINDS];
    size_t entry_count[RBC_RECORD_KINDS], rest_count, price_count; /* of all that are chosen */
    size_t counts_used, prices_used;
    uint64_t edition;
    rbc_record_entry *sorted; /* room for one configuration */
    double *need;             /* room for one demand */
    float *points;
} binder;

static int by_lot(const void *left, const void *right)
{
    const drawn *a = left, *b = right;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

static int by_key(const void *left, const void *right)
{
    const rbc_known_demand *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int by_component(const void *left, const void *right)
{
    return ((const rbc_record_entry *)left)->component -
           ((const rbc_record_entry *)right)->component;
}

int64_t rbc_usable_cases(const rbc_casebase *base, uint64_t edition)
{
    const rbc_record_table *cases = &base->tables[RBC_CASES];
    size_t stale = rbc_record_table_stale(cases, edition), fresh = cases->count - stale;
    return (int64_t)((fresh >= ENOUGH_FRESH_CASES && FRESH_WORTH * fresh >= stale) || fresh >= stale
                         ? fresh
                         : cases->count);
}

/* The order of the lots also settles ties in distance, whatever order the records came in. */
static bool choose(binder *b, const rbc_casebase *base, rbc_record_kind kind,
                   const rbc_case_index_options *options)
{
    const rbc_record_table *records = &base->tables[kind];
    if (kind == RBC_CASES && options->without_cases)
        return true;
    drawn *chosen = b->chosen[kind] = calloc(records->count + 1, sizeof *chosen);
    if (!chosen)
        return false;
    size_t count = 0, cases = rbc_usable_cases(base, b->edition);
    bool takes_stale = kind == RBC_SOLVED || cases == records->count;
    for (size_t i = 0; i < records->count; i++) {
        const rbc_record *record = records->records[i];
        if (options->without && rbc_casebase_find(options->without, kind, record->key))
            continue;
        if (takes_stale || record->edition == b->edition)
            chosen[count++] = (drawn){rbc_sampling_key(record->key, options->seed), record};
    }
    qsort(chosen, count, sizeof *chosen, by_lot);
    size_t whole = cases > 0 ? cases : count; /* with items or idling, there are only demands */
    if (options->sample && (size_t)options->most_cases < whole)
        count = (count * options->most_cases + whole - 1) / whole;
    b->chosen_count[kind] = (int32_t)count;
    for (size_t i = 0; i < count; i++) {
        b->entry_count[kind] += chosen[i].record->entry_count;
        b->rest_count += chosen[i].record->rest_count;
        b->price_count += chosen[i].record->price_count;
    }
    return true;
}

/* Fills b->need, in the model's units. */
static void spread_demand(const binder *b, const rbc_record *record)
{
    const rbc_catalog *catalog = b->index->catalog;
    memset(b->need, 0, catalog->model.resources * sizeof *b->need);
    for (int32_t k = 0; k < record->quantity_count; k++) {
        int32_t i = b->resource[record->quantities[k].resource];
        if (i >= 0)
            b->need[i] =
                record->quantities[k].amount / rbc_number_to_double(catalog->resource_units[i]);
    }
}

/* A resource's typical demand is the mean of those that mention it. Cases stand in for a resource
 * that no solved demand mentions, such as one that only other components need. */
static rbc_status measure_resources(const binder *b, rbc_distance distance, rbc_error *err)
{
    const rbc_catalog *catalog = b->index->catalog;
    int32_t resources = catalog->model.resources;
    double *typical = calloc(3 * (size_t)resources + 1, sizeof *typical);
    if (!typical)
        return rbc_no_memory(err);
    double *sum = typical + resources, *mentions = sum + resources;
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
        memset(sum, 0, 2 * (size_t)resources * sizeof *sum);
        for (int32_t r = 0; r < b->chosen_count[kind]; r++) {
            spread_demand(b, b->chosen[kind][r].record);
            for (int32_t i = 0; i < resources; i++) {
                sum[i] += fabs(b->need[i]);
                mentions[i] += b->need[i] != 0;
            }
        }
        for (int32_t i = 0; i < resources; i++)
            typical[i] = mentions[i] > 0 ? sum[i] / mentions[i] : typical[i];
    }
    rbc_status status = rbc_embedding_open(&b->index->embedding, catalog, typical, distance, err);
    free(typical);
    return status;
}

/* Returns the demand's size. */
static double place_record(const binder *b, const rbc_record *record, int32_t position)
{
    const rbc_embedding *embedding = &b->index->embedding;
    spread_demand(b, record);
    return rbc_embedding_place(embedding, b->need,
                               b->points + (size_t)position * embedding->dimensions);
}

static rbc_ranking bind_ranking(const binder *b, const rbc_record *record, rbc_ranked *entries)
{
    float calibration = (float)record->entry_count + 1;
    int count = 0;
    entries[count++] = (rbc_ranked){RBC_CALIBRATION, calibration};
    for (const rbc_record_entry *mark = record->marks; mark < record->marks + record->entry_count;
         mark++)
        if (b->component[mark->component] >= 0)
            entries[count++] = (rbc_ranked){
                b->component[mark->component],
                mark->value == RBC_PLACE_BAD ? calibration + 1 : (float)mark->value,
            };
    return rbc_ranking_from_levels(entries, count, b->index->labels, RBC_UNLISTED_NEUTRAL);
}

static rbc_ranking rank_spending(const binder *b, const rbc_precedent *rest, rbc_ranked *entries)
{
    const rbc_wide *price = b->index->catalog->model.price;
    for (int32_t k = 0; k < rest->used; k++) {
        double money = rbc_wide_to_double(price[rest->component[k]]) * (double)rest->count[k];
        entries[k] = (rbc_ranked){rest->component[k], (float)-log1p(money)};
    }
    entries[rest->used] = (rbc_ranked){RBC_CALIBRATION, 1};
    return rbc_ranking_from_levels(entries, rest->used + 1, b->index->labels, RBC_UNLISTED_NEUTRAL);
}

static rbc_precedent bind_counts(binder *b, const rbc_record_entry *entries, int32_t count,
                                 double size)
{
    int32_t *components = b->index->components + b->counts_used, used = 0;
    int64_t *counts = b->index->counts + b->counts_used;
    for (const rbc_record_entry *entry = entries; entry < entries + count; entry++)
        if (b->component[entry->component] >= 0)
            b->sorted[used++] = (rbc_record_entry){b->component[entry->component], entry->value};
    qsort(b->sorted, used, sizeof *b->sorted, by_component);
    for (int32_t k = 0; k < used; k++) {
        components[k] = b->sorted[k].component;
        counts[k] = b->sorted[k].value;
    }
    b->counts_used += used;
    return (rbc_precedent){used, components, counts, size};
}

static rbc_shadow_prices bind_prices(binder *b, const rbc_record *record)
{
    rbc_shadow_price *room = b->index->prices + b->prices_used;
    rbc_shadow_prices prices = {.of = room, .is_stale = record->edition != b->edition};
    for (int32_t k = 0; k < record->price_count; k++) {
        rbc_stored_amount stored = record->prices[k];
        int32_t i = b->resource[stored.resource];
        if (i < 0 || stored.amount < 0)
            continue;
        room[prices.count++] =
            (rbc_shadow_price){i, stored.amount / rbc_price_scale(b->index->catalog, i)};
        prices.digest += rbc_digest_double(i, stored.amount);
    }
    b->prices_used += prices.count;
    return prices;
}

static rbc_status bind_cases(binder *b, rbc_error *err)
{
    rbc_case_index *index = b->index;
    int32_t count = index->case_count = b->chosen_count[RBC_CASES];
    index->rankings = calloc(2 * (size_t)count + 1, sizeof *index->rankings);
    index->cases = calloc(count + 1, sizeof *index->cases);
    index->entries = calloc(b->entry_count[RBC_CASES] + b->rest_count + 2 * (size_t)count + 1,
                            sizeof(rbc_ranked));
    index->prices = calloc(b->price_count + 1, sizeof *index->prices);
    if (!index->rankings || !index->cases || !index->entries || !index->prices)
        return rbc_no_memory(err);
    index->spending = index->rankings + count;
    rbc_ranked *entries = index->entries;
    for (int32_t r = 0; r < count; r++) {
        const rbc_record *record = b->chosen[RBC_CASES][r].record;
        double size = place_record(b, record, r);
        index->rankings[r] = bind_ranking(b, record, entries);
        index->cases[r] =
            (rbc_indexed_case){record->key, bind_counts(b, record->rest, record->rest_count, size),
                               bind_prices(b, record)};
        entries += record->entry_count + 1;
        index->spending[r] = index->rankings[r];
        if (record->proved && record->rest_count > 0) {
            index->spending[r] = rank_spending(b, &index->cases[r].rest, entries);
            entries += record->rest_count + 1;
        }
    }
    return rbc_index_build(b->points, count, index->embedding.dimensions, &index->case_points, err);
}

static rbc_status bind_solved(binder *b, rbc_error *err)
{
    rbc_case_index *index = b->index;
    int32_t count = index->known_count = b->chosen_count[RBC_SOLVED];
    index->known = calloc(count + 1, sizeof *index->known);
    index->precedents = calloc(count + 1, sizeof *index->precedents);
    if (!index->known || !index->precedents)
        return rbc_no_memory(err);
    for (int32_t r = 0; r < count; r++) {
        const rbc_record *record = b->chosen[RBC_SOLVED][r].record;
        index->known[r] = (rbc_known_demand){record->key, -1};
        if (record->cost == RBC_NO_CONFIGURATION)
            continue;
        double size = place_record(b, record, index->precedent_count);
        index->precedents[index->precedent_count] =
            bind_counts(b, record->marks, record->entry_count, size);
        index->known[r].precedent = index->precedent_count++;
        if (index->catalog->items &&
            !rbc_load_index_add(&index->loads, index->catalog, record, b->component, b->resource))
            return rbc_no_memory(err);
    }
    if (index->catalog->items && !rbc_load_index_finish(&index->loads))
        return rbc_no_memory(err);
    qsort(index->known, count, sizeof *index->known, by_key);
    return rbc_index_build(b->points, index->precedent_count, index->embedding.dimensions,
                           &index->precedent_points, err);
}

static rbc_status bind(binder *b, const rbc_casebase *base, const rbc_case_index_options *options,
                       rbc_error *err)
{
    rbc_case_index *index = b->index;
    const rbc_catalog *catalog = index->catalog;
    for (int32_t k = 0; k < base->components.count; k++)
        b->component[k] = rbc_catalog_find_component(catalog, base->components.names[k]);
    for (int32_t k = 0; k < base->resources.count; k++)
        b->resource[k] = rbc_catalog_find_resource(catalog, base->resources.names[k]);
    for (int32_t i = 0; i < catalog->model.resources; i++)
        index->resource_digests[i] = rbc_digest_text(0, catalog->resource_names[i]);
    if (!choose(b, base, RBC_CASES, options) || !choose(b, base, RBC_SOLVED, options))
        return rbc_no_memory(err);
    rbc_status status = measure_resources(b, options->distance, err);
    if (status != RBC_OK)
        return status;
    size_t records = (size_t)b->chosen_count[RBC_CASES] + b->chosen_count[RBC_SOLVED] + 1;
    b->points = calloc(records, index->embedding.dimensions * sizeof *b->points);
    size_t counts = b->entry_count[RBC_SOLVED] + b->rest_count + 1;
    index->components = calloc(counts, sizeof *index->components);
    index->counts = calloc(counts, sizeof *index->counts);
    status =
        b->points && index->components && index->counts ? bind_cases(b, err) : rbc_no_memory(err);
    return status == RBC_OK ? bind_solved(b, err) : status;
}

rbc_status rbc_case_index_create(const rbc_casebase *base, const rbc_catalog *catalog,
                                 const rbc_case_index_options *options, rbc_case_index **out,
                                 rbc_error *err)
{
    *out = NULL;
    rbc_case_index *index = calloc(1, sizeof *index);
    if (!index)
        return rbc_no_memory(err);
    index->catalog = catalog;
    index->labels = (rbc_label_space){catalog->model.components, 1};
    index->resource_digests = calloc(catalog->model.resources + 1, sizeof(uint64_t));
    binder b = {
        .index = index,
        .component = calloc(base->components.count + 1, sizeof *b.component),
        .resource = calloc(base->resources.count + 1, sizeof *b.resource),
        .need = calloc(catalog->model.resources + 1, sizeof *b.need),
        .edition = rbc_catalog_edition(catalog),
        .sorted = calloc(catalog->model.components + 1, sizeof *b.sorted),
    };
    rbc_status status = index->resource_digests && b.component && b.resource && b.need && b.sorted
                            ? bind(&b, base, options ? options : &(rbc_case_index_options){0}, err)
                            : rbc_no_memory(err);
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++)
        free(b.chosen[kind]);
    free(b.component);
    free(b.resource);
    free(b.need);
    free(b.sorted);
    free(b.points);
    if (status == RBC_OK)
        *out = index;
    else
        rbc_case_index_destroy(index);
    return status;
}

void rbc_case_index_destroy(rbc_case_index *index)
{
    if (!index)
        return;
    rbc_embedding_close(&index->embedding);
    rbc_index_destroy(index->case_points);
    rbc_index_destroy(index->precedent_points);
    free(index->rankings);
    free(index->cases);
    free(index->prices);
    free(index->precedents);
    rbc_load_index_clear(&index->loads);
    free(index->known);
    free(index->resource_digests);
    free(index->entries);
    free(index->components);
    free(index->counts);
    free(index);
}

const rbc_known_demand *rbc_case_index_recall(const rbc_case_index *index, const rbc_demand *demand)
{
    rbc_known_demand wanted = {.key = rbc_demand_key(demand, index->resource_digests)};
    return bsearch(&wanted, index->known, index->known_count, sizeof wanted, by_key);
}

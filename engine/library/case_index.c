#include "engine/library/case_index.h"

#include "engine/library/recorder.h"
#include "rbc/base/digest.h"

#include <stdlib.h>

typedef struct {
    uint64_t lot;
    const rbc_record *record;
} drawn;

typedef struct {
    rbc_experience *experience;
    int32_t *component, *resource; /* the catalogue's index for each of the book's names, or -1 */
    drawn *chosen[RBC_RECORD_KINDS];
    int32_t chosen_count[RBC_RECORD_KINDS];
    size_t mark_count[RBC_RECORD_KINDS];
    double *need; /* room for one demand */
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
    return ((const rbc_mark *)left)->component - ((const rbc_mark *)right)->component;
}

/* The order of the lots also settles ties in distance, whatever order the records came in. */
static bool choose(binder *b, const rbc_casebook *book, rbc_record_kind kind,
                   const rbc_experience_options *options)
{
    const rbc_shelf *shelf = &book->shelves[kind];
    drawn *chosen = b->chosen[kind] = calloc(shelf->count + 1, sizeof *chosen);
    if (!chosen)
        return false;
    for (size_t i = 0; i < shelf->count; i++)
        chosen[i] =
            (drawn){rbc_record_lot(shelf->records[i]->key, options->seed), shelf->records[i]};
    qsort(chosen, shelf->count, sizeof *chosen, by_lot);
    size_t count = shelf->count, cases = book->shelves[RBC_CASES].count;
    if (options->sample && (size_t)options->most_cases < cases)
        count = (count * options->most_cases + cases - 1) / cases;
    b->chosen_count[kind] = (int32_t)count;
    for (size_t i = 0; i < count; i++)
        b->mark_count[kind] += chosen[i].record->mark_count;
    return true;
}

/* Fills b->need, in the model's units. */
static void spread_demand(const binder *b, const rbc_record *record)
{
    const rbc_catalog *catalog = b->experience->catalog;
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
static rbc_status measure_resources(const binder *b, bool as_published, rbc_error *err)
{
    const rbc_catalog *catalog = b->experience->catalog;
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
    rbc_status status =
        rbc_likeness_open(&b->experience->likeness, catalog, typical, as_published, err);
    free(typical);
    return status;
}

/* Returns the demand's size. */
static double place_record(const binder *b, const rbc_record *record, int32_t position)
{
    const rbc_likeness *likeness = &b->experience->likeness;
    spread_demand(b, record);
    return rbc_likeness_place(likeness, b->need,
                              b->points + (size_t)position * likeness->dimensions);
}

static rbc_ranking bind_ranking(const binder *b, const rbc_record *record, rbc_ranked *entries)
{
    float calibration = (float)record->mark_count + 1;
    int count = 0;
    entries[count++] = (rbc_ranked){RBC_CALIBRATION, calibration};
    for (const rbc_mark *mark = record->marks; mark < record->marks + record->mark_count; mark++)
        if (b->component[mark->component] >= 0)
            entries[count++] = (rbc_ranked){
                b->component[mark->component],
                mark->value == RBC_PLACE_BAD ? calibration + 1 : (float)mark->value,
            };
    return rbc_ranking_from_levels(entries, count, b->experience->labels, RBC_UNLISTED_NEUTRAL);
}

static rbc_status bind_cases(const binder *b, rbc_error *err)
{
    rbc_experience *experience = b->experience;
    int32_t count = experience->case_count = b->chosen_count[RBC_CASES];
    experience->rankings = calloc(count + 1, sizeof *experience->rankings);
    experience->entries = calloc(b->mark_count[RBC_CASES] + count + 1, sizeof(rbc_ranked));
    if (!experience->rankings || !experience->entries)
        return rbc_no_memory(err);
    rbc_ranked *entries = experience->entries;
    for (int32_t r = 0; r < count; r++) {
        const rbc_record *record = b->chosen[RBC_CASES][r].record;
        place_record(b, record, r);
        experience->rankings[r] = bind_ranking(b, record, entries);
        entries += record->mark_count + 1;
    }
    return rbc_index_build(b->points, count, experience->likeness.dimensions,
                           &experience->case_index, err);
}

/* `at` is where its components and counts go, and `marks` is room to sort them in. */
static rbc_precedent bind_precedent(const binder *b, const rbc_record *record, size_t at,
                                    rbc_mark *marks)
{
    rbc_experience *experience = b->experience;
    int32_t used = 0;
    for (const rbc_mark *mark = record->marks; mark < record->marks + record->mark_count; mark++)
        if (b->component[mark->component] >= 0)
            marks[used++] = (rbc_mark){b->component[mark->component], mark->value};
    qsort(marks, used, sizeof *marks, by_component);
    for (int32_t k = 0; k < used; k++) {
        experience->components[at + k] = marks[k].component;
        experience->counts[at + k] = marks[k].value;
    }
    double size = place_record(b, record, experience->precedent_count);
    return (rbc_precedent){used, experience->components + at, experience->counts + at, size};
}

static rbc_status bind_solved(const binder *b, rbc_error *err)
{
    rbc_experience *experience = b->experience;
    int32_t count = experience->known_count = b->chosen_count[RBC_SOLVED];
    experience->known = calloc(count + 1, sizeof *experience->known);
    experience->precedents = calloc(count + 1, sizeof *experience->precedents);
    experience->components = calloc(b->mark_count[RBC_SOLVED] + 1, sizeof(int32_t));
    experience->counts = calloc(b->mark_count[RBC_SOLVED] + 1, sizeof(int64_t));
    rbc_mark *marks = calloc(experience->labels.labels + 1, sizeof *marks);
    if (!experience->known || !experience->precedents || !experience->components ||
        !experience->counts || !marks) {
        free(marks);
        return rbc_no_memory(err);
    }
    size_t at = 0;
    for (int32_t r = 0; r < count; r++) {
        const rbc_record *record = b->chosen[RBC_SOLVED][r].record;
        experience->known[r] = (rbc_known_demand){record->key, -1};
        if (record->cost == RBC_NO_CONFIGURATION)
            continue;
        experience->precedents[experience->precedent_count] = bind_precedent(b, record, at, marks);
        experience->known[r].precedent = experience->precedent_count++;
        at += record->mark_count;
    }
    free(marks);
    qsort(experience->known, count, sizeof *experience->known, by_key);
    return rbc_index_build(b->points, experience->precedent_count, experience->likeness.dimensions,
                           &experience->precedent_index, err);
}

static rbc_status bind(binder *b, const rbc_casebook *book, const rbc_experience_options *options,
                       rbc_error *err)
{
    rbc_experience *experience = b->experience;
    const rbc_catalog *catalog = experience->catalog;
    for (int32_t k = 0; k < book->components.count; k++)
        b->component[k] = rbc_catalog_find_component(catalog, book->components.text[k]);
    for (int32_t k = 0; k < book->resources.count; k++)
        b->resource[k] = rbc_catalog_find_resource(catalog, book->resources.text[k]);
    for (int32_t i = 0; i < catalog->model.resources; i++)
        experience->resource_digests[i] = rbc_digest_text(0, catalog->resource_names[i]);
    if (!choose(b, book, RBC_CASES, options) || !choose(b, book, RBC_SOLVED, options))
        return rbc_no_memory(err);
    rbc_status status = measure_resources(b, options->as_published, err);
    if (status != RBC_OK)
        return status;
    size_t records = (size_t)b->chosen_count[RBC_CASES] + b->chosen_count[RBC_SOLVED] + 1;
    b->points = calloc(records, experience->likeness.dimensions * sizeof *b->points);
    status = b->points ? bind_cases(b, err) : rbc_no_memory(err);
    return status == RBC_OK ? bind_solved(b, err) : status;
}

rbc_status rbc_experience_create(const rbc_casebook *book, const rbc_catalog *catalog,
                                 const rbc_experience_options *options, rbc_experience **out,
                                 rbc_error *err)
{
    *out = NULL;
    rbc_experience *experience = calloc(1, sizeof *experience);
    if (!experience)
        return rbc_no_memory(err);
    experience->catalog = catalog;
    experience->labels = (rbc_label_space){catalog->model.components, 1};
    experience->resource_digests = calloc(catalog->model.resources + 1, sizeof(uint64_t));
    binder b = {
        .experience = experience,
        .component = calloc(book->components.count + 1, sizeof *b.component),
        .resource = calloc(book->resources.count + 1, sizeof *b.resource),
        .need = calloc(catalog->model.resources + 1, sizeof *b.need),
    };
    rbc_status status = experience->resource_digests && b.component && b.resource && b.need
                            ? bind(&b, book, options ? options : &(rbc_experience_options){0}, err)
                            : rbc_no_memory(err);
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++)
        free(b.chosen[kind]);
    free(b.component);
    free(b.resource);
    free(b.need);
    free(b.points);
    if (status == RBC_OK)
        *out = experience;
    else
        rbc_experience_destroy(experience);
    return status;
}

void rbc_experience_destroy(rbc_experience *experience)
{
    if (!experience)
        return;
    rbc_likeness_close(&experience->likeness);
    rbc_index_free(experience->case_index);
    rbc_index_free(experience->precedent_index);
    free(experience->rankings);
    free(experience->precedents);
    free(experience->known);
    free(experience->resource_digests);
    free(experience->entries);
    free(experience->components);
    free(experience->counts);
    free(experience);
}

const rbc_known_demand *rbc_experience_recall(const rbc_experience *experience,
                                              const rbc_demand *demand)
{
    rbc_known_demand wanted = {.key = rbc_demand_key(demand, experience->resource_digests)};
    return bsearch(&wanted, experience->known, experience->known_count, sizeof wanted, by_key);
}

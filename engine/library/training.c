#include "engine/library/training.h"

#include <stdlib.h>

enum { VERSION = 1 };

/* Different demands to train on. */
typedef struct {
    const rbc_catalog *catalog;
    int32_t count;
    uint64_t keys[RBC_MOST_TRAINING];
    rbc_wide *needs; /* end to end, and at first all 0 */
} syllabus;

/* Returns the place for the demand's needs, or NULL if it is there already or there is no room. */
static rbc_wide *enrol(syllabus *s, uint64_t key)
{
    if (s->count == RBC_MOST_TRAINING)
        return NULL;
    for (int32_t d = 0; d < s->count; d++)
        if (s->keys[d] == key)
            return NULL;
    s->keys[s->count] = key;
    return s->needs + (size_t)s->count++ * s->catalog->model.resources;
}

/* Stored amounts are rounded, which does no harm: a demand that is nearly the same teaches as much.
 */
static void enrol_stored(syllabus *s, const rbc_casebase *base, const rbc_record *record)
{
    rbc_wide *need = enrol(s, record->key);
    for (int32_t k = 0; need && k < record->quantity_count; k++) {
        const rbc_stored_amount *quantity = &record->quantities[k];
        int32_t i =
            rbc_catalog_find_resource(s->catalog, base->resources.names[quantity->resource]);
        if (i < 0)
            continue;
        double units = quantity->amount / rbc_number_to_double(s->catalog->resource_units[i]);
        if (fabs(units) <= rbc_wide_to_double(RBC_MAX_SCALED))
            need[i] = (rbc_wide)ceil(units - 1e-12 * fabs(units));
    }
}

/* A training is stored in the order of the library's names, so the catalogue may have any. */
static bool reorder(const rbc_casebase *base, const rbc_catalog *catalog, const rbc_exact *exact,
                    void *data, size_t size, bool back)
{
    RBC_LOCAL_ARENA(memory);
    int32_t *components = RBC_TAKE(&memory, int32_t, catalog->model.components);
    int32_t *resources = RBC_TAKE(&memory, int32_t, catalog->model.resources);
    return !memory.failed &&
           (!rbc_order_of_names(base, catalog, components, resources) ||
            rbc_exact_reorder(exact, data, size, (rbc_model_order){components, resources}, back));
}

static rbc_status train(rbc_recorder *recorder, const syllabus *s, const rbc_casebase *library,
                        const rbc_limits *limits, rbc_error *err)
{
    rbc_exact *exact = NULL;
    void *data = NULL;
    rbc_blob blob = {.kind = RBC_TRAINING, .version = VERSION, .edition = recorder->edition};
    rbc_status status = rbc_exact_create(&recorder->catalog->model, &exact, err);
    if (status == RBC_OK)
        status = rbc_exact_train(exact, s->needs, s->count, limits, err);
    if (status == RBC_OK)
        status = rbc_exact_export(exact, &data, &blob.size, err);
    if (status == RBC_OK && !reorder(library, recorder->catalog, exact, data, blob.size, false))
        status = rbc_no_memory(err);
    blob.data = data;
    if (status == RBC_OK && !rbc_limits_reached(limits))
        status = rbc_casebase_add_blob(&recorder->base, &blob, err);
    free(data);
    rbc_exact_destroy(exact);
    return status;
}

rbc_status rbc_training_record(rbc_recorder *recorder, const rbc_demand_list *demands, size_t count,
                               const rbc_casebase *earlier, const rbc_limits *limits,
                               rbc_error *err)
{
    if (recorder->catalog->items)
        return RBC_OK; /* a packing searches other models than the catalogue's */
    size_t resources = recorder->catalog->model.resources;
    syllabus s = {recorder->catalog,
                  .needs = calloc(RBC_MOST_TRAINING * resources + 1, sizeof *s.needs)};
    rbc_status status = s.needs ? RBC_OK : rbc_no_memory(err);
    for (size_t d = 0; d < count && status == RBC_OK; d++) {
        const rbc_demand *demand = demands->items[d];
        rbc_wide *need = enrol(&s, rbc_demand_key(demand, recorder->base.resources.digests));
        if (need)
            status = rbc_demand_scale(demand, need, err);
    }
    const rbc_record_table *solved = &earlier->tables[RBC_SOLVED];
    for (size_t d = 0; d < solved->count && status == RBC_OK; d++)
        enrol_stored(&s, earlier, solved->records[d]);
    if (status == RBC_OK && s.count >= RBC_LEAST_TRAINING)
        status = train(recorder, &s, earlier, limits, err);
    free(s.needs);
    return status;
}

bool rbc_training_exists(const rbc_casebase *base, uint64_t edition)
{
    return rbc_casebase_find_blob(base, RBC_TRAINING, VERSION, edition) != NULL;
}

void rbc_training_recall(const rbc_casebase *base, const rbc_catalog *catalog, uint64_t edition,
                         rbc_exact *exact)
{
    const rbc_blob *blob = rbc_casebase_find_blob(base, RBC_TRAINING, VERSION, edition);
    if (!blob || blob->size == 0)
        return;
    RBC_LOCAL_ARENA(memory);
    void *data = rbc_arena_copy(&memory, blob->data, blob->size);
    if (data && reorder(base, catalog, exact, data, blob->size, true))
        rbc_exact_import(exact, data, blob->size);
}

#include "engine/library/refresh.h"

#include "engine/library/library.h"
#include "engine/library/stored_limit.h"
#include "rbc/model/demand.h"

#include <stdlib.h>

typedef struct {
    const rbc_build_options *options;
    rbc_recorder today;
    rbc_casebase old, fresh;
    rbc_demand_list demands;
    uint64_t *studied_as; /* the key of each of the old demands, on today's resources */
} refresh;

/* `need` is scratch. */
static rbc_status restore_demand(const refresh *r, const rbc_record *record, rbc_demand *demand,
                                 rbc_wide *need, rbc_error *err)
{
    rbc_status status = rbc_demand_rename(demand, record->name, err);
    for (int32_t k = 0; k < record->quantity_count && status == RBC_OK; k++) {
        rbc_stored_amount quantity = record->quantities[k];
        status = rbc_restore_quantity(demand, r->old.resources.names[quantity.resource],
                                      quantity.amount, err);
    }
    return status == RBC_OK ? rbc_limited_need(demand, need, err) : status;
}

/* One that is out of today's range is left as it is, and so is a packing if there are no items. */
static rbc_status restore_demands(refresh *r, rbc_error *err)
{
    const rbc_catalog *catalog = r->today.catalog;
    const rbc_record_table *solved = &r->old.tables[RBC_SOLVED];
    r->studied_as = calloc(solved->count + 1, sizeof *r->studied_as);
    rbc_wide *need = calloc(rbc_most_rows(&catalog->model) + 1, sizeof *need);
    rbc_status status = need && r->studied_as ? RBC_OK : rbc_no_memory(err);
    for (size_t d = 0; d < solved->count && status == RBC_OK; d++) {
        rbc_demand *demand;
        r->studied_as[d] = solved->records[d]->key;
        if (solved->records[d]->load_length > 0 && !catalog->items)
            continue;
        status = rbc_demand_list_add(&r->demands, catalog, &demand, err);
        if (status == RBC_OK)
            status = restore_demand(r, solved->records[d], demand, need, err);
        if (status == RBC_OK) {
            r->studied_as[d] = rbc_demand_key(demand, r->today.base.resources.digests);
        } else if (status == RBC_ERR_RANGE) {
            rbc_demand_destroy(r->demands.items[--r->demands.count]);
            status = RBC_OK;
        }
    }
    free(need);
    return status;
}

/* The old configurations are where the solves start from. The names keep their numbers. */
static rbc_status study_again(refresh *r, rbc_build_report *report, rbc_error *err)
{
    rbc_build_options options = *r->options;
    options.path = NULL;
    options.memory = &r->fresh;
    options.wanted = r->demands.count;
    rbc_status status = rbc_casebase_absorb(&r->fresh, &r->old, err);
    rbc_record_table_clear(&r->fresh.tables[RBC_CASES]);
    return status == RBC_OK
               ? rbc_library_build(r->today.catalog, &r->demands, &options, report, err)
               : status;
}

/* A demand was studied without the resources that the catalogue has lost. Its record keeps them, in
 * case they come back. */
static rbc_status keep_lost_resources(refresh *r, rbc_error *err)
{
    const rbc_record_table *solved = &r->old.tables[RBC_SOLVED];
    size_t count = 0;
    rbc_status status = RBC_OK;
    for (size_t d = 0; d < solved->count && status == RBC_OK; d++) {
        const rbc_record *old = solved->records[d];
        const rbc_record *studied = rbc_casebase_find(&r->fresh, RBC_SOLVED, r->studied_as[d]);
        if (!studied || studied->key == old->key)
            continue;
        rbc_record record = *studied;
        record.key = old->key;
        record.name = old->name;
        record.quantities = old->quantities;
        record.quantity_count = old->quantity_count;
        status = rbc_casebase_add(&r->fresh, RBC_SOLVED, &record, err);
        count++;
    }
    if (count > 0)
        rbc_note(
            &r->options->notes,
            "%zu demands name a resource that the catalogue lacks, and were studied without it",
            count);
    return status;
}

/* Lists the records of `from` that `other` lacks. */
static bool list_missing(const rbc_casebase *from, const rbc_casebase *other, rbc_record_kind kind,
                         rbc_key_list *list)
{
    const rbc_record_table *records = &from->tables[kind];
    list->keys = calloc(records->count + 1, sizeof *list->keys);
    for (size_t i = 0; list->keys && i < records->count; i++)
        if (!rbc_casebase_find(other, kind, records->records[i]->key))
            list->keys[list->count++] = records->records[i]->key;
    return list->keys != NULL;
}

/* Dropping by key spares what other processes have added meanwhile. */
static rbc_status save(refresh *r, rbc_error *err)
{
    rbc_casefile_options options = {0};
    rbc_status status =
        list_missing(&r->old, &r->fresh, RBC_CASES, &options.dropped[RBC_CASES]) &&
                list_missing(&r->fresh, &r->old, RBC_SOLVED, &options.dropped[RBC_SOLVED])
            ? rbc_casefile_write(r->options->path, &r->fresh, &options, err)
            : rbc_no_memory(err);
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++)
        free(options.dropped[kind].keys);
    if (status != RBC_OK)
        return status;
    size_t stale = rbc_record_table_stale(&r->fresh.tables[RBC_SOLVED], r->today.edition);
    if (stale > 0)
        rbc_note(&r->options->notes, "%zu demands got no answer, and keep their stale one", stale);
    rbc_casefile_compact(r->options->path, NULL); /* else later writes will use the room */
    return RBC_OK;
}

rbc_status rbc_library_refresh(const rbc_catalog *catalog, const rbc_build_options *options,
                               rbc_build_report *report, bool *is_saved, rbc_error *err)
{
    *is_saved = false;
    refresh r = {.options = options};
    rbc_status status = rbc_recorder_open(&r.today, catalog, err);
    if (status == RBC_OK)
        status = rbc_library_read(options->path, false, &r.today, &(rbc_notes){0}, &r.old, err);
    if (status == RBC_OK)
        status = rbc_casefile_check_writable(options->path, err);
    if (status == RBC_OK)
        status = restore_demands(&r, err);
    if (status == RBC_OK)
        status = study_again(&r, report, err);
    const rbc_study_options *study = &options->study;
    if (status == RBC_OK && !(study->cancelled && study->cancelled(study->context))) {
        status = keep_lost_resources(&r, err);
        if (status == RBC_OK)
            status = save(&r, err);
        *is_saved = status == RBC_OK;
    }
    free(r.studied_as);
    rbc_demand_list_clear(&r.demands);
    rbc_casebase_clear(&r.old);
    rbc_casebase_clear(&r.fresh);
    rbc_recorder_close(&r.today);
    return status;
}

/* Writes what searches find on one catalogue into a case base, by name and in the user's units. */
#ifndef RBC_ENGINE_LIBRARY_RECORDER_H
#define RBC_ENGINE_LIBRARY_RECORDER_H

#include "engine/library/edition.h"
#include "rbc/model/catalog_items.h"
#include "search/graph/exploration.h"

/* A case lists so many good successors, and no bad ones if there are more of those. Only the head
 * of a ranking is ever followed. */
enum { RBC_MOST_MARKS = 32 };

/* The case base numbers its names as the catalogue does. Empty it with
 * rbc_casebase_clear_records(). */
typedef struct {
    const rbc_catalog *catalog;
    uint64_t edition;
    rbc_casebase base;
    rbc_stored_amount *quantities; /* the rest is room for one record */
    rbc_stored_amount *prices;
    rbc_record_entry *marks, *rest;
    rbc_successor *successors;
    rbc_load_entry *loads;
    size_t load_room;
} rbc_recorder;

/* The key of the demand's record, given the digest of each resource's name. */
uint64_t rbc_demand_key(const rbc_demand *demand, const uint64_t *resource_digests);

/* What turns a resource's shadow price from the model's units into the user's. */
static inline double rbc_price_scale(const rbc_catalog *catalog, int32_t resource)
{
    return rbc_number_to_double(catalog->price_unit) /
           rbc_number_to_double(catalog->resource_units[resource]);
}

/* Numbers the names of the demand's limits now, not when it is added. Recorders that are to swap
 * records must all do so, for the same demands in the same order. */
rbc_status rbc_recorder_name_limits(rbc_recorder *recorder, const rbc_demand *demand,
                                    rbc_error *err);

/* Close it even on failure. */
rbc_status rbc_recorder_open(rbc_recorder *recorder, const rbc_catalog *catalog, rbc_error *err);
void rbc_recorder_close(rbc_recorder *recorder);

/* A case from a remaining demand, with the counts that finish it and what they cost. It ranks the
 * components by the money spent on them. `rest` is NULL for a dead end. */
rbc_status rbc_recorder_add_case(rbc_recorder *recorder, const rbc_wide *remaining,
                                 const int64_t *rest, rbc_wide cost,
                                 const rbc_shadow_prices *prices, rbc_error *err);

/* A case as in the paper, which ranks each successor by its cheapest completion. */
rbc_status rbc_recorder_add_sighting(rbc_recorder *recorder, const rbc_sighting *sighting,
                                     const rbc_shadow_prices *prices, rbc_error *err);

/* A case from elsewhere, of which `marked` gives `proved` and the number of the recorder's `marks`.
 * Without marks it ranks by the money spent. */
rbc_status rbc_recorder_add_marked(rbc_recorder *recorder, rbc_record marked,
                                   const rbc_demand *remaining, const int64_t *rest,
                                   const rbc_shadow_prices *prices, rbc_error *err);

/* With the answer's counts and loads, if it has any; without them, `proved` means infeasible. */
rbc_status rbc_recorder_add_solved(rbc_recorder *recorder, const rbc_demand *demand,
                                   const rbc_answer *answer, rbc_wide cost, bool proved,
                                   rbc_error *err);

#endif

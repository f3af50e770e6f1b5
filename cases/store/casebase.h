/* What a case library holds, in memory: names and raw amounts, tied to no catalogue. */
#ifndef RBC_CASES_STORE_CASEBASE_H
#define RBC_CASES_STORE_CASEBASE_H

#include "rbc/base/names.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t resource;
    double amount; /* in the user's units; finite and not 0 */
} rbc_stored_amount;

static inline bool rbc_amount_is_storable(double amount)
{
    return fabs(amount) > 1e-100 && fabs(amount) < 1e100;
}

/* `value` is a count of 1 or more or, among a case's marks, a place in the ranking: from 1 ahead of
 * the calibration label, equal for a tie, and RBC_PLACE_BAD behind it. */
typedef struct {
    int32_t component;
    int64_t value;
} rbc_record_entry;

enum { RBC_PLACE_BAD = 0 };

/* Loads lie end to end: each is an entry for its component, and then one for each of its items. */
typedef struct {
    int32_t name; /* a component if `is_head`, and else the resource that stands for an item */
    bool is_head;
    int64_t
        count; /* of the item, from 1; or of units, which is 0 for a load that only the LP used */
} rbc_load_entry;

/* The cost of a demand that was proved to have none. */
#define RBC_NO_CONFIGURATION ((double)INFINITY)

typedef enum {
    RBC_CASES,  /* a remaining demand, and a ranking of the component to add next */
    RBC_SOLVED, /* a demand, and its best configuration */
    RBC_RECORD_KINDS
} rbc_record_kind;

typedef struct {
    uint64_t key;     /* see rbc_casebase_key() */
    uint64_t edition; /* a digest of the catalogue that it was learnt on */
    int32_t quantity_count, entry_count;
    const rbc_stored_amount *quantities;
    const rbc_record_entry *marks; /* nothing is known about a component without one */
    const char *name;              /* of the demand; "" for a case */
    double cost; /* of the configuration or the rest; else how far an exploration looked */
    bool proved; /* of a case: its marks rank successors by their cheapest completion */

    /* Of a case, if it was solved and not explored. One with prices and no rest is a dead end. */
    int32_t rest_count, price_count;
    const rbc_record_entry *rest;    /* the counts that finish it */
    const rbc_stored_amount *prices; /* shadow prices: money for a unit of each resource */

    /* Of a demand for items: its configuration's loads, and others that served it well. */
    int32_t load_length;
    const rbc_load_entry *loads;
} rbc_record;

static inline bool rbc_case_is_solved(const rbc_record *record)
{
    return record->rest_count > 0 || record->price_count > 0;
}

/* Whatever else was learnt. Kinds that this version does not know are passed on untouched. */
typedef struct {
    const char *kind;
    int64_t version;
    uint64_t edition;
    const void *data;
    size_t size;
} rbc_blob;

/* The kind that holds training. It serves one edition only, so a file keeps just the latest few. */
#define RBC_TRAINING "exact habits"
enum { RBC_MOST_TRAININGS = 4 };

typedef struct {
    size_t count, room;
    const rbc_record **records;
    struct rbc_record_table_entry *table;
} rbc_record_table;

void rbc_record_table_clear(rbc_record_table *records);

/* How many are from another edition than this. */
size_t rbc_record_table_stale(const rbc_record_table *records, uint64_t edition);

/* How many loads they hold in all. */
size_t rbc_record_table_loads(const rbc_record_table *records);

/* All zeros is an empty one. It owns copies of whatever is added to it. */
typedef struct {
    rbc_names components, resources;
    rbc_record_table tables[RBC_RECORD_KINDS];
    size_t blob_count;
    rbc_blob **blobs; /* the latest last */
    int format;       /* of the file that it was read from, or 0 */
    /* Another number for the edition of its records, under which a file may hold some; or 0. */
    uint64_t former_edition;
} rbc_casebase;

void rbc_casebase_clear(rbc_casebase *base);         /* frees everything, and leaves it empty */
void rbc_casebase_clear_records(rbc_casebase *base); /* likewise, but keeps the names */

/* How many records are from another edition than this. */
size_t rbc_casebase_stale(const rbc_casebase *base, uint64_t edition);

size_t rbc_casebase_longest_loads(const rbc_casebase *base); /* of any record, in entries */

/* Of its records and blobs. If it has any, `from` becomes its former edition, and this is true. */
bool rbc_casebase_rename_edition(rbc_casebase *base, uint64_t from, uint64_t to);

/* Identifies a vector by its names and amounts, whatever their order and numbers. It is the sum of
 * its quantities' keys. */
uint64_t rbc_quantity_key(uint64_t resource_digest, double amount);
uint64_t rbc_casebase_key(const rbc_casebase *base, const rbc_stored_amount *quantities,
                          int32_t count);

/* Whether `record` should take the place of `old`, which has the same key. */
bool rbc_record_supersedes(rbc_record_kind kind, const rbc_record *record, const rbc_record *old);

/* Where a record comes in the seed's random order. The first S are a uniform sample of size S. */
uint64_t rbc_sampling_key(uint64_t key, uint64_t seed);

/* Adds a record unless a better one has its key. It uses the case base's numbers for names. */
rbc_status rbc_casebase_add(rbc_casebase *base, rbc_record_kind kind, const rbc_record *record,
                            rbc_error *err);
const rbc_record *rbc_casebase_find(const rbc_casebase *base, rbc_record_kind kind, uint64_t key);

/* Replaces any blob of the same kind, version and edition. */
rbc_status rbc_casebase_add_blob(rbc_casebase *base, const rbc_blob *blob, rbc_error *err);
const rbc_blob *rbc_casebase_find_blob(const rbc_casebase *base, const char *kind, int64_t version,
                                       uint64_t edition);

/* Whether they can be about editions of one catalogue: of the shorter list of components, and of
 * the shorter list of resources, at least half is in the other. */
bool rbc_casebase_related(const rbc_casebase *a, const rbc_casebase *b);

/* Adds everything in `other`, matching by name. */
rbc_status rbc_casebase_absorb(rbc_casebase *base, const rbc_casebase *other, rbc_error *err);

#endif

#include "cases/store/casebase.h"

#include "rbc/base/arena.h"
#include "rbc/base/array.h"
#include "rbc/base/digest.h"

#include <assert.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct rbc_record_table_entry {
    UT_hash_handle hh;
    uint64_t key;
    size_t position;
};

void rbc_record_table_clear(rbc_record_table *records)
{
    struct rbc_record_table_entry *entry = records->table;
    HASH_CLEAR(hh, records->table);
    while (entry) {
        struct rbc_record_table_entry *next = entry->hh.next;
        free((void *)records->records[entry->position]);
        free(entry);
        entry = next;
    }
    free(records->records);
    *records = (rbc_record_table){0};
}

size_t rbc_record_table_stale(const rbc_record_table *records, uint64_t edition)
{
    size_t stale = 0;
    for (size_t i = 0; i < records->count; i++)
        stale += records->records[i]->edition != edition;
    return stale;
}

size_t rbc_record_table_loads(const rbc_record_table *records)
{
    size_t loads = 0;
    for (size_t i = 0; i < records->count; i++)
        for (int32_t k = 0; k < records->records[i]->load_length; k++)
            loads += records->records[i]->loads[k].is_head;
    return loads;
}

void rbc_casebase_clear_records(rbc_casebase *base)
{
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++)
        rbc_record_table_clear(&base->tables[kind]);
    for (size_t i = 0; i < base->blob_count; i++)
        free(base->blobs[i]);
    free(base->blobs);
    base->blobs = NULL;
    base->blob_count = 0;
}

void rbc_casebase_clear(rbc_casebase *base)
{
    rbc_casebase_clear_records(base);
    rbc_names_clear(&base->components);
    rbc_names_clear(&base->resources);
}

size_t rbc_casebase_stale(const rbc_casebase *base, uint64_t edition)
{
    return rbc_record_table_stale(&base->tables[RBC_CASES], edition) +
           rbc_record_table_stale(&base->tables[RBC_SOLVED], edition);
}

size_t rbc_casebase_longest_loads(const rbc_casebase *base)
{
    int32_t longest = 0;
    for (const rbc_record_table *each = base->tables; each < base->tables + RBC_RECORD_KINDS;
         each++)
        for (size_t i = 0; i < each->count; i++)
            if (each->records[i]->load_length > longest)
                longest = each->records[i]->load_length;
    return longest;
}

bool rbc_casebase_rename_edition(rbc_casebase *base, uint64_t from, uint64_t to)
{
    size_t renamed = 0;
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
        for (size_t i = 0; i < base->tables[kind].count; i++) {
            rbc_record *record = (rbc_record *)base->tables[kind].records[i];
            if (record->edition == from) {
                record->edition = to;
                renamed++;
            }
        }
    }
    for (size_t i = 0; i < base->blob_count; i++)
        if (base->blobs[i]->edition == from)
            base->blobs[i]->edition = to;
    if (renamed > 0)
        base->former_edition = from;
    return renamed > 0;
}

uint64_t rbc_quantity_key(uint64_t resource_digest, double amount)
{
    return rbc_digest_double(resource_digest, amount);
}

uint64_t rbc_casebase_key(const rbc_casebase *base, const rbc_stored_amount *quantities,
                          int32_t count)
{
    uint64_t key = 0;
    for (const rbc_stored_amount *each = quantities; each < quantities + count; each++)
        key += rbc_quantity_key(base->resources.digests[each->resource], each->amount);
    return key;
}

uint64_t rbc_sampling_key(uint64_t key, uint64_t seed)
{
    return rbc_digest(seed, key) >> 1; /* SQLite's integers are signed */
}

bool rbc_record_supersedes(rbc_record_kind kind, const rbc_record *record, const rbc_record *old)
{
    if (record->edition != old->edition)
        return true;
    if (kind == RBC_SOLVED && old->proved && !record->proved)
        return false; /* only a what-if can have made the new one cheaper */
    if (rbc_case_is_solved(record) != rbc_case_is_solved(old))
        return rbc_case_is_solved(record);
    if (kind == RBC_SOLVED || rbc_case_is_solved(record))
        return record->cost < old->cost || (record->proved && !old->proved);
    /* An exploration with more to spend tells more labels apart. */
    return record->cost > old->cost ||
           (record->cost == old->cost && record->entry_count > old->entry_count);
}

static void *append(char **end, const void *bytes, size_t size)
{
    void *copy = *end;
    if (size > 0)
        memcpy(copy, bytes, size);
    *end += size;
    return copy;
}

/* One block, to be freed as one. */
static rbc_record *copy_record(const rbc_record *record)
{
    size_t quantities = record->quantity_count * sizeof *record->quantities;
    size_t marks = record->entry_count * sizeof *record->marks;
    size_t rest = record->rest_count * sizeof *record->rest;
    size_t prices = record->price_count * sizeof *record->prices;
    size_t loads = record->load_length * sizeof *record->loads;
    size_t name = strlen(record->name) + 1;
    rbc_record *copy = malloc(sizeof *copy + quantities + marks + rest + prices + loads + name);
    if (!copy)
        return NULL;
    char *end = (char *)(copy + 1);
    *copy = *record;
    copy->quantities = append(&end, record->quantities, quantities);
    copy->marks = append(&end, record->marks, marks);
    copy->rest = append(&end, record->rest, rest);
    copy->prices = append(&end, record->prices, prices);
    copy->loads = append(&end, record->loads, loads);
    copy->name = append(&end, record->name, name);
    assert(copy->load_length == 0 || copy->loads[0].is_head);
    return copy;
}

static struct rbc_record_table_entry *find_entry(const rbc_record_table *records, uint64_t key)
{
    struct rbc_record_table_entry *entry;
    HASH_FIND_BYHASHVALUE(hh, records->table, &key, sizeof key, (unsigned)key, entry);
    return entry;
}

const rbc_record *rbc_casebase_find(const rbc_casebase *base, rbc_record_kind kind, uint64_t key)
{
    const struct rbc_record_table_entry *entry = find_entry(&base->tables[kind], key);
    assert(!entry || base->tables[kind].records[entry->position]->key == key);
    return entry ? base->tables[kind].records[entry->position] : NULL;
}

static bool insert_record(rbc_record_table *records, const rbc_record *record)
{
    if (records->count == records->room &&
        !rbc_array_grow(&records->records, &records->room, records->count + 1,
                        sizeof(rbc_record *)))
        return false;
    struct rbc_record_table_entry *entry = malloc(sizeof *entry);
    if (!entry)
        return false;
    *entry = (struct rbc_record_table_entry){.key = record->key, .position = records->count};
    HASH_ADD_BYHASHVALUE(hh, records->table, key, sizeof entry->key, (unsigned)entry->key, entry);
    if (!entry->hh.tbl) {
        free(entry);
        return false;
    }
    records->records[records->count++] = record;
    assert(HASH_COUNT(records->table) == records->count);
    return true;
}

rbc_status rbc_casebase_add(rbc_casebase *base, rbc_record_kind kind, const rbc_record *record,
                            rbc_error *err)
{
    rbc_record_table *records = &base->tables[kind];
    const struct rbc_record_table_entry *entry = find_entry(records, record->key);
    if (entry && !rbc_record_supersedes(kind, record, records->records[entry->position]))
        return RBC_OK;
    rbc_record *copy = copy_record(record);
    if (!copy)
        return rbc_no_memory(err);
    if (entry) {
        free((void *)records->records[entry->position]);
        records->records[entry->position] = copy;
    } else if (!insert_record(records, copy)) {
        free(copy);
        return rbc_no_memory(err);
    }
    return RBC_OK;
}

static size_t blob_position(const rbc_casebase *base, const char *kind, int64_t version,
                            uint64_t edition)
{
    size_t i = 0;
    for (; i < base->blob_count; i++) {
        const rbc_blob *blob = base->blobs[i];
        if (blob->version == version && blob->edition == edition && strcmp(blob->kind, kind) == 0)
            break;
    }
    return i;
}

const rbc_blob *rbc_casebase_find_blob(const rbc_casebase *base, const char *kind, int64_t version,
                                       uint64_t edition)
{
    size_t i = blob_position(base, kind, version, edition);
    return i < base->blob_count ? base->blobs[i] : NULL;
}

rbc_status rbc_casebase_add_blob(rbc_casebase *base, const rbc_blob *blob, rbc_error *err)
{
    rbc_blob **blobs = realloc(base->blobs, (base->blob_count + 1) * sizeof(rbc_blob *));
    if (!blobs)
        return rbc_no_memory(err);
    base->blobs = blobs;
    size_t kind_size = strlen(blob->kind) + 1;
    rbc_blob *copy = malloc(sizeof *copy + blob->size + kind_size);
    if (!copy)
        return rbc_no_memory(err);
    char *end = (char *)(copy + 1);
    *copy = *blob;
    copy->data = append(&end, blob->data, blob->size);
    copy->kind = append(&end, blob->kind, kind_size);

    size_t i = blob_position(base, blob->kind, blob->version, blob->edition);
    if (i < base->blob_count) {
        free(blobs[i]);
        memmove(blobs + i, blobs + i + 1, (--base->blob_count - i) * sizeof(rbc_blob *));
    }
    blobs[base->blob_count++] = copy;
    return RBC_OK;
}

static bool names_overlap(const rbc_names *a, const rbc_names *b)
{
    int32_t common = 0;
    for (int32_t i = 0; i < a->count; i++)
        common += rbc_names_find(b, a->names[i]) >= 0;
    return 2 * common >= (a->count < b->count ? a->count : b->count);
}

bool rbc_casebase_related(const rbc_casebase *a, const rbc_casebase *b)
{
    return names_overlap(&a->components, &b->components) &&
           names_overlap(&a->resources, &b->resources);
}

static rbc_status absorb_names(rbc_names *names, const rbc_names *other, int32_t *numbers,
                               rbc_error *err)
{
    for (int32_t i = 0; i < other->count; i++)
        RBC_TRY(rbc_names_intern(names, other->names[i], &numbers[i], err));
    return RBC_OK;
}

/* Another case base's numbers in ours, and room for one record in them. */
typedef struct {
    int32_t *component, *resource;
    rbc_record_entry *marks;
    rbc_stored_amount *quantities;
    rbc_load_entry *loads;
} translation;

static const rbc_stored_amount *translate_quantities(const translation *to,
                                                     const rbc_stored_amount *from, int32_t count,
                                                     rbc_stored_amount *room)
{
    for (int32_t i = 0; i < count; i++)
        room[i] = (rbc_stored_amount){to->resource[from[i].resource], from[i].amount};
    return room;
}

static const rbc_record_entry *translate_entries(const translation *to,
                                                 const rbc_record_entry *from, int32_t count,
                                                 rbc_record_entry *room)
{
    for (int32_t i = 0; i < count; i++)
        room[i] = (rbc_record_entry){to->component[from[i].component], from[i].value};
    return room;
}

static rbc_record translate(const translation *to, const rbc_record *record)
{
    rbc_record result = *record;
    result.quantities =
        translate_quantities(to, record->quantities, record->quantity_count, to->quantities);
    result.prices = translate_quantities(to, record->prices, record->price_count,
                                         to->quantities + record->quantity_count);
    result.marks = translate_entries(to, record->marks, record->entry_count, to->marks);
    result.rest =
        translate_entries(to, record->rest, record->rest_count, to->marks + record->entry_count);
    for (int32_t i = 0; i < record->load_length; i++) {
        rbc_load_entry *entry = &to->loads[i];
        *entry = record->loads[i];
        entry->name = (entry->is_head ? to->component : to->resource)[entry->name];
    }
    result.loads = to->loads;
    return result;
}

rbc_status rbc_casebase_absorb(rbc_casebase *base, const rbc_casebase *other, rbc_error *err)
{
    size_t components = other->components.count + 1, resources = other->resources.count + 1;
    RBC_LOCAL_ARENA(arena);
    translation to = {
        .component = RBC_TAKE(&arena, int32_t, components),
        .resource = RBC_TAKE(&arena, int32_t, resources),
        .marks = RBC_TAKE(&arena, rbc_record_entry, 2 * components),
        .quantities = RBC_TAKE(&arena, rbc_stored_amount, 2 * resources),
        .loads = RBC_TAKE(&arena, rbc_load_entry, rbc_casebase_longest_loads(other)),
    };
    if (!to.component || !to.resource || !to.marks || !to.quantities || !to.loads)
        return rbc_no_memory(err);
    if (other->former_edition != 0)
        base->former_edition = other->former_edition;
    RBC_TRY(absorb_names(&base->components, &other->components, to.component, err));
    RBC_TRY(absorb_names(&base->resources, &other->resources, to.resource, err));
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
        for (size_t i = 0; i < other->tables[kind].count; i++) {
            rbc_record translated = translate(&to, other->tables[kind].records[i]);
            RBC_TRY(rbc_casebase_add(base, kind, &translated, err));
        }
    }
    for (size_t i = 0; i < other->blob_count; i++)
        RBC_TRY(rbc_casebase_add_blob(base, other->blobs[i], err));
    return RBC_OK;
}

#include "cases/store/casebase.h"

#include "rbc/base/digest.h"

#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct rbc_roll_entry {
    UT_hash_handle hh;
    int32_t number;
    char text[];
};

struct rbc_shelf_entry {
    UT_hash_handle hh;
    uint64_t key;
    size_t position;
};

int32_t rbc_roll_find(const rbc_roll *roll, const char *name)
{
    struct rbc_roll_entry *entry;
    HASH_FIND(hh, roll->table, name, (unsigned)strlen(name), entry);
    return entry ? entry->number : -1;
}

static bool grow_roll(rbc_roll *roll)
{
    int32_t room = 2 * roll->room + 16;
    const char **text = realloc(roll->text, room * sizeof *text);
    if (!text)
        return false;
    roll->text = text;
    uint64_t *digest = realloc(roll->digest, room * sizeof *digest);
    if (!digest)
        return false;
    roll->digest = digest;
    roll->room = room;
    return true;
}

rbc_status rbc_roll_add(rbc_roll *roll, const char *name, int32_t *number, rbc_error *err)
{
    *number = rbc_roll_find(roll, name);
    if (*number >= 0)
        return RBC_OK;
    if (roll->count == roll->room && !grow_roll(roll))
        return rbc_no_memory(err);
    size_t length = strlen(name);
    struct rbc_roll_entry *entry = malloc(sizeof *entry + length + 1);
    if (!entry)
        return rbc_no_memory(err);
    memcpy(entry->text, name, length + 1);
    HASH_ADD_KEYPTR(hh, roll->table, entry->text, (unsigned)length, entry);
    if (!entry->hh.tbl) {
        free(entry);
        return rbc_no_memory(err);
    }
    *number = entry->number = roll->count++;
    roll->text[*number] = entry->text;
    roll->digest[*number] = rbc_digest_text(0, name);
    return RBC_OK;
}

static void clear_roll(rbc_roll *roll)
{
    struct rbc_roll_entry *entry = roll->table;
    HASH_CLEAR(hh, roll->table);
    while (entry) {
        struct rbc_roll_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
    free(roll->text);
    free(roll->digest);
    *roll = (rbc_roll){0};
}

void rbc_shelf_clear(rbc_shelf *shelf)
{
    struct rbc_shelf_entry *entry = shelf->table;
    HASH_CLEAR(hh, shelf->table);
    while (entry) {
        struct rbc_shelf_entry *next = entry->hh.next;
        free((void *)shelf->records[entry->position]);
        free(entry);
        entry = next;
    }
    free(shelf->records);
    *shelf = (rbc_shelf){0};
}

void rbc_casebook_clear_records(rbc_casebook *book)
{
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++)
        rbc_shelf_clear(&book->shelves[kind]);
    for (size_t i = 0; i < book->blob_count; i++)
        free(book->blobs[i]);
    free(book->blobs);
    book->blobs = NULL;
    book->blob_count = 0;
}

void rbc_casebook_clear(rbc_casebook *book)
{
    rbc_casebook_clear_records(book);
    clear_roll(&book->components);
    clear_roll(&book->resources);
}

uint64_t rbc_quantity_key(uint64_t resource_digest, double amount)
{
    return rbc_digest_double(resource_digest, amount);
}

uint64_t rbc_casebook_key(const rbc_casebook *book, const rbc_quantity *quantities, int32_t count)
{
    uint64_t key = 0;
    for (const rbc_quantity *each = quantities; each < quantities + count; each++)
        key += rbc_quantity_key(book->resources.digest[each->resource], each->amount);
    return key;
}

uint64_t rbc_record_lot(uint64_t key, uint64_t seed)
{
    return rbc_digest(seed, key) >> 1; /* SQLite's integers are signed */
}

bool rbc_record_supersedes(rbc_record_kind kind, const rbc_record *record, const rbc_record *old)
{
    if (record->edition != old->edition)
        return true;
    if (kind == RBC_SOLVED)
        return record->cost < old->cost || (record->proved && !old->proved);
    /* An exploration with more to spend tells more labels apart. */
    return record->cost > old->cost ||
           (record->cost == old->cost && record->mark_count > old->mark_count);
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
    size_t marks = record->mark_count * sizeof *record->marks;
    size_t name = strlen(record->name) + 1;
    rbc_record *copy = malloc(sizeof *copy + quantities + marks + name);
    if (!copy)
        return NULL;
    char *end = (char *)(copy + 1);
    *copy = *record;
    copy->quantities = append(&end, record->quantities, quantities);
    copy->marks = append(&end, record->marks, marks);
    copy->name = append(&end, record->name, name);
    return copy;
}

static struct rbc_shelf_entry *find_entry(const rbc_shelf *shelf, uint64_t key)
{
    struct rbc_shelf_entry *entry;
    HASH_FIND_BYHASHVALUE(hh, shelf->table, &key, sizeof key, (unsigned)key, entry);
    return entry;
}

const rbc_record *rbc_casebook_find(const rbc_casebook *book, rbc_record_kind kind, uint64_t key)
{
    const struct rbc_shelf_entry *entry = find_entry(&book->shelves[kind], key);
    return entry ? book->shelves[kind].records[entry->position] : NULL;
}

static bool shelve(rbc_shelf *shelf, const rbc_record *record)
{
    if (shelf->count == shelf->room) {
        size_t room = 2 * shelf->room + 64;
        const rbc_record **records = realloc(shelf->records, room * sizeof(const rbc_record *));
        if (!records)
            return false;
        shelf->records = records;
        shelf->room = room;
    }
    struct rbc_shelf_entry *entry = malloc(sizeof *entry);
    if (!entry)
        return false;
    *entry = (struct rbc_shelf_entry){.key = record->key, .position = shelf->count};
    HASH_ADD_BYHASHVALUE(hh, shelf->table, key, sizeof entry->key, (unsigned)entry->key, entry);
    if (!entry->hh.tbl) {
        free(entry);
        return false;
    }
    shelf->records[shelf->count++] = record;
    return true;
}

rbc_status rbc_casebook_add(rbc_casebook *book, rbc_record_kind kind, const rbc_record *record,
                            rbc_error *err)
{
    rbc_shelf *shelf = &book->shelves[kind];
    const struct rbc_shelf_entry *entry = find_entry(shelf, record->key);
    if (entry && !rbc_record_supersedes(kind, record, shelf->records[entry->position]))
        return RBC_OK;
    rbc_record *copy = copy_record(record);
    if (!copy)
        return rbc_no_memory(err);
    if (entry) {
        free((void *)shelf->records[entry->position]);
        shelf->records[entry->position] = copy;
    } else if (!shelve(shelf, copy)) {
        free(copy);
        return rbc_no_memory(err);
    }
    return RBC_OK;
}

static size_t blob_position(const rbc_casebook *book, const char *kind, int64_t version,
                            uint64_t edition)
{
    size_t i = 0;
    for (; i < book->blob_count; i++) {
        const rbc_blob *blob = book->blobs[i];
        if (blob->version == version && blob->edition == edition && strcmp(blob->kind, kind) == 0)
            break;
    }
    return i;
}

const rbc_blob *rbc_casebook_find_blob(const rbc_casebook *book, const char *kind, int64_t version,
                                       uint64_t edition)
{
    size_t i = blob_position(book, kind, version, edition);
    return i < book->blob_count ? book->blobs[i] : NULL;
}

rbc_status rbc_casebook_add_blob(rbc_casebook *book, const rbc_blob *blob, rbc_error *err)
{
    rbc_blob **blobs = realloc(book->blobs, (book->blob_count + 1) * sizeof(rbc_blob *));
    if (!blobs)
        return rbc_no_memory(err);
    book->blobs = blobs;
    size_t kind_size = strlen(blob->kind) + 1;
    rbc_blob *copy = malloc(sizeof *copy + blob->size + kind_size);
    if (!copy)
        return rbc_no_memory(err);
    char *end = (char *)(copy + 1);
    *copy = *blob;
    copy->data = append(&end, blob->data, blob->size);
    copy->kind = append(&end, blob->kind, kind_size);

    size_t i = blob_position(book, blob->kind, blob->version, blob->edition);
    if (i < book->blob_count) {
        free(blobs[i]);
        memmove(blobs + i, blobs + i + 1, (--book->blob_count - i) * sizeof(rbc_blob *));
    }
    blobs[book->blob_count++] = copy;
    return RBC_OK;
}

static bool rolls_overlap(const rbc_roll *a, const rbc_roll *b)
{
    int32_t common = 0;
    for (int32_t i = 0; i < a->count; i++)
        common += rbc_roll_find(b, a->text[i]) >= 0;
    return 2 * common >= (a->count < b->count ? a->count : b->count);
}

bool rbc_casebook_related(const rbc_casebook *a, const rbc_casebook *b)
{
    return rolls_overlap(&a->components, &b->components) &&
           rolls_overlap(&a->resources, &b->resources);
}

static rbc_status absorb_roll(rbc_roll *roll, const rbc_roll *other, int32_t *numbers,
                              rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int32_t i = 0; i < other->count && status == RBC_OK; i++)
        status = rbc_roll_add(roll, other->text[i], &numbers[i], err);
    return status;
}

/* Another book's numbers in ours, and room for one record in them. */
typedef struct {
    int32_t *component, *resource;
    rbc_mark *marks;
    rbc_quantity *quantities;
} translation;

static rbc_record translate(const translation *to, const rbc_record *record)
{
    rbc_record result = *record;
    for (int32_t i = 0; i < record->quantity_count; i++) {
        const rbc_quantity *quantity = &record->quantities[i];
        to->quantities[i] = (rbc_quantity){to->resource[quantity->resource], quantity->amount};
    }
    for (int32_t i = 0; i < record->mark_count; i++) {
        const rbc_mark *mark = &record->marks[i];
        to->marks[i] = (rbc_mark){to->component[mark->component], mark->value};
    }
    result.quantities = to->quantities;
    result.marks = to->marks;
    return result;
}

rbc_status rbc_casebook_absorb(rbc_casebook *book, const rbc_casebook *other, rbc_error *err)
{
    size_t components = other->components.count + 1, resources = other->resources.count + 1;
    translation to = {
        .component = calloc(components, sizeof *to.component),
        .resource = calloc(resources, sizeof *to.resource),
        .marks = calloc(components, sizeof *to.marks),
        .quantities = calloc(resources, sizeof *to.quantities),
    };
    rbc_status status = to.component && to.resource && to.marks && to.quantities
                            ? absorb_roll(&book->components, &other->components, to.component, err)
                            : rbc_no_memory(err);
    if (status == RBC_OK)
        status = absorb_roll(&book->resources, &other->resources, to.resource, err);
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
        const rbc_shelf *shelf = &other->shelves[kind];
        for (size_t i = 0; i < shelf->count && status == RBC_OK; i++) {
            rbc_record record = translate(&to, shelf->records[i]);
            status = rbc_casebook_add(book, kind, &record, err);
        }
    }
    for (size_t i = 0; i < other->blob_count && status == RBC_OK; i++)
        status = rbc_casebook_add_blob(book, other->blobs[i], err);
    free(to.component);
    free(to.resource);
    free(to.marks);
    free(to.quantities);
    return status;
}

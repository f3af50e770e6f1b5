/* Adding to a library file. Its ids and rows are read anew under the write lock, since another
 * process may have added to it since we last looked. */
#include "cases/store/database.h"

#include "rbc/base/arena.h"

#include <string.h>

typedef struct {
    rbc_database database;
    const rbc_casebase *base;
    int32_t *component_id, *resource_id; /* in the file, of each of the case base's names */
    unsigned char *pairs;                /* room for one list */
} writer;

static void run_once(rbc_database *database, sqlite3_stmt *statement)
{
    rbc_database_step(database, statement);
    sqlite3_reset(statement);
}

static void write_name_table(rbc_database *database, const char *table, const rbc_names *names,
                             const rbc_names *stored, int32_t *ids)
{
    sqlite3_stmt *insert = rbc_database_prepare(
        database, "INSERT INTO %s (id, name, checksum) VALUES (?, ?, ?)", table);
    int32_t next = stored->count;
    for (int32_t i = 0; i < names->count && database->status == RBC_OK; i++) {
        ids[i] = rbc_names_find(stored, names->names[i]);
        if (ids[i] >= 0)
            continue;
        ids[i] = next++;
        sqlite3_bind_int(insert, 1, ids[i]);
        sqlite3_bind_text(insert, 2, names->names[i], -1, SQLITE_STATIC);
        sqlite3_bind_int64(insert, 3, (int64_t)names->digests[i]);
        run_once(database, insert);
    }
    sqlite3_finalize(insert);
}

static void write_names(writer *to)
{
    rbc_database *database = &to->database;
    rbc_casebase stored = {0};
    rbc_database_read_names(database, &stored);
    if (database->status == RBC_OK && !rbc_casebase_related(to->base, &stored))
        database->status = rbc_fail(database->err, RBC_ERR_INPUT,
                                    "%s: the library belongs to another catalogue", database->path);
    write_name_table(database, "components", &to->base->components, &stored.components,
                     to->component_id);
    write_name_table(database, "resources", &to->base->resources, &stored.resources,
                     to->resource_id);
    rbc_casebase_clear(&stored);
}

static void put_pair(unsigned char *pair, uint32_t id, uint64_t value)
{
    for (int i = 0; i < 4; i++)
        pair[i] = (unsigned char)(id >> 8 * i);
    for (int i = 0; i < 8; i++)
        pair[4 + i] = (unsigned char)(value >> 8 * i);
}

static void bind_pairs(writer *to, sqlite3_stmt *insert, int column, int32_t count)
{
    rbc_database_check(&to->database, sqlite3_bind_blob(insert, column, to->pairs,
                                                        count * RBC_PAIR_BYTES, SQLITE_TRANSIENT));
}

static void bind_quantities(writer *to, sqlite3_stmt *insert, int column,
                            const rbc_stored_amount *quantities, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &quantities[i].amount, sizeof bits);
        put_pair(to->pairs + i * RBC_PAIR_BYTES, to->resource_id[quantities[i].resource], bits);
    }
    bind_pairs(to, insert, column, count);
}

static void bind_entries(writer *to, sqlite3_stmt *insert, int column,
                         const rbc_record_entry *entries, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        put_pair(to->pairs + i * RBC_PAIR_BYTES, to->component_id[entries[i].component],
                 entries[i].value);
    bind_pairs(to, insert, column, count);
}

static void bind_loads(writer *to, sqlite3_stmt *insert, int column, const rbc_record *record)
{
    for (int32_t i = 0; i < record->load_length; i++) {
        const rbc_load_entry *entry = &record->loads[i];
        put_pair(to->pairs + (size_t)i * RBC_PAIR_BYTES,
                 entry->is_head ? to->component_id[entry->name] | RBC_LOAD_HEAD
                                : (uint32_t)to->resource_id[entry->name],
                 entry->count);
    }
    bind_pairs(to, insert, column, record->load_length);
}

static void insert_record(writer *to, sqlite3_stmt *insert, const rbc_record *record)
{
    sqlite3_bind_int64(insert, 1, (int64_t)record->key);
    sqlite3_bind_int64(insert, 2, (int64_t)record->edition);
    bind_quantities(to, insert, 3, record->quantities, record->quantity_count);
    bind_entries(to, insert, 4, record->marks, record->entry_count);
    sqlite3_bind_text(insert, 5, record->name, -1, SQLITE_STATIC);
    sqlite3_bind_double(insert, 6, record->cost);
    sqlite3_bind_int(insert, 7, record->proved);
    sqlite3_bind_int64(insert, 8, (int64_t)rbc_record_checksum(to->base, record));
    bind_entries(to, insert, 9, record->rest, record->rest_count);
    bind_quantities(to, insert, 10, record->prices, record->price_count);
    bind_loads(to, insert, 11, record);
    run_once(&to->database, insert);
}

/* Whether the file has nothing as good under the record's key. */
static bool is_news(writer *to, sqlite3_stmt *lookup, rbc_record_kind kind,
                    const rbc_record *record)
{
    bool news = true;
    sqlite3_bind_int64(lookup, 1, (int64_t)record->key);
    if (rbc_database_step(&to->database, lookup)) {
        rbc_record old = {
            .edition = sqlite3_column_int64(lookup, 0),
            .cost = sqlite3_column_double(lookup, 1),
            .proved = sqlite3_column_int(lookup, 2) != 0,
            .entry_count = sqlite3_column_int(lookup, 3) / RBC_PAIR_BYTES,
            .rest_count = sqlite3_column_int(lookup, 4) / RBC_PAIR_BYTES,
            .price_count = sqlite3_column_int(lookup, 5) / RBC_PAIR_BYTES,
        };
        if (old.edition == to->base->former_edition)
            old.edition = record->edition;
        news = rbc_record_supersedes(kind, record, &old);
    }
    sqlite3_reset(lookup);
    return news;
}

static void write_records(writer *to, rbc_record_kind kind)
{
    rbc_database *database = &to->database;
    const char *table = rbc_record_tables[kind];
    sqlite3_stmt *lookup = rbc_database_prepare(
        database,
        "SELECT edition, cost, proved, length(marks), length(rest), length(prices) "
        "FROM %s WHERE key = ?",
        table);
    sqlite3_stmt *insert =
        rbc_database_prepare(database,
                             "REPLACE INTO %s (" RBC_RECORD_COLUMNS ", " RBC_FORMAT_2_COLUMNS ") "
                             "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                             table);
    const rbc_record_table *records = &to->base->tables[kind];
    for (size_t i = 0; i < records->count && database->status == RBC_OK; i++)
        if (is_news(to, lookup, kind, records->records[i]))
            insert_record(to, insert, records->records[i]);
    sqlite3_finalize(lookup);
    sqlite3_finalize(insert);
}

static void write_blobs(rbc_database *database, const rbc_casebase *base)
{
    sqlite3_stmt *insert = rbc_database_prepare(
        database,
        "REPLACE INTO blobs (kind, version, edition, data, checksum) VALUES (?, ?, ?, ?, ?)");
    for (size_t i = 0; i < base->blob_count && database->status == RBC_OK; i++) {
        const rbc_blob *blob = base->blobs[i];
        sqlite3_bind_text(insert, 1, blob->kind, -1, SQLITE_STATIC);
        sqlite3_bind_int64(insert, 2, blob->version);
        sqlite3_bind_int64(insert, 3, (int64_t)blob->edition);
        rbc_database_check(database,
                           sqlite3_bind_blob64(insert, 4, blob->data, blob->size, SQLITE_STATIC));
        sqlite3_bind_int64(insert, 5, (int64_t)rbc_blob_checksum(blob));
        run_once(database, insert);
    }
    sqlite3_finalize(insert);
}

/* A row that is inserted or replaced gets the highest rowid. */
static void drop_old_training(rbc_database *database)
{
    sqlite3_stmt *drop = rbc_database_prepare(
        database,
        "DELETE FROM blobs WHERE rowid IN "
        "(SELECT rowid FROM blobs WHERE kind = '%s' ORDER BY rowid DESC LIMIT -1 OFFSET %d)",
        RBC_TRAINING, RBC_MOST_TRAININGS);
    rbc_database_step(database, drop);
    sqlite3_finalize(drop);
}

static void sql_lot(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    uint64_t key = sqlite3_value_int64(arguments[0]), seed = sqlite3_value_int64(arguments[1]);
    sqlite3_result_int64(call, (int64_t)rbc_sampling_key(key, seed));
}

/* Thinning by lot after each of several writes leaves the same cases as thinning once. */
static void thin_cases(rbc_database *database, const rbc_casefile_options *options)
{
    rbc_database_check(database, sqlite3_create_function(database->handle, "lot", 2, SQLITE_UTF8,
                                                         NULL, sql_lot, NULL, NULL));
    sqlite3_stmt *thin =
        rbc_database_prepare(database,
                             "DELETE FROM cases WHERE key NOT IN "
                             "(SELECT key FROM cases ORDER BY lot(key, %lld) LIMIT %lld)",
                             (long long)options->seed, (long long)options->most_cases);
    rbc_database_step(database, thin);
    sqlite3_finalize(thin);
}

static void drop_records(rbc_database *database, rbc_record_kind kind, rbc_key_list dropped)
{
    sqlite3_stmt *drop =
        rbc_database_prepare(database, "DELETE FROM %s WHERE key = ?", rbc_record_tables[kind]);
    for (size_t i = 0; i < dropped.count && database->status == RBC_OK; i++) {
        sqlite3_bind_int64(drop, 1, (int64_t)dropped.keys[i]);
        run_once(database, drop);
    }
    sqlite3_finalize(drop);
}

static void write_casebase(writer *to, const rbc_casefile_options *options)
{
    rbc_database *database = &to->database;
    rbc_database_upgrade(database);
    if (options && options->replace)
        rbc_database_run(database, "DELETE FROM cases; DELETE FROM solved; DELETE FROM blobs; "
                                   "DELETE FROM components; DELETE FROM resources");
    write_names(to);
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++)
        write_records(to, kind);
    write_blobs(database, to->base);
    if (to->base->blob_count > 0)
        drop_old_training(database);
    for (int kind = 0; options && kind < RBC_RECORD_KINDS; kind++)
        drop_records(database, kind, options->dropped[kind]);
    if (options && options->thin && database->status == RBC_OK)
        thin_cases(database, options);
}

rbc_status rbc_casefile_write(const char *path, const rbc_casebase *base,
                              const rbc_casefile_options *options, rbc_error *err)
{
    size_t components = base->components.count + 1, resources = base->resources.count + 1;
    size_t longest = components + resources + rbc_casebase_longest_loads(base);
    RBC_LOCAL_ARENA(arena);
    writer to = {
        .base = base,
        .component_id = RBC_TAKE_ZEROS(&arena, int32_t, components),
        .resource_id = RBC_TAKE_ZEROS(&arena, int32_t, resources),
        .pairs = RBC_TAKE(&arena, unsigned char, RBC_PAIR_BYTES *longest),
    };
    if (!to.component_id || !to.resource_id || !to.pairs)
        return rbc_no_memory(err);
    do {
        to.database = rbc_database_begin(path, true, err);
        write_casebase(&to, options);
        RBC_TRY(rbc_database_end(&to.database));
    } while (to.database.overtaken);
    return RBC_OK;
}

rbc_status rbc_casefile_check_writable(const char *path, rbc_error *err)
{
    rbc_database database = rbc_database_begin(path, true, err);
    return rbc_database_end(&database);
}

/* VACUUM is a transaction of its own, and cannot run inside another. */
rbc_status rbc_casefile_compact(const char *path, rbc_error *err)
{
    rbc_database database = rbc_database_begin(path, false, err);
    rbc_database_run(&database, "COMMIT; VACUUM; BEGIN");
    return rbc_database_end(&database);
}

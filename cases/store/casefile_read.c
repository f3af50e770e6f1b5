/* Reading a library file. SQLite checks its own pages but not what they hold, so each row carries
 * a checksum. Ranges are checked as well, since a checksum can be made to fit. */
#include "cases/store/database.h"

#include "rbc/base/array.h"
#include "rbc/model/model.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct rbc_casefile {
    rbc_database database;
    int64_t bytes;
};

typedef struct {
    rbc_database *database;
    rbc_casebase *base;
    rbc_stored_amount *quantities; /* room for one record */
    rbc_record_entry *marks;
    size_t names;       /* each of those two has room for two lists this long */
    uint64_t *named_in; /* per name, the last list that had it, to notice one that has it twice */
    uint64_t list;
    rbc_load_entry *loads;
    size_t load_room;
} reader;

/* In this form it compiles to one load. */
static uint32_t read_32(const unsigned char *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint64_t read_64(const unsigned char *bytes)
{
    return read_32(bytes) | (uint64_t)read_32(bytes + 4) << 32;
}

/* Returns the number of pairs in that column, or -1 unless they name different ones of `names`. */
static int32_t find_pairs(reader *from, sqlite3_stmt *row, int column, int32_t names,
                          const unsigned char **pairs)
{
    *pairs = sqlite3_column_blob(row, column);
    int size = sqlite3_column_bytes(row, column);
    if (size % RBC_PAIR_BYTES != 0)
        return -1;
    from->list++;
    for (int at = 0; at < size; at += RBC_PAIR_BYTES) {
        uint64_t id = read_32(*pairs + at);
        if (id >= (uint64_t)names || from->named_in[id] == from->list)
            return -1;
        from->named_in[id] = from->list;
    }
    return size / RBC_PAIR_BYTES;
}

static int32_t decode_quantities(reader *from, sqlite3_stmt *row, int column,
                                 rbc_stored_amount *room)
{
    const unsigned char *pair;
    int32_t count = find_pairs(from, row, column, from->base->resources.count, &pair);
    for (int32_t i = 0; i < count; i++, pair += RBC_PAIR_BYTES) {
        uint64_t bits = read_64(pair + 4);
        rbc_stored_amount *quantity = &room[i];
        quantity->resource = (int32_t)read_32(pair);
        memcpy(&quantity->amount, &bits, sizeof bits);
        if (!rbc_amount_is_storable(quantity->amount))
            return -1;
    }
    return count;
}

static int32_t decode_entries(reader *from, sqlite3_stmt *row, int column, bool are_places,
                              rbc_record_entry *room)
{
    const unsigned char *pair;
    int32_t count = find_pairs(from, row, column, from->base->components.count, &pair);
    int64_t least = are_places ? RBC_PLACE_BAD : 1;
    int64_t most = are_places ? count : RBC_MAX_COUNT;
    for (int32_t i = 0; i < count; i++, pair += RBC_PAIR_BYTES) {
        rbc_record_entry mark = {(int32_t)read_32(pair), (int64_t)read_64(pair + 4)};
        if (mark.value < least || mark.value > most)
            return -1;
        room[i] = mark;
    }
    return count;
}

static int32_t decode_loads(reader *from, sqlite3_stmt *row, int column)
{
    const unsigned char *pair = sqlite3_column_blob(row, column);
    int size = sqlite3_column_bytes(row, column), count = size / RBC_PAIR_BYTES;
    if (size % RBC_PAIR_BYTES != 0)
        return -1;
    if (!rbc_reserve(from->loads, from->load_room, count)) {
        rbc_database_no_memory(from->database);
        return -1;
    }
    for (int i = 0; i < count; i++, pair += RBC_PAIR_BYTES) {
        uint32_t id = read_32(pair);
        rbc_load_entry entry = {(int32_t)(id & ~RBC_LOAD_HEAD), id & RBC_LOAD_HEAD,
                                (int64_t)read_64(pair + 4)};
        const rbc_names *names = entry.is_head ? &from->base->components : &from->base->resources;
        if (entry.name >= names->count || entry.count < !entry.is_head ||
            entry.count > RBC_MAX_COUNT || (i == 0 && !entry.is_head))
            return -1;
        from->loads[i] = entry;
    }
    return count;
}

static void read_record(reader *from, sqlite3_stmt *row, rbc_record_kind kind)
{
    rbc_record record = {
        .key = sqlite3_column_int64(row, 0),
        .edition = sqlite3_column_int64(row, 1),
        .quantities = from->quantities,
        .marks = from->marks,
        .name = (const char *)sqlite3_column_text(row, 4),
        .cost = sqlite3_column_double(row, 5),
        .proved = sqlite3_column_int(row, 6) != 0,
        .rest = from->marks + from->names,
        .prices = from->quantities + from->names,
    };
    record.quantity_count = decode_quantities(from, row, 2, from->quantities);
    record.entry_count = decode_entries(from, row, 3, kind == RBC_CASES, from->marks);
    record.rest_count = decode_entries(from, row, 8, false, from->marks + from->names);
    record.price_count = decode_quantities(from, row, 9, from->quantities + from->names);
    record.load_length = decode_loads(from, row, 10);
    record.loads = from->loads;
    if (record.load_length < 0 || record.quantity_count < 0 || record.entry_count < 0 ||
        record.rest_count < 0 || record.price_count < 0 || !record.name ||
        record.key != rbc_casebase_key(from->base, record.quantities, record.quantity_count) ||
        (uint64_t)sqlite3_column_int64(row, 7) != rbc_record_checksum(from->base, &record))
        rbc_database_damaged(from->database, kind == RBC_CASES
                                                 ? "a case fails its checksum"
                                                 : "a solved demand fails its checksum");
    else if (rbc_casebase_add(from->base, kind, &record, NULL) != RBC_OK)
        rbc_database_no_memory(from->database);
}

static void read_records(reader *from, rbc_record_kind first)
{
    size_t names = (size_t)from->base->components.count + from->base->resources.count + 1;
    from->names = names;
    from->quantities = calloc(2 * names, sizeof *from->quantities);
    from->marks = calloc(2 * names, sizeof *from->marks);
    from->named_in = calloc(names, sizeof *from->named_in);
    bool has_room = from->quantities && from->marks && from->named_in;
    if (!has_room)
        rbc_database_no_memory(from->database);
    for (rbc_record_kind kind = first; kind < RBC_RECORD_KINDS && has_room; kind++) {
        sqlite3_stmt *rows = rbc_database_prepare(
            from->database, "SELECT " RBC_RECORD_COLUMNS ", %s FROM %s ORDER BY key",
            from->database->format > 1 ? RBC_FORMAT_2_COLUMNS : "NULL, NULL, NULL",
            rbc_record_tables[kind]);
        while (rbc_database_step(from->database, rows))
            read_record(from, rows, kind);
        sqlite3_finalize(rows);
    }
    free(from->quantities);
    free(from->marks);
    free(from->named_in);
    free(from->loads);
}

static void read_blobs(rbc_database *database, rbc_casebase *base)
{
    sqlite3_stmt *rows = rbc_database_prepare(
        database, "SELECT kind, version, edition, data, checksum FROM blobs ORDER BY rowid");
    while (rbc_database_step(database, rows)) {
        rbc_blob blob = {
            .kind = (const char *)sqlite3_column_text(rows, 0),
            .version = sqlite3_column_int64(rows, 1),
            .edition = sqlite3_column_int64(rows, 2),
            .data = sqlite3_column_blob(rows, 3),
        };
        blob.size = sqlite3_column_bytes(rows, 3);
        bool checked = sqlite3_column_type(rows, 4) != SQLITE_NULL;
        if (!blob.kind ||
            (checked && (uint64_t)sqlite3_column_int64(rows, 4) != rbc_blob_checksum(&blob)))
            rbc_database_damaged(database, "a blob fails its checksum");
        else if (rbc_casebase_add_blob(base, &blob, NULL) != RBC_OK)
            rbc_database_no_memory(database);
    }
    sqlite3_finalize(rows);
}

static void check_pages(rbc_database *database)
{
    sqlite3_stmt *check = rbc_database_prepare(database, "PRAGMA integrity_check(1)");
    if (rbc_database_step(database, check)) {
        const char *verdict = (const char *)sqlite3_column_text(check, 0);
        if (!verdict || strcmp(verdict, "ok") != 0)
            rbc_database_damaged(database, "it fails SQLite's integrity check");
    }
    sqlite3_finalize(check);
}

static void refuse_blank(rbc_database *database)
{
    if (database->status == RBC_OK && database->blank)
        database->status = rbc_fail(database->err, RBC_ERR_INPUT,
                                    "%s: the file is empty, not a case library", database->path);
}

static void read_everything(rbc_database *database, rbc_casebase *base)
{
    refuse_blank(database);
    base->format = database->format;
    check_pages(database);
    rbc_database_read_names(database, base);
    read_records(&(reader){.database = database, .base = base}, RBC_CASES);
    read_blobs(database, base);
}

rbc_status rbc_casefile_read(const char *path, bool may_be_new, rbc_casebase *base, rbc_error *err)
{
    if (may_be_new && access(path, F_OK) != 0 && errno == ENOENT)
        return RBC_OK;
    rbc_database database = rbc_database_begin(path, false, err);
    if (!database.blank || !may_be_new)
        read_everything(&database, base);
    return rbc_database_end(&database);
}

rbc_status rbc_casefile_open(const char *path, rbc_casebase *base, rbc_casefile **out,
                             rbc_error *err)
{
    *out = NULL;
    rbc_casefile *file = malloc(sizeof *file);
    if (!file)
        return rbc_no_memory(err);
    struct stat facts;
    *file = (rbc_casefile){rbc_database_begin(path, false, err),
                           stat(path, &facts) == 0 ? facts.st_size : 0};
    rbc_database *database = &file->database;
    refuse_blank(database);
    base->format = database->format;
    rbc_database_run(database, "PRAGMA cache_size = 8"); /* each page is read just once */
    rbc_database_read_names(database, base);
    read_records(&(reader){.database = database, .base = base}, RBC_SOLVED);
    read_blobs(database, base);
    rbc_database_pause(database);
    rbc_status status = database->status;
    if (status == RBC_OK)
        *out = file;
    else
        rbc_casefile_close(file);
    return status;
}

rbc_status rbc_casefile_read_all(rbc_casefile *file, rbc_casebase *base, rbc_error *err)
{
    rbc_database_resume(&file->database, err);
    read_everything(&file->database, base);
    rbc_database_pause(&file->database);
    return file->database.status;
}

int64_t rbc_casefile_bytes(const rbc_casefile *file)
{
    return file->bytes;
}

void rbc_casefile_close(rbc_casefile *file)
{
    if (file)
        rbc_database_close_paused(&file->database);
    free(file);
}

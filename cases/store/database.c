#include "cases/store/database.h"

#include "rbc/base/digest.h"
#include "rbc/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x5242434c, /* "RBCL" */
    OLDEST_SQLITE = 3037000,     /* the first with STRICT tables */
    PATIENCE_MS = 60000          /* how long another process may keep us waiting */
};

const char *const rbc_record_tables[RBC_RECORD_KINDS] = {"cases", "solved"};

#define NAME_TABLE "(id INTEGER PRIMARY KEY, name TEXT NOT NULL, checksum INTEGER NOT NULL) STRICT;"
#define RECORD_TABLE                                                                 \
    "(key INTEGER PRIMARY KEY, edition INTEGER NOT NULL, quantities BLOB NOT NULL, " \
    "marks BLOB NOT NULL, name TEXT NOT NULL, cost REAL NOT NULL, "                  \
    "proved INTEGER NOT NULL, checksum INTEGER NOT NULL) STRICT;"

static const char format_1[] =
    "CREATE TABLE components " NAME_TABLE "CREATE TABLE resources " NAME_TABLE
    "CREATE TABLE cases " RECORD_TABLE "CREATE TABLE solved " RECORD_TABLE
    "CREATE TABLE blobs (kind TEXT NOT NULL, version INTEGER NOT NULL, data BLOB NOT NULL, "
    "edition INTEGER NOT NULL DEFAULT 0, checksum INTEGER, "
    "PRIMARY KEY (kind, version, edition)) STRICT;";

#define ADD_LIST(table, column) "ALTER TABLE " table " ADD " column " BLOB NOT NULL DEFAULT x'';"

static const char format_2[] =
    ADD_LIST("cases", "rest") ADD_LIST("cases", "prices") ADD_LIST("solved", "rest")
        ADD_LIST("solved", "prices") ADD_LIST("cases", "loads") ADD_LIST("solved", "loads");

/* SQLite keeps its locks for the whole process, so a child that was forked during a transaction
 * would find the file locked for ever. Transactions share this lock, and a fork waits for it. */
static pthread_rwlock_t fork_lock = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void)
{
    pthread_rwlock_wrlock(&fork_lock);
}

static void after_fork_in_parent(void)
{
    pthread_rwlock_unlock(&fork_lock);
}

static void after_fork_in_child(void)
{
    pthread_rwlock_init(&fork_lock, NULL);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void put_off_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_rwlock_rdlock(&fork_lock);
}

static void fail(rbc_database *database, rbc_status status, const char *what, const char *detail)
{
    if (database->status == RBC_OK)
        database->status =
            rbc_fail(database->err, status, "%s: %s%s", database->path, what, detail);
}

void rbc_database_damaged(rbc_database *database, const char *how)
{
    fail(database, RBC_ERR_INPUT, "the library is damaged: ", how);
}

void rbc_database_no_memory(rbc_database *database)
{
    fail(database, RBC_ERR_MEMORY, "out of memory", "");
}

void rbc_database_check(rbc_database *database, int sqlite_code)
{
    int system_error = database->handle ? sqlite3_system_errno(database->handle) : 0;
    switch (sqlite_code & 0xff) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        break;
    case SQLITE_NOMEM:
        rbc_database_no_memory(database);
        break;
    case SQLITE_NOTADB:
        fail(database, RBC_ERR_INPUT, "not a case library, or a damaged one", "");
        break;
    case SQLITE_CORRUPT:
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR: /* our statements are sound, so a table or column is missing */
        rbc_database_damaged(database, sqlite3_errmsg(database->handle));
        break;
    case SQLITE_BUSY:
        fail(database, RBC_ERR_IO, "another process has kept the library locked for a minute", "");
        break;
    case SQLITE_FULL:
        fail(database, RBC_ERR_IO, "the disk is full", "; the library keeps what was saved before");
        break;
    case SQLITE_READONLY:
        fail(database, RBC_ERR_IO, "the library or its folder is read-only", "");
        break;
    default:
        fail(database, RBC_ERR_IO, "",
             system_error ? strerror(system_error) : sqlite3_errstr(sqlite_code));
    }
}

void rbc_database_run(rbc_database *database, const char *sql)
{
    if (database->status == RBC_OK)
        rbc_database_check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

sqlite3_stmt *rbc_database_prepare(rbc_database *database, const char *format, ...)
{
    char sql[256];
    va_list arguments;
    va_start(arguments, format);
    sqlite3_vsnprintf(sizeof sql, sql, format, arguments);
    va_end(arguments);
    sqlite3_stmt *statement = NULL;
    if (database->status == RBC_OK)
        rbc_database_check(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement, 0));
    return statement;
}

bool rbc_database_step(rbc_database *database, sqlite3_stmt *statement)
{
    if (database->status != RBC_OK)
        return false;
    int code = sqlite3_step(statement);
    rbc_database_check(database, code);
    return code == SQLITE_ROW;
}

static int64_t ask(rbc_database *database, const char *sql)
{
    sqlite3_stmt *query = rbc_database_prepare(database, "%s", sql);
    int64_t value = rbc_database_step(database, query) ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_finalize(query);
    return value;
}

static bool is_denied(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && (errno == EACCES || errno == EROFS);
}

/* SQLite would notice only at the first change, after the work that was to be saved. It needs the
 * folder for its journal. */
static void check_writable(rbc_database *database, bool exists)
{
    char *path = exists ? realpath(database->path, NULL) : strdup(database->path);
    if (path && (is_denied(path) || is_denied(dirname(path))))
        rbc_database_check(database, SQLITE_READONLY);
    free(path);
}

/* SQLite would roll the journal of a deleted library back into its successor. */
static void remove_stale_journal(rbc_database *database)
{
    char *journal = rbc_format("%s-journal", database->draft.target);
    if (!journal)
        rbc_database_no_memory(database);
    else if (access(journal, F_OK) == 0 && access(database->path, F_OK) != 0)
        unlink(journal);
    free(journal);
}

static void start_draft(rbc_database *database)
{
    if (database->status == RBC_OK)
        database->status = rbc_output_open(&database->draft, database->path, database->err);
    if (database->draft.temporary)
        remove_stale_journal(database);
}

static void check_path(rbc_database *database, bool writing)
{
    struct stat file;
    bool exists = stat(database->path, &file) == 0;
    int cause = errno;
    if (strcmp(database->path, "-") == 0 || (exists && !S_ISREG(file.st_mode)))
        fail(database, RBC_ERR_INPUT, "a case library must be a regular file", "");
    else if (!exists && (!writing || cause != ENOENT))
        fail(database, RBC_ERR_IO, "", strerror(cause));
    else if (writing)
        check_writable(database, exists);
    if (writing && !exists)
        start_draft(database);
}

static void open_file(rbc_database *database, bool writing)
{
    if (sqlite3_libversion_number() < OLDEST_SQLITE)
        fail(database, RBC_ERR_IO, "a case library needs SQLite 3.37 or later, not ",
             sqlite3_libversion());
    check_path(database, writing);
    if (database->status != RBC_OK)
        return;
    const char *file = database->draft.temporary ? database->draft.temporary : database->path;
    /* Without the prefix, SQLite reads a meaning into names like ":memory:" and "file:a". */
    char *path = sqlite3_mprintf("%s%s", file[0] == '/' ? "" : "./", file);
    /* A reader needs write access too, if it can get it, to roll back after a killed writer. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX; /* one thread has it at a time */
    rbc_database_check(database,
                       path ? sqlite3_open_v2(path, &database->handle, flags, NULL) : SQLITE_NOMEM);
    sqlite3_free(path);
    if (database->status != RBC_OK)
        return;
    sqlite3_busy_timeout(database->handle, PATIENCE_MS);
    /* Libraries get passed around, so run no code that came with one. */
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    if (database->draft.temporary) /* it is synced as a whole, or dropped */
        rbc_database_run(database, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
}

static void read_header(rbc_database *database)
{
    int64_t application = ask(database, "PRAGMA application_id");
    int64_t format = ask(database, "PRAGMA user_version");
    database->blank = application == 0 && ask(database, "SELECT count(*) FROM sqlite_schema") == 0;
    if (database->status != RBC_OK || database->blank)
        return;
    if (application != APPLICATION_ID)
        fail(database, RBC_ERR_INPUT, "not a case library, but some other SQLite database", "");
    else if (format < 1)
        rbc_database_damaged(database, "it has no format number");
    else if (format > RBC_CASEFILE_FORMAT)
        database->status = rbc_fail(database->err, RBC_ERR_INPUT,
                                    "%s: the library has format %lld, and this rbc reads up to "
                                    "format %d; use a newer rbc",
                                    database->path, (long long)format, RBC_CASEFILE_FORMAT);
    else
        database->format = (int)format;
}

rbc_database rbc_database_begin(const char *path, bool writing, rbc_error *err)
{
    rbc_database database = {.path = path, .err = err};
    put_off_forks();
    open_file(&database, writing);
    /* A writer takes its lock first: two that began as readers could only deadlock. */
    rbc_database_run(&database, writing ? "BEGIN IMMEDIATE" : "BEGIN");
    read_header(&database);
    return database;
}

void rbc_database_pause(rbc_database *database)
{
    if (database->handle) {
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_db_release_memory(database->handle);
    }
    database->err = NULL;
    pthread_rwlock_unlock(&fork_lock);
}

void rbc_database_resume(rbc_database *database, rbc_error *err)
{
    put_off_forks();
    database->status = RBC_OK;
    database->err = err;
    rbc_database_run(database, "BEGIN");
    read_header(database);
}

void rbc_database_close_paused(rbc_database *database)
{
    put_off_forks();
    sqlite3_close(database->handle);
    pthread_rwlock_unlock(&fork_lock);
}

void rbc_database_upgrade(rbc_database *database)
{
    if (database->format == RBC_CASEFILE_FORMAT)
        return;
    char sql[96];
    sqlite3_snprintf(sizeof sql, sql, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                     APPLICATION_ID, RBC_CASEFILE_FORMAT);
    rbc_database_run(database, sql);
    if (database->blank)
        rbc_database_run(database, format_1);
    rbc_database_run(database, format_2);
}

rbc_status rbc_database_end(rbc_database *database)
{
    rbc_database_run(database, "COMMIT");
    sqlite3_close(database->handle); /* rolls back whatever was not committed */
    pthread_rwlock_unlock(&fork_lock);
    if (database->status == RBC_OK && database->draft.temporary)
        database->status =
            rbc_output_commit_new(&database->draft, &database->overtaken, database->err);
    rbc_output_discard(&database->draft);
    return database->status;
}

static void read_name_table(rbc_database *database, const char *table, rbc_names *names)
{
    sqlite3_stmt *rows =
        rbc_database_prepare(database, "SELECT id, name, checksum FROM %s ORDER BY id", table);
    for (int32_t id = 0; rbc_database_step(database, rows); id++) {
        const char *name = (const char *)sqlite3_column_text(rows, 1);
        int32_t number;
        rbc_status status = rbc_names_intern(names, name ? name : "", &number, NULL);
        if (status == RBC_ERR_MEMORY)
            rbc_database_no_memory(database);
        else if (status != RBC_OK || number != id || sqlite3_column_int64(rows, 0) != id ||
                 (uint64_t)sqlite3_column_int64(rows, 2) != names->digests[id])
            rbc_database_damaged(database, "a name is missing or has changed");
    }
    sqlite3_finalize(rows);
}

void rbc_database_read_names(rbc_database *database, rbc_casebase *base)
{
    read_name_table(database, "components", &base->components);
    read_name_table(database, "resources", &base->resources);
}

/* The key stands for the quantities. Like it, this depends on names and not on their numbers. */
uint64_t rbc_record_checksum(const rbc_casebase *base, const rbc_record *record)
{
    uint64_t sum = rbc_digest(record->key, record->edition);
    for (const rbc_record_entry *mark = record->marks; mark < record->marks + record->entry_count;
         mark++)
        sum = rbc_digest(sum ^ base->components.digests[mark->component], mark->value);
    for (int32_t k = 0; k < record->rest_count; k++)
        sum = rbc_digest(sum ^ base->components.digests[record->rest[k].component],
                         -record->rest[k].value);
    for (int32_t k = 0; k < record->price_count; k++)
        sum = rbc_digest_double(sum ^ base->resources.digests[record->prices[k].resource],
                                record->prices[k].amount);
    for (int32_t k = 0; k < record->load_length; k++) {
        const rbc_load_entry *entry = &record->loads[k];
        const rbc_names *names = entry->is_head ? &base->components : &base->resources;
        sum = rbc_digest(sum ^ names->digests[entry->name],
                         entry->is_head ? ~entry->count : entry->count);
    }
    sum = rbc_digest_double(rbc_digest_text(sum, record->name), record->cost);
    return rbc_digest(sum, record->proved);
}

uint64_t rbc_blob_checksum(const rbc_blob *blob)
{
    uint64_t sum = rbc_digest_text(rbc_digest(blob->edition, blob->version), blob->kind);
    return rbc_digest_bytes(sum, blob->data, blob->size);
}

/* What reading and writing a library file have in common. Only casefile_*.c include this. */
#ifndef RBC_CASES_STORE_DATABASE_H
#define RBC_CASES_STORE_DATABASE_H

#include "cases/store/casefile.h"
#include "rbc/io/atomic_file.h"

#include <sqlite3.h>

/* A transaction on a library file. The first failure sticks, and later calls do nothing. */
typedef struct {
    sqlite3 *handle;
    const char *path;
    bool blank; /* the file has no tables yet */
    int format; /* unless it is blank */
    rbc_status status;
    rbc_error *err;
    rbc_output draft; /* of a new library, which gets its name once it is complete */
    bool overtaken;   /* another process made the library first, so nothing was written */
} rbc_database;

/* The table of each kind of record. Both have these columns. */
extern const char *const rbc_record_tables[RBC_RECORD_KINDS];
#define RBC_RECORD_COLUMNS "key, edition, quantities, marks, name, cost, proved, checksum"
#define RBC_FORMAT_2_COLUMNS "rest, prices, loads"

/* Quantities, marks, rests and prices are lists of pairs: a name's id in 4 bytes and a value in 8,
 * both little-endian. A quantity's value is an IEEE double. */
enum { RBC_PAIR_BYTES = 12 };

/* So are loads. This bit of an id says that it is a component's, and starts a load. */
#define RBC_LOAD_HEAD (UINT32_C(1) << 31)

/* Begins the transaction, and refuses any file but a blank one or a library that we can read. */
rbc_database rbc_database_begin(const char *path, bool writing, rbc_error *err);

/* A reader ends its transaction with the first, and begins another with the second. In between it
 * holds no lock. */
void rbc_database_pause(rbc_database *database);
void rbc_database_resume(rbc_database *database, rbc_error *err);
void rbc_database_close_paused(rbc_database *database);

/* Gives a blank file its tables, and one of an older format the columns that it lacks. */
void rbc_database_upgrade(rbc_database *database);

/* Commits unless something has failed, and closes the file. */
rbc_status rbc_database_end(rbc_database *database);

void rbc_database_run(rbc_database *database, const char *sql);
sqlite3_stmt *rbc_database_prepare(rbc_database *database, const char *format, ...) RBC_PRINTF(2);
bool rbc_database_step(rbc_database *database, sqlite3_stmt *statement); /* is there a row? */
void rbc_database_check(rbc_database *database, int sqlite_code);
void rbc_database_damaged(rbc_database *database, const char *how);
void rbc_database_no_memory(rbc_database *database);

/* Fills the empty name tables of `base`, so that a name's number is its id. */
void rbc_database_read_names(rbc_database *database, rbc_casebase *base);

uint64_t rbc_record_checksum(const rbc_casebase *base, const rbc_record *record);
uint64_t rbc_blob_checksum(const rbc_blob *blob);

#endif

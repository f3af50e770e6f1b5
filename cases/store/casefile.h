/* The library file: a case base in one SQLite database. See docs/reference/library-file.md.
 *
 * Each call is one transaction, and holds no lock afterwards. So a kill, a full disk or
 * another process finds the file as it was before the call, or as it is after it. */
#ifndef RBC_CASES_STORE_CASEFILE_H
#define RBC_CASES_STORE_CASEFILE_H

#include "cases/store/casebase.h"

enum { RBC_CASEFILE_FORMAT = 2 };

/* Fills an empty case base, which the caller clears even on failure. Checks every row. If
 * `may_be_new`, a missing or empty file is an empty library. */
rbc_status rbc_casefile_read(const char *path, bool may_be_new, rbc_casebase *base, rbc_error *err);

/* A file that is kept open, so that its cases can be read later, whatever becomes of its path. */
typedef struct rbc_casefile rbc_casefile;

/* Like rbc_casefile_read(), but takes and checks only the names, the solved demands and the
 * blobs. `path` must outlive the result. */
rbc_status rbc_casefile_open(const char *path, rbc_casebase *base, rbc_casefile **out,
                             rbc_error *err);
/* Fills an empty case base with all that the file holds by now. */
rbc_status rbc_casefile_read_all(rbc_casefile *file, rbc_casebase *base, rbc_error *err);
int64_t rbc_casefile_bytes(const rbc_casefile *file); /* when it was opened */
void rbc_casefile_close(rbc_casefile *file);          /* accepts NULL */

typedef struct {
    uint64_t *keys;
    size_t count;
} rbc_key_list;

typedef struct {
    bool replace; /* forget what the file held */
    bool thin;    /* afterwards, keep only `most_cases` cases, drawn by `seed` */
    int64_t most_cases;
    uint64_t seed;
    rbc_key_list dropped[RBC_RECORD_KINDS]; /* records to delete afterwards */
} rbc_casefile_options;

/* Adds the case base to the file, which is created if need be. A file of an older format is
 * brought up to date. `options` may be NULL. */
rbc_status rbc_casefile_write(const char *path, const rbc_casebase *base,
                              const rbc_casefile_options *options, rbc_error *err);

/* Fails if a write would be refused. It changes nothing. */
rbc_status rbc_casefile_check_writable(const char *path, rbc_error *err);

/* Gives the room of deleted records back to the disk. */
rbc_status rbc_casefile_compact(const char *path, rbc_error *err);

#endif

/* The library file: a case base in one SQLite database. docs/libraries.md describes the tables.
 *
 * Each call is one transaction, and holds nothing open afterwards. So a kill, a full disk or
 * another process finds the file as it was before the call, or as it is after it. */
#ifndef RBC_CASES_STORE_CASEFILE_H
#define RBC_CASES_STORE_CASEFILE_H

#include "cases/store/casebase.h"

enum { RBC_CASEFILE_FORMAT = 2 };

/* Fills an empty case base, which the caller clears even on failure. Checks every row. If
 * `may_be_new`, a missing or empty file is an empty library. */
rbc_status rbc_casefile_read(const char *path, bool may_be_new, rbc_casebase *base, rbc_error *err);

typedef struct {
    bool replace; /* forget what the file held */
    bool thin;    /* afterwards, keep only `most_cases` cases, drawn by `seed` */
    int64_t most_cases;
    uint64_t seed;
} rbc_casefile_options;

/* Adds the case base to the file, which is created if need be. A file of an older format is
 * brought up to date. `options` may be NULL. */
rbc_status rbc_casefile_write(const char *path, const rbc_casebase *base,
                              const rbc_casefile_options *options, rbc_error *err);

#endif

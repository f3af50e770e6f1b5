/* Keeps the most useful of a library's cases. */
#ifndef RBC_ENGINE_LIBRARY_PRUNE_H
#define RBC_ENGINE_LIBRARY_PRUNE_H

#include "rbc/base/deadline.h"
#include "rbc/base/error.h"
#include "rbc/model/catalog.h"

typedef struct {
    const char *path;
    int64_t size;
    rbc_limits limits;
    rbc_notes notes;
} rbc_prune_options;

typedef struct {
    int64_t kept, dropped;
    bool is_saved; /* unless it reached the limits */
} rbc_prune_report;

/* Deletes the other cases in one transaction, and shrinks the file. Solved demands stay. */
rbc_status rbc_library_prune(const rbc_catalog *catalog, const rbc_prune_options *options,
                             rbc_prune_report *report, rbc_error *err);

#endif

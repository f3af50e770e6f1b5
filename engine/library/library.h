/* A library file opened for one catalogue. Any number of threads may share it. */
#ifndef RBC_ENGINE_LIBRARY_LIBRARY_H
#define RBC_ENGINE_LIBRARY_LIBRARY_H

#include "engine/library/case_index.h"
#include "engine/library/labeller.h"
#include "engine/rbc.h"

#include <pthread.h>

/* Learning replaces the library's case index, while solves under way go on with the old one. */
typedef struct {
    rbc_case_index *index;
    rbc_distance distance;
    int holders;
} rbc_snapshot;

struct rbc_library {
    const rbc_catalog *catalog;
    char *path;
    bool learns;

    pthread_mutex_t lock;                 /* of everything below */
    rbc_snapshot *current[RBC_DISTANCES]; /* each is made when it is first asked for */
    rbc_casebase base;                    /* what they are made from */
    rbc_recorder unsaved;
    rbc_labeller labeller;
    rbc_wide *need;    /* scratch: a need and a net amount per resource */
    int64_t news;      /* demands learnt since the snapshots were last dropped */
    int64_t last_save; /* on rbc_now()'s clock */
};

/* Reads a library for use with the recorder's catalogue. It refuses an unrelated one, and notes an
 * edited one. The caller clears the case base even on failure. */
rbc_status rbc_library_read(const char *path, bool may_be_new, const rbc_recorder *recorder,
                            const rbc_notes *notes, rbc_casebase *base, rbc_error *err);

/* Trades `*held`, which may be NULL, for the latest snapshot with that distance. */
rbc_status rbc_library_acquire(rbc_library *library, rbc_distance distance, rbc_snapshot **held,
                               rbc_error *err);
void rbc_library_release(rbc_library *library, rbc_snapshot *held);

/* Adds a demand, and cases on the way to `counts` if those are valid in the catalogue as given.
 * NULL counts say that it is infeasible. It saves about once a second. */
rbc_status rbc_library_learn(rbc_library *library, const rbc_demand *demand, const int64_t *counts,
                             bool proved, rbc_error *err);

#endif

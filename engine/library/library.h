/* A library file opened for one catalogue. Any number of threads may share it. */
#ifndef RBC_ENGINE_LIBRARY_LIBRARY_H
#define RBC_ENGINE_LIBRARY_LIBRARY_H

#include "cases/store/casefile.h"
#include "engine/library/case_index.h"
#include "engine/library/labeller.h"
#include "engine/library/trial.h"
#include "engine/rbc.h"

#include <pthread.h>
#include <sys/types.h>

/* Cases are most of a library, and many solves need none. */
typedef enum { RBC_SOLVED_DEMANDS, RBC_WITH_CASES, RBC_SCOPES } rbc_scope;

/* Learning replaces the library's case index, while solves under way go on with the old one. */
typedef struct {
    rbc_case_index *index;
    rbc_distance distance;
    int holders;
} rbc_snapshot;

struct rbc_library {
    const rbc_catalog *catalog;
    char *path; /* NULL if it is only in memory */
    bool learns;
    pid_t process; /* that opened it */

    rbc_trial_result trial;
    int64_t loading_time; /* about how long the cases take to read and index, in nanoseconds */

    pthread_mutex_t lock; /* of everything below */
    rbc_casefile *file;   /* until its cases are read */
    rbc_casebase base;
    rbc_snapshot *current[RBC_DISTANCES][RBC_SCOPES]; /* each is made when it is first asked for */
    size_t trained_demands; /* how many it had when its training was last considered */
    rbc_recorder unsaved;
    rbc_labeller labeller;
    int64_t learnt;    /* demands, if it has no file */
    int64_t news;      /* demands learnt since the snapshots were last dropped */
    int64_t last_save; /* on rbc_now()'s clock */
};

/* Reads a library for use with the recorder's catalogue. It refuses an unrelated one, and notes an
 * edited one. The caller clears the case base even on failure. */
rbc_status rbc_library_read(const char *path, bool may_be_new, rbc_recorder *recorder,
                            const rbc_notes *notes, rbc_casebase *base, rbc_error *err);

/* rbc_library_save(), whose training stops at the limits. */
rbc_status rbc_library_save_within(rbc_library *library, const rbc_limits *limits, rbc_error *err);

/* A library in memory, with what `original` holds now unless that is NULL. */
rbc_status rbc_library_copy(const rbc_catalog *catalog, rbc_library *original, bool learns,
                            rbc_library **out, rbc_error *err);

/* Whether it has solved this very demand. */
bool rbc_library_knows(rbc_library *library, const rbc_demand *demand);

/* Trades `*held`, which may be NULL, for the latest snapshot with that distance. A holder keeps to
 * one scope. */
rbc_status rbc_library_acquire(rbc_library *library, rbc_distance distance, rbc_scope scope,
                               rbc_snapshot **held, rbc_error *err);
void rbc_library_release(rbc_library *library, rbc_snapshot *held);

/* Adds the posed demand's answer, unless a what-if has made it invalid in the catalogue as given.
 * It saves about once a second. */
rbc_status rbc_library_learn(rbc_library *library, rbc_posed *posed, rbc_lesson lesson,
                             rbc_error *err);

#endif

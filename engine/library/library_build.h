/* Builds a library, or adds to one, by studying demands on several threads. */
#ifndef RBC_ENGINE_LIBRARY_LIBRARY_BUILD_H
#define RBC_ENGINE_LIBRARY_LIBRARY_BUILD_H

#include "cases/store/casefile.h"
#include "engine/library/demand_list.h"
#include "engine/library/study.h"

typedef enum {
    RBC_SELECT_RANDOM,
    RBC_SELECT_ACTIVE /* next those about which the library's cases disagree most */
} rbc_selection;

typedef struct {
    const char *path;
    rbc_casebase *memory; /* the library, if it has no path */
    size_t wanted;        /* how many of the pool to study */
    rbc_selection selection;
    int threads;
    rbc_study_options study;
    rbc_casefile_options file;
    rbc_notes notes;
    /* These get the study's context, on any thread. Either may be NULL. */
    void (*progress)(void *context, const char *doing, size_t done, size_t wanted);
    void (*training_progress)(void *context, double seconds);
} rbc_build_options;

typedef struct {
    int64_t explored; /* demands whose graph or search had its states labelled */
    int64_t surveyed; /* the others with a configuration, whose parts alone are cases */
    int64_t unmet;
} rbc_build_report;

/* It saves as it goes, and after a cancellation. Unless that or a time limit stops a solve, the
 * same seed gives the same bytes. The pool is reordered. */
rbc_status rbc_library_build(const rbc_catalog *catalog, rbc_demand_list *pool,
                             const rbc_build_options *options, rbc_build_report *report,
                             rbc_error *err);

#endif

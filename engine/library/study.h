/* Solves demands for the sake of a library, and records what the search around each one shows. */
#ifndef RBC_ENGINE_LIBRARY_STUDY_H
#define RBC_ENGINE_LIBRARY_STUDY_H

#include "engine/library/recorder.h"
#include "search/exact/exact.h"
#include "search/explore/survey.h"

/* One thread's scratch memory, and its findings so far. */
typedef struct {
    rbc_recorder recorder;
    rbc_state *state;
    rbc_exact *exact;
    rbc_survey *survey;
    rbc_wide *need;
    int64_t *counts;
    int64_t explored, surveyed, unmet; /* demands, by how they ended */
} rbc_study;

typedef struct {
    double seconds; /* for solving a demand; exploring may take half as long again */
    uint64_t seed;
    bool (*cancelled)(void *context); /* may be NULL */
    void *context;
    bool as_published; /* explore the paper's graph, however large it is */
} rbc_study_options;

/* Close it even on failure. */
rbc_status rbc_study_open(rbc_study *study, const rbc_catalog *catalog, rbc_error *err);
void rbc_study_close(rbc_study *study);

/* As in the paper, it deepens to the optimum and explores to twice that cost. Where either takes
 * too many steps, it solves by branch and bound and surveys the result instead. */
rbc_status rbc_study_demand(rbc_study *study, const rbc_demand *demand,
                            const rbc_study_options *options, rbc_error *err);

#endif

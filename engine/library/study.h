/* Solves demands for the sake of a library, and records what they teach. What a call records
 * depends on its arguments alone, and not on the calls before it. */
#ifndef RBC_ENGINE_LIBRARY_STUDY_H
#define RBC_ENGINE_LIBRARY_STUDY_H

#include "engine/library/labeller.h"
#include "engine/library/predictor.h"

/* One thread's scratch memory, and its findings so far. It must stay where it was opened. */
typedef struct {
    rbc_recorder recorder;
    rbc_labeller labeller;
    rbc_predictor *predictor;
    rbc_posed posed;
    int64_t *visited; /* the counts of the states to be labelled, end to end */
} rbc_study;

/* In the order of the choices of --explore. */
typedef enum { RBC_EXPLORE_AUTO, RBC_EXPLORE_FULL, RBC_EXPLORE_OPTIMUM } rbc_explore_mode;

typedef struct {
    double seconds; /* for all the solves of a demand; negative to limit them by work instead */
    uint64_t seed;
    rbc_explore_mode explore;
    int64_t most_cases;               /* from the graph of one demand; 0 for all */
    const rbc_what_if *what_if;       /* may be NULL */
    bool (*cancelled)(void *context); /* may be NULL */
    void *context;
} rbc_study_options;

/* One go at one demand. */
typedef struct {
    const rbc_study_options *options;
    const rbc_demand *demand;
    const rbc_case_index *index; /* what is known so far; may be NULL */
    double share;                /* of the effort that a demand gets in all */
    bool is_last;                /* even an unproved configuration is to give cases */
    bool is_explored; /* its whole graph has given cases, so its configuration need not */

    rbc_outcome outcome;
    int64_t work; /* as in rbc_exact_work() */
} rbc_study_turn;

/* `what_if` may be NULL. Close it even on failure. */
rbc_status rbc_study_open(rbc_study *study, const rbc_catalog *catalog, const rbc_what_if *what_if,
                          rbc_error *err);
void rbc_study_close(rbc_study *study);

/* Labels the demand's whole graph if the options ask for that and it is affordable, and then sets
 * `is_explored`. It leaves out upper limits and what-ifs, which no case has. */
rbc_status rbc_study_graph(rbc_study *study, rbc_study_turn *turn, rbc_error *err);

/* Solves the demand with `exact`, advised by the index. States on the way to its configuration
 * become cases. */
rbc_status rbc_study_solve(rbc_study *study, rbc_study_turn *turn, rbc_error *err);

/* Runs `cblr` with the index, and has `exact` label some of the states that it visits: labels are
 * spent where the search goes, and above all where it goes wrong. It is for a demand with no
 * items, what-ifs or upper limits. */
rbc_status rbc_study_visits(rbc_study *study, rbc_study_turn *turn, rbc_error *err);

#endif

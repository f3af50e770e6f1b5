/* Finds out on held-out demands which searches a library's advice harms, and switches it off for
 * those. */
#ifndef RBC_ENGINE_LIBRARY_TRIAL_H
#define RBC_ENGINE_LIBRARY_TRIAL_H

#include "engine/library/recorder.h"
#include "engine/report/report.h"

/* The searches that are tried. Stored libraries depend on the order. */
typedef enum {
    RBC_USE_EXACT,
    RBC_USE_CBLR,
    RBC_USE_SHORT_GUIDED, /* on its first core alone */
    RBC_USE_LONG_GUIDED,
    RBC_USES
} rbc_advice_use;

/* All zeros switches nothing off. */
typedef struct {
    unsigned harmed;      /* a bit for each rbc_advice_use */
    double proof_seconds; /* about how long `exact` takes with no advice */
} rbc_trial_result;

typedef struct {
    const rbc_casebase *known;    /* the library, with its training */
    const rbc_casebase *held_out; /* the records that came from `demands` */
    rbc_demand *const *demands;
    size_t count;
    rbc_limits limits;
} rbc_trial;

/* Adds the result to the recorder's case base, unless it is stopped or has nothing new to say. */
rbc_status rbc_trial_record(rbc_recorder *recorder, const rbc_trial *trial, rbc_error *err);

/* That of the edition, or else the latest. */
rbc_trial_result rbc_trial_recall(const rbc_casebase *base, uint64_t edition);

/* The advice, or only its `start` if the rest harms such a search. `seconds` is its time limit. */
rbc_advice rbc_trial_filter(rbc_trial_result result, rbc_advice advice, rbc_method method,
                            const rbc_task *task, double seconds);

/* Adds a cell that lists the searches which get no advice. */
void rbc_trial_report(rbc_report *report, rbc_trial_result result);

#endif

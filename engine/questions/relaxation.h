/* A scenario with only some of its conditions in force. */
#ifndef RBC_ENGINE_QUESTIONS_RELAXATION_H
#define RBC_ENGINE_QUESTIONS_RELAXATION_H

#include "engine/questions/conflict.h"

/* It points into itself, so it must not be copied. All zeros is safe to clear. */
typedef struct {
    const rbc_scenario *scenario;
    const rbc_task *original;
    rbc_model_copy copy;
    rbc_task task;         /* on `copy.model`; the caller sets its limits and steps */
    rbc_searcher searcher; /* likewise */
    bool *kept_rows;
    int32_t *links;
    size_t *first_link; /* per component: its required ones, and then its excluded ones */
} rbc_relaxation;

rbc_status rbc_relaxation_init(rbc_relaxation *relaxation, const rbc_scenario *scenario,
                               const rbc_task *task, rbc_error *err);
void rbc_relaxation_clear(rbc_relaxation *relaxation);

/* Lists every condition, as kept. */
rbc_status rbc_list_conditions(const rbc_scenario *scenario, const rbc_demand *demand,
                               const rbc_task *task, rbc_conflict *conflict, rbc_error *err);

/* Puts the kept conditions in force, or `all` of them, but never `without`, which may be NULL.
 * Prices only matter to a budget, so they are levelled unless that is in force or is `without`. */
void rbc_relaxation_apply(rbc_relaxation *relaxation, const rbc_conflict *conflict, bool all,
                          const rbc_condition *without);

/* With every condition in force, makes a count of 1 stand for a small fraction of a unit. Returns
 * false if that cannot be done. */
bool rbc_relaxation_split_units(rbc_relaxation *relaxation, const rbc_demand *demand);

#endif

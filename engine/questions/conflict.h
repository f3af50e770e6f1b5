/* The few conditions that make a demand infeasible, and how far each would have to give. */
#ifndef RBC_ENGINE_QUESTIONS_CONFLICT_H
#define RBC_ENGINE_QUESTIONS_CONFLICT_H

#include "engine/solve/scenario.h"

/* In the order in which they are let go. What is left is then the most basic cause. */
typedef enum {
    RBC_CONDITION_BUDGET,
    RBC_CONDITION_KINDS,
    RBC_CONDITION_COUNT, /* `subject` is the resource that counts units */
    RBC_CONDITION_LIMIT, /* `subject` is the row of an upper limit, and `other` its resource */
    RBC_CONDITION_PACK,  /* `subject` is a component, here and in the next five */
    RBC_CONDITION_MIN_ORDER,
    RBC_CONDITION_REQUIRES, /* `other` is one too, here and in the next */
    RBC_CONDITION_EXCLUDES,
    RBC_CONDITION_MIN,
    RBC_CONDITION_MAX,
    RBC_CONDITION_PATTERN, /* `subject` is the place of an --exclude */
    RBC_CONDITION_NEED     /* `subject` is a resource; its need may be 0, or a supply */
} rbc_condition_kind;

typedef enum {
    RBC_REMEDY_NONE,
    RBC_REMEDY_PARTIAL, /* with `nearest`, the conflict's conditions can all hold */
    RBC_REMEDY_FULL     /* with `nearest`, the demand can be met */
} rbc_remedy;

typedef struct {
    rbc_condition_kind kind;
    int32_t subject, other;
    bool kept;      /* in the conflict */
    bool essential; /* proved: the others in the conflict can hold without it */
    rbc_remedy remedy;
    rbc_wide nearest; /* a need, budget or number of kinds, in the model's units */
    bool settled;     /* proved: there is no better remedy */
} rbc_condition;

typedef struct {
    rbc_condition *conditions; /* all of the problem's, by kind */
    size_t count, room;
    bool whole_units; /* proved: fractions of components could meet the demand */
} rbc_conflict;

/* For a task that is proved infeasible, in a scenario whose model ends with the demand's limits.
 * The kept conditions always conflict; within the task's time limit, all are essential too. The
 * caller frees `conditions`, on failure as well. */
rbc_status rbc_conflict_find(const rbc_scenario *scenario, const rbc_demand *demand,
                             const rbc_task *task, rbc_conflict *conflict, rbc_error *err);

#endif

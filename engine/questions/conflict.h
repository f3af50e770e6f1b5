/* The few conditions that make a demand infeasible, and how far each would have to give. */
#ifndef RBC_ENGINE_QUESTIONS_CONFLICT_H
#define RBC_ENGINE_QUESTIONS_CONFLICT_H

#include "engine/rbc.h"
#include "engine/solve/posed.h"
#include "rbc/base/text.h"

/* In the order in which they are let go. What is left is then the most basic cause. */
typedef enum {
    RBC_CONDITION_BUDGET,
    RBC_CONDITION_KINDS,
    RBC_CONDITION_COUNT, /* `subject` is the resource that counts units */
    RBC_CONDITION_LIMIT, /* `subject` is the row of an upper limit, and `other` its resource */
    RBC_CONDITION_BLEND, /* `subject` is the row of a ratio or share */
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
    bool failed;      /* for lack of memory */
    bool whole_units; /* proved: fractions of components could meet the demand */
} rbc_conflict;

/* A posed demand with only some of its conditions in force. It points into itself, so it must not
 * be copied. */
typedef struct {
    const rbc_posed *posed;
    rbc_editor copy;
    rbc_task task;         /* on `copy.model`; the caller sets its limits and steps */
    rbc_searcher searcher; /* likewise; the caller clears it in the end */
    bool *kept_rows;
    int32_t **links; /* per component: room for its required ones, and then its excluded ones */
} rbc_relaxation;

rbc_status rbc_relaxation_init(rbc_relaxation *relaxation, rbc_arena *arena, const rbc_posed *posed,
                               const rbc_task *task, rbc_error *err);

/* Lists every condition, as kept. */
rbc_status rbc_list_conditions(const rbc_posed *posed, rbc_conflict *conflict, rbc_error *err);

/* Puts the kept conditions in force, or `all` of them, but never `without`, which may be NULL.
 * Prices only matter to a budget, so they are all 1 unless that is in force or is `without`. */
void rbc_relaxation_apply(rbc_relaxation *relaxation, const rbc_conflict *conflict, bool all,
                          const rbc_condition *without);

/* With every condition in force, makes a count of 1 stand for a small fraction of a unit. Returns
 * false if that cannot be done. */
bool rbc_relaxation_split_units(rbc_relaxation *relaxation);

/* For a task that is proved infeasible. The kept conditions always conflict; within the task's time
 * limit, all are essential too. The caller frees `conditions`, on failure as well. */
rbc_status rbc_conflict_find(const rbc_posed *posed, const rbc_task *task, rbc_conflict *conflict,
                             rbc_error *err);

/* A condition's `nearest` in the user's terms. False if it has none that can be told. */
bool rbc_condition_nearest(const rbc_posed *posed, const rbc_condition *condition, rbc_number *out);

/* Items have no such conditions, and get only words. Any amount said to do has been packed. */
rbc_status rbc_tell_why_unpacked(const rbc_posed *posed, const rbc_task *task, rbc_text *text,
                                 rbc_error *err);

/* The table of rbc_result_conflict(). */
rbc_status rbc_conflict_report(const rbc_posed *posed, const rbc_conflict *conflict,
                               rbc_report **out, rbc_error *err);

#endif

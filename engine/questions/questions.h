/* What can be asked of a posed demand. Each question edits it, and calls the searches. A caller
 * frees any result, on failure too. */
#ifndef RBC_ENGINE_QUESTIONS_QUESTIONS_H
#define RBC_ENGINE_QUESTIONS_QUESTIONS_H

#include "engine/solve/result.h"

/* What one search has found, for GLPK to check. It lasts until the next demand is posed. */
typedef struct rbc_claim {
    const rbc_model *model;
    const rbc_wide *need;
    rbc_wide budget;
    rbc_answer answer;
    bool is_of_cost; /* or else it says that no better amount can be had */
    const struct rbc_claim *next;
} rbc_claim;

/* All zeros asks for the cheapest configuration. */
typedef struct {
    int64_t top; /* how many ranks; 0 for only the cheapest */
    rbc_objectives objectives;
    bool tradeoff, allows_short;
    const int64_t *from;      /* the counts in use, or NULL */
    int64_t max_changes;      /* to those; or RBC_UNLIMITED */
    const rbc_claim **claims; /* a list to add to, or NULL */
} rbc_question;

/* Whether any component of the catalogue provides it. */
bool rbc_is_provided(const rbc_catalog *catalog, int32_t resource);

/* Gives an answer's counts and amounts their cost at the model's prices. Those that no purchase
 * makes are priced as loose units. `need` is NULL, or is raised as by rbc_round_amounts(). */
rbc_status rbc_price_answer(const rbc_model *model, rbc_arena *memory, rbc_answer *answer,
                            rbc_wide *need, rbc_error *err);

/* A question that edits nothing leaves its answer as the posed one. */
rbc_status rbc_ask(rbc_posed *posed, const rbc_question *question, const rbc_task *task,
                   rbc_result **out, rbc_error *err);

/* After that, gives every rank GLPK's verdict, within the task's limits. */
rbc_status rbc_verify(const rbc_posed *posed, const rbc_claim *claims, const rbc_task *task,
                      rbc_result *first, rbc_error *err);

/* Gives the result of a demand that is proved infeasible its reason, within the task's limits.
 * Where a need is among the causes, it may name --allow-short. */
rbc_status rbc_explain(const rbc_posed *posed, const rbc_task *task, bool names_short,
                       rbc_result *result, rbc_error *err);

/* Gives the result of the posed answer, which is optimal, its sensitivity. A figure that is not
 * proved within the task's limits has no value. */
rbc_status rbc_find_sensitivity(const rbc_posed *posed, const rbc_task *task, rbc_result *result,
                                rbc_error *err);

/* Lists everything that is wrong with a count per component, in the user's units. */
rbc_status rbc_check_counts(rbc_posed *posed, const rbc_task *task, const rbc_number *given,
                            rbc_result **out, rbc_error *err);

#endif

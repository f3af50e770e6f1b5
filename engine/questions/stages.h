/* A posed demand whose objectives are settled one after another. Each stage finds the best value of
 * the cost or of one row, and holds the later stages to it by the budget or by that row's need.
 *
 * A stage may add rows, and free columns, after those of the posed model. It never changes an array
 * that it was given, so a copy of the struct is a state to come back to. */
#ifndef RBC_ENGINE_QUESTIONS_STAGES_H
#define RBC_ENGINE_QUESTIONS_STAGES_H

#include "engine/questions/maximize.h"
#include "engine/questions/questions.h"

/* Its memory is the task's. */
typedef struct {
    rbc_posed *posed;
    const rbc_question *question;
    const rbc_model *model;
    rbc_task task; /* with the present need and budget, and the counts to start from */
    /* Once it is feasible, it meets the task, and is the start. Its steps are those of all stages,
     * and its bound is that of the cost's. */
    rbc_answer best;
    bool has_doubt; /* some stage ended with no proof */
    bool is_short;  /* the task asks for less than the demand */
    int32_t latest; /* the resource of the latest objective */
    rbc_error *err;
} rbc_stages;

static inline bool rbc_stages_found(const rbc_stages *s)
{
    return s->best.outcome == RBC_FEASIBLE;
}

/* Edits (stages.c) */

/* For the stages to change: a copy of the need that takes the place of the task's, or NULL. */
rbc_wide *rbc_stages_edit_need(rbc_stages *s);

/* Adds a last row, with an amount per column. If `resource` is not -1, they scale as its own do. */
rbc_status rbc_stages_add_row(rbc_stages *s, const rbc_wide *amounts, int32_t resource,
                              rbc_wide need);

/* Gives a row a need that may be no whole number, by making its unit finer. It is RBC_ERR_RANGE,
 * with nothing changed, if that takes too many digits. */
rbc_status rbc_stages_need_fraction(rbc_stages *s, int32_t row, rbc_number need);

/* Likewise, but a fraction that is too long leaves the need as it is, and a doubt. */
rbc_status rbc_stages_need_exactly(rbc_stages *s, int32_t row, const mpq_t need);

/* A free column that makes up for what a row lacks of its need, down to 0. Its count is one more
 * than the lack, so that it is always in use, and a limit on kinds can allow for it. */
typedef struct {
    int32_t row;       /* or -1 for a new row, */
    int32_t component; /* which counts the units of this; they rise from one slack to the next */
    rbc_number need;   /* above 0; the row gets the unit in which this is whole */
} rbc_slack;

rbc_status rbc_stages_add_slacks(rbc_stages *s, const rbc_slack *slacks, int32_t count);

/* Searches (stages.c). A `share` is that of the time that is left. */

/* Any configuration that meets the task becomes the best, unless there is one already. */
rbc_status rbc_stages_find_any(rbc_stages *s);

/* Takes a copy of the answer's configuration as the best. */
rbc_status rbc_stages_keep(rbc_stages *s, const rbc_answer *answer);

/* Takes a searcher of the stages' model. While that is the posed model, it gives the posed searcher
 * in its place, with all that it has learnt. */
rbc_status rbc_stages_searcher(rbc_stages *s, rbc_searcher *spare, rbc_searcher **out);

/* Notes the answer to the present task, if the question wants claims. */
rbc_status rbc_stages_claim(rbc_stages *s, const rbc_answer *answer, bool is_of_cost);

/* Takes in an answer to the task, which the best is then no dearer than. */
rbc_status rbc_stages_take_cheapest(rbc_stages *s, const rbc_answer *answer);

rbc_status rbc_settle_cost(rbc_stages *s, double share);

/* Solves a copy that has other prices, and a need that the best configuration meets. The counts are
 * the copy's, and the steps are added to those in `found`. */
rbc_status rbc_search_repriced(const rbc_stages *s, rbc_editor *copy, rbc_task task,
                               rbc_answer *found);

/* Rows (objectives.c). All but the first and the last need a best configuration. */

/* Refuses those that the demand's items rule out. */
rbc_status rbc_check_objectives(const rbc_stages *s);

/* The row of which the objective wants the most. It may be a new one. */
rbc_status rbc_row_for(rbc_stages *s, rbc_objective objective, rbc_maximum *maximum);

/* Adds such a row for any amounts, of which none is above 0. */
rbc_status rbc_row_of(rbc_stages *s, const rbc_wide *amounts, rbc_maximum *maximum);

/* Makes the outcome RBC_UNBOUNDED if the row is proved to have no limit. */
rbc_status rbc_test_row(rbc_stages *s, rbc_maximum maximum);

/* Raises the row's need to what the best configuration gives. `most` is that, in its old unit. */
rbc_status rbc_hold_row(rbc_stages *s, int32_t row, mpq_t most);

rbc_status rbc_settle_row(rbc_stages *s, rbc_maximum maximum, double share);

rbc_status rbc_settle_objective(rbc_stages *s, rbc_objective objective, double share);

/* For a row that levels move (most_yield.c), which can give more than any whole need asks for */

/* Goes on from rbc_raise_need(), and raises the need to what the answer is found to yield within
 * the limits. The ceiling ends up as RBC_NO_CEILING unless that is the most. */
rbc_status rbc_find_most_yield(rbc_stages *s, rbc_maximum *maximum, rbc_answer *answer);

/* The cheapest configuration that yields more than the best does. */
rbc_status rbc_find_more_yield(const rbc_stages *s, int32_t row, rbc_answer *answer);

/* With divisible components (most_divisible.c). The second needs the first to hold. */

bool rbc_budget_can_be_row(const rbc_stages *s);
rbc_status rbc_settle_divisible_row(rbc_stages *s, rbc_maximum maximum, rbc_task task);

/* Shortfalls (shortfall.c), for a task that cannot be met */

rbc_status rbc_settle_shortfall(rbc_stages *s, double share);

/* Takes the needs out of the posed demand, so that a reason tells why even that cannot be met. */
rbc_status rbc_drop_needs(rbc_stages *s);

/* Changes to the configuration in use (changes.c) */

/* Adds a last row, whose need allows so many changes. */
rbc_status rbc_limit_changes(rbc_stages *s, rbc_wide most, rbc_maximum *maximum);
rbc_wide rbc_count_changes(const rbc_stages *s);

/* Results (findings.c) */

/* For an answer to the present task, which is optimal only if no stage has left a doubt. */
rbc_status rbc_stages_result(const rbc_stages *s, rbc_answer answer, rbc_result **out);

/* A result for each point of the trade-off (tradeoff.c). */
rbc_status rbc_list_tradeoff(rbc_stages *s, rbc_result **out);

#endif

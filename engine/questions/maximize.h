/* The most of one resource that can be had, found by asking whether ever larger needs can be met.
 */
#ifndef RBC_ENGINE_QUESTIONS_MAXIMIZE_H
#define RBC_ENGINE_QUESTIONS_MAXIMIZE_H

#include "engine/solve/method.h"
#include "rbc/model/levels.h"

#define RBC_NO_CEILING RBC_WIDE_MAX

typedef struct {
    int32_t resource;
    rbc_wide *need;   /* the task's; this resource's entry ends up as the most that was reached */
    rbc_wide ceiling; /* proved out of reach, or RBC_NO_CEILING */
} rbc_maximum;

static inline bool rbc_maximum_is_proved(const rbc_maximum *maximum)
{
    return maximum->need[maximum->resource] + 1 >= maximum->ceiling;
}

/* Whether levels move any amount of it. */
bool rbc_row_scales(const rbc_model *model, int32_t row);

/* Makes a feasible answer's outcome RBC_UNBOUNDED if the resource is proved to have no limit. */
rbc_status rbc_test_unbounded(const rbc_model *model, const rbc_task *task, int32_t resource,
                              rbc_answer *answer, rbc_error *err);

/* `answer` holds a configuration that is valid but for this resource, and ends up with the one that
 * has most of it. The task's step limit holds for each probe. If the first amount is too large,
 * or the limits come before its levels, that is RBC_ERR_RANGE and nothing has changed. */
rbc_status rbc_raise_need(rbc_searcher *searcher, const rbc_task *task, rbc_maximum *maximum,
                          rbc_answer *answer, rbc_error *err);

/* Sets `most` to the yield that the question asks for, if there are any levels. */
rbc_status rbc_yield_of(rbc_level_question question, mpq_t most, rbc_error *err);

#endif

/* The most of a resource that levels move. That is a fraction, and no whole need can ask for "more
 * than this". So the counts that yield no more are cut off one dual solution at a time (Benders,
 * 1962), which comes to an end because there are only so many. */
#ifndef RBC_ENGINE_QUESTIONS_MOST_YIELD_H
#define RBC_ENGINE_QUESTIONS_MOST_YIELD_H

#include "engine/questions/maximize.h"
#include "rbc/base/big_number.h"

/* Goes on from where rbc_maximize() has left `maximum` and `answer`, and sets `most` to what the
 * answer is found to yield within the limits. The ceiling ends up as RBC_NO_CEILING unless that is
 * proved to be the most. */
rbc_status rbc_find_most_yield(const rbc_model *model, const rbc_task *task, rbc_maximum *maximum,
                               rbc_answer *answer, mpq_t most, rbc_error *err);

#endif

/* The options "top" and "maximize", alone or together. */
#ifndef RBC_ENGINE_API_QUESTIONS_H
#define RBC_ENGINE_API_QUESTIONS_H

#include "engine/api/solver.h"

/* Leaves the first rank in `answer`, and any amount that was reached in the solver's need. The
 * caller frees `*out`, on failure too. */
rbc_status rbc_answer_question(rbc_solver *solver, const rbc_task *task, rbc_answer *answer,
                               rbc_result **out, rbc_error *err);

#endif

/* Holding a search's answer against a known optimum. */
#ifndef RBC_TESTS_SUPPORT_JUDGE_H
#define RBC_TESTS_SUPPORT_JUDGE_H

#include "search/task.h"
#include "tests/support/random_problem.h"

/* A task with no budget, gap or limit. */
rbc_task task_for(const rbc_wide *need);

/* Likewise, with a cheapest configuration from enumeration as its debug solution. */
rbc_task task_with_optimum(small_problem *problem, rbc_wide *optimum);

/* Returns what is untrue about the answer, or NULL. `optimum` may be NO_CONFIGURATION. */
const char *untruth(const rbc_model *model, const rbc_wide *need, const rbc_answer *answer,
                    rbc_wide optimum);

/* Likewise, but the answer must also be proved. */
const char *flaw_in_proof(const rbc_model *model, const rbc_wide *need, const rbc_answer *answer,
                          rbc_wide optimum);

#endif

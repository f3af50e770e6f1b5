/* Branch and bound to a proof. */
#ifndef RBC_SEARCH_EXACT_H
#define RBC_SEARCH_EXACT_H

#include "search/task.h"

/* Scratch memory for one model, and what its earlier demands taught. Use one per thread. */
typedef struct rbc_exact rbc_exact;

/* Takes time linear in the model, which must outlive the result and not change. */
rbc_status rbc_exact_create(const rbc_model *model, rbc_exact **out, rbc_error *err);
void rbc_exact_destroy(rbc_exact *exact); /* accepts NULL */

/* A step is one LP solve. The caller recounts the answer, and trims its free components. */
rbc_status rbc_exact_solve(rbc_exact *exact, const rbc_task *task, rbc_answer *answer,
                           rbc_error *err);

#endif

/* Branch and bound to a proof. */
#ifndef RBC_SEARCH_EXACT_EXACT_H
#define RBC_SEARCH_EXACT_EXACT_H

#include "search/task.h"

#include <stddef.h>

/* Scratch memory for one model, and what its earlier demands taught. Use one per thread. */
typedef struct rbc_exact rbc_exact;

/* Takes time linear in the model, which must outlive the result and not change. */
rbc_status rbc_exact_create(const rbc_model *model, rbc_exact **out, rbc_error *err);
void rbc_exact_destroy(rbc_exact *exact); /* accepts NULL */

/* A step is one LP solve. The caller recounts the answer, and trims its free components. */
rbc_status rbc_exact_solve(rbc_exact *exact, const rbc_task *task, rbc_answer *answer,
                           rbc_error *err);

/* Of the solve that is running, or of the last: about a nanosecond a unit, but the same each run.
 */
int64_t rbc_exact_work(const rbc_exact *exact);

/* Fewer demands cannot tell settings apart, and more tell little else. */
enum { RBC_LEAST_TRAINING = 20, RBC_MOST_TRAINING = 200 };

/* Learns from that many earlier demands, whose needs lie end to end: it builds dual caches where
 * they pay, and races the search's settings. It takes about ten seconds at most. */
rbc_status rbc_exact_train(rbc_exact *exact, const rbc_wide *needs, int32_t count,
                           const rbc_limits *limits, rbc_error *err);

/* What the search has learnt, as bytes that the caller frees. */
rbc_status rbc_exact_export(rbc_exact *exact, void **data, size_t *size, rbc_error *err);

/* Another order of the model's components and resources: for each place, the one that has it. */
typedef struct {
    const int32_t *component, *resource;
} rbc_model_order;

/* Rewrites such bytes as if the model had that order; or, with `back`, the reverse. They stay as
 * they are if they are of another model, and false is returned without memory. */
bool rbc_exact_reorder(const rbc_exact *exact, void *data, size_t size, rbc_model_order order,
                       bool back);

/* Takes what it can use of such bytes. No bytes can make an answer wrong. */
void rbc_exact_import(rbc_exact *exact, const void *data, size_t size);

#endif

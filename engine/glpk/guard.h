/* The only way that GLPK is ever called.
 *
 * GLPK prints, aborts on errors and keeps its state per thread. So it runs on a thread of ours,
 * where it can be silenced and torn down without touching a host program's own GLPK objects. */
#ifndef RBC_ENGINE_GLPK_GUARD_H
#define RBC_ENGINE_GLPK_GUARD_H

#include "rbc/base/deadline.h"
#include "rbc/base/error.h"

typedef struct {
    rbc_limits limits; /* the caller's, in a form that is safe to read on this thread */
    rbc_error said[2]; /* the last line that GLPK tried to print, and the one before it */
} rbc_glpk_call;

/* Any GLPK call may leave this function for good, so what it acquires must hang off `context` for
 * the caller to release. GLPK's own objects, glp_alloc()'s blocks too, are freed either way. */
typedef rbc_status (*rbc_glpk_work)(void *context, const rbc_glpk_call *call, rbc_error *err);

/* Waits for `work`, and returns its status. If GLPK gives up instead, the status is RBC_ERR_MEMORY
 * or RBC_ERR_INTERNAL, with GLPK's message. Work that has run well past `limits`, which may be
 * NULL, is abandoned with RBC_ERR_INTERNAL the next time GLPK tries to print. */
rbc_status rbc_glpk_run(rbc_glpk_work work, void *context, const rbc_limits *limits,
                        rbc_error *err);

/* The time left, as GLPK's `tm_lim` wants it. */
int rbc_glpk_milliseconds(const rbc_glpk_call *call);

#endif

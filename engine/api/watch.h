/* Keeps a host's `stop` callback on the host's own thread, where an interpreter can look for
 * signals, while the work runs on others. */
#ifndef RBC_ENGINE_API_WATCH_H
#define RBC_ENGINE_API_WATCH_H

#include "engine/options/options.h"
#include "rbc/base/deadline.h"

typedef struct rbc_watch rbc_watch;

typedef rbc_status rbc_watched_work(void *context, rbc_watch *watch, rbc_error *err);

/* Returns what `work` does, which gets an `err` that is never NULL. */
rbc_status rbc_watch_run(rbc_stopper stopper, rbc_watched_work *work, void *context,
                         rbc_error *err);

/* Any thread may call these. The first fits rbc_limits.cancelled. */
bool rbc_watch_is_stopped(void *watch);
void rbc_watch_report(rbc_watch *watch, int64_t done, int64_t all, const char *format, ...)
    RBC_PRINTF(4);

static inline rbc_limits rbc_watch_limits(rbc_watch *watch)
{
    return (rbc_limits){RBC_NEVER, rbc_watch_is_stopped, watch};
}

#endif

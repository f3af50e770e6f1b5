/* When long work has to stop. */
#ifndef RBC_BASE_DEADLINE_H
#define RBC_BASE_DEADLINE_H

#include <stdbool.h>
#include <stdint.h>

#define RBC_NEVER INT64_MAX

typedef struct {
    int64_t deadline;                 /* on rbc_now()'s clock, or RBC_NEVER */
    bool (*cancelled)(void *context); /* may be NULL; once true, it stays true */
    void *context;
} rbc_limits;

/* Nanoseconds on a monotonic clock. */
int64_t rbc_now(void);

/* Reads the clock, so call it about once a millisecond and not in inner loops. */
bool rbc_limits_reached(const rbc_limits *limits);

/* The same limits, but with only that share of the time that is left. */
rbc_limits rbc_limits_share(rbc_limits limits, double share);

#endif

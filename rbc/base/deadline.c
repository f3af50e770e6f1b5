#include "rbc/base/deadline.h"

#include <time.h>

int64_t rbc_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

bool rbc_limits_reached(const rbc_limits *limits)
{
    if (limits->cancelled && limits->cancelled(limits->context))
        return true;
    return limits->deadline != RBC_NEVER && rbc_now() >= limits->deadline;
}

rbc_limits rbc_limits_share(rbc_limits limits, double share)
{
    int64_t now = rbc_now();
    if (limits.deadline != RBC_NEVER && limits.deadline > now)
        limits.deadline = now + (int64_t)((double)(limits.deadline - now) * share);
    return limits;
}

/* The mean of some measurements and its standard error, by Welford's updates. */
#ifndef RBC_BASE_MEAN_H
#define RBC_BASE_MEAN_H

#include <math.h>

/* Starts as {0}. */
typedef struct {
    double count, mean, squares;
} rbc_mean;

/* NaN stands for no measurement. */
static inline void rbc_mean_add(rbc_mean *m, double value)
{
    if (isnan(value))
        return;
    double step = value - m->mean;
    m->mean += step / ++m->count;
    m->squares += step * (value - m->mean);
}

/* Both are NaN if there are too few measurements. */
static inline double rbc_mean_value(const rbc_mean *m)
{
    return m->count > 0 ? m->mean : NAN;
}

static inline double rbc_mean_error(const rbc_mean *m)
{
    return m->count > 1 ? sqrt(m->squares / (m->count - 1) / m->count) : NAN;
}

#endif

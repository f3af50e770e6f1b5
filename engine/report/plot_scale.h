/* One axis of a plot: a range with round ends, and where its ticks fall. */
#ifndef RBC_ENGINE_REPORT_PLOT_SCALE_H
#define RBC_ENGINE_REPORT_PLOT_SCALE_H

#include <stdbool.h>

enum { RBC_MOST_TICKS = 16 };

typedef struct {
    bool logarithmic;
    double low, high;
    double ticks[RBC_MOST_TICKS];
    int tick_count;
} rbc_scale;

/* Covers `low` to `high`, or something harmless if low > high, as it is when there is no data. */
rbc_scale rbc_scale_covering(double low, double high, bool logarithmic);

/* From 0 at the low end to 1 at the high end, and never beyond them. */
double rbc_scale_share(const rbc_scale *scale, double value);

#endif

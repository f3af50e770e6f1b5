/* Draws a curve: the gap against time, and each measure that has something to show against the
 * library's size and against the budget. */
#ifndef RBC_ENGINE_EXPERIMENTS_CURVE_PLOT_H
#define RBC_ENGINE_EXPERIMENTS_CURVE_PLOT_H

#include "engine/experiments/curve.h"
#include "engine/report/plot.h"

rbc_plot_point rbc_ratio_point(double x, const rbc_score *score);
rbc_plot_point rbc_percent_point(double x, const rbc_mean *share);

/* False without memory. A failed write shows in the stream's error flag. */
bool rbc_curve_plot(const rbc_curve_plan *plan, const rbc_curve *curve, const char *title,
                    FILE *svg);

#endif

/* A curve's two tables. Each ends with the rows of `exact`, which set the optima. */
#ifndef RBC_ENGINE_EXPERIMENTS_CURVE_REPORT_H
#define RBC_ENGINE_EXPERIMENTS_CURVE_REPORT_H

#include "engine/experiments/curve.h"
#include "engine/rbc.h"

typedef struct {
    const rbc_curve_plan *plan;
    const rbc_curve *curve;
    int64_t unproved, unconfirmed, refuted; /* optima */
} rbc_curve_findings;

/* A row for each search, size and budget. */
rbc_status rbc_curve_report_scores(const rbc_curve_findings *findings, rbc_report **out,
                                   rbc_error *err);
/* And for each repeat and demand. */
rbc_status rbc_curve_report_attempts(const rbc_curve_findings *findings, rbc_report **out,
                                     rbc_error *err);

#endif

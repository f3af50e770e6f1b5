/* Sums up a curve's attempts. */
#ifndef RBC_ENGINE_EXPERIMENTS_CURVE_SCORE_H
#define RBC_ENGINE_EXPERIMENTS_CURVE_SCORE_H

#include "engine/experiments/curve.h"

/* Lowers each unproved reference to the best cost that any attempt found, and fills the scores. */
rbc_status rbc_curve_score(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err);

#endif

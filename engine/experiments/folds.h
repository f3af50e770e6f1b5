/* Cross-validation of a curve: which demands are held out, and the library from the others. */
#ifndef RBC_ENGINE_EXPERIMENTS_FOLDS_H
#define RBC_ENGINE_EXPERIMENTS_FOLDS_H

#include "engine/experiments/curve.h"

/* Gives each demand a fold at random. The folds' sizes differ by at most one. */
void rbc_folds_draw(int *folds, int64_t demands, int fold_count, uint64_t seed);

/* What `rbc library build` makes of the demands outside that fold. The caller clears the case base
 * even on failure. */
rbc_status rbc_folds_build(const rbc_curve_plan *plan, const int *folds, int held_out,
                           uint64_t seed, rbc_casebase *base, rbc_error *err);

#endif

/* Turns features into the points that a learner sees. It is fitted to training rows alone. */
#ifndef RBC_CASES_LEARN_FEATURE_SCALING_H
#define RBC_CASES_LEARN_FEATURE_SCALING_H

#include "cases/learn/learner.h"

typedef struct {
    double missing; /* stands in for a missing value: the mean */
    double origin, factor;
} rbc_scaling;

/* One for each dimension, for the caller to free; NULL if there is no memory. */
rbc_scaling *rbc_scaling_fit(rbc_sample sample, rbc_feature_scale scale);

/* A finite point for each row, for the caller to free; NULL if there is no memory. */
float *rbc_scaling_apply(const rbc_scaling *scaling, rbc_sample sample);

#endif

/* Chooses the settings that were left open, from the training examples alone. */
#ifndef RBC_CASES_LEARN_TUNING_H
#define RBC_CASES_LEARN_TUNING_H

#include "cases/learn/tuning_score.h"

/* The open settings that rbc_tune() would choose. */
unsigned rbc_worth_tuning(rbc_sample sample, const rbc_learning *settings);

/* Afterwards no setting is open. */
rbc_status rbc_tune(rbc_sample sample, rbc_learning *settings, rbc_error *err);

/* Its way for learners that ask the nearest neighbours: leave-one-out, which for them costs one
 * retrieval an example. `sample` is in random order. */
rbc_status rbc_tune_nearest(rbc_sample sample, rbc_learning *settings, rbc_error *err);

#endif

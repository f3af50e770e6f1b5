/* Several functions of the form bias + the sum of weight * kernel(training point, x). They share
 * their points, so a query's kernel values are computed once for all of them. */
#ifndef RBC_CASES_LEARN_KERNEL_H
#define RBC_CASES_LEARN_KERNEL_H

#include "cases/learn/learner.h"

enum {
    RBC_MACHINE_SETTINGS =
        RBC_SETS_SCALE | RBC_SETS_KERNEL | RBC_SETS_PENALTY | RBC_SETS_GAMMA | RBC_SETS_TIE_GAP
};

typedef struct {
    const rbc_training *training;
    const rbc_learning *settings;
    int outputs;
    float *columns;  /* the training points, by dimension */
    double *weights; /* by training point and output */
    double *biases;  /* by output */
} rbc_machine;

/* With all weights and biases 0. Clear it even if this fails. */
rbc_status rbc_machine_init(rbc_machine *machine, const rbc_training *training,
                            const rbc_learning *settings, int outputs, rbc_error *err);
void rbc_machine_clear(rbc_machine *machine);

/* Writes the kernel of one training point with each of them. */
void rbc_kernel_row(const rbc_machine *machine, int example, float *row);

/* Turns a query's outputs into its scores, and returns its doubt. It may change the outputs. */
typedef double rbc_output_reader(const void *context, double *outputs, float *scores);

rbc_status rbc_machine_predict(const rbc_machine *machine, const rbc_queries *queries,
                               rbc_output_reader *read, const void *context, rbc_error *err);

#endif

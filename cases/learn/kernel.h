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

/* The SVM of constraint classification. Each label has a utility function, and a constraint asks
 * that at one example a label's utility exceed another's by a margin.
 *
 * No example is expanded. Two constraints (x, a, b) and (y, c, d) have the meta-kernel
 * k(x, y) * ([a = c] - [a = d] - [b = c] + [b = d]). */

typedef struct {
    int example;
    int better, worse; /* slots */
    int margin;        /* 1; or 0 for a tie, which has a constraint each way */
} rbc_constraint;

typedef struct {
    const rbc_machine *machine;
    const rbc_constraint *constraints;
    int count;
    double penalty;      /* the bound on each multiplier */
    float constant;      /* added to k */
    double *multipliers; /* the result; zeros at first */
} rbc_constraint_problem;

/* Coordinate ascent on the dual, until no margin is out by 1% or the work allowed is done. libsvm
 * cannot serve here: it takes a kernel of ours only as a table over all pairs of constraints. */
rbc_status rbc_constraints_solve(const rbc_constraint_problem *problem, rbc_error *err);

#endif

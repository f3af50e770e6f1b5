/* The SVM of constraint classification. Each label has a utility function, and a constraint asks
 * that at one example a label's utility exceed another's by a margin.
 *
 * No example is expanded. Two constraints (x, a, b) and (y, c, d) have the meta-kernel
 * k(x, y) * ([a = c] - [a = d] - [b = c] + [b = d]). */
#ifndef RBC_CASES_LEARN_CONSTRAINT_SVM_H
#define RBC_CASES_LEARN_CONSTRAINT_SVM_H

#include "cases/learn/kernel.h"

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

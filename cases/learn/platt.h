/* Platt's sigmoid, which turns an SVM's output into the probability of the positive class. */
#ifndef RBC_CASES_LEARN_PLATT_H
#define RBC_CASES_LEARN_PLATT_H

#include <math.h>

typedef struct {
    double slope, offset; /* of the log-odds */
} rbc_sigmoid;

/* Fits it by maximum likelihood to the outputs whose class is 1 or -1, and not 0. */
rbc_sigmoid rbc_sigmoid_fit(const double *outputs, const signed char *classes, int count);

static inline double rbc_sigmoid_at(rbc_sigmoid sigmoid, double output)
{
    return 1 / (1 + exp(-(sigmoid.slope * output + sigmoid.offset)));
}

#endif

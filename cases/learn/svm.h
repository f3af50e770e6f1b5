/* Binary support vector machines: the one place that knows libsvm. */
#ifndef RBC_CASES_LEARN_SVM_H
#define RBC_CASES_LEARN_SVM_H

#include "cases/learn/learner.h"

#include <math.h>

/* Points or their kernel table in libsvm's form. Threads may share them. */
typedef struct rbc_svm_points rbc_svm_points;

enum { RBC_MOST_TABULATED = 3000 }; /* points; the table then takes 144 MB */

/* Writes the kernel of one point with every point. */
typedef void rbc_kernel_source(const void *context, int point, float *row);

/* Both return NULL if there is no memory. With the second, libsvm computes the kernel itself. */
rbc_svm_points *rbc_svm_tabulate(int count, rbc_kernel_source *kernel, const void *context);
rbc_svm_points *rbc_svm_copy(const rbc_training *training, const rbc_learning *settings);
void rbc_svm_points_destroy(rbc_svm_points *points);

typedef struct {
    const signed char *classes; /* by point: 1, -1, or 0 to leave it out. Both must occur. */
    double penalty;
    double *weights; /* by point: the result is bias + the sum of weight * kernel */
    double bias;
} rbc_svm_task;

/* `outputs`, unless it is NULL, gets the result at each point that has a class. */
rbc_status rbc_svm_train(const rbc_svm_points *points, rbc_svm_task *task, double *outputs,
                         rbc_error *err);

/* Writes for each point that has a class the output of an SVM that was trained without it. Each
 * class must occur twice. libsvm's own way would use rand(). */
rbc_status rbc_svm_cross_validate(const rbc_svm_points *points, const rbc_svm_task *task,
                                  double *outputs, rbc_error *err);

/* Platt's sigmoid, which turns an SVM's output into the probability of the positive class. */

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

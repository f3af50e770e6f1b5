#include "cases/learn/svm.h"

typedef struct {
    const double *outputs;
    const signed char *classes;
    int count;
    double positive, negative; /* targets short of 1 and 0, which keep the slope finite */
} fitting;

/* The negative log-likelihood, with its derivatives by slope (s) and offset (o). */
typedef struct {
    double value, s, o, ss, so, oo;
} loss;

static loss loss_at(const fitting *fit, rbc_sigmoid sigmoid)
{
    loss sum = {.ss = 1e-12, .oo = 1e-12}; /* never singular */
    for (int i = 0; i < fit->count; i++) {
        if (fit->classes[i] == 0)
            continue;
        double x = fit->outputs[i];
        double target = fit->classes[i] > 0 ? fit->positive : fit->negative;
        double odds = sigmoid.slope * x + sigmoid.offset;
        double small = exp(-fabs(odds));
        double p = (odds >= 0 ? 1 : small) / (1 + small);
        double curvature = p * (1 - p);
        sum.value += log(1 + small) + odds * ((odds >= 0) - target);
        sum.s += (p - target) * x;
        sum.o += p - target;
        sum.ss += curvature * x * x;
        sum.so += curvature * x;
        sum.oo += curvature;
    }
    return sum;
}

/* Newton's method, halving any step that does not lower the loss enough. */
rbc_sigmoid rbc_sigmoid_fit(const double *outputs, const signed char *classes, int count)
{
    double positives = 0, negatives = 0;
    for (int i = 0; i < count; i++) {
        positives += classes[i] > 0;
        negatives += classes[i] < 0;
    }
    fitting fit = {outputs, classes, count, (positives + 1) / (positives + 2), 1 / (negatives + 2)};
    rbc_sigmoid best = {0, log((positives + 1) / (negatives + 1))};
    loss at = loss_at(&fit, best);
    double step = 1;
    for (int tries = 0; tries < 200 && step > 1e-10 && fabs(at.s) + fabs(at.o) > 1e-5; tries++) {
        double determinant = at.ss * at.oo - at.so * at.so;
        double ds = step * (at.so * at.o - at.oo * at.s) / determinant;
        double d_o = step * (at.so * at.s - at.ss * at.o) / determinant;
        rbc_sigmoid next = {best.slope + ds, best.offset + d_o};
        loss there = loss_at(&fit, next);
        if (there.value < at.value + 1e-4 * (at.s * ds + at.o * d_o)) {
            best = next;
            at = there;
            step = 1;
        } else {
            step /= 2;
        }
    }
    return best;
}

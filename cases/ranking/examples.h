/* What a learner learns from: feature vectors, each with preferences among the same labels. */
#ifndef RBC_CASES_RANKING_EXAMPLES_H
#define RBC_CASES_RANKING_EXAMPLES_H

#include "cases/ranking/measures.h"
#include "rbc/base/random.h"

typedef struct {
    rbc_label_space space;
    int count, dimensions;
    int categories;        /* so many of the last dimensions hold the number of a nominal value */
    double *features;      /* by row; NaN where missing */
    bool *indicator;       /* by dimension: 1 or 0 for one value of a nominal feature */
    bool *preferences;     /* see rbc_example_preferences() */
    rbc_ranking *rankings; /* by row, once rbc_examples_rank() has run */
    rbc_ranked *entries;   /* theirs */
} rbc_examples;

/* Some of the rows of a set of examples. */
typedef struct {
    const rbc_examples *examples;
    const int *rows; /* NULL for the first `count` */
    int count;
} rbc_sample;

/* All zeros, for the caller to fill in. Clear them even if this fails. */
rbc_status rbc_examples_init(rbc_examples *examples, rbc_label_space space, int count,
                             int dimensions, rbc_error *err);
void rbc_examples_clear(rbc_examples *examples);

/* Derives the rankings from the preferences. */
rbc_status rbc_examples_rank(rbc_examples *examples, rbc_error *err);

static inline double *rbc_example_features(const rbc_examples *examples, int row)
{
    return &examples->features[(size_t)row * examples->dimensions];
}

static inline rbc_preferences rbc_example_preferences(const rbc_examples *examples, int row)
{
    int labels = examples->space.labels;
    return (rbc_preferences){labels + 1,
                             &examples->preferences[row * rbc_preferences_size(labels)]};
}

static inline rbc_sample rbc_all_examples(const rbc_examples *examples)
{
    return (rbc_sample){examples, NULL, examples->count};
}

static inline int rbc_sample_row(rbc_sample sample, int i)
{
    return sample.rows ? sample.rows[i] : i;
}

static inline rbc_preferences rbc_sample_preferences(rbc_sample sample, int i)
{
    return rbc_example_preferences(sample.examples, rbc_sample_row(sample, i));
}

/* Copies the sample with only `count` of its labels, and the calibration label if it has one. Clear
 * the copy even if this fails. */
rbc_status rbc_sample_restrict(rbc_sample sample, const int *labels, int count, rbc_examples *out,
                               rbc_error *err);

void rbc_shuffle(int *items, int count, rbc_random *random);

/* The numbers below `count` in a random order, for the caller to free; NULL without memory. */
int *rbc_permutation(int count, rbc_random *random);

/* Every `folds`-th row of the sample, from number `fold`, is held out. Both parts are views of
 * `rows`, which has room for the sample. */
void rbc_sample_split(rbc_sample sample, int folds, int fold, int *rows, rbc_sample *kept,
                      rbc_sample *held_out);

#endif

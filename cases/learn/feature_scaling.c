#include "cases/learn/ranker.h"

#include <math.h>
#include <stdlib.h>

static const double FARTHEST = 1e15; /* squared distances then fit a float */

typedef struct {
    double low, high;
    double first, sum, squares; /* sums are of differences from the first, which keeps digits */
    int count;
} summary;

static void include(summary *s, double value)
{
    if (isnan(value))
        return;
    if (s->count++ == 0)
        s->low = s->high = s->first = value;
    s->low = value < s->low ? value : s->low;
    s->high = value > s->high ? value : s->high;
    s->sum += value - s->first;
    s->squares += (value - s->first) * (value - s->first);
}

static rbc_scaling scaling_for(const summary *s, rbc_feature_scale scale, bool indicator)
{
    if (s->count == 0)
        return (rbc_scaling){0};
    double shift = s->sum / s->count;
    double mean = s->first + shift;
    if (scale == RBC_SCALE_NONE)
        return (rbc_scaling){mean, 0, 1};
    /* Standardising an indicator would make a rare value outweigh every other feature. */
    if (indicator)
        return (rbc_scaling){mean, mean, 1};
    double unit = (s->high - s->low) / 2;
    double variance = s->squares / s->count - shift * shift;
    if (scale == RBC_SCALE_STANDARD && variance > 0 && isfinite(variance))
        unit = sqrt(variance);
    return (rbc_scaling){mean, mean, unit > 0 ? 1 / unit : 0};
}

rbc_scaling *rbc_scaling_fit(rbc_sample sample, rbc_feature_scale scale)
{
    int dimensions = sample.examples->dimensions;
    summary *summaries = calloc(dimensions + 1, sizeof *summaries);
    rbc_scaling *scaling = summaries ? calloc(dimensions + 1, sizeof *scaling) : NULL;
    for (int i = 0; scaling && i < sample.count; i++) {
        const double *features = rbc_example_features(sample.examples, rbc_sample_row(sample, i));
        for (int d = 0; d < dimensions; d++)
            include(&summaries[d], features[d]);
    }
    int numeric = dimensions - sample.examples->categories;
    for (int d = 0; scaling && d < dimensions; d++)
        scaling[d] = d < numeric ? scaling_for(&summaries[d], scale, sample.examples->indicator[d])
                                 : (rbc_scaling){.factor = 1};
    free(summaries);
    return scaling;
}

float *rbc_scaling_apply(const rbc_scaling *scaling, rbc_sample sample)
{
    size_t dimensions = sample.examples->dimensions;
    float *points = malloc((sample.count * dimensions + 1) * sizeof *points);
    for (int i = 0; points && i < sample.count; i++) {
        const double *features = rbc_example_features(sample.examples, rbc_sample_row(sample, i));
        for (size_t d = 0; d < dimensions; d++) {
            double value = isnan(features[d]) ? scaling[d].missing : features[d];
            value = (value - scaling[d].origin) * scaling[d].factor;
            value = value > -FARTHEST ? value : -FARTHEST;
            points[i * dimensions + d] = (float)(value < FARTHEST ? value : FARTHEST);
        }
    }
    return points;
}

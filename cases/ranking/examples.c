#include "cases/ranking/examples.h"

#include "rbc/base/error.h"

#include <stdlib.h>
#include <string.h>

rbc_status rbc_examples_init(rbc_examples *examples, rbc_label_space space, int count,
                             int dimensions, rbc_error *err)
{
    *examples = (rbc_examples){
        .space = space,
        .count = count,
        .dimensions = dimensions,
        .features = calloc((size_t)count * dimensions + 1, sizeof(double)),
        .indicator = calloc(dimensions + 1, sizeof(bool)),
        .preferences = calloc(count + 1, rbc_preferences_size(space.labels)),
        .rankings = calloc(count + 1, sizeof(rbc_ranking)),
        .entries = calloc((size_t)count * rbc_label_slots(space) + 1, sizeof(rbc_ranked)),
    };
    if (!examples->features || !examples->indicator || !examples->preferences ||
        !examples->rankings || !examples->entries)
        return rbc_no_memory(err);
    return RBC_OK;
}

void rbc_examples_clear(rbc_examples *examples)
{
    free(examples->features);
    free(examples->indicator);
    free(examples->preferences);
    free(examples->rankings);
    free(examples->entries);
    *examples = (rbc_examples){0};
}

rbc_status rbc_examples_rank(rbc_examples *examples, rbc_error *err)
{
    size_t slots = rbc_label_slots(examples->space);
    rbc_status status = RBC_OK;
    for (int row = 0; status == RBC_OK && row < examples->count; row++)
        status =
            rbc_preferences_ranking(rbc_example_preferences(examples, row), examples->space,
                                    &examples->entries[row * slots], &examples->rankings[row], err);
    return status;
}

rbc_status rbc_sample_restrict(rbc_sample sample, const int *labels, int count, rbc_examples *out,
                               rbc_error *err)
{
    const rbc_examples *all = sample.examples;
    rbc_label_space space = {count, all->space.neutral};
    RBC_TRY(rbc_examples_init(out, space, sample.count, all->dimensions, err));
    out->categories = all->categories;
    memcpy(out->indicator, all->indicator, all->dimensions * sizeof *all->indicator);
    for (int i = 0; i < sample.count; i++) {
        memcpy(rbc_example_features(out, i), rbc_example_features(all, rbc_sample_row(sample, i)),
               all->dimensions * sizeof *all->features);
        rbc_preferences from = rbc_sample_preferences(sample, i);
        rbc_preferences to = rbc_example_preferences(out, i);
        for (int a = 0; a <= count; a++)
            for (int b = 0; b <= count; b++)
                to.at_least[a * to.side + b] =
                    rbc_at_least(from, a < count ? labels[a] : all->space.labels,
                                 b < count ? labels[b] : all->space.labels);
    }
    return rbc_examples_rank(out, err);
}

void rbc_shuffle(int *items, int count, rbc_random *random)
{
    for (int i = 1; i < count; i++) {
        int64_t j = rbc_random_between(random, 0, i);
        int item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

int *rbc_permutation(int count, rbc_random *random)
{
    int *items = calloc(count + 1, sizeof *items);
    if (!items)
        return NULL;
    for (int i = 0; i < count; i++)
        items[i] = i;
    rbc_shuffle(items, count, random);
    return items;
}

void rbc_sample_split(rbc_sample sample, int folds, int fold, int *rows, rbc_sample *kept,
                      rbc_sample *held_out)
{
    int held = 0;
    for (int i = fold; i < sample.count; i += folds)
        rows[held++] = rbc_sample_row(sample, i);
    int at = held;
    for (int i = 0; i < sample.count; i++)
        if (i % folds != fold)
            rows[at++] = rbc_sample_row(sample, i);
    *held_out = (rbc_sample){sample.examples, rows, held};
    *kept = (rbc_sample){sample.examples, rows + held, sample.count - held};
}

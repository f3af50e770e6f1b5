#include "cases/learn/selection.h"

#include <stdlib.h>
#include <string.h>

static int by_falling_doubt(const void *left, const void *right)
{
    const rbc_choice *a = left;
    const rbc_choice *b = right;
    if (a->doubt != b->doubt)
        return a->doubt > b->doubt ? -1 : 1;
    return a->place - b->place;
}

/* Equal features give equal doubt, so only the last choices need a look. */
static bool repeats_a_choice(rbc_sample pool, rbc_choice next, const rbc_choice *choices, int count)
{
    const rbc_examples *examples = pool.examples;
    const void *features = rbc_example_features(examples, rbc_sample_row(pool, next.place));
    for (int i = count - 1; i >= 0 && choices[i].doubt == next.doubt; i--) {
        const void *other = rbc_example_features(examples, rbc_sample_row(pool, choices[i].place));
        if (memcmp(features, other, examples->dimensions * sizeof(double)) == 0)
            return true;
    }
    return false;
}

static void choose(rbc_sample pool, rbc_choice *all, int count, rbc_choice *choices)
{
    qsort(all, pool.count, sizeof *all, by_falling_doubt);
    int chosen = 0;
    int repeats = 0;
    for (int i = 0; i < pool.count && chosen < count; i++) {
        if (repeats_a_choice(pool, all[i], choices, chosen))
            all[repeats++] = all[i];
        else
            choices[chosen++] = all[i];
    }
    memcpy(&choices[chosen], all, (count - chosen) * sizeof *all);
}

rbc_status rbc_select(const rbc_ranker *ranker, rbc_sample pool, int count, rbc_choice *choices,
                      rbc_error *err)
{
    double *doubts = calloc(pool.count + 1, sizeof *doubts);
    rbc_choice *all = calloc(pool.count + 1, sizeof *all);
    rbc_status status =
        doubts && all ? rbc_ranker_predict(ranker, pool, NULL, doubts, err) : rbc_no_memory(err);
    if (status == RBC_OK) {
        for (int i = 0; i < pool.count; i++)
            all[i] = (rbc_choice){i, doubts[i]};
        choose(pool, all, count, choices);
    }
    free(doubts);
    free(all);
    return status;
}

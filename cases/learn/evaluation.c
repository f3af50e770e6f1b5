#include "cases/learn/evaluation.h"

#include "cases/learn/tuning.h"
#include "rbc/base/arena.h"

void rbc_measure_sample(rbc_sample sample, const float *scores, rbc_mean measures[RBC_MEASURES])
{
    const rbc_examples *examples = sample.examples;
    size_t slots = rbc_label_slots(examples->space);
    for (int i = 0; i < sample.count; i++) {
        double values[RBC_MEASURES];
        rbc_measure_all(rbc_sample_preferences(sample, i),
                        &examples->rankings[rbc_sample_row(sample, i)], examples->space,
                        &scores[i * slots], values);
        for (int m = 0; m < RBC_MEASURES; m++)
            rbc_mean_add(&measures[m], values[m]);
    }
}

/* The seconds since `start`, which moves on to now. */
static double lap(int64_t *start)
{
    int64_t before = *start;
    *start = rbc_now();
    return (double)(*start - before) * 1e-9;
}

static rbc_status run_fold(rbc_sample kept, rbc_sample held_out, rbc_learning settings,
                           float *scores, rbc_evaluation *evaluation, rbc_error *err)
{
    rbc_ranker *ranker = NULL;
    int64_t clock = rbc_now();
    rbc_status status = rbc_tune(kept, &settings, err);
    evaluation->tuning_seconds += lap(&clock);
    if (status == RBC_OK)
        status = rbc_ranker_train(kept, &settings, &ranker, err);
    evaluation->training_seconds += lap(&clock);
    if (status == RBC_OK)
        status = rbc_ranker_predict(ranker, held_out, scores, NULL, err);
    evaluation->predicting_seconds += lap(&clock);
    if (status == RBC_OK)
        rbc_measure_sample(held_out, scores, evaluation->measures);
    rbc_ranker_destroy(ranker);
    return status;
}

/* Every held-out example gets the mean ranks of those that are kept. `scores` is scratch. */
static void measure_consensus(rbc_sample kept, rbc_sample held_out, float *scores,
                              rbc_evaluation *evaluation)
{
    const rbc_examples *examples = kept.examples;
    size_t slots = rbc_label_slots(examples->space);
    float ranks[RBC_MAX_LABELS + 1];
    double sums[RBC_MAX_LABELS + 1] = {0};
    for (int i = 0; i < kept.count; i++) {
        rbc_ranking_spread(&examples->rankings[rbc_sample_row(kept, i)], examples->space, ranks);
        for (size_t slot = 0; slot < slots; slot++)
            sums[slot] += ranks[slot];
    }
    for (size_t k = 0; k < held_out.count * slots; k++)
        scores[k] = (float)(sums[k % slots] / kept.count);
    rbc_measure_sample(held_out, scores, evaluation->baseline);
}

rbc_status rbc_evaluate_fold(const rbc_examples *examples, const rbc_learning *settings, int folds,
                             int fold, rbc_evaluation *evaluation, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    size_t most_held_out = examples->count / folds + 1;
    int *rows = RBC_TAKE(&arena, int, examples->count);
    float *scores = RBC_TAKE(&arena, float, rbc_label_slots(examples->space) * most_held_out);
    if (!rows || !scores)
        return rbc_no_memory(err);
    rbc_sample kept, held_out;
    rbc_sample_split(rbc_all_examples(examples), folds, fold, rows, &kept, &held_out);
    measure_consensus(kept, held_out, scores, evaluation);
    return run_fold(kept, held_out, *settings, scores, evaluation, err);
}

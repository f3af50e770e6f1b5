#include "cases/learn/tuning.h"

#include <string.h>

rbc_tuning_score rbc_tuning_score_for(rbc_sample sample, const rbc_learning *settings)
{
    static const double gaps[RBC_TIE_GAPS] = {0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1, 1.4, 2};
    rbc_tuning_score judge = {
        .space = sample.examples->space, .gap_count = 1, .gaps = {settings->tie_gap}};
    for (int i = 0; i < sample.count && !judge.ties; i++)
        judge.ties = rbc_preferences_have_tie(rbc_sample_preferences(sample, i));
    if (judge.ties && settings->open & RBC_SETS_TIE_GAP) {
        memcpy(judge.gaps, gaps, sizeof gaps);
        judge.gap_count = RBC_TIE_GAPS;
    }
    return judge;
}

void rbc_tuning_score_add(rbc_tuning_score *judge, rbc_preferences truth, const float *scores)
{
    for (int g = 0; g < judge->gap_count; g++) {
        float tied[RBC_MAX_LABELS + 1];
        memcpy(tied, scores, rbc_label_slots(judge->space) * sizeof *scores);
        rbc_tie_close_scores(tied, judge->space, judge->gaps[g]);
        rbc_concordance pairs = rbc_concordance_of(truth, judge->space, tied);
        if (pairs.ordered == 0)
            return;
        /* Tau-b rewards a tie on a doubtful pair, which is of no use if true rankings have none. */
        judge->sums[g] += judge->ties ? rbc_kendall(pairs) : (double)pairs.balance / pairs.ordered;
    }
    judge->count++;
}

void rbc_tuning_score_merge(rbc_tuning_score *judge, const rbc_tuning_score *other)
{
    for (int g = 0; g < judge->gap_count; g++)
        judge->sums[g] += other->sums[g];
    judge->count += other->count;
}

rbc_tuning_best rbc_tuning_score_best(const rbc_tuning_score *judge)
{
    int best = 0;
    /* To tie everything scores 0, and would win wherever chance makes the others negative. */
    for (int g = 1; g < judge->gap_count; g++)
        best = judge->sums[g] > judge->sums[best] && judge->sums[g] > 0 ? g : best;
    return (rbc_tuning_best){judge->count ? judge->sums[best] / judge->count : 0,
                             judge->gaps[best]};
}

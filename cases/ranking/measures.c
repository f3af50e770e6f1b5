#include "cases/ranking/measures.h"

#include <math.h>

enum { MOST_SLOTS = RBC_MAX_LABELS + 1 };

rbc_concordance rbc_concordance_of(rbc_preferences truth, rbc_label_space space,
                                   const float *scores)
{
    rbc_concordance pairs = {0};
    for (int a = 1; a < rbc_label_slots(space); a++) {
        int width = rbc_slot_width(space, a); /* only the last slot is wide */
        for (int b = 0; b < a; b++) {
            int above = rbc_at_least(truth, a, b);
            int below = rbc_at_least(truth, b, a);
            int predicted = (scores[a] < scores[b]) - (scores[a] > scores[b]);
            pairs.balance += width * (above - below) * predicted;
            pairs.ordered += width * (above ^ below);
            pairs.predicted += width * (above | below) * (predicted != 0);
        }
    }
    return pairs;
}

static double correlation(double product, double true_spread, double predicted_spread)
{
    if (true_spread == 0)
        return NAN;
    return predicted_spread == 0 ? 0 : product / sqrt(true_spread * predicted_spread);
}

double rbc_kendall(rbc_concordance pairs)
{
    return correlation(pairs.balance, pairs.ordered, pairs.predicted);
}

/* Both rankings are cut down to the known labels, and ranks are taken from their middle. */
static void compare_ranks(const rbc_ranking *truth, rbc_label_space space, const float *scores,
                          double values[RBC_MEASURES])
{
    float given[MOST_SLOTS], own[MOST_SLOTS];
    int widths[MOST_SLOTS];
    for (int i = 0; i < truth->count; i++) {
        int slot = rbc_label_slot(space, truth->entries[i].label);
        given[i] = truth->entries[i].rank;
        own[i] = scores[slot];
        widths[i] = rbc_slot_width(space, slot);
    }
    double product = 0, true_spread = 0, predicted_spread = 0, distance = 0;
    for (int i = 0; i < truth->count; i++) {
        int true_lead = 0, predicted_lead = 0;
        for (int j = 0; j < truth->count; j++) {
            true_lead += widths[j] * ((given[j] < given[i]) - (given[j] > given[i]));
            predicted_lead += widths[j] * ((own[j] < own[i]) - (own[j] > own[i]));
        }
        double x = true_lead / 2.0, y = predicted_lead / 2.0;
        product += widths[i] * x * y;
        true_spread += widths[i] * x * x;
        predicted_spread += widths[i] * y * y;
        distance += widths[i] * fabs(x - y);
    }
    values[RBC_SPEARMAN] = correlation(product, true_spread, predicted_spread);
    values[RBC_FOOTRULE] = distance;
}

static bool is_best(rbc_preferences truth, int labels, int label)
{
    for (int other = 0; other < labels; other++)
        if (rbc_preference(truth, other, label) > 0)
            return false;
    return rbc_is_known(truth, label);
}

static double position_error(rbc_preferences truth, int labels, const float *scores)
{
    float first = INFINITY;
    int hits = 0;
    for (int label = 0; label < labels; label++)
        if (scores[label] <= first && is_best(truth, labels, label)) {
            hits = scores[label] == first ? hits + 1 : 1;
            first = scores[label];
        }
    int ahead = 0, tied = 0;
    for (int label = 0; label < labels; label++) {
        ahead += rbc_is_known(truth, label) && scores[label] < first;
        tied += rbc_is_known(truth, label) && scores[label] == first;
    }
    return ahead + (double)(tied - hits) / (hits + 1);
}

void rbc_measure_all(rbc_preferences truth, const rbc_ranking *ranking, rbc_label_space space,
                     const float *scores, double values[RBC_MEASURES])
{
    values[RBC_KENDALL] = rbc_kendall(rbc_concordance_of(truth, space, scores));
    compare_ranks(ranking, space, scores, values);
    values[RBC_POSITION_ERROR] = position_error(truth, space.labels, scores);
}

void rbc_order_scores(const float *scores, rbc_label_space space, rbc_ranked *order)
{
    for (int slot = 0; slot < rbc_label_slots(space); slot++)
        order[slot] = (rbc_ranked){rbc_slot_label(space, slot), scores[slot]};
    rbc_ranked_sort(order, rbc_label_slots(space));
}

void rbc_tie_close_scores(float *scores, rbc_label_space space, double gap)
{
    if (gap <= 0)
        return;
    rbc_ranked order[MOST_SLOTS];
    rbc_order_scores(scores, space, order);
    for (int i = 1; i < rbc_label_slots(space); i++) {
        rbc_ranked better = order[i - 1];
        if (order[i].rank - better.rank <= gap && better.label != RBC_CALIBRATION &&
            order[i].label != RBC_CALIBRATION)
            scores[order[i].label] = scores[better.label];
    }
}

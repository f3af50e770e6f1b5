#include "cases/ranking/aggregation.h"

#include <math.h>
#include <stdlib.h>

/* Between calls every sum is 0 and nothing is listed. */
struct rbc_tally {
    rbc_label_space space;
    double *sums; /* by slot: how far the label's score is from an unlisted one's */
    bool *listed; /* by slot */
    rbc_ranked *entries;
    int count;
};

rbc_tally *rbc_tally_new(rbc_label_space space)
{
    rbc_tally *tally = calloc(1, sizeof *tally);
    if (!tally)
        return NULL;
    size_t room = (size_t)space.labels + 2; /* add() writes one entry beyond the last */
    tally->space = space;
    tally->sums = calloc(room, sizeof *tally->sums);
    tally->listed = calloc(room, sizeof *tally->listed);
    tally->entries = calloc(room, sizeof *tally->entries);
    if (tally->sums && tally->listed && tally->entries)
        return tally;
    rbc_tally_destroy(tally);
    return NULL;
}

void rbc_tally_destroy(rbc_tally *tally)
{
    if (!tally)
        return;
    free(tally->sums);
    free(tally->listed);
    free(tally->entries);
    free(tally);
}

double rbc_voter_weight(const rbc_voters *voters, int voter)
{
    if (voters->weighting == RBC_EQUAL_WEIGHTS)
        return 1;
    float nearest = voters->neighbours[0].squared_distance;
    float own = voters->neighbours[voter].squared_distance;
    return own == nearest ? 1 : sqrtf(nearest / own);
}

static const rbc_ranking *ranking_of(const rbc_voters *voters, int voter)
{
    return &voters->rankings[voters->neighbours[voter].index];
}

static inline void add(rbc_tally *tally, int label, double amount)
{
    int slot = rbc_label_slot(tally->space, label);
    tally->entries[tally->count].label = label;
    tally->count += !tally->listed[slot];
    tally->listed[slot] = true;
    tally->sums[slot] += amount;
}

/* Turns the sums into mean scores, and clears them. */
static rbc_ranking close_tally(rbc_tally *tally, double unlisted_sum, double total_weight)
{
    double scale = total_weight > 0 ? 1 / total_weight : 0;
    rbc_ranking result = {tally->entries, tally->count, (float)(unlisted_sum * scale)};
    for (int i = 0; i < result.count; i++) {
        int slot = rbc_label_slot(tally->space, tally->entries[i].label);
        tally->entries[i].rank = (float)((unlisted_sum + tally->sums[slot]) * scale);
        tally->sums[slot] = 0;
        tally->listed[slot] = false;
    }
    tally->count = 0;
    rbc_ranked_sort(tally->entries, result.count);
    return result;
}

rbc_ranking rbc_borda(rbc_tally *tally, const rbc_voters *voters)
{
    double unlisted_sum = 0;
    double total_weight = 0;
    for (int voter = 0; voter < voters->count; voter++) {
        rbc_ranking ranking = *ranking_of(voters, voter);
        double weight = rbc_voter_weight(voters, voter);
        for (int i = 0; i < ranking.count; i++)
            add(tally, ranking.entries[i].label,
                weight * ((double)ranking.entries[i].rank - ranking.unlisted));
        unlisted_sum += weight * ranking.unlisted;
        total_weight += weight;
    }
    return close_tally(tally, unlisted_sum, total_weight);
}

rbc_ranking rbc_plurality(rbc_tally *tally, const rbc_voters *voters)
{
    double total_weight = 0;
    for (int voter = 0; voter < voters->count; voter++) {
        rbc_ranking ranking = *ranking_of(voters, voter);
        double weight = rbc_voter_weight(voters, voter);
        int best = 0;
        while (best < ranking.count && ranking.entries[best].rank == ranking.entries[0].rank)
            best++;
        for (int i = 0; i < ranking.count; i++)
            add(tally, ranking.entries[i].label, i < best ? -weight / best : 0);
        total_weight += weight;
    }
    return close_tally(tally, total_weight, total_weight);
}

/* The sum over all positions of the squared distance from the middle rank. */
static double decisiveness(const rbc_ranking *ranking, rbc_label_space space)
{
    double middle = rbc_middle_rank(space);
    double sum = 0;
    int others = space.labels + space.neutral;
    for (int i = 0; i < ranking->count; i++) {
        int width = rbc_slot_width(space, rbc_label_slot(space, ranking->entries[i].label));
        double offset = ranking->entries[i].rank - middle;
        sum += width * offset * offset;
        others -= width;
    }
    return sum + others * (ranking->unlisted - middle) * (ranking->unlisted - middle);
}

double rbc_disagreement(rbc_tally *tally, const rbc_voters *voters)
{
    double apart = 0;
    double total_weight = 0;
    for (int voter = 0; voter < voters->count; voter++) {
        double weight = rbc_voter_weight(voters, voter);
        apart += weight * decisiveness(ranking_of(voters, voter), tally->space);
        total_weight += weight;
    }
    if (apart == 0)
        return 1;
    rbc_ranking mean = rbc_borda(tally, voters);
    return fmax(0, 1 - decisiveness(&mean, tally->space) * total_weight / apart);
}

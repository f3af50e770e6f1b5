#include "cases/ranking/ranking.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_ENTRIES = 24 };

/* One integer that orders entries by rank and then by label, the calibration label last. */
static uint64_t sort_key(rbc_ranked entry)
{
    float rank = entry.rank + 0.0F; /* -0 becomes 0 */
    uint32_t bits;
    memcpy(&bits, &rank, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1U << 31;
    return (uint64_t)bits << 32 | (uint32_t)entry.label;
}

static int compare_entries(const void *left, const void *right)
{
    uint64_t a = sort_key(*(const rbc_ranked *)left);
    uint64_t b = sort_key(*(const rbc_ranked *)right);
    return (a > b) - (a < b);
}

void rbc_ranked_sort(rbc_ranked *entries, int count)
{
    if (count > FEW_ENTRIES) {
        qsort(entries, count, sizeof *entries, compare_entries);
        return;
    }
    /* Counting the entries ahead of each takes no branch that could be mispredicted. */
    uint64_t keys[FEW_ENTRIES];
    rbc_ranked given[FEW_ENTRIES];
    for (int i = 0; i < count; i++) {
        given[i] = entries[i];
        keys[i] = sort_key(entries[i]);
    }
    for (int i = 0; i < count; i++) {
        int ahead = 0;
        for (int j = 0; j < count; j++)
            ahead += keys[j] < keys[i];
        entries[ahead] = given[i];
    }
}

/* The listed labels keep their order, and each other label falls in any gap with equal chance. */
static float stretch_over_unknown(rbc_ranked *entries, int count, int listed, rbc_label_space space)
{
    double middle = rbc_middle_rank(space);
    for (int i = 0; i < count; i++)
        entries[i].rank = (float)(entries[i].rank * 2 * middle / (listed + 1));
    return (float)middle;
}

rbc_ranking rbc_ranking_from_levels(rbc_ranked *entries, int count, rbc_label_space space,
                                    rbc_unlisted unlisted)
{
    rbc_ranked_sort(entries, count);
    int others = space.labels + space.neutral; /* positions that no entry fills */
    for (int i = 0; i < count; i++)
        others -= rbc_slot_width(space, rbc_label_slot(space, entries[i].label));

    rbc_ranking ranking = {.entries = entries, .count = count};
    int filled = 0;
    bool placed = unlisted == RBC_UNLISTED_UNKNOWN;
    for (int first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && entries[end].rank == entries[first].rank;)
            end++;
        bool neutral = entries[end - 1].label == RBC_CALIBRATION;
        int width = end - first + (neutral ? space.neutral - 1 : 0);
        if (neutral && unlisted == RBC_UNLISTED_NEUTRAL)
            width += others;
        float rank = (float)(filled + (width + 1) / 2.0);
        for (int i = first; i < end; i++)
            entries[i].rank = rank;
        filled += width;
        if (neutral && unlisted == RBC_UNLISTED_NEUTRAL) {
            ranking.unlisted = rank;
        } else if (neutral && unlisted == RBC_UNLISTED_BEHIND) {
            ranking.unlisted = (float)(filled + (others + 1) / 2.0);
            filled += others;
        }
        placed |= neutral;
    }
    if (unlisted == RBC_UNLISTED_UNKNOWN)
        ranking.unlisted = stretch_over_unknown(entries, count, filled, space);
    else if (!placed)
        ranking.unlisted = (float)(filled + (others + 1) / 2.0);
    return ranking;
}

float rbc_ranking_rank(const rbc_ranking *ranking, int label)
{
    for (int i = 0; i < ranking->count; i++)
        if (ranking->entries[i].label == label)
            return ranking->entries[i].rank;
    return ranking->unlisted;
}

int rbc_ranking_acceptable(const rbc_ranking *ranking)
{
    int count = 0;
    while (count < ranking->count && ranking->entries[count].label != RBC_CALIBRATION)
        count++;
    return count;
}

void rbc_ranking_spread(const rbc_ranking *ranking, rbc_label_space space, float *ranks)
{
    for (int slot = 0; slot < rbc_label_slots(space); slot++)
        ranks[slot] = ranking->unlisted;
    for (int i = 0; i < ranking->count; i++)
        ranks[rbc_label_slot(space, ranking->entries[i].label)] = ranking->entries[i].rank;
}

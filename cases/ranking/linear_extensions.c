/* Mean positions over the linear extensions of a partial order.
 *
 * Labels with the same labels ahead and behind are interchangeable, and form a group. A state says
 * how many of each group have been placed, and an extension is a path from none to all. Counting
 * the paths to and from each state gives the chance that a group fills a given position. */
#include "cases/ranking/preferences.h"

#include "rbc/base/error.h"

#include <stdint.h>
#include <stdlib.h>

enum { MOST_GROUPS = 16, MOST_STATES = 1 << MOST_GROUPS };

typedef struct {
    int count, states;
    int slot[MOST_GROUPS];       /* of one member */
    int size[MOST_GROUPS];       /* in positions */
    int stride[MOST_GROUPS];     /* states are numbers in a mixed radix */
    uint32_t ahead[MOST_GROUPS]; /* the groups that must be complete first */
} grouping;

static bool interchangeable(rbc_preferences p, int a, int b)
{
    for (int other = 0; other < p.side; other++)
        if (rbc_preference(p, a, other) != rbc_preference(p, b, other))
            return false;
    return true;
}

static int group_of(const grouping *groups, rbc_preferences p, int slot)
{
    int g = 0;
    while (g < groups->count && !interchangeable(p, slot, groups->slot[g]))
        g++;
    return g;
}

/* Labels of which nothing is known are left out. False if there are too many states. */
static bool form_groups(rbc_preferences p, rbc_label_space space, grouping *groups)
{
    *groups = (grouping){.states = 1};
    for (int slot = 0; slot < rbc_label_slots(space); slot++) {
        if (!rbc_is_known(p, slot))
            continue;
        int g = group_of(groups, p, slot);
        if (g == MOST_GROUPS)
            return false;
        groups->count += g == groups->count;
        groups->slot[g] = slot;
        groups->size[g] += rbc_slot_width(space, slot);
    }
    for (int g = 0; g < groups->count; g++) {
        if (groups->size[g] + 1 > MOST_STATES / groups->states)
            return false;
        groups->stride[g] = groups->states;
        groups->states *= groups->size[g] + 1;
        for (int h = 0; h < groups->count; h++)
            groups->ahead[g] |= (uint32_t)(rbc_preference(p, groups->slot[h], groups->slot[g]) > 0)
                                << h;
    }
    return true;
}

/* The groups that can fill the next position, as bits; and how many positions are filled. */
static uint32_t moves_from(const grouping *groups, int state, int *filled)
{
    uint32_t incomplete = 0;
    *filled = 0;
    for (int g = 0; g < groups->count; g++) {
        int placed = state / groups->stride[g] % (groups->size[g] + 1);
        incomplete |= (uint32_t)(placed < groups->size[g]) << g;
        *filled += placed;
    }
    uint32_t moves = incomplete;
    for (int g = 0; g < groups->count; g++)
        if (groups->ahead[g] & incomplete)
            moves &= ~(1U << g);
    return moves;
}

/* Each group's mean position among the known labels, as a share of one more than their number. */
static bool count_extensions(const grouping *groups, double *shares)
{
    double *paths_to = calloc(2 * (size_t)groups->states, sizeof *paths_to);
    if (!paths_to)
        return false;
    double *paths_from = paths_to + groups->states;
    int last = groups->states - 1;
    int filled = 0;
    paths_to[0] = paths_from[last] = 1;
    for (int state = 0; state < last; state++)
        for (uint32_t m = paths_to[state] > 0 ? moves_from(groups, state, &filled) : 0; m;
             m &= m - 1)
            paths_to[state + groups->stride[__builtin_ctz(m)]] += paths_to[state];
    for (int state = last - 1; state >= 0; state--)
        for (uint32_t m = paths_to[state] > 0 ? moves_from(groups, state, &filled) : 0; m;
             m &= m - 1) {
            int g = __builtin_ctz(m);
            double onward = paths_from[state + groups->stride[g]];
            paths_from[state] += onward;
            shares[g] += (filled + 1) * paths_to[state] * onward;
        }
    moves_from(groups, last, &filled);
    for (int g = 0; g < groups->count; g++)
        shares[g] /= paths_to[last] * groups->size[g] * (filled + 1);
    free(paths_to);
    return true;
}

/* The share that a slot has if only the labels related to it are looked at. That is exact when all
 * known labels are related to each other; `loose` is set if they are not. */
static double local_share(rbc_preferences p, rbc_label_space space, int slot, bool *loose)
{
    int ahead = 0;
    int tied = 0;
    int related = 0;
    for (int other = 0; other < rbc_label_slots(space); other++) {
        int width = rbc_slot_width(space, other);
        bool above = rbc_at_least(p, other, slot);
        bool below = rbc_at_least(p, slot, other);
        ahead += width * (above & !below);
        tied += width * (above & below);
        related += width * (above | below);
        *loose |= rbc_is_known(p, other) & !above & !below;
    }
    return (ahead + (tied + 1) / 2.0) / (related + 1);
}

rbc_status rbc_preferences_ranking(rbc_preferences p, rbc_label_space space, rbc_ranked *entries,
                                   rbc_ranking *out, rbc_error *err)
{
    double span = 2 * rbc_middle_rank(space);
    bool loose = false;
    int count = 0;
    for (int slot = 0; slot < rbc_label_slots(space); slot++)
        if (rbc_is_known(p, slot))
            entries[count++] = (rbc_ranked){rbc_slot_label(space, slot),
                                            (float)(span * local_share(p, space, slot, &loose))};
    grouping groups;
    if (loose && form_groups(p, space, &groups)) {
        double shares[MOST_GROUPS + 1] = {0};
        if (!count_extensions(&groups, shares))
            return rbc_no_memory(err);
        for (int i = 0; i < count; i++) {
            int g = group_of(&groups, p, rbc_label_slot(space, entries[i].label));
            entries[i].rank = (float)(span * shares[g]);
        }
    }
    rbc_ranked_sort(entries, count);
    *out = (rbc_ranking){entries, count, (float)rbc_middle_rank(space)};
    return RBC_OK;
}

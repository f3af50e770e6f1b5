/* The most general thing that a case can say about labels: any consistent set of preferences and
 * ties between pairs. "Acceptable" is a preference over the calibration label. */
#ifndef RBC_CASES_RANKING_PREFERENCES_H
#define RBC_CASES_RANKING_PREFERENCES_H

#include "cases/ranking/ranking.h"
#include "rbc/status.h"

#include <stddef.h>

/* A view of a square matrix over slots, the last being the calibration label's whether it is used
 * or not. It says whether a is at least as good as b, and starts as zeros: nothing is known. */
typedef struct {
    int side;
    bool *at_least;
} rbc_preferences;

static inline size_t rbc_preferences_size(int labels)
{
    return (size_t)(labels + 1) * (labels + 1);
}

static inline bool rbc_at_least(rbc_preferences p, int a, int b)
{
    return p.at_least[a * p.side + b];
}

static inline bool rbc_is_known(rbc_preferences p, int a)
{
    return rbc_at_least(p, a, a);
}

/* 1 if a is preferred, -1 if b is, and 0 if they are tied or it is not known. */
static inline int rbc_preference(rbc_preferences p, int a, int b)
{
    return rbc_at_least(p, a, b) - rbc_at_least(p, b, a);
}

static inline bool rbc_is_tie(rbc_preferences p, int a, int b)
{
    return rbc_at_least(p, a, b) && rbc_at_least(p, b, a);
}

/* Adds a preference for a over b, or a tie, and all that follows from it. Returns false, and
 * changes nothing, if that contradicts what is known. */
bool rbc_preferences_add(rbc_preferences p, int a, int b, bool tie);

/* Sets the first `count` slots from levels: lower is better, equal is a tie and NaN is unknown. */
void rbc_preferences_from_levels(rbc_preferences p, const double *levels, int count);

/* Whether any two slots are tied, and whether any two are related at all. */
bool rbc_preferences_have_tie(rbc_preferences p);
bool rbc_preferences_have_pair(rbc_preferences p);

/* Gives each label its mean position over all the strict, complete rankings that agree with the
 * preferences. Counting those is hard, so for a large, tangled order it is an estimate. `entries`
 * has room for every slot. */
rbc_status rbc_preferences_ranking(rbc_preferences p, rbc_label_space space, rbc_ranked *entries,
                                   rbc_ranking *out, rbc_error *err);

#endif

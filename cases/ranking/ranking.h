/* A ranking of labels, with ties, a calibration label and labels of which nothing is known
 * (Brinker and Hüllermeier, "Label Ranking in Case-Based Reasoning", 2007, section 3.2).
 *
 * It is held as the paper's generalised ranks: 1 is best, and tied labels share the mean of their
 * positions. Labels that are not listed share one rank, so its size does not grow with theirs. */
#ifndef RBC_CASES_RANKING_RANKING_H
#define RBC_CASES_RANKING_RANKING_H

#include <stdbool.h>

/* The neutral label: those ahead of it are acceptable, and those behind it are not. */
#define RBC_CALIBRATION (-1)

typedef struct {
    int label; /* from 0, or RBC_CALIBRATION */
    float rank;
} rbc_ranked;

/* A view: whoever made the entries owns them. */
typedef struct {
    const rbc_ranked *entries; /* best first; tied ones by label, then the calibration label */
    int count;
    float unlisted; /* the rank of every other label */
} rbc_ranking;

typedef struct {
    int labels;
    /* How many positions the calibration label fills; 0 if there is none. More than one widens the
     * gap between its sides, so that a label on the wrong side counts for more. */
    int neutral;
} rbc_label_space;

/* Where the labels that a ranking does not list belong. */
typedef enum {
    RBC_UNLISTED_UNKNOWN, /* anywhere: ranks are the means over all consistent extensions */
    RBC_UNLISTED_NEUTRAL, /* tied with the calibration label; last if that is not listed */
    RBC_UNLISTED_BEHIND   /* just behind it, ahead of those known to be bad; likewise */
} rbc_unlisted;

/* Makes a ranking in place. On entry each `rank` is a level: lower is better and equal is a tie.
 * No label may be listed twice, and the calibration label only if the space has one. */
rbc_ranking rbc_ranking_from_levels(rbc_ranked *entries, int count, rbc_label_space space,
                                    rbc_unlisted unlisted);

/* Puts entries in a ranking's order. */
void rbc_ranked_sort(rbc_ranked *entries, int count);

/* Takes time in proportion to the entries. */
float rbc_ranking_rank(const rbc_ranking *ranking, int label);

/* How many entries are ahead of the calibration label or tied with it; all if it is not listed. */
int rbc_ranking_acceptable(const rbc_ranking *ranking);

/* Writes a rank for each label, and then the calibration label's if the space has one. */
void rbc_ranking_spread(const rbc_ranking *ranking, rbc_label_space space, float *ranks);

/* How many ranks that is. */
static inline int rbc_label_slots(rbc_label_space space)
{
    return space.labels + (space.neutral > 0);
}

static inline int rbc_label_slot(rbc_label_space space, int label)
{
    return label == RBC_CALIBRATION ? space.labels : label;
}

static inline int rbc_slot_label(rbc_label_space space, int slot)
{
    return slot == space.labels ? RBC_CALIBRATION : slot;
}

/* How many positions the label in a slot fills. */
static inline int rbc_slot_width(rbc_label_space space, int slot)
{
    return slot == space.labels ? space.neutral : 1;
}

/* The mean rank of any ranking. */
static inline double rbc_middle_rank(rbc_label_space space)
{
    return (space.labels + space.neutral + 1) / 2.0;
}

#endif

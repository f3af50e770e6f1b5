/* Combines the rankings of a query's neighbours into one. The time taken depends on their entries,
 * not on the number of labels. */
#ifndef RBC_CASES_RANKING_AGGREGATION_H
#define RBC_CASES_RANKING_AGGREGATION_H

#include "cases/neighbours/index.h"
#include "cases/ranking/ranking.h"

/* Scratch memory: one for each thread. */
typedef struct rbc_tally rbc_tally;

/* NULL if there is no memory. */
rbc_tally *rbc_tally_new(rbc_label_space space);
void rbc_tally_destroy(rbc_tally *tally);

typedef enum {
    RBC_EQUAL_WEIGHTS,
    RBC_DISTANCE_WEIGHTS /* 1/distance; cases at distance 0, if any, vote alone */
} rbc_weighting;

typedef struct {
    const rbc_ranking *rankings;     /* of all cases, by index */
    const rbc_neighbour *neighbours; /* the cases that vote, nearest first */
    int count;
    rbc_weighting weighting;
} rbc_voters;

double rbc_voter_weight(const rbc_voters *voters, int voter); /* 1 for the nearest */

/* The result lists every label that a voter lists, and lasts until the tally is used again. Its
 * ranks are scores: lower is better, and they need not be positions. */
typedef rbc_ranking rbc_aggregation(rbc_tally *tally, const rbc_voters *voters);

/* The Borda count, as mean ranks. Its order has the least sum of squared rank distances. */
rbc_aggregation rbc_borda;

/* Plain k-NN: a voter counts for its best label only, or shares its vote among tied ones. */
rbc_aggregation rbc_plurality;

/* From 0, if the voters agree, to 1, if they cancel out or say nothing. For strict, complete
 * rankings it is one minus the mean Spearman correlation of two voters drawn by weight. */
double rbc_disagreement(rbc_tally *tally, const rbc_voters *voters);

#endif

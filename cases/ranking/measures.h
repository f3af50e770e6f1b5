/* How well a predicted ranking fits what a case says. Only labels that the case knows count. */
#ifndef RBC_CASES_RANKING_MEASURES_H
#define RBC_CASES_RANKING_MEASURES_H

#include "cases/ranking/preferences.h"

enum { RBC_MAX_LABELS = 500 };

typedef enum {
    RBC_KENDALL,        /* tau-b, over the pairs that the case relates */
    RBC_SPEARMAN,       /* the correlation of generalised ranks */
    RBC_FOOTRULE,       /* the sum of their distances */
    RBC_POSITION_ERROR, /* labels tried in vain before a best one; ties are tried at random */
    RBC_MEASURES
} rbc_measure;

/* In pairs of positions, so that a repeated calibration label weighs more. */
typedef struct {
    int balance;            /* concordant less discordant */
    int ordered, predicted; /* pairs that the case does not tie, and that the prediction does not */
} rbc_concordance;

/* `scores` has a value for each slot: lower is better, and equal is a tie. */
rbc_concordance rbc_concordance_of(rbc_preferences truth, rbc_label_space space,
                                   const float *scores);

/* A correlation is NaN if the case orders nothing, and 0 if the prediction orders nothing. */
double rbc_kendall(rbc_concordance pairs);

/* `ranking` is the one that rbc_preferences_ranking() makes of `truth`. */
void rbc_measure_all(rbc_preferences truth, const rbc_ranking *ranking, rbc_label_space space,
                     const float *scores, double values[RBC_MEASURES]);

/* Sorts the slots by their scores, as entries with the scores for ranks. */
void rbc_order_scores(const float *scores, rbc_label_space space, rbc_ranked *order);

/* Makes each score equal to the next better one if it is within `gap` of it. The calibration
 * label keeps its sides apart. */
void rbc_tie_close_scores(float *scores, rbc_label_space space, double gap);

#endif

/* Finishes a state greedily, from the most downstream shortage up. Unlike shadow prices, this sees
 * what whole units waste of a tight supply. */
#ifndef RBC_SEARCH_GRAPH_COMPLETION_H
#define RBC_SEARCH_GRAPH_COMPLETION_H

#include "search/graph/estimate.h"

typedef struct {
    int32_t component;
    int64_t units;
} rbc_lot;

/* All of it is in floating point, and blind to most rules: the lots are only a proposal. */
typedef struct {
    rbc_lot *lots;
    int32_t count;
    double cost;      /* of the lots */
    double overdraft; /* the sum of the shares by which supplies are exceeded */

    const rbc_state *state;
    double *left, *price, *supply; /* per resource */
    int64_t *added;                /* per component; 0 between calls */
} rbc_completion;

/* False without memory. Close it even then. */
bool rbc_completion_open(rbc_completion *completion, const rbc_state *state, const rbc_wide *need);
void rbc_completion_close(rbc_completion *completion);

/* For the state as it is now, at the prices of the estimator's base. At the limits it stops short.
 */
void rbc_complete(rbc_completion *completion, const rbc_estimator *estimator,
                  const rbc_limits *limits);

#endif

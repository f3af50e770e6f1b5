/* A beam search that adds lots. It sweeps down the depths again and again, and at each expands the
 * most promising state that it has not expanded yet: so the beam widens, and repeats no work. Once
 * there is an answer, half of the steps go to sweeps that start from a part of it. */
#ifndef RBC_SEARCH_GRAPH_BEAM_H
#define RBC_SEARCH_GRAPH_BEAM_H

#include "search/graph/walk.h"

typedef struct rbc_beam rbc_beam;

/* NULL without memory. The walk's state must have been reset, and have moved. */
rbc_beam *rbc_beam_create(rbc_walk *walk);
void rbc_beam_destroy(rbc_beam *beam); /* accepts NULL */

/* Goes on until the answer has `until` steps. A step expands one state, completes one greedily, or
 * solves one's LP. Returns false once it has nothing left to try, or no memory for more. That
 * proves nothing. */
bool rbc_beam_run(rbc_beam *beam, int64_t until);

#endif

/* Depth-first search that adds one unit at a time. Both start from a state that was just reset. */
#ifndef RBC_SEARCH_GRAPH_BACKTRACKING_H
#define RBC_SEARCH_GRAPH_BACKTRACKING_H

#include "search/graph/walk.h"

/* Tries everything that may lead to a cheaper configuration, until the answer has `until` steps. A
 * step looks at a hundred choices. If nothing is left, the answer's bound says so. False without
 * memory. */
bool rbc_backtrack_to_proof(rbc_walk *walk, int64_t until);

/* The search of Brinker and Hüllermeier (2007), section 4.2: add components in the predicted order,
 * and backtrack at the calibration label. A step is one added component, even one that is taken
 * back at once. It proves nothing. With no advice, the order is the catalogue's. */
bool rbc_backtrack_as_published(rbc_walk *walk);

#endif

/* The order that needs no learning: first the component that covers most shortfall for its price.
 */
#ifndef RBC_SEARCH_GRAPH_GREEDY_H
#define RBC_SEARCH_GRAPH_GREEDY_H

#include "search/graph/state.h"

/* Fills `weights`, one per resource, so that resources in different units can be added up. */
void rbc_greedy_weights(const rbc_model *model, double *weights);

/* Higher is better. Shortfall that the component causes counts against it. */
double rbc_greedy_merit(const rbc_state *state, const double *weights, int32_t component);

#endif

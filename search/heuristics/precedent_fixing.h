/* A guess at where a cheapest point lies, from the configurations that met similar demands. */
#ifndef RBC_SEARCH_HEURISTICS_PRECEDENT_FIXING_H
#define RBC_SEARCH_HEURISTICS_PRECEDENT_FIXING_H

#include "search/lp/node.h"

/* Fixes the nonbasic columns that no nearby precedent used, which keeps the node solved. Returns
 * whether that is most of them. What is then proved of the node says nothing about the demand. */
bool rbc_precedents_narrow(rbc_search *search, rbc_node *node);

#endif

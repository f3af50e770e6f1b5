/* A valid point from an LP's, in a few passes over the matrix and with no further LP. */
#ifndef RBC_SEARCH_HEURISTICS_SIMPLE_ROUNDING_H
#define RBC_SEARCH_HEURISTICS_SIMPLE_ROUNDING_H

#include "search/lp/node.h"

/* Rounds the solved node's point down, and then to the nearest whole numbers. Each time it offers
 * the result, with the cheapest multiple of one column that makes up for what is lacking. */
void rbc_simple_rounding(rbc_search *search, const rbc_node *node);

/* Offers the solved node's point with every count rounded up. Where spare capacity may idle, that
 * is valid unless a rule or a fixed amount forbids it. */
void rbc_round_up(rbc_search *search, const rbc_node *node);

#endif

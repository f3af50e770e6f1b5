/* The heuristics that make a point from a solved LP. Each offers what it finds and proves nothing.
 * It may change the search's cutoff and work limit, and leave memory in the arena. */
#ifndef RBC_SEARCH_HEURISTICS_FROM_LP_H
#define RBC_SEARCH_HEURISTICS_FROM_LP_H

#include "rbc/base/random.h"
#include "search/lp/node.h"

/* Repairs the LP's point, rounded to the nearest whole numbers and then down. */
void rbc_repair_lp(rbc_search *search, const rbc_node *lp);

void rbc_dive_to_nearest(rbc_search *search, const rbc_node *lp);
void rbc_dive_downstream(rbc_search *search, const rbc_node *lp);

/* Where the LP's bound is nearly reached, a tree on the columns of low reduced cost gets there at a
 * fraction of the work, provided that they are a small part of all. */
bool rbc_has_small_core(const rbc_node *lp);
void rbc_search_lp_core(rbc_search *search, const rbc_node *lp, int64_t effort);

/* Puts the search's walker on a new point, however dear: from the LP with its prices changed at
 * random, or as it is if `random` is NULL. If there is no point at all yet, it dives with care. */
void rbc_restart_walker(rbc_search *search, const rbc_node *lp, rbc_random *random);

/* A vote per component as a library would give them, for those that the LP uses. It is in the
 * arena, or NULL without memory. */
const double *rbc_lp_votes(rbc_search *search, const rbc_node *lp);

#endif

/* Which components are worth a short search's attention: those that the library expects, and those
 * that the LP all but took. */
#ifndef RBC_SEARCH_GUIDED_SHORTLIST_H
#define RBC_SEARCH_GUIDED_SHORTLIST_H

#include "search/heuristics/advice.h"
#include "search/lp/node.h"

/* Writes upper bounds for the solved node's box that leave the columns of its LP's point, those of
 * the best point, and the `length` most promising others. Returns whether any is left out. */
bool rbc_shortlist_draw(rbc_search *search, const rbc_node *node, const double *votes, int length,
                        double *upper);

#endif

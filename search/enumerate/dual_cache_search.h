/* Enumerates a root problem's counts, dearest column first, within the limits of its dual cache. A
 * node costs a twentieth of an LP solve, and where the dual cache is good there are hardly more of
 * them. */
#ifndef RBC_SEARCH_ENUMERATE_DUAL_CACHE_SEARCH_H
#define RBC_SEARCH_ENUMERATE_DUAL_CACHE_SEARCH_H

#include "search/enumerate/dual_cache.h"
#include "search/lp/node.h"

/* Like the tree, returns true once the node's box is proved to hold no further point within the
 * cutoff. The node is the dual cache's problem, solved. While the dual cache learns, every branch
 * gets an LP after all, and a limit that would have cut it off joins the dual cache. */
bool rbc_dual_cache_search(rbc_search *search, rbc_dual_cache *dual_cache, const rbc_node *node);

#endif

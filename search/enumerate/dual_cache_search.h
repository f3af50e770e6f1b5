/* Enumerates a root problem's counts, dearest column first, within the limits of its ladder. A node
 * costs a twentieth of an LP solve, and where the ladder is good there are hardly more of them. */
#ifndef RBC_SEARCH_ENUMERATE_DUAL_CACHE_SEARCH_H
#define RBC_SEARCH_ENUMERATE_DUAL_CACHE_SEARCH_H

#include "search/enumerate/dual_cache.h"
#include "search/lp/node.h"

/* Like the tree, returns true once the node's box is proved to hold no further point within the
 * cutoff. The node is the ladder's problem, solved. While the ladder learns, every branch gets
 * an LP after all, and a limit that would have cut it off joins the ladder. */
bool rbc_climb(rbc_search *search, rbc_ladder *ladder, const rbc_node *node);

#endif

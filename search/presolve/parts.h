/* The connected components of a box: sets of columns that share no row or clause that can still
 * fail there. They are called parts, since a component is something that a catalogue lists. */
#ifndef RBC_SEARCH_PRESOLVE_PARTS_H
#define RBC_SEARCH_PRESOLVE_PARTS_H

#include "search/lp/node.h"

enum { RBC_MOST_LINKS = 12 };

typedef struct {
    int count;
    int32_t *of_column, *of_row, *of_clause; /* the part, or -1 */
    /* Columns of two values, such as a vendor's shipping, that alone hold the parts together. */
    int link_count;
    int32_t links[RBC_MOST_LINKS];
} rbc_parts;

/* Returns whether the solved node falls into parts of which two or more need branching, and the
 * problem's numbers are exact. Those that need none make up one part. The result is in the arena.
 */
bool rbc_parts_find(rbc_search *search, const rbc_node *node, bool with_links, rbc_parts *parts);

/* Whether some value from `lower` to `upper` makes the literal true. */
static inline bool rbc_literal_is_possible(rbc_literal literal, double lower, double upper)
{
    return literal.at_least ? upper >= (double)literal.value : lower <= (double)literal.value;
}

#endif

/* Cuts that hold whatever rounding has done (after Cook, Dash, Fukasawa and Goycoolea, 2009).
 *
 * A cut says cut . x >= need. Counts are never negative, so it stays valid when a coefficient is
 * raised or its need is lowered, and every step here errs that way. */
#ifndef RBC_SEARCH_CUTS_MIR_H
#define RBC_SEARCH_CUTS_MIR_H

#include "search/lp/node.h"

typedef struct {
    double *entries; /* the problem's stride */
    double need;
} rbc_cut;

/* Mixed-integer rounding of a combination of rows, with multipliers of either sign, valid in the
 * node's box. Columns count down from their upper bound where `side` is -1, and up from their lower
 * where it is 1. Returns false if the combination gives no usable cut. */
bool rbc_mir_cut(rbc_search *search, const rbc_node *node, const double *side,
                 const rbc_multiple *multiples, int count, rbc_cut *cut);

/* The linear form of a clause: the fractions of the way from each column's far bound to its
 * literal add up to at least 1. */
bool rbc_clause_cut(const rbc_node *node, int clause, rbc_cut *cut);

#endif

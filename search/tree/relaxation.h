/* The LP of a box: solving it, and tightening it by presolve and cuts. */
#ifndef RBC_SEARCH_TREE_RELAXATION_H
#define RBC_SEARCH_TREE_RELAXATION_H

#include "search/lp/node.h"

/* A box of a problem, without an LP. */
typedef struct {
    const rbc_problem *problem;
    const double *lower, *upper;
    bool is_branched; /* it leaves out points that the problem's dominance relies on */
} rbc_domain;

static inline rbc_domain rbc_box_of(const rbc_node *node, bool is_branched)
{
    return (rbc_domain){node->problem, node->lower, node->upper, is_branched};
}

/* NULL if the search has to stop. */
rbc_problem *rbc_restrict_to(rbc_search *search, rbc_domain box);

typedef enum { RBC_BOX_OPEN, RBC_BOX_EMPTY, RBC_BOX_UNSURE } rbc_box_state;

/* Solves the node's LP and narrows its box by reduced costs. An open node is solved. */
rbc_box_state rbc_tree_solve(rbc_search *search, rbc_node *node);

/* Makes the box a new problem, presolved and with room for cuts if wanted, and `root` its node. */
rbc_box_state rbc_presolve_and_solve(rbc_search *search, rbc_domain box, bool for_cuts,
                                     int64_t dominance_work, rbc_problem **out, rbc_node *root);

/* How much to spend on making a problem tighter. */
typedef struct {
    int rounds; /* of cuts, at most */
    int64_t work;
    bool is_root; /* of the whole search, whose cuts serve every node */
} rbc_allowance;

/* Likewise, and adds cuts. */
rbc_box_state rbc_strengthen(rbc_search *search, rbc_domain box, rbc_allowance allowed,
                             rbc_node *root);

#endif

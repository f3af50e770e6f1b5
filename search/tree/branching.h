/* The choice of where to split a solved node. */
#ifndef RBC_SEARCH_TREE_BRANCHING_H
#define RBC_SEARCH_TREE_BRANCHING_H

#include "search/lp/node.h"

/* Splits into column <= split and column >= split + 1. */
typedef struct {
    int column;
    int row; /* the column's row in the tableau, or -1 if the split is for a clause */
    double split;
    double distance[2]; /* from the LP's value, down and up */
    double penalty[2];  /* what the first pivot would add to the cost */
    bool up_first;
} rbc_branch;

/* False if the node's point is whole and meets every clause. */
bool rbc_branch_choose(rbc_search *search, const rbc_node *node, double cutoff, rbc_branch *branch);

/* Fills in the penalties of a branch on a row that the caller has chosen. */
void rbc_branch_set_penalties(rbc_search *search, const rbc_node *node, rbc_branch *branch);

/* Only the clauses' part of that. */
bool rbc_branch_on_clause(rbc_search *search, const rbc_node *node, rbc_branch *branch);

/* For a whole point whose cost the bound cannot tell from the cutoff. False once every purchase is
 * at its lower bound, where a restart counts its cost exactly. */
bool rbc_branch_whole(rbc_search *search, const rbc_node *node, rbc_branch *branch);

/* Narrows the node to one side. Returns false if the clauses then leave nothing. */
bool rbc_branch_take(rbc_search *search, rbc_node *node, const rbc_branch *branch, bool up);

/* Records by how much that side raised the LP's cost. */
void rbc_branch_learn(rbc_search *search, const rbc_node *node, const rbc_branch *branch, bool up,
                      double gain);

/* Offers the node's point, rounded to the nearest whole numbers. Returns whether it is valid. */
bool rbc_branch_offer(rbc_search *search, const rbc_node *node);

/* For a node whose LP is whole: returns how many columns of components are not fixed, and splits
 * beside the dearest of those. Returns -1 if doubles cannot count up to there. */
int rbc_branch_on_open(const rbc_search *search, const rbc_node *node, rbc_branch *branch);

#endif

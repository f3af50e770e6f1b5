/* The revised simplex method: a node's tableau, a row or a column at a time, from its factorised
 * basis. Only search/lp includes this; others see a node. */
#ifndef RBC_SEARCH_LP_REVISED_H
#define RBC_SEARCH_LP_REVISED_H

#include "search/lp/node.h"

/* The working memory of one solve, in the search's scratch arena. */
typedef struct {
    rbc_search *search;
    rbc_node *node;
    rbc_arena_mark start; /* of the factors and updates that this solve made */
    double *row;          /* of the tableau, as last computed */
    double *inverse_row;  /* of the basis, likewise */
    double *column, *by_row, *by_position;
    double *by_variable;
} rbc_revised;

/* Brings the node's factors and values up to date. False if the basis is singular. */
bool rbc_revised_begin(rbc_revised *r, rbc_search *search, rbc_node *node);

const double *rbc_revised_row(rbc_revised *r, int row);

/* Solves for nonbasic k's column. False if the factors are so worn that it contradicts the last
 * row. */
bool rbc_revised_column(rbc_revised *r, int row, int k);

/* Moves the basic values as these nonbasics go to their other bounds. */
void rbc_revised_flip(rbc_revised *r, const int *flips, int count);

/* Moves the basic values as nonbasic k leaves its bound by `distance`, and takes it into the
 * factors at `row`. The caller then swaps the variables. */
bool rbc_revised_pivot(rbc_revised *r, int row, int k, double distance);

/* Makes new factors, and from them new values and reduced costs. */
bool rbc_revised_refactorise(rbc_revised *r);

#endif

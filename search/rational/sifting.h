/* Finishes in exact arithmetic an LP that doubles have solved. The tableau holds only the columns
 * and rows of their basis. The others are priced and recounted, and join it if they would change
 * the outcome. */
#ifndef RBC_SEARCH_RATIONAL_SIFTING_H
#define RBC_SEARCH_RATIONAL_SIFTING_H

#include "search/core/reach.h"
#include "search/lp/node.h"

/* The LP of a box of the program. */
typedef struct {
    const int64_t *lower, *upper; /* per column of the program */
    rbc_reach reach;              /* the columns that are not fixed, and their rows */
    const rbc_problem *problem;   /* those, in doubles and in the same order */
    const rbc_wide *need;         /* per row of the program, less what the fixed columns give */
} rbc_box_lp;

typedef struct {
    bool is_in; /* the tableau */
    bool is_basic, at_upper;
    int variable; /* in the tableau */
} rbc_sifted;

/* Zero it to start. */
typedef struct {
    rbc_search *search;
    const rbc_box_lp *lp;
    rbc_simplex simplex;
    rbc_sifted *columns, *rows; /* of the problem */
    int *column_of;             /* per column of the tableau */
    rbc_wide *rest;             /* per row: its need, less what the columns outside give */
    rbc_wide outside_cost;
    rbc_arena memory;
} rbc_sifting;

/* `node` is on the LP's problem, with any basis. `short_row` is one of its rows that seems out of
 * reach, or -1. */
rbc_simplex_result rbc_sift(rbc_sifting *s, rbc_search *search, const rbc_box_lp *lp,
                            const rbc_node *node, int short_row);

/* After an optimum, for the same LP with other needs. If the basis is still feasible, that takes
 * neither pivots nor pricing. */
rbc_simplex_result rbc_sift_again(rbc_sifting *s, const rbc_box_lp *lp);

void rbc_sifting_clear(rbc_sifting *s);

/* At the optimum: a column of the problem, and the cost of them all. */
void rbc_sifting_value(const rbc_sifting *s, int column, mpq_t value);
void rbc_sifting_cost(const rbc_sifting *s, mpq_t cost);

static inline int64_t rbc_sifting_resting_value(const rbc_sifting *s, int column)
{
    return (s->columns[column].at_upper ? s->lp->upper : s->lp->lower)[s->lp->reach.column[column]];
}

#endif

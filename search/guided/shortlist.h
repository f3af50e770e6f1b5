/* Which components are worth a short search's attention: those that the library expects, and those
 * that the LP all but took. */
#ifndef RBC_SEARCH_GUIDED_SHORTLIST_H
#define RBC_SEARCH_GUIDED_SHORTLIST_H

#include "search/lp/node.h"

/* Asks the task's advice, and offers the configurations of similar demands. Returns a vote of about
 * 0 to 1 per component, in the arena, or NULL without memory. With no advice all are 0. */
const double *rbc_shortlist_poll(rbc_search *search);

static inline double rbc_shortlist_vote(const rbc_search *search, const double *votes,
                                        const rbc_problem *problem, int j)
{
    const rbc_column *column = &search->program.column[problem->origin[j]];
    return column->units > 0 ? votes[column->component] : 0;
}

/* Writes upper bounds for the solved node's box that leave the columns of its LP's point, those of
 * the best point, and the `length` most promising others. Returns whether any is left out. */
bool rbc_shortlist_draw(rbc_search *search, const rbc_node *node, const double *votes, int length,
                        double *upper);

#endif

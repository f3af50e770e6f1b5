/* Bounds that hold whatever rounding has done (Neumaier and Shcherbina, 2004).
 *
 * For any multipliers y >= 0, every point of a box costs at least
 *
 *     y . need + the least, over the box, of (price - y . matrix) . x
 *
 * The tableau only suggests y. The sum is formed from the problem's own rows, and then lowered by
 * the most that rounding can have added to it. */
#ifndef RBC_SEARCH_LP_SAFE_BOUND_H
#define RBC_SEARCH_LP_SAFE_BOUND_H

#include "search/lp/node.h"

/* No point of the node's box is cheaper than the result, which may be minus infinity. Unless
 * `rates` is NULL, each unit above a lower bound adds at least its column's rate, if that is
 * positive. */
double rbc_safe_bound(rbc_search *search, const rbc_node *node, double *rates);

/* The same bound in the program's terms: no point costs the result or less. At most the cutoff. */
rbc_wide rbc_safe_excluded_cost(rbc_search *search, const rbc_node *node);

/* Whether the duals after `step` prove that the box holds no point within the cutoff. */
bool rbc_safe_prune(rbc_search *search, const rbc_node *node, rbc_dual_step step, double cutoff);

/* For a step of infinite length. Every valid point x of the box has
 * result + the sum of rates[j] * (x[j] - lower[j]) <= 0, over any columns whose rate is positive.
 */
double rbc_safe_ray(rbc_search *search, const rbc_node *node, rbc_dual_step step, double *rates);

/* Narrows the bounds of the nonbasic columns to what their reduced costs leave affordable.
 * Returns false if the whole box is proved beyond the cutoff. */
bool rbc_reduced_cost_fixing(rbc_search *search, rbc_node *node, double cutoff);

#endif

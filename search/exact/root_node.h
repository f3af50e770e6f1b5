/* A demand's root node, which gets presolve, cuts and totals as the search earns them. */
#ifndef RBC_SEARCH_EXACT_ROOT_NODE_H
#define RBC_SEARCH_EXACT_ROOT_NODE_H

#include "search/exact/warm_start.h"
#include "search/tree/relaxation.h"

typedef struct {
    rbc_search *search;
    rbc_node node;   /* solved; its box holds a cheapest point. Earlier ones stay valid. */
    rbc_wide cutoff; /* under which its box was narrowed */
    double cost;     /* of its LP */
    double plain_cost, strengthened_cost; /* before and after it was first strengthened */
    int64_t first_work;                   /* what the plain LP took; 0 if it went without */
    int64_t plain_work;                   /* and the search, until the first strengthening */
    int64_t effort;                       /* last allowed for strengthening it */
    double gap;                           /* between its LP and the cutoff, before that */
    bool tried_totals;
} rbc_root_node;

/* These record what they prove. `as_it_is` forbids presolve, unless the LP cannot do without.
 * `warm` may be NULL. */
rbc_box_state rbc_root_node_start(rbc_root_node *root, rbc_search *search,
                                  const rbc_problem *problem, rbc_warm_start *warm, bool as_it_is);
rbc_box_state rbc_root_node_strengthen(rbc_root_node *root, int64_t effort);
void rbc_root_node_strengthen_if_earned(rbc_root_node *root);

/* About what strengthening costs at least. */
int64_t rbc_root_node_price(const rbc_root_node *root);

/* The work after which a search should break off for its first strengthening, or for totals;
 * infinite if never. */
double rbc_root_node_until_strengthening(const rbc_root_node *root);

/* Takes in a demand that has a point. `first_cost` and `rounding` are those of its first LP. */
void rbc_root_node_remember(const rbc_root_node *root, double first_cost, double rounding);

bool rbc_root_node_is_bounded(const rbc_root_node *root);

/* Records its LP's bound anew. A count without an upper bound may have spoilt that, until a point
 * was found whose cost implies one. */
void rbc_root_node_record_bound(rbc_root_node *root);

/* Searches an rbc_node_view() of it under the cutoff, as the tree does. */
bool rbc_root_node_search_view(rbc_search *search, rbc_node *view, bool with_presolve);

#endif

/* Closes the gap. The cheapest plan of the loads that are listed under a cap on the cost is the
 * cheapest of all, unless it costs more than the cap. The cap rises as the effort does. */
#ifndef RBC_SEARCH_PACKING_GAP_SEARCH_H
#define RBC_SEARCH_PACKING_GAP_SEARCH_H

#include "search/packing/reduced_costs.h"

typedef struct {
    rbc_packer *packer;
    rbc_reduced_costs costs; /* has no row until there has been an LP */
    rbc_wide root_bound;
    rbc_wide *floors; /* per type */
    rbc_loads listed, trial;
    rbc_wide cap;  /* the listed loads make a plan as cheap as any that costs no more; or -1 */
    double margin; /* above the root's bound, of the next cap to try; 0 at first */
} rbc_gap_search;

/* Takes memory from the packer's arena, which fails if there is none. */
void rbc_gap_search_init(rbc_gap_search *search, rbc_packer *packer);
void rbc_gap_search_clear(rbc_gap_search *search);

/* Goes by this row, of an LP over all types, from now on. It raises the bound. */
void rbc_gap_search_take_row(rbc_gap_search *search, const rbc_master *master,
                             const rbc_worth_row *row);

/* Looks among the loads that have been of use, and then, if there is a row, among listed ones. */
void rbc_gap_search_run(rbc_gap_search *search, int64_t effort);

#endif

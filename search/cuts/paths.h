/* Cuts from sums of rows along a path of flow, for setups and other dear enablers.
 *
 * Start from a row with a need. Three steps keep it valid, as counts are whole and not negative:
 * adding a row that one of its providers consumes, so that this provider cancels; dropping the
 * negative entries; and clipping each entry to the need. Taken in turn they give the (l,S)
 * inequalities of lot sizing (Barany, Van Roy and Wolsey, 1984), and their like in any network. */
#ifndef RBC_SEARCH_CUTS_PATHS_H
#define RBC_SEARCH_CUTS_PATHS_H

#include "search/cuts/supply.h"

void rbc_path_cuts(rbc_search *search, const rbc_supply *supply, rbc_cut_sink sink);

#endif

/* Landmarks, as in planning (Helmert and Domshlak, 2009): if the demand has no supply at all
 * without a set of columns, that set needs a whole unit. The LP would run a hundredth of a machine.
 *
 * A column is cut off if it is in the set, or needs a row whose providers are all cut off. Doubles
 * only choose the set; whether it cuts off a needed row is then checked by that rule alone. */
#ifndef RBC_SEARCH_CUTS_LANDMARKS_H
#define RBC_SEARCH_CUTS_LANDMARKS_H

#include "search/cuts/supply.h"

void rbc_landmark_cuts(rbc_search *search, const rbc_supply *supply, rbc_cut_sink sink);

#endif

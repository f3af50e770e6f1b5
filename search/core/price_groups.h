/* Totals to branch on, where prices repeat. A branch on one column of many with the same price only
 * moves the fraction to another, and the proof then hangs on the prices' common factor. */
#ifndef RBC_SEARCH_CORE_PRICE_GROUPS_H
#define RBC_SEARCH_CORE_PRICE_GROUPS_H

#include "search/core/program.h"

/* Sets the program's `totals` and `price_unit`, once its columns are sorted by price. */
void rbc_find_totals(rbc_program *program);

#endif

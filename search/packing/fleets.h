/* The cheapest fleet that might hold the items, and whether it does (Benders decomposition).
 *
 * The side model, with a row for each dimension and each worth row, is an ordinary configuration
 * problem that every plan's fleet solves. So its optimum is a bound, and one that knows the rules
 * and what prices can sum to. If that fleet holds the items, the plan is optimal. If not even the
 * LP can pack it, the LP's duals make a worth row that cuts it off. */
#ifndef RBC_SEARCH_PACKING_FLEETS_H
#define RBC_SEARCH_PACKING_FLEETS_H

#include "search/packing/generation.h"

enum { RBC_MOST_WORTH_ROWS = 48 }; /* each is dense, and slows the search for a fleet */

typedef struct {
    rbc_packer *packer;
    int row_count;
    rbc_worth_row rows[RBC_MOST_WORTH_ROWS];
    int64_t *fleet; /* per type */
    bool is_open;   /* that fleet is the cheapest, and is neither packed nor cut off */
} rbc_fleets;

/* Takes memory from the packer's arena. False if there is none. */
bool rbc_fleets_init(rbc_fleets *fleets, rbc_packer *packer);

/* Adds the worth row of a solved LP, and returns it; NULL if it is halted or there is no room. */
const rbc_worth_row *rbc_fleets_add_row(rbc_fleets *fleets, rbc_master *master, int64_t effort);

/* Raises the bound and tries to pack fleets, for about so much work. */
void rbc_fleets_search(rbc_fleets *fleets, int64_t effort);

#endif

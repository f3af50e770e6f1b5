/* The parts of a packing that work from the LP over loads. Each file says how it works. */
#ifndef RBC_SEARCH_PACKING_LP_PARTS_H
#define RBC_SEARCH_PACKING_LP_PARTS_H

#include "search/packing/master_lp.h"

/* generation.c */

typedef struct {
    int shift;       /* the weights are the LP's duals times 2 to this power, rounded down */
    int64_t *weight; /* per kind */
    rbc_wide *most;  /* per type */
    rbc_wide total;  /* of all the items */
    bool is_tight;   /* it is proved that the LP wants no load */
} rbc_worth_row;

/* How hard to look for the loads that the LP wants. */
typedef struct {
    int64_t until;    /* the packer's work at which to give up */
    int64_t knapsack; /* the effort for each exact search; 0 for greedy loads alone */
    bool only_used;   /* exact searches keep to the types that the LP uses */
} rbc_pricing_effort;

/* Adds loads to the pool and solves again, until none is found that the LP wants. False if the LP
 * has no solution to show. */
bool rbc_generate_loads(rbc_master *master, rbc_pricing_effort effort);

/* From the duals of a solved LP in which nothing is fixed. `row` has its arrays. False if halted.
 */
bool rbc_weigh(rbc_master *master, int64_t effort, rbc_worth_row *row);

/* dive.c */

typedef struct {
    bool is_by_type; /* the dearest type first; or else all whole units at once, in fewer steps */
    double noise;    /* from 0 to 1: how far its choices may stray from the LP's */
} rbc_dive_style;

/* Starts from a solved LP, which it uses up, and offers the plan. `fleet` is as for
 * rbc_packer_offer(). */
void rbc_dive_for_plan(rbc_master *master, rbc_pricing_effort effort, rbc_dive_style style,
                       const int64_t *fleet);

/* fleets.c */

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

/* reduced_costs.c */

typedef struct {
    const rbc_worth_row *row;
    int shift;      /* the next three are costs times 2 to this power */
    rbc_wide *rate; /* per type: the worth of a unit, for its items and its amounts */
    rbc_wide total; /* the worth of the items and the needs */
    bool is_known;  /* false if those have too many digits */
} rbc_reduced_costs;

/* For the row that was made from this LP. `costs->rate` has room for each type. */
void rbc_reduced_costs_init(rbc_reduced_costs *costs, const rbc_master *master,
                            const rbc_worth_row *row);

/* No plan costs the result or less, which is at most `cap`. */
rbc_wide rbc_lagrangian_excluded(const rbc_reduced_costs *costs,
                                 const rbc_packing_instance *instance, rbc_wide cap);

/* Per type: no plan that costs `cap` or less has a load that is worth less. */
void rbc_worth_floors(const rbc_reduced_costs *costs, const rbc_packing_instance *instance,
                      rbc_wide cap, rbc_wide *floors);

/* gap_search.c */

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

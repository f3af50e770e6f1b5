/* The parts of a packing that take turns on one packer. Each file says how it works. */
#ifndef RBC_SEARCH_PACKING_PARTS_H
#define RBC_SEARCH_PACKING_PARTS_H

#include "search/packing/packer.h"

/* advice.c */

/* Fills a count per kind, and returns the load's type; -1 if it is of no use. A component that is
 * no type hands its load on. */
int32_t rbc_adapt_load(rbc_packer *packer, const rbc_unit_load *load, int64_t *counts);

/* Offers the start, and puts the head of the ranking in the pool. */
void rbc_take_advice(rbc_packer *packer, rbc_load_advice advice);

/* placement.c */

/* The loads of the packer's plan, with each kind dealt out to its items, in the task's memory. */
rbc_status rbc_place_items(rbc_packer *packer, rbc_load_list *out, rbc_error *err);

/* Likewise the loads of the packer's basis. The first item of each kind stands for it. */
rbc_status rbc_name_basis(rbc_packer *packer, rbc_load_list *out, rbc_error *err);

/* knapsack.c */

typedef struct {
    int32_t type;
    const int64_t *weight; /* per kind; never negative */
    const int64_t *left;   /* per kind: a load holds no more */
    int64_t *counts;       /* per kind: the load that is found */
} rbc_knapsack;

/* Adds what is worth the most for its share of the room, until nothing fits. Returns the worth. */
rbc_wide rbc_fill_greedily(rbc_packer *packer, const rbc_knapsack *knapsack);

/* Makes the best exchange of up to two items in the knapsack's load. Returns its worth. */
rbc_wide rbc_improve_load(rbc_packer *packer, const rbc_knapsack *knapsack);

/* Looks for the best load among those worth more than `floor`, and returns whether it found any.
 * It is proved that none is worth more than `*most`. */
bool rbc_fill_exactly(rbc_packer *packer, const rbc_knapsack *knapsack, rbc_wide floor,
                      int64_t effort, rbc_wide *most);

/* greedy.c */

/* Per kind: about what its share of the cheapest unit for it costs. It is above 0, or infinite if
 * no type holds the kind. In the packer's arena; NULL without memory. */
double *rbc_estimate_shares(rbc_packer *packer);

/* Keeps adding the load that is worth the most for its price, by those shares, and offers that. */
void rbc_pack_greedily(rbc_packer *packer, const double *shares);

/* In choice.c. Adds the loads of the best plan to these, and offers the best plan of them all that
 * so much effort finds. No plan of them costs the result or less. */
rbc_wide rbc_choose_among(rbc_packer *packer, rbc_loads *loads, int64_t effort);

/* listing.c */

typedef struct {
    const int64_t *weight;  /* per kind */
    const rbc_wide *floors; /* per type */
    int32_t most_loads;
    int64_t effort;
} rbc_listing;

/* Any load that reaches its floor lies within one of the result, of its own type or of one that can
 * take it over. Returns false if there are too many, or if it takes too long. */
bool rbc_list_loads(rbc_packer *packer, const rbc_listing *listing, rbc_loads *loads);

/* repacking.c */

/* Starts with the first two fields, and zeros. */
typedef struct {
    rbc_packer *packer;
    void (*run)(rbc_packer *part); /* until the part is halted */
    double units;                  /* how many to empty, which follows how hard the parts are */
} rbc_repacking;

/* `shares` is what an item of each kind should cost. Units that cost more than their items' shares
 * are emptied most often. Returns whether it has found a better plan. */
bool rbc_repack(rbc_repacking *repacking, const double *shares, int64_t effort);

/* In strategy.c. Runs until the packer is halted, or returns why it has given up. The pool may hold
 * advice. */
const char *rbc_packer_run(rbc_packer *packer);

#endif

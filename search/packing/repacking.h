/* Large neighbourhood search: empties a few units of the best plan, and packs their items anew as a
 * small problem of its own. */
#ifndef RBC_SEARCH_PACKING_REPACKING_H
#define RBC_SEARCH_PACKING_REPACKING_H

#include "search/packing/packer.h"

/* Starts with the first two fields, and zeros. */
typedef struct {
    rbc_packer *packer;
    void (*run)(rbc_packer *part); /* until the part is halted */
    double units;                  /* how many to empty, which follows how hard the parts are */
} rbc_repacking;

/* `shares` is what an item of each kind should cost. Units that cost more than their items' shares
 * are emptied most often. Returns whether it has found a better plan. */
bool rbc_repack(rbc_repacking *repacking, const double *shares, int64_t effort);

#endif

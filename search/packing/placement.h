/* A plan in the catalogue's own terms, and its exact recount. */
#ifndef RBC_SEARCH_PACKING_PLACEMENT_H
#define RBC_SEARCH_PACKING_PLACEMENT_H

#include "search/packing/packer.h"

/* The loads of the packer's plan, with each kind dealt out to its items, in the task's memory. */
rbc_status rbc_place_items(rbc_packer *packer, rbc_load_list *out, rbc_error *err);

/* Likewise the loads of the packer's basis. The first item of each kind stands for it. */
rbc_status rbc_name_basis(rbc_packer *packer, rbc_load_list *out, rbc_error *err);

#endif

/* A plan in the catalogue's own terms, and its exact recount. */
#ifndef RBC_SEARCH_PACKING_PLACEMENT_H
#define RBC_SEARCH_PACKING_PLACEMENT_H

#include "engine/solve/result.h"
#include "search/packing/packer.h"

/* Gives the result the loads of the packer's plan, with each kind dealt out to its items. */
rbc_status rbc_place_items(rbc_packer *packer, rbc_result *result, rbc_error *err);

/* The loads of the packer's basis, in one block. The first item of each kind stands for it. */
rbc_status rbc_name_basis(rbc_packer *packer, rbc_unit_load **out, int32_t *count, rbc_error *err);

/* Recounts the answer and the result's loads from the demand alone. */
rbc_status rbc_audit_placement(const rbc_packing_demand *demand, const rbc_answer *answer,
                               const rbc_result *result, rbc_error *err);

#endif

/* Ratios of two resources, and shares of a component. Each is a row with a need of 0. */
#ifndef RBC_MODEL_BLEND_H
#define RBC_MODEL_BLEND_H

#include "rbc/base/text.h"
#include "rbc/model/editor.h"

/* Replaces that side of the ratio, or both. A NULL `value` lifts it. */
rbc_status rbc_demand_set_ratio(rbc_demand *demand, int32_t resource, int32_t per, rbc_side side,
                                const rbc_number *value, rbc_error *err);

/* NULL if the demand has none with the resources and side of `like`. */
const rbc_ratio *rbc_demand_ratio(const rbc_demand *demand, const rbc_ratio *like);

/* Refuses a resource whose amounts are percentages, which only a ratio can ask for. */
rbc_status rbc_refuse_percentage(const rbc_catalog *catalog, int32_t resource, rbc_error *err);

/* Whether the first resource is a percentage of the second, which is a weight or a volume. A sack
 * of 25 kg then counts as much as 25 single kilograms. */
bool rbc_ratio_is_weighted(const rbc_catalog *catalog, int32_t resource, int32_t per);

/* The component's entry for that resource, or -1. */
int32_t rbc_entry_of(const rbc_model *model, int32_t component, int32_t resource);

/* What one unit adds to the ratio's row, in the user's units. False on overflow. */
bool rbc_ratio_amount(const rbc_catalog *catalog, const rbc_ratio *ratio, bool is_weighted,
                      int32_t component, rbc_number *out);

/* Likewise for the row of a share. */
rbc_number rbc_share_amount(rbc_row_label label, rbc_number share, int32_t component);

/* These make the rows for rbc_editor_copy(). `grain` is NULL, or says per component how many counts
 * of the model make one unit. */
rbc_status rbc_ratio_rows(const rbc_demand *demand, const int64_t *grain, rbc_arena *arena,
                          rbc_added_rows *added, rbc_error *err);
rbc_status rbc_share_rows(const rbc_catalog *catalog, const rbc_share *shares, rbc_arena *arena,
                          rbc_added_rows *added, rbc_error *err);

static inline bool rbc_is_blend_row(rbc_row_label label)
{
    return label.kind == RBC_ROW_RATIO || label.kind == RBC_ROW_MIN_SHARE ||
           label.kind == RBC_ROW_MAX_SHARE;
}

/* Such as `protein/kg`. */
void rbc_write_ratio_name(rbc_text *out, const rbc_catalog *catalog, const rbc_ratio *ratio);

/* "%" for a ratio of a resource that is in that unit, and else "". */
const char *rbc_ratio_unit(const rbc_catalog *catalog, int32_t resource);

/* Such as `protein/kg is at least 20%`, or `bran is at most 5% of all units`. */
void rbc_write_blend_row(rbc_text *out, const rbc_demand *demand, const rbc_share *shares,
                         rbc_row_label label);

#endif

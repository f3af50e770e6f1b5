/* Notes on a need or limit that changes nothing because of its sign, and so was likely a slip. */
#ifndef RBC_IO_TABLE_SIGN_NOTES_H
#define RBC_IO_TABLE_SIGN_NOTES_H

#include "rbc/io/source.h"
#include "rbc/model/demand.h"

/* All zeros is safe to clear. */
typedef struct {
    rbc_side *idle; /* per resource: AT_LEAST if nothing consumes it, AT_MOST if nothing provides */
    bool *is_noted;
    int32_t watched; /* the resources to look at: all of them, or none once enough is said */
    int32_t written;
} rbc_sign_notes;

rbc_status rbc_sign_notes_init(rbc_sign_notes *signs, const rbc_catalog *catalog, rbc_error *err);
void rbc_sign_notes_clear(rbc_sign_notes *signs);

/* Whether that side of the resource has such a sign that, as given, it can only have been meant the
 * other way. `why` then says so. */
bool rbc_sign_is_slip(const rbc_sign_notes *signs, const rbc_demand *demand, int32_t resource,
                      rbc_side side, rbc_error *why);

/* Whether the demand has a supply of something that is consumed, and so knows what a minus means.
 */
bool rbc_has_real_supply(const rbc_sign_notes *signs, const rbc_demand *demand);

/* Writes at most one note for a resource, however many demands it is shown. */
void rbc_sign_notes_check(rbc_sign_notes *signs, const rbc_demand *demand, const rbc_notes *notes);

#endif

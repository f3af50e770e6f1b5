/* A resource as a demand, a limit or an item asks for it: under which name, and in which unit. */
#ifndef RBC_IO_TABLE_ASKED_H
#define RBC_IO_TABLE_ASKED_H

#include "rbc/base/names.h"
#include "rbc/io/cell/quantity.h"
#include "rbc/model/demand.h"

/* Finds names that differ in their unit alone, as `RAM (GiB)` and `ram_mib`. Starts as zeros. */
typedef struct {
    rbc_names stems;
    int32_t *numbers; /* per stem: of its name, or -1 if several have it */
    size_t room;
    int32_t indexed; /* names so far */
} rbc_stem_index;

void rbc_stem_index_clear(rbc_stem_index *index);

/* Sets `*number` to that of the name in `names`, which may only have grown since, or to -1. */
rbc_status rbc_stem_index_find(rbc_stem_index *index, const rbc_names *names, const char *name,
                               int32_t *number, rbc_error *err);

typedef struct {
    int32_t resource; /* or -1 */
    bool is_ratio;    /* of that to the next */
    int32_t per;
    rbc_side side;
    char unit[RBC_UNIT_ROOM];      /* of its plain numbers; "" for the catalogue's */
    bool needs_unit;               /* a plain number could be in any of several */
    bool is_label;                 /* `unit` labels the numbers, and may be the catalogue's too */
    bool has_converted, has_plain; /* among its amounts so far */
} rbc_asked;

/* The resource whose very name that is, but for letter case and the like and a sign; or -1. */
int32_t rbc_resource_named(const rbc_catalog *catalog, const char *heading, rbc_side *side);

/* For a heading such as `disk`, `disk (TB)`, `sodium<=` or `protein/kg`. With no sign, the side is
 * RBC_AT_LEAST.
 */
rbc_status rbc_asked_find(const rbc_catalog *catalog, rbc_stem_index *index, const char *heading,
                          rbc_asked *out, rbc_error *err);
rbc_asked rbc_asked_for(const rbc_catalog *catalog, int32_t resource);

/* For a name in code or JSON, which has no sign or unit. */
rbc_status rbc_asked_match(const rbc_catalog *catalog, const char *name, rbc_side side,
                           rbc_asked *out, rbc_error *err);

/* Whether the heading, but for a sign, is that of a ratio. */
bool rbc_names_a_ratio(const rbc_catalog *catalog, const char *heading);

/* Gives the demand that side of the resource or ratio. A NULL `amount` lifts an upper limit. */
rbc_status rbc_asked_state(const rbc_asked *asked, const rbc_number *amount, rbc_demand *demand,
                           rbc_error *err);

/* The error for a heading that is no resource. */
rbc_status rbc_refuse_unknown(const rbc_catalog *catalog, const char *heading, rbc_error *err);

/* The resource's unit, or "". */
void rbc_resource_unit(const rbc_catalog *catalog, int32_t resource, char unit[RBC_UNIT_ROOM]);

/* Whether a plain number means just that, as nearly always. */
static inline bool rbc_asked_is_plain(const rbc_asked *asked)
{
    return asked->unit[0] == '\0' && !asked->needs_unit && !asked->has_converted;
}

/* Puts an amount, which was written as `text`, in the catalogue's unit. `kilobyte` is as in
 * rbc_read_options. A message gives no place. */
rbc_status rbc_asked_convert(const rbc_catalog *catalog, rbc_asked *asked, const char *text,
                             const rbc_quantity *quantity, int kilobyte, rbc_number *out,
                             rbc_error *err);

/* Likewise for text that stands in no table. Only an ambiguous one is read by `mark`. */
rbc_status rbc_asked_read(const rbc_catalog *catalog, rbc_asked *asked, const char *text,
                          rbc_decimal mark, int kilobyte, rbc_number *out, rbc_error *err);

#endif

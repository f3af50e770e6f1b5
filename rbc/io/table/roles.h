/* Which column of a catalogue is which: by --column, or else by its heading. */
#ifndef RBC_IO_TABLE_ROLES_H
#define RBC_IO_TABLE_ROLES_H

#include "rbc/io/table/faults.h"
#include "rbc/io/table/heading.h"
#include "rbc/io/table/table.h"

typedef enum {
    RBC_COLUMN_ORDINARY, /* a resource, or text */
    RBC_COLUMN_RESERVED,
    RBC_COLUMN_TIER,
    RBC_COLUMN_SKIPPED,    /* by --column: it is text, whatever it holds */
    RBC_COLUMN_ROW_NUMBERS /* under an empty first heading */
} rbc_column_use;

typedef struct {
    int32_t column;
    int64_t from;
} rbc_tier_column;

typedef struct {
    rbc_column_use *uses;                /* per column */
    int32_t reserved[RBC_HEADING_BREAK]; /* the column in each role, or -1 */
    int32_t *names;                      /* the columns that are joined into the name */
    int32_t name_count;
    rbc_tier_column *tiers; /* without a price column, a row's first tier is its price */
    int32_t tier_count;
} rbc_roles;

/* For rbc_headings; the context is the rbc_read_options. */
bool rbc_is_catalog_heading(const void *context, const char *heading);

/* The heading in `ROLE=HEADING`, or NULL for another role. */
const char *rbc_heading_for(const char *choice, const char *role);

/* Faults of the header go to `faults`. `found` is set for each of options->columns that this table
 * has. Needs clearing even if it fails. */
rbc_status rbc_roles_init(rbc_roles *roles, rbc_table *table, const rbc_read_options *options,
                          bool *found, rbc_faults *faults, rbc_error *err);
void rbc_roles_clear(rbc_roles *roles);

/* The cell of the current row, or "" if no column has that role. */
static inline const char *rbc_cell_in_role(const rbc_roles *roles, const rbc_table *table,
                                           rbc_heading_role role)
{
    return roles->reserved[role] < 0 ? "" : table->cells[roles->reserved[role]];
}

#endif

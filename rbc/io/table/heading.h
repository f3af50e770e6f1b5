/* What the headings of a catalogue or demands table mean. */
#ifndef RBC_IO_TABLE_HEADING_H
#define RBC_IO_TABLE_HEADING_H

#include <stdbool.h>

typedef enum {
    RBC_HEADING_NAME,
    RBC_HEADING_PRICE,
    RBC_HEADING_MIN,
    RBC_HEADING_MAX,
    RBC_HEADING_SETUP,
    RBC_HEADING_PACK,
    RBC_HEADING_MIN_ORDER,
    RBC_HEADING_REQUIRES,
    RBC_HEADING_EXCLUDES,
    RBC_HEADING_BREAK, /* price@N, of which there may be several */
    RBC_HEADING_OTHER
} rbc_heading_role;

typedef struct {
    rbc_heading_role role;
    int rank; /* 0 for a reserved word; an alias has the role only if no lower rank claims it */
} rbc_heading;

rbc_heading rbc_heading_of(const char *text);

/* The reserved word that an ordinary heading may have been meant as, or NULL. */
const char *rbc_heading_lookalike(const char *text);

/* But for letter case, and a space, underscore or line break in place of another. */
bool rbc_is_same_heading(const char *a, const char *b);

/* Such as `Part number` or `SKU`, which is the name where no other column is. */
bool rbc_is_part_number(const char *text);

/* Such as `In stock`, which may be the seller's or the buyer's. */
bool rbc_names_a_stock(const char *text);

/* Whether a row of that name may be the sum of the others. */
bool rbc_names_a_total(const char *name);

#endif

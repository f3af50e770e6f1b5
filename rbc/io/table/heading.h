/* What a column is for, and what the words of its heading say of that. */
#ifndef RBC_IO_TABLE_HEADING_H
#define RBC_IO_TABLE_HEADING_H

#include "rbc/model/demand.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    RBC_ROLE_NAME,
    RBC_ROLE_PRICE,
    RBC_ROLE_MIN,
    RBC_ROLE_MAX,
    RBC_ROLE_SETUP,
    RBC_ROLE_PACK,
    RBC_ROLE_MIN_ORDER,
    RBC_ROLE_OWN,
    RBC_ROLE_DIVISIBLE,
    RBC_ROLE_REQUIRES,
    RBC_ROLE_EXCLUDES,
    RBC_ROLE_CURRENCY,
    RBC_ROLE_PER, /* what the price is per: 100, or a month */
    RBC_ROLE_PROVIDES,
    RBC_ROLE_AMOUNT,
    RBC_ROLE_UNIT,
    RBC_ROLE_NEED,
    RBC_ROLE_COUNT,
    RBC_ROLE_DEMAND,
    /* Several columns may have one of the rest. */
    RBC_ROLE_TIER,
    RBC_ROLE_MATCH,
    RBC_ROLE_RESOURCE,
    RBC_ROLE_SKIP,
    RBC_ROLE_IGNORED, /* it is not even kept as text */
    RBC_ROLE_NONE
} rbc_role;

typedef unsigned rbc_role_set;
#define RBC_ROLE(name) (1U << RBC_ROLE_##name)
#define RBC_ROLES_UP_TO(name) (2 * RBC_ROLE(name) - 1)

/* Those that a catalogue and a later table may both have. */
#define RBC_SHARED_ROLES (RBC_ROLE(NAME) | RBC_ROLE(MIN) | RBC_ROLE(MAX))

/* Its word in `--column ROLE=HEADING`, or NULL if it has none. */
const char *rbc_role_name(rbc_role role);

typedef struct {
    rbc_role role;
    int rank; /* 0 for a reserved word; an alias has the role only if no lower rank claims it */
} rbc_heading;

/* The rank of `SKU` and its like, which are the name where no other column is. */
enum { RBC_RANK_OF_PART_NUMBERS = 10 };
/* From this rank up, a price such as `Net price` may be the one to pay in place of any other. */
enum { RBC_RANK_OF_REDUCED_PRICES = 12 };

/* Among those roles. `price@N` is a tier. */
rbc_heading rbc_heading_of(const char *text, rbc_role_set roles);

/* Moves to the next word of a heading, and returns its length. `InStock` is two words, and a
 * bracket ends them. */
size_t rbc_find_word(const char **text);

/* What to tell the user of a catalogue's heading that may have been meant as a rule, such as
 * `Stock` or `Min qty`: the roles that it may have, apart by spaces. NULL for any other. */
const char *rbc_roles_in_doubt(const char *heading);

/* Such as `Min temp` or `protein %`, which two units together need not have twice of. */
bool rbc_may_not_add_up(const char *heading);

/* Such as `width`: a size in one direction. */
bool rbc_names_an_extent(const char *heading);

/* Such as `Part status`: whether a component is still sold. */
bool rbc_names_a_status(const char *heading);

/* Such as `grade`, under which a number is a name. */
bool rbc_names_a_kind(const char *heading);

/* Such as `Notes` or `Line`, which says nothing of what is needed or what fits. */
bool rbc_names_a_remark(const char *heading);

/* Such as `unit` or `size unit`. Returns the length of the heading that it is the unit of, which
 * is 0 if it does not say; or -1. */
int rbc_names_a_unit(const char *heading);

/* How people say which side of a resource a number is for: `sodium<=`, or `Maximum daily intake`.
 */

/* The side of a sign such as `<=` at the end of the text's first `*length` bytes, which then become
 * those of the name before it. Without one, it is RBC_NO_SIDE. */
rbc_side rbc_side_of_sign(const char *text, size_t *length);

/* The side that a row or column of that name holds, or RBC_NO_SIDE. It takes `Max per day` for a
 * limit, but not `Pro Max`. */
rbc_side rbc_side_of_label(const char *label);

/* Likewise where limits are expected, so that short names such as `ub` are safe. */
rbc_side rbc_side_of_heading(const char *heading);

/* Whether a cell where a limit may stand is one such as `NA` or `none`. */
bool rbc_says_no_limit(const char *cell);

#endif

/* How people say which side of a resource a number is for: `sodium<=`, or `Maximum daily intake`.
 */
#ifndef RBC_IO_TABLE_SIDE_H
#define RBC_IO_TABLE_SIDE_H

#include "rbc/model/demand.h"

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

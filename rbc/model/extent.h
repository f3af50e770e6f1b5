/* Extents and shares as users state them. Messages give no place: the caller adds it. */
#ifndef RBC_MODEL_EXTENT_H
#define RBC_MODEL_EXTENT_H

#include "rbc/model/catalog.h"

/* Refuses what is not from 0 to RBC_MAX_COUNT. */
rbc_status rbc_check_quantity(rbc_number quantity, rbc_error *err);

/* `term` is a word such as "max" or "--own". */
rbc_status rbc_refuse_fraction(const char *term, const char *component, rbc_number value,
                               rbc_error *err);

/* Refuses a fraction unless the component is divisible, and a pack if it is. */
rbc_status rbc_extent_check(const rbc_extent *extent, int64_t pack, const char *component,
                            rbc_error *err);

rbc_status rbc_share_from_percent(rbc_number percent, rbc_number *share, rbc_error *err);

/* Reads a quantity or, if it ends in %, a share. `share` is NULL where none may stand. */
rbc_status rbc_parse_bound(const char *text, rbc_number *quantity, rbc_number *share,
                           rbc_error *err);

/* Such as `12.5%`. Returns `text`. */
char *rbc_share_format(rbc_number share, char text[RBC_NUMBER_TEXT]);

/* The min or max as a file has it: a share, a quantity, or "" for no bound. Returns `text`. */
char *rbc_bound_format(const rbc_catalog *catalog, int32_t component, bool is_max,
                       char text[RBC_NUMBER_TEXT]);

/* Sets the marks of the components that a pattern of --divisible means; it must mean some. */
rbc_status rbc_mark_divisible(const rbc_catalog *catalog, const char *pattern, rbc_extent *extents,
                              rbc_error *err);

#endif

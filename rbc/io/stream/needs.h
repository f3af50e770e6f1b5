/* What --need says of every demand. */
#ifndef RBC_IO_STREAM_NEEDS_H
#define RBC_IO_STREAM_NEEDS_H

#include "rbc/io/table/sign_notes.h"

/* All zeros is none. */
typedef struct {
    struct rbc_need *at;
    int count;
    bool names_items;
} rbc_needs;

/* Needs clearing even if it fails. */
rbc_status rbc_needs_read(rbc_needs *needs, const rbc_catalog *catalog,
                          const rbc_read_options *options, rbc_error *err);
void rbc_needs_clear(rbc_needs *needs);

/* Refuses one that changes nothing in this demand because of its sign. */
rbc_status rbc_needs_apply(const rbc_needs *needs, const rbc_sign_notes *signs, rbc_demand *demand,
                           rbc_error *err);

#endif

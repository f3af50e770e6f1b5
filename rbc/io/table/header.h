/* Finds a table's header among the titles and remarks above it, and with it the separator. */
#ifndef RBC_IO_TABLE_HEADER_H
#define RBC_IO_TABLE_HEADER_H

#include "rbc/io/source.h"

/* Whether a cell is a heading that the caller expects. The header is the early line with the most
 * of these, and among equals the first with the most words. */
typedef struct {
    bool (*knows)(const void *context, const char *heading); /* may be NULL */
    const void *context;
} rbc_headings;

/* Looks at the first lines of `source`, and leaves it anywhere. A grid's separator is a tab. */
rbc_status rbc_find_header(rbc_source *source, rbc_headings headings, int64_t *line,
                           char *separator, rbc_error *err);

#endif

/* Rows such as `Total` and `Average`, which are no data if they agree with the rows above. */
#ifndef RBC_IO_TABLE_SUMMARY_H
#define RBC_IO_TABLE_SUMMARY_H

#include "rbc/io/table/columns.h"

typedef enum {
    RBC_NO_SUMMARY,
    RBC_SUM,
    RBC_LIKE_SUM, /* `Servers Total`, or no name at all */
    RBC_MEAN,
    RBC_LEAST,
    RBC_MOST
} rbc_summary;

/* What a row of that name may be. */
rbc_summary rbc_summary_named(const char *name);

/* The rows are tallied only once one needs it, by a twin that follows behind. Starts as zeros. */
typedef struct {
    rbc_table *behind;
    struct rbc_tally *tallies; /* per column: of all rows, and of those since the last summary */
} rbc_summaries;

void rbc_summaries_clear(rbc_summaries *summaries);

/* Whether the current row is that summary of the rows above it. Not for a pipe. */
rbc_status rbc_summaries_test(rbc_summaries *summaries, const rbc_columns *columns,
                              rbc_summary summary, bool *agrees, rbc_error *err);

#endif

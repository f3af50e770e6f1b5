/* Reads demands one at a time, in memory that does not grow with their number. */
#ifndef RBC_IO_STREAM_DEMAND_STREAM_H
#define RBC_IO_STREAM_DEMAND_STREAM_H

#include "rbc/io/source.h"
#include "rbc/model/demand.h"

typedef struct rbc_demand_stream rbc_demand_stream;

/* `path` is a table, an instance file or "-". NULL gives the demands that came with the catalogue,
 * or else the one that the options make. Each demand starts from the catalogue's limits and the
 * options' `limits`, and their `needs` have the last word. */
rbc_status rbc_demand_stream_open(const rbc_catalog *catalog, const char *path,
                                  const rbc_read_options *options, rbc_demand_stream **out,
                                  rbc_error *err);
/* Takes over `source`, on failure too. */
rbc_status rbc_demand_stream_from(const rbc_catalog *catalog, rbc_source *source,
                                  rbc_demand_stream **out, rbc_error *err);

enum { RBC_UNKNOWN_SIZE = -1 };

/* Demands that code makes. */
typedef struct {
    /* Refills `demand`. `position` counts from 0, and stays below `size`. */
    rbc_status (*next)(const void *context, int64_t position, rbc_demand *demand, rbc_error *err);
    const void *context;
    int64_t size;
} rbc_demand_supply;

rbc_status rbc_demand_stream_supplied(const rbc_catalog *catalog, rbc_demand_supply supply,
                                      rbc_demand_stream **out, rbc_error *err);

/* Owns what the stream's options point to. */
typedef struct {
    void (*release)(void *context);
    void *context;
} rbc_stream_lender;

/* The stream releases it when it is closed. */
void rbc_demand_stream_keep(rbc_demand_stream *stream, rbc_stream_lender lender);

void rbc_demand_stream_close(rbc_demand_stream *stream); /* accepts NULL */

/* Refills all of `demand`. One without a name is named by its position: "1", "2" and so on. */
rbc_status rbc_demand_stream_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                                  rbc_error *err);

/* Makes each line of a pipe a row, so that an open quote does not hold up the rows after it. */
void rbc_demand_stream_expect_faults(rbc_demand_stream *stream);

/* After rbc_demand_stream_next() has failed with `status`: whether only one demand was at fault, so
 * that the next can be read. If so, it counts as read, and `demand` has its name. */
bool rbc_demand_stream_pass_over(rbc_demand_stream *stream, rbc_status status, rbc_demand *demand);

/* How many demands it has in all, or RBC_UNKNOWN_SIZE. */
int64_t rbc_demand_stream_size(const rbc_demand_stream *stream);

/* Whether the next demand may be slow to come, so that answers should be flushed first. */
bool rbc_demand_stream_may_wait(const rbc_demand_stream *stream);

/* Where the last demand stood, for a message about it. The line is 0 if there is none. */
const char *rbc_demand_stream_file(const rbc_demand_stream *stream);
int64_t rbc_demand_stream_line(const rbc_demand_stream *stream);

/* That of its limits, or NULL. */
const char *rbc_demand_stream_other_file(const rbc_demand_stream *stream);

/* Refuses a stream for which no file and no option gave demands, or with `takes_nothing` lets it
 * give one demand, for nothing. */
rbc_status rbc_demands_require(rbc_demand_stream *stream, bool takes_nothing, rbc_error *err);

#endif

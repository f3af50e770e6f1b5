/* Reads demands one at a time, in memory that does not grow with their number. */
#ifndef RBC_IO_STREAM_DEMAND_STREAM_H
#define RBC_IO_STREAM_DEMAND_STREAM_H

#include "rbc/io/source.h"
#include "rbc/model/demand.h"

typedef struct rbc_demand_stream rbc_demand_stream;

/* `path` is a table, an instance file or "-". NULL gives the `demand_count` demands that came in
 * the catalogue's own file. */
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

/* Changes each demand on its way out of a stream. */
typedef struct {
    rbc_status (*apply)(void *context, rbc_demand *demand, rbc_error *err);
    void (*close)(void *context); /* once the stream has closed its source */
    void *context;
    const char *file; /* that it has read; or NULL */
} rbc_amendment;

/* The stream takes it over. It can have only one. */
void rbc_demand_stream_amend(rbc_demand_stream *stream, rbc_amendment amendment);

void rbc_demand_stream_close(rbc_demand_stream *stream); /* accepts NULL */

/* Each demand starts from the catalogue's own limits, if it has any. `common` takes their place. It
 * has no name, and must outlive the stream. */
void rbc_demand_stream_start_from(rbc_demand_stream *stream, const rbc_demand *common);

/* Refills all of `demand`. One without a name is named by its position: "1", "2" and so on. */
rbc_status rbc_demand_stream_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                                  rbc_error *err);

/* How many demands it has in all, or RBC_UNKNOWN_SIZE. */
int64_t rbc_demand_stream_size(const rbc_demand_stream *stream);

/* Whether the next demand may be slow to come, so that answers should be flushed first. */
bool rbc_demand_stream_may_wait(const rbc_demand_stream *stream);

/* Where the last demand stood, for a message about it. The line is 0 if there is none. */
const char *rbc_demand_stream_file(const rbc_demand_stream *stream);
int64_t rbc_demand_stream_line(const rbc_demand_stream *stream);

/* That of its amendment. */
const char *rbc_demand_stream_other_file(const rbc_demand_stream *stream);

#endif

/* Streams of demands, for the work that takes them. */
#ifndef RBC_ENGINE_API_DEMANDS_H
#define RBC_ENGINE_API_DEMANDS_H

#include "engine/api/watch.h"
#include "engine/library/demand_list.h"
#include "rbc/io/stream/demand_stream.h"

/* Puts the place of a demand before a message about it. `line` is the one that it came from. */
void rbc_demands_name_place(const rbc_demand_stream *stream, const rbc_demand *demand, int64_t line,
                            rbc_error *err);

/* Adds the rest of a stream, which may be NULL, to the list. */
rbc_status rbc_demands_collect(const rbc_catalog *catalog, rbc_demand_stream *stream,
                               rbc_watch *watch, rbc_demand_list *list, rbc_error *err);

#endif

/* Writes the tree of one demand's search: as DOT for Graphviz, or as a JSON object for each node.
 */
#ifndef RBC_ENGINE_SOLVE_TRACE_H
#define RBC_ENGINE_SOLVE_TRACE_H

#include "engine/solve/posed.h"
#include "rbc/io/atomic_file.h"

typedef struct rbc_trace rbc_trace;

/* The end of `path` chooses the format. `tracer` is for the task. Close it even on failure. */
rbc_status rbc_trace_open(const char *path, const rbc_posed *posed, rbc_tracer *tracer,
                          rbc_trace **out, rbc_error *err);

/* Adds the posed answer, and puts the file in place, though over another only with `replace`. */
rbc_status rbc_trace_commit(rbc_trace *trace, bool replace, const rbc_notes *notes, rbc_error *err);
void rbc_trace_close(rbc_trace *trace); /* accepts NULL */

#endif

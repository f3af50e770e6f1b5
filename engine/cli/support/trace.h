/* Writes the tree of one demand's search: as DOT for Graphviz, or as a JSON object for each node.
 */
#ifndef RBC_ENGINE_CLI_SUPPORT_TRACE_H
#define RBC_ENGINE_CLI_SUPPORT_TRACE_H

#include "engine/api/solver.h"
#include "engine/cli/support/cli.h"

typedef struct cli_trace cli_trace;

/* The end of `path` chooses the format. Close it even on failure. */
cli_exit cli_trace_open(const char *path, cli_trace **out);

/* Puts the file in place if `keep` is set. Accepts NULL. */
cli_exit cli_trace_close(cli_trace *trace, bool keep);

/* As rbc_solve(). */
rbc_status cli_trace_solve(cli_trace *trace, rbc_solver *solver, const rbc_demand *demand,
                           rbc_result **out, rbc_error *err);

#endif

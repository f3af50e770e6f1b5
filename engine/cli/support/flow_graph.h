/* What each component of a configuration provides to which, in Graphviz's DOT. */
#ifndef RBC_ENGINE_CLI_SUPPORT_FLOW_GRAPH_H
#define RBC_ENGINE_CLI_SUPPORT_FLOW_GRAPH_H

#include "engine/cli/support/report.h"

/* Adds one whole graph. */
rbc_status cli_add_flow_graph(const cli_turn *turn, const char *name, const rbc_result *result,
                              rbc_error *err);

#endif

/* The operands INPUT [DEMANDS], for commands that go over the demands more than once. */
#ifndef RBC_ENGINE_CLI_SUPPORT_WORKLOAD_LIST_H
#define RBC_ENGINE_CLI_SUPPORT_WORKLOAD_LIST_H

#include "engine/cli/support/workload.h"
#include "engine/library/demand_list.h"

/* Reads the inputs, and hands them to `use`. There may be no demands. */
cli_exit cli_with_inputs(const cli_arguments *arguments,
                         cli_exit (*use)(const cli_arguments *arguments, const rbc_catalog *catalog,
                                         rbc_demand_list *demands));

#endif

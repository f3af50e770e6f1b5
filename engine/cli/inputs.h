/* The operands INPUT [DEMANDS], for commands that go over the demands more than once. */
#ifndef RBC_CLI_INPUTS_H
#define RBC_CLI_INPUTS_H

#include "engine/cli/workload.h"
#include "engine/demand_list.h"

/* Reads the inputs, and hands them to `use`. There may be no demands. */
cli_exit cli_with_inputs(const cli_arguments *arguments,
                         cli_exit (*use)(const cli_arguments *arguments, const rbc_catalog *catalog,
                                         rbc_demand_list *demands));

#endif

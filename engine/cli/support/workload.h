/* The catalogue and the demands that a command names: INPUT [DEMANDS] and the options on them. */
#ifndef RBC_ENGINE_CLI_SUPPORT_WORKLOAD_H
#define RBC_ENGINE_CLI_SUPPORT_WORKLOAD_H

#include "engine/cli/support/cli.h"

typedef struct {
    const cli_arguments *arguments;
    rbc_catalog *catalog;
    rbc_demand_stream *stream;
} cli_workload;

/* With the items of --items, if that is given. */
rbc_status cli_read_catalog(const cli_arguments *arguments, const char *path, rbc_catalog **out,
                            rbc_error *err);

/* Runs `use` on the workload, if that can be read. */
cli_exit cli_with_workload(const cli_arguments *arguments, cli_exit (*use)(cli_workload *workload));

/* A solver with the command's options, and any library. The caller frees both, even on failure. */
rbc_status cli_open_solver(const cli_workload *workload, rbc_solver **solver, rbc_library **library,
                           rbc_error *err);

#endif

/* The catalogue and the demands that a command names: INPUT [DEMANDS] and the options on them. */
#ifndef RBC_ENGINE_CLI_SUPPORT_WORKLOAD_H
#define RBC_ENGINE_CLI_SUPPORT_WORKLOAD_H

#include "engine/cli/support/cli.h"

typedef struct {
    const cli_arguments *arguments;
    rbc_catalog *catalog;
    rbc_demand_stream *stream;
    rbc_demand *nothing; /* see cli_workload_ask_nothing() */
} cli_workload;

/* With the items of --items, if that is given. */
rbc_status cli_read_catalog(const cli_arguments *arguments, const char *path, rbc_catalog **out,
                            rbc_error *err);

/* Runs `use` on the workload, if that can be read. */
cli_exit cli_with_workload(const cli_arguments *arguments, cli_exit (*use)(cli_workload *workload));

/* Refuses a workload whose files and options name no demand. */
cli_exit cli_workload_require_demands(const cli_workload *workload);
/* Gives such a workload one demand, for nothing. */
cli_exit cli_workload_ask_nothing(cli_workload *workload);

/* A solver with each of the solver options on the command line. */
rbc_status cli_new_solver(const cli_arguments *arguments, const rbc_catalog *catalog,
                          rbc_solver **out, rbc_error *err);

/* Opens the file of --library. */
rbc_status cli_open_library(const cli_workload *workload, rbc_library **out, rbc_error *err);

#endif

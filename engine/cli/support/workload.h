/* The catalogue and the demands that a command names: INPUT [DEMANDS], --limits and --need. */
#ifndef RBC_ENGINE_CLI_SUPPORT_WORKLOAD_H
#define RBC_ENGINE_CLI_SUPPORT_WORKLOAD_H

#include "engine/cli/support/cli.h"
#include "engine/rbc.h"
#include "rbc/io/stream/demand_stream.h"
#include "rbc/io/stream/sign_notes.h"

typedef struct {
    int32_t resource;
    rbc_side side;
    rbc_number amount;
} cli_need;

typedef struct {
    rbc_catalog *catalog;
    rbc_demand_stream
        *stream;        /* NULL if no file has demands: then there is one, from the options */
    rbc_demand *limits; /* of --limits, or NULL; each demand starts from them */
    cli_need *needs;    /* of --need, which has the last word */
    int need_count;
    rbc_sign_notes signs;
    bool ended;
} cli_workload;

rbc_read_options cli_read_options(const cli_arguments *arguments);
rbc_retrieval cli_retrieval(const cli_arguments *arguments);

/* DEMANDS, or INPUT if --demand-sheet names its sheets; or NULL. */
const char *cli_demands_path(const cli_arguments *arguments);

/* Close it on failure too. */
cli_exit cli_workload_open(const cli_arguments *arguments, cli_workload *workload);
void cli_workload_close(cli_workload *workload);

static inline bool cli_workload_has_demands(const cli_workload *workload)
{
    return workload->stream || workload->limits || workload->need_count > 0;
}

/* Refills `demand`, which the caller made for the workload's catalogue. */
rbc_status cli_workload_next(cli_workload *workload, rbc_demand *demand, bool *found,
                             rbc_error *err);

/* A solver with each of the solver options on the command line. */
rbc_status cli_new_solver(const cli_arguments *arguments, const rbc_catalog *catalog,
                          rbc_solver **out, rbc_error *err);

#endif

/* Runs a batch that prints its answers, and counts their outcomes. */
#ifndef RBC_ENGINE_CLI_SUPPORT_BATCH_H
#define RBC_ENGINE_CLI_SUPPORT_BATCH_H

#include "engine/cli/support/workload.h"

typedef struct {
    int64_t demands, outcomes[RBC_UNBOUNDED + 1], verdicts[RBC_VERDICT_REFUTES + 1];
    cli_exit code;
} cli_tally;

/* One demand's turn on one thread. */
typedef struct {
    rbc_solver *solver;
    const rbc_demand *demand;
    bool first; /* of the stream */
    bool alone; /* the stream is known to hold no other */
    rbc_text *out;
    cli_tally *tally;
} cli_turn;

typedef struct {
    cli_workload *workload;
    /* Written before the first answer, once the options have proved sound. */
    const char *heading;
    rbc_text *gathered;   /* if not NULL, the answers are added to it and not written */
    rbc_library *library; /* or NULL */
    rbc_status (*answer)(void *context, const cli_turn *turn, rbc_error *err); /* on any thread */
    void *context;
} cli_batch;

/* An error ends the run after the answers before it. Returns the worst code of the run. */
cli_exit cli_batch_run(const cli_batch *batch, cli_tally *tally);

/* Counts a result's outcome and verdict, and the exit code that they call for. */
void cli_tally_add(cli_tally *tally, const rbc_result *result);

#endif

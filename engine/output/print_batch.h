/* Solves a stream of demands, and prints the answers as they come. */
#ifndef RBC_ENGINE_OUTPUT_PRINT_BATCH_H
#define RBC_ENGINE_OUTPUT_PRINT_BATCH_H

#include "engine/report/print.h"

/* With the option "have", the outcomes are those of the given configuration. */
typedef struct {
    int64_t demands, outcomes[RBC_BAD_DEMAND + 1], verdicts[RBC_VERDICT_REFUTES + 1];
} rbc_batch_tally;

/* The solver's notes and these callbacks come on any thread. The last three are as in rbc_batch. */
typedef struct {
    rbc_solver *solver;
    rbc_demand_stream *demands;
    int threads;
    rbc_output_format format;
    /* Writes the text and empties it, one call at a time. False ends the run with RBC_STOPPED. */
    bool (*write)(rbc_text *text, bool flush);
    void (*abandon)(void);
    void (*progress)(void *context, int64_t answered, const char *slow);
    bool (*cancelled)(void *context);
} rbc_print_job;

/* An error ends the run after the answers before it, which `tally` counts. */
rbc_status rbc_print_batch(const rbc_print_job *job, rbc_batch_tally *tally, rbc_error *err);

#endif

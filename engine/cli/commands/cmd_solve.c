/* rbc solve and check */
#include "engine/cli/support/cli.h"
#include "engine/output/print_batch.h"

static bool write_answers(rbc_text *text, bool flush)
{
    return cli_write(text) && (!flush || cli_flush());
}

static void show_progress(void *context, int64_t answered, const char *slow)
{
    (void)context;
    cli_progress("%lld answered%s", (long long)answered, slow);
}

static cli_exit exit_code_of(const rbc_batch_tally *tally)
{
    if (tally->verdicts[RBC_VERDICT_REFUTES] > 0)
        return CLI_SELF_CHECK;
    if (tally->outcomes[RBC_BAD_DEMAND] > 0)
        return CLI_BAD_INPUT;
    if (tally->outcomes[RBC_UNKNOWN] > 0)
        return CLI_UNKNOWN;
    bool has_failed = tally->outcomes[RBC_INFEASIBLE] > 0 || tally->outcomes[RBC_UNBOUNDED] > 0 ||
                      tally->outcomes[RBC_SHORT] > 0;
    return has_failed ? CLI_INFEASIBLE : CLI_SUCCESS;
}

static cli_exit answer_all(const cli_workload *workload, rbc_solver *solver)
{
    const cli_arguments *arguments = workload->arguments;
    rbc_print_job job = {.solver = solver,
                         .demands = workload->stream,
                         .threads = rbc_options_threads(&arguments->options),
                         .format = arguments->format,
                         .write = write_answers,
                         .abandon = cli_abandon,
                         .progress = show_progress,
                         .cancelled = cli_interrupted};
    rbc_batch_tally tally;
    rbc_error err;
    rbc_status status = rbc_print_batch(&job, &tally, &err);
    if (status == RBC_OK && tally.outcomes[RBC_BAD_DEMAND] > 0)
        cli_keep_output();
    /* A failed write is reported when the command ends. */
    return cli_worse(exit_code_of(&tally),
                     status == RBC_STOPPED ? CLI_BAD_INPUT : cli_report(status, &err));
}

static cli_exit solve(const cli_workload *workload)
{
    rbc_error err;
    rbc_solver *solver;
    rbc_library *library;
    cli_exit code = cli_report(cli_open_solver(workload, &solver, &library, &err), &err);
    if (code == CLI_SUCCESS)
        code = answer_all(workload, solver);
    rbc_solver_free(solver);
    if (library)
        code = cli_worse(
            code, cli_report(rbc_library_save(library, &workload->arguments->options, &err), &err));
    rbc_library_free(library);
    return code;
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", .help = "take advice from this case library",
     RBC_FIELD(library)},
    {"learn", RBC_OPTION_SWITCH, .help = "also add each answer to it, and create it if need be",
     RBC_FIELD(learn)},
    {"format", RBC_OPTION_CHOICE, "text|csv|json|order|dot|html",
     .help = "how to print results; FILE.xlsx gets the order as a workbook", .initial = "text",
     RBC_FIELD(format)},
    {0},
};

const cli_command cli_solve = {
    .name = "solve",
    .operands = "INPUT [DEMANDS]",
    .summary = "find the cheapest configuration for each demand",
    .details = "INPUT is a catalogue in CSV or XLSX, a JSON instance file, or an MPS or LP model.\n"
               "DEMANDS has a row for each demand; '-' answers standard input row by row.\n"
               "Options that name a resource or a component may be given several times.\n",
    .options = options,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_NEED | RBC_GROUP_SEARCH | RBC_GROUP_WHAT_IF |
              RBC_GROUP_QUESTION | RBC_GROUP_OUTPUT | RBC_GROUP_SHEETS | RBC_GROUP_READING |
              RBC_GROUP_THREADS,
    .formats = RBC_ALL_FORMATS,
    .use = solve,
};

const cli_command cli_check = {
    .name = "check",
    .operands = "INPUT [DEMANDS]",
    .summary = "say whether a configuration is valid, and how far it is from the best",
    .details = "Give --have once for each component. Every shortage and broken rule is listed.\n"
               "With no demand, it checks that the components provide what they consume.\n",
    .formats = RBC_NAMED_FORMATS,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_CHECK | RBC_GROUP_NEED | RBC_GROUP_SEARCH |
              RBC_GROUP_WHAT_IF | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_SHEETS |
              RBC_GROUP_READING | RBC_GROUP_THREADS,
    .use = solve,
};

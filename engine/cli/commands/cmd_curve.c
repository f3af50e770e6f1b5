/* rbc curve */
#include "engine/cli/support/cli.h"

/* The file's name with its folder's, since many a catalogue is called catalog.csv. */
static const char *catalog_name(const char *path)
{
    if (strcmp(path, "-") == 0)
        return "standard input";
    const char *folder = path, *file = path;
    for (const char *slash = path; (slash = strchr(slash, '/')); file = ++slash)
        folder = file;
    return folder;
}

static cli_exit measure(const cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    const rbc_options *options = &arguments->options;
    rbc_error err;
    rbc_report *scores, *attempts = NULL;
    rbc_status status = rbc_curve_measure(workload->catalog, workload->stream, options,
                                          catalog_name(arguments->operands[0]), cli_plot(), &scores,
                                          options->per_demand ? &attempts : NULL, &err);
    bool is_refuted = status == RBC_OK && rbc_report_number(scores, 0, "refuted") > 0;
    cli_exit code = cli_conclude(arguments, status, attempts ? attempts : scores, &err);
    if (attempts)
        rbc_report_free(scores);
    return is_refuted ? CLI_SELF_CHECK : code;
}

const cli_command cli_curve = {
    .name = "curve",
    .operands = "INPUT [DEMANDS]",
    .summary = "measure what a library gains, by its size and by steps or time",
    .details =
        "Test on demands that did not build the library. Each optimum is proved, and checked with\n"
        "GLPK. Size 0 is the search with no library. The cost ratio leaves out a row's unanswered\n"
        "demands, so compare rows by the gap, in which no answer is 100%, or by the common ratio,\n"
        "which is over the demands that every row answered. With several methods or orders, each\n"
        "row also has its gap less that of the first, and the p-value of a paired t-test.\n",
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_WHAT_IF | RBC_GROUP_CURVE | RBC_GROUP_ATTEMPTS |
              RBC_GROUP_RETRIEVAL | RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT |
              RBC_GROUP_SHEETS | RBC_GROUP_READING | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .use = measure,
};

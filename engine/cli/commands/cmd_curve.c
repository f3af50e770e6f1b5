/* rbc curve */
#include "engine/cli/support/print_report.h"
#include "engine/cli/support/score_table.h"
#include "engine/cli/support/workload.h"

static void print_curve(const cli_arguments *arguments, const rbc_report *scores,
                        const rbc_report *attempts)
{
    cli_column budget = {cli_given(arguments, "times") ? "time" : "steps", NULL};
    const cli_column score_columns[] = {
        {"method", NULL},
        {"size", "cases"},
        budget,
        {"demands", NULL},
        CLI_SCORE_COLUMNS,
        {"unproved", NULL},
        {"unconfirmed", NULL},
        {"gap", NULL},
        {"common_ratio", "common ratio"},
        {"common", "of"},
        {0},
    };
    const cli_column attempt_columns[] = {
        {"method", NULL},
        {"size", "cases"},
        budget,
        {"repeat", NULL},
        {"fold", NULL},
        {"demand", NULL},
        {"status", NULL},
        {"cost", NULL},
        {"optimum", NULL},
        {"proved", NULL},
        {"ratio", NULL},
        {"gap", NULL},
        {"seconds", NULL},
        {0},
    };
    cli_table table = {.columns = attempts ? attempt_columns : score_columns};
    cli_print_report(attempts ? attempts : scores, table, cli_table_measure,
                     cli_chosen_format(arguments));
}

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

static cli_exit measure(cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    cli_file plot;
    cli_exit code = cli_plot_open(arguments, &plot);
    if (code != CLI_SUCCESS)
        return code;
    rbc_error err;
    rbc_report *scores, *attempts = NULL;
    rbc_status status =
        rbc_curve_measure(workload->catalog, workload->stream, &arguments->options,
                          catalog_name(arguments->operands[0]), plot.stream, &scores,
                          cli_given(arguments, "per-demand") ? &attempts : NULL, &err);
    code = cli_report(status, &err);
    if (status == RBC_OK) {
        print_curve(arguments, scores, attempts);
        code = rbc_report_number(scores, 0, "refuted") > 0 ? CLI_SELF_CHECK : CLI_SUCCESS;
    }
    rbc_report_free(scores);
    rbc_report_free(attempts);
    return cli_worse(code, cli_file_close(&plot, status == RBC_OK));
}

static cli_exit run(const cli_arguments *arguments)
{
    return cli_with_workload(arguments, measure);
}

const cli_command cli_curve = {
    .name = "curve",
    .operands = "INPUT [DEMANDS]",
    .summary = "measure what a library gains, by its size and by steps or time",
    .details =
        "Test on demands that did not build the library. Each optimum is proved, and checked with\n"
        "GLPK. Size 0 is the search with no library. The cost ratio leaves out a row's unanswered\n"
        "demands, so compare rows by the gap, in which no answer is 100%, or by the common ratio,\n"
        "which is over the demands that every row answered.\n",
    .groups = RBC_GROUP_CURVE | RBC_GROUP_ATTEMPTS | RBC_GROUP_ORDER | RBC_GROUP_RETRIEVAL |
              RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_SHEETS |
              RBC_GROUP_READING | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .run = run,
};

/* rbc library prune */
#include "engine/cli/support/result_table.h"
#include "engine/cli/support/workload.h"
#include "engine/library/prune.h"

static cli_exit prune(const cli_arguments *arguments, const rbc_catalog *catalog)
{
    static const cli_column columns[] = {
        {"cases", "cases in the library"}, {"dropped", "cases dropped"}, {0}};
    rbc_prune_options options = {cli_text(arguments, "library"),
                                 cli_integer(arguments, "size"),
                                 {RBC_NEVER, cli_interrupted, NULL},
                                 cli_notes};
    rbc_error err;
    rbc_prune_report report;
    rbc_status status = rbc_library_prune(catalog, &options, &report, &err);
    if (status == RBC_OK && report.is_saved) {
        cli_table table = {.columns = columns, .sideways = true};
        cli_table_integer(&table, report.kept);
        cli_table_integer(&table, report.dropped);
        cli_table_print(&table, cli_chosen_format(arguments));
    } else if (status == RBC_OK) {
        cli_note("interrupted: the library is as it was");
    }
    return cli_report(status, &err);
}

static cli_exit run(const cli_arguments *arguments)
{
    cli_workload workload;
    cli_exit code = cli_workload_open(arguments, &workload);
    if (code == CLI_SUCCESS)
        code = prune(arguments, workload.catalog);
    cli_workload_close(&workload);
    return code;
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to prune", .required = true},
    {"size", RBC_OPTION_INTEGER, "S", "how many cases to keep", .min = 0, .required = true},
    {0},
};

const cli_command cli_library_prune = {
    .name = "library prune",
    .operands = "INPUT",
    .summary = "keep the most useful cases, and shrink the file",
    .details =
        "It keeps the cases that best predict the rankings and costs of those around them.\n"
        "Solved demands and training stay, so `rbc library refresh` brings all cases back.\n",
    .options = options,
    .groups = RBC_GROUP_FORMAT | RBC_GROUP_READING,
    .run = run,
};

/* rbc convert */
#include "engine/api/convert.h"

#include "engine/cli/support/workload.h"

static rbc_status supply(void *workload, rbc_demand *demand, bool *found, rbc_error *err)
{
    *found = false;
    return cli_workload_has_demands(workload) ? cli_workload_next(workload, demand, found, err)
                                              : RBC_OK;
}

static cli_exit run(const cli_arguments *arguments)
{
    rbc_conversion conversion = {.input = arguments->operands[0],
                                 .demands = cli_demands_path(arguments),
                                 .limit_table = cli_text(arguments, "limits"),
                                 .output = cli_text(arguments, "output"),
                                 .reading = cli_read_options(arguments),
                                 .limits = {.deadline = RBC_NEVER, .cancelled = cli_interrupted}};
    rbc_error err;
    cli_workload workload;
    cli_exit code = cli_workload_open(arguments, &workload);
    if (code == CLI_SUCCESS)
        code = cli_report(
            rbc_convert_problem(&conversion, workload.catalog, supply, &workload, &err), &err);
    cli_workload_close(&workload);
    return code;
}

static const rbc_option options[] = {
    {"output", RBC_OPTION_OUTPUT, "FILE", .help = "FILE.json, FILE.csv, FILE.mps or FILE.lp",
     .required = true},
    {0},
};

const cli_command cli_convert = {
    .name = "convert",
    .operands = "INPUT [DEMANDS]",
    .summary = "write a problem in another format, or for another solver",
    .details = "Beside FILE.csv, the demands go to FILE-demands.csv. An MPS or LP file holds one\n"
               "demand, with the rules made linear; several make FILE-1.mps, FILE-2.mps, ...\n",
    .options = options,
    .groups = RBC_GROUP_NEED | RBC_GROUP_SHEETS | RBC_GROUP_READING,
    .run = run,
};

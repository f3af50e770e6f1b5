/* rbc convert */
#include "engine/cli/support/cli.h"

static cli_exit convert(const cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    rbc_error err;
    return cli_report(rbc_catalog_write(workload->catalog, workload->stream,
                                        arguments->options.output, &arguments->options, &err),
                      &err);
}

static const rbc_option options[] = {
    {"output", RBC_OPTION_OUTPUT, "FILE", .help = "FILE.json, FILE.csv, FILE.mps or FILE.lp",
     .required = true, RBC_FIELD(output)},
    {0},
};

const cli_command cli_convert = {
    .name = "convert",
    .operands = "INPUT [DEMANDS]",
    .summary = "write a problem in another format, or for another solver",
    .details = "Beside FILE.csv, the demands go to FILE-demands.csv. An MPS or LP file holds one\n"
               "demand, with the rules made linear; several make FILE-1.mps, FILE-2.mps, ...\n",
    .options = options,
    .groups = RBC_GROUP_NEED | RBC_GROUP_WHAT_IF | RBC_GROUP_SHEETS | RBC_GROUP_READING,
    .use = convert,
};

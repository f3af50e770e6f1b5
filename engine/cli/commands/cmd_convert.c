/* rbc convert */
#include "engine/api/convert.h"

#include "engine/cli/support/workload.h"

static cli_exit run(const cli_arguments *arguments)
{
    rbc_conversion conversion = {.input = arguments->operands[0],
                                 .demands = arguments->operands[1],
                                 .output = cli_text(arguments, "output"),
                                 .reading = cli_read_options(arguments),
                                 .limits = {.deadline = RBC_NEVER, .cancelled = cli_interrupted}};
    rbc_error err;
    return cli_report(rbc_convert(&conversion, &err), &err);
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
    .groups = RBC_GROUP_READING,
    .run = run,
};

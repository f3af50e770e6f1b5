/* rbc generate */
#include "engine/cli/support/cli.h"

#include <signal.h>

static cli_exit generate(const cli_arguments *arguments)
{
    signal(SIGPIPE, SIG_DFL); /* there is nothing to save */
    rbc_error err;
    return cli_report(rbc_generate(&arguments->options, &err), &err);
}

static const rbc_option options[] = {
    {"resources", RBC_OPTION_INTEGER, "M", "how many resources", .initial = "5", .min = 1,
     .max = RBC_MAX_RESOURCES, RBC_FIELD(resources)},
    {"components", RBC_OPTION_INTEGER, "N", "how many components", .initial = "5", .min = 1,
     .max = RBC_MAX_COMPONENTS, RBC_FIELD(components)},
    {"demands", RBC_OPTION_INTEGER, "K", "how many demands", .initial = "10", RBC_FIELD(demands)},
    {"output", RBC_OPTION_OUTPUT, "FILE", .help = "write to this file", RBC_FIELD(output)},
    {0},
};

const cli_command cli_generate = {
    .name = "generate",
    .operands = "",
    .summary = "write a random instance file",
    .details =
        "Amounts are from -1 to 3 and prices from 1 to 3, as in Brinker and Hüllermeier (2007).\n"
        "Up to 5 by 5, needs are from 1 to 5, and every demand can be met for 25 or less.\n"
        "Larger demands are made from a random configuration, so each can be met too.\n"
        "An --output that ends in .csv, .mps or .lp is written as by 'rbc convert'.\n",
    .options = options,
    .groups = RBC_GROUP_SEED,
    .run = generate,
};

/* rbc generate */
#include "engine/api/generator.h"
#include "engine/cli/support/cli.h"
#include "rbc/io/json/instance_writer.h"
#include "rbc/model/builder.h"

static cli_exit generate(const cli_arguments *arguments)
{
    rbc_error err;
    rbc_generator *generator;
    rbc_status status = rbc_generator_create((int32_t)cli_integer(arguments, "resources"),
                                             (int32_t)cli_integer(arguments, "components"),
                                             cli_integer(arguments, "seed"), &generator, &err);
    if (status != RBC_OK)
        return cli_report(status, &err);
    FILE *out = cli_output();
    rbc_instance_write_catalog(out, rbc_generator_catalog(generator));
    int64_t demands = cli_integer(arguments, "demands");
    for (int64_t k = 0; k < demands && status == RBC_OK && !ferror(out) && !cli_interrupted(NULL);
         k++) {
        const rbc_demand *demand;
        status = rbc_generator_next(generator, &demand, &err);
        if (status == RBC_OK)
            rbc_instance_write_demand(out, demand, k == 0);
    }
    rbc_instance_write_end(out);
    rbc_generator_destroy(generator);
    return cli_report(status, &err);
}

static const rbc_option options[] = {
    {"resources", RBC_OPTION_INTEGER, "M", "how many resources", .initial = "5", .min = 1,
     .max = RBC_MAX_RESOURCES},
    {"components", RBC_OPTION_INTEGER, "N", "how many components", .initial = "5", .min = 1,
     .max = RBC_MAX_COMPONENTS},
    {"demands", RBC_OPTION_INTEGER, "K", "how many demands", .initial = "10"},
    {0},
};

const cli_command cli_generate = {
    .name = "generate",
    .operands = "",
    .summary = "write a random instance file",
    .details =
        "Amounts are from -1 to 3 and prices from 1 to 3, as in Brinker and Hüllermeier (2007).\n"
        "Up to 5 by 5, needs are from 1 to 5, and every demand can be met for 25 or less.\n"
        "Larger demands are made from a random configuration, so each can be met too.\n",
    .options = options,
    .groups = RBC_GROUP_OUTPUT | RBC_GROUP_SEED,
    .run = generate,
};

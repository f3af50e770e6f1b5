/* rbc generate */
#include "engine/api/convert.h"
#include "engine/api/generator.h"
#include "engine/cli/support/cli.h"
#include "rbc/io/format.h"
#include "rbc/io/json/instance_writer.h"
#include "rbc/model/builder.h"

struct drawing {
    rbc_generator *generator;
    int64_t left; /* of the demands */
};

static rbc_status write_instance(const struct drawing *drawing, rbc_error *err)
{
    FILE *out = cli_output();
    rbc_instance_write_catalog(out, rbc_generator_catalog(drawing->generator));
    rbc_status status = RBC_OK;
    for (int64_t k = 0;
         k < drawing->left && status == RBC_OK && !ferror(out) && !cli_interrupted(NULL); k++) {
        const rbc_demand *demand;
        status = rbc_generator_next(drawing->generator, &demand, err);
        if (status == RBC_OK)
            rbc_instance_write_demand(out, demand, k == 0);
    }
    rbc_instance_write_end(out);
    return status;
}

static rbc_status draw_demand(void *context, rbc_demand *demand, bool *found, rbc_error *err)
{
    struct drawing *drawing = context;
    if (drawing->left == 0) {
        *found = false;
        return RBC_OK;
    }
    const rbc_demand *drawn;
    rbc_status status = rbc_generator_next(drawing->generator, &drawn, err);
    if (status != RBC_OK)
        return status;
    drawing->left--;
    *found = true;
    memcpy(demand->amounts, drawn->amounts,
           drawn->catalog->model.resources * sizeof *drawn->amounts);
    return rbc_demand_rename(demand, drawn->name, err);
}

static rbc_status write_problem(const char *path, struct drawing *drawing, rbc_error *err)
{
    rbc_file_format format = path ? rbc_format_of_name(path) : RBC_FILE_JSON;
    if (format == RBC_FILE_JSON || format == RBC_FILE_UNKNOWN)
        return write_instance(drawing, err);
    cli_discard_output();
    rbc_conversion conversion = {.output = path,
                                 .reading.notes = cli_notes,
                                 .limits = {.deadline = RBC_NEVER, .cancelled = cli_interrupted}};
    return rbc_convert_problem(&conversion, rbc_generator_catalog(drawing->generator), draw_demand,
                               drawing, err);
}

static cli_exit generate(const cli_arguments *arguments)
{
    rbc_error err;
    struct drawing drawing = {.left = cli_integer(arguments, "demands")};
    rbc_status status = rbc_generator_create(
        (int32_t)cli_integer(arguments, "resources"), (int32_t)cli_integer(arguments, "components"),
        cli_integer(arguments, "seed"), &drawing.generator, &err);
    if (status != RBC_OK)
        return cli_report(status, &err);
    status = write_problem(cli_text(arguments, "output"), &drawing, &err);
    rbc_generator_destroy(drawing.generator);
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
        "Larger demands are made from a random configuration, so each can be met too.\n"
        "An --output that ends in .csv, .mps or .lp is written as by 'rbc convert'.\n",
    .options = options,
    .groups = RBC_GROUP_OUTPUT | RBC_GROUP_SEED,
    .extensions = ".json .csv .mps .lp",
    .run = generate,
};

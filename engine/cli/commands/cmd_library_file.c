/* rbc library info, merge and export: what works on the file as it is. */
#include "engine/cli/support/cli.h"

static cli_exit info(const cli_arguments *arguments)
{
    const char *input = arguments->operands[1];
    if (!input && rbc_options_given(&arguments->options, "items"))
        return cli_error("--items needs the catalogue too: rbc library info FILE INPUT");
    rbc_error err;
    rbc_catalog *catalog = NULL;
    rbc_report *report = NULL;
    rbc_status status = input ? cli_read_catalog(arguments, input, &catalog, &err) : RBC_OK;
    if (status == RBC_OK)
        status = rbc_library_file_info(arguments->operands[0], catalog, &arguments->options,
                                       &report, &err);
    rbc_catalog_free(catalog);
    return cli_conclude(arguments, status, report, &err);
}

static cli_exit merge(const cli_arguments *arguments)
{
    rbc_error err;
    rbc_report *report;
    rbc_status status = rbc_library_file_merge(arguments->options.output, arguments->operands,
                                               arguments->operand_count, &report, &err);
    return cli_conclude(arguments, status, report, &err);
}

static cli_exit export(const cli_arguments *arguments)
{
    rbc_error err;
    rbc_text csv = {0};
    FILE *stream = open_memstream(&csv.bytes, &csv.length);
    if (!stream)
        return cli_error("out of memory");
    rbc_status status = rbc_library_file_export(arguments->operands[0], stream, &err);
    csv.failed = fclose(stream) != 0;
    csv.room = csv.length + 1;
    if (status == RBC_OK)
        cli_write(&csv); /* which keeps a name's control characters from a terminal */
    rbc_text_clear(&csv);
    return cli_report(status, &err);
}

const cli_command cli_library_info = {
    .name = "library info",
    .operands = "FILE [INPUT]",
    .summary = "check a library and count what it holds",
    .details = "With a catalogue, it also counts what was learnt on other editions of it.\n",
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_FORMAT | RBC_GROUP_SHEETS | RBC_GROUP_READING,
    .run = info,
};

static const rbc_option merge_options[] = {
    {"output", RBC_OPTION_INPUT, "FILE", "a new library, or one of the inputs to add to",
     .required = true, RBC_FIELD(output)},
    {0},
};

const cli_command cli_library_merge = {
    .name = "library merge",
    .operands = "FILE...",
    .summary = "join libraries of one catalogue",
    .details =
        "Of two records for one demand the better is kept. If they come from different editions\n"
        "of the catalogue, the later file's is. Training comes from the file with the most "
        "demands.\n",
    .options = merge_options,
    .groups = RBC_GROUP_FORMAT,
    .run = merge,
};

const cli_command cli_library_export = {
    .name = "library export",
    .operands = "FILE",
    .summary = "write a library's cases and demands as CSV",
    .groups = RBC_GROUP_OUTPUT,
    .formats = 1 << RBC_FORMAT_CSV,
    .run = export,
};

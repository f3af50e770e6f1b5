#include "engine/cli/support/cli.h"

static int is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static cli_exit check_standard_input(const cli_arguments *arguments)
{
    int readers =
        is_standard_input(arguments->operands[0]) + is_standard_input(arguments->operands[1]);
    if (readers > 1)
        return cli_error("standard input can hold the catalogue or the demands, but not both");
    const rbc_options *options = &arguments->options;
    for (const rbc_given_option *given = options->given;
         given < options->given + options->given_count; given++)
        if (given->row->type == RBC_OPTION_INPUT && is_standard_input(given->text) && ++readers > 1)
            return cli_error("standard input can hold the %s or another file, but not both",
                             given->row->name);
    return CLI_SUCCESS;
}

rbc_status cli_read_catalog(const cli_arguments *arguments, const char *path, rbc_catalog **out,
                            rbc_error *err)
{
    const rbc_options *options = &arguments->options;
    const char *items = arguments->options.items;
    rbc_status status = rbc_catalog_read(path, NULL, 0, options, out, err);
    if (status == RBC_OK && items) {
        rbc_catalog *plain = *out;
        status = rbc_catalog_read_items(plain, items, NULL, 0, options, out, err);
        rbc_catalog_free(plain);
    }
    return status;
}

static rbc_status read_inputs(cli_workload *workload, rbc_error *err)
{
    const cli_arguments *arguments = workload->arguments;
    cli_arguments first = *arguments; /* which only borrows */
    first.options.reading.more_tables =
        arguments->operands[1] || arguments->options.reading.demand_sheets.count > 0;
    RBC_TRY(cli_read_catalog(&first, arguments->operands[0], &workload->catalog, err));
    return rbc_demands_read(workload->catalog, arguments->operands[1], NULL, 0, &arguments->options,
                            &workload->stream, err);
}

cli_exit cli_use_workload(const cli_arguments *arguments)
{
    cli_exit code = check_standard_input(arguments);
    if (code != CLI_SUCCESS)
        return code;
    rbc_error err;
    cli_workload workload = {.arguments = arguments};
    rbc_status status = read_inputs(&workload, &err);
    code = cli_interrupted(NULL) ? CLI_INTERRUPTED : cli_report(status, &err);
    if (code == CLI_SUCCESS)
        code = arguments->command->use(&workload);
    rbc_demands_close(workload.stream);
    rbc_catalog_free(workload.catalog);
    return code;
}

rbc_status cli_open_solver(const cli_workload *workload, rbc_solver **solver, rbc_library **library,
                           rbc_error *err)
{
    const rbc_options *options = &workload->arguments->options;
    *library = NULL;
    RBC_TRY(rbc_solver_new(workload->catalog, solver, err));
    rbc_solver_on_note(*solver, cli_notes.write, cli_notes.context);
    RBC_TRY(rbc_solver_set(*solver, "reason", "true", err));
    for (size_t k = 0; k < options->given_count; k++)
        if (options->given[k].row->groups & RBC_GROUP_SOLVER)
            RBC_TRY(
                rbc_solver_set(*solver, options->given[k].row->name, options->given[k].text, err));
    if (options->library || options->learn)
        RBC_TRY(rbc_library_open(workload->catalog, options->library, options->learn, options,
                                 library, err));
    return rbc_solver_set_library(*solver, *library, err);
}

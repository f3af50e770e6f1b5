#include "engine/cli/support/workload.h"

#include "engine/api/demands.h"
#include "engine/api/solver.h"
#include "rbc/io/format.h"

/* DEMANDS, or INPUT if --demand-sheet names its sheets; or NULL. */
static const char *demands_path(const cli_arguments *arguments)
{
    bool in_input = !arguments->operands[1] && arguments->options.reading.demand_sheets.count > 0 &&
                    !rbc_is_workbook_path(arguments->options.reading.limits);
    return arguments->operands[in_input ? 0 : 1];
}

static int is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static cli_exit check_standard_input(const cli_arguments *arguments)
{
    int readers = is_standard_input(arguments->operands[0]);
    if ((readers += is_standard_input(demands_path(arguments))) > 1)
        return cli_error("standard input can hold the catalogue or the demands, but not both");
    if ((readers += is_standard_input(arguments->options.reading.limits)) > 1)
        return cli_error("standard input can hold the limits or another file, but not both");
    if ((readers += is_standard_input(arguments->options.reading.amounts)) > 1)
        return cli_error("standard input can hold the amounts or another file, but not both");
    if (readers + is_standard_input(arguments->options.items) > 1)
        return cli_error("standard input can hold the items or another file, but not both");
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
    first.options.reading.more_tables = demands_path(arguments) != NULL;
    rbc_status status = cli_read_catalog(&first, arguments->operands[0], &workload->catalog, err);
    if (status == RBC_OK)
        status = rbc_demands_read(workload->catalog, demands_path(arguments), NULL, 0,
                                  &arguments->options, &workload->stream, err);
    return status;
}

cli_exit cli_with_workload(const cli_arguments *arguments, cli_exit (*use)(cli_workload *workload))
{
    cli_exit code = check_standard_input(arguments);
    if (code != CLI_SUCCESS)
        return code;
    rbc_error err;
    cli_workload workload = {.arguments = arguments};
    rbc_status status = read_inputs(&workload, &err);
    code = cli_interrupted(NULL) ? CLI_INTERRUPTED : cli_report(status, &err);
    if (code == CLI_SUCCESS)
        code = use(&workload);
    rbc_demands_close(workload.stream);
    rbc_demand_free(workload.nothing);
    rbc_catalog_free(workload.catalog);
    return code;
}

cli_exit cli_workload_require_demands(const cli_workload *workload)
{
    if (rbc_demand_stream_size(workload->stream) != 0)
        return CLI_SUCCESS;
    return cli_error("%s holds no demands: name a file of them, or give --need RESOURCE=AMOUNT",
                     workload->arguments->operands[0]);
}

cli_exit cli_workload_ask_nothing(cli_workload *workload)
{
    if (rbc_demand_stream_size(workload->stream) != 0)
        return CLI_SUCCESS;
    rbc_demands_close(workload->stream);
    workload->stream = NULL;
    rbc_error err;
    rbc_status status = rbc_demand_new(workload->catalog, &workload->nothing, &err);
    if (status == RBC_OK)
        status = rbc_demand_set_name(workload->nothing, "demand", &err);
    if (status == RBC_OK)
        status = rbc_demands_list(workload->catalog, (const rbc_demand *const *)&workload->nothing,
                                  1, &workload->stream, &err);
    return cli_report(status, &err);
}

rbc_status cli_new_solver(const cli_arguments *arguments, const rbc_catalog *catalog,
                          rbc_solver **out, rbc_error *err)
{
    rbc_status status = rbc_solver_new(catalog, out, err);
    if (status == RBC_OK)
        status = rbc_options_copy(&(*out)->settings, &arguments->options, err);
    if (status != RBC_OK) {
        rbc_solver_free(*out);
        *out = NULL;
    }
    return status;
}

rbc_status cli_open_library(const cli_workload *workload, rbc_library **out, rbc_error *err)
{
    return rbc_library_open(workload->catalog, workload->arguments->options.library,
                            rbc_options_given(&workload->arguments->options, "learn"),
                            &workload->arguments->options, out, err);
}

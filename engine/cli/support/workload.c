#include "engine/cli/support/workload.h"

#include "engine/api/load.h"

#include <stdlib.h>

rbc_read_options cli_read_options(const cli_arguments *arguments)
{
    rbc_read_options options = {.notes = cli_notes, .abandoned = cli_abandoned};
    if (cli_given(arguments, "decimal"))
        options.decimal = cli_choice(arguments, "decimal") ? RBC_DECIMAL_COMMA : RBC_DECIMAL_POINT;
    if (cli_given(arguments, "encoding"))
        options.encoding = cli_text(arguments, "encoding");
    return options;
}

static rbc_status add_need(cli_workload *workload, const char *text, rbc_error *err)
{
    char *name;
    const char *amount;
    rbc_status status = rbc_split_assignment(text, &name, &amount, err);
    if (status == RBC_OK)
        status = rbc_demand_set(workload->needs, name, amount, err);
    if (status == RBC_OK)
        status = rbc_catalog_match_resource(workload->catalog, name,
                                            &workload->needed[workload->need_count++], err);
    free(name);
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "--need: %s", err->message);
}

static rbc_status read_needs(const cli_arguments *arguments, cli_workload *workload, rbc_error *err)
{
    workload->needed = calloc(arguments->setting_count + 1, sizeof *workload->needed);
    rbc_status status = workload->needed ? rbc_demand_new(workload->catalog, &workload->needs, err)
                                         : rbc_no_memory(err);
    for (int i = 0; i < arguments->setting_count && status == RBC_OK; i++)
        if (strcmp(arguments->settings[i].option->name, "need") == 0)
            status = add_need(workload, arguments->settings[i].value, err);
    return status;
}

cli_exit cli_workload_open(const cli_arguments *arguments, cli_workload *workload)
{
    *workload = (cli_workload){0};
    const char *input = arguments->operands[0], *demands = arguments->operands[1];
    if (demands && strcmp(input, "-") == 0 && strcmp(demands, "-") == 0)
        return cli_error("standard input can hold the catalogue or the demands, but not both");
    rbc_read_options options = cli_read_options(arguments);
    rbc_error err;
    rbc_status status = rbc_input_load(input, &options, &workload->catalog, &err);
    if (status == RBC_OK)
        status = read_needs(arguments, workload, &err);
    if (status == RBC_OK && (demands || workload->catalog->has_demands))
        status =
            rbc_demand_stream_open(workload->catalog, demands, &options, &workload->stream, &err);
    return cli_interrupted(NULL) ? CLI_INTERRUPTED : cli_report(status, &err);
}

void cli_workload_close(cli_workload *workload)
{
    rbc_demand_stream_close(workload->stream);
    rbc_demand_free(workload->needs);
    free(workload->needed);
    rbc_catalog_free(workload->catalog);
    *workload = (cli_workload){0};
}

rbc_status cli_workload_next(cli_workload *workload, rbc_demand *demand, bool *found,
                             rbc_error *err)
{
    if (workload->stream) {
        rbc_status status = rbc_demand_stream_next(workload->stream, demand, found, err);
        for (int k = 0; k < workload->need_count; k++)
            demand->amounts[workload->needed[k]] = workload->needs->amounts[workload->needed[k]];
        return status;
    }
    *found = !workload->ended;
    workload->ended = true;
    memcpy(demand->amounts, workload->needs->amounts,
           workload->catalog->model.resources * sizeof *demand->amounts);
    return rbc_demand_rename(demand, "demand", err);
}

rbc_status cli_new_solver(const cli_arguments *arguments, const rbc_catalog *catalog,
                          rbc_solver **out, rbc_error *err)
{
    rbc_status status = rbc_solver_new(catalog, out, err);
    for (int i = 0; i < arguments->setting_count && status == RBC_OK; i++) {
        const rbc_option *option = arguments->settings[i].option;
        if (!(option->groups & RBC_GROUP_SOLVER))
            continue;
        status = rbc_solver_set(*out, option->name, arguments->settings[i].value, err);
        if (status != RBC_OK)
            rbc_error_set(err, "--%s", err->message);
    }
    if (status != RBC_OK) {
        rbc_solver_free(*out);
        *out = NULL;
    }
    return status;
}

rbc_retrieval cli_retrieval(const cli_arguments *arguments)
{
    return (rbc_retrieval){cli_integer(arguments, "neighbours"), cli_choice(arguments, "distance"),
                           cli_choice(arguments, "aggregate")};
}

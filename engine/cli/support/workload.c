#include "engine/cli/support/workload.h"

#include "engine/api/load.h"
#include "rbc/io/csv/limits_reader.h"
#include "rbc/io/csv/side.h"
#include "rbc/model/catalog_store.h"

#include <stdlib.h>

rbc_read_options cli_read_options(const cli_arguments *arguments)
{
    rbc_read_options options = {.notes = cli_notes,
                                .abandoned = cli_abandoned,
                                .columns = cli_texts(arguments, "column"),
                                .conditions = cli_texts(arguments, "where"),
                                .sheets = cli_texts(arguments, "sheet"),
                                .demand_sheets = cli_texts(arguments, "demand-sheet"),
                                .skip_unpriced = cli_given(arguments, "skip-unpriced")};
    if (cli_given(arguments, "decimal"))
        options.decimal = cli_choice(arguments, "decimal") ? RBC_DECIMAL_COMMA : RBC_DECIMAL_POINT;
    if (cli_given(arguments, "encoding"))
        options.encoding = cli_text(arguments, "encoding");
    return options;
}

/* Without DEMANDS, --demand-sheet chooses among the sheets of a workbook of limits. */
static bool names_sheet_of_limits(const cli_arguments *arguments)
{
    return !arguments->operands[1] && cli_given(arguments, "limits") &&
           cli_ends_in(cli_text(arguments, "limits"), ".xlsx");
}

const char *cli_demands_path(const cli_arguments *arguments)
{
    bool in_input = !arguments->operands[1] && cli_given(arguments, "demand-sheet") &&
                    !names_sheet_of_limits(arguments);
    return arguments->operands[in_input ? 0 : 1];
}

/* Cuts the sign off `name`, which is the text up to its last '='. A resource's own name stays. */
static rbc_side take_sign(const rbc_catalog *catalog, const char *text, char *name)
{
    size_t length = strlen(name) + 1;
    if (rbc_catalog_find_resource(catalog, name) >= 0)
        return RBC_AT_LEAST;
    rbc_side side = rbc_side_of_sign(text, &length);
    if (side == RBC_NO_SIDE)
        return RBC_AT_LEAST;
    name[length] = '\0';
    return side;
}

static rbc_status parse_need(const rbc_catalog *catalog, const char *text, cli_need *need,
                             rbc_error *err)
{
    if (catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "this model's variables were shifted, so edit its file to change a row");
    if (!strchr(text, '=') && strpbrk(text, "<>"))
        return rbc_fail(err, RBC_ERR_INPUT, "'%s': a limit is written with <= or >=", text);
    char *name;
    const char *amount;
    rbc_status status = rbc_split_assignment(text, &name, &amount, err);
    if (status == RBC_OK) {
        need->side = take_sign(catalog, text, name);
        status = rbc_catalog_match_resource(catalog, name, &need->resource, err);
    }
    free(name);
    return status == RBC_OK ? rbc_number_parse(amount + strspn(amount, " "), &need->amount, err)
                            : status;
}

static rbc_status read_needs(const cli_arguments *arguments, cli_workload *workload, rbc_error *err)
{
    workload->needs = calloc(arguments->setting_count + 1, sizeof *workload->needs);
    if (!workload->needs)
        return rbc_no_memory(err);
    for (int i = 0; i < arguments->setting_count; i++) {
        if (strcmp(arguments->settings[i].option->name, "need") != 0)
            continue;
        rbc_status status = parse_need(workload->catalog, arguments->settings[i].value,
                                       &workload->needs[workload->need_count++], err);
        if (status != RBC_OK)
            return rbc_fail(err, status, "--need: %s", err->message);
    }
    return RBC_OK;
}

static rbc_status read_limits(const char *path, rbc_strings sheets, const rbc_read_options *options,
                              cli_workload *workload, rbc_error *err)
{
    const rbc_catalog *catalog = workload->catalog;
    if (catalog->origin || catalog->store->needs)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--limits: a model from MPS or LP has its limits in its rows");
    if (sheets.count > 1)
        return rbc_fail(err, RBC_ERR_INPUT, "--limits reads one sheet; give --demand-sheet once");
    rbc_source *source = NULL;
    rbc_status status = rbc_demand_new(catalog, &workload->limits, err);
    if (status == RBC_OK && catalog->store->limits)
        status = rbc_demand_copy(workload->limits, catalog->store->limits, err);
    if (status == RBC_OK)
        status = rbc_source_open_sheet(path, sheets, options, &source, err);
    if (status == RBC_OK)
        status = rbc_limit_table_read(source, workload->limits, err);
    rbc_source_close(source);
    return status;
}

static bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

cli_exit cli_workload_open(const cli_arguments *arguments, cli_workload *workload)
{
    *workload = (cli_workload){0};
    const char *input = arguments->operands[0], *demands = cli_demands_path(arguments);
    const char *limits = cli_given(arguments, "limits") ? cli_text(arguments, "limits") : NULL;
    if (is_standard_input(input) && is_standard_input(demands))
        return cli_error("standard input can hold the catalogue or the demands, but not both");
    if (is_standard_input(limits) && (is_standard_input(input) || is_standard_input(demands)))
        return cli_error("standard input can hold the limits or another file, but not both");
    rbc_read_options options = cli_read_options(arguments);
    rbc_strings limit_sheets =
        names_sheet_of_limits(arguments) ? options.demand_sheets : (rbc_strings){0};
    rbc_error err;
    rbc_status status = rbc_input_load(input, &options, &workload->catalog, &err);
    if (status == RBC_OK)
        status = read_needs(arguments, workload, &err);
    if (status == RBC_OK && limits)
        status = read_limits(limits, limit_sheets, &options, workload, &err);
    if (status == RBC_OK && (demands || (workload->catalog->has_demands && !limits)))
        status =
            rbc_demand_stream_open(workload->catalog, demands, &options, &workload->stream, &err);
    if (status == RBC_OK && limits && workload->stream)
        rbc_demand_stream_start_from(workload->stream, workload->limits);
    if (status == RBC_OK)
        status = rbc_sign_notes_init(&workload->signs, workload->catalog, &err);
    return cli_interrupted(NULL) ? CLI_INTERRUPTED : cli_report(status, &err);
}

void cli_workload_close(cli_workload *workload)
{
    rbc_demand_stream_close(workload->stream);
    rbc_demand_free(workload->limits);
    free(workload->needs);
    rbc_sign_notes_clear(&workload->signs);
    rbc_catalog_free(workload->catalog);
    *workload = (cli_workload){0};
}

static rbc_status only_demand(cli_workload *workload, rbc_demand *demand, bool *found,
                              rbc_error *err)
{
    *found = !workload->ended;
    workload->ended = true;
    rbc_demand_reset(demand);
    rbc_status status = workload->limits ? rbc_demand_copy(demand, workload->limits, err) : RBC_OK;
    return status == RBC_OK ? rbc_demand_rename(demand, "demand", err) : status;
}

rbc_status cli_workload_next(cli_workload *workload, rbc_demand *demand, bool *found,
                             rbc_error *err)
{
    rbc_status status = workload->stream
                            ? rbc_demand_stream_next(workload->stream, demand, found, err)
                            : only_demand(workload, demand, found, err);
    for (int k = 0; k < workload->need_count && status == RBC_OK; k++) {
        const cli_need *need = &workload->needs[k];
        status = rbc_demand_bound(demand, need->resource, need->side, need->amount, err);
    }
    if (status == RBC_OK && *found)
        rbc_sign_notes_check(&workload->signs, demand, &cli_notes);
    return status;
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

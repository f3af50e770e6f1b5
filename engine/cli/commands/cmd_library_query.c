/* rbc library query */
#include "engine/cli/support/cli.h"

static cli_exit query_all(const cli_workload *workload, rbc_solver *solver, rbc_demand *demand)
{
    cli_exit code = CLI_SUCCESS;
    for (bool is_first = true; code == CLI_SUCCESS && !cli_abandoned() && cli_flush();
         is_first = false) {
        rbc_error err;
        bool found;
        if (rbc_demands_next(workload->stream, demand, &found, &err) != RBC_OK)
            return cli_error("%s", err.message);
        if (!found && is_first)
            return cli_error(
                "there are no demands: name a file of them, or give --need RESOURCE=AMOUNT");
        if (!found)
            break;
        rbc_report *report;
        rbc_status status = rbc_library_query(solver, demand, &report, &err);
        if (status == RBC_OK)
            report->is_continuation = !is_first;
        code = cli_conclude(workload->arguments, status, report, &err);
    }
    return code;
}

static cli_exit query(const cli_workload *workload)
{
    rbc_error err;
    rbc_library *library;
    rbc_solver *solver;
    rbc_demand *demand = NULL;
    rbc_status status = cli_open_solver(workload, &solver, &library, &err);
    if (status == RBC_OK)
        status = rbc_demand_new(workload->catalog, &demand, &err);
    cli_exit code =
        status == RBC_OK ? query_all(workload, solver, demand) : cli_report(status, &err);
    rbc_demand_free(demand);
    rbc_solver_free(solver);
    rbc_library_free(library);
    return code;
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to ask", .required = true,
     RBC_FIELD(library)},
    {0},
};

const cli_command cli_library_query = {
    .name = "library query",
    .operands = "INPUT [DEMANDS]",
    .summary = "show a demand's nearest cases, and the ranking that they give",
    .details =
        "CSV has the ranking alone, with the count that the cases suggest for each component.\n",
    .options = options,
    .groups = RBC_GROUP_NEED | RBC_GROUP_RETRIEVAL | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT |
              RBC_GROUP_SHEETS | RBC_GROUP_READING,
    .formats = RBC_ROW_FORMATS,
    .use = query,
};

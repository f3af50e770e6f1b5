#include "engine/cli/support/workload_list.h"

#include "rbc/model/limited_model.h"

#include <stdlib.h>

/* Scaling shows a number that is out of range while its line is still known. */
static rbc_status check_range(const rbc_demand_stream *stream, const rbc_demand *demand,
                              rbc_wide *need, rbc_error *err)
{
    rbc_status status = rbc_limited_need(demand, need, err);
    return status == RBC_OK ? RBC_OK
                            : rbc_fail(err, status, "%s:%lld: %s", rbc_demand_stream_file(stream),
                                       (long long)rbc_demand_stream_line(stream), err->message);
}

static rbc_status read_all(cli_workload *workload, rbc_demand_list *list, rbc_error *err)
{
    rbc_wide *need = calloc(rbc_most_rows(&workload->catalog->model) + 1, sizeof *need);
    rbc_status status = need ? RBC_OK : rbc_no_memory(err);
    for (bool found = workload->stream; status == RBC_OK && found;) {
        rbc_demand *demand;
        status = rbc_demand_list_add(list, workload->catalog, &demand, err);
        if (status == RBC_OK)
            status = cli_workload_next(workload, demand, &found, err);
        if (status == RBC_OK && found)
            status = check_range(workload->stream, demand, need, err);
        else if (status == RBC_OK)
            rbc_demand_destroy(list->items[--list->count]);
    }
    free(need);
    return status;
}

cli_exit cli_with_inputs(const cli_arguments *arguments,
                         cli_exit (*use)(const cli_arguments *arguments, const rbc_catalog *catalog,
                                         rbc_demand_list *demands))
{
    cli_workload workload;
    rbc_demand_list demands = {0};
    cli_exit code = cli_workload_open(arguments, &workload);
    if (code == CLI_SUCCESS) {
        rbc_error err;
        rbc_status status = read_all(&workload, &demands, &err);
        code = cli_interrupted(NULL) ? CLI_INTERRUPTED : cli_report(status, &err);
    }
    if (code == CLI_SUCCESS)
        code = use(arguments, workload.catalog, &demands);
    rbc_demand_list_clear(&demands);
    cli_workload_close(&workload);
    return code;
}

#include "engine/api/demands.h"

#include "engine/api/load.h"
#include "rbc/base/environment.h"
#include "rbc/io/format.h"
#include "rbc/model/demand.h"

#include <stdlib.h>

static void free_options(void *options)
{
    rbc_options_free(options);
}

static rbc_status open_stream(const rbc_catalog *catalog, rbc_input input,
                              const rbc_options *options, rbc_demand_stream **out, rbc_error *err)
{
    rbc_read_options reading = rbc_options_reading(options);
    if (!input.path && !input.bytes && reading.demand_sheets.count > 0 &&
        !rbc_is_workbook_path(reading.limits))
        input.path = rbc_catalog_file(catalog);
    if (!input.path && !input.bytes)
        return rbc_demand_stream_open(catalog, NULL, &reading, out, err);
    rbc_source *source;
    RBC_TRY(rbc_input_open(input, "demands", reading.demand_sheets, &reading, &source, err));
    return rbc_demand_stream_from(catalog, source, out, err);
}

rbc_status rbc_demands_read(const rbc_catalog *catalog, const char *path, const void *bytes,
                            size_t size, const rbc_options *options, rbc_demand_stream **out,
                            rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    RBC_TRY(rbc_options_expect(&options, "read", err));
    rbc_options *kept = malloc(sizeof *kept);
    if (!kept)
        return rbc_no_memory(err);
    rbc_options_init(kept, NULL, RBC_GROUP_NEED | RBC_GROUP_SHEETS | RBC_GROUP_READING, NULL);
    rbc_status status = rbc_options_copy(kept, options, err);
    if (status == RBC_OK)
        status = open_stream(catalog, (rbc_input){path, bytes, size}, kept, out, err);
    if (status == RBC_OK)
        rbc_demand_stream_keep(*out, (rbc_stream_lender){free_options, kept});
    else
        rbc_options_free(kept);
    return status;
}

rbc_status rbc_demands_open(const rbc_catalog *catalog, const char *path,
                            const rbc_options *options, rbc_demand_stream **out, rbc_error *err)
{
    return rbc_demands_read(catalog, path, NULL, 0, options, out, err);
}

static rbc_status copy_next(const void *context, int64_t position, rbc_demand *demand,
                            rbc_error *err)
{
    const rbc_demand *const *demands = context;
    return demand == demands[position] ? RBC_OK : rbc_demand_copy(demand, demands[position], err);
}

rbc_status rbc_demands_list(const rbc_catalog *catalog, const rbc_demand *const *demands,
                            size_t count, rbc_demand_stream **out, rbc_error *err)
{
    *out = NULL;
    for (size_t k = 0; k < count; k++)
        if (demands[k]->catalog != catalog)
            return rbc_fail(err, RBC_ERR_INPUT, "demand %zu was made for another catalogue", k + 1);
    rbc_demand_supply supply = {copy_next, demands, (int64_t)count};
    return rbc_demand_stream_supplied(catalog, supply, out, err);
}

void rbc_demands_name_place(const rbc_demand_stream *stream, const rbc_demand *demand, int64_t line,
                            rbc_error *err)
{
    if (line > 0)
        rbc_error_at(err, rbc_demand_stream_file(stream), line, err->message);
    else if (rbc_demand_stream_size(stream) != 1)
        rbc_error_set(err, "demand '%s': %s", demand->name, err->message);
}

/* Scaling shows a number that is out of range while its line is still known. */
static rbc_status collect_one(rbc_demand_stream *stream, rbc_demand *demand, rbc_wide *scaled,
                              bool *found, rbc_error *err)
{
    rbc_status status = rbc_demand_stream_next(stream, demand, found, err);
    if (status == RBC_OK && *found && (status = rbc_limited_need(demand, scaled, err)) != RBC_OK)
        rbc_demands_name_place(stream, demand, rbc_demand_stream_line(stream), err);
    return status;
}

rbc_status rbc_demands_collect(const rbc_catalog *catalog, rbc_demand_stream *stream,
                               rbc_watch *watch, rbc_demand_list *list, rbc_error *err)
{
    rbc_wide *scaled = calloc(rbc_most_rows(&catalog->model) + 1, sizeof *scaled);
    rbc_status status = scaled ? RBC_OK : rbc_no_memory(err);
    for (bool found = stream; status == RBC_OK && found && !rbc_watch_is_stopped(watch);) {
        rbc_demand *demand;
        status = rbc_demand_list_add(list, catalog, &demand, err);
        if (status == RBC_OK)
            status = collect_one(stream, demand, scaled, &found, err);
        if (status == RBC_OK && !found)
            rbc_demand_destroy(list->items[--list->count]);
    }
    free(scaled);
    return rbc_watch_is_stopped(watch) ? rbc_fail(err, RBC_STOPPED, "interrupted") : status;
}

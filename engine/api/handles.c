/* The public face of catalogues and demands. */
#include "engine/rbc.h"

#include "engine/api/load.h"
#include "engine/options/options.h"
#include "engine/solve/result.h"
#include "rbc/base/environment.h"
#include "rbc/io/reader/items_reader.h"
#include "rbc/io/stream/demand_stream.h"
#include "rbc/io/table/asked.h"

#include <math.h>

const char *rbc_version(void)
{
    return RBC_VERSION;
}

/* Ends a reading that came to `status`. */
static rbc_status keep_file(rbc_status status, const char *path, rbc_catalog **catalog,
                            rbc_error *err)
{
    if (status == RBC_OK && (status = rbc_catalog_add_file(*catalog, path, err)) != RBC_OK) {
        rbc_catalog_free(*catalog);
        *catalog = NULL;
    }
    return status;
}

/* The option "sheet" names those of the catalogue alone. */
static rbc_status open_table(rbc_input input, bool is_items, const rbc_options *options,
                             rbc_source **out, rbc_error *err)
{
    *out = NULL;
    RBC_TRY(rbc_options_expect(&options, "read", err));
    rbc_read_options reading = rbc_options_reading(options);
    reading.more_tables |= !is_items && options->items;
    return is_items ? rbc_input_open(input, "items", (rbc_strings){0}, &reading, out, err)
                    : rbc_input_open(input, "catalogue", reading.sheets, &reading, out, err);
}

rbc_status rbc_catalog_read(const char *path, const void *bytes, size_t size,
                            const rbc_options *options, rbc_catalog **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    rbc_source *source;
    rbc_status status = open_table((rbc_input){path, bytes, size}, false, options, &source, err);
    if (status == RBC_OK)
        status = rbc_input_read(source, out, err);
    status = keep_file(status, bytes ? NULL : path, out, err);
    return keep_file(status, rbc_options_or_none(options)->reading.amounts, out, err);
}

rbc_status rbc_catalog_load(const char *path, const rbc_options *options, rbc_catalog **out,
                            rbc_error *err)
{
    return rbc_catalog_read(path, NULL, 0, options, out, err);
}

rbc_status rbc_catalog_read_items(const rbc_catalog *catalog, const char *path, const void *bytes,
                                  size_t size, const rbc_options *options, rbc_catalog **out,
                                  rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    rbc_source *source;
    rbc_status status = open_table((rbc_input){path, bytes, size}, true, options, &source, err);
    if (status == RBC_OK)
        status = rbc_items_read(catalog, source, out, err);
    rbc_source_close(source);
    return keep_file(status, bytes ? NULL : path, out, err);
}

void rbc_catalog_free(rbc_catalog *catalog)
{
    rbc_catalog_destroy(catalog);
}

size_t rbc_component_count(const rbc_catalog *catalog)
{
    return catalog->model.components;
}

size_t rbc_resource_count(const rbc_catalog *catalog)
{
    return catalog->model.resources;
}

const char *rbc_component_name(const rbc_catalog *catalog, size_t component)
{
    return component < rbc_component_count(catalog) ? catalog->component_names[component] : NULL;
}

const char *rbc_resource_name(const rbc_catalog *catalog, size_t resource)
{
    return resource < rbc_resource_count(catalog) ? catalog->resource_names[resource] : NULL;
}

rbc_status rbc_demand_new(const rbc_catalog *catalog, rbc_demand **out, rbc_error *err)
{
    *out = NULL;
    return rbc_demand_create(catalog, out, err);
}

void rbc_demand_free(rbc_demand *demand)
{
    rbc_demand_destroy(demand);
}

static rbc_status set_side(rbc_demand *demand, const char *resource, rbc_side side,
                           const char *amount, rbc_error *err)
{
    if (demand->catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "this model's variables were shifted, so edit its file to change a row");
    rbc_asked asked;
    RBC_TRY(rbc_asked_match(demand->catalog, resource, side, &asked, err));
    demand->is_set_in_code = true;
    if (!amount && (side == RBC_AT_MOST || asked.is_ratio))
        return rbc_asked_state(&asked, NULL, demand, err);
    if (side == RBC_AT_LEAST)
        RBC_TRY(rbc_refuse_plain_row(demand->catalog, asked.resource, err));
    amount = amount ? amount : "0";
    rbc_decimal mark = strchr(amount, ',') ? RBC_DECIMAL_AUTO : RBC_DECIMAL_POINT;
    rbc_number number;
    RBC_TRY(rbc_asked_read(demand->catalog, &asked, amount, mark, 0, &number, err));
    return rbc_asked_state(&asked, &number, demand, err);
}

rbc_status rbc_demand_set(rbc_demand *demand, const char *resource, const char *amount,
                          rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    return set_side(demand, resource, RBC_AT_LEAST, amount, err);
}

rbc_status rbc_demand_set_at_most(rbc_demand *demand, const char *resource, const char *amount,
                                  rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    return set_side(demand, resource, RBC_AT_MOST, amount, err);
}

const char *rbc_demand_name(const rbc_demand *demand)
{
    return demand->name;
}

rbc_status rbc_demand_set_name(rbc_demand *demand, const char *name, rbc_error *err)
{
    return rbc_demand_rename(demand, name, err);
}

bool rbc_demand_range(const rbc_demand *demand, size_t resource, rbc_value *at_least,
                      rbc_value *at_most)
{
    if (resource >= rbc_resource_count(demand->catalog))
        return false;
    rbc_value_set(at_least, demand->amounts[resource]);
    if (rbc_demand_limits(demand, (int32_t)resource))
        rbc_value_set(at_most, demand->at_most[resource]);
    else
        *at_most = (rbc_value){.value = INFINITY};
    return true;
}

rbc_status rbc_demands_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                            rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    return rbc_demand_stream_next(stream, demand, found, err);
}

void rbc_demands_close(rbc_demand_stream *stream)
{
    rbc_demand_stream_close(stream);
}

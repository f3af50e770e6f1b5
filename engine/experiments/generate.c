#include "engine/experiments/commands.h"

#include "engine/experiments/generator.h"
#include "engine/options/options.h"
#include "rbc/io/stream/demand_stream.h"

static rbc_status draw_demand(const void *generator, int64_t position, rbc_demand *demand,
                              rbc_error *err)
{
    (void)position;
    const rbc_demand *drawn;
    RBC_TRY(rbc_generator_next((rbc_generator *)generator, &drawn, err));
    return rbc_demand_copy(demand, drawn, err);
}

rbc_status rbc_generate(const rbc_options *options, rbc_error *err)
{
    rbc_generator *generator;
    RBC_TRY(rbc_generator_create((int32_t)options->resources, (int32_t)options->components,
                                 options->seed, &generator, err));
    const rbc_catalog *catalog = rbc_generator_catalog(generator);
    rbc_demand_supply supply = {draw_demand, generator, .size = options->demands};
    rbc_demand_stream *demands = NULL;
    rbc_options *writing = NULL;
    rbc_status status;
    if ((status = rbc_demand_stream_supplied(catalog, supply, &demands, err)) == RBC_OK &&
        (status = rbc_options_new("write", &writing, err)) == RBC_OK &&
        (status = rbc_options_copy(writing, options, err)) == RBC_OK)
        status = rbc_catalog_write(catalog, demands, options->output ? options->output : "-",
                                   writing, err);
    rbc_options_free(writing);
    rbc_demands_close(demands);
    rbc_generator_destroy(generator);
    return status;
}

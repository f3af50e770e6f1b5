/* Writes a catalogue and its demands, as `rbc convert` does. */
#include "engine/api/convert.h"
#include "engine/api/watch.h"
#include "engine/solve/features.h"
#include "rbc/base/environment.h"
#include "rbc/io/stream/demand_stream.h"

typedef struct {
    const rbc_catalog *catalog;
    rbc_demand_stream *demands;
    rbc_conversion conversion;
} call;

static rbc_status supply(void *demands, rbc_demand *demand, bool *found, rbc_error *err)
{
    *found = false;
    return demands ? rbc_demand_stream_next(demands, demand, found, err) : RBC_OK;
}

static rbc_status convert(void *context, rbc_watch *watch, rbc_error *err)
{
    call *c = context;
    c->conversion.limits = rbc_watch_limits(watch);
    rbc_status status = rbc_convert_problem(&c->conversion, c->catalog, supply, c->demands, err);
    return status != RBC_OK && rbc_watch_is_stopped(watch) ? RBC_STOPPED : status;
}

rbc_status rbc_catalog_write(const rbc_catalog *catalog, rbc_demand_stream *demands,
                             const char *path, const rbc_options *options, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_options settings;
    rbc_options_init(&settings, NULL, RBC_GROUP_SOLVER, catalog);
    rbc_status status = rbc_options_expect(&options, "write", err);
    if (status == RBC_OK)
        status = rbc_options_copy(&settings, options, err);
    unsigned features = rbc_features_of(catalog, &settings.what_if, RBC_ORDER_CASES);
    if (status == RBC_OK)
        status = rbc_features_check(RBC_METHOD_EXACT, features | RBC_WITH_CONVERT, err);
    const char *file = demands ? rbc_demand_stream_file(demands) : "";
    call c = {catalog,
              demands,
              {.demands = *file ? file : NULL,
               .limit_table = demands ? rbc_demand_stream_other_file(demands) : NULL,
               .idle = settings.what_if.idle,
               .fixed = settings.what_if.fixed,
               .output = path,
               .reading = {.notes = options->notes}}};
    if (status == RBC_OK)
        status = rbc_watch_run(options->stopper, convert, &c, err);
    rbc_options_clear(&settings);
    return status;
}

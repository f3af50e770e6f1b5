#include "engine/api/demands.h"

#include "engine/api/load.h"
#include "rbc/base/environment.h"
#include "rbc/io/reader/limits_reader.h"
#include "rbc/io/stream/sign_notes.h"
#include "rbc/io/table/side.h"
#include "rbc/model/catalog_store.h"
#include "rbc/model/demand.h"

#include <stdlib.h>
#include <strings.h>

typedef struct {
    int32_t resource;
    rbc_side side;
    rbc_number amount;
} need;

/* What the options do to each demand of a stream. */
typedef struct {
    const rbc_catalog *catalog;
    rbc_options options;
    rbc_demand *limits; /* or NULL */
    need *needs;
    int need_count;
    rbc_sign_notes signs;
} reader;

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

static rbc_status parse_need(const rbc_catalog *catalog, const char *text, need *out,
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
        out->side = take_sign(catalog, text, name);
        status = rbc_catalog_match_resource(catalog, name, &out->resource, err);
    }
    free(name);
    return status == RBC_OK ? rbc_number_parse(amount + strspn(amount, " "), &out->amount, err)
                            : status;
}

static rbc_status read_needs(reader *r, rbc_error *err)
{
    rbc_strings texts = r->options.needs;
    r->needs = calloc(texts.count + 1, sizeof *r->needs);
    if (!r->needs)
        return rbc_no_memory(err);
    for (; r->need_count < texts.count; r->need_count++) {
        rbc_error cause;
        rbc_status status =
            parse_need(r->catalog, texts.items[r->need_count], &r->needs[r->need_count], &cause);
        if (status != RBC_OK)
            return rbc_fail(err, status, "--need: %s", cause.message);
    }
    return RBC_OK;
}

bool rbc_limits_are_in_workbook(const rbc_options *options)
{
    const char *path = options->limits;
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcasecmp(extension, ".xlsx") == 0;
}

static rbc_status read_limits(reader *r, bool has_file, rbc_error *err)
{
    const rbc_catalog *catalog = r->catalog;
    rbc_read_options reading = rbc_options_reading(&r->options);
    rbc_strings sheets = !has_file && rbc_limits_are_in_workbook(&r->options)
                             ? reading.demand_sheets
                             : (rbc_strings){0};
    if (catalog->origin || catalog->store->needs)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--limits: a model from MPS or LP has its limits in its rows");
    if (sheets.count > 1)
        return rbc_fail(err, RBC_ERR_INPUT, "--limits reads one sheet; give --demand-sheet once");
    rbc_source *source = NULL;
    rbc_status status = rbc_demand_new(catalog, &r->limits, err);
    if (status == RBC_OK && catalog->store->limits)
        status = rbc_demand_copy(r->limits, catalog->store->limits, err);
    if (status == RBC_OK && !has_file)
        rbc_items_ask_own(r->limits);
    if (status == RBC_OK)
        status = rbc_source_open_sheet(r->options.limits, sheets, &reading, &source, err);
    if (status == RBC_OK)
        status = rbc_limit_table_read(source, r->limits, err);
    rbc_source_close(source);
    return status;
}

static rbc_status make_only_demand(const void *limits, int64_t position, rbc_demand *demand,
                                   rbc_error *err)
{
    (void)position;
    rbc_demand_reset(demand);
    rbc_status status = limits ? rbc_demand_copy(demand, limits, err) : RBC_OK;
    return status == RBC_OK ? rbc_demand_rename(demand, "demand", err) : status;
}

static rbc_status open_stream(const reader *r, rbc_input input, rbc_demand_stream **out,
                              rbc_error *err)
{
    rbc_read_options reading = rbc_options_reading(&r->options);
    if (!input.path && !input.bytes) {
        rbc_demand_supply only = {make_only_demand, r->limits, r->limits || r->need_count};
        return r->catalog->has_demands && !r->limits
                   ? rbc_demand_stream_open(r->catalog, NULL, &reading, out, err)
                   : rbc_demand_stream_supplied(r->catalog, only, out, err);
    }
    rbc_source *source;
    rbc_status status =
        rbc_input_open(input, "demands", reading.demand_sheets, &reading, &source, err);
    if (status == RBC_OK)
        status = rbc_demand_stream_from(r->catalog, source, out, err);
    if (status == RBC_OK && r->limits)
        rbc_demand_stream_start_from(*out, r->limits);
    return status;
}

static rbc_status apply_needs(void *context, rbc_demand *demand, rbc_error *err)
{
    reader *r = context;
    rbc_status status = RBC_OK;
    for (const need *n = r->needs; n < r->needs + r->need_count && status == RBC_OK; n++)
        status = rbc_demand_bound(demand, n->resource, n->side, n->amount, err);
    if (status == RBC_OK)
        rbc_sign_notes_check(&r->signs, demand, &r->options.notes);
    return status;
}

static void close_reader(void *context)
{
    reader *r = context;
    rbc_demand_free(r->limits);
    free(r->needs);
    rbc_sign_notes_clear(&r->signs);
    rbc_options_clear(&r->options);
    free(r);
}

static rbc_status open_reader(reader *r, rbc_input input, const rbc_options *options,
                              rbc_error *err)
{
    rbc_options_init(&r->options, NULL, RBC_GROUP_NEED | RBC_GROUP_SHEETS | RBC_GROUP_READING,
                     NULL);
    rbc_status status = rbc_options_expect(&options, "read", err);
    if (status == RBC_OK)
        status = rbc_options_copy(&r->options, options, err);
    if (status == RBC_OK)
        status = read_needs(r, err);
    if (status == RBC_OK && options->limits)
        status = read_limits(r, input.path || input.bytes, err);
    return status == RBC_OK ? rbc_sign_notes_init(&r->signs, r->catalog, err) : status;
}

rbc_status rbc_demands_read(const rbc_catalog *catalog, const char *path, const void *bytes,
                            size_t size, const rbc_options *options, rbc_demand_stream **out,
                            rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    reader *r = calloc(1, sizeof *r);
    if (!r)
        return rbc_no_memory(err);
    r->catalog = catalog;
    rbc_input input = {path, bytes, size};
    rbc_status status = open_reader(r, input, options, err);
    if (status == RBC_OK)
        status = open_stream(r, input, out, err);
    if (status == RBC_OK)
        rbc_demand_stream_amend(*out,
                                (rbc_amendment){apply_needs, close_reader, r, r->options.limits});
    else
        close_reader(r);
    return status;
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

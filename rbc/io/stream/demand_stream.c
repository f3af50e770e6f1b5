#include "rbc/io/stream/demand_stream.h"

#include "rbc/io/format.h"
#include "rbc/io/json/instance.h"
#include "rbc/io/reader/demands_reader.h"
#include "rbc/model/catalog_store.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct rbc_demand_stream {
    const rbc_catalog *catalog;
    rbc_demand_supply supply; /* if it has one, it reads nothing itself */
    rbc_amendment amendment;
    rbc_source *source; /* with one of the next two */
    rbc_demand_table *table;
    rbc_instance_demands *instance;
    bool has_own;             /* or else the catalogue's one demand is still to come */
    const rbc_demand *common; /* what each demand starts from, or NULL */
    int sheet;                /* among the options' demand sheets */
    int64_t position, line;
};

static rbc_status start_reading(rbc_demand_stream *stream, const rbc_catalog *catalog,
                                rbc_error *err)
{
    rbc_file_format format;
    rbc_status status = rbc_format_of_source(stream->source, &format, err);
    if (status != RBC_OK)
        return status;
    if (format == RBC_FILE_JSON)
        return rbc_instance_demands_open(catalog, stream->source, &stream->instance, err);
    return rbc_demand_table_open(catalog, stream->source, &stream->table, err);
}

/* `source` is NULL for the catalogue's one demand or none. */
static rbc_status create(const rbc_catalog *catalog, rbc_source *source, rbc_demand_stream **out,
                         rbc_error *err)
{
    rbc_demand_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        rbc_source_close(source);
        return rbc_no_memory(err);
    }
    stream->catalog = catalog;
    stream->source = source;
    stream->common = catalog->store->limits;
    stream->has_own = !source && (catalog->store->needs || catalog->store->limits ||
                                  (catalog->items && catalog->items->wanted));
    rbc_status status = source ? start_reading(stream, catalog, err) : RBC_OK;
    if (status == RBC_OK)
        *out = stream;
    else
        rbc_demand_stream_close(stream);
    return status;
}

rbc_status rbc_demand_stream_from(const rbc_catalog *catalog, rbc_source *source,
                                  rbc_demand_stream **out, rbc_error *err)
{
    *out = NULL;
    if (!catalog->origin)
        return create(catalog, source, out, err);
    rbc_error_set(err,
                  "%s: the model's variables were shifted to fit its own right-hand side, so "
                  "it takes no other demands",
                  rbc_source_name(source));
    rbc_source_close(source);
    return RBC_ERR_INPUT;
}

rbc_status rbc_demand_stream_open(const rbc_catalog *catalog, const char *path,
                                  const rbc_read_options *options, rbc_demand_stream **out,
                                  rbc_error *err)
{
    *out = NULL;
    rbc_source *source = NULL;
    rbc_status status = RBC_OK;
    if (path)
        status = rbc_source_open_sheet(path, options ? options->demand_sheets : (rbc_strings){0},
                                       options, &source, err);
    else if (catalog->store->instance)
        status = rbc_source_twin(catalog->store->instance, options, &source, err);
    if (status != RBC_OK)
        return status;
    return path ? rbc_demand_stream_from(catalog, source, out, err)
                : create(catalog, source, out, err);
}

rbc_status rbc_demand_stream_supplied(const rbc_catalog *catalog, rbc_demand_supply supply,
                                      rbc_demand_stream **out, rbc_error *err)
{
    *out = malloc(sizeof **out);
    if (*out)
        **out = (rbc_demand_stream){.catalog = catalog, .supply = supply};
    return *out ? RBC_OK : rbc_no_memory(err);
}

void rbc_demand_stream_close(rbc_demand_stream *stream)
{
    if (!stream)
        return;
    rbc_demand_table_close(stream->table);
    rbc_instance_demands_close(stream->instance);
    rbc_source_close(stream->source);
    if (stream->amendment.close)
        stream->amendment.close(stream->amendment.context);
    free(stream);
}

void rbc_demand_stream_amend(rbc_demand_stream *stream, rbc_amendment amendment)
{
    assert(!stream->amendment.apply);
    stream->amendment = amendment;
}

void rbc_demand_stream_start_from(rbc_demand_stream *stream, const rbc_demand *common)
{
    stream->common = common;
}

static rbc_status next_row(rbc_demand_stream *stream, rbc_demand *demand, rbc_error *err)
{
    rbc_strings sheets = rbc_source_options(stream->source)->demand_sheets;
    rbc_status status = rbc_demand_table_next(stream->table, demand, &stream->line, err);
    while (status == RBC_OK && stream->line == 0 && stream->sheet + 1 < sheets.count) {
        rbc_demand_table_close(stream->table);
        stream->table = NULL;
        status = rbc_source_turn_to(stream->source, sheets.items[++stream->sheet], err);
        if (status == RBC_OK)
            status = rbc_demand_table_open(stream->catalog, stream->source, &stream->table, err);
        if (status == RBC_OK)
            status = rbc_demand_table_next(stream->table, demand, &stream->line, err);
    }
    return status;
}

static rbc_status read_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                            rbc_error *err)
{
    rbc_status status = RBC_OK;
    const rbc_number *needs = stream->catalog->store->needs;
    rbc_demand_reset(demand);
    if (stream->common && (status = rbc_demand_copy(demand, stream->common, err)) != RBC_OK)
        return status;
    if (stream->table)
        status = next_row(stream, demand, err);
    else if (stream->instance)
        status = rbc_instance_demands_next(stream->instance, demand, &stream->line, err);
    else if (stream->has_own && needs)
        memcpy(demand->amounts, needs, demand->catalog->model.resources * sizeof *demand->amounts);
    if (stream->has_own)
        rbc_items_ask_own(demand);
    *found = status == RBC_OK && (stream->line > 0 || stream->has_own);
    const rbc_items *items = stream->catalog->items;
    if (stream->has_own && items && items->wanted)
        status = rbc_demand_rename(demand, "demand", err);
    stream->has_own = false;
    return status;
}

rbc_status rbc_demand_stream_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                                  rbc_error *err)
{
    *found = false;
    if (demand->catalog != stream->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
    const rbc_demand_supply *supply = &stream->supply;
    rbc_status status = RBC_OK;
    if (!supply->next)
        status = read_next(stream, demand, found, err);
    else if ((*found = stream->position < supply->size))
        status = supply->next(supply->context, stream->position, demand, err);
    if (status == RBC_OK && *found && stream->amendment.apply)
        status = stream->amendment.apply(stream->amendment.context, demand, err);
    *found &= status == RBC_OK;
    stream->position += *found;
    if (!*found || demand->name[0] != '\0')
        return status;
    char position[RBC_NUMBER_TEXT];
    return rbc_demand_rename(demand,
                             rbc_number_format(rbc_number_whole(stream->position), position), err);
}

int64_t rbc_demand_stream_size(const rbc_demand_stream *stream)
{
    return stream->supply.next ? stream->supply.size : RBC_UNKNOWN_SIZE;
}

bool rbc_demand_stream_may_wait(const rbc_demand_stream *stream)
{
    if (!stream->source || !rbc_source_is_pipe(stream->source))
        return false;
    return stream->instance || !rbc_source_has_plain_line(stream->source);
}

const char *rbc_demand_stream_file(const rbc_demand_stream *stream)
{
    return stream->source ? rbc_source_file(stream->source) : "";
}

const char *rbc_demand_stream_other_file(const rbc_demand_stream *stream)
{
    return stream->amendment.file;
}

int64_t rbc_demand_stream_line(const rbc_demand_stream *stream)
{
    return stream->line;
}

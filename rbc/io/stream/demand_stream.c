#include "rbc/io/stream/demand_stream.h"

#include "rbc/io/atomic_file.h"
#include "rbc/io/format.h"
#include "rbc/io/json/instance.h"
#include "rbc/io/reader/demands_reader.h"
#include "rbc/io/stream/needs.h"
#include "rbc/model/catalog_store.h"

#include <stdlib.h>
#include <string.h>

struct rbc_demand_stream {
    const rbc_catalog *catalog;
    rbc_demand_supply supply; /* if it has one, it reads nothing itself */
    rbc_stream_lender lender;
    rbc_read_options options;
    rbc_source *source; /* with one of the next two; without, there is at most one demand */
    rbc_demand_table table;
    rbc_instance_demands instance;
    bool reads_table;
    rbc_demand *common; /* what each demand starts from */
    rbc_side *limited;  /* per resource: the sides that --limits states */
    rbc_needs needs;
    rbc_sign_notes signs;
    rbc_names reached; /* see rbc_table_form */
    bool adds_items;   /* the items' own counts, to a demand that names none */
    int sheet;         /* among the options' demand sheets */
    int64_t size, position, line;
};

static rbc_status read_limits(rbc_demand_stream *stream, bool has_file, rbc_error *err)
{
    const rbc_catalog *catalog = stream->catalog;
    rbc_read_options options = stream->options;
    rbc_strings sheets = {0};
    options.more_tables = has_file;
    if (!has_file && rbc_is_workbook_path(options.limits))
        sheets = options.demand_sheets;
    if (catalog->origin || catalog->store->needs)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--limits: a model from MPS or LP has its limits in its rows");
    if (sheets.count > 1)
        return rbc_fail(err, RBC_ERR_INPUT, "--limits reads one sheet; give --demand-sheet once");
    RBC_LOCAL_SOURCE(source);
    RBC_TRY(rbc_source_open_sheet(options.limits, sheets, &options, &source, err));
    return rbc_limit_table_read(source, &stream->reached, stream->common, stream->limited, err);
}

/* Items with no column of counts are one each, unless the options ask for some by name. */
static bool adds_items(const rbc_demand_stream *stream)
{
    const rbc_items *items = stream->catalog->items;
    bool names_items = stream->needs.names_items;
    for (int32_t i = 0; items && i < items->count; i++)
        names_items |= stream->limited[items->first + i] != RBC_NO_SIDE;
    return items && (items->has_counts || !names_items);
}

/* Of the limits that every demand starts from. A stated minimum shows that both are of the net. */
static rbc_status refuse_slips(const rbc_demand_stream *stream, rbc_error *err)
{
    for (int32_t i = 0; i < stream->catalog->model.resources; i++) {
        rbc_error why;
        if (!(stream->limited[i] & RBC_AT_LEAST) &&
            rbc_sign_is_slip(&stream->signs, stream->common, i, RBC_AT_MOST, &why))
            return rbc_fail(err, RBC_ERR_INPUT, "%s: %s, as its minimum",
                            stream->limited[i] ? stream->options.limits
                                               : "the foot of the catalogue",
                            why.message);
    }
    return RBC_OK;
}

static rbc_status prepare_common(rbc_demand_stream *stream, bool has_file, rbc_error *err)
{
    const rbc_catalog *catalog = stream->catalog;
    const rbc_catalog_store *store = catalog->store;
    RBC_TRY(rbc_needs_read(&stream->needs, catalog, &stream->options, err));
    RBC_TRY(rbc_sign_notes_init(&stream->signs, catalog, err));
    RBC_TRY(rbc_demand_create(catalog, &stream->common, err));
    if (!(stream->limited = calloc(catalog->model.resources + 1, sizeof *stream->limited)))
        return rbc_no_memory(err);
    if (store->limits)
        RBC_TRY(rbc_demand_copy(stream->common, store->limits, err));
    if (store->needs && !has_file)
        memcpy(stream->common->amounts, store->needs,
               catalog->model.resources * sizeof *store->needs);
    if (stream->options.limits)
        RBC_TRY(read_limits(stream, has_file, err));
    RBC_TRY(refuse_slips(stream, err));
    rbc_inputs_add(&stream->common->inputs, stream->options.limits);
    rbc_inputs_add(&stream->common->inputs, has_file ? rbc_source_file(stream->source) : NULL);
    stream->adds_items = adds_items(stream);
    return RBC_OK;
}

/* Whatever is left to --column and --where had to be in the tables so far. */
static rbc_status require_options(const rbc_demand_stream *stream, rbc_error *err)
{
    rbc_table_form form = {.catalog = stream->catalog, .reached = (rbc_names *)&stream->reached};
    const rbc_read_options *options = &stream->options;
    for (int k = 0; k < options->conditions.count; k++)
        if (!rbc_has_reached(&form, options->conditions.items[k]))
            return rbc_fail(err, RBC_ERR_INPUT, "--where '%.100s': no table has that column",
                            options->conditions.items[k]);
    for (int k = 0; k < options->columns.count; k++) {
        const char *choice = options->columns.items[k], *heading;
        if (RBC_SHARED_ROLES >> rbc_role_of_choice(choice, &heading) & 1 &&
            !rbc_has_reached(&form, choice))
            return rbc_fail(err, RBC_ERR_INPUT, "--column '%.100s': no table has that column",
                            choice);
    }
    return RBC_OK;
}

static rbc_status open_table(rbc_demand_stream *stream, rbc_error *err)
{
    return rbc_demand_table_open(&stream->table, stream->catalog, &stream->signs, stream->source,
                                 &stream->reached, err);
}

static rbc_status start_reading(rbc_demand_stream *stream, bool has_file, rbc_error *err)
{
    const rbc_catalog *catalog = stream->catalog;
    rbc_file_format format = RBC_FILE_UNKNOWN;
    if (has_file && catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s: the model's variables were shifted to fit its own right-hand side, so "
                        "it takes no other demands",
                        rbc_source_name(stream->source));
    RBC_TRY(prepare_common(stream, has_file, err));
    if (stream->source)
        RBC_TRY(rbc_format_of_source(stream->source, &format, err));
    else
        stream->size = catalog->has_demands || stream->options.limits || stream->needs.count > 0;
    stream->reads_table = stream->source && format != RBC_FILE_JSON;
    if (stream->reads_table)
        return open_table(stream, err);
    RBC_TRY(require_options(stream, err));
    return stream->source
               ? rbc_instance_demands_open(&stream->instance, catalog, stream->source, err)
               : RBC_OK;
}

static rbc_status create(const rbc_catalog *catalog, rbc_source *source, bool has_file,
                         const rbc_read_options *options, rbc_demand_stream **out, rbc_error *err)
{
    rbc_demand_stream *stream = malloc(sizeof *stream);
    if (!stream) {
        rbc_source_close(source);
        return rbc_no_memory(err);
    }
    *stream = (rbc_demand_stream){.catalog = catalog, .source = source, .size = RBC_UNKNOWN_SIZE};
    if (options)
        stream->options = *options;
    rbc_status status = start_reading(stream, has_file, err);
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
    return create(catalog, source, true, rbc_source_options(source), out, err);
}

rbc_status rbc_demand_stream_open(const rbc_catalog *catalog, const char *path,
                                  const rbc_read_options *options, rbc_demand_stream **out,
                                  rbc_error *err)
{
    *out = NULL;
    rbc_source *source = NULL;
    if (path)
        RBC_TRY(rbc_source_open_sheet(path, options ? options->demand_sheets : (rbc_strings){0},
                                      options, &source, err));
    else if (catalog->store->instance)
        RBC_TRY(rbc_source_twin(catalog->store->instance, options, &source, err));
    return create(catalog, source, path != NULL, options, out, err);
}

rbc_status rbc_demand_stream_supplied(const rbc_catalog *catalog, rbc_demand_supply supply,
                                      rbc_demand_stream **out, rbc_error *err)
{
    *out = malloc(sizeof **out);
    if (*out)
        **out = (rbc_demand_stream){.catalog = catalog, .supply = supply, .size = supply.size};
    return *out ? RBC_OK : rbc_no_memory(err);
}

void rbc_demand_stream_close(rbc_demand_stream *stream)
{
    if (!stream)
        return;
    rbc_demand_table_close(&stream->table);
    rbc_instance_demands_close(&stream->instance);
    rbc_source_close(stream->source);
    rbc_demand_destroy(stream->common);
    rbc_needs_clear(&stream->needs);
    rbc_sign_notes_clear(&stream->signs);
    rbc_names_clear(&stream->reached);
    free(stream->limited);
    if (stream->lender.release)
        stream->lender.release(stream->lender.context);
    free(stream);
}

void rbc_demand_stream_keep(rbc_demand_stream *stream, rbc_stream_lender lender)
{
    stream->lender = lender;
}

static rbc_status next_row(rbc_demand_stream *stream, rbc_demand *demand, rbc_error *err)
{
    rbc_strings sheets = stream->options.demand_sheets;
    RBC_TRY(rbc_demand_table_next(&stream->table, demand, &stream->line, err));
    while (stream->line == 0 && stream->sheet + 1 < sheets.count) {
        rbc_demand_table_close(&stream->table);

        stream->size = 0; /* should the next fail to open */
        RBC_TRY(rbc_source_turn_to(stream->source, sheets.items[++stream->sheet], err));
        RBC_TRY(open_table(stream, err));
        stream->size = RBC_UNKNOWN_SIZE;
        RBC_TRY(rbc_demand_table_next(&stream->table, demand, &stream->line, err));
    }
    return RBC_OK;
}

static void add_items(const rbc_demand_stream *stream, rbc_demand *demand)
{
    const rbc_items *items = stream->catalog->items;
    rbc_number *amounts = demand->amounts + items->first;
    const rbc_side *limited = stream->limited + items->first;
    bool names_items = stream->table.names_items;
    for (int32_t i = 0; i < items->count; i++)
        names_items |= !limited[i] && amounts[i].numerator != 0;
    for (int32_t i = 0; !names_items && i < items->count; i++)
        if (!(limited[i] & RBC_AT_LEAST))
            amounts[i] = rbc_number_whole(items->wanted[i]);
}

static rbc_status read_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                            rbc_error *err)
{
    const rbc_catalog *catalog = stream->catalog;
    RBC_TRY(rbc_demand_copy(demand, stream->common, err));
    if (stream->reads_table)
        RBC_TRY(next_row(stream, demand, err));
    else if (stream->source)
        RBC_TRY(rbc_instance_demands_next(&stream->instance, demand, &stream->line, err));
    else if (!catalog->has_demands || stream->options.limits || catalog->items)
        RBC_TRY(rbc_demand_rename(demand, "demand", err));
    if (stream->source && stream->line == 0)
        return RBC_OK;
    if (catalog->items && stream->adds_items)
        add_items(stream, demand);
    RBC_TRY(rbc_needs_apply(&stream->needs, &stream->signs, demand, err));
    rbc_sign_notes_check(&stream->signs, demand, &stream->options.notes);
    *found = true;
    return RBC_OK;
}

static rbc_status name_by_position(const rbc_demand_stream *stream, rbc_demand *demand,
                                   rbc_error *err)
{
    if (demand->name[0] != '\0')
        return RBC_OK;
    char position[RBC_NUMBER_TEXT];
    return rbc_demand_rename(demand,
                             rbc_number_format(rbc_number_whole(stream->position), position), err);
}

rbc_status rbc_demand_stream_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                                  rbc_error *err)
{
    const rbc_demand_supply *supply = &stream->supply;
    *found = false;
    if (demand->catalog != stream->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
    if (stream->size != RBC_UNKNOWN_SIZE && stream->position >= stream->size)
        return RBC_OK;
    RBC_TRY(supply->next ? supply->next(supply->context, stream->position, demand, err)
                         : read_next(stream, demand, found, err));
    *found |= supply->next != NULL;
    stream->position += *found;
    return *found ? name_by_position(stream, demand, err) : RBC_OK;
}

void rbc_demand_stream_expect_faults(rbc_demand_stream *stream)
{
    if (stream->reads_table && rbc_source_is_pipe(stream->source))
        stream->table.records.table->row.is_one_line = true;
}

bool rbc_demand_stream_pass_over(rbc_demand_stream *stream, rbc_status status, rbc_demand *demand)
{
    if (status != RBC_ERR_INPUT && status != RBC_ERR_RANGE)
        return false;
    const rbc_records *records = &stream->table.records;
    bool is_one = stream->source && stream->line > 0;
    if (!stream->reads_table)
        is_one = is_one && rbc_instance_demands_pass_over(&stream->instance);
    else if (stream->size == RBC_UNKNOWN_SIZE) /* or else a later sheet has failed to open */
        is_one |= records->is_fault_of_row || records->table->row.is_misquoted;
    stream->position += is_one;
    return is_one && name_by_position(stream, demand, NULL) == RBC_OK;
}

int64_t rbc_demand_stream_size(const rbc_demand_stream *stream)
{
    return stream->size;
}

bool rbc_demand_stream_may_wait(const rbc_demand_stream *stream)
{
    if (!stream->source || !rbc_source_is_pipe(stream->source))
        return false;
    return !stream->reads_table || !rbc_source_has_plain_line(stream->source);
}

const char *rbc_demand_stream_file(const rbc_demand_stream *stream)
{
    return stream->source ? rbc_source_file(stream->source) : "";
}

const char *rbc_demand_stream_other_file(const rbc_demand_stream *stream)
{
    return stream->options.limits;
}

int64_t rbc_demand_stream_line(const rbc_demand_stream *stream)
{
    return stream->line;
}

rbc_status rbc_demands_require(rbc_demand_stream *stream, bool takes_nothing, rbc_error *err)
{
    if (stream->source || stream->supply.next || stream->size != 0)
        return RBC_OK;
    stream->size = takes_nothing;
    return takes_nothing ? RBC_OK
                         : rbc_fail(err, RBC_ERR_INPUT,
                                    "the catalogue holds no demands: name a file of them, or give "
                                    "--need RESOURCE=AMOUNT");
}

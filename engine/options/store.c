#include "engine/options/options.h"

#include "rbc/base/array.h"
#include "rbc/base/environment.h"
#include "rbc/base/names.h"
#include "rbc/base/parallel.h"

void rbc_options_init(rbc_options *options, const rbc_option *own, unsigned groups,
                      const rbc_catalog *catalog)
{
    *options = (rbc_options){.own = own, .groups = groups, .catalog = catalog};
    for (const rbc_option *row = rbc_option_table; row->name; row++)
        if (row->groups & RBC_GROUP_SOLVER && !(row->groups & groups))
            rbc_option_reset(row, options);
    /* Rows that it takes come last, since one may share a field with a solver's. */
    const rbc_option *row;
    for (size_t place = 0; (row = rbc_option_at(own, groups, place)); place++)
        rbc_option_reset(row, options);
}

void rbc_options_clear(rbc_options *options)
{
    for (size_t k = 0; k < options->given_count; k++) {
        rbc_option_reset(options->given[k].row, options);
        free(options->given[k].text);
    }
    free(options->given);
    rbc_frames_destroy(options->reading.frames);
    *options = (rbc_options){0};
}

void rbc_options_free(rbc_options *options)
{
    RBC_OWN_ENVIRONMENT;
    if (options)
        rbc_options_clear(options);
    free(options);
}

const rbc_option *rbc_option_at(const rbc_option *own, unsigned groups, size_t place)
{
    for (const rbc_option *row = own; row && row->name; row++)
        if (place-- == 0)
            return row;
    for (const rbc_option *row = rbc_option_table; row->name; row++)
        if (row->groups & groups && place-- == 0)
            return row;
    return NULL;
}

const rbc_option *rbc_options_find(const rbc_options *options, const char *name)
{
    for (const rbc_option *row = options->own; row && row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    for (const rbc_option *row = rbc_option_table; row->name; row++)
        if (row->groups & options->groups && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

static void forget_texts(rbc_options *options, const rbc_option *row)
{
    size_t kept = 0;
    for (size_t k = 0; k < options->given_count; k++) {
        if (options->given[k].row == row)
            free(options->given[k].text);
        else
            options->given[kept++] = options->given[k];
    }
    options->given_count = kept;
}

static rbc_status add(rbc_options *options, const rbc_option *row, const char *value,
                      rbc_error *err)
{
    if (!*value)
        return rbc_fail(err, RBC_ERR_INPUT, "the value is empty");
    char *text = strdup(value);
    bool has_room =
        text && rbc_reserve(options->given, options->given_room, options->given_count + 1);
    rbc_status status = has_room ? rbc_option_parse(row, text, options, err) : rbc_no_memory(err);
    if (status != RBC_OK) {
        free(text);
        return status;
    }
    if (!rbc_option_repeats(row))
        forget_texts(options, row);
    options->given[options->given_count++] = (rbc_given_option){row, text};
    return RBC_OK;
}

static rbc_status set(rbc_options *options, const rbc_option *row, const char *value,
                      rbc_error *err)
{
    if (!value || (row->type == RBC_OPTION_SWITCH && strcmp(value, "false") == 0)) {
        forget_texts(options, row);
        rbc_option_reset(row, options);
        return RBC_OK;
    }
    rbc_error cause;
    rbc_status status = add(options, row, value, &cause);
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "--%s: %s", row->name, cause.message);
}

rbc_status rbc_options_set(rbc_options *options, const char *option, const char *value,
                           rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    const rbc_option *row = rbc_options_find(options, option);
    if (row)
        return set(options, row, value, err);
    const char *names[RBC_MOST_OPTIONS];
    int32_t count = 0;
    while ((row = rbc_option_at(options->own, options->groups, count)))
        names[count++] = row->name;
    rbc_error_unknown(err, "option", option, names, count);
    return RBC_ERR_INPUT;
}

rbc_status rbc_options_copy(rbc_options *options, const rbc_options *from, rbc_error *err)
{
    options->notes = from->notes;
    options->stopper = from->stopper;
    options->ranker = from->ranker;
    options->reading.abandoned = from->reading.abandoned;
    if (options->groups & RBC_GROUP_READING && !options->reading.frames)
        options->reading.frames = rbc_frames_share(from->reading.frames);
    rbc_status status = RBC_OK;
    for (size_t k = 0; k < from->given_count && status == RBC_OK; k++)
        if (from->given[k].row->groups & options->groups)
            status = set(options, from->given[k].row, from->given[k].text, err);
    return status;
}

void rbc_options_on_note(rbc_options *options, void (*note)(void *context, const char *note),
                         void *context)
{
    options->notes = (rbc_notes){note, context};
}

void rbc_options_set_ranker(rbc_options *options, rbc_rank_function *rank, void *context)
{
    options->ranker = (rbc_ranker_callback){rank, context};
}

void rbc_options_on_progress(rbc_options *options,
                             bool (*stop)(void *context, const rbc_progress *progress),
                             void *context)
{
    options->stopper = (rbc_stopper){stop, context};
}

static const char *last_text(const rbc_options *options, const char *name)
{
    for (size_t k = options->given_count; k > 0; k--)
        if (strcmp(options->given[k - 1].row->name, name) == 0)
            return options->given[k - 1].text;
    return NULL;
}

bool rbc_options_given(const rbc_options *options, const char *name)
{
    return last_text(options, name) != NULL;
}

const char *rbc_options_text(const rbc_options *options, const char *name)
{
    const char *text = last_text(options, name);
    const rbc_option *row = text ? NULL : rbc_options_find(options, name);
    return row ? row->initial : text;
}

int rbc_options_threads(const rbc_options *options)
{
    return options->threads > 0 ? (int)options->threads : rbc_core_count();
}

rbc_read_options rbc_options_reading(const rbc_options *options)
{
    rbc_read_options reading = options->reading;
    reading.notes = options->notes;
    reading.divisible = options->what_if.divisible;
    if (reading.kilobyte > 0) /* it holds the place of the choice */
        reading.kilobyte = reading.kilobyte == 1 ? 1000 : 1024;
    reading.more_tables |= reading.limits || reading.demand_sheets.count > 0;
    return reading;
}

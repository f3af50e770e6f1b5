#include "engine/api/option_set.h"

#include "rbc/base/array.h"
#include "rbc/base/environment.h"
#include "rbc/base/names.h"
#include "rbc/base/parallel.h"

#include <assert.h>

static void restore_default(rbc_options *options, const rbc_option *row)
{
    int kept = 0;
    for (int i = 0; i < options->count; i++) {
        if (options->rows[i] == row) {
            free((char *)options->values[i]);
        } else {
            options->rows[kept] = options->rows[i];
            options->values[kept++] = options->values[i];
        }
    }
    options->count = kept;
}

void rbc_options_clear(rbc_options *options)
{
    for (int i = 0; i < options->count; i++)
        free((char *)options->values[i]);
    free(options->rows);
    free(options->values);
    *options = (rbc_options){0};
}

const rbc_option *rbc_options_row(const rbc_options *options, size_t place)
{
    for (const rbc_option *row = options->own; row && row->name; row++)
        if (place-- == 0)
            return row;
    for (const rbc_option *row = rbc_option_table; row->name; row++)
        if (row->groups & options->groups && place-- == 0)
            return row;
    return NULL;
}

const rbc_option *rbc_options_find(const rbc_options *options, const char *name)
{
    const rbc_option *row;
    for (size_t place = 0; (row = rbc_options_row(options, place)); place++)
        if (strcmp(row->name, name) == 0)
            break;
    return row;
}

rbc_status rbc_options_add(rbc_options *options, const rbc_option *row, const char *value,
                           rbc_error *err)
{
    rbc_status status = rbc_option_check(row, value, err);
    if (status != RBC_OK)
        return status;
    if (row->type == RBC_OPTION_SWITCH && strcmp(value, "false") == 0) {
        restore_default(options, row);
        return RBC_OK;
    }
    char *copy = strdup(value);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (!copy || !rbc_reserve(options->rows, options->row_room, options->count + 1) ||
        !rbc_reserve(options->values, options->value_room, options->count + 1)) {
        free(copy);
        return rbc_no_memory(err);
    }
    bool has_others = rbc_options_given(options, row->name);
    int at = options->count++;
    for (; has_others && options->rows[at - 1] != row; at--) {
        options->rows[at] = options->rows[at - 1];
        options->values[at] = options->values[at - 1];
    }
    options->rows[at] = row;
    options->values[at] = copy;
    return RBC_OK;
}

rbc_status rbc_options_copy(rbc_options *copy, const rbc_options *from, rbc_error *err)
{
    *copy = (rbc_options){.topic = from->topic,
                          .own = from->own,
                          .groups = from->groups,
                          .notes = from->notes,
                          .stopper = from->stopper,
                          .abandoned = from->abandoned};
    rbc_status status = RBC_OK;
    for (int i = 0; i < from->count && status == RBC_OK; i++)
        status = rbc_options_add(copy, from->rows[i], from->values[i], err);
    return status;
}

rbc_status rbc_options_set(rbc_options *options, const char *option, const char *value,
                           rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    const rbc_option *row = rbc_options_find(options, option);
    if (!row) {
        const char *names[RBC_MOST_OPTIONS];
        int32_t count = 0;
        while ((row = rbc_options_row(options, count)))
            names[count++] = row->name;
        rbc_error_unknown(err, "option", option, names, count);
        return RBC_ERR_INPUT;
    }
    if (!value) {
        restore_default(options, row);
        return RBC_OK;
    }
    rbc_error cause;
    rbc_status status = *value ? rbc_options_add(options, row, value, &cause)
                               : rbc_fail(&cause, RBC_ERR_INPUT, "the value is empty");
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "%s: %s", option, cause.message);
}

void rbc_options_on_note(rbc_options *options, void (*note)(void *context, const char *note),
                         void *context)
{
    options->notes = (rbc_notes){note, context};
}

void rbc_options_on_progress(rbc_options *options,
                             bool (*stop)(void *context, const rbc_progress *progress),
                             void *context)
{
    options->stopper = (rbc_stopper){stop, context};
}

void rbc_options_free(rbc_options *options)
{
    if (options)
        rbc_options_clear(options);
    free(options);
}

static const char *last_value(const rbc_options *options, const char *name)
{
    for (int i = options->count - 1; i >= 0; i--)
        if (strcmp(options->rows[i]->name, name) == 0)
            return options->values[i];
    return NULL;
}

bool rbc_options_given(const rbc_options *options, const char *name)
{
    return last_value(options, name) != NULL;
}

const char *rbc_options_text(const rbc_options *options, const char *name)
{
    const char *value = last_value(options, name);
    const rbc_option *row = value ? NULL : rbc_options_find(options, name);
    return row ? row->initial : value;
}

rbc_strings rbc_options_texts(const rbc_options *options, const char *name)
{
    rbc_strings texts = {0};
    for (int i = options->count - 1; i >= 0; i--)
        if (strcmp(options->rows[i]->name, name) == 0)
            texts = (rbc_strings){&options->values[i], texts.count + 1};
    return texts;
}

/* Leaves `field` alone if there is no such option. */
static void get(const rbc_options *options, const char *name, rbc_option_type type, void *field)
{
    const rbc_option *row = rbc_options_find(options, name);
    assert(!row || row->type == type);
    if (row && row->type == type)
        rbc_option_store(row, NULL, last_value(options, name), field, NULL);
}

int rbc_options_choice(const rbc_options *options, const char *name)
{
    int place = 0;
    get(options, name, RBC_OPTION_CHOICE, &place);
    return place;
}

int64_t rbc_options_integer(const rbc_options *options, const char *name)
{
    int64_t value = 0;
    get(options, name, RBC_OPTION_INTEGER, &value);
    return value;
}

double rbc_options_real(const rbc_options *options, const char *name)
{
    double value = 0;
    get(options, name, RBC_OPTION_REAL, &value);
    return value;
}

rbc_number_list rbc_options_integers(const rbc_options *options, const char *name)
{
    rbc_number_list list = {0};
    get(options, name, RBC_OPTION_INTEGERS, &list);
    return list;
}

rbc_number_list rbc_options_reals(const rbc_options *options, const char *name)
{
    rbc_number_list list = {0};
    get(options, name, RBC_OPTION_REALS, &list);
    return list;
}

int rbc_options_threads(const rbc_options *options)
{
    return rbc_options_given(options, "threads") ? (int)rbc_options_integer(options, "threads")
                                                 : rbc_core_count();
}

rbc_status rbc_options_apply(const rbc_options *options, const rbc_catalog *catalog,
                             rbc_settings *settings, rbc_error *err)
{
    for (int i = 0; i < options->count; i++) {
        const rbc_option *row = options->rows[i];
        if (!(row->groups & RBC_GROUP_SOLVER))
            continue;
        rbc_error cause;
        rbc_status status =
            rbc_settings_set(settings, catalog, row->name, options->values[i], &row, &cause);
        if (status != RBC_OK)
            return rbc_fail(err, status, "--%s", cause.message);
    }
    return RBC_OK;
}

rbc_read_options rbc_options_reading(const rbc_options *options)
{
    rbc_read_options reading = {.encoding = rbc_options_text(options, "encoding"),
                                .notes = options->notes,
                                .abandoned = options->abandoned,
                                .columns = rbc_options_texts(options, "column"),
                                .conditions = rbc_options_texts(options, "where"),
                                .sheets = rbc_options_texts(options, "sheet"),
                                .demand_sheets = rbc_options_texts(options, "demand-sheet"),
                                .skip_unpriced = rbc_options_given(options, "skip-unpriced")};
    if (rbc_options_given(options, "decimal"))
        reading.decimal =
            rbc_options_choice(options, "decimal") ? RBC_DECIMAL_COMMA : RBC_DECIMAL_POINT;
    return reading;
}

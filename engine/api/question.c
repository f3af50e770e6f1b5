#include "engine/api/solver.h"

#include "engine/solve/features.h"
#include "rbc/base/text.h"
#include "rbc/io/stream/counts_reader.h"

#include <stdlib.h>

static size_t count_resources(const rbc_objectives *objectives)
{
    size_t count = 0;
    for (size_t k = 0; k < objectives->count; k++)
        count += objectives->items[k].resource != RBC_COST;
    return count;
}

unsigned rbc_question_features(const rbc_options *settings)
{
    unsigned features = (settings->top > 0 ? RBC_WITH_TOP : 0) |
                        (settings->tradeoff ? RBC_WITH_TRADEOFF : 0) |
                        (settings->allow_short ? RBC_WITH_SHORT : 0) |
                        (settings->in_use.count > 0 ? RBC_WITH_FROM : 0);
    for (size_t k = 0; k < settings->objectives.count; k++)
        features |= settings->objectives.items[k].maximizes ? RBC_WITH_MAXIMIZE : RBC_WITH_MINIMIZE;
    return features;
}

unsigned rbc_question_extras(const rbc_options *settings)
{
    size_t resources = count_resources(&settings->objectives);
    return (settings->top > 0 ? RBC_EXTRA_RANK : 0) |
           (settings->tradeoff ? RBC_EXTRA_RANK | RBC_EXTRA_TRADEOFF : 0) |
           (resources > 0 ? RBC_EXTRA_AMOUNT : 0) | (resources > 1 ? RBC_EXTRA_AMOUNTS : 0) |
           (settings->allow_short ? RBC_EXTRA_SHORT : 0) |
           (settings->in_use.count > 0 ? RBC_EXTRA_ADD | RBC_EXTRA_REMOVE : 0);
}

rbc_status rbc_question_check(const rbc_options *settings, rbc_error *err)
{
    if (settings->tradeoff && count_resources(&settings->objectives) != 1)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--tradeoff needs one resource to --minimize or --maximize");
    if (settings->max_changes != RBC_UNLIMITED && settings->in_use.count == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "--max-changes needs --from");
    return RBC_OK;
}

/* The first component is always listed, since nothing in use, as with NULL, is a configuration. */
static rbc_status set_in_use(rbc_options *settings, const int64_t *counts, rbc_error *err)
{
    const rbc_catalog *catalog = settings->catalog;
    rbc_status status = rbc_options_set(settings, "in-use", NULL, err);
    for (int32_t j = 0; j < catalog->model.components && status == RBC_OK; j++) {
        int64_t count = counts ? counts[j] : 0;
        if (count == 0 && j > 0)
            continue;
        char *text = rbc_format("%s=%lld", catalog->component_names[j], (long long)count);
        status = text ? rbc_options_set(settings, "in-use", text, err) : rbc_no_memory(err);
        free(text);
    }
    return status;
}

static rbc_status set_from(rbc_options *settings, const char *path, rbc_error *err)
{
    if (!path) {
        RBC_TRY(rbc_options_set(settings, "in-use", NULL, err));
        return rbc_options_set(settings, "from", NULL, err);
    }
    RBC_LOCAL_ARENA(arena);
    int64_t *counts = RBC_TAKE_ZEROS(&arena, int64_t, settings->catalog->model.components);
    if (!counts)
        return rbc_no_memory(err);
    rbc_read_options reading = {.notes = settings->notes};
    rbc_source *source;
    RBC_TRY(rbc_source_open(path, &reading, &source, err));
    rbc_status status = rbc_counts_read(settings->catalog, source, counts, err);
    rbc_source_close(source);
    RBC_TRY(status);
    RBC_TRY(set_in_use(settings, counts, err));
    return rbc_options_set(settings, "from", path, err);
}

rbc_status rbc_set_solver_option(rbc_options *settings, const char *option, const char *value,
                                 rbc_error *err)
{
    if (strcmp(option, "from") == 0)
        return set_from(settings, value, err);
    if (strcmp(option, "in-use") == 0 && value && strcmp(value, "none") == 0)
        return set_in_use(settings, NULL, err);
    return rbc_options_set(settings, option, value, err);
}

rbc_status rbc_list_in_use(const rbc_options *settings, int64_t **counts, rbc_error *err)
{
    const rbc_edits *in_use = &settings->in_use;
    free(*counts);
    *counts = NULL;
    if (in_use->count == 0)
        return RBC_OK;
    *counts = calloc(settings->catalog->model.components, sizeof **counts);
    if (!*counts)
        return rbc_no_memory(err);
    for (const rbc_edit *edit = in_use->items; edit < in_use->items + in_use->count; edit++)
        if (rbc_number_to_count(edit->value, &(*counts)[edit->component], NULL) != RBC_OK)
            return rbc_fail(err, RBC_ERR_INPUT, "--from: the count of '%.100s' is no whole number",
                            settings->catalog->component_names[edit->component]);
    return RBC_OK;
}

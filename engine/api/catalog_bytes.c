/* A catalogue as bytes: what its builder was given, then its demands, then its items. Numbers are
 * as they lie in memory, and a checksum ends it all. */
#include "engine/rbc.h"

#include "rbc/base/environment.h"
#include "rbc/model/draft.h"

#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

static const char signature[] = "rbc " RBC_VERSION " catalogue";

static uint32_t checksum(const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes, size);
}

static void put_integer(rbc_text *out, int64_t value)
{
    rbc_text_add_bytes(out, (const char *)&value, sizeof value);
}

static void put_number(rbc_text *out, rbc_number value)
{
    rbc_text_add_bytes(out, (const char *)&value, sizeof value);
}

static void put_text(rbc_text *out, const char *text)
{
    rbc_text_add_bytes(out, text, strlen(text) + 1);
}

static void put_names(rbc_text *out, const rbc_names *names)
{
    put_integer(out, names->count);
    for (int32_t k = 0; k < names->count; k++)
        put_text(out, names->names[k]);
}

static void put_links(rbc_text *out, const rbc_catalog *catalog, const int32_t *others,
                      int32_t count)
{
    put_integer(out, count);
    for (int32_t k = 0; k < count; k++)
        put_text(out, catalog->component_names[others[k]]);
}

static void put_extent(rbc_text *out, const rbc_catalog *catalog, int32_t j)
{
    rbc_extent extent = rbc_catalog_extent(catalog, j);
    rbc_share share = rbc_catalog_share_of(catalog, j);
    put_integer(out, extent.is_divisible);
    put_number(out, extent.min);
    put_number(out, extent.max);
    put_number(out, extent.min_order);
    put_number(out, extent.owned);
    put_number(out, share.min);
    put_number(out, share.max);
}

static void put_component(rbc_text *out, const rbc_catalog *catalog, int32_t j)
{
    const rbc_model *model = &catalog->model;
    rbc_rules rules = model->rules ? model->rules[j] : (rbc_rules){.pack = 1};
    put_text(out, catalog->component_names[j]);
    put_number(out, rbc_catalog_price(catalog, model->price[j]));
    put_number(out, rbc_catalog_price(catalog, rules.setup));
    put_integer(out, rules.pack);
    put_integer(out, catalog->origin ? catalog->origin->offset[j] : 0);
    put_integer(out, catalog->origin && catalog->origin->mirrored[j]);
    put_integer(out, rbc_catalog_part(catalog, j));
    put_extent(out, catalog, j);
    put_integer(out, model->start[j + 1] - model->start[j]);
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        put_integer(out, model->resource[e]);
        put_number(out, rbc_catalog_amount(catalog, e));
    }
    put_integer(out, rules.break_count);
    for (int32_t k = 0; k < rules.break_count; k++) {
        put_integer(out, rules.breaks[k].from);
        put_number(out, rbc_catalog_price(catalog, rules.breaks[k].price));
    }
    put_links(out, catalog, rules.required, rules.required_count);
    put_links(out, catalog, rules.excluded, rules.excluded_count);
}

static void put_model(rbc_text *out, const rbc_catalog *catalog)
{
    put_integer(out, catalog->model.rules != NULL);
    put_integer(out, catalog->origin != NULL);
    put_number(out, catalog->store->origin.constant);
    put_integer(out, catalog->store->origin.maximizing);
    put_integer(out, catalog->model.resources);
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        rbc_stated_unit measure = rbc_catalog_unit(catalog, i);
        put_text(out, catalog->resource_names[i]);
        put_text(out, measure.unit);
        put_integer(out, measure.is_mixed);
        put_integer(out, measure.is_percentage);
    }
    put_integer(out, catalog->model.components);
    for (int32_t j = 0; j < catalog->model.components; j++)
        put_component(out, catalog, j);
}

static void put_text_columns(rbc_text *out, const rbc_catalog *catalog)
{
    const rbc_text_columns *text = &catalog->store->text;
    put_integer(out, text->unread.count);
    for (int32_t k = 0; k < text->unread.count; k++) {
        put_text(out, text->unread.names[k]);
        put_text(out, text->whys[k].reason);
        put_integer(out, text->whys[k].is_words);
    }
    put_integer(out, catalog->store->has_decimal_comma);
    put_names(out, &catalog->store->reached);
    put_names(out, &text->headings);
    for (int32_t j = 0; j < catalog->model.components; j++)
        for (int32_t k = 0; k < text->headings.count; k++)
            put_text(out, rbc_text_columns_cell(text, j, k));
}

/* So that the copy too refuses to write over them. */
static void put_files(rbc_text *out, const rbc_catalog_store *store)
{
    put_integer(out, (int64_t)store->file_count);
    for (size_t k = 0; k < store->file_count; k++)
        put_text(out, store->files[k] ? store->files[k] : "-");
}

static rbc_status put_instance(rbc_text *out, const rbc_source *instance, rbc_error *err)
{
    rbc_source *twin;
    rbc_status status = rbc_source_twin(instance, NULL, &twin, err);
    put_text(out, rbc_source_name(instance));
    const char *piece;
    size_t length;
    while (status == RBC_OK &&
           (status = rbc_source_piece(twin, '\n', &piece, &length, err)) == RBC_OK && length > 0)
        rbc_text_add_bytes(out, piece, length);
    put_text(out, "");
    rbc_source_close(twin);
    return status;
}

static rbc_status put_demands(rbc_text *out, const rbc_catalog *catalog, rbc_error *err)
{
    const rbc_catalog_store *store = catalog->store;
    put_integer(out, catalog->has_demands);
    put_integer(out, store->needs != NULL);
    for (int32_t i = 0; store->needs && i < catalog->model.resources; i++) {
        put_number(out, store->needs[i]);
        put_integer(out, store->upper_sides[i] + 1);
    }
    put_integer(out, store->limits != NULL);
    if (store->limits)
        put_text(out, store->limits->name);
    for (int32_t i = 0; store->limits && i < catalog->model.resources; i++) {
        put_number(out, store->limits->amounts[i]);
        put_integer(out, rbc_demand_limits(store->limits, i));
        if (rbc_demand_limits(store->limits, i))
            put_number(out, store->limits->at_most[i]);
    }
    put_integer(out, store->instance != NULL);
    return store->instance ? put_instance(out, store->instance, err) : RBC_OK;
}

static void put_items(rbc_text *out, const rbc_catalog *catalog)
{
    const rbc_items *items = catalog->items;
    const rbc_names *tags = &catalog->store->items.tags;
    int32_t dimensions = items->dimensions - tags->count;
    put_integer(out, items->has_counts);
    put_integer(out, dimensions);
    for (int32_t d = 0; d < dimensions; d++)
        put_integer(out, items->resource[d]);
    put_integer(out, tags->count);
    for (int32_t t = 0; t < tags->count; t++) {
        put_text(out, tags->names[t]);
        for (int32_t j = 0; j < catalog->model.components; j++)
            put_integer(out, rbc_items_capacity(catalog, j, dimensions + t) > 0);
    }
    put_integer(out, items->count);
    for (int32_t i = 0; i < items->count; i++) {
        put_text(out, catalog->resource_names[items->first + i]);
        put_integer(out, items->max[i]);
        put_integer(out, items->wanted[i]);
        for (int32_t d = 0; d < items->dimensions; d++) {
            rbc_number size = {0, 1}; /* it was given so, and so it fits */
            rbc_number_multiply(rbc_number_whole(rbc_item_size(items, i)[d]), items->unit[d],
                                &size);
            put_number(out, size);
        }
    }
    put_names(out, &catalog->store->reached);
    put_files(out, catalog->store);
}

rbc_status rbc_catalog_serialize(const rbc_catalog *catalog, FILE *stream, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    const rbc_catalog *base = catalog->items ? catalog->store->base : catalog;
    rbc_text out = {0};
    put_text(&out, signature);
    put_model(&out, base);
    put_text_columns(&out, base);
    put_files(&out, base->store);
    rbc_status status = put_demands(&out, base, err);
    put_integer(&out, catalog->items != NULL);
    if (catalog->items)
        put_items(&out, catalog);
    put_integer(&out, checksum(out.bytes, out.length));
    if (status == RBC_OK && out.failed)
        status = rbc_no_memory(err);
    if (status == RBC_OK &&
        (fwrite(out.bytes, 1, out.length, stream) < out.length || fflush(stream)))
        status = rbc_fail(err, RBC_ERR_IO, "cannot write the catalogue: %s", strerror(errno));
    rbc_text_clear(&out);
    return status;
}

/* After a failure every read gives zeros, so that loops end. */
typedef struct {
    const char *at, *end;
    rbc_status status;
    rbc_error *err;
} cursor;

static bool is_sound(const cursor *c)
{
    return c->status == RBC_OK;
}

static void refuse(cursor *c)
{
    if (is_sound(c))
        c->status = rbc_fail(c->err, RBC_ERR_INPUT,
                             "these bytes are no whole catalogue from rbc " RBC_VERSION);
}

static void take(cursor *c, void *field, size_t size)
{
    if (!is_sound(c) || (size_t)(c->end - c->at) < size) {
        refuse(c);
        return;
    }
    memcpy(field, c->at, size);
    c->at += size;
}

static int64_t take_integer(cursor *c)
{
    int64_t value = 0;
    take(c, &value, sizeof value);
    return value;
}

static int32_t take_below(cursor *c, int64_t limit)
{
    int64_t value = take_integer(c);
    if (value < 0 || value >= limit)
        refuse(c);
    return is_sound(c) ? (int32_t)value : 0;
}

static rbc_number take_number(cursor *c)
{
    rbc_number value = {0, 1};
    take(c, &value, sizeof value);
    if (value.denominator < 1)
        refuse(c);
    return value;
}

static const char *take_text(cursor *c)
{
    const char *text = c->at, *end = is_sound(c) ? memchr(text, '\0', c->end - text) : NULL;
    if (!end) {
        refuse(c);
        return "";
    }
    c->at = end + 1;
    return text;
}

/* Makes a call unless a read has failed, so its arguments must not read. */
#define THEN(c, call) ((c)->status = is_sound(c) ? (call) : (c)->status)

static void take_names(cursor *c, rbc_names *names)
{
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        const char *name = take_text(c);
        THEN(c, rbc_names_add(names, name, c->err));
    }
}

static void take_files(cursor *c, rbc_catalog *catalog)
{
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        const char *path = take_text(c);
        THEN(c, rbc_catalog_add_file(catalog, path, c->err));
    }
}

static void take_links(cursor *c, rbc_builder *builder, rbc_link link)
{
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        const char *other = take_text(c);
        THEN(c, rbc_builder_link(builder, link, other, c->err));
    }
}

static void take_extent(cursor *c, rbc_builder *builder)
{
    rbc_extent extent = {.is_divisible = take_integer(c)};
    rbc_share share;
    extent.min = take_number(c);
    extent.max = take_number(c);
    extent.min_order = take_number(c);
    extent.owned = take_number(c);
    share.min = take_number(c);
    share.max = take_number(c);
    THEN(c, rbc_builder_extent(builder, &extent, share, c->err));
}

static void take_component(cursor *c, rbc_builder *builder)
{
    const char *name = take_text(c);
    rbc_terms terms = rbc_terms_at(take_number(c));
    terms.setup = take_number(c);
    terms.pack = take_integer(c);
    terms.offset = take_integer(c);
    terms.mirrored = take_integer(c);
    terms.part = (rbc_part)take_below(c, RBC_PART_EXCESS + 1);
    THEN(c, rbc_builder_component(builder, name, &terms, c->err));
    take_extent(c, builder);
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        int32_t resource = take_below(c, builder->catalog->store->resources.count);
        rbc_number amount = take_number(c);
        THEN(c, rbc_builder_amount(builder, resource, amount, c->err));
    }
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        int64_t from = take_integer(c);
        rbc_number price = take_number(c);
        THEN(c, rbc_builder_break(builder, from, price, c->err));
    }
    take_links(c, builder, RBC_LINK_REQUIRES);
    take_links(c, builder, RBC_LINK_EXCLUDES);
}

static void take_model(cursor *c, rbc_builder *builder)
{
    builder->has_rules = take_integer(c);
    builder->has_origin = take_integer(c);
    rbc_number constant = take_number(c);
    rbc_builder_objective(builder, constant, take_integer(c));
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        const char *name = take_text(c), *unit = take_text(c);
        rbc_stated_unit measure = {.is_mixed = take_integer(c)};
        measure.is_percentage = take_integer(c);
        int32_t resource = 0;
        snprintf(measure.unit, sizeof measure.unit, "%s", unit);
        THEN(c, rbc_builder_resource(builder, name, &resource, c->err));
        THEN(c, rbc_builder_unit(builder, resource, measure, c->err));
    }
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--)
        take_component(c, builder);
}

static void take_text_columns(cursor *c, rbc_catalog *catalog)
{
    rbc_text_columns *text = &catalog->store->text;
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        const char *heading = take_text(c), *reason = take_text(c);
        bool is_words = take_integer(c);
        THEN(c, rbc_text_columns_explain(text, heading, reason, is_words, c->err));
    }
    catalog->store->has_decimal_comma = take_integer(c);
    take_names(c, &catalog->store->reached);
    take_names(c, &text->headings);
    for (int32_t j = 0; j < catalog->model.components && is_sound(c); j++) {
        for (int32_t k = 0; k < text->headings.count; k++) {
            const char *cell = take_text(c);
            if (*cell)
                THEN(c, rbc_text_columns_set(text, j, k, cell, c->err));
        }
    }
}

static void take_limits(cursor *c, rbc_catalog *catalog)
{
    rbc_demand **limits = &catalog->store->limits;
    const char *name = take_text(c);
    THEN(c, rbc_demand_create(catalog, limits, c->err));
    THEN(c, rbc_demand_rename(*limits, name, c->err));
    for (int32_t i = 0; i < catalog->model.resources && is_sound(c); i++) {
        (*limits)->amounts[i] = take_number(c);
        if (!take_integer(c))
            continue;
        rbc_number most = take_number(c);
        THEN(c, rbc_demand_bound(*limits, i, RBC_AT_MOST, most, c->err));
    }
}

static void take_rows(cursor *c, rbc_catalog_store *store, int32_t count)
{
    store->needs = calloc(count + 1, sizeof *store->needs);
    store->upper_sides = calloc(count + 1, sizeof *store->upper_sides);
    if (!store->needs || !store->upper_sides) {
        c->status = rbc_no_memory(c->err);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        store->needs[i] = take_number(c);
        store->upper_sides[i] = take_below(c, count + 1) - 1;
    }
}

static void take_demands(cursor *c, rbc_catalog *catalog)
{
    rbc_catalog_store *store = catalog->store;
    catalog->has_demands = take_integer(c);
    if (take_integer(c))
        take_rows(c, store, catalog->model.resources);
    if (take_integer(c))
        take_limits(c, catalog);
    if (take_integer(c)) {
        const char *name = take_text(c), *text = take_text(c);
        THEN(c, rbc_source_from_memory(name, text, strlen(text), NULL, &store->instance, c->err));
    }
}

static void take_items(cursor *c, const rbc_catalog *base, rbc_catalog **out)
{
    rbc_item_list list = {.has_counts = take_integer(c)};
    list.dimensions = take_below(c, RBC_MAX_DIMENSIONS + 1);
    for (int32_t d = 0; d < list.dimensions; d++)
        list.resource[d] = take_below(c, base->model.resources);
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        const char *tag = take_text(c);
        bool *fits = NULL;
        THEN(c, rbc_item_list_tag(&list, base, tag, &fits, c->err));
        for (int32_t j = 0; fits && j < base->model.components; j++)
            fits[j] = take_integer(c);
    }
    for (int64_t left = take_integer(c); left > 0 && is_sound(c); left--) {
        const char *name = take_text(c);
        rbc_item_terms terms = {.max = take_integer(c)};
        terms.wanted = take_integer(c);
        rbc_number size[RBC_MAX_DIMENSIONS];
        for (int32_t d = 0; d < list.dimensions; d++)
            size[d] = take_number(c);
        for (int32_t t = 0; t < list.tags.count; t++)
            terms.tags |= (rbc_tag_set)(take_number(c).numerator != 0) << t;
        THEN(c, rbc_item_list_add(&list, size, terms, c->err));
        THEN(c, rbc_item_list_name(&list, base, name, c->err));
    }
    if (THEN(c, rbc_catalog_with_items(base, &list, out, c->err)) == RBC_OK) {
        take_names(c, &(*out)->store->reached);
        take_files(c, *out);
    }
    rbc_item_list_clear(&list);
}

static void check_whole(cursor *c, size_t size)
{
    int64_t sum = -1;
    if (size >= sizeof signature + sizeof sum && memcmp(c->at, signature, sizeof signature) == 0) {
        size -= sizeof sum;
        memcpy(&sum, c->at + size, sizeof sum);
    }
    if (sum < 0 || sum != checksum(c->at, size)) {
        refuse(c);
        return;
    }
    c->end = c->at + size;
    c->at += sizeof signature;
}

rbc_status rbc_catalog_deserialize(const void *bytes, size_t size, rbc_catalog **out,
                                   rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    cursor c = {.at = bytes, .err = err};
    check_whole(&c, size);
    rbc_builder *builder = NULL;
    rbc_catalog *base = NULL;
    if (THEN(&c, rbc_builder_create(&builder, err)) == RBC_OK)
        take_model(&c, builder);
    if (THEN(&c, rbc_builder_finish(builder, &base, NULL, err)) == RBC_OK) {
        take_text_columns(&c, base);
        take_files(&c, base);
        take_demands(&c, base);
        if (take_integer(&c))
            take_items(&c, base, out);
        else if (is_sound(&c))
            *out = base;
    }
    if (*out != base)
        rbc_catalog_destroy(base);
    if (!is_sound(&c)) {
        rbc_catalog_destroy(*out);
        *out = NULL;
    }
    rbc_builder_destroy(builder);
    return c.status;
}

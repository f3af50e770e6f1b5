#include "rbc/model/catalog.h"

#include "rbc/base/array.h"
#include "rbc/io/atomic_file.h"
#include "rbc/model/catalog_store.h"

#include <stdlib.h>

int32_t rbc_catalog_find_component(const rbc_catalog *catalog, const char *name)
{
    return rbc_names_find(&catalog->store->components, name);
}

int32_t rbc_catalog_find_resource(const rbc_catalog *catalog, const char *name)
{
    return rbc_names_find(&catalog->store->resources, name);
}

static rbc_status match(const rbc_names *names, const char *kind, const char *name, int32_t *index,
                        rbc_error *err)
{
    *index = rbc_names_match(names, name);
    if (*index >= 0)
        return RBC_OK;
    rbc_error_unknown(err, kind, name, (const char *const *)names->names, names->count);
    return RBC_ERR_INPUT;
}

rbc_status rbc_catalog_match_component(const rbc_catalog *catalog, const char *name, int32_t *index,
                                       rbc_error *err)
{
    return match(&catalog->store->components, "component", name, index, err);
}

rbc_status rbc_catalog_match_resource(const rbc_catalog *catalog, const char *name, int32_t *index,
                                      rbc_error *err)
{
    rbc_status status = match(&catalog->store->resources, "resource", name, index, err);
    const char *reason =
        status == RBC_OK ? NULL : rbc_text_columns_reason(&catalog->store->text, name);
    return reason ? rbc_fail(err, status, "'%.100s' is no resource: %s", name, reason) : status;
}

rbc_stated_unit rbc_catalog_unit(const rbc_catalog *catalog, int32_t resource)
{
    const rbc_catalog_store *store = catalog->store;
    return (size_t)resource < store->measure_count ? store->measures[resource]
                                                   : (rbc_stated_unit){0};
}

rbc_extent rbc_catalog_extent(const rbc_catalog *catalog, int32_t component)
{
    const rbc_model *model = &catalog->model;
    if (catalog->extents)
        return catalog->extents[component];
    rbc_rules rules = model->rules ? model->rules[component] : (rbc_rules){0};
    return (rbc_extent){.min = rbc_number_whole(model->min[component]),
                        .max = rbc_number_whole(model->max[component]),
                        .min_order = rbc_number_whole(rules.min_order),
                        .owned = rbc_number_whole(rules.owned)};
}

/* The product is a number that the builder was given, so it fits. */
static rbc_number unscale(rbc_wide scaled, rbc_number unit)
{
    rbc_number value = {0, 1};
    rbc_number_multiply(rbc_number_whole(scaled), unit, &value);
    return value;
}

rbc_number rbc_catalog_amount(const rbc_catalog *catalog, int32_t entry)
{
    const rbc_model *model = &catalog->model;
    return unscale(model->amount[entry], catalog->resource_units[model->resource[entry]]);
}

rbc_number rbc_catalog_price(const rbc_catalog *catalog, rbc_wide scaled)
{
    return unscale(scaled, catalog->price_unit);
}

rbc_catalog *rbc_catalog_share(const rbc_catalog *base)
{
    rbc_catalog *catalog = malloc(sizeof *catalog);
    rbc_catalog_store *store = malloc(sizeof *store);
    if (!catalog || !store) {
        free(catalog);
        free(store);
        return NULL;
    }
    *store = (rbc_catalog_store){.base = (rbc_catalog *)base,
                                 .components = base->store->components,
                                 .text = base->store->text,
                                 .measures = base->store->measures,
                                 .measure_count = base->store->measure_count,
                                 .upper_sides = base->store->upper_sides,
                                 .has_decimal_comma = base->store->has_decimal_comma,
                                 .instance = base->store->instance};
    *catalog = *base;
    catalog->store = store;
    base->store->sharers++;
    return catalog;
}

rbc_status rbc_catalog_add_file(rbc_catalog *catalog, const char *path, rbc_error *err)
{
    rbc_catalog_store *store = catalog->store;
    if (!rbc_reserve(store->files, store->file_room, store->file_count + 1))
        return rbc_no_memory(err);
    bool has_name = path && strcmp(path, "-") != 0;
    store->files[store->file_count++] = has_name ? realpath(path, NULL) : NULL;
    return RBC_OK;
}

const char *rbc_catalog_file(const rbc_catalog *catalog)
{
    while (catalog->store->base)
        catalog = catalog->store->base;
    return catalog->store->file_count > 0 ? catalog->store->files[0] : NULL;
}

rbc_status rbc_catalog_spare_files(const rbc_catalog *catalog, const char *output, rbc_error *err)
{
    for (; catalog; catalog = catalog->store->base)
        RBC_TRY(rbc_output_spare_inputs(output, (const char *const *)catalog->store->files,
                                        (int)catalog->store->file_count, err));
    return RBC_OK;
}

static void destroy_one(rbc_catalog *catalog)
{
    rbc_catalog_store *store = catalog->store;
    if (!store->base) {
        rbc_names_clear(&store->components);
        rbc_text_columns_clear(&store->text);
        rbc_source_close(store->instance);
        free(store->measures);
        free(store->upper_sides);
    }
    rbc_names_clear(&store->resources);
    rbc_names_clear(&store->reached);
    rbc_names_clear(&store->items.tags);
    rbc_demand_destroy(store->limits);
    for (size_t k = 0; k < store->file_count; k++)
        free(store->files[k]);
    free(store->files);
    const rbc_item_store *items = &store->items;
    void *arrays[] = {store->start,    store->resource, store->amount, store->price,
                      store->min,      store->max,      store->units,  store->rules,
                      store->links,    store->breaks,   store->offset, store->needs,
                      store->mirrored, items->resource, items->unit,   items->ratio,
                      items->size,     items->max,      items->wanted, items->fits,
                      store->extents,  store->shares,   store->part};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(store);
    free(catalog);
}

void rbc_catalog_destroy(rbc_catalog *catalog)
{
    while (catalog && catalog->store->sharers-- == 0) {
        rbc_catalog *base = catalog->store->base;
        destroy_one(catalog);
        catalog = base;
    }
}

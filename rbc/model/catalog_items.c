#include "rbc/model/catalog_items.h"

#include "rbc/base/array.h"
#include "rbc/model/catalog_store.h"

rbc_wide rbc_items_room(const rbc_catalog *catalog, int32_t entry, int32_t dimension)
{
    rbc_wide amount = catalog->model.amount[entry];
    rbc_number ratio = catalog->store->items.ratio[dimension];
    return amount < 0 ? 0 : rbc_wide_floor_divide(amount * ratio.numerator, ratio.denominator);
}

rbc_wide rbc_items_capacity(const rbc_catalog *catalog, int32_t component, int32_t dimension)
{
    const rbc_model *model = &catalog->model;
    const rbc_item_store *store = &catalog->store->items;
    if (store->resource[dimension] < 0) {
        size_t tag = dimension - (store->view.dimensions - store->tags.count);
        return store->fits[tag * model->components + component] ? RBC_MAX_COUNT : 0;
    }
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++)
        if (model->resource[e] == catalog->items->resource[dimension])
            return rbc_items_room(catalog, e, dimension);
    return 0;
}

const char *rbc_items_dimension_name(const rbc_catalog *catalog, int32_t dimension)
{
    const rbc_item_store *store = &catalog->store->items;
    if (store->resource[dimension] >= 0)
        return catalog->resource_names[store->resource[dimension]];
    return store->tags.names[dimension - (store->view.dimensions - store->tags.count)];
}

bool rbc_items_take(const rbc_demand *demand, int32_t resource, rbc_number *out)
{
    const rbc_items *items = demand->catalog->items;
    *out = rbc_number_whole(0);
    for (int32_t d = 0; items && d < items->dimensions; d++) {
        if (items->resource[d] != resource)
            continue;
        rbc_wide total = 0, count;
        for (int32_t i = 0; i < items->count; i++)
            if (!rbc_number_units_up(demand->amounts[items->first + i], rbc_number_whole(1),
                                     &count) ||
                (count > 0 && !rbc_wide_add_product(&total, count, rbc_item_size(items, i)[d])))
                return false;
        return rbc_number_multiply(rbc_number_whole(total), items->unit[d], out);
    }
    return true;
}

void rbc_item_list_clear(rbc_item_list *list)
{
    rbc_names_clear(&list->names);
    rbc_names_clear(&list->tags);
    free(list->sizes);
    free(list->terms);
    free(list->fits);
    *list = (rbc_item_list){0};
}

rbc_status rbc_item_list_add(rbc_item_list *list, const rbc_number *size, rbc_item_terms terms,
                             rbc_error *err)
{
    size_t count = list->count;
    if (count == RBC_MAX_ITEMS)
        return rbc_fail(err, RBC_ERR_RANGE, "too many items: the limit is %d", RBC_MAX_ITEMS);
    if (!rbc_reserve(list->sizes, list->size_room, (count + 1) * list->dimensions) ||
        !rbc_reserve(list->terms, list->term_room, count + 1))
        return rbc_no_memory(err);
    for (int32_t d = 0; d < list->dimensions; d++)
        list->sizes[count * list->dimensions + d] = size[d];
    list->terms[list->count++] = terms;
    return RBC_OK;
}

rbc_status rbc_item_list_name(rbc_item_list *list, const rbc_catalog *base, const char *name,
                              rbc_error *err)
{
    if (rbc_names_find_any_case(&list->names, name) >= 0)
        return rbc_fail(err, RBC_ERR_INPUT, "duplicate name '%.100s'", name);
    if (rbc_names_find_any_case(&base->store->resources, name) >= 0)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "the item '%.100s' has the name of a resource; rename one of them", name);
    return rbc_names_add(&list->names, name, err);
}

rbc_status rbc_item_list_tag(rbc_item_list *list, const rbc_catalog *base, const char *tag,
                             bool **fits, rbc_error *err)
{
    size_t count = list->tags.count, components = base->model.components;
    if (list->dimensions + count == RBC_MAX_DIMENSIONS)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "the items have too many resources and values to match: the limit is %d; "
                        "solve them in parts, with --where",
                        RBC_MAX_DIMENSIONS);
    if (!rbc_reserve(list->fits, list->fit_room, (count + 1) * components))
        return rbc_no_memory(err);
    *fits = list->fits + count * components;
    return rbc_names_add(&list->tags, tag, err);
}

/* Leaves the sizes in one dimension as coprime whole numbers. False if they are too long. */
static bool scale_sizes(const rbc_item_list *list, int32_t d, rbc_item_store *store)
{
    rbc_number unit = rbc_number_whole(0);
    for (size_t i = 0; i < (size_t)list->count; i++)
        if (!rbc_number_common_unit(unit, list->sizes[i * list->dimensions + d], &unit))
            return false;
    store->unit[d] = unit.numerator == 0 ? rbc_number_whole(1) : unit;
    for (size_t i = 0; i < (size_t)list->count; i++) {
        rbc_wide size;
        if (!rbc_number_units_down(list->sizes[i * list->dimensions + d], store->unit[d], &size) ||
            size > RBC_MAX_COUNT)
            return false;
        store->size[i * (list->dimensions + list->tags.count) + d] = (int64_t)size;
    }
    return true;
}

/* False if some amount of the resource is too long in the items' unit. */
static bool find_ratio(const rbc_catalog *base, int32_t resource, rbc_number unit,
                       rbc_number *ratio)
{
    const rbc_model *model = &base->model;
    rbc_number inverse = {unit.denominator, unit.numerator};
    bool fits = rbc_number_multiply(base->resource_units[resource], inverse, ratio);
    rbc_wide product;
    for (int32_t e = 0; fits && e < model->start[model->components]; e++)
        fits = model->resource[e] != resource ||
               rbc_wide_multiply(model->amount[e], ratio->numerator, &product);
    return fits;
}

static rbc_status set_tags(rbc_item_store *store, const rbc_item_list *list, int32_t components,
                           rbc_error *err)
{
    size_t tags = list->tags.count, dimensions = list->dimensions + tags;
    if (!RBC_ALLOCATE(store->fits, tags * components))
        return rbc_no_memory(err);
    for (size_t t = 0; t < tags; t++) {
        size_t d = list->dimensions + t;
        store->resource[d] = -1;
        store->unit[d] = store->ratio[d] = rbc_number_whole(1);
        for (int32_t i = 0; i < list->count; i++)
            store->size[i * dimensions + d] = (int64_t)(list->terms[i].tags >> t & 1);
        memcpy(store->fits + t * components, list->fits + t * components, components);
        RBC_TRY(rbc_names_add(&store->tags, list->tags.names[t], err));
    }
    return RBC_OK;
}

static rbc_status set_items(rbc_catalog *catalog, const rbc_catalog *base,
                            const rbc_item_list *list, rbc_error *err)
{
    rbc_item_store *store = &catalog->store->items;
    int32_t count = list->count, dimensions = list->dimensions + list->tags.count;
    if (!RBC_ALLOCATE(store->resource, dimensions) || !RBC_ALLOCATE(store->unit, dimensions) ||
        !RBC_ALLOCATE(store->ratio, dimensions) ||
        !RBC_ALLOCATE(store->size, (size_t)count * dimensions) ||
        !RBC_ALLOCATE(store->max, count) || !RBC_ALLOCATE(store->wanted, count))
        return rbc_no_memory(err);
    for (int32_t d = 0; d < list->dimensions; d++) {
        store->resource[d] = list->resource[d];
        if (!scale_sizes(list, d, store) ||
            !find_ratio(base, list->resource[d], store->unit[d], &store->ratio[d]))
            return rbc_fail(err, RBC_ERR_RANGE,
                            "the items' amounts of '%.100s' need more than 18 digits in a common "
                            "unit; round the finest of them",
                            base->resource_names[list->resource[d]]);
    }
    RBC_TRY(set_tags(store, list, base->model.components, err));
    for (int32_t i = 0; i < count; i++) {
        store->max[i] = list->terms[i].max;
        store->wanted[i] = list->terms[i].wanted;
    }
    store->view = (rbc_items){.count = count,
                              .first = base->model.resources,
                              .dimensions = dimensions,
                              .resource = store->resource,
                              .unit = store->unit,
                              .size = store->size,
                              .max = store->max,
                              .wanted = store->wanted,
                              .has_counts = list->has_counts};
    catalog->items = &store->view;
    return RBC_OK;
}

static rbc_status set_resources(rbc_catalog *catalog, const rbc_catalog *base,
                                const rbc_names *items, rbc_error *err)
{
    rbc_catalog_store *store = catalog->store;
    int32_t own = base->model.resources, all = own + items->count;
    if (!RBC_ALLOCATE(store->units, all) ||
        (base->store->needs && !RBC_ALLOCATE(store->needs, all)))
        return rbc_no_memory(err);
    for (int32_t i = 0; i < all; i++) {
        store->units[i] = i < own ? base->resource_units[i] : rbc_number_whole(1);
        if (store->needs && base->store->needs)
            store->needs[i] = i < own ? base->store->needs[i] : rbc_number_whole(0);
        RBC_TRY(rbc_names_add(&store->resources,
                              i < own ? base->resource_names[i] : items->names[i - own], err));
    }
    catalog->model.resources = all;
    catalog->resource_names = (const char *const *)store->resources.names;
    catalog->resource_units = store->units;
    return RBC_OK;
}

static rbc_status copy_limits(rbc_catalog *catalog, const rbc_demand *from, rbc_error *err)
{
    rbc_demand **limits = &catalog->store->limits;
    RBC_TRY(rbc_demand_create(catalog, limits, err));
    for (int32_t i = 0; i < from->catalog->model.resources; i++) {
        (*limits)->amounts[i] = from->amounts[i];
        if (rbc_demand_limits(from, i))
            RBC_TRY(rbc_demand_bound(*limits, i, RBC_AT_MOST, from->at_most[i], err));
    }
    return rbc_demand_rename(*limits, from->name, err);
}

rbc_status rbc_catalog_with_items(const rbc_catalog *base, const rbc_item_list *list,
                                  rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    if (base->items)
        return rbc_fail(err, RBC_ERR_INPUT, "the catalogue has items already");
    if (list->count == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "the table has no items");
    rbc_catalog *catalog = rbc_catalog_share(base);
    if (!catalog)
        return rbc_no_memory(err);
    catalog->has_demands = true;
    rbc_status status = set_resources(catalog, base, &list->names, err);
    if (status == RBC_OK)
        status = set_items(catalog, base, list, err);
    if (status == RBC_OK && base->store->limits)
        status = copy_limits(catalog, base->store->limits, err);
    if (status == RBC_OK)
        *out = catalog;
    else
        rbc_catalog_destroy(catalog);
    return status;
}

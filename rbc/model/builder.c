#include "rbc/model/builder.h"

#include "rbc/base/array.h"
#include "rbc/model/draft.h"

#include <inttypes.h>

rbc_status rbc_builder_create(rbc_builder **out, rbc_error *err)
{
    rbc_builder *builder = calloc(1, sizeof *builder);
    rbc_catalog *catalog = calloc(1, sizeof *catalog);
    rbc_catalog_store *store = calloc(1, sizeof *store);
    *out = NULL;
    if (!builder || !catalog || !store) {
        free(builder);
        free(catalog);
        free(store);
        return rbc_no_memory(err);
    }
    store->origin.constant = rbc_number_whole(0);
    catalog->store = store;
    builder->catalog = catalog;
    *out = builder;
    return RBC_OK;
}

void rbc_builder_destroy(rbc_builder *builder)
{
    if (!builder)
        return;
    rbc_catalog_destroy(builder->catalog);
    rbc_names_clear(&builder->linked);
    rbc_names_clear(&builder->left_out);
    free(builder->drafts);
    free(builder->amounts.items);
    free(builder->late);
    free(builder->breaks.items);
    free(builder->links);
    free(builder);
}

static rbc_status too_many(const char *what, int limit, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_RANGE, "too many %s: the limit is %d", what, limit);
}

rbc_status rbc_builder_resource(rbc_builder *builder, const char *name, int32_t *index,
                                rbc_error *err)
{
    rbc_names *names = &builder->catalog->store->resources;
    *index = rbc_names_find(names, name);
    if (*index >= 0)
        return RBC_OK;
    if (*name == '\0')
        return rbc_fail(err, RBC_ERR_INPUT, "a resource has no name");
    int32_t twin = rbc_names_find_any_case(names, name);
    if (twin >= 0)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "the resources '%.100s' and '%.100s' differ only in letter case",
                        names->names[twin], name);
    if (names->count == RBC_MAX_RESOURCES)
        return too_many("resources", RBC_MAX_RESOURCES, err);
    *index = names->count;
    return rbc_names_add(names, name, err);
}

rbc_status rbc_builder_unit(rbc_builder *builder, int32_t resource, rbc_stated_unit measure,
                            rbc_error *err)
{
    rbc_catalog_store *store = builder->catalog->store;
    if (!rbc_reserve(store->measures, builder->measure_room, resource + 1))
        return rbc_no_memory(err);
    while (store->measure_count <= (size_t)resource)
        store->measures[store->measure_count++] = (rbc_stated_unit){0};
    store->measures[resource] = measure;
    return RBC_OK;
}

void rbc_builder_renumber(rbc_builder *builder, const int32_t *resources)
{
    for (size_t k = 0; k < builder->amounts.count; k++)
        builder->amounts.items[k].key = resources[builder->amounts.items[k].key];
    for (size_t k = 0; k < builder->late_count; k++)
        builder->late[k].amount.key = resources[builder->late[k].amount.key];
}

static rbc_status check_price(const char *what, const char *name, rbc_number price, rbc_error *err)
{
    char text[RBC_NUMBER_TEXT];
    if (price.numerator < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' has a negative %s, %s", name, what,
                        rbc_number_format(price, text));
    if (!rbc_number_is_decimal(price))
        return rbc_fail(err, RBC_ERR_INPUT, "the %s of '%.100s' must be a decimal, not %s", what,
                        name, rbc_number_format(price, text));
    return RBC_OK;
}

static rbc_status check_terms(const char *name, const rbc_terms *terms, rbc_error *err)
{
    if (terms->pack < 1)
        return rbc_fail(err, RBC_ERR_INPUT, "the pack of '%.100s' must be 1 or more", name);
    if (terms->min < 0 || terms->max < 0 || terms->min > RBC_MAX_COUNT ||
        terms->pack > RBC_MAX_COUNT || (terms->max > RBC_MAX_COUNT && terms->max != RBC_UNLIMITED))
        return rbc_fail(err, RBC_ERR_RANGE, "the bounds and pack of '%.100s' must be 0 to 1e18",
                        name);
    if (terms->min_order < 0 || terms->min_order > RBC_MAX_COUNT)
        return rbc_fail(err, RBC_ERR_RANGE, "the min_order of '%.100s' must be 0 to 1e18", name);
    if (terms->owned < 0 || terms->owned > RBC_MAX_COUNT)
        return rbc_fail(err, RBC_ERR_RANGE, "the owned units of '%.100s' must be 0 to 1e18", name);
    RBC_TRY(check_price("price", name, terms->price, err));
    return check_price("setup", name, terms->setup, err);
}

static void note_terms(rbc_builder *builder, const rbc_terms *terms)
{
    builder->has_rules |=
        terms->pack > 1 || terms->min_order > 1 || terms->owned > 0 || terms->setup.numerator != 0;
    builder->has_origin |=
        terms->offset != 0 || terms->mirrored || terms->part != RBC_PART_VARIABLE;
}

int32_t rbc_builder_find(const rbc_builder *builder, const char *name)
{
    return rbc_names_find(&builder->catalog->store->components, name);
}

rbc_status rbc_builder_component(rbc_builder *builder, const char *name, const rbc_terms *terms,
                                 rbc_error *err)
{
    rbc_names *names = &builder->catalog->store->components;
    if (*name == '\0')
        return rbc_fail(err, RBC_ERR_INPUT, "a component has no name");
    if (rbc_builder_find(builder, name) >= 0)
        return rbc_fail(err, RBC_ERR_INPUT, "duplicate name '%.100s'", name);
    if (names->count == RBC_MAX_COMPONENTS)
        return too_many("components", RBC_MAX_COMPONENTS, err);
    RBC_TRY(check_terms(name, terms, err));
    if (!rbc_reserve(builder->drafts, builder->draft_room, names->count + 1))
        return rbc_no_memory(err);
    builder->drafts[names->count] =
        (rbc_draft){*terms, (int32_t)builder->amounts.count, (int32_t)builder->breaks.count};
    note_terms(builder, terms);
    return rbc_names_add(names, name, err);
}

static const char *component_name(const rbc_builder *builder, int32_t j)
{
    return builder->catalog->store->components.names[j];
}

rbc_status rbc_builder_revise(rbc_builder *builder, const rbc_terms *terms, rbc_error *err)
{
    int32_t j = rbc_builder_last(builder);
    RBC_TRY(check_terms(component_name(builder, j), terms, err));
    builder->drafts[j].terms = *terms;
    note_terms(builder, terms);
    return RBC_OK;
}

rbc_extent rbc_builder_extent_of(const rbc_builder *builder, int32_t component)
{
    const rbc_terms *terms = &builder->drafts[component].terms;
    if ((size_t)component < builder->extent_count)
        return builder->catalog->store->extents[component];
    return (rbc_extent){
        false, {terms->min, 1}, {terms->max, 1}, {terms->min_order, 1}, {terms->owned, 1}};
}

rbc_share rbc_builder_share_of(const rbc_builder *builder, int32_t component)
{
    const rbc_share *shares = builder->catalog->store->shares;
    return (size_t)component < builder->share_count ? shares[component] : RBC_ANY_SHARE;
}

rbc_extent *rbc_builder_list_extents(rbc_builder *builder)
{
    rbc_catalog_store *store = builder->catalog->store;
    if (!rbc_reserve(store->extents, builder->extent_room, store->components.count) ||
        !store->extents)
        return NULL;
    for (int32_t j = (int32_t)builder->extent_count; j < store->components.count; j++)
        store->extents[j] = rbc_builder_extent_of(builder, j);
    builder->extent_count = store->components.count;
    return store->extents;
}

rbc_share *rbc_builder_list_shares(rbc_builder *builder)
{
    rbc_catalog_store *store = builder->catalog->store;
    if (!rbc_reserve(store->shares, builder->share_room, store->components.count) || !store->shares)
        return NULL;
    while (builder->share_count < (size_t)store->components.count)
        store->shares[builder->share_count++] = RBC_ANY_SHARE;
    return store->shares;
}

static int64_t round_up(rbc_number quantity)
{
    bool is_whole = quantity.denominator == 1;
    return (int64_t)(is_whole ? quantity.numerator : quantity.numerator / quantity.denominator + 1);
}

/* Most catalogues have no extent that their model does not hold, and so keep none. */
static bool fits_model(const rbc_extent *extent)
{
    rbc_wide denominators = extent->min.denominator | extent->max.denominator |
                            extent->min_order.denominator | extent->owned.denominator;
    return !extent->is_divisible && denominators == 1 && extent->min_order.numerator != 1;
}

rbc_status rbc_builder_extent(rbc_builder *builder, const rbc_extent *extent, rbc_share share,
                              rbc_error *err)
{
    rbc_catalog_store *store = builder->catalog->store;
    int32_t j = rbc_builder_last(builder);
    rbc_terms *terms = &builder->drafts[j].terms;
    terms->min = round_up(extent->min) - (extent->min.denominator != 1);
    terms->max = round_up(extent->max);
    terms->min_order = round_up(extent->min_order);
    terms->owned = round_up(extent->owned);
    note_terms(builder, terms);
    if (store->extents || !fits_model(extent)) {
        rbc_extent *extents = rbc_builder_list_extents(builder);
        if (!extents)
            return rbc_no_memory(err);
        extents[j] = *extent;
    }
    if (store->shares || rbc_share_has_min(&share) || rbc_share_has_max(&share)) {
        rbc_share *shares = rbc_builder_list_shares(builder);
        if (!shares)
            return rbc_no_memory(err);
        shares[j] = share;
    }
    return RBC_OK;
}

void rbc_builder_divide(rbc_builder *builder, rbc_strings patterns)
{
    builder->divisible = patterns;
}

static rbc_status append(rbc_keyed_list *list, rbc_keyed item, int32_t *end, rbc_error *err)
{
    if (list->count == RBC_MAX_ENTRIES)
        return too_many("numbers", RBC_MAX_ENTRIES, err);
    if (!rbc_reserve(list->items, list->room, list->count + 1))
        return rbc_no_memory(err);
    list->items[list->count++] = item;
    *end = (int32_t)list->count;
    return RBC_OK;
}

rbc_status rbc_builder_amount(rbc_builder *builder, int32_t resource, rbc_number amount,
                              rbc_error *err)
{
    if (amount.numerator == 0)
        return RBC_OK;
    return append(&builder->amounts, (rbc_keyed){resource, amount},
                  &builder->drafts[rbc_builder_last(builder)].amounts_end, err);
}

rbc_status rbc_builder_late_amount(rbc_builder *builder, int32_t component, int32_t resource,
                                   rbc_number amount, rbc_error *err)
{
    if (amount.numerator == 0)
        return RBC_OK;
    if (builder->amounts.count + builder->late_count >= RBC_MAX_ENTRIES)
        return too_many("numbers", RBC_MAX_ENTRIES, err);
    if (!rbc_reserve(builder->late, builder->late_room, builder->late_count + 1))
        return rbc_no_memory(err);
    builder->late[builder->late_count++] = (rbc_late_amount){component, {resource, amount}};
    return RBC_OK;
}

rbc_status rbc_builder_break(rbc_builder *builder, int64_t from, rbc_number price, rbc_error *err)
{
    int32_t j = rbc_builder_last(builder);
    if (from < 1 || from > RBC_MAX_COUNT)
        return rbc_fail(err, RBC_ERR_INPUT, "a price break starts at 1 to 1e18 units, not %" PRId64,
                        from);
    RBC_TRY(check_price("price", component_name(builder, j), price, err));
    builder->has_rules = true;
    return append(&builder->breaks, (rbc_keyed){from, price}, &builder->drafts[j].breaks_end, err);
}

rbc_status rbc_builder_link(rbc_builder *builder, rbc_link link, const char *other, rbc_error *err)
{
    if (builder->link_count == RBC_MAX_ENTRIES)
        return too_many("rules", RBC_MAX_ENTRIES, err);
    int32_t name;
    RBC_TRY(rbc_names_intern(&builder->linked, other, &name, err));
    if (!rbc_reserve(builder->links, builder->link_room, builder->link_count + 1))
        return rbc_no_memory(err);
    builder->links[builder->link_count++] = (rbc_draft_link){rbc_builder_last(builder), name, link};
    builder->has_rules = true;
    return RBC_OK;
}

rbc_status rbc_builder_leave_out(rbc_builder *builder, const char *name, rbc_error *err)
{
    int32_t number;
    if (strlen(name) > RBC_MAX_NAME)
        return RBC_OK; /* no link can name it */
    return rbc_names_intern(&builder->left_out, name, &number, err);
}

void rbc_builder_keep_origin(rbc_builder *builder)
{
    builder->has_origin = true;
}

void rbc_builder_objective(rbc_builder *builder, rbc_number constant, bool maximizing)
{
    builder->catalog->store->origin.constant = constant;
    builder->catalog->store->origin.maximizing = maximizing;
    builder->has_origin |= maximizing || constant.numerator != 0;
}

/* Turns a draft into a model: each resource, and the prices, in coprime whole numbers. */
#include "rbc/model/draft.h"

#include "rbc/base/array.h"

#include <inttypes.h>

static int by_key(const void *a, const void *b)
{
    int64_t left = ((const rbc_keyed *)a)->key, right = ((const rbc_keyed *)b)->key;
    return (left > right) - (left < right);
}

static void sort_keyed(rbc_keyed *items, int32_t start, int32_t end)
{
    for (int32_t k = start + 1; k < end; k++) {
        if (items[k - 1].key > items[k].key) {
            qsort(items + start, end - start, sizeof *items, by_key);
            return;
        }
    }
}

static bool widen_unit(rbc_number *unit, rbc_number value)
{
    return rbc_number_common_unit(*unit, value, unit);
}

static rbc_number unit_or_one(rbc_number unit)
{
    return unit.numerator == 0 ? rbc_number_whole(1) : unit;
}

static bool scale(rbc_number value, rbc_number unit, rbc_wide *scaled)
{
    return rbc_number_units_down(value, unit, scaled) && rbc_wide_abs(*scaled) <= RBC_MAX_SCALED;
}

static rbc_status too_wide(rbc_builder *builder, int32_t j, int64_t resource, rbc_error *err)
{
    builder->culprit = j;
    const char *advice = "need more than 36 digits in a common unit; round the finest of them";
    if (resource < 0)
        return rbc_fail(err, RBC_ERR_RANGE, "the prices %s", advice);
    return rbc_fail(err, RBC_ERR_RANGE, "the amounts of '%.100s' %s",
                    builder->catalog->resource_names[resource], advice);
}

static int by_place_and_sign(const void *a, const void *b)
{
    const rbc_late_amount *left = a, *right = b;
    if (left->component != right->component)
        return left->component - right->component;
    if (left->amount.key != right->amount.key)
        return by_key(&left->amount, &right->amount);
    return (left->amount.value.numerator > 0) - (right->amount.value.numerator > 0);
}

/* `own` is the component's amount of that resource from its own row, or NULL. */
static rbc_status add_late_amount(rbc_builder *builder, size_t k, const rbc_keyed *own,
                                  rbc_keyed_list *all, rbc_error *err)
{
    const rbc_late_amount *late = &builder->late[k];
    bool is_repeated = k > 0 && by_place_and_sign(late - 1, late) == 0;
    if (!is_repeated && own && rbc_number_compare(own->value, late->amount.value) == 0)
        return RBC_OK;
    if (is_repeated || (own && (own->value.numerator > 0) == (late->amount.value.numerator > 0))) {
        builder->culprit = late->component;
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.100s' has two amounts of '%.100s'; keep one, or choose with --where",
                        builder->catalog->store->components.names[late->component],
                        builder->catalog->store->resources.names[late->amount.key]);
    }
    all->items[all->count++] = late->amount;
    return RBC_OK;
}

static rbc_status insert_late_amounts(rbc_builder *builder, rbc_error *err)
{
    rbc_keyed_list own = builder->amounts, *all = &builder->amounts;
    size_t room = own.count + builder->late_count, k = 0;
    *all = (rbc_keyed_list){.items = calloc(room, sizeof *all->items), .room = room};
    rbc_status status = all->items ? RBC_OK : rbc_no_memory(err);
    qsort(builder->late, builder->late_count, sizeof *builder->late, by_place_and_sign);
    for (int32_t j = 0, next = 0; status == RBC_OK && j <= rbc_builder_last(builder); j++) {
        int32_t end = builder->drafts[j].amounts_end;
        sort_keyed(own.items, next, end);
        for (; status == RBC_OK && k < builder->late_count && builder->late[k].component == j;
             k++) {
            int64_t key = builder->late[k].amount.key;
            while (next < end && own.items[next].key < key)
                all->items[all->count++] = own.items[next++];
            bool has_own = next < end && own.items[next].key == key;
            status = add_late_amount(builder, k, has_own ? &own.items[next] : NULL, all, err);
        }
        while (next < end)
            all->items[all->count++] = own.items[next++];
        builder->drafts[j].amounts_end = (int32_t)all->count;
    }
    free(own.items);
    return status;
}

/* Leaves each component's amounts by rising resource, one each and none zero, and sets `start`. */
static rbc_status merge_amounts(rbc_builder *builder, rbc_error *err)
{
    rbc_keyed *items = builder->amounts.items;
    int32_t kept = 0, k = 0;
    for (int32_t j = 0; j < builder->catalog->model.components; j++) {
        int32_t end = builder->drafts[j].amounts_end;
        sort_keyed(items, k, end);
        while (k < end) {
            rbc_keyed sum = items[k++];
            for (; k < end && items[k].key == sum.key; k++)
                if (!rbc_number_add(sum.value, items[k].value, &sum.value))
                    return too_wide(builder, j, sum.key, err);
            if (sum.value.numerator != 0)
                items[kept++] = sum;
        }
        builder->catalog->store->start[j + 1] = kept;
    }
    return RBC_OK;
}

static rbc_status scale_amounts(rbc_builder *builder, rbc_error *err)
{
    const rbc_model *model = &builder->catalog->model;
    rbc_catalog_store *store = builder->catalog->store;
    const rbc_keyed *items = builder->amounts.items;
    for (int32_t i = 0; i < model->resources; i++)
        store->units[i] = rbc_number_whole(0);
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t k = store->start[j]; k < store->start[j + 1]; k++)
            if (!widen_unit(&store->units[items[k].key], items[k].value))
                return too_wide(builder, j, items[k].key, err);
    for (int32_t i = 0; i < model->resources; i++)
        store->units[i] = unit_or_one(store->units[i]);
    for (int32_t j = 0; j < model->components; j++) {
        for (int32_t k = store->start[j]; k < store->start[j + 1]; k++) {
            store->resource[k] = (int32_t)items[k].key;
            if (!scale(items[k].value, store->units[items[k].key], &store->amount[k]))
                return too_wide(builder, j, items[k].key, err);
        }
    }
    return RBC_OK;
}

static rbc_status scale_prices(rbc_builder *builder, rbc_error *err)
{
    rbc_catalog *catalog = builder->catalog;
    rbc_number unit = rbc_number_whole(0);
    for (int32_t j = 0, k = 0; j < catalog->model.components; j++) {
        const rbc_draft *draft = &builder->drafts[j];
        bool fits = widen_unit(&unit, draft->terms.price) && widen_unit(&unit, draft->terms.setup);
        for (; fits && k < draft->breaks_end; k++)
            fits = widen_unit(&unit, builder->breaks.items[k].value);
        if (!fits)
            return too_wide(builder, j, -1, err);
    }
    catalog->price_unit = unit_or_one(unit);
    for (int32_t j = 0; j < catalog->model.components; j++)
        if (!scale(builder->drafts[j].terms.price, catalog->price_unit, &catalog->store->price[j]))
            return too_wide(builder, j, -1, err);
    return RBC_OK;
}

static rbc_status set_price_rules(rbc_builder *builder, int32_t j, rbc_error *err)
{
    const rbc_catalog *catalog = builder->catalog;
    const rbc_draft *draft = &builder->drafts[j];
    rbc_keyed *items = builder->breaks.items;
    rbc_price_break *breaks = catalog->store->breaks;
    int32_t start = j > 0 ? builder->drafts[j - 1].breaks_end : 0, end = draft->breaks_end;
    rbc_rules *rules = &catalog->store->rules[j];
    *rules = (rbc_rules){.pack = draft->terms.pack,
                         .min_order = draft->terms.min_order,
                         .owned = draft->terms.owned,
                         .break_count = end - start,
                         .breaks = breaks + start};
    if (!scale(draft->terms.setup, catalog->price_unit, &rules->setup))
        return too_wide(builder, j, -1, err);
    sort_keyed(items, start, end);
    for (int32_t k = start; k < end; k++) {
        breaks[k].from = items[k].key;
        if (!scale(items[k].value, catalog->price_unit, &breaks[k].price))
            return too_wide(builder, j, -1, err);
        if (k > start && breaks[k].from == breaks[k - 1].from) {
            builder->culprit = j;
            return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' has two prices from %" PRId64 " units",
                            catalog->component_names[j], breaks[k].from);
        }
    }
    return RBC_OK;
}

static bool is_left_out(const rbc_builder *builder, const char *name)
{
    const rbc_names *components = &builder->catalog->store->components;
    if (rbc_names_find(&builder->left_out, name) >= 0)
        return rbc_names_find(components, name) < 0;
    return rbc_names_match(&builder->left_out, name) >= 0 && rbc_names_match(components, name) < 0;
}

static void drop_links_to_left_out(rbc_builder *builder)
{
    size_t kept = 0;
    for (size_t k = 0; k < builder->link_count; k++) {
        rbc_draft_link link = builder->links[k];
        if (!is_left_out(builder, builder->linked.names[link.to]))
            builder->links[kept++] = link;
        else if (link.kind == RBC_LINK_REQUIRES)
            builder->catalog->store->max[link.from] = 0;
    }
    builder->link_count = kept;
}

/* Finds the component that each link names, and adds the other side of each exclusion. */
static rbc_status resolve_links(rbc_builder *builder, rbc_error *err)
{
    size_t given = builder->link_count;
    if (!rbc_reserve(builder->links, builder->link_room, 2 * given))
        return rbc_no_memory(err);
    for (size_t k = 0; k < given; k++) {
        rbc_draft_link *link = &builder->links[k];
        const char *name = builder->catalog->component_names[link->from];
        bool excludes = link->kind == RBC_LINK_EXCLUDES;
        rbc_error cause;
        builder->culprit = link->from;
        if (rbc_catalog_match_component(builder->catalog, builder->linked.names[link->to],
                                        &link->to, &cause) != RBC_OK)
            return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' %s an %s", name,
                            excludes ? "excludes" : "requires", cause.message);
        if (excludes && link->to == link->from)
            return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' excludes itself", name);
        if (excludes)
            builder->links[builder->link_count++] =
                (rbc_draft_link){link->to, link->from, link->kind};
    }
    builder->culprit = -1;
    return RBC_OK;
}

static int by_component_and_kind(const void *a, const void *b)
{
    const rbc_draft_link *left = a, *right = b;
    if (left->from != right->from)
        return left->from - right->from;
    return left->kind != right->kind ? (int)left->kind - (int)right->kind : left->to - right->to;
}

static void set_links(rbc_builder *builder)
{
    rbc_catalog_store *store = builder->catalog->store;
    const rbc_draft_link *links = builder->links;
    if (builder->link_count > 0)
        qsort(builder->links, builder->link_count, sizeof *links, by_component_and_kind);
    int32_t *next = store->links;
    for (size_t k = 0; k < builder->link_count; k++) {
        if (links[k].to == links[k].from ||
            (k > 0 && by_component_and_kind(&links[k - 1], &links[k]) == 0))
            continue;
        rbc_rules *rules = &store->rules[links[k].from];
        if (links[k].kind == RBC_LINK_REQUIRES && rules->required_count++ == 0)
            rules->required = next;
        if (links[k].kind == RBC_LINK_EXCLUDES && rules->excluded_count++ == 0)
            rules->excluded = next;
        *next++ = links[k].to;
    }
}

static rbc_status set_rules(rbc_builder *builder, rbc_error *err)
{
    rbc_model *model = &builder->catalog->model;
    rbc_catalog_store *store = builder->catalog->store;
    if (!RBC_ALLOCATE(store->rules, model->components) ||
        !RBC_ALLOCATE(store->breaks, builder->breaks.count) ||
        !RBC_ALLOCATE(store->links, 2 * builder->link_count))
        return rbc_no_memory(err);
    model->rules = store->rules;
    if (builder->left_out.count > 0)
        drop_links_to_left_out(builder);
    RBC_TRY(resolve_links(builder, err));
    for (int32_t j = 0; j < model->components; j++)
        RBC_TRY(set_price_rules(builder, j, err));
    set_links(builder);
    return RBC_OK;
}

static rbc_status set_origin(rbc_builder *builder, rbc_error *err)
{
    rbc_catalog *catalog = builder->catalog;
    rbc_catalog_store *store = catalog->store;
    if (!RBC_ALLOCATE(store->offset, catalog->model.components) ||
        !RBC_ALLOCATE(store->mirrored, catalog->model.components) ||
        !RBC_ALLOCATE(store->part, catalog->model.components))
        return rbc_no_memory(err);
    for (int32_t j = 0; j < catalog->model.components; j++) {
        store->offset[j] = builder->drafts[j].terms.offset;
        store->mirrored[j] = builder->drafts[j].terms.mirrored;
        store->part[j] = builder->drafts[j].terms.part;
    }
    store->origin.offset = store->offset;
    store->origin.mirrored = store->mirrored;
    store->origin.part = store->part;
    catalog->origin = &store->origin;
    return RBC_OK;
}

static rbc_status set_extents(rbc_builder *builder, rbc_error *err)
{
    rbc_catalog *catalog = builder->catalog;
    rbc_extent *extents = rbc_builder_list_extents(builder);
    if (!extents)
        return rbc_no_memory(err);
    catalog->extents = extents;
    for (int k = 0; k < builder->divisible.count; k++) {
        rbc_error cause;
        if (rbc_mark_divisible(catalog, builder->divisible.items[k], extents, &cause) != RBC_OK)
            return rbc_fail(err, RBC_ERR_INPUT, "--divisible: %s", cause.message);
    }
    for (int32_t j = 0; j < catalog->model.components; j++) {
        builder->culprit = j;
        RBC_TRY(rbc_extent_check(&extents[j], builder->drafts[j].terms.pack,
                                 catalog->component_names[j], err));
        catalog->has_divisible |= extents[j].is_divisible;
        builder->has_rules |= extents[j].is_divisible && extents[j].min_order.numerator > 0;
    }
    builder->culprit = -1;
    return RBC_OK;
}

/* For components that were left out after their extents were stated. */
static void clear_unusable_extents(rbc_catalog *catalog)
{
    for (int32_t j = 0; catalog->extents && j < catalog->model.components; j++)
        if (catalog->model.max[j] == 0)
            catalog->store->extents[j].max = rbc_number_whole(0);
}

static rbc_status lay_out_model(rbc_builder *builder, rbc_error *err)
{
    rbc_catalog *catalog = builder->catalog;
    rbc_catalog_store *store = catalog->store;
    int32_t components = store->components.count, resources = store->resources.count;
    if (components == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "the catalogue has no components");
    if (!RBC_ALLOCATE(store->start, components) || !RBC_ALLOCATE(store->price, components) ||
        !RBC_ALLOCATE(store->min, components) || !RBC_ALLOCATE(store->max, components) ||
        !RBC_ALLOCATE(store->resource, builder->amounts.count) ||
        !RBC_ALLOCATE(store->amount, builder->amounts.count) ||
        !RBC_ALLOCATE(store->units, resources))
        return rbc_no_memory(err);
    for (int32_t j = 0; j < components; j++) {
        store->min[j] = builder->drafts[j].terms.min;
        store->max[j] = builder->drafts[j].terms.max;
    }
    catalog->model = (rbc_model){.components = components,
                                 .resources = resources,
                                 .start = store->start,
                                 .resource = store->resource,
                                 .amount = store->amount,
                                 .price = store->price,
                                 .min = store->min,
                                 .max = store->max,
                                 .max_kinds = RBC_UNLIMITED};
    catalog->component_names = (const char *const *)store->components.names;
    catalog->resource_names = (const char *const *)store->resources.names;
    catalog->resource_units = store->units;
    if (store->shares && !rbc_builder_list_shares(builder))
        return rbc_no_memory(err);
    catalog->shares = store->shares;
    return store->extents || builder->divisible.count > 0 ? set_extents(builder, err) : RBC_OK;
}

static rbc_status make_catalog(rbc_builder *builder, rbc_error *err)
{
    if (builder->late_count > 0)
        RBC_TRY(insert_late_amounts(builder, err));
    RBC_TRY(lay_out_model(builder, err));
    RBC_TRY(merge_amounts(builder, err));
    RBC_TRY(scale_amounts(builder, err));
    RBC_TRY(scale_prices(builder, err));
    if (builder->has_rules)
        RBC_TRY(set_rules(builder, err));
    clear_unusable_extents(builder->catalog);
    return builder->has_origin ? set_origin(builder, err) : RBC_OK;
}

rbc_status rbc_builder_finish(rbc_builder *builder, rbc_catalog **out, int32_t *culprit,
                              rbc_error *err)
{
    builder->culprit = -1;
    builder->is_finished = true;
    rbc_status status = make_catalog(builder, err);
    if (culprit)
        *culprit = builder->culprit;
    *out = status == RBC_OK ? builder->catalog : NULL;
    if (status == RBC_OK)
        builder->catalog = NULL;
    return status;
}

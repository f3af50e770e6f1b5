#include "engine/library/edition.h"

#include "rbc/base/digest.h"
#include "rbc/model/catalog_store.h"

#include <stdlib.h>

static uint64_t digest_number(uint64_t digest, rbc_number number)
{
    return rbc_digest_wide(rbc_digest_wide(digest, number.numerator), number.denominator);
}

static uint64_t digest_resource(uint64_t digest, const rbc_catalog *catalog, int32_t i)
{
    return digest_number(rbc_digest_text(digest, catalog->resource_names[i]),
                         catalog->resource_units[i]);
}

/* Adds nothing for a whole component with no share, so that stored editions hold. */
static uint64_t digest_extent(uint64_t digest, const rbc_catalog *catalog, int32_t j)
{
    rbc_share share = rbc_catalog_share_of(catalog, j);
    if (rbc_share_has_min(&share) || rbc_share_has_max(&share))
        digest = digest_number(digest_number(digest, share.min), share.max);
    if (!catalog->has_divisible || !catalog->extents[j].is_divisible)
        return digest;
    const rbc_extent *extent = &catalog->extents[j];
    digest = digest_number(digest_number(digest, extent->min), extent->max);
    return digest_number(digest_number(digest, extent->min_order), extent->owned);
}

static uint64_t digest_terms(uint64_t digest, const rbc_catalog *catalog, int32_t j)
{
    const rbc_model *model = &catalog->model;
    digest = rbc_digest_wide(rbc_digest_text(digest, catalog->component_names[j]), model->price[j]);
    return digest_extent(rbc_digest(rbc_digest(digest, model->min[j]), model->max[j]), catalog, j);
}

static uint64_t digest_purchase(uint64_t digest, const rbc_rules *rules)
{
    digest =
        rbc_digest(rbc_digest(rbc_digest_wide(digest, rules->setup), rules->pack), rules->owned);
    return rules->min_order > 1 ? rbc_digest(digest, rules->min_order) : digest;
}

static uint64_t digest_breaks(uint64_t digest, const rbc_rules *rules)
{
    for (int32_t k = 0; k < rules->break_count; k++)
        digest = rbc_digest_wide(rbc_digest(digest, rules->breaks[k].from), rules->breaks[k].price);
    return digest;
}

/* Whatever has no order of its own is summed. */
static uint64_t digest_component(const rbc_catalog *catalog, int32_t j)
{
    const rbc_model *model = &catalog->model;
    uint64_t digest = digest_terms(0, catalog, j);
    if (!model->rules)
        return digest;
    const rbc_rules *rules = &model->rules[j];
    digest = digest_breaks(digest_purchase(digest, rules), rules);
    for (int32_t k = 0; k < rules->required_count; k++)
        digest += rbc_digest_text(1, catalog->component_names[rules->required[k]]);
    for (int32_t k = 0; k < rules->excluded_count; k++)
        digest += rbc_digest_text(2, catalog->component_names[rules->excluded[k]]);
    return rbc_digest(0, digest);
}

static uint64_t sum_items(const rbc_catalog *catalog)
{
    const rbc_items *items = catalog->items;
    uint64_t sum = 0;
    for (int32_t i = 0; i < items->count; i++) {
        uint64_t item = digest_resource(items->max[i], catalog, items->first + i);
        for (int32_t d = 0; d < items->dimensions; d++) {
            uint64_t size =
                digest_number(rbc_digest(item, rbc_item_size(items, i)[d]), items->unit[d]);
            sum +=
                items->resource[d] < 0 ? size : digest_resource(size, catalog, items->resource[d]);
        }
    }
    for (int32_t d = 0; d < items->dimensions; d++)
        for (int32_t j = 0; items->resource[d] < 0 && j < catalog->model.components; j++)
            sum += rbc_digest_wide(rbc_digest_text(0, catalog->component_names[j]),
                                   rbc_items_capacity(catalog, j, d));
    return sum;
}

uint64_t rbc_catalog_edition(const rbc_catalog *catalog)
{
    const rbc_model *model = &catalog->model;
    const uint64_t *resource_digests = catalog->store->resources.digests;
    uint64_t sum = digest_number(model->max_kinds, catalog->price_unit);
    for (int32_t i = 0; i < model->resources; i++)
        sum += digest_resource(0, catalog, i);
    for (int32_t j = 0; j < model->components; j++) {
        uint64_t component = digest_component(catalog, j);
        sum += component;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            sum +=
                rbc_digest_wide(component ^ resource_digests[model->resource[e]], model->amount[e]);
    }
    return catalog->items ? sum + sum_items(catalog) : sum;
}

/* The order that a catalogue's components or resources once had. */
typedef struct {
    int32_t *at, *place; /* which of today's had each place, and the reverse */
} order;

typedef struct {
    int32_t place, index;
} placed;

typedef struct {
    const rbc_catalog *catalog;
    order components, resources;
    placed *sorted; /* room for a list of either */
} former_catalog;

static int by_place(const void *left, const void *right)
{
    return ((const placed *)left)->place - ((const placed *)right)->place;
}

static const placed *sort_list(const former_catalog *f, order by, const int32_t *list,
                               int32_t count)
{
    for (int32_t k = 0; k < count; k++)
        f->sorted[k] = (placed){by.place[list[k]], k};
    qsort(f->sorted, count, sizeof *f->sorted, by_place);
    return f->sorted;
}

static uint64_t digest_former_component(uint64_t digest, const former_catalog *f, int32_t j)
{
    const rbc_model *model = &f->catalog->model;
    int32_t first = model->start[j], count = model->start[j + 1] - first;
    digest = digest_terms(digest, f->catalog, j);
    const placed *list = sort_list(f, f->resources, model->resource + first, count);
    for (int32_t k = 0; k < count; k++)
        digest = rbc_digest_wide(rbc_digest(digest, list[k].place),
                                 model->amount[first + list[k].index]);
    if (!model->rules)
        return digest;
    const rbc_rules *rules = &model->rules[j];
    digest = digest_purchase(digest, rules);
    list = sort_list(f, f->components, rules->required, rules->required_count);
    for (int32_t k = 0; k < rules->required_count; k++)
        digest = rbc_digest(digest, list[k].place);
    list = sort_list(f, f->components, rules->excluded, rules->excluded_count);
    for (int32_t k = 0; k < rules->excluded_count; k++)
        digest = rbc_digest(digest, ~list[k].place);
    return digest_breaks(digest, rules);
}

static uint64_t digest_former_items(uint64_t digest, const rbc_items *items)
{
    for (int32_t d = 0; d < items->dimensions; d++)
        digest = digest_number(rbc_digest(digest, items->resource[d]), items->unit[d]);
    for (int32_t i = 0; i < items->count; i++) {
        digest = rbc_digest(digest, items->max[i]);
        for (int32_t d = 0; d < items->dimensions; d++)
            digest = rbc_digest(digest, rbc_item_size(items, i)[d]);
    }
    return digest;
}

static uint64_t former_edition(const former_catalog *f)
{
    const rbc_catalog *catalog = f->catalog;
    uint64_t digest = digest_number(catalog->model.max_kinds, catalog->price_unit);
    for (int32_t i = 0; i < catalog->model.resources; i++)
        digest = digest_resource(digest, catalog, f->resources.at[i]);
    for (int32_t j = 0; j < catalog->model.components; j++)
        digest = digest_former_component(digest, f, f->components.at[j]);
    return catalog->items ? digest_former_items(digest, catalog->items) : digest;
}

static int32_t list_known(const rbc_names *names, const rbc_catalog *catalog,
                          int32_t (*find)(const rbc_catalog *catalog, const char *name),
                          int32_t *list)
{
    int32_t count = 0;
    for (int32_t k = 0; k < names->count; k++) {
        int32_t today = find(catalog, names->names[k]);
        if (today >= 0)
            list[count++] = today;
    }
    return count;
}

bool rbc_order_of_names(const rbc_casebase *base, const rbc_catalog *catalog, int32_t *components,
                        int32_t *resources)
{
    return list_known(&base->components, catalog, rbc_catalog_find_component, components) ==
               catalog->model.components &&
           list_known(&base->resources, catalog, rbc_catalog_find_resource, resources) ==
               catalog->model.resources;
}

static bool rename_former(const former_catalog *f, rbc_casebase *base, uint64_t edition)
{
    for (int32_t j = 0; j < f->catalog->model.components; j++)
        f->components.place[f->components.at[j]] = j;
    for (int32_t i = 0; i < f->catalog->model.resources; i++)
        f->resources.place[f->resources.at[i]] = i;
    return rbc_casebase_rename_edition(base, former_edition(f), edition);
}

static void migrate(const former_catalog *f, rbc_casebase *base, uint64_t edition)
{
    for (int32_t j = 0; j < f->catalog->model.components; j++)
        f->components.at[j] = j;
    for (int32_t i = 0; i < f->catalog->model.resources; i++)
        f->resources.at[i] = i;
    if (!rename_former(f, base, edition) &&
        rbc_order_of_names(base, f->catalog, f->components.at, f->resources.at))
        rename_former(f, base, edition);
}

rbc_status rbc_edition_migrate(rbc_casebase *base, const rbc_catalog *catalog, uint64_t edition,
                               rbc_error *err)
{
    if (rbc_casebase_stale(base, edition) == 0)
        return RBC_OK;
    size_t n = catalog->model.components, m = catalog->model.resources;
    int32_t *numbers = calloc(2 * (n + m) + 1, sizeof *numbers);
    placed *sorted = calloc(n + m + 1, sizeof *sorted);
    bool has_memory = numbers && sorted;
    if (has_memory) {
        order components = {numbers, numbers + n},
              resources = {numbers + 2 * n, numbers + 2 * n + m};
        migrate(&(former_catalog){catalog, components, resources, sorted}, base, edition);
    }
    free(numbers);
    free(sorted);
    return has_memory ? RBC_OK : rbc_no_memory(err);
}

/* What a catalogue says of each component, in the user's units. */
#include "engine/solve/result.h"
#include "rbc/base/array.h"
#include "rbc/model/catalog_store.h"

#include <string.h>

rbc_status rbc_component_find(const rbc_catalog *catalog, const char *name, size_t *out,
                              rbc_error *err)
{
    int32_t index;
    RBC_TRY(rbc_catalog_match_component(catalog, name, &index, err));
    *out = index;
    return RBC_OK;
}

rbc_status rbc_resource_find(const rbc_catalog *catalog, const char *name, size_t *out,
                             rbc_error *err)
{
    int32_t index;
    RBC_TRY(rbc_catalog_match_resource(catalog, name, &index, err));
    *out = index;
    return RBC_OK;
}

bool rbc_resource_is_item(const rbc_catalog *catalog, size_t resource)
{
    return resource < rbc_resource_count(catalog) && rbc_is_item(catalog, (int32_t)resource);
}

bool rbc_resource_is_percentage(const rbc_catalog *catalog, size_t resource)
{
    return resource < rbc_resource_count(catalog) &&
           rbc_catalog_unit(catalog, (int32_t)resource).is_percentage;
}

/* Of a component that is out of range too. */
static const rbc_rules *rules_of(const rbc_catalog *catalog, size_t component)
{
    static const rbc_rules none = {.pack = 1};
    bool has_rules = catalog->model.rules && component < rbc_component_count(catalog);
    return has_rules ? &catalog->model.rules[component] : &none;
}

bool rbc_component_term(const rbc_catalog *catalog, size_t component, const char *term,
                        rbc_value *out)
{
    if (component >= rbc_component_count(catalog))
        return false;
    const rbc_model *model = &catalog->model;
    const rbc_rules *rules = rules_of(catalog, component);
    rbc_extent extent = rbc_catalog_extent(catalog, (int32_t)component);
    rbc_share share = rbc_catalog_share_of(catalog, (int32_t)component);
    const struct {
        const char *term;
        rbc_number value;
    } terms[] = {{"price", rbc_catalog_price(catalog, model->price[component])},
                 {"setup", rbc_catalog_price(catalog, rules->setup)},
                 {"min", extent.min},
                 {"max", extent.max},
                 {"pack", {rules->pack, 1}},
                 {"min_order", extent.min_order},
                 {"own", extent.owned},
                 {"divisible", {extent.is_divisible, 1}},
                 {"min_share", share.min},
                 {"max_share", share.max}};
    if (strcmp(term, "max") == 0 && !rbc_extent_has_max(&extent))
        return false;
    for (int k = 0; k < RBC_COUNT(terms); k++) {
        if (strcmp(term, terms[k].term) == 0) {
            rbc_value_set(out, terms[k].value);
            return true;
        }
    }
    return false;
}

bool rbc_component_amount(const rbc_catalog *catalog, size_t component, size_t k, size_t *resource,
                          rbc_value *amount)
{
    const int32_t *start = catalog->model.start;
    if (component >= rbc_component_count(catalog) ||
        k >= (size_t)(start[component + 1] - start[component]))
        return false;
    int32_t entry = start[component] + (int32_t)k;
    *resource = catalog->model.resource[entry];
    rbc_value_set(amount, rbc_catalog_amount(catalog, entry));
    return true;
}

bool rbc_component_link(const rbc_catalog *catalog, size_t component, const char *rule, size_t k,
                        size_t *other)
{
    const rbc_rules *rules = rules_of(catalog, component);
    if (strcmp(rule, "requires") == 0 && k < (size_t)rules->required_count)
        *other = rules->required[k];
    else if (strcmp(rule, "excludes") == 0 && k < (size_t)rules->excluded_count)
        *other = rules->excluded[k];
    else
        return false;
    return true;
}

bool rbc_component_break(const rbc_catalog *catalog, size_t component, size_t k, int64_t *from,
                         rbc_value *price)
{
    const rbc_rules *rules = rules_of(catalog, component);
    if (k >= (size_t)rules->break_count)
        return false;
    *from = rules->breaks[k].from;
    rbc_value_set(price, rbc_catalog_price(catalog, rules->breaks[k].price));
    return true;
}

const char *rbc_component_text(const rbc_catalog *catalog, size_t component, size_t k,
                               const char **heading)
{
    const rbc_text_columns *text = &catalog->store->text;
    if (component >= rbc_component_count(catalog) || k >= (size_t)text->headings.count)
        return NULL;
    *heading = text->headings.names[k];
    return rbc_text_columns_cell(text, (int32_t)component, (int32_t)k);
}

/* What a catalogue says of each component, in the user's units. */
#include "engine/solve/result.h"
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
    if (strcmp(term, "price") == 0)
        rbc_value_set(out, rbc_catalog_price(catalog, model->price[component]));
    else if (strcmp(term, "setup") == 0)
        rbc_value_set(out, rbc_catalog_price(catalog, rules->setup));
    else if (strcmp(term, "min") == 0)
        rbc_value_set(out, rbc_number_whole(model->min[component]));
    else if (strcmp(term, "max") == 0 && model->max[component] != RBC_UNLIMITED)
        rbc_value_set(out, rbc_number_whole(model->max[component]));
    else if (strcmp(term, "pack") == 0)
        rbc_value_set(out, rbc_number_whole(rules->pack));
    else if (strcmp(term, "min_order") == 0)
        rbc_value_set(out, rbc_number_whole(rules->min_order));
    else if (strcmp(term, "own") == 0)
        rbc_value_set(out, rbc_number_whole(rules->owned));
    else
        return false;
    return true;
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

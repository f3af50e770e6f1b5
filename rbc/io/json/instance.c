#include "rbc/io/json/instance.h"

#include "rbc/base/array.h"
#include "rbc/model/builder.h"
#include "rbc/model/catalog_store.h"

enum { CHECKED_DEMANDS = 1000 }; /* on loading; a fault in a later one ends the stream there */

typedef enum {
    NAME,
    PRICE,
    PROVIDES,
    CONSUMES,
    MIN,
    MAX,
    REQUIRES,
    EXCLUDES,
    SETUP,
    PACK,
    MIN_ORDER,
    OWN,
    PRICE_BREAKS,
    OFFSET,
    MIRRORED,
    DIVISIBLE
} component_key;

static const char *const component_keys[] = {
    "name",  "price", "provides",  "consumes", "min",          "max",    "requires", "excludes",
    "setup", "pack",  "min_order", "own",      "price_breaks", "offset", "mirrored", "divisible"};

/* Keys come in any order, so these wait until the builder can be given the component. */
typedef struct {
    component_key key;
    int64_t number; /* a resource, the start of a break, or a name in `linked` */
    rbc_number value;
} detail;

typedef struct {
    rbc_json json;
    rbc_builder *builder;
    rbc_names linked;
    char name[RBC_MAX_NAME + 2];
    rbc_terms terms;
    rbc_extent extent;
    rbc_share share;
    detail *details;
    size_t detail_count, detail_room;
    int64_t *listed_in; /* per resource, the last object that listed it */
    size_t resource_count, listed_room;
    int64_t objects;
    int64_t *lines; /* of each component */
    size_t count, line_room;
    int64_t demands; /* passed over, with a check of their syntax */
} reader;

static rbc_status add_detail(reader *r, detail d, rbc_error *err)
{
    if (!rbc_reserve(r->details, r->detail_room, r->detail_count + 1))
        return rbc_no_memory(err);
    r->details[r->detail_count++] = d;
    return RBC_OK;
}

static rbc_status read_resource(reader *r, int64_t *number, rbc_error *err)
{
    int32_t resource;
    RBC_TRY(rbc_json_locate(&r->json,
                            rbc_builder_resource(r->builder, r->json.text, &resource, err), err));
    if (!rbc_reserve(r->listed_in, r->listed_room, resource + 1))
        return rbc_no_memory(err);
    if ((size_t)resource == r->resource_count)
        r->resource_count++;
    else if (r->listed_in[resource] == r->objects)
        return rbc_json_fail(&r->json, err, "duplicate resource '%.100s'", r->json.text);
    r->listed_in[resource] = r->objects;
    *number = resource;
    return RBC_OK;
}

static rbc_status read_break_start(reader *r, int64_t *from, rbc_error *err)
{
    rbc_number number;
    if (rbc_number_parse(r->json.text, &number, NULL) == RBC_OK &&
        rbc_number_to_count(number, from, NULL) == RBC_OK && *from > 0)
        return RBC_OK;
    return rbc_json_fail(&r->json, err, "a price break starts at a whole count of 1 or more");
}

static rbc_status read_pair(reader *r, component_key key, rbc_error *err)
{
    detail d = {.key = key};
    RBC_TRY(key == PRICE_BREAKS ? read_break_start(r, &d.number, err)
                                : read_resource(r, &d.number, err));
    RBC_TRY(rbc_json_next(&r->json, err));
    if (r->json.kind == RBC_JSON_NULL)
        return RBC_OK;
    RBC_TRY(rbc_json_number(&r->json, key == PRICE_BREAKS, &d.value, err));
    /* Whoever writes that may mean either sign. */
    if (key == CONSUMES && d.value.numerator < 0)
        return rbc_json_fail(&r->json, err, "what is consumed is written without a minus sign");
    if (key == CONSUMES)
        d.value.numerator = -d.value.numerator;
    return add_detail(r, d, err);
}

static rbc_status read_link(reader *r, component_key key, rbc_error *err)
{
    RBC_TRY(rbc_json_expect(&r->json, RBC_JSON_STRING, err));
    RBC_TRY(rbc_json_locate(&r->json, rbc_names_add(&r->linked, r->json.text, err), err));
    return add_detail(r, (detail){key, r->linked.count - 1, {0, 1}}, err);
}

static rbc_status read_details(reader *r, component_key key, rbc_error *err)
{
    bool links = key == REQUIRES || key == EXCLUDES;
    RBC_TRY(rbc_json_expect(&r->json, links ? RBC_JSON_ARRAY : RBC_JSON_OBJECT, err));
    r->objects++;
    while (RBC_JSON_HAS_NEXT(&r->json, err))
        RBC_TRY(links ? read_link(r, key, err) : read_pair(r, key, err));
    return RBC_OK;
}

static rbc_status read_offset(reader *r, rbc_error *err)
{
    rbc_number offset;
    RBC_TRY(rbc_json_number(&r->json, false, &offset, err));
    if (offset.denominator != 1 || rbc_wide_abs(offset.numerator) > RBC_MAX_COUNT)
        return rbc_json_fail(&r->json, err, "expected a whole number from -1e18 to 1e18");
    r->terms.offset = (int64_t)offset.numerator;
    return RBC_OK;
}

/* `share` is NULL for a key that cannot be one. */
static rbc_status read_bound(rbc_json *json, rbc_number *quantity, rbc_number *share,
                             rbc_error *err)
{
    if (json->kind == RBC_JSON_STRING && strchr(json->text, '%'))
        return rbc_json_locate(json, rbc_parse_bound(json->text, quantity, share, err), err);
    RBC_TRY(rbc_json_number(json, false, quantity, err));
    return rbc_json_locate(json, rbc_check_quantity(*quantity, err), err);
}

static rbc_status read_component_value(reader *r, component_key key, rbc_error *err)
{
    rbc_json *json = &r->json;
    switch (key) {
    case NAME:
        *stpncpy(r->name, json->text, strnlen(json->text, sizeof r->name - 1)) = '\0';
        return json->kind == RBC_JSON_NUMBER ? RBC_OK : rbc_json_expect(json, RBC_JSON_STRING, err);
    case PRICE:
        return rbc_json_number(json, true, &r->terms.price, err);
    case SETUP:
        return rbc_json_number(json, true, &r->terms.setup, err);
    case MIN:
        return read_bound(json, &r->extent.min, &r->share.min, err);
    case MAX:
        return read_bound(json, &r->extent.max, &r->share.max, err);
    case PACK:
        return rbc_json_count(json, &r->terms.pack, err);
    case MIN_ORDER:
        return read_bound(json, &r->extent.min_order, NULL, err);
    case OWN:
        return read_bound(json, &r->extent.owned, NULL, err);
    case DIVISIBLE:
        r->extent.is_divisible = *json->text == 't';
        return rbc_json_expect(json, RBC_JSON_BOOLEAN, err);
    case OFFSET:
        return read_offset(r, err);
    case MIRRORED:
        r->terms.mirrored = *json->text == 't';
        return rbc_json_expect(json, RBC_JSON_BOOLEAN, err);
    default:
        return read_details(r, key, err);
    }
}

static rbc_status build_component(reader *r, rbc_error *err)
{
    RBC_TRY(rbc_builder_component(r->builder, r->name, &r->terms, err));
    RBC_TRY(rbc_builder_extent(r->builder, &r->extent, r->share, err));
    for (size_t k = 0; k < r->detail_count; k++) {
        const detail *d = &r->details[k];
        rbc_link link = d->key == REQUIRES ? RBC_LINK_REQUIRES : RBC_LINK_EXCLUDES;
        if (d->key == PRICE_BREAKS)
            RBC_TRY(rbc_builder_break(r->builder, d->number, d->value, err));
        else if (d->key == PROVIDES || d->key == CONSUMES)
            RBC_TRY(rbc_builder_amount(r->builder, (int32_t)d->number, d->value, err));
        else
            RBC_TRY(rbc_builder_link(r->builder, link, r->linked.names[d->number], err));
    }
    return RBC_OK;
}

static rbc_status read_component(reader *r, rbc_error *err)
{
    if (!rbc_reserve(r->lines, r->line_room, r->count + 1))
        return rbc_no_memory(err);
    r->lines[r->count++] = rbc_source_line_number(r->json.source);
    r->name[0] = '\0';
    r->terms = rbc_terms_at(rbc_number_whole(0));
    r->extent = RBC_ANY_EXTENT;
    r->share = RBC_ANY_SHARE;
    r->detail_count = 0;
    rbc_names_clear(&r->linked);
    unsigned seen = 0;
    int key;
    RBC_TRY(rbc_json_expect(&r->json, RBC_JSON_OBJECT, err));
    while (RBC_JSON_HAS_MEMBER(&r->json, component_keys, &seen, &key, err))
        RBC_TRY(read_component_value(r, key, err));
    if (r->name[0] != '\0' && !(seen & 1U << PRICE))
        return rbc_json_fail(&r->json, err, "'%.100s' has no price; write 0 if free", r->name);
    return rbc_json_locate(&r->json, build_component(r, err), err);
}

static rbc_status read_objective(reader *r, rbc_error *err)
{
    static const char *const keys[] = {"constant", "maximize"};
    rbc_number constant = rbc_number_whole(0);
    bool maximizing = false;
    unsigned seen = 0;
    int key;
    while (RBC_JSON_HAS_MEMBER(&r->json, keys, &seen, &key, err)) {
        RBC_TRY(key == 0 ? rbc_json_number(&r->json, true, &constant, err)
                         : rbc_json_expect(&r->json, RBC_JSON_BOOLEAN, err));
        maximizing |= key == 1 && *r->json.text == 't';
    }
    rbc_builder_objective(r->builder, constant, maximizing);
    rbc_builder_keep_origin(r->builder); /* its bounds may hold only for its own demand */
    return RBC_OK;
}

static rbc_status read_element(reader *r, rbc_instance_part part, rbc_error *err)
{
    if (part == RBC_PART_COMPONENTS)
        return read_component(r, err);
    if (part == RBC_PART_DEMANDS) {
        r->demands++;
        return rbc_json_skip(&r->json, err);
    }
    int64_t resource;
    RBC_TRY(rbc_json_expect(&r->json, RBC_JSON_STRING, err));
    return read_resource(r, &resource, err);
}

static rbc_status read_unit(reader *r, rbc_error *err)
{
    int64_t resource = 0;
    rbc_stated_unit measure = {0};
    RBC_TRY(read_resource(r, &resource, err));
    RBC_TRY(rbc_json_next(&r->json, err));
    RBC_TRY(rbc_json_expect(&r->json, RBC_JSON_STRING, err));
    if (strlen(r->json.text) >= sizeof measure.unit)
        return rbc_json_fail(&r->json, err, "a unit has at most %d bytes", RBC_UNIT_ROOM - 1);
    measure.is_percentage = strcmp(r->json.text, RBC_PERCENTAGE_UNIT) == 0;
    stpcpy(measure.unit, measure.is_percentage ? "%" : r->json.text);
    return rbc_builder_unit(r->builder, (int32_t)resource, measure, err);
}

static rbc_status read_part(reader *r, rbc_instance_part part, rbc_error *err)
{
    if (part == RBC_PART_OBJECTIVE)
        return read_objective(r, err);
    r->objects++;
    while (RBC_JSON_HAS_NEXT(&r->json, err))
        RBC_TRY(part == RBC_PART_UNITS ? read_unit(r, err) : read_element(r, part, err));
    return RBC_OK;
}

static rbc_status read_catalog(reader *r, rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    RBC_TRY(rbc_source_hold(source, err));
    RBC_TRY(rbc_builder_create(&r->builder, err));
    RBC_TRY(rbc_instance_begin(&r->json, source, err));
    unsigned seen = 0;
    rbc_instance_part part;
    while (RBC_TRY_AND(rbc_instance_next_part(&r->json, &seen, &part, err), part != RBC_PART_END))
        RBC_TRY(read_part(r, part, err));

    int32_t culprit;
    rbc_builder_divide(r->builder, rbc_source_options(source)->divisible);
    rbc_status status = rbc_builder_finish(r->builder, out, &culprit, err);
    return rbc_locate(rbc_source_name(source), culprit >= 0 && r->lines ? r->lines[culprit] : 1,
                      status, err);
}

static rbc_status check_demands(const rbc_catalog *catalog, rbc_source *source, rbc_error *err)
{
    RBC_LOCAL(rbc_instance_demands_close) rbc_instance_demands demands;
    RBC_TRY(rbc_instance_demands_open(&demands, catalog, source, err));
    rbc_demand *demand;
    rbc_status status = rbc_demand_create(catalog, &demand, err);
    for (int64_t line = 1, k = 0; status == RBC_OK && line > 0 && k < CHECKED_DEMANDS; k++)
        status = rbc_instance_demands_next(&demands, demand, &line, err);

    rbc_demand_destroy(demand);
    return status;
}

static void clear(reader *r)
{
    rbc_json_close(&r->json);
    rbc_builder_destroy(r->builder);
    rbc_names_clear(&r->linked);
    free(r->details);
    free(r->listed_in);
    free(r->lines);
}

rbc_status rbc_instance_read(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    reader r = {0};
    rbc_catalog *catalog = NULL;
    rbc_status status = read_catalog(&r, source, &catalog, err);
    bool has_demands = r.demands > 0;
    clear(&r);
    if (status == RBC_OK && has_demands)
        status = check_demands(catalog, source, err);
    if (status == RBC_OK && has_demands) {
        catalog->has_demands = true;
        catalog->store->instance = source;
    } else {
        rbc_source_close(source);
    }
    if (status != RBC_OK)
        rbc_catalog_destroy(catalog);
    *out = status == RBC_OK ? catalog : NULL;
    return status;
}

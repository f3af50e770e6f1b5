#include "rbc/io/table/asked.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/table/heading.h"
#include "rbc/model/blend.h"
#include "rbc/model/catalog_store.h"

#include <math.h>

typedef char name_text[RBC_MAX_NAME + 2]; /* one that is too long stays so */

void rbc_stem_index_clear(rbc_stem_index *index)
{
    rbc_names_clear(&index->stems);
    free(index->numbers);
    *index = (rbc_stem_index){0};
}

static void find_stem(const char *name, name_text stem)
{
    char unit[RBC_UNIT_ROOM];
    size_t length = rbc_unit_of_heading(name, unit);
    *stpncpy(stem, name, length <= RBC_MAX_NAME ? length : RBC_MAX_NAME + 1) = '\0';
}

static rbc_status index_next(rbc_stem_index *index, const char *name, rbc_error *err)
{
    name_text stem;
    find_stem(name, stem);
    int32_t known = rbc_names_match(&index->stems, stem), count = index->stems.count;
    if (known >= 0) {
        index->numbers[known] = -1;
        return RBC_OK;
    }
    if (!rbc_reserve(index->numbers, index->room, count + 1))
        return rbc_no_memory(err);
    index->numbers[count] = index->indexed;
    return rbc_names_add(&index->stems, stem, err);
}

rbc_status rbc_stem_index_find(rbc_stem_index *index, const rbc_names *names, const char *name,
                               int32_t *number, rbc_error *err)
{
    *number = -1;
    for (; index->indexed < names->count; index->indexed++)
        RBC_TRY(index_next(index, names->names[index->indexed], err));
    name_text stem;
    find_stem(name, stem);
    int32_t known = rbc_names_match(&index->stems, stem);
    if (known >= 0)
        *number = index->numbers[known];
    return RBC_OK;
}

/* A resource's own name is never taken apart. */
static rbc_side cut_sign(const rbc_catalog *catalog, const char *heading, name_text name)
{
    size_t length = strnlen(heading, RBC_MAX_NAME + 1);
    rbc_side side = RBC_NO_SIDE;
    if (rbc_names_match(&catalog->store->resources, heading) < 0)
        side = rbc_side_of_sign(heading, &length);
    *stpncpy(name, heading, length) = '\0';
    return side == RBC_NO_SIDE ? RBC_AT_LEAST : side;
}

int32_t rbc_resource_named(const rbc_catalog *catalog, const char *heading, rbc_side *side)
{
    int32_t resource = rbc_names_match(&catalog->store->resources, heading);
    *side = RBC_AT_LEAST;
    if (resource >= 0)
        return resource;
    name_text name;
    *side = cut_sign(catalog, heading, name);
    return rbc_names_match(&catalog->store->resources, name);
}

rbc_asked rbc_asked_for(const rbc_catalog *catalog, int32_t resource)
{
    rbc_stated_unit own =
        resource >= 0 ? rbc_catalog_unit(catalog, resource) : (rbc_stated_unit){0};
    return (rbc_asked){.resource = resource,
                       .side = RBC_AT_LEAST,
                       .needs_unit = own.is_mixed || own.is_percentage};
}

/* One side of a ratio: a resource's name, or that without a unit in brackets or a percent sign. */
static int32_t find_side(const rbc_catalog *catalog, const char *text, size_t length)
{
    name_text copy, stem;
    *stpncpy(copy, text, length) = '\0';
    const char *name = rbc_trim_spaces(copy, copy + length);
    int32_t found = rbc_names_match(&catalog->store->resources, name), matches = 0;
    for (int32_t i = 0; (found < 0 || matches > 0) && i < catalog->model.resources; i++) {
        if (!strpbrk(catalog->resource_names[i], "([%"))
            continue;
        find_stem(catalog->resource_names[i], stem);
        if (rbc_is_word(name, stem) && matches++ == 0)
            found = i;
    }
    return matches > 1 ? -1 : found;
}

/* `name` may end in `(%)`. The rows of an MPS or LP file may be negated, so they have no ratios. */
static bool find_ratio(const rbc_catalog *catalog, const char *name, rbc_side side, rbc_asked *out)
{
    const char *slash = catalog->store->upper_sides ? NULL : strchr(name, '/');
    for (; slash && strlen(name) <= RBC_MAX_NAME; slash = strchr(slash + 1, '/')) {
        char unit[RBC_UNIT_ROOM] = "";
        int32_t resource = find_side(catalog, name, slash - name);
        int32_t per = resource < 0 ? -1 : find_side(catalog, slash + 1, strlen(slash + 1));
        if (resource >= 0 && per < 0 && strchr(slash, '%'))
            per = find_side(catalog, slash + 1, rbc_unit_of_heading(slash + 1, unit));
        if (per < 0 || per == resource)
            continue;
        *out = (rbc_asked){.resource = resource,
                           .is_ratio = true,
                           .per = per,
                           .side = side,
                           .needs_unit = rbc_catalog_unit(catalog, resource).is_mixed};
        stpcpy(out->unit, unit);
        return true;
    }
    return false;
}

/* Of a name like a ratio's with one side right, it tells of the other. */
static rbc_status refuse_name(const rbc_catalog *catalog, const char *name, rbc_error *err)
{
    const char *slash = strlen(name) <= RBC_MAX_NAME ? strchr(name, '/') : NULL;
    name_text first;
    if (slash && !rbc_text_columns_reason(&catalog->store->text, name)) {
        *stpncpy(first, name, slash - name) = '\0';
        bool has_first = find_side(catalog, name, slash - name) >= 0;
        if (has_first != (find_side(catalog, slash + 1, strlen(slash + 1)) >= 0))
            name = has_first ? slash + 1 : first;
    }
    rbc_catalog_match_resource(catalog, name, &(int32_t){0}, err);
    return RBC_ERR_INPUT;
}

bool rbc_names_a_ratio(const rbc_catalog *catalog, const char *heading)
{
    name_text name;
    if (!strchr(heading, '/'))
        return false;
    rbc_side side = cut_sign(catalog, heading, name);
    return find_ratio(catalog, name, side, &(rbc_asked){0});
}

rbc_status rbc_asked_match(const rbc_catalog *catalog, const char *name, rbc_side side,
                           rbc_asked *out, rbc_error *err)
{
    *out = rbc_asked_for(catalog, rbc_names_match(&catalog->store->resources, name));
    out->side = side;
    if (out->resource >= 0 || find_ratio(catalog, name, side, out))
        return RBC_OK;
    return refuse_name(catalog, name, err);
}

rbc_status rbc_asked_state(const rbc_asked *asked, const rbc_number *amount, rbc_demand *demand,
                           rbc_error *err)
{
    if (asked->is_ratio)
        return rbc_demand_set_ratio(demand, asked->resource, asked->per, asked->side, amount, err);
    if (amount)
        return rbc_demand_state(demand, asked->resource, asked->side, *amount, err);
    rbc_demand_lift_limit(demand, asked->resource);
    return RBC_OK;
}

rbc_status rbc_asked_find(const rbc_catalog *catalog, rbc_stem_index *index, const char *heading,
                          rbc_asked *out, rbc_error *err)
{
    rbc_side side;
    *out = rbc_asked_for(catalog, rbc_resource_named(catalog, heading, &side));
    out->side = side;
    if (out->resource >= 0 || *heading == '\0')
        return RBC_OK;
    name_text name;
    int32_t resource;
    cut_sign(catalog, heading, name);
    if (rbc_text_columns_reason(&catalog->store->text, name) ||
        find_ratio(catalog, name, side, out))
        return RBC_OK;
    RBC_TRY(rbc_stem_index_find(index, &catalog->store->resources, name, &resource, err));
    if (resource < 0 || rbc_is_item(catalog, resource))
        return RBC_OK;
    *out = rbc_asked_for(catalog, resource);
    out->side = side;
    rbc_unit_of_heading(name, out->unit);
    /* `disk` is plainly `disk (GB)`, but whoever writes `ram` has not looked at `ram_gb`. */
    out->needs_unit |= !strpbrk(catalog->resource_names[resource], "([");
    return RBC_OK;
}

rbc_status rbc_refuse_unknown(const rbc_catalog *catalog, const char *heading, rbc_error *err)
{
    name_text name, stem;
    cut_sign(catalog, heading, name);
    const rbc_names *unread = &catalog->store->text.unread;
    for (int32_t k = 0; k < unread->count && !rbc_text_columns_reason(&catalog->store->text, name);
         k++) {
        find_stem(unread->names[k], stem);
        if (rbc_is_word(name, stem))
            stpcpy(name, unread->names[k]);
    }
    return refuse_name(catalog, name, err);
}

void rbc_resource_unit(const rbc_catalog *catalog, int32_t resource, char unit[RBC_UNIT_ROOM])
{
    rbc_stated_unit measure = rbc_catalog_unit(catalog, resource);
    stpcpy(unit, measure.unit);
    if (*unit == '\0' && !rbc_is_item(catalog, resource))
        rbc_unit_of_heading(catalog->resource_names[resource], unit);
}

static rbc_status take_plain(const rbc_catalog *catalog, rbc_asked *asked, const char *text,
                             const char *own, rbc_error *err)
{
    const char *name = catalog->resource_names[asked->resource];
    asked->has_plain = true;
    if (asked->needs_unit && rbc_catalog_unit(catalog, asked->resource).is_mixed)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' has no unit, and the catalogue has '%.100s' in several; write "
                        "one after it, or choose with --unit '%.100s=%s'",
                        text, name, name, own);
    if (asked->needs_unit) {
        name_text stem;
        find_stem(name, stem);
        return rbc_fail(err, RBC_ERR_INPUT,
                        "unknown resource '%.100s'; did you mean '%.100s'? Or write a unit after "
                        "'%.60s'",
                        stem, name, text);
    }
    if (asked->has_converted)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' has no unit, unlike the cells above it; write one after it", text);
    return RBC_OK;
}

/* For a ratio in % of a resource that is in no such unit: a part of the second resource. */
static rbc_status take_percent(const rbc_catalog *catalog, const rbc_asked *asked, const char *text,
                               const char *own, rbc_number *value, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    const char *name = catalog->resource_names[asked->resource];
    char per[RBC_UNIT_ROOM];
    rbc_number factor = rbc_number_whole(1);
    rbc_resource_unit(catalog, asked->per, per);
    bool fits = *own == '\0' || rbc_unit_factor(per, own, 0, &factor);
    /* Where a unit has more of the part than of the whole, the column may well be in % itself. */
    for (int32_t j = 0; fits && *own == '\0' && j < model->components; j++) {
        int32_t part = rbc_entry_of(model, j, asked->resource),
                whole = rbc_entry_of(model, j, asked->per);
        fits = part < 0 || whole < 0 || model->amount[whole] < 0 ||
               rbc_number_compare(rbc_catalog_amount(catalog, part),
                                  rbc_catalog_amount(catalog, whole)) <= 0;
    }
    if (!fits)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' is in %%, but '%.60s' is no part of '%.60s'; leave out the %%, or "
                        "use --unit '%.60s=%%'",
                        text, name, catalog->resource_names[asked->per], name);
    if (rbc_number_multiply(*value, (rbc_number){1, 100}, value) &&
        rbc_number_multiply(*value, factor, value))
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_RANGE, "'%.60s' is too long to be kept exactly", text);
}

/* Whether the amount is near the most that a component has. It then would not be, were the
 * catalogue in a unit a thousand times as large or as small. */
static bool is_of_like_size(const rbc_catalog *catalog, int32_t resource, rbc_number amount)
{
    enum { NEAR = 30 };
    double most = 0, size = fabs(rbc_number_to_double(amount));
    for (int32_t j = 0; j < catalog->model.components; j++) {
        int32_t entry = rbc_entry_of(&catalog->model, j, resource);
        if (entry >= 0)
            most = fmax(most, fabs(rbc_number_to_double(rbc_catalog_amount(catalog, entry))));
    }
    return most == 0 || (size <= NEAR * most && most <= NEAR * size);
}

/* Whether a unit that only the asking table states is the catalogue's too. Not so a number of
 * things, or a unit of bytes, whose sizes differ from table to table. */
static bool is_shared(const rbc_catalog *catalog, const rbc_asked *asked, rbc_number amount)
{
    const char *unit = asked->unit;
    const char *bracket = strpbrk(catalog->resource_names[asked->resource], "([");
    if (bracket) /* as in `iron (mg per serving)` */
        return rbc_starts_with_word(bracket + 1, unit) &&
               strchr(" /,)]", bracket[1 + strlen(unit)]);
    return asked->is_label && !rbc_is_multiplier(unit) && *unit != '%' &&
           !rbc_unit_means_pack(unit) && !rbc_unit_factor(unit, "B", 1000, &(rbc_number){0}) &&
           (!rbc_unit_is_known(unit) || is_of_like_size(catalog, asked->resource, amount));
}

rbc_status rbc_asked_convert(const rbc_catalog *catalog, rbc_asked *asked, const char *text,
                             const rbc_quantity *quantity, int kilobyte, rbc_number *out,
                             rbc_error *err)
{
    const char *name = catalog->resource_names[asked->resource];
    bool is_labelled = quantity->unit[0] == '\0' || rbc_unit_means_pieces(quantity->unit);
    const char *unit = is_labelled ? asked->unit : quantity->unit;
    char own[RBC_UNIT_ROOM];
    *out = quantity->value;
    if (out->numerator == 0)
        return RBC_OK;
    if (!asked->is_ratio)
        RBC_TRY(rbc_refuse_percentage(catalog, asked->resource, err));
    rbc_resource_unit(catalog, asked->resource, own);
    if (asked->is_ratio && strcmp(unit, "%") == 0 && strcmp(own, "%") != 0)
        return take_percent(catalog, asked, text, own, out, err);
    if (*unit == '\0' || rbc_unit_means_pieces(unit))
        return take_plain(catalog, asked, text, own, err);
    rbc_number factor = rbc_number_whole(1);
    if (*own == '\0' && !rbc_factor_to_plain(name, unit, &factor)) {
        if (is_labelled && is_shared(catalog, asked, *out))
            return RBC_OK;
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' is in %s, but the catalogue gives '%.100s' no unit; state that "
                        "with --unit '%.100s=UNIT'",
                        text, unit, name, name);
    }
    if (*own != '\0' && !rbc_unit_factor(unit, own, kilobyte, &factor))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' is in %s, but the catalogue has '%.100s' in %s%s", text, unit,
                        name, own, rbc_unit_advice(unit, own));
    char headed[RBC_UNIT_ROOM];
    rbc_unit_of_heading(name, headed);
    bool converts =
        !is_labelled && *own != '\0' && *headed == '\0' && factor.numerator != factor.denominator;
    if (converts && asked->has_plain)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' has a unit, unlike the cells above it; write one after each",
                        text);
    asked->has_converted |= converts;
    return rbc_number_multiply(*out, factor, out)
               ? RBC_OK
               : rbc_fail(err, RBC_ERR_RANGE, "'%.60s' is too long to be kept exactly in %s", text,
                          own);
}

rbc_status rbc_asked_read(const rbc_catalog *catalog, rbc_asked *asked, const char *text,
                          rbc_decimal mark, int kilobyte, rbc_number *out, rbc_error *err)
{
    rbc_quantity quantity;
    bool expects_comma = mark == RBC_DECIMAL_COMMA || catalog->store->has_decimal_comma;
    if (expects_comma || !rbc_quantity_read_plain(text, 0, &quantity)) {
        bool is_ambiguous;
        rbc_decimal own = rbc_quantity_mark(text, &is_ambiguous);
        if (is_ambiguous && mark == RBC_DECIMAL_AUTO && (expects_comma || strchr(text, ',')))
            return rbc_refuse_ambiguous_mark(text, err);
        RBC_TRY(rbc_quantity_read(text, is_ambiguous ? mark : own, 0, &quantity, err));
        rbc_unit_in_context(catalog->resource_names[asked->resource], quantity.unit);
    }
    *out = quantity.value;
    if (quantity.unit[0] == '\0' && rbc_asked_is_plain(asked))
        return RBC_OK;
    return rbc_asked_convert(catalog, asked, text, &quantity, kilobyte, out, err);
}

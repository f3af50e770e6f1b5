#include "rbc/model/blend.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/model/builder.h"

static int by_resources_and_side(const void *a, const void *b)
{
    const rbc_ratio *left = a, *right = b;
    if (left->resource != right->resource)
        return left->resource - right->resource;
    return left->per != right->per ? left->per - right->per : (int)left->side - (int)right->side;
}

const rbc_ratio *rbc_demand_ratio(const rbc_demand *demand, const rbc_ratio *like)
{
    return demand->ratio_count == 0 ? NULL
                                    : bsearch(like, demand->ratios, demand->ratio_count,
                                              sizeof *like, by_resources_and_side);
}

static void lift_ratio(rbc_demand *demand, const rbc_ratio *like)
{
    const rbc_ratio *old = rbc_demand_ratio(demand, like);
    if (!old)
        return;
    ptrdiff_t place = old - demand->ratios;
    memmove(demand->ratios + place, old + 1, (--demand->ratio_count - place) * sizeof *old);
}

static rbc_status add_ratio(rbc_demand *demand, const rbc_ratio *ratio, rbc_error *err)
{
    if (!rbc_reserve(demand->ratios, demand->ratio_room, demand->ratio_count + 1))
        return rbc_no_memory(err);
    int32_t place = demand->ratio_count++;
    for (; place > 0 && by_resources_and_side(&demand->ratios[place - 1], ratio) > 0; place--)
        demand->ratios[place] = demand->ratios[place - 1];
    demand->ratios[place] = *ratio;
    return RBC_OK;
}

rbc_status rbc_demand_set_ratio(rbc_demand *demand, int32_t resource, int32_t per, rbc_side side,
                                const rbc_number *value, rbc_error *err)
{
    for (rbc_side one = RBC_AT_LEAST; one <= RBC_AT_MOST; one++) {
        rbc_ratio ratio = {resource, per, one, value ? *value : rbc_number_whole(0)};
        if (side & one)
            lift_ratio(demand, &ratio);
        if (side & one && value)
            RBC_TRY(add_ratio(demand, &ratio, err));
    }
    return RBC_OK;
}

/* A resource that says how much of the mix a unit is, unlike a nutrient that is given in grams. */
static bool is_size(const char *name)
{
    rbc_number factor;
    return rbc_unit_factor(name, "kg", 1000, &factor) ||
           rbc_unit_factor(name, "l", 1000, &factor) || rbc_contains_word(name, "weight") ||
           rbc_contains_word(name, "mass") || rbc_contains_word(name, "volume");
}

rbc_status rbc_refuse_percentage(const rbc_catalog *catalog, int32_t resource, rbc_error *err)
{
    if (!rbc_catalog_unit(catalog, resource).is_percentage)
        return RBC_OK;
    const char *name = catalog->resource_names[resource], *per = "RESOURCE";
    for (int32_t i = catalog->model.resources; i-- > 0;)
        if (!rbc_catalog_unit(catalog, i).is_percentage && is_size(catalog->resource_names[i]))
            per = catalog->resource_names[i];
    return rbc_fail(
        err, RBC_ERR_INPUT,
        "'%.60s' may not add up over units; ask for a ratio such as '%.60s/%.60s>=20%%' "
        "or, if it does add up, use --column 'resource=%.60s'",
        name, name, per, name);
}

bool rbc_ratio_is_weighted(const rbc_catalog *catalog, int32_t resource, int32_t per)
{
    return rbc_catalog_unit(catalog, resource).is_percentage &&
           !rbc_catalog_unit(catalog, per).is_percentage && is_size(catalog->resource_names[per]);
}

int32_t rbc_entry_of(const rbc_model *model, int32_t component, int32_t resource)
{
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++)
        if (model->resource[e] == resource)
            return e;
    return -1;
}

static rbc_number amount_of(const rbc_catalog *catalog, int32_t component, int32_t resource)
{
    int32_t entry = rbc_entry_of(&catalog->model, component, resource);
    return entry < 0 ? rbc_number_whole(0) : rbc_catalog_amount(catalog, entry);
}

bool rbc_ratio_amount(const rbc_catalog *catalog, const rbc_ratio *ratio, bool is_weighted,
                      int32_t component, rbc_number *out)
{
    rbc_number own = amount_of(catalog, component, ratio->resource);
    rbc_number per = amount_of(catalog, component, ratio->per), asked;
    if ((is_weighted && !rbc_number_multiply(own, per, &own)) ||
        !rbc_number_multiply(ratio->value, per, &asked) ||
        !rbc_number_add(own, rbc_number_negate(asked), out))
        return false;
    if (ratio->side == RBC_AT_MOST)
        *out = rbc_number_negate(*out);
    return true;
}

rbc_number rbc_share_amount(rbc_row_label label, rbc_number share, int32_t component)
{
    if (component == label.resource)
        share.numerator -= share.denominator;
    return label.kind == RBC_ROW_MIN_SHARE ? rbc_number_negate(share) : share;
}

typedef struct {
    int32_t components;
    const int64_t *grain;
    rbc_number *amounts; /* of the next row, for one unit of each component */
    rbc_full_row *rows;
    rbc_wide *room; /* for the scaled amounts of the rows that are left */
} row_maker;

static rbc_status begin_rows(row_maker *maker, int32_t count, rbc_arena *arena,
                             rbc_added_rows *added, rbc_error *err)
{
    size_t entries = (size_t)count * maker->components;
    if (entries > RBC_MAX_ENTRIES)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "too many ratios or shares: times the components, the limit is %d",
                        RBC_MAX_ENTRIES);
    maker->amounts = RBC_TAKE(arena, rbc_number, maker->components);
    maker->room = RBC_TAKE(arena, rbc_wide, entries);
    added->rows = maker->rows = RBC_TAKE(arena, rbc_full_row, count);
    added->row_count = count;
    return maker->amounts && maker->room && maker->rows ? RBC_OK : rbc_no_memory(err);
}

/* With a need of 0, a row may have any unit. False on overflow. */
static bool finish_row(row_maker *maker, rbc_row_label label, const rbc_ratio *ratio)
{
    rbc_number unit = rbc_number_whole(0), *amounts = maker->amounts;
    bool fits = true;
    for (int32_t j = 0; fits && j < maker->components; j++) {
        rbc_number part = {1, maker->grain ? maker->grain[j] : 1};
        fits = rbc_number_multiply(amounts[j], part, &amounts[j]) &&
               rbc_number_common_unit(unit, amounts[j], &unit);
    }
    unit = unit.numerator == 0 ? rbc_number_whole(1) : unit;
    for (int32_t j = 0; fits && j < maker->components; j++)
        fits = rbc_number_units_down(amounts[j], unit, &maker->room[j]) &&
               rbc_wide_abs(maker->room[j]) <= RBC_MAX_SCALED;
    *maker->rows++ = (rbc_full_row){label, maker->room, ratio};
    maker->room += maker->components;
    return fits;
}

rbc_status rbc_ratio_rows(const rbc_demand *demand, const int64_t *grain, rbc_arena *arena,
                          rbc_added_rows *added, rbc_error *err)
{
    const rbc_catalog *catalog = demand->catalog;
    row_maker maker = {catalog->model.components, .grain = grain};
    RBC_TRY(begin_rows(&maker, demand->ratio_count, arena, added, err));
    for (int32_t k = 0; k < demand->ratio_count; k++) {
        const rbc_ratio *ratio = &demand->ratios[k];
        bool is_weighted = rbc_ratio_is_weighted(catalog, ratio->resource, ratio->per), fits = true;
        for (int32_t j = 0; fits && j < maker.components; j++)
            fits = rbc_ratio_amount(catalog, ratio, is_weighted, j, &maker.amounts[j]);
        if (!fits || !finish_row(&maker, (rbc_row_label){RBC_ROW_RATIO, k}, ratio))
            return rbc_fail(err, RBC_ERR_RANGE, "the ratio '%.100s/%.100s' takes too many digits",
                            catalog->resource_names[ratio->resource],
                            catalog->resource_names[ratio->per]);
    }
    return RBC_OK;
}

static bool add_share_row(row_maker *maker, rbc_row_label label, rbc_number share)
{
    for (int32_t j = 0; j < maker->components; j++)
        maker->amounts[j] = rbc_share_amount(label, share, j);
    return finish_row(maker, label, NULL);
}

rbc_status rbc_share_rows(const rbc_catalog *catalog, const rbc_share *shares, rbc_arena *arena,
                          rbc_added_rows *added, rbc_error *err)
{
    row_maker maker = {.components = catalog->model.components};
    int32_t count = 0;
    for (int32_t j = 0; j < maker.components; j++)
        count += rbc_share_has_min(&shares[j]) + rbc_share_has_max(&shares[j]);
    RBC_TRY(begin_rows(&maker, count, arena, added, err));
    for (int32_t j = 0; j < maker.components; j++) {
        rbc_row_label min = {RBC_ROW_MIN_SHARE, j}, max = {RBC_ROW_MAX_SHARE, j};
        if ((rbc_share_has_min(&shares[j]) && !add_share_row(&maker, min, shares[j].min)) ||
            (rbc_share_has_max(&shares[j]) && !add_share_row(&maker, max, shares[j].max)))
            return rbc_fail(err, RBC_ERR_RANGE, "the share of '%.100s' takes too many digits",
                            catalog->component_names[j]);
    }
    return RBC_OK;
}

void rbc_write_ratio_name(rbc_text *out, const rbc_catalog *catalog, const rbc_ratio *ratio)
{
    rbc_text_print(out, "%s/%s", catalog->resource_names[ratio->resource],
                   catalog->resource_names[ratio->per]);
}

const char *rbc_ratio_unit(const rbc_catalog *catalog, int32_t resource)
{
    return strcmp(rbc_catalog_unit(catalog, resource).unit, "%") == 0 ? "%" : "";
}

void rbc_write_blend_row(rbc_text *out, const rbc_demand *demand, const rbc_share *shares,
                         rbc_row_label label)
{
    const rbc_catalog *catalog = demand->catalog;
    char text[RBC_NUMBER_TEXT];
    if (label.kind == RBC_ROW_RATIO) {
        const rbc_ratio *ratio = &demand->ratios[label.resource];
        rbc_write_ratio_name(out, catalog, ratio);
        rbc_text_print(out, " is at %s %s%s", ratio->side == RBC_AT_MOST ? "most" : "least",
                       rbc_number_format(ratio->value, text),
                       rbc_ratio_unit(catalog, ratio->resource));
        return;
    }
    const rbc_share *share = &shares[label.resource];
    bool is_max = label.kind == RBC_ROW_MAX_SHARE;
    rbc_text_print(out, "%s is at %s %s of all units", catalog->component_names[label.resource],
                   is_max ? "most" : "least",
                   rbc_share_format(is_max ? share->max : share->min, text));
}

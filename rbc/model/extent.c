#include "rbc/model/extent.h"

#include "rbc/base/array.h"
#include "rbc/base/names.h"

#include <stdio.h>

rbc_status rbc_check_quantity(rbc_number quantity, rbc_error *err)
{
    char text[RBC_NUMBER_TEXT];
    if (quantity.denominator == 1)
        return rbc_number_to_count(quantity, &(int64_t){0}, err);
    if (quantity.numerator < 0 || quantity.numerator / quantity.denominator >= RBC_MAX_COUNT)
        return rbc_fail(err, RBC_ERR_INPUT, "%s is not from 0 to 1e18",
                        rbc_number_format(quantity, text));
    return RBC_OK;
}

rbc_status rbc_refuse_fraction(const char *term, const char *component, rbc_number value,
                               rbc_error *err)
{
    char text[RBC_NUMBER_TEXT];
    if (value.denominator == 1)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "%s: %s is not a whole number, and '%.100s' is not divisible", term,
                    rbc_number_format(value, text), component);
}

rbc_status rbc_extent_check(const rbc_extent *extent, int64_t pack, const char *component,
                            rbc_error *err)
{
    if (extent->is_divisible && pack > 1)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' is divisible, so it cannot have a pack",
                        component);
    if (extent->is_divisible)
        return RBC_OK;
    RBC_TRY(rbc_refuse_fraction("min", component, extent->min, err));
    RBC_TRY(rbc_refuse_fraction("max", component, extent->max, err));
    RBC_TRY(rbc_refuse_fraction("min_order", component, extent->min_order, err));
    return rbc_refuse_fraction("own", component, extent->owned, err);
}

rbc_status rbc_share_from_percent(rbc_number percent, rbc_number *share, rbc_error *err)
{
    char text[RBC_NUMBER_TEXT];
    if (percent.numerator < 0 || rbc_number_compare(percent, rbc_number_whole(100)) > 0 ||
        !rbc_number_multiply(percent, (rbc_number){1, 100}, share))
        return rbc_fail(err, RBC_ERR_INPUT, "%s%% is no share from 0%% to 100%%",
                        rbc_number_format(percent, text));
    return RBC_OK;
}

rbc_status rbc_parse_bound(const char *text, rbc_number *quantity, rbc_number *share,
                           rbc_error *err)
{
    char digits[RBC_NUMBER_TEXT];
    rbc_number number;
    size_t length = strlen(text);
    if (share && length > 0 && length < sizeof digits && text[length - 1] == '%') {
        length -= length > 1 && text[length - 2] == ' ' ? 2 : 1;
        snprintf(digits, sizeof digits, "%.*s", (int)length, text);
        RBC_TRY(rbc_number_parse(digits, &number, err));
        return rbc_share_from_percent(number, share, err);
    }
    RBC_TRY(rbc_number_parse(text, &number, err));
    RBC_TRY(rbc_check_quantity(number, err));
    *quantity = number;
    return RBC_OK;
}

char *rbc_share_format(rbc_number share, char text[RBC_NUMBER_TEXT])
{
    rbc_number percent = share; /* it was given so, and so it fits */
    rbc_number_multiply(share, rbc_number_whole(100), &percent);
    stpcpy(text + strlen(rbc_number_format_lasting(percent, text)), "%");
    return text;
}

char *rbc_bound_format(const rbc_catalog *catalog, int32_t component, bool is_max,
                       char text[RBC_NUMBER_TEXT])
{
    rbc_extent extent = rbc_catalog_extent(catalog, component);
    rbc_share share = rbc_catalog_share_of(catalog, component);
    *text = '\0';
    if (is_max ? rbc_extent_has_max(&extent) : extent.min.numerator > 0)
        return rbc_number_format_lasting(is_max ? extent.max : extent.min, text);
    if (is_max ? rbc_share_has_max(&share) : rbc_share_has_min(&share))
        return rbc_share_format(is_max ? share.max : share.min, text);
    return text;
}

rbc_status rbc_mark_divisible(const rbc_catalog *catalog, const char *pattern, rbc_extent *extents,
                              rbc_error *err)
{
    int32_t j = rbc_catalog_find_component(catalog, pattern);
    if (j < 0 && !strpbrk(pattern, "*?"))
        RBC_TRY(rbc_catalog_match_component(catalog, pattern, &j, err));
    if (j >= 0) {
        extents[j].is_divisible = true;
        return RBC_OK;
    }
    bool found = false;
    for (j = 0; j < catalog->model.components; j++)
        if (rbc_wildcards_match(pattern, catalog->component_names[j], false))
            found = extents[j].is_divisible = true;
    return found ? RBC_OK : rbc_fail(err, RBC_ERR_INPUT, "no component matches '%s'", pattern);
}

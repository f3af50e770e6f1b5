#include "engine/library/stored_limit.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void rbc_limit_to_store(const rbc_demand *demand, int32_t resource, rbc_stored_limit *out)
{
    const rbc_catalog *catalog = demand->catalog;
    bool is_zero = demand->at_most[resource].numerator == 0;
    out->amount = is_zero ? 1 : rbc_number_to_double(demand->at_most[resource]);
    int length = snprintf(out->name, sizeof out->name, "%s%s", catalog->resource_names[resource],
                          is_zero ? "<=0" : "<=");
    /* Spaces set it apart from a real resource of that name, which is never too long for them. */
    while (rbc_catalog_find_resource(catalog, out->name) >= 0) {
        out->name[length++] = ' ';
        out->name[length] = '\0';
    }
}

int32_t rbc_stored_limit_resource(const rbc_catalog *catalog, const char *name, bool *is_zero)
{
    const char *sign = strrchr(name, '<');
    if (!sign || sign[1] != '=')
        return -1;
    *is_zero = sign[2] == '0';
    const char *rest = sign + (*is_zero ? strlen("<=0") : strlen("<="));
    if (rest[strspn(rest, " ")] != '\0')
        return -1;
    rbc_stored_limit limited;
    snprintf(limited.name, sizeof limited.name, "%.*s", (int)(sign - name), name);
    return rbc_catalog_find_resource(catalog, limited.name);
}

/* The file keeps doubles. The first convergent of the continued fraction that gives the same double
 * is the number as it was typed, such as 0.1 or 45/7, unless that had very many digits. */
static bool restore_amount(double amount, rbc_number *out)
{
    int exponent;
    rbc_wide top = (rbc_wide)ldexp(frexp(fabs(amount), &exponent), DBL_MANT_DIG), bottom = 1;
    int shift = exponent - DBL_MANT_DIG;
    if (shift > 64 || shift < -120)
        return false;
    if (shift >= 0)
        top <<= shift;
    else
        bottom <<= -shift;
    rbc_number earlier = {0, 1}, latest = {1, 0};
    do {
        rbc_wide term = top / bottom, rest = top % bottom;
        rbc_number next = {term * latest.numerator + earlier.numerator,
                           term * latest.denominator + earlier.denominator};
        earlier = latest;
        latest = next;
        top = bottom;
        bottom = rest;
    } while (bottom != 0 && rbc_number_to_double(latest) != fabs(amount));
    *out = (rbc_number){amount < 0 ? -latest.numerator : latest.numerator, latest.denominator};
    return true;
}

rbc_status rbc_restore_quantity(rbc_demand *demand, const char *name, double stored, rbc_error *err)
{
    rbc_side side = RBC_AT_LEAST;
    bool is_zero = false;
    int32_t i = rbc_catalog_find_resource(demand->catalog, name);
    if (i < 0) {
        side = RBC_AT_MOST;
        i = rbc_stored_limit_resource(demand->catalog, name, &is_zero);
    }
    if (i < 0)
        return RBC_OK;
    rbc_number amount = {0, 1};
    if (!is_zero && !restore_amount(stored, &amount))
        return rbc_fail(err, RBC_ERR_RANGE, "%g is out of range", stored);
    return rbc_demand_bound(demand, i, side, amount, err);
}

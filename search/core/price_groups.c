#include "search/core/price_groups.h"

#include <math.h>

#define GROUP_SPREAD 1.05 /* of the prices in one group, as of a shift with small premiums */
#define UNIT_ERROR 1e-3   /* of a unit: far from enough to add up to another */

enum { LEAST_GROUP = 3, MOST_UNITS_IN_CHEAPEST = 50 };

static rbc_wide price_at(const rbc_program *program, int32_t place)
{
    return program->column[program->by_price[place]].price;
}

static int32_t add_total(rbc_program *program, rbc_wide price)
{
    int32_t total = program->columns + program->totals++;
    program->column[total] =
        (rbc_column){.price = price, .upper = RBC_UNLIMITED, .total = -1, .level = -1};
    return total;
}

static int32_t end_of_group(const rbc_program *program, int32_t first)
{
    double highest = rbc_wide_to_double(price_at(program, first)) * GROUP_SPREAD;
    int32_t last = first;
    while (last < program->columns && rbc_wide_to_double(price_at(program, last)) <= highest)
        last++;
    return last;
}

/* Only if a few groups hold most of the columns from `priced` on. */
static void add_groups(rbc_program *program, int32_t priced)
{
    int32_t groups = 0;
    int32_t grouped = 0;
    for (int32_t first = priced, last; first < program->columns && groups < RBC_MOST_TOTALS;
         first = last) {
        last = end_of_group(program, first);
        groups += last - first >= LEAST_GROUP;
        grouped += last - first >= LEAST_GROUP ? last - first : 0;
    }
    if (groups == RBC_MOST_TOTALS || 2 * grouped < program->columns - priced)
        return;
    for (int32_t first = priced, last; first < program->columns; first = last) {
        last = end_of_group(program, first);
        if (last - first < LEAST_GROUP)
            continue;
        int32_t total = add_total(program, price_at(program, first));
        for (int32_t k = first; k < last; k++)
            program->column[program->by_price[k]].total = total;
    }
}

/* The largest unit near `guess` of which every price is a multiple or a little more; or 0. */
static rbc_wide fit_unit(const rbc_program *program, int32_t priced, double guess)
{
    rbc_wide unit = RBC_WIDE_MAX;
    for (int32_t k = priced; k < program->columns; k++) {
        double units = rbc_wide_to_double(price_at(program, k)) / guess;
        if (fabs(units - rint(units)) > UNIT_ERROR || units > 1 / (UNIT_ERROR * UNIT_ERROR))
            return 0;
        rbc_wide own = rbc_wide_floor_divide(price_at(program, k), (int64_t)rint(units));
        unit = own < unit ? own : unit;
    }
    return unit;
}

/* Prices that were converted and rounded have lost their common factor, but only just. */
static rbc_wide find_price_unit(const rbc_program *program, int32_t priced)
{
    double cheapest = rbc_wide_to_double(price_at(program, priced));
    rbc_wide unit = 0;
    for (int units = 1;
         units <= MOST_UNITS_IN_CHEAPEST && cheapest * UNIT_ERROR >= units && unit == 0; units++)
        unit = fit_unit(program, priced, cheapest / units);
    for (int32_t k = priced; unit > 0 && k < program->columns; k++)
        if (price_at(program, k) % unit != 0)
            return unit;
    return 0;
}

void rbc_find_totals(rbc_program *program)
{
    int32_t priced = 0;
    while (priced < program->columns && price_at(program, priced) == 0)
        priced++;
    int32_t prices = 0;
    for (int32_t k = priced; k < program->columns; k++)
        prices += k == priced || price_at(program, k) != price_at(program, k - 1);
    /* With one price, the cost is the total. With few repeats, the LP tells the columns apart. */
    if (prices <= 1 || 2 * prices > program->columns - priced)
        return;
    add_groups(program, priced);
    program->price_unit = program->totals > 0 ? find_price_unit(program, priced) : 0;
    if (program->price_unit > 0)
        add_total(program, program->price_unit);
}

/* Four doubles at a time. Arrays that these loops run over are aligned, and padded with zeros. */
#ifndef RBC_SEARCH_LP_LANES_H
#define RBC_SEARCH_LP_LANES_H

#include "rbc/base/simd.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { RBC_LANES = 4 };

/* Each step of a sum waits for the one before, so long loops keep this many sums going. */
enum { RBC_CHAINS = 4, RBC_BLOCK = RBC_CHAINS * RBC_LANES, RBC_LONG = 3 * RBC_BLOCK };

typedef double rbc_lanes __attribute__((vector_size(32), may_alias));
typedef int64_t rbc_mask __attribute__((vector_size(32), may_alias));

#define RBC_AT(pointer) (*(rbc_lanes *)(pointer))

RBC_INLINE int rbc_padded(int count)
{
    return (count + RBC_LANES - 1) & -RBC_LANES;
}

/* How many terms each lane adds up, in a sum over `stride` numbers. */
RBC_INLINE int rbc_per_lane(int stride)
{
    return stride / RBC_LANES;
}

/* Unlike fmin() and fmax(), these are single instructions. */
RBC_INLINE double rbc_min(double a, double b)
{
    return a < b ? a : b;
}

/* `condition ? one : other`, but never by a jump, for a condition that cannot be predicted. */
RBC_INLINE int rbc_pick(bool condition, int one, int other)
{
    int all_ones_if_true = -(int)condition;
    return other + ((one - other) & all_ones_if_true);
}

RBC_INLINE double rbc_max(double a, double b)
{
    return a > b ? a : b;
}

RBC_INLINE rbc_lanes rbc_spread(double value)
{
    return (rbc_lanes){value, value, value, value};
}

RBC_INLINE rbc_lanes rbc_select(rbc_mask mask, rbc_lanes yes, rbc_lanes no)
{
    return (rbc_lanes)((mask & (rbc_mask)yes) | (~mask & (rbc_mask)no));
}

/* Zero where the mask is clear. */
RBC_INLINE rbc_lanes rbc_where(rbc_mask mask, rbc_lanes a)
{
    return (rbc_lanes)(mask & (rbc_mask)a);
}

RBC_INLINE rbc_lanes rbc_abs(rbc_lanes a)
{
    return (rbc_lanes)((rbc_mask)a & INT64_MAX);
}

RBC_INLINE rbc_lanes rbc_larger(rbc_lanes a, rbc_lanes b)
{
    return rbc_select(a > b, a, b);
}

RBC_INLINE rbc_lanes rbc_smaller(rbc_lanes a, rbc_lanes b)
{
    return rbc_select(a < b, a, b);
}

/* The nearest whole number, for magnitudes below 2^51. */
RBC_INLINE rbc_lanes rbc_nearest(rbc_lanes a)
{
    return (a + 0x1.8p52) - 0x1.8p52;
}

RBC_INLINE rbc_lanes rbc_floor(rbc_lanes a)
{
    rbc_lanes nearest = rbc_nearest(a);
    return nearest - rbc_where(nearest > a, rbc_spread(1));
}

RBC_INLINE double rbc_sum_of(rbc_lanes a)
{
    return (a[0] + a[2]) + (a[1] + a[3]);
}

RBC_INLINE double rbc_largest_of(rbc_lanes a)
{
    return rbc_max(rbc_max(a[0], a[2]), rbc_max(a[1], a[3]));
}

RBC_INLINE bool rbc_any(rbc_mask mask)
{
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
}

RBC_INLINE double rbc_dot(const double *a, const double *b, int count)
{
    rbc_lanes sum = rbc_spread(0);
    int k = 0;
    if (count >= RBC_LONG) {
        rbc_lanes sums[RBC_CHAINS] = {0};
        for (; k + RBC_BLOCK <= count; k += RBC_BLOCK)
            for (int c = 0; c < RBC_CHAINS; c++)
                sums[c] += RBC_AT(a + k + c * RBC_LANES) * RBC_AT(b + k + c * RBC_LANES);
        sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    for (; k < count; k += RBC_LANES)
        sum += RBC_AT(a + k) * RBC_AT(b + k);
    return rbc_sum_of(sum);
}

RBC_INLINE double rbc_largest_magnitude(const double *a, int count)
{
    rbc_lanes largest = rbc_spread(0);
    int k = 0;
    if (count >= RBC_LONG) {
        rbc_lanes most[RBC_CHAINS] = {0};
        for (; k + RBC_BLOCK <= count; k += RBC_BLOCK)
            for (int c = 0; c < RBC_CHAINS; c++)
                most[c] = rbc_larger(most[c], rbc_abs(RBC_AT(a + k + c * RBC_LANES)));
        largest = rbc_larger(rbc_larger(most[0], most[1]), rbc_larger(most[2], most[3]));
    }
    for (; k < count; k += RBC_LANES)
        largest = rbc_larger(largest, rbc_abs(RBC_AT(a + k)));
    return rbc_largest_of(largest);
}

RBC_INLINE void rbc_add_multiple(double *sum, double factor, const double *a, int count)
{
    for (int k = 0; k < count; k += RBC_LANES)
        RBC_AT(sum + k) += factor * RBC_AT(a + k);
}

/* to[k] = from[source[k]], padded with zeros. */
RBC_INLINE void rbc_gather(double *to, const double *from, const int32_t *source, int count)
{
    int k = 0;
    for (; k + RBC_LANES <= count; k += RBC_LANES)
        RBC_AT(to + k) = (rbc_lanes){from[source[k]], from[source[k + 1]], from[source[k + 2]],
                                     from[source[k + 3]]};
    if (k < count)
        RBC_AT(to + k) = (rbc_lanes){from[source[k]], k + 1 < count ? from[source[k + 1]] : 0,
                                     k + 2 < count ? from[source[k + 2]] : 0, 0};
}

#endif

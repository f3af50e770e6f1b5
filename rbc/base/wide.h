/* Checked 128-bit integers: every scaled amount, price and sum is one. */
#ifndef RBC_BASE_WIDE_H
#define RBC_BASE_WIDE_H

#include <stdbool.h>
#include <stdint.h>

typedef __int128 rbc_wide;

#define RBC_WIDE_MAX ((rbc_wide)(~(unsigned __int128)0 >> 1))
#define RBC_MAX_COUNT INT64_C(1000000000000000000) /* the largest count or finite bound */

/* These three return false on overflow, and then leave nothing of use in their result. */
static inline bool rbc_wide_add(rbc_wide a, rbc_wide b, rbc_wide *sum)
{
    return !__builtin_add_overflow(a, b, sum);
}

static inline bool rbc_wide_multiply(rbc_wide a, rbc_wide b, rbc_wide *product)
{
    return !__builtin_mul_overflow(a, b, product);
}

static inline bool rbc_wide_add_product(rbc_wide *sum, rbc_wide a, rbc_wide b)
{
    rbc_wide product;
    return rbc_wide_multiply(a, b, &product) && rbc_wide_add(*sum, product, sum);
}

static inline bool rbc_wide_fits_64(rbc_wide a)
{
    return a == (int64_t)a;
}

static inline rbc_wide rbc_wide_abs(rbc_wide a)
{
    return a < 0 ? -a : a;
}

/* The divisor is positive. 64-bit division is several times faster, and nearly always enough. */
static inline rbc_wide rbc_wide_floor_divide(rbc_wide a, rbc_wide divisor)
{
    if (rbc_wide_fits_64(a) && rbc_wide_fits_64(divisor))
        return (int64_t)a / (int64_t)divisor - ((int64_t)a % (int64_t)divisor < 0);
    return a / divisor - (a % divisor < 0);
}

static inline rbc_wide rbc_wide_ceil_divide(rbc_wide a, rbc_wide divisor)
{
    return -rbc_wide_floor_divide(-a, divisor);
}

/* Never negative, and 0 only for two zeros. */
static inline rbc_wide rbc_wide_gcd(rbc_wide a, rbc_wide b)
{
    a = rbc_wide_abs(a);
    b = rbc_wide_abs(b);
    while (b != 0) {
        rbc_wide rest = rbc_wide_fits_64(a | b) ? (int64_t)a % (int64_t)b : a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Rounds to nearest. */
static inline double rbc_wide_to_double(rbc_wide a)
{
    return rbc_wide_fits_64(a) ? (double)(int64_t)a : (double)a;
}

#endif

/* Between our 128-bit numbers and GMP's. */
#ifndef RBC_BASE_BIG_NUMBER_H
#define RBC_BASE_BIG_NUMBER_H

#include "rbc/base/arena.h"
#include "rbc/base/number.h"

#include <gmp.h>

_Static_assert(GMP_NUMB_BITS == 64, "a wide number is two limbs");

/* A number to read from, which takes no memory. It lasts to the end of the block. */
#define RBC_MPZ(value) rbc_mpz_view((mpz_t){0}, (mp_limb_t[2]){0}, value)

static inline mpz_srcptr rbc_mpz_view(mpz_t number, mp_limb_t limbs[2], rbc_wide value)
{
    unsigned __int128 magnitude = value < 0 ? -(unsigned __int128)value : (unsigned __int128)value;
    limbs[0] = (mp_limb_t)magnitude;
    limbs[1] = (mp_limb_t)(magnitude >> GMP_NUMB_BITS);
    return mpz_roinit_n(number, limbs, value < 0 ? -2 : 2);
}

static inline void rbc_mpz_set_wide(mpz_t number, rbc_wide value)
{
    mpz_set(number, RBC_MPZ(value));
}

/* False if it does not fit. */
static inline bool rbc_mpz_get_wide(const mpz_t number, rbc_wide *value)
{
    if (mpz_size(number) > 2 || mpz_getlimbn(number, 1) > INT64_MAX)
        return false;
    *value = mpz_sgn(number) *
             ((rbc_wide)mpz_getlimbn(number, 1) << GMP_NUMB_BITS | mpz_getlimbn(number, 0));
    return true;
}

static inline void rbc_mpq_set_number(mpq_t fraction, rbc_number number)
{
    rbc_mpz_set_wide(mpq_numref(fraction), number.numerator);
    rbc_mpz_set_wide(mpq_denref(fraction), number.denominator);
}

/* False if it does not fit. */
static inline bool rbc_mpq_get_number(const mpq_t fraction, rbc_number *number)
{
    return rbc_mpz_get_wide(mpq_numref(fraction), &number->numerator) &&
           rbc_mpz_get_wide(mpq_denref(fraction), &number->denominator);
}

/* Rounded to the nearest, where mpq_get_d() cuts. */
double rbc_mpq_get_double(const mpq_t fraction);

/* The fraction if it is short enough to add to others, and else its first 17 digits. False if even
 * those do not fit. */
bool rbc_mpq_get_nearest(const mpq_t fraction, rbc_number *number);

static inline void rbc_mpq_multiply(mpq_t fraction, rbc_number factor)
{
    mpq_t other;
    *mpq_numref(other) = *RBC_MPZ(factor.numerator);
    *mpq_denref(other) = *RBC_MPZ(factor.denominator);
    mpq_mul(fraction, fraction, other);
}

static inline void rbc_mpq_add_wide(mpq_t fraction, rbc_wide value)
{
    mpz_addmul(mpq_numref(fraction), mpq_denref(fraction), RBC_MPZ(value));
}

/* These two return false if it does not fit. */
static inline bool rbc_mpq_round_up(const mpq_t fraction, rbc_wide *value)
{
    rbc_number number;
    if (rbc_mpq_get_number(fraction, &number) && number.denominator > 0) {
        *value = rbc_wide_ceil_divide(number.numerator, number.denominator);
        return true;
    }
    mpz_t whole;
    mpz_init(whole);
    mpz_cdiv_q(whole, mpq_numref(fraction), mpq_denref(fraction));
    bool fits = rbc_mpz_get_wide(whole, value);
    mpz_clear(whole);
    return fits;
}

static inline bool rbc_mpq_round_down(const mpq_t fraction, rbc_wide *value)
{
    bool fits = rbc_mpq_round_up(fraction, value);
    if (fits && mpz_cmp_ui(mpq_denref(fraction), 1) > 0)
        --*value;
    return fits;
}

/* As "3/2" or "2", which mpq_set_str() reads. NULL without memory. */
static inline const char *rbc_mpq_text(rbc_arena *memory, const mpq_t fraction)
{
    enum { SIGN_SLASH_AND_END = 3 };
    size_t digits =
        mpz_sizeinbase(mpq_numref(fraction), 10) + mpz_sizeinbase(mpq_denref(fraction), 10);
    char *text = RBC_TAKE(memory, char, digits + SIGN_SLASH_AND_END);
    return text ? mpq_get_str(text, 10, fraction) : NULL;
}

#endif

/* Between our 128-bit numbers and GMP's. */
#ifndef RBC_BASE_BIG_NUMBER_H
#define RBC_BASE_BIG_NUMBER_H

#include "rbc/base/arena.h"
#include "rbc/base/number.h"

#include <gmp.h>

static inline void rbc_mpz_set_wide(mpz_t number, rbc_wide value)
{
    if (value == (long)value) {
        mpz_set_si(number, (long)value);
        return;
    }
    unsigned __int128 magnitude = value < 0 ? -(unsigned __int128)value : (unsigned __int128)value;
    mpz_import(number, 1, 1, sizeof magnitude, 0, 0, &magnitude);
    if (value < 0)
        mpz_neg(number, number);
}

/* False if it does not fit. */
static inline bool rbc_mpz_get_wide(const mpz_t number, rbc_wide *value)
{
    unsigned __int128 magnitude = 0;
    if (mpz_sizeinbase(number, 2) >= 8 * sizeof magnitude)
        return false;
    mpz_export(&magnitude, NULL, 1, sizeof magnitude, 0, 0, number);
    *value = mpz_sgn(number) * (rbc_wide)magnitude;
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
    mpq_init(other);
    rbc_mpq_set_number(other, factor);
    mpq_mul(fraction, fraction, other);
    mpq_clear(other);
}

static inline void rbc_mpq_add_wide(mpq_t fraction, rbc_wide value)
{
    mpz_t whole;
    mpz_init(whole);
    rbc_mpz_set_wide(whole, value);
    mpz_addmul(mpq_numref(fraction), mpq_denref(fraction), whole);
    mpz_clear(whole);
}

/* False if it does not fit. */
static inline bool rbc_mpq_round_up(const mpq_t fraction, rbc_wide *value)
{
    mpz_t whole;
    mpz_init(whole);
    mpz_cdiv_q(whole, mpq_numref(fraction), mpq_denref(fraction));
    bool fits = rbc_mpz_get_wide(whole, value);
    mpz_clear(whole);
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

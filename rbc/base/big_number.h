/* Between our 128-bit numbers and GMP's. */
#ifndef RBC_BASE_BIG_NUMBER_H
#define RBC_BASE_BIG_NUMBER_H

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

#endif

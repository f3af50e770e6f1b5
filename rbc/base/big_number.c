#include "rbc/base/big_number.h"

#include <math.h>

double rbc_mpq_get_double(const mpq_t fraction)
{
    enum { EXACT_BITS = 53 };
    if (mpz_sizeinbase(mpq_numref(fraction), 2) <= EXACT_BITS &&
        mpz_sizeinbase(mpq_denref(fraction), 2) <= EXACT_BITS)
        return mpz_get_d(mpq_numref(fraction)) / mpz_get_d(mpq_denref(fraction));
    double cut = mpq_get_d(fraction);
    if (!isfinite(cut))
        return cut;
    mpq_t rest;
    mpq_init(rest);
    mpq_set_d(rest, cut);
    mpq_sub(rest, fraction, rest);
    double nearest = cut + mpq_get_d(rest);
    mpq_clear(rest);
    return nearest;
}

bool rbc_mpq_get_nearest(const mpq_t fraction, rbc_number *number)
{
    enum { SHORT_BITS = 60, DIGITS = 17, MOST_DECIMALS = 30 };
    if (mpz_sizeinbase(mpq_denref(fraction), 2) <= SHORT_BITS &&
        rbc_mpq_get_number(fraction, number))
        return true;
    double decimals = DIGITS - ceil(log10(fabs(mpq_get_d(fraction))));
    if (decimals > MOST_DECIMALS && rbc_mpq_get_number(fraction, number))
        return true; /* cut, it would keep few digits or none */
    mpq_t cut;
    mpq_init(cut);
    mpz_ui_pow_ui(mpq_denref(cut), 10, (unsigned long)fmin(fmax(decimals, 0), MOST_DECIMALS));
    mpz_mul(mpq_numref(cut), mpq_numref(fraction), mpq_denref(cut));
    mpz_tdiv_q(mpq_numref(cut), mpq_numref(cut), mpq_denref(fraction));
    mpq_canonicalize(cut);
    bool fits = rbc_mpq_get_number(cut, number);
    mpq_clear(cut);
    return fits;
}

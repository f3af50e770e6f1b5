/* Exact rational numbers, as users write them. */
#ifndef RBC_BASE_NUMBER_H
#define RBC_BASE_NUMBER_H

#include "rbc/base/error.h"
#include "rbc/base/wide.h"

/* In lowest terms, with a positive denominator. */
typedef struct {
    rbc_wide numerator, denominator;
} rbc_number;

enum { RBC_NUMBER_TEXT = 176 }; /* room for any number as text */

static inline rbc_number rbc_number_whole(rbc_wide value)
{
    return (rbc_number){value, 1};
}

static inline rbc_number rbc_number_negate(rbc_number number)
{
    return (rbc_number){-number.numerator, number.denominator};
}

/* Reads `12`, `-0.1`, `1.5e-3` or `45/7`. A message gives the value; the caller adds the place. */
rbc_status rbc_number_parse(const char *text, rbc_number *out, rbc_error *err);

/* Likewise for a number that a program printed. If it has 15 to 17 significant digits, more than
 * 9 decimals, and is a fraction with a denominator up to 1000 but for its last digits, it is read
 * as that fraction, and `*mended` is set. A `price` must be a decimal, and stays one. */
rbc_status rbc_number_parse_printed(const char *text, bool price, rbc_number *out, bool *mended,
                                    rbc_error *err);

/* For model files, whose writers print as few as 12 digits. True if the decimal is what becomes of
 * a fraction like 1/3, rounded or cut to 12 or more significant digits; `*out` is then that. */
bool rbc_number_restore_fraction(const char *text, rbc_number *out);

/* strtod() on all of `text`, whatever the host's locale. False unless that gives a finite value. */
bool rbc_double_parse(const char *text, double *out);

/* As a count or bound: whole, and from 0 to RBC_MAX_COUNT. */
rbc_status rbc_number_to_count(rbc_number number, int64_t *count, rbc_error *err);

bool rbc_number_is_decimal(rbc_number number);

/* Writes a plain decimal if there is an exact one, else a fraction. Returns `text`. */
char *rbc_number_format(rbc_number number, char text[RBC_NUMBER_TEXT]);

/* Likewise for a file: a decimal that rbc_number_parse_printed() would mend, or that is too long
 * for it, is written as a fraction. */
char *rbc_number_format_lasting(rbc_number number, char text[RBC_NUMBER_TEXT]);

/* Whether 15 digits may not hold the fraction, which can be too long for an rbc_number. */
bool rbc_fraction_is_rounded(const char *fraction);

double rbc_number_to_double(rbc_number number);
int rbc_number_compare(rbc_number a, rbc_number b);

/* These return false on overflow. A `unit` is positive. */
bool rbc_number_add(rbc_number a, rbc_number b, rbc_number *sum);
bool rbc_number_multiply(rbc_number a, rbc_number b, rbc_number *product);
bool rbc_number_divide(rbc_number a, rbc_number b, rbc_number *quotient); /* `b` is not 0 */
bool rbc_number_units_up(rbc_number value, rbc_number unit, rbc_wide *units);
bool rbc_number_units_down(rbc_number value, rbc_number unit, rbc_wide *units);

/* The largest number of which both are whole multiples. */
bool rbc_number_common_unit(rbc_number a, rbc_number b, rbc_number *unit);

#endif

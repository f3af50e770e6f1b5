/* A simplex tableau in exact arithmetic, for what doubles cannot decide.
 *
 * Each variable is a linear form in the counts with whole coefficients, so it is whole at every
 * valid point. Entries are integers over one common denominator (Edmonds, 1967):
 *
 *     denominator * (basic variable i) = entry[i] . (the nonbasic variables)
 */
#ifndef RBC_SEARCH_RATIONAL_RATIONAL_SIMPLEX_H
#define RBC_SEARCH_RATIONAL_RATIONAL_SIMPLEX_H

#include "search/core/search.h"

#include <gmp.h>

typedef struct {
    mpz_t lower, upper;
    bool has_lower, has_upper;
} rbc_interval;

/* Variables 0 .. width - 1 are the counts and start nonbasic. Variable `width` is the cost, and
 * stays in row 0. */
typedef struct {
    rbc_search *search;
    int width, rows, row_room;
    mpz_t *entry;
    mpz_t *value; /* per row, times the denominator */
    mpz_t denominator, scratch[3];
    rbc_interval *bounds; /* per variable */
    int *basic, *nonbasic;
    bool *at_upper; /* per nonbasic */
    bool too_long;  /* the numbers outgrew their cap, which keeps GMP from running out of memory */
} rbc_fractions;

static inline mpz_t *rbc_fractions_row(const rbc_fractions *f, int row)
{
    return f->entry + (size_t)row * f->width;
}

void rbc_mpz_set_wide(mpz_t number, rbc_wide value);

/* These two take arrays from the search's arena; if that fails, there is nothing to clear. */
bool rbc_fractions_init(rbc_fractions *f, rbc_search *search, int width, int row_room);
bool rbc_fractions_copy(rbc_fractions *f, const rbc_fractions *from);
void rbc_fractions_clear(rbc_fractions *f);

/* Adds a variable without bounds: the sum of form[j] times count j. Returns it. */
int rbc_fractions_add_form(rbc_fractions *f, const rbc_wide *form);

typedef enum { RBC_EXACT_OPTIMAL, RBC_EXACT_EMPTY, RBC_EXACT_HALTED } rbc_exact_result;

/* Minimises the cost, by the dual simplex method. Empty includes being above the cost's upper
 * bound. Counts need lower bounds. Bounds may have been narrowed since the last call. */
rbc_exact_result rbc_fractions_solve(rbc_fractions *f);

/* The sign of a variable of the solved tableau, less `value`. */
int rbc_fractions_compare(rbc_fractions *f, int variable, int64_t value);

/* How far the variable can move within all bounds, the cost's included; may be infinite. It needs
 * a solved tableau, and leaves one that can only be measured again or cleared. */
double rbc_fractions_width(rbc_fractions *f, int variable);

#endif

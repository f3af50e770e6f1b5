/* A simplex tableau in exact arithmetic, for what doubles cannot decide.
 *
 * Each variable is a linear form in the columns with whole coefficients, so it is whole at every
 * valid point unless it involves a level. Entries are integers over one common denominator
 * (Edmonds, 1967):
 *
 *     denominator * (basic variable i) = entry[i] . (the nonbasic variables)
 */
#ifndef RBC_SEARCH_RATIONAL_RATIONAL_SIMPLEX_H
#define RBC_SEARCH_RATIONAL_RATIONAL_SIMPLEX_H

#include "rbc/base/big_number.h"
#include "search/core/search.h"

typedef struct {
    mpz_t lower, upper;
    bool has_lower, has_upper;
} rbc_rational_bounds;

/* Variables 0 .. width - 1 are the counts and start nonbasic. Variable `width` is the cost, and
 * stays in row 0. */
typedef struct {
    rbc_search *search;
    int width, rows, row_room;
    mpz_t *entry;
    mpz_t *value; /* per row, times the denominator */
    mpz_t denominator, scratch[3];
    rbc_rational_bounds *bounds; /* per variable */
    int *basic, *nonbasic;
    bool *at_upper; /* per nonbasic */
    bool too_long;  /* the numbers outgrew their cap, which keeps GMP from running out of memory */
} rbc_rational_lp;

static inline mpz_t *rbc_rational_lp_row(const rbc_rational_lp *f, int row)
{
    return f->entry + (size_t)row * f->width;
}

/* These two take arrays from the search's arena; if that fails, there is nothing to clear. */
bool rbc_rational_lp_init(rbc_rational_lp *f, rbc_search *search, int width, int row_room);
bool rbc_rational_lp_copy(rbc_rational_lp *f, const rbc_rational_lp *from);
void rbc_rational_lp_clear(rbc_rational_lp *f);

/* Adds a variable without bounds: the sum of form[j] times count j. Returns it. */
int rbc_rational_lp_add_form(rbc_rational_lp *f, const rbc_wide *form);

typedef enum { RBC_RATIONAL_OPTIMAL, RBC_RATIONAL_EMPTY, RBC_RATIONAL_HALTED } rbc_rational_result;

/* Minimises the cost, by the dual simplex method. Empty includes being above the cost's upper
 * bound. Counts need lower bounds. Bounds may have been narrowed since the last call. */
rbc_rational_result rbc_rational_lp_solve(rbc_rational_lp *f);

/* The sign of a variable of the solved tableau, less `value`. */
int rbc_rational_lp_compare(rbc_rational_lp *f, int variable, int64_t value);

/* How far the variable can move within all bounds, the cost's included; may be infinite. It needs
 * a solved tableau, and leaves one that can only be measured again or cleared. */
double rbc_rational_lp_width(rbc_rational_lp *f, int variable);

#endif

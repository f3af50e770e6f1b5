/* The simplex method in exact arithmetic, for what doubles cannot decide.
 *
 * Variable k < width is column k, and variable width + i is the linear form that row i was given.
 * Row 0 is the cost. Each nonbasic variable rests at one of its bounds, which are whole:
 *
 *     denominator * basic variable = value + entries . (nonbasic variables - where they rest)
 *
 * Each row has a denominator of its own, so a pivot leaves alone the rows that it does not touch:
 * along a chain, nearly all. */
#ifndef RBC_BASE_SIMPLEX_H
#define RBC_BASE_SIMPLEX_H

#include "rbc/base/big_number.h"

typedef struct {
    mpz_t at[2]; /* lower, upper */
    bool has[2];
} rbc_simplex_bounds;

/* Where its work is counted, in nanoseconds or so, and whether it has to stop. */
typedef struct {
    int64_t *work;
    bool (*is_halted)(void *context); /* asked before each pivot */
    void *context;
    int64_t most_limbs; /* of all its numbers, which keeps GMP from running out of memory */
} rbc_simplex_account;

/* All zeros is safe to clear. */
typedef struct {
    rbc_simplex_account account;
    int width, rows;
    mpz_t *numbers;             /* per row: its entries, value and denominator */
    rbc_simplex_bounds *bounds; /* per variable, like the next two */
    int *place;                 /* its row if it is basic, and else ~k for nonbasic k */
    double *scale;              /* the largest entry of its form, or 1 */
    int *basic, *nonbasic;
    int *choices;   /* per row, during a crash: its entries to pivot on, or -1 if not counted */
    bool *at_upper; /* per nonbasic */
    int decisive;   /* after a solve: the row that cannot reach its bounds, or else 0 */
    bool too_long;  /* its numbers outgrew `most_limbs` */
    int64_t pivots;
    mpz_t scratch[4];
} rbc_simplex;

/* Columns start nonbasic, from 0 up, and forms as 0 with no bounds. These two return false without
 * memory. The caller clears the tableau even so. */
bool rbc_simplex_init(rbc_simplex *t, int width, int rows, rbc_simplex_account account);
bool rbc_simplex_copy(rbc_simplex *t, const rbc_simplex *from);
void rbc_simplex_clear(rbc_simplex *t);

static inline mpz_t *rbc_simplex_row(const rbc_simplex *t, int row)
{
    return t->numbers + (size_t)row * (t->width + 2);
}

/* Of the row's basic variable, times the denominator. */
static inline mpz_ptr rbc_simplex_value(const rbc_simplex *t, int row)
{
    return rbc_simplex_row(t, row)[t->width];
}

static inline mpz_ptr rbc_simplex_denominator(const rbc_simplex *t, int row)
{
    return rbc_simplex_row(t, row)[t->width + 1];
}

/* All entries are written before anything else is done. */
void rbc_simplex_set_entry(rbc_simplex *t, int row, int column, rbc_wide entry);

/* At any time, a form may change by a constant, and a bound may move either way. */
void rbc_simplex_add_constant(rbc_simplex *t, int row, const mpq_t constant);
void rbc_simplex_bound(rbc_simplex *t, int variable, bool upper, const mpz_t bound);
void rbc_simplex_bound_wide(rbc_simplex *t, int variable, bool upper, rbc_wide bound);

/* Takes a nonbasic variable to its other bound. */
void rbc_simplex_flip(rbc_simplex *t, int variable);

/* Makes as many columns basic as it can, in place of forms for which `may_leave`, per row, holds.
 * Those rest at their lower bounds. Returns false if it has to stop. */
bool rbc_simplex_crash(rbc_simplex *t, const bool *may_enter, const bool *may_leave);

typedef enum { RBC_SIMPLEX_OPTIMAL, RBC_SIMPLEX_EMPTY, RBC_SIMPLEX_HALTED } rbc_simplex_result;

/* Minimises the cost, which must be bounded below, from the present basis. Empty includes being
 * above the cost's upper bound, which only a basis that was once optimal or has no pivots may have.
 */
rbc_simplex_result rbc_simplex_solve(rbc_simplex *t);

void rbc_simplex_get(const rbc_simplex *t, int variable, mpq_t value);

/* The sign of the variable less `value`. */
int rbc_simplex_compare(rbc_simplex *t, int variable, int64_t value);

/* After a solve: the multiplier of a form with only a lower bound, in the sum of forms that proves
 * the outcome. It is 0 or more, and over the denominator of the decisive row. */
void rbc_simplex_multiplier(const rbc_simplex *t, int row, mpz_t multiplier);

/* How far the variable can move within all bounds, the cost's included; may be infinite. It needs
 * a solved tableau, and leaves one that can only be measured again or cleared. */
double rbc_simplex_width(rbc_simplex *t, int variable);

#endif

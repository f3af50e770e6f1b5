#include "search/rational/rational_simplex.h"

#include <math.h>
#include <string.h>

enum { MOST_LIMBS = 1 << 20 };

static void each_number(rbc_rational_lp *f, void (*apply)(mpz_ptr))
{
    for (size_t e = 0; e < (size_t)f->row_room * f->width; e++)
        apply(f->entry[e]);
    for (int i = 0; i < f->row_room; i++)
        apply(f->value[i]);
    for (int v = 0; v < f->width + f->row_room; v++) {
        apply(f->bounds[v].lower);
        apply(f->bounds[v].upper);
    }
    for (int s = 0; s < 3; s++)
        apply(f->scratch[s]);
    apply(f->denominator);
}

bool rbc_rational_lp_init(rbc_rational_lp *f, rbc_search *search, int width, int row_room)
{
    rbc_arena *arena = &search->arena;
    *f = (rbc_rational_lp){.search = search, .width = width, .row_room = row_room};
    f->entry = RBC_TAKE(arena, mpz_t, (size_t)row_room * width);
    f->value = RBC_TAKE(arena, mpz_t, row_room);
    f->bounds = RBC_TAKE(arena, rbc_rational_bounds, width + row_room);
    f->basic = RBC_TAKE(arena, int, row_room);
    f->nonbasic = RBC_TAKE(arena, int, width);
    f->at_upper = RBC_TAKE(arena, bool, width);
    if (arena->failed)
        return false;
    each_number(f, mpz_init);
    mpz_set_ui(f->denominator, 1);
    for (int v = 0; v < width + row_room; v++)
        f->bounds[v].has_lower = f->bounds[v].has_upper = false;
    for (int k = 0; k < width; k++) {
        f->nonbasic[k] = k;
        f->at_upper[k] = false;
    }
    search->work += 30 * (int64_t)row_room * width;
    return true;
}

bool rbc_rational_lp_copy(rbc_rational_lp *f, const rbc_rational_lp *from)
{
    if (!rbc_rational_lp_init(f, from->search, from->width, from->rows))
        return false;
    f->rows = from->rows;
    for (size_t e = 0; e < (size_t)f->rows * f->width; e++)
        if (mpz_sgn(from->entry[e]) != 0)
            mpz_set(f->entry[e], from->entry[e]);
    mpz_set(f->denominator, from->denominator);
    for (int v = 0; v < f->width + f->rows; v++) {
        mpz_set(f->bounds[v].lower, from->bounds[v].lower);
        mpz_set(f->bounds[v].upper, from->bounds[v].upper);
        f->bounds[v].has_lower = from->bounds[v].has_lower;
        f->bounds[v].has_upper = from->bounds[v].has_upper;
    }
    memcpy(f->basic, from->basic, sizeof *f->basic * f->rows);
    memcpy(f->nonbasic, from->nonbasic, sizeof *f->nonbasic * f->width);
    memcpy(f->at_upper, from->at_upper, sizeof *f->at_upper * f->width);
    return true;
}

void rbc_rational_lp_clear(rbc_rational_lp *f)
{
    each_number(f, mpz_clear);
}

int rbc_rational_lp_add_form(rbc_rational_lp *f, const rbc_wide *form)
{
    mpz_t *row = rbc_rational_lp_row(f, f->rows);
    for (int k = 0; k < f->width; k++)
        if (form[k] != 0)
            rbc_mpz_set_wide(row[k], form[k]);
    f->basic[f->rows] = f->width + f->rows;
    return f->basic[f->rows++];
}

static mpz_srcptr resting_value(const rbc_rational_lp *f, int k)
{
    const rbc_rational_bounds *bounds = &f->bounds[f->nonbasic[k]];
    return f->at_upper[k] ? bounds->upper : bounds->lower;
}

static bool is_fixed(const rbc_rational_lp *f, int k)
{
    const rbc_rational_bounds *bounds = &f->bounds[f->nonbasic[k]];
    return bounds->has_lower && bounds->has_upper && mpz_cmp(bounds->lower, bounds->upper) == 0;
}

static void evaluate(rbc_rational_lp *f)
{
    for (int i = 0; i < f->rows; i++)
        mpz_set_ui(f->value[i], 0);
    for (int k = 0; k < f->width; k++) {
        mpz_srcptr at = resting_value(f, k);
        for (int i = 0; mpz_sgn(at) != 0 && i < f->rows; i++)
            mpz_addmul(f->value[i], rbc_rational_lp_row(f, i)[k], at);
    }
    f->search->work += 8 * (int64_t)f->rows * f->width;
}

/* Returns false, and leaves the tableau useless, if it has to stop. */
static bool pivot(rbc_rational_lp *f, int r, int k, bool to_upper)
{
    mpz_t *pivot_row = rbc_rational_lp_row(f, r);
    int64_t limbs = (int64_t)(mpz_size(pivot_row[k]) + mpz_size(f->denominator));
    f->too_long |= limbs * f->rows * f->width > MOST_LIMBS;
    /* Solve row r for the entering variable, over the positive denominator |pivot|. */
    mpz_ptr next = f->scratch[0];
    mpz_ptr old = f->scratch[1];
    bool positive = mpz_sgn(pivot_row[k]) > 0;
    mpz_abs(next, pivot_row[k]);
    mpz_neg(pivot_row[k], f->denominator);
    for (int j = 0; positive && j < f->width; j++)
        mpz_neg(pivot_row[j], pivot_row[j]);
    for (int i = 0; i < f->rows; i++) {
        f->search->work += (25 + limbs * limbs) * f->width;
        if (f->too_long || rbc_search_halted(f->search))
            return false;
        if (i == r)
            continue;
        mpz_t *row = rbc_rational_lp_row(f, i);
        mpz_swap(old, row[k]);
        mpz_set_ui(row[k], 0);
        for (int j = 0; j < f->width; j++) {
            mpz_mul(row[j], row[j], next);
            mpz_addmul(row[j], old, pivot_row[j]);
            mpz_divexact(row[j], row[j], f->denominator);
        }
    }
    mpz_swap(f->denominator, next);
    int leaving = f->basic[r];
    f->basic[r] = f->nonbasic[k];
    f->nonbasic[k] = leaving;
    f->at_upper[k] = to_upper;
    return true;
}

/* Sets `gap` to how far row i is inside one of its bounds, times the denominator. */
static bool distance_inside(const rbc_rational_lp *f, int i, bool upper, mpz_ptr gap)
{
    const rbc_rational_bounds *bounds = &f->bounds[f->basic[i]];
    if (!(upper ? bounds->has_upper : bounds->has_lower))
        return false;
    mpz_set(gap, f->value[i]);
    mpz_submul(gap, upper ? bounds->upper : bounds->lower, f->denominator);
    if (upper)
        mpz_neg(gap, gap);
    return true;
}

/* 1 if row i's variable has to rise, -1 if it has to fall, else 0. */
static int required_move(rbc_rational_lp *f, int i)
{
    for (int upper = 0; upper < 2; upper++)
        if (distance_inside(f, i, upper, f->scratch[0]) && mpz_sgn(f->scratch[0]) < 0)
            return upper ? -1 : 1;
    return 0;
}

/* The sign of row i's change as nonbasic k leaves its bound. */
static int slope(const rbc_rational_lp *f, int i, int k)
{
    return mpz_sgn(rbc_rational_lp_row(f, i)[k]) * (f->at_upper[k] ? -1 : 1);
}

/* Compares |a / b| with |c / d|. */
static int compare_ratios(rbc_rational_lp *f, mpz_srcptr a, mpz_srcptr b, mpz_srcptr c,
                          mpz_srcptr d)
{
    mpz_mul(f->scratch[0], a, d);
    mpz_mul(f->scratch[1], c, b);
    return mpz_cmpabs(f->scratch[0], f->scratch[1]);
}

static int choose_entering(rbc_rational_lp *f, int r, int move)
{
    mpz_t *cost = rbc_rational_lp_row(f, 0);
    mpz_t *row = rbc_rational_lp_row(f, r);
    int best = -1;
    for (int k = 0; k < f->width; k++) {
        if (slope(f, r, k) != move || is_fixed(f, k))
            continue;
        int order = best < 0 ? -1 : compare_ratios(f, cost[k], row[k], cost[best], row[best]);
        if (order < 0 || (order == 0 && f->nonbasic[k] < f->nonbasic[best]))
            best = k;
    }
    return best;
}

/* Both methods break ties by the lowest variable, which is Bland's rule and cannot cycle. */
rbc_rational_result rbc_rational_lp_solve(rbc_rational_lp *f)
{
    for (;;) {
        evaluate(f);
        if (required_move(f, 0) < 0)
            return RBC_RATIONAL_EMPTY;
        int r = -1;
        for (int i = 1; i < f->rows; i++)
            if ((r < 0 || f->basic[i] < f->basic[r]) && required_move(f, i) != 0)
                r = i;
        if (r < 0)
            return RBC_RATIONAL_OPTIMAL;
        int move = required_move(f, r);
        int k = choose_entering(f, r, move);
        if (k < 0)
            return RBC_RATIONAL_EMPTY;
        if (!pivot(f, r, k, move < 0))
            return RBC_RATIONAL_HALTED;
    }
}

static int row_of(const rbc_rational_lp *f, int variable)
{
    for (int i = 0; i < f->rows; i++)
        if (f->basic[i] == variable)
            return i;
    return -1;
}

int rbc_rational_lp_compare(rbc_rational_lp *f, int variable, int64_t value)
{
    for (int k = 0; k < f->width; k++)
        if (f->nonbasic[k] == variable)
            return mpz_cmp_si(resting_value(f, k), value);
    mpz_mul_si(f->scratch[0], f->denominator, value);
    return mpz_cmp(f->value[row_of(f, variable)], f->scratch[0]);
}

/* Moves nonbasic k as far as the bounds allow. Returns false if that is without end. */
static bool advance(rbc_rational_lp *f, int k)
{
    const rbc_rational_bounds *own = &f->bounds[f->nonbasic[k]];
    mpz_t gap;
    mpz_t least;
    mpz_t rate;
    mpz_inits(gap, least, rate, NULL);
    bool limited = own->has_lower && own->has_upper;
    mpz_sub(least, own->upper, own->lower);
    mpz_set_ui(rate, 1);
    int r = -1;
    for (int i = 0; i < f->rows; i++) {
        if (slope(f, i, k) == 0 || !distance_inside(f, i, slope(f, i, k) > 0, gap))
            continue;
        mpz_srcptr entry = rbc_rational_lp_row(f, i)[k];
        int order = limited ? compare_ratios(f, gap, entry, least, rate) : -1;
        if (order < 0 || (order == 0 && r >= 0 && f->basic[i] < f->basic[r])) {
            mpz_set(least, gap);
            mpz_set(rate, entry);
            r = i;
            limited = true;
        }
    }
    mpz_clears(gap, least, rate, NULL);
    if (r >= 0)
        return pivot(f, r, k, slope(f, r, k) > 0);
    f->at_upper[k] ^= limited;
    return limited;
}

/* Takes the variable to its extreme by the primal simplex method. */
static bool reach_extreme(rbc_rational_lp *f, int variable, int move, mpq_t extreme)
{
    for (;;) {
        evaluate(f);
        int r = row_of(f, variable);
        int best = -1;
        for (int k = 0; k < f->width; k++) {
            int gain = r >= 0 ? slope(f, r, k) : 0;
            if (r < 0 && f->nonbasic[k] == variable) {
                gain = f->at_upper[k] ? -1 : 1;
                mpq_set_z(extreme, resting_value(f, k));
            }
            if (gain == move && !is_fixed(f, k) && (best < 0 || f->nonbasic[k] < f->nonbasic[best]))
                best = k;
        }
        if (best < 0 && r >= 0) {
            mpq_set_num(extreme, f->value[r]);
            mpq_set_den(extreme, f->denominator);
            mpq_canonicalize(extreme);
        }
        if (best < 0)
            return true;
        if (!advance(f, best))
            return false;
    }
}

double rbc_rational_lp_width(rbc_rational_lp *f, int variable)
{
    mpq_t high;
    mpq_t low;
    mpq_inits(high, low, NULL);
    bool finite = !f->too_long && !rbc_search_halted(f->search) &&
                  reach_extreme(f, variable, 1, high) && reach_extreme(f, variable, -1, low);
    mpq_sub(high, high, low);
    double width = finite ? mpq_get_d(high) : INFINITY;
    mpq_clears(high, low, NULL);
    return width;
}

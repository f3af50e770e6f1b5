#include "rbc/base/simplex.h"

#include "rbc/base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORK_PER_PRODUCT = 60 };

/* The steepest edge takes about one pivot per variable. After so many, Bland's rule takes over,
 * which may take dozens but cannot cycle. */
enum { STEEPEST_PIVOTS_PER_VARIABLE = 4 };

static size_t number_count(const rbc_simplex *t)
{
    return (size_t)t->rows * (t->width + 2);
}

static void each_number(rbc_simplex *t, void (*apply)(mpz_ptr))
{
    for (size_t n = 0; n < number_count(t); n++)
        apply(t->numbers[n]);
    for (int v = 0; v < t->width + t->rows; v++) {
        apply(t->bounds[v].at[0]);
        apply(t->bounds[v].at[1]);
    }
    for (int s = 0; s < RBC_COUNT(t->scratch); s++)
        apply(t->scratch[s]);
}

/* The bytes after the numbers and the bounds, which a copy takes as they are. */
static size_t plain_bytes(const rbc_simplex *t)
{
    return (size_t)(t->width + t->rows) * (sizeof(double) + 3 * sizeof(int) + sizeof(bool));
}

bool rbc_simplex_init(rbc_simplex *t, int width, int rows, rbc_simplex_account account)
{
    *t = (rbc_simplex){account, width, .rows = rows};
    int variables = width + rows;
    t->numbers = calloc(1, number_count(t) * sizeof *t->numbers + variables * sizeof *t->bounds +
                               plain_bytes(t));
    if (!t->numbers)
        return false;
    t->bounds = (rbc_simplex_bounds *)(t->numbers + number_count(t));
    t->scale = (double *)(t->bounds + variables);
    t->place = (int *)(t->scale + variables);
    t->basic = t->place + variables;
    t->nonbasic = t->basic + rows;
    t->choices = t->nonbasic + width;
    t->at_upper = (bool *)(t->choices + variables);
    each_number(t, mpz_init);
    for (int k = 0; k < width; k++) {
        t->nonbasic[k] = k;
        t->place[k] = ~k;
        t->scale[k] = 1;
        t->bounds[k].has[0] = true;
    }
    for (int i = 0; i < rows; i++) {
        t->basic[i] = width + i;
        t->place[width + i] = i;
        mpz_set_ui(rbc_simplex_denominator(t, i), 1);
    }
    *account.work += 8 * (int64_t)number_count(t);
    return true;
}

bool rbc_simplex_copy(rbc_simplex *t, const rbc_simplex *from)
{
    if (!rbc_simplex_init(t, from->width, from->rows, from->account))
        return false;
    for (size_t n = 0; n < number_count(t); n++)
        if (mpz_sgn(from->numbers[n]) != 0)
            mpz_set(t->numbers[n], from->numbers[n]);
    for (int v = 0; v < t->width + t->rows; v++) {
        for (int upper = 0; upper < 2; upper++) {
            t->bounds[v].has[upper] = from->bounds[v].has[upper];
            if (t->bounds[v].has[upper])
                mpz_set(t->bounds[v].at[upper], from->bounds[v].at[upper]);
        }
    }
    memcpy(t->scale, from->scale, plain_bytes(t));
    *t->account.work += 20 * (int64_t)number_count(t);
    return true;
}

void rbc_simplex_clear(rbc_simplex *t)
{
    if (t->numbers)
        each_number(t, mpz_clear);
    free(t->numbers);
    *t = (rbc_simplex){0};
}

void rbc_simplex_set_entry(rbc_simplex *t, int row, int column, rbc_wide entry)
{
    if (entry == 0)
        return;
    rbc_mpz_set_wide(rbc_simplex_row(t, row)[column], entry);
    t->scale[t->width + row] = fmax(t->scale[t->width + row], fabs(rbc_wide_to_double(entry)));
    *t->account.work += WORK_PER_PRODUCT;
}

static mpz_srcptr resting_value(const rbc_simplex *t, int k)
{
    return t->bounds[t->nonbasic[k]].at[t->at_upper[k]];
}

static void move_nonbasic(rbc_simplex *t, int k, mpz_srcptr to)
{
    mpz_ptr step = t->scratch[0];
    mpz_sub(step, to, resting_value(t, k));
    for (int i = 0; mpz_sgn(step) != 0 && i < t->rows; i++)
        mpz_addmul(rbc_simplex_value(t, i), rbc_simplex_row(t, i)[k], step);
    *t->account.work += 8 * (int64_t)t->rows;
}

void rbc_simplex_bound(rbc_simplex *t, int variable, bool upper, const mpz_t bound)
{
    int k = ~t->place[variable];
    if (k >= 0 && t->at_upper[k] == upper)
        move_nonbasic(t, k, bound);
    mpz_set(t->bounds[variable].at[upper], bound);
    t->bounds[variable].has[upper] = true;
}

void rbc_simplex_bound_wide(rbc_simplex *t, int variable, bool upper, rbc_wide bound)
{
    rbc_simplex_bound(t, variable, upper, RBC_MPZ(bound));
}

static void add_to_value(rbc_simplex *t, int row, mpz_srcptr entry, const mpq_t step)
{
    mpz_t *numbers = rbc_simplex_row(t, row);
    mpz_mul(t->scratch[0], entry, mpq_numref(step));
    for (int k = 0; mpz_cmp_ui(mpq_denref(step), 1) > 0 && k < t->width + 2; k++)
        mpz_mul(numbers[k], numbers[k], mpq_denref(step));
    mpz_add(rbc_simplex_value(t, row), rbc_simplex_value(t, row), t->scratch[0]);
    *t->account.work += WORK_PER_PRODUCT;
}

void rbc_simplex_add_constant(rbc_simplex *t, int row, const mpq_t constant)
{
    int place = t->place[t->width + row];
    if (place >= 0)
        add_to_value(t, place, rbc_simplex_denominator(t, place), constant);
    for (int i = 0; place < 0 && i < t->rows; i++) {
        mpz_neg(t->scratch[1], rbc_simplex_row(t, i)[~place]);
        if (mpz_sgn(t->scratch[1]) != 0)
            add_to_value(t, i, t->scratch[1], constant);
    }
}

void rbc_simplex_flip(rbc_simplex *t, int variable)
{
    int k = ~t->place[variable];
    move_nonbasic(t, k, t->bounds[variable].at[!t->at_upper[k]]);
    t->at_upper[k] ^= true;
}

static void reduce_row(rbc_simplex *t, int i)
{
    mpz_t *row = rbc_simplex_row(t, i);
    mpz_ptr factor = t->scratch[0];
    mpz_set(factor, rbc_simplex_denominator(t, i));
    for (int k = 0; k <= t->width && mpz_cmp_ui(factor, 1) > 0; k++)
        if (mpz_sgn(row[k]) != 0 && !mpz_divisible_p(row[k], factor))
            mpz_gcd(factor, factor, row[k]);
    for (int k = 0; k < t->width + 2 && mpz_cmp_ui(factor, 1) > 0; k++)
        if (mpz_sgn(row[k]) != 0)
            mpz_divexact(row[k], row[k], factor);
}

/* Puts row r, which has been solved for nonbasic k, into row i. */
static void substitute(rbc_simplex *t, int i, int r, int k)
{
    mpz_t *row = rbc_simplex_row(t, i), *solved = rbc_simplex_row(t, r);
    mpz_ptr factor = t->scratch[0], share = t->scratch[1];
    mpz_gcd(factor, row[k], rbc_simplex_denominator(t, r));
    mpz_divexact(share, row[k], factor);
    mpz_divexact(factor, rbc_simplex_denominator(t, r), factor);
    mpz_set_ui(row[k], 0);
    bool grows = mpz_cmp_ui(factor, 1) > 0;
    int64_t limbs = 0;
    for (int n = 0; n < t->width + 2; n++) {
        if (grows && mpz_sgn(row[n]) != 0)
            mpz_mul(row[n], row[n], factor);
        if (n <= t->width && mpz_sgn(solved[n]) != 0)
            mpz_addmul(row[n], share, solved[n]);
        limbs += (int64_t)mpz_size(row[n]);
    }
    if (grows)
        reduce_row(t, i);
    t->too_long |= limbs * t->rows > t->account.most_limbs;
    *t->account.work += 2 * t->width + limbs * (WORK_PER_PRODUCT + 2 * (int64_t)mpz_size(share));
}

/* Row r's variable leaves for one of its bounds. Returns false, with nothing done, if it has to
 * stop. */
static bool pivot(rbc_simplex *t, int r, int k, bool to_upper)
{
    if (t->too_long || t->account.is_halted(t->account.context))
        return false;
    int leaving = t->basic[r], entering = t->nonbasic[k];
    mpz_t *row = rbc_simplex_row(t, r);
    mpz_ptr value = rbc_simplex_value(t, r), denominator = rbc_simplex_denominator(t, r);
    mpz_submul(value, denominator, t->bounds[leaving].at[to_upper]);
    mpz_swap(row[k], denominator);
    mpz_neg(row[k], row[k]);
    for (int n = 0; mpz_sgn(denominator) > 0 && n <= t->width; n++)
        mpz_neg(row[n], row[n]);
    mpz_abs(denominator, denominator);
    for (int i = 0; i < t->rows; i++)
        if (i != r && mpz_sgn(rbc_simplex_row(t, i)[k]) != 0)
            substitute(t, i, r, k);
    mpz_addmul(value, denominator, resting_value(t, k));
    t->basic[r] = entering;
    t->place[entering] = r;
    t->nonbasic[k] = leaving;
    t->place[leaving] = ~k;
    t->at_upper[k] = to_upper;
    t->pivots++;
    return true;
}

static bool may_enter_at(const rbc_simplex *t, const bool *may_enter, int k)
{
    return t->nonbasic[k] < t->width && may_enter[t->nonbasic[k]];
}

/* The row that may leave and has the fewest entries to pivot on, but some; or -1. */
static int shortest_row(rbc_simplex *t, const bool *may_enter, const bool *may_leave)
{
    int best = -1, fewest = t->width + 1;
    for (int i = 1; i < t->rows && fewest > 1; i++) {
        if (!may_leave[i] || t->basic[i] < t->width)
            continue;
        if (t->choices[i] < 0) {
            t->choices[i] = 0;
            for (int k = 0; k < t->width; k++)
                t->choices[i] +=
                    mpz_sgn(rbc_simplex_row(t, i)[k]) != 0 && may_enter_at(t, may_enter, k);
            *t->account.work += t->width;
        }
        if (t->choices[i] > 0 && t->choices[i] < fewest) {
            best = i;
            fewest = t->choices[i];
        }
    }
    *t->account.work += 8 * (int64_t)(t->rows + t->width);
    return best;
}

/* Short rows and columns go first, which keeps the zeros (Markowitz, 1957). */
bool rbc_simplex_crash(rbc_simplex *t, const bool *may_enter, const bool *may_leave)
{
    for (int i = 0; i < t->rows; i++)
        t->choices[i] = -1;
    for (int r; (r = shortest_row(t, may_enter, may_leave)) >= 0;) {
        int best = -1, fewest = t->rows + 1;
        for (int k = 0; k < t->width; k++) {
            if (mpz_sgn(rbc_simplex_row(t, r)[k]) == 0 || !may_enter_at(t, may_enter, k))
                continue;
            int entries = 0;
            for (int i = 0; i < t->rows; i++)
                entries += mpz_sgn(rbc_simplex_row(t, i)[k]) != 0;
            if (entries < fewest) {
                best = k;
                fewest = entries;
            }
        }
        for (int i = 0; i < t->rows; i++)
            if (mpz_sgn(rbc_simplex_row(t, i)[best]) != 0)
                t->choices[i] = -1;
        if (!pivot(t, r, best, false))
            return false;
    }
    return true;
}

static bool is_fixed(const rbc_simplex *t, int k)
{
    const rbc_simplex_bounds *bounds = &t->bounds[t->nonbasic[k]];
    return bounds->has[0] && bounds->has[1] && mpz_cmp(bounds->at[0], bounds->at[1]) == 0;
}

/* The sign of row i's change as nonbasic k leaves its bound. */
static int slope(const rbc_simplex *t, int i, int k)
{
    return mpz_sgn(rbc_simplex_row(t, i)[k]) * (t->at_upper[k] ? -1 : 1);
}

/* Sets `gap` to how far row i is inside one of its bounds, times the denominator. */
static bool distance_inside(const rbc_simplex *t, int i, bool upper, mpz_ptr gap)
{
    const rbc_simplex_bounds *bounds = &t->bounds[t->basic[i]];
    if (!bounds->has[upper])
        return false;
    mpz_set(gap, rbc_simplex_value(t, i));
    mpz_submul(gap, bounds->at[upper], rbc_simplex_denominator(t, i));
    if (upper)
        mpz_neg(gap, gap);
    return true;
}

/* 1 if row i's variable has to rise, -1 if it has to fall, else 0. `gap` is then how far. */
static int required_move(const rbc_simplex *t, int i, mpz_ptr gap)
{
    for (int upper = 0; upper < 2; upper++)
        if (distance_inside(t, i, upper, gap) && mpz_sgn(gap) < 0)
            return upper ? -1 : 1;
    return 0;
}

/* The square of the row's length, over that of its gap. It only steers. */
static double flatness(const rbc_simplex *t, int i, mpz_srcptr gap)
{
    mpz_t *row = rbc_simplex_row(t, i);
    long base, exponent;
    double distance = mpz_get_d_2exp(&base, gap), sum = 0;
    for (int k = 0; k < t->width + 2; k++) {
        if (k == t->width || mpz_sgn(row[k]) == 0)
            continue;
        double entry = mpz_get_d_2exp(&exponent, row[k]) / distance;
        entry =
            scalbln(entry, exponent - base) * t->scale[k < t->width ? t->nonbasic[k] : t->basic[i]];
        sum += entry * entry;
    }
    *t->account.work += 4 * t->width;
    return sum;
}

static int choose_leaving(rbc_simplex *t, bool by_bland)
{
    int best = -1;
    double least = INFINITY;
    for (int i = 1; i < t->rows; i++) {
        if (required_move(t, i, t->scratch[0]) == 0)
            continue;
        double key = by_bland ? t->basic[i] : flatness(t, i, t->scratch[0]);
        if (best < 0 || key < least) {
            best = i;
            least = key;
        }
    }
    *t->account.work += 25 * (int64_t)t->rows;
    return best;
}

/* Compares |a / b| with |c / d|. */
static int compare_ratios(rbc_simplex *t, mpz_srcptr a, mpz_srcptr b, mpz_srcptr c, mpz_srcptr d)
{
    mpz_mul(t->scratch[0], a, d);
    mpz_mul(t->scratch[1], c, b);
    return mpz_cmpabs(t->scratch[0], t->scratch[1]);
}

static int choose_entering(rbc_simplex *t, int r, int move, bool heeds_cost)
{
    mpz_t *cost = rbc_simplex_row(t, 0), *row = rbc_simplex_row(t, r);
    int best = -1;
    for (int k = 0; k < t->width; k++) {
        if (slope(t, r, k) != move || is_fixed(t, k))
            continue;
        int order = best < 0 ? -1 : 0;
        if (best >= 0 && heeds_cost)
            order = compare_ratios(t, cost[k], row[k], cost[best], row[best]);
        if (order < 0 || (order == 0 && t->nonbasic[k] < t->nonbasic[best]))
            best = k;
    }
    return best;
}

/* The dual simplex method. Unless the basis is dual feasible, the cost only steers. */
static rbc_simplex_result reach_bounds(rbc_simplex *t, bool is_dual_feasible)
{
    int64_t steepest = STEEPEST_PIVOTS_PER_VARIABLE * ((int64_t)t->width + t->rows);
    for (int64_t pivots = 0;; pivots++) {
        t->decisive = 0;
        if (required_move(t, 0, t->scratch[0]) < 0)
            return RBC_SIMPLEX_EMPTY;
        int r = choose_leaving(t, pivots > steepest);
        if (r < 0)
            return RBC_SIMPLEX_OPTIMAL;
        t->decisive = r;
        int move = required_move(t, r, t->scratch[0]);
        int k = choose_entering(t, r, move, is_dual_feasible || pivots <= steepest);
        if (k < 0)
            return RBC_SIMPLEX_EMPTY;
        if (!pivot(t, r, k, move < 0))
            return RBC_SIMPLEX_HALTED;
    }
}

/* Moves nonbasic k as far as the bounds allow. Returns false if that is without end, or if it has
 * to stop. */
static bool advance(rbc_simplex *t, int k)
{
    const rbc_simplex_bounds *own = &t->bounds[t->nonbasic[k]];
    mpz_ptr gap = t->scratch[2], least = t->scratch[3];
    bool limited = own->has[0] && own->has[1];
    mpz_sub(least, own->at[1], own->at[0]);
    mpz_srcptr rate = RBC_MPZ(1);
    int r = -1;
    for (int i = 0; i < t->rows; i++) {
        if (slope(t, i, k) == 0 || !distance_inside(t, i, slope(t, i, k) > 0, gap))
            continue;
        mpz_srcptr entry = rbc_simplex_row(t, i)[k];
        int order = limited ? compare_ratios(t, gap, entry, least, rate) : -1;
        if (order < 0 || (order == 0 && r >= 0 && t->basic[i] < t->basic[r])) {
            mpz_set(least, gap);
            rate = entry;
            r = i;
            limited = true;
        }
    }
    *t->account.work += 40 * (int64_t)t->rows;
    if (r >= 0)
        return pivot(t, r, k, slope(t, r, k) > 0);
    if (limited)
        rbc_simplex_flip(t, t->nonbasic[k]);
    return limited;
}

/* The primal simplex method, by Bland's rule. Returns false as advance() does. */
static bool reach_extreme(rbc_simplex *t, int variable, int move)
{
    for (;;) {
        int r = t->place[variable], best = -1;
        for (int k = 0; k < t->width; k++) {
            int gain = r >= 0 ? slope(t, r, k) : (k == ~r) * (t->at_upper[k] ? -1 : 1);
            if (gain == move && !is_fixed(t, k) && (best < 0 || t->nonbasic[k] < t->nonbasic[best]))
                best = k;
        }
        if (best < 0)
            return true;
        if (!advance(t, best))
            return false;
    }
}

rbc_simplex_result rbc_simplex_solve(rbc_simplex *t)
{
    bool is_dual_feasible = true;
    for (int k = 0; k < t->width; k++) {
        if (slope(t, 0, k) >= 0)
            continue;
        if (t->bounds[t->nonbasic[k]].has[!t->at_upper[k]])
            rbc_simplex_flip(t, t->nonbasic[k]);
        else
            is_dual_feasible = false;
    }
    rbc_simplex_result result = reach_bounds(t, is_dual_feasible);
    if (result == RBC_SIMPLEX_OPTIMAL && !is_dual_feasible && !reach_extreme(t, t->width, -1))
        return RBC_SIMPLEX_HALTED;
    return result;
}

void rbc_simplex_get(const rbc_simplex *t, int variable, mpq_t value)
{
    int row = t->place[variable];
    if (row < 0) {
        mpq_set_z(value, resting_value(t, ~row));
        return;
    }
    mpq_set_num(value, rbc_simplex_value(t, row));
    mpq_set_den(value, rbc_simplex_denominator(t, row));
    mpq_canonicalize(value);
}

int rbc_simplex_compare(rbc_simplex *t, int variable, int64_t value)
{
    int row = t->place[variable];
    if (row < 0)
        return mpz_cmp_si(resting_value(t, ~row), value);
    mpz_mul_si(t->scratch[0], rbc_simplex_denominator(t, row), value);
    return mpz_cmp(rbc_simplex_value(t, row), t->scratch[0]);
}

void rbc_simplex_multiplier(const rbc_simplex *t, int row, mpz_t multiplier)
{
    int place = t->place[t->width + row];
    if (place < 0)
        mpz_abs(multiplier, rbc_simplex_row(t, t->decisive)[~place]);
    else if (place == t->decisive)
        mpz_set(multiplier, rbc_simplex_denominator(t, place));
    else
        mpz_set_ui(multiplier, 0);
}

double rbc_simplex_width(rbc_simplex *t, int variable)
{
    mpq_t high, low;
    mpq_inits(high, low, NULL);
    bool finite = reach_extreme(t, variable, 1);
    rbc_simplex_get(t, variable, high);
    finite = finite && reach_extreme(t, variable, -1);
    rbc_simplex_get(t, variable, low);
    mpq_sub(high, high, low);
    double width = finite ? mpq_get_d(high) : INFINITY;
    mpq_clears(high, low, NULL);
    return width;
}

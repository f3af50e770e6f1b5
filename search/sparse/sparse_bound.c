#include "search/sparse/sparse_bound.h"

#include <math.h>

enum { MOST_SWEEPS = 100 };

bool rbc_sparse_bound_init(rbc_sparse_bound *b, rbc_search *search, const int64_t *lower,
                           const int64_t *upper)
{
    const rbc_program *program = &search->program;
    *b = (rbc_sparse_bound){.search = search, .lower = lower, .upper = upper};
    b->row_size = RBC_TAKE(&search->arena, double, program->rows);
    b->multiplier = RBC_TAKE(&search->arena, rbc_wide, program->rows);
    b->lowered = RBC_TAKE(&search->arena, double, program->rows);
    b->rate = RBC_TAKE(&search->arena, rbc_wide, program->columns);
    if (search->arena.failed)
        return false;
    for (int32_t i = 0; i < program->rows; i++)
        b->row_size[i] = fmax(1, fabs(rbc_wide_to_double(program->need[i])));
    for (int32_t j = 0; j < program->columns; j++) {
        for (int32_t e = program->column[j].first; e < program->column[j].last; e++) {
            double size = fabs(rbc_wide_to_double(program->amount[e]));
            if (size > b->row_size[program->row[e]])
                b->row_size[program->row[e]] = size;
        }
    }
    return true;
}

/* The most of a column that a wanted point can hold, or -1 if nothing limits it. */
static rbc_wide most_of(const rbc_sparse_bound *b, int32_t j)
{
    rbc_wide price = b->search->program.column[j].price;
    rbc_wide most = b->upper[j] == RBC_UNLIMITED ? -1 : b->upper[j];
    if (price == 0 || b->search->wanted == RBC_NO_BUDGET)
        return most;
    rbc_wide affordable = rbc_wide_floor_divide(b->search->wanted, price);
    return most < 0 || affordable < most ? affordable : most;
}

static bool add_column(rbc_sparse_bound *b, int32_t j, rbc_wide denominator)
{
    const rbc_program *program = &b->search->program;
    const rbc_column *column = &program->column[j];
    rbc_wide *rate = &b->rate[j];
    if (!rbc_wide_multiply(column->price, denominator, rate))
        return false;
    for (int32_t e = column->first; e < column->last; e++)
        if (!rbc_wide_add_product(rate, -b->multiplier[program->row[e]], program->amount[e]))
            return false;
    rbc_wide count = *rate < 0 ? most_of(b, j) : b->lower[j];
    return count >= 0 && rbc_wide_add_product(&b->total, *rate, count);
}

/* Sums with the multipliers times `scale`, and the prices times `denominator`: 0 for a ray. */
static bool sum_up(rbc_sparse_bound *b, const double *multipliers, double scale,
                   rbc_wide denominator)
{
    const rbc_program *program = &b->search->program;
    b->total = b->denominator = 0;
    for (int32_t i = 0; i < program->rows; i++) {
        double scaled = round(multipliers[i] * scale);
        b->multiplier[i] = scaled > 0 && scaled < 0x1p120 ? (rbc_wide)scaled : 0;
        if (!rbc_wide_add_product(&b->total, b->multiplier[i], program->need[i]))
            return false;
    }
    for (int32_t j = 0; j < program->columns; j++)
        if (b->upper[j] > 0 && !add_column(b, j, denominator))
            return false;
    b->denominator = denominator;
    return true;
}

/* A power of two that keeps the multipliers precise, and leaves room for counts and sums. */
static double fine_scale(const rbc_sparse_bound *b, const double *multipliers, double largest)
{
    for (int32_t i = 0; i < b->search->program.rows; i++)
        largest = fmax(largest, multipliers[i] * b->row_size[i]);
    return largest > 0 ? exp2(floor(90 - log2(largest))) : 1;
}

/* Where an unbounded column needs a rate of exactly 0, only the true multipliers will do. Those
 * are often fractions of `unit` with a modest denominator, which continued fractions recover. */
static double common_denominator(const rbc_sparse_bound *b, const double *multipliers, double unit)
{
    double common = 1;
    for (int32_t i = 0; i < b->search->program.rows && common < 1e9; i++) {
        double value = fmax(0, multipliers[i] / unit) * common;
        double rest = value, denominator = 1, previous = 0;
        while (denominator < 1e6 && fabs(remainder(value * denominator, 1)) > 1e-7) {
            rest = 1 / (rest - floor(rest));
            double next = floor(rest) * denominator + previous;
            previous = denominator;
            denominator = next;
        }
        common *= denominator < 1e6 ? denominator : 1;
    }
    return common;
}

/* The share of the duals that leaves no unbounded, priced column with a negative rate. */
static double feasible_share(const rbc_sparse_bound *b, const double *duals)
{
    const rbc_program *program = &b->search->program;
    double share = 1;
    for (int32_t j = 0; j < program->columns; j++) {
        const rbc_column *column = &program->column[j];
        if (b->upper[j] != RBC_UNLIMITED || column->price == 0)
            continue;
        double worth = 0;
        for (int32_t e = column->first; e < column->last; e++) {
            double term = duals[program->row[e]] * rbc_wide_to_double(program->amount[e]);
            worth += duals[program->row[e]] > 0 ? term + 0x1p-44 * fabs(term) : 0;
        }
        if (share * worth > rbc_wide_to_double(column->price))
            share = rbc_wide_to_double(column->price) / worth;
    }
    return share;
}

/* Lowers the multipliers of what the column provides until its rate is clear of 0. Returns whether
 * there was a need to. */
static bool lower_outputs(rbc_sparse_bound *b, const rbc_column *column, double denominator)
{
    const rbc_program *program = &b->search->program;
    double gain = 0, loss = rbc_wide_to_double(column->price) * denominator;
    for (int32_t e = column->first; e < column->last; e++) {
        double term = b->lowered[program->row[e]] * rbc_wide_to_double(program->amount[e]);
        *(term > 0 ? &gain : &loss) += fabs(term);
    }
    if (gain * (1 + 0x1p-44) <= loss)
        return false;
    double share = loss / gain * (1 - 0x1p-36);
    for (int32_t e = column->first; e < column->last; e++)
        if (program->amount[e] > 0)
            b->lowered[program->row[e]] = floor(b->lowered[program->row[e]] * share);
    return true;
}

/* Like sum_up(), for when noise has left unlimited columns with a rate just below 0. Mending one
 * harms its consumers, so this comes to an end along chains, but not around a cycle without loss.
 */
static bool sum_up_lowered(rbc_sparse_bound *b, const double *multipliers, double scale,
                           rbc_wide denominator, const rbc_limits *limits)
{
    const rbc_program *program = &b->search->program;
    for (int32_t i = 0; i < program->rows; i++)
        b->lowered[i] = fmax(0, floor(multipliers[i] * scale));
    for (int sweep = 0; sweep < MOST_SWEEPS && !rbc_limits_reached(limits); sweep++) {
        bool changed = false;
        for (int32_t j = 0; j < program->columns; j++)
            if (most_of(b, j) < 0)
                changed |= lower_outputs(b, &program->column[j], rbc_wide_to_double(denominator));
        if (!changed)
            return sum_up(b, b->lowered, 1, denominator);
    }
    return false;
}

rbc_wide rbc_sparse_bound_from(rbc_sparse_bound *b, const double *duals, const rbc_limits *limits)
{
    const rbc_program *program = &b->search->program;
    int32_t dearest = program->by_price[program->columns - 1];
    double price = rbc_wide_to_double(program->column[dearest].price);
    double scale = fmax(1, fine_scale(b, duals, fmax(1, price)));
    double share = b->search->wanted == RBC_NO_BUDGET ? feasible_share(b, duals) : 1;
    if (!sum_up(b, duals, share * scale, (rbc_wide)scale)) {
        double common = common_denominator(b, duals, 1);
        if (!sum_up(b, duals, common, (rbc_wide)common) &&
            !sum_up_lowered(b, duals, scale, (rbc_wide)scale, limits))
            return 0;
    }
    return b->total > 0 ? rbc_wide_ceil_divide(b->total, b->denominator) : 0;
}

bool rbc_sparse_bound_empty(rbc_sparse_bound *b, const double *ray, const rbc_limits *limits)
{
    double largest = 0;
    for (int32_t i = 0; i < b->search->program.rows; i++)
        largest = fmax(largest, ray[i]);
    double scale = fine_scale(b, ray, 0);
    return (sum_up(b, ray, scale, 0) && b->total > 0) ||
           (largest > 0 && sum_up(b, ray, common_denominator(b, ray, largest) / largest, 0) &&
            b->total > 0) ||
           (sum_up_lowered(b, ray, scale, 0, limits) && b->total > 0);
}

rbc_wide rbc_sparse_bound_room(const rbc_sparse_bound *b)
{
    rbc_wide room = b->total < 0 ? RBC_WIDE_MAX : -b->total;
    bool known = b->denominator > 0 && b->search->wanted != RBC_NO_BUDGET &&
                 rbc_wide_add_product(&room, b->search->wanted, b->denominator);
    return known ? room : RBC_WIDE_MAX;
}

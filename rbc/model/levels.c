/* The dual simplex method. Each row has a denominator of its
 * own, so a pivot leaves alone the rows that it does not touch: along a chain, nearly all. */
#include "rbc/model/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORK_PER_PRODUCT = 60, WORK_BETWEEN_POLLS = 1000000 };

/* The steepest edge takes about one pivot per variable. After so many, Bland's rule takes over,
 * which may take dozens but cannot cycle. */
enum { STEEPEST_PIVOTS_PER_VARIABLE = 4 };

static mpz_t *row_at(const rbc_levels *t, int32_t row)
{
    return t->numbers + (size_t)row * (t->width + 2);
}

static mpz_ptr constant(const rbc_levels *t, int32_t row)
{
    return row_at(t, row)[t->width];
}

static mpz_ptr denominator(const rbc_levels *t, int32_t row)
{
    return row_at(t, row)[t->width + 1];
}

static size_t number_count(const rbc_levels *t)
{
    return (size_t)(t->rows + 1) * (t->width + 2);
}

static int64_t count_of(const rbc_levels *t, int32_t level)
{
    return t->counts[t->component[level]];
}

/* What loses nothing by running at full speed needs a level only where that is to be low. */
static bool has_level(const rbc_level_question *q, int32_t j)
{
    const rbc_model *model = q->model;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (model->scales[e] && q->goal == RBC_LEAST_LEVELS)
            return true;
    return rbc_gains_by_idling(model, j);
}

static void list_variables(rbc_levels *t)
{
    int32_t *place = t->place;
    const rbc_level_question *q = &t->question;
    const rbc_model *model = q->model;
    for (int32_t j = 0; j < model->components; j++) {
        if (q->counts[j] == 0)
            continue;
        if (has_level(q, j))
            t->component[t->width++] = j;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            place[model->resource[e]] = 1;
    }
    int32_t yielded = q->goal == RBC_MOST_YIELD ? q->resource : -1;
    for (int32_t i = 0; i < model->resources; i++) {
        if (i != yielded && (place[i] || q->need[i] > 0)) {
            t->resource[t->rows] = i;
            place[i] = t->rows++;
        }
    }
    if (yielded >= 0)
        place[yielded] = t->rows;
    for (int32_t k = 0; k < t->width; k++)
        t->nonbasic[k] = k;
    for (int32_t i = 0; i < t->rows; i++)
        t->basic[i] = t->width + i;
}

/* Nonbasic k goes to its other bound. */
static void mirror_nonbasic(rbc_levels *t, int32_t k)
{
    for (int32_t i = 0; i <= t->rows; i++) {
        mpz_ptr entry = row_at(t, i)[k];
        mpz_addmul_ui(constant(t, i), entry, count_of(t, t->nonbasic[k]));
        mpz_neg(entry, entry);
    }
    t->mirrored[t->nonbasic[k]] ^= true;
}

static void negate_row(rbc_levels *t, int32_t i)
{
    for (int32_t k = 0; k <= t->width; k++)
        mpz_neg(row_at(t, i)[k], row_at(t, i)[k]);
}

static void write_rows(rbc_levels *t, mpz_t amount)
{
    const rbc_level_question *q = &t->question;
    const rbc_model *model = q->model;
    for (size_t n = 0; n < number_count(t); n++)
        mpz_init(t->numbers[n]);
    for (int32_t i = 0; i <= t->rows; i++) {
        mpz_set_ui(denominator(t, i), 1);
        if (i < t->rows)
            rbc_mpz_set_wide(constant(t, i), -q->need[t->resource[i]]);
    }
    for (int32_t j = 0, k = 0; j < model->components; j++) {
        bool is_column = k < t->width && t->component[k] == j;
        for (int32_t e = model->start[j]; q->counts[j] > 0 && e < model->start[j + 1]; e++) {
            int32_t i = t->place[model->resource[e]];
            rbc_mpz_set_wide(amount, model->amount[e]);
            if (is_column && model->scales[e]) {
                mpz_set(row_at(t, i)[k], amount);
                t->scale[t->width + i] = fmax(t->scale[t->width + i], fabs(mpz_get_d(amount)));
            } else {
                mpz_addmul_ui(constant(t, i), amount, q->counts[j]);
            }
            t->work += WORK_PER_PRODUCT;
        }
        k += is_column;
    }
    t->work += 4 * (int64_t)number_count(t) + model->components;
}

/* Every level starts at the bound that the cost prefers. Where any levels will do, a cost still
 * gives the pivots a direction. */
static void write_cost(rbc_levels *t)
{
    mpz_t *cost = row_at(t, t->rows);
    negate_row(t, t->rows);
    for (int32_t k = 0; k < t->width; k++) {
        if (t->question.goal != RBC_MOST_YIELD)
            mpz_set_ui(cost[k], 1);
        t->scale[k] = 1;
        if (mpz_sgn(cost[k]) < 0)
            mirror_nonbasic(t, k);
    }
}

/* A level above its count is mirrored, so that it is below 0. */
static bool is_short(rbc_levels *t, int32_t i, mpz_t most)
{
    if (mpz_sgn(constant(t, i)) < 0)
        return true;
    if (t->basic[i] >= t->width)
        return false;
    mpz_mul_ui(most, denominator(t, i), count_of(t, t->basic[i]));
    if (mpz_cmp(constant(t, i), most) <= 0)
        return false;
    negate_row(t, i);
    mpz_add(constant(t, i), constant(t, i), most);
    t->mirrored[t->basic[i]] ^= true;
    return true;
}

/* The square of the row's length, over that of its shortfall. It only steers. */
static double flatness(rbc_levels *t, int32_t i)
{
    mpz_t *row = row_at(t, i);
    long base, exponent;
    double shortfall = mpz_get_d_2exp(&base, constant(t, i)), sum = 0;
    for (int32_t k = 0; k < t->width + 2; k++) {
        if (k == t->width || mpz_sgn(row[k]) == 0)
            continue;
        double entry = mpz_get_d_2exp(&exponent, row[k]) / shortfall;
        entry =
            scalbln(entry, exponent - base) * t->scale[k < t->width ? t->nonbasic[k] : t->basic[i]];
        sum += entry * entry;
    }
    t->work += 4 * t->width;
    return sum;
}

static int32_t choose_leaving(rbc_levels *t, bool by_bland, mpz_t scratch)
{
    int32_t best = -1;
    double least = INFINITY;
    for (int32_t i = 0; i < t->rows; i++) {
        if (!is_short(t, i, scratch))
            continue;
        double key = by_bland ? t->basic[i] : flatness(t, i);
        if (best < 0 || key < least) {
            best = i;
            least = key;
        }
    }
    t->work += 10 * (int64_t)t->rows;
    return best;
}

static int32_t choose_entering(const rbc_levels *t, int32_t leaving, mpz_t left, mpz_t right)
{
    mpz_t *cost = row_at(t, t->rows), *row = row_at(t, leaving);
    int32_t best = -1;
    for (int32_t k = 0; k < t->width; k++) {
        if (mpz_sgn(row[k]) <= 0)
            continue;
        int order = -1;
        if (best >= 0) {
            mpz_mul(left, cost[k], row[best]);
            mpz_mul(right, cost[best], row[k]);
            order = mpz_cmp(left, right);
        }
        if (order < 0 || (order == 0 && t->nonbasic[k] < t->nonbasic[best]))
            best = k;
    }
    return best;
}

static void reduce_row(rbc_levels *t, int32_t i, mpz_t factor)
{
    mpz_t *row = row_at(t, i);
    mpz_set(factor, denominator(t, i));
    for (int32_t k = 0; k <= t->width && mpz_cmp_ui(factor, 1) > 0; k++)
        if (mpz_sgn(row[k]) != 0)
            mpz_gcd(factor, factor, row[k]);
    for (int32_t k = 0; k < t->width + 2 && mpz_cmp_ui(factor, 1) > 0; k++)
        if (mpz_sgn(row[k]) != 0)
            mpz_divexact(row[k], row[k], factor);
}

/* Puts row r, which has been solved for nonbasic k, into row i. */
static void substitute(rbc_levels *t, int32_t i, int32_t r, int32_t k, mpz_t share, mpz_t factor)
{
    mpz_t *row = row_at(t, i), *solved = row_at(t, r);
    mpz_gcd(factor, row[k], denominator(t, r));
    mpz_divexact(share, row[k], factor);
    mpz_divexact(factor, denominator(t, r), factor);
    mpz_set_ui(row[k], 0);
    bool grows = mpz_cmp_ui(factor, 1) > 0;
    int64_t products = 0;
    for (int32_t n = 0; n < t->width + 2; n++) {
        if (grows && mpz_sgn(row[n]) != 0)
            mpz_mul(row[n], row[n], factor);
        if (n <= t->width && mpz_sgn(solved[n]) != 0)
            mpz_addmul(row[n], share, solved[n]);
        products += (int64_t)(mpz_size(row[n]) * mpz_size(row[n]));
    }
    if (grows)
        reduce_row(t, i, factor);
    t->work += 2 * t->width + WORK_PER_PRODUCT * products;
}

static void pivot(rbc_levels *t, int32_t r, int32_t k, mpz_t one, mpz_t other)
{
    mpz_ptr entry = row_at(t, r)[k];
    mpz_swap(entry, denominator(t, r));
    mpz_neg(entry, entry);
    negate_row(t, r);
    for (int32_t i = 0; i <= t->rows; i++)
        if (i != r && mpz_sgn(row_at(t, i)[k]) != 0)
            substitute(t, i, r, k, one, other);
    int32_t leaving = t->basic[r];
    t->basic[r] = t->nonbasic[k];
    t->nonbasic[k] = leaving;
}

static rbc_level_outcome iterate(rbc_levels *t, mpz_t one, mpz_t other)
{
    const rbc_limits *limits = t->question.limits;
    int64_t steepest = STEEPEST_PIVOTS_PER_VARIABLE * ((int64_t)t->width + t->rows);
    for (int64_t next_poll = WORK_BETWEEN_POLLS, pivots = 0;; pivots++) {
        int32_t r = choose_leaving(t, pivots > steepest, one);
        t->decisive = r < 0 ? t->rows : r;
        if (r < 0)
            return RBC_LEVELS_FOUND;
        int32_t k = choose_entering(t, r, one, other);
        if (k < 0)
            return RBC_LEVELS_NONE;
        pivot(t, r, k, one, other);
        if (limits && t->work >= next_poll) {
            if (rbc_limits_reached(limits))
                return RBC_LEVELS_STOPPED;
            next_poll = t->work + WORK_BETWEEN_POLLS;
        }
    }
}

rbc_level_outcome rbc_levels_solve(rbc_levels *t, rbc_level_question question)
{
    size_t components = question.model->components, resources = question.model->resources;
    *t = (rbc_levels){.question = question,
                      .component = calloc(2 * components + 3 * resources + 1, sizeof(int32_t)),
                      .counts = calloc(components + 1, sizeof(int64_t)),
                      .mirrored = calloc(components + 1, sizeof(bool)),
                      .scale = calloc(components + resources + 1, sizeof(double))};
    if (!t->component || !t->counts || !t->mirrored || !t->scale)
        return RBC_LEVELS_NO_MEMORY;
    memcpy(t->counts, question.counts, components * sizeof *t->counts);
    t->nonbasic = t->component + components;
    t->resource = t->nonbasic + components;
    t->basic = t->resource + resources;
    t->place = t->basic + resources;
    list_variables(t);
    if ((int64_t)t->rows * t->width > RBC_MOST_LEVEL_ENTRIES)
        return RBC_LEVELS_TOO_MANY;
    t->numbers = malloc(number_count(t) * sizeof *t->numbers);
    if (!t->numbers)
        return RBC_LEVELS_NO_MEMORY;
    mpz_t one, other;
    mpz_inits(one, other, NULL);
    write_rows(t, one);
    write_cost(t);
    rbc_level_outcome outcome = iterate(t, one, other);
    mpz_clears(one, other, NULL);
    return outcome;
}

/* The variable now stands for `step` more than it did. */
static void shift_variable(rbc_levels *t, int32_t variable, const mpz_t step)
{
    for (int32_t i = 0; i < t->rows; i++)
        if (t->basic[i] == variable)
            mpz_addmul(constant(t, i), denominator(t, i), step);
    for (int32_t k = 0; k < t->width; k++)
        for (int32_t i = 0; t->nonbasic[k] == variable && i <= t->rows; i++)
            mpz_submul(constant(t, i), row_at(t, i)[k], step);
}

/* `level` is the component's variable, or -1. */
static void change_count(rbc_levels *t, int32_t j, int32_t level, int64_t count, mpz_t step)
{
    const rbc_model *model = t->question.model;
    int64_t change = count - t->counts[j];
    t->counts[j] = count;
    mpz_set_si(step, change);
    if (level >= 0 && t->mirrored[level])
        shift_variable(t, level, step);
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        if (level >= 0 && model->scales[e])
            continue;
        rbc_mpz_set_wide(step, model->amount[e]);
        mpz_mul_si(step, step, change);
        shift_variable(t, t->width + t->place[model->resource[e]], step);
    }
}

/* Counts only enter the constants, so the basis stays dual feasible. */
rbc_level_outcome rbc_levels_solve_again(rbc_levels *t, const int64_t *counts)
{
    mpz_t one, other;
    mpz_inits(one, other, NULL);
    for (int32_t j = 0, k = 0; j < t->question.model->components; j++) {
        int32_t level = k < t->width && t->component[k] == j ? k++ : -1;
        if (counts[j] != t->counts[j])
            change_count(t, j, level, counts[j], one);
    }
    rbc_level_outcome outcome = iterate(t, one, other);
    mpz_clears(one, other, NULL);
    return outcome;
}

void rbc_levels_clear(rbc_levels *t)
{
    for (size_t n = 0; t->numbers && n < number_count(t); n++)
        mpz_clear(t->numbers[n]);
    free(t->numbers);
    free(t->component);
    free(t->counts);
    free(t->mirrored);
    free(t->scale);
    *t = (rbc_levels){0};
}

rbc_status rbc_levels_status(rbc_level_outcome outcome, rbc_error *err)
{
    if (outcome == RBC_LEVELS_TOO_MANY)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "the idling components in use, times their resources, are more than %d",
                        RBC_MOST_LEVEL_ENTRIES);
    return outcome == RBC_LEVELS_NO_MEMORY ? rbc_no_memory(err) : RBC_OK;
}

static void get_entry(const rbc_levels *t, int32_t i, int32_t k, mpq_t value)
{
    mpq_set_num(value, row_at(t, i)[k]);
    mpq_set_den(value, denominator(t, i));
    mpq_canonicalize(value);
}

void rbc_levels_get(const rbc_levels *t, int32_t k, mpq_t level)
{
    mpq_set_ui(level, 0, 1);
    for (int32_t i = 0; i < t->rows; i++)
        if (t->basic[i] == k)
            get_entry(t, i, t->width, level);
    if (t->mirrored[k]) {
        mpq_neg(level, level);
        mpz_addmul_ui(mpq_numref(level), mpq_denref(level), count_of(t, k));
    }
}

void rbc_levels_yield(const rbc_levels *t, mpq_t amount)
{
    get_entry(t, t->rows, t->width, amount);
    mpq_neg(amount, amount);
}

void rbc_levels_multiplier(const rbc_levels *t, int32_t i, mpq_t multiplier)
{
    bool is_own = t->decisive < t->rows && t->basic[t->decisive] == t->width + i;
    mpq_set_ui(multiplier, is_own, 1);
    for (int32_t k = 0; k < t->width; k++)
        if (t->nonbasic[k] == t->width + i)
            get_entry(t, t->decisive, k, multiplier);
    mpq_abs(multiplier, multiplier);
}

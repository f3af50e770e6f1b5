#include "search/rational/sifting.h"

#include "rbc/model/levels.h"

#include <stdlib.h>

enum { MOST_LIMBS = 1 << 25, LEAST_NEWCOMERS = 16 };

static const rbc_column *column_at(const rbc_sifting *s, int j)
{
    return &s->search->program.column[s->lp->reach.column[j]];
}

static int row_of_entry(const rbc_sifting *s, int32_t entry)
{
    return s->lp->reach.row_place[s->search->program.row[entry]];
}

static void take_basis(rbc_sifting *s, const rbc_node *node, int short_row)
{
    for (int i = 0; i < node->rows; i++) {
        int32_t v = node->basic[i];
        *(v >= 0 ? &s->columns[v] : &s->rows[~v]) =
            (rbc_sifted){.is_in = v >= 0 || i == short_row, .is_basic = true};
    }
    for (int k = 0; k < node->width; k++) {
        int32_t v = node->nonbasic[k];
        if (v >= 0)
            s->columns[v].at_upper = node->direction[k] < 0;
        else
            s->rows[~v].is_in = true;
    }
}

static bool subtract_outside(rbc_sifting *s)
{
    const rbc_program *program = &s->search->program;
    const rbc_reach *reach = &s->lp->reach;
    bool fits = true;
    s->outside_cost = 0;
    for (int i = 0; i < reach->rows; i++)
        s->rest[i] = s->lp->need[reach->row[i]];
    for (int j = 0; j < reach->columns; j++) {
        int64_t value = s->columns[j].is_in ? 0 : rbc_sifting_resting_value(s, j);
        if (value == 0)
            continue;
        const rbc_column *column = column_at(s, j);
        fits &= rbc_wide_add_product(&s->outside_cost, column->price, value);
        for (int32_t e = column->first; e < column->last; e++)
            fits &= rbc_wide_add_product(&s->rest[row_of_entry(s, e)], program->amount[e], -value);
    }
    if (!fits)
        rbc_search_overflow(s->search);
    return fits;
}

static void write_column(rbc_sifting *s, int k)
{
    const rbc_column *column = column_at(s, s->column_of[k]);
    rbc_simplex_set_entry(&s->simplex, 0, k, column->price);
    for (int32_t e = column->first; e < column->last; e++) {
        const rbc_sifted *row = &s->rows[row_of_entry(s, e)];
        if (row->is_in)
            rbc_simplex_set_entry(&s->simplex, row->variable - s->simplex.width, k,
                                  s->search->program.amount[e]);
    }
}

static void bound_column(rbc_sifting *s, int k)
{
    int j = s->column_of[k];
    int32_t column = s->lp->reach.column[j];
    rbc_simplex_bound_wide(&s->simplex, k, false, s->lp->lower[column]);
    if (s->lp->upper[column] != RBC_UNLIMITED)
        rbc_simplex_bound_wide(&s->simplex, k, true, s->lp->upper[column]);
    if (s->columns[j].at_upper)
        rbc_simplex_flip(&s->simplex, k);
}

static void bound_rows(rbc_sifting *s)
{
    for (int i = 0; i < s->lp->reach.rows; i++)
        if (s->rows[i].is_in)
            rbc_simplex_bound_wide(&s->simplex, s->rows[i].variable, false, s->rest[i]);
}

/* Writes the tableau anew, at the basis that the columns and rows state. */
static bool open_tableau(rbc_sifting *s)
{
    rbc_search *search = s->search;
    const rbc_reach *reach = &s->lp->reach;
    int width = 0, rows = 1;
    for (int j = 0; j < reach->columns; j++)
        if (s->columns[j].is_in)
            s->column_of[s->columns[j].variable = width++] = j;
    for (int i = 0; i < reach->rows; i++)
        if (s->rows[i].is_in)
            s->rows[i].variable = width + rows++;
    search->work += 3 * (int64_t)reach->columns;
    rbc_simplex_clear(&s->simplex);
    s->simplex.too_long = (int64_t)width * rows > RBC_MOST_LEVEL_ENTRIES;
    bool *may_enter = RBC_TAKE_ZEROS(&search->arena, bool, width + rows + 1);
    if (s->simplex.too_long || !may_enter || !subtract_outside(s))
        return false;
    if (!rbc_simplex_init(&s->simplex, width, rows, rbc_search_account(search, MOST_LIMBS))) {
        search->arena.failed = true;
        return false;
    }
    for (int k = 0; k < width; k++)
        write_column(s, k);
    for (int k = 0; k < width; k++) {
        bound_column(s, k);
        may_enter[k] = s->columns[s->column_of[k]].is_basic;
    }
    for (int i = 0; i < reach->rows; i++) {
        if (s->rows[i].is_in)
            may_enter[s->rows[i].variable] = !s->rows[i].is_basic;
    }
    bound_rows(s);
    return rbc_simplex_crash(&s->simplex, may_enter, may_enter + width);
}

static void read_status(const rbc_simplex *simplex, rbc_sifted *sifted)
{
    int place = simplex->place[sifted->variable];
    sifted->is_basic = place >= 0;
    sifted->at_upper = place < 0 && simplex->at_upper[~place];
}

static void read_basis(rbc_sifting *s)
{
    for (int k = 0; k < s->simplex.width; k++)
        read_status(&s->simplex, &s->columns[s->column_of[k]]);
    for (int i = 0; i < s->lp->reach.rows; i++)
        if (s->rows[i].is_in)
            read_status(&s->simplex, &s->rows[i]);
}

/* The value of column k of the tableau, times a multiple of its denominator. */
static void scaled_value(const rbc_sifting *s, int k, const mpz_t denominator, mpz_t value)
{
    int row = s->simplex.place[k];
    if (row < 0) {
        mpz_mul_si(value, denominator, rbc_sifting_resting_value(s, s->column_of[k]));
        return;
    }
    mpz_divexact(value, denominator, rbc_simplex_denominator(&s->simplex, row));
    mpz_mul(value, value, rbc_simplex_value(&s->simplex, row));
}

/* Returns whether the tableau's point breaks any row outside. `net` is zeros, per row. */
static bool admit_rows(rbc_sifting *s, mpz_t *net)
{
    const rbc_simplex *simplex = &s->simplex;
    mpz_t denominator, value;
    mpz_inits(denominator, value, NULL);
    mpz_set_ui(denominator, 1);
    for (int i = 1; i < simplex->rows; i++)
        if (!mpz_divisible_p(denominator, rbc_simplex_denominator(simplex, i)))
            mpz_lcm(denominator, denominator, rbc_simplex_denominator(simplex, i));
    for (int k = 0; k < simplex->width; k++) {
        const rbc_column *column = column_at(s, s->column_of[k]);
        scaled_value(s, k, denominator, value);
        for (int32_t e = column->first; e < column->last; e++)
            if (!s->rows[row_of_entry(s, e)].is_in)
                mpz_addmul(net[row_of_entry(s, e)], value, RBC_MPZ(s->search->program.amount[e]));
        s->search->work += 30 * (int64_t)(column->last - column->first + 4);
    }
    bool admitted = false;
    for (int i = 0; i < s->lp->reach.rows; i++) {
        if (s->rows[i].is_in)
            continue;
        mpz_addmul(net[i], denominator, RBC_MPZ(-s->rest[i]));
        s->rows[i].is_in = mpz_sgn(net[i]) < 0;
        admitted |= s->rows[i].is_in;
    }
    mpz_clears(denominator, value, NULL);
    return admitted;
}

static double quotient(const mpz_t numerator, const mpz_t denominator)
{
    long above, below;
    double ratio = mpz_get_d_2exp(&above, numerator) / mpz_get_d_2exp(&below, denominator);
    return scalbln(ratio, above - below);
}

/* Per column, what the multipliers make its entries worth, and then the sum of the magnitudes. */
RBC_VECTORISED static void add_worth(rbc_row row, double multiplier, double *worth, int stride)
{
    for (int e = 0; row.column && e < row.length; e++) {
        worth[row.column[e]] += multiplier * row.entry[e];
        worth[stride + row.column[e]] += multiplier * fabs(row.entry[e]);
    }
    for (int j = 0; !row.column && j < stride; j += RBC_LANES) {
        RBC_AT(worth + j) += multiplier * RBC_AT(row.entry + j);
        RBC_AT(worth + stride + j) += multiplier * rbc_abs(RBC_AT(row.entry + j));
    }
}

/* The sign of a column's worth less its price, which counts only where the cost decides. */
static int exact_gain(const rbc_sifting *s, int j, mpz_t *multipliers)
{
    const rbc_column *column = column_at(s, j);
    mpz_t gain;
    mpz_init(gain);
    if (s->simplex.decisive == 0)
        mpz_addmul(gain, rbc_simplex_denominator(&s->simplex, 0), RBC_MPZ(-column->price));
    for (int32_t e = column->first; e < column->last; e++)
        mpz_addmul(gain, multipliers[row_of_entry(s, e)], RBC_MPZ(s->search->program.amount[e]));
    s->search->work += 30 * (int64_t)(column->last - column->first + 4);
    int sign = mpz_sgn(gain);
    mpz_clear(gain);
    return sign;
}

typedef struct {
    double promise;
    int column;
} newcomer;

static int most_promising_first(const void *one, const void *other)
{
    const newcomer *a = one, *b = other;
    return a->promise != b->promise ? (a->promise > b->promise ? -1 : 1) : a->column - b->column;
}

/* Doubles rule out nearly all columns. Returns how many do gain. */
static int list_newcomers(const rbc_sifting *s, mpz_t *multipliers, const double *worth,
                          newcomer *listed)
{
    const double underflow = 1e-250;
    const rbc_problem *problem = s->lp->problem;
    double error = (s->simplex.rows + 8) * RBC_ROUNDING;
    int count = 0;
    for (int j = 0; j < problem->columns; j++) {
        int direction = s->columns[j].at_upper ? -1 : 1;
        double price = s->simplex.decisive == 0 ? problem->price[j] : 0;
        double size = worth[problem->stride + j] + price, gain = direction * (worth[j] - price);
        if (gain < -error * size - underflow || s->columns[j].is_in)
            continue;
        if (exact_gain(s, j, multipliers) == direction)
            listed[count++] = (newcomer){gain > 0 && size < INFINITY ? gain / size : 0, j};
    }
    return count;
}

/* Returns whether any column outside would lower the cost, or help where the tableau is empty.
 * `multipliers` is zeros, per row. */
static bool admit_columns(rbc_sifting *s, mpz_t *multipliers)
{
    const rbc_problem *problem = s->lp->problem;
    const rbc_simplex *simplex = &s->simplex;
    double *worth = RBC_TAKE_ZEROS(&s->search->arena, double, 2 * problem->stride + 1);
    newcomer *listed = RBC_TAKE(&s->search->arena, newcomer, problem->columns + 1);
    if (s->search->arena.failed)
        return true;
    for (int i = 0; i < problem->rows; i++) {
        if (!s->rows[i].is_in)
            continue;
        rbc_simplex_multiplier(simplex, s->rows[i].variable - simplex->width, multipliers[i]);
        rbc_row row = rbc_problem_entries(problem, i);
        add_worth(row,
                  quotient(multipliers[i], rbc_simplex_denominator(simplex, simplex->decisive)),
                  worth, problem->stride);
        s->search->work += row.length / 2;
    }
    int count = list_newcomers(s, multipliers, worth, listed);
    qsort(listed, count, sizeof *listed, most_promising_first);
    for (int k = 0; k < count && k < LEAST_NEWCOMERS + simplex->width; k++)
        s->columns[listed[k].column].is_in = true;
    return count > 0;
}

/* Runs one of the two above. */
static bool with_zeros(rbc_sifting *s, bool (*admit)(rbc_sifting *, mpz_t *))
{
    int rows = s->lp->reach.rows;
    mpz_t *zeros = RBC_TAKE(&s->search->arena, mpz_t, rows + 1);
    if (!zeros)
        return true;
    for (int i = 0; i < rows; i++)
        mpz_init(zeros[i]);
    bool admitted = admit(s, zeros);
    for (int i = 0; i < rows; i++)
        mpz_clear(zeros[i]);
    return admitted;
}

/* From an open tableau. `is_priced` says that no column outside gains at its basis. */
static rbc_simplex_result finish(rbc_sifting *s, bool is_open, bool is_priced)
{
    rbc_search *search = s->search;
    for (rbc_arena_mark mark = search->arena.at; is_open; is_priced = false) {
        int64_t pivots = s->simplex.pivots;
        rbc_simplex_result result = rbc_simplex_solve(&s->simplex);
        if (result == RBC_SIMPLEX_HALTED)
            break;
        read_basis(s);
        is_priced &= result == RBC_SIMPLEX_OPTIMAL && s->simplex.pivots == pivots;
        if ((is_priced || !with_zeros(s, admit_columns)) &&
            (result == RBC_SIMPLEX_EMPTY || !with_zeros(s, admit_rows)))
            return result;
        rbc_arena_release(&search->arena, mark);
        is_open = !rbc_search_halted(search) && open_tableau(s);
    }
    if (s->simplex.too_long)
        search->obstacle = "its fractions are too many or too long for exact arithmetic";
    return RBC_SIMPLEX_HALTED;
}

rbc_simplex_result rbc_sift(rbc_sifting *s, rbc_search *search, const rbc_box_lp *lp,
                            const rbc_node *node, int short_row)
{
    rbc_arena *memory = &s->memory;
    rbc_arena_release(memory, (rbc_arena_mark){0});
    memory->failed = false;
    s->search = search;
    s->lp = lp;
    s->rest = RBC_TAKE(memory, rbc_wide, lp->reach.rows);
    s->columns = RBC_TAKE_ZEROS(memory, rbc_sifted, lp->reach.columns);
    s->rows = RBC_TAKE_ZEROS(memory, rbc_sifted, lp->reach.rows);
    s->column_of = RBC_TAKE(memory, int, lp->reach.columns);
    search->arena.failed |= memory->failed;
    if (rbc_search_halted(search))
        return RBC_SIMPLEX_HALTED;
    take_basis(s, node, short_row);
    return finish(s, open_tableau(s), false);
}

rbc_simplex_result rbc_sift_again(rbc_sifting *s, const rbc_box_lp *lp)
{
    s->lp = lp;
    bool fits = subtract_outside(s);
    bound_rows(s);
    return finish(s, fits, true);
}

void rbc_sifting_clear(rbc_sifting *s)
{
    rbc_simplex_clear(&s->simplex);
    rbc_arena_clear(&s->memory);
}

void rbc_sifting_value(const rbc_sifting *s, int column, mpq_t value)
{
    if (s->columns[column].is_in)
        rbc_simplex_get(&s->simplex, s->columns[column].variable, value);
    else
        mpq_set_si(value, rbc_sifting_resting_value(s, column), 1);
}

void rbc_sifting_cost(const rbc_sifting *s, mpq_t cost)
{
    rbc_simplex_get(&s->simplex, s->simplex.width, cost);
    rbc_mpq_add_wide(cost, s->outside_cost);
}

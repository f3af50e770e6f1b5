#include "search/rational/rational_search.h"

#include "search/rational/lll.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LIMBS = 1 << 20,
    MOST_ENTRIES_HELD = 1 << 21, /* of all the tableaux on the path */
    FIRST_NODES = 32,            /* enough for a dive */
    MOST_DEPTH = 1000,           /* of the recursion */
    MOST_MARGIN_BITS = 100       /* which leaves room for the bound in 128 */
};

/* A box of the program, and the forms that its tableau tracks. */
typedef struct {
    rbc_search *search;
    const int64_t *lower, *upper; /* per column of the program */
    int32_t *column;              /* the `width` columns that are not fixed */
    int32_t *place;               /* the reverse, or -1 */
    int width, levels;            /* the first of those columns are levels */
    /* Each of `width` coefficients: the counts, the cost, the rows, then `thin` lattice forms. */
    rbc_wide *forms;
    rbc_wide *need; /* per row, less what the fixed columns give */
    rbc_wide fixed_cost;
    int rows, thin;
    int64_t nodes_left;
    int most_depth;
    bool is_first_run;
    double largest_split; /* of its dive */
} enumeration;

static rbc_wide *form(const enumeration *e, int variable)
{
    return e->forms + (size_t)variable * e->width;
}

static int first_thin(const enumeration *e)
{
    return e->width + 1 + e->rows;
}

static void apply_cutoff(const enumeration *e, rbc_simplex *f)
{
    if (e->search->cutoff != RBC_NO_BUDGET)
        rbc_simplex_bound_wide(f, e->width, true, e->search->cutoff - e->fixed_cost);
}

/* After a failure there is nothing to clear. */
static bool open_tableau(const enumeration *e, rbc_simplex *f)
{
    int rows = 1 + e->rows + e->thin;
    if (!rbc_simplex_init(f, e->width, rows, rbc_search_account(e->search, MOST_LIMBS))) {
        e->search->arena.failed = true;
        return false;
    }
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < e->width; k++)
            rbc_simplex_set_entry(f, i, k, form(e, e->width + i)[k]);
    for (int k = 0; k < e->width; k++) {
        rbc_simplex_bound_wide(f, k, false, e->lower[e->column[k]]);
        if (e->upper[e->column[k]] != RBC_UNLIMITED)
            rbc_simplex_bound_wide(f, k, true, e->upper[e->column[k]]);
    }
    for (int i = 0; i < e->rows; i++)
        rbc_simplex_bound_wide(f, e->width + 1 + i, false, e->need[i]);
    apply_cutoff(e, f);
    return true;
}

/* The first run rounds the smallest counts up. Down a chain, where each level needs more units than
 * the one before, that leads straight to a point. */
static bool is_diving(const enumeration *e)
{
    return e->is_first_run && !e->search->found;
}

/* A count smaller than one already rounded only takes up the slack that this left. */
static bool dives_up(enumeration *e, double split)
{
    e->largest_split = fmax(e->largest_split, split);
    return split == e->largest_split;
}

/* Negative for a variable that need not be whole, or is whole once the counts are. */
static int branching_priority(const enumeration *e, int variable)
{
    if (variable >= first_thin(e))
        return INT32_MAX - variable;
    return variable >= e->levels && variable < e->width ? variable : -1;
}

static bool is_smaller(rbc_simplex *f, int row, int other)
{
    mpz_mul(f->scratch[0], rbc_simplex_value(f, row), rbc_simplex_denominator(f, other));
    mpz_submul(f->scratch[0], rbc_simplex_value(f, other), rbc_simplex_denominator(f, row));
    return mpz_sgn(f->scratch[0]) < 0;
}

/* The row of the first fractional lattice form, or else of the dearest fractional count; or -1. */
static int choose_fractional(const enumeration *e, rbc_simplex *f)
{
    int best = -1;
    int best_rank = -1;
    for (int i = 1; i < f->rows; i++) {
        int rank = branching_priority(e, f->basic[i]);
        if (rank >= 0 && (is_diving(e) && best >= 0 ? is_smaller(f, i, best) : rank > best_rank) &&
            !mpz_divisible_p(rbc_simplex_value(f, i), rbc_simplex_denominator(f, i))) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

/* A variable, rounded up; `most` if it is higher. */
static rbc_wide value_up_to(const rbc_simplex *f, int variable, rbc_wide most)
{
    mpq_t exact;
    mpq_init(exact);
    rbc_simplex_get(f, variable, exact);
    rbc_wide value;
    bool fits = rbc_mpq_round_up(exact, &value);
    mpq_clear(exact);
    return fits && value < most ? value : most;
}

/* Writes the tableau's whole point to the search's candidate. Returns a variable that is too large
 * for that, or -1. */
static int read_point(const enumeration *e, const rbc_simplex *f)
{
    int64_t *point = e->search->point;
    memcpy(point, e->lower, sizeof *point * e->search->program.columns);
    for (int v = e->levels; v < e->width; v++) {
        point[e->column[v]] = (int64_t)value_up_to(f, v, RBC_MAX_COUNT + 1);
        if (point[e->column[v]] > RBC_MAX_COUNT)
            return v;
    }
    return -1;
}

/* Of the tableau's whole point, or less if that is beyond the number range. */
static rbc_wide cost_of_point(const enumeration *e, const rbc_simplex *f)
{
    const rbc_wide most = (rbc_wide)1 << 125;
    return e->fixed_cost < most ? e->fixed_cost + value_up_to(f, e->width, most) : most;
}

static bool literal_holds(const enumeration *e, rbc_simplex *f, rbc_literal literal)
{
    int variable = e->place[literal.column];
    if (variable < 0)
        return rbc_literal_holds(literal, e->lower[literal.column]);
    int order = rbc_simplex_compare(f, variable, literal.value);
    return literal.at_least ? order >= 0 : order <= 0;
}

/* The first clause that the tableau's point breaks, or -1. */
static int32_t broken_clause(const enumeration *e, rbc_simplex *f)
{
    const rbc_clauses *clauses = &e->search->program.clauses;
    e->search->work += (int64_t)clauses->count * (20 + e->width);
    for (int32_t c = 0; c < clauses->count; c++) {
        int32_t l = clauses->start[c];
        while (l < clauses->start[c + 1] && !literal_holds(e, f, clauses->literals[l]))
            l++;
        if (l == clauses->start[c + 1])
            return c;
    }
    return -1;
}

/* A literal of the broken clause that the bounds still allow, or NULL. */
static const rbc_literal *open_literal(const enumeration *e, const rbc_simplex *f, int32_t clause)
{
    const rbc_clauses *clauses = &e->search->program.clauses;
    for (int32_t l = clauses->start[clause]; l < clauses->start[clause + 1]; l++) {
        const rbc_literal *literal = &clauses->literals[l];
        if (e->place[literal->column] < 0)
            continue;
        const rbc_simplex_bounds *bounds = &f->bounds[e->place[literal->column]];
        if (literal->at_least ? !bounds->has[1] || mpz_cmp_si(bounds->at[1], literal->value) >= 0
                              : mpz_cmp_si(bounds->at[0], literal->value) <= 0)
            return literal;
    }
    return NULL;
}

static bool enumerate(enumeration *e, rbc_simplex *f, int depth);

static bool enumerate_side(enumeration *e, rbc_simplex *f, int depth, int variable,
                           mpz_srcptr split, bool up)
{
    mpz_add_ui(f->scratch[1], split, up);
    rbc_simplex_bound(f, variable, !up, f->scratch[1]);
    return enumerate(e, f, depth + 1);
}

/* Searches variable <= split and variable >= split + 1. */
static bool enumerate_sides(enumeration *e, rbc_simplex *f, int depth, int variable,
                            mpz_srcptr split, bool up_first)
{
    rbc_simplex copy;
    if (!rbc_simplex_copy(&copy, f)) {
        e->search->arena.failed = true;
        return false;
    }
    bool proved = enumerate_side(e, &copy, depth, variable, split, up_first);
    rbc_simplex_clear(&copy);
    return enumerate_side(e, f, depth, variable, split, !up_first) && proved;
}

/* Another point of the box may be as cheap as one that is too large, and countable. */
static bool take_point(enumeration *e, rbc_simplex *f, int depth)
{
    int too_large = read_point(e, f);
    if (too_large < 0)
        return rbc_search_offer(e->search);
    rbc_search_note_uncountable(e->search, cost_of_point(e, f));
    if (e->search->stopped || mpz_cmp_si(f->bounds[too_large].at[0], RBC_MAX_COUNT) > 0)
        return !e->search->stopped;
    mpz_t most;
    mpz_init_set_si(most, RBC_MAX_COUNT);
    bool proved = enumerate_side(e, f, depth, too_large, most, false);
    mpz_clear(most);
    return proved;
}

/* Where costs are fractions, the cutoff lets such a box through. */
static bool ties_with_best(const enumeration *e, const rbc_simplex *f)
{
    if (!e->search->program.has_divisible)
        return false;
    mpq_t cost;
    mpq_init(cost);
    rbc_simplex_get(f, e->width, cost);
    rbc_mpq_add_wide(cost, e->fixed_cost);
    bool ties = !rbc_search_improves(e->search, cost);
    mpq_clear(cost);
    return ties;
}

static bool enumerate(enumeration *e, rbc_simplex *f, int depth)
{
    if (e->nodes_left-- <= 0 || depth > e->most_depth || !rbc_search_step(e->search))
        return false;
    rbc_search_count(e->search, RBC_NODES, 1);
    rbc_search_count(e->search, RBC_LP_SOLVES, 1);
    apply_cutoff(e, f);
    rbc_simplex_result result = rbc_simplex_solve(f);
    if (result != RBC_SIMPLEX_OPTIMAL)
        return result == RBC_SIMPLEX_EMPTY;
    if (ties_with_best(e, f))
        return true;

    /* Clauses go first: their branches come to an end, and those on fractions may not. */
    int32_t clause = broken_clause(e, f);
    const rbc_literal *literal = clause >= 0 ? open_literal(e, f, clause) : NULL;
    if (clause >= 0 && !literal)
        return true;
    int row = literal ? -1 : choose_fractional(e, f);
    if (!literal && row < 0)
        return take_point(e, f, depth);

    mpz_t split;
    mpz_init_set_si(split, literal ? literal->value - literal->at_least : 0);
    int variable = literal ? e->place[literal->column] : f->basic[row];
    bool up_first = true;
    if (!literal) {
        mpz_fdiv_qr(split, f->scratch[0], rbc_simplex_value(f, row),
                    rbc_simplex_denominator(f, row));
        mpz_mul_2exp(f->scratch[0], f->scratch[0], 1);
        up_first = is_diving(e) ? dives_up(e, mpz_get_d(split))
                                : mpz_cmp(f->scratch[0], rbc_simplex_denominator(f, row)) >= 0;
    }
    bool proved = enumerate_sides(e, f, depth, variable, split, up_first);
    mpz_clear(split);
    return proved;
}

static bool holds_level(const enumeration *e, int variable)
{
    for (int k = 0; k < e->levels; k++)
        if (form(e, variable)[k] != 0)
            return true;
    return false;
}

/* Fits the lattice forms to the box as the cutoff now shapes it. A level can take up any step, and
 * a form with one is not whole. */
static void choose_thin_forms(enumeration *e, double *widths)
{
    e->thin = 0;
    rbc_simplex f;
    if (!open_tableau(e, &f))
        return;
    bool solved = rbc_simplex_solve(&f) == RBC_SIMPLEX_OPTIMAL;
    for (int v = 0; solved && v < first_thin(e); v++)
        widths[v] =
            holds_level(e, v) || rbc_search_halted(e->search) ? INFINITY : rbc_simplex_width(&f, v);
    rbc_simplex_clear(&f);
    if (solved) {
        rbc_lattice_thin_forms(e->search, e->forms, widths, first_thin(e), e->width,
                               form(e, first_thin(e)));
        e->thin = e->width;
        for (int v = first_thin(e); v < first_thin(e) + e->thin; v++)
            memset(form(e, v), 0, e->levels * sizeof *e->forms);
    }
}

/* Restarts with ever more nodes and depth: better points reshape the box, and no dive into an
 * endless region keeps the rest waiting. */
static bool enumerate_with_restarts(enumeration *e)
{
    double *widths = RBC_TAKE(&e->search->arena, double, first_thin(e));
    double deepest = fmin(MOST_DEPTH, MOST_ENTRIES_HELD / (1.0 + first_thin(e) * e->width));
    for (int64_t nodes = FIRST_NODES; !rbc_search_halted(e->search); nodes *= 2) {
        rbc_arena_mark mark = e->search->arena.at;
        e->is_first_run = nodes == FIRST_NODES;
        if (!e->is_first_run && e->width <= RBC_MOST_LATTICE_COLUMNS)
            choose_thin_forms(e, widths);
        rbc_simplex f;
        if (rbc_search_halted(e->search) || !open_tableau(e, &f))
            return false;
        e->nodes_left = nodes + e->width;
        e->most_depth = (int)fmin(deepest, e->width + 3 * sqrt((double)nodes));
        bool proved = enumerate(e, &f, 0);
        rbc_simplex_clear(&f);
        rbc_arena_release(&e->search->arena, mark);
        if (proved)
            return true;
        if (e->nodes_left > 0 && e->most_depth == (int)deepest) {
            e->search->obstacle = "exact arithmetic reached its limit on the depth of the tree or "
                                  "the length of numbers";
            return false;
        }
    }
    return false;
}

/* Moves the fixed columns to the right-hand side, and marks in `row_place` the rows that other
 * columns touch. */
static bool take_fixed_columns(enumeration *e, rbc_wide *need, int32_t *row_place)
{
    const rbc_program *program = &e->search->program;
    memcpy(need, program->need, sizeof *need * program->rows);
    memset(row_place, 0, sizeof *row_place * program->rows);
    bool fits = true;
    for (int32_t k = 0; k < program->columns; k++) {
        int32_t j = program->by_price[k];
        const rbc_column *column = &program->column[j];
        bool fixed = e->lower[j] == e->upper[j];
        e->place[j] = fixed ? -1 : e->width;
        if (fixed)
            fits &= rbc_wide_add_product(&e->fixed_cost, column->price, e->lower[j]);
        else
            e->column[e->width++] = j;
        e->levels += column->is_level && !fixed;
        for (int32_t n = column->first; n < column->last; n++) {
            if (fixed)
                fits &=
                    rbc_wide_add_product(&need[program->row[n]], -program->amount[n], e->lower[j]);
            else
                row_place[program->row[n]] = 1;
        }
    }
    return fits;
}

static bool write_forms(enumeration *e, const int32_t *row_place)
{
    const rbc_program *program = &e->search->program;
    size_t entries = (size_t)(first_thin(e) + e->width) * e->width;
    e->forms = entries <= RBC_MOST_RATIONAL_ENTRIES ? RBC_TAKE(&e->search->arena, rbc_wide, entries)
                                                    : NULL;
    if (!e->forms) {
        e->search->obstacle =
            "floating point cannot decide a part of it that is too large for exact arithmetic";
        return false;
    }
    memset(e->forms, 0, sizeof *e->forms * entries);
    for (int k = 0; k < e->width; k++) {
        const rbc_column *column = &program->column[e->column[k]];
        form(e, k)[k] = 1;
        form(e, e->width)[k] = column->price;
        for (int32_t n = column->first; n < column->last; n++)
            form(e, e->width + 1 + row_place[program->row[n]])[k] = program->amount[n];
    }
    return true;
}

static bool search_between(rbc_search *search, const int64_t *lower, const int64_t *upper)
{
    const rbc_program *program = &search->program;
    enumeration e = {search, lower, upper,
                     .column = RBC_TAKE(&search->arena, int32_t, program->columns)};
    e.place = RBC_TAKE(&search->arena, int32_t, program->columns);
    e.need = RBC_TAKE(&search->arena, rbc_wide, program->rows);
    int32_t *row_place = RBC_TAKE(&search->arena, int32_t, program->rows);
    if (search->arena.failed)
        return false;
    if (!take_fixed_columns(&e, e.need, row_place)) {
        rbc_search_overflow(search);
        return false;
    }
    for (int32_t i = 0; i < program->rows; i++) {
        if (row_place[i]) {
            e.need[e.rows] = e.need[i];
            row_place[i] = e.rows++;
        } else if (e.need[i] > 0) {
            return true;
        }
    }
    return write_forms(&e, row_place) && enumerate_with_restarts(&e);
}

bool rbc_rational_search_box(rbc_search *search, const rbc_problem *problem, const double *lower,
                             const double *upper)
{
    const rbc_program *program = &search->program;
    rbc_arena_mark mark = search->arena.at;
    int64_t *least = RBC_TAKE(&search->arena, int64_t, rbc_program_slots(program));
    int64_t *most = RBC_TAKE(&search->arena, int64_t, rbc_program_slots(program));
    if (search->arena.failed)
        return false;
    bool crossed = !rbc_problem_expand_box(search, problem, lower, upper, least, most);
    rbc_search_uses(search, RBC_RATIONAL_TREE);
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_RATIONAL);
    bool proved = crossed || search_between(search, least, most);
    rbc_search_leave(search, outer);
    rbc_arena_release(&search->arena, mark);
    return proved;
}

static void search_up_to(rbc_search *search, const rbc_problem *problem, rbc_wide cap)
{
    const double *lower = problem ? problem->lower : NULL;
    const double *upper = problem ? problem->upper : NULL;
    rbc_search_cap(search, cap);
    if (!rbc_search_halted(search) && rbc_rational_search_box(search, problem, lower, upper))
        rbc_search_exclude(search, search->cutoff);
}

/* A region without a cap can be wide every way, which leaves the lattice nothing to go by. So if
 * that search gives up, caps rise from the bound. */
void rbc_rational_search(rbc_search *search, const rbc_problem *problem)
{
    search_up_to(search, problem, RBC_NO_BUDGET);
    rbc_wide cap = search->bound;
    for (int bits = 0; bits < MOST_MARGIN_BITS && cap < search->wanted; bits += 2) {
        if (rbc_search_halted(search) || !rbc_wide_add(search->bound, (rbc_wide)1 << bits, &cap))
            break;
        search_up_to(search, problem, cap);
    }
    search->cutoff = search->wanted;
}

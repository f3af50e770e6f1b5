/* The floating-point simplex only finds a basis; glp_exact() has the last word. It takes a double
 * exactly only if that is whole, so rows are scaled to whole numbers. One beyond 53 bits is rounded
 * the way that loosens its row, and so the LP holds every solution of the program. */
#include "engine/glpk/exact_bounds.h"

#include "engine/glpk/guard.h"

#include <glpk.h>
#include <math.h>

enum {
    PATIENCE_SECONDS = 60,    /* for all the LPs of one side; then the user is asked for a bound */
    PIVOTS_PER_DIMENSION = 20 /* beyond that, the floating-point simplex is taken to be cycling */
};

/* Far above the error with which an exact value comes back as a double. */
#define RELATIVE_MARGIN 0x1p-40

/* Row i of the program is two rows `>=` here. The last row is the sum that is maximised. */
typedef struct {
    rbc_integer_program *program;
    const int32_t *variables;
    int32_t count;
    bool upper;

    const rbc_glpk_call *call;
    glp_prob *problem;
    int sum_row;
    int *indices; /* scratch for a row or column, from 1 */
    double *values;
} bounder;

static double rounded_up(rbc_wide value)
{
    double near = rbc_wide_to_double(value);
    return near < 0x1p127 && (rbc_wide)near < value ? nextafter(near, INFINITY) : near;
}

static double rounded_down(rbc_wide value)
{
    return -rounded_up(-value);
}

static int row_of(int32_t i, int side)
{
    return 2 * i + side + 1;
}

/* The largest number of which a row's coefficients are all multiples; 0 if that overflows. */
static rbc_number *find_units(const rbc_integer_program *program)
{
    rbc_number *units = glp_alloc(program->row_names.count + 1, sizeof *units);
    for (int32_t i = 0; i < program->row_names.count; i++)
        units[i] = rbc_number_whole(1);
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        for (size_t k = program->variables[j].start; k < program->variables[j].end; k++) {
            rbc_number *unit = &units[program->terms[k].row];
            if (unit->numerator != 0 &&
                !rbc_number_common_unit(*unit, program->terms[k].coefficient, unit))
                *unit = rbc_number_whole(0);
        }
    }
    return units;
}

static bool scale(rbc_number value, int side, rbc_number unit, rbc_wide *whole)
{
    return unit.numerator != 0 &&
           rbc_number_units_up(side == 0 ? value : rbc_number_negate(value), unit, whole);
}

static void load_sides(bounder *b, const rbc_number *units)
{
    for (int32_t i = 0; i < b->program->row_names.count; i++) {
        const rbc_interval *row = &b->program->rows[i];
        rbc_wide need;
        if (row->has_lower && scale(row->lower, 0, units[i], &need))
            glp_set_row_bnds(b->problem, row_of(i, 0), GLP_LO, rounded_down(need), 0);
        if (row->has_upper && scale(row->upper, 1, units[i], &need))
            glp_set_row_bnds(b->problem, row_of(i, 1), GLP_LO, rounded_down(need), 0);
    }
}

static void load_bounds(bounder *b, int32_t j)
{
    const rbc_interval *bounds = &b->program->variables[j].bounds;
    double lower = rounded_down(bounds->lower.numerator),
           upper = rounded_up(bounds->upper.numerator);
    int kind = bounds->has_lower ? GLP_LO : GLP_FR;
    if (bounds->has_upper)
        kind = GLP_UP;
    if (bounds->has_lower && bounds->has_upper)
        kind = lower < upper ? GLP_DB : GLP_FX;
    glp_set_col_bnds(b->problem, j + 1, kind, lower, upper);
}

/* A row that can neither be held nor loosened is left out. */
static void load_column(bounder *b, int32_t j, const rbc_number *units)
{
    const rbc_variable *variable = &b->program->variables[j];
    bool never_negative = variable->bounds.has_lower && variable->bounds.lower.numerator >= 0;
    int length = 0;
    for (size_t k = variable->start; k < variable->end; k++) {
        const rbc_term *term = &b->program->terms[k];
        for (int side = 0; side < 2; side++) {
            int row = row_of(term->row, side);
            rbc_wide whole;
            if (glp_get_row_type(b->problem, row) == GLP_FR)
                continue;
            if (scale(term->coefficient, side, units[term->row], &whole) &&
                (never_negative || rounded_up(whole) == rounded_down(whole))) {
                b->indices[++length] = row;
                b->values[length] = rounded_up(whole);
            } else {
                glp_set_row_bnds(b->problem, row, GLP_FR, 0, 0);
            }
        }
    }
    glp_set_mat_col(b->problem, j + 1, length, b->indices, b->values);
}

static void load(bounder *b)
{
    int columns = b->program->variable_names.count;
    b->sum_row = row_of(b->program->row_names.count, 0);
    b->indices = glp_alloc(b->sum_row + columns + 1, sizeof *b->indices);
    b->values = glp_alloc(b->sum_row + columns + 1, sizeof *b->values);
    b->problem = glp_create_prob();
    glp_set_obj_dir(b->problem, GLP_MAX);
    glp_add_rows(b->problem, b->sum_row);
    glp_add_cols(b->problem, columns);
    const rbc_number *units = find_units(b->program);
    load_sides(b, units);
    for (int32_t j = 0; j < columns; j++) {
        load_bounds(b, j);
        load_column(b, j, units);
    }
    glp_scale_prob(b->problem, GLP_SF_EQ | GLP_SF_2N);
}

/* GLPK's status, or GLP_UNDEF. */
static int solve_exactly(bounder *b)
{
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.msg_lev = GLP_MSG_OFF;
    settings.tm_lim = rbc_glpk_milliseconds(b->call);
    glp_smcp rough = settings;
    rough.it_lim = PIVOTS_PER_DIMENSION * (b->sum_row + b->program->variable_names.count);
    glp_simplex(b->problem, &rough);
    settings.tm_lim = rbc_glpk_milliseconds(b->call);
    int failure = glp_exact(b->problem, &settings);
    if (failure == GLP_EBADB || failure == GLP_ESING) {
        glp_std_basis(b->problem);
        failure = glp_exact(b->problem, &settings);
    }
    return failure ? GLP_UNDEF : glp_get_status(b->problem);
}

/* Maximises the sum of the variables, or of their negatives if lower bounds are wanted. */
static int maximize_sum(bounder *b, const int32_t *variables, int32_t count)
{
    for (int32_t k = 0; k < count; k++) {
        b->indices[k + 1] = variables[k] + 1;
        b->values[k + 1] = b->upper ? 1 : -1;
        glp_set_obj_coef(b->problem, variables[k] + 1, b->values[k + 1]);
    }
    glp_set_mat_row(b->problem, b->sum_row, count, b->indices, b->values);
    return solve_exactly(b);
}

/* The variable's other bound, with the sign that it has in the sum. False if it has none. */
static bool least_of(const bounder *b, int32_t j, rbc_wide *least)
{
    const rbc_interval *bounds = &b->program->variables[j].bounds;
    rbc_wide value = b->upper ? bounds->lower.numerator : -bounds->upper.numerator;
    bool known =
        (b->upper ? bounds->has_lower : bounds->has_upper) && rbc_wide_abs(value) <= RBC_MAX_COUNT;
    *least = known ? value : 0;
    return known;
}

/* Each can exceed its other bound by no more than the sum can exceed theirs. If the LP has no
 * solution, any bounds will do. */
static bool bound_by_sum(bounder *b, const int32_t *variables, int32_t count)
{
    int status = maximize_sum(b, variables, count);
    double sum = glp_get_row_prim(b->problem, b->sum_row);
    for (int32_t k = 0; k < count; k++)
        glp_set_obj_coef(b->problem, variables[k] + 1, 0);
    if (status != GLP_NOFEAS && (status != GLP_OPT || !(fabs(sum) <= (double)RBC_MAX_COUNT)))
        return false;
    rbc_wide room = 0, least;
    if (status == GLP_OPT) {
        room = (rbc_wide)floor(sum + fabs(sum) * RELATIVE_MARGIN);
        for (int32_t k = 0; k < count; k++)
            if (least_of(b, variables[k], &least))
                room -= least;
    }
    for (int32_t k = 0; k < count; k++) {
        rbc_interval *bounds = &b->program->variables[variables[k]].bounds;
        least_of(b, variables[k], &least);
        *(b->upper ? &bounds->upper : &bounds->lower) =
            rbc_number_whole(b->upper ? least + room : -(least + room));
        *(b->upper ? &bounds->has_upper : &bounds->has_lower) = true;
    }
    return true;
}

/* One LP serves all the variables that have their other bound. Halving comes down to those that do
 * not, or to the first that is unbounded. */
static bool bound_all(bounder *b, const int32_t *variables, int32_t count)
{
    if (rbc_limits_reached(&b->call->limits))
        return false;
    if (count == 1)
        return bound_by_sum(b, variables, count);
    bool summable = true;
    rbc_wide least;
    for (int32_t k = 0; summable && k < count; k++)
        summable = least_of(b, variables[k], &least);
    if (summable && bound_by_sum(b, variables, count))
        return true;
    int32_t half = count / 2;
    return bound_all(b, variables, half) && bound_all(b, variables + half, count - half);
}

static rbc_status work(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)err;
    bounder *b = context;
    b->call = call;
    load(b);
    bound_all(b, b->variables, b->count);
    return RBC_OK;
}

rbc_status rbc_glpk_bound_variables(rbc_integer_program *program, const int32_t *variables,
                                    int32_t count, bool upper, rbc_error *err)
{
    bounder b = {.program = program, .variables = variables, .count = count, .upper = upper};
    rbc_limits limits = {.deadline = rbc_now() + PATIENCE_SECONDS * INT64_C(1000000000)};
    rbc_status status = rbc_glpk_run(work, &b, &limits, err);
    return status == RBC_ERR_MEMORY ? status : RBC_OK; /* if GLPK gave up, bounds stay missing */
}

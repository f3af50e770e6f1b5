/* Random MPS and LP files with every kind of variable, against GLPK's exact simplex for each value
 * of the integers and each choice of the semi-continuous variables. */
#include "engine/rbc.h"
#include "rbc/base/random.h"
#include "rbc/base/text.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <glpk.h>
#include <math.h>
#include <stdlib.h>

enum { MOST = 5, REACH = 2, BATCHES = 4, SEEDS = 750 };

typedef struct {
    double lower, upper; /* either may be infinite */
} range;

/* An integer lies within REACH of 0. If it `is_held`, only several rows together say so. */
typedef struct {
    range bounds;
    double cost;
    bool is_whole, is_semi, is_held;
} variable;

static struct {
    int variables, rows;
    variable x[MOST];
    range sides[MOST];
    double a[MOST][MOST];
    bool maximizing;
} m;

static rbc_random source;

static int between(int low, int high)
{
    return (int)rbc_random_between(&source, low, high);
}

/* Doubles hold these exactly. The finest make a bound a row. */
static double number(int low, int high, bool is_whole)
{
    double step = between(0, 2) > 0 ? 0.25 : 0x1p-14;
    return between(low, high) + (is_whole || between(0, 1) ? 0 : step);
}

static variable draw_variable(bool is_plain)
{
    variable x = {.cost = between(-4, 6) / 2.0, .is_whole = between(0, 2) == 0};
    x.is_semi = between(0, 5) == 0;
    x.is_held = x.is_whole && between(0, 2) == 0;
    int reach = x.is_whole ? REACH : 6;
    x.bounds.lower = between(0, 2) == 0 ? 0 : number(-reach, reach - 1, is_plain);
    x.bounds.upper = fmax(x.bounds.lower, number(-1, reach - 1, is_plain) + between(0, 1));
    if (x.is_semi && x.bounds.upper == 0) /* which MPS cannot say */
        x.bounds.upper = 1;
    if ((!x.is_whole || x.is_held) && between(0, 2) == 0)
        x.bounds.lower = -INFINITY;
    if ((!x.is_whole || x.is_held) && between(0, 1) == 0)
        x.bounds.upper = INFINITY;
    return x;
}

/* In a plain model the continuous variables are often whole by implication. */
static void draw(int seed)
{
    source = rbc_random_stream(22, seed);
    bool is_plain = between(0, 2) == 0;
    m.variables = between(1, MOST);
    m.rows = between(1, MOST - 1);
    m.maximizing = between(0, 1);
    for (int j = 0; j < m.variables; j++)
        m.x[j] = draw_variable(is_plain);
    for (int i = 0; i < m.rows; i++) {
        for (int j = 0; j < m.variables; j++) {
            int size = is_plain && !m.x[j].is_whole ? 1 : 4;
            m.a[i][j] = between(0, 3) == 0 ? 0 : between(-size, size);
        }
        int kind = between(0, 6);
        double side = number(-6, 2, is_plain && between(0, 5) > 0);
        m.sides[i] = kind == 0   ? (range){side + 2, side + 2}
                     : kind <= 2 ? (range){side, side + between(1, 9)}
                     : kind <= 4 ? (range){side, INFINITY}
                                 : (range){-INFINITY, -side};
    }
}

static double written(double limit)
{
    return fmax(-1e30, fmin(limit, 1e30));
}

static void write_lp(rbc_text *out)
{
    rbc_text_add(out, m.maximizing ? "max\n 1.5" : "min\n 0");
    for (int j = 0; j < m.variables; j++)
        rbc_text_print(out, " %+g x%d", m.x[j].cost, j);
    rbc_text_add(out, "\nst\n");
    for (int i = 0; i < m.rows; i++) {
        rbc_text_print(out, " r%d: %.17g <=", i, written(m.sides[i].lower));
        for (int j = 0; j < m.variables; j++)
            rbc_text_print(out, " %+g x%d", m.a[i][j], j);
        rbc_text_print(out, " <= %.17g\n", written(m.sides[i].upper));
    }
    for (int j = 0; j < m.variables; j++)
        for (int k = 0; m.x[j].is_held && k < 2; k++)
            rbc_text_print(out, " h%d_%d: -%d <= x%d %c t <= %d\n", j, k, REACH, j, "+-"[k], REACH);
    rbc_text_add(out, "bounds\n t free\n");
    for (int j = 0; j < m.variables; j++)
        rbc_text_print(out, " %.17g <= x%d <= %.17g\n", m.x[j].bounds.lower, j,
                       m.x[j].bounds.upper);
    for (int j = 0; j < m.variables; j++) {
        if (m.x[j].is_semi)
            rbc_text_print(out, "%s\n x%d\n", m.x[j].is_whole ? "semi-integer" : "semi", j);
        else if (m.x[j].is_whole)
            rbc_text_print(out, "general\n x%d\n", j);
    }
    rbc_text_add(out, "end\n");
}

static void write_mps_columns(rbc_text *out)
{
    for (int j = 0; j < m.variables; j++) {
        rbc_text_print(out, " x%d obj %g\n", j, m.x[j].cost);
        for (int i = 0; i < m.rows; i++)
            rbc_text_print(out, " x%d r%d %g\n", j, i, m.a[i][j]);
        if (m.x[j].is_held)
            rbc_text_print(out, " x%d h%d_0 1 h%d_1 1\n", j, j, j);
    }
    rbc_text_add(out, " t obj 0\n");
    for (int j = 0; j < m.variables; j++)
        rbc_text_print(out, " t h%d_0 1 h%d_1 -1\n", j, j);
}

/* Here `t` is an integer, so that some models have no continuous variable. */
static void write_mps(rbc_text *out)
{
    rbc_text_print(out, "NAME\nOBJSENSE\n %s\nROWS\n N obj\n", m.maximizing ? "MAX" : "MIN");
    for (int i = 0; i < m.rows; i++)
        rbc_text_print(out, " %c r%d\n", isinf(m.sides[i].lower) ? 'L' : 'G', i);
    for (int j = 0; j < m.variables; j++)
        rbc_text_print(out, " G h%d_0\n G h%d_1\n", j, j);
    rbc_text_add(out, "COLUMNS\n");
    write_mps_columns(out);
    rbc_text_print(out, "RHS\n R obj %g\n", m.maximizing ? -1.5 : 0);
    for (int i = 0; i < m.rows; i++)
        rbc_text_print(out, " R r%d %.17g\n", i,
                       isinf(m.sides[i].lower) ? m.sides[i].upper : m.sides[i].lower);
    for (int j = 0; j < m.variables; j++)
        rbc_text_print(out, " R h%d_0 %d h%d_1 %d\n", j, -REACH, j, -REACH);
    rbc_text_add(out, "RANGES\n");
    for (int i = 0; i < m.rows; i++)
        rbc_text_print(out, " R r%d %g\n", i, written(m.sides[i].upper - m.sides[i].lower));
    for (int j = 0; j < m.variables; j++)
        rbc_text_print(out, " R h%d_0 %d h%d_1 %d\n", j, 2 * REACH, j, 2 * REACH);
    rbc_text_add(out, "BOUNDS\n LI B t -inf\n");
    for (int j = 0; j < m.variables; j++)
        rbc_text_print(out, " %s B x%d %.17g\n %s B x%d %.17g\n", m.x[j].is_whole ? "LI" : "LO", j,
                       m.x[j].bounds.lower, m.x[j].is_semi ? "SC" : "UP", j, m.x[j].bounds.upper);
    rbc_text_add(out, "ENDATA\n");
}

static int glpk_type(range r)
{
    if (isinf(r.lower))
        return isinf(r.upper) ? GLP_FR : GLP_UP;
    if (isinf(r.upper))
        return GLP_LO;
    return r.lower == r.upper ? GLP_FX : GLP_DB;
}

/* glp_exact() would take a nearby simple fraction for a fine one, so everything is whole. */
#define SCALE 0x1p14

static bool allows(const variable *x, double value, double tolerance)
{
    return (x->is_semi && value == 0) ||
           (value >= x->bounds.lower - tolerance && value <= x->bounds.upper + tolerance);
}

/* Of the objective as it is minimised. */
static double least_from(glp_prob *lp, int j)
{
    if (j == m.variables || j == MOST) {
        glp_std_basis(lp);
        ck_assert_int_eq(glp_exact(lp, NULL), 0);
        if (glp_get_status(lp) == GLP_OPT)
            return glp_get_obj_val(lp) / SCALE;
        return glp_get_status(lp) == GLP_UNBND ? -INFINITY : INFINITY;
    }
    const variable *x = &m.x[j];
    double least = INFINITY;
    for (int value = -REACH; value <= REACH; value++) {
        if (x->is_whole ? allows(x, value, 0) : x->is_semi && value == 0) {
            glp_set_col_bnds(lp, j + 1, GLP_FX, value * SCALE, value * SCALE);
            least = fmin(least, least_from(lp, j + 1));
        }
    }
    if (x->is_whole)
        return least;
    glp_set_col_bnds(lp, j + 1, glpk_type(x->bounds), x->bounds.lower * SCALE,
                     x->bounds.upper * SCALE);
    return fmin(least, least_from(lp, j + 1));
}

static double least_objective(void)
{
    glp_prob *lp = glp_create_prob();
    glp_add_rows(lp, m.rows);
    glp_add_cols(lp, m.variables);
    for (int j = 0; j < m.variables; j++)
        glp_set_obj_coef(lp, j + 1, m.maximizing ? -m.x[j].cost : m.x[j].cost);
    for (int i = 0; i < m.rows; i++) {
        int columns[MOST + 1];
        double entries[MOST + 1];
        for (int j = 0; j < m.variables; j++) {
            columns[j + 1] = j + 1;
            entries[j + 1] = m.a[i][j];
        }
        glp_set_mat_row(lp, i + 1, m.variables, columns, entries);
        glp_set_row_bnds(lp, i + 1, glpk_type(m.sides[i]), m.sides[i].lower * SCALE,
                         m.sides[i].upper * SCALE);
    }
    double least = least_from(lp, 0);
    glp_delete_prob(lp);
    return least;
}

static rbc_result *solve(const rbc_catalog *catalog, const char *text)
{
    rbc_demand_stream *stream;
    rbc_demand *demand;
    rbc_solver *solver;
    rbc_result *result;
    rbc_error err;
    bool found;
    ck_assert_int_eq(rbc_demands_open(catalog, NULL, NULL, &stream, NULL), RBC_OK);
    ck_assert_int_eq(rbc_demand_new(catalog, &demand, NULL), RBC_OK);
    ck_assert(rbc_demands_next(stream, demand, &found, NULL) == RBC_OK && found);
    ck_assert_int_eq(rbc_solver_new(catalog, &solver, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solver_set(solver, "time-limit", "20", NULL), RBC_OK);
    ck_assert_msg(rbc_solve(solver, demand, &result, &err) == RBC_OK, "%s: %s", text, err.message);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_demands_close(stream);
    return result;
}

/* The values that are reported keep the file's bounds and rows, and give the cost. */
static void check_values(const rbc_catalog *catalog, const rbc_result *result, double cost,
                         const char *text)
{
    double sums[MOST] = {0}, objective = m.maximizing ? 1.5 : 0;
    int reported = 0;
    for (size_t c = 0; c < rbc_component_count(catalog); c++) {
        const char *name = rbc_component_name(catalog, c);
        double value;
        rbc_result_quantity(result, c, &value);
        if (strlen(name) > 2)
            ck_assert_msg(value == 0, "%s shows %s", text, name);
        if (strlen(name) != 2)
            continue;
        int j = name[1] - '0';
        ck_assert_msg(allows(&m.x[j], value, 1e-9) && (!m.x[j].is_whole || value == floor(value)),
                      "%s has x%d = %g", text, j, value);
        objective += m.x[j].cost * value;
        for (int i = 0; i < m.rows; i++)
            sums[i] += m.a[i][j] * value;
        reported++;
    }
    if (reported < m.variables) /* the fixed ones were substituted */
        return;
    ck_assert_msg(fabs(objective - cost) < 1e-8, "%s has values that give %g", text, objective);
    for (int i = 0; i < m.rows; i++)
        ck_assert_msg(sums[i] > m.sides[i].lower - 1e-8 && sums[i] < m.sides[i].upper + 1e-8,
                      "%s breaks r%d", text, i);
}

static rbc_outcome check_file(const char *file, const char *text, double least)
{
    rbc_catalog *catalog = catalog_from(file, text);
    rbc_result *result = solve(catalog, text);
    rbc_outcome outcome = rbc_result_outcome(result);
    rbc_outcome endless = least > 0 ? RBC_INFEASIBLE : RBC_UNBOUNDED;
    ck_assert_msg(outcome == (isinf(least) ? endless : RBC_OPTIMAL), "%s has outcome %d, not %g",
                  text, outcome, least);
    rbc_value cost;
    if (rbc_result_cost(result, &cost)) {
        double expected = m.maximizing ? 1.5 - least : least;
        ck_assert_msg(fabs(cost.value - expected) < 1e-9, "%s gave %s, not %.12g", text, cost.text,
                      expected);
        check_values(catalog, result, cost.value, text);
    }
    rbc_result_free(result);
    rbc_catalog_free(catalog);
    return outcome;
}

START_TEST(random_files_have_the_outcome_and_the_optimum_that_glpk_finds)
{
    int optimal = 0, infeasible = 0, unbounded = 0;
    rbc_text text = {0};
    glp_term_out(GLP_OFF);
    for (int seed = _i * SEEDS; seed < (_i + 1) * SEEDS; seed++) {
        draw(seed);
        text.length = 0;
        (seed % 2 ? write_mps : write_lp)(&text);
        rbc_outcome outcome =
            check_file(seed % 2 ? "m.mps" : "m.lp", rbc_text_string(&text), least_objective());
        optimal += outcome == RBC_OPTIMAL;
        infeasible += outcome == RBC_INFEASIBLE;
        unbounded += outcome == RBC_UNBOUNDED;
    }
    ck_assert(optimal > SEEDS / 3 && infeasible > SEEDS / 20 && unbounded > SEEDS / 20);
    rbc_text_clear(&text);
    glp_free_env();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("mixed models");
    TCase *cases = tcase_create("mixed models");
    tcase_add_loop_test(cases, random_files_have_the_outcome_and_the_optimum_that_glpk_finds, 0,
                        BATCHES);
    suite_add_tcase(suite, cases);
    return suite;
}

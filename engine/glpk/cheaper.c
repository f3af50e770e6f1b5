/* Asks GLPK whether a linear integer program has any solution within a cap on its cost. */
#include "engine/glpk/cheaper.h"

#include "engine/glpk/load_problem.h"

#include <math.h>
#include <string.h>

#define LP_ERROR 1e-7     /* relative, as GLPK's own tolerances are */
#define CUTOFF_ERROR 1e-9 /* relative; a point at the cap must not be pruned for rounding */
/* At 1e-12, GLPK branches on rounding noise, and then prunes about one optimum in a hundred. */
#define INTEGRALITY 1e-8
/* Depth first is quickest to finish. The rest of the time goes to raising the bound. */
#define DEPTH_FIRST_SHARE 0.8
#define WORTH_ANOTHER_PASS 0.9 /* if at most this share of the columns is left */

enum {
    MEGABYTES = 2048,
    PROGRESS_MILLISECONDS = 5, /* GLPK's attempts to print are where the guard can stop it */
    /* Unbounded counts can make a branch endless, and each level is slower than the last. */
    BASE_DEPTH = 1000,
    DEPTH_PER_COLUMN = 20,
    LARGEST_IN_TOTAL = 50 /* with larger coefficients, a total is too fine to branch on */
};

typedef struct {
    rbc_glpk_question *question;
    rbc_linear *linear;
    const rbc_glpk_call *call;
    double cutoff;     /* between the dearest cost within the cap and the next; or infinite */
    int cutoff_column; /* 0 if there is none, or once GLPK has taken it for its incumbent */
    rbc_limits depth_first;
} inquiry;

/* Every cost is a multiple of the prices' common factor. */
static double cutoff_for(const rbc_linear *linear, rbc_wide cap)
{
    if (cap == RBC_NO_CAP)
        return INFINITY;
    rbc_wide step = 0;
    for (int32_t j = 0; j < linear->column_count && step != 1; j++)
        step = linear->columns[j].is_level && linear->columns[j].cost > 0
                   ? 1
                   : rbc_wide_gcd(linear->columns[j].cost, step);
    if (step == 0)
        step = 1;
    double dearest = rbc_wide_to_double(rbc_wide_floor_divide(cap, step) * step);
    return dearest * (1 + CUTOFF_ERROR) + rbc_wide_to_double(step) / 2;
}

static void raise_bound(inquiry *in, double cost)
{
    rbc_glpk_question *question = in->question;
    double whole = ceil(cost * (1 - LP_ERROR) - LP_ERROR);
    if (!(whole > 0 && whole < rbc_wide_to_double(RBC_WIDE_MAX)))
        return;
    rbc_wide bound = (rbc_wide)whole > question->cap ? question->cap + 1 : (rbc_wide)whole;
    if (bound > question->bound)
        question->bound = bound;
}

/* What a point may cost beyond the LP's optimum. */
static double room_above_lp(const inquiry *in, glp_prob *problem)
{
    return in->cutoff + LP_ERROR * fabs(in->cutoff) - glp_get_obj_val(problem);
}

/* Returns whether there is more to do. */
static bool solve_lp(inquiry *in, glp_prob *problem)
{
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.meth = GLP_DUALP;
    settings.tm_lim = rbc_glpk_milliseconds(in->call);
    settings.out_frq = PROGRESS_MILLISECONDS;
    if (glp_simplex(problem, &settings) != 0)
        return false;
    if (glp_get_status(problem) != GLP_OPT) {
        in->question->finished = glp_get_status(problem) == GLP_NOFEAS;
        return false;
    }
    raise_bound(in, glp_get_obj_val(problem));
    in->question->finished = room_above_lp(in, problem) < 0;
    return !in->question->finished && !rbc_limits_reached(&in->call->limits);
}

static void fix_by_reduced_costs(inquiry *in, glp_prob *problem)
{
    double room = room_above_lp(in, problem);
    for (int32_t j = 0; j < in->linear->column_count; j++) {
        rbc_linear_column *column = &in->linear->columns[j];
        int status = glp_get_col_stat(problem, j + 1);
        double reduced = glp_get_col_dual(problem, j + 1);
        if (column->is_level)
            continue; /* it can move by less than 1 */
        if (status == GLP_NL && reduced > room)
            column->upper = column->lower;
        else if (status == GLP_NU && -reduced > room)
            column->lower = column->upper;
    }
}

/* Fewer columns make rows tighter, and those raise the LP. Returns whether there is more to do. */
static bool reduce(inquiry *in)
{
    for (;;) {
        int32_t columns = in->linear->column_count;
        glp_prob *problem = rbc_glpk_problem(in->linear);
        if (!solve_lp(in, problem))
            return false;
        fix_by_reduced_costs(in, problem);
        glp_delete_prob(problem);
        rbc_glpk_simplify(in->linear);
        if (in->linear->column_count >= WORTH_ANOTHER_PASS * columns)
            return true;
    }
}

/* Writes what the row's providers give, in units of their common factor, as GLPK wants a row.
 * Returns its length, or 0 if it would make a poor total. Without a consumer, the row is that total
 * already, and has been rounded. */
static int write_total(const rbc_linear *linear, const rbc_linear_row *row, int *columns,
                       double *values)
{
    rbc_wide factor = 0, largest = 0;
    bool consumed = false;
    for (size_t e = row->start; e < row->end; e++) {
        rbc_wide coefficient = linear->entries[e].coefficient;
        if (coefficient > 0 && linear->columns[linear->entries[e].column].is_level)
            return 0;
        consumed |= coefficient < 0;
        if (coefficient > 0)
            factor = rbc_wide_gcd(coefficient, factor);
        if (coefficient > largest)
            largest = coefficient;
    }
    if (!consumed || factor == 0 || largest / factor > LARGEST_IN_TOTAL)
        return 0;
    int length = 0;
    for (size_t e = row->start; e < row->end; e++) {
        if (linear->entries[e].coefficient > 0) {
            columns[++length] = linear->entries[e].column + 1;
            values[length] = rbc_wide_to_double(linear->entries[e].coefficient / factor);
        }
    }
    return length > 1 ? length : 0;
}

static int add_whole_column(glp_prob *problem, int64_t upper)
{
    int column = glp_add_cols(problem, 1);
    glp_set_col_kind(problem, column, GLP_IV);
    rbc_glpk_bound_column(problem, column - 1, 0, upper);
    return column;
}

/* Branching on one of several machines that make the same thing only moves the fraction to the
 * next. A whole column for their total lets GLPK branch on all of them at once. */
static void add_totals(const rbc_linear *linear, glp_prob *problem)
{
    int *columns = glp_alloc(linear->column_count + 2, sizeof *columns);
    double *values = glp_alloc(linear->column_count + 2, sizeof *values);
    for (int32_t i = 0; i < linear->row_count; i++) {
        int length = write_total(linear, &linear->rows[i], columns, values);
        if (length == 0)
            continue;
        columns[++length] = add_whole_column(problem, RBC_UNLIMITED);
        values[length] = -1;
        int row = glp_add_rows(problem, 1);
        glp_set_mat_row(problem, row, length, columns, values);
        glp_set_row_bnds(problem, row, GLP_FX, 0, 0);
    }
    glp_free(values);
    glp_free(columns);
}

/* GLPK has no setting for a cutoff, but it takes a heuristic's point unchecked. So it is offered
 * one unit of a column that costs the cutoff and is fixed at 0. Unlike a row that caps the cost,
 * that also has it fix columns at each node and end hopeless LPs early. */
static void offer_cutoff(inquiry *in, glp_tree *tree)
{
    int size = glp_get_num_cols(glp_ios_get_prob(tree)) + 1;
    double *values = memset(glp_alloc(size, sizeof *values), 0, size * sizeof *values);
    values[in->cutoff_column] = 1;
    glp_ios_heur_sol(tree, values);
    glp_free(values);
    in->cutoff_column = 0;
}

static bool read_counts(const inquiry *in, glp_prob *problem)
{
    int64_t *counts = in->question->counts;
    memset(counts, 0, sizeof *counts * in->question->components);
    for (int32_t j = 0; j < in->linear->column_count; j++) {
        const rbc_linear_column *column = &in->linear->columns[j];
        if (!column->role && !rbc_glpk_count(problem, j, &counts[column->component]))
            return false;
    }
    return true;
}

static bool is_exact_in_doubles(const rbc_linear *linear)
{
    bool is_exact = true;
    for (const rbc_linear_row *row = linear->rows; row < linear->rows + linear->row_count; row++) {
        is_exact &= (rbc_wide)(double)row->bound == row->bound;
        for (size_t e = row->start; e < row->end; e++)
            is_exact &=
                (rbc_wide)(double)linear->entries[e].coefficient == linear->entries[e].coefficient;
    }
    return is_exact;
}

static double solve_levels(const inquiry *in, glp_prob *point)
{
    glp_prob *problem = rbc_glpk_problem(in->linear);
    bool in_range = is_exact_in_doubles(in->linear);
    for (int32_t j = 0; j < in->linear->column_count; j++) {
        int64_t count;
        if (!in->linear->columns[j].is_level && (in_range &= rbc_glpk_count(point, j, &count)))
            rbc_glpk_bound_column(problem, j, count, count);
    }
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.tm_lim = rbc_glpk_milliseconds(in->call);
    bool is_solved = in_range && glp_simplex(problem, &settings) == 0 &&
                     (in->linear->row_count == 0 || glp_exact(problem, &settings) == 0) &&
                     glp_get_status(problem) == GLP_OPT;
    double cost = is_solved ? glp_get_obj_val(problem) : INFINITY;
    glp_delete_prob(problem);
    return cost;
}

static void report_point(inquiry *in, glp_tree *tree)
{
    rbc_glpk_question *question = in->question;
    bool in_range = read_counts(in, glp_ios_get_prob(tree));
    if (question->has_divisible)
        question->exact_cost = solve_levels(in, glp_ios_get_prob(tree));
    if (!question->found(question->context, in_range ? question->counts : NULL))
        glp_ios_terminate(tree);
}

/* Nodes that cannot beat the incumbent are gone, so the best one bounds the whole tree. */
static int note_best_node(inquiry *in, glp_tree *tree)
{
    int node = glp_ios_best_node(tree);
    raise_bound(in, glp_ios_node_bound(tree, node));
    return node;
}

static void watch_tree(glp_tree *tree, void *context)
{
    inquiry *in = context;
    int reason = glp_ios_reason(tree);
    int node = glp_ios_curr_node(tree);
    int depth = node ? glp_ios_node_level(tree, node) : 0;
    if (reason == GLP_IBINGO) {
        report_point(in, tree);
    } else if (reason == GLP_IHEUR && in->cutoff_column) {
        offer_cutoff(in, tree);
    } else if (reason == GLP_IBRANCH && depth == 0) {
        note_best_node(in, tree);
    } else if (reason == GLP_ISELECT && rbc_limits_reached(&in->depth_first)) {
        glp_ios_select_node(tree, note_best_node(in, tree));
    }
    if (depth > BASE_DEPTH + DEPTH_PER_COLUMN * in->linear->column_count ||
        rbc_limits_reached(&in->call->limits))
        glp_ios_terminate(tree);
}

/* GLPK's cuts stay off. With Gomory's, it declares some diets of thousands of foods infeasible that
 * are not, and beside the totals they gain little. */
static void branch(inquiry *in, glp_prob *problem)
{
    glp_iocp settings;
    glp_init_iocp(&settings);
    settings.tm_lim = rbc_glpk_milliseconds(in->call);
    settings.out_frq = PROGRESS_MILLISECONDS;
    settings.out_dly = PROGRESS_MILLISECONDS;
    settings.tol_int = INTEGRALITY;
    settings.tol_obj = 1e-15;
    /* Pseudocosts make the smaller proof, but they are slow to reach a first point. */
    settings.br_tech = in->cutoff_column ? GLP_BR_PCH : GLP_BR_DTH;
    settings.bt_tech = GLP_BT_DFS;
    settings.sr_heur = GLP_OFF; /* its points do not reach the callback */
    settings.cb_func = watch_tree;
    settings.cb_info = in;
    in->depth_first = rbc_limits_share(in->call->limits, DEPTH_FIRST_SHARE);
    int failure = glp_intopt(problem, &settings);
    int status = glp_mip_status(problem);
    in->question->finished = !failure && (status == GLP_OPT || status == GLP_NOFEAS);
}

static rbc_status consult(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)err;
    rbc_glpk_question *question = context;
    inquiry in = {.question = question, .linear = question->linear, .call = call};
    in.cutoff = cutoff_for(in.linear, question->cap);
    glp_mem_limit(MEGABYTES);
    if (!reduce(&in))
        return RBC_OK;
    glp_prob *problem = rbc_glpk_problem(in.linear);
    add_totals(in.linear, problem);
    if (in.cutoff < INFINITY) {
        in.cutoff_column = add_whole_column(problem, 0);
        glp_set_obj_coef(problem, in.cutoff_column, in.cutoff);
    }
    if (solve_lp(&in, problem))
        branch(&in, problem);
    return RBC_OK;
}

void rbc_glpk_ask(rbc_glpk_question *question, const rbc_limits *limits)
{
    question->finished = false;
    question->bound = 0;
    rbc_glpk_run(consult, question, limits, NULL);
}

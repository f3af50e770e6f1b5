#include "tests/support/lp_fixture.h"

#include "rbc/base/random.h"
#include "tests/support/judge.h"
#include "tests/support/suite.h"

enum { LARGEST_VOLUME = 20000 };

bool open_fixture(lp_fixture *f, rbc_wide budget)
{
    f->task = task_for(f->small.need);
    f->task.budget = budget;
    f->roots = (rbc_roots){0};
    ck_assert_int_eq(rbc_search_init(&f->search, &f->small.model, NULL), RBC_OK);
    if (f->kind == SPARSE_LP)
        f->search.thresholds.tableau_entries = -1; /* 0 would still give one to an empty problem */
    rbc_search_begin(&f->search, &f->task, NULL);
    const rbc_problem *root;
    if (f->search.stopped || rbc_roots_get(&f->roots, &f->search, &root) != RBC_ROOT_READY)
        return false;
    f->problem = rbc_problem_restrict(&f->search, root, root->lower, root->upper, SPARE_ROWS);
    ck_assert(f->problem && f->problem->stride <= MOST_COLUMNS);
    ck_assert((f->problem->matrix == NULL) == (f->kind == SPARSE_LP));
    return true;
}

void close_fixture(lp_fixture *f)
{
    rbc_roots_clear(&f->roots);
    rbc_search_clear(&f->search);
}

void start_node(lp_fixture *f)
{
    ck_assert(rbc_node_start(&f->search, f->problem, &f->node));
}

rbc_lp_result solve_node(lp_fixture *f, double cutoff)
{
    return rbc_node_solve(&f->search, &f->node, cutoff, &f->step);
}

void magnify(small_problem *p, uint64_t seed, int bits)
{
    rbc_random random = rbc_random_stream(seed, 1);
    int64_t largest = INT64_C(1) << bits;
    for (int i = 0; i < p->model.resources; i++) {
        int64_t factor = rbc_random_between(&random, 1, largest);
        p->need[i] *= factor;
        for (int j = 0; j < p->model.components; j++)
            p->amounts[j][i] *= factor;
    }
    int64_t factor = rbc_random_between(&random, 1, largest);
    for (int j = 0; j < p->model.components; j++) {
        p->price[j] *= factor;
        p->rules[j].setup *= factor;
        for (int k = 0; k < p->rules[j].break_count; k++)
            p->breaks[j][k].price *= factor;
    }
    finish_problem(p);
}

static void visit_if_valid(lp_fixture *f, const double *point, point_visitor visit, void *context)
{
    rbc_search *search = &f->search;
    rbc_wide cost;
    rbc_problem_expand(search, f->problem, point, search->point);
    if (rbc_program_judge(&search->program, search->point, search->net, &cost) == RBC_POINT_VALID)
        visit(context, point, cost - f->problem->offset);
}

/* An unlimited column goes as far as its component's box, and an unlimited throughput for ever. */
static double last_value(const lp_fixture *f, int j, double lower, double upper)
{
    const rbc_column *column = &f->search.program.column[f->problem->origin[j]];
    if (upper < INFINITY || column->units == 0)
        return upper;
    return lower + (double)f->small.box[column->component];
}

bool visit_valid_points(lp_fixture *f, const double *lower, const double *upper,
                        point_visitor visit, void *context)
{
    int columns = f->problem->columns;
    double point[MOST_COLUMNS] = {0};
    double last[MOST_COLUMNS];
    double volume = 1;
    for (int j = 0; j < columns; j++) {
        point[j] = lower[j];
        last[j] = last_value(f, j, lower[j], upper[j]);
        if (last[j] < lower[j])
            return true;
        volume *= last[j] - lower[j] + 1;
    }
    if (volume > LARGEST_VOLUME)
        return false;
    for (;;) {
        visit_if_valid(f, point, visit, context);
        int j = 0;
        for (; j < columns && point[j] == last[j]; j++)
            point[j] = lower[j];
        if (j == columns)
            return true;
        point[j]++;
    }
}

long double row_surplus(const rbc_problem *problem, int row, const double *point)
{
    long double sum = 0;
    for (int j = 0; j < problem->columns; j++)
        sum += (long double)rbc_problem_entry(problem, row, j) * point[j];
    return sum - problem->need[row];
}

bool is_within(const rbc_problem *problem, const double *lower, const double *upper,
               const double *point)
{
    for (int j = 0; j < problem->columns; j++)
        if (point[j] < lower[j] || point[j] > upper[j])
            return false;
    return true;
}

/* Row i says scale[i] * (matrix[i] . x - need[i]) - surplus[i] = 0. */
#include "search/lp/revised.h"

#define AGREEMENT 1e-7   /* between a pivot's row and its column, relative */
#define NEGLIGIBLE 1e-14 /* in a row of the inverse */
#define LEAST_WEIGHT 1e-4

/* Indexed by variable, so the surpluses come before the pointer. */
static const rbc_sparse_column *transpose(rbc_search *search, const rbc_problem *problem)
{
    int rows = problem->rows;
    int64_t total = rows;
    rbc_arena_mark mark = search->scratch.at;
    int32_t *next = RBC_TAKE_ZEROS(&search->scratch, int32_t, problem->columns);
    for (int i = 0; next && i < rows; i++) {
        total += problem->sparse[i].length;
        for (int e = 0; e < problem->sparse[i].length; e++)
            next[problem->sparse[i].column[e]]++;
    }
    rbc_sparse_column *columns =
        RBC_TAKE(&search->arena, rbc_sparse_column, rows + problem->columns);
    rbc_nonzero *entries = RBC_TAKE(&search->arena, rbc_nonzero, total);
    rbc_search_release_scratch(search, mark); /* nothing else takes from it meanwhile */
    if (search->arena.failed)
        return NULL;
    columns += rows;
    for (int32_t j = 0, start = rows; j < problem->columns; j++) {
        columns[j] = (rbc_sparse_column){entries + start, entries + start + next[j]};
        start += next[j];
        next[j] = start - next[j];
    }
    for (int i = 0; i < rows; i++) {
        entries[i] = (rbc_nonzero){-1, i};
        columns[~i] = (rbc_sparse_column){entries + i, entries + i + 1};
        rbc_row row = problem->sparse[i];
        for (int e = 0; e < row.length; e++)
            entries[next[row.column[e]]++] = (rbc_nonzero){problem->scale[i] * row.entry[e], i};
    }
    search->work += 4 * (total + problem->columns);
    return columns;
}

bool rbc_node_factorise(rbc_search *search, rbc_node *node)
{
    if (node->tableau || node->lu->factors)
        return true;
    assert(node->rows == node->problem->rows);
    node->columns = transpose(search, node->problem);
    return node->columns &&
           rbc_lu_factorise(search, node->columns, node->basic, node->rows, node->lu);
}

static bool allocate(rbc_revised *r, rbc_search *search, rbc_node *node)
{
    rbc_arena *scratch = &search->scratch;
    int rows = rbc_padded(node->rows);
    *r = (rbc_revised){search, node, search->arena.at,
                       .row = RBC_TAKE(scratch, double, node->stride)};
    double *block = RBC_TAKE(scratch, double, 5 * rows + node->problem->stride);
    if (scratch->failed)
        return false;
    r->inverse_row = block;
    r->column = block + rows;
    r->by_row = block + 2 * rows;
    memset(r->inverse_row, 0, sizeof *block * rows); /* for its padding */
    r->by_position = block + 3 * rows;
    r->by_variable = block + 5 * rows;
    return true;
}

static void clear(const rbc_revised *r, double *per_row)
{
    memset(per_row, 0, sizeof *per_row * rbc_padded(r->node->rows));
}

static void add_column(const rbc_revised *r, int32_t variable, double factor)
{
    rbc_sparse_column column = r->node->columns[variable];
    for (const rbc_nonzero *e = column.first; e < column.last; e++)
        r->by_row[e->index] += factor * e->value;
}

static void compute_values(const rbc_revised *r)
{
    rbc_node *node = r->node;
    const rbc_problem *problem = node->problem;
    double *values = r->by_variable;
    memset(node->value, 0, sizeof *node->value * node->rows);
    rbc_node_values(node, values);
    for (int i = 0; i < node->rows; i++)
        r->by_row[i] = problem->scale[i] * problem->need[i];
    for (int j = 0; j < problem->columns; j++)
        if (values[j] != 0)
            add_column(r, j, -values[j]);
    rbc_lu_ftran(r->search, node->lu, r->by_row, node->value);
    node->objective = rbc_dot(problem->price, values, problem->stride);
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= 0)
            node->objective += problem->price[node->basic[i]] * node->value[i];
    r->search->work += 2 * (problem->columns + node->rows);
}

/* Subtracts `inverse_row` times each variable's column from `by_variable`, and writes the result
 * for the nonbasics to `row`, oriented as they are. */
RBC_VECTORISED static void price(rbc_revised *r)
{
    const rbc_node *node = r->node;
    const rbc_problem *problem = node->problem;
    double *restrict sums = r->by_variable;
    for (int i = 0; i < node->rows; i++) {
        bool counts = fabs(r->inverse_row[i]) > NEGLIGIBLE;
        sums[~i] = counts ? r->inverse_row[i] : 0;
        if (!counts)
            continue;
        double factor = r->inverse_row[i] * problem->scale[i];
        rbc_row row = problem->sparse[i];
        for (int e = 0; e < row.length; e++)
            sums[row.column[e]] -= factor * row.entry[e];
        r->search->work += 4 + row.length * 2 / 3;
    }
    rbc_gather(r->row, sums, node->nonbasic, node->width);
    for (int k = 0; k < node->stride; k += RBC_LANES)
        RBC_AT(r->row + k) *= RBC_AT(node->direction + k);
    r->search->work += node->rows + node->width / 2 + problem->columns / 8;
}

static void compute_reduced_costs(rbc_revised *r)
{
    rbc_node *node = r->node;
    rbc_node_perturbed_prices(node, r->by_variable);
    for (int i = 0; i < node->rows; i++)
        r->by_position[i] = node->basic[i] >= 0 ? r->by_variable[node->basic[i]] : 0;
    rbc_lu_btran(r->search, node->lu, r->by_position, r->inverse_row);
    price(r);
    for (int k = 0; k < node->stride; k++)
        node->reduced[k] = rbc_max(r->row[k], 0);
}

bool rbc_revised_begin(rbc_revised *r, rbc_search *search, rbc_node *node)
{
    if (!rbc_node_factorise(search, node) || !allocate(r, search, node))
        return false;
    compute_values(r);
    return true;
}

bool rbc_revised_refactorise(rbc_revised *r)
{
    rbc_node *node = r->node;
    rbc_arena_release(&r->search->arena, r->start);
    if (!rbc_lu_factorise(r->search, node->columns, node->basic, node->rows, node->lu))
        return false;
    compute_values(r);
    compute_reduced_costs(r);
    return true;
}

const double *rbc_revised_row(rbc_revised *r, int row)
{
    clear(r, r->by_position);
    r->by_position[row] = 1;
    rbc_lu_btran(r->search, r->node->lu, r->by_position, r->inverse_row);
    memset(r->by_variable, 0, sizeof *r->by_variable * r->node->problem->stride);
    price(r);
    return r->row;
}

const double *rbc_node_compute_row(rbc_search *search, const rbc_node *node, int row)
{
    rbc_arena_mark mark = search->scratch.at;
    rbc_node unchanged = *node;
    rbc_revised r;
    const double *entries = NULL;
    if (node->lu->factors && allocate(&r, search, &unchanged))
        entries = RBC_COPY(&search->arena, rbc_revised_row(&r, row), node->stride);
    rbc_search_release_scratch(search, mark);
    return entries;
}

bool rbc_revised_column(rbc_revised *r, int row, int k)
{
    const rbc_node *node = r->node;
    clear(r, r->by_row);
    add_column(r, node->nonbasic[k], 1);
    rbc_lu_ftran(r->search, node->lu, r->by_row, r->column);
    double pivot = -node->direction[k] * r->column[row];
    return fabs(pivot - r->row[k]) <= AGREEMENT * fabs(pivot) ||
           (node->lu->updates == 0 && pivot * r->row[k] > 0);
}

void rbc_revised_flip(rbc_revised *r, const int *flips, int count)
{
    rbc_node *node = r->node;
    if (count == 0)
        return;
    clear(r, r->by_row);
    for (const int *k = flips; k < flips + count; k++) {
        add_column(r, node->nonbasic[*k], -node->direction[*k] * node->range[*k]);
        r->row[*k] = -r->row[*k];
    }
    rbc_lu_ftran(r->search, node->lu, r->by_row, r->by_position);
    for (int i = 0; i < node->rows; i++)
        node->value[i] += r->by_position[i];
}

/* The weights are those of dual steepest edge (Forrest and Goldfarb, 1992). */
RBC_VECTORISED bool rbc_revised_pivot(rbc_revised *r, int row, int k, double distance)
{
    rbc_node *node = r->node;
    double weight = rbc_dot(r->inverse_row, r->inverse_row, rbc_padded(node->rows));
    rbc_lu_ftran(r->search, node->lu, r->inverse_row, r->by_position);
    double inverse = 1 / r->column[row];
    double move = node->direction[k] * distance;
    for (int i = 0; i < node->rows; i++) {
        double ratio = r->column[i] * inverse;
        node->value[i] -= move * r->column[i];
        node->weight[i] = rbc_max(
            node->weight[i] + ratio * (ratio * weight - 2 * r->by_position[i]), LEAST_WEIGHT);
    }
    node->weight[row] = rbc_max(weight * inverse * inverse, LEAST_WEIGHT);
    r->search->work += node->rows + node->stride / 4;
    return rbc_lu_update(r->search, node->lu, row, r->column);
}

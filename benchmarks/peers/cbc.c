/* CBC, as its command runs it. A model can be solved only once, so each demand gets a new one. */
#include "benchmarks/harness/support.h"
#include "benchmarks/peers/peer.h"

#include <Cbc_C_Interface.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    Cbc_Model *model;
    CoinBigIndex *start; /* the matrix, by columns */
    int *row;
    double *entry;
} cbc;

static void *load(const rbc_linear *linear)
{
    cbc *c = allocate(1, sizeof *c);
    c->start = allocate(linear->column_count + 1, sizeof *c->start);
    c->row = allocate(linear->entry_count, sizeof *c->row);
    c->entry = allocate(linear->entry_count, sizeof *c->entry);
    for (size_t e = 0; e < linear->entry_count; e++)
        c->start[linear->entries[e].column]++;
    for (int32_t j = 0; j < linear->column_count; j++)
        c->start[j + 1] += c->start[j];
    for (int32_t i = linear->row_count - 1; i >= 0; i--) {
        for (size_t e = linear->rows[i].start; e < linear->rows[i].end; e++) {
            CoinBigIndex place = --c->start[linear->entries[e].column];
            c->row[place] = i;
            c->entry[place] = rbc_wide_to_double(linear->entries[e].coefficient);
        }
    }
    return c;
}

static void set_bounds(void *solver, const rbc_linear *linear)
{
    cbc *c = solver;
    if (c->model)
        Cbc_deleteModel(c->model);
    c->model = Cbc_newModel();
    Cbc_loadProblem(c->model, linear->column_count, linear->row_count, c->start, c->row, c->entry,
                    NULL, NULL, NULL, NULL, NULL);
    for (int32_t j = 0; j < linear->column_count; j++) {
        const rbc_linear_column *column = &linear->columns[j];
        Cbc_setObjCoeff(c->model, j, rbc_wide_to_double(column->cost));
        Cbc_setColLower(c->model, j, (double)column->lower);
        Cbc_setColUpper(c->model, j,
                        column->upper == RBC_UNLIMITED ? DBL_MAX : (double)column->upper);
        if (!column->is_level)
            Cbc_setInteger(c->model, j);
    }
    for (int32_t i = 0; i < linear->row_count; i++) {
        double bound = rbc_wide_to_double(linear->rows[i].bound);
        Cbc_setRowLower(c->model, i, bound);
        Cbc_setRowUpper(c->model, i, linear->rows[i].equality ? bound : DBL_MAX);
    }
    Cbc_setLogLevel(c->model, 0);
    Cbc_setParameter(c->model, "log", "0");
    Cbc_setParameter(c->model, "slog", "0");
}

static rbc_outcome solve(void *solver, stopwatch *watch, int32_t components, int64_t *counts)
{
    const cbc *c = solver;
    Cbc_setParameter(c->model, "timeMode", watch->cpu ? "cpu" : "elapsed");
    Cbc_setParameter(c->model, "seconds", format_text("%f", watch->limit));
    Cbc_solve(c->model);
    /* It calls a problem infeasible if the limit ends its preprocessing. */
    if (Cbc_isProvenInfeasible(c->model) && stopwatch_read(watch) < watch->limit)
        return RBC_INFEASIBLE;
    /* An LP never reaches the search, which is what keeps a best solution. */
    if (Cbc_getNumIntegers(c->model) == 0)
        return Cbc_isInitialSolveProvenOptimal(c->model) ? RBC_OPTIMAL : RBC_UNKNOWN;
    const double *values = Cbc_bestSolution(c->model);
    if (!values)
        return RBC_UNKNOWN;
    for (int32_t j = 0; j < components; j++)
        counts[j] = llround(values[j]);
    return Cbc_isProvenOptimal(c->model) ? RBC_OPTIMAL : RBC_FEASIBLE;
}

static void destroy(void *solver)
{
    cbc *c = solver;
    if (c->model)
        Cbc_deleteModel(c->model);
    free(c->start);
    free(c->row);
    free(c->entry);
    free(c);
}

const peer cbc_peer = {"cbc", load, set_bounds, solve, destroy, NULL};

#include "benchmarks/harness/support.h"
#include "benchmarks/peers/peer.h"

/* Its header declares a static function that it never defines. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include <interfaces/highs_c_api.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    void *highs;
    double *values; /* one per column */
} highs;

static void expect(HighsInt status)
{
    if (status == kHighsStatusError)
        die("a call to HiGHS failed");
}

static void *load(const rbc_linear *linear)
{
    highs *h = allocate(1, sizeof *h);
    h->highs = Highs_create();
    h->values = allocate(linear->column_count, sizeof *h->values);
    expect(Highs_setBoolOptionValue(h->highs, "output_flag", false));
    expect(Highs_setIntOptionValue(h->highs, "threads", 1));
    expect(Highs_setDoubleOptionValue(h->highs, "mip_rel_gap", 0));
    expect(Highs_setDoubleOptionValue(h->highs, "large_matrix_value", 1e40));
    for (int32_t j = 0; j < linear->column_count; j++) {
        double cost = rbc_wide_to_double(linear->columns[j].cost);
        expect(Highs_addCol(h->highs, cost, 0, INFINITY, 0, NULL, NULL));
        if (!linear->columns[j].is_level)
            expect(Highs_changeColIntegrality(h->highs, j, kHighsVarTypeInteger));
    }
    HighsInt *columns = allocate(linear->column_count, sizeof *columns);
    for (int32_t i = 0; i < linear->row_count; i++) {
        HighsInt length = 0;
        for (size_t e = linear->rows[i].start; e < linear->rows[i].end; e++) {
            columns[length] = linear->entries[e].column;
            h->values[length++] = rbc_wide_to_double(linear->entries[e].coefficient);
        }
        expect(Highs_addRow(h->highs, 0, INFINITY, length, columns, h->values));
    }
    free(columns);
    return h;
}

static void set_bounds(void *solver, const rbc_linear *linear)
{
    highs *h = solver;
    for (int32_t j = 0; j < linear->column_count; j++) {
        const rbc_linear_column *column = &linear->columns[j];
        double upper = column->upper == RBC_UNLIMITED ? INFINITY : (double)column->upper;
        expect(Highs_changeColBounds(h->highs, j, (double)column->lower, upper));
    }
    for (int32_t i = 0; i < linear->row_count; i++) {
        double bound = rbc_wide_to_double(linear->rows[i].bound);
        expect(
            Highs_changeRowBounds(h->highs, i, bound, linear->rows[i].equality ? bound : INFINITY));
    }
    expect(Highs_zeroAllClocks(h->highs)); /* or the time limit would be for all demands together */
}

static void watch_search(int kind, const char *message, const HighsCallbackDataOut *state,
                         HighsCallbackDataIn *reply, void *watch)
{
    (void)kind, (void)message, (void)state;
    reply->user_interrupt = stopwatch_out_of_cpu(watch);
}

static rbc_outcome solve(void *solver, stopwatch *watch, int32_t components, int64_t *counts)
{
    highs *h = solver;
    expect(Highs_setDoubleOptionValue(h->highs, "time_limit", stopwatch_wall_limit(watch)));
    if (watch->cpu) {
        expect(Highs_setCallback(h->highs, watch_search, watch));
        expect(Highs_startCallback(h->highs, kHighsCallbackMipInterrupt));
    }
    if (Highs_run(h->highs) == kHighsStatusError)
        return RBC_UNKNOWN;
    HighsInt status = Highs_getModelStatus(h->highs), point;
    if (status == kHighsModelStatusInfeasible || status == kHighsModelStatusUnboundedOrInfeasible)
        return RBC_INFEASIBLE;
    expect(Highs_getIntInfoValue(h->highs, "primal_solution_status", &point));
    if (point != kHighsSolutionStatusFeasible)
        return RBC_UNKNOWN;
    expect(Highs_getSolution(h->highs, h->values, NULL, NULL, NULL));
    for (int32_t j = 0; j < components; j++)
        counts[j] = llround(h->values[j]);
    return status == kHighsModelStatusOptimal ? RBC_OPTIMAL : RBC_FEASIBLE;
}

static void destroy(void *solver)
{
    highs *h = solver;
    Highs_destroy(h->highs);
    free(h->values);
    free(h);
}

static void set_target(void *solver, double cost)
{
    const highs *h = solver;
    expect(Highs_setDoubleOptionValue(h->highs, "objective_target", cost));
}

const peer highs_peer = {"highs", load, set_bounds, solve, destroy, set_target};

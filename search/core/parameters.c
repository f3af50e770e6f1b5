#include "search/core/parameters.h"

#include <math.h>
#include <string.h>

enum { REMEMBERED_DEMANDS = 128 };

const rbc_parameter_values rbc_parameter_table[RBC_PARAMETERS] = {
    [RBC_ENUMERATION_WORK] = {3, {1e6F, 4e4F, 2e5F}},
    [RBC_GOMORY_CUTS] = {2, {1, 0}},
    [RBC_MARGIN_POWER] = {4, {0.3F, 0, 0.6F, 0.9F}},
    [RBC_FOLLOW_ROWS] = {4, {0, 1, 2, 4}},
    [RBC_FIRST_MARGIN] = {6, {0.9F, 0.6F, 0.8F, 1, 1.15F, 1.5F}},
    [RBC_ROOT_SHARE] = {4, {0.07F, 0, 0.03F, 0.18F}},
    [RBC_MOST_PARALLEL] = {2, {0.95F, 0.5F}},
    [RBC_PRICE_WEIGHT] = {3, {1, 0, 2}},
    [RBC_ROW_CUTS] = {2, {1, 0}},
    [RBC_LEAST_DEPTH] = {2, {1e-5F, 0.02F}},
    [RBC_GROWTH] = {4, {1.4F, 1.15F, 1.25F, 1.8F}},
    [RBC_RECUT_AFTER] = {4, {40, 150, 600, 1e4F}},
    [RBC_HISTORY] = {3, {1, 0.25F, 4}},
    [RBC_DOMINANCE] = {2, {1, 0}},
    [RBC_EXCHANGE] = {2, {1, 0}},
    [RBC_CUTS_PER_ROUND] = {3, {50, 4, 10}},
    [RBC_LEAST_ROUNDS] = {3, {1, 0, 3}},
    [RBC_ALWAYS_UP] = {2, {1, 0}},
};

const rbc_thresholds rbc_default_thresholds = {
    .tableau_entries = 1 << 19,
    .warm_entries = 5000,
    .copying_bytes = 48 << 20,
    .totals = 30,
    .supply_cuts = 3000,
    .parts = 30000,
    .heuristics = 5000000,
    .threads = 3000000,
};

void rbc_tuning_start(rbc_tuning *tuning, const rbc_model *model, int32_t columns)
{
    for (int s = 0; s < RBC_PARAMETERS; s++)
        tuning->parameters[s] = rbc_parameter_table[s].values[0];
    if (model->max_kinds < model->components)
        tuning->parameters[RBC_FOLLOW_ROWS] = 2;
    /* Half a demand's worth of hope, so that strengthening gets measured. */
    tuning->measured = (rbc_measurements){.closed = {.mean = 1, .samples = 0.5}};
    tuning->usual = (rbc_averages){0};
    memset(tuning->pseudocosts, 0, sizeof *tuning->pseudocosts * columns);
}

/* Keeps the logarithm of a sample finite, and the sample within a float. */
static float tame(double sample)
{
    return (float)fmin(fmax(sample, 1), 1e30);
}

static void move_average(float *average, double sample, float count)
{
    *average = *average > 0 ? *average * powf(tame(sample) / *average, 1 / count) : tame(sample);
}

void rbc_tuning_remember(rbc_tuning *tuning, double margin, double rounding, double work)
{
    rbc_averages *usual = &tuning->usual;
    if (usual->demands < REMEMBERED_DEMANDS)
        usual->demands++;
    move_average(&usual->margin, margin, usual->demands);
    move_average(&usual->rounding, rounding, usual->demands);
    move_average(&usual->work, work, usual->demands);
}

double rbc_tuning_first_margin(const rbc_tuning *tuning, double rounding)
{
    const rbc_averages *usual = &tuning->usual;
    return (double)usual->margin * tuning->parameters[RBC_FIRST_MARGIN] *
           powf(tame(rounding) / tame(usual->rounding), tuning->parameters[RBC_MARGIN_POWER]);
}

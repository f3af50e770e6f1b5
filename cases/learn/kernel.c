#include "cases/learn/kernel.h"

#include "cases/neighbours/index.h"
#include "rbc/base/simd.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t MOST_WEIGHTS = (size_t)1 << 28;

rbc_status rbc_machine_init(rbc_machine *machine, const rbc_training *training,
                            const rbc_learning *settings, int outputs, rbc_error *err)
{
    size_t count = training->count;
    size_t dimensions = training->dimensions;
    *machine = (rbc_machine){.training = training, .settings = settings, .outputs = outputs};
    if (count * outputs > MOST_WEIGHTS)
        return rbc_fail(
            err, RBC_ERR_RANGE,
            "%zu examples of %d labels are too many for %s; cblr and forest can take them", count,
            training->space.labels, settings->learner->name);
    machine->columns = malloc(count * dimensions * sizeof *machine->columns);
    machine->weights = calloc(count * outputs, sizeof *machine->weights);
    machine->biases = calloc(outputs, sizeof *machine->biases);
    if (!machine->columns || !machine->weights || !machine->biases)
        return rbc_no_memory(err);
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < dimensions; d++)
            machine->columns[d * count + i] = training->points[i * dimensions + d];
    return RBC_OK;
}

void rbc_machine_clear(rbc_machine *machine)
{
    free(machine->columns);
    free(machine->weights);
    free(machine->biases);
}

RBC_VECTORISED static void fill_row(const rbc_machine *machine, const float *point,
                                    float *restrict row)
{
    size_t count = machine->training->count;
    bool linear = machine->settings->kernel == RBC_KERNEL_LINEAR;
    memset(row, 0, count * sizeof *row);
    int dimensions = machine->training->dimensions,
        numeric = dimensions - machine->training->categories;
    float match = linear ? 1 : 0, mismatch = linear ? 0 : RBC_MISMATCH;
    for (int d = numeric; d < dimensions; d++)
        for (size_t i = 0; i < count; i++)
            row[i] += machine->columns[d * count + i] == point[d] ? match : mismatch;
    for (int d = 0; d < numeric; d++) {
        const float *column = &machine->columns[d * count];
        float x = point[d];
        for (size_t i = 0; i < count; i++)
            row[i] += linear ? column[i] * x : (column[i] - x) * (column[i] - x);
    }
    double gamma = machine->settings->gamma;
    for (size_t i = 0; !linear && i < count; i++) {
        double exponent = gamma * row[i];
        row[i] = exponent < 80 ? expf((float)-exponent) : 0; /* denormal numbers are slow */
    }
}

void rbc_kernel_row(const rbc_machine *machine, int example, float *row)
{
    fill_row(machine, &machine->training->points[(size_t)example * machine->training->dimensions],
             row);
}

RBC_VECTORISED static void sum_outputs(const rbc_machine *machine, const float *row,
                                       double *restrict outputs)
{
    size_t width = machine->outputs;
    int count = machine->training->count;
    memcpy(outputs, machine->biases, width * sizeof *outputs);
    int i = 0;
    for (; i + 4 <= count; i += 4) { /* four at a time saves loads and stores of the outputs */
        const double *w = &machine->weights[i * width];
        for (size_t o = 0; o < width; o++)
            outputs[o] += row[i] * w[o] + row[i + 1] * w[width + o] +
                          row[i + 2] * w[2 * width + o] + row[i + 3] * w[3 * width + o];
    }
    for (; i < count; i++)
        for (size_t o = 0; o < width; o++)
            outputs[o] += row[i] * machine->weights[i * width + o];
}

rbc_status rbc_machine_predict(const rbc_machine *machine, const rbc_queries *queries,
                               rbc_output_reader *read, const void *context, rbc_error *err)
{
    size_t slots = rbc_label_slots(machine->training->space);
    size_t dimensions = machine->training->dimensions;
    float *row = malloc(machine->training->count * sizeof *row);
    double *outputs = malloc(machine->outputs * sizeof *outputs);
    bool ready = row && outputs;
    for (int i = 0; ready && i < queries->count; i++) {
        fill_row(machine, &queries->points[i * dimensions], row);
        sum_outputs(machine, row, outputs);
        double doubt = read(context, outputs, &queries->scores[i * slots]);
        if (queries->doubts)
            queries->doubts[i] = doubt;
    }
    free(row);
    free(outputs);
    return ready ? RBC_OK : rbc_no_memory(err);
}

#include "engine/library/embedding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this many, resources share coordinates, which bounds the memory that a case takes. */
enum { MOST_AXES = 512 };

static const double size_weight = 0.3;
static const double farthest = 1e15; /* so that squared distances stay within single precision */

rbc_status rbc_embedding_open(rbc_embedding *embedding, const rbc_catalog *catalog,
                              const double *typical, rbc_distance distance, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    *embedding = (rbc_embedding){
        .resources = model->resources,
        .dimensions = (model->resources < MOST_AXES ? model->resources : MOST_AXES) + 1,
        .is_plain = distance == RBC_DISTANCE_EUCLIDEAN,
        .weight = calloc(model->resources + 1, sizeof *embedding->weight),
        .floor = calloc(model->resources + 1, sizeof *embedding->floor),
    };
    if (!embedding->weight || !embedding->floor)
        return rbc_no_memory(err);
    double *largest = embedding->weight;
    for (int32_t e = 0; e < model->start[model->components]; e++) {
        int32_t i = model->resource[e];
        largest[i] = fmax(largest[i], fabs(rbc_wide_to_double(model->amount[e])));
        if (model->amount[e] < 0)
            embedding->floor[i] = -INFINITY;
    }
    for (int32_t i = 0; i < model->resources; i++) {
        embedding->weight[i] = 1 / fmax(typical[i] > 0 ? typical[i] : largest[i], 1);
        if (embedding->is_plain) {
            embedding->weight[i] = rbc_number_to_double(catalog->resource_units[i]);
            embedding->floor[i] = -INFINITY;
        }
    }
    return RBC_OK;
}

void rbc_embedding_close(rbc_embedding *embedding)
{
    free(embedding->weight);
    free(embedding->floor);
    *embedding = (rbc_embedding){0};
}

static double weighed(const rbc_embedding *embedding, const double *need, int32_t i)
{
    return (need[i] > embedding->floor[i] ? need[i] : embedding->floor[i]) * embedding->weight[i];
}

double rbc_embedding_place(const rbc_embedding *embedding, const double *need, float *point)
{
    double squares = 0x1p-40;
    for (int32_t i = 0; i < embedding->resources; i++)
        squares += weighed(embedding, need, i) * weighed(embedding, need, i);
    double size = sqrt(squares), shrink = embedding->is_plain ? 1 : 1 / size;
    memset(point, 0, embedding->dimensions * sizeof *point);
    for (int32_t i = 0; i < embedding->resources; i++)
        point[i % MOST_AXES] +=
            (float)fmax(-farthest, fmin(weighed(embedding, need, i) * shrink, farthest));
    if (!embedding->is_plain)
        point[embedding->dimensions - 1] = (float)(size_weight * log(size));
    return size;
}

#include "engine/library/embedding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this many, resources share coordinates, which bounds the memory that a case takes. */
enum { MOST_AXES = 512 };

static const double size_weight = 0.3;

rbc_status rbc_likeness_open(rbc_likeness *likeness, const rbc_catalog *catalog,
                             const double *typical, bool as_published, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    *likeness = (rbc_likeness){
        .resources = model->resources,
        .dimensions = (model->resources < MOST_AXES ? model->resources : MOST_AXES) + 1,
        .as_published = as_published,
        .weight = calloc(model->resources + 1, sizeof *likeness->weight),
        .floor = calloc(model->resources + 1, sizeof *likeness->floor),
    };
    if (!likeness->weight || !likeness->floor)
        return rbc_no_memory(err);
    double *largest = likeness->weight;
    for (int32_t e = 0; e < model->start[model->components]; e++) {
        int32_t i = model->resource[e];
        largest[i] = fmax(largest[i], fabs(rbc_wide_to_double(model->amount[e])));
        if (model->amount[e] < 0)
            likeness->floor[i] = -INFINITY;
    }
    for (int32_t i = 0; i < model->resources; i++) {
        likeness->weight[i] = 1 / fmax(typical[i] > 0 ? typical[i] : largest[i], 1);
        if (as_published) {
            likeness->weight[i] = rbc_number_to_double(catalog->resource_units[i]);
            likeness->floor[i] = -INFINITY;
        }
    }
    return RBC_OK;
}

void rbc_likeness_close(rbc_likeness *likeness)
{
    free(likeness->weight);
    free(likeness->floor);
    *likeness = (rbc_likeness){0};
}

static double weighed(const rbc_likeness *likeness, const double *need, int32_t i)
{
    return (need[i] > likeness->floor[i] ? need[i] : likeness->floor[i]) * likeness->weight[i];
}

double rbc_likeness_place(const rbc_likeness *likeness, const double *need, float *point)
{
    double squares = 0x1p-40;
    for (int32_t i = 0; i < likeness->resources; i++)
        squares += weighed(likeness, need, i) * weighed(likeness, need, i);
    double size = sqrt(squares), shrink = likeness->as_published ? 1 : 1 / size;
    memset(point, 0, likeness->dimensions * sizeof *point);
    for (int32_t i = 0; i < likeness->resources; i++)
        point[i % MOST_AXES] += (float)(weighed(likeness, need, i) * shrink);
    if (!likeness->as_published)
        point[likeness->dimensions - 1] = (float)(size_weight * log(size));
    return size;
}

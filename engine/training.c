#include "engine/training.h"

#include <stdlib.h>

#define KIND "exact habits"

enum { VERSION = 1 };

static rbc_status train(rbc_exact *exact, const rbc_demand_list *demands, int32_t count,
                        const rbc_limits *limits, rbc_error *err)
{
    size_t resources = demands->items[0]->catalog->model.resources;
    rbc_wide *needs = calloc(count * resources + 1, sizeof *needs);
    rbc_status status = needs ? RBC_OK : rbc_no_memory(err);
    for (int32_t d = 0; d < count && status == RBC_OK; d++)
        status = rbc_demand_scale(demands->items[d], needs + d * resources, err);
    if (status == RBC_OK)
        status = rbc_exact_train(exact, needs, count, limits, err);
    free(needs);
    return status;
}

rbc_status rbc_training_record(rbc_recorder *recorder, const rbc_demand_list *demands, size_t count,
                               const rbc_limits *limits, rbc_error *err)
{
    if (count < RBC_LEAST_TRAINING)
        return RBC_OK;
    rbc_exact *exact = NULL;
    void *data = NULL;
    rbc_blob blob = {.kind = KIND, .version = VERSION, .edition = recorder->edition};
    rbc_status status = rbc_exact_create(&recorder->catalog->model, &exact, err);
    if (status == RBC_OK)
        status = train(exact, demands,
                       count < RBC_MOST_TRAINING ? (int32_t)count : RBC_MOST_TRAINING, limits, err);
    if (status == RBC_OK)
        status = rbc_exact_export(exact, &data, &blob.size, err);
    blob.data = data;
    if (status == RBC_OK && !rbc_limits_reached(limits))
        status = rbc_casebook_add_blob(&recorder->book, &blob, err);
    free(data);
    rbc_exact_destroy(exact);
    return status;
}

void rbc_training_recall(const rbc_casebook *book, uint64_t edition, rbc_exact *exact)
{
    const rbc_blob *blob = rbc_casebook_find_blob(book, KIND, VERSION, edition);
    if (blob)
        rbc_exact_import(exact, blob->data, blob->size);
}

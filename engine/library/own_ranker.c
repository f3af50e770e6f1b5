#include "engine/library/own_ranker.h"

#include "rbc/base/environment.h"

#include <stdlib.h>

void rbc_own_ranker_clear(rbc_own_ranker *ranker)
{
    free(ranker->remaining);
    free(ranker->ranked);
    free(ranker->is_listed);
    *ranker = (rbc_own_ranker){0};
}

static size_t call(const rbc_own_ranker *ranker)
{
    RBC_HOST_ENVIRONMENT;
    return ranker->callback.rank(ranker->callback.context, ranker->remaining, ranker->ranked);
}

static int32_t rank(void *context, const rbc_wide *remaining, int32_t *order)
{
    rbc_own_ranker *ranker = context;
    const rbc_catalog *catalog = ranker->catalog;
    size_t components = catalog->model.components;
    if (ranker->library.order) /* for the sake of its forecast */
        ranker->library.order(ranker->library.context, remaining, order);
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        rbc_number unit = catalog->resource_units[i];
        ranker->remaining[i] = rbc_wide_to_double(remaining[i]) *
                               rbc_wide_to_double(unit.numerator) /
                               rbc_wide_to_double(unit.denominator);
    }
    size_t ranked = call(ranker);
    int32_t count = 0;
    for (size_t k = 0; k < ranked && k < components; k++) {
        size_t j = ranker->ranked[k];
        if (j < components && !ranker->is_listed[j]) {
            ranker->is_listed[j] = true;
            order[count++] = (int32_t)j;
        }
    }
    for (int32_t k = 0; k < count; k++)
        ranker->is_listed[order[k]] = false;
    return count;
}

static int32_t precedents(void *context, const rbc_wide *need, int32_t wanted,
                          rbc_precedent *nearest)
{
    const rbc_advice *library = &((rbc_own_ranker *)context)->library;
    return library->precedents ? library->precedents(library->context, need, wanted, nearest) : 0;
}

static rbc_forecast forecast(void *context)
{
    const rbc_advice *library = &((rbc_own_ranker *)context)->library;
    return library->order && library->forecast ? library->forecast(library->context)
                                               : (rbc_forecast){0};
}

rbc_status rbc_own_ranker_advise(rbc_own_ranker *ranker, const rbc_catalog *catalog,
                                 rbc_ranker_callback callback, rbc_advice *advice, rbc_error *err)
{
    if (!callback.rank)
        return RBC_OK;
    if (!ranker->catalog) {
        rbc_own_ranker_clear(ranker);
        ranker->remaining = calloc(catalog->model.resources + 1, sizeof *ranker->remaining);
        ranker->ranked = calloc(catalog->model.components + 1, sizeof *ranker->ranked);
        ranker->is_listed = calloc(catalog->model.components + 1, sizeof *ranker->is_listed);
        if (!ranker->remaining || !ranker->ranked || !ranker->is_listed)
            return rbc_no_memory(err);
        ranker->catalog = catalog;
    }
    ranker->callback = callback;
    ranker->library = *advice;
    *advice = (rbc_advice){rank, precedents, ranker, advice->start, .forecast = forecast};
    return RBC_OK;
}

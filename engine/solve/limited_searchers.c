#include "engine/solve/limited_searchers.h"

#include <stdlib.h>

typedef struct rbc_limited_searcher {
    rbc_limited_model copy;
    rbc_searcher searcher;
} limited_searcher;

static void destroy(limited_searcher *limited)
{
    if (!limited)
        return;
    rbc_searcher_clear(&limited->searcher);
    rbc_limited_model_clear(&limited->copy);
    free(limited);
}

static rbc_status replace(limited_searcher **place, const rbc_model *base, const rbc_demand *demand,
                          rbc_error *err)
{
    destroy(*place);
    *place = NULL;
    limited_searcher *limited = calloc(1, sizeof *limited);
    if (!limited || rbc_limited_model_init(&limited->copy, base, demand, err) != RBC_OK) {
        free(limited);
        return rbc_no_memory(err);
    }
    limited->searcher.model = &limited->copy.model;
    *place = limited;
    return RBC_OK;
}

static bool serves(const limited_searcher *limited, const rbc_demand *demand)
{
    return limited && rbc_limited_model_serves(&limited->copy, demand);
}

rbc_status rbc_searcher_for(rbc_limited_searchers *kept, rbc_searcher *plain,
                            const rbc_demand *demand, rbc_searcher **out, rbc_error *err)
{
    *out = plain;
    if (demand->limit_count == 0)
        return RBC_OK;
    int place = 0;
    while (place + 1 < RBC_KEPT_SEARCHERS && !serves(kept->recent[place], demand))
        place++;
    if (!serves(kept->recent[place], demand)) {
        rbc_status status = replace(&kept->recent[place], plain->model, demand, err);
        if (status != RBC_OK)
            return status;
    }
    limited_searcher *chosen = kept->recent[place];
    for (; place > 0; place--)
        kept->recent[place] = kept->recent[place - 1];
    kept->recent[0] = chosen;
    chosen->searcher.method = plain->method;
    *out = &chosen->searcher;
    return RBC_OK;
}

void rbc_limited_searchers_clear(rbc_limited_searchers *kept)
{
    for (int place = 0; place < RBC_KEPT_SEARCHERS; place++)
        destroy(kept->recent[place]);
    *kept = (rbc_limited_searchers){0};
}

#include "engine/experiments/folds.h"

#include "engine/library/library_build.h"
#include "rbc/base/random.h"

#include <stdlib.h>

void rbc_folds_draw(int *folds, int64_t demands, int fold_count, uint64_t seed)
{
    rbc_random random = {seed};
    for (int64_t d = 0; d < demands; d++) {
        int64_t other = rbc_random_between(&random, 0, d);
        folds[d] = folds[other];
        folds[other] = (int)(d % fold_count);
    }
}

rbc_status rbc_folds_build(const rbc_curve_plan *plan, const int *folds, int held_out,
                           uint64_t seed, rbc_casebase *base, rbc_error *err)
{
    rbc_demand_list borrowed = {.items = calloc(plan->demands->count + 1, sizeof(rbc_demand *))};
    if (!borrowed.items)
        return rbc_no_memory(err);
    for (size_t d = 0; d < plan->demands->count; d++)
        if (folds[d] != held_out)
            borrowed.items[borrowed.count++] = plan->demands->items[d];
    rbc_build_options options = {
        .memory = base,
        .wanted = borrowed.count,
        .threads = plan->threads,
        .study = {.seconds = -1,
                  .seed = seed,
                  .what_if = plan->what_if,
                  .cancelled = rbc_watch_is_stopped,
                  .context = plan->watch},
    };
    rbc_build_report report;
    rbc_status status = rbc_library_build(plan->catalog, &borrowed, &options, &report, err);
    free(borrowed.items);
    return status;
}

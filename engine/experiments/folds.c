#include "engine/experiments/folds.h"

#include "engine/library/library_build.h"
#include "rbc/base/random.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void rbc_folds_draw(int *folds, int64_t demands, int fold_count, uint64_t seed)
{
    rbc_random random = {seed};
    for (int64_t d = 0; d < demands; d++) {
        int64_t other = rbc_random_between(&random, 0, d);
        folds[d] = folds[other];
        folds[other] = (int)(d % fold_count);
    }
}

static rbc_status build(const rbc_curve_plan *plan, rbc_demand_list *pool, uint64_t seed,
                        rbc_casebase *base, rbc_error *err)
{
    char path[PATH_MAX];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/rbc-fold-XXXXXX", folder ? folder : "/tmp");
    int file = mkstemp(path);
    if (file < 0)
        return rbc_fail(err, RBC_ERR_IO, "%s: %s", path, strerror(errno));
    close(file);
    rbc_build_options options = {
        .path = path,
        .wanted = pool->count,
        .threads = plan->threads,
        .study = {.seconds = -1, .seed = seed, .cancelled = plan->cancelled},
    };
    rbc_build_report report;
    rbc_status status = rbc_library_build(plan->catalog, pool, &options, &report, err);
    if (status == RBC_OK)
        status = rbc_casefile_read(path, true, base, err);
    unlink(path);
    return status;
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
    rbc_status status = build(plan, &borrowed, seed, base, err);
    free(borrowed.items);
    return status;
}

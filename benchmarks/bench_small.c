/* The paper's 5 by 5 problems: one at a time, and a file of a million from end to end. */
#include "benchmarks/harness/ratios.h"

#include <math.h>

enum { CATALOGS = 10, BATCH = 1000000 };

static workload generate(const plan *p, int number)
{
    const char *name = format_text("5x5-%d", number + 1), *path = scratch_path("problem.json");
    unsigned long long seed = p->seed * CATALOGS + number;
    run_rbc(path, "generate", "--demands", format_text("%d", p->demands), "--seed",
            format_text("%llu", seed));
    return workload_load(name, path, NULL);
}

/* The batch repeats the contest's demands, so a peer's time for it follows from theirs. */
static double fastest_peer_on_batch(const contest *c)
{
    double fastest = INFINITY;
    for (const entrant *e = c->entrants; e < c->entrants + c->count; e++) {
        double total = 0;
        for (int d = 0; d < c->demands; d++)
            total += counted_seconds(c, e->attempts[d]);
        if (!e->ours)
            fastest = fmin(fastest, total / c->demands * BATCH);
    }
    return fastest;
}

int main(int argc, char **argv)
{
    plan p = read_plan(
        argc, argv, (plan){.demands = 1000, .limit = 1, .solvers = "rbc,glpk,glpk-pc,glpk-cuts"});
    ratio_table table = {0};
    double ours = 0, theirs = 0;
    for (int number = 0; number < CATALOGS; number++) {
        workload load = generate(&p, number);
        contest c = contest_hold(&p, &load);
        add_ratio_row(&table, &c);
        theirs += fastest_peer_on_batch(&c) / CATALOGS;
        ours += run_rbc(scratch_path("output"), "solve", load.catalog_path,
                        workload_write(&load, 0, load.count, BATCH), "--threads", "1", "--format",
                        "json")
                    .seconds /
                CATALOGS;
        contest_free(&c);
        workload_free(&load);
    }
    finish_ratios(&table);
    printf("A million demands, mean of the catalogues: %.2f s from CSV to JSON on one thread\n",
           ours);
    if (isfinite(theirs))
        printf("The fastest peer's solving alone, scaled up: %.1f s, ratio %.1f\n", theirs,
               theirs / ours);
    return 0;
}

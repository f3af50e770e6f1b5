/* A batch on one thread and on two, from end to end. */
#include "benchmarks/harness/contest.h"
#include "benchmarks/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SECONDS = 4 };

/* Time-outs would take as long on any machine and end at any cost, so the batch leaves out what
 * comes near the limit. Returns how many demands are kept, at the front. */
static int keep_quick_demands(workload *load, const contest *c, double *seconds)
{
    int kept = 0;
    for (int d = 0; d < c->demands; d++) {
        attempt a = c->entrants[0].attempts[d];
        if (is_proved(a) && a.seconds < c->plan->limit / 2) {
            rbc_demand *quick = load->demands[d];
            load->demands[d] = load->demands[kept];
            load->demands[kept++] = quick;
            *seconds += a.seconds;
        }
    }
    return kept;
}

/* A line of JSON holds the name, status and cost ahead of the bound. */
static bool same_costs(const char *one, const char *two)
{
    FILE *files[] = {open_file(one, "r"), open_file(two, "r")};
    char *lines[] = {NULL, NULL};
    size_t room[] = {0, 0};
    bool same = true;
    while (same && getline(&lines[0], &room[0], files[0]) > 0) {
        const char *end = strstr(lines[0], "\"bound\"");
        same = end && getline(&lines[1], &room[1], files[1]) > 0 &&
               strncmp(lines[0], lines[1], end - lines[0]) == 0;
    }
    same = same && fgetc(files[1]) == EOF;
    for (int k = 0; k < 2; k++) {
        free(lines[k]);
        close_file(files[k]);
    }
    return same;
}

static double time_batch(const workload *load, const char *batch, const char *threads)
{
    return run_rbc(scratch_path(threads), "solve", load->catalog_path, batch, "--threads", threads,
                   "--format", "json")
        .seconds;
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 200, .limit = 0.2});
    rbc_mean ratios = {0};
    printf("%-18s %9s %10s %10s %8s\n", "catalogue", "demands", "1 thread", "2 threads", "ratio");
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        contest c = contest_start(&p, &load);
        contest_run_rbc(&c);
        double seconds = 0;
        int kept = keep_quick_demands(&load, &c, &seconds);
        if (kept > 0) {
            long long rows = kept * llround(ceil(BATCH_SECONDS / seconds));
            const char *batch = workload_write(&load, 0, kept, rows);
            double one = time_batch(&load, batch, "1"), two = time_batch(&load, batch, "2");
            if (!same_costs(scratch_path("1"), scratch_path("2")))
                die("%s: two threads give other costs, or another order", load.name);
            printf("%-18s %9lld %8.2f s %8.2f s %8.2f\n", load.name, rows, one, two, one / two);
            add_logarithm(&ratios, one / two);
        }
        contest_free(&c);
        workload_free(&load);
    }
    printf("Ratio: geometric mean %.2f, with the same costs in the same order\n",
           geometric_mean(&ratios));
    return 0;
}

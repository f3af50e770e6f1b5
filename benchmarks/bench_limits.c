/* How far each method overruns its time limit, and its peak memory. */
#include "benchmarks/harness/demand_set.h"
#include "benchmarks/harness/plan.h"
#include "benchmarks/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double longest_seconds(const char *output)
{
    static const char key[] = "\"seconds\":";
    FILE *file = open_file(output, "r");
    char *line = NULL;
    double longest = 0;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        const char *found = strstr(line, key);
        if (!found)
            die("an answer does not say how long it took");
        longest = fmax(longest, strtod(found + strlen(key), NULL));
    }
    free(line);
    close_file(file);
    return longest;
}

static void measure(const plan *p, const workload *load, const char *demands, const char *method)
{
    const char *output = scratch_path("output");
    usage used = run_rbc(output, "solve", load->catalog_path, demands, "--method", method,
                         "--steps", "1000000000", "--time-limit", format_text("%g", p->limit),
                         "--threads", "1", "--format", "json");
    double overrun = longest_seconds(output) - p->limit;
    printf("%-18s %-10s %12s %8.1f\n", load->name, method,
           overrun >= 0 ? format_text("%.1f", 1000 * overrun) : "not reached", used.megabytes);
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {"exact", "guided", "cblr", "deepening", NULL};
    plan p = read_plan(argc, argv, (plan){.demands = 5, .limit = 0.5});
    printf("At most %g s each; --solvers chooses methods\n%-18s %-10s %12s %8s\n", p.limit,
           "catalogue", "method", "overrun ms", "peak MB");
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        int count = p.demands < load.count ? p.demands : load.count;
        const char *demands = workload_write(&load, 0, count, count);
        for (const char *const *method = methods; *method; method++)
            if (is_listed(p.solvers, *method))
                measure(&p, &load, demands, *method);
        workload_free(&load);
    }
    return 0;
}

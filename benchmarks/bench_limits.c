/* How far each method overruns its time limit, and its peak memory. */
#include "benchmarks/harness/demand_set.h"
#include "benchmarks/harness/plan.h"
#include "benchmarks/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

/* A command's peak memory is reported as no less than that of the process which started it, so this
 * one must never hold a catalogue. */
static void write_first_demands(const plan *p, const char *folder)
{
    pid_t child = fork();
    if (child == 0) {
        workload load = workload_from_folder(folder);
        int count = p->demands < load.count ? p->demands : load.count;
        workload_write(&load, 0, count, count);
        _exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        die("the demands of %s could not be written", folder);
}

static void measure(const plan *p, const char *folder, const char *demands, const char *method)
{
    bool counts_steps = is_listed("guided,cblr", method);
    const char *output = scratch_path("output");
    usage used =
        run_rbc(output, "solve", format_text("%s/catalog.csv", folder), demands, "--method", method,
                "--time-limit", format_text("%g", p->limit), "--threads", "1", "--format", "json",
                counts_steps ? "--steps=1000000000" : NULL);
    double overrun = longest_seconds(output) - p->limit;
    printf("%-18s %-10s %12s %8.1f\n", basename(folder), method,
           overrun >= 0 ? format_text("%.1f", 1000 * overrun) : "not reached", used.megabytes);
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {"exact", "guided", "cblr", "deepening", NULL};
    plan p = read_plan(argc, argv, (plan){.demands = 5, .limit = 0.5});
    printf("At most %g s each; --solvers chooses methods\n%-18s %-10s %12s %8s\n", p.limit,
           "catalogue", "method", "overrun ms", "peak MB");
    const char *demands = scratch_path("demands.csv");
    for (const char **folder = p.folders; *folder; folder++) {
        write_first_demands(&p, *folder);
        for (const char *const *method = methods; *method; method++)
            if (is_listed(p.solvers, *method))
                measure(&p, *folder, demands, *method);
    }
    return 0;
}

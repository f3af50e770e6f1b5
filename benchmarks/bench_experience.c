/* Proof times with a library built from the later demands, against none. */
#include "benchmarks/ratios.h"

static const char *build_library(const plan *p, const workload *load)
{
    if (load->count <= p->demands)
        die("%s has no demands left to build a library from", load->name);
    const char *library = scratch_path(format_text("%s.library", load->name));
    const char *later = workload_write(load, p->demands, load->count, load->count - p->demands);
    usage used = run_rbc(scratch_path("output"), "library", "build", load->catalog_path, later,
                         "--library", library);
    fprintf(stderr, "%s: a library from %d demands took %.1f s\n", load->name,
            load->count - p->demands, used.seconds);
    return library;
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 50, .limit = 1});
    ratio_table table = {0};
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        contest c = contest_start(&p, &load);
        contest_run_rbc(&c, "library", build_library(&p, &load));
        contest_run_rbc(&c, "none", NULL);
        contest_judge(&c);
        add_ratio_row(&table, &c);
        contest_free(&c);
        workload_free(&load);
    }
    finish_ratios(&table);
    return 0;
}

/* How many times faster rbc is than the fastest general solver. */
#include "benchmarks/harness/ratios.h"

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 30, .limit = 1});
    ratio_table table = {0};
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        contest c = contest_hold(&p, &load);
        add_ratio_row(&table, &c);
        contest_free(&c);
        workload_free(&load);
    }
    finish_ratios(&table);
    return 0;
}

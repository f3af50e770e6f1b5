#include "benchmarks/harness/ratios.h"

#include <math.h>

static void print_heading(const contest *c)
{
    printf("Geometric mean ms of %s time (and demands proved), at most %g s each\n%-18s",
           c->plan->cpu ? "processor" : "wall", c->plan->limit, "catalogue");
    for (int k = 0; k < c->count; k++)
        printf(" %16s", c->entrants[k].name);
    printf(" %8s\n", "ratio");
}

void add_ratio_row(ratio_table *table, const contest *c)
{
    if (table->rows++ == 0)
        print_heading(c);
    printf("%-18s", c->load->name);
    double fastest = INFINITY;
    for (int k = 0; k < c->count; k++) {
        double seconds = typical_seconds(c, &c->entrants[k]);
        printf(" %10.4g (%3d)", 1000 * seconds, proved_count(c, &c->entrants[k]));
        if (k > 0)
            fastest = fmin(fastest, seconds);
    }
    if (c->count > 1 && c->entrants[0].ours) {
        double ratio = fastest / typical_seconds(c, &c->entrants[0]);
        table->lowest = table->ratio.count == 0 ? ratio : fmin(table->lowest, ratio);
        add_logarithm(&table->ratio, ratio);
        printf(" %8.2f", ratio);
    }
    putchar('\n');
}

void finish_ratios(const ratio_table *table)
{
    if (table->ratio.count > 0)
        printf("Ratio: geometric mean %.2f, lowest %.2f\n", geometric_mean(&table->ratio),
               table->lowest);
}

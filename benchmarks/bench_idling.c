/* The ratio with components that may idle, against peers on the same mixed-integer program.
 *
 * Answers are also held against the expected-idle.csv beside a catalogue, which has the columns
 * name, status and cost. If any catalogue has one, those without are left out. */
#include "benchmarks/harness/ratios.h"

#include <string.h>
#include <unistd.h>

static const char *expectations_in(const char *folder)
{
    const char *path = format_text("%s/expected-idle.csv", folder);
    return access(path, R_OK) == 0 ? path : NULL;
}

/* An expected `feasible` is a known configuration, which no proof may rule out. */
static bool contradicts(const contest *c, attempt a, const char *status, const char *cost)
{
    if (strcmp(status, "infeasible") == 0)
        return has_cost(a);
    rbc_number known;
    if (rbc_number_parse(cost, &known, NULL) != RBC_OK)
        return false;
    if (!has_cost(a))
        return a.outcome == RBC_INFEASIBLE;
    int order = rbc_number_compare(rbc_catalog_price(c->load->catalog, a.cost), known);
    return order > 0 ? a.outcome == RBC_OPTIMAL : order < 0 && strcmp(status, "optimal") == 0;
}

/* Returns how many demands it checked. */
static int check_expectations(const contest *c, const char *path)
{
    FILE *file = open_file(path, "r");
    char line[400];
    int checked = 0;
    while (fgets(line, sizeof line, file)) {
        char name[200] = "", status[20] = "", cost[100] = "";
        sscanf(line, "%199[^,],%19[^,],%99[^,\r\n]", name, status, cost);
        for (int d = 0; d < c->demands; d++) {
            if (strcmp(c->load->demands[d]->name, name) != 0)
                continue;
            if (contradicts(c, c->entrants[0].attempts[d], status, cost))
                die("%s: the answer to %s contradicts it", path, name);
            checked++;
        }
    }
    close_file(file);
    return checked;
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv,
                       (plan){.demands = 30,
                              .limit = 2,
                              .solvers = "rbc,glpk-pc,glpk-cuts,highs,scip",
                              .idle = "*",
                              .fixed = "*-nodes,*-plots"});
    bool any_is_known = false;
    for (const char **folder = p.folders; *folder; folder++)
        any_is_known |= expectations_in(*folder) != NULL;
    ratio_table table = {0};
    int checked = 0;
    for (const char **folder = p.folders; *folder; folder++) {
        const char *expected = expectations_in(*folder);
        if (any_is_known && !expected)
            continue;
        workload load = workload_from_folder(*folder);
        contest c = contest_hold(&p, &load);
        add_ratio_row(&table, &c);
        if (expected && c.entrants[0].ours)
            checked += check_expectations(&c, expected);
        contest_free(&c);
        workload_free(&load);
    }
    finish_ratios(&table);
    printf("%d answers were held against expected-idle.csv, and none contradicts it\n", checked);
    return 0;
}

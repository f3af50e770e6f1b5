/* The slow tail: demands proved or left with no answer, and the costs reached. */
#include "benchmarks/harness/contest.h"
#include "rbc/base/mean.h"

#include <math.h>

static bool is_open(const contest *c, int d)
{
    for (int k = 0; k < c->count; k++)
        if (is_proved(c->entrants[k].attempts[d]))
            return false;
    return true;
}

static double least_cost(const contest *c, int d)
{
    double least = INFINITY;
    for (int k = 0; k < c->count; k++)
        if (has_cost(c->entrants[k].attempts[d]))
            least = fmin(least, rbc_wide_to_double(c->entrants[k].attempts[d].cost));
    return least;
}

static bool is_answered_by_all(const contest *c, int d)
{
    for (int k = 0; k < c->count; k++)
        if (!has_cost(c->entrants[k].attempts[d]))
            return false;
    return true;
}

static void print_mean(const rbc_mean *mean)
{
    if (mean->count > 0)
        printf(" %14.8g", rbc_mean_value(mean));
    else
        printf(" %14s", "-");
}

static void print_costs(const contest *c, const entrant *e)
{
    rbc_mean own = {0}, common = {0};
    int unanswered = 0;
    double unit = rbc_number_to_double(c->load->catalog->price_unit);
    for (int d = 0; d < c->demands; d++) {
        attempt a = e->attempts[d];
        unanswered += !has_cost(a) && !is_proved(a);
        if (has_cost(a))
            rbc_mean_add(&own, unit * rbc_wide_to_double(a.cost));
        if (is_answered_by_all(c, d))
            rbc_mean_add(&common, unit * rbc_wide_to_double(a.cost));
    }
    printf(" %9d", unanswered);
    print_mean(&own);
    print_mean(&common);
}

static void print_entrant(const contest *c, const entrant *e)
{
    int open = 0, answered = 0;
    double excess = 0, seconds = 0;
    for (int d = 0; d < c->demands; d++) {
        attempt a = e->attempts[d];
        seconds += counted_seconds(c, a);
        if (!is_open(c, d))
            continue;
        open++;
        if (has_cost(a)) {
            answered++;
            excess += rbc_wide_to_double(a.cost) / fmax(least_cost(c, d), 1) - 1;
        }
    }
    printf("%-18s %-10s %4d/%-3d %9.3f %10.4g", c->load->name, e->name, proved_count(c, e),
           c->demands, seconds, 1000 * typical_seconds(c, e));
    print_costs(c, e);
    if (open > 0)
        printf(" %5d/%-3d", answered, open);
    if (answered > 0)
        printf(" %8.3f%%", 100 * excess / answered);
    putchar('\n');
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 30, .limit = 2});
    printf(
        "At most %g s each. The mean cost is over a solver's own configurations, and the common\n"
        "cost over the demands for which all have one. Last, of the demands that nobody proved:\n"
        "how many a solver answered, and its mean excess over the cheapest answer.\n"
        "%-18s %-10s %8s %9s %10s %9s %14s %14s %9s %9s\n",
        p.limit, "catalogue", "solver", "proved", "total s", "typical ms", "no answer", "mean cost",
        "common cost", "answered", "excess");
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        contest c = contest_hold(&p, &load);
        for (int k = 0; k < c.count; k++)
            print_entrant(&c, &c.entrants[k]);
        contest_free(&c);
        workload_free(&load);
    }
    return 0;
}

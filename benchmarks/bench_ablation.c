/* What each mechanism of the search brings: the work, and the cost reached, without it.
 * The limit is on work too, so the figures repeat and a busy machine does not change them. */
#include "benchmarks/harness/demand_set.h"
#include "benchmarks/harness/plan.h"
#include "benchmarks/harness/support.h"
#include "search/exact/internal.h"

#include <math.h>
#include <stdlib.h>

#define WORK_PER_SECOND 7e8
#define NOTABLE_WORK 0.02 /* in the logarithm */
#define NOTABLE_COST 1e-4

#define NAME(constant, name) name,
static const char *const names[] = {RBC_MECHANISMS(NAME)};

typedef struct {
    double work, cost; /* the cost is infinite if it has no configuration */
} trial;

typedef struct {
    rbc_exact *exact;
    double most_work;
} budget;

static bool is_spent(void *context)
{
    const budget *b = context;
    return (double)b->exact->search.work > b->most_work;
}

static void run(const plan *p, const workload *load, int demands, rbc_mechanisms disabled,
                trial *trials)
{
    rbc_error err;
    const rbc_model *model = &load->catalog->model;
    budget b = {.most_work = p->limit * WORK_PER_SECOND};
    require(rbc_exact_create_variant(model, (rbc_variant){.disabled = disabled}, &b.exact, &err),
            &err);
    rbc_wide *need = allocate(model->resources, sizeof *need);
    rbc_answer answer = {.counts = allocate(model->components, sizeof *answer.counts)};
    for (int d = 0; d < demands; d++) {
        require(rbc_demand_scale(load->demands[d], need, &err), &err);
        rbc_task task = {.need = need,
                         .budget = RBC_NO_BUDGET,
                         .max_steps = RBC_UNLIMITED,
                         .limits = {RBC_NEVER, is_spent, &b}};
        require(rbc_exact_solve(b.exact, &task, &answer, &err), &err);
        trials[d].work = (double)b.exact->search.work + 1;
        trials[d].cost =
            rbc_outcome_has_counts(answer.outcome) ? rbc_wide_to_double(answer.cost) : INFINITY;
    }
    free(need);
    free(answer.counts);
    rbc_exact_destroy(b.exact);
}

static void compare(const char *catalogue, const char *mechanism, const trial *with,
                    const trial *without, int demands)
{
    rbc_mean work = {0}, cost = {0};
    int lost = 0;
    for (int d = 0; d < demands; d++) {
        add_logarithm(&work, without[d].work / with[d].work);
        lost += isinf(without[d].cost) && !isinf(with[d].cost);
        bool both = isfinite(without[d].cost + with[d].cost);
        add_logarithm(&cost, both ? (without[d].cost + 1) / (with[d].cost + 1) : 1);
    }
    if (fabs(rbc_mean_value(&work)) > NOTABLE_WORK || fabs(rbc_mean_value(&cost)) > NOTABLE_COST ||
        lost > 0)
        printf("%-18s %-18s %8.2f %+9.2f%% %9d\n", catalogue, mechanism, geometric_mean(&work),
               100 * (geometric_mean(&cost) - 1), lost);
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 30, .limit = 0.5});
    printf("Without each mechanism: the factor on the work and the change in cost, in geometric "
           "mean,\n"
           "and the demands that lose their answer. Rows with no notable change are left out.\n"
           "%-18s %-18s %8s %10s %9s\n",
           "catalogue", "without", "work", "cost", "no answer");
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        int demands = p.demands < load.count ? p.demands : load.count;
        trial *with = allocate(2 * (size_t)demands, sizeof *with), *without = with + demands;
        run(&p, &load, demands, 0, with);
        for (int m = 0; m < RBC_MECHANISM_COUNT; m++) {
            if (!is_listed(p.mechanisms, names[m]))
                continue;
            run(&p, &load, demands, 1U << m, without);
            compare(load.name, names[m], with, without, demands);
        }
        free(with);
        workload_free(&load);
    }
    return 0;
}

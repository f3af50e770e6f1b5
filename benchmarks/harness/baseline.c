#include "benchmarks/harness/baseline.h"

#include "benchmarks/harness/stopwatch.h"
#include "benchmarks/harness/support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(X)      \
    X(catalog_load)       \
    X(catalog_free)       \
    X(component_count)    \
    X(component_name)     \
    X(demand_new)         \
    X(demand_set)         \
    X(demand_free)        \
    X(solver_new)         \
    X(solver_set)         \
    X(solver_on_progress) \
    X(solver_free)        \
    X(check)              \
    X(solve)              \
    X(result_outcome)     \
    X(result_count)       \
    X(result_free)

/* Its handles are laid out as that build lays them out, so only its own functions may see them. */
typedef struct {
#define DECLARE(name) __typeof__(rbc_##name) *(name);
    FUNCTIONS(DECLARE)
    rbc_catalog *catalog;
    rbc_solver *solver;
} build;

static void *find_function(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        die("%s", dlerror());
    return function;
}

static build open_build(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        die("%s", dlerror());
    build b = {0};
#define FIND(name) b.name = (__typeof__(b.name))find_function(library, "rbc_" #name);
    FUNCTIONS(FIND)
    return b;
}

/* Its counts are recounted against our catalogue, so both must have read the same components. */
static void load_catalog(build *b, const workload *load)
{
    if (!load->catalog_path)
        die("a baseline reads its catalogue from a file, and this benchmark changes it in memory");
    rbc_error err;
    require(b->catalog_load(load->catalog_path, NULL, &b->catalog, &err), &err);
    size_t components = rbc_component_count(load->catalog);
    bool same = b->component_count(b->catalog) == components;
    for (size_t j = 0; same && j < components; j++)
        same = strcmp(b->component_name(b->catalog, j), rbc_component_name(load->catalog, j)) == 0;
    if (!same)
        die("the baseline reads other components from %s", load->catalog_path);
}

static rbc_demand *copy_demand(const build *b, const rbc_demand *ours)
{
    rbc_error err;
    rbc_demand *copy;
    require(b->demand_new(b->catalog, &copy, &err), &err);
    for (int32_t i = 0; i < ours->catalog->model.resources; i++) {
        char text[RBC_NUMBER_TEXT];
        require(b->demand_set(copy, rbc_resource_name(ours->catalog, i),
                              rbc_number_format(ours->amounts[i], text), &err),
                &err);
    }
    return copy;
}

/* A check makes the solver load its model, which is not to be timed, and teaches it nothing. */
static void prepare_solver(build *b, const contest *c, const int64_t *counts)
{
    rbc_error err;
    require(b->solver_new(b->catalog, &b->solver, &err), &err);
    require(b->solver_set(b->solver, "time-limit", contest_time_limit(c), &err), &err);
    rbc_demand *demand = copy_demand(b, c->load->demands[0]);
    rbc_result *result;
    require(b->check(b->solver, demand, counts, &result, &err), &err);
    b->result_free(result);
    b->demand_free(demand);
}

/* An error of the baseline's loses it only that demand. */
static attempt try_demand(const build *b, const contest *c, int d, int64_t *counts)
{
    rbc_error err;
    rbc_result *result;
    rbc_demand *demand = copy_demand(b, c->load->demands[d]);
    stopwatch watch;
    b->solver_on_progress(b->solver, c->plan->cpu ? contest_out_of_cpu : NULL, &watch);
    watch = stopwatch_start(c->plan->cpu, c->plan->limit);
    rbc_status status = b->solve(b->solver, demand, &result, &err);
    attempt a = {.outcome = RBC_UNKNOWN, .seconds = stopwatch_read(&watch)};
    if (status == RBC_OK) {
        a.outcome = b->result_outcome(result);
        for (size_t j = 0; j < rbc_component_count(c->load->catalog); j++)
            counts[j] = b->result_count(result, j);
    } else {
        fprintf(stderr, "! %s %s: baseline: %s\n", c->load->name, c->load->demands[d]->name,
                err.message);
    }
    b->result_free(result);
    b->demand_free(demand);
    return a;
}

void run_baseline(contest *c)
{
    build b = open_build(c->plan->baseline);
    load_catalog(&b, c->load);
    int64_t *counts = allocate(rbc_component_count(c->load->catalog), sizeof *counts);
    prepare_solver(&b, c, counts);
    entrant *e = contest_enter(c, "baseline", false);
    for (int d = 0; d < c->demands; d++) {
        e->attempts[d] = try_demand(&b, c, d, counts);
        contest_recount(c, &e->attempts[d], d, counts);
    }
    free(counts);
    b.solver_free(b.solver);
    b.catalog_free(b.catalog);
}

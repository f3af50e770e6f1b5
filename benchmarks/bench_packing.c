/* Packing: its cost beside first-fit decreasing, and its time to that cost beside a direct model.
 *
 * A folder holds catalog.csv, items.csv and demands.csv, and may hold an expected.csv whose second
 * column is the best known cost. Its catalogue has no bounds or rules, and its demands only items.
 * The cost to reach is rbc's own at the limit, with no library. A solver that does not reach it
 * counts as taking the limit, so a ratio with misses is a lower bound. */
#include "benchmarks/harness/demand_set.h"
#include "benchmarks/harness/direct_packing.h"
#include "benchmarks/harness/plan.h"
#include "benchmarks/harness/support.h"
#include "engine/api/load.h"
#include "engine/library/library_build.h"
#include "engine/solve/result.h"
#include "rbc/io/reader/items_reader.h"
#include "rbc/io/stream/demand_stream.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STUDIED = 150, BUILDING_THREADS = 2, REPEATS = 3, MOST_PEERS = 2 };

#define SHORT_RUN 0.05 /* seconds: the best of several counts */

static const peer *const peers[] = {
#ifdef HAVE_HIGHS
    &highs_peer,
#endif
#ifdef HAVE_SCIP
    &scip_peer,
#endif
    NULL};

typedef struct {
    const char *name;
    rbc_catalog *catalog;
    rbc_demand_list demands;
    FILE *expected; /* or NULL */
} folder;

static folder open_folder(const char *path)
{
    folder f = {.name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path};
    rbc_error err;
    rbc_catalog *base;
    rbc_source *items;
    rbc_demand_stream *stream;
    require(rbc_input_load(format_text("%s/catalog.csv", path), NULL, &base, &err), &err);
    require(rbc_source_open(format_text("%s/items.csv", path), NULL, &items, &err), &err);
    require(rbc_items_read(base, items, &f.catalog, &err), &err);
    rbc_source_close(items);
    rbc_catalog_destroy(base);
    require(
        rbc_demand_stream_open(f.catalog, format_text("%s/demands.csv", path), NULL, &stream, &err),
        &err);
    for (bool found = true; found;) {
        rbc_demand *demand;
        require(rbc_demand_list_add(&f.demands, f.catalog, &demand, &err), &err);
        require(rbc_demand_stream_next(stream, demand, &found, &err), &err);
    }
    rbc_demand_destroy(f.demands.items[--f.demands.count]);
    rbc_demand_stream_close(stream);
    f.expected = fopen(format_text("%s/expected.csv", path), "r");
    return f;
}

/* Or NaN. */
static double best_known(const folder *f, const char *name)
{
    char line[400];
    size_t length = strlen(name);
    if (f->expected)
        rewind(f->expected);
    while (f->expected && fgets(line, sizeof line, f->expected))
        if (strncmp(line, name, length) == 0 && line[length] == ',')
            return strtod(line + length + 1, NULL);
    return NAN;
}

/* From the last demands, none of which is measured. */
static rbc_library *build_library(const plan *p, const folder *f, size_t measured)
{
    size_t count = f->demands.count - measured < STUDIED ? f->demands.count - measured : STUDIED;
    rbc_demand_list last = {.items = f->demands.items + f->demands.count - count, .count = count};
    rbc_build_options options = {.path = scratch_path(format_text("%s.library", f->name)),
                                 .wanted = count,
                                 .threads = BUILDING_THREADS,
                                 .study = {.seconds = -1, .seed = p->seed}};
    rbc_error err;
    rbc_library *library;
    require(rbc_library_build(f->catalog, &last, &options, &(rbc_build_report){0}, &err), &err);
    require(rbc_library_open(f->catalog, options.path, false, NULL, &library, &err), &err);
    return library;
}

typedef struct {
    rbc_solver *solver;
    stopwatch watch;
    double target; /* at which to stop */
} runner;

static bool is_done(void *context, const rbc_progress *progress)
{
    const runner *r = context;
    return progress->cost <= r->target || stopwatch_out_of_cpu(&r->watch);
}

static void open_runner(runner *r, const plan *p, const folder *f, rbc_library *library)
{
    rbc_error err;
    r->watch = stopwatch_start(p->cpu, p->limit);
    require(rbc_solver_new(f->catalog, &r->solver, &err), &err);
    require(rbc_solver_set(r->solver, "time-limit",
                           format_text("%g", stopwatch_wall_limit(&r->watch)), &err),
            &err);
    require(rbc_solver_set_library(r->solver, library, &err), &err);
    rbc_solver_on_progress(r->solver, is_done, r);
}

static rbc_result *run(runner *r, const rbc_demand *demand, double target, double *seconds)
{
    rbc_error err;
    rbc_result *result;
    r->target = target;
    r->watch = stopwatch_start(r->watch.cpu, r->watch.limit);
    require(rbc_solve(r->solver, demand, &result, &err), &err);
    *seconds = stopwatch_read(&r->watch);
    if (!result->has_cost)
        die("rbc has no answer to %s", demand->name);
    return result;
}

/* Infinite for a miss. */
static double time_to_reach(runner *r, const rbc_demand *demand, double target)
{
    double best = INFINITY;
    for (int k = 0; k == 0 || (k < REPEATS && best < SHORT_RUN); k++) {
        double seconds;
        rbc_result *result = run(r, demand, target, &seconds);
        if (rbc_number_to_double(result->cost) <= target)
            best = fmin(best, seconds);
        rbc_result_free(result);
    }
    return best;
}

typedef struct {
    rbc_mean logarithms;
    int misses;
} timing;

typedef struct {
    int demands, proved;
    double cost, known, first_fit; /* sums */
    timing alone, advised, peer[MOST_PEERS];
} tally;

static void add_time(timing *t, const plan *p, double seconds)
{
    t->misses += isinf(seconds);
    add_logarithm(&t->logarithms, fmin(seconds, p->limit));
    if (p->each)
        printf(" %9.3f", 1e3 * seconds);
}

static void measure(const plan *p, const folder *f, runner *runners, const rbc_demand *demand,
                    tally *t)
{
    double seconds;
    rbc_result *result = run(&runners[0], demand, -1, &seconds);
    double cost = rbc_number_to_double(result->cost);
    direct_packing direct = direct_packing_open(demand);
    double first_fit =
        rbc_number_to_double(rbc_catalog_price(f->catalog, first_fit_decreasing(&direct)));
    t->demands++;
    t->proved += result->outcome == RBC_OPTIMAL;
    t->cost += cost;
    t->known += best_known(f, demand->name);
    t->first_fit += first_fit;
    if (p->each)
        printf("%-16s %-8s %12.4f %12.4f", demand->name,
               result->outcome == RBC_OPTIMAL ? "optimal" : "feasible", cost, first_fit);
    add_time(&t->alone, p, time_to_reach(&runners[0], demand, cost));
    add_time(&t->advised, p, time_to_reach(&runners[1], demand, cost));
    int64_t units = 0;
    for (int32_t k = 0; k < result->used; k++)
        units += result->uses[k].count;
    rbc_wide target = 0;
    rbc_number_units_down(result->cost, f->catalog->price_unit, &target);
    for (int k = 0; peers[k]; k++)
        if (is_listed(p->solvers, peers[k]->name))
            add_time(&t->peer[k], p,
                     time_direct_model(&direct, peers[k], units, target, runners[0].watch));
    if (p->each)
        puts("");
    direct_packing_close(&direct);
    rbc_result_free(result);
}

static void print_time(const char *name, const timing *t, const char *what, double ratio)
{
    printf("  %-16s %9.2f ms to that cost, %2d missed", name, 1e3 * geometric_mean(&t->logarithms),
           t->misses);
    printf(what ? "; %s %.2f times sooner\n" : "\n", what, ratio);
}

/* Adds the folder's ratios to those over all folders. */
static void report(const folder *f, const tally *t, rbc_mean *peer_ratios, rbc_mean *library_ratios)
{
    printf("%s: %d of %d proved; mean cost %.4f, best known %.4f, first-fit decreasing %.4f "
           "(%+.1f%%)\n",
           f->name, t->proved, t->demands, t->cost / t->demands, t->known / t->demands,
           t->first_fit / t->demands, 100 * (t->first_fit / t->cost - 1));
    double alone = geometric_mean(&t->alone.logarithms), fastest = INFINITY;
    double gain = alone / geometric_mean(&t->advised.logarithms);
    print_time("rbc", &t->alone, NULL, 0);
    print_time("with a library", &t->advised, "that is", gain);
    add_logarithm(library_ratios, gain);
    for (int k = 0; peers[k]; k++) {
        if (t->peer[k].logarithms.count == 0)
            continue;
        double ratio = geometric_mean(&t->peer[k].logarithms) / alone;
        print_time(peers[k]->name, &t->peer[k], "rbc is", ratio);
        fastest = fmin(fastest, ratio);
    }
    if (fastest < INFINITY)
        add_logarithm(peer_ratios, fastest);
    fflush(stdout);
}

static void run_folder(const plan *p, const char *path, rbc_mean *peer_ratios,
                       rbc_mean *library_ratios)
{
    folder f = open_folder(path);
    size_t measured = (size_t)p->demands < f.demands.count ? (size_t)p->demands : f.demands.count;
    rbc_library *library = build_library(p, &f, measured);
    runner runners[2];
    open_runner(&runners[0], p, &f, NULL);
    open_runner(&runners[1], p, &f, library);
    tally t = {0};
    for (size_t d = 0; d < measured; d++)
        measure(p, &f, runners, f.demands.items[d], &t);
    report(&f, &t, peer_ratios, library_ratios);
    rbc_solver_free(runners[0].solver);
    rbc_solver_free(runners[1].solver);
    rbc_library_free(library);
    rbc_demand_list_clear(&f.demands);
    rbc_catalog_destroy(f.catalog);
    if (f.expected)
        close_file(f.expected);
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 30, .limit = 1, .solvers = "highs"});
    rbc_mean peer_ratios = {0}, library_ratios = {0};
    for (const char **path = p.folders; *path; path++)
        if (access(format_text("%s/items.csv", *path), R_OK) == 0)
            run_folder(&p, *path, &peer_ratios, &library_ratios);
    if (library_ratios.count == 0)
        die("name a folder that holds catalog.csv, items.csv and demands.csv, or such folders");
    if (peer_ratios.count > 0)
        printf("Geometric mean: rbc is %.1f times sooner than the fastest peer\n",
               geometric_mean(&peer_ratios));
    printf("Geometric mean: a library makes it %.2f times sooner\n",
           geometric_mean(&library_ratios));
    return 0;
}

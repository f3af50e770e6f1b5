/* Proof times with a library built from the later demands, against none.
 * The kinds of reuse are added one at a time, by taking the others away from a loaded solver. */
#include "benchmarks/harness/contest.h"
#include "benchmarks/harness/support.h"
#include "engine/api/solver.h"
#include "search/exact/internal.h"

#include <stdlib.h>
#include <string.h>

enum { NONE, STATISTICS, ROOTS, SETTINGS, PRECEDENTS, STAGES };
enum { REPEATS = 3 };

static const char *const stage_names[STAGES] = {"none", "statistics", "caches", "parameters",
                                                "precedents"};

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

static rbc_solver *solver_at(const contest *c, rbc_library *library, int stage)
{
    rbc_error err;
    rbc_solver *solver = contest_solver(c);
    require(rbc_solver_prepare(solver, &err), &err);
    rbc_exact *exact = solver->posed.searcher->exact;
    rbc_tuning untrained = exact->search.tuning;
    require(rbc_solver_set_library(solver, stage == NONE ? NULL : library, &err), &err);
    require(rbc_solver_prepare(solver, &err), &err);
    if (stage < ROOTS)
        rbc_roots_clear(&exact->roots);
    if (stage < SETTINGS)
        memcpy(exact->search.tuning.parameters, untrained.parameters, sizeof untrained.parameters);
    if (stage < PRECEDENTS)
        require(rbc_solver_set_library(solver, NULL, &err), &err);
    return solver;
}

/* Whichever stage ran first would warm the caches for the rest. So they take turns, each time with
 * a new solver, and every demand counts with its best time. */
static void run_stages(contest *c, rbc_library *library)
{
    attempt *attempts = allocate(c->demands, sizeof *attempts);
    for (int turn = 0; turn < REPEATS * STAGES; turn++) {
        int stage = turn % STAGES;
        entrant *e =
            turn < STAGES ? contest_enter(c, stage_names[stage], true) : &c->entrants[stage];
        rbc_solver *solver = solver_at(c, library, stage);
        contest_attempt_all(c, solver, attempts);
        rbc_solver_free(solver);
        for (int d = 0; d < c->demands; d++)
            if (turn < STAGES || attempts[d].seconds < e->attempts[d].seconds)
                e->attempts[d] = attempts[d];
    }
    free(attempts);
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 50, .limit = 1});
    printf("Geometric mean ms without a library, and the speed-up as each kind of reuse is added\n"
           "%-18s",
           "catalogue");
    for (int stage = 0; stage < STAGES; stage++)
        printf(" %11s", stage_names[stage]);
    putchar('\n');
    rbc_mean gains[STAGES] = {0};
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        rbc_error err;
        rbc_library *library;
        require(
            rbc_library_open(load.catalog, build_library(&p, &load), false, NULL, &library, &err),
            &err);
        contest c = contest_start(&p, &load);
        run_stages(&c, library);
        contest_judge(&c);
        double without = typical_seconds(&c, &c.entrants[NONE]);
        printf("%-18s %11.4g", load.name, 1000 * without);
        for (int stage = NONE + 1; stage < STAGES; stage++) {
            double gain = without / typical_seconds(&c, &c.entrants[stage]);
            add_logarithm(&gains[stage], gain);
            printf(" %11.2f", gain);
        }
        putchar('\n');
        contest_free(&c);
        rbc_library_free(library);
        workload_free(&load);
    }
    printf("%-30s", "geometric mean");
    for (int stage = NONE + 1; stage < STAGES; stage++)
        printf(" %11.2f", geometric_mean(&gains[stage]));
    putchar('\n');
    return 0;
}

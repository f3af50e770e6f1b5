/* A library file. One that is accepted may mislead a search, but no status may be untrue. */
#include "engine/rbc.h"
#include "rbc/base/array.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DATA "tests/data/format-2/"

/* A checksum can be made to fit, so here every one is 0, as in the seeds. */
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap asks for these names
uint64_t __wrap_rbc_record_checksum(const void *base, const void *record);
uint64_t __wrap_rbc_blob_checksum(const void *blob);

uint64_t __wrap_rbc_record_checksum(const void *base, const void *record)
{
    (void)base, (void)record;
    return 0;
}

uint64_t __wrap_rbc_blob_checksum(const void *blob)
{
    (void)blob;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

/* The seeds have solved some of these demands, and the others are new to them. */
static struct {
    const char *method;
    const char *resources[2], *amounts[2];
    bool packs;
    rbc_demand *demand;
    double optimum;
} questions[] = {
    {"exact", {"a", "b"}, {"90", "60"}, .packs = false},
    {"exact", {"a", "d"}, {"75", "31"}, .packs = false},
    {"guided", {"a", "c"}, {"70", "45"}, .packs = false},
    {"cblr", {"a", "b"}, {"80", "66"}, .packs = false},
    {"exact", {"web", "worker"}, {"5", "2"}, .packs = true},
};

static rbc_catalog *catalogs[2]; /* the second has items */
static char path[512];

static rbc_result *solve(size_t q, const char *method, rbc_library *library)
{
    rbc_solver *solver;
    rbc_result *result = NULL;
    rbc_error err = {""};
    require(rbc_solver_new(catalogs[questions[q].packs], &solver, &err) == RBC_OK &&
                rbc_solver_set(solver, "method", method, &err) == RBC_OK &&
                rbc_solver_set(solver, "steps", strcmp(method, "exact") ? "10" : NULL, &err) ==
                    RBC_OK,
            err.message);
    rbc_status status = rbc_solver_set_library(solver, library, &err);
    if (status == RBC_OK)
        status = rbc_solve(solver, questions[q].demand, &result, &err);
    require(status != RBC_ERR_INTERNAL, err.message); /* damaged cases may be found only now */
    rbc_solver_free(solver);
    return result;
}

static void pose(size_t q)
{
    rbc_error err = {""};
    rbc_demand **demand = &questions[q].demand;
    require(rbc_demand_new(catalogs[questions[q].packs], demand, &err) == RBC_OK, err.message);
    for (int k = 0; k < 2; k++) {
        rbc_status status =
            rbc_demand_set(*demand, questions[q].resources[k], questions[q].amounts[k], &err);
        require(status == RBC_OK, err.message);
    }
    rbc_result *result = solve(q, "exact", NULL);
    rbc_value cost;
    require(result && rbc_result_cost(result, &cost), "each question has an answer");
    questions[q].optimum = cost.value;
    rbc_result_free(result);
}

static bool exports(const char *file, rbc_error *err)
{
    FILE *sink = fopen("/dev/null", "w");
    require(sink != NULL, "/dev/null opens");
    rbc_status status = rbc_library_file_export(file, sink, err);
    fclose(sink);
    return status == RBC_OK;
}

static void remove_file(void)
{
    unlink(path);
}

static void start(void)
{
    rbc_error err = {""};
    require(exports("tests/fuzz/seeds/library/limits.library", &err), err.message);
    catalogs[0] = fuzz_catalog_file(DATA "blends.csv");
    rbc_catalog *nodes = fuzz_catalog_file(DATA "nodes.csv");
    rbc_status status =
        rbc_catalog_read_items(nodes, DATA "pods.csv", NULL, 0, NULL, &catalogs[1], &err);
    require(status == RBC_OK, err.message);
    rbc_catalog_free(nodes);
    for (size_t q = 0; q < RBC_COUNT(questions); q++)
        pose(q);
    snprintf(path, sizeof path, "build-fuzz/input-%d.library", (int)getpid());
    atexit(remove_file);
}

static void check_answer(size_t q, rbc_library *library)
{
    rbc_result *result = solve(q, questions[q].method, library);
    if (!result)
        return;
    rbc_outcome outcome = rbc_result_outcome(result);
    double optimum = questions[q].optimum;
    rbc_value cost, bound;
    require(outcome != RBC_INFEASIBLE, "a library makes no demand infeasible");
    if (rbc_result_cost(result, &cost))
        require(outcome == RBC_OPTIMAL ? cost.value == optimum : cost.value >= optimum,
                "a library changes no optimum");
    if (rbc_result_bound(result, &bound))
        require(bound.value <= optimum, "a library raises no bound past the optimum");
    rbc_result_free(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!*path)
        start();
    remove_file(); /* emptying it instead would make some file systems write it to the disk */
    FILE *file = fopen(path, "w");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "the input is saved");

    rbc_error err;
    require(exports(path, &err) || strstr(err.message, path), "an error names its file");
    for (int packs = 0; packs < 2; packs++) {
        rbc_library *library;
        if (rbc_library_open(catalogs[packs], path, false, NULL, &library, NULL) != RBC_OK)
            continue;
        for (size_t q = 0; q < RBC_COUNT(questions); q++)
            if (questions[q].packs == packs)
                check_answer(q, library);
        rbc_library_free(library);
    }
    return 0;
}

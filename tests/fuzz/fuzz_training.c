/* A library's training, as bytes. Whatever they are, the search must prove the same costs. */
#include "engine/rbc.h"
#include "rbc/base/array.h"
#include "search/exact/exact.h"
#include "tests/fuzz/fuzz.h"

enum { DEMANDS = 3, MOST_RESOURCES = 8, MOST_COMPONENTS = 32 };

/* Training that is not of a catalogue's size is ignored, so each input reaches one of these. */
typedef struct {
    const char *path;
    rbc_catalog *catalog;
    rbc_wide needs[DEMANDS][MOST_RESOURCES];
    rbc_wide optima[DEMANDS];
} problem;

static problem problems[] = {
    {.path = "tests/data/format-2/blends.csv",
     .needs = {{30, 20, 25, 40}, {11, 45, 28, 12}, {0, 30, 0, 13}}},
    {.path = "tests/data/format-1/rack.csv", .needs = {{6, 3, 2}, {12, 10, 4}, {0, 0, 30}}},
};

static void solve(const problem *posed, const void *training, size_t size, rbc_wide *costs)
{
    rbc_exact *exact;
    rbc_error err = {""};
    require(rbc_exact_create(&posed->catalog->model, &exact, &err) == RBC_OK, err.message);
    rbc_exact_import(exact, training, size);
    for (int d = 0; d < DEMANDS; d++) {
        int64_t counts[MOST_COMPONENTS];
        rbc_task task = {.need = posed->needs[d],
                         .budget = RBC_NO_BUDGET,
                         .max_steps = RBC_UNLIMITED,
                         .limits.deadline = RBC_NEVER};
        rbc_answer answer = {.counts = counts};
        require(rbc_exact_solve(exact, &task, &answer, &err) == RBC_OK, err.message);
        require(answer.outcome == RBC_OPTIMAL, "the search ends with a proof");
        costs[d] = answer.cost;
    }
    rbc_exact_destroy(exact);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (problem *posed = problems; posed < problems + RBC_COUNT(problems); posed++) {
        if (!posed->catalog) {
            posed->catalog = fuzz_catalog_file(posed->path);
            solve(posed, "", 0, posed->optima);
        }
        rbc_wide costs[DEMANDS];
        solve(posed, data, size, costs);
        for (int d = 0; d < DEMANDS; d++)
            require(costs[d] == posed->optima[d], "training changes no optimum");
    }
    return 0;
}

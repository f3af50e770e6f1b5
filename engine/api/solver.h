/* The solver joins a scenario, a search and the questions that are built on searches. */
#ifndef RBC_ENGINE_API_SOLVER_H
#define RBC_ENGINE_API_SOLVER_H

#include "engine/library/library_link.h"
#include "engine/solve/limited_searchers.h"
#include "engine/solve/result.h"

struct rbc_solver {
    const rbc_catalog *catalog;
    rbc_options settings;
    rbc_scenario scenario; /* these two follow the settings: see rbc_solver_prepare() */
    rbc_searcher searcher;
    rbc_limited_searchers limited;
    rbc_library_link link;
    const rbc_demand *demand; /* while it is being solved */
    rbc_searcher *current; /* for the latest demand: its model has the rows of that one's limits */
    rbc_wide *need;        /* per row of that model */
    int64_t *counts;       /* of its answer */

    bool (*reject)(void *context, const int64_t *counts);
    void *reject_context;
    bool (*stop)(void *context, const rbc_progress *progress);
    void *stop_context;
    atomic_int *spare_threads; /* those that its batch leaves idle; may be NULL */
    int64_t began;             /* the latest solve */
    rbc_tracer tracer;
    rbc_cost_bounds bounds;
    bool stopped;
};

/* Does what a solve would do first, and refuses options that do not go together. */
rbc_status rbc_solver_prepare(rbc_solver *solver, rbc_error *err);

/* The scenario with the model of the latest demand. It only borrows, so do not clear it. */
static inline rbc_scenario rbc_solver_posed(const rbc_solver *solver)
{
    rbc_scenario posed = solver->scenario;
    posed.model = solver->current->model;
    return posed;
}

/* Calls the reject callback, which must be set. The context is the solver. */
bool rbc_solver_rejects(void *context, const int64_t *counts);

#endif

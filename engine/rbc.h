/* librbc: the cheapest choice of components that provides what a demand needs.
 *
 * Numbers go in as text, such as "0.1" or "45/7", and are exact throughout. Input is copied. A
 * function that fails leaves a message in `err`, which may be NULL, and sets `*out` to NULL. Every
 * function that frees or closes accepts NULL. The library never prints or exits.
 *
 * Threads may share a catalogue, which must outlive everything made from it, and a library. Any
 * other handle is for one thread at a time. */
#ifndef RBC_H
#define RBC_H

#include "rbc/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RBC_API __attribute__((visibility("default")))

typedef struct rbc_catalog rbc_catalog;
typedef struct rbc_demand rbc_demand;
typedef struct rbc_demand_stream rbc_demand_stream;
typedef struct rbc_solver rbc_solver;
typedef struct rbc_result rbc_result;
typedef struct rbc_library rbc_library;

/** An exact number, as a decimal if it has one and else as a fraction, and a double close to it. */
typedef struct {
    char text[176];
    double value;
} rbc_value;

/** Such as "0.1.0". */
RBC_API const char *rbc_version(void);

/* Catalogues */

/** How to read a file. A NULL pointer, or all zeros, gives the defaults. */
typedef struct {
    char decimal_mark;                             /**< '.' or ','; 0 lets the file settle it */
    void (*note)(void *context, const char *note); /**< hears of skipped columns and the like */
    void *context;
} rbc_reading;

/** Reads a CSV, JSON, MPS or LP file. The path "-" is standard input. */
RBC_API rbc_status rbc_catalog_load(const char *path, const rbc_reading *reading, rbc_catalog **out,
                                    rbc_error *err);
/** Likewise, from memory. The format is known by how the text starts. */
RBC_API rbc_status rbc_catalog_parse(const char *text, size_t size, const rbc_reading *reading,
                                     rbc_catalog **out, rbc_error *err);
RBC_API void rbc_catalog_free(rbc_catalog *catalog);

/** Components and resources are numbered from 0. A number out of range has the name NULL. */
RBC_API size_t rbc_component_count(const rbc_catalog *catalog);
RBC_API size_t rbc_resource_count(const rbc_catalog *catalog);
RBC_API const char *rbc_component_name(const rbc_catalog *catalog, size_t component);
RBC_API const char *rbc_resource_name(const rbc_catalog *catalog, size_t resource);

/* Demands */

/** Makes a demand for 0 of every resource. */
RBC_API rbc_status rbc_demand_new(const rbc_catalog *catalog, rbc_demand **out, rbc_error *err);
RBC_API void rbc_demand_free(rbc_demand *demand);
/** A negative amount is a supply that comes free. */
RBC_API rbc_status rbc_demand_set(rbc_demand *demand, const char *resource, const char *amount,
                                  rbc_error *err);
/** Sets an upper limit on the net amount; NULL removes it. For an exact amount, set both. */
RBC_API rbc_status rbc_demand_set_at_most(rbc_demand *demand, const char *resource,
                                          const char *amount, rbc_error *err);
RBC_API const char *rbc_demand_name(const rbc_demand *demand);

/** Opens a file of demands, to be read one at a time. The path "-" is standard input, and NULL
 *  gives the demands that came in the catalogue's own file. */
RBC_API rbc_status rbc_demands_open(const rbc_catalog *catalog, const char *path,
                                    const rbc_reading *reading, rbc_demand_stream **out,
                                    rbc_error *err);
/** Refills `demand`, which must be for the same catalogue. `*found` is false at the end. */
RBC_API rbc_status rbc_demands_next(rbc_demand_stream *stream, rbc_demand *demand, bool *found,
                                    rbc_error *err);
RBC_API void rbc_demands_close(rbc_demand_stream *stream);

/* Solving */

/** A solver learns from each demand, so keep it for the next. */
RBC_API rbc_status rbc_solver_new(const rbc_catalog *catalog, rbc_solver **out, rbc_error *err);
RBC_API void rbc_solver_free(rbc_solver *solver);

/** Sets an option by the name and value that `rbc solve` takes: "time-limit" to "2", "max" to
 *  "psu=1", "verify" to "true". "reason" set to "true" explains infeasible demands. A NULL value
 *  restores the default. After a failure the option is as it was. */
RBC_API rbc_status rbc_solver_set(rbc_solver *solver, const char *option, const char *value,
                                  rbc_error *err);

/** How far a solve has come. Later versions may add fields at the end. */
typedef struct {
    double seconds; /**< since it began */
    double cost;    /**< of the best configuration so far; NaN if none is known */
    double bound;   /**< none is cheaper; NaN if none is known */
} rbc_progress;

/** `stop` is called every few milliseconds of a long solve, and may be NULL. Once it returns true,
 *  the solve ends as it would at its time limit. */
RBC_API void rbc_solver_on_progress(rbc_solver *solver,
                                    bool (*stop)(void *context, const rbc_progress *progress),
                                    void *context);

/** Adds a rule that only code can express, for the methods "cblr" and "deepening". `reject` sees a
 *  count per component of each otherwise valid configuration, and returns true to rule it out. It
 *  must always answer the same for the same counts. NULL removes the rule. */
RBC_API void rbc_solver_set_reject(rbc_solver *solver,
                                   bool (*reject)(void *context, const int64_t *counts),
                                   void *context);

/** Finds the cheapest configuration that meets the demand. The caller frees `*out`. */
RBC_API rbc_status rbc_solve(rbc_solver *solver, const rbc_demand *demand, rbc_result **out,
                             rbc_error *err);

/** Judges a given count per component under the solver's options, without searching. The outcome
 *  is RBC_FEASIBLE, or RBC_INFEASIBLE with faults. Both have counts and a cost. */
RBC_API rbc_status rbc_check(rbc_solver *solver, const rbc_demand *demand, const int64_t *counts,
                             rbc_result **out, rbc_error *err);

/* Case libraries */

/** Loads a library file for one catalogue. `reading` hears if the catalogue has been edited since.
 *  With `learn`, a missing file is created, and solvers add each demand that they answer. */
RBC_API rbc_status rbc_library_open(const rbc_catalog *catalog, const char *path, bool learn,
                                    const rbc_reading *reading, rbc_library **out, rbc_error *err);
/** Writes what has been learnt. Solving does so about once a second too, but reports no failure.
 *  At 20 demands, and as they double up to 160, this also trains `exact`, for some seconds. */
RBC_API rbc_status rbc_library_save(rbc_library *library, rbc_error *err);
/** Does not save. First free the solvers that use the library. */
RBC_API void rbc_library_free(rbc_library *library);

/** Lets the library advise the solver, which must be for the same catalogue. NULL ends that. */
RBC_API rbc_status rbc_solver_set_library(rbc_solver *solver, rbc_library *library, rbc_error *err);

/* Results */

RBC_API void rbc_result_free(rbc_result *result);
RBC_API rbc_outcome rbc_result_outcome(const rbc_result *result);
RBC_API int64_t rbc_result_count(const rbc_result *result, size_t component);

/** These return false, and leave `*out` alone, if the result has no such number. No configuration
 *  is cheaper than the bound. The amount is that of the resource named by "maximize". */
RBC_API bool rbc_result_cost(const rbc_result *result, rbc_value *out);
RBC_API bool rbc_result_bound(const rbc_result *result, rbc_value *out);
RBC_API bool rbc_result_amount(const rbc_result *result, rbc_value *out);

RBC_API double rbc_result_seconds(const rbc_result *result);
RBC_API int64_t rbc_result_steps(const rbc_result *result);
RBC_API rbc_verdict rbc_result_verdict(const rbc_result *result);

/** The next three return NULL if there is none. What they return belongs to the result. */
RBC_API const char *rbc_result_reason(const rbc_result *result);
RBC_API const char *rbc_result_fault(const rbc_result *result, size_t index);
RBC_API const rbc_result *rbc_result_next(const rbc_result *result); /**< the next rank of "top" */

typedef struct {
    rbc_value provided, consumed, needed;
    rbc_value spare; /**< provided - consumed - needed */
    bool tight;      /**< it sets a count, or has no room for another unit of a component in use */
} rbc_balance;

/** Fills in a balance per resource, for the demand that the result answers. */
RBC_API rbc_status rbc_result_balances(const rbc_result *result, const rbc_demand *demand,
                                       rbc_balance *balances, rbc_error *err);

#ifdef __cplusplus
}
#endif

#endif

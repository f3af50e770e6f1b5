/* A general solver to measure against: in process, loaded once, on one thread, at zero gap. */
#ifndef RBC_BENCHMARKS_PEERS_PEER_H
#define RBC_BENCHMARKS_PEERS_PEER_H

#include "benchmarks/harness/stopwatch.h"
#include "rbc/model/linearize.h"

/* Only `solve` is timed. It keeps whatever the solver can carry from one demand to the next. */
typedef struct {
    const char *name;
    void *(*load)(const rbc_linear *linear);
    /* Takes the bounds of rows and columns from a program with the same matrix. */
    void (*set_bounds)(void *solver, const rbc_linear *linear);
    /* If there is a configuration, `counts` gets the first `components` columns, rounded. */
    rbc_outcome (*solve)(void *solver, stopwatch *watch, int32_t components, int64_t *counts);
    void (*destroy)(void *solver);
    /* Makes it stop at the first point that costs no more. NULL if the solver has no such limit. */
    void (*set_target)(void *solver, double cost);
} peer;

/* No one setting of GLPK is best everywhere, so it runs with each of these. */
extern const peer glpk_peer, glpk_pseudocost_peer, glpk_cuts_peer;
extern const peer cbc_peer, highs_peer, scip_peer;
/* The only peer whose proofs, like rbc's, do not rest on floating point. It needs SCIP 10. */
extern const peer scip_exact_peer;

#endif

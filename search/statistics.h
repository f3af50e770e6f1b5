/* What a search did, and where its time went. */
#ifndef RBC_SEARCH_STATISTICS_H
#define RBC_SEARCH_STATISTICS_H

#include <stdint.h>

/* The searches that can work on a demand, with their names in reports. */
#define RBC_ALGORITHMS(X)                       \
    X(RBC_FOURIER_MOTZKIN, "fourier-motzkin")   \
    X(RBC_DUAL_CACHE, "dual-cache")             \
    X(RBC_BEST_FIRST, "best-first")             \
    X(RBC_DENSE_TREE, "dense-branch-and-cut")   \
    X(RBC_SPARSE_TREE, "sparse-branch-and-cut") \
    X(RBC_RATIONAL_TREE, "rational")            \
    X(RBC_CBLR, "cblr")                         \
    X(RBC_DEEPENING, "deepening")               \
    X(RBC_COLUMN_GENERATION, "column-generation")

#define RBC_COUNTERS(X)                          \
    X(RBC_NODES, "nodes")                        \
    X(RBC_LP_SOLVES, "lp_solves")                \
    X(RBC_PIVOTS, "pivots")                      \
    X(RBC_CUTS, "cuts")                          \
    X(RBC_PRESOLVES, "presolves")                \
    X(RBC_COST_CAPS, "cost_caps")                \
    X(RBC_INCUMBENTS, "incumbents")              \
    X(RBC_NEIGHBOURHOOD_BOXES, "neighbourhoods") \
    X(RBC_TOTAL_BRANCHES, "branches_on_totals")  \
    X(RBC_PARTS, "parts")                        \
    X(RBC_SHARED_SUBTREES, "shared_subtrees")    \
    X(RBC_PRICING_ROUNDS, "pricing_rounds")      \
    X(RBC_LOADS, "loads_generated")

/* Time counts for the innermost phase, but a heuristic's includes all that it calls. */
#define RBC_PHASES(X)                     \
    X(RBC_PHASE_SEARCH, "search")         \
    X(RBC_PHASE_SETUP, "setup")           \
    X(RBC_PHASE_PRESOLVE, "presolve")     \
    X(RBC_PHASE_CUTS, "cuts")             \
    X(RBC_PHASE_HEURISTICS, "heuristics") \
    X(RBC_PHASE_RATIONAL, "rational")

#define RBC_ENUMERATOR(constant, name) constant,
typedef enum { RBC_ALGORITHMS(RBC_ENUMERATOR) RBC_ALGORITHM_COUNT } rbc_algorithm;
typedef enum { RBC_COUNTERS(RBC_ENUMERATOR) RBC_COUNTER_COUNT } rbc_counter;
typedef enum { RBC_PHASES(RBC_ENUMERATOR) RBC_PHASE_COUNT } rbc_phase;

/* Each search adds to it, so a question that takes several gets their total. */
typedef struct {
    unsigned algorithms; /* a bit for each that ran */
    int64_t counts[RBC_COUNTER_COUNT];
    int64_t nanoseconds[RBC_PHASE_COUNT];
} rbc_statistics;

static inline void rbc_statistics_add(rbc_statistics *total, const rbc_statistics *part)
{
    total->algorithms |= part->algorithms;
    for (int k = 0; k < RBC_COUNTER_COUNT; k++)
        total->counts[k] += part->counts[k];
    for (int k = 0; k < RBC_PHASE_COUNT; k++)
        total->nanoseconds[k] += part->nanoseconds[k];
}

#endif

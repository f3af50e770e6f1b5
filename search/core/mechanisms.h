/* The parts of the search that only make it faster. Each can be switched off, so that
 * `./dev bench ablation` can tell what it brings. */
#ifndef RBC_SEARCH_CORE_MECHANISMS_H
#define RBC_SEARCH_CORE_MECHANISMS_H

#include <stdint.h>

#define RBC_MECHANISMS(X)                       \
    X(RBC_USE_THROUGHPUTS, "throughputs")       \
    X(RBC_USE_KEPT_ROOTS, "kept-roots")         \
    X(RBC_USE_KEPT_BASIS, "kept-basis")         \
    X(RBC_USE_PROJECTION, "fourier-motzkin")    \
    X(RBC_USE_DOMINANCE, "dominance")           \
    X(RBC_USE_EXCHANGE, "exchange")             \
    X(RBC_USE_DIFFERENCES, "difference-bounds") \
    X(RBC_USE_SPARSE_LP, "sparse-lp")           \
    X(RBC_USE_PERTURBATION, "perturbation")     \
    X(RBC_USE_COST_CAPS, "cost-caps")           \
    X(RBC_USE_PROPAGATION, "propagation")       \
    X(RBC_USE_RESTARTS, "restarts")             \
    X(RBC_USE_SHEDDING, "shedding")             \
    X(RBC_USE_TOTALS, "totals")                 \
    X(RBC_USE_PARTS, "parts")                   \
    X(RBC_USE_LATTICE, "lattice")               \
    X(RBC_USE_GOMORY_CUTS, "gomory-cuts")       \
    X(RBC_USE_ROW_CUTS, "row-cuts")             \
    X(RBC_USE_PATH_CUTS, "path-cuts")           \
    X(RBC_USE_LANDMARKS, "landmarks")           \
    X(RBC_USE_REPAIR, "repair")                 \
    X(RBC_USE_DIVES, "dives")                   \
    X(RBC_USE_CORE, "core")                     \
    X(RBC_USE_BEST_FIRST, "best-first")         \
    X(RBC_USE_NEIGHBOURHOODS, "neighbourhoods") \
    X(RBC_USE_MULTISTART, "multistart")         \
    X(RBC_USE_BACKTRACKING, "backtracking")

#define RBC_MECHANISM_ENUMERATOR(constant, name) constant,
typedef enum { RBC_MECHANISMS(RBC_MECHANISM_ENUMERATOR) RBC_MECHANISM_COUNT } rbc_mechanism;

typedef uint32_t rbc_mechanisms; /* a bit for each */

_Static_assert(RBC_MECHANISM_COUNT <= 32, "a mechanism has no bit");

#endif

/* Puts a ranker of the user's own in the place of a library's ranking. Nothing that it returns is
 * trusted: numbers out of range and repeats are dropped. */
#ifndef RBC_ENGINE_LIBRARY_OWN_RANKER_H
#define RBC_ENGINE_LIBRARY_OWN_RANKER_H

#include "engine/options/options.h"

/* Scratch memory: use one per thread. It starts as zeros, and must stay where it is. */
typedef struct {
    const rbc_catalog *catalog;
    rbc_ranker_callback callback;
    rbc_advice library;
    double *remaining;
    size_t *ranked;
    bool *is_listed;
} rbc_own_ranker;

void rbc_own_ranker_clear(rbc_own_ranker *ranker);

/* `advice` is the library's or all zeros, and keeps all but its order. It is left alone if there is
 * no callback. The catalogue is the same in every call. */
rbc_status rbc_own_ranker_advise(rbc_own_ranker *ranker, const rbc_catalog *catalog,
                                 rbc_ranker_callback callback, rbc_advice *advice, rbc_error *err);

#endif

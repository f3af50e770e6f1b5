/* What a batch learns from itself: a library in memory that its solvers share. There is none until
 * a time limit leaves some demand unproved, so an easy batch pays nothing and its answers repeat.
 */
#ifndef RBC_ENGINE_LIBRARY_BATCH_MEMORY_H
#define RBC_ENGINE_LIBRARY_BATCH_MEMORY_H

#include "engine/library/library.h"

#include <stdatomic.h>

typedef struct {
    const rbc_catalog *catalog;
    rbc_library *given; /* the user's, or NULL */
    bool may_learn;
    pthread_mutex_t lock;
    _Atomic(rbc_library *) own; /* once there is one, it advises in the place of `given` */
} rbc_batch_memory;

/* An `independent` batch is advised by the given library as it is now, even if that learns. Close
 * it even on failure. */
rbc_status rbc_batch_memory_open(rbc_batch_memory *memory, const rbc_catalog *catalog,
                                 rbc_library *given, bool independent, rbc_error *err);
void rbc_batch_memory_close(rbc_batch_memory *memory);

/* Takes in the answer to the posed demand, if this one or an earlier one was cut short. */
rbc_status rbc_batch_memory_learn(rbc_batch_memory *memory, rbc_posed *posed, rbc_lesson lesson,
                                  rbc_error *err);

#endif

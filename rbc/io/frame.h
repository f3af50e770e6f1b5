/* Tables that a program passes in memory. Each has a name, which stands in for a path. */
#ifndef RBC_IO_FRAME_H
#define RBC_IO_FRAME_H

#include "rbc/io/cell/grid.h"

#include <stdatomic.h>

/* A list, the newest first. It never changes once it is shared. */
typedef struct rbc_frame {
    char *name;
    rbc_grid grid;
    struct rbc_frame *older;
    atomic_int sharers; /* each keeps it from being destroyed once */
} rbc_frame;

/* Takes over the grid, on failure too. */
rbc_status rbc_frames_add(rbc_frame **frames, const char *name, rbc_grid *grid, rbc_error *err);

/* These accept NULL, which is the empty list. */
const rbc_frame *rbc_frames_find(const rbc_frame *frames, const char *name);
rbc_frame *rbc_frames_share(rbc_frame *frames);
void rbc_frames_destroy(rbc_frame *frames);

#endif

#include "rbc/io/frame.h"

#include <stdlib.h>

rbc_status rbc_frames_add(rbc_frame **frames, const char *name, rbc_grid *grid, rbc_error *err)
{
    rbc_frame *frame = malloc(sizeof *frame);
    char *copy = strdup(name);
    if (!frame || !copy) {
        free(frame);
        free(copy);
        rbc_grid_clear(grid);
        return rbc_no_memory(err);
    }
    *frame = (rbc_frame){.name = copy, .grid = *grid, .older = *frames};
    *frames = frame;
    return RBC_OK;
}

const rbc_frame *rbc_frames_find(const rbc_frame *frames, const char *name)
{
    while (frames && strcmp(frames->name, name) != 0)
        frames = frames->older;
    return frames;
}

rbc_frame *rbc_frames_share(rbc_frame *frames)
{
    if (frames)
        frames->sharers++;
    return frames;
}

void rbc_frames_destroy(rbc_frame *frames)
{
    while (frames && frames->sharers-- == 0) {
        rbc_frame *older = frames->older;
        free(frames->name);
        rbc_grid_clear(&frames->grid);
        free(frames);
        frames = older;
    }
}

/* A file that takes its name only once it is complete. */
#ifndef RBC_IO_ATOMIC_FILE_H
#define RBC_IO_ATOMIC_FILE_H

#include "rbc/base/text.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path, *target, *temporary;
} rbc_output;

/* A `path` of NULL or "-" is standard output; a device or pipe is written directly. */
rbc_status rbc_output_open(rbc_output *output, const char *path, rbc_error *err);

/* Closes the stream and reports any write that failed, but does not yet put the file in place. */
rbc_status rbc_output_flush(rbc_output *output, rbc_error *err);

/* Reports any write that failed, and else puts the file in place. Closes it either way. */
rbc_status rbc_output_commit(rbc_output *output, rbc_error *err);

/* Likewise, but never replaces a file: if the name is `*taken` by now, ours is dropped. */
rbc_status rbc_output_commit_new(rbc_output *output, bool *taken, rbc_error *err);

/* Leaves an earlier file as it was. Harmless after a commit or a failed open, and on zeros. */
void rbc_output_discard(rbc_output *output);

/* Refuses a path that is one of `inputs` under any name, even if neither exists yet. Those may be
 * NULL or "-". */
rbc_status rbc_output_spare_inputs(const char *path, const char *const *inputs, int input_count,
                                   rbc_error *err);

/* For a list that outlives the reading: adds the full path, with its terminator. Passes over NULL
 * and what names no file. */
void rbc_inputs_add(rbc_text *inputs, const char *path);
bool rbc_inputs_copy(rbc_text *inputs, const rbc_text *from); /* false without memory */
rbc_status rbc_inputs_spare(const rbc_text *inputs, const char *output, rbc_error *err);

/* Whether writing to one would destroy what is written to the other. "-" is standard output. */
bool rbc_outputs_collide(const char *path, const char *other);

/* From the last dot of the file's own name; else the end of the path. */
const char *rbc_path_extension(const char *path);

#endif

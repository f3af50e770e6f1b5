/* An output of several files, such as site.csv with site-demands.csv, or m-1.lp and m-2.lp for
 * m.lp. None takes its name until all are complete. The user named only one, so no other may
 * replace a file that the same output did not make. */
#ifndef RBC_IO_STREAM_OUTPUT_SET_H
#define RBC_IO_STREAM_OUTPUT_SET_H

#include "rbc/io/atomic_file.h"
#include "rbc/model/catalog.h"

#include <stdint.h>

/* Starts with the first five set, and the rest zero. */
typedef struct {
    const char *path;          /* as the user named it */
    const char *const *inputs; /* as for rbc_output_spare_inputs() */
    int input_count;
    const rbc_catalog *catalog; /* whose files are inputs too */
    /* What starts a comment, in a format whose files may be numbered; else NULL. A comment marks
     * each numbered file, so that a later run can replace or remove it. */
    const char *comment;

    rbc_output *files;
    size_t count, room;
    int64_t numbered;
} rbc_output_set;

/* Opens the file with `suffix`, perhaps "", before its extension. It ends the stream before it. */
rbc_status rbc_output_set_add(rbc_output_set *set, const char *suffix, FILE **stream,
                              rbc_error *err);
/* Likewise with the next number: "-1", "-2" and so on. */
rbc_status rbc_output_set_add_numbered(rbc_output_set *set, FILE **stream, rbc_error *err);

/* Puts all in place, and removes what is left of an earlier run. */
rbc_status rbc_output_set_commit(rbc_output_set *set, rbc_error *err);
void rbc_output_set_clear(rbc_output_set *set);

#endif

/* The bytes of a file, a pipe or memory, unpacked if they are gzipped. */
#ifndef RBC_IO_BYTES_H
#define RBC_IO_BYTES_H

#include "rbc/base/error.h"

#include <iconv.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    RBC_CHUNK = 1 << 14,   /* the most that one fetch returns */
    RBC_SIGNATURE = 4,     /* this many first bytes tell what kind of file it is */
    RBC_MAX_HELD = 1 << 30 /* of a pipe that is kept, and of what an archive unpacks to */
};

typedef struct rbc_bytes rbc_bytes;

/* The path "-" is standard input. `abandoned` is asked now and then while a pipe is silent, and
 * may be NULL. `*out` needs closing even if these fail. */
rbc_status rbc_bytes_open(const char *path, bool (*abandoned)(void), rbc_bytes **out,
                          rbc_error *err);
rbc_status rbc_bytes_from_memory(const char *name, const void *data, size_t size, rbc_bytes **out,
                                 rbc_error *err);
void rbc_bytes_close(rbc_bytes *bytes); /* accepts NULL */

const char *rbc_bytes_name(const rbc_bytes *bytes);
bool rbc_bytes_is_pipe(const rbc_bytes *bytes);

/* The first RBC_SIGNATURE bytes or more, or all if there are fewer. Valid until the next fetch. */
const char *rbc_bytes_start(const rbc_bytes *bytes, size_t *size);

/* Up to RBC_CHUNK bytes from `offset` on; none at the end. Waits only for the first of them. */
rbc_status rbc_bytes_fetch(rbc_bytes *bytes, size_t offset, char *into, size_t *size,
                           rbc_error *err);

/* A pipe keeps what was fetched, so that it can be fetched again, until this is called. */
void rbc_bytes_stream(rbc_bytes *bytes);

/* Reads all of a pipe into memory, after which it is as good as a file. */
rbc_status rbc_bytes_hold(rbc_bytes *bytes, rbc_error *err);

/* Turns bytes into UTF-8, with iconv. A file has one encoding from start to end. */

/* What the file is and what to do about it, if it is no text that we read; else NULL. */
const char *rbc_foreign_file(const char *start, size_t size);

/* The encoding of a file that starts so: that of its byte-order mark, or else `named`, or else
 * UTF-16 if that is plain to see, or else NULL. `*mark` is the length of the mark. */
const char *rbc_declared_encoding(const char *start, size_t size, const char *named, size_t *mark);

/* Starts as zeros. */
typedef struct {
    const char *encoding; /* not copied; NULL until it is opened */
    iconv_t converter;
} rbc_decoder;

/* Closes it first. Fails if iconv does not know the name. */
rbc_status rbc_decoder_open(rbc_decoder *decoder, const char *encoding, rbc_error *err);
void rbc_decoder_close(rbc_decoder *decoder);

typedef struct {
    char *next;
    size_t size;
} rbc_span;

/* Decodes as much as fits, and moves both spans on. Returns false at bytes that are no character;
 * one that is merely unfinished stays in `in`. A NULL `in` is the end of the file. */
bool rbc_decode(rbc_decoder *decoder, rbc_span *in, rbc_span *out);

#endif

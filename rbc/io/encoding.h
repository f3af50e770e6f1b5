/* Turns bytes into UTF-8, with iconv. A file has one encoding from start to end. */
#ifndef RBC_IO_ENCODING_H
#define RBC_IO_ENCODING_H

#include "rbc/base/error.h"

#include <iconv.h>
#include <stdbool.h>
#include <stddef.h>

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

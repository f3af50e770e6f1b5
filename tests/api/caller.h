/* What the tests of the public header share. */
#ifndef RBC_TESTS_API_CALLER_H
#define RBC_TESTS_API_CALLER_H

#include "engine/rbc.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define RACK "examples/rack/catalog.csv"
#define RACK_DEMANDS "examples/rack/demands.csv"

static rbc_error err;

#define OK(call) ck_assert_msg((call) == RBC_OK, "%s", err.message)
#define FAILS(call, status, part)           \
    do {                                    \
        ck_assert_int_eq(call, status);     \
        assert_contains(err.message, part); \
    } while (0)

/* Names and values, in turn. */
#define OPTIONS(topic, ...) make_options(topic, (const char *const[]){__VA_ARGS__, NULL})

static inline rbc_options *make_options(const char *topic, const char *const *words)
{
    rbc_options *options;
    OK(rbc_options_new(topic, &options, &err));
    for (; *words; words += 2)
        OK(rbc_options_set(options, words[0], words[1], &err));
    return options;
}

static inline rbc_catalog *load(const char *path)
{
    rbc_catalog *catalog;
    OK(rbc_catalog_read(path, NULL, 0, NULL, &catalog, &err));
    return catalog;
}

static inline rbc_demand_stream *open_demands(const rbc_catalog *catalog, const char *path)
{
    rbc_demand_stream *stream;
    OK(rbc_demands_read(catalog, path, NULL, 0, NULL, &stream, &err));
    return stream;
}

/* A file in the test's folder. The last four paths stay valid. */
static inline const char *scratch(const char *name)
{
    static char paths[4][256];
    static int next;
    char *path = paths[next++ % 4];
    snprintf(path, sizeof *paths, "%s/%s", scratch_folder(), name);
    return path;
}

typedef struct {
    char *bytes;
    size_t size;
    FILE *stream;
} buffer;

static inline FILE *open_buffer(buffer *b)
{
    ck_assert(b->stream = open_memstream(&b->bytes, &b->size));
    return b->stream;
}

static inline char *close_buffer(buffer *b)
{
    ck_assert_int_eq(fclose(b->stream), 0);
    return b->bytes;
}

static inline bool stop_at_once(void *context, const rbc_progress *progress)
{
    (void)context, (void)progress;
    return true;
}

/* The context is a FILE. */
static inline void write_note(void *context, const char *note)
{
    fprintf(context, "%s\n", note);
}

#endif

/* Reads text as if from a file, and says in one line what came of it. */
#ifndef RBC_TESTS_SUPPORT_READING_H
#define RBC_TESTS_SUPPORT_READING_H

#include "rbc/base/array.h"
#include "rbc/io/stream/demand_stream.h"

/* The notes since the last read began, a line each, and the options that collect them. */
extern char heard[2048];
const rbc_read_options *listening(rbc_decimal decimal);

/* Fails the test if the text is refused. */
rbc_catalog *catalog_from(const char *file, const char *text);

/* Like "psu 45.5 watts=300 max 2; fan 9 air=1". These return text that the next call overwrites. */
const char *describe_catalog(const rbc_catalog *catalog);
/* Like "small cpu=8; large cpu=48", ending in the error if there is one. Closes the stream. */
const char *describe_demands(const rbc_catalog *catalog, rbc_demand_stream *stream);

/* The description, or else the error. */
const char *read_bytes(const char *file, const char *bytes, size_t size, rbc_decimal decimal);
const char *read_catalog(const char *file, const char *text);
const char *read_demands(const rbc_catalog *catalog, const char *file, const char *text);

/* A row of a table of cases. What is read must be `expected`, or start with it if that ends in
 * "...". The notes must hold `note`, or be none if it is NULL. */
typedef struct {
    const char *text, *expected, *note;
} reading_case;

void check_case(const reading_case *c, const char *result);

#define COUNT RBC_COUNT

#endif

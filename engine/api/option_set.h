/* Options as they were given, by name and as text. A command's arguments are such a set too. */
#ifndef RBC_ENGINE_API_OPTION_SET_H
#define RBC_ENGINE_API_OPTION_SET_H

#include "engine/rbc.h"
#include "engine/run/options.h"
#include "rbc/io/source.h"

typedef struct {
    bool (*stop)(void *context, const rbc_progress *progress); /* may be NULL */
    void *context;
} rbc_stopper;

struct rbc_options {
    const char *topic;     /* NULL for those of a command */
    const rbc_option *own; /* rows that it takes besides those of its groups; or NULL */
    unsigned groups;

    /* Each value that was given, with its row. Those of one option are together, in order. */
    const rbc_option **rows;
    const char **values;
    size_t row_room, value_room;
    int count;

    rbc_notes notes;
    rbc_stopper stopper;
    bool (*abandoned)(void); /* see rbc_read_options */
};

void rbc_options_clear(rbc_options *options);

/* The rows that it takes, its own first, and then NULL. */
const rbc_option *rbc_options_row(const rbc_options *options, size_t place);
const rbc_option *rbc_options_find(const rbc_options *options, const char *name);

/* Checks the value against its row, so that the getters cannot fail. The caller adds the name to a
 * message. */
rbc_status rbc_options_add(rbc_options *options, const rbc_option *row, const char *value,
                           rbc_error *err);

/* `copy` starts empty. Clear it even on failure. */
rbc_status rbc_options_copy(rbc_options *copy, const rbc_options *from, rbc_error *err);

/* Refuses options of another topic, and puts the topic's defaults in the place of NULL. */
rbc_status rbc_options_expect(const rbc_options **options, const char *topic, rbc_error *err);

/* For a function that takes only their callbacks. */
const rbc_options *rbc_options_or_none(const rbc_options *options);

/* These give the last value, else the default, else NULL or 0. */
bool rbc_options_given(const rbc_options *options, const char *name);
const char *rbc_options_text(const rbc_options *options, const char *name);
int rbc_options_choice(const rbc_options *options, const char *name); /* its place in "a|b|c" */
int64_t rbc_options_integer(const rbc_options *options, const char *name);
double rbc_options_real(const rbc_options *options, const char *name);
rbc_number_list rbc_options_integers(const rbc_options *options, const char *name);
rbc_number_list rbc_options_reals(const rbc_options *options, const char *name);

rbc_strings rbc_options_texts(const rbc_options *options, const char *name); /* every value */
int rbc_options_threads(const rbc_options *options); /* every core by default */

/* Gives a solver's settings the options that are theirs. A message starts with the flag. */
rbc_status rbc_options_apply(const rbc_options *options, const rbc_catalog *catalog,
                             rbc_settings *settings, rbc_error *err);

/* It borrows the options' strings. */
rbc_read_options rbc_options_reading(const rbc_options *options);

#endif

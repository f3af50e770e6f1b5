/* What an option is, and how its value is read. The library and every command share this. */
#ifndef RBC_ENGINE_RUN_OPTION_VALUE_H
#define RBC_ENGINE_RUN_OPTION_VALUE_H

#include "rbc/model/catalog.h"

#include <stddef.h>

/* Each names the C type that holds it. Numbers may be written as 1000, 1e3, 0.5 or 1/2. */
typedef enum {
    RBC_OPTION_SWITCH,   /* bool */
    RBC_OPTION_CHOICE,   /* int: the place in `value`, which is written "a|b|c" */
    RBC_OPTION_INTEGER,  /* int64_t, from `min` to `max` like the next three */
    RBC_OPTION_REAL,     /* double */
    RBC_OPTION_INTEGERS, /* rbc_number_list, written as 0,50,100 */
    RBC_OPTION_REALS,    /* rbc_number_list */
    RBC_OPTION_MONEY,    /* rbc_number; negative for none */
    RBC_OPTION_TEXT,     /* char * */
    RBC_OPTION_INPUT,    /* char *: a file that is read, and so one that no output may replace */
    RBC_OPTION_OUTPUT,   /* char *: a file that is written */
    /* These are read against a catalogue. All but the first may be given several times. */
    RBC_OPTION_RESOURCE,          /* int32_t; -1 for none */
    RBC_OPTION_PATTERNS,          /* rbc_patterns, of components */
    RBC_OPTION_RESOURCE_PATTERNS, /* rbc_patterns */
    RBC_OPTION_COUNTS,            /* rbc_edits */
    RBC_OPTION_PRICES             /* rbc_edits */
} rbc_option_type;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows give the first four in order */
typedef struct {
    const char *name; /* without the dashes; NULL ends a table */
    rbc_option_type type;
    const char *value; /* what help calls the value; NULL for a switch */
    const char *help;
    const char *initial; /* the default, as it would be typed; NULL if that is to have none */
    double min, max;     /* a `max` of 0 sets no limit */
    int64_t none;        /* what an integer or a choice is when it has no value */
    bool required;
    unsigned groups; /* of a row of rbc_options: its rbc_option_group bits */
    size_t offset;   /* of a solver's option: its place in rbc_settings */
} rbc_option;

enum { RBC_LIST_ROOM = 64 };

typedef struct {
    int count;
    union {
        int64_t integers[RBC_LIST_ROOM];
        double reals[RBC_LIST_ROOM];
    };
} rbc_number_list;

typedef struct {
    int32_t component;
    rbc_number value;
} rbc_edit;

/* Of two edits to one component, the later holds. */
typedef struct {
    rbc_edit *items;
    size_t count, room;
} rbc_edits;

typedef struct {
    char **items;
    size_t count, room;
} rbc_patterns;

/* Reads `text` into `field`, which has the option's C type and is left alone on failure. NULL text
 * gives the default, and frees what the field held. The caller adds the name to a message. */
rbc_status rbc_option_store(const rbc_option *option, const rbc_catalog *catalog, const char *text,
                            void *field, rbc_error *err);

/* Refuses what rbc_option_store() would refuse with any catalogue. */
rbc_status rbc_option_check(const rbc_option *option, const char *text, rbc_error *err);

/* Splits NAME=VALUE at its last '='. `*name` is the caller's to free. */
rbc_status rbc_split_assignment(const char *text, char **name, const char **value, rbc_error *err);

/* Reads COMPONENT=COUNT. */
rbc_status rbc_parse_count_edit(const rbc_catalog *catalog, const char *text, rbc_edit *edit,
                                rbc_error *err);

/* Whether a pattern of --exclude takes in the component. `*` is any text and `?` one character;
 * but a pattern that is some component's very name means that component alone. */
bool rbc_pattern_covers(const rbc_catalog *catalog, const char *pattern, int32_t component);

/* Likewise for a pattern of resources. */
bool rbc_pattern_covers_resource(const rbc_catalog *catalog, const char *pattern, int32_t resource);

#endif

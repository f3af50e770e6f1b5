/* A solver's options. One row gives each its name, default, check and line of help. */
#ifndef RBC_ENGINE_RUN_OPTIONS_H
#define RBC_ENGINE_RUN_OPTIONS_H

#include "engine/run/method.h"
#include "rbc/model/catalog.h"

#include <stddef.h>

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

/* What a solve changes about its catalogue. */
typedef struct {
    rbc_patterns exclude;
    rbc_edits min, max, price, own;
    int64_t max_count, max_kinds; /* or RBC_UNLIMITED */
    rbc_number budget;            /* negative for none */
} rbc_what_if;

typedef struct {
    int method; /* an rbc_method */
    double time_limit, gap;
    int64_t steps, seed;
    bool verify, reason;
    rbc_what_if what_if;
    int64_t top;      /* 0 for no ranks */
    int32_t maximize; /* a resource, or -1 */
} rbc_settings;

typedef enum {
    RBC_OPTION_SEARCH,
    RBC_OPTION_WHAT_IF,
    RBC_OPTION_QUESTION,
    RBC_OPTION_API_ONLY
} rbc_option_group;

typedef struct rbc_option {
    const char *name; /* NULL ends the table */
    rbc_option_group group;
    const char *value; /* what help calls the value; NULL for a switch */
    const char *help;
    const char *initial; /* the default, as it would be typed; NULL if that is to have none */
    /* Stores `text` at `offset` in the settings. NULL text stands for having no value. */
    rbc_status (*store)(const struct rbc_option *option, const rbc_catalog *catalog,
                        const char *text, void *field, rbc_error *err);
    size_t offset;
    double min, max;
    int64_t none; /* what a whole number is when it has no value */
} rbc_option;

extern const rbc_option rbc_options[];

void rbc_settings_init(rbc_settings *settings);
void rbc_settings_clear(rbc_settings *settings);

/* A NULL `text` restores the default. `*changed` is the option's row. */
rbc_status rbc_settings_set(rbc_settings *settings, const rbc_catalog *catalog, const char *name,
                            const char *text, const rbc_option **changed, rbc_error *err);

/* Splits NAME=VALUE at its last '='. `*name` is the caller's to free. */
rbc_status rbc_split_assignment(const char *text, char **name, const char **value, rbc_error *err);

/* Reads COMPONENT=COUNT. */
rbc_status rbc_parse_count_edit(const rbc_catalog *catalog, const char *text, rbc_edit *edit,
                                rbc_error *err);

/* Whether a pattern of --exclude takes in the component. `*` is any text and `?` one character;
 * but a pattern that is some component's very name means that component alone. */
bool rbc_pattern_covers(const rbc_catalog *catalog, const char *pattern, int32_t component);

/* The place of `value` in "a|b|c", or -1. */
int rbc_find_choice(const char *choices, const char *value);

#endif

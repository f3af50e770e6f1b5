/* The table of options. One row gives each its name, default, range and line of help. */
#ifndef RBC_ENGINE_RUN_OPTIONS_H
#define RBC_ENGINE_RUN_OPTIONS_H

#include "engine/run/option_value.h"
#include "engine/run/retrieval.h"
#include "engine/solve/method.h"

/* What a solve changes about its catalogue. */
typedef struct {
    rbc_patterns exclude, idle, fixed;
    rbc_edits min, max, price, own;
    int64_t max_count, max_kinds; /* or RBC_UNLIMITED */
    rbc_number budget;            /* negative for none */
} rbc_what_if;

typedef struct {
    int method; /* an rbc_method */
    int order;  /* an rbc_order */
    rbc_retrieval retrieval;
    double time_limit, gap;
    int64_t steps, seed;
    bool verify, reason, stats;
    rbc_what_if what_if;
    int64_t top;      /* 0 for no ranks */
    int32_t maximize; /* a resource, or -1 */
} rbc_settings;

/* A command takes whole groups. A name is unique among the groups that are taken together. */
typedef enum {
    RBC_GROUP_SEARCH = 1 << 0,
    RBC_GROUP_WHAT_IF = 1 << 1,
    RBC_GROUP_QUESTION = 1 << 2,
    RBC_GROUP_API_ONLY = 1 << 3,
    RBC_GROUP_IDLING = 1 << 19,    /* its rows are in RBC_GROUP_WHAT_IF too */
    RBC_GROUP_ORDER = 1 << 20,     /* of cblr; its row is in RBC_GROUP_SEARCH too */
    RBC_GROUP_RETRIEVAL = 1 << 21, /* likewise */
    /* Rows of these have a field in rbc_settings. */
    RBC_GROUP_SOLVER =
        RBC_GROUP_SEARCH | RBC_GROUP_WHAT_IF | RBC_GROUP_QUESTION | RBC_GROUP_API_ONLY,

    RBC_GROUP_NEED = 1 << 4,
    RBC_GROUP_LEARNER = 1 << 5,
    RBC_GROUP_READING = 1 << 6,
    RBC_GROUP_FORMAT = 1 << 7,
    RBC_GROUP_OUTPUT = 1 << 8,
    RBC_GROUP_PLOT = 1 << 9,
    RBC_GROUP_SEED = 1 << 10,
    RBC_GROUP_THREADS = 1 << 11,
    RBC_GROUP_RANKING_DATA = 1 << 12,
    RBC_GROUP_BUILD = 1 << 13,
    RBC_GROUP_STUDY = 1 << 14,
    RBC_GROUP_CURVE = 1 << 15,
    RBC_GROUP_ITEMS = 1 << 16,
    RBC_GROUP_ATTEMPTS = 1 << 17,
    RBC_GROUP_SHEETS = 1 << 22,

    RBC_REPEATS = 1 << 30 /* no group: it marks a text of which each value counts */
} rbc_option_group;

/* Every option of the public API or of several commands. A command keeps rows that are its alone.
 */
extern const rbc_option rbc_option_table[];

enum { RBC_MOST_OPTIONS = 128 }; /* in that table, and of any one command */

void rbc_settings_init(rbc_settings *settings);
void rbc_settings_clear(rbc_settings *settings);

/* `copy` is as rbc_settings_init() left it. Clear it even on failure. */
rbc_status rbc_settings_copy(rbc_settings *copy, const rbc_settings *from, rbc_error *err);

/* A NULL `text` restores the default. `*changed` is the option's row. */
rbc_status rbc_settings_set(rbc_settings *settings, const rbc_catalog *catalog, const char *name,
                            const char *text, const rbc_option **changed, rbc_error *err);

#endif

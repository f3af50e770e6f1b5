/* The one store of options, for a solver, a command or a public function. Each option is a field
 * here, and a row in table.c that gives its name, default, range and line of help. */
#ifndef RBC_ENGINE_OPTIONS_OPTIONS_H
#define RBC_ENGINE_OPTIONS_OPTIONS_H

#include "engine/options/retrieval.h"
#include "engine/rbc.h"
#include "rbc/io/source.h"
#include "rbc/model/catalog.h"
#include "search/task.h"

/* Each names the type of its field. Numbers may be written as 1000, 1e3, 0.5 or 1/2. */
typedef enum {
    RBC_OPTION_SWITCH,   /* bool */
    RBC_OPTION_CHOICE,   /* int: the place in `value`, which is written "a|b|c" */
    RBC_OPTION_INTEGER,  /* int64_t, from `min` to `max` like the next three */
    RBC_OPTION_REAL,     /* double */
    RBC_OPTION_INTEGERS, /* rbc_number_list, written as 0,50,100 */
    RBC_OPTION_REALS,    /* rbc_number_list */
    RBC_OPTION_CHOICES,  /* rbc_number_list: different places in `value`, written as a,c */
    RBC_OPTION_MONEY,    /* rbc_number; negative for none */
    RBC_OPTION_TEXT,     /* const char *; NULL for none */
    RBC_OPTION_INPUT,    /* likewise: a file that is read, and so one that no output may replace */
    RBC_OPTION_OUTPUT,   /* likewise: a file that is written */
    RBC_OPTION_TEXTS,    /* rbc_strings: each value that was given */
    /* Only a store that has a catalogue fills these in. They gain a value each time. */
    RBC_OPTION_OBJECTIVES,        /* rbc_objectives, which two rows share; `min` is 1 to maximize */
    RBC_OPTION_PATTERNS,          /* rbc_strings, of components */
    RBC_OPTION_RESOURCE_PATTERNS, /* rbc_strings */
    RBC_OPTION_COUNTS,            /* rbc_edits */
    RBC_OPTION_PRICES             /* rbc_edits */
} rbc_option_type;

/* A store takes whole groups. A name is unique among the groups that are taken together. */
typedef enum {
    RBC_GROUP_SEARCH = 1 << 0,
    RBC_GROUP_RETRIEVAL = 1 << 2, /* its rows are in RBC_GROUP_SEARCH too */
    RBC_GROUP_SEED = 1 << 3,      /* likewise */
    RBC_GROUP_WHAT_IF = 1 << 4,
    RBC_GROUP_QUESTION = 1 << 6,
    RBC_GROUP_CHECK = 1 << 7,
    RBC_GROUP_API_ONLY = 1 << 8,
    RBC_GROUP_SOLVER = RBC_GROUP_SEARCH | RBC_GROUP_WHAT_IF | RBC_GROUP_QUESTION | RBC_GROUP_CHECK |
                       RBC_GROUP_API_ONLY,

    RBC_GROUP_READING = 1 << 9,
    RBC_GROUP_SHEETS = 1 << 10,
    RBC_GROUP_NEED = 1 << 11,
    RBC_GROUP_ITEMS = 1 << 12,
    RBC_GROUP_BUILD = 1 << 13,
    RBC_GROUP_STUDY = 1 << 14,
    RBC_GROUP_CURVE = 1 << 15,
    RBC_GROUP_ATTEMPTS = 1 << 16,
    RBC_GROUP_LEARNER = 1 << 17,
    RBC_GROUP_RANKING_DATA = 1 << 18,
    RBC_GROUP_FORMAT = 1 << 19,
    RBC_GROUP_OUTPUT = 1 << 20,
    RBC_GROUP_PLOT = 1 << 21,
    RBC_GROUP_THREADS = 1 << 22,
    RBC_GROUP_MORE_TABLES = 1 << 29
} rbc_option_group;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows give the first four in order */
typedef struct {
    const char *name; /* without the dashes; NULL ends a table */
    rbc_option_type type;
    const char *value; /* what help calls the value; NULL for a switch */
    const char *help;
    const char *initial; /* the default, as it would be typed; NULL if that is to have none */
    double min, max;     /* a `max` of 0 sets no limit; a choice counts its places from `min` */
    int64_t none;        /* what an integer or a choice is when it has no value */
    bool required;       /* on the command line */
    bool takes_shares;   /* as well as counts */
    unsigned groups;
    size_t offset, size; /* of its field */
} rbc_option;

#define RBC_FIELD(field) \
    .offset = offsetof(rbc_options, field), .size = sizeof((rbc_options *)0)->field

enum { RBC_LIST_ROOM = 64, RBC_MOST_OPTIONS = 128 /* of any one store */ };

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
    rbc_edit *shares; /* those that were given in %, as parts of 1 */
    size_t share_count, share_room;
} rbc_edits;

enum { RBC_COST = -1 };

typedef struct {
    int32_t resource; /* or RBC_COST */
    bool maximizes;
} rbc_objective;

/* In the order in which they count. */
typedef struct {
    rbc_objective *items;
    size_t count, room;
} rbc_objectives;

/* What a solve changes about its catalogue. */
typedef struct {
    rbc_strings exclude, idle, fixed, divisible;
    rbc_edits min, max, price, own;
    int64_t max_count, max_kinds; /* or RBC_UNLIMITED */
    rbc_number budget;            /* negative for none */
} rbc_what_if;

typedef struct {
    bool (*stop)(void *context, const rbc_progress *progress); /* may be NULL */
    void *context;
} rbc_stopper;

typedef struct {
    rbc_rank_function *rank; /* may be NULL */
    void *context;
} rbc_ranker_callback;

typedef struct {
    const rbc_option *row;
    char *text;
} rbc_given_option;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped for readers */
struct rbc_options {
    const char *topic;     /* NULL for those of a command or a solver */
    const rbc_option *own; /* rows that it takes besides those of its groups; or NULL */
    unsigned groups;
    const rbc_catalog *catalog; /* may be NULL */
    rbc_given_option *given;    /* in order; the fields below borrow their texts */
    size_t given_count, given_room;
    rbc_notes notes;
    rbc_stopper stopper;
    rbc_ranker_callback ranker;

    /* Solving. These have their defaults in every store, whichever groups it takes. */
    int method; /* an rbc_method */
    int order;  /* an rbc_order */
    rbc_retrieval retrieval;
    double time_limit, gap;
    int64_t steps, seed;
    bool sensitivity;
    bool verify, reason, stats, independent;
    rbc_what_if what_if;
    int64_t top; /* 0 for no ranks */
    rbc_objectives objectives;
    bool tradeoff, allow_short, keep_going;
    const char *from; /* a solver reads it at once, into the next */
    rbc_edits in_use;
    int64_t max_changes; /* or RBC_UNLIMITED */
    rbc_edits have;
    const char *trace, *subtotal;

    /* Reading */
    rbc_read_options reading; /* use rbc_options_reading(), which adds the notes */
    const char *items;

    /* Libraries and curves */
    const char *library;
    bool learn, per_demand;
    int64_t size, sample, folds, repeats;
    int select, explore;
    rbc_number_list curve_methods, curve_orders;
    rbc_number_list sizes, step_budgets, time_budgets;

    /* Label ranking */
    struct {
        int kind, weights, kernel, scale;
        int64_t neighbours, trees, leaf;
        double penalty, gamma, tie_gap;
    } learner;
    int64_t neutral, count;
    rbc_strings nominal;

    /* Random problems and the papers' experiments */
    int64_t resources, components, demands, runs, examples;
    rbc_number_list labels;
    const char *qrank;

    int format; /* an rbc_output_format; see rbc_output_format_of() */
    const char *output, *plot;
    int64_t threads; /* see rbc_options_threads() */
};

/* Every option of the public API or of several commands. A command keeps rows that are its alone.
 */
extern const rbc_option rbc_option_table[];

/* A store with the defaults. `own` and `catalog` may be NULL. */
void rbc_options_init(rbc_options *options, const rbc_option *own, unsigned groups,
                      const rbc_catalog *catalog);
void rbc_options_clear(rbc_options *options);

/* Sets each option of `from` that `options` takes too, and gives it the same callbacks. */
rbc_status rbc_options_copy(rbc_options *options, const rbc_options *from, rbc_error *err);

/* The rows that such a store takes, its own first, and then NULL. */
const rbc_option *rbc_option_at(const rbc_option *own, unsigned groups, size_t place);
const rbc_option *rbc_options_find(const rbc_options *options, const char *name);

/* Refuses options of another topic, and puts the topic's defaults in the place of NULL. */
rbc_status rbc_options_expect(const rbc_options **options, const char *topic, rbc_error *err);
/* For a function that takes only their callbacks. */
const rbc_options *rbc_options_or_none(const rbc_options *options);

bool rbc_options_given(const rbc_options *options, const char *name);
/* The last value as it was typed, else the default, else NULL. */
const char *rbc_options_text(const rbc_options *options, const char *name);
int rbc_options_threads(const rbc_options *options);              /* every core by default */
rbc_read_options rbc_options_reading(const rbc_options *options); /* it borrows their strings */

/* Values (value.c) */

static inline bool rbc_option_repeats(const rbc_option *row)
{
    return row->type == RBC_OPTION_TEXTS || row->type >= RBC_OPTION_OBJECTIVES;
}

/* Reads `text`, which it borrows, into the row's field, or leaves that alone on failure. The
 * caller adds the name to a message. */
rbc_status rbc_option_parse(const rbc_option *row, const char *text, rbc_options *options,
                            rbc_error *err);

void rbc_option_reset(const rbc_option *row, rbc_options *options); /* frees any list */

/* Whether a pattern of --exclude takes in the component. `*` is any text and `?` one character;
 * but a pattern that is some component's very name means that component alone. */
bool rbc_pattern_covers(const rbc_catalog *catalog, const char *pattern, int32_t component);

#endif

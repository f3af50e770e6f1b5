/* What each method can do, and what does not go together. Every such refusal comes from one table,
 * and so does the table in docs/use/solving.md. */
#ifndef RBC_ENGINE_SOLVE_FEATURES_H
#define RBC_ENGINE_SOLVE_FEATURES_H

#include "engine/solve/scenario.h"

/* In the order of the table. */
typedef enum {
    RBC_WITH_SHIFTED = 1 << 0, /* the catalogue has an origin */
    RBC_WITH_WHAT_IF = 1 << 1,
    RBC_WITH_ITEMS = 1 << 2,
    RBC_WITH_IDLE = 1 << 3,
    RBC_WITH_DIVISIBLE = 1 << 4,
    RBC_WITH_TOP = 1 << 5,
    RBC_WITH_MAXIMIZE = 1 << 6,
    RBC_WITH_MINIMIZE = 1 << 7,
    RBC_WITH_TRADEOFF = 1 << 8,
    RBC_WITH_SHORT = 1 << 9,
    RBC_WITH_FROM = 1 << 10,
    RBC_WITH_VERIFY = 1 << 11,
    RBC_WITH_LEARN = 1 << 12,
    RBC_WITH_TRACE = 1 << 13,
    RBC_WITH_REJECT = 1 << 14,
    RBC_WITH_RANDOM_ORDER = 1 << 15,
    RBC_WITH_GREEDY_ORDER = 1 << 16,
    RBC_WITH_PUBLISHED_ORDER = 1 << 17,
    RBC_WITH_STEPS = 1 << 18, /* a method that has no use for steps ignores them, with a note */
    RBC_WITH_CHECK = 1 << 19,
    RBC_WITH_CURVE = 1 << 20,
    RBC_WITH_CONVERT = 1 << 21,
    RBC_WITH_QUERY = 1 << 22,
    RBC_WITH_RANKER = 1 << 23,
    RBC_WITH_BLEND = 1 << 24,
    RBC_WITH_SENSITIVITY = 1 << 25
} rbc_feature;

typedef struct {
    rbc_feature feature;
    const char *name;  /* as in messages; NULL ends the table */
    unsigned methods;  /* a bit for each rbc_method that can do it */
    unsigned not_with; /* features before it in the table */
} rbc_feature_row;

extern const rbc_feature_row rbc_feature_table[];

/* Those that follow from a catalogue, its what-ifs or NULL, and an order. */
unsigned rbc_features_of(const rbc_catalog *catalog, const rbc_what_if *what_if, rbc_order order);

/* Refuses, by name, the first of the features that the method or another of them rules out. */
rbc_status rbc_features_check(rbc_method method, unsigned features, rbc_error *err);

/* For work that has options of its own and no solver: fills `bound` with their what-ifs, for that
 * catalogue, and checks them with `features`. The caller clears `bound`, on failure too. */
rbc_status rbc_bind_what_if(rbc_options *bound, const rbc_options *options,
                            const rbc_catalog *catalog, rbc_method method, unsigned features,
                            rbc_error *err);

bool rbc_method_can(rbc_method method, rbc_feature feature);

#endif

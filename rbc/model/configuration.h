/* Exact judgement of a configuration: a count per component, against a need per resource. */
#ifndef RBC_MODEL_CONFIGURATION_H
#define RBC_MODEL_CONFIGURATION_H

#include "rbc/base/deadline.h"
#include "rbc/model/model.h"

#include <stddef.h>

typedef enum {
    RBC_FAULT_NONE,
    RBC_FAULT_SHORT, /* `subject` is a resource; below, it is a component */
    RBC_FAULT_MIN,
    RBC_FAULT_MAX,
    RBC_FAULT_PACK,     /* or min_order: no purchase makes up the count */
    RBC_FAULT_REQUIRES, /* `other` is missing */
    RBC_FAULT_EXCLUDES, /* `other` is used too */
    RBC_FAULT_KINDS,
    RBC_FAULT_OVERFLOW /* a sum left 128 bits, so nothing is known */
} rbc_fault_kind;

typedef struct {
    rbc_fault_kind kind;
    int32_t subject, other;
} rbc_fault;

/* The fewest units that can be bought, short of none. */
static inline int64_t rbc_smallest_order(const rbc_rules *rules)
{
    if (rules->min_order <= rules->pack)
        return rules->pack;
    return (rules->min_order + rules->pack - 1) / rules->pack * rules->pack;
}

/* The fewest units that the rules allow to buy, to have at least `count` with the owned ones and to
 * reach `tier`: 0 for the list price, k for the k-th break. */
rbc_wide rbc_least_purchase(const rbc_rules *rules, int64_t count, int32_t tier);

/* Adds what so many units provide and consume to `net`. Returns false on overflow. */
bool rbc_add_units(const rbc_model *model, int32_t component, int64_t units, rbc_wide *net);

/* The net amount of one resource, rounded down. Any levels are those that give most of it and meet
 * the other needs, as some must. False on overflow, or if the limits come before those levels. */
bool rbc_most_amount(const rbc_model *model, const rbc_wide *need, const rbc_limits *limits,
                     const int64_t *counts, int32_t resource, rbc_wide *net);

/* Whether some count of a component may cost no more than a lower one. */
static inline bool rbc_has_free_units(const rbc_model *model, int32_t component)
{
    const rbc_rules *rules = model->rules ? &model->rules[component] : NULL;
    return model->price[component] == 0 || (rules && (rules->owned > 0 || rules->break_count > 0));
}

/* The least that `count` units of one component cost. Fails by PACK or OVERFLOW only. */
rbc_fault_kind rbc_component_cost(const rbc_model *model, int32_t component, int64_t count,
                                  rbc_wide *cost);

typedef struct {
    int64_t bought; /* the other units are owned */
    rbc_wide price; /* of each bought unit */
    rbc_wide cost;  /* with the setup; RBC_WIDE_MAX on overflow */
} rbc_purchase;

/* How that least cost comes about. A count that no purchase makes is priced as loose units. */
rbc_purchase rbc_purchase_for(const rbc_model *model, int32_t component, int64_t count);

/* Recounts from nothing, and returns the first fault. Without one, `net` (an amount per resource)
 * and `cost` are filled in. Where components may idle, `net` is what they give at full speed. */
rbc_fault rbc_recount(const rbc_model *model, const rbc_wide *need, const int64_t *counts,
                      rbc_wide *net, rbc_wide *cost);

/* Likewise without the search for levels, which takes long. SHORT is the last fault looked for. */
rbc_fault rbc_recount_at_full_speed(const rbc_model *model, const rbc_wide *need,
                                    const int64_t *counts, rbc_wide *net, rbc_wide *cost);

/* Lowers the counts of a valid configuration until no free unit is needless. It stays valid and
 * gets no dearer. `net` and `cost` come from rbc_recount(), and are kept up to date. Where
 * components may idle it takes longer, and so ends at the limits. */
void rbc_trim(const rbc_model *model, const rbc_wide *need, const rbc_limits *limits,
              int64_t *counts, rbc_wide *net, rbc_wide *cost);

#endif

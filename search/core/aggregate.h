/* Components that run one recipe at different speeds, as machines of several tiers do.
 *
 * Their joint throughput is a whole number that no single count shows. Once it is a column of its
 * own, rounding it up carries down a production chain, and one branch on it replaces a great many
 * on the counts. Twins, which have a max and the same amounts, are treated alike: a branch on one
 * of them would only move the fraction to the next. */
#ifndef RBC_SEARCH_CORE_AGGREGATE_H
#define RBC_SEARCH_CORE_AGGREGATE_H

#include "rbc/base/arena.h"
#include "rbc/model/model.h"

typedef struct {
    int32_t count;
    int32_t *example; /* per recipe: one component that runs it */
    int32_t *recipe;  /* per component, or -1 */
    int64_t *speed;   /* per component with a recipe */
    bool *shared;     /* per entry of the model: it is its component's speed times the recipe's */
} rbc_aggregates;

/* Finds none unless they are `wanted`. Returns false without memory. */
bool rbc_aggregates_find(const rbc_model *model, bool wanted, rbc_arena *memory,
                         rbc_aggregates *recipes);

/* Likewise for the components that gain by idling, which that leaves out. Each has a recipe, if
 * only its own, and shares all the entries that scale. */
bool rbc_aggregates_find_idling(const rbc_model *model, rbc_arena *memory, rbc_aggregates *recipes);

#endif

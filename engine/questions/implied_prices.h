/* In a linear program, the components that lie between their bounds at the optimum fix the worth of
 * the rows that are at their needs. That gives most entry prices without a search. */
#ifndef RBC_ENGINE_QUESTIONS_IMPLIED_PRICES_H
#define RBC_ENGINE_QUESTIONS_IMPLIED_PRICES_H

#include "rbc/base/arena.h"
#include "rbc/base/big_number.h"
#include "search/task.h"

/* Those components in reduced row echelon form, over those rows and then the price. All zeros
 * implies nothing. */
typedef struct {
    const rbc_model *model;
    int32_t *place; /* per row of the model, or -1 */
    int32_t width, rank;
    mpq_t **lines; /* per place: the line whose pivot it is, or NULL */
    mpq_t *cells;  /* `rank` lines, and one to work in */
    size_t cell_count;
} rbc_implied_prices;

/* `reached` says per row whether it is at its need. It implies nothing for a model with whole
 * components or rules, or one that is too large for the limits. */
void rbc_implied_prices_init(rbc_implied_prices *prices, rbc_arena *arena, const rbc_model *model,
                             const rbc_answer *optimum, const bool *reached,
                             const rbc_limits *limits);
void rbc_implied_prices_clear(rbc_implied_prices *prices);

/* What a unit of the component is worth, which may be negative. False if the optimum is degenerate
 * so that this differs between its dual solutions. */
bool rbc_implied_price(rbc_implied_prices *prices, int32_t component, mpq_t worth);

#endif

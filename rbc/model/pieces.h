/* What an amount of a divisible component costs. Its bounds and rules cut the amounts that may be
 * had into pieces, along each of which the cost is linear. Where pieces overlap, the cheapest
 * counts. */
#ifndef RBC_MODEL_PIECES_H
#define RBC_MODEL_PIECES_H

#include "rbc/base/big_number.h"
#include "rbc/model/configuration.h"

typedef struct {
    int64_t from, to; /* `to` may be RBC_UNLIMITED */
    int64_t bought;   /* of `from`; the rest is owned */
    bool buys_more;   /* or else what is added to `from` is owned */
    rbc_wide price;   /* of each bought unit */
    rbc_wide setup;
} rbc_piece;

/* Pieces are numbered from 0 up to this, and some numbers have none. */
int32_t rbc_piece_count(const rbc_model *model, int32_t component);
bool rbc_piece_of(const rbc_model *model, int32_t component, int32_t number, rbc_piece *piece);

/* For an amount above 0: returns the number of its cheapest piece, or -1 if it may not be had. Sets
 * how much of it is bought, and the cost. */
int32_t rbc_cheapest_piece(const rbc_model *model, int32_t component, const mpq_t amount,
                           mpq_t bought, mpq_t cost);

/* `amounts` is as in rbc_answer. */
static inline void rbc_get_amount(const int64_t *counts, const char *const *amounts, int32_t j,
                                  mpq_t amount)
{
    if (amounts && amounts[j])
        mpq_set_str(amount, amounts[j], 10);
    else
        mpq_set_si(amount, counts[j], 1);
}

/* What they come to in one row, at full speed. */
void rbc_exact_net(const rbc_model *model, const int64_t *counts, const char *const *amounts,
                   int32_t row, mpq_t net);

/* Lets the counts stand for the `amounts` that they round up, as in rbc_answer. Raises each `need`
 * by what that overstates, so that the counts meet it just if the amounts met the old one, and adds
 * to `cost` what the amounts cost less what the counts do. An amount that may not be had is
 * RBC_FAULT_PACK, and is priced as loose units. */
rbc_fault rbc_round_amounts(const rbc_model *model, const int64_t *counts,
                            const char *const *amounts, rbc_wide *need, mpq_t cost);

#endif

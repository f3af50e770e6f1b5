/* A copy of a model that may be changed: the means of asking it another question. */
#ifndef RBC_ENGINE_SOLVE_MODEL_COPY_H
#define RBC_ENGINE_SOLVE_MODEL_COPY_H

#include "rbc/base/error.h"
#include "rbc/model/model.h"

/* `model` points at these arrays. All zeros is safe to clear. */
typedef struct {
    rbc_model model;
    const rbc_model *base;
    int32_t *start, *resource;
    rbc_wide *amount, *price;
    int64_t *min, *max;
    rbc_rules *rules; /* never NULL, but `model` only points at them if `base` has rules */
    bool *scales;     /* likewise */
    /* Scratch memory for a solve, with room for the extra row. `need` starts as zeros. */
    rbc_wide *need, *net;
    int64_t *counts;
} rbc_model_copy;

/* `base` must outlive the copy, which shares its links and breaks. */
rbc_status rbc_model_copy_init(rbc_model_copy *copy, const rbc_model *base, rbc_error *err);
void rbc_model_copy_clear(rbc_model_copy *copy);

/* Takes the base's rows anew, but empties those that are not `kept`; NULL keeps all. With
 * `count_units`, every unit also consumes 1 of a last, extra resource. */
void rbc_model_copy_set_rows(rbc_model_copy *copy, const bool *kept, bool count_units);

/* Takes the base's rows anew, and a last, extra one with that amount for each component. */
void rbc_model_copy_add_row(rbc_model_copy *copy, const rbc_wide *amounts);

/* For asking only whether any configuration exists: every unit costs 1, which keeps the counts of
 * a search small. */
void rbc_model_copy_level_prices(rbc_model_copy *copy);

#endif

/* Writes a small model into an arena, a column at a time. */
#ifndef RBC_SEARCH_PACKING_MODEL_WRITER_H
#define RBC_SEARCH_PACKING_MODEL_WRITER_H

#include "rbc/model/model.h"
#include "search/core/arena.h"

typedef struct {
    rbc_model model; /* of the columns so far */
    rbc_wide *need;  /* per row; starts as zeros */
    int64_t *counts; /* room for an answer */
    int32_t *start, *resource;
    rbc_wide *amount, *price;
    int64_t *min, *max;
} rbc_model_writer;

/* With room for so many columns and entries. False without memory. */
static inline bool rbc_model_writer_open(rbc_model_writer *w, rbc_arena *arena, size_t columns,
                                         int32_t rows, size_t entries)
{
    *w = (rbc_model_writer){.need = RBC_TAKE_ZEROS(arena, rbc_wide, rows),
                            .counts = RBC_TAKE_ZEROS(arena, int64_t, columns),
                            .start = RBC_TAKE_ZEROS(arena, int32_t, columns + 1),
                            .resource = RBC_TAKE(arena, int32_t, entries),
                            .amount = RBC_TAKE(arena, rbc_wide, entries),
                            .price = RBC_TAKE(arena, rbc_wide, columns),
                            .min = RBC_TAKE(arena, int64_t, columns),
                            .max = RBC_TAKE(arena, int64_t, columns)};
    w->model = (rbc_model){.resources = rows,
                           .start = w->start,
                           .resource = w->resource,
                           .amount = w->amount,
                           .price = w->price,
                           .min = w->min,
                           .max = w->max,
                           .max_kinds = RBC_UNLIMITED};
    return !arena->failed;
}

static inline void rbc_write_column(rbc_model_writer *w, rbc_wide price, int64_t min, int64_t max)
{
    int32_t j = w->model.components++;
    w->price[j] = price;
    w->min[j] = min;
    w->max[j] = max;
    w->start[j + 1] = w->start[j];
}

/* Adds to the newest column, by rising row. A zero is left out. */
static inline void rbc_write_entry(rbc_model_writer *w, int32_t row, rbc_wide amount)
{
    if (amount == 0)
        return;
    int32_t e = w->start[w->model.components]++;
    w->resource[e] = row;
    w->amount[e] = amount;
}

/* Likewise for the entries of a component of another model, in the same rows. */
static inline void rbc_write_entries_of(rbc_model_writer *w, const rbc_model *from, int32_t j)
{
    for (int32_t e = from->start[j]; e < from->start[j + 1]; e++)
        rbc_write_entry(w, from->resource[e], from->amount[e]);
}

#endif

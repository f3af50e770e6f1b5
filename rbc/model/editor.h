/* The one way to make a model from another: copy it and change the copy, or write it a column at a
 * time. All its memory is in an arena. */
#ifndef RBC_MODEL_EDITOR_H
#define RBC_MODEL_EDITOR_H

#include "rbc/base/arena.h"
#include "rbc/model/demand.h"

/* `model` points at these arrays. */
typedef struct {
    rbc_model model;
    int32_t *start, *resource;
    rbc_wide *amount, *price;
    int64_t *min, *max;
    /* Room for a solve: zeros per row, per row again, and per component. */
    rbc_wide *need, *net;
    int64_t *counts;

    /* Only a copy has these. `model` points at the last two only if `base` has such arrays. */
    const rbc_model *base;
    rbc_rules *rules;
    bool *scales;
} rbc_editor;

typedef struct {
    rbc_row_label label;
    const rbc_wide *amounts; /* per component */
    const rbc_ratio *ratio;  /* they scale as those of its resources do; or NULL */
} rbc_full_row;

/* Rows for a copy to have after those of its base, in this order. */
typedef struct {
    const rbc_demand *limits; /* one for each of its upper limits, by rising resource; or NULL */
    const bool *counted;      /* per component, whether it gets a row that counts it; or NULL */
    bool counts_units;
    const rbc_wide *cut; /* an amount per component; or NULL */
    const rbc_full_row *rows;
    int32_t row_count;
    int32_t spare_columns; /* room for so many more, of one entry each */
} rbc_added_rows;

/* `base` must outlive the copy, which shares its links and breaks. */
rbc_status rbc_editor_copy(rbc_editor *editor, rbc_arena *arena, const rbc_model *base,
                           rbc_added_rows added, rbc_error *err);

/* For a copy with no added rows: takes the base's entries anew, but only in the `kept` rows. */
void rbc_editor_keep_rows(rbc_editor *editor, const bool *kept);

/* For asking a copy only whether any configuration exists: every unit costs 1, which keeps the
 * counts of a search small. */
void rbc_editor_use_unit_prices(rbc_editor *editor);

/* Multiplies a copy's prices, setups and breaks, and divides each price by the component's `grain`,
 * unless that is NULL. Grains divide the factor. False on overflow, or without memory. */
bool rbc_editor_multiply_prices(rbc_editor *editor, rbc_arena *arena, rbc_wide factor,
                                const int64_t *grain);

/* Makes all divisible and drops the rules, which relaxes a copy with no discounts or owned units.
 * False without memory. */
bool rbc_editor_relax(rbc_editor *editor, rbc_arena *arena);

/* A model with no columns yet, and room for so many. False without memory. */
bool rbc_editor_open(rbc_editor *editor, rbc_arena *arena, size_t columns, int32_t rows,
                     size_t entries);

static inline void rbc_write_column(rbc_editor *editor, rbc_wide price, int64_t min, int64_t max)
{
    int32_t j = editor->model.components++;
    editor->price[j] = price;
    editor->min[j] = min;
    editor->max[j] = max;
    editor->start[j + 1] = editor->start[j];
}

/* Adds to the newest column, by rising row. A zero is left out. */
static inline void rbc_write_entry(rbc_editor *editor, int32_t row, rbc_wide amount)
{
    if (amount == 0)
        return;
    int32_t e = editor->start[editor->model.components]++;
    editor->resource[e] = row;
    editor->amount[e] = amount;
}

/* Likewise for the entries of a component of another model, in the same rows. */
static inline void rbc_write_entries_of(rbc_editor *editor, const rbc_model *from, int32_t j)
{
    for (int32_t e = from->start[j]; e < from->start[j + 1]; e++)
        rbc_write_entry(editor, from->resource[e], from->amount[e]);
}

#endif

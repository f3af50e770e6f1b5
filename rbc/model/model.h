/* The problem as every search sees it: nameless, and scaled to whole numbers.
 *
 * A model only borrows its arrays. A solve that wants other bounds, prices or rows copies the
 * struct and points the copy at arrays of its own. */
#ifndef RBC_MODEL_MODEL_H
#define RBC_MODEL_MODEL_H

#include "rbc/base/wide.h"

#define RBC_UNLIMITED INT64_MAX

typedef struct {
    int64_t from; /* at least 1 */
    rbc_wide price;
} rbc_price_break;

/* What does not add up about one component. "Used" means a count of 1 or more.
 *
 * A count is some owned units plus some bought ones, split in whichever way costs least. Price,
 * setup, pack, min_order and breaks apply to the bought units; the rest applies to the count. */
typedef struct {
    rbc_wide setup;    /* paid once if any unit is bought */
    int64_t pack;      /* at least 1; units are bought in multiples of it */
    int64_t min_order; /* none is bought, or at least so many; 0 or 1 is no rule */
    int64_t owned;     /* units at hand, free if used */
    int32_t required_count, excluded_count, break_count;
    const int32_t *required;       /* if this is used, so are these; never itself */
    const int32_t *excluded;       /* never used with this; listed on both sides; never itself */
    const rbc_price_break *breaks; /* by rising `from`; the highest reached prices every unit */
} rbc_rules;

typedef enum {
    RBC_ROW_NEED,      /* the net amount of a resource */
    RBC_ROW_LIMIT,     /* minus that: "at most N" is "at least -N" of the negative */
    RBC_ROW_UNITS,     /* minus the number of units in all */
    RBC_ROW_CUT,       /* a condition that only one question adds */
    RBC_ROW_RATIO,     /* one resource less a multiple of another, or minus that */
    RBC_ROW_MIN_SHARE, /* a component's units less a part of all units */
    RBC_ROW_MAX_SHARE  /* minus that */
} rbc_row_kind;

typedef struct {
    rbc_row_kind kind;
    /* Of the catalogue, for the first two kinds. For a ratio this is its place in the demand, for a
     * share the component, and else -1. */
    int32_t resource;
} rbc_row_label;

typedef struct {
    int32_t components, resources;
    /* Component j has entries start[j] .. start[j + 1] - 1, by rising resource; none is zero. */
    const int32_t *start, *resource;
    const rbc_wide *amount; /* provided if positive, consumed if negative */
    const rbc_wide *price;  /* never negative */
    const int64_t *min;
    const int64_t *max;     /* or RBC_UNLIMITED; below `min`, nothing is feasible */
    const rbc_rules *rules; /* one per component, or NULL if none has a rule */
    int64_t max_kinds;      /* most components used at once, or RBC_UNLIMITED */
    /* Per entry, or NULL if nothing may idle. Such an amount counts in proportion to the level at
     * which its component runs, and counts are valid if some levels meet the need. */
    const bool *scales;
    /* Per component, or NULL if none is: any amount of it may be had, as in pieces.h. It has no
     * pack, does not idle, and a `min_order` of 1 is a rule. Its price does not rise at a break. If
     * another requires it, it is not used below 1. */
    const bool *divisible;
    const rbc_row_label *labels; /* per row, or NULL if each is the need for its own resource */
} rbc_model;

static inline rbc_row_label rbc_label_of_row(const rbc_model *model, int32_t row)
{
    return model->labels ? model->labels[row] : (rbc_row_label){RBC_ROW_NEED, row};
}

static inline const rbc_rules *rbc_rules_of(const rbc_model *model, int32_t component)
{
    static const rbc_rules none = {.pack = 1};
    return model->rules ? &model->rules[component] : &none;
}

static inline bool rbc_is_divisible(const rbc_model *model, int32_t component)
{
    return model->divisible && model->divisible[component];
}

static inline bool rbc_entry_scales(const rbc_model *model, int32_t entry)
{
    return model->scales && model->scales[entry];
}

/* Whether running below full speed saves the component anything. */
static inline bool rbc_gains_by_idling(const rbc_model *model, int32_t component)
{
    for (int32_t e = model->start[component]; model->scales && e < model->start[component + 1]; e++)
        if (model->scales[e] && model->amount[e] < 0)
            return true;
    return false;
}

#endif

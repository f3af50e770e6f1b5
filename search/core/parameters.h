/* What a search carries from one demand to the next. All of it steers; none of it proves. */
#ifndef RBC_SEARCH_CORE_PARAMETERS_H
#define RBC_SEARCH_CORE_PARAMETERS_H

#include "rbc/model/model.h"

/* The rise in cost per unit that branching on a column has brought: [0] down, [1] up. */
typedef struct {
    float gain[2], samples[2];
} rbc_pseudocost;

/* The choices on which catalogues disagree, the weightiest first. Switches are 0 or 1. */
typedef enum {
    RBC_ENUMERATION_WORK, /* that a demand may spend on a dual cache before the tree takes over */
    RBC_GOMORY_CUTS,
    RBC_MARGIN_POWER,  /* with which the first margin follows the cost of rounding up */
    RBC_FOLLOW_ROWS,   /* sweeps that carry bounds through the rows at a node; 0 as measured */
    RBC_FIRST_MARGIN,  /* of the first cap, as a share of the usual margin */
    RBC_ROOT_SHARE,    /* of the work, to spend on strengthening the whole problem */
    RBC_MOST_PARALLEL, /* the cosine between two cuts of one round */
    RBC_PRICE_WEIGHT,  /* how much a dear column is preferred for branching: 0, 1 or 2 */
    RBC_ROW_CUTS,
    RBC_LEAST_DEPTH, /* of a cut */
    RBC_GROWTH,      /* of the margin, from round to round */
    RBC_RECUT_AFTER, /* the work on one branch, per matrix entry, that earns the other new cuts */
    RBC_HISTORY,     /* the weight of pseudocosts beside penalties */
    RBC_DOMINANCE,   /* look for dominated columns and implied rows in presolve */
    RBC_EXCHANGE,    /* bound counts in presolve by what could replace them */
    RBC_CUTS_PER_ROUND,
    RBC_LEAST_ROUNDS, /* of cuts after a presolve, however little work is allowed */
    RBC_ALWAYS_UP,    /* take the upper branch first, rather than the cheaper one */
    RBC_PARAMETERS
} rbc_parameter;

typedef struct {
    int count;
    float values[6]; /* the default comes first */
} rbc_parameter_values;

extern const rbc_parameter_values rbc_parameter_table[RBC_PARAMETERS];

/* Geometric means over recent demands; 0 until there is one. */
typedef struct {
    float margin;   /* between the LP's cost and the optimum */
    float rounding; /* the cost of rounding the LP's counts up */
    float work;
    float demands; /* that they rest on */
} rbc_averages;

/* A running mean, which follows its last few dozen samples. */
typedef struct {
    double mean, samples;
} rbc_trend;

static inline void rbc_trend_add(rbc_trend *trend, double sample, double memory)
{
    if (trend->samples < memory)
        trend->samples++;
    trend->mean += (sample - trend->mean) / trend->samples;
}

/* What a heuristic has lately brought, and cost. */
typedef struct {
    double gains, work;
} rbc_yield;

enum { RBC_HEURISTICS = 12 };

/* What the demands so far have shown of a catalogue. A few demands tell it again, so a library does
 * not store it. */
typedef struct {
    rbc_trend closed; /* the share of the LP's gap that presolve and cuts close at the root */
    rbc_trend strengthening_work;
    /* The logarithm of what a demand takes if they come first, and if they do not. */
    rbc_trend strengthened_work, plain_work;
    double first_lp_work; /* the most so far */
    int64_t demands;
    rbc_trend propagated; /* the share of nodes whose LP point propagation cuts off */
    int64_t unpropagated; /* nodes since it was last tried */
    rbc_trend flat;       /* the share of branches that leave the LP's cost as it is */
    rbc_yield heuristics[RBC_HEURISTICS];
} rbc_measurements;

typedef struct {
    float parameters[RBC_PARAMETERS];
    rbc_averages usual;
    rbc_measurements measured;
    rbc_pseudocost *pseudocosts; /* per column */
} rbc_tuning;

/* Where one method gives way to another. Tests lower these, so that small problems take every
 * path. */
typedef struct {
    int64_t tableau_entries; /* the most of a dense LP: every level of the tree holds a copy */
    int64_t warm_entries;    /* the least of an LP that gains from the last demand's basis */
    int64_t copying_bytes;   /* of memory, above which the tree keeps only bounds */
    /* The work that a search does before it gets */
    int64_t totals;      /* totals to branch on, per entry of its problem */
    int64_t supply_cuts; /* path cuts and landmarks, likewise */
    int64_t parts;       /* a look for parts in a subtree, as its allowance for strengthening */
    int64_t heuristics;  /* most demands are proved sooner, and would only lose by them */
    int64_t threads;     /* starting one and warming its caches takes a tenth of this */
} rbc_thresholds;

extern const rbc_thresholds rbc_default_thresholds;

/* Resets tuning whose `pseudocosts` have room for `columns`. */
void rbc_tuning_start(rbc_tuning *tuning, const rbc_model *model, int32_t columns);

/* Takes in a solved demand. */
void rbc_tuning_remember(rbc_tuning *tuning, double margin, double rounding, double work);

/* Whether the LP's cost, rounded up, is usually the optimum. */
static inline bool rbc_tuning_expects_no_gap(const rbc_tuning *tuning)
{
    return tuning->usual.margin > 0 && tuning->usual.margin <= 1.5;
}

/* The margin to try first, once there is a usual one. */
double rbc_tuning_first_margin(const rbc_tuning *tuning, double rounding);

#endif

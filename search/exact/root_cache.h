/* The root problem of each demand, kept for later demands that reach the same resources. */
#ifndef RBC_SEARCH_EXACT_ROOT_CACHE_H
#define RBC_SEARCH_EXACT_ROOT_CACHE_H

#include "search/core/reach.h"
#include "search/enumerate/dual_cache.h"
#include "search/enumerate/fourier_motzkin.h"
#include "search/exact/warm_start.h"

enum { RBC_KEPT_ROOTS = 128 };

/* Zero it to start. */
typedef struct {
    struct rbc_root *kept[RBC_KEPT_ROOTS];
    int count;
    struct rbc_root *latest, *whole;
    bool teaches; /* dual caches are made for all roots, and learn */
    rbc_warm_start warm;
    rbc_arena memory;
} rbc_roots;

typedef enum {
    RBC_ROOT_READY,
    RBC_ROOT_TOO_HIGH, /* a bound that doubles cannot count up to */
    RBC_ROOT_FAILED    /* the search is halted */
} rbc_root_kind;

/* For RBC_ROOT_READY, `*out` holds the search's demand until the next call. */
rbc_root_kind rbc_roots_get(rbc_roots *roots, rbc_search *search, const rbc_problem **out);

/* The reach as a problem in `arena`, without needs or clauses. NULL without memory. */
rbc_problem *rbc_problem_of_reach(rbc_search *search, rbc_arena *arena, const rbc_reach *reach);

/* All rows of the program and all its columns that may be used, without the clauses. It holds the
 * search's demand until the next call, and is NULL if it cannot be had. */
const rbc_problem *rbc_roots_whole(rbc_roots *roots, rbc_search *search);

/* Just those rows and columns, for the search's demand. In the arena, or NULL without memory. */
rbc_problem *rbc_root_of(rbc_search *search, const rbc_reach *reach);

/* A pattern has a bit for each row with a positive need. */
static inline int rbc_pattern_words(const rbc_program *program)
{
    return program->rows / 64 + 1;
}

/* Makes a kept root the latest, and returns the pattern that builds it again. */
const uint64_t *rbc_roots_select(rbc_roots *roots, int index);

/* Builds the root of a pattern ahead of its demands, with more care than a demand could afford,
 * and makes it the latest. Returns whether there is one. The search must have been reset. */
bool rbc_roots_prepare(rbc_roots *roots, rbc_search *search, const uint64_t *pattern);

/* The dual cache of the latest root, or NULL if it has none. */
rbc_dual_cache *rbc_roots_dual_cache(rbc_roots *roots);

/* The projection of the latest root, or NULL if it has none. */
rbc_projection *rbc_roots_projection(rbc_roots *roots, rbc_search *search);

void rbc_roots_clear(rbc_roots *roots);

#endif

/* The root problem of each demand, kept for later demands that need the same resources. */
#ifndef RBC_SEARCH_ROOT_H
#define RBC_SEARCH_ROOT_H

#include "search/problem.h"

enum { RBC_KEPT_ROOTS = 64 };

/* Zero it to start. */
typedef struct {
    struct rbc_root *kept[RBC_KEPT_ROOTS];
    int count;
    rbc_arena memory;
} rbc_roots;

typedef enum {
    RBC_ROOT_DENSE,
    RBC_ROOT_TOO_WIDE, /* more entries than a dense tableau should hold */
    RBC_ROOT_TOO_HIGH, /* a bound that doubles cannot count up to */
    RBC_ROOT_FAILED    /* no memory, which the search's arena records */
} rbc_root_kind;

/* For RBC_ROOT_DENSE, `*out` holds the search's demand until the next call. */
rbc_root_kind rbc_roots_get(rbc_roots *roots, rbc_search *search, const rbc_problem **out);
void rbc_roots_free(rbc_roots *roots);

#endif

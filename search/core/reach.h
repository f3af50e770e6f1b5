/* The rows and columns of a program that matter to a demand. Only the set of rows with a positive
 * need decides this, and the rows decide the columns, so many demands can share the result. */
#ifndef RBC_SEARCH_CORE_REACH_H
#define RBC_SEARCH_CORE_REACH_H

#include "search/core/search.h"

/* Some cheapest point, if there is any, has 0 in all other columns and meets all other rows. */
typedef struct {
    int32_t columns, rows;
    int32_t *column; /* cheapest first */
    int32_t *row;
    int32_t *row_place; /* per row of the program: its index in `row`, or -1 */
    bool *reached;      /* per column of the program: it provides one of the rows */
} rbc_reach;

/* The two steps, in this order. They allocate from the search's arena, and return false if the
 * search is halted. */
bool rbc_reach_rows(rbc_search *search, rbc_reach *reach);
bool rbc_reach_columns(rbc_search *search, rbc_reach *reach);

#endif

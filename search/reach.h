/* The rows and columns of a program that matter to a demand. Only the set of rows with a positive
 * need decides this, so demands of one pattern can share the result. */
#ifndef RBC_SEARCH_REACH_H
#define RBC_SEARCH_REACH_H

#include "search/search.h"

/* Some cheapest point, if there is any, has 0 in all other columns and meets all other rows. */
typedef struct {
    int32_t columns, rows;
    int32_t *column; /* cheapest first */
    int32_t *row;
    int32_t *row_place; /* per row of the program: its index in `row`, or -1 */
} rbc_reach;

/* Allocates from the search's arena; false if the search is halted. */
bool rbc_reach_find(rbc_search *search, rbc_reach *reach);

#endif

/* A sparse LU factorisation of a basis, with updates in product form.
 *
 * Factors and updates lie in an arena and never change. So a copy of an rbc_lu is a factorisation
 * of its own, and going back up the tree costs nothing. */
#ifndef RBC_SEARCH_LP_LU_H
#define RBC_SEARCH_LP_LU_H

#include "search/core/search.h"

enum { RBC_MOST_UPDATES = 100 };

typedef struct {
    double value;
    int32_t index;
} rbc_nonzero;

typedef struct {
    const rbc_nonzero *first, *last;
} rbc_sparse_column;

typedef struct {
    const struct rbc_lu_factors *factors; /* NULL if there are none */
    int updates;
    int64_t update_entries;
    const struct rbc_lu_update *update[RBC_MOST_UPDATES];
} rbc_lu;

/* Position i of the basis holds columns[basic[i]]. False if it is singular, or without memory. */
bool rbc_lu_factorise(rbc_search *search, const rbc_sparse_column *columns, const int32_t *basic,
                      int rows, rbc_lu *lu);

/* Solves basis . by_position = by_row, and uses up `by_row`. */
void rbc_lu_ftran(rbc_search *search, const rbc_lu *lu, double *by_row, double *by_position);

/* Solves by_row . basis = by_position, and uses up `by_position`. */
void rbc_lu_btran(rbc_search *search, const rbc_lu *lu, double *by_position, double *by_row);

/* Puts another column at `position`, given its rbc_lu_ftran(). False without memory. */
bool rbc_lu_update(rbc_search *search, rbc_lu *lu, int position, const double *solved);

/* Whether the updates have come to cost more than new factors would. */
bool rbc_lu_is_worn(const rbc_lu *lu);

#endif

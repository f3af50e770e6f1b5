/* Directions in which a polytope is thin, by lattice basis reduction (Lenstra, Lenstra and Lovász,
 * 1982). Branching on them settles what branching on counts never would: parity, and long thin
 * regions without a whole point (Lenstra, 1983). */
#ifndef RBC_SEARCH_RATIONAL_LLL_H
#define RBC_SEARCH_RATIONAL_LLL_H

#include "search/core/search.h"

/* The polytope is described by `count` forms over `width` counts, and by how far each form can
 * move in it. Writes `width` new forms to `thin`, the thinnest first. Any whole forms are sound to
 * branch on, so rounding here can only cost time. */
void rbc_lattice_thin_forms(rbc_search *search, const rbc_wide *forms, const double *widths,
                            int count, int width, rbc_wide *thin);

#endif

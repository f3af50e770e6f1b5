/* A small problem set up as a search, its root problem and a node, for tests of the search's parts.
 */
#ifndef RBC_TESTS_SUPPORT_LP_FIXTURE_H
#define RBC_TESTS_SUPPORT_LP_FIXTURE_H

#include "search/exact/root_cache.h"
#include "search/lp/node.h"
#include "tests/support/random_problem.h"

enum { MOST_COLUMNS = 64, SPARE_ROWS = 24 };

/* The search reads these as vectors. */
typedef double column_values[MOST_COLUMNS] __attribute__((aligned(RBC_ARENA_ALIGNMENT)));

/* Tests loop over these. */
enum { DENSE_LP, SPARSE_LP, KINDS_OF_LP };

/* Fill in `small` and `kind`, then open the fixture. It must not be copied. */
typedef struct {
    small_problem small;
    int kind;
    rbc_task task;
    rbc_search search;
    rbc_roots roots;
    rbc_problem *problem; /* has room for SPARE_ROWS cuts */
    rbc_node node;
    rbc_dual_step step; /* from the last LP solve */
} lp_fixture;

/* Returns false if the demand is settled before there is a problem. Close the fixture either way.
 */
bool open_fixture(lp_fixture *f, rbc_wide budget);
void close_fixture(lp_fixture *f);

/* Starts the node on the whole problem. */
void start_node(lp_fixture *f);
rbc_lp_result solve_node(lp_fixture *f, double cutoff);

/* Multiplies each row, and all prices, by a factor of up to `bits` bits. The valid points stay. */
void magnify(small_problem *p, uint64_t seed, int bits);

/* Hears of a value per column, and of its cost as the problem counts it: without the offset. */
typedef void (*point_visitor)(void *context, const double *point, rbc_wide cost);

/* Visits the points between these bounds of the problem that are valid in exact integers, whatever
 * its rows say. Returns false, and visits none, if the box is too large to enumerate. */
bool visit_valid_points(lp_fixture *f, const double *lower, const double *upper,
                        point_visitor visit, void *context);

/* By how much the point exceeds a row's need, with less rounding than doubles have. */
long double row_surplus(const rbc_problem *problem, int row, const double *point);

bool is_within(const rbc_problem *problem, const double *lower, const double *upper,
               const double *point);

#endif

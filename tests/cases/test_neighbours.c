#include "cases/neighbours/index.h"
#include "rbc/base/random.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

static int by_distance_then_index(const void *left, const void *right)
{
    const rbc_neighbour *a = left;
    const rbc_neighbour *b = right;
    if (a->squared_distance != b->squared_distance)
        return a->squared_distance < b->squared_distance ? -1 : 1;
    return a->index - b->index;
}

/* Small whole numbers: every distance is exact, and on a coarse grid most are tied. */
static void draw(rbc_random *random, int reach, float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)rbc_random_between(random, -reach, reach);
}

START_TEST(the_nearest_points_are_those_that_sorting_finds)
{
    static const int counts[] = {0, 1, 7, 32, 33, 600, 1024, 1025, 2048, 2049, 5000, 17000};
    static const int reaches[] = {0, 1, 4, 300};
    rbc_random random = {_i};
    int count = counts[_i % 12];
    int reach = reaches[_i / 12 % 4];
    int dimensions = (int)rbc_random_between(&random, 0, 20);
    float *points = calloc(count * dimensions + 1, sizeof *points);
    rbc_neighbour *all = calloc(count + 1, sizeof *all);
    draw(&random, reach, points, count * dimensions);
    rbc_index *index;
    ck_assert_int_eq(rbc_index_build(points, count, dimensions, &index, NULL), RBC_OK);

    for (int k = 1; k < 70; k = 2 * k + _i % 2) {
        float query[20];
        draw(&random, reach + 1, query, dimensions);
        for (int i = 0; i < count; i++) {
            all[i] = (rbc_neighbour){i, 0};
            for (int d = 0; d < dimensions; d++) {
                float difference = points[i * dimensions + d] - query[d];
                all[i].squared_distance += difference * difference;
            }
        }
        qsort(all, count, sizeof *all, by_distance_then_index);
        rbc_neighbour nearest[70];
        int found = rbc_index_nearest(index, query, k, nearest);
        ck_assert_int_eq(found, k < count ? k : count);
        for (int i = 0; i < found; i++)
            if (by_distance_then_index(&nearest[i], &all[i]) != 0)
                ck_abort_msg("seed %d: neighbour %d of %d is wrong", _i, i, k);
    }
    rbc_index_destroy(index);
    free(all);
    free(points);
}
END_TEST

START_TEST(distances_that_overflow_still_give_real_points)
{
    static float points[1500];
    for (int i = 0; i < 1500; i++)
        points[i] = 1e30F * (float)(i + 1);
    rbc_index *index;
    ck_assert_int_eq(rbc_index_build(points, _i ? 1500 : 5, 1, &index, NULL), RBC_OK);
    rbc_neighbour nearest[3];
    ck_assert_int_eq(rbc_index_nearest(index, &points[4], 3, nearest), 3);
    ck_assert_int_eq(nearest[0].index, 4);
    ck_assert_int_eq(nearest[1].index, 0);
    ck_assert_int_eq(nearest[2].index, 1);
    rbc_index_destroy(index);
}
END_TEST

START_TEST(a_point_that_is_not_finite_is_refused)
{
    rbc_index *index;
    rbc_error err;
    ck_assert_int_eq(rbc_index_build((float[]){1, 2, 3, NAN}, 2, 2, &index, &err), RBC_ERR_RANGE);
    ck_assert_str_eq(err.message, "case 2 has a coordinate that is out of range");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("neighbours");
    TCase *cases = tcase_create("neighbours");
    tcase_add_loop_test(cases, the_nearest_points_are_those_that_sorting_finds, 0, 144);
    tcase_add_loop_test(cases, distances_that_overflow_still_give_real_points, 0, 2);
    tcase_add_test(cases, a_point_that_is_not_finite_is_refused);
    suite_add_tcase(suite, cases);
    return suite;
}

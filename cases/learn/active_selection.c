#include "cases/learn/active_selection.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_KEPT_APART = 1000 }; /* choices; each costs a distance to every candidate */

static int by_falling_doubt(const void *left, const void *right)
{
    const rbc_choice *a = left;
    const rbc_choice *b = right;
    if (a->doubt != b->doubt)
        return a->doubt > b->doubt ? -1 : 1;
    return a->place - b->place;
}

/* Distances are squared, and are worked out only when they are needed. */
typedef struct {
    rbc_choice choice; /* first, for by_falling_doubt() */
    float to_training; /* the nearest example; NaN at first */
    float to_choices;  /* the nearest of the first `compared` */
    int compared;
    bool chosen;
} candidate;

typedef struct {
    const float *points; /* of the pool */
    size_t dimensions, categories;
    const rbc_index *training;
    rbc_choice *choices;
    int count;
} batch;

static float squared_distance(const batch *b, int first, int second)
{
    const float *x = &b->points[first * b->dimensions];
    const float *y = &b->points[second * b->dimensions];
    float sum = 0;
    size_t numeric = b->dimensions - b->categories;
    for (size_t d = 0; d < numeric; d++)
        sum += (x[d] - y[d]) * (x[d] - y[d]);
    for (size_t d = numeric; d < b->dimensions; d++)
        sum += x[d] == y[d] ? 0 : RBC_MISMATCH;
    return sum;
}

/* Whether every choice is more than `share` of the nearest training example's distance away. */
static bool stands_apart(const batch *b, candidate *c, float share)
{
    if (isnan(c->to_training)) {
        rbc_neighbour nearest;
        rbc_index_nearest(b->training, &b->points[c->choice.place * b->dimensions], 1, &nearest);
        c->to_training = nearest.squared_distance;
    }
    float least = share * share * c->to_training;
    while (c->to_choices > least && c->compared < b->count && c->compared < MOST_KEPT_APART)
        c->to_choices = fminf(
            c->to_choices, squared_distance(b, c->choice.place, b->choices[c->compared++].place));
    return c->to_training > 0 && c->to_choices > least;
}

/* Each pass lets the choices stand closer, and the last takes whatever is left. */
static void choose(batch *b, candidate *all, int pool, int wanted)
{
    static const float shares[] = {1, 0.5F, 0.25F, 0.1F, 0};
    enum { LAST = sizeof shares / sizeof *shares };
    qsort(all, pool, sizeof *all, by_falling_doubt);
    for (int pass = 0; pass <= LAST; pass++)
        for (candidate *c = all; c < all + pool && b->count < wanted; c++)
            if (!c->chosen && (pass == LAST || stands_apart(b, c, shares[pass]))) {
                c->chosen = true;
                b->choices[b->count++] = c->choice;
            }
}

rbc_status rbc_select_examples(const rbc_ranker *ranker, rbc_sample pool, int count,
                               rbc_choice *choices, rbc_error *err)
{
    const rbc_training *training = rbc_ranker_training(ranker);
    double *doubts = calloc(pool.count + 1, sizeof *doubts);
    candidate *all = calloc(pool.count + 1, sizeof *all);
    float *points = rbc_ranker_points(ranker, pool);
    rbc_index *index = NULL;
    rbc_status status = doubts && all && points
                            ? rbc_ranker_predict(ranker, pool, NULL, doubts, err)
                            : rbc_no_memory(err);
    if (status == RBC_OK)
        status = rbc_index_build_mixed(training->points, training->count, training->dimensions,
                                       training->categories, &index, err);
    if (status == RBC_OK) {
        for (int i = 0; i < pool.count; i++)
            all[i] =
                (candidate){.choice = {i, doubts[i]}, .to_training = NAN, .to_choices = INFINITY};
        choose(&(batch){points, training->dimensions, training->categories, index, choices, 0}, all,
               pool.count, count);
    }
    rbc_index_destroy(index);
    free(points);
    free(doubts);
    free(all);
    return status;
}

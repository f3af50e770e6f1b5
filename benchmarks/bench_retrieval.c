/* One ranking from a case library, beside a plain scalar scan. Both find the same three
 * neighbours and take their Borda count; times are processor time, the best of several rounds. */
#include "benchmarks/harness/stopwatch.h"
#include "cases/ranking/aggregation.h"
#include "rbc/base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LABELS = 5, K = 3, QUERIES = 20000, ROUNDS = 9, SCANNED_A_ROUND = 20000000 };
static const rbc_label_space space = {LABELS, 1};

typedef struct {
    int count, resources;
    float *points, *queries;
    rbc_ranked *entries;
    rbc_ranking *rankings;
    rbc_index *index;
    rbc_tally *tally;
} library;

typedef void finder(const library *l, const float *query, rbc_neighbour *nearest);

static void find_by_scan(const library *l, const float *query, rbc_neighbour *nearest)
{
    for (int i = 0; i < K; i++)
        nearest[i] = (rbc_neighbour){0, INFINITY};
    const float *point = l->points;
    for (int i = 0; i < l->count; i++, point += l->resources) {
        float distance = 0;
        for (int d = 0; d < l->resources; d++)
            distance += (point[d] - query[d]) * (point[d] - query[d]);
        if (distance >= nearest[K - 1].squared_distance)
            continue;
        int at = K - 1;
        for (; at > 0 && distance < nearest[at - 1].squared_distance; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = (rbc_neighbour){i, distance};
    }
}

static void find_by_index(const library *l, const float *query, rbc_neighbour *nearest)
{
    rbc_index_nearest(l->index, query, K, nearest);
}

/* Seconds for each ranking. The best labels go to `answers`. */
static double time_rankings(const library *l, finder *find, int queries, int *answers)
{
    stopwatch watch = stopwatch_start(true, 0);
    for (int q = 0; q < queries; q++) {
        rbc_neighbour nearest[K];
        find(l, &l->queries[q * l->resources], nearest);
        rbc_voters voters = {l->rankings, nearest, K, RBC_EQUAL_WEIGHTS};
        answers[q] = rbc_borda(l->tally, &voters).entries[0].label;
    }
    return stopwatch_read(&watch) / queries;
}

static void *checked(void *memory)
{
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* Remaining demands are whole numbers. A larger library covers a wider range of them. */
static float *draw_demands(rbc_random *random, int count, const library *l)
{
    int reach = (int)ceil(2 * pow(l->count, 1.0 / l->resources));
    float *demands = checked(calloc(count, l->resources * sizeof *demands));
    for (int i = 0; i < count * l->resources; i++)
        demands[i] = (float)rbc_random_between(random, 0, reach);
    return demands;
}

static void draw_cases(library *l)
{
    rbc_random random = {1};
    l->points = draw_demands(&random, l->count, l);
    l->queries = draw_demands(&random, QUERIES, l);
    l->entries = checked(calloc(l->count, (LABELS + 1) * sizeof *l->entries));
    l->rankings = checked(calloc(l->count, sizeof *l->rankings));
    l->tally = checked(rbc_tally_new(space));
    for (int i = 0; i < l->count; i++) {
        rbc_ranked *own = &l->entries[i * (LABELS + 1)];
        for (int slot = 0; slot <= LABELS; slot++)
            own[slot] = (rbc_ranked){rbc_slot_label(space, slot),
                                     (float)rbc_random_between(&random, 0, LABELS)};
        l->rankings[i] = rbc_ranking_from_levels(own, LABELS + 1, space, RBC_UNLISTED_BEHIND);
    }
}

static bool compare(int count, int resources)
{
    library l = {.count = count, .resources = resources};
    draw_cases(&l);
    stopwatch watch = stopwatch_start(true, 0);
    rbc_index_build(l.points, count, resources, &l.index, NULL);
    checked(l.index);
    double building = stopwatch_read(&watch);

    static int ours[QUERIES], theirs[QUERIES];
    int scanned = SCANNED_A_ROUND / count < QUERIES ? SCANNED_A_ROUND / count : QUERIES;
    double tuned = INFINITY, plain = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        tuned = fmin(tuned, time_rankings(&l, find_by_index, QUERIES, ours));
        plain = fmin(plain, time_rankings(&l, find_by_scan, scanned, theirs));
    }
    printf("%9d %9d %12.3f %10.3f %8.1f %10.3f\n", count, resources, plain * 1e6, tuned * 1e6,
           plain / tuned, building);
    bool agree = true;
    for (int q = 0; q < scanned; q++)
        agree &= ours[q] == theirs[q];
    rbc_index_destroy(l.index);
    rbc_tally_destroy(l.tally);
    free(l.points);
    free(l.queries);
    free(l.entries);
    free(l.rankings);
    return agree;
}

int main(void)
{
    static const int counts[] = {100, 600, 10000, 1000000};
    puts("    cases resources     scan, us    rbc, us    ratio   build, s");
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (!compare(counts[i], 5)) {
            fputs("the scan and the index disagree\n", stderr);
            return EXIT_FAILURE;
        }
    return EXIT_SUCCESS;
}

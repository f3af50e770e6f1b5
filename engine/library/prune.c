/* Cases are the states that searches meet, so they also serve as the queries. A case helps a nearby
 * query in two ways: as far as it ranks the same components, and as far as its shadow prices give
 * the query's cost. Cases are taken greedily by what they add to
 * the help that the queries have: a facility location, whose gains only ever fall. */
#include "engine/library/prune.h"

#include "engine/library/library.h"
#include "rbc/base/array.h"

#include <stdlib.h>

enum {
    MOST_QUERIES = 10000, /* more would cost memory, and tell little else */
    FEWEST_HELPERS = 10,
    KEPT_HELPERS = 3 /* a query's neighbours are as many as should hold this many kept cases */
};

#define POOR_ESTIMATE 0.1 /* prices that miss the LP's cost by this share are no help */

enum { RANKING, PRICES, WAYS };

typedef struct {
    int32_t helper;
    int32_t want; /* a query and a way of helping it */
    float worth;  /* from 0 to 1 */
} help;

typedef struct {
    int32_t place;     /* in the index */
    double gain;       /* when it was last counted */
    size_t first, end; /* its helps */
} candidate;

typedef struct {
    const rbc_prune_options *options;
    rbc_recorder today;
    rbc_casebase base;
    rbc_case_index *index;
    double *need;
    float *point;
    float *shares; /* per component: of the query at hand, and else 0 */
    help *helps;
    size_t help_count;
    float *helped; /* per want: by the cases taken so far */
    candidate *heap;
    int32_t heap_size;
} pruner;

static void place_case(pruner *p, int32_t place)
{
    const rbc_catalog *catalog = p->today.catalog;
    const rbc_record *record = rbc_casebase_find(&p->base, RBC_CASES, p->index->cases[place].key);
    memset(p->need, 0, catalog->model.resources * sizeof *p->need);
    for (int32_t k = 0; k < record->quantity_count; k++) {
        rbc_stored_amount quantity = record->quantities[k];
        int32_t i = rbc_catalog_find_resource(catalog, p->base.resources.names[quantity.resource]);
        if (i >= 0)
            p->need[i] = quantity.amount / rbc_number_to_double(catalog->resource_units[i]);
    }
    rbc_embedding_place(&p->index->embedding, p->need, p->point);
}

/* Each good component counts half as much as the one before it. */
static void spread_shares(pruner *p, const rbc_ranking *ranking, float total)
{
    int good = rbc_ranking_acceptable(ranking);
    for (int k = 0; k < good; k++)
        p->shares[ranking->entries[k].label] = ldexpf(total, -1 - k) / (1 - ldexpf(1, -good));
}

/* With the query whose shares are spread. Dead ends rank nothing, and agree with each other. */
static float agreement(const pruner *p, const rbc_ranking *query, const rbc_ranking *helper)
{
    int good = rbc_ranking_acceptable(helper);
    if (good == 0)
        return rbc_ranking_acceptable(query) == 0;
    float sum = 0;
    for (int k = 0; k < good; k++)
        sum += p->shares[helper->entries[k].label];
    return sum;
}

static double estimate(const pruner *p, int32_t place)
{
    const rbc_shadow_prices *prices = &p->index->cases[place].prices;
    double sum = 0;
    for (int32_t k = 0; k < prices->count; k++)
        sum += prices->of[k].price * p->need[prices->of[k].resource];
    return sum;
}

static float accuracy(double estimate, double cost)
{
    return cost > 0 ? (float)(1 - fabs(1 - estimate / cost) / POOR_ESTIMATE) : 0;
}

static void add_help(pruner *p, help h)
{
    if (h.worth > 0)
        p->helps[p->help_count++] = h;
}

/* A case is no evidence of its own use. */
static void find_helpers(pruner *p, int32_t query, int wanted)
{
    const rbc_ranking *rankings = p->index->rankings;
    rbc_neighbour nearest[RBC_MOST_NEIGHBOURS];
    place_case(p, query);
    int count = rbc_index_nearest(p->index->case_points, p->point, wanted, nearest);
    spread_shares(p, &rankings[query], 1);
    double cost = estimate(p, query);
    for (int k = 0; k < count; k++) {
        int32_t helper = nearest[k].index;
        if (helper == query)
            continue;
        float nearness = 1 - (float)k / (float)count;
        add_help(p, (help){helper, WAYS * query + RANKING,
                           nearness * agreement(p, &rankings[query], &rankings[helper])});
        add_help(p, (help){helper, WAYS * query + PRICES,
                           nearness * accuracy(estimate(p, helper), cost)});
    }
    spread_shares(p, &rankings[query], 0);
}

static int by_helper(const void *left, const void *right)
{
    const help *a = left, *b = right;
    return a->helper != b->helper ? a->helper - b->helper : a->want - b->want;
}

/* The index has its cases in a random order, so the first are a sample. */
static rbc_status find_helps(pruner *p, rbc_error *err)
{
    const rbc_model *model = &p->today.catalog->model;
    int32_t cases = p->index->case_count, queries = cases < MOST_QUERIES ? cases : MOST_QUERIES;
    int64_t wanted = FEWEST_HELPERS + (int64_t)KEPT_HELPERS * cases / (p->options->size + 1);
    wanted = wanted < RBC_MOST_NEIGHBOURS ? wanted : RBC_MOST_NEIGHBOURS;
    p->need = calloc(model->resources + 1, sizeof *p->need);
    p->point = calloc(p->index->embedding.dimensions + 1, sizeof *p->point);
    p->shares = calloc(model->components + 1, sizeof *p->shares);
    p->helps = calloc(WAYS * wanted * queries + 1, sizeof *p->helps);
    p->helped = calloc(WAYS * queries + 1, sizeof *p->helped);
    p->heap = calloc(cases + 1, sizeof *p->heap);
    if (!p->need || !p->point || !p->shares || !p->helps || !p->helped || !p->heap)
        return rbc_no_memory(err);
    for (int32_t query = 0; query < queries && !rbc_limits_reached(&p->options->limits); query++)
        find_helpers(p, query, (int)wanted);
    qsort(p->helps, p->help_count, sizeof *p->helps, by_helper);
    size_t end = 0;
    for (; p->heap_size < cases; p->heap_size++) {
        size_t first = end;
        while (end < p->help_count && p->helps[end].helper == p->heap_size)
            end++;
        p->heap[p->heap_size] = (candidate){p->heap_size, INFINITY, first, end};
    }
    return RBC_OK;
}

static bool comes_before(const candidate *a, const candidate *b)
{
    return a->gain != b->gain ? a->gain > b->gain : a->place < b->place;
}

/* Returns whether the top has sunk. */
static bool sink_top(pruner *p)
{
    candidate top = p->heap[0];
    int32_t at = 0;
    for (int32_t child = 1; child < p->heap_size; child = 2 * at + 1) {
        if (child + 1 < p->heap_size && comes_before(&p->heap[child + 1], &p->heap[child]))
            child++;
        if (!comes_before(&p->heap[child], &top))
            break;
        p->heap[at] = p->heap[child];
        at = child;
    }
    p->heap[at] = top;
    return at > 0;
}

/* Minoux's lazy greedy: a gain that is still the largest when it is counted anew is the largest.
 * Each further helper closes its share of what a query still lacks, as several cases vote. */
static void take_best(pruner *p)
{
    candidate *top = p->heap;
    do {
        top->gain = 0;
        for (const help *h = p->helps + top->first; h < p->helps + top->end; h++)
            top->gain += h->worth * (1 - p->helped[h->want]);
    } while (sink_top(p));
    for (const help *h = p->helps + top->first; h < p->helps + top->end; h++)
        p->helped[h->want] += h->worth * (1 - p->helped[h->want]);
    *top = p->heap[--p->heap_size];
    sink_top(p);
}

/* Stale cases that no search uses are the first to go. */
static rbc_status choose_dropped(pruner *p, rbc_key_list *dropped, rbc_error *err)
{
    const rbc_record_table *cases = &p->base.tables[RBC_CASES];
    if ((int64_t)cases->count <= p->options->size)
        return RBC_OK;
    dropped->keys = calloc(cases->count + 1, sizeof *dropped->keys);
    rbc_status status =
        dropped->keys ? rbc_case_index_create(&p->base, p->today.catalog, NULL, &p->index, err)
                      : rbc_no_memory(err);
    if (status != RBC_OK)
        return status;
    size_t surplus = cases->count - p->options->size, unused = cases->count - p->index->case_count;
    for (size_t i = 0; dropped->count < surplus && dropped->count < unused; i++)
        if (cases->records[i]->edition != p->today.edition)
            dropped->keys[dropped->count++] = cases->records[i]->key;
    if (dropped->count == surplus)
        return RBC_OK;
    status = find_helps(p, err);
    for (int64_t k = 0; k < p->options->size && status == RBC_OK; k++)
        take_best(p);
    for (int32_t k = 0; k < p->heap_size; k++)
        dropped->keys[dropped->count++] = p->index->cases[p->heap[k].place].key;
    return status;
}

static rbc_status prune(pruner *p, rbc_prune_report *report, rbc_error *err)
{
    const char *path = p->options->path;
    rbc_casefile_options file = {0};
    rbc_key_list *dropped = &file.dropped[RBC_CASES];
    rbc_status status = choose_dropped(p, dropped, err);
    if (status == RBC_OK && !rbc_limits_reached(&p->options->limits)) {
        status = rbc_casefile_write(path, &(rbc_casebase){0}, &file, err);
        *report = (rbc_prune_report){(int64_t)(p->base.tables[RBC_CASES].count - dropped->count),
                                     (int64_t)dropped->count, status == RBC_OK};
    }
    free(dropped->keys);
    return report->is_saved ? rbc_casefile_compact(path, err) : status;
}

rbc_status rbc_library_prune(const rbc_catalog *catalog, const rbc_prune_options *options,
                             rbc_prune_report *report, rbc_error *err)
{
    pruner p = {.options = options};
    *report = (rbc_prune_report){0};
    rbc_status status = rbc_recorder_open(&p.today, catalog, err);
    if (status == RBC_OK)
        status = rbc_library_read(options->path, false, &p.today, &options->notes, &p.base, err);
    if (status == RBC_OK)
        status = rbc_casefile_check_writable(options->path, err);
    if (status == RBC_OK)
        status = prune(&p, report, err);
    free(p.need);
    free(p.point);
    free(p.shares);
    free(p.helps);
    free(p.helped);
    free(p.heap);
    rbc_case_index_destroy(p.index);
    rbc_casebase_clear(&p.base);
    rbc_recorder_close(&p.today);
    return status;
}

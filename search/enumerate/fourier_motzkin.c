#include "search/enumerate/fourier_motzkin.h"

#include <string.h>

enum { MOST_COLUMNS = 8, MOST_ROWS = 12, MOST_COMBINATIONS = 128, MOST_NODES = 400, PATIENCE = 16 };

/* With these limits, every sum of products stays below 2^52. */
#define LARGEST_MULTIPLIER 0x1p20
#define LARGEST_ENTRY 0x1p11
#define LARGEST_COUNT 0x1p12
#define LARGEST_NEED 0x1p26

/* Combinations y of the rows, each saying y . (what is still needed) <= entry * count. */
typedef struct {
    int stride;
    double *multipliers; /* by rows */
    double *entry;
} level;

struct rbc_projection {
    const rbc_problem *problem;
    int rows; /* the cost's, negated; then the problem's; then the finite upper bounds, negated */
    /* Dearest first, as it has the fewest counts to try. The last stands for the cost allowed. */
    double entries[MOST_COLUMNS + 1][MOST_ROWS];
    double constant[MOST_ROWS]; /* each row's need, less the problem's own */
    level levels[MOST_COLUMNS + 1];
    int patience;
};

typedef struct {
    double y[MOST_ROWS];
    double entry;     /* in the column being eliminated */
    uint32_t support; /* the rows, and the eliminated columns' lower bounds, that it combines */
} combination;

static int column_at(const rbc_problem *problem, int depth)
{
    return problem->columns - 1 - depth;
}

static bool write_rows(rbc_projection *p)
{
    const rbc_problem *problem = p->problem;
    p->rows = 1 + problem->rows;
    p->entries[problem->columns][0] = 1;
    for (int depth = 0; depth < problem->columns; depth++) {
        int j = column_at(problem, depth);
        double *entries = p->entries[depth];
        entries[0] = -problem->price[j];
        for (int i = 0; i < problem->rows; i++)
            entries[1 + i] = rbc_problem_row(problem, i)[j];
        if (problem->upper[j] < INFINITY) {
            if (p->rows == MOST_ROWS)
                return false;
            p->constant[p->rows] = -problem->upper[j];
            entries[p->rows++] = -1;
        }
        for (int i = 0; i < p->rows; i++) {
            p->constant[i] -= entries[i] * problem->lower[j];
            if (fabs(entries[i]) > LARGEST_ENTRY || problem->lower[j] > LARGEST_COUNT)
                return false;
        }
    }
    return true;
}

static bool keep_level(rbc_projection *p, rbc_arena *memory, int depth, combination *all, int count)
{
    int kept = 0;
    for (int c = 0; c < count; c++) {
        all[c].entry = 0;
        for (int i = 0; i < p->rows; i++)
            all[c].entry += all[c].y[i] * p->entries[depth][i];
        kept += all[c].entry != 0 || depth == p->problem->columns;
    }
    level *l = &p->levels[depth];
    l->stride = rbc_padded(kept);
    size_t size = (size_t)(p->rows + 1) * l->stride;
    l->multipliers = RBC_TAKE(memory, double, size);
    if (!l->multipliers)
        return false;
    memset(l->multipliers, 0, sizeof(double) * size);
    l->entry = l->multipliers + size - l->stride;
    for (int c = 0, k = 0; c < count; c++) {
        if (all[c].entry == 0 && depth < p->problem->columns)
            continue;
        for (int i = 0; i < p->rows; i++)
            l->multipliers[i * l->stride + k] = all[c].y[i];
        l->entry[k++] = all[c].entry;
    }
    return true;
}

/* A pair's sum is redundant if a third combination uses nothing that the two do not. */
static bool adjacent(const combination *all, int count, int a, int b)
{
    uint32_t outside = ~(all[a].support | all[b].support);
    int inside = 0;
    for (int c = 0; c < count; c++)
        inside += (all[c].support & outside) == 0;
    return inside == 2;
}

static bool cancel(const combination *a, const combination *b, int rows, combination *sum)
{
    *sum = (combination){.support = a->support | b->support};
    int64_t y[MOST_ROWS];
    rbc_wide factor = 0;
    for (int i = 0; i < rows; i++) {
        y[i] = (int64_t)a->entry * (int64_t)b->y[i] - (int64_t)b->entry * (int64_t)a->y[i];
        factor = rbc_wide_gcd(y[i], factor);
    }
    for (int i = 0; i < rows; i++) {
        sum->y[i] = (double)rbc_wide_floor_divide(y[i], factor);
        if (sum->y[i] > LARGEST_MULTIPLIER)
            return false;
    }
    return true;
}

/* Writes the combinations in which the column has no positive entry. Returns how many, or -1. */
static int eliminate(const combination *all, int count, int rows, int depth, combination *next)
{
    int made = 0;
    for (int a = 0; a < count; a++) {
        for (int b = 0; all[a].entry > 0 && b < count; b++)
            if (all[b].entry < 0 && adjacent(all, count, a, b) &&
                (made == MOST_COMBINATIONS || !cancel(&all[a], &all[b], rows, &next[made++])))
                return -1;
        if (all[a].entry > 0)
            continue;
        if (made == MOST_COMBINATIONS)
            return -1;
        next[made] = all[a];
        next[made++].support |= (uint32_t)(all[a].entry < 0) << (MOST_ROWS + depth);
    }
    return made;
}

static bool project(rbc_projection *p, rbc_arena *memory, combination *all, combination *next)
{
    int count = p->rows;
    for (int i = 0; i < count; i++) {
        all[i] = (combination){.support = 1U << i};
        all[i].y[i] = 1;
    }
    for (int depth = p->problem->columns - 1; depth >= 0; depth--) {
        if (!keep_level(p, memory, depth, all, count))
            return false;
        count = eliminate(all, count, p->rows, depth, next);
        if (count < 0)
            return false;
        memcpy(all, next, sizeof *all * count);
    }
    return keep_level(p, memory, p->problem->columns, all, count);
}

rbc_projection *rbc_projection_create(rbc_search *search, rbc_arena *memory,
                                      const rbc_problem *problem)
{
    if (problem->columns > MOST_COLUMNS || problem->rows >= MOST_ROWS ||
        problem->clauses.count > 0 || !problem->matrix)
        return NULL;
    combination *scratch = RBC_TAKE(&search->arena, combination, 2 * MOST_COMBINATIONS);
    rbc_projection *p = RBC_TAKE(memory, rbc_projection, 1);
    if (!scratch || !p)
        return NULL;
    *p = (rbc_projection){.problem = problem, .patience = PATIENCE};
    return write_rows(p) && project(p, memory, scratch, scratch + MOST_COMBINATIONS) ? p : NULL;
}

typedef struct {
    rbc_search *search;
    const rbc_projection *projection;
    double cap;
    double counts[MOST_COLUMNS];
    int nodes_left;
} enumeration;

/* The whole counts that a level leaves its column; `*least` is infinite if there are none.
 * needed[0] is what has been spent. */
RBC_INLINE void bound_count(const enumeration *w, int depth, const double *needed, double *least,
                            double *most)
{
    const level *l = &w->projection->levels[depth];
    int rows = w->projection->rows;
    rbc_lanes low = rbc_spread(0);
    rbc_lanes high = rbc_spread(INFINITY);
    for (int k = 0; k < l->stride; k += RBC_LANES) {
        rbc_lanes sum = (needed[0] - w->cap) * RBC_AT(l->multipliers + k);
        for (int i = 1; i < rows; i++)
            sum += needed[i] * RBC_AT(l->multipliers + i * l->stride + k);
        rbc_lanes entry = RBC_AT(l->entry + k);
        rbc_lanes bound = sum / entry; /* over 0, it is infinite exactly if the row is broken */
        low = rbc_select((entry >= 0) & (bound > low), bound, low);
        high = rbc_select((entry < 0) & (bound < high), bound, high);
    }
    *least = ceil(rbc_largest_of(low));
    *most = floor(-rbc_largest_of(-high));
}

static bool offer(enumeration *w)
{
    rbc_search *search = w->search;
    const rbc_problem *problem = w->projection->problem;
    rbc_problem_expand(search, problem, w->counts, search->point);
    bool valid = rbc_search_offer(search);
    w->cap = rbc_problem_cutoff(search, problem);
    return valid;
}

/* Returns whether every count within the cap was tried. */
RBC_VECTORISED static bool enumerate(enumeration *w, int depth, const double *needed)
{
    const rbc_projection *p = w->projection;
    double count;
    double most;
    bound_count(w, depth, needed, &count, &most);
    int j = column_at(p->problem, depth);
    for (; count <= most && !w->search->stopped; count++) {
        if (--w->nodes_left < 0 || count > LARGEST_COUNT)
            return false;
        w->counts[j] = p->problem->lower[j] + count;
        if (j == 0)
            return offer(w);
        double left[MOST_ROWS];
        for (int i = 0; i < MOST_ROWS; i++)
            left[i] = needed[i] - count * p->entries[depth][i];
        if (!enumerate(w, depth + 1, left))
            return false;
    }
    return true;
}

RBC_VECTORISED void rbc_projection_search(rbc_search *search, rbc_projection *p)
{
    const rbc_problem *problem = p->problem;
    if (p->patience <= 0 || problem->columns == 0 || search->task->max_steps <= MOST_NODES)
        return;
    double needed[MOST_ROWS];
    bool small = true;
    for (int i = 0; i < MOST_ROWS; i++) {
        needed[i] = p->constant[i] + (i > 0 && i <= problem->rows ? problem->need[i - 1] : 0);
        small &= fabs(needed[i]) < LARGEST_NEED;
    }
    if (!small)
        return;
    enumeration w = {search, p, .nodes_left = MOST_NODES};
    double cheapest;
    double unused;
    bound_count(&w, problem->columns, needed, &cheapest, &unused);
    rbc_search_exclude(search, cheapest == INFINITY ? RBC_NO_BUDGET : (int64_t)cheapest - 1);
    for (int64_t margin = 0; !search->stopped && search->bound + margin < (int64_t)LARGEST_NEED;) {
        rbc_wide cap = search->bound + margin;
        rbc_search_cap(search, cap);
        w.cap = rbc_problem_cutoff(search, problem);
        if (!enumerate(&w, 0, needed) || search->stopped)
            break;
        rbc_search_exclude(search, search->cutoff);
        margin = (int64_t)(w.cap - cheapest) / 2;
    }
    search->cutoff = search->wanted;
    search->steps += 1 + MOST_NODES - (w.nodes_left > 0 ? w.nodes_left : 0);
    rbc_search_uses(search, RBC_FOURIER_MOTZKIN);
    rbc_search_count(search, RBC_NODES, MOST_NODES - w.nodes_left);
    /* It stays in use while it proves two demands in three. */
    if (!search->stopped)
        p->patience -= 2;
    else if (p->patience < PATIENCE)
        p->patience++;
}

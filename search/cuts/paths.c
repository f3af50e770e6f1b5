#include "search/cuts/paths.h"

enum { MOST_STEPS = 16, MOST_TERMS = 64 };

/* Shares of the need. */
#define LEAST_VIOLATION 0.01
#define LEAST_ENTRY 1e-7 /* a smaller one is raised, for the sake of the LP */
#define NOISE 1e-7

/* The terms, none of them negative, add up to the need or more. */
typedef struct {
    rbc_nonzero terms[MOST_TERMS]; /* by rising column */
    int count;
    double need;
    double violation; /* what the LP's point lacks of it */
} inequality;

static void append(const rbc_supply *supply, inequality *sum, int32_t j, double entry)
{
    if (entry <= 0 || !rbc_supply_is_movable(supply, j))
        return;
    if (j >= supply->node->problem->levels)
        entry = rbc_min(entry, sum->need);
    sum->terms[sum->count++] = (rbc_nonzero){entry, j};
    sum->violation -= entry * supply->above[j];
}

/* Adds a multiple of row i. Entries err upwards, and the need downwards. Returns false if the
 * result is too long, or needs nothing. */
static bool add_row(rbc_search *search, const rbc_supply *supply, const inequality *from, int i,
                    double multiplier, inequality *sum)
{
    rbc_row row = supply->node->problem->sparse[i];
    double more = multiplier * supply->need[i];
    sum->violation = sum->need = from->need + more - 2 * RBC_ROUNDING * (from->need + fabs(more));
    sum->count = 0;
    search->work += 4;
    if (!(sum->need > NOISE * from->need) || from->count + row.length > MOST_TERMS)
        return false;
    const rbc_nonzero *term = from->terms, *end = term + from->count;
    for (int e = 0; e < row.length; e++) {
        for (; term < end && term->index < row.column[e]; term++)
            append(supply, sum, term->index, term->value);
        double old = term < end && term->index == row.column[e] ? (term++)->value : 0;
        double added = multiplier * row.entry[e];
        append(supply, sum, row.column[e], old + added + 2 * RBC_ROUNDING * (old + fabs(added)));
    }
    for (; term < end; term++)
        append(supply, sum, term->index, term->value);
    search->work += 10 + 3 * (from->count + row.length);
    return true;
}

/* Cancels the provider that leaves the point lacking the most, unless that is less than before. */
static bool step_upstream(rbc_search *search, const rbc_supply *supply, const inequality *from,
                          inequality *best)
{
    double to_beat = from->violation - NOISE * from->need;
    bool found = false;
    for (const rbc_nonzero *term = from->terms; term < from->terms + from->count; term++) {
        if (term->value * supply->above[term->index] <= NOISE * from->need)
            continue;
        const int32_t *first = supply->first + term->index;
        for (const rbc_nonzero *e = supply->entries + first[0]; e < supply->entries + first[1];
             e++) {
            /* A little more than cancels it, so that rounding leaves nothing. */
            double multiplier = term->value / -e->value * (1 + 8 * RBC_ROUNDING);
            inequality sum;
            if (e->value < 0 && add_row(search, supply, from, e->index, multiplier, &sum) &&
                sum.violation > to_beat) {
                to_beat = sum.violation;
                *best = sum;
                found = true;
            }
        }
    }
    return found;
}

/* Returns whether more cuts are wanted. */
static bool follow(rbc_search *search, const rbc_supply *supply, int i, rbc_cut_sink sink)
{
    inequality path[2], best;
    best.count = 0;
    path[1].count = 0;
    path[1].need = 0;
    if (!add_row(search, supply, &path[1], i, 1, &path[0]))
        return true;
    double best_share = LEAST_VIOLATION;
    for (int step = 0; step < MOST_STEPS; step++) {
        inequality *next = &path[(step + 1) % 2];
        if (!step_upstream(search, supply, &path[step % 2], next))
            break;
        if (next->violation > best_share * next->need) {
            best_share = next->violation / next->need;
            best = *next;
        }
    }
    if (best.count == 0)
        return true;
    for (int k = 0; k < best.count; k++)
        best.terms[k].value = rbc_max(best.terms[k].value, LEAST_ENTRY * best.need);
    return rbc_supply_submit(search, supply, best.terms, best.count, best.need, sink);
}

void rbc_path_cuts(rbc_search *search, const rbc_supply *supply, rbc_cut_sink sink)
{
    for (int i = 0; i < supply->node->problem->constraints && !rbc_search_halted(search); i++)
        if (supply->need[i] > 0 && !follow(search, supply, i, sink))
            return;
}

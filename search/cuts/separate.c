#include "search/cuts/separate.h"

#include "search/cuts/landmarks.h"
#include "search/cuts/paths.h"
#include "search/lp/debug_solution.h"

#include <string.h>

enum { MOST_CANDIDATES = 100, MOST_CANDIDATE_ENTRIES = 1 << 20, LEAST_CANDIDATES = 4 };
enum { MOST_COLUMNS_PER_ROW = 8, MANY_PATH_CUTS = 6 };

#define LEAST_FRACTIONALITY 0.02 /* nearer to a whole number, a Gomory cut is badly scaled */
#define NEGLIGIBLE 1e-11         /* in a row of the tableau */

typedef struct {
    rbc_cut cut;
    double depth; /* the distance from the LP's point */
    double norm;
} candidate;

typedef struct {
    rbc_search *search;
    const rbc_node *node;
    double *values, *side;
    rbc_multiple *multiples;
    candidate *candidates;
    double *storage;
    int count, room;
    int32_t *fractional; /* columns */
    int fractional_count;
} separator;

static rbc_cut *next_cut(separator *s)
{
    rbc_cut *cut = &s->candidates[s->count].cut;
    cut->entries = s->storage + (size_t)s->count * s->node->problem->stride;
    return cut;
}

RBC_INLINE void keep_if_broken(separator *s)
{
    candidate *c = &s->candidates[s->count];
    int stride = s->node->problem->stride;
    c->norm = sqrt(rbc_dot(c->cut.entries, c->cut.entries, stride));
    c->depth = (c->cut.need - rbc_dot(c->cut.entries, s->values, stride)) / c->norm;
    s->count += c->depth > s->search->tuning.parameters[RBC_LEAST_DEPTH];
}

/* Gomory's cut is the rounding of the rows that make up a fractional row of the tableau. */
RBC_INLINE void round_tableau_row(separator *s, int i)
{
    const rbc_node *node = s->node;
    const rbc_problem *problem = node->problem;
    rbc_arena_mark mark = s->search->arena.at;
    const double *row = rbc_node_get_row(s->search, node, i);
    int count = 0;
    for (int k = 0; row && k < node->width; k++)
        if (node->nonbasic[k] < 0 && fabs(row[k]) > NEGLIGIBLE)
            s->multiples[count++] =
                (rbc_multiple){~node->nonbasic[k], row[k] * problem->scale[~node->nonbasic[k]]};
    rbc_arena_release(&s->search->arena, mark);
    if (rbc_mir_cut(s->search, node, s->side, s->multiples, count, next_cut(s)))
        keep_if_broken(s);
}

/* Rounds one row in units of each fractional column that it holds. */
RBC_INLINE void round_constraint(separator *s, int row)
{
    const rbc_node *node = s->node;
    int first = s->count;
    double last = 0;
    for (int f = 0; f < s->fractional_count && s->count < s->room; f++) {
        double entry = rbc_problem_entry(node->problem, row, s->fractional[f]);
        if (entry == 0 || fabs(entry) == last ||
            (fabs(entry) == 1 && node->problem->doubt[row] == 0))
            continue; /* whole numbers have nothing to round */
        last = fabs(entry);
        rbc_multiple multiple = {row, 1 / fabs(entry)};
        if (rbc_mir_cut(s->search, node, s->side, &multiple, 1, next_cut(s)))
            keep_if_broken(s);
        if (s->count == first + 2) {
            candidate *c = &s->candidates[first];
            if (c[1].depth > c[0].depth) {
                memcpy(c[0].cut.entries, c[1].cut.entries, sizeof(double) * node->problem->stride);
                c[1].cut.entries = c[0].cut.entries;
                c[0] = c[1];
            }
            s->count--;
        }
    }
}

static bool has_room(separator *s)
{
    return s->count < s->room && !rbc_search_halted(s->search);
}

static rbc_cut *next_if_room(void *context)
{
    return has_room(context) ? next_cut(context) : NULL;
}

static void submit(void *context)
{
    keep_if_broken(context);
}

/* Returns how many path cuts it found. */
static int follow_supplies(separator *s)
{
    rbc_cut_sink sink = {next_if_room, submit, s};
    rbc_supply supply;
    /* With many providers for each row, sums get long and weak. */
    if (s->node->problem->columns > MOST_COLUMNS_PER_ROW * s->node->problem->constraints)
        return 0;
    double price = (double)s->search->thresholds.supply_cuts * (double)s->node->problem->entries;
    if (rbc_search_expected_work(s->search) < price ||
        !rbc_supply_create(s->search, s->node, s->values, &supply))
        return 0;
    if (rbc_search_may(s->search, RBC_USE_LANDMARKS))
        rbc_landmark_cuts(s->search, &supply, sink);
    int before = s->count;
    if (rbc_search_may(s->search, RBC_USE_PATH_CUTS))
        rbc_path_cuts(s->search, &supply, sink);
    return s->count - before;
}

RBC_INLINE void separate(separator *s)
{
    const float *parameters = s->search->tuning.parameters;
    const rbc_node *node = s->node;
    const rbc_clauses *clauses = &node->problem->clauses;
    for (int c = 0; c < clauses->count && s->count < s->room; c++)
        if (!rbc_clause_is_met(clauses, c, s->values) && rbc_clause_cut(node, c, next_cut(s)))
            keep_if_broken(s);
    /* Path cuts are sparse and go deep, so the dense kinds wait until those run out. */
    if (follow_supplies(s) >= MANY_PATH_CUTS)
        return;
    bool gomory =
        parameters[RBC_GOMORY_CUTS] != 0 && rbc_search_may(s->search, RBC_USE_GOMORY_CUTS);
    for (int i = 0; gomory && i < node->rows && has_room(s); i++) {
        if (node->basic[i] >= node->problem->levels &&
            rbc_node_fractionality(node, i) > LEAST_FRACTIONALITY)
            round_tableau_row(s, i);
    }
    bool rows = parameters[RBC_ROW_CUTS] != 0 && rbc_search_may(s->search, RBC_USE_ROW_CUTS);
    for (int k = 0; rows && k < node->width && has_room(s); k++)
        if (node->nonbasic[k] < 0 && ~node->nonbasic[k] < node->problem->constraints)
            round_constraint(s, ~node->nonbasic[k]);
}

/* Takes the deepest cuts, passing over those nearly parallel to one already taken. */
RBC_INLINE int append_best(separator *s, rbc_problem *problem, rbc_node *node)
{
    int added = 0;
    while (s->count > 0 && problem->rows < problem->row_room &&
           added < (int)s->search->tuning.parameters[RBC_CUTS_PER_ROUND]) {
        int best = 0;
        for (int c = 1; c < s->count; c++)
            if (s->candidates[c].depth > s->candidates[best].depth)
                best = c;
        candidate taken = s->candidates[best];
        if (!rbc_problem_add_cut(&s->search->arena, problem, taken.cut.entries, taken.cut.need))
            break;
        assert(isfinite(taken.cut.need) && taken.depth > 0);
        rbc_node_add_row(s->search, node, problem->rows - 1, s->values);
        added++;
        s->search->work += (int64_t)s->count * (problem->stride + 16) / 8;
        int left = 0;
        for (int c = 0; c < s->count; c++) {
            const candidate *other = &s->candidates[c];
            if (rbc_dot(taken.cut.entries, other->cut.entries, problem->stride) <
                s->search->tuning.parameters[RBC_MOST_PARALLEL] * taken.norm * other->norm)
                s->candidates[left++] = *other;
        }
        s->count = left;
    }
    return added;
}

RBC_VECTORISED int rbc_cuts_add(rbc_search *search, rbc_problem *problem, rbc_node *node)
{
    assert(node->problem == problem && node->rows == problem->rows);
    rbc_arena *scratch = &search->scratch;
    rbc_arena_mark mark = scratch->at;
    separator s = {search, node, .values = RBC_TAKE(scratch, double, problem->stride)};
    s.room = (int)rbc_min(MOST_CANDIDATES,
                          LEAST_CANDIDATES + MOST_CANDIDATE_ENTRIES / (problem->stride + 1.0));
    s.side = RBC_TAKE(scratch, double, problem->stride);
    s.multiples = RBC_TAKE(scratch, rbc_multiple, problem->rows + 1);
    s.candidates = RBC_TAKE(scratch, candidate, s.room);
    s.storage = RBC_TAKE(scratch, double, (size_t)s.room * problem->stride);
    s.fractional = RBC_TAKE(scratch, int32_t, node->rows);
    if (scratch->failed) {
        rbc_search_release_scratch(search, mark);
        return 0;
    }
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= problem->levels && rbc_node_fractionality(node, i) >= RBC_INTEGRALITY)
            s.fractional[s.fractional_count++] = node->basic[i];
    rbc_node_values(node, s.values);
    for (int j = 0; j < problem->stride; j++)
        s.side[j] = s.values[j] == node->upper[j] ? -1 : 1;
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_CUTS);
    separate(&s);
    int added = append_best(&s, problem, node);
    rbc_search_leave(search, outer);
    RBC_ASSERT_IF(rbc_debug_solution_in_node(search, node),
                  rbc_debug_solution_meets_rows(search, problem));
    rbc_search_count(search, RBC_CUTS, added);
    rbc_search_release_scratch(search, mark);
    return added;
}

static void rename_surplus(int32_t *variables, int count, int from, int to)
{
    for (int k = 0; k < count; k++)
        if (variables[k] == ~from)
            variables[k] = ~to;
}

void rbc_cuts_remove_slack(rbc_search *search, rbc_problem *problem, rbc_node *node)
{
    for (int i = node->rows - 1; i >= 0; i--) {
        int row = ~node->basic[i];
        if (row < problem->constraints)
            continue;
        rbc_node_remove_row(node, i);
        rbc_problem_remove_cut(problem, row);
        rename_surplus(node->basic, node->rows, problem->rows, row);
        rename_surplus(node->nonbasic, node->width, problem->rows, row);
    }
    assert(node->rows == problem->rows);
    rbc_node_factorise(search, node);
}

/* A greedy guess, a dive that rounds many columns at once, and then a depth-first search. */
#include "search/sparse/sparse_search.h"

#include "rbc/base/array.h"
#include "search/sparse/lp_backend.h"
#include "search/sparse/sparse_bound.h"
#include "search/sparse/sparse_repair.h"

#include <math.h>

#define TOLERANCE 1e-6
#define PROVED_EMPTY RBC_NO_BUDGET

enum { BASE_DEPTH = 2000, DEPTH_PER_COLUMN = 8 }; /* unbounded columns make endless branches */

typedef struct {
    int32_t column;
    int64_t lower, upper;
} old_bounds;

/* A box that is still to be searched: the trail up to `changes`, and one more bound. */
typedef struct {
    size_t changes;
    rbc_literal side;
    rbc_wide bound;
    int64_t depth;
} open_node;

typedef struct {
    rbc_search *search;
    rbc_reach reach;
    rbc_sparse_lp *lp;
    rbc_sparse_bound certificate;
    rbc_repair repair;
    int64_t *lower, *upper;
    double *values, *multipliers;
    old_bounds *trail;
    open_node *open;
    size_t trail_length, trail_room, open_count, open_room;
    rbc_wide bound;     /* of the box in hand */
    rbc_wide undecided; /* the least bound of the boxes that had to be given up */
    bool stopped;
} sparse;

static bool halted(sparse *s)
{
    const rbc_search *search = s->search;
    s->stopped |= search->stopped || search->arena.failed ||
                  search->steps >= search->task->max_steps || rbc_limits_reached(s->lp->limits);
    return s->stopped;
}

static bool is_beyond(const sparse *s, rbc_wide bound)
{
    return bound == PROVED_EMPTY || bound > s->search->wanted;
}

/* The literal must cut the box in two. */
static void impose(sparse *s, rbc_literal side)
{
    int32_t j = side.column;
    if (!rbc_reserve(s->trail, s->trail_room, s->trail_length + 1)) {
        s->search->arena.failed = true;
        return;
    }
    s->trail[s->trail_length++] = (old_bounds){j, s->lower[j], s->upper[j]};
    *(side.at_least ? &s->lower[j] : &s->upper[j]) = side.value;
}

static void undo_to(sparse *s, size_t changes)
{
    while (s->trail_length > changes) {
        old_bounds old = s->trail[--s->trail_length];
        s->lower[old.column] = old.lower;
        s->upper[old.column] = old.upper;
    }
}

static bool cuts_box(const sparse *s, rbc_literal side)
{
    return rbc_literal_holds(side, s->lower[side.column]) !=
           rbc_literal_holds(side, s->upper[side.column]);
}

/* Spares the columns that the LP uses, so that its values stay inside the box. */
static void fix_unaffordable(sparse *s)
{
    rbc_wide room = rbc_sparse_bound_room(&s->certificate);
    for (int32_t j = 0; room < RBC_WIDE_MAX && j < s->search->program.columns; j++)
        if (s->lower[j] < s->upper[j] && s->certificate.rate[j] > room &&
            s->values[j] <= (double)s->lower[j])
            impose(s, (rbc_literal){j, false, s->lower[j]});
}

/* Solves the box's LP and raises `*bound`. Returns whether there are values to branch on. */
static bool relax(sparse *s, rbc_wide *bound)
{
    s->search->steps++;
    rbc_sparse_result result = s->lp->solve(s->lp, s->lower, s->upper, s->values, s->multipliers);
    s->stopped |= result == RBC_LP_NO_TIME;
    if (result == RBC_LP_EMPTY) {
        if (rbc_sparse_bound_empty(&s->certificate, s->multipliers, s->lp->limits))
            *bound = PROVED_EMPTY;
        return false;
    }
    rbc_wide proved = rbc_sparse_bound_from(&s->certificate, s->multipliers, s->lp->limits);
    *bound = proved > *bound ? proved : *bound;
    if (result != RBC_LP_SOLVED || is_beyond(s, *bound))
        return false;
    rbc_repair_offer(&s->repair, s->values, s->lp->limits);
    if (is_beyond(s, *bound))
        return false;
    fix_unaffordable(s);
    return true;
}

/* Rounding the column's value up, as a literal; its fraction is 0 if that would not cut the box. */
static double fraction_of(const sparse *s, int32_t j, rbc_literal *up)
{
    double value = s->values[j];
    if (!(value > 0 && value < 0x1p52))
        return 0;
    *up = (rbc_literal){j, true, (int64_t)value + 1};
    return cuts_box(s, *up) ? value - floor(value) : 0;
}

/* Rounds up the columns that are nearest to it, about one in eight of the fractional ones. */
static bool round_some_up(sparse *s)
{
    enum { BINS = 64 };
    int32_t histogram[BINS] = {0}, fractional = 0;
    rbc_literal up;
    for (int32_t j = 0; j < s->search->program.columns; j++) {
        double fraction = fraction_of(s, j, &up);
        if (fraction > TOLERANCE && fraction < 1 - TOLERANCE) {
            histogram[(int)(fraction * BINS)]++;
            fractional++;
        }
    }
    int32_t quota = (fractional + 7) / 8, bin = BINS - 1;
    for (; bin > 0 && histogram[bin] < quota; bin--)
        quota -= histogram[bin];
    for (int32_t j = 0; j < s->search->program.columns; j++) {
        double fraction = fraction_of(s, j, &up);
        int own = (int)(fraction * BINS);
        if (fraction > TOLERANCE && fraction < 1 - TOLERANCE &&
            (own > bin || (own == bin && quota-- > 0)))
            impose(s, up);
    }
    return fractional > 0;
}

static void dive(sparse *s)
{
    enum { MOST_ROUNDS = 200 };
    size_t changes = s->trail_length;
    rbc_wide bound = s->bound;
    for (int round = 0; round < MOST_ROUNDS && round_some_up(s); round++)
        if (halted(s) || !relax(s, &bound))
            break;
    undo_to(s, changes);
}

typedef enum { BRANCH_FOUND, BRANCH_NONE, BRANCH_BOX_EMPTY } branch_result;

static bool nearly_holds(rbc_literal literal, double value)
{
    return literal.at_least ? value >= (double)literal.value - TOLERANCE
                            : value <= (double)literal.value + TOLERANCE;
}

static branch_result branch_on_clause(const sparse *s, rbc_literal *side)
{
    const rbc_clauses *clauses = &s->search->program.clauses;
    for (int32_t c = 0; c < clauses->count; c++) {
        bool holds = false, undecided = false;
        for (int32_t l = clauses->start[c]; l < clauses->start[c + 1] && !holds; l++) {
            rbc_literal literal = clauses->literals[l];
            if (!cuts_box(s, literal)) {
                holds = rbc_literal_holds(literal, s->lower[literal.column]);
            } else if (!(holds = nearly_holds(literal, s->values[literal.column]))) {
                *side = literal;
                undecided = true;
            }
        }
        if (!holds)
            return undecided ? BRANCH_FOUND : BRANCH_BOX_EMPTY;
    }
    return BRANCH_NONE;
}

/* Takes the dearest fraction. Even one within the tolerance is better than giving up. */
static branch_result branch_on_fraction(const sparse *s, rbc_literal *side)
{
    double best = 0;
    for (int32_t j = 0; j < s->search->program.columns; j++) {
        rbc_literal up;
        double fraction = fraction_of(s, j, &up), score = fmin(fraction, 1 - fraction);
        if (score > TOLERANCE)
            score *= 1 + rbc_wide_to_double(s->search->program.column[j].price);
        if (score > best) {
            best = score;
            *side = up;
        }
    }
    return best > 0 ? BRANCH_FOUND : BRANCH_NONE;
}

/* Goes on into one half of the box and leaves the other open, or else closes the box. */
static bool split(sparse *s, int64_t depth)
{
    rbc_literal side = {0};
    branch_result branch = branch_on_clause(s, &side);
    if (branch == BRANCH_BOX_EMPTY)
        s->bound = PROVED_EMPTY;
    if (branch == BRANCH_NONE)
        branch = branch_on_fraction(s, &side);
    if (branch != BRANCH_FOUND ||
        depth > BASE_DEPTH + (int64_t)DEPTH_PER_COLUMN * s->reach.columns ||
        !rbc_reserve(s->open, s->open_room, s->open_count + 1))
        return false;
    rbc_literal other = {side.column, !side.at_least, side.value + (side.at_least ? -1 : 1)};
    s->open[s->open_count++] = (open_node){s->trail_length, other, s->bound, depth};
    impose(s, side);
    return true;
}

static bool take_open_node(sparse *s, int64_t *depth)
{
    s->undecided = s->bound < s->undecided ? s->bound : s->undecided;
    while (s->open_count > 0) {
        open_node node = s->open[--s->open_count];
        if (is_beyond(s, node.bound))
            continue;
        undo_to(s, node.changes);
        impose(s, node.side);
        s->bound = node.bound;
        *depth = node.depth;
        return true;
    }
    return false;
}

static void branch_and_bound(void *context, rbc_sparse_lp *lp)
{
    sparse *s = context;
    s->lp = lp;
    if (halted(s) || !relax(s, &s->bound))
        return;
    rbc_search_exclude(s->search, s->bound - 1); /* so that a gap can stop the search */
    dive(s);
    for (int64_t depth = 0; !halted(s); depth++)
        if (!(relax(s, &s->bound) && split(s, depth)) && !take_open_node(s, &depth))
            return;
}

/* Bounds only speak of wanted points, so nothing is claimed beyond those. */
static void report_bound(sparse *s)
{
    rbc_wide least = s->bound < s->undecided ? s->bound : s->undecided;
    for (size_t k = 0; k < s->open_count; k++)
        least = s->open[k].bound < least ? s->open[k].bound : least;
    rbc_search_exclude(s->search, is_beyond(s, least) ? s->search->wanted : least - 1);
}

/* On the largest programs this takes long enough to need a look at the clock. */
static bool prepare(sparse *s)
{
    rbc_search *search = s->search;
    const rbc_program *program = &search->program;
    s->lower = RBC_TAKE(&search->arena, int64_t, program->columns);
    s->upper = RBC_TAKE(&search->arena, int64_t, program->columns);
    int64_t *widest = RBC_TAKE(&search->arena, int64_t, program->columns);
    s->values = RBC_TAKE(&search->arena, double, program->columns);
    s->multipliers = RBC_TAKE(&search->arena, double, program->rows);
    if (search->arena.failed || !rbc_reach_rows(search, &s->reach) ||
        !rbc_reach_columns(search, &s->reach) || rbc_limits_reached(&search->task->limits))
        return false;
    memset(s->lower, 0, sizeof *s->lower * program->columns);
    memset(s->upper, 0, sizeof *s->upper * program->columns);
    memset(s->values, 0, sizeof *s->values * program->columns);
    memset(s->multipliers, 0, sizeof *s->multipliers * program->rows);
    for (int32_t k = 0; k < s->reach.columns; k++) {
        int32_t j = s->reach.column[k];
        s->lower[j] = program->column[j].lower;
        s->upper[j] = program->column[j].upper;
    }
    memcpy(widest, s->upper, sizeof *widest * program->columns);
    return rbc_repair_init(&s->repair, search, widest) &&
           rbc_sparse_bound_init(&s->certificate, search, s->lower, s->upper);
}

static bool lacks_a_provider(const sparse *s)
{
    const rbc_program *program = &s->search->program;
    for (int32_t i = 0; i < program->rows; i++)
        if (program->need[i] > 0 && s->repair.worth[i] == INFINITY)
            return true;
    return false;
}

void rbc_sparse_search(rbc_search *search)
{
    sparse s = {.search = search, .bound = search->bound, .undecided = PROVED_EMPTY};
    const rbc_task *task = search->task;
    if (search->stopped || rbc_limits_reached(&task->limits) || !prepare(&s))
        return;
    if (lacks_a_provider(&s))
        s.bound = PROVED_EMPTY;
    else
        rbc_repair_offer(&s.repair, s.values, &task->limits);
    if (task->sparse && !is_beyond(&s, s.bound))
        task->sparse->run(&search->program, &s.reach, &task->limits, branch_and_bound, &s);
    report_bound(&s);
    free(s.trail);
    free(s.open);
}

#include "search/graph/beam.h"

#include "rbc/base/array.h"
#include "search/graph/completion.h"
#include "search/graph/frontier.h"
#include "search/graph/lots.h"
#include "search/graph/state_index.h"
#include "search/graph/state_lp.h"

#include <math.h>

enum {
    TABLE_BYTES = 16 << 20,
    COMPLETIONS = 8,       /* of states at one depth, before the best of them is expanded */
    EARLY_COMPLETIONS = 3, /* likewise in the first sweeps, which must fit a small budget */
    EARLY_SWEEPS = 2,
    /* Sweeps with completions avoid dead ends, but take many steps. Those without get this many
     * first, and then one step in QUICK_SHARE. */
    QUICK_STEPS = 60,
    QUICK_SHARE = 8,
    SPARE_DEPTH = 8,  /* beyond two lots for each kind in the answer */
    DROPPED_KINDS = 3 /* of the answer, on average, to leave a part of it */
};

#define COMPLETION_WEIGHT 0.7  /* in a priority; the prices' estimate has the rest */
#define OVERDRAFT_PENALTY 10.0 /* exceeding a supply by 1% counts as 10% dearer */
#define EXTRAVAGANCE 3.0     /* an answer this many times the estimate is hardly one to build on */
#define MOST_CHANCE 0.6      /* of being dropped, so that an answer of few kinds leaves a part */
#define PRICE_TOLERANCE 1e-6 /* shadow prices have single precision */

/* By how much whole units are taken to overshoot each shortage, sweep after sweep. A wide margin
 * spares the supplies, whatever that costs. */
static const double wide_margins[] = {0.1, 0.25, 0.6, 1.5};
static const double margins[] = {0.2, 0.1, 0.3, 0.05, 0.15};

typedef struct {
    rbc_frontier *frontier;
    size_t depth;
    bool completes;
    int64_t began; /* the answer's steps then */
} sweep;

struct rbc_beam {
    rbc_walk *walk;
    int64_t until;
    rbc_beam_tree tree;
    rbc_frontier from_root, from_part;
    sweep sweep;
    size_t sweeps;
    double root_estimate;
    int64_t quick_steps; /* of sweeps without completions, since there is an answer */
    int64_t part_credit; /* steps that sweeps from a part may still take */
    rbc_state_table visited;
    rbc_estimator estimator;
    rbc_lot_picker picker;
    rbc_completion completion;
    rbc_state_lp lp;
};

static bool may_step(const rbc_beam *beam)
{
    return beam->walk->answer->steps < beam->until && !beam->tree.is_full && !beam->walk->stopped;
}

/* Prices know nothing of rules, so with rules an estimate only sets the order. */
static bool seems_worthwhile(const rbc_walk *walk, double estimate)
{
    return walk->state->model->rules ||
           estimate <= rbc_wide_to_double(walk->worthwhile) * (1 + PRICE_TOLERANCE);
}

/* Takes the queue's first node that is still worth a step, and goes to it. */
static int32_t take(rbc_beam *beam, int32_t *queue, bool is_fresh)
{
    rbc_walk *walk = beam->walk;
    while (*queue != RBC_NO_NODE) {
        int32_t id = rbc_queue_pop(&beam->tree, queue);
        if (!seems_worthwhile(walk, beam->tree.nodes[id].estimate))
            continue;
        if (rbc_walk_must_stop(walk))
            break;
        rbc_beam_tree_go_to(&beam->tree, id, walk->state, walk->task->need);
        if (rbc_walk_is_open(walk, rbc_state_bound(walk->state)) &&
            !(is_fresh && rbc_walk_seen_as_cheap(walk, &beam->visited)))
            return id;
    }
    return RBC_NO_NODE;
}

/* The state is its parent's, with more of `j`. */
static void add_child(rbc_beam *beam, int32_t parent, int32_t j)
{
    rbc_walk *walk = beam->walk;
    const rbc_state *state = walk->state;
    int64_t traced = beam->tree.nodes[parent].traced;
    rbc_walk_offer_state(walk, traced);
    if (!rbc_walk_is_open(walk, rbc_state_bound(state)))
        return;
    double paid = rbc_wide_to_double(state->cost);
    rbc_estimate rest = rbc_estimate_child(&beam->estimator, j);
    rbc_beam_node child = {
        parent, j, state->counts[j], paid + rest.least, paid + rest.likely, .traced = traced};
    if (seems_worthwhile(walk, child.estimate))
        rbc_frontier_add(beam->sweep.frontier, &beam->tree, beam->sweep.depth + 1,
                         rbc_beam_tree_add(&beam->tree, child));
}

static void try_lots(rbc_beam *beam, int32_t parent, int32_t j, const int64_t *lots, int count)
{
    rbc_state *state = beam->walk->state;
    int64_t before = state->counts[j];
    if (rbc_walk_must_stop(beam->walk))
        return;
    for (int k = 0; k < count && !beam->walk->stopped; k++) {
        if (rbc_state_add_lot(state, j, lots[k]) != RBC_MOVED)
            continue;
        add_child(beam, parent, j);
        rbc_state_restore(state, j, before);
    }
}

/* With nothing short, what is left is a `requires`, a price break, or the caller's rejection. */
static rbc_choices choices_without_shortage(rbc_walk *walk, int64_t traced)
{
    return rbc_walk_offer_state(walk, traced) ? rbc_state_choices(walk->state)
                                              : rbc_state_all_choices(walk->state);
}

static bool solve_lp(rbc_beam *beam)
{
    rbc_walk *walk = beam->walk;
    if (!may_step(beam) || !rbc_state_lp_solve(&beam->lp, walk->state, beam->estimator.margin))
        return false;
    walk->answer->steps++;
    if (walk->task->statistics)
        walk->task->statistics->counts[RBC_LP_SOLVES]++;
    rbc_estimator_add(&beam->estimator, &beam->lp.prices);
    return true;
}

/* Whether dead ends may be keeping it from any answer, or from any but an extravagant one. */
static bool is_stuck(const rbc_beam *beam)
{
    const rbc_walk *walk = beam->walk;
    return walk->state->index->has_consumers &&
           (!walk->found ||
            rbc_wide_to_double(walk->answer->cost) > EXTRAVAGANCE * beam->root_estimate);
}

/* Where the cases bring stale prices, the state's own LP gives those that they would have today. */
static void consult(rbc_beam *beam)
{
    int64_t stale_lists = beam->estimator.stale_lists;
    rbc_lot_picker_consult(&beam->picker, &beam->estimator);
    if (beam->estimator.stale_lists > stale_lists &&
        rbc_state_lp_solve(&beam->lp, beam->walk->state, beam->estimator.margin))
        rbc_estimator_add(&beam->estimator, &beam->lp.prices);
}

static void expand(rbc_beam *beam, int32_t id)
{
    rbc_walk *walk = beam->walk;
    rbc_beam_node *node = &beam->tree.nodes[id];
    walk->answer->steps++;
    consult(beam);
    /* The cases may have no prices, or none for such dead ends as these. */
    bool needs_lp = id == RBC_ROOT_NODE ? beam->estimator.count == 0 : is_stuck(beam);
    const double *lp_units = needs_lp && solve_lp(beam) ? beam->lp.units : NULL;
    double estimate = rbc_wide_to_double(walk->state->cost) + rbc_estimate_base(&beam->estimator);
    rbc_choices choices = rbc_pick_components(&beam->picker, &beam->estimator, lp_units,
                                              walk->worthwhile - walk->state->cost);
    if (id == RBC_ROOT_NODE)
        beam->root_estimate = estimate;
    bool is_short = beam->picker.tier > 0;
    if (!is_short)
        choices = choices_without_shortage(walk, node->traced);
    node->traced = rbc_walk_trace(walk, RBC_TRACE_EXPANDED, node->traced, estimate, choices);
    for (int32_t k = 0; k < choices.count; k++) {
        int64_t lots[RBC_MOST_LOTS] = {1};
        int32_t j = choices.components[k];
        try_lots(beam, id, j, lots, is_short ? rbc_pick_lots(&beam->picker, j, lp_units, lots) : 1);
    }
}

/* Leaves the state anywhere. */
static void complete(rbc_beam *beam, int32_t id)
{
    rbc_walk *walk = beam->walk;
    const rbc_completion *completion = &beam->completion;
    rbc_beam_node *node = &beam->tree.nodes[id];
    walk->answer->steps++;
    rbc_estimate_base(&beam->estimator);
    rbc_complete(&beam->completion, &beam->estimator, &walk->task->limits);
    double cost = rbc_wide_to_double(walk->state->cost) + completion->cost;
    double penalised = cost * (1 + OVERDRAFT_PENALTY * completion->overdraft);
    node->priority += COMPLETION_WEIGHT * (penalised - node->priority);
    if (completion->overdraft > 0 || !seems_worthwhile(walk, cost))
        return;
    for (const rbc_lot *lot = completion->lots; lot < completion->lots + completion->count; lot++)
        rbc_state_add_lot(walk->state, lot->component, lot->units);
    rbc_walk_offer_state(walk, node->traced);
}

static void complete_some(rbc_beam *beam, rbc_beam_level *level)
{
    int wanted = beam->sweeps <= EARLY_SWEEPS ? EARLY_COMPLETIONS : COMPLETIONS;
    for (int k = 0; k < wanted && may_step(beam); k++) {
        int32_t id = take(beam, &level->fresh, true);
        if (id == RBC_NO_NODE)
            return;
        complete(beam, id);
        rbc_queue_push(&beam->tree, &level->completed, id);
    }
}

static bool wants_completions(const rbc_beam *beam)
{
    int64_t quick_allowance = QUICK_STEPS + beam->walk->answer->steps / QUICK_SHARE;
    return is_stuck(beam) ||
           (beam->walk->state->index->has_consumers && beam->quick_steps > quick_allowance);
}

/* This gives most demands an answer at once. Failing that, the prices of wider margins may. */
static void complete_root(rbc_beam *beam)
{
    rbc_walk *walk = beam->walk;
    double margin = beam->estimator.margin;
    complete(beam, RBC_ROOT_NODE);
    for (size_t k = 1; k < RBC_COUNT(wide_margins) && is_stuck(beam) && !walk->found; k++) {
        beam->estimator.margin = wide_margins[k];
        rbc_beam_tree_go_to(&beam->tree, RBC_ROOT_NODE, walk->state, walk->task->need);
        if (solve_lp(beam) && may_step(beam))
            complete(beam, RBC_ROOT_NODE);
    }
    beam->estimator.margin = margin;
}

/* Expands one state of the sweep's depth, if one is left. */
static void visit_level(rbc_beam *beam)
{
    rbc_beam_level *level = &beam->sweep.frontier->levels[beam->sweep.depth];
    if (beam->sweep.completes && beam->sweep.depth > 0)
        complete_some(beam, level);
    if (!may_step(beam))
        return;
    int32_t id = beam->sweep.completes ? RBC_NO_NODE : take(beam, &level->fresh, true);
    if (id == RBC_NO_NODE)
        id = take(beam, &level->completed, false);
    if (id == RBC_NO_NODE)
        id = take(beam, &level->fresh, true);
    if (id != RBC_NO_NODE)
        expand(beam, id);
    if (id == RBC_ROOT_NODE && may_step(beam)) {
        complete_root(beam);
        beam->sweep.completes = wants_completions(beam);
    }
}

static int32_t kinds_in_answer(const rbc_walk *walk)
{
    int32_t kinds = 0;
    for (int32_t j = 0; j < walk->state->model->components; j++)
        kinds += walk->answer->counts[j] > 0;
    return kinds;
}

/* How likely a component of the answer is to be cut down: more so the more is spent on it. */
static double chance_of_dropping(const rbc_walk *walk, int32_t j, int32_t kinds)
{
    double spent =
        rbc_wide_to_double(walk->state->model->price[j]) * (double)walk->answer->counts[j];
    double share = spent / (rbc_wide_to_double(walk->answer->cost) + 1);
    return fmin(DROPPED_KINDS * (1.0 / kinds + share) / 2, MOST_CHANCE);
}

/* Half of the components that are cut down go altogether, and the others lose about a quarter. */
static int32_t add_part_of_answer(rbc_beam *beam)
{
    const rbc_walk *walk = beam->walk;
    const int64_t *counts = walk->answer->counts;
    int32_t components = walk->state->model->components, kinds = kinds_in_answer(walk);
    int32_t id = RBC_ROOT_NODE;
    for (int32_t j = 0; j < components; j++) {
        if (counts[j] == 0)
            continue;
        rbc_beam_node node = {id, j, counts[j], .traced = beam->tree.nodes[RBC_ROOT_NODE].traced};
        double draw = rbc_random_unit(&beam->picker.random) / chance_of_dropping(walk, j, kinds);
        if (draw < 1)
            node.count = draw < 0.5 ? 0 : counts[j] - 1 - counts[j] / 4;
        if (node.count > 0)
            id = rbc_beam_tree_add(&beam->tree, node);
    }
    return id;
}

/* Else a sweep could go round a cycle of components for as long as the money lasts. */
static size_t deepest_level(const rbc_walk *walk)
{
    size_t kinds = walk->found ? kinds_in_answer(walk) : walk->state->model->resources;
    return 2 * kinds + SPARE_DEPTH;
}

static void begin_sweep(rbc_beam *beam)
{
    beam->sweep = (sweep){&beam->from_root, 0, wants_completions(beam), beam->walk->answer->steps};
    beam->estimator.margin = is_stuck(beam) ? wide_margins[beam->sweeps % RBC_COUNT(wide_margins)]
                                            : margins[beam->sweeps % RBC_COUNT(margins)];
    beam->sweeps++;
    if (beam->part_credit > 0) {
        beam->sweep.frontier = &beam->from_part;
        beam->from_part.count = 0;
        rbc_frontier_add(&beam->from_part, &beam->tree, 0, add_part_of_answer(beam));
    }
}

/* Returns false if no state was left under the root. */
static bool end_sweep(rbc_beam *beam)
{
    int64_t steps = beam->walk->answer->steps - beam->sweep.began;
    if (beam->walk->found && !beam->sweep.completes)
        beam->quick_steps += steps;
    if (beam->sweep.frontier == &beam->from_part) {
        beam->part_credit -= steps > 0 ? steps : 1;
        return true;
    }
    if (beam->walk->found && !is_stuck(beam))
        beam->part_credit += steps;
    return steps > 0;
}

bool rbc_beam_run(rbc_beam *beam, int64_t until)
{
    beam->until = until;
    while (may_step(beam) && !rbc_walk_look(beam->walk)) {
        if (beam->sweep.depth < beam->sweep.frontier->count &&
            beam->sweep.depth < deepest_level(beam->walk)) {
            visit_level(beam);
            beam->sweep.depth++;
        } else if (end_sweep(beam)) {
            begin_sweep(beam);
        } else {
            return false;
        }
    }
    return !beam->tree.is_full;
}

rbc_beam *rbc_beam_create(rbc_walk *walk)
{
    rbc_beam *beam = calloc(1, sizeof *beam);
    if (!beam)
        return NULL;
    beam->walk = walk;
    beam->visited = (rbc_state_table){.value_size = sizeof(rbc_wide), .max_bytes = TABLE_BYTES};
    int32_t root = rbc_beam_tree_add(&beam->tree, (rbc_beam_node){0});
    rbc_frontier_add(&beam->from_root, &beam->tree, 0, root);
    if (beam->tree.is_full || !rbc_estimator_open(&beam->estimator, walk->state) ||
        !rbc_lot_picker_open(&beam->picker, walk->state, walk->task) ||
        !rbc_completion_open(&beam->completion, walk->state, walk->task->need)) {
        rbc_beam_destroy(beam);
        return NULL;
    }
    begin_sweep(beam);
    return beam;
}

void rbc_beam_destroy(rbc_beam *beam)
{
    if (!beam)
        return;
    rbc_state_table_clear(&beam->visited);
    rbc_estimator_close(&beam->estimator);
    rbc_lot_picker_close(&beam->picker);
    rbc_completion_close(&beam->completion);
    rbc_state_lp_clear(&beam->lp);
    free(beam->tree.nodes);
    free(beam->from_root.levels);
    free(beam->from_part.levels);
    free(beam);
}

#include "search/heuristics/primal.h"

#include "search/guided/best_first.h"
#include "search/heuristics/advice.h"
#include "search/heuristics/dive.h"
#include "search/heuristics/repair.h"
#include "search/heuristics/simple_rounding.h"
#include "search/tree/depth_first.h"

#include <stdlib.h>

/* Of the proof's work, what heuristics get: at first, after a turn that gained, and as the gap
 * asks. A gap of 10% makes it even. */
#define FIRST_SHARE 0.2
#define GAINING_SHARE 0.5
#define SHARE_PER_GAP 10
#define LEAST_SHARE 0.05
#define MOST_SHARE 3
#define PATIENCE 1.5  /* times the work up to the last gain, after which the gap counts less */
#define EXTENSION 0.3 /* of a turn, that each gain earns */

/* A better point counts as a gain of 1, and more for the share of the gap that it closes. */
#define GAIN_PER_GAP 10
#define PRIOR_GAIN 0.5 /* which keeps every heuristic in use */
#define MEMORY 0.3     /* of the work so far: gains and work that long ago count a third */
#define LEAST_MEMORY 1e7
#define DEMAND_MEMORY 0.5 /* what is left of them for the next demand */

#define BEST_FIRST_SHARE 0.25 /* of the work so far: the most for one run */

/* Rows times size, above which the first LP can take tens of milliseconds. */
#define SLOW_TABLEAU 6e6
#define SLOW_REVISED 5e7

enum {
    ADAPTING_WORK = 3000000, /* enough for all precedents along a chain */
    OPENING_WORK = 10000000, /* among voted columns, before the first LP */
    FEW_STEPS = 1000,        /* which are better spent on a tree than on neighbourhoods */
    WIDE = 8,                /* times the core, for a tree on it to be worth a turn */
    CORE_PER_ROW = 12,       /* columns, of which a dive can nearly always make a good point */
    FIRST_BOXES = 25,        /* of the best-first search; each later run gets twice as many */
    MOST_DOUBLINGS = 6,
    EARLY_TURNS = 2 /* before which the gap says little */
};

typedef struct {
    rbc_search *search;
    rbc_primal *primal;
    rbc_domain box;       /* holds a cheapest point */
    const rbc_node *root; /* its solved LP; NULL before that */
    int64_t proof_work;   /* since the last turn */
    int runs;             /* that the heuristic has had on this demand */
} turn;

static int rising(const void *one, const void *other)
{
    double a = *(const double *)one;
    double b = *(const double *)other;
    return (a > b) - (a < b);
}

/* The node's problem with only `size` nonbasic columns, those of the lowest reduced costs. */
static rbc_problem *restrict_to_core(rbc_search *search, const rbc_node *node, int size)
{
    enum { SAMPLES = 256 };
    double *upper = RBC_COPY(&search->arena, node->upper, node->problem->stride);
    if (!upper)
        return NULL;
    double sample[SAMPLES];
    for (int s = 0; s < SAMPLES; s++)
        sample[s] = node->reduced[(int64_t)s * node->width / SAMPLES];
    qsort(sample, SAMPLES, sizeof *sample, rising);
    double dearest = size == 0 ? -1 : sample[(int64_t)SAMPLES * size / node->width];
    for (int k = 0; k < node->width; k++)
        if (node->nonbasic[k] >= 0 && node->direction[k] > 0 && node->reduced[k] > dearest)
            upper[node->nonbasic[k]] = node->lower[node->nonbasic[k]];
    return rbc_problem_restrict_branch(search, node->problem, node->lower, upper);
}

static int core_size(const rbc_node *root)
{
    return CORE_PER_ROW * (root->rows + 4);
}

static void dive_in_core(const turn *t, int size, rbc_dive_order order)
{
    rbc_node node;
    if (t->root->width > 2 * size) {
        const rbc_problem *core = restrict_to_core(t->search, t->root, size);
        if (core && rbc_node_start(t->search, core, &node)) {
            rbc_node_crash_totals(t->search, &node);
            rbc_dive(t->search, &node, order);
        }
    } else if (rbc_node_copy(t->search, t->root, &node)) {
        rbc_dive(t->search, &node, order);
    }
}

static void dive_to_nearest(const turn *t)
{
    dive_in_core(t, core_size(t->root), RBC_DIVE_NEAREST);
}

/* It keeps to the LP's own columns, or each rounding would bring new fractions. */
static void dive_downstream(const turn *t)
{
    dive_in_core(t, 0, RBC_DIVE_DOWNSTREAM);
}

static void repair(const turn *t)
{
    if (t->root->problem->levels > 0)
        rbc_round_up(t->search, t->root);
    rbc_repair_node(t->search, t->root);
    rbc_repair_node(t->search, NULL);
}

/* Where the LP's bound is nearly reached, a tree on the core gets there at a fraction of the cost.
 */
static void search_core(const turn *t)
{
    const rbc_problem *core = restrict_to_core(t->search, t->root, core_size(t->root));
    t->search->work_limit = t->search->work + t->proof_work;
    if (core)
        rbc_tree_restart(t->search, (rbc_domain){core, core->lower, core->upper, false}, 0);
}

static void search_best_first(const turn *t)
{
    int doublings = t->runs < MOST_DOUBLINGS ? t->runs : MOST_DOUBLINGS;
    rbc_best_first_plan plan = {t->box.problem, t->box.lower, t->box.upper, t->primal->lns.votes,
                                .steps = FIRST_BOXES << doublings};
    t->search->work_limit = t->search->work + (int64_t)(BEST_FIRST_SHARE * (double)t->search->work);
    rbc_best_first_search(t->search, &plan);
}

static bool is_fresh(const turn *t)
{
    return t->root && t->runs == 0;
}

static bool is_wide(const turn *t)
{
    return t->root && t->runs <= t->primal->turns && t->root->width > WIDE * core_size(t->root);
}

static bool has_stalled(const turn *t)
{
    return t->root && t->runs + EARLY_TURNS <= t->primal->turns;
}

static bool has_point(const turn *t)
{
    return t->search->found;
}

static bool has_point_and_lp(const turn *t)
{
    return t->search->found && t->root;
}

static bool has_point_and_votes(const turn *t)
{
    return t->search->found && t->primal->is_advised;
}

/* Where they have done equally well, the earlier one goes first. */
static const struct {
    rbc_mechanism mechanism;
    bool (*applies)(const turn *t);
    void (*run)(const turn *t); /* NULL for a neighbourhood */
    int neighbourhood;
} heuristics[] = {
    {RBC_USE_REPAIR, is_fresh, .run = repair},
    {RBC_USE_DIVES, is_fresh, .run = dive_to_nearest},
    {RBC_USE_DIVES, is_fresh, .run = dive_downstream},
    {RBC_USE_CORE, is_wide, .run = search_core},
    {RBC_USE_NEIGHBOURHOODS, has_point_and_votes, .neighbourhood = RBC_MOST_VOTED},
    {RBC_USE_NEIGHBOURHOODS, has_point_and_votes, .neighbourhood = RBC_VOTED_BOTH_WAYS},
    {RBC_USE_NEIGHBOURHOODS, has_point_and_votes, .neighbourhood = RBC_VOTED_UPSTREAM},
    {RBC_USE_NEIGHBOURHOODS, has_point, .neighbourhood = RBC_BOTH_WAYS},
    {RBC_USE_NEIGHBOURHOODS, has_point, .neighbourhood = RBC_UPSTREAM},
    {RBC_USE_NEIGHBOURHOODS, has_point_and_lp, .neighbourhood = RBC_AGAINST_LP},
    {RBC_USE_BEST_FIRST, has_stalled, .run = search_best_first},
};

_Static_assert(sizeof heuristics / sizeof *heuristics == RBC_HEURISTICS, "each has a record");

/* The one that has gained the most for its work, or -1 if none applies. */
static int choose(turn *t)
{
    int best = -1;
    double best_score = 0;
    for (int h = 0; h < RBC_HEURISTICS; h++) {
        const rbc_yield *yield = &t->search->tuning.measured.heuristics[h];
        double score = (yield->gains + PRIOR_GAIN) / (yield->work + 1);
        t->runs = t->primal->runs[h];
        if (score > best_score && rbc_search_may(t->search, heuristics[h].mechanism) &&
            heuristics[h].applies(t)) {
            best = h;
            best_score = score;
        }
    }
    return best;
}

static void forget(rbc_search *search, double memory)
{
    for (int h = 0; h < RBC_HEURISTICS; h++) {
        search->tuning.measured.heuristics[h].gains *= memory;
        search->tuning.measured.heuristics[h].work *= memory;
    }
}

static double gap(const rbc_search *search)
{
    return search->found
               ? 1 - rbc_wide_to_double(search->bound) / rbc_wide_to_double(search->best_cost)
               : 1;
}

/* Returns whether it found a better point. */
static bool run(turn *t, int h)
{
    rbc_search *search = t->search;
    rbc_arena_mark mark = search->arena.at;
    int64_t work = search->work, set_aside = search->set_aside;
    rbc_wide improving = search->cutoff = rbc_search_improving(search);
    double gap_before = gap(search);
    t->runs = t->primal->runs[h]++;
    if (heuristics[h].run)
        heuristics[h].run(t);
    else
        rbc_lns_search(search, &t->primal->lns, heuristics[h].neighbourhood, t->box, t->root);
    search->work_limit = INT64_MAX;
    search->set_aside = set_aside;
    rbc_arena_release(&search->arena, mark);

    bool gained = search->found && search->best_cost <= improving;
    rbc_yield *yield = &search->tuning.measured.heuristics[h];
    forget(search,
           exp(-(double)(search->work - work) / (MEMORY * (double)search->work + LEAST_MEMORY)));
    yield->gains += gained ? 1 + GAIN_PER_GAP * (1 - gap(search) / gap_before) : 0;
    yield->work += (double)(search->work - work);
    return gained;
}

/* Until there is a point, the work is not counted. */
static void spend(turn *t, double allowance)
{
    rbc_search *search = t->search;
    rbc_primal *primal = t->primal;
    rbc_arena_mark mark = search->arena.at;
    int64_t began = search->work;
    primal->lns.votes = primal->is_advised ? rbc_advice_poll(search) : NULL;
    primal->credit += allowance;
    for (int h; (primal->credit > 0 || !search->found) && !rbc_search_halted(search) &&
                (h = choose(t)) >= 0;) {
        int64_t before = search->work;
        bool had_point = search->found, gained = run(t, h);
        if (had_point)
            primal->credit -= (double)(search->work - before);
        if (had_point && gained)
            primal->credit =
                rbc_max(primal->credit, EXTENSION * ((double)(search->work - began) + allowance));
    }
    primal->credit = rbc_min(primal->credit, 0);
    rbc_arena_release(&search->arena, mark);
}

static void take_advice(rbc_search *search, rbc_primal *primal)
{
    primal->is_advised = true;
    rbc_advice_adapt(search, ADAPTING_WORK);
}

static bool has_advice(const rbc_search *search)
{
    return search->task->advice.order && search->task->advice.precedents;
}

/* Until one has been measured, the revised method is taken to be slow. */
static bool first_lp_is_slow(const rbc_search *search, const rbc_problem *problem, double lp_size)
{
    double usual = search->tuning.measured.first_lp_work;
    if (problem->matrix)
        return lp_size > SLOW_TABLEAU;
    return lp_size > SLOW_REVISED || usual == 0 || usual > (double)search->thresholds.heuristics;
}

void rbc_primal_start(rbc_search *search, rbc_primal *primal, const rbc_problem *problem)
{
    *primal = (rbc_primal){.share = FIRST_SHARE};
    rbc_lns_start(&primal->lns, search->task->seed);
    double lp_size = problem->rows * rbc_problem_size(problem);
    bool is_slow = first_lp_is_slow(search, problem, lp_size);
    /* Where demands prove to be easy, advice would only delay them. */
    double expected = search->tuning.usual.work;
    if (expected == 0 || is_slow)
        expected = rbc_max(expected, 2 * lp_size);
    bool is_advised =
        has_advice(search) && (is_slow || expected > (double)search->thresholds.heuristics);
    if (!is_advised && !is_slow)
        return;
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_HEURISTICS);
    if (is_advised)
        take_advice(search, primal);
    if (!search->found)
        rbc_repair_node(search, NULL);
    if (is_advised && search->task->max_steps > FEW_STEPS)
        spend(&(turn){search, primal, .box = {problem, problem->lower, problem->upper, false}},
              rbc_min(OPENING_WORK, expected / 2));
    search->cutoff = search->wanted;
    rbc_search_leave(search, outer);
}

/* The wider the gap, the less likely a proof, and the more a better point is worth; but one that
 * has stood for long is likely the optimum. */
static double share_for_gap(const rbc_search *search, const rbc_primal *primal)
{
    double freshness = rbc_min(1, PATIENCE * (double)primal->last_gain / (double)search->work);
    return rbc_max(rbc_min(SHARE_PER_GAP * gap(search), MOST_SHARE) * pow(freshness, 2),
                   LEAST_SHARE);
}

void rbc_primal_run(rbc_search *search, rbc_primal *primal, const rbc_node *root, int64_t work)
{
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_HEURISTICS);
    search->work_limit = INT64_MAX;
    if (primal->turns == 0)
        forget(search, DEMAND_MEMORY);
    if (has_advice(search) && !primal->is_advised)
        take_advice(search, primal);
    double share = primal->turns < EARLY_TURNS
                       ? primal->share
                       : rbc_max(primal->share, share_for_gap(search, primal));
    spend(&(turn){search, primal, rbc_box_of(root, false), root, .proof_work = work},
          share * (double)work);
    bool gained = search->found && search->best_cost != primal->cost;
    primal->share = gained ? GAINING_SHARE : primal->share / 2;
    if (gained) {
        primal->cost = search->best_cost;
        primal->last_gain = search->work;
    }
    primal->turns++;
    rbc_search_leave(search, outer);
}

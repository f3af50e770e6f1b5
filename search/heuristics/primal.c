#include "search/heuristics/primal.h"

#include "search/heuristics/advice.h"
#include "search/heuristics/best_first.h"
#include "search/heuristics/from_lp.h"
#include "search/heuristics/repair.h"

/* Of the proof's work, what heuristics get: at first, after a turn that gained, and as the gap
 * asks. A gap of 10% makes it even. */
#define FIRST_SHARE 0.2
#define GAINING_SHARE 0.5
#define SHARE_PER_GAP 10
#define LEAST_SHARE 0.05
#define MOST_SHARE 5
#define SHARE_PER_SQUARED_GAP 150 /* however long the point has stood */
#define PATIENCE 1.5   /* times the work up to the last gain, after which the gap counts less */
#define EXTENSION 0.15 /* of a turn, that each gain earns */

/* A better point counts as a gain of 1, and more for the share of the gap that it closes. */
#define GAIN_PER_GAP 10
#define PRIOR_GAIN 0.5 /* which keeps every heuristic in use */
#define MEMORY 0.3     /* of the work so far: gains and work that long ago count a third */
#define LEAST_MEMORY 1e7
#define DEMAND_MEMORY 0.5 /* what is left of them for the next demand */

#define BEST_FIRST_SHARE 0.25 /* of the work so far: the most for one run */

#define LONG_SEARCH 1.5e8 /* in work: before that, a proof may come however wide the gap */
#define POOR_GAP 0.1
#define LEAST_RESTART_GAP 0.03 /* nearer to the bound, the tree finds another basin sooner */

/* Rows times size, above which the first LP can take tens of milliseconds. */
#define SLOW_TABLEAU 6e6
#define SLOW_REVISED 5e7

enum {
    ADAPTING_WORK = 3000000, /* enough for all precedents along a chain */
    OPENING_WORK = 10000000, /* among voted columns, before the first LP */
    FEW_STEPS = 1000,        /* which are better spent on a tree than on neighbourhoods */
    FIRST_BOXES = 25,        /* of the best-first search; each later run gets twice as many */
    MOST_DOUBLINGS = 6,
    EARLY_TURNS = 6 /* before which most proofs come sooner without it */
};

typedef struct {
    rbc_search *search;
    rbc_primal *primal;
    rbc_domain box;       /* holds a cheapest point */
    const rbc_node *root; /* its solved LP; NULL before that */
    int64_t proof_work;   /* since the last turn */
    int runs;             /* that the heuristic has had on this demand */
} turn;

static double gap(const rbc_search *search)
{
    return search->found
               ? 1 - rbc_wide_to_double(search->bound) / rbc_wide_to_double(search->best_cost)
               : 1;
}

static void repair(const turn *t)
{
    rbc_repair_lp(t->search, t->root);
    rbc_repair_node(t->search, NULL);
}

static void dive_to_nearest(const turn *t)
{
    rbc_dive_to_nearest(t->search, t->root);
}

static void dive_downstream(const turn *t)
{
    rbc_dive_downstream(t->search, t->root);
}

static void search_core(const turn *t)
{
    rbc_search_lp_core(t->search, t->root, t->proof_work);
}

static void restart_walker(const turn *t)
{
    rbc_restart_walker(t->search, t->root, t->runs > 0 ? &t->primal->lns.random : NULL);
    t->primal->lns.failures = 0;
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
    return t->root && t->runs <= t->primal->turns && rbc_has_small_core(t->root);
}

static bool has_stalled(const turn *t)
{
    return t->root && t->runs + EARLY_TURNS <= t->primal->turns;
}

/* On a point, or without one. */
static bool is_stuck(const turn *t)
{
    if (!t->search->found)
        return t->root && t->runs <= t->primal->turns;
    return t->root && gap(t->search) > LEAST_RESTART_GAP &&
           rbc_lns_is_stuck(t->search, &t->primal->lns);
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
    return t->search->found && t->primal->lns.votes;
}

/* Where they have done equally well, the earlier one goes first. */
static const struct {
    rbc_mechanism mechanism;
    int neighbourhood;
    bool (*applies)(const turn *t);
    void (*run)(const turn *t); /* NULL for a neighbourhood */
} heuristics[] = {
    {RBC_USE_DIVES, .applies = is_fresh, .run = dive_to_nearest},
    {RBC_USE_REPAIR, .applies = is_fresh, .run = repair},
    {RBC_USE_DIVES, .applies = is_fresh, .run = dive_downstream},
    {RBC_USE_CORE, .applies = is_wide, .run = search_core},
    {RBC_USE_NEIGHBOURHOODS, RBC_MOST_VOTED, .applies = has_point_and_votes},
    {RBC_USE_NEIGHBOURHOODS, RBC_VOTED_BOTH_WAYS, .applies = has_point_and_votes},
    {RBC_USE_NEIGHBOURHOODS, RBC_VOTED_UPSTREAM, .applies = has_point_and_votes},
    {RBC_USE_NEIGHBOURHOODS, RBC_BOTH_WAYS, .applies = has_point},
    {RBC_USE_NEIGHBOURHOODS, RBC_UPSTREAM, .applies = has_point},
    {RBC_USE_NEIGHBOURHOODS, RBC_AGAINST_LP, .applies = has_point_and_lp},
    {RBC_USE_MULTISTART, .applies = is_stuck, .run = restart_walker},
    {RBC_USE_BEST_FIRST, .applies = has_stalled, .run = search_best_first},
};

_Static_assert(sizeof heuristics / sizeof *heuristics == RBC_HEURISTICS, "each has a record");

static bool runs_once(int h)
{
    return heuristics[h].applies == is_fresh;
}

/* The one that has gained the most for its work, or -1 if none applies. */
static int choose(turn *t, bool only_once)
{
    int best = -1;
    double best_score = 0;
    for (int h = 0; h < RBC_HEURISTICS; h++) {
        const rbc_yield *yield = &t->search->tuning.measured.heuristics[h];
        double score = (yield->gains + PRIOR_GAIN) / (yield->work + 1);
        t->runs = t->primal->runs[h];
        if (score > best_score && rbc_search_may(t->search, heuristics[h].mechanism) &&
            (runs_once(h) || !only_once) && heuristics[h].applies(t)) {
            best = h;
            best_score = score;
        }
    }
    return best;
}

static void fade(rbc_yield *yield, double memory)
{
    yield->gains *= memory;
    yield->work *= memory;
}

/* What runs once has too few runs to be forgotten between them. */
static void forget(rbc_search *search, double memory)
{
    for (int h = 0; h < RBC_HEURISTICS; h++)
        if (!runs_once(h))
            fade(&search->tuning.measured.heuristics[h], memory);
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
    if (runs_once(h))
        fade(yield, DEMAND_MEMORY);
    yield->gains += gained ? 1 + GAIN_PER_GAP * (1 - gap(search) / gap_before) : 0;
    yield->work += (double)(search->work - work);
    return gained;
}

/* The wider the gap, the less likely a proof, and the more a better point is worth; but one that
 * has stood for long is likely the optimum. */
static double share_for_gap(const rbc_search *search, const rbc_primal *primal)
{
    double freshness = rbc_min(1, PATIENCE * (double)primal->last_gain / (double)search->work);
    double share = gap(search) * rbc_max(SHARE_PER_GAP * freshness * freshness,
                                         SHARE_PER_SQUARED_GAP * gap(search));
    double length = rbc_min(1, (double)search->work / LONG_SEARCH);
    share = rbc_min(share, MOST_SHARE) * length * length;
    return rbc_max(share, rbc_max(primal->share, LEAST_SHARE));
}

/* Until there is a fair point, what runs only once is free. */
static void construct(turn *t)
{
    for (int h;
         gap(t->search) > POOR_GAP && !rbc_search_halted(t->search) && (h = choose(t, true)) >= 0;)
        run(t, h);
}

/* It gets `least`, or its share of the proof's work as that shrinks with the gap; and more while it
 * gains. */
static void spend(turn *t, double least)
{
    rbc_search *search = t->search;
    rbc_primal *primal = t->primal;
    rbc_arena_mark mark = search->arena.at;
    primal->lns.votes =
        primal->is_advised ? rbc_advice_poll(search) : rbc_lp_votes(search, t->root);
    double spent = primal->overrun, extended = 0, allowed;
    for (;;) {
        double share = rbc_max(least, share_for_gap(search, primal) * (double)t->proof_work);
        allowed = rbc_max(share, extended);
        int h = spent < allowed && !rbc_search_halted(search) ? choose(t, false) : -1;
        if (h < 0)
            break;
        int64_t before = search->work;
        bool gained = run(t, h);
        spent += (double)(search->work - before);
        if (gained)
            extended = spent + EXTENSION * (spent + share);
    }
    primal->overrun = rbc_max(spent - allowed, 0);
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
    rbc_lns_start(&primal->lns, problem, search->task->seed);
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

void rbc_primal_run(rbc_search *search, rbc_primal *primal, const rbc_node *root, int64_t work)
{
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_HEURISTICS);
    search->work_limit = INT64_MAX;
    if (primal->turns == 0)
        forget(search, DEMAND_MEMORY);
    if (has_advice(search) && !primal->is_advised)
        take_advice(search, primal);
    turn t = {search, primal, rbc_box_of(root, false), root, .proof_work = work};
    construct(&t);
    spend(&t, 0);
    bool gained = search->found && search->best_cost != primal->cost;
    primal->share = gained ? GAINING_SHARE : primal->share / 2;
    if (gained) {
        primal->cost = search->best_cost;
        primal->last_gain = search->work;
    }
    primal->turns++;
    rbc_search_leave(search, outer);
}

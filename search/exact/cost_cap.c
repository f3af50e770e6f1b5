#include "search/exact/cost_cap.h"

#include "search/enumerate/dual_cache_search.h"
#include "search/exact/decomposition.h"
#include "search/exact/root_node.h"
#include "search/heuristics/precedent_fixing.h"
#include "search/rational/rational_search.h"

#define FIRST_MARGIN 1e-4        /* of the LP's cost, until there is a usual one */
#define LAST_STRIDE 1.3          /* this near to the best point's margin, a round takes it all */
#define WIDEST_FIRST_MARGIN 0.15 /* of the LP's cost: wider ones come from larger demands */
#define GRACE 0.3                /* of the work */
#define USELESS_MARGIN 4         /* times the LP's cost: such a cap fixes nothing */

enum {
    TURN_SHARE = 4,         /* the proof's next turn is one part in this many of the work so far */
    LONG_SEARCH = 50000000, /* that earns the lattice search on a presolved problem */
    PARTS_TRIAL = 4,        /* turns */
    PARTS_PATIENCE = 4,
    MOST_FAILURES = 3 /* of the last round, by setting boxes aside */
};

typedef struct {
    rbc_search *search;
    rbc_root_node root;
    rbc_dual_cache *dual_cache; /* NULL unless it is the root's, and still affordable */
    rbc_primal *primal;
    int64_t next_parts; /* the work at which to look for parts again */
    int64_t assisted;   /* the work when the proof last took over again */
} cap_search;

static bool enumerate(cap_search *s)
{
    rbc_search *search = s->search;
    int64_t work_limit = search->work_limit;
    search->work_limit = (int64_t)search->tuning.parameters[RBC_ENUMERATION_WORK] *
                         (s->dual_cache->learns ? RBC_LEARNING_SLOWDOWN : 1);
    bool proved = rbc_dual_cache_search(search, s->dual_cache, &s->root.node);
    search->work_limit = work_limit;
    return proved;
}

/* Searches the root under `cap`, and records what that proves. */
static bool search_round(cap_search *s, rbc_wide cap, bool with_presolve)
{
    rbc_search *search = s->search;
    rbc_search_cap(search, cap);
    rbc_search_count(search, RBC_COST_CAPS, 1);
    rbc_arena_mark mark = search->arena.at;
    rbc_node view;
    bool proved = s->dual_cache ? enumerate(s)
                                : rbc_node_view(search, &s->root.node, &view) &&
                                      rbc_root_node_search_view(search, &view, with_presolve);
    rbc_arena_release(&search->arena, mark);
    if (proved)
        rbc_search_exclude(search, search->cutoff);
    return proved;
}

/* Where the LP's bound is usually reached, the whole task is to find a point that reaches it, and
 * that is quickest among the few components that similar demands used. */
static void try_precedents(cap_search *s)
{
    rbc_search *search = s->search;
    if (!search->task->advice.precedents || !rbc_tuning_expects_no_gap(&search->tuning))
        return;
    rbc_search_cap(search, rbc_whole_below(ceil(s->root.cost * (1 - 1e-9))));
    search->work_limit = search->work + (int64_t)search->tuning.usual.work;
    rbc_arena_mark mark = search->arena.at;
    rbc_node view;
    if (rbc_node_view(search, &s->root.node, &view) && rbc_precedents_narrow(search, &view))
        rbc_root_node_search_view(search, &view, false);
    rbc_arena_release(&search->arena, mark);
    search->work_limit = INT64_MAX;
}

static rbc_wide generous_cap(const cap_search *s)
{
    return rbc_whole_below(2 * (rbc_wide_to_double(s->search->bound) +
                                rbc_problem_highest_price(s->root.node.problem)));
}

/* Where supplies are tight, only a search that backtracks finds a point. */
static void find_first(cap_search *s, int64_t effort)
{
    rbc_search *search = s->search;
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_HEURISTICS);
    search->work_limit = search->work + effort;
    search->until_found = true;
    search_round(s, generous_cap(s), true);
    search->until_found = false;
    rbc_search_leave(search, outer);
}

static void try_lattice(cap_search *s, int64_t effort)
{
    rbc_search *search = s->search;
    const rbc_problem *problem = s->root.node.problem;
    if (!rbc_search_may(search, RBC_USE_LATTICE))
        return;
    search->work_limit = search->work + effort;
    if (rbc_suits_lattice(search, search->program.columns))
        rbc_rational_search(search, NULL);
    else if (rbc_suits_lattice(search, problem->columns) && search->work > LONG_SEARCH)
        rbc_rational_search(search, problem);
}

/* The root's box shrinks as points are found, so it may come apart later. */
static void try_parts(cap_search *s, int64_t turn)
{
    rbc_search *search = s->search;
    if (search->work < s->next_parts || search->stopped)
        return;
    rbc_search_root_parts(search, &s->root.node, PARTS_TRIAL * turn);
    s->next_parts = PARTS_PATIENCE * search->work;
}

/* Rounds that fail find no point, so a long search takes turns with methods that do, and with the
 * lattice search, which is far better on some small problems. */
static void assist(void *context)
{
    cap_search *s = context;
    rbc_search *search = s->search;
    rbc_wide cutoff = search->cutoff;
    int64_t work_limit = search->work_limit;
    int64_t turn = search->work - s->assisted;
    search->next_assist = INT64_MAX;
    rbc_primal_run(search, s->primal, &s->root.node, turn);
    if (!search->found && rbc_search_may(search, RBC_USE_BACKTRACKING))
        find_first(s, 2 * turn);
    rbc_root_node_record_bound(&s->root);
    try_parts(s, turn);
    try_lattice(s, turn);
    rbc_search_cap(search, cutoff);
    search->work_limit = work_limit;
    s->assisted = search->work;
    search->next_assist = search->work + 1 + search->work / TURN_SHARE;
}

/* The next cap, from a margin above the LP. It is none at all where caps have stopped helping. */
static rbc_wide cap_for(const cap_search *s, double *margin)
{
    const rbc_search *search = s->search;
    double base = s->root.cost;
    *margin = rbc_max(*margin, rbc_wide_to_double(search->bound) - base);
    if (!rbc_search_may(search, RBC_USE_COST_CAPS) ||
        *margin > USELESS_MARGIN * (base + rbc_problem_highest_price(s->root.node.problem)) ||
        base + *margin * LAST_STRIDE > rbc_wide_to_double(search->wanted))
        return RBC_NO_BUDGET;
    rbc_wide cap = rbc_whole_below(base + *margin);
    return cap > search->bound ? cap : search->bound;
}

/* Where any point will do, a cap only serves to keep the counts finite. */
static void find_any(cap_search *s)
{
    enum { PRESOLVES = 8 };
    rbc_search *search = s->search;
    rbc_root_node_strengthen(&s->root, PRESOLVES * rbc_root_node_price(&s->root));
    if (!rbc_search_halted(search) && !rbc_root_node_is_bounded(&s->root))
        search_round(s, generous_cap(s), true);
    if (!rbc_search_halted(search))
        search_round(s, RBC_NO_BUDGET, false);
}

/* A round that was a small share of the work so far is followed by a longer stride. */
static double growth(const rbc_search *search, int64_t round_work)
{
    const double least_share = 0.05, power = -0.2; /* so at most 1.8 times the usual growth */
    double share = (double)(round_work + 1) / (double)(search->work + 1);
    return search->tuning.parameters[RBC_GROWTH] * pow(rbc_max(share, least_share), power);
}

static double cost_of_rounding_up(const rbc_node *node)
{
    double cost = 0;
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= 0)
            cost += node->problem->price[node->basic[i]] *
                    (ceil(node->value[i] - RBC_INTEGRALITY) - node->value[i]);
    return cost;
}

/* Searches under the next cap, and widens the margin unless the round has to be done again in
 * another way. Returns false if doubles have failed where no higher cap is left. */
static bool next_round(cap_search *s, double *margin)
{
    rbc_search *search = s->search;
    rbc_wide cap = cap_for(s, margin);
    int64_t before = search->work;
    double until = s->dual_cache ? INFINITY : rbc_root_node_until_strengthening(&s->root);
    /* A round that is broken off is lost, so it gets some time to end. */
    if (s->root.effort == 0)
        until += GRACE * ((double)before + until);
    search->work_limit = until < 0x1p60 ? before + (int64_t)rbc_max(until, 0) : INT64_MAX;
    search->set_aside = 0;
    bool proved = search_round(s, cap, false);
    bool interrupted = !proved && (search->work >= search->work_limit || s->dual_cache);
    search->work_limit = INT64_MAX;
    if (interrupted)
        s->dual_cache = NULL;
    else
        *margin = rbc_max(*margin * growth(search, search->work - before), 1);
    return proved || interrupted || cap < search->wanted;
}

static void deepen(cap_search *s, rbc_dual_cache *dual_cache)
{
    rbc_search *search = s->search;
    double rounding = cost_of_rounding_up(&s->root.node);
    if (!dual_cache)
        rbc_root_node_strengthen_if_earned(&s->root);
    if (!rbc_search_halted(search))
        try_precedents(s);
    s->dual_cache = dual_cache;
    double first_cost = s->root.cost;
    double margin = search->tuning.usual.margin > 0
                        ? rbc_tuning_first_margin(&search->tuning, rounding)
                        : FIRST_MARGIN * first_cost;
    margin = rbc_min(margin, WIDEST_FIRST_MARGIN * first_cost + 1);
    for (int failures = 0; !rbc_search_halted(search);) {
        if (search->work >= search->next_assist)
            assist(s);
        else if (!next_round(s, &margin) && (search->set_aside == 0 || ++failures == MOST_FAILURES))
            break;
        double cost = s->root.cost;
        if (!search->stopped && !s->dual_cache)
            rbc_root_node_strengthen_if_earned(&s->root);
        margin = rbc_max(margin - (s->root.cost - cost), margin / 4); /* the cap stays, if it can */
    }
    if (search->found)
        rbc_root_node_remember(&s->root, first_cost, rounding);
}

void rbc_cost_cap_search(rbc_search *search, const rbc_problem *problem, rbc_primal *primal,
                         rbc_reuse reuse)
{
    cap_search s = {.search = search, .primal = primal};
    if (rbc_root_node_start(&s.root, search, problem, reuse.warm, reuse.dual_cache != NULL) !=
        RBC_BOX_OPEN)
        return;
    search->assist = assist;
    search->assist_context = &s;
    s.assisted = primal->is_advised ? search->work : 0;
    search->next_assist = s.assisted + search->thresholds.heuristics;
    if (search->task->gap >= 1)
        find_any(&s);
    else
        deepen(&s, s.root.node.problem == problem ? reuse.dual_cache : NULL);
    search->next_assist = INT64_MAX;
    search->assist_context = NULL;
}

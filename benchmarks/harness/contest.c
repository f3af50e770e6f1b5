#include "benchmarks/harness/contest.h"

#include "benchmarks/harness/baseline.h"
#include "benchmarks/harness/implied_whole.h"
#include "benchmarks/harness/record.h"
#include "benchmarks/harness/support.h"
#include "benchmarks/peers/peer.h"
#include "engine/api/solver.h"
#include "rbc/model/configuration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_RELAXED = 25 }; /* one column in this many; fewer are not worth a second run */

static const peer *const peers[] = {&glpk_peer,
                                    &glpk_pseudocost_peer,
                                    &glpk_cuts_peer,
#ifdef HAVE_CBC
                                    &cbc_peer,
#endif
#ifdef HAVE_HIGHS
                                    &highs_peer,
#endif
#ifdef HAVE_SCIP
                                    &scip_peer,
#endif
#ifdef HAVE_SCIP_EXACT
                                    &scip_exact_peer,
#endif
                                    NULL};

contest contest_start(const plan *p, const workload *load)
{
    contest c = {p, load, .demands = p->demands < load->count ? p->demands : load->count};
    rbc_error err;
    c.poser = contest_solver(&c);
    require(rbc_solver_prepare(c.poser, &err), &err);
    return c;
}

entrant *contest_enter(contest *c, const char *name, bool ours)
{
    if (c->count == MOST_ENTRANTS)
        die("too many solvers");
    c->entrants[c->count] = (entrant){name, ours, allocate(c->demands, sizeof(attempt))};
    return &c->entrants[c->count++];
}

static const rbc_model *pose(const contest *c, int demand)
{
    rbc_error err;
    require(rbc_pose(&c->poser->posed, c->load->demands[demand], &err), &err);
    return c->poser->posed.model;
}

/* Doubles cannot be recounted, so the whole counts get the cheapest amounts that go with them. */
static bool complete_amounts(rbc_posed *posed, const int64_t *counts, rbc_wide *cost)
{
    RBC_LOCAL_ARENA(arena);
    rbc_error err;
    rbc_editor copy;
    require(rbc_editor_copy(&copy, &arena, posed->model, (rbc_added_rows){0}, &err), &err);
    for (int32_t j = 0; j < copy.model.components; j++)
        if (!copy.model.divisible[j])
            copy.min[j] = copy.max[j] = counts[j];
    rbc_task task = rbc_posed_task(posed);
    rbc_answer answer = {.counts = copy.counts};
    require(rbc_search_once(RBC_METHOD_EXACT, &copy.model, &task, &answer, &err), &err);
    *cost = answer.cost;
    return answer.outcome == RBC_OPTIMAL;
}

void contest_recount(const contest *c, attempt *a, int demand, const int64_t *counts)
{
    const rbc_model *model = pose(c, demand);
    rbc_wide *net = allocate(model->resources, sizeof *net);
    if (has_cost(*a) &&
        (model->divisible ? !complete_amounts(&c->poser->posed, counts, &a->cost)
                          : rbc_recount(model, c->poser->posed.need, counts, net, &a->cost).kind !=
                                RBC_FAULT_NONE))
        *a = (attempt){.outcome = RBC_UNKNOWN, .seconds = a->seconds, .invalid = true};
    free(net);
}

static rbc_linear *linear_for(const contest *c, int demand, bool relaxed)
{
    rbc_error err;
    rbc_linear *linear;
    require(
        rbc_linear_create(pose(c, demand), c->poser->posed.need, RBC_NO_CAP, &linear, NULL, &err),
        &err);
    if (relaxed)
        relax_implied_whole(linear);
    /* rbc's fine unit for fractional costs would only give a peer needlessly large numbers. */
    rbc_wide factor = 0;
    for (int32_t j = 0; c->plan->divisible > 0 && j < linear->column_count; j++)
        factor = rbc_wide_gcd(linear->columns[j].cost, factor);
    for (int32_t j = 0; factor > 1 && j < linear->column_count; j++)
        linear->columns[j].cost /= factor;
    return linear;
}

static bool same_matrix(const rbc_linear *a, const rbc_linear *b)
{
    bool same = a->column_count == b->column_count && a->row_count == b->row_count &&
                a->entry_count == b->entry_count;
    for (int32_t j = 0; same && j < a->column_count; j++)
        same = a->columns[j].cost == b->columns[j].cost;
    for (int32_t i = 0; same && i < a->row_count; i++)
        same = a->rows[i].end == b->rows[i].end;
    for (size_t e = 0; same && e < a->entry_count; e++)
        same = a->entries[e].column == b->entries[e].column &&
               a->entries[e].coefficient == b->entries[e].coefficient;
    return same;
}

/* With rules, the tightest linear form depends on the demand. Loading it anew is not timed. */
static void run_form(const contest *c, const peer *p, bool relaxed, const entrant *e)
{
    int32_t components = c->load->catalog->model.components;
    int64_t *counts = allocate(components, sizeof *counts);
    rbc_linear *linear = linear_for(c, 0, relaxed);
    void *solver = p->load(linear);
    for (int d = 0; d < c->demands; d++) {
        rbc_linear *previous = linear;
        linear = linear_for(c, d, relaxed);
        if (!same_matrix(previous, linear)) {
            p->destroy(solver);
            solver = p->load(linear);
        }
        rbc_linear_destroy(previous);
        p->set_bounds(solver, linear);
        stopwatch watch = stopwatch_start(c->plan->cpu, c->plan->limit);
        e->attempts[d].outcome = p->solve(solver, &watch, components, counts);
        e->attempts[d].seconds = stopwatch_read(&watch);
        contest_recount(c, &e->attempts[d], d, counts);
    }
    p->destroy(solver);
    rbc_linear_destroy(linear);
    free(counts);
}

/* Where some columns are whole anyway, a peer also runs with those as continuous. The faster of the
 * two runs counts. */
static void run_peer(contest *c, const peer *p)
{
    entrant *e = contest_enter(c, p->name, false);
    run_form(c, p, false, e);
    rbc_linear *linear = linear_for(c, 0, false);
    if (relax_implied_whole(linear) * LEAST_RELAXED > linear->column_count) {
        entrant relaxed = {.attempts = allocate(c->demands, sizeof(attempt))};
        run_form(c, p, true, &relaxed);
        if (typical_seconds(c, &relaxed) < typical_seconds(c, e))
            memcpy(e->attempts, relaxed.attempts, sizeof(attempt) * c->demands);
        free(relaxed.attempts);
    }
    rbc_linear_destroy(linear);
}

bool contest_out_of_cpu(void *watch, const rbc_progress *progress)
{
    (void)progress;
    return stopwatch_out_of_cpu(watch);
}

const char *contest_time_limit(const contest *c)
{
    stopwatch watch = stopwatch_start(c->plan->cpu, c->plan->limit);
    return format_text("%f", stopwatch_wall_limit(&watch));
}

/* One list serves several catalogues, so a pattern that matches nothing here is passed over. */
static void set_patterns(rbc_solver *solver, const char *option, const char *list)
{
    for (size_t length; list && *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        rbc_solver_set(solver, option, format_text("%.*s", (int)length, list), NULL);
    }
}

rbc_solver *contest_solver(const contest *c)
{
    rbc_error err;
    rbc_solver *solver;
    require(rbc_solver_new(c->load->catalog, &solver, &err), &err);
    require(rbc_solver_set(solver, "time-limit", contest_time_limit(c), &err), &err);
    set_patterns(solver, "idle", c->plan->idle);
    set_patterns(solver, "fixed", c->plan->fixed);
    int every = c->plan->divisible;
    for (int32_t j = every - 1; every > 0 && j < c->load->catalog->model.components; j += every)
        require(rbc_solver_set(solver, "divisible", c->load->catalog->component_names[j], &err),
                &err);
    return solver;
}

void contest_attempt_all(const contest *c, rbc_solver *solver, attempt *attempts)
{
    rbc_error err;
    stopwatch watch;
    rbc_solver_on_progress(solver, c->plan->cpu ? contest_out_of_cpu : NULL, &watch);
    require(rbc_solver_prepare(solver, &err), &err);
    size_t components = rbc_component_count(c->load->catalog);
    int64_t *counts = allocate(components, sizeof *counts);
    for (int d = 0; d < c->demands; d++) {
        rbc_result *result;
        watch = stopwatch_start(c->plan->cpu, c->plan->limit);
        require(rbc_solve(solver, c->load->demands[d], &result, &err), &err);
        attempts[d] = (attempt){.seconds = stopwatch_read(&watch)};
        attempts[d].outcome = rbc_result_outcome(result);
        for (size_t j = 0; j < components; j++)
            counts[j] = rbc_result_count(result, j);
        rbc_result_free(result);
        contest_recount(c, &attempts[d], d, counts);
    }
    free(counts);
    rbc_solver_on_progress(solver, NULL, NULL);
}

void contest_run_rbc(contest *c)
{
    rbc_solver *solver = contest_solver(c);
    contest_attempt_all(c, solver, contest_enter(c, "rbc", true)->attempts);
    rbc_solver_free(solver);
}

static void judge_demand(contest *c, int d)
{
    const entrant *best = NULL;
    for (const entrant *e = c->entrants; e < c->entrants + c->count; e++)
        if (has_cost(e->attempts[d]) && (!best || e->attempts[d].cost < best->attempts[d].cost))
            best = e;
    for (entrant *e = c->entrants; e < c->entrants + c->count; e++) {
        attempt *a = &e->attempts[d];
        a->beaten = best && is_proved(*a) && (!has_cost(*a) || a->cost > best->attempts[d].cost);
        const char *place = c->load->demands[d]->name;
        if (a->invalid)
            fprintf(stderr, "! %s %s: %s's configuration fails the recount\n", c->load->name, place,
                    e->name);
        if (a->beaten)
            fprintf(stderr, "! %s %s: %s claims a proof, but %s found a cheaper configuration\n",
                    c->load->name, place, e->name, best->name);
        if (e->ours && (a->invalid || a->beaten))
            die("rbc is wrong");
    }
}

void contest_judge(contest *c)
{
    for (int d = 0; d < c->demands; d++)
        judge_demand(c, d);
    if (c->plan->each)
        print_attempts(c);
    if (c->plan->record)
        record_attempts(c);
}

/* So that a table's columns do not depend on the order of a record. */
static int ours_first_then_by_name(const void *left, const void *right)
{
    const entrant *a = left, *b = right;
    return a->ours != b->ours ? b->ours - a->ours : strcmp(a->name, b->name);
}

contest contest_hold(const plan *p, const workload *load)
{
    contest c = contest_start(p, load);
    if (is_listed(p->solvers, "rbc"))
        contest_run_rbc(&c);
    if (p->baseline)
        run_baseline(&c);
    for (const peer *const *other = peers; *other; other++)
        if (is_listed(p->solvers, (*other)->name))
            run_peer(&c, *other);
    if (p->replay)
        replay_attempts(&c);
    if (c.count == 0)
        die("none of '%s' is installed", p->solvers);
    qsort(c.entrants, c.count, sizeof *c.entrants, ours_first_then_by_name);
    contest_judge(&c);
    return c;
}

void contest_free(contest *c)
{
    rbc_solver_free(c->poser);
    for (int k = 0; k < c->count; k++)
        free(c->entrants[k].attempts);
}

double counted_seconds(const contest *c, attempt a)
{
    /* A peer that stopped with a wrong answer gets its time all the same. */
    bool finished = is_proved(a) || a.beaten || a.invalid;
    return finished ? fmin(a.seconds, c->plan->limit) : c->plan->limit;
}

double typical_seconds(const contest *c, const entrant *e)
{
    rbc_mean seconds = {0};
    for (int d = 0; d < c->demands; d++)
        add_logarithm(&seconds, counted_seconds(c, e->attempts[d]));
    return geometric_mean(&seconds);
}

int proved_count(const contest *c, const entrant *e)
{
    int count = 0;
    for (int d = 0; d < c->demands; d++)
        count += is_proved(e->attempts[d]) && e->attempts[d].seconds <= c->plan->limit;
    return count;
}

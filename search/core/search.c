#include "search/core/search.h"

#include "rbc/model/configuration.h"
#include "rbc/model/levels.h"

#include <assert.h>
#include <string.h>

enum { WORK_BETWEEN_POLLS = 100000 }; /* reading the clock then costs under 0.1% */

rbc_status rbc_search_init(rbc_search *search, const rbc_model *model, rbc_error *err)
{
    return rbc_search_init_variant(search, model, (rbc_variant){0}, err);
}

rbc_status rbc_search_init_variant(rbc_search *search, const rbc_model *model, rbc_variant variant,
                                   rbc_error *err)
{
    if (model->divisible) /* these rely on whole costs */
        variant.disabled |=
            1U << RBC_USE_THROUGHPUTS | 1U << RBC_USE_PROJECTION | 1U << RBC_USE_PARTS;
    *search = (rbc_search){.thresholds = rbc_default_thresholds, .disabled = variant.disabled};
    rbc_program *program = &search->program;
    rbc_status status = rbc_program_compile(model, variant, program, err);
    if (status != RBC_OK)
        return status;
    if (program->has_divisible)
        mpq_init(search->best_exact_cost);
    search->tuning.pseudocosts =
        RBC_TAKE(&program->memory, rbc_pseudocost, rbc_program_slots(program));
    search->best = RBC_TAKE_ZEROS(&program->memory, int64_t, rbc_program_slots(program));
    search->point = RBC_TAKE(&program->memory, int64_t, rbc_program_slots(program));
    search->walker = RBC_TAKE_ZEROS(&program->memory, int64_t, rbc_program_slots(program));
    search->net = RBC_TAKE(&program->memory, rbc_wide, program->rows);
    if (program->memory.failed) {
        rbc_search_clear(search);
        return rbc_no_memory(err);
    }
    rbc_tuning_start(&search->tuning, model, rbc_program_slots(program));
    return RBC_OK;
}

void rbc_search_clear(rbc_search *search)
{
    if (search->program.has_divisible)
        mpq_clear(search->best_exact_cost);
    search->program.has_divisible = false;
    rbc_program_clear(&search->program);
    rbc_arena_clear(&search->best_memory);
    rbc_arena_clear(&search->arena);
    rbc_arena_clear(&search->scratch);
}

void rbc_search_reset(rbc_search *search, const rbc_task *task, rbc_error *err)
{
    rbc_arena_release(&search->arena, (rbc_arena_mark){0});
    search->arena.failed = search->scratch.failed = search->best_memory.failed = false;
    search->task = task;
    search->err = err;
    search->status = RBC_OK;
    search->stopped = search->found = false;
    search->wanted = search->cutoff = task->budget;
    search->bound = 0;
    search->debug_solution = NULL;
    search->poll_team = NULL;
    search->uncountable_cost = RBC_NO_BUDGET;
    search->obstacle = "floating point cannot decide a part of it";
    search->set_aside = 0;
    search->steps = search->work = search->levels_time = search->unsettled_work = 0;
    search->work_limit = search->next_assist = INT64_MAX;
    search->next_poll = WORK_BETWEEN_POLLS;
    search->statistics = (rbc_statistics){0};
    search->phase = RBC_PHASE_SEARCH;
    search->phase_began = task->statistics ? rbc_now() : 0;
}

#ifndef NDEBUG
/* Counts say nothing of levels, so a program with those goes without. */
static void take_debug_solution(rbc_search *search)
{
    const rbc_program *program = &search->program;
    if (!search->task->debug_solution || program->levels > 0)
        return;
    int64_t *point = RBC_TAKE_ZEROS(&search->arena, int64_t, rbc_program_slots(program) + 1);
    if (!point)
        return;
    rbc_program_values(program, search->task->debug_solution, point);
    if (rbc_program_judge(program, point, search->net, &search->debug_cost) == RBC_POINT_VALID)
        search->debug_solution = point;
}
#endif

void rbc_search_begin(rbc_search *search, const rbc_task *task, rbc_error *err)
{
    rbc_program *program = &search->program;
    rbc_search_reset(search, task, err);
    for (int32_t i = 0; i < program->model->resources; i++)
        program->need[i] = task->need[i];
    for (int32_t i = 0; i < program->model->resources && program->kinds_row >= 0; i++)
        program->need[program->kinds_row + 1 + i] = task->need[i] > 0;
#ifndef NDEBUG
    take_debug_solution(search);
#endif
    rbc_search_exclude(search, program->contradictory ? RBC_NO_BUDGET : -1);
    if (task->advice.start && !search->stopped)
        rbc_search_offer_counts(search, task->advice.start);
}

static void want_at_most(rbc_search *search, rbc_wide cost)
{
    if (search->wanted > cost)
        search->wanted = cost;
    if (search->cutoff > search->wanted)
        search->cutoff = search->wanted;
    search->stopped |= search->bound > search->wanted;
}

void rbc_search_keep(rbc_search *search, const int64_t *point, rbc_wide cost)
{
    bool is_rounded = search->program.has_divisible && cost > 0;
    if (cost > search->task->budget || (search->found && cost >= search->best_cost + is_rounded))
        return;
    assert(cost >= search->bound);
    memcpy(search->best, point, sizeof *search->best * search->program.columns);
    rbc_search_count(search, RBC_INCUMBENTS, 1);
    search->found = true;
    if (search->until_found)
        search->work_limit = search->work;
    search->best_cost = cost;
    double gap = search->task->gap;
    want_at_most(search, rbc_highest_wanted(cost, gap) + (is_rounded && gap < 1));
}

void rbc_search_note_uncountable(rbc_search *search, rbc_wide cost)
{
    if (search->is_helper) {
        rbc_search_overflow(search); /* which leaves the job to its owner */
    } else if (cost < search->uncountable_cost) {
        search->uncountable_cost = cost;
        want_at_most(search, cost);
    }
}

/* The levels of the answer are found once more to report them, so time is left for that. */
static rbc_limits search_limits(const rbc_search *search)
{
    rbc_limits limits = search->task->limits;
    if (limits.deadline != RBC_NEVER)
        limits.deadline -= search->levels_time;
    return limits;
}

static rbc_point_verdict judge_levels(rbc_search *search)
{
    const rbc_program *program = &search->program;
    rbc_arena_mark mark = search->arena.at;
    int64_t *counts = RBC_TAKE(&search->arena, int64_t, program->model->components);
    rbc_limits limits = search_limits(search);
    rbc_level_question question = {program->model, program->need, counts, RBC_ANY_LEVELS,
                                   .limits = &limits};
    rbc_levels levels = {0};
    if (!counts)
        return RBC_POINT_INVALID;
    bool fits = rbc_program_counts(program, search->point, counts);
    int64_t began = rbc_now();
    rbc_level_outcome outcome = fits ? rbc_levels_solve(&levels, question) : RBC_LEVELS_NONE;
    if (outcome == RBC_LEVELS_FOUND)
        search->levels_time = rbc_now() - began;
    search->work += levels.work;
    rbc_levels_clear(&levels);
    rbc_arena_release(&search->arena, mark);
    search->stopped |= outcome != RBC_LEVELS_FOUND && outcome != RBC_LEVELS_NONE;
    if (search->status == RBC_OK)
        search->status = rbc_levels_status(outcome, search->err);
    if (!fits)
        return RBC_POINT_TOO_LARGE;
    return outcome == RBC_LEVELS_FOUND ? RBC_POINT_VALID : RBC_POINT_INVALID;
}

static bool is_halted(void *search)
{
    return rbc_search_halted(search);
}

rbc_simplex_account rbc_search_account(rbc_search *search, int64_t most_limbs)
{
    return (rbc_simplex_account){&search->work, is_halted, search, most_limbs};
}

static bool settle_point(rbc_search *search, bool is_guess)
{
    const rbc_program *program = &search->program;
    size_t whole_bytes = sizeof *search->point * program->component_columns;
    if (search->found && memcmp(search->point, search->best, whole_bytes) == 0)
        return true;
    rbc_arena_mark mark = search->arena.at;
    int64_t *lower = RBC_COPY(&search->arena, search->point, program->columns);
    int64_t *upper = RBC_COPY(&search->arena, search->point, program->columns);
    bool is_settled = !search->arena.failed && search->settle(search, lower, upper, is_guess);
    rbc_arena_release(&search->arena, mark);
    return is_settled;
}

static rbc_point_verdict judge_and_keep(rbc_search *search, bool is_guess)
{
    rbc_wide cost;
    rbc_point_verdict verdict =
        rbc_program_judge(&search->program, search->point, search->net, &cost);
    search->work += search->program.columns + 20 * search->program.rows;
    if (verdict == RBC_POINT_VALID && search->program.has_divisible)
        return settle_point(search, is_guess) ? RBC_POINT_VALID : RBC_POINT_INVALID;
    if (verdict == RBC_POINT_VALID && search->program.levels > 0)
        verdict =
            search->found && cost >= search->best_cost ? RBC_POINT_INVALID : judge_levels(search);
    if (verdict != RBC_POINT_VALID)
        return verdict;
    if (search->is_walking && cost <= search->cutoff) {
        memcpy(search->walker, search->point, sizeof *search->walker * search->program.columns);
        search->walker_cost = cost;
        search->cutoff = cost - 1;
    }
    rbc_search_keep(search, search->point, cost);
    return verdict;
}

bool rbc_search_offer(rbc_search *search)
{
    rbc_point_verdict verdict = judge_and_keep(search, false);
    if (verdict == RBC_POINT_TOO_LARGE)
        rbc_search_overflow(search);
    return verdict == RBC_POINT_VALID;
}

bool rbc_search_try(rbc_search *search)
{
    return judge_and_keep(search, true) == RBC_POINT_VALID;
}

bool rbc_search_offer_counts(rbc_search *search, const int64_t *counts)
{
    for (int32_t j = 0; j < search->program.model->components; j++)
        if (counts[j] < 0 || counts[j] > RBC_MAX_COUNT / 2) /* whole packs may double it */
            return false;
    rbc_program_values(&search->program, counts, search->point);
    return rbc_search_try(search);
}

void rbc_search_exclude(rbc_search *search, rbc_wide cost)
{
    assert(!search->debug_solution || cost < search->debug_cost);
    if (cost >= search->bound)
        search->bound = cost == RBC_NO_BUDGET ? cost : cost + 1;
    search->stopped |= cost >= search->wanted;
}

void rbc_search_overflow(rbc_search *search)
{
    search->stopped = true;
    search->status = rbc_fail(search->err, RBC_ERR_RANGE,
                              "the answer needs a count above 10^18 or a sum above 10^38");
}

/* Such a cost is above one less than what it is rounded up to. */
static rbc_wide reported_bound(const rbc_search *search)
{
    bool is_proved = search->found && search->bound > search->best_cost;
    return search->bound - (search->program.has_divisible && search->bound > 0 && !is_proved);
}

void rbc_search_poll(rbc_search *search)
{
    search->next_poll = search->work + WORK_BETWEEN_POLLS;
    if (search->poll_team)
        search->poll_team(search);
    if (search->task->bounds)
        *search->task->bounds =
            (rbc_cost_bounds){search->found, search->best_cost, reported_bound(search)};
    rbc_limits limits = search_limits(search);
    search->stopped |= rbc_limits_reached(&limits);
}

void rbc_search_charge_phase(rbc_search *search)
{
    int64_t now = rbc_now();
    search->statistics.nanoseconds[search->phase] += now - search->phase_began;
    search->phase_began = now;
}

/* The columns may split a count between owned and bought units in a dearer way than it need be. */
static rbc_wide cost_of_counts(const rbc_search *search, const int64_t *counts)
{
    const rbc_model *model = search->program.model;
    if (!model->rules)
        return search->best_cost;
    rbc_wide total = 0;
    for (int32_t j = 0; j < model->components; j++) {
        rbc_wide cost = 0;
        if (counts[j] > 0 && rbc_component_cost(model, j, counts[j], &cost) != RBC_FAULT_NONE)
            return search->best_cost;
        total += cost;
    }
    return total;
}

static bool only_uncountable_is_cheapest(const rbc_search *search)
{
    rbc_wide cost = search->uncountable_cost;
    return cost < RBC_NO_BUDGET && search->bound > cost &&
           (!search->found || search->best_cost > cost);
}

bool rbc_search_reopen_uncountable(rbc_search *search)
{
    if (!only_uncountable_is_cheapest(search) || search->status != RBC_OK)
        return false;
    search->bound = search->uncountable_cost;
    search->stopped = false;
    return true;
}

rbc_status rbc_search_end(rbc_search *search, rbc_answer *answer)
{
    assert(!search->team);
    if (only_uncountable_is_cheapest(search))
        rbc_search_overflow(search);
    if (search->bound > search->uncountable_cost)
        search->bound = search->uncountable_cost;
    if (search->task->statistics) {
        rbc_search_charge_phase(search);
        rbc_statistics_add(search->task->statistics, &search->statistics);
    }
    if (search->arena.failed)
        return rbc_no_memory(search->err);
    if (search->found && !rbc_program_counts(&search->program, search->best, answer->counts))
        rbc_search_overflow(search);
    if (search->status != RBC_OK)
        return search->status;
    assert(search->bound >= 0);
    answer->steps = search->steps;
    answer->bound = reported_bound(search);
    answer->obstacle = rbc_search_may_step(search) ? search->obstacle : NULL;
    if (!search->found) {
        bool proved = search->bound > search->task->budget || search->bound == RBC_NO_BUDGET;
        answer->outcome = proved ? RBC_INFEASIBLE : RBC_UNKNOWN;
        return RBC_OK;
    }
    answer->cost =
        search->program.has_divisible ? search->best_cost : cost_of_counts(search, answer->counts);
    if (search->program.has_divisible) {
        answer->amounts = search->best_amounts;
        answer->exact_cost = rbc_mpq_text(&search->arena, search->best_exact_cost);
        if (!answer->exact_cost)
            return rbc_no_memory(search->err);
    }
    if (answer->bound > answer->cost)
        answer->bound = answer->cost;
    answer->outcome = answer->bound == answer->cost ? RBC_OPTIMAL : RBC_FEASIBLE;
    return RBC_OK;
}

/* Each conflict is rebuilt as a problem of its own. A configuration counts only if the plain
 * recount accepts it, and an absence only if enumeration finds nothing either. */
#include "engine/api/solver.h"
#include "engine/questions/conflict.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/suite.h"
#include "tests/support/what_if.h"

#include <stdlib.h>

enum { BLOCKS = 4 };

/* The count of units and the upper limits are its last resources. */
struct part {
    small_problem problem;
    rbc_wide budget;
    bool found;
};

static void add_condition(const what_if *posed, const rbc_condition *condition, struct part *part)
{
    const small_problem *whole = &posed->problem;
    small_problem *p = &part->problem;
    int32_t subject = condition->subject, other = condition->other;
    switch (condition->kind) {
    case RBC_CONDITION_BLEND:
        ck_abort_msg("these problems have no ratios or shares");
    case RBC_CONDITION_BUDGET:
        part->budget = posed->budget;
        break;
    case RBC_CONDITION_KINDS:
        p->model.max_kinds = whole->model.max_kinds;
        break;
    case RBC_CONDITION_LIMIT:
        p->need[subject] = -posed->at_most[other];
        for (int j = 0; j < p->model.components; j++)
            p->amounts[j][subject] = -whole->amounts[j][other];
        break;
    case RBC_CONDITION_PACK:
        p->rules[subject].pack = whole->rules[subject].pack;
        break;
    case RBC_CONDITION_MIN_ORDER:
        p->rules[subject].min_order = whole->rules[subject].min_order;
        break;
    case RBC_CONDITION_REQUIRES:
        p->required[subject][p->rules[subject].required_count++] = other;
        break;
    case RBC_CONDITION_EXCLUDES:
        p->excluded[subject][p->rules[subject].excluded_count++] = other;
        p->excluded[other][p->rules[other].excluded_count++] = subject;
        break;
    case RBC_CONDITION_MIN:
        p->min[subject] = whole->min[subject];
        break;
    case RBC_CONDITION_MAX:
        p->max[subject] = posed->stated_max[subject];
        break;
    case RBC_CONDITION_PATTERN:
        p->max[posed->solver->settings.what_if.exclude.items[subject][1] - '0'] = 0;
        break;
    case RBC_CONDITION_COUNT:
    case RBC_CONDITION_NEED:
        p->need[subject] =
            subject < whole->model.resources ? whole->need[subject] : -posed->max_count;
        for (int j = 0; j < p->model.components; j++)
            p->amounts[j][subject] =
                subject < whole->model.resources ? whole->amounts[j][subject] : -1;
        break;
    }
}

static void rebuild(const what_if *posed, const rbc_conflict *conflict, bool all,
                    const rbc_condition *without, struct part *part)
{
    const small_problem *whole = &posed->problem;
    small_problem *p = &part->problem;
    start_problem(p, whole->model.components, 2 * whole->model.resources + 1);
    part->budget = RBC_NO_BUDGET;
    for (int j = 0; j < p->model.components; j++) {
        p->price[j] = whole->price[j];
        p->rules[j].setup = whole->rules[j].setup;
        p->rules[j].owned = whole->rules[j].owned;
        p->rules[j].break_count = whole->rules[j].break_count;
        p->rules[j].breaks = whole->breaks[j];
        p->box[j] = whole->box[j] + (p->model.components < 5 ? 3 : 1);
    }
    for (size_t k = 0; k < conflict->count; k++)
        if ((all || conflict->conditions[k].kept) && &conflict->conditions[k] != without)
            add_condition(posed, &conflict->conditions[k], part);
    finish_problem(p);
}

static void note_point(void *context, const int64_t *counts, rbc_wide cost)
{
    (void)counts;
    struct part *part = context;
    part->found |= cost <= part->budget;
}

static bool can_hold(const what_if *posed, struct part *part)
{
    small_problem *p = &part->problem;
    int64_t counts[SMALL];
    rbc_answer answer = {.counts = counts};
    rbc_task task = task_for(p->need);
    task.budget = part->budget;
    task.gap = 1;
    expect(rbc_search_once(RBC_METHOD_EXACT, &p->model, &task, &answer, NULL) == RBC_OK);
    if (answer.outcome != RBC_INFEASIBLE) {
        rbc_wide cost = plain_cost(&p->model, p->need, counts);
        expect(cost != NO_CONFIGURATION && cost <= part->budget);
        return true;
    }
    part->found = false;
    enumerate(&p->model, p->need, p->box, note_point, part);
    expect(!part->found);
    return false;
}

/* Sets the condition to its nearest value, or to `stricter` steps short of that. */
static bool holds_near(const what_if *posed, const rbc_conflict *conflict,
                       const rbc_condition *condition, int stricter)
{
    static struct part part;
    const rbc_posed *scaled = &posed->solver->posed;
    rebuild(posed, conflict, condition->remedy == RBC_REMEDY_FULL, NULL, &part);
    rbc_number number = rbc_number_whole(condition->nearest);
    if (condition->kind == RBC_CONDITION_KINDS) {
        part.problem.model.max_kinds = (int64_t)condition->nearest - stricter;
    } else if (condition->kind == RBC_CONDITION_COUNT) {
        part.problem.need[condition->subject] = condition->nearest + stricter;
    } else if (condition->kind == RBC_CONDITION_BUDGET) {
        rbc_posed_cost(scaled, condition->nearest, &number);
        part.budget = (int64_t)(rbc_number_to_double(number) / PRICE_UNIT) - stricter;
    } else {
        bool is_limit = condition->kind == RBC_CONDITION_LIMIT;
        rbc_posed_amount(scaled, is_limit ? condition->other : condition->subject,
                         condition->nearest, &number);
        part.problem.need[condition->subject] =
            (int64_t)(rbc_number_to_double(number) / AMOUNT_UNIT) + stricter;
    }
    return can_hold(posed, &part);
}

static void judge_conflict(what_if *posed)
{
    static struct part part;
    rbc_solver *solver = posed->solver;
    rbc_task task = rbc_posed_task(&solver->posed);
    rbc_conflict conflict;
    expect(rbc_conflict_find(&solver->posed, &task, &conflict, NULL) == RBC_OK);
    rebuild(posed, &conflict, false, NULL, &part);
    expect(!can_hold(posed, &part));
    for (size_t k = 0; k < conflict.count; k++) {
        const rbc_condition *condition = &conflict.conditions[k];
        if (!condition->kept)
            continue;
        rebuild(posed, &conflict, false, condition, &part);
        expect(condition->essential && can_hold(posed, &part));
        if (condition->kind > RBC_CONDITION_LIMIT && condition->kind != RBC_CONDITION_NEED)
            continue;
        rebuild(posed, &conflict, true, condition, &part);
        expect(condition->remedy ==
               (can_hold(posed, &part) ? RBC_REMEDY_FULL : RBC_REMEDY_PARTIAL));
        expect(holds_near(posed, &conflict, condition, 0));
        expect(!holds_near(posed, &conflict, condition, 1));
    }
    free(conflict.conditions);
}

START_TEST(a_conflict_is_infeasible_and_minimal_and_its_remedies_are_the_nearest)
{
    static what_if problem, *posed = &problem;
    int conflicts = 0;
    for (int seed = _i; seed < seeds(4000); seed += BLOCKS) {
        pose_what_if(posed, seed, rules_for_seed(seed));
        set_option(posed, "reason", "true");
        rbc_result *result = solve_what_if(posed);
        if (rbc_result_outcome(result) == RBC_INFEASIBLE) {
            expect(rbc_result_reason(result) && *rbc_result_reason(result));
            judge_conflict(posed);
            conflicts++;
        }
        rbc_result_free(result);
        free_what_if(posed);
    }
    ck_assert_int_gt(conflicts, 300);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("conflict");
    TCase *cases = tcase_create("conflict");
    tcase_add_loop_test(
        cases, a_conflict_is_infeasible_and_minimal_and_its_remedies_are_the_nearest, 0, BLOCKS);
    suite_add_tcase(suite, cases);
    return suite;
}

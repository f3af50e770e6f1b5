/* The paths that only long searches and large problems take, on problems that are small enough for
 * a witness: the thresholds are lowered until they take them too. */
#include "rbc/base/random.h"
#include "search/exact/internal.h"
#include "search/guided/guided.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/mislead.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <signal.h>

enum { RING = 3000, COMPONENTS = 2 * RING };
enum { SPARSE_LP = 1, NO_COPIES = 2, TOTALS = 4, HEURISTICS = 8, THREADS = 16, ALL_PATHS = 31 };

static small_problem p;
static misleader liar;
static int64_t counts[COMPONENTS];
static rbc_statistics statistics;
static atomic_int spare_threads;

static rbc_exact *exact_on(const rbc_model *model, unsigned paths)
{
    rbc_exact *exact;
    ck_assert_int_eq(rbc_exact_create(model, &exact, NULL), RBC_OK);
    rbc_thresholds *thresholds = &exact->search.thresholds;
    thresholds->tableau_entries *= !(paths & SPARSE_LP);
    thresholds->copying_bytes *= !(paths & NO_COPIES);
    thresholds->totals *= !(paths & TOTALS);
    thresholds->heuristics *= !(paths & HEURISTICS);
    thresholds->threads = thresholds->supply_cuts = thresholds->parts = 0;
    return exact;
}

static rbc_answer solve_task(rbc_exact *exact, rbc_task task, unsigned paths)
{
    spare_threads = 2;
    task.spare_threads = paths & THREADS ? &spare_threads : NULL;
    task.statistics = &statistics;
    rbc_answer answer = {.counts = counts};
    ck_assert(rbc_exact_solve(exact, &task, &answer, NULL) == RBC_OK && spare_threads == 2);
    return answer;
}

static rbc_answer solve_model(const rbc_model *model, rbc_task task, unsigned paths)
{
    rbc_exact *exact = exact_on(model, paths);
    rbc_answer answer = solve_task(exact, task, paths);
    rbc_exact_destroy(exact);
    return answer;
}

static void expect_none(const char *flaw, int seed)
{
    ck_assert_msg(!flaw, "seed %d: %s%s", seed, flaw, describe_problem(&p));
}

START_TEST(every_mix_of_paths_agrees_with_enumeration)
{
    for (int seed = 0; seed < seeds(4000); seed++) {
        unsigned paths = (unsigned)seed / 2 % ALL_PATHS + 1;
        random_problem(&p, seed, seed % 2 ? rules_for_seed(seed / 2) : 0);
        rbc_wide optimum;
        rbc_task task = task_with_optimum(&p, &optimum);
        if (seed % 3 == 0)
            task.advice = mislead(&liar, &p.model, seed);
        rbc_answer answer = solve_model(&p.model, task, paths);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), seed);
        task.max_steps = seed % 7;
        answer = solve_model(&p.model, task, paths & ~THREADS);
        expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
        rbc_exact *exact = exact_on(&p.model, paths);
        ck_assert(rbc_guided_solve(exact, &task, &answer, NULL) == RBC_OK);
        expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
        rbc_exact_destroy(exact);
    }
    ck_assert(statistics.algorithms >> RBC_SPARSE_TREE & 1);
    ck_assert_int_gt(statistics.counts[RBC_NEIGHBOURHOOD_BOXES], 0);
}
END_TEST

START_TEST(no_mechanism_is_needed_for_a_proof)
{
    for (int seed = 0; seed < seeds(2000); seed++) {
        random_problem(&p, seed, seed % 2 ? rules_for_seed(seed / 2) : 0);
        rbc_wide optimum;
        rbc_task task = task_with_optimum(&p, &optimum);
        rbc_variant variant = {.disabled = (rbc_mechanisms)rbc_random_next(&(rbc_random){seed})};
        rbc_exact *exact;
        ck_assert_int_eq(rbc_exact_create_variant(&p.model, variant, &exact, NULL), RBC_OK);
        exact->search.thresholds.heuristics = 0;
        rbc_answer answer = solve_task(exact, task, 0);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), seed);
        rbc_exact_destroy(exact);
    }
}
END_TEST

/* A kept root that lies about one amount makes the search prune the optimum: 3 of component 0. */
START_TEST(a_wrong_prune_is_caught_by_the_debug_solution)
{
    start_problem(&p, 2, 1);
    p.price[0] = 10, p.amounts[0][0] = 7, p.max[0] = p.box[0] = 9;
    p.price[1] = 19, p.amounts[1][0] = 11, p.max[1] = p.box[1] = 9;
    p.need[0] = 21;
    finish_problem(&p);
    rbc_wide optimum;
    rbc_task task = task_with_optimum(&p, &optimum);
    rbc_exact *exact = exact_on(&p.model, 0);
    const rbc_problem *root;
    rbc_search_begin(&exact->search, &task, NULL);
    ck_assert(rbc_roots_get(&exact->roots, &exact->search, &root) == RBC_ROOT_READY);
    root->matrix[0] = 6;
    rbc_answer answer = solve_task(exact, task, 0); /* which aborts, unless in a release build */
    ck_assert_str_eq(untruth(&p.model, p.need, &answer, optimum), "the bound is false");
    rbc_exact_destroy(exact);
}
END_TEST

/* Many components at three prices, which cover four resources. */
enum { PATTERNS = 400, PIECES = 4, MOST_NEED = 11, STATES = 12 * 12 * 12 * 12 };

static struct {
    rbc_model model;
    int32_t start[PATTERNS + 1], resource[PATTERNS * PIECES];
    rbc_wide amount[PATTERNS * PIECES], price[PATTERNS];
    int64_t min[PATTERNS], max[PATTERNS];
    rbc_wide cheapest[STATES];
} cover;

/* Dynamic programming over what is still needed. */
static void solve_all_demands(void)
{
    for (int state = 1; state < STATES; state++) {
        cover.cheapest[state] = RBC_WIDE_MAX;
        for (int j = 0; j < cover.model.components; j++) {
            int rest = 0;
            for (int i = 0, weight = 1; i < PIECES; i++, weight *= MOST_NEED + 1) {
                int left =
                    state / weight % (MOST_NEED + 1) - (int)(cover.amount[j * PIECES + i] / 7);
                rest += left > 0 ? left * weight : 0;
            }
            if (rest < state && cover.cheapest[rest] + cover.price[j] < cover.cheapest[state])
                cover.cheapest[state] = cover.cheapest[rest] + cover.price[j];
        }
    }
}

/* The prices are multiples of 50, converted and rounded at that scale. Pieces come in sevens. */
static void make_cover(rbc_random *random, int components, double scale)
{
    for (int j = 0; j < components; j++) {
        int size = (int)rbc_random_between(random, 2, 4);
        cover.price[j] = (rbc_wide)(50 * (size + 1) * scale + 0.5);
        cover.max[j] = RBC_UNLIMITED;
        cover.start[j + 1] = (j + 1) * PIECES;
        for (int i = 0; i < PIECES; i++) {
            cover.resource[j * PIECES + i] = i;
            cover.amount[j * PIECES + i] = 0;
        }
        for (int room = 4 * size, i;
             room > (i = (int)rbc_random_between(random, 0, PIECES - 1)) + 1; room -= i + 2)
            cover.amount[j * PIECES + i] += 7;
    }
    cover.model = (rbc_model){
        components,  PIECES,    cover.start, cover.resource, cover.amount,
        cover.price, cover.min, cover.max,   NULL,           .max_kinds = RBC_UNLIMITED};
    solve_all_demands();
    int32_t entries = 0;
    for (int j = 0; j < components; j++) {
        for (int i = 0; i < PIECES; i++) {
            cover.resource[entries] = i;
            cover.amount[entries] = cover.amount[j * PIECES + i];
            entries += cover.amount[entries] != 0;
        }
        cover.start[j + 1] = entries;
    }
}

START_TEST(few_prices_are_proved_with_or_without_a_common_factor)
{
    static const double scales[] = {1, 1e4 / 1.0853, 1e12 / 1.0853};
    for (int seed = 0; seed < seeds(4); seed++) {
        rbc_random random = {seed};
        make_cover(&random, 60, scales[_i]);
        for (unsigned paths = 0; paths <= ALL_PATHS; paths++) {
            rbc_exact *exact = exact_on(&cover.model, paths);
            for (int demand = 0; demand < 3; demand++) {
                rbc_wide need[PIECES];
                int state = (int)rbc_random_between(&random, 1, STATES - 1);
                for (int i = 0, rest = state; i < PIECES; i++, rest /= MOST_NEED + 1)
                    need[i] = 7 * (rest % (MOST_NEED + 1));
                rbc_answer answer = solve_task(exact, task_for(need), paths);
                const char *flaw =
                    flaw_in_proof(&cover.model, need, &answer, cover.cheapest[state]);
                ck_assert_msg(!flaw, "seed %d, paths %u: %s", seed, paths, flaw);
            }
            rbc_exact_destroy(exact);
        }
    }
    ck_assert_int_gt(statistics.counts[RBC_TOTAL_BRANCHES], 0);
}
END_TEST

/* Dense, with prices that follow the amounts closely: trees of thousands of nodes. */
static void make_knapsack(rbc_random *random, int components, rbc_wide *need)
{
    for (int j = 0; j < components; j++) {
        cover.price[j] = rbc_random_between(random, 0, 200);
        cover.max[j] = RBC_UNLIMITED;
        cover.start[j + 1] = (j + 1) * PIECES;
        for (int i = 0; i < PIECES; i++) {
            cover.resource[j * PIECES + i] = i;
            cover.amount[j * PIECES + i] = rbc_random_between(random, 1, 1000);
            cover.price[j] += cover.amount[j * PIECES + i];
        }
    }
    cover.model = (rbc_model){
        components,  PIECES,    cover.start, cover.resource, cover.amount,
        cover.price, cover.min, cover.max,   NULL,           .max_kinds = RBC_UNLIMITED};
    for (int i = 0; i < PIECES; i++)
        need[i] = rbc_random_between(random, 3000, 4000);
}

START_TEST(threads_prove_the_cost_that_one_thread_does)
{
    for (int seed = 0;
         seed < seeds(6) || (statistics.counts[RBC_SHARED_SUBTREES] == 0 && seed < 200); seed++) {
        rbc_wide need[PIECES];
        make_knapsack(&(rbc_random){seed}, 30, need);
        rbc_wide alone = solve_model(&cover.model, task_for(need), 0).cost;
        rbc_answer answer = solve_model(&cover.model, task_for(need),
                                        THREADS | (seed % 2 ? SPARSE_LP | HEURISTICS : 0));
        ck_assert_ptr_null(flaw_in_proof(&cover.model, need, &answer, alone));
    }
    ck_assert_int_gt(statistics.counts[RBC_SHARED_SUBTREES], 0);
}
END_TEST

START_TEST(a_basis_kept_from_the_last_demand_changes_no_cost) /* in a tableau, and factorised */
{
    rbc_random random = {1};
    rbc_wide need[PIECES];
    make_knapsack(&random, 40, need);
    rbc_exact *exact = exact_on(&cover.model, _i ? SPARSE_LP : 0);
    exact->search.thresholds.warm_entries = 0;
    for (int demand = 0; demand < 20; demand++) {
        for (int i = 0; i < PIECES; i++)
            need[i] = rbc_random_between(&random, 500, 1500);
        rbc_wide cold = solve_model(&cover.model, task_for(need), 0).cost;
        rbc_answer answer = solve_task(exact, task_for(need), 0);
        ck_assert_ptr_null(flaw_in_proof(&cover.model, need, &answer, cold));
    }
    ck_assert_int_gt(exact->roots.warm.uses, 0);
    rbc_exact_destroy(exact);
}
END_TEST

static bool has_a_point(void *bounds)
{
    return ((rbc_cost_bounds *)bounds)->found;
}

START_TEST(a_long_search_reports_a_point_before_its_proof)
{
    rbc_wide need[PIECES];
    make_knapsack(&(rbc_random){1}, PATTERNS, need);
    for (int i = 0; i < PIECES; i++)
        need[i] *= 5;
    rbc_cost_bounds bounds = {0};
    rbc_task task = task_for(need);
    task.bounds = &bounds;
    task.limits = (rbc_limits){RBC_NEVER, has_a_point, &bounds};
    rbc_exact *exact = exact_on(&cover.model, _i ? SPARSE_LP : 0);
    rbc_answer answer = solve_task(exact, task, 0);
    ck_assert(answer.outcome == RBC_FEASIBLE && !answer.obstacle && answer.cost == bounds.cost);
    ck_assert_int_lt(exact->search.work, 2 * rbc_default_thresholds.heuristics);
    rbc_exact_destroy(exact);
}
END_TEST

static struct {
    int32_t component[PATTERNS];
    int64_t count[PATTERNS];
    rbc_precedent solved;
} memory;

static int32_t rank_what_was_used(void *context, const rbc_wide *remaining, int32_t *order)
{
    (void)context, (void)remaining;
    memcpy(order, memory.component, sizeof *order * memory.solved.used);
    return memory.solved.used;
}

static int32_t recall(void *context, const rbc_wide *need, int32_t wanted, rbc_precedent *nearest)
{
    (void)context, (void)need, (void)wanted;
    *nearest = memory.solved;
    return 1;
}

/* The stored configuration falls short of the larger demand, so it has to be adapted. */
START_TEST(a_solved_demand_gives_a_larger_one_a_point_before_any_lp)
{
    rbc_wide need[PIECES];
    make_knapsack(&(rbc_random){_i}, 30, need);
    rbc_wide cost = solve_model(&cover.model, task_for(need), 0).cost;
    memory.solved = (rbc_precedent){0, memory.component, memory.count, 3};
    for (int32_t j = 0; j < cover.model.components; j++) {
        memory.component[memory.solved.used] = j;
        memory.count[memory.solved.used] = counts[j];
        memory.solved.used += counts[j] > 0;
    }
    for (int i = 0; i < PIECES; i++)
        need[i] *= 3;
    rbc_task task = task_for(need);
    task.gap = 1;
    task.advice = (rbc_advice){.order = rank_what_was_used, .precedents = recall};
    rbc_answer answer = solve_model(&cover.model, task, HEURISTICS);
    ck_assert(answer.outcome == RBC_FEASIBLE && answer.steps == 0 && answer.cost < 4 * cost);
    /* On a catalogue whose demands are easy, the advice waits. */
    ck_assert_int_gt(solve_model(&cover.model, task, 0).steps, 0);
}
END_TEST

/* Its multipliers are fractions with some thirty digits, which no double holds. */
START_TEST(a_long_chain_without_its_raw_input_is_proved_infeasible)
{
    for (int seed = 0; seed < seeds(50); seed++) {
        rbc_random random = {seed};
        start_problem(&p, SMALL - 1, SMALL);
        for (int j = 0; j < SMALL - 1; j++) {
            p.price[j] = rbc_random_between(&random, 0, 9);
            p.amounts[j][j] = rbc_random_between(&random, 500, 999);
            p.amounts[j][j + 1] = -rbc_random_between(&random, 500, 999);
        }
        p.need[0] = 1000;
        finish_problem(&p);
        rbc_answer answer = solve_model(&p.model, task_for(p.need), SPARSE_LP);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, NO_CONFIGURATION), seed);
    }
}
END_TEST

/* Resources stand in a ring of even length. A component provides one for 3, or two neighbours for
 * 4 or 5. Only the pairs for 4 that start at even places cover the ring at 2 a resource. */
START_TEST(thousands_of_resources_are_solved_to_a_proof)
{
    static int32_t start[COMPONENTS + 1], resource[3 * RING];
    static rbc_wide amount[3 * RING], price[COMPONENTS], need[RING];
    static int64_t min[COMPONENTS], max[COMPONENTS];
    int32_t entries = 0;
    for (int32_t j = 0; j < COMPONENTS; j++) {
        int32_t i = j % RING;
        if (j >= RING && i == RING - 1)
            resource[entries++] = 0;
        resource[entries++] = i;
        if (j >= RING && i < RING - 1)
            resource[entries++] = i + 1;
        start[j + 1] = entries;
        price[j] = j < RING ? 3 : 4 + i % 2;
        max[j] = RBC_UNLIMITED;
        need[i] = 7;
    }
    while (entries > 0)
        amount[--entries] = 1;
    rbc_model model = {COMPONENTS, RING, start, resource, amount,
                       price,      min,  max,   NULL,     .max_kinds = RBC_UNLIMITED};
    rbc_answer answer = solve_model(&model, task_for(need), 0);
    ck_assert_ptr_null(flaw_in_proof(&model, need, &answer, 2 * 7 * RING));
}
END_TEST

/* The first LP follows the first point, and takes hundreds of polls. */
static bool is_within_an_lp(void *context)
{
    static int polls;
    const rbc_search *search = context;
    return search->found && ++polls > 20;
}

/* Each component covers one resource of each half, so the LP's optimum is whole. */
START_TEST(a_limit_within_the_first_lp_leaves_a_bound)
{
    static int32_t start[COMPONENTS + 1], resource[2 * COMPONENTS];
    static rbc_wide amount[2 * COMPONENTS], price[COMPONENTS], need[RING];
    static int64_t min[COMPONENTS], max[COMPONENTS];
    rbc_random random = {1};
    for (int j = 0; j < COMPONENTS; j++) {
        int first = start[j];
        start[j + 1] = first + 2;
        resource[first] = j % (RING / 2);
        resource[first + 1] = RING / 2 + (j + j / RING * 7) % (RING / 2);
        amount[first] = amount[first + 1] = 1;
        price[j] = rbc_random_between(&random, 10, 9999);
        max[j] = RBC_UNLIMITED;
        need[j % RING] = rbc_random_between(&random, 1, 9);
    }
    rbc_model model = {COMPONENTS, RING, start, resource, amount,
                       price,      min,  max,   NULL,     .max_kinds = RBC_UNLIMITED};
    rbc_exact *exact = exact_on(&model, 0);
    rbc_task task = task_for(need);
    task.limits = (rbc_limits){RBC_NEVER, is_within_an_lp, &exact->search};
    rbc_answer answer = solve_task(exact, task, 0);
    rbc_exact_destroy(exact);
    ck_assert_int_le(answer.steps, 1);
    ck_assert_int_eq(answer.outcome, RBC_FEASIBLE);
    ck_assert(answer.bound > 0);
    ck_assert(answer.bound < solve_model(&model, task_for(need), 0).cost);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("paths");
    TCase *cases = tcase_create("paths");
    tcase_add_test(cases, every_mix_of_paths_agrees_with_enumeration);
    tcase_add_test(cases, no_mechanism_is_needed_for_a_proof);
#ifdef NDEBUG
    tcase_add_test(cases, a_wrong_prune_is_caught_by_the_debug_solution);
#else
    tcase_add_test_raise_signal(cases, a_wrong_prune_is_caught_by_the_debug_solution, SIGABRT);
#endif
    tcase_add_loop_test(cases, few_prices_are_proved_with_or_without_a_common_factor, 0, 3);
    tcase_add_test(cases, threads_prove_the_cost_that_one_thread_does);
    tcase_add_loop_test(cases, a_basis_kept_from_the_last_demand_changes_no_cost, 0, 2);
    tcase_add_loop_test(cases, a_long_search_reports_a_point_before_its_proof, 0, 2);
    tcase_add_loop_test(cases, a_solved_demand_gives_a_larger_one_a_point_before_any_lp, 0, 3);
    tcase_add_test(cases, a_long_chain_without_its_raw_input_is_proved_infeasible);
    tcase_add_test(cases, thousands_of_resources_are_solved_to_a_proof);
    tcase_add_test(cases, a_limit_within_the_first_lp_leaves_a_bound);
    suite_add_tcase(suite, cases);
    return suite;
}

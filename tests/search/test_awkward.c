/* Problems that break floating-point solvers, each built so that its optimum is known exactly. */
#include "rbc/base/random.h"
#include "search/exact/internal.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

static small_problem p;
static rbc_random random_state;

static int64_t draw(int64_t low, int64_t high)
{
    return rbc_random_between(&random_state, low, high);
}

/* A number of `low` to `high` digits. */
static int64_t draw_digits(int low, int high)
{
    int64_t least = 1;
    for (int64_t digits = draw(low, high); digits > 1; digits--)
        least *= 10;
    return draw(least, 10 * least - 1);
}

static void start_small(unsigned features)
{
    uint64_t seed = rbc_random_next(&random_state);
    random_problem(&p, seed, features | (seed >> 63 ? rules_for_seed(seed) : 0));
}

static rbc_wide by_enumeration(void)
{
    finish_problem(&p);
    return cheapest_by_enumeration(&p.model, p.need, p.box);
}

/* Needs that some configuration meets exactly, or misses by one. */
static void set_needs_on_edge(void)
{
    for (int i = 0; i < p.model.resources; i++)
        p.need[i] = draw(-1, 1);
    for (int j = 0; j < p.model.components; j++) {
        int64_t count = draw(0, p.box[j]);
        for (int i = 0; i < p.model.resources; i++)
            p.need[i] += count * p.amounts[j][i];
    }
}

static rbc_wide huge_beside_tiny(void)
{
    start_small(ALL_BOUNDED);
    for (int j = 0; j < p.model.components; j++) {
        p.price[j] *= draw(0, 1) ? 1 : draw_digits(6, 17);
        for (int i = 0; i < p.model.resources; i++)
            p.amounts[j][i] *= draw(0, 1) ? 1 : draw_digits(6, 17);
    }
    set_needs_on_edge();
    return by_enumeration();
}

/* As doubles, the numbers are those of a small problem full of ties. The last digit settles them.
 */
static rbc_wide seventeen_digits(void)
{
    start_small(ALL_BOUNDED);
    int64_t scale = draw_digits(9, 17);
    for (int j = 0; j < p.model.components; j++) {
        p.price[j] = p.price[j] % 4 * scale + draw(0, 3);
        for (int i = 0; i < p.model.resources; i++)
            p.amounts[j][i] = p.amounts[j][i] / 2 * scale + draw(-1, 1);
    }
    set_needs_on_edge();
    return by_enumeration();
}

/* Counts without a max, in rows and prices that are multiples of a small problem's. */
static rbc_wide scaled_and_unbounded(void)
{
    random_problem(&p, rbc_random_next(&random_state), 0);
    rbc_wide optimum = by_enumeration(), price_scale = draw_digits(1, 18);
    for (int i = 0; i < p.model.resources; i++) {
        int64_t scale = draw_digits(1, 18);
        p.need[i] = p.need[i] * scale - draw(0, scale - 1);
        for (int j = 0; j < p.model.components; j++)
            p.amounts[j][i] *= scale;
    }
    for (int j = 0; j < p.model.components; j++)
        p.price[j] *= price_scale;
    return optimum == NO_CONFIGURATION ? optimum : optimum * price_scale;
}

static rbc_wide equalities(void)
{
    start_small(ALL_BOUNDED);
    set_needs_on_edge();
    for (int i = p.model.resources > 2; i >= 0; i--) {
        int mirror = p.model.resources++;
        p.need[mirror] = -p.need[i];
        for (int j = 0; j < p.model.components; j++)
            p.amounts[j][mirror] = -p.amounts[j][i];
    }
    return by_enumeration();
}

/* Copies and multiples of a component with no max or rule change nothing, unless they are cheaper.
 */
static rbc_wide duplicates(void)
{
    random_problem(&p, rbc_random_next(&random_state), 0);
    rbc_wide optimum = by_enumeration();
    for (int tries = 0; tries < 12 && p.model.components < SMALL; tries++) {
        int64_t original = draw(0, p.model.components - 1), times = draw(1, 3);
        if (p.min[original] > 0 || (p.max[original] != RBC_UNLIMITED && p.max[original] < 2))
            continue;
        int copy = p.model.components++;
        if (p.max[original] != RBC_UNLIMITED) { /* the two share out the max */
            times = 1;
            p.max[copy] = draw(1, p.max[original] - 1);
            p.max[original] -= p.max[copy];
        }
        p.price[copy] = times * p.price[original];
        for (int i = 0; i < p.model.resources; i++)
            p.amounts[copy][i] = times * p.amounts[original][i];
    }
    return optimum;
}

/* Two free converters undo each other, so their two resources act as one. */
static rbc_wide free_cycle(void)
{
    random_problem(&p, rbc_random_next(&random_state), 0);
    rbc_wide optimum = by_enumeration();
    int64_t i = draw(0, p.model.resources - 1), twin = p.model.resources++;
    p.need[twin] = draw(-20, 20);
    p.need[i] -= p.need[twin];
    for (int j = 0; j < p.model.components; j++) {
        p.amounts[j][twin] = draw(-4, 4);
        p.amounts[j][i] -= p.amounts[j][twin];
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        int j = p.model.components++;
        p.amounts[j][i] = sign;
        p.amounts[j][twin] = -sign;
    }
    return optimum;
}

/* A free cycle with a slow gain makes any amount of a resource, so its row no longer binds. */
static rbc_wide gaining_cycle(void)
{
    random_problem(&p, rbc_random_next(&random_state), ALL_BOUNDED);
    rbc_wide need = p.need[0];
    p.need[0] = -1000;
    rbc_wide optimum = by_enumeration();
    p.need[0] = need;
    int twin = p.model.resources++, there = p.model.components++, back = p.model.components++;
    int64_t batch = draw_digits(1, 4);
    p.amounts[there][0] = p.amounts[back][twin] = -batch;
    p.amounts[there][twin] = batch;
    p.amounts[back][0] = batch + 1;
    return optimum;
}

/* The same small problem, counted from minimums of up to 1e13. */
static rbc_wide far_from_zero(void)
{
    random_problem(&p, rbc_random_next(&random_state), 0);
    rbc_wide optimum = by_enumeration(), extra = 0;
    for (int j = 0; j < p.model.components; j++) {
        int64_t shift = draw_digits(1, 13);
        extra += shift * p.price[j];
        p.min[j] += shift;
        p.max[j] += p.max[j] == RBC_UNLIMITED ? 0 : shift;
        for (int i = 0; i < p.model.resources; i++)
            p.need[i] += shift * p.amounts[j][i];
    }
    return optimum == NO_CONFIGURATION ? optimum : optimum + extra;
}

/* Each level has one provider, which consumes the next: repeated ceilings give the counts. */
static rbc_wide deep_chain(void)
{
    int levels = (int)draw(2, 7);
    start_problem(&p, levels, levels);
    rbc_wide wanted = p.need[0] = draw_digits(1, 4), cost = 0;
    for (int j = 0; j < levels; j++) {
        p.price[j] = draw(0, 50);
        p.amounts[j][j] = draw(1, 9);
        p.amounts[j][j + 1] = -draw(1, 99);
        rbc_wide count = (wanted + p.amounts[j][j] - 1) / p.amounts[j][j];
        cost += count * p.price[j];
        wanted = -count * p.amounts[j][j + 1];
    }
    return cost;
}

/* One resource and a need of up to 1e13. If the best value provides a, then a units of another
 * can be swapped for it at no loss, so fewer than a of each other are needed. */
static rbc_wide huge_knapsack(void)
{
    start_problem(&p, 3, 1);
    p.need[0] = draw_digits(4, 13);
    int best = 0;
    for (int j = 0; j < 3; j++) {
        p.amounts[j][0] = draw(2, 30);
        p.price[j] = 10 * p.amounts[j][0] + draw(0, 4);
        best = p.price[j] * p.amounts[best][0] < p.price[best] * p.amounts[j][0] ? j : best;
    }
    int one = (best + 1) % 3, two = (best + 2) % 3;
    rbc_wide a = p.amounts[best][0], least = RBC_WIDE_MAX;
    for (int x = 0; x < a; x++) {
        for (int y = 0; y < a; y++) {
            rbc_wide rest = p.need[0] - x * p.amounts[one][0] - y * p.amounts[two][0];
            rbc_wide cost = x * p.price[one] + y * p.price[two] +
                            (rest > 0 ? (rest + a - 1) / a : 0) * p.price[best];
            least = cost < least ? cost : least;
        }
    }
    return least;
}

static const struct {
    const char *name;
    rbc_wide (*build)(void); /* returns the optimum */
} families[] = {
    {"huge beside tiny", huge_beside_tiny},
    {"seventeen digits", seventeen_digits},
    {"scaled and unbounded", scaled_and_unbounded},
    {"equalities", equalities},
    {"duplicates", duplicates},
    {"free cycle", free_cycle},
    {"gaining cycle", gaining_cycle},
    {"far from zero", far_from_zero},
    {"deep chain", deep_chain},
    {"huge knapsack", huge_knapsack},
};

static void expect_proof(rbc_exact *exact, rbc_wide optimum, const char *family, int seed)
{
    rbc_error err;
    rbc_task task = task_for(p.need);
    task.max_steps = 1000000; /* so that an endless search fails, and does not hang */
    rbc_answer answer = {.counts = (int64_t[SMALL]){0}};
    const char *flaw = rbc_exact_solve(exact, &task, &answer, &err) == RBC_OK
                           ? flaw_in_proof(&p.model, p.need, &answer, optimum)
                           : err.message;
    ck_assert_msg(!flaw, "%s, seed %d: %s%s", family, seed, flaw, describe_problem(&p));
}

START_TEST(
    exact_proves_the_known_optimum) /* by the tree, and again by a dual cache that it learns */
{
    for (int seed = 0; seed < seeds(400); seed++) {
        random_state = (rbc_random){seed};
        rbc_wide optimum = families[_i].build();
        finish_problem(&p);
        for (int with_dual_cache = 0; with_dual_cache < 2; with_dual_cache++) {
            rbc_exact *exact;
            ck_assert_int_eq(rbc_exact_create(&p.model, &exact, NULL), RBC_OK);
            exact->roots.teaches = with_dual_cache;
            exact->search.tuning.parameters[RBC_ENUMERATION_WORK] = 2e4F;
            for (int solve = 0; solve <= with_dual_cache; solve++)
                expect_proof(exact, optimum, families[_i].name, seed);
            rbc_exact_destroy(exact);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("awkward");
    TCase *cases = tcase_create("awkward");
    tcase_add_loop_test(cases, exact_proves_the_known_optimum, 0,
                        sizeof families / sizeof *families);
    suite_add_tcase(suite, cases);
    return suite;
}

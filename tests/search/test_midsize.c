/* Catalogues too large to enumerate, which bring out presolve, cuts and what a library can set. */
#include "engine/glpk/verify.h"
#include "rbc/base/random.h"
#include "search/exact/internal.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { COMPONENTS = 60, RESOURCES = 24, MOST_NEED = 40, TRAINING = 24 };
enum { FLEET, FACTORY, OUTFIT, SHAPES };

static rbc_random dice;
static rbc_model model;
static int32_t start[COMPONENTS + 1], resource[COMPONENTS * RESOURCES];
static rbc_wide amount[COMPONENTS * RESOURCES], price[COMPONENTS], need[RESOURCES];
static int64_t min[COMPONENTS], max[COMPONENTS], counts[COMPONENTS];

static int draw(int low, int high)
{
    return (int)rbc_random_between(&dice, low, high);
}

static void add_component(int cost, const int *amounts)
{
    int32_t j = model.components++;
    price[j] = cost;
    max[j] = RBC_UNLIMITED;
    start[j + 1] = start[j];
    for (int i = 0; i < model.resources; i++) {
        resource[start[j + 1]] = i;
        amount[start[j + 1]] = amounts[i];
        start[j + 1] += amounts[i] != 0;
    }
}

/* Families of sizes at nearly one price per unit. The last resource counts the units. */
static void add_fleet(void)
{
    model.resources = 3;
    for (int family = 0; family < 12; family++) {
        int first = draw(1, 3), second = draw(0, 4), unit = 9 * first + 7 * second + draw(0, 4);
        for (int size = 1; size <= 8; size += draw(2, 4))
            add_component(
                size * unit + draw(0, 1),
                (int[]){size * first + size / 3, size * second - size / 5 * (second > 0), 1});
    }
}

/* Each product is made from earlier ones, in machines of two speeds. The last resource is space. */
static void add_factory(void)
{
    model.resources = RESOURCES;
    for (int product = 0; product < RESOURCES - 1; product++) {
        int recipe[RESOURCES] = {0}, amounts[RESOURCES];
        recipe[product] = draw(2, 6);
        for (int input = product < 4 ? 0 : draw(1, 2); input > 0; input--)
            recipe[draw(0, product - 1)] = -draw(1, 3);
        for (int speed = 2; speed <= 3; speed++) {
            for (int i = 0; i < RESOURCES; i++)
                amounts[i] = speed * recipe[i];
            amounts[RESOURCES - 1] = -1;
            add_component(speed * speed * draw(2, 4), amounts);
        }
    }
}

/* Parts that give one thing and draw on others, some free and some scarce. */
static void add_outfit(void)
{
    model.resources = 6;
    for (int part = 0; part < 40; part++) {
        int amounts[6] = {[5] = -draw(1, 9)};
        amounts[draw(0, 4)] = -draw(0, 5);
        amounts[part % 5] = draw(3, 25);
        add_component(part % 13 == 0 ? 0 : 3 * amounts[part % 5] + draw(0, 30), amounts);
        max[part] = part % 7 == 0 ? draw(1, 2) : RBC_UNLIMITED;
    }
}

static rbc_exact *draw_catalog(int shape, int seed)
{
    dice = (rbc_random){(uint64_t)seed * SHAPES + shape};
    model = (rbc_model){0, 0, start, resource, amount, price, min, max, .max_kinds = RBC_UNLIMITED};
    static void (*const adders[SHAPES])(void) = {add_fleet, add_factory, add_outfit};
    adders[shape]();
    rbc_exact *exact;
    ck_assert_int_eq(rbc_exact_create(&model, &exact, NULL), RBC_OK);
    return exact;
}

static void draw_need(int shape)
{
    for (int i = 0; i < model.resources; i++)
        need[i] = draw(1, 10) <= (shape == FACTORY ? 1 : 8) ? draw(1, MOST_NEED) : 0;
    need[model.resources - 1] = shape == FLEET ? draw(0, 6) : -draw(10, 80);
}

/* The witness for a fleet: the cheapest cover of every smaller demand, in rising order. */
static rbc_wide cheapest_by_table(void)
{
    static int64_t table[MOST_NEED + 1][MOST_NEED + 1][7];
    int64_t least = 0;
    for (int a = 0; a <= need[0]; a++) {
        for (int b = 0; b <= need[1]; b++) {
            for (int c = 0; c <= need[2]; c++) {
                least = a + b + c == 0 ? 0 : INT32_MAX;
                for (int j = 0; j < model.components; j++) {
                    int left[] = {a, b, c};
                    for (int32_t e = start[j]; e < start[j + 1]; e++)
                        left[resource[e]] -=
                            (int)(amount[e] < left[resource[e]] ? amount[e] : left[resource[e]]);
                    int64_t cost = (int64_t)price[j] + table[left[0]][left[1]][left[2]];
                    if (left[0] + left[1] + left[2] < a + b + c && cost < least)
                        least = cost;
                }
                table[a][b][c] = least;
            }
        }
    }
    return least < INT32_MAX ? least : NO_CONFIGURATION;
}

static int32_t any_precedent(void *context, const rbc_wide *demand, int32_t wanted,
                             rbc_precedent *nearest)
{
    (void)context, (void)demand, (void)wanted;
    static const int64_t ones[] = {1, 1, 1};
    static int32_t used[3];
    for (int k = 0; k < 3; k++)
        used[k] = k * (model.components / 3) + draw(0, model.components / 3 - 1);
    *nearest = (rbc_precedent){3, used, ones, 1};
    return 1;
}

static void check_demand(rbc_exact *exact, int shape, int seed)
{
    draw_need(shape);
    rbc_task task = task_for(need);
    task.advice.precedents = any_precedent;
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_exact_solve(exact, &task, &answer, NULL), RBC_OK);
    rbc_wide optimum = answer.outcome == RBC_OPTIMAL ? answer.cost : NO_CONFIGURATION;
    rbc_opinion glpk = {.verdict = RBC_VERDICT_AGREES};
    if (shape == FLEET)
        optimum = cheapest_by_table();
    else
        ck_assert_int_eq(rbc_glpk_verify(&model, &task, &answer, &glpk, NULL), RBC_OK);
    const char *flaw = flaw_in_proof(&model, need, &answer, optimum);
    ck_assert_msg(!flaw, "shape %d, seed %d: %s", shape, seed, flaw);
    ck_assert_msg(glpk.verdict == RBC_VERDICT_AGREES, "shape %d, seed %d: GLPK differs", shape,
                  seed);
}

START_TEST(every_mix_of_settings_proves_the_witness_cost) /* _i is the shape */
{
    for (int seed = 0; seed < seeds(40); seed++) {
        rbc_exact *exact = draw_catalog(_i, seed);
        rbc_tuning *tuning = &exact->search.tuning;
        for (int demand = 0; demand < 6; demand++) {
            check_demand(exact, _i, seed);
            for (int s = 0; s < RBC_PARAMETERS; s++)
                tuning->parameters[s] =
                    rbc_parameter_table[s].values[draw(0, rbc_parameter_table[s].count - 1)];
            /* As if earlier demands had been hard, or tight, so that every device comes into play.
             */
            exact->roots.teaches = seed % 2 && draw(0, 1);
            tuning->usual.work = draw(0, 1) ? 1e7F : tuning->usual.work;
            tuning->usual.margin = draw(0, 2) ? tuning->usual.margin : 1;
        }
        rbc_exact_destroy(exact);
    }
}
END_TEST

static void *train_and_export(rbc_exact *exact, int shape, size_t *size)
{
    rbc_wide needs[TRAINING * RESOURCES];
    for (int d = 0; d < TRAINING; d++) {
        draw_need(shape);
        memcpy(needs + d * model.resources, need, sizeof *need * model.resources);
    }
    void *bytes;
    rbc_limits none = {.deadline = RBC_NEVER};
    ck_assert_int_eq(rbc_exact_train(exact, needs, TRAINING, &none, NULL), RBC_OK);
    exact->roots.teaches = true; /* so that there are dual caches, whether or not they won */
    for (int d = 0; d < TRAINING / 4; d++)
        check_demand(exact, shape, d);
    exact->roots.teaches = false;
    ck_assert_int_eq(rbc_exact_export(exact, &bytes, size, NULL), RBC_OK);
    return bytes;
}

static int count_limits(rbc_roots *roots)
{
    int limits = 0;
    for (int r = 0; r < roots->count; r++) {
        rbc_roots_select(roots, r);
        limits += rbc_roots_dual_cache(roots) ? rbc_roots_dual_cache(roots)->limits : 0;
    }
    return limits;
}

static int count_caches(rbc_roots *roots)
{
    int caches = 0;
    for (int r = 0; r < roots->count; r++) {
        rbc_roots_select(roots, r);
        caches += rbc_roots_dual_cache(roots) && rbc_roots_dual_cache(roots)->limits > 0;
    }
    return caches;
}

START_TEST(an_imported_tuning_is_the_exported_one)
{
    rbc_exact *teacher = draw_catalog(_i, 0), *pupil = draw_catalog(_i, 0);
    size_t size;
    void *bytes = train_and_export(teacher, _i, &size);
    rbc_exact_import(pupil, bytes, size);
    const rbc_tuning *taught = &teacher->search.tuning, *learnt = &pupil->search.tuning;
    ck_assert_mem_eq(learnt->parameters, taught->parameters, sizeof learnt->parameters);
    ck_assert_mem_eq(&learnt->usual, &taught->usual, sizeof learnt->usual);
    ck_assert_mem_eq(learnt->pseudocosts, taught->pseudocosts,
                     sizeof *learnt->pseudocosts * pupil->search.program.columns);
    ck_assert_int_eq(pupil->roots.count, count_caches(&teacher->roots));
    ck_assert(_i == FACTORY || count_limits(&teacher->roots) > 0); /* which has too many rows */
    ck_assert_int_ge(count_limits(&pupil->roots), count_limits(&teacher->roots) * 9 / 10);
    free(bytes);
    rbc_exact_destroy(teacher);
    rbc_exact_destroy(pupil);
}
END_TEST

START_TEST(damaged_tuning_changes_no_cost)
{
    rbc_exact *exact = draw_catalog(_i, 1);
    size_t size;
    unsigned char *bytes = train_and_export(exact, _i, &size), *damaged = malloc(size);
    for (int seed = 0; seed < seeds(40); seed++) {
        memcpy(damaged, bytes, size);
        for (int k = 0; k < 10 + seed; k++) /* a change to the first 16 only gets them ignored */
            damaged[draw(16, k < 2 ? 100 : (int)size - 1)] = (unsigned char)draw(0, 255);
        rbc_roots_clear(&exact->roots);
        rbc_exact_import(exact, damaged, seed % 8 ? size : (size_t)draw(0, (int)size));
        check_demand(exact, _i, seed);
    }
    free(bytes);
    free(damaged);
    rbc_exact_destroy(exact);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("midsize");
    TCase *cases = tcase_create("midsize");
    tcase_add_loop_test(cases, every_mix_of_settings_proves_the_witness_cost, 0, SHAPES);
    tcase_add_loop_test(cases, an_imported_tuning_is_the_exported_one, 0, SHAPES);
    tcase_add_loop_test(cases, damaged_tuning_changes_no_cost, 0, SHAPES);
    suite_add_tcase(suite, cases);
    return suite;
}

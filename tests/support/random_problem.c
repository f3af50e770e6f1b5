#include "tests/support/random_problem.h"

#include "rbc/base/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BOX = 6000 };

void start_problem(small_problem *p, int32_t components, int32_t resources)
{
    memset(p, 0, sizeof *p);
    p->model = (rbc_model){.components = components,
                           .resources = resources,
                           .start = p->start,
                           .resource = p->resource,
                           .amount = p->amount,
                           .price = p->price,
                           .min = p->min,
                           .max = p->max,
                           .max_kinds = RBC_UNLIMITED};
    for (int j = 0; j < SMALL; j++) {
        p->max[j] = RBC_UNLIMITED;
        p->rules[j] = (rbc_rules){.pack = 1,
                                  .required = p->required[j],
                                  .excluded = p->excluded[j],
                                  .breaks = p->breaks[j]};
    }
}

void finish_problem(small_problem *p)
{
    int32_t entries = 0;
    p->model.rules = NULL;
    for (int j = 0; j < p->model.components; j++) {
        for (int i = 0; i < p->model.resources; i++) {
            if (p->amounts[j][i] != 0) {
                p->resource[entries] = i;
                p->amount[entries++] = p->amounts[j][i];
            }
        }
        p->start[j + 1] = entries;
        const rbc_rules *r = &p->rules[j];
        if (r->setup || r->pack > 1 || r->owned || r->required_count || r->excluded_count ||
            r->break_count || r->min_order > 1)
            p->model.rules = p->rules;
    }
}

static bool one_in(rbc_random *random, int n)
{
    return rbc_random_between(random, 1, n) == 1;
}

static void draw_pricing(small_problem *p, int j, rbc_random *random, unsigned features)
{
    rbc_rules *rules = &p->rules[j];
    p->price[j] = one_in(random, 8) ? 0 : rbc_random_between(random, 1, 12);
    if (features & WITH_SETUP && one_in(random, 2))
        rules->setup = rbc_random_between(random, 1, 15);
    if (features & WITH_PACK && one_in(random, 3))
        rules->pack = rbc_random_between(random, 2, 3);
    if (features & WITH_OWNED && one_in(random, 3))
        rules->owned = rbc_random_between(random, 1, 3);
    if (features & WITH_MIN_ORDER && one_in(random, 2))
        rules->min_order = rbc_random_between(random, 2, 5);
    int64_t from = 0;
    while (features & WITH_BREAKS && rules->break_count < 2 && one_in(random, 2)) {
        from += rbc_random_between(random, 1, 3);
        int64_t dearest = (int64_t)p->price[j] + (one_in(random, 4) ? 5 : 0);
        p->breaks[j][rules->break_count++] =
            (rbc_price_break){from, rbc_random_between(random, 0, dearest)};
    }
}

static void draw_links(small_problem *p, rbc_random *random, unsigned features)
{
    for (int j = 0; j < p->model.components; j++) {
        for (int k = 0; k < p->model.components; k++) {
            if (features & WITH_REQUIRES && k != j && one_in(random, 6))
                p->required[j][p->rules[j].required_count++] = k;
            if (features & WITH_EXCLUDES && k > j && one_in(random, 5)) {
                p->excluded[j][p->rules[j].excluded_count++] = k;
                p->excluded[k][p->rules[k].excluded_count++] = j;
            }
        }
    }
    if (features & WITH_KINDS && !one_in(random, 4))
        p->model.max_kinds = one_in(random, 20) ? 0 : rbc_random_between(random, 1, 3);
}

/* A component without a max either draws on a ration that nothing provides, or consumes nothing.
 * Both have a box; that of the second kind is left at -1 until the others are known. */
static void draw_component(small_problem *p, int j, int ration, rbc_random *random, bool bounded)
{
    bool rationed = !bounded && ration >= 0 && one_in(random, 2);
    bool harmless = !bounded && !rationed && one_in(random, 3);
    for (int i = 0; i < p->model.resources; i++)
        if (i != ration && !one_in(random, 4))
            p->amounts[j][i] = rbc_random_between(random, harmless ? 0 : -3, 7);
    p->min[j] = one_in(random, 10) ? rbc_random_between(random, 1, 2) : 0;
    if (rationed) {
        p->amounts[j][ration] = -rbc_random_between(random, 1, 3);
        p->box[j] = (int64_t)(p->need[ration] / p->amounts[j][ration]);
    } else if (harmless) {
        p->box[j] = -1;
    } else {
        p->box[j] = p->max[j] = one_in(random, 20) ? 0 : rbc_random_between(random, 1, 6);
    }
}

/* Enough to meet every need alone whatever the others consume, and to reach the last break. */
static int64_t box_of_harmless(const small_problem *p, int j)
{
    const rbc_rules *rules = &p->rules[j];
    int64_t enough = p->min[j] > 1 ? p->min[j] : 1;
    for (int i = 0; i < p->model.resources; i++) {
        rbc_wide worst = p->need[i];
        for (int k = 0; k < p->model.components; k++)
            if (p->amounts[k][i] < 0)
                worst -= p->amounts[k][i] * p->box[k];
        while (p->amounts[j][i] > 0 && enough * p->amounts[j][i] < worst)
            enough++;
    }
    if (rules->break_count > 0 && enough < rules->breaks[rules->break_count - 1].from)
        enough = rules->breaks[rules->break_count - 1].from;
    if (enough < rules->min_order)
        enough = rules->min_order;
    return enough + rules->owned + rules->pack - 1;
}

static int64_t draw_problem(small_problem *p, rbc_random *random, unsigned features)
{
    int components = one_in(random, 20) ? 1 : (int)rbc_random_between(random, 2, 6);
    int resources = (int)rbc_random_between(random, 1, 4);
    start_problem(p, components, resources);
    int ration = resources > 1 && one_in(random, 2) ? resources - 1 : -1;
    for (int i = 0; i < resources; i++) {
        if (i == ration)
            p->need[i] = -rbc_random_between(random, 2, 10);
        else if (!one_in(random, 6))
            p->need[i] = rbc_random_between(random, -3, 14);
    }
    for (int j = 0; j < components; j++) {
        draw_component(p, j, ration, random, features & ALL_BOUNDED);
        draw_pricing(p, j, random, features);
    }
    draw_links(p, random, features);
    int64_t volume = 1;
    for (int j = 0; j < components; j++) {
        if (p->box[j] < 0)
            p->box[j] = box_of_harmless(p, j);
        volume *= p->box[j] + 1;
    }
    return volume;
}

void random_problem(small_problem *p, uint64_t seed, unsigned features)
{
    rbc_random random = {seed};
    while (draw_problem(p, &random, features) > LARGEST_BOX)
        continue;
    finish_problem(p);
}

unsigned rules_for_seed(uint64_t seed)
{
    uint64_t turn = seed % 13;
    if (turn < 8)
        return 1U << turn;
    return turn < 10 ? WITH_EVERY_RULE : rbc_random_next(&(rbc_random){~seed}) & WITH_EVERY_RULE;
}

int seeds(int usual)
{
    const char *effort = getenv("RBC_TEST_EFFORT");
    long factor = effort ? strtol(effort, NULL, 10) : 1;
    return factor > 1 && factor <= 10000 ? usual * (int)factor : usual;
}

static void print_wide(FILE *out, const char *label, rbc_wide value)
{
    const int64_t split = 1000000000000000000;
    if (rbc_wide_fits_64(value))
        fprintf(out, "%s%lld", label, (long long)value);
    else
        fprintf(out, "%s%lld%018lld", label, (long long)(value / split),
                (long long)rbc_wide_abs(value % split));
}

static void print_rules(FILE *out, const rbc_rules *rules)
{
    print_wide(out, "; setup ", rules->setup);
    print_wide(out, " pack ", rules->pack);
    print_wide(out, " min_order ", rules->min_order);
    print_wide(out, " owned ", rules->owned);
    for (int k = 0; k < rules->required_count; k++)
        print_wide(out, " requires ", rules->required[k]);
    for (int k = 0; k < rules->excluded_count; k++)
        print_wide(out, " excludes ", rules->excluded[k]);
    for (int k = 0; k < rules->break_count; k++) {
        print_wide(out, " price@", rules->breaks[k].from);
        print_wide(out, "=", rules->breaks[k].price);
    }
}

const char *describe_problem(const small_problem *p)
{
    static char text[3000]; /* Check refuses messages of over 4 kB */
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (!out)
        return "";
    for (int i = 0; i < p->model.resources; i++)
        print_wide(out, i == 0 ? "\nneed " : " ", p->need[i]);
    if (p->model.max_kinds != RBC_UNLIMITED)
        print_wide(out, "; max_kinds ", p->model.max_kinds);
    for (int j = 0; j < p->model.components; j++) {
        print_wide(out, "\n", j);
        print_wide(out, ": price ", p->price[j]);
        for (int i = 0; i < p->model.resources; i++)
            print_wide(out, i == 0 ? "; amounts " : " ", p->amounts[j][i]);
        if (p->min[j] > 0)
            print_wide(out, "; min ", p->min[j]);
        if (p->max[j] != RBC_UNLIMITED)
            print_wide(out, "; max ", p->max[j]);
        if (p->model.rules)
            print_rules(out, &p->rules[j]);
    }
    fclose(out);
    return text;
}

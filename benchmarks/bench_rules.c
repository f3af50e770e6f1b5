/* The ratio with rules added to each catalogue, and the peers on the linearised model.
 *
 * The rules are a supplier's usual terms, drawn per component: a setup charge of half to twice the
 * price (one in 4), 5 to 15% off from 5, 10 or 20 units (one in 4), packs of 2, 4 or 6 (one in 8),
 * an exclusion (one in 10) and a requirement (one in 20). A component that a rule touches has at
 * most 100 in stock, which gives the peers small big-M coefficients. */
#include "benchmarks/harness/ratios.h"
#include "rbc/base/random.h"
#include "rbc/model/builder.h"

#include <stdlib.h>

enum { STOCK = 100 };

typedef struct {
    int64_t setup_percent, pack, break_from, break_percent;
    int32_t excluded, required; /* or -1 */
    bool stocked;
} terms;

static bool one_in(rbc_random *random, int n)
{
    return rbc_random_between(random, 1, n) == 1;
}

static int32_t draw_link(terms *all, int32_t count, int32_t j, int odds, rbc_random *random)
{
    if (count < 2 || !one_in(random, odds))
        return -1;
    int32_t other = (j + (int32_t)rbc_random_between(random, 1, count - 1)) % count;
    all[j].stocked = all[other].stocked = true;
    return other;
}

static terms *draw_terms(int32_t count, rbc_random *random)
{
    terms *all = allocate(count, sizeof *all);
    for (int32_t j = 0; j < count; j++) {
        terms *t = &all[j];
        t->setup_percent = one_in(random, 4) ? rbc_random_between(random, 50, 200) : 0;
        t->break_from = one_in(random, 4) ? 5 << rbc_random_between(random, 0, 2) : 0;
        t->break_percent = rbc_random_between(random, 85, 95);
        t->pack = one_in(random, 8) ? 2 * rbc_random_between(random, 1, 3) : 1;
        t->stocked |= t->setup_percent > 0 || t->break_from > 0 || t->pack > 1;
        t->excluded = draw_link(all, count, j, 10, random);
        t->required = t->excluded < 0 ? draw_link(all, count, j, 20, random) : -1;
    }
    return all;
}

static rbc_number times(rbc_number a, rbc_number b)
{
    rbc_number product;
    if (!rbc_number_multiply(a, b, &product))
        die("a number is too large");
    return product;
}

/* Rounded to the catalogue's own smallest coin. */
static rbc_number share_of_price(const rbc_catalog *catalog, int32_t j, int64_t percent)
{
    return times(rbc_number_whole((catalog->model.price[j] * percent + 50) / 100),
                 catalog->price_unit);
}

static void add_component(rbc_builder *builder, const rbc_catalog *plain, int32_t j, const terms *t)
{
    rbc_error err;
    const rbc_model *model = &plain->model;
    const char *const *names = plain->component_names;
    rbc_terms own = rbc_terms_at(share_of_price(plain, j, 100));
    own.setup = share_of_price(plain, j, t->setup_percent);
    own.pack = t->pack;
    own.min = model->min[j];
    own.max = t->stocked && model->max[j] == RBC_UNLIMITED ? own.min + STOCK : model->max[j];
    require(rbc_builder_component(builder, names[j], &own, &err), &err);
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        int32_t i = model->resource[e];
        rbc_number amount = times(rbc_number_whole(model->amount[e]), plain->resource_units[i]);
        require(rbc_builder_amount(builder, i, amount, &err), &err);
    }
    if (t->break_from > 0)
        require(rbc_builder_break(builder, t->break_from,
                                  share_of_price(plain, j, t->break_percent), &err),
                &err);
    if (t->excluded >= 0)
        require(rbc_builder_link(builder, RBC_LINK_EXCLUDES, names[t->excluded], &err), &err);
    if (t->required >= 0)
        require(rbc_builder_link(builder, RBC_LINK_REQUIRES, names[t->required], &err), &err);
}

static rbc_catalog *with_rules(const rbc_catalog *plain, uint64_t seed)
{
    rbc_error err;
    rbc_builder *builder;
    require(rbc_builder_create(&builder, &err), &err);
    for (int32_t i = 0, index; i < plain->model.resources; i++)
        require(rbc_builder_resource(builder, plain->resource_names[i], &index, &err), &err);
    terms *all = draw_terms(plain->model.components, &(rbc_random){seed});
    for (int32_t j = 0; j < plain->model.components; j++)
        add_component(builder, plain, j, &all[j]);
    free(all);
    rbc_catalog *catalog;
    require(rbc_builder_finish(builder, &catalog, NULL, &err), &err);
    rbc_builder_destroy(builder);
    return catalog;
}

int main(int argc, char **argv)
{
    plan p = read_plan(argc, argv, (plan){.demands = 30, .limit = 1});
    ratio_table table = {0};
    for (const char **folder = p.folders; *folder; folder++) {
        workload load = workload_from_folder(*folder);
        if (!load.catalog->model.rules)
            workload_replace_catalog(&load, with_rules(load.catalog, p.seed));
        contest c = contest_hold(&p, &load);
        add_ratio_row(&table, &c);
        contest_free(&c);
        workload_free(&load);
    }
    finish_ratios(&table);
    return 0;
}

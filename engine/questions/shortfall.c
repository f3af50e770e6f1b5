/* The least sum of the shortfalls, each as a share of its need. */
#include "engine/questions/stages.h"

#include "rbc/model/configuration.h"

/* Shares of many different needs have a long common denominator, and long prices make a search
 * slow. So the first search weighs them to this many bits, which mostly settles it. */
enum { ROUGH_BITS = 20 };

typedef struct {
    rbc_slack *of;
    int32_t count;
    rbc_wide rough, exact; /* what a whole need weighs; the latter is 0 if it is too long */
} shortfalls;

static void choose_weights(shortfalls *all)
{
    rbc_number unit = rbc_number_whole(1);
    rbc_wide largest = 1;
    bool fits = true;
    for (const rbc_slack *slack = all->of; slack < all->of + all->count; slack++) {
        rbc_wide need = slack->need.numerator;
        largest = need > largest ? need : largest;
        fits = fits && rbc_number_common_unit(unit, (rbc_number){1, need}, &unit);
    }
    all->exact =
        fits && unit.denominator < RBC_MAX_SCALED / 4 / (all->count + 1) ? unit.denominator : 0;
    all->rough = largest << ROUGH_BITS;
    if (all->exact > 0 && all->exact < all->rough)
        all->rough = all->exact;
}

static rbc_status list_needs(const rbc_stages *s, shortfalls *all)
{
    const rbc_catalog *catalog = s->posed->catalog;
    all->of = RBC_TAKE(s->task.memory, rbc_slack, catalog->model.resources);
    if (!all->of)
        return rbc_no_memory(s->err);
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        rbc_number need = s->posed->demand->amounts[i], unit = s->posed->scenario.units[i];
        if (need.numerator <= 0)
            continue;
        if (!rbc_number_multiply(need, (rbc_number){unit.denominator, unit.numerator}, &need) ||
            need.numerator >= RBC_MAX_COUNT)
            return rbc_fail(s->err, RBC_ERR_RANGE,
                            "--allow-short: the need for '%.100s' has too many digits",
                            catalog->resource_names[i]);
        all->of[all->count++] = (rbc_slack){.row = i, .need = need};
    }
    choose_weights(all);
    return RBC_OK;
}

/* The slacks are the last columns. */
static rbc_status weigh(rbc_stages *s, const shortfalls *all, rbc_wide whole, double share)
{
    int32_t first = s->model->components - all->count;
    rbc_wide *amounts = RBC_TAKE_ZEROS(s->task.memory, rbc_wide, s->model->components);
    if (!amounts)
        return rbc_no_memory(s->err);
    for (int32_t k = 0; k < all->count; k++)
        amounts[first + k] = -(whole / all->of[k].need.numerator);
    rbc_maximum maximum;
    RBC_TRY(rbc_row_of(s, amounts, &maximum));
    return rbc_settle_row(s, maximum, share);
}

static int64_t most_units(const rbc_model *model, int32_t j)
{
    const rbc_rules *rules = model->rules ? &model->rules[j] : NULL;
    int64_t most = model->max[j];
    if (!rules || rules->owned > 0 || most == RBC_UNLIMITED)
        return most;
    return most < rbc_smallest_order(rules) ? 0 : most - most % rules->pack;
}

/* Per row, what all the stock would give, or RBC_WIDE_MAX. `stock` starts as zeros. */
static void add_up_stock(const rbc_model *model, rbc_wide *stock)
{
    for (int32_t j = 0; j < model->components; j++) {
        int64_t units = most_units(model, j);
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            rbc_wide *sum = &stock[model->resource[e]];
            if (model->amount[e] > 0 &&
                (units == RBC_UNLIMITED || !rbc_wide_add_product(sum, model->amount[e], units)))
                *sum = RBC_WIDE_MAX;
        }
    }
}

/* Whether no resource that is short could be any less so, even if the others got nothing. Then the
 * weights do not matter. `reached` is the need that has been met. */
static rbc_status test_each_alone(rbc_stages *s, const shortfalls *all, const rbc_wide *reached,
                                  bool *is_best)
{
    const rbc_wide *wanted = s->task.need;
    rbc_wide *need = RBC_COPY(s->task.memory, wanted, s->model->resources);
    rbc_answer trial = {.counts = RBC_TAKE(s->task.memory, int64_t, s->model->components)};
    rbc_wide *stock = RBC_TAKE_ZEROS(s->task.memory, rbc_wide, s->model->resources);
    if (!need || !trial.counts || !stock)
        return rbc_no_memory(s->err);
    add_up_stock(s->model, stock);
    for (int32_t k = 0; k < all->count; k++)
        need[all->of[k].row] = 0;
    rbc_task task = rbc_plain_task(s->task);
    task.need = need;
    task.limits = rbc_limits_share(task.limits, 0.25);
    RBC_LOCAL_SEARCHER(searcher, RBC_METHOD_EXACT, s->model);
    *is_best = true;
    for (int32_t k = 0; k < all->count && *is_best; k++) {
        int32_t row = all->of[k].row;
        if (reached[row] == wanted[row] || reached[row] >= stock[row])
            continue; /* a search for each part that is sold out would take quadratic time */
        need[row] = reached[row] + 1;
        RBC_TRY(rbc_probe(&searcher, &task, &trial, s->err));
        *is_best = trial.outcome == RBC_INFEASIBLE;
        need[row] = 0;
    }
    s->best.steps += trial.steps;
    return RBC_OK;
}

/* If each shortfall is the least that it can be, the needs are simply lowered. That spares the
 * later stages the slacks, and a row that ties all the resources together. */
static rbc_status try_lower_needs(rbc_stages *s, const shortfalls *all, const rbc_answer *found,
                                  bool *is_done)
{
    rbc_wide *net = RBC_TAKE_ZEROS(s->task.memory, rbc_wide, s->model->resources);
    rbc_wide *reached = RBC_COPY(s->task.memory, s->task.need, s->model->resources);
    if (!net || !reached)
        return rbc_no_memory(s->err);
    for (int32_t j = 0; j < s->model->components; j++)
        if (!rbc_add_units(s->model, j, found->counts[j], net))
            return rbc_fail(s->err, RBC_ERR_RANGE, "an amount has too many digits");
    for (int32_t i = 0; i < s->model->resources; i++)
        reached[i] = net[i] < reached[i] ? net[i] : reached[i];
    RBC_TRY(test_each_alone(s, all, reached, is_done));
    if (!*is_done)
        return RBC_OK;
    s->task.need = reached;
    s->task.advised_need = NULL;
    return rbc_stages_keep(s, found);
}

rbc_status rbc_settle_shortfall(rbc_stages *s, double share)
{
    shortfalls all = {0};
    RBC_TRY(list_needs(s, &all));
    s->is_short = true;
    rbc_stages slack = *s;
    RBC_TRY(rbc_stages_add_slacks(&slack, all.of, all.count));
    RBC_TRY(rbc_stages_find_any(&slack));
    if (!rbc_stages_found(&slack)) {
        *s = slack;
        return RBC_OK;
    }
    rbc_stages rough = slack;
    RBC_TRY(weigh(&rough, &all, all.rough, share));
    s->best.steps = rough.best.steps;
    bool is_done;
    RBC_TRY(try_lower_needs(s, &all, &rough.best, &is_done));
    if (is_done)
        return RBC_OK;
    rough.best.steps = slack.best.steps = s->best.steps;
    if (all.exact == all.rough || all.exact == 0) {
        *s = rough;
        s->has_doubt |= all.exact == 0;
        return RBC_OK;
    }
    *s = slack;
    RBC_TRY(rbc_stages_keep(s, &rough.best));
    return weigh(s, &all, all.exact, share);
}

rbc_status rbc_drop_needs(rbc_stages *s)
{
    rbc_posed *posed = s->posed;
    int32_t resources = posed->catalog->model.resources;
    rbc_demand *demand = RBC_COPY(s->task.memory, posed->demand, 1);
    if (!demand || !(demand->amounts = RBC_COPY(s->task.memory, demand->amounts, resources)))
        return rbc_no_memory(s->err);
    for (int32_t i = 0; i < resources; i++) {
        if (posed->need[i] > 0) {
            posed->need[i] = 0;
            demand->amounts[i] = rbc_number_whole(0);
        }
    }
    posed->demand = demand;
    return RBC_OK;
}

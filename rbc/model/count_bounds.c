#include "rbc/model/count_bounds.h"

#include "rbc/base/arena.h"

/* Rounds go on while they make a bound finite, and for a few more while they lower one: around a
 * lossy loop that could last for ever. Each looks only at what the last one changed, and all of
 * them together at each entry only so often. */
enum { MAX_LOWERING_ROUNDS = 30, VISITS_PER_ENTRY = 200, LEAST_VISITS = 20000000 };

typedef struct {
    rbc_wide value;
    bool unknown; /* unlimited, or beyond 128 bits */
} total;

typedef struct {
    total most_provided, least_consumed, most_consumed;
} activity;

static void accumulate(total *sum, rbc_wide amount, int64_t count)
{
    if (count == RBC_UNLIMITED || !rbc_wide_add_product(&sum->value, amount, count))
        sum->unknown = true;
}

static rbc_wide least(rbc_wide a, rbc_wide b)
{
    return a < b ? a : b;
}

static rbc_wide most(rbc_wide a, rbc_wide b)
{
    return a > b ? a : b;
}

/* A component cannot consume more than can be provided and spared, unless it idles. */
static rbc_wide supplied_count(const rbc_model *model, const rbc_wide *need, const activity *rows,
                               int32_t j)
{
    rbc_wide bound = RBC_UNLIMITED;
    for (int32_t k = model->start[j]; k < model->start[j + 1]; k++) {
        const activity *row = &rows[model->resource[k]];
        rbc_wide spare;
        if (model->amount[k] > 0 || rbc_entry_scales(model, k) || row->most_provided.unknown ||
            row->least_consumed.unknown ||
            !rbc_wide_add(row->most_provided.value - row->least_consumed.value,
                          -need[model->resource[k]], &spare))
            continue;
        rbc_wide more = most(spare, 0) / -model->amount[k];
        more += rbc_is_divisible(model, j) && spare % model->amount[k] > 0;
        bound = least(bound, model->min[j] + least(more, bound));
    }
    return bound;
}

/* Take, of the cheapest configurations, one with the fewest units. Were a count a whole pack above
 * `enough`, one pack could go: the rest would still be used, reach the min_order and the last price
 * break, and alone cover all that can be needed of what it provides. */
static rbc_wide useful_count(const rbc_model *model, const rbc_wide *need, const activity *rows,
                             int32_t j)
{
    rbc_wide enough = most(model->min[j], 1), pack = 1;
    if (model->rules) {
        const rbc_rules *rules = &model->rules[j];
        int64_t last_break = rules->break_count ? rules->breaks[rules->break_count - 1].from : 0;
        enough = most(enough, rules->owned + most(last_break, rules->min_order));
        pack = rules->pack;
    }
    for (int32_t k = model->start[j]; k < model->start[j + 1]; k++) {
        const total *consumed = &rows[model->resource[k]].most_consumed;
        rbc_wide wanted;
        if (model->amount[k] < 0)
            continue;
        if (consumed->unknown || !rbc_wide_add(consumed->value, need[model->resource[k]], &wanted))
            return RBC_UNLIMITED;
        enough = most(enough, rbc_wide_ceil_divide(wanted, model->amount[k]));
    }
    return least(enough, RBC_UNLIMITED) + pack - 1;
}

/* The most that any one price allows, among the counts at which it applies. */
static rbc_wide affordable_count(const rbc_model *model, rbc_wide cap, int32_t j)
{
    const rbc_rules *rules = rbc_rules_of(model, j);
    rbc_wide bought = 0;
    for (int32_t t = 0; t <= rules->break_count && cap >= rules->setup; t++) {
        rbc_wide price = t > 0 ? rules->breaks[t - 1].price : model->price[j];
        rbc_wide count = t < rules->break_count ? rules->breaks[t].from - 1 : RBC_UNLIMITED;
        if (price > 0)
            count = least(count, (cap - rules->setup) / price);
        if (t == 0 || count >= rules->breaks[t - 1].from)
            bought = most(bought, count);
    }
    return bought + rules->owned + rbc_is_divisible(model, j);
}

static int64_t as_bound(const rbc_model *model, int32_t j, rbc_wide count)
{
    return count > RBC_MAX_COUNT ? RBC_UNLIMITED : (int64_t)most(count, model->min[j]);
}

/* A set of numbers, in the order that they came. */
typedef struct {
    int32_t *items, count;
    bool *holds;
} worklist;

static worklist empty_worklist(rbc_arena *arena, int32_t room)
{
    return (worklist){RBC_TAKE(arena, int32_t, room), 0, RBC_TAKE_ZEROS(arena, bool, room)};
}

static void enlist(worklist *list, int32_t item)
{
    if (!list->holds[item])
        list->items[list->count++] = item;
    list->holds[item] = true;
}

static int32_t take_last(worklist *list)
{
    int32_t item = list->items[--list->count];
    list->holds[item] = false;
    return item;
}

typedef struct {
    int32_t component, entry;
} user;

typedef struct {
    const rbc_model *model;
    const rbc_wide *need;
    int64_t *upper;
    activity *rows;
    int32_t *first_user; /* per resource */
    user *users;
    worklist resources, components; /* those to look at again */
    int64_t visits;                 /* of entries */
} propagation;

static void index_users(propagation *p)
{
    const rbc_model *model = p->model;
    for (int32_t k = 0; k < model->start[model->components]; k++)
        p->first_user[model->resource[k]]++;
    for (int32_t i = 0; i < model->resources; i++)
        p->first_user[i + 1] += p->first_user[i];
    for (int32_t j = model->components - 1; j >= 0; j--)
        for (int32_t k = model->start[j]; k < model->start[j + 1]; k++)
            p->users[--p->first_user[model->resource[k]]] = (user){j, k};
}

static void measure(propagation *p, int32_t i)
{
    const rbc_model *model = p->model;
    activity *row = &p->rows[i];
    *row = (activity){0};
    for (const user *u = p->users + p->first_user[i]; u < p->users + p->first_user[i + 1]; u++) {
        rbc_wide amount = model->amount[u->entry];
        if (amount > 0) {
            accumulate(&row->most_provided, amount, p->upper[u->component]);
        } else {
            accumulate(&row->least_consumed, -amount,
                       rbc_entry_scales(model, u->entry) ? 0 : model->min[u->component]);
            accumulate(&row->most_consumed, -amount, p->upper[u->component]);
        }
        enlist(&p->components, u->component);
        p->visits++;
    }
}

/* Returns whether it made a bound finite. */
static bool run_round(propagation *p, bool optimal)
{
    const rbc_model *model = p->model;
    while (p->resources.count > 0)
        measure(p, take_last(&p->resources));
    bool made_finite = false;
    while (p->components.count > 0) {
        int32_t j = take_last(&p->components);
        rbc_wide count = supplied_count(model, p->need, p->rows, j);
        if (optimal)
            count = least(count, useful_count(model, p->need, p->rows, j));
        p->visits += model->start[j + 1] - model->start[j];
        int64_t bound = as_bound(model, j, count);
        if (bound >= p->upper[j])
            continue;
        made_finite |= p->upper[j] == RBC_UNLIMITED;
        p->upper[j] = bound;
        for (int32_t k = model->start[j]; k < model->start[j + 1]; k++)
            enlist(&p->resources, model->resource[k]);
    }
    return made_finite;
}

static void run_rounds(propagation *p, bool optimal)
{
    const rbc_model *model = p->model;
    for (int32_t i = 0; i < model->resources; i++)
        enlist(&p->resources, i);
    for (int32_t j = 0; j < model->components; j++)
        enlist(&p->components, j);
    int64_t most_visits =
        LEAST_VISITS + (int64_t)VISITS_PER_ENTRY * model->start[model->components];
    int lowering = 0;
    do
        lowering += !run_round(p, optimal);
    while (p->resources.count > 0 && lowering < MAX_LOWERING_ROUNDS && p->visits < most_visits);
}

static rbc_status propagate(const rbc_model *model, const rbc_wide *need, bool optimal,
                            int64_t *upper, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    propagation p = {model,
                     need,
                     upper,
                     .rows = RBC_TAKE(&arena, activity, model->resources),
                     .first_user = RBC_TAKE_ZEROS(&arena, int32_t, model->resources + 1),
                     .users = RBC_TAKE(&arena, user, model->start[model->components]),
                     .resources = empty_worklist(&arena, model->resources),
                     .components = empty_worklist(&arena, model->components)};
    if (!p.rows || !p.first_user || !p.users || !p.resources.items || !p.resources.holds ||
        !p.components.items || !p.components.holds)
        return rbc_no_memory(err);
    index_users(&p);
    run_rounds(&p, optimal);
    return RBC_OK;
}

rbc_status rbc_bound_valid_counts(const rbc_model *model, const rbc_wide *need, int64_t *upper,
                                  rbc_error *err)
{
    for (int32_t j = 0; j < model->components; j++)
        upper[j] = as_bound(model, j, model->max[j]);
    return propagate(model, need, false, upper, err);
}

rbc_status rbc_bound_optimal_counts(const rbc_model *model, const rbc_wide *need, rbc_wide cap,
                                    int64_t *upper, rbc_error *err)
{
    for (int32_t j = 0; j < model->components; j++) {
        rbc_wide affordable = cap == RBC_WIDE_MAX ? RBC_UNLIMITED : affordable_count(model, cap, j);
        upper[j] = as_bound(model, j, least(model->max[j], affordable));
    }
    return propagate(model, need, true, upper, err);
}

/* Resources are ranked by how few steps make them from nothing, and each is bought from components
 * whose inputs rank before it. That leaves out the cycles, around which rounding up never ends. */
#include "search/heuristics/repair.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SWEEPS = 50 }; /* one does, unless a max or a rule forces a detour */
enum { MOST_SINGLE_PURCHASES = 12 };

#define FREE_PRICE 1e-3 /* so that free units count too */
#define UNRANKED INT32_MAX

typedef struct {
    int32_t component, entry;
} user;

typedef struct {
    rbc_search *search;
    const rbc_model *model;
    int64_t *counts;
    rbc_wide *shortfall; /* per resource, like the next three */
    int32_t *first_user;
    int32_t *rank;
    double *worth; /* the lowest cost of a unit, its inputs included */
    user *users;
    int32_t *ranked; /* the resources by rank */
    int32_t ranked_count;
    int32_t *missing_inputs; /* per component, like the next */
    int32_t *ready_at;       /* the first rank that it may provide */
    int32_t *newcomers;      /* components, as list_newcomers() leaves them */
    bool overflowed;
} repair;

static void index_users(repair *r)
{
    const rbc_model *model = r->model;
    for (int32_t e = 0; e < model->start[model->components]; e++)
        r->first_user[model->resource[e]]++;
    for (int32_t i = 0; i < model->resources; i++)
        r->first_user[i + 1] += r->first_user[i];
    for (int32_t j = model->components - 1; j >= 0; j--) {
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            r->users[--r->first_user[model->resource[e]]] = (user){j, e};
            r->missing_inputs[j] += model->amount[e] < 0;
        }
        r->ready_at[j] = UNRANKED;
    }
}

static void reach(repair *r, int32_t i, double worth)
{
    if (r->rank[i] == UNRANKED) {
        r->rank[i] = r->ranked_count;
        r->ranked[r->ranked_count++] = i;
    }
    r->worth[i] = fmin(r->worth[i], worth);
}

/* All its inputs rank before `rank`. */
static void make_ready(repair *r, int32_t j, int32_t rank)
{
    const rbc_model *model = r->model;
    if (model->max[j] == 0)
        return;
    r->ready_at[j] = rank;
    double cost = rbc_wide_to_double(model->price[j]) + FREE_PRICE;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (model->amount[e] < 0)
            cost -= rbc_wide_to_double(model->amount[e]) * r->worth[model->resource[e]];
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (model->amount[e] > 0 && r->rank[model->resource[e]] >= rank)
            reach(r, model->resource[e], cost / rbc_wide_to_double(model->amount[e]));
}

static void rank_resources(repair *r)
{
    const rbc_model *model = r->model;
    for (int32_t i = 0; i < model->resources; i++) {
        r->rank[i] = UNRANKED;
        r->worth[i] = INFINITY;
    }
    for (int32_t j = 0; j < model->components; j++)
        if (r->missing_inputs[j] == 0)
            make_ready(r, j, 0);
    for (int32_t i = 0; i < model->resources; i++)
        if (r->search->task->need[i] < 0 && r->rank[i] == UNRANKED)
            reach(r, i, 0);
    for (int32_t k = 0; k < r->ranked_count; k++) {
        const int32_t *first = &r->first_user[r->ranked[k]];
        for (const user *u = r->users + first[0]; u < r->users + first[1]; u++)
            if (model->amount[u->entry] < 0 && --r->missing_inputs[u->component] == 0)
                make_ready(r, u->component, k + 1);
    }
    for (int32_t i = 0; i < model->resources; i++)
        if (r->rank[i] == UNRANKED)
            r->ranked[r->ranked_count++] = i;
}

static void change_shortfall(repair *r, int32_t j, int64_t more)
{
    const rbc_model *model = r->model;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        r->overflowed |=
            !rbc_wide_add_product(&r->shortfall[model->resource[e]], model->amount[e], -more);
}

static void buy(repair *r, int32_t j, int64_t units)
{
    r->counts[j] += units;
    change_shortfall(r, j, units);
}

static bool is_excluded(const repair *r, int32_t j)
{
    const rbc_rules *rules = r->model->rules;
    for (int32_t k = 0; rules && k < rules[j].excluded_count; k++)
        if (r->counts[rules[j].excluded[k]] > 0)
            return true;
    return false;
}

/* Lists the unused components that using j brings in, itself and all that it requires. Returns how
 * many they are, or -1 if a rule or a max forbids one. */
static int32_t list_newcomers(repair *r, int32_t j)
{
    const rbc_rules *rules = r->model->rules;
    if (!rules || r->counts[j] > 0)
        return 0;
    int32_t count = 0;
    r->newcomers[count++] = j;
    r->counts[j] = 1; /* for now, so that they can exclude each other */
    bool allowed = true;
    for (int32_t n = 0; allowed && n < count; n++) {
        int32_t next = r->newcomers[n];
        r->search->work += 4 + rules[next].excluded_count + rules[next].required_count;
        allowed = r->model->max[next] > 0 && !is_excluded(r, next) && !rbc_search_halted(r->search);
        for (int32_t k = 0; k < rules[next].required_count; k++) {
            int32_t required = rules[next].required[k];
            if (r->counts[required] == 0) {
                r->newcomers[count++] = required;
                r->counts[required] = 1;
            }
        }
    }
    for (int32_t n = 0; n < count; n++)
        r->counts[r->newcomers[n]] = 0;
    return allowed ? count : -1;
}

/* Minimums, and what used components require. Returns whether it bought any. */
static bool buy_compulsory(repair *r)
{
    const rbc_model *model = r->model;
    bool bought = false;
    for (int32_t j = 0; j < model->components; j++) {
        if (r->counts[j] < model->min[j])
            buy(r, j, model->min[j] - r->counts[j]);
        for (int32_t k = 0; model->rules && r->counts[j] > 0 && k < model->rules[j].required_count;
             k++) {
            if (r->counts[model->rules[j].required[k]] == 0) {
                buy(r, model->rules[j].required[k], 1);
                bought = true;
            }
        }
    }
    return bought;
}

typedef struct {
    user provider;
    int64_t units;
    bool in_cycle;
    double loss; /* what it costs and uses up, per worth of the shortfall that it covers */
} purchase;

static purchase consider(const repair *r, int32_t i, user provider)
{
    const rbc_model *model = r->model;
    int32_t j = provider.component;
    rbc_wide units = rbc_wide_ceil_divide(r->shortfall[i], model->amount[provider.entry]);
    int64_t room = (model->max[j] < RBC_MAX_COUNT ? model->max[j] : RBC_MAX_COUNT) - r->counts[j];
    purchase p = {provider, units < room ? (int64_t)units : room, r->ready_at[j] > r->rank[i],
                  INFINITY};
    double spent = (double)p.units * (rbc_wide_to_double(model->price[j]) + FREE_PRICE);
    double covered = 0;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        double before = rbc_wide_to_double(r->shortfall[model->resource[e]]);
        double after = before - (double)p.units * rbc_wide_to_double(model->amount[e]);
        double change = (after > 0 ? after : 0) - (before > 0 ? before : 0);
        if (change > 0)
            spent += change * r->worth[model->resource[e]];
        else if (change < 0)
            covered -= change * r->worth[model->resource[e]];
    }
    r->search->work += 20 + 6 * (model->start[j + 1] - model->start[j]);
    if (spent / covered >= 0)
        p.loss = spent / covered;
    return p;
}

static bool is_better(const purchase *one, const purchase *other)
{
    return one->in_cycle != other->in_cycle ? other->in_cycle : one->loss < other->loss;
}

static int better_first(const void *one, const void *other)
{
    const purchase *a = one, *b = other;
    int order = is_better(b, a) - is_better(a, b);
    return order != 0 ? order : a->provider.component - b->provider.component;
}

/* What it requires is bought at once, before another purchase can exclude that. */
static bool make_purchase(repair *r, purchase p)
{
    int32_t newcomers = list_newcomers(r, p.provider.component);
    if (newcomers < 0)
        return false;
    buy(r, p.provider.component, p.units);
    for (int32_t n = 1; n < newcomers; n++)
        buy(r, r->newcomers[n], 1);
    return true;
}

static bool supply_from_best(repair *r, int32_t i)
{
    purchase best = {.units = 0};
    for (const user *u = r->users + r->first_user[i]; u < r->users + r->first_user[i + 1]; u++) {
        if (r->model->amount[u->entry] < 0)
            continue;
        purchase next = consider(r, i, *u);
        if (next.units > 0 && (best.units == 0 || is_better(&next, &best)) &&
            list_newcomers(r, u->component) >= 0)
            best = next;
    }
    return best.units > 0 && make_purchase(r, best);
}

/* Where each provider has only a few units, weighing them all for every purchase would take
 * quadratic time. This weighs them once for half of the shortfall. */
static bool supply_half(repair *r, int32_t i)
{
    rbc_arena_mark mark = r->search->arena.at;
    purchase *offers =
        RBC_TAKE(&r->search->arena, purchase, r->first_user[i + 1] - r->first_user[i]);
    if (!offers)
        return false;
    int32_t count = 0;
    for (const user *u = r->users + r->first_user[i]; u < r->users + r->first_user[i + 1]; u++)
        if (r->model->amount[u->entry] > 0)
            offers[count++] = consider(r, i, *u);
    qsort(offers, count, sizeof *offers, better_first);
    r->search->work += 100 * (int64_t)count;
    bool bought = false;
    rbc_wide half = r->shortfall[i] / 2;
    for (int32_t k = 0; k < count && r->shortfall[i] > half && !r->overflowed; k++) {
        purchase next = consider(r, i, offers[k].provider);
        bought |= next.units > 0 && make_purchase(r, next);
    }
    rbc_arena_release(&r->search->arena, mark);
    return bought;
}

static bool supply(repair *r, int32_t i)
{
    for (int purchases = 0; r->shortfall[i] > 0; purchases++) {
        if (r->overflowed || rbc_search_halted(r->search) ||
            !(purchases < MOST_SINGLE_PURCHASES ? supply_from_best(r, i) : supply_half(r, i)))
            return false;
    }
    return true;
}

static bool supply_all(repair *r)
{
    bool bought = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && bought; sweep++) {
        bought = buy_compulsory(r);
        for (int32_t k = r->model->resources - 1; k >= 0; k--) {
            bought |= r->shortfall[r->ranked[k]] > 0;
            if (!supply(r, r->ranked[k]))
                return false;
        }
        r->search->work += r->model->resources + r->model->components;
    }
    return !bought;
}

/* Takes away as many units as no need misses. Returns whether that is any. */
static bool drop_needless(repair *r, const rbc_column *column)
{
    const rbc_model *model = r->model;
    int32_t j = column->component;
    bool may_be_required = model->min[j] == 0 && !column->may_shrink;
    rbc_wide spare = r->counts[j] - model->min[j] - may_be_required;
    for (int32_t e = model->start[j]; spare > 0 && e < model->start[j + 1]; e++)
        if (model->amount[e] > 0 && -(r->shortfall[model->resource[e]] / model->amount[e]) < spare)
            spare = -(r->shortfall[model->resource[e]] / model->amount[e]);
    if (spare > 0)
        buy(r, j, -(int64_t)spare);
    return spare > 0;
}

/* The dearest go first. */
static void trim_and_offer(repair *r)
{
    const rbc_program *program = &r->search->program;
    bool dropped = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && dropped && !r->overflowed; sweep++) {
        dropped = false;
        for (int32_t k = program->columns - 1; k >= 0; k--) {
            const rbc_column *column = &program->column[program->by_price[k]];
            if (column->units > 0 && r->counts[column->component] > 0)
                dropped |= drop_needless(r, column);
        }
        r->search->work += 4 * (int64_t)program->columns;
    }
    rbc_search_offer_counts(r->search, r->counts);
}

static bool begin(repair *r, rbc_search *search, int64_t *counts)
{
    const rbc_model *model = search->program.model;
    *r = (repair){search, model, counts,
                  .shortfall = RBC_COPY(&search->arena, search->task->need, model->resources)};
    for (int32_t j = 0; r->shortfall && j < model->components; j++)
        if (counts[j] != 0)
            change_shortfall(r, j, counts[j]);
    return r->shortfall != NULL;
}

void rbc_repair(rbc_search *search, int64_t *counts)
{
    if (!rbc_search_may(search, RBC_USE_REPAIR))
        return;
    const rbc_model *model = search->program.model;
    rbc_arena *arena = &search->arena;
    rbc_arena_mark mark = arena->at;
    repair r;
    if (!begin(&r, search, counts))
        return;
    r.first_user = RBC_TAKE_ZEROS(arena, int32_t, model->resources + 1);
    r.rank = RBC_TAKE(arena, int32_t, model->resources);
    r.worth = RBC_TAKE(arena, double, model->resources);
    r.users = RBC_TAKE(arena, user, model->start[model->components]);
    r.ranked = RBC_TAKE(arena, int32_t, model->resources);
    r.missing_inputs = RBC_TAKE_ZEROS(arena, int32_t, model->components);
    r.ready_at = RBC_TAKE(arena, int32_t, model->components);
    r.newcomers = RBC_TAKE(arena, int32_t, model->components);
    if (!arena->failed) {
        index_users(&r);
        rank_resources(&r);
        search->work += 10 * (int64_t)model->start[model->components];
        if (supply_all(&r))
            trim_and_offer(&r);
    }
    rbc_arena_release(arena, mark);
}

void rbc_repair_node(rbc_search *search, const rbc_node *node)
{
    rbc_arena_mark mark = search->arena.at;
    int64_t *counts = RBC_TAKE_ZEROS(&search->arena, int64_t, search->program.model->components);
    if (counts && (!node || (rbc_node_nearest_point(search, node) &&
                             rbc_program_counts(&search->program, search->point, counts))))
        rbc_repair(search, counts);
    rbc_arena_release(&search->arena, mark);
}

void rbc_repair_rounded_down(rbc_search *search, const rbc_node *node)
{
    rbc_arena_mark mark = search->arena.at;
    rbc_node rounded = *node;
    rounded.value = RBC_COPY(&search->arena, node->value, node->rows);
    for (int i = 0; rounded.value && i < node->rows; i++)
        rounded.value[i] = floor(node->value[i] + RBC_INTEGRALITY);
    if (rounded.value)
        rbc_repair_node(search, &rounded);
    rbc_arena_release(&search->arena, mark);
}

void rbc_offer_trimmed(rbc_search *search)
{
    rbc_arena_mark mark = search->arena.at;
    int64_t *counts = RBC_TAKE(&search->arena, int64_t, search->program.model->components);
    repair r;
    if (counts && rbc_search_try(search) &&
        rbc_program_counts(&search->program, search->point, counts) && begin(&r, search, counts))
        trim_and_offer(&r);
    rbc_arena_release(&search->arena, mark);
}

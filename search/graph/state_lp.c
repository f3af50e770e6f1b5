#include "search/graph/state_lp.h"

#include "rbc/base/digest.h"
#include "search/graph/state_index.h"
#include "search/lp/node.h"

enum {
    MOST_ENTRIES = 1 << 21, /* of a dense tableau */
    MOST_WORK = 10000000    /* about 10 ms */
};

/* Any supply can be exceeded: by as much as a unit takes of it at most, for this many times the
 * dearest price. So a dead end has prices too, and they say which way leads out of it. */
#define OVERDRAFT_PRICE 100.0
#define SHORTFALL_PRICE 1e4 /* likewise for a resource that could be provided */

/* The resources that are short or may become so, and their providers. */
typedef struct {
    const rbc_state *state;
    int32_t rows, columns;
    int32_t *resource, *component; /* of each row and column */
    int32_t *row;                  /* per resource, from 1; 0 if it has none */
    bool *has_column;              /* per component */
} reach;

static void add_row(reach *r, int32_t i)
{
    if (r->row[i] > 0)
        return;
    r->resource[r->rows++] = i;
    r->row[i] = r->rows;
}

static void add_column(reach *r, int32_t j)
{
    const rbc_model *model = r->state->model;
    r->has_column[j] = true;
    r->component[r->columns++] = j;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (r->state->index->amount[e] < 0)
            add_row(r, model->resource[e]);
}

static void find_reach(reach *r)
{
    const rbc_state *state = r->state;
    for (int32_t i = 0; i < state->model->resources; i++)
        if (state->remaining[i] > 0)
            add_row(r, i);
    for (int32_t k = 0; k < r->rows; k++) {
        rbc_choices providers = state->index->resources[r->resource[k]].providers;
        for (int32_t p = 0; p < providers.count; p++)
            if (!r->has_column[providers.components[p]])
                add_column(r, providers.components[p]);
    }
}

/* Setups are left out, and units at hand make all units seem free: this errs on the low side. */
static double least_price(const rbc_state *state, int32_t j)
{
    const rbc_rules *rules = state->model->rules ? &state->model->rules[j] : NULL;
    rbc_wide price = state->model->price[j];
    for (int32_t k = 0; rules && k < rules->break_count; k++)
        price = rules->breaks[k].price < price ? rules->breaks[k].price : price;
    return rules && state->counts[j] < rules->owned ? 0 : rbc_wide_to_double(price);
}

static void fill_problem(const reach *r, double margin, rbc_problem *problem)
{
    const rbc_state *state = r->state;
    const rbc_model *model = state->model;
    problem->rows = problem->constraints = r->rows;
    memset(problem->matrix, 0, sizeof(double) * problem->rows * problem->stride);
    double dearest = 1;
    for (int32_t c = 0; c < r->columns; c++) {
        int32_t j = r->component[c];
        double room = (double)(model->max[j] - state->counts[j]);
        problem->price[c] = least_price(state, j);
        dearest = rbc_max(dearest, problem->price[c]);
        problem->upper[c] = room < RBC_EXACT_BELOW ? room : INFINITY;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            if (r->row[model->resource[e]] > 0)
                rbc_problem_row(problem, r->row[model->resource[e]] - 1)[c] =
                    state->index->amount[e];
    }
    for (int32_t k = 0; k < r->rows; k++) {
        double need = rbc_wide_to_double(state->remaining[r->resource[k]]);
        problem->need[k] = need + margin * rbc_max(need, 0);
        const rbc_resource_index *resource = &state->index->resources[r->resource[k]];
        bool is_supply = resource->providers.count == 0 || need < 0;
        rbc_problem_row(problem, k)[r->columns + k] = resource->largest;
        problem->price[r->columns + k] = dearest * (is_supply ? OVERDRAFT_PRICE : SHORTFALL_PRICE);
        problem->upper[r->columns + k] = INFINITY;
        rbc_problem_row_changed(problem, k);
    }
}

static void add_price(rbc_shadow_prices *prices, rbc_shadow_price *room, int32_t resource,
                      double price)
{
    /* Single precision gives the same prices the same digest, whatever pivots led to them. */
    float rounded = (float)price;
    if (!(rounded > 0) || isinf(rounded))
        return;
    room[prices->count++] = (rbc_shadow_price){resource, rounded};
    prices->digest += rbc_digest_double(resource, rounded);
}

static void read_prices(rbc_state_lp *lp, const reach *r, const rbc_node *node,
                        rbc_shadow_price *room)
{
    lp->prices = (rbc_shadow_prices){.of = room};
    for (int k = 0; k < node->width; k++) {
        int32_t row = ~node->nonbasic[k];
        if (row >= 0)
            add_price(&lp->prices, room, r->resource[row],
                      node->reduced[k] * node->problem->scale[row]);
    }
}

/* The simplex method uses a search only for its memory and its count of work. */
static bool solve(rbc_state_lp *lp, rbc_search *search, const reach *r, double margin)
{
    rbc_arena *arena = &search->arena;
    rbc_problem *problem = rbc_problem_create(arena, r->columns + r->rows, r->rows, true);
    if (!problem)
        return false;
    fill_problem(r, margin, problem);
    rbc_shadow_price *prices = RBC_TAKE(arena, rbc_shadow_price, r->rows + 1);
    double *values = RBC_TAKE(arena, double, problem->stride + 1);
    rbc_node node;
    if (arena->failed || !rbc_node_start(search, problem, &node))
        return false;
    rbc_dual_step step;
    rbc_lp_result result = rbc_node_solve(search, &node, INFINITY, &step);
    read_prices(lp, r, &node, prices);
    rbc_node_values(&node, values);
    for (int32_t c = 0; c < r->columns && result == RBC_LP_OPTIMAL; c++)
        lp->units[r->component[c]] = values[c];
    return !arena->failed;
}

bool rbc_state_lp_solve(rbc_state_lp *lp, const rbc_state *state, double margin)
{
    size_t n = state->model->components, m = state->model->resources;
    rbc_arena *arena = &lp->arena;
    rbc_arena_release(arena, (rbc_arena_mark){0});
    lp->units = RBC_TAKE_ZEROS(arena, double, n);
    reach r = {state, .resource = RBC_TAKE(arena, int32_t, m + 1),
               .component = RBC_TAKE(arena, int32_t, n + 1),
               .row = RBC_TAKE_ZEROS(arena, int32_t, m),
               .has_column = RBC_TAKE_ZEROS(arena, bool, n)};
    if (arena->failed || !r.row || !r.has_column)
        return false;
    find_reach(&r);
    if ((int64_t)r.rows * (r.columns + r.rows) > MOST_ENTRIES)
        return false;
    rbc_search search = {
        .arena = *arena, .scratch = lp->scratch, .work_limit = MOST_WORK, .next_poll = INT64_MAX};
    bool solved = solve(lp, &search, &r, margin);
    *arena = search.arena;
    lp->scratch = search.scratch;
    return solved;
}

void rbc_state_lp_clear(rbc_state_lp *lp)
{
    rbc_arena_clear(&lp->arena);
    rbc_arena_clear(&lp->scratch);
}

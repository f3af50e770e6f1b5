#include "search/packing/master_lp.h"

#include <stdlib.h>

/* Of a shortage, in prices of the cheapest unit that would end it. More would cost precision. */
#define PENALTY 1e3
#define PERTURBATION 1e-9 /* of a price: it breaks ties, and is below the tolerance of pricing */

enum {
    LOADS_PER_ROW = 2, /* columns beside the basis would be priced at each pivot, so they are few */
    SPARE_LOADS = 16,
    PIVOTS_PER_ROW = 200, /* after which the tableau has drifted, and is built anew */
    MOST_PASSES = 500     /* over the pool; beyond that it must be cycling */
};

bool rbc_master_is_affordable(const rbc_packing_instance *instance, int64_t work)
{
    enum { WORK_PER_CUBE = 50 }; /* of the rows: a pivot takes their square */
    int64_t rows = instance->kinds + instance->side.resources;
    return rows <= RBC_MOST_MASTER_ROWS && WORK_PER_CUBE * rows * rows * rows <= work;
}

static double unit_price(const rbc_master *m, int32_t type)
{
    return rbc_wide_to_double(rbc_least_unit_price(&m->packer->instance.side, type));
}

static int64_t owned_units(const rbc_master *m, int32_t type)
{
    const rbc_model *side = &m->packer->instance.side;
    return side->rules && m->has_side ? side->rules[type].owned : 0;
}

static int64_t least_units(const rbc_master *m, int32_t type)
{
    return m->has_side ? m->packer->instance.side.min[type] : 0;
}

static void link_type(rbc_master *m, int32_t type)
{
    if (m->link[type] > 0 || m->rows == RBC_MOST_MASTER_ROWS)
        return;
    m->link[type] = m->rows++;
    m->is_built = false;
}

static void set_penalties(rbc_master *m)
{
    const rbc_packing_instance *in = &m->packer->instance;
    const rbc_model *side = &in->side;
    double dearest = 1;
    for (int32_t t = 0; t < side->components; t++)
        dearest = rbc_max(dearest, m->max[t] > 0 ? unit_price(m, t) : 0);
    for (int32_t k = 0; k < in->kinds; k++) {
        int32_t t = 0;
        while (t < side->components && !(in->is_plain[t] && m->max[t] == RBC_UNLIMITED &&
                                         rbc_fitting(in, k, rbc_type_capacity(in, t), 1) > 0))
            t++;
        bool has_way_out = t < side->components && m->side_rows == 0;
        m->penalty[k] = has_way_out ? 2 * unit_price(m, t) + 1 : PENALTY * dearest;
    }
    for (int32_t e = 0; m->has_side && e < side->start[side->components]; e++) {
        double *largest = &m->side_scale[side->resource[e]];
        *largest = rbc_max(*largest, fabs(rbc_wide_to_double(side->amount[e])));
    }
    for (int r = 0; r < m->side_rows; r++) {
        m->side_scale[r] = rbc_scale_for(m->side_scale[r]);
        m->penalty[in->kinds + r] = PENALTY * dearest;
    }
}

bool rbc_master_open(rbc_master *m, rbc_packer *packer, const int64_t *max, bool has_side)
{
    const rbc_packing_instance *in = &packer->instance;
    rbc_arena *arena = &packer->arena;
    int32_t types = in->side.components;
    int side_rows = has_side ? in->side.resources : 0, rows = in->kinds + side_rows;
    *m = (rbc_master){.packer = packer,
                      .max = max,
                      .has_side = has_side,
                      .left = RBC_COPY(arena, in->wanted, in->kinds),
                      .taken = RBC_TAKE_ZEROS(arena, int64_t, types),
                      .is_closed = RBC_TAKE_ZEROS(arena, bool, types),
                      .threshold = RBC_TAKE(arena, double, types),
                      .search = {.work_limit = INT64_MAX, .next_poll = INT64_MAX},
                      .side_rows = side_rows,
                      .rows = rows,
                      .link = RBC_TAKE_ZEROS(arena, int32_t, types),
                      .side_scale = RBC_TAKE_ZEROS(arena, double, side_rows),
                      .penalty = RBC_TAKE(arena, double, rows),
                      .usage = RBC_TAKE(arena, double, types)};
    if (arena->failed)
        return false;
    set_penalties(m);
    for (int32_t t = 0; t < types; t++)
        if (max[t] > 0 && (least_units(m, t) > 0 || owned_units(m, t) > 0))
            link_type(m, t);
    return true;
}

void rbc_master_close(rbc_master *m)
{
    m->packer->arena.failed |= m->search.arena.failed;
    rbc_packer_count(m->packer, RBC_LP_SOLVES, m->search.statistics.counts[RBC_LP_SOLVES]);
    rbc_packer_count(m->packer, RBC_PIVOTS, m->search.statistics.counts[RBC_PIVOTS]);
    rbc_arena_clear(&m->search.arena);
    rbc_arena_clear(&m->search.scratch);
}

/* Adds so many units' amounts to the rows of the side model, which lie `step` apart. */
static void add_side_amounts(const rbc_master *m, int32_t type, double units, double *rows,
                             size_t step)
{
    const rbc_packing_instance *in = &m->packer->instance;
    for (int32_t e = in->side.start[type]; m->has_side && e < in->side.start[type + 1]; e++)
        rows[(in->kinds + in->side.resource[e]) * step] +=
            units * rbc_wide_to_double(in->side.amount[e]) * m->side_scale[in->side.resource[e]];
}

static void set_needs(const rbc_master *m, double *need)
{
    const rbc_packing_instance *in = &m->packer->instance;
    for (int32_t k = 0; k < in->kinds; k++)
        need[k] = (double)m->left[k];
    for (int r = 0; r < m->side_rows; r++)
        need[in->kinds + r] = rbc_wide_to_double(in->need[r]) * m->side_scale[r];
    for (int32_t t = 0; t < in->side.components; t++) {
        if (m->link[t] > 0)
            need[m->link[t]] = (double)m->taken[t];
        else if (m->taken[t] > 0)
            add_side_amounts(m, t, -(double)m->taken[t], need, 1);
    }
}

/* Two columns: the units that cost nothing more, and the rest. */
static void write_units(rbc_master *m, int32_t type, int column)
{
    rbc_problem *problem = m->problem;
    double max = m->max[type] == RBC_UNLIMITED ? INFINITY : (double)m->max[type];
    double least = rbc_min((double)least_units(m, type), max);
    problem->lower[column] = least;
    problem->upper[column] = rbc_min(rbc_max(least, (double)owned_units(m, type)), max);
    problem->upper[column + 1] = max - problem->upper[column];
    problem->price[column + 1] = unit_price(m, type);
    for (int c = column; c < column + 2; c++) {
        rbc_problem_row(problem, m->link[type])[c] = 1;
        add_side_amounts(m, type, 1, problem->matrix + c, problem->stride);
    }
}

/* With no load yet: their columns are empty, and fixed at 0. */
static bool build(rbc_master *m)
{
    const rbc_packing_instance *in = &m->packer->instance;
    rbc_arena *arena = &m->search.arena;
    rbc_arena_release(arena, (rbc_arena_mark){0});
    int shortages = in->kinds + m->side_rows;
    m->first_load = shortages + 2 * (m->rows - shortages);
    m->columns = m->first_load + LOADS_PER_ROW * m->rows + SPARE_LOADS;
    rbc_problem *problem = m->problem = rbc_problem_create(arena, m->columns, m->rows, true);
    m->dual = RBC_TAKE(arena, double, m->rows);
    m->entries = RBC_TAKE(arena, double, m->rows);
    m->value = RBC_TAKE(arena, double, rbc_padded(m->columns));
    m->load = RBC_TAKE(arena, int32_t, m->columns);
    if (arena->failed)
        return false;
    problem->rows = problem->constraints = m->rows;
    memset(problem->matrix, 0, sizeof(double) * m->rows * problem->stride);
    memset(m->load, -1, sizeof *m->load * m->columns);
    for (int r = 0; r < m->rows; r++)
        problem->scale[r] = 1;
    for (int r = 0; r < shortages; r++) {
        rbc_problem_row(problem, r)[r] = 1;
        problem->price[r] = m->penalty[r];
        problem->upper[r] = INFINITY;
    }
    for (int32_t t = 0; t < in->side.components; t++)
        if (m->link[t] > 0)
            write_units(m, t, shortages + 2 * (m->link[t] - shortages));
    set_needs(m, problem->need);
    m->built_at = m->search.statistics.counts[RBC_PIVOTS];
    m->is_built = rbc_node_start(&m->search, problem, &m->node);
    return m->is_built;
}

static void read_solution(rbc_master *m)
{
    const rbc_packing_instance *in = &m->packer->instance;
    const rbc_node *node = &m->node;
    memset(m->dual, 0, sizeof *m->dual * m->rows);
    for (int k = 0; k < node->width; k++)
        if (node->nonbasic[k] < 0)
            m->dual[~node->nonbasic[k]] = node->reduced[k];
    for (int r = 0; r < m->side_rows; r++)
        m->dual[in->kinds + r] *= m->side_scale[r];
    rbc_node_values(node, m->value);
    m->objective = rbc_dot(m->problem->price, m->value, m->problem->stride);
    m->is_short = false;
    for (int r = 0; r < in->kinds + m->side_rows; r++)
        m->is_short |= m->value[r] > RBC_INTEGRALITY;
    for (int32_t t = 0; t < in->side.components; t++) {
        double threshold = unit_price(m, t);
        for (int32_t e = in->side.start[t]; m->has_side && e < in->side.start[t + 1]; e++)
            threshold -=
                m->dual[in->kinds + in->side.resource[e]] * rbc_wide_to_double(in->side.amount[e]);
        if (m->link[t] > 0)
            threshold = m->dual[m->link[t]];
        bool is_open = !m->is_closed[t] && m->taken[t] < m->max[t];
        m->threshold[t] = is_open ? threshold : INFINITY;
    }
    m->packer->work += m->columns + 10 * in->side.components;
}

/* The nonbasic load that is furthest from entering, or -1. */
static int find_place(const rbc_master *m)
{
    const rbc_node *node = &m->node;
    int place = -1;
    for (int k = 0; k < node->width; k++) {
        if (node->nonbasic[k] < m->first_load || (node->direction[k] < 0 && node->range[k] > 0))
            continue;
        if (node->range[k] == 0)
            return k;
        if (place < 0 || node->reduced[k] > node->reduced[place])
            place = k;
    }
    return place;
}

/* Fills `entries`, and returns more units than the LP can have a use for. */
static double write_load(rbc_master *m, int32_t index)
{
    const rbc_loads *pool = &m->packer->pool;
    const rbc_portion *portions = rbc_portions_of(pool, index);
    int32_t type = pool->of[index].type, kinds = m->packer->instance.kinds;
    memset(m->entries, 0, sizeof *m->entries * m->rows);
    double most = 0;
    for (int32_t e = 0; e < pool->of[index].length; e++) {
        double left = (double)m->left[portions[e].kind];
        double held = m->entries[portions[e].kind] = rbc_min((double)portions[e].count, left);
        most = rbc_max(most, held > 0 ? left / held : 0);
    }
    if (m->link[type] > 0)
        m->entries[m->link[type]] = -1;
    else
        add_side_amounts(m, type, 1, m->entries, 1);
    for (int r = kinds; r < kinds + m->side_rows; r++)
        if (m->entries[r] > 0)
            most = rbc_max(most, (fabs(m->problem->need[r]) + PENALTY) / m->entries[r]);
    return most + 1;
}

/* A column acts as its entries would if they were taken off the needs, so the tableau's columns
 * for the rows' surpluses give its own. Returns false if there is no place for it. */
static bool enter(rbc_master *m, int32_t index)
{
    rbc_node *node = &m->node;
    int place = find_place(m);
    if (place < 0)
        return false;
    int32_t type = m->packer->pool.of[index].type, column = node->nonbasic[place];
    double upper = write_load(m, index);
    double price = m->link[type] > 0 ? 0 : unit_price(m, type);
    double reduced =
        price - PERTURBATION * unit_price(m, type) * rbc_random_unit(&m->packer->random);
    for (int i = 0; i < node->rows; i++)
        rbc_node_row(node, i)[place] = node->basic[i] < 0 ? -m->entries[~node->basic[i]] : 0;
    for (int k = 0; k < node->width; k++) {
        double entry = node->nonbasic[k] < 0 ? m->entries[~node->nonbasic[k]] : 0;
        if (entry == 0)
            continue;
        reduced -= entry * node->reduced[k];
        for (int i = 0; i < node->rows; i++)
            rbc_node_row(node, i)[place] += entry * rbc_node_row(node, i)[k];
    }
    for (int i = 0; i < node->rows; i++)
        node->value[i] -= upper * rbc_node_row(node, i)[place];
    node->reduced[place] = rbc_max(-reduced, 0);
    node->direction[place] = -1;
    node->range[place] = node->upper[column] = upper;
    m->problem->price[column] = price;
    m->load[column] = index;
    m->packer->work += 3 * m->columns + 8 * m->rows;
    return true;
}

typedef struct {
    double gain;
    int32_t index;
} candidate;

static int by_gain(const void *a, const void *b)
{
    const candidate *left = a, *right = b;
    if (left->gain != right->gain)
        return left->gain > right->gain ? -1 : 1;
    return left->index - right->index;
}

/* Brings in the pool's loads that gain the most for their worth. Returns whether there were any. */
static bool sift_pool(rbc_master *m)
{
    const rbc_loads *pool = &m->packer->pool;
    rbc_arena_mark mark = m->search.arena.at;
    candidate *candidates = RBC_TAKE(&m->search.arena, candidate, pool->count);
    int count = 0;
    for (int32_t index = 0; candidates && index < pool->count; index++) {
        const rbc_portion *portions = rbc_portions_of(pool, index);
        double worth = 0, threshold = m->threshold[pool->of[index].type];
        for (int32_t e = 0; threshold < INFINITY && e < pool->of[index].length; e++) {
            int64_t left = m->left[portions[e].kind];
            worth += m->dual[portions[e].kind] *
                     (double)(portions[e].count < left ? portions[e].count : left);
        }
        if (rbc_master_wants(m, pool->of[index].type, worth))
            candidates[count++] =
                (candidate){(worth - threshold) / (worth + fabs(threshold)), index};
    }
    if (count > 0)
        qsort(candidates, count, sizeof *candidates, by_gain);
    m->packer->work += 2 * (int64_t)pool->portion_count + 60 * count;
    int entered = 0;
    while (entered < count && entered < m->rows && enter(m, candidates[entered].index))
        entered++;
    rbc_arena_release(&m->search.arena, mark);
    return entered > 0;
}

/* Gives a row to each type of which the LP uses too many. */
static void link_overused(rbc_master *m)
{
    int32_t types = m->packer->instance.side.components;
    memset(m->usage, 0, sizeof *m->usage * types);
    for (int c = m->first_load; c < m->columns; c++)
        if (m->load[c] >= 0)
            m->usage[m->packer->pool.of[m->load[c]].type] += m->value[c];
    for (int32_t t = 0; t < types; t++)
        if (m->usage[t] > (double)(m->max[t] - m->taken[t]) + RBC_INTEGRALITY)
            link_type(m, t);
}

static void note_use(const rbc_master *m)
{
    for (int c = m->first_load; c < m->columns; c++)
        if (rbc_master_type_in(m, c) >= 0)
            m->packer->pool.of[m->load[c]].units = 1;
}

/* In slices, between which the packer looks at the clock. */
static bool pivot_to_optimum(rbc_master *m)
{
    enum { SLICE = 1000000 };
    rbc_dual_step step;
    rbc_lp_result result;
    m->packer->steps++;
    do {
        m->search.work = 0;
        m->search.work_limit = SLICE + 20 * (int64_t)m->rows * m->columns;
        result = rbc_node_solve(&m->search, &m->node, INFINITY, &step);
        m->packer->work += m->search.work + RBC_WORK_PER_STEP;
    } while (m->search.work >= m->search.work_limit && !rbc_packer_halted(m->packer) &&
             m->search.statistics.counts[RBC_PIVOTS] - m->built_at < 2 * PIVOTS_PER_ROW * m->rows);
    return result == RBC_LP_OPTIMAL;
}

bool rbc_master_solve(rbc_master *m)
{
    if (m->search.statistics.counts[RBC_PIVOTS] - m->built_at > PIVOTS_PER_ROW * m->rows)
        m->is_built = false;
    bool was_stuck = false;
    for (int pass = 0; pass < MOST_PASSES && !rbc_packer_halted(m->packer); pass++) {
        if (!m->is_built && !build(m))
            return false;
        if (!pivot_to_optimum(m)) {
            m->is_built = false;
            if (was_stuck)
                return false;
            was_stuck = true;
            continue;
        }
        read_solution(m);
        if (sift_pool(m))
            continue;
        link_overused(m);
        if (m->is_built) {
            note_use(m);
            return true;
        }
    }
    return false;
}

void rbc_master_fix(rbc_master *m, int32_t type, const int64_t *counts, int64_t units)
{
    for (int32_t k = 0; k < m->packer->instance.kinds; k++)
        m->left[k] = (rbc_wide)units * counts[k] < m->left[k] ? m->left[k] - units * counts[k] : 0;
    m->taken[type] += units;
    if (!m->is_built)
        return;
    memcpy(m->entries, m->problem->need, sizeof *m->entries * m->rows);
    set_needs(m, m->problem->need);
    rbc_node_follow_needs(&m->node, m->entries);
    m->packer->work += 4 * m->columns;
}

void rbc_master_close_type(rbc_master *m, int32_t type)
{
    m->is_closed[type] = true;
    for (int c = m->first_load; m->is_built && c < m->columns; c++)
        if (m->load[c] >= 0 && m->packer->pool.of[m->load[c]].type == type)
            rbc_node_narrow(&m->node, c, 0, 0);
}

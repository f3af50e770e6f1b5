#include "search/guided/core.h"

#include "search/lp/safe_bound.h"

enum {
    MOST_ROUNDS = 30, /* of pricing, while the LP has no point */
    LEAST_ADDED = 4,  /* in a round, and one more for so many rows */
    MOST_PICKS = 256
};

#define RAY_LENGTH 1e3         /* times the highest price, so that a ray outweighs every price */
#define LACKING 1e-7           /* of a price: a lower rate is no rounding error */
#define ABOVE_ROUNDING 0x1p-39 /* of a term: keeps the rate of a throughput from being negative */
#define NEAR 0.01              /* of the LP's cost: a round that can gain no more is not worth it */
#define LEAST_PRICE 0x1p-10 /* prices are whole, so a free column is far cheaper than any other */

/* The throughput that a row ties to its components, or -1. */
static int32_t throughput_of(const rbc_program *program, int32_t row)
{
    int32_t link = row - program->model->resources;
    return link >= 0 && link < 2 * program->recipes ? program->columns - program->recipes + link / 2
                                                    : -1;
}

static bool add_column(rbc_core *core, int32_t j)
{
    const rbc_program *program = &core->search->program;
    rbc_reach *reach = &core->reach;
    if (j < 0 || reach->reached[j] || program->column[j].upper == 0)
        return false;
    reach->reached[j] = true;
    reach->column[reach->columns++] = j;
    for (int32_t e = program->column[j].first; program->recipes && e < program->column[j].last; e++)
        add_column(core, throughput_of(program, program->row[e]));
    return true;
}

/* Whether a column of the whole problem belongs to a component that is not in the core. */
static bool is_outside(const rbc_core *core, int j)
{
    int32_t column = core->whole->origin[j];
    return column < core->search->program.component_columns && !core->reach.reached[column];
}

static int32_t first_column(const rbc_program *program, int32_t component)
{
    int32_t first = 0;
    for (int32_t last = program->component_columns; first < last;) {
        int32_t middle = first + (last - first) / 2;
        if (program->column[middle].component < component)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

bool rbc_core_add(rbc_core *core, int32_t component)
{
    const rbc_program *program = &core->search->program;
    bool is_new = false;
    for (int32_t j = first_column(program, component);
         j < program->component_columns && program->column[j].component == component; j++)
        is_new |= add_column(core, j);
    core->components += is_new;
    return is_new;
}

bool rbc_core_open(rbc_core *core, rbc_search *search, rbc_roots *roots)
{
    const rbc_program *program = &search->program;
    rbc_arena *arena = &search->arena;
    *core = (rbc_core){search, .bound = -INFINITY};
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_SETUP);
    core->whole = rbc_roots_whole(roots, search);
    rbc_search_leave(search, outer);
    if (!core->whole || core->whole->columns == 0)
        return false;
    core->duals = RBC_TAKE(arena, double, program->rows);
    core->rates = RBC_TAKE(arena, double, core->whole->stride);
    core->reach.column = RBC_TAKE(arena, int32_t, program->columns);
    core->reach.reached = RBC_TAKE_ZEROS(arena, bool, program->columns);
    core->reach.row = RBC_TAKE(arena, int32_t, program->rows);
    core->reach.row_place = RBC_TAKE(arena, int32_t, program->rows);
    if (arena->failed)
        return false;
    for (int j = 0; j < core->whole->columns; j++)
        if (core->whole->lower[j] > 0)
            rbc_core_add(core, program->column[core->whole->origin[j]].component);
    return true;
}

static bool comes_before(const rbc_program *program, int32_t a, int32_t b)
{
    const rbc_column *left = &program->column[a], *right = &program->column[b];
    return left->price != right->price ? left->price < right->price : a < b;
}

/* By insertion, since all but the latest are in order. */
static void sort_by_price(const rbc_program *program, rbc_reach *reach)
{
    for (int32_t k = 1; k < reach->columns; k++) {
        int32_t column = reach->column[k], at = k;
        for (; at > 0 && comes_before(program, column, reach->column[at - 1]); at--)
            reach->column[at] = reach->column[at - 1];
        reach->column[at] = column;
    }
}

/* A row holds by itself unless it is needed or consumed. */
static void choose_rows(const rbc_program *program, rbc_reach *reach)
{
    int32_t *matters = reach->row_place;
    for (int32_t i = 0; i < program->rows; i++)
        matters[i] = program->need[i] > 0;
    for (int32_t k = 0; k < reach->columns; k++) {
        const rbc_column *column = &program->column[reach->column[k]];
        for (int32_t e = column->first; e < column->last; e++)
            matters[program->row[e]] |= program->amount[e] < 0;
    }
    reach->rows = 0;
    for (int32_t i = 0; i < program->rows; i++) {
        reach->row_place[i] = matters[i] ? reach->rows : -1;
        if (reach->row_place[i] >= 0)
            reach->row[reach->rows++] = i;
    }
}

const rbc_problem *rbc_core_problem(rbc_core *core)
{
    sort_by_price(&core->search->program, &core->reach);
    choose_rows(&core->search->program, &core->reach);
    return rbc_root_of(core->search, &core->reach);
}

/* Takes the duals of the core's node, or those far along its ray if it has no point. */
static void take_duals(rbc_core *core, const rbc_node *node, rbc_dual_step ray)
{
    const rbc_problem *whole = core->whole;
    const double *scale = node->problem->scale;
    const double *along = ray.row >= 0 ? rbc_node_get_row(core->search, node, ray.row) : NULL;
    double length = ray.sign * RAY_LENGTH * (1 + whole->price[whole->columns - 1]);
    memset(core->duals, 0, sizeof *core->duals * whole->rows);
    for (int k = 0; k < node->width; k++) {
        int32_t row = ~node->nonbasic[k];
        double dual = node->reduced[k] - (along ? length * along[k] : 0);
        if (row >= 0 && dual > 0)
            core->duals[core->reach.row[row]] = dual * scale[row];
    }
    int32_t row = along ? ~node->basic[ray.row] : -1;
    if (row >= 0 && length > 0)
        core->duals[core->reach.row[row]] = length * scale[row];
}

/* A throughput passes its whole value on to its components, by the duals of its two rows. */
static void pass_on_value(rbc_core *core, int32_t throughput)
{
    const rbc_program *program = &core->search->program;
    const rbc_column *column = &program->column[throughput];
    double value = 0;
    for (int32_t e = column->first; e < column->last; e++) {
        double part = core->duals[program->row[e]] * rbc_wide_to_double(program->amount[e]);
        if (program->row[e] < program->model->resources)
            value += part + fabs(part) * ABOVE_ROUNDING;
    }
    for (int32_t e = column->first; e < column->last; e++)
        if (throughput_of(program, program->row[e]) == throughput)
            core->duals[program->row[e]] =
                rbc_max(0, -value / rbc_wide_to_double(program->amount[e]));
}

/* Sets the bound and the rates from the duals, by a node of the whole problem that has only those.
 */
static void price_all(rbc_core *core)
{
    const rbc_program *program = &core->search->program;
    const rbc_problem *whole = core->whole;
    for (int32_t j = program->columns - program->recipes; j < program->columns; j++)
        if (!core->reach.reached[j])
            pass_on_value(core, j);
    rbc_arena *arena = &core->search->arena;
    rbc_arena_mark mark = arena->at;
    rbc_node node = {.problem = whole, .lower = whole->lower, .upper = whole->upper};
    node.nonbasic = RBC_TAKE(arena, int32_t, whole->rows + 1);
    node.reduced = RBC_TAKE(arena, double, whole->rows + 1);
    for (; !arena->failed && node.width < whole->rows; node.width++) {
        node.nonbasic[node.width] = ~node.width;
        node.reduced[node.width] = core->duals[node.width] / whole->scale[node.width];
    }
    core->bound = rbc_safe_bound(core->search, &node, core->rates);
    rbc_arena_release(arena, mark);
}

/* What the duals pay for a unit, as a multiple of its price. */
static double merit(const rbc_core *core, int j)
{
    return 1 - core->rates[j] / (core->whole->price[j] + LEAST_PRICE);
}

typedef struct {
    double merit;
    int32_t column; /* of the program */
} pick;

/* Adds the components with the highest merits above `least`, and rates up to `room`. */
static int add_best(rbc_core *core, int count, double least, double room)
{
    const rbc_problem *whole = core->whole;
    pick best[MOST_PICKS + 1];
    int picked = 0, added = 0;
    count = count < MOST_PICKS ? count : MOST_PICKS;
    for (int j = 0; j < whole->columns && count > 0; j++) {
        double price = whole->price[j] + LEAST_PRICE;
        if (core->rates[j] >= (1 - least) * price || core->rates[j] > room || !is_outside(core, j))
            continue;
        pick next = {merit(core, j), whole->origin[j]};
        int at = picked;
        for (; at > 0 && best[at - 1].merit < next.merit; at--)
            best[at] = best[at - 1];
        best[at] = next;
        if (picked < count)
            picked++;
        if (picked == count)
            least = best[count - 1].merit;
    }
    core->search->work += whole->columns;
    for (int k = 0; k < picked; k++)
        added += rbc_core_add(core, core->search->program.column[best[k].column].component);
    return added;
}

void rbc_core_add_greedily(rbc_core *core, int count)
{
    const rbc_problem *whole = core->whole;
    for (int i = 0; i < whole->rows; i++)
        core->duals[i] = whole->need[i] > 0 ? 1 / whole->need[i] : 0;
    price_all(core);
    add_best(core, count, 0, INFINITY);
}

int rbc_core_add_by_price(rbc_core *core, int count)
{
    return add_best(core, count, -INFINITY,
                    rbc_problem_cutoff(core->search, core->whole) - core->bound);
}

/* Duals that overpay a column with no upper bound prove nothing until they are scaled down (Farley,
 * 1990). */
static void scale_to_feasible(rbc_core *core)
{
    double most = 1;
    for (int j = 0; j < core->whole->columns; j++)
        if (core->rates[j] < 0)
            most = rbc_max(most, merit(core, j));
    for (int i = 0; i < core->whole->rows; i++)
        core->duals[i] /= most * (1 + LACKING);
    price_all(core);
}

static rbc_wide excluded_by(double bound)
{
    return bound > 0 ? rbc_whole_below(ceil(bound)) - 1 : -1;
}

/* Solves the core's LP, and prices every column by its duals. Returns the LP's cost: infinity if it
 * has no point, and NaN if it cannot be solved. */
static double solve_and_price(rbc_core *core)
{
    rbc_search *search = core->search;
    const rbc_problem *problem = rbc_core_problem(core);
    rbc_node node;
    if (!problem || !rbc_node_start(search, problem, &node))
        return NAN;
    rbc_dual_step step;
    rbc_lp_result result = rbc_node_solve(search, &node, INFINITY, &step);
    if (result == RBC_LP_STUCK)
        return NAN;
    rbc_search_count(search, RBC_PRICING_ROUNDS, 1);
    take_duals(core, &node, result == RBC_LP_OPTIMAL ? (rbc_dual_step){.row = -1} : step);
    price_all(core);
    core->basics = 0;
    for (int i = 0; i < node.rows; i++)
        core->basics += node.basic[i] >= 0;
    if (search->arena.failed)
        return NAN;
    return result == RBC_LP_OPTIMAL ? node.objective : INFINITY;
}

bool rbc_core_price(rbc_core *core, int64_t rounds)
{
    rbc_search *search = core->search;
    rbc_arena_mark mark = search->arena.at;
    double cost = INFINITY;
    for (int round = 1; round <= MOST_ROUNDS; round++) {
        double before = cost;
        cost = solve_and_price(core);
        rbc_arena_release(&search->arena, mark);
        int wanted = LEAST_ADDED + core->reach.rows / LEAST_ADDED;
        if (isnan(cost) || add_best(core, wanted, 1 + LACKING, INFINITY) == 0)
            break;
        if (cost < INFINITY &&
            (--rounds == 0 || core->bound > (1 - NEAR) * cost || cost > (1 - NEAR) * before))
            break;
    }
    if (!isfinite(cost))
        return false;
    if (core->bound == -INFINITY)
        scale_to_feasible(core);
    rbc_search_exclude(search, excluded_by(core->bound));
    return core->is_priced = true;
}

rbc_wide rbc_core_excluded_outside(const rbc_core *core)
{
    double least = INFINITY;
    for (int j = 0; j < core->whole->columns; j++)
        if (core->rates[j] < least && is_outside(core, j))
            least = core->rates[j];
    if (least == INFINITY)
        return RBC_NO_BUDGET;
    return excluded_by((core->bound + rbc_max(least, 0)) * (1 - 2 * RBC_ROUNDING));
}

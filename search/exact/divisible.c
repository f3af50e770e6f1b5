#include "search/exact/divisible.h"

#include "rbc/base/random.h"
#include "search/exact/root_cache.h"

#define TIE 1e-9 /* of the cost: an LP that doubles put further below the cutoff does not tie */

enum { MOST_SOLVES = 256 };                              /* on one tableau, which drifts */
enum { MOST_TABLEAUS = 256, TABLEAU_ENTRIES = 1 << 19 }; /* of all that are kept, at worst */

typedef struct rbc_kept_tableau {
    uint64_t digest; /* 0 unless it is optimal */
    rbc_sifting sifting;
} kept_tableau;

typedef struct {
    rbc_search *search;
    rbc_box_lp lp;
    rbc_wide *need;
    rbc_wide fixed_cost;
    bool is_usual; /* just the whole columns are fixed */
} box;

/* Only the columns of components have to be whole. A level has no amount without its switch. */
static void free_the_rest(box *b, int64_t *lower, int64_t *upper)
{
    const rbc_program *program = &b->search->program;
    for (int32_t j = program->component_columns; j < program->columns; j++) {
        lower[j] = program->column[j].lower;
        upper[j] = program->column[j].upper;
    }
    b->is_usual = true;
    for (int32_t j = 0; j < program->component_columns; j++) {
        const rbc_column *column = &program->column[j];
        bool is_switch = column->level >= 0 && program->model->divisible[column->component];
        if (is_switch && upper[j] == 0)
            upper[column->level] = 0;
        b->is_usual &= !is_switch && lower[j] == upper[j];
    }
}

static bool subtract_fixed(box *b)
{
    const rbc_program *program = &b->search->program;
    b->lp.need = b->need = RBC_COPY(&b->search->arena, program->need, program->rows);
    bool fits = true;
    for (int32_t j = 0; b->need && j < program->columns; j++) {
        int64_t value = b->lp.lower[j];
        if (value == 0 || value < b->lp.upper[j])
            continue;
        const rbc_column *column = &program->column[j];
        fits &= rbc_wide_add_product(&b->fixed_cost, column->price, value);
        for (int32_t e = column->first; e < column->last; e++)
            fits &= rbc_wide_add_product(&b->need[program->row[e]], program->amount[e], -value);
    }
    b->search->work += 4 * (int64_t)program->columns;
    return fits && b->need;
}

/* NULL without memory. */
static rbc_problem *describe(const box *b, rbc_arena *memory, rbc_reach *reach)
{
    const rbc_program *program = &b->search->program;
    *reach = (rbc_reach){.column = RBC_TAKE(memory, int32_t, program->columns + 1)};
    reach->row = RBC_TAKE(memory, int32_t, program->rows + 1);
    reach->row_place = RBC_TAKE_ZEROS(memory, int32_t, program->rows + 1);
    if (memory->failed)
        return NULL;
    for (int32_t k = 0; k < program->columns; k++) {
        int32_t j = program->by_price[k];
        if (b->lp.lower[j] == b->lp.upper[j])
            continue;
        reach->column[reach->columns++] = j;
        for (int32_t e = program->column[j].first; e < program->column[j].last; e++)
            reach->row_place[program->row[e]] = 1;
    }
    for (int32_t i = 0; i < program->rows; i++) {
        reach->row[reach->rows] = i;
        reach->row_place[i] = reach->row_place[i] ? reach->rows++ : -1;
    }
    rbc_problem *problem = rbc_problem_of_reach(b->search, memory, reach);
    for (int j = 0; problem && j < problem->columns; j++) {
        int64_t upper = b->lp.upper[reach->column[j]];
        problem->lower[j] = (double)b->lp.lower[reach->column[j]];
        problem->upper[j] = upper == RBC_UNLIMITED ? INFINITY : (double)upper;
    }
    return problem;
}

static void set_needs(const box *b, rbc_problem *problem)
{
    for (int i = 0; i < problem->rows; i++)
        problem->need[i] = rbc_wide_to_double(b->need[b->lp.reach.row[i]]);
}

/* These two return NULL without memory. */
static rbc_node *start_anew(box *b, rbc_node *node)
{
    rbc_problem *problem = describe(b, &b->search->arena, &b->lp.reach);
    if (!problem)
        return NULL;
    b->lp.problem = problem;
    set_needs(b, problem);
    return rbc_node_start(b->search, problem, node) ? node : NULL;
}

static rbc_node *start_from_kept(box *b, rbc_amounts_lp *kept)
{
    rbc_search *search = b->search;
    if (!kept->problem && (kept->problem = describe(b, &kept->memory, &kept->reach))) {
        double size = kept->reach.columns + pow(kept->reach.rows + 4, 2);
        kept->places = 1 + (int)fmin(TABLEAU_ENTRIES / size, MOST_TABLEAUS);
        kept->tableaus = RBC_TAKE_ZEROS(&kept->memory, kept_tableau, kept->places);
    }
    rbc_problem *problem = kept->problem;
    double *old_need =
        problem && kept->tableaus ? RBC_COPY(&search->arena, problem->need, problem->rows) : NULL;
    if (!old_need)
        return NULL;
    b->lp.reach = kept->reach;
    b->lp.problem = problem;
    set_needs(b, problem);
    if (kept->node.problem && ++kept->solves < MOST_SOLVES) {
        if (kept->node.lu)
            kept->node.lu->factors = NULL; /* they were in the search's arena */
        rbc_node_follow_needs(&kept->node, old_need);
        return &kept->node;
    }
    rbc_node fresh;
    kept->solves = 0;
    kept->node.problem = NULL;
    rbc_arena_release(&kept->node_memory, (rbc_arena_mark){0});
    return rbc_node_start(search, problem, &fresh) &&
                   rbc_node_keep(&kept->node_memory, &fresh, &kept->node)
               ? &kept->node
               : NULL;
}

static bool lacks_what_is_fixed(const box *b)
{
    for (int32_t i = 0; i < b->search->program.rows; i++)
        if (b->lp.reach.row_place[i] < 0 && b->need[i] > 0)
            return true;
    return false;
}

static bool seems_whole(const box *b, const rbc_node *node)
{
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= 0 && rbc_node_fractionality(node, i) > RBC_INTEGRALITY &&
            b->lp.reach.column[node->basic[i]] < b->search->program.component_columns)
            return false;
    return true;
}

/* A basic column, and its value less that rounded up. */
typedef struct {
    int32_t column;
    mpq_t excess;
} rounded_value;

typedef struct {
    rounded_value *of;
    int count;
} rounded_values;

/* Writes the optimum to the search's point, rounded up. False if that is no valid one. */
static bool read_point(const box *b, const rbc_sifting *s, rounded_values *levels)
{
    rbc_search *search = b->search;
    const rbc_program *program = &search->program;
    memcpy(search->point, b->lp.lower, sizeof *search->point * program->columns);
    for (int j = 0; j < b->lp.reach.columns; j++) {
        int32_t column = b->lp.reach.column[j];
        rbc_wide value = rbc_sifting_resting_value(s, j);
        if (s->columns[j].is_basic) {
            rounded_value *level = &levels->of[levels->count++];
            level->column = column;
            mpq_init(level->excess);
            rbc_sifting_value(s, j, level->excess);
            if (!rbc_mpq_round_up(level->excess, &value) || value > RBC_MAX_COUNT) {
                rbc_search_overflow(search);
                return false;
            }
            rbc_mpq_add_wide(level->excess, -value);
            if (column < program->component_columns && mpq_sgn(level->excess) != 0)
                return false;
        }
        search->point[column] = (int64_t)value;
    }
    rbc_wide cost;
    return rbc_program_judge(program, search->point, search->net, &cost) == RBC_POINT_VALID;
}

/* At most one piece of a component is in use, so at most one of its levels is a fraction. */
static void write_amounts(rbc_search *search, rounded_values levels)
{
    const rbc_program *program = &search->program;
    int32_t components = program->model->components;
    rbc_arena *memory = &search->best_memory;
    rbc_arena_release(memory, (rbc_arena_mark){0});
    const char **amounts = search->best_amounts = RBC_TAKE_ZEROS(memory, const char *, components);
    int64_t *counts = RBC_TAKE(memory, int64_t, components);
    bool has_counts = amounts && counts && rbc_program_counts(program, search->point, counts);
    for (rounded_value *level = levels.of; has_counts && level < levels.of + levels.count;
         level++) {
        const rbc_column *column = &program->column[level->column];
        if (column->units > 0 && mpq_sgn(level->excess) != 0) {
            rbc_mpq_add_wide(level->excess, counts[column->component]);
            amounts[column->component] = rbc_mpq_text(memory, level->excess);
        }
    }
    search->arena.failed |= memory->failed;
}

static bool keep_point(const box *b, const rbc_sifting *s, mpq_t cost, rbc_wide rounded)
{
    rbc_search *search = b->search;
    rounded_values levels = {.of = RBC_TAKE(&search->arena, rounded_value, s->simplex.width)};
    bool is_valid = levels.of && read_point(b, s, &levels);
    if (is_valid) {
        write_amounts(search, levels);
        mpq_swap(search->best_exact_cost, cost);
        rbc_search_keep(search, search->point, rounded);
    }
    for (int k = 0; k < levels.count; k++)
        mpq_clear(levels.of[k].excess);
    return is_valid;
}

static bool take_optimum(const box *b, const rbc_sifting *s)
{
    rbc_search *search = b->search;
    mpq_t cost;
    mpq_init(cost);
    rbc_sifting_cost(s, cost);
    rbc_mpq_add_wide(cost, b->fixed_cost);
    rbc_wide rounded = RBC_WIDE_MAX;
    if (!rbc_mpq_round_up(cost, &rounded))
        rbc_search_overflow(search);
    bool is_settled = !rbc_search_improves(search, cost) || rounded > search->task->budget ||
                      (search->status == RBC_OK && keep_point(b, s, cost, rounded));
    mpq_clear(cost);
    return is_settled || rounded > search->cutoff;
}

static uint64_t digest_of_basis(const rbc_node *node)
{
    uint64_t digest = 0;
    for (int i = 0; i < node->rows; i++)
        digest += rbc_random_next(&(rbc_random){(uint64_t)node->basic[i]});
    return digest | 1;
}

/* `tableau` is used again if it has the node's basis. Any other would only take longer. */
static bool solve_exactly(const box *b, const rbc_node *node, int short_row, uint64_t digest,
                          kept_tableau *tableau)
{
    rbc_phase outer = rbc_search_enter(b->search, RBC_PHASE_RATIONAL);
    rbc_sifting *s = &tableau->sifting;
    rbc_simplex_result result = tableau->digest == digest
                                    ? rbc_sift_again(s, &b->lp)
                                    : rbc_sift(s, b->search, &b->lp, node, short_row);
    tableau->digest = result == RBC_SIMPLEX_OPTIMAL ? digest : 0;
    bool is_settled =
        result == RBC_SIMPLEX_OPTIMAL ? take_optimum(b, s) : result == RBC_SIMPLEX_EMPTY;
    rbc_search_leave(b->search, outer);
    return is_settled;
}

static bool solve(box *b, rbc_amounts_lp *kept, rbc_node *node, bool is_guess)
{
    rbc_search *search = b->search;
    double cutoff = rbc_wide_to_double(rbc_search_improving(search) - b->fixed_cost);
    rbc_dual_step step = {.row = -1};
    rbc_lp_result result = rbc_node_solve(search, node, is_guess ? cutoff : INFINITY, &step);
    if (is_guess && result == RBC_LP_BEYOND)
        return false;
    bool gains = result == RBC_LP_OPTIMAL &&
                 node->objective < (1 - TIE) * rbc_wide_to_double(search->cutoff - 1) -
                                       rbc_wide_to_double(b->fixed_cost);
    if (gains && !seems_whole(b, node))
        return false;
    int64_t work_limit = search->work_limit;
    if (gains) /* a heuristic that has found a better point must not lose it to the recount */
        search->work_limit = INT64_MAX;
    uint64_t digest = digest_of_basis(node);
    kept_tableau own = {0};
    bool is_settled =
        solve_exactly(b, node, result == RBC_LP_BEYOND ? step.row : -1, digest,
                      b->is_usual ? &kept->tableaus[digest / 2 % kept->places] : &own);
    if (work_limit < search->work_limit)
        search->work_limit = work_limit;
    rbc_sifting_clear(&own.sifting);
    if (result == RBC_LP_STUCK)
        node->problem = NULL;
    return is_settled;
}

bool rbc_settle_box(rbc_search *search, rbc_amounts_lp *kept, int64_t *lower, int64_t *upper,
                    bool is_guess)
{
    rbc_arena_mark mark = search->arena.at;
    box b = {search, .lp = {lower, .upper = upper}};
    free_the_rest(&b, lower, upper);
    bool is_settled = false;
    if (subtract_fixed(&b)) {
        rbc_node own, *node = b.is_usual ? start_from_kept(&b, kept) : start_anew(&b, &own);
        search->arena.failed |= !node;
        is_settled = node && (lacks_what_is_fixed(&b) || solve(&b, kept, node, is_guess));
    } else if (!is_guess && !search->arena.failed) {
        rbc_search_overflow(search);
    }
    rbc_arena_release(&search->arena, mark);
    return is_settled;
}

void rbc_amounts_lp_clear(rbc_amounts_lp *kept)
{
    for (int k = 0; kept->tableaus && k < kept->places; k++)
        rbc_sifting_clear(&kept->tableaus[k].sifting);
    rbc_arena_clear(&kept->memory);
    rbc_arena_clear(&kept->node_memory);
}

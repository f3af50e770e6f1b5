#include "search/exact/root_cache.h"

#include "search/presolve/dominance.h"

#include <string.h>

enum { MOST_BYTES_KEPT = 1 << 24 };

/* The search for dominated columns gets this much work, and one part in so many of a usual
 * demand's. A root that is built ahead of its demands can afford more. */
enum { LEAST_EFFORT = 20000, DOMINANCE_SHARE = 8, CAREFUL_EFFORT = 1000000 };

typedef struct rbc_root {
    /* The rows that its latest demand needed, and those that they lead to. Any pattern between the
     * two leads to the same rows. */
    uint64_t *pattern, *closure;
    uint64_t *first_pattern; /* which decided the order of the rows */
    rbc_problem *problem;
    int32_t *row;  /* the program's row for each of the problem's */
    double *doubt; /* per row, of its entries alone */
    rbc_projection *projection;
    rbc_dual_cache *dual_cache;
    int uses;
} rbc_root;

static bool exact_in_double(rbc_wide value)
{
    return rbc_wide_abs(value) < (int64_t)RBC_EXACT_BELOW;
}

static bool countable(const rbc_program *program)
{
    for (int32_t j = 0; j < program->columns; j++)
        if (!exact_in_double(program->column[j].lower))
            return false;
    for (int32_t l = 0; l < program->clauses.start[program->clauses.count]; l++)
        if (!exact_in_double(program->clauses.literals[l].value))
            return false;
    return true;
}

/* Gives each row room for its entries, in a problem that keeps them without zeros. */
static bool reserve_rows(rbc_arena *arena, rbc_problem *problem, const int64_t *lengths,
                         int64_t entries)
{
    problem->sparse = RBC_TAKE(arena, rbc_row, problem->rows);
    rbc_row room = {.entry = RBC_TAKE(arena, double, entries)};
    room.column = RBC_TAKE(arena, int32_t, entries);
    for (int i = 0; i < problem->rows && !arena->failed; i++) {
        problem->sparse[i] = room;
        room.entry += lengths[i];
        room.column += lengths[i];
    }
    return !arena->failed;
}

static void write_column(const rbc_program *program, const rbc_reach *reach, rbc_problem *problem,
                         int j)
{
    const rbc_column *column = &program->column[reach->column[j]];
    problem->origin[j] = reach->column[j];
    problem->price[j] = rbc_wide_to_double(column->price);
    problem->exact_prices &=
        exact_in_double(column->price) && !(column->is_level && column->price > 0);
    problem->lower[j] = (double)column->lower;
    problem->upper[j] = exact_in_double(column->upper) ? (double)column->upper : INFINITY;
    problem->open[j] = column->may_grow;
    problem->levels += column->is_level;
    for (int32_t e = column->first; e < column->last; e++) {
        int32_t i = reach->row_place[program->row[e]];
        if (i < 0)
            continue;
        double entry = rbc_wide_to_double(program->amount[e]);
        if (problem->sparse) {
            rbc_row *row = &problem->sparse[i];
            row->entry[row->length] = entry;
            row->column[row->length++] = j;
        } else {
            rbc_problem_row(problem, i)[j] = entry;
        }
        if (!exact_in_double(program->amount[e]))
            problem->doubt[i] = 1;
        else if (column->is_level && problem->doubt[i] == 0)
            problem->doubt[i] = RBC_NOT_WHOLE;
    }
}

/* The entries of each row of the reach, and after those their sum. */
static int64_t *count_entries(rbc_search *search, const rbc_reach *reach)
{
    const rbc_program *program = &search->program;
    int64_t *lengths = RBC_TAKE_ZEROS(&search->arena, int64_t, reach->rows + 2);
    if (!lengths)
        return NULL;
    lengths++; /* for the rows outside */
    for (int j = 0; j < reach->columns; j++) {
        const rbc_column *column = &program->column[reach->column[j]];
        for (int32_t e = column->first; e < column->last; e++)
            lengths[reach->row_place[program->row[e]]]++;
    }
    for (int32_t i = 0; i < reach->rows; i++)
        lengths[reach->rows] += lengths[i];
    return lengths;
}

/* The reach as a problem in `arena`, without needs or clauses. */
static rbc_problem *spread_out(rbc_search *search, rbc_arena *arena, const rbc_reach *reach,
                               const int64_t *lengths)
{
    const rbc_program *program = &search->program;
    if (!lengths)
        return NULL;
    int64_t entries = lengths[reach->rows];
    bool has_matrix = rbc_prefers_tableau(search, reach->rows, reach->columns, entries);
    rbc_problem *problem = rbc_problem_create(arena, reach->columns, reach->rows, has_matrix);
    if (!problem)
        return NULL;
    problem->rows = problem->constraints = reach->rows;
    problem->exact_prices = true;
    bool mostly_zeros = rbc_is_mostly_zeros(reach->rows, reach->columns, entries);
    if ((mostly_zeros || !has_matrix) && !reserve_rows(arena, problem, lengths, entries))
        return NULL;
    if (has_matrix)
        memset(problem->matrix, 0, sizeof(double) * problem->rows * problem->stride);
    memset(problem->doubt, 0, sizeof(double) * problem->rows);
    for (int j = 0; j < problem->columns; j++)
        write_column(program, reach, problem, j);
    for (int i = 0; i < problem->rows; i++)
        rbc_problem_row_changed(problem, i);
    rbc_problem_index(problem);
    search->work += has_matrix ? (int64_t)problem->rows * problem->stride : 8 * entries;
    return problem;
}

rbc_problem *rbc_problem_of_reach(rbc_search *search, rbc_arena *arena, const rbc_reach *reach)
{
    return spread_out(search, arena, reach, count_entries(search, reach));
}

static void take_program_clauses(rbc_search *search, rbc_arena *memory, rbc_problem *problem)
{
    const rbc_program *program = &search->program;
    if (program->clauses.count == 0)
        return;
    int32_t *place = RBC_TAKE(&search->arena, int32_t, program->columns);
    double *lower = RBC_TAKE(&search->arena, double, 2 * program->columns);
    if (search->arena.failed)
        return;
    double *upper = lower + program->columns;
    memset(lower, 0, sizeof *lower * 2 * program->columns);
    memset(place, 0, sizeof *place * program->columns);
    for (int j = 0; j < problem->columns; j++) {
        place[problem->origin[j]] = j;
        lower[problem->origin[j]] = problem->lower[j];
        upper[problem->origin[j]] = problem->upper[j];
    }
    rbc_problem_take_clauses(memory, problem, &program->clauses, place, lower, upper, NULL);
}

/* A component that wholly replaces another takes over its place among `max_kinds` too. That holds
 * before any branching, if there is no other rule and no minimum. */
static void fix_dominated_kinds(rbc_search *search, rbc_problem *problem, int64_t effort)
{
    const rbc_program *program = &search->program;
    bool *kept = RBC_TAKE(&search->arena, bool, program->model->components);
    bool plain = kept && !program->model->rules && !program->has_divisible;
    for (int j = 0; j < problem->columns; j++)
        plain &= problem->lower[j] == 0;
    if (!plain)
        return;
    for (int j = 0; j < problem->columns; j++)
        problem->open[j] = program->column[problem->origin[j]].upper == RBC_UNLIMITED;
    rbc_fix_dominated(search, problem, effort);
    memset(kept, 0, program->model->components);
    for (int j = 0; j < problem->columns; j++) {
        const rbc_column *column = &program->column[problem->origin[j]];
        problem->open[j] = column->may_grow;
        kept[column->component] |= column->units > 0 && problem->upper[j] > 0;
    }
    for (int j = 0; j < problem->columns; j++) {
        const rbc_column *column = &program->column[problem->origin[j]];
        if (!column->may_shrink && !kept[column->component])
            problem->upper[j] = 0;
    }
}

static bool drop_dominated(rbc_search *search, rbc_reach *reach, const int64_t *lengths,
                           int64_t effort)
{
    rbc_problem *all = spread_out(search, &search->arena, reach, lengths);
    if (!all)
        return false;
    if (search->program.kinds_row < 0)
        rbc_fix_dominated(search, all, effort);
    else
        fix_dominated_kinds(search, all, effort);
    reach->columns = 0;
    for (int j = 0; j < all->columns; j++)
        if (all->upper[j] > 0)
            reach->column[reach->columns++] = all->origin[j];
    return true;
}

static rbc_root_kind build(rbc_roots *roots, rbc_search *search, rbc_reach reach, int64_t effort)
{
    int words = rbc_pattern_words(&search->program);
    if (!rbc_reach_columns(search, &reach))
        return RBC_ROOT_FAILED;
    if (!countable(&search->program))
        return RBC_ROOT_TOO_HIGH;
    const int64_t *lengths = count_entries(search, &reach);
    if (lengths && rbc_search_may(search, RBC_USE_DOMINANCE) &&
        reach.rows <= RBC_MOST_DOMINANCE_ROWS &&
        rbc_prefers_tableau(search, reach.rows, reach.columns, lengths[reach.rows]))
        lengths =
            drop_dominated(search, &reach, lengths, effort) ? count_entries(search, &reach) : NULL;
    if (!lengths)
        return RBC_ROOT_FAILED;

    rbc_arena *memory = &roots->memory;
    if (roots->count == RBC_KEPT_ROOTS || memory->held > MOST_BYTES_KEPT || memory->failed)
        rbc_roots_clear(roots);
    rbc_root *root = RBC_TAKE(memory, rbc_root, 1);
    rbc_root built = {.pattern = RBC_TAKE(memory, uint64_t, words)};
    built.closure = RBC_TAKE(memory, uint64_t, words);
    built.first_pattern = RBC_TAKE(memory, uint64_t, words);
    built.row = RBC_TAKE(memory, int32_t, reach.rows);
    built.doubt = RBC_TAKE(memory, double, reach.rows);
    built.problem = spread_out(search, memory, &reach, lengths);
    if (built.problem)
        take_program_clauses(search, memory, built.problem);
    search->arena.failed |= memory->failed;
    if (search->arena.failed || !built.problem)
        return RBC_ROOT_FAILED;
    for (int i = 0; i < reach.rows; i++) {
        built.row[i] = reach.row[i];
        built.doubt[i] = built.problem->doubt[i];
    }
    *root = built;
    roots->latest = roots->kept[roots->count++] = root;
    return RBC_ROOT_READY;
}

static void set_needs(const rbc_root *root, const rbc_program *program)
{
    rbc_problem *problem = root->problem;
    for (int i = 0; i < problem->rows; i++) {
        rbc_wide need = program->need[root->row[i]];
        double rounded = rbc_wide_to_double(need);
        bool exact = root->doubt[i] <= RBC_NOT_WHOLE && exact_in_double(need);
        double error = exact ? 0 : (fabs(rounded) + 1) * 2 * RBC_ROUNDING;
        problem->need[i] = rounded - error;
        problem->doubt[i] = exact ? root->doubt[i] : 3 * error;
    }
}

static rbc_root *find(const rbc_roots *roots, const uint64_t *pattern, int words)
{
    for (int r = roots->count - 1; r >= 0; r--) {
        rbc_root *root = roots->kept[r];
        uint64_t outside = 0;
        for (int w = 0; w < words; w++)
            outside |= (root->pattern[w] & ~pattern[w]) | (pattern[w] & ~root->closure[w]);
        if (outside == 0)
            return root;
    }
    return NULL;
}

/* Follows an unfamiliar pattern to its rows, which may yet have a root. */
static rbc_root_kind trace(rbc_roots *roots, rbc_search *search, const uint64_t *pattern,
                           int64_t effort)
{
    int words = rbc_pattern_words(&search->program);
    uint64_t *closure = RBC_TAKE(&search->arena, uint64_t, words);
    rbc_reach reach;
    if (!rbc_reach_rows(search, &reach))
        return RBC_ROOT_FAILED;
    memset(closure, 0, sizeof *closure * words);
    for (int32_t k = 0; k < reach.rows; k++)
        closure[reach.row[k] / 64] |= UINT64_C(1) << reach.row[k] % 64;
    roots->latest = find(roots, closure, words);
    if (!roots->latest) {
        rbc_root_kind kind = build(roots, search, reach, effort);
        if (kind != RBC_ROOT_READY)
            return kind;
        memcpy(roots->latest->first_pattern, pattern, sizeof *pattern * words);
        memcpy(roots->latest->closure, closure, sizeof *closure * words);
    }
    memcpy(roots->latest->pattern, pattern, sizeof *pattern * words);
    return RBC_ROOT_READY;
}

/* Sets `roots->latest` for the program's needs. */
static rbc_root_kind choose(rbc_roots *roots, rbc_search *search, int64_t effort)
{
    const rbc_program *program = &search->program;
    int words = rbc_pattern_words(program);
    rbc_arena_mark mark = search->arena.at;
    uint64_t *pattern = RBC_TAKE(&search->arena, uint64_t, words);
    if (!pattern)
        return RBC_ROOT_FAILED;
    for (int w = 0; w < words; w++) {
        uint64_t bits = 0;
        for (int32_t i = 64 * w; i < program->rows && i < 64 * (w + 1); i++)
            bits |= (uint64_t)(program->need[i] > 0) << i % 64;
        pattern[w] = bits;
    }
    roots->latest = find(roots, pattern, words);
    rbc_root_kind kind = roots->latest ? RBC_ROOT_READY : trace(roots, search, pattern, effort);
    rbc_arena_release(&search->arena, mark);
    return kind;
}

rbc_root_kind rbc_roots_get(rbc_roots *roots, rbc_search *search, const rbc_problem **out)
{
    if (!rbc_search_may(search, RBC_USE_KEPT_ROOTS))
        rbc_roots_clear(roots);
    rbc_root_kind kind =
        choose(roots, search, LEAST_EFFORT + (int64_t)search->tuning.usual.work / DOMINANCE_SHARE);
    if (kind == RBC_ROOT_READY) {
        set_needs(roots->latest, &search->program);
        *out = roots->latest->problem;
    }
    return kind;
}

static bool build_whole(rbc_roots *roots, rbc_search *search)
{
    const rbc_program *program = &search->program;
    rbc_arena *memory = &roots->memory;
    rbc_reach all = {.rows = program->rows, .row = RBC_TAKE(memory, int32_t, program->rows)};
    all.column = RBC_TAKE(&search->arena, int32_t, program->columns);
    all.row_place = all.row;
    rbc_root *root = RBC_TAKE(memory, rbc_root, 1);
    if (!root || !all.row || !all.column)
        return false;
    for (int32_t i = 0; i < program->rows; i++)
        all.row[i] = i;
    for (int32_t k = 0; k < program->columns; k++)
        if (program->column[program->by_price[k]].upper > 0)
            all.column[all.columns++] = program->by_price[k];
    *root = (rbc_root){.row = all.row};
    root->problem = rbc_problem_of_reach(search, memory, &all);
    if (root->problem)
        root->doubt = RBC_COPY(memory, root->problem->doubt, all.rows);
    roots->whole = root->doubt ? root : NULL;
    return roots->whole != NULL;
}

const rbc_problem *rbc_roots_whole(rbc_roots *roots, rbc_search *search)
{
    if (!roots->whole && !(countable(&search->program) && build_whole(roots, search)))
        return NULL;
    set_needs(roots->whole, &search->program);
    return roots->whole->problem;
}

rbc_problem *rbc_root_of(rbc_search *search, const rbc_reach *reach)
{
    rbc_problem *problem = rbc_problem_of_reach(search, &search->arena, reach);
    if (!problem)
        return NULL;
    take_program_clauses(search, &search->arena, problem);
    set_needs(&(rbc_root){.problem = problem, .row = reach->row, .doubt = problem->doubt},
              &search->program);
    return search->arena.failed ? NULL : problem;
}

const uint64_t *rbc_roots_select(rbc_roots *roots, int index)
{
    roots->latest = roots->kept[index];
    return roots->latest->first_pattern;
}

bool rbc_roots_prepare(rbc_roots *roots, rbc_search *search, const uint64_t *pattern)
{
    rbc_program *program = &search->program;
    for (int32_t i = 0; i < program->model->resources; i++)
        program->need[i] = pattern[i / 64] >> i % 64 & 1;
    return choose(roots, search, CAREFUL_EFFORT) == RBC_ROOT_READY;
}

rbc_dual_cache *rbc_roots_dual_cache(rbc_roots *roots)
{
    rbc_root *root = roots->latest;
    if (!root->dual_cache && roots->teaches)
        root->dual_cache = rbc_dual_cache_create(&roots->memory, root->problem);
    if (root->dual_cache)
        root->dual_cache->learns = roots->teaches;
    return root->dual_cache;
}

rbc_projection *rbc_roots_projection(rbc_roots *roots, rbc_search *search)
{
    rbc_root *root = roots->latest;
    /* It costs a few demands' time, so it waits for a pattern to come back. */
    if (root->uses < 2 && root->problem->levels == 0 && ++root->uses == 2)
        root->projection = rbc_projection_create(search, &roots->memory, root->problem);
    return root->projection;
}

void rbc_roots_clear(rbc_roots *roots)
{
    rbc_arena_clear(&roots->memory);
    rbc_arena_clear(&roots->warm.memory);
    roots->warm = (rbc_warm_start){0};
    roots->count = 0;
    roots->whole = NULL;
}

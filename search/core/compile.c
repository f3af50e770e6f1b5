/* Builds a program from a model. It runs twice: once to count, and once to write. */
#define _GNU_SOURCE /* NOLINT: without it, glibc hides qsort_r() of POSIX.1-2024 */

#include "rbc/model/pieces.h"
#include "search/core/aggregate.h"
#include "search/core/price_groups.h"
#include "search/core/program.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ITEMS = 1 << 28,
    MOST_PAIRED_BREAKS = 8 /* with more, a clause for each pair of tiers costs too much */
};

/* The columns that hold one component's units. */
typedef struct {
    int32_t first, last;
} column_span;

typedef struct {
    const rbc_model *model;
    rbc_program *program;
    const rbc_clauses *more_clauses;
    bool writing, too_large;
    int64_t entries, literals;
    column_span *span;
    rbc_aggregates recipes, idling;
    int32_t *members; /* per idling recipe: how many components run it */
    int32_t *level;   /* likewise: its column, which the run that counts finds out */
    int32_t first_capacity_row, pooled;
    bool *is_required;    /* per component, if any is divisible */
    rbc_column unwritten; /* stands in for every column while counting */
} compiler;

static rbc_column *column_at(compiler *c, int32_t index)
{
    return c->writing ? &c->program->column[index] : &c->unwritten;
}

static int32_t add_row(compiler *c, rbc_wide need)
{
    if (c->writing)
        c->program->need[c->program->rows] = need;
    return c->program->rows++;
}

/* Adds to the newest column. */
static void add_entry(compiler *c, int32_t row, rbc_wide amount)
{
    if (c->writing) {
        c->program->row[c->entries] = row;
        c->program->amount[c->entries] = amount;
        c->program->column[c->program->columns - 1].last++;
    }
    c->entries++;
}

static int32_t add_column(compiler *c, int32_t component, int64_t units, rbc_wide price,
                          int64_t upper)
{
    *column_at(c, c->program->columns) = (rbc_column){
        .price = price,
        .upper = upper,
        .units = units,
        .component = component,
        .total = -1,
        .level = -1,
        .first = (int32_t)c->entries,
        .last = (int32_t)c->entries,
        .may_shrink = true,
        .may_grow = upper == RBC_UNLIMITED,
    };
    return c->program->columns++;
}

static void add_literal(compiler *c, int32_t column, bool at_least, int64_t value)
{
    if (c->writing)
        c->program->clauses.literals[c->literals] = (rbc_literal){column, at_least, value};
    c->literals++;
}

static void end_clause(compiler *c)
{
    rbc_clauses *clauses = &c->program->clauses;
    c->too_large |= c->literals > MOST_ITEMS;
    if (c->too_large)
        return;
    clauses->count++;
    if (c->writing)
        clauses->start[clauses->count] = (int32_t)c->literals;
}

/* If any column of `cause` is used, one of `effect` reaches `value`. */
static void add_implications(compiler *c, column_span cause, column_span effect, int64_t value)
{
    for (int32_t j = cause.first; j < cause.last; j++) {
        add_literal(c, j, false, 0);
        for (int32_t k = effect.first; k < effect.last; k++)
            add_literal(c, k, true, value);
        end_clause(c);
    }
}

static void add_exclusions(compiler *c, column_span one, column_span other)
{
    for (int32_t j = one.first; j < one.last; j++) {
        for (int32_t k = other.first; k < other.last; k++) {
            add_literal(c, j, false, 0);
            add_literal(c, k, false, 0);
            end_clause(c);
        }
    }
}

static column_span only(int32_t column)
{
    return (column_span){column, column + 1};
}

/* An equality is two rows: they tie a recipe's throughput to the components that run it. */
static void add_to_recipe(compiler *c, int32_t recipe, rbc_wide speed)
{
    add_entry(c, c->model->resources + 2 * recipe, speed);
    add_entry(c, c->model->resources + 2 * recipe + 1, -speed);
}

static void add_throughput(compiler *c, int32_t recipe)
{
    const rbc_model *model = c->model;
    int32_t example = c->recipes.example[recipe];
    add_column(c, example, 0, 0, RBC_UNLIMITED);
    for (int32_t e = model->start[example]; e < model->start[example + 1]; e++)
        if (c->recipes.shared[e])
            add_entry(c, model->resource[e], model->amount[e] / c->recipes.speed[example]);
    add_to_recipe(c, recipe, -1);
}

/* Where several components run the recipe, their capacity in use is a whole column, for the sake of
 * branching, and a second row holds the level below that. */
static void add_level(compiler *c, int32_t recipe)
{
    const rbc_model *model = c->model;
    int32_t example = c->idling.example[recipe], row = c->first_capacity_row + recipe;
    if (c->members[recipe] > 1) {
        add_column(c, example, 0, 0, RBC_UNLIMITED);
        add_entry(c, row, -1);
        row = c->first_capacity_row + c->idling.count + c->pooled++;
        add_entry(c, row, 1);
    }
    c->level[recipe] = add_column(c, example, 0, 0, RBC_UNLIMITED);
    column_at(c, c->level[recipe])->is_level = true;
    for (int32_t e = model->start[example]; e < model->start[example + 1]; e++)
        if (c->idling.shared[e])
            add_entry(c, model->resource[e], model->amount[e] / c->idling.speed[example]);
    add_entry(c, row, -1);
}

static void add_capacity_rows(compiler *c)
{
    c->first_capacity_row = c->program->rows;
    c->pooled = 0;
    for (int32_t r = 0; r < c->idling.count; r++) {
        add_row(c, 0);
        if (c->members[r] > 1)
            add_row(c, 0);
    }
}

/* Rows that hold a component's total between its bounds, when it has several columns; or -1. */
typedef struct {
    int32_t min, max;
} total_rows;

static int32_t add_units(compiler *c, int32_t component, int64_t units, rbc_wide price,
                         int64_t most_units, total_rows totals)
{
    const rbc_model *model = c->model;
    if (model->max[component] < most_units)
        most_units = model->max[component];
    int32_t idling = model->scales ? c->idling.recipe[component] : -1;
    rbc_wide scaled;
    c->too_large |= !rbc_wide_multiply(price, units, &scaled);
    int32_t column = add_column(c, component, units, scaled,
                                most_units == RBC_UNLIMITED ? RBC_UNLIMITED : most_units / units);
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++) {
        c->too_large |= !rbc_wide_multiply(model->amount[e], units, &scaled);
        if (!c->recipes.shared[e] && !(idling >= 0 && c->idling.shared[e]))
            add_entry(c, model->resource[e], scaled);
    }
    if (c->recipes.recipe[component] >= 0)
        add_to_recipe(c, c->recipes.recipe[component],
                      (rbc_wide)c->recipes.speed[component] * units);
    if (idling >= 0) {
        add_entry(c, c->first_capacity_row + idling, (rbc_wide)c->idling.speed[component] * units);
        column_at(c, column)->level = c->level[idling];
    }
    if (totals.min >= 0)
        add_entry(c, totals.min, units);
    if (totals.max >= 0)
        add_entry(c, totals.max, -units);
    return column;
}

/* A column holds the number of the one tier that may be used. */
static void add_tier_choice(compiler *c, int32_t component, column_span tiers)
{
    int32_t choice = add_column(c, component, 0, 0, tiers.last - tiers.first - 1);
    for (int32_t j = tiers.first; j < tiers.last; j++) {
        for (int at_least = 0; at_least < 2; at_least++) {
            add_literal(c, j, false, 0);
            add_literal(c, choice, at_least, j - tiers.first);
            end_clause(c);
        }
    }
}

static column_span add_price_tiers(compiler *c, int32_t component, total_rows totals)
{
    const rbc_rules *rules = rbc_rules_of(c->model, component);
    column_span bought = {c->program->columns, c->program->columns};
    for (int32_t tier = -1; tier < rules->break_count; tier++) {
        int64_t from = tier < 0 ? 0 : rules->breaks[tier].from;
        if (from < rules->min_order)
            from = rules->min_order;
        int64_t to =
            tier + 1 < rules->break_count ? rules->breaks[tier + 1].from - 1 : RBC_UNLIMITED;
        rbc_wide price = tier < 0 ? c->model->price[component] : rules->breaks[tier].price;
        column_span column = only(add_units(c, component, rules->pack, price, to, totals));
        if (from > rules->pack)
            add_implications(c, column, column, (int64_t)rbc_wide_ceil_divide(from, rules->pack));
        if (rules->break_count <= MOST_PAIRED_BREAKS)
            add_exclusions(c, bought, column);
        bought.last++;
    }
    if (rules->break_count > MOST_PAIRED_BREAKS)
        add_tier_choice(c, component, bought);
    return bought;
}

static void add_place_among_kinds(compiler *c, int32_t component)
{
    const rbc_model *model = c->model;
    int32_t kinds_row = c->program->kinds_row;
    add_implications(c, c->span[component], only(add_column(c, component, 0, 0, 1)), 1);
    add_entry(c, kinds_row, -1);
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++)
        if (model->amount[e] > 0)
            add_entry(c, kinds_row + 1 + model->resource[e], 1);
}

/* Whether any amount within its bounds may be had at one price, and nothing depends on its use. */
static bool needs_no_switch(const compiler *c, int32_t component)
{
    const rbc_rules *rules = rbc_rules_of(c->model, component);
    return rules->setup == 0 && rules->min_order == 0 && rules->owned == 0 &&
           rules->required_count + rules->excluded_count + rules->break_count == 0 &&
           !c->is_required[component] && c->program->kinds_row < 0;
}

/* A column for so many units of a divisible component. */
static int32_t add_amount(compiler *c, int32_t component, int64_t units, rbc_wide price,
                          int64_t upper)
{
    const rbc_model *model = c->model;
    int32_t column = add_column(c, component, units, price, upper);
    for (int32_t e = model->start[component]; units > 0 && e < model->start[component + 1]; e++) {
        rbc_wide scaled;
        c->too_large |= !rbc_wide_multiply(model->amount[e], units, &scaled);
        add_entry(c, model->resource[e], scaled);
    }
    return column;
}

static bool piece_of(const compiler *c, int32_t component, int32_t number, rbc_piece *piece)
{
    if (!rbc_piece_of(c->model, component, number, piece))
        return false;
    if (piece->from == 0 && c->is_required[component]) {
        piece->from = 1;
        piece->bought += piece->buys_more;
    }
    return true;
}

/* A switch stands for the start of its piece. At most one is on, and one is if there is a min. */
static void add_switches(compiler *c, int32_t component)
{
    const rbc_model *model = c->model;
    int32_t pieces = 0;
    rbc_piece piece;
    for (int32_t number = 0; number < rbc_piece_count(model, component); number++)
        pieces += piece_of(c, component, number, &piece);
    int32_t at_least_one = model->min[component] > 0 ? add_row(c, 1) : -1;
    int32_t at_most_one = pieces > 1 ? add_row(c, -1) : -1;
    c->span[component] = (column_span){c->program->columns, c->program->columns + pieces};
    for (int32_t number = 0; number < rbc_piece_count(model, component); number++) {
        if (!piece_of(c, component, number, &piece))
            continue;
        c->too_large |= !rbc_wide_add_product(&piece.setup, piece.price, piece.bought);
        add_amount(c, component, piece.from, piece.setup, 1);
        if (at_least_one >= 0)
            add_entry(c, at_least_one, 1);
        if (at_most_one >= 0)
            add_entry(c, at_most_one, -1);
    }
    if (c->program->kinds_row >= 0)
        add_place_among_kinds(c, component);
}

static int32_t add_divisible_level(compiler *c, int32_t component, rbc_wide price, int64_t upper)
{
    int32_t level = add_amount(c, component, 1, price, upper);
    column_at(c, level)->is_level = true;
    c->program->levels++;
    c->program->has_divisible = true;
    return level;
}

static void add_divisible_levels(compiler *c, int32_t component)
{
    const rbc_model *model = c->model;
    if (needs_no_switch(c, component)) {
        int32_t level =
            add_divisible_level(c, component, model->price[component], model->max[component]);
        column_at(c, level)->lower = model->min[component];
        c->program->contradictory |= model->min[component] > model->max[component];
        return;
    }
    int32_t its_switch = c->span[component].first;
    for (int32_t number = 0; number < rbc_piece_count(model, component); number++) {
        rbc_piece piece;
        if (!piece_of(c, component, number, &piece))
            continue;
        int32_t level =
            add_divisible_level(c, component, piece.buys_more ? piece.price : 0,
                                piece.to == RBC_UNLIMITED ? piece.to : piece.to - piece.from);
        column_at(c, its_switch)->level = level;
        add_literal(c, its_switch++, true, 1); /* first, so that it is the one to branch on */
        add_literal(c, level, false, 0);
        end_clause(c);
    }
}

static void add_component(compiler *c, int32_t component)
{
    const rbc_rules *rules = rbc_rules_of(c->model, component);
    int64_t min = c->model->min[component];
    int64_t max = c->model->max[component];
    bool split = rules->owned > 0 || rules->break_count > 0;
    total_rows totals = {-1, -1};
    if (split && min > 0)
        totals.min = add_row(c, min);
    if (split && max != RBC_UNLIMITED)
        totals.max = add_row(c, -max);

    column_span all = {.first = c->program->columns};
    if (rules->owned > 0)
        add_units(c, component, 1, 0, rules->owned, totals);
    column_span bought = add_price_tiers(c, component, totals);
    all.last = bought.last;
    c->span[component] = all;
    if (!split && min > 0) {
        rbc_column *column = column_at(c, bought.first);
        column->lower = (int64_t)rbc_wide_ceil_divide(min, rules->pack);
        c->program->contradictory |= column->lower > column->upper;
    }

    if (rules->setup > 0)
        add_implications(c, bought, only(add_column(c, component, 0, rules->setup, 1)), 1);
    if (c->program->kinds_row >= 0)
        add_place_among_kinds(c, component);
}

static void add_more_clauses(compiler *c)
{
    const rbc_clauses *more = c->more_clauses;
    assert(c->program->component_columns == c->model->components);
    for (int32_t k = 0; k < more->count; k++) {
        for (int32_t l = more->start[k]; l < more->start[k + 1]; l++)
            add_literal(c, more->literals[l].column, more->literals[l].at_least,
                        more->literals[l].value);
        end_clause(c);
    }
}

static void add_everything(compiler *c)
{
    const rbc_model *model = c->model;
    c->entries = c->literals = 0;
    c->program->columns = c->program->clauses.count = 0;
    c->program->rows = model->resources;
    for (int32_t r = 0; r < 2 * c->recipes.count; r++)
        add_row(c, 0);
    add_capacity_rows(c);
    c->program->first_rule_row = c->program->rows;
    c->program->kinds_row =
        model->max_kinds < model->components ? add_row(c, -model->max_kinds) : -1;
    for (int32_t i = 0; i < model->resources && c->program->kinds_row >= 0; i++)
        add_row(c, 0);
    for (int32_t j = 0; j < model->components && !c->too_large; j++) {
        if (!rbc_is_divisible(model, j))
            add_component(c, j);
        else if (!needs_no_switch(c, j))
            add_switches(c, j);
    }
    c->program->component_columns = c->program->columns;
    c->program->levels = c->idling.count;
    for (int32_t r = 0; r < c->idling.count; r++)
        add_level(c, r);
    for (int32_t j = 0; model->divisible && j < model->components && !c->too_large; j++)
        if (model->divisible[j])
            add_divisible_levels(c, j);
    c->program->recipes = c->recipes.count;
    for (int32_t r = 0; r < c->recipes.count; r++)
        add_throughput(c, r);
    for (int32_t j = 0; model->rules && j < model->components && !c->too_large; j++) {
        const rbc_rules *rules = &model->rules[j];
        for (int32_t k = 0; k < rules->required_count; k++)
            add_implications(c, c->span[j], c->span[rules->required[k]], 1);
        for (int32_t k = 0; k < rules->excluded_count; k++)
            if (rules->excluded[k] > j)
                add_exclusions(c, c->span[j], c->span[rules->excluded[k]]);
    }
    if (c->more_clauses)
        add_more_clauses(c);
    c->too_large |= c->entries > MOST_ITEMS;
}

static int cheaper_first(const void *one, const void *other, void *columns)
{
    const rbc_column *column = columns;
    int32_t a = *(const int32_t *)one;
    int32_t b = *(const int32_t *)other;
    if (column[a].is_level != column[b].is_level)
        return column[b].is_level - column[a].is_level;
    if (column[a].price != column[b].price)
        return column[a].price < column[b].price ? -1 : 1;
    return a - b;
}

static void index_columns(rbc_program *program, int64_t entries)
{
    for (int32_t l = 0; l < program->clauses.start[program->clauses.count]; l++) {
        rbc_literal literal = program->clauses.literals[l];
        rbc_column *column = &program->column[literal.column];
        if (literal.at_least)
            column->may_shrink = false;
        else
            column->may_grow = false;
    }
    for (int32_t j = 0; j < program->columns; j++)
        program->by_price[j] = j;
    qsort_r(program->by_price, program->columns, sizeof(int32_t), cheaper_first, program->column);

    int32_t *start = program->provider_start;
    memset(start, 0, sizeof *start * (program->rows + 1));
    for (int64_t e = 0; e < entries; e++)
        start[program->row[e]] += program->amount[e] > 0;
    for (int32_t i = 0; i < program->rows; i++)
        start[i + 1] += start[i];
    for (int32_t k = program->columns - 1; k >= 0; k--) {
        const rbc_column *column = &program->column[program->by_price[k]];
        for (int32_t e = column->first; e < column->last; e++)
            if (program->amount[e] > 0)
                program->provider[--start[program->row[e]]] = program->by_price[k];
    }
}

static bool find_idling_recipes(compiler *c, rbc_arena *memory)
{
    if (!rbc_aggregates_find_idling(c->model, memory, &c->idling))
        return false;
    c->members = RBC_TAKE_ZEROS(memory, int32_t, c->idling.count);
    c->level = RBC_TAKE_ZEROS(memory, int32_t, c->idling.count);
    for (int32_t j = 0; !memory->failed && j < c->model->components; j++)
        if (c->idling.recipe[j] >= 0)
            c->members[c->idling.recipe[j]]++;
    return !memory->failed;
}

static bool find_required(compiler *c, rbc_arena *memory)
{
    const rbc_model *model = c->model;
    c->is_required = RBC_TAKE_ZEROS(memory, bool, model->components);
    for (int32_t j = 0; c->is_required && model->rules && j < model->components; j++)
        for (int32_t k = 0; k < model->rules[j].required_count; k++)
            c->is_required[model->rules[j].required[k]] = true;
    return !memory->failed;
}

rbc_status rbc_program_compile(const rbc_model *model, rbc_variant variant, rbc_program *program,
                               rbc_error *err)
{
    *program = (rbc_program){.model = model};
    rbc_arena *memory = &program->memory;
    compiler c = {model, program, variant.clauses,
                  .span = RBC_TAKE(memory, column_span, model->components)};
    if (!rbc_aggregates_find(model, !(variant.disabled >> RBC_USE_THROUGHPUTS & 1), memory,
                             &c.recipes) ||
        (model->scales && !find_idling_recipes(&c, memory)) ||
        (model->divisible && !find_required(&c, memory))) {
        rbc_program_clear(program);
        return rbc_no_memory(err);
    }
    add_everything(&c);
    if (c.too_large) {
        rbc_program_clear(program);
        return rbc_fail(err, RBC_ERR_RANGE, "the catalogue's packs or rules are too large");
    }
    program->column = RBC_TAKE(memory, rbc_column, program->columns + RBC_MOST_TOTALS);
    program->by_price = RBC_TAKE(memory, int32_t, program->columns);
    program->row = RBC_TAKE(memory, int32_t, c.entries);
    program->amount = RBC_TAKE(memory, rbc_wide, c.entries);
    program->provider = RBC_TAKE(memory, int32_t, c.entries);
    program->provider_start = RBC_TAKE(memory, int32_t, program->rows + 1);
    program->need = RBC_TAKE(memory, rbc_wide, program->rows);
    program->clauses.start = RBC_TAKE(memory, int32_t, program->clauses.count + 1);
    program->clauses.literals = RBC_TAKE(memory, rbc_literal, c.literals);
    if (memory->failed) {
        rbc_program_clear(program);
        return rbc_no_memory(err);
    }
    program->clauses.start[0] = 0;
    c.writing = true;
    add_everything(&c);
    index_columns(program, c.entries);
    if (program->levels == 0)
        rbc_find_totals(program);
    return RBC_OK;
}

/* It runs twice over the rows and clauses: once to count, and once to write. */
#include "search/exact/part_model.h"

/* What a model only reads. */
typedef struct {
    int32_t *start, *resource;
    rbc_wide *amount, *price;
    int64_t *min, *max;
    int32_t entries, literals;
} part_arrays;

typedef struct {
    rbc_search *search;
    const rbc_problem *problem;
    const double *lower, *upper;
    const rbc_parts *parts;
    rbc_part_model *models;
    part_arrays *arrays;
    int32_t *place; /* per column: its component in its part */
    int32_t *next;  /* per column: how many entries it has, and then where the next one goes */
    bool writing;
} builder;

/* The row's need, less the most that the columns outside the parts can give. */
static rbc_wide remaining_need(const builder *b, int i)
{
    rbc_row row = rbc_problem_entries(b->problem, i);
    rbc_wide need = (rbc_wide)b->problem->need[i];
    for (int e = 0; e < row.length; e++) {
        int32_t j = rbc_row_column(row, e);
        double value = row.entry[e] > 0 ? b->upper[j] : b->lower[j];
        if (b->parts->of_column[j] < 0 &&
            !rbc_wide_add_product(&need, -(int64_t)row.entry[e], (int64_t)value))
            rbc_search_overflow(b->search);
    }
    return need;
}

/* Returns false if it cannot hold. */
static bool take_row(builder *b, int i)
{
    rbc_row row = rbc_problem_entries(b->problem, i);
    int32_t part = b->parts->of_row[i];
    b->search->work += 10 + 4 * row.length;
    if (part < 0) {
        for (int e = 0; e < row.length; e++)
            if (row.entry[e] != 0 && b->parts->of_column[rbc_row_column(row, e)] >= 0)
                return true; /* it cannot fail */
        return remaining_need(b, i) <= 0;
    }
    int32_t resource = b->models[part].model.resources++;
    part_arrays *arrays = &b->arrays[part];
    if (b->writing)
        b->models[part].need[resource] = remaining_need(b, i);
    for (int e = 0; e < row.length; e++) {
        int32_t j = rbc_row_column(row, e);
        if (row.entry[e] == 0 || b->parts->of_column[j] < 0)
            continue;
        if (b->writing) {
            arrays->resource[b->next[j]] = resource;
            arrays->amount[b->next[j]] = (int64_t)row.entry[e];
        }
        b->next[j]++;
        arrays->entries++;
    }
    return true;
}

static bool take_clause(builder *b, int32_t c)
{
    const rbc_clauses *clauses = &b->problem->clauses;
    const rbc_literal *first = clauses->literals + clauses->start[c];
    const rbc_literal *end = clauses->literals + clauses->start[c + 1];
    int32_t part = b->parts->of_clause[c];
    b->search->work += 12;
    for (const rbc_literal *l = first; l < end; l++)
        if ((part < 0 || b->parts->of_column[l->column] < 0) &&
            rbc_literal_is_possible(*l, b->lower[l->column], b->upper[l->column]))
            return true;
    if (part < 0)
        return false;
    rbc_clauses *kept = &b->models[part].clauses;
    int32_t *literals = &b->arrays[part].literals;
    for (const rbc_literal *l = first; l < end; l++) {
        if (b->parts->of_column[l->column] < 0)
            continue;
        if (b->writing)
            kept->literals[*literals] = (rbc_literal){b->place[l->column], l->at_least, l->value};
        ++*literals;
    }
    kept->count++;
    if (b->writing)
        kept->start[kept->count] = *literals;
    return true;
}

static bool take_constraints(builder *b)
{
    for (int i = 0; i < b->problem->constraints; i++)
        if (!take_row(b, i))
            return false;
    for (int32_t c = 0; c < b->problem->clauses.count; c++)
        if (!take_clause(b, c))
            return false;
    return true;
}

/* Gives the part room for what was counted, and starts the counts anew. */
static void allocate(rbc_arena *arena, rbc_part_model *part, part_arrays *a)
{
    int32_t components = part->model.components;
    part->need = RBC_TAKE(arena, rbc_wide, part->model.resources);
    part->column = RBC_TAKE(arena, int32_t, components);
    part->clauses.start = RBC_TAKE_ZEROS(arena, int32_t, part->clauses.count + 1);
    part->clauses.literals = RBC_TAKE(arena, rbc_literal, a->literals);
    a->start = RBC_TAKE_ZEROS(arena, int32_t, components + 1);
    a->resource = RBC_TAKE(arena, int32_t, a->entries);
    a->amount = RBC_TAKE(arena, rbc_wide, a->entries);
    a->price = RBC_TAKE(arena, rbc_wide, components);
    a->min = RBC_TAKE(arena, int64_t, components);
    a->max = RBC_TAKE(arena, int64_t, components);
    part->model = (rbc_model){.components = components,
                              .start = a->start,
                              .resource = a->resource,
                              .amount = a->amount,
                              .price = a->price,
                              .min = a->min,
                              .max = a->max,
                              .max_kinds = RBC_UNLIMITED};
    part->clauses.count = a->literals = a->entries = 0;
}

static void write_column(builder *b, int32_t j)
{
    int32_t part = b->parts->of_column[j], k = b->place[j];
    part_arrays *a = &b->arrays[part];
    b->models[part].column[k] = j;
    a->price[k] = (int64_t)b->problem->price[j];
    a->min[k] = (int64_t)b->lower[j];
    a->max[k] = b->upper[j] < INFINITY ? (int64_t)b->upper[j] : RBC_UNLIMITED;
    a->start[k + 1] = a->start[k] + b->next[j];
    b->next[j] = a->start[k];
}

rbc_part_model *rbc_part_models(rbc_search *search, const rbc_problem *problem, const double *lower,
                                const double *upper, const rbc_parts *parts)
{
    rbc_arena *arena = &search->arena;
    builder b = {search, problem, lower,
                 upper,  parts,   .models = RBC_TAKE_ZEROS(arena, rbc_part_model, parts->count)};
    b.arrays = RBC_TAKE_ZEROS(arena, part_arrays, parts->count);
    b.place = RBC_TAKE(arena, int32_t, problem->columns);
    b.next = RBC_TAKE_ZEROS(arena, int32_t, problem->columns);
    if (!b.models || arena->failed || !take_constraints(&b))
        return NULL;
    for (int32_t j = 0; j < problem->columns; j++)
        if (parts->of_column[j] >= 0)
            b.place[j] = b.models[parts->of_column[j]].model.components++;
    for (int p = 0; p < parts->count; p++)
        allocate(arena, &b.models[p], &b.arrays[p]);
    if (arena->failed)
        return NULL;
    for (int32_t j = 0; j < problem->columns; j++)
        if (parts->of_column[j] >= 0)
            write_column(&b, j);
    b.writing = true;
    take_constraints(&b);
    return search->stopped ? NULL : b.models;
}

#include "search/reach.h"

#include <string.h>

typedef struct {
    const rbc_program *program;
    rbc_reach *reach;
    bool *reached; /* per column */
} walk;

static void reach_row(rbc_reach *reach, int32_t row)
{
    if (reach->row_place[row] < 0) {
        reach->row_place[row] = reach->rows;
        reach->row[reach->rows++] = row;
    }
}

static void reach_column(walk *w, int32_t j)
{
    const rbc_program *program = w->program;
    if (w->reached[j] || program->column[j].upper == 0)
        return;
    w->reached[j] = true;
    for (int32_t e = program->column[j].first; e < program->column[j].last; e++)
        if (program->amount[e] < 0)
            reach_row(w->reach, program->row[e]);
}

/* The cheapest way to get some of a row with no side effect. */
typedef struct {
    int32_t column; /* or -1 */
    rbc_wide amount;
} plain_source;

static plain_source find_plain_source(const rbc_program *program, int32_t row)
{
    for (int32_t p = program->provider_start[row]; p < program->provider_start[row + 1]; p++) {
        const rbc_column *column = &program->column[program->provider[p]];
        plain_source source = {program->provider[p], 0};
        bool plain = column->may_grow;
        for (int32_t e = column->first; e < column->last && plain; e++) {
            plain = program->amount[e] > 0;
            if (program->row[e] == row)
                source.amount = program->amount[e];
        }
        if (plain)
            return source;
    }
    return (plain_source){-1, 0};
}

/* Whether plain sources give all that the column gives for no more money. */
static bool replaceable(const walk *w, const plain_source *sources, int32_t j)
{
    const rbc_program *program = w->program;
    const rbc_column *column = &program->column[j];
    if (!column->may_shrink || column->lower > 0)
        return false;
    rbc_wide cost = 0;
    for (int32_t e = column->first; e < column->last; e++) {
        int32_t place = w->reach->row_place[program->row[e]];
        if (place < 0 || program->amount[e] < 0)
            continue;
        plain_source source = sources[place];
        if (source.column < 0 || source.column == j)
            return false;
        rbc_wide count = program->amount[e] <= source.amount
                             ? 1
                             : rbc_wide_ceil_divide(program->amount[e], source.amount);
        if (!rbc_wide_add_product(&cost, count, program->column[source.column].price) ||
            cost > column->price)
            return false;
    }
    return true;
}

bool rbc_reach_find(rbc_search *search, rbc_reach *reach)
{
    const rbc_program *program = &search->program;
    rbc_arena *arena = &search->arena;
    *reach = (rbc_reach){.column = RBC_TAKE(arena, int32_t, program->columns)};
    reach->row = RBC_TAKE(arena, int32_t, program->rows);
    reach->row_place = RBC_TAKE(arena, int32_t, program->rows);
    plain_source *sources = RBC_TAKE(arena, plain_source, program->rows);
    walk w = {program, reach, RBC_TAKE(arena, bool, program->columns)};
    if (arena->failed)
        return false;
    memset(w.reached, 0, program->columns);
    memset(reach->row_place, -1, sizeof *reach->row_place * program->rows);

    for (int32_t i = 0; i < program->rows; i++)
        if (program->need[i] > 0)
            reach_row(reach, i);
    for (int32_t j = 0; j < program->columns; j++)
        if (program->column[j].lower > 0 || !program->column[j].may_shrink)
            reach_column(&w, j);
    for (int32_t k = 0; k < reach->rows && !rbc_search_halted(search); k++) {
        int32_t row = reach->row[k];
        sources[k] = find_plain_source(program, row);
        for (int32_t p = program->provider_start[row]; p < program->provider_start[row + 1]; p++)
            reach_column(&w, program->provider[p]);
        search->work +=
            10 * (int64_t)(program->provider_start[row + 1] - program->provider_start[row]);
    }
    for (int32_t k = 0; k < program->columns && !rbc_search_halted(search); k++) {
        int32_t j = program->by_price[k];
        search->work += 10;
        if (w.reached[j] && !replaceable(&w, sources, j))
            reach->column[reach->columns++] = j;
    }
    return !rbc_search_halted(search);
}

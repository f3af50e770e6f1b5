#include "search/core/reach.h"

#include <string.h>

static void reach_row(rbc_reach *reach, int32_t row)
{
    if (reach->row_place[row] < 0) {
        reach->row_place[row] = reach->rows;
        reach->row[reach->rows++] = row;
    }
}

static void reach_column(const rbc_program *program, rbc_reach *reach, int32_t j)
{
    if (reach->reached[j] || program->column[j].upper == 0)
        return;
    reach->reached[j] = true;
    for (int32_t e = program->column[j].first; e < program->column[j].last; e++)
        if (program->amount[e] < 0)
            reach_row(reach, program->row[e]);
}

/* The cheapest way to get some of a row with no side effect. */
typedef struct {
    int32_t column; /* or -1 */
    rbc_wide amount;
} plain_source;

static bool is_plain(const rbc_program *program, const rbc_column *column)
{
    bool plain = column->may_grow;
    for (int32_t e = column->first; e < column->last && plain; e++)
        plain = program->amount[e] > 0;
    return plain;
}

/* Writes one for each row of the reach. */
static void find_plain_sources(const rbc_program *program, const rbc_reach *reach,
                               plain_source *sources)
{
    for (int32_t k = 0; k < reach->rows; k++)
        sources[k] = (plain_source){-1, 0};
    for (int32_t k = 0, missing = reach->rows; k < program->columns && missing > 0; k++) {
        int32_t j = program->by_price[k];
        const rbc_column *column = &program->column[j];
        if (!is_plain(program, column))
            continue;
        for (int32_t e = column->first; e < column->last; e++) {
            int32_t place = reach->row_place[program->row[e]];
            if (place >= 0 && sources[place].column < 0) {
                sources[place] = (plain_source){j, program->amount[e]};
                missing--;
            }
        }
    }
}

/* Whether plain sources give all that the column gives for no more money. */
static bool replaceable(const rbc_program *program, const rbc_reach *reach,
                        const plain_source *sources, int32_t j)
{
    const rbc_column *column = &program->column[j];
    if (!column->may_shrink || column->lower > 0 || (column->is_level && column->price > 0))
        return false;
    rbc_wide cost = 0;
    for (int32_t e = column->first; e < column->last; e++) {
        int32_t place = reach->row_place[program->row[e]];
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

bool rbc_reach_rows(rbc_search *search, rbc_reach *reach)
{
    const rbc_program *program = &search->program;
    rbc_arena *arena = &search->arena;
    *reach = (rbc_reach){.row = RBC_TAKE(arena, int32_t, program->rows)};
    reach->row_place = RBC_TAKE(arena, int32_t, program->rows);
    reach->reached = RBC_TAKE(arena, bool, program->columns);
    if (arena->failed)
        return false;
    memset(reach->reached, 0, program->columns);
    memset(reach->row_place, -1, sizeof *reach->row_place * program->rows);

    for (int32_t i = 0; i < program->rows; i++)
        if (program->need[i] > 0)
            reach_row(reach, i);
    for (int32_t j = 0; j < program->columns; j++)
        if (program->column[j].lower > 0 || !program->column[j].may_shrink)
            reach_column(program, reach, j);
    for (int32_t k = 0; k < reach->rows && !rbc_search_halted(search); k++) {
        const int32_t *start = program->provider_start + reach->row[k];
        for (int32_t p = start[0]; p < start[1]; p++)
            reach_column(program, reach, program->provider[p]);
        search->work += 4 * (int64_t)(start[1] - start[0]);
    }
    return !rbc_search_halted(search);
}

bool rbc_reach_columns(rbc_search *search, rbc_reach *reach)
{
    const rbc_program *program = &search->program;
    reach->column = RBC_TAKE(&search->arena, int32_t, program->columns);
    plain_source *sources = RBC_TAKE(&search->arena, plain_source, reach->rows);
    if (search->arena.failed)
        return false;
    find_plain_sources(program, reach, sources);
    for (int32_t k = 0; k < program->columns && !rbc_search_halted(search); k++) {
        int32_t j = program->by_price[k];
        if (!reach->reached[j])
            continue;
        search->work += 10 + 4 * (program->column[j].last - program->column[j].first);
        if (!replaceable(program, reach, sources, j))
            reach->column[reach->columns++] = j;
    }
    return !rbc_search_halted(search);
}

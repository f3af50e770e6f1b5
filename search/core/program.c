#include "search/core/program.h"

#include "rbc/model/configuration.h"

#include <string.h>

void rbc_program_clear(rbc_program *program)
{
    rbc_arena_clear(&program->memory);
}

static bool meets_clauses(const rbc_program *program, const int64_t *values)
{
    const rbc_clauses *clauses = &program->clauses;
    for (int32_t c = 0; c < clauses->count; c++) {
        bool holds = false;
        for (int32_t l = clauses->start[c]; l < clauses->start[c + 1] && !holds; l++)
            holds = rbc_literal_holds(clauses->literals[l], values[clauses->literals[l].column]);
        if (!holds)
            return false;
    }
    return true;
}

rbc_point_verdict rbc_program_judge(const rbc_program *program, const int64_t *values,
                                    rbc_wide *net, rbc_wide *cost)
{
    memset(net, 0, sizeof *net * program->rows);
    *cost = 0;
    int32_t columns = program->levels > 0 ? program->component_columns : program->columns;
    for (int32_t j = 0; j < columns; j++) {
        const rbc_column *column = &program->column[j];
        if (values[j] < column->lower || values[j] > column->upper)
            return RBC_POINT_INVALID;
        if (values[j] == 0)
            continue;
        if (!rbc_wide_add_product(cost, column->price, values[j]))
            return RBC_POINT_TOO_LARGE;
        for (int32_t e = column->first; e < column->last; e++)
            if (!rbc_wide_add_product(&net[program->row[e]], program->amount[e], values[j]))
                return RBC_POINT_TOO_LARGE;
    }
    for (int32_t i = program->levels > 0 ? program->first_rule_row : 0; i < program->rows; i++)
        if (net[i] < program->need[i])
            return RBC_POINT_INVALID;
    return meets_clauses(program, values) ? RBC_POINT_VALID : RBC_POINT_INVALID;
}

bool rbc_program_counts(const rbc_program *program, const int64_t *values, int64_t *counts)
{
    memset(counts, 0, sizeof *counts * program->model->components);
    for (int32_t j = 0; j < program->columns; j++) {
        const rbc_column *column = &program->column[j];
        rbc_wide count = counts[column->component] + (rbc_wide)values[j] * column->units;
        if (count > RBC_MAX_COUNT)
            return false;
        counts[column->component] = (int64_t)count;
    }
    return true;
}

static void add_up_throughputs(const rbc_program *program, int64_t *values)
{
    int32_t first = program->columns - program->recipes, last = program->component_columns;
    memset(values + last, 0, sizeof *values * (program->columns - last));
    for (int32_t j = 0; j < last; j++) {
        for (int32_t e = program->column[j].first; values[j] && e < program->column[j].last; e++) {
            int32_t link = program->row[e] - program->model->resources;
            if (link < 0 || link >= 2 * program->recipes || link % 2 == 1)
                continue;
            rbc_wide sum = values[first + link / 2];
            if (rbc_wide_add_product(&sum, program->amount[e], values[j]) && rbc_wide_fits_64(sum))
                values[first + link / 2] = (int64_t)sum;
        }
    }
}

/* Turns on the first switch whose piece holds the count. Returns the column after the switches. */
static int32_t set_switches(const rbc_program *program, int32_t j, int64_t count, int64_t *values)
{
    int32_t component = program->column[j].component;
    bool is_placed = count == 0;
    for (; j < program->component_columns && program->column[j].component == component; j++) {
        const rbc_column *column = &program->column[j];
        if (column->level < 0) { /* its place among the kinds */
            values[j] = count > 0;
            continue;
        }
        values[j] = !is_placed && count >= column->units &&
                    count - column->units <= program->column[column->level].upper;
        is_placed |= values[j];
    }
    return j;
}

void rbc_program_values(const rbc_program *program, const int64_t *counts, int64_t *values)
{
    const rbc_rules *rules = program->model->rules;
    int32_t columns = program->component_columns;
    for (int32_t j = 0; j < columns;) {
        int32_t component = program->column[j].component;
        int64_t count = counts[component];
        if (rbc_is_divisible(program->model, component)) {
            j = set_switches(program, j, count, values);
            continue;
        }
        int64_t pack = rules ? rules[component].pack : 1;
        int64_t owned = rules ? rules[component].owned : 0;
        int64_t packs =
            rules ? (int64_t)rbc_least_purchase(&rules[component], count, 0) / pack : count;
        if (owned > 0)
            values[j++] = count - packs * pack;
        int64_t unplaced = packs;
        int64_t tier = 0;
        for (; j < columns && program->column[j].component == component; j++) {
            const rbc_column *column = &program->column[j];
            if (column->units == 0 && column->upper > 1) {
                values[j] = tier;
            } else if (column->units ==
                       0) { /* a priced switch is a setup, which only buying needs */
                values[j] = column->price > 0 ? packs > 0 : count > 0;
            } else { /* tiers come in rising order */
                values[j] = unplaced <= column->upper ? unplaced : 0;
                unplaced -= values[j];
                tier += unplaced > 0;
            }
        }
    }
    add_up_throughputs(program, values);
}

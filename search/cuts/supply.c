#include "search/cuts/supply.h"

static double remaining_need(const rbc_node *node, int i)
{
    const rbc_problem *problem = node->problem;
    rbc_row row = problem->sparse[i];
    double need = problem->need[i], size = fabs(need);
    for (int e = 0; e < row.length; e++) {
        double term = row.entry[e] * node->lower[row.column[e]];
        need -= term;
        size += fabs(term);
    }
    bool is_exact = problem->doubt[i] == 0 && size < RBC_EXACT_BELOW;
    return is_exact ? need : need - size * RBC_ROUNDING * (row.length + 4);
}

static void transpose(rbc_supply *supply)
{
    const rbc_problem *problem = supply->node->problem;
    for (int i = 0; i < problem->constraints; i++)
        for (int e = 0; e < problem->sparse[i].length; e++)
            supply->first[problem->sparse[i].column[e]] +=
                rbc_supply_is_movable(supply, problem->sparse[i].column[e]);
    for (int j = 0; j < problem->columns; j++)
        supply->first[j + 1] += supply->first[j];
    for (int i = problem->constraints - 1; i >= 0; i--) {
        rbc_row row = problem->sparse[i];
        for (int e = 0; e < row.length; e++)
            if (rbc_supply_is_movable(supply, row.column[e]))
                supply->entries[--supply->first[row.column[e]]] = (rbc_nonzero){row.entry[e], i};
    }
}

bool rbc_supply_create(rbc_search *search, const rbc_node *node, const double *values,
                       rbc_supply *supply)
{
    const rbc_problem *problem = node->problem;
    bool consumes = false;
    for (int j = 0; problem->sparse && j < problem->columns && !consumes; j++)
        consumes = problem->consumes[j] != 0 && values[j] > node->lower[j];
    if (!consumes)
        return false;
    rbc_arena *scratch = &search->scratch;
    *supply = (rbc_supply){node, .above = RBC_TAKE(scratch, double, problem->columns)};
    supply->need = RBC_TAKE(scratch, double, problem->constraints);
    supply->first = RBC_TAKE_ZEROS(scratch, int32_t, problem->columns + 1);
    supply->entries = RBC_TAKE(scratch, rbc_nonzero, problem->entries);
    if (scratch->failed)
        return false;
    for (int j = 0; j < problem->columns; j++)
        supply->above[j] = rbc_max(values[j] - node->lower[j], 0);
    for (int i = 0; i < problem->constraints; i++)
        supply->need[i] = remaining_need(node, i);
    transpose(supply);
    search->work += 6 * problem->entries + 2 * problem->columns;
    return true;
}

bool rbc_supply_submit(rbc_search *search, const rbc_supply *supply, const rbc_nonzero *terms,
                       int count, double need, rbc_cut_sink sink)
{
    const rbc_node *node = supply->node;
    rbc_cut *cut = sink.next(sink.context);
    if (!cut)
        return false;
    double scale = rbc_scale_for(need); /* a power of two, so it rounds nothing */
    memset(cut->entries, 0, sizeof *cut->entries * node->problem->stride);
    cut->need = scale * need;
    for (const rbc_nonzero *term = terms; term < terms + count; term++) {
        assert(term->value >= 0 && cut->entries[term->index] == 0);
        cut->entries[term->index] = scale * term->value;
        cut->need += scale * term->value * node->lower[term->index];
    }
    cut->need *= 1 - (count + 2) * RBC_ROUNDING;
    search->work += 20 + 2 * count + node->problem->stride / 2;
    sink.submit(sink.context);
    return true;
}

#include "search/heuristics/box_trace.h"

#include <string.h>

/* `values` has one for each column of the program. */
static int64_t trace_values(rbc_search *search, const int64_t *values, rbc_trace_node node)
{
    const rbc_tracer *tracer = &search->task->tracer;
    rbc_arena_mark mark = search->arena.at;
    int64_t *counts = RBC_TAKE(&search->arena, int64_t, search->program.model->components + 1);
    int64_t number = node.parent;
    node.counts = counts;
    if (counts && rbc_program_counts(&search->program, values, counts))
        number = tracer->visit(tracer->context, &node);
    rbc_arena_release(&search->arena, mark);
    return number;
}

void rbc_trace_root(rbc_search *search)
{
    const rbc_task *task = search->task;
    if (!task->tracer.visit)
        return;
    int32_t *order = RBC_TAKE(&search->arena, int32_t, search->program.model->components + 1);
    rbc_trace_node node = {RBC_TRACE_EXPANDED, .capped = -1, .ranking = order};
    if (order && task->advice.order)
        node.ranked = task->advice.order(task->advice.context, task->need, order);
    memset(search->point, 0, sizeof *search->point * search->program.columns);
    trace_values(search, search->point, node);
}

int64_t rbc_trace_box(rbc_search *search, const rbc_problem *problem, const double *lower,
                      const double *upper, int capped, rbc_trace_node node)
{
    if (!search->task->tracer.visit)
        return 0;
    rbc_problem_expand(search, problem, lower, search->point);
    node.capped = -1;
    int32_t origin = capped >= 0 ? problem->origin[capped] : -1;
    const rbc_column *column = origin >= 0 ? &search->program.column[origin] : NULL;
    if (column && column->units > 0) {
        int64_t most = search->point[origin] + (int64_t)(upper[capped] - lower[capped]);
        if (!__builtin_mul_overflow(most, column->units, &node.cap))
            node.capped = column->component;
    }
    return trace_values(search, search->point, node);
}

void rbc_trace_best(rbc_search *search, int64_t parent)
{
    rbc_trace_node node = {RBC_TRACE_BEST, parent, .capped = -1};
    if (search->task->tracer.visit)
        trace_values(search, search->best, node);
}

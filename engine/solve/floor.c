#include "engine/solve/floor.h"

#include "engine/solve/method.h"
#include "rbc/model/editor.h"

/* A floor is tried this many units below 0, and then so many times lower. */
enum { FIRST_DEPTH = 1 << 23, DEEPER = 1 << 12 };

typedef struct {
    const rbc_model *model;
    int32_t excess;               /* the last component */
    int32_t lower_row, upper_row; /* "excess >= cost - floor", and the reverse */
    rbc_wide amount;              /* of a unit of the excess in the first */
    rbc_task task;
} finder;

/* A copy without the upper row, so that the excess can make up for any floor. */
static rbc_status copy_model(const finder *f, rbc_arena *arena, rbc_editor *copy, rbc_error *err)
{
    int32_t rows = f->model->resources;
    bool *kept = RBC_TAKE(arena, bool, rows);
    if (!kept)
        return rbc_no_memory(err);
    RBC_TRY(rbc_editor_copy(copy, arena, f->model, (rbc_added_rows){0}, err));
    for (int32_t i = 0; i < rows; i++) {
        kept[i] = i != f->upper_row;
        copy->need[i] = kept[i] && i != f->lower_row ? f->task.need[i] : 0;
    }
    rbc_editor_keep_rows(copy, kept);
    return RBC_OK;
}

static rbc_status relax(const finder *f, rbc_arena *arena, rbc_editor *lp, rbc_error *err)
{
    RBC_TRY(copy_model(f, arena, lp, err));
    return rbc_editor_relax(lp, arena) ? RBC_OK : rbc_no_memory(err);
}

static rbc_status solve(const finder *f, rbc_editor *copy, double gap, rbc_outcome *outcome,
                        rbc_error *err)
{
    rbc_task task = f->task;
    task.need = copy->need;
    task.gap = gap;
    rbc_answer answer = {.counts = copy->counts};
    RBC_TRY(rbc_search_once(RBC_METHOD_EXACT, &copy->model, &task, &answer, err));
    *outcome = answer.outcome;
    return RBC_OK;
}

/* A direction that lowers the cost, and that no row or bound ever stops. */
static rbc_status find_ray(const finder *f, rbc_outcome *outcome, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_editor lp;
    RBC_TRY(relax(f, &arena, &lp, err));
    rbc_editor_use_unit_prices(&lp);
    for (int32_t j = 0; j < lp.model.components; j++) {
        lp.min[j] = 0;
        lp.max[j] = lp.max[j] == RBC_UNLIMITED && j != f->excess ? RBC_UNLIMITED : 0;
    }
    memset(lp.need, 0, sizeof *lp.need * lp.model.resources);
    lp.need[f->lower_row] = 1;
    return solve(f, &lp, 1, outcome, err);
}

/* Some multiple of a ray is whole and passes every min_order, so any valid point can follow it. */
static rbc_status judge_ray(const finder *f, rbc_outcome *outcome, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_editor copy;
    RBC_TRY(copy_model(f, &arena, &copy, err));
    rbc_editor_use_unit_prices(&copy);
    RBC_TRY(solve(f, &copy, 1, outcome, err));
    if (rbc_outcome_has_counts(*outcome))
        *outcome = RBC_UNBOUNDED;
    return RBC_OK;
}

static rbc_status too_deep(rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_RANGE, "the objective is too large; bound the variables");
}

/* If the least excess over a trial floor is above 0, no point lies below their sum. Leaves the
 * outcome optimal if it has set `*units`, the floor in units of the excess. */
static rbc_status descend(const finder *f, int64_t *units, rbc_outcome *outcome, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_editor lp;
    RBC_TRY(relax(f, &arena, &lp, err));
    for (int64_t depth = FIRST_DEPTH;; depth *= DEEPER) {
        if (!rbc_wide_multiply(f->amount, depth, &lp.need[f->lower_row]))
            return too_deep(err);
        RBC_TRY(solve(f, &lp, 0, outcome, err));
        if (*outcome == RBC_FEASIBLE)
            *outcome = RBC_UNKNOWN;
        *units = lp.counts[f->excess] - 1 - depth; /* that count is rounded up */
        if (*outcome != RBC_OPTIMAL || lp.counts[f->excess] > 0)
            return RBC_OK;
        if (depth == FIRST_DEPTH) {
            RBC_TRY(find_ray(f, outcome, err));
            if (*outcome != RBC_INFEASIBLE)
                return *outcome == RBC_UNKNOWN ? RBC_OK : judge_ray(f, outcome, err);
        }
        if (depth > RBC_MAX_COUNT / DEEPER)
            return too_deep(err);
    }
}

rbc_status rbc_find_floor(const rbc_model *model, const rbc_task *task, rbc_wide *need,
                          rbc_wide *floor, rbc_outcome *instead, rbc_error *err)
{
    int32_t excess = model->components - 1, entry = model->start[excess];
    finder f = {model,
                excess,
                model->resource[entry],
                model->resource[entry + 1],
                model->amount[entry],
                .task = rbc_side_task(task, need)};
    *floor = RBC_NO_FLOOR;
    need[f.lower_row] = 0;
    need[f.upper_row] = -RBC_MAX_SCALED;
    int64_t units = 0;
    RBC_TRY(descend(&f, &units, instead, err));
    if (*instead != RBC_OPTIMAL)
        return RBC_OK;
    rbc_wide cost;
    if (!rbc_wide_multiply(f.amount, units, &need[f.upper_row]) ||
        !rbc_wide_multiply(model->price[excess], units, &cost))
        return too_deep(err);
    need[f.lower_row] = -need[f.upper_row];
    *floor = cost;
    return RBC_OK;
}

#include "search/packing/packing.h"

#include "search/packing/parts.h"

enum { WORK_PER_STEP = 100000 };

/* `*out` lies in `arena`. */
static rbc_status take_apart(const rbc_model *model, const rbc_task *task, rbc_arena *arena,
                             rbc_packing_demand *out, rbc_error *err)
{
    const rbc_catalog *catalog = task->packed->catalog;
    const rbc_items *items = catalog->items;
    rbc_wide *pooled = RBC_TAKE(arena, rbc_wide, model->resources);
    int64_t *wanted = RBC_TAKE(arena, int64_t, items->count);
    bool *has_need = RBC_TAKE(arena, bool, items->dimensions);
    if (!pooled || !wanted || !has_need)
        return rbc_no_memory(err);
    RBC_TRY(rbc_pool_items(task->packed, model, task->need, pooled, err));
    for (int32_t i = 0; i < items->count; i++)
        wanted[i] = (int64_t)rbc_items_wanted(items, task->need, i);
    for (int32_t d = 0; d < items->dimensions; d++)
        has_need[d] = items->resource[d] >= 0 && task->need[items->resource[d]] > 0;
    *out = (rbc_packing_demand){catalog, model, pooled, wanted, has_need};
    return RBC_OK;
}

static void read_answer(const rbc_packer *packer, rbc_answer *answer)
{
    const rbc_task *task = packer->task;
    answer->steps = packer->steps;
    if (task->max_steps != RBC_UNLIMITED) {
        int64_t begun = packer->work / WORK_PER_STEP + 1;
        answer->steps = begun < task->max_steps ? begun : task->max_steps;
    }
    answer->work = packer->work;
    answer->bound = packer->bound;
    if (!packer->found) {
        bool is_proved = packer->bound > task->budget || packer->bound == RBC_NO_BUDGET;
        answer->outcome = is_proved ? RBC_INFEASIBLE : RBC_UNKNOWN;
        return;
    }
    const int32_t *type_of = packer->instance.type_of;
    for (int32_t j = 0; j < packer->demand->model->components; j++)
        answer->counts[j] = type_of[j] < 0 ? 0 : packer->counts[type_of[j]];
    answer->cost = packer->cost;
    answer->outcome = packer->bound >= packer->cost ? RBC_OPTIMAL : RBC_FEASIBLE;
}

static rbc_status search(rbc_packer *packer, rbc_answer *answer, rbc_error *err)
{
    const rbc_task *task = packer->task;
    if (task->most_work > 0)
        packer->work_limit = task->most_work;
    if (task->max_steps < packer->work_limit / WORK_PER_STEP)
        packer->work_limit = task->max_steps * WORK_PER_STEP;
    if (task->advice.loads)
        rbc_take_advice(packer, task->advice.loads(task->advice.context, task->packed));
    answer->obstacle = rbc_packer_run(packer);
    RBC_TRY(packer->status);
    if (packer->found && packer->bound > packer->cost)
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "a packing is cheaper than its bound; this is a bug in rbc");
    read_answer(packer, answer);
    if (packer->found)
        RBC_TRY(rbc_place_items(packer, &answer->loads, err));
    return task->wants_basis ? rbc_name_basis(packer, &answer->basis, err) : RBC_OK;
}

/* The clock, less the time that searches have charged to their phases. */
static int64_t uncharged_time(const rbc_statistics *statistics)
{
    int64_t time = rbc_now();
    for (int phase = 0; phase < RBC_PHASE_COUNT; phase++)
        time -= statistics->nanoseconds[phase];
    return time;
}

rbc_status rbc_pack(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                    rbc_error *err)
{
    rbc_statistics *statistics = task->statistics;
    int64_t began = statistics ? uncharged_time(statistics) : 0;
    RBC_LOCAL_ARENA(memory);
    rbc_packing_demand demand;
    RBC_TRY(take_apart(model, task, &memory, &demand, err));
    rbc_packer packer;
    rbc_status status = rbc_packer_init(&packer, &demand, task, err);
    if (status == RBC_OK)
        status = search(&packer, answer, err);
    if (statistics) {
        int64_t own_time = uncharged_time(statistics) - began;
        statistics->algorithms |= 1U << RBC_COLUMN_GENERATION;
        statistics->counts[RBC_LOADS] += packer.pool.count;
        statistics->nanoseconds[RBC_PHASE_SEARCH] += own_time > 0 ? own_time : 0;
    }
    rbc_packer_clear(&packer);
    return status;
}

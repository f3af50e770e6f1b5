/* Large neighbourhood search: empties a few units of the best plan, and packs their items anew as a
 * small problem of its own. */
#include "search/packing/parts.h"

#include "rbc/model/configuration.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_UNITS = 6,
    PART_EFFORT = 2000000,
    WORK_PER_LOAD = 100,     /* to draw among the plan, and copy it */
    WORK_PER_COMPONENT = 100 /* to reduce a part's catalogue */
};

#define STRIDE 1.15    /* by which the number of units grows or shrinks */
#define LEAST_ODDS 0.5 /* in mean wastes, so that any unit may be drawn */

typedef struct {
    rbc_packer *packer;
    rbc_loads kept;
    int64_t *freed;  /* per load of the plan */
    int64_t *wanted; /* per item */
    int64_t *counts; /* scratch, per kind */
    rbc_wide cost;   /* of the units that are emptied */
} part;

static double waste_of(const rbc_packer *packer, const double *shares, int32_t index)
{
    const rbc_loads *plan = &packer->plan;
    double waste = rbc_wide_to_double(packer->instance.side.price[plan->of[index].type]);
    for (int32_t e = 0; e < plan->of[index].length; e++)
        waste -= shares[rbc_portions_of(plan, index)[e].kind] *
                 (double)rbc_portions_of(plan, index)[e].count;
    return fmax(waste, 0);
}

/* Draws so many units by their waste. False if the plan has no more than that. */
static bool draw_units(part *p, const double *shares, int units)
{
    rbc_packer *packer = p->packer;
    const rbc_loads *plan = &packer->plan;
    double *odds = RBC_TAKE(&packer->arena, double, plan->count), mean = 1;
    if (!odds)
        return false;
    rbc_wide all = 0;
    for (int32_t index = 0; index < plan->count; index++) {
        odds[index] = waste_of(packer, shares, index);
        mean += odds[index] / plan->count;
        all += plan->of[index].units;
    }
    for (int u = 0; u < units && units < all; u++) {
        int32_t drawn = -1;
        double total = 0;
        for (int32_t index = 0; index < plan->count; index++) {
            double own = p->freed[index] < plan->of[index].units
                             ? (odds[index] + LEAST_ODDS * mean) / (double)(1 + p->freed[index])
                             : 0;
            total += own;
            drawn = own > 0 && rbc_random_unit(&packer->random) * total <= own ? index : drawn;
        }
        p->freed[drawn]++;
    }
    return units < all;
}

/* Shares the plan out between `kept` and `wanted`. */
static void take_apart(part *p)
{
    const rbc_packer *packer = p->packer;
    const rbc_packing_instance *in = &packer->instance;
    const rbc_loads *plan = &packer->plan;
    memset(p->counts, 0, sizeof *p->counts * in->kinds);
    for (int32_t index = 0; index < plan->count; index++) {
        const rbc_portion *portions = rbc_portions_of(plan, index);
        rbc_loads_copy(&p->kept, plan, index, plan->of[index].units - p->freed[index]);
        p->cost += p->freed[index] * in->side.price[plan->of[index].type];
        for (int32_t e = 0; e < plan->of[index].length; e++)
            p->counts[portions[e].kind] += p->freed[index] * portions[e].count;
    }
    for (int32_t i = 0; i < packer->demand->catalog->items->count; i++) {
        if (in->kind_of[i] < 0)
            continue;
        int64_t *left = &p->counts[in->kind_of[i]];
        p->wanted[i] = *left < packer->demand->wanted[i] ? *left : packer->demand->wanted[i];
        *left -= p->wanted[i];
    }
}

/* What the other units leave of the model. Rules are left to the offer, but a part keeps to the
 * types in use where there are any, as those at least go together. False on overflow. */
static bool write_rest(const part *p, rbc_model *model, rbc_wide *need)
{
    rbc_packer *packer = p->packer;
    const rbc_packing_instance *in = &packer->instance;
    int64_t *min = RBC_TAKE_ZEROS(&packer->arena, int64_t, model->components);
    int64_t *max = RBC_TAKE_ZEROS(&packer->arena, int64_t, model->components);
    int64_t *staying = RBC_COPY(&packer->arena, packer->counts, in->side.components);
    if (!min || !max || !staying)
        return false;
    for (int32_t index = 0; index < packer->plan.count; index++)
        staying[packer->plan.of[index].type] -= p->freed[index];
    for (int32_t t = 0; t < in->side.components; t++) {
        int32_t j = in->component[t];
        if (packer->counts[t] > 0 || in->is_plain[t] ||
            (!model->rules && in->side.max_kinds == RBC_UNLIMITED))
            max[j] = model->max[j] == RBC_UNLIMITED ? RBC_UNLIMITED : model->max[j] - staying[t];
        min[j] = model->min[j] > staying[t] ? model->min[j] - staying[t] : 0;
        if (!rbc_add_units(model, j, -staying[t], need))
            return false;
    }
    model->min = min;
    model->max = max;
    model->rules = NULL;
    model->max_kinds = RBC_UNLIMITED;
    return true;
}

static bool is_whole_halted(void *context)
{
    rbc_packer *packer = context;
    packer->next_poll = packer->work;
    return rbc_packer_halted(packer);
}

static void offer_with(part *p, rbc_packer *small)
{
    rbc_packer *packer = p->packer;
    rbc_load_list placed = {0};
    packer->status = rbc_place_items(small, &placed, packer->err);
    for (int32_t k = 0; k < placed.count; k++) {
        int32_t type = rbc_adapt_load(packer, &placed.of[k], p->counts);
        if (type >= 0)
            rbc_loads_add(&p->kept, type, p->counts, packer->instance.kinds, placed.of[k].units);
    }
    rbc_packer_offer(packer, &p->kept, NULL);
}

/* Returns whether the part was solved to the end. */
static bool solve_part(const rbc_repacking *repacking, part *p)
{
    rbc_packer *packer = p->packer;
    rbc_model model = *packer->demand->model;
    rbc_wide *need = RBC_COPY(&packer->arena, packer->demand->need, model.resources);
    if (!need || !write_rest(p, &model, need))
        return false;
    rbc_packing_demand demand = {packer->demand->catalog, &model, need, p->wanted,
                                 packer->demand->has_need};
    RBC_LOCAL_ARENA(memory);
    rbc_task task = {.budget = p->cost - 1,
                     .seed = rbc_random_next(&packer->random),
                     .limits = {RBC_NEVER, is_whole_halted, packer},
                     .statistics = packer->task->statistics,
                     .memory = &memory};
    rbc_packer small;
    small.status = rbc_packer_init(&small, &demand, &task, packer->err);
    small.work_limit = PART_EFFORT;
    if (small.status == RBC_OK)
        repacking->run(&small);
    bool is_solved = small.bound > small.wanted;
    packer->work += small.work + WORK_PER_COMPONENT * (int64_t)model.components;
    packer->steps += small.steps;
    if (small.status != RBC_OK)
        packer->status = small.status;
    else if (small.found && packer->status == RBC_OK)
        offer_with(p, &small);
    rbc_packer_clear(&small);
    return is_solved;
}

bool rbc_repack(rbc_repacking *repacking, const double *shares, int64_t effort)
{
    rbc_packer *packer = repacking->packer;
    rbc_arena *arena = &packer->arena;
    rbc_wide before = packer->cost;
    repacking->units = repacking->units > 0 ? repacking->units : FIRST_UNITS;
    bool goes_on = packer->found;
    for (int64_t until = packer->work + effort;
         goes_on && packer->work < until && !rbc_packer_halted(packer);) {
        rbc_arena_mark mark = arena->at;
        rbc_wide cost = packer->cost;
        part p = {packer, .freed = RBC_TAKE_ZEROS(arena, int64_t, packer->plan.count),
                  .wanted = RBC_TAKE_ZEROS(arena, int64_t, packer->demand->catalog->items->count),
                  .counts = RBC_TAKE(arena, int64_t, packer->instance.kinds)};
        goes_on = p.freed && p.wanted && p.counts &&
                  draw_units(&p, shares, (int)lround(repacking->units));
        if (goes_on) {
            take_apart(&p);
            packer->work += WORK_PER_LOAD * (int64_t)packer->plan.count;
            if (p.cost > 0)
                repacking->units =
                    fmax(2, repacking->units * (solve_part(repacking, &p) ? STRIDE : 1 / STRIDE));
        }
        if (packer->cost < cost) /* it goes on for as long as it gains */
            until = packer->work + effort;
        rbc_loads_clear(&p.kept);
        rbc_arena_release(arena, mark);
    }
    return packer->cost < before;
}

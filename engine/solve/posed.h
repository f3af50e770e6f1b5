/* A demand as the searches see it, and the driver that every command solves it with:
 *
 *     rbc_pose(&posed, demand, err);
 *     rbc_task task = rbc_posed_task(&posed);
 *     rbc_posed_solve(&posed, &task, err);
 *
 * One rbc_posed serves many demands in turn, and its searchers learn from them. A demand with no
 * what-ifs and no upper limits borrows the catalogue's model, and allocates nothing. */
#ifndef RBC_ENGINE_SOLVE_POSED_H
#define RBC_ENGINE_SOLVE_POSED_H

#include "engine/solve/floor.h"
#include "engine/solve/method.h"
#include "engine/solve/scenario.h"

/* Each set of limited resources and ratios has a model and a searcher of its own. This many are
 * enough for a table with three columns of limits that are filled in any combination. */
enum { RBC_KEPT_SHAPES = 8 };

/* Hands a new search the tuning that a library keeps for the catalogue. */
typedef struct {
    void (*train)(void *context, rbc_exact *exact); /* may be NULL */
    void *context;
} rbc_trainer;

/* It points into itself, so it must not be copied. All zeros is safe to clear. */
typedef struct {
    const rbc_catalog *catalog;
    rbc_scenario scenario;
    rbc_method method; /* exact, unless the caller sets another before posing */
    rbc_trainer trainer;

    /* Of the latest demand. */
    const rbc_demand *demand;
    const rbc_model *model; /* the scenario's, then a row for each upper limit and ratio */
    rbc_wide *need;         /* per row of that */
    rbc_wide *plain_need;   /* where units are finer, the need in the catalogue's units */
    rbc_searcher *searcher; /* on that model */
    rbc_wide floor;         /* 0, unless the catalogue needs one: see floor.h */
    rbc_answer answer;
    rbc_arena answer_memory;

    size_t need_room;
    rbc_searcher unlimited;
    struct rbc_shape *shapes[RBC_KEPT_SHAPES]; /* the latest first */
    rbc_arena memory;
} rbc_posed;

/* As for rbc_scenario_init(). After a failure it is all zeros. */
rbc_status rbc_posed_init(rbc_posed *posed, const rbc_catalog *catalog, const rbc_what_if *what_if,
                          rbc_error *err);
void rbc_posed_clear(rbc_posed *posed);

/* Drops the searchers, with all that they have learnt, and so the latest demand too. */
void rbc_posed_forget(rbc_posed *posed);

void rbc_posed_set_trainer(rbc_posed *posed, rbc_trainer trainer);

/* Builds and trains the present searcher now, which the next solve would else do. */
rbc_status rbc_posed_prepare(rbc_posed *posed, rbc_error *err);

/* The demand must last while it is being solved. */
rbc_status rbc_pose(rbc_posed *posed, const rbc_demand *demand, rbc_error *err);

/* The latest demand, with no limit on the search. */
static inline rbc_task rbc_posed_task(rbc_posed *posed)
{
    return (rbc_task){.need = posed->need,
                      .budget = posed->scenario.budget,
                      .max_steps = RBC_UNLIMITED,
                      .limits.deadline = RBC_NEVER,
                      .advised_need = posed->plain_need,
                      .packed = posed->catalog->items ? posed->demand : NULL,
                      .memory = &posed->answer_memory};
}

/* Gives the task the part of a library's advice that holds under the what-ifs. */
static inline void rbc_posed_advise(const rbc_posed *posed, rbc_task *task, rbc_advice advice)
{
    task->advice = advice;
    if (posed->scenario.what_if->price.count > 0 || posed->scenario.grain)
        task->advice.forecast = NULL; /* its shadow prices are those of the catalogue */
}

/* For a search other than rbc_posed_solve(), which does this itself. If `floor` stays RBC_NO_FLOOR,
 * there is nothing to search, and `answer` says why. */
rbc_status rbc_posed_find_floor(rbc_posed *posed, const rbc_task *task, rbc_error *err);

/* Fills in `answer`, whole and audited. It lasts until the next demand is posed. */
rbc_status rbc_posed_solve(rbc_posed *posed, const rbc_task *task, rbc_error *err);

static inline bool rbc_posed_has_ratios(const rbc_posed *posed)
{
    const rbc_model *model = posed->model;
    return model->resources > 0 &&
           rbc_label_of_row(model, model->resources - 1).kind == RBC_ROW_RATIO;
}

/* Whether what is proved of the posed demand holds for the catalogue as it is. */
static inline bool rbc_posed_is_as_given(const rbc_posed *posed)
{
    return posed->scenario.model == &posed->catalog->model && !rbc_posed_has_ratios(posed) &&
           posed->scenario.budget == RBC_NO_BUDGET && !rbc_catalog_needs_floor(posed->catalog);
}

/* A scaled cost, and a scaled amount of a resource, in the user's units. False on overflow. */
bool rbc_posed_cost(const rbc_posed *posed, rbc_wide cost, rbc_number *out);
bool rbc_posed_amount(const rbc_posed *posed, int32_t resource, rbc_wide amount, rbc_number *out);

#endif

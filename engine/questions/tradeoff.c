/* Every pair of cost and amount that no other beats, by the epsilon-constraint method: the next
 * point is the cheapest configuration with a better amount than the last. */
#include "engine/questions/stages.h"

#include <stdlib.h>

enum { MOST_POINTS = 10000 };

typedef struct {
    rbc_stages *s; /* its best is the candidate for the next point */
    rbc_maximum maximum;
    rbc_searcher *searcher;
    rbc_result **first, *last;
    int64_t points;
    mpq_ptr amount; /* of the candidate */
} front;

/* Only after a search with no proof can a later point be as cheap as one that is listed. */
static void drop_beaten(front *f, const rbc_result *better)
{
    if (!f->last || rbc_number_compare(f->last->cost, better->cost) < 0)
        return;
    f->last = NULL;
    f->points = 0;
    rbc_result **link = f->first;
    for (; rbc_number_compare((*link)->cost, better->cost) < 0; link = &(*link)->next) {
        f->last = *link;
        f->points++;
    }
    rbc_result_free(*link);
    *link = NULL;
}

/* It is proved if nothing cheaper has its amount, and nothing as cheap has a better one. */
static rbc_status add_point(front *f, rbc_stages *point, const rbc_answer *next)
{
    rbc_answer answer = point->best;
    if (answer.bound >= answer.cost)
        answer.outcome = RBC_OPTIMAL;
    point->has_doubt |= next->outcome != RBC_INFEASIBLE && next->bound <= answer.cost;
    rbc_result *result = NULL;
    rbc_status status = rbc_stages_result(point, answer, &result);
    if (status != RBC_OK) {
        rbc_result_free(result);
        return status;
    }
    drop_beaten(f, result);
    *(f->last ? &f->last->next : f->first) = result;
    f->last = result;
    f->points++;
    return RBC_OK;
}

/* The cheapest with a better amount than the candidate. The stages are left with its need. */
static rbc_status find_next(front *f, rbc_answer *next)
{
    rbc_stages *s = f->s;
    int32_t row = f->maximum.resource;
    bool scales = rbc_row_scales(s->model, row);
    rbc_wide *need = rbc_stages_edit_need(s);
    if (!need)
        return rbc_no_memory(s->err);
    if (!rbc_mpq_round_down(f->amount, &need[row]) || rbc_wide_abs(need[row]) >= RBC_MAX_SCALED)
        return rbc_fail(s->err, RBC_ERR_RANGE, "an amount has too many digits");
    need[row] += !scales;
    *next = (rbc_answer){.outcome = RBC_INFEASIBLE, .counts = next->counts};
    if (need[row] >= f->maximum.ceiling)
        return RBC_OK;
    next->outcome = RBC_UNKNOWN;
    if (rbc_limits_reached(&s->task.limits))
        return RBC_OK;
    return scales ? rbc_find_more_yield(s, row, next)
                  : rbc_searcher_run(f->searcher, &s->task, next, s->err);
}

/* Free units may raise the amount a great many times. This takes them all at once. */
static rbc_status raise_at_same_cost(front *f)
{
    rbc_stages *s = f->s, level = *s;
    level.task.budget = s->best.cost;
    RBC_TRY(rbc_settle_row(&level, f->maximum, 0.5));
    s->best.steps = level.best.steps;
    if (!rbc_row_scales(s->model, f->maximum.resource))
        s->task.need = level.task.need;
    return rbc_stages_keep(s, &level.best);
}

static rbc_status walk(front *f)
{
    rbc_stages *s = f->s;
    rbc_answer next = {.counts = RBC_TAKE_ZEROS(s->task.memory, int64_t, s->model->components)};
    if (!next.counts)
        return rbc_no_memory(s->err);
    for (int ties = 0; f->points < MOST_POINTS;) {
        rbc_stages point = *s;
        RBC_TRY(rbc_hold_row(&point, f->maximum.resource, f->amount));
        RBC_TRY(find_next(f, &next));
        s->best.steps += next.steps;
        bool has_next = rbc_outcome_has_counts(next.outcome);
        ties = has_next && next.cost <= s->best.cost ? ties + 1 : 0;
        if (ties == 0)
            RBC_TRY(add_point(f, &point, &next));
        if (!has_next)
            break;
        s->best.bound = next.bound;
        s->best.obstacle = next.obstacle;
        RBC_TRY(rbc_stages_keep(s, &next));
        if (ties > 2)
            RBC_TRY(raise_at_same_cost(f));
    }
    f->last->cut_short = next.outcome != RBC_INFEASIBLE;
    for (rbc_result *result = *f->first; result; result = result->next)
        result->steps = s->best.steps;
    return RBC_OK;
}

rbc_status rbc_list_tradeoff(rbc_stages *s, rbc_result **out)
{
    const rbc_objective *objective = s->question->objectives.items;
    RBC_LOCAL_FRACTION(amount);
    front f = {s, .first = out, .amount = amount};
    rbc_wide budget = s->task.budget;
    RBC_TRY(rbc_settle_cost(s, 0.5));
    s->task.budget = budget;
    if (rbc_stages_found(s)) {
        RBC_TRY(rbc_row_for(s, objective[objective->resource == RBC_COST], &f.maximum));
        RBC_TRY(rbc_test_row(s, f.maximum));
    }
    if (!rbc_stages_found(s))
        return rbc_stages_result(s, s->best, out);
    RBC_LOCAL_SEARCHER(spare, s->posed->method, s->model);
    RBC_TRY(rbc_stages_searcher(s, &spare, &f.searcher));
    return walk(&f);
}

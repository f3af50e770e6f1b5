#include "engine/library/library_link.h"

#include "engine/library/training.h"

#define LOADING_SHARE 0.1 /* of a time limit: the most that a solve may lose to reading cases */

#define CUT_SHORT 0.1 /* of a time limit: a search that had less than this left was ended by it */

static void set_adviser(rbc_library_link *link, rbc_library *adviser)
{
    for (int scope = 0; scope < RBC_SCOPES && link->adviser && link->adviser != adviser; scope++) {
        rbc_library_release(link->adviser, link->views[scope].snapshot);
        link->views[scope].snapshot = NULL;
    }
    link->adviser = adviser;
}

void rbc_library_link_open(rbc_library_link *link, rbc_library *library)
{
    *link = (rbc_library_link){.library = library, .adviser = library};
}

void rbc_library_link_close(rbc_library_link *link)
{
    set_adviser(link, NULL);
    for (int scope = 0; scope < RBC_SCOPES; scope++)
        rbc_predictor_destroy(link->views[scope].predictor);
    rbc_own_ranker_clear(&link->ranker);
    *link = (rbc_library_link){0};
}

void rbc_library_link_join(rbc_library_link *link, rbc_batch_memory *batch)
{
    link->batch = batch;
    if (!batch)
        set_adviser(link, link->library);
}

static void recall_training(void *context, rbc_exact *exact)
{
    rbc_library *library = context;
    pthread_mutex_lock(&library->lock);
    rbc_training_recall(&library->base, library->catalog, library->unsaved.edition, exact);
    pthread_mutex_unlock(&library->lock);
}

rbc_trainer rbc_library_link_trainer(const rbc_library_link *link)
{
    return (rbc_trainer){link->library ? recall_training : NULL, link->library};
}

static rbc_status consult(rbc_library_link *link, rbc_scope scope, rbc_vote vote,
                          const rbc_demand *demand, rbc_error *err)
{
    rbc_library_view *view = &link->views[scope];
    view->advice = (rbc_advice){0};
    if (!link->adviser)
        return RBC_OK;
    if (!view->predictor)
        RBC_TRY(rbc_predictor_create(link->adviser->catalog, &view->predictor, err));
    RBC_TRY(rbc_library_acquire(link->adviser, vote.distance, scope, &view->snapshot, err));
    view->advice = rbc_predictor_advise(view->predictor, view->snapshot->index, vote, demand);
    return RBC_OK;
}

rbc_status rbc_library_link_prepare(rbc_library_link *link, rbc_vote vote, rbc_method method,
                                    double time_limit, rbc_error *err)
{
    if (!link->library || link->adviser != link->library)
        return RBC_OK;
    if (link->library->catalog->items) /* every packing asks for its loads */
        return consult(link, RBC_SOLVED_DEMANDS, vote, NULL, err);
    if (method == RBC_METHOD_CBLR || method == RBC_METHOD_GUIDED)
        return consult(link, RBC_WITH_CASES, vote, NULL, err);
    bool is_hurried = (double)link->library->loading_time > LOADING_SHARE * time_limit * 1e9;
    rbc_status status = RBC_OK;
    if (is_hurried && method != RBC_METHOD_DEEPENING)
        status = consult(link, RBC_WITH_CASES, vote, NULL, err);
    return status == RBC_OK && is_hurried ? consult(link, RBC_SOLVED_DEMANDS, vote, NULL, err)
                                          : status;
}

rbc_status rbc_library_link_advise(rbc_library_link *link, rbc_vote vote, const rbc_demand *demand,
                                   rbc_advice *advice, rbc_error *err)
{
    rbc_status status = consult(link, RBC_WITH_CASES, vote, demand, err);
    *advice = link->views[RBC_WITH_CASES].advice;
    return status;
}

static const rbc_advice *consult_once(rbc_library_link *link, rbc_scope scope)
{
    rbc_library_view *view = &link->views[scope];
    if (!view->is_consulted && link->status == RBC_OK)
        link->status = consult(link, scope, link->vote, NULL, &link->error);
    view->is_consulted = true;
    return &view->advice;
}

static int32_t order_lazily(void *context, const rbc_wide *remaining, int32_t *order)
{
    const rbc_advice *cases = consult_once(context, RBC_WITH_CASES);
    return cases->order ? cases->order(cases->context, remaining, order) : 0;
}

static rbc_forecast forecast_lazily(void *context)
{
    const rbc_advice *cases = consult_once(context, RBC_WITH_CASES);
    return cases->order ? cases->forecast(cases->context) : (rbc_forecast){0};
}

static int32_t precedents_lazily(void *context, const rbc_wide *need, int32_t wanted,
                                 rbc_precedent *nearest)
{
    const rbc_advice *solved = consult_once(context, RBC_SOLVED_DEMANDS);
    return solved->precedents ? solved->precedents(solved->context, need, wanted, nearest) : 0;
}

static rbc_load_advice loads_lazily(void *context, const rbc_demand *demand)
{
    const rbc_advice *solved = consult_once(context, RBC_SOLVED_DEMANDS);
    return solved->loads ? solved->loads(solved->context, demand) : (rbc_load_advice){0};
}

static rbc_status advise_lazily(rbc_library_link *link, rbc_vote vote, const rbc_demand *demand,
                                rbc_advice *advice, rbc_error *err)
{
    link->vote = vote;
    for (int scope = 0; scope < RBC_SCOPES; scope++) {
        link->views[scope].advice = (rbc_advice){0};
        link->views[scope].is_consulted = false;
    }
    rbc_library_view *solved = &link->views[RBC_SOLVED_DEMANDS];
    solved->is_consulted = rbc_library_knows(link->adviser, demand);
    if (solved->is_consulted)
        RBC_TRY(consult(link, RBC_SOLVED_DEMANDS, vote, demand, err));
    *advice = (rbc_advice){order_lazily,         precedents_lazily, link,
                           solved->advice.start, forecast_lazily,   loads_lazily};
    return RBC_OK;
}

rbc_status rbc_library_link_begin(rbc_library_link *link, const rbc_options *settings,
                                  rbc_posed *posed, rbc_task *task, rbc_error *err)
{
    if (link->batch && link->batch->own)
        set_adviser(link, link->batch->own);
    link->status = RBC_OK;
    if (!link->adviser && !settings->ranker.rank)
        return RBC_OK;
    rbc_advice advice = {0};
    if (link->adviser) {
        rbc_vote vote = rbc_vote_for(settings->retrieval, settings->method, settings->order);
        if (settings->method == RBC_METHOD_CBLR)
            RBC_TRY(rbc_library_link_advise(link, vote, posed->demand, &advice, err));
        else
            RBC_TRY(advise_lazily(link, vote, posed->demand, &advice, err));
        advice = rbc_trial_filter(link->adviser->trial, advice, settings->method, task,
                                  settings->time_limit);
        task->wants_basis = link->adviser->learns || (link->library && link->library->learns);
    }
    RBC_TRY(rbc_own_ranker_advise(&link->ranker, posed->catalog, settings->ranker, &advice, err));
    rbc_posed_advise(posed, task, advice);
    return RBC_OK;
}

/* No proof carries over from under a reject callback. */
rbc_status rbc_library_link_finish(rbc_library_link *link, const rbc_options *settings,
                                   rbc_posed *posed, const rbc_task *task, rbc_error *err)
{
    if (link->status != RBC_OK)
        return rbc_fail(err, link->status, "%s", link->error.message);
    rbc_outcome outcome = posed->answer.outcome;
    rbc_lesson lesson = {.as_given = rbc_posed_is_as_given(posed) && !task->reject,
                         .with_cases = true,
                         .only_if_valid = true};
    if (!rbc_outcome_has_counts(outcome) && !(lesson.as_given && outcome == RBC_INFEASIBLE))
        return RBC_OK;
    lesson.is_cut_short = outcome == RBC_FEASIBLE && (double)(task->limits.deadline - rbc_now()) <
                                                         CUT_SHORT * settings->time_limit * 1e9;
    if (link->library && link->library->learns)
        return rbc_library_learn(link->library, posed, lesson, err);
    bool is_plain = settings->top == 0 && settings->objectives.count == 0 &&
                    !settings->allow_short && settings->in_use.count == 0;
    return link->batch && is_plain ? rbc_batch_memory_learn(link->batch, posed, lesson, err)
                                   : RBC_OK;
}

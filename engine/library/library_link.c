#include "engine/library/library_link.h"

#include "engine/library/training.h"

#define LOADING_SHARE 0.1 /* of a time limit: the most that a solve may lose to reading cases */

rbc_status rbc_library_link_open(rbc_library_link *link, rbc_library *library, rbc_error *err)
{
    *link = (rbc_library_link){.library = library};
    rbc_status status = RBC_OK;
    for (int scope = 0; scope < RBC_SCOPES && status == RBC_OK; scope++)
        status = rbc_predictor_create(library->catalog, &link->views[scope].predictor, err);
    if (status != RBC_OK)
        rbc_library_link_close(link);
    return status;
}

void rbc_library_link_close(rbc_library_link *link)
{
    for (int scope = 0; scope < RBC_SCOPES && link->library; scope++) {
        rbc_library_release(link->library, link->views[scope].snapshot);
        rbc_predictor_destroy(link->views[scope].predictor);
    }
    *link = (rbc_library_link){0};
}

static void recall_training(void *context, rbc_exact *exact)
{
    rbc_library *library = context;
    pthread_mutex_lock(&library->lock);
    rbc_training_recall(&library->base, library->unsaved.edition, exact);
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
    if (!link->library)
        return RBC_OK;
    rbc_status status =
        rbc_library_acquire(link->library, vote.distance, scope, &view->snapshot, err);
    if (status == RBC_OK)
        view->advice = rbc_predictor_advise(view->predictor, view->snapshot->index, vote, demand);
    return status;
}

rbc_status rbc_library_link_prepare(rbc_library_link *link, rbc_vote vote, rbc_method method,
                                    double time_limit, rbc_error *err)
{
    if (!link->library)
        return RBC_OK;
    link->status = RBC_OK;
    if (link->library->catalog->items) /* every packing asks for its loads */
        return consult(link, RBC_SOLVED_DEMANDS, vote, NULL, err);
    if (method == RBC_METHOD_CBLR)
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

rbc_status rbc_library_link_advise_lazily(rbc_library_link *link, rbc_vote vote,
                                          const rbc_demand *demand, rbc_advice *advice,
                                          rbc_error *err)
{
    *advice = (rbc_advice){0};
    if (!link->library)
        return RBC_OK;
    link->vote = vote;
    for (int scope = 0; scope < RBC_SCOPES; scope++) {
        link->views[scope].advice = (rbc_advice){0};
        link->views[scope].is_consulted = false;
    }
    rbc_library_view *solved = &link->views[RBC_SOLVED_DEMANDS];
    solved->is_consulted = rbc_library_knows(link->library, demand);
    rbc_status status =
        solved->is_consulted ? consult(link, RBC_SOLVED_DEMANDS, vote, demand, err) : RBC_OK;
    *advice = (rbc_advice){order_lazily,         precedents_lazily, link,
                           solved->advice.start, forecast_lazily,   loads_lazily};
    return status;
}

rbc_status rbc_library_link_finish(rbc_library_link *link, rbc_posed *posed, bool could_reject,
                                   rbc_error *err)
{
    if (link->status != RBC_OK)
        return rbc_fail(err, link->status, "%s", link->error.message);
    bool as_given = rbc_posed_is_as_given(posed) && !could_reject;
    rbc_outcome outcome = posed->answer.outcome;
    bool teaches = rbc_outcome_has_counts(outcome) || (as_given && outcome == RBC_INFEASIBLE);
    return link->library->learns && teaches ? rbc_library_learn(link->library, posed, as_given, err)
                                            : RBC_OK;
}

#include "engine/library/library_link.h"

#include "engine/library/training.h"

rbc_status rbc_library_link_open(rbc_library_link *link, rbc_library *library, rbc_error *err)
{
    *link = (rbc_library_link){0};
    rbc_status status = rbc_predictor_create(library->catalog, &link->predictor, err);
    if (status == RBC_OK)
        link->library = library;
    return status;
}

void rbc_library_link_close(rbc_library_link *link)
{
    if (link->library)
        rbc_library_release(link->library, link->snapshot);
    rbc_predictor_destroy(link->predictor);
    *link = (rbc_library_link){0};
}

void rbc_library_link_train(const rbc_library_link *link, rbc_searcher *searcher)
{
    rbc_library *library = link->library;
    if (!library || !searcher->exact)
        return;
    searcher->is_trained = true;
    if (searcher->model != &library->catalog->model)
        return; /* a what-if has other margins, and perhaps other columns */
    pthread_mutex_lock(&library->lock);
    rbc_training_recall(&library->base, library->unsaved.edition, searcher->exact);
    pthread_mutex_unlock(&library->lock);
}

rbc_status rbc_library_link_advise(rbc_library_link *link, rbc_vote vote, const rbc_demand *demand,
                                   rbc_advice *advice, rbc_error *err)
{
    *advice = (rbc_advice){0};
    if (!link->library)
        return RBC_OK;
    rbc_status status = rbc_library_acquire(link->library, vote.distance, &link->snapshot, err);
    if (status == RBC_OK)
        *advice = rbc_predictor_advise(link->predictor, link->snapshot->index, vote, demand);
    return status;
}

rbc_status rbc_library_link_report(rbc_library_link *link, const rbc_demand *demand,
                                   const rbc_answer *answer, bool as_given, rbc_error *err)
{
    if (!link->library || !link->library->learns)
        return RBC_OK;
    if (rbc_outcome_has_counts(answer->outcome))
        return rbc_library_learn(link->library, demand, answer->counts,
                                 as_given && answer->outcome == RBC_OPTIMAL, err);
    return as_given && answer->outcome == RBC_INFEASIBLE
               ? rbc_library_learn(link->library, demand, NULL, true, err)
               : RBC_OK;
}

#include "engine/library/library_link.h"

#include "engine/library/training.h"

rbc_status rbc_borrower_open(rbc_borrower *borrower, rbc_library *library, rbc_error *err)
{
    *borrower = (rbc_borrower){0};
    rbc_status status = rbc_adviser_create(library->catalog, &borrower->adviser, err);
    if (status == RBC_OK)
        borrower->library = library;
    return status;
}

void rbc_borrower_close(rbc_borrower *borrower)
{
    if (borrower->library)
        rbc_library_give_back(borrower->library, borrower->snapshot);
    rbc_adviser_destroy(borrower->adviser);
    *borrower = (rbc_borrower){0};
}

void rbc_borrower_train(const rbc_borrower *borrower, rbc_searcher *searcher)
{
    rbc_library *library = borrower->library;
    if (!library || !searcher->exact)
        return;
    searcher->is_trained = true;
    if (searcher->model != &library->catalog->model)
        return; /* a what-if has other margins, and perhaps other columns */
    pthread_mutex_lock(&library->lock);
    rbc_training_recall(&library->book, library->unsaved.edition, searcher->exact);
    pthread_mutex_unlock(&library->lock);
}

rbc_vote rbc_method_vote(rbc_method method)
{
    return method == RBC_METHOD_CBLR ? rbc_vote_for_cblr : rbc_vote_for_branching;
}

rbc_advice rbc_borrower_advice(rbc_borrower *borrower, rbc_method method, const rbc_demand *demand)
{
    if (!borrower->library)
        return (rbc_advice){0};
    borrower->snapshot = rbc_library_borrow(borrower->library, borrower->snapshot);
    return rbc_adviser_advise(borrower->adviser, borrower->snapshot->experience,
                              rbc_method_vote(method), demand);
}

rbc_status rbc_borrower_report(rbc_borrower *borrower, const rbc_demand *demand,
                               const rbc_answer *answer, bool as_given, rbc_error *err)
{
    if (!borrower->library || !borrower->library->learns)
        return RBC_OK;
    if (rbc_outcome_has_counts(answer->outcome))
        return rbc_library_learn(borrower->library, demand, answer->counts,
                                 as_given && answer->outcome == RBC_OPTIMAL, err);
    return as_given && answer->outcome == RBC_INFEASIBLE
               ? rbc_library_learn(borrower->library, demand, NULL, true, err)
               : RBC_OK;
}

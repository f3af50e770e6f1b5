/* The cheapest configurations in order, leaving out those that only add to a better one. */
#ifndef RBC_ENGINE_QUESTIONS_TOP_H
#define RBC_ENGINE_QUESTIONS_TOP_H

#include "engine/solve/method.h"

typedef struct {
    int64_t wanted;
    /* Hears of each rank in turn, or once of why there is none. */
    rbc_status (*report)(void *context, const rbc_answer *answer, rbc_error *err);
    void *context;
    bool cut_short;      /* set if a limit ended the list early */
    int64_t bookkeeping; /* set to the comparisons and moves that it made, outside its searches */
} rbc_ranks;

/* A configuration is left out if another has no higher count and no higher cost. One is optimal if
 * it is proved for its rank. `answer` ends up as the first rank. */
rbc_status rbc_top(rbc_searcher *searcher, const rbc_task *task, rbc_ranks *ranks,
                   rbc_answer *answer, rbc_error *err);

#endif

#include "engine/library/batch_memory.h"

rbc_status rbc_batch_memory_open(rbc_batch_memory *memory, const rbc_catalog *catalog,
                                 rbc_library *given, bool independent, rbc_error *err)
{
    bool given_learns = given && given->learns;
    *memory = (rbc_batch_memory){catalog, given, .may_learn = !independent && !given_learns,
                                 .lock = PTHREAD_MUTEX_INITIALIZER};
    rbc_library *frozen = NULL;
    if (independent && given_learns)
        RBC_TRY(rbc_library_copy(catalog, given, false, &frozen, err));
    memory->own = frozen;
    return RBC_OK;
}

void rbc_batch_memory_close(rbc_batch_memory *memory)
{
    rbc_library_free(memory->own);
    pthread_mutex_destroy(&memory->lock);
}

static rbc_status start_learning(rbc_batch_memory *memory, rbc_error *err)
{
    pthread_mutex_lock(&memory->lock);
    rbc_library *own = memory->own;
    rbc_status status =
        own ? RBC_OK : rbc_library_copy(memory->catalog, memory->given, true, &own, err);
    memory->own = own;
    pthread_mutex_unlock(&memory->lock);
    return status;
}

rbc_status rbc_batch_memory_learn(rbc_batch_memory *memory, rbc_posed *posed, rbc_lesson lesson,
                                  rbc_error *err)
{
    if (!memory->may_learn || (!memory->own && !lesson.is_cut_short))
        return RBC_OK;
    RBC_TRY(start_learning(memory, err));
    lesson.only_if_valid = false; /* the same what-ifs hold for the whole batch */
    lesson.without_prices = posed->method != RBC_METHOD_CBLR;
    return rbc_library_learn(memory->own, posed, lesson, err);
}

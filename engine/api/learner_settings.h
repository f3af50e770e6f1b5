/* Between a learner's options and its settings. */
#ifndef RBC_ENGINE_API_LEARNER_SETTINGS_H
#define RBC_ENGINE_API_LEARNER_SETTINGS_H

#include "cases/learn/ranker.h"
#include "engine/options/options.h"

/* Refuses a setting that the learner has no use for. */
rbc_status rbc_learning_from_options(const rbc_options *options, rbc_learning *settings,
                                     rbc_error *err);

/* The options that tuning chose. Reals have all their digits. */
typedef struct {
    int count;
    struct {
        const char *name;
        char value[32];
    } options[8];
} rbc_tuned;

/* Tunes the open settings, says in a note what it chose, and trains on all the examples. */
rbc_status rbc_tune_and_train(const rbc_examples *examples, rbc_learning settings,
                              const rbc_notes *notes, rbc_tuned *tuned, rbc_ranker **out,
                              rbc_error *err);

/* As in "tuning, trial 2, tree 3 of 100". */
void rbc_learning_describe(int trial, rbc_learning_step step, char *line, size_t size);

#endif

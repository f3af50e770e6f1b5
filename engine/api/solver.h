/* The solver joins options, a posed demand, a library and the host's callbacks. */
#ifndef RBC_ENGINE_API_SOLVER_H
#define RBC_ENGINE_API_SOLVER_H

#include "engine/library/library_link.h"
#include "engine/solve/result.h"
#include "rbc/io/table/sign_notes.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped for readers */
struct rbc_solver {
    const rbc_catalog *catalog;
    rbc_options settings;
    rbc_posed posed; /* follows the settings: see rbc_solver_prepare() */
    rbc_library_link link;
    int64_t *in_use; /* the counts of "from", or NULL; it follows the settings too */
    rbc_text inputs; /* likewise: the files of that and of the library */

    bool (*reject)(void *context, const int64_t *counts);
    void *reject_context;
    rbc_stopper stopper;
    rbc_sign_notes signs;      /* on demands that were set in code */
    atomic_int *spare_threads; /* those that its batch leaves idle; may be NULL */
    int64_t began;             /* the latest solve */
    rbc_cost_bounds bounds;
    int32_t subtotal; /* the text column that the option names, or -1 */
    bool stopped;
    bool is_prepared;     /* for the present settings, library and reject callback */
    bool has_new_options; /* on which no note has been made yet */
};

/* Does what a solve would do first, and refuses options that do not go together. */
rbc_status rbc_solver_prepare(rbc_solver *solver, rbc_error *err);

/* Gives a result that no solve made its extras and inputs. On failure it frees the result. */
rbc_status rbc_solver_complete(const rbc_solver *solver, rbc_result **result, rbc_error *err);

/* The RBC_EXTRA_ bits of its results. */
unsigned rbc_solver_extras(const rbc_solver *solver);

/* What a solver's options ask of each demand (question.c) */

unsigned rbc_question_features(const rbc_options *settings); /* RBC_WITH_ bits */
unsigned rbc_question_extras(const rbc_options *settings);   /* RBC_EXTRA_ bits */

/* Refuses an option that lacks another. */
rbc_status rbc_question_check(const rbc_options *settings, rbc_error *err);

/* As rbc_options_set(). It reads the file of "from" into "in-use", so that a copy of the options
 * needs no file. */
rbc_status rbc_set_solver_option(rbc_options *settings, const char *option, const char *value,
                                 rbc_error *err);

/* Replaces `*counts` by those in use, or by NULL if none were given. */
rbc_status rbc_list_in_use(const rbc_options *settings, int64_t **counts, rbc_error *err);

#endif

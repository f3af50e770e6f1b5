/* What a solver's options ask of each demand. */
#ifndef RBC_ENGINE_API_QUESTION_H
#define RBC_ENGINE_API_QUESTION_H

#include "engine/questions/questions.h"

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

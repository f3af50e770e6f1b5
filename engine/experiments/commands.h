/* The work of the commands that have no public function. The options are those of the command, and
 * give the callbacks. */
#ifndef RBC_ENGINE_EXPERIMENTS_COMMANDS_H
#define RBC_ENGINE_EXPERIMENTS_COMMANDS_H

#include "engine/api/watch.h"
#include "engine/experiments/active_table.h" /* for the ranges of options */
#include "rbc/model/builder.h"               /* likewise */

/* `rbc generate`, into the file of the option "output", or standard output. */
rbc_status rbc_generate(const rbc_options *options, rbc_error *err);

/* The context of the work below. */
typedef struct {
    const char *const *files;
    const rbc_options *options;
    FILE *svg; /* may be NULL; a failed write shows in ferror() */
    rbc_report **out;
} rbc_experiment;

/* `rbc rank ...`. `files` has the training data, and then the queries or, to evaluate, NULL. */
rbc_watched_work rbc_rank_evaluate, rbc_rank_predict, rbc_rank_select;

/* `rbc experiment ...`. If the first is stopped, it reports the runs so far. */
rbc_watched_work rbc_experiment_search_curve, rbc_experiment_cblr_table,
    rbc_experiment_active_table;

#endif

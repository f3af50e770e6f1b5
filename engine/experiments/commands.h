/* The work of the commands that have no public function. The options are those of the command, and
 * give the callbacks. `svg` may be NULL, and a failed write of it shows in ferror(). */
#ifndef RBC_ENGINE_EXPERIMENTS_COMMANDS_H
#define RBC_ENGINE_EXPERIMENTS_COMMANDS_H

#include "engine/experiments/active_table.h" /* for the ranges of options */
#include "engine/rbc.h"
#include "rbc/model/builder.h" /* likewise */

/* `rbc generate`, into the file of the option "output", or standard output. */
rbc_status rbc_generate(const rbc_options *options, rbc_error *err);

/* `rbc rank ...`. `files` has the training data, and then the queries or, to evaluate, NULL. */
typedef rbc_status rbc_rank_command(const char *const *files, const rbc_options *options,
                                    rbc_report **out, rbc_error *err);
rbc_rank_command rbc_rank_evaluate, rbc_rank_predict, rbc_rank_select;

/* `rbc experiment ...`. If the first is stopped, it reports the runs so far. */
typedef rbc_status rbc_experiment(const rbc_options *options, FILE *svg, rbc_report **out,
                                  rbc_error *err);
rbc_experiment rbc_experiment_search_curve, rbc_experiment_cblr_table, rbc_experiment_active_table;

#endif

/* What the `rank` commands share: a learner's options, and ranking data. */
#ifndef RBC_ENGINE_CLI_SUPPORT_LEARNER_OPTIONS_H
#define RBC_ENGINE_CLI_SUPPORT_LEARNER_OPTIONS_H

#include "cases/io/dataset.h"
#include "engine/api/learner_settings.h"
#include "engine/cli/support/cli.h"

#define CLI_LEARNING_DETAILS                                                                   \
    "Data is XARFF, or a table with the columns L1, L2, ... (each label's position), O1, O2, " \
    "...\n"                                                                                    \
    "(the labels in order) or 'ranking' (as in b>a~c). Settings of the learner that are not "  \
    "given\n"                                                                                  \
    "are tuned on the training data.\n"

/* Starts as {0}, and is cleared whether or not it could be loaded. */
typedef struct {
    rbc_dataset file;
    rbc_examples examples;
} cli_ranking_data;

/* Stops long work at Ctrl-C. */
extern const rbc_limits cli_until_interrupted;

/* Refuses a setting that the learner has no use for. */
rbc_status cli_learning_settings(const cli_arguments *arguments, rbc_learning *settings,
                                 rbc_error *err);

/* With `training`, the rows are queries. */
rbc_status cli_load_rankings(const cli_arguments *arguments, const char *path,
                             const cli_ranking_data *training, cli_ranking_data *data,
                             rbc_error *err);
void cli_ranking_data_clear(cli_ranking_data *data);

#endif

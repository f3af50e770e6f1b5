/* rbc rank evaluate, predict and select */
#include "engine/cli/support/cli.h"

#define CLI_LEARNING_DETAILS                                                                   \
    "Data is XARFF, or a table with the columns L1, L2, ... (each label's position), O1, O2, " \
    "...\n"                                                                                    \
    "(the labels in order) or 'ranking' (as in b>a~c). Settings of the learner that are not "  \
    "given\n"                                                                                  \
    "are tuned on the training data.\n"

enum {
    GROUPS = RBC_GROUP_LEARNER | RBC_GROUP_RANKING_DATA | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT |
             RBC_GROUP_READING | RBC_GROUP_SEED | RBC_GROUP_THREADS
};

static const rbc_option evaluate_options[] = {
    {"folds", RBC_OPTION_INTEGER, "K", "folds; an example's is its number mod K", .initial = "10",
     .min = 2, .max = 100000000, RBC_FIELD(folds)},
    {0},
};

static const rbc_option select_options[] = {
    {"count", RBC_OPTION_INTEGER, "N", "how many rows to name", .initial = "10", .min = 1,
     RBC_FIELD(count)},
    {0},
};

const cli_command cli_rank_evaluate = {
    .name = "rank evaluate",
    .operands = "DATA",
    .summary = "cross-validate a label ranker",
    .details = CLI_LEARNING_DETAILS,
    .options = evaluate_options,
    .groups = GROUPS,
    .experiment = rbc_rank_evaluate,
};

const cli_command cli_rank_predict = {
    .name = "rank predict",
    .operands = "TRAIN QUERIES",
    .summary = "predict a ranking for each query",
    .details = "Prints a line such as L2>L1~L3 for each row of QUERIES; ~ is a tie. Features are "
               "matched by\n"
               "name, and rankings in QUERIES are ignored.\n\n" CLI_LEARNING_DETAILS,
    .groups = GROUPS,
    .experiment = rbc_rank_predict,
};

const cli_command cli_rank_select = {
    .name = "rank select",
    .operands = "TRAIN POOL",
    .summary = "name the rows most worth labelling next",
    .details =
        "Prints the rows of POOL that the learner has most doubt about, counted from 1, and "
        "their lines.\nA row is put off if it is much like one before it.\n\n" CLI_LEARNING_DETAILS,
    .options = select_options,
    .groups = GROUPS,
    .experiment = rbc_rank_select,
};

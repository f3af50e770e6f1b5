/* rbc experiment search-curve, cblr-table and active-table */
#include "engine/cli/support/cli.h"

static const rbc_option search_curve_options[] = {
    {"runs", RBC_OPTION_INTEGER, "N", "how many catalogues to draw", .initial = "400", .min = 1,
     .max = 1e5, RBC_FIELD(runs)},
    {0},
};

const cli_command cli_search_curve = {
    .name = "experiment search-curve",
    .operands = "",
    .summary = "repeat Figure 2 of Brinker and Hüllermeier (2007)",
    .details =
        "Each run draws a 5 by 5 catalogue, builds a library from ten demands, and gives each\n"
        "search 100 steps on one more. Runs with no answer are left out of the ratio.\n",
    .options = search_curve_options,
    .groups =
        RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .experiment = rbc_experiment_search_curve,
};

static const rbc_option cblr_table_options[] = {
    {"runs", RBC_OPTION_INTEGER, "N", "problems to draw for each cell", .initial = "30", .min = 1,
     .max = 1000000, RBC_FIELD(runs)},
    {"labels", RBC_OPTION_INTEGERS, "N,...", "numbers of labels", .initial = "5,10,15,20", .min = 2,
     .max = RBC_MAX_LABELS, RBC_FIELD(labels)},
    {0},
};

const cli_command cli_cblr_table = {
    .name = "experiment cblr-table",
    .operands = "",
    .summary = "compare case-based label ranking with plain k-NN",
    .details =
        "Repeats Table 1 of Brinker and Hüllermeier, \"Label Ranking in Case-Based Reasoning\" "
        "(2007).\n"
        "'position' is the position error, rescaled so that 1 is best. Beside each mean stand its\n"
        "standard error and the published figure. With --plot, it also measures learning curves.\n",
    .options = cblr_table_options,
    .groups =
        RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .experiment = rbc_experiment_cblr_table,
};

static const rbc_option active_table_options[] = {
    {"runs", RBC_OPTION_INTEGER, "N", "runs of each setting", .initial = "10", .min = 1,
     .max = 100000, RBC_FIELD(runs)},
    {"labels", RBC_OPTION_INTEGERS, "N,...", "numbers of labels for Linear and MinMax",
     .initial = "10", .min = 2, .max = RBC_MAX_LABELS, RBC_FIELD(labels)},
    {"examples", RBC_OPTION_INTEGER, "N", "how many to label in the end", .initial = "100",
     .min = RBC_ACTIVE_STRIDE, .max = RBC_ACTIVE_STRIDE * RBC_ACTIVE_POINTS, RBC_FIELD(examples)},
    {"qrank", RBC_OPTION_INPUT, "FILE", .help = "ranking data for QRank; the paper uses 'vehicle'",
     RBC_FIELD(qrank)},
    {0},
};

const cli_command cli_active_table = {
    .name = "experiment active-table",
    .operands = "",
    .summary = "compare active with random selection of examples",
    .details = "Repeats Table 1 of Brinker, \"Active Learning of Label Ranking Functions\" (2004). "
               "The published\n"
               "figures match Spearman's formula applied to orderings, so that is shown beside "
               "true Spearman.\n",
    .options = active_table_options,
    .groups = RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_READING |
              RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .experiment = rbc_experiment_active_table,
};

/* rbc rank evaluate, predict and select */
#include "cases/io/notation.h"
#include "cases/learn/active_selection.h"
#include "cases/learn/evaluation.h"
#include "engine/cli/support/learner_options.h"
#include "engine/cli/support/result_table.h"

#include <stdlib.h>

enum {
    GROUPS = RBC_GROUP_LEARNER | RBC_GROUP_RANKING_DATA | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT |
             RBC_GROUP_READING | RBC_GROUP_SEED | RBC_GROUP_THREADS
};

static void print_evaluation(const rbc_examples *examples, const rbc_learner *learner, int folds,
                             const rbc_evaluation *evaluation, cli_format format)
{
    static const cli_column columns[] = {
        {"learner", NULL},
        {"examples", NULL},
        {"labels", NULL},
        {"folds", NULL},
        {"kendall", "Kendall's tau"},
        {"spearman", "Spearman's rho"},
        {"footrule", NULL},
        {"position_error", "position error"},
        {"kendall_se", "standard error of tau"},
        {"tuning_seconds", "seconds tuning"},
        {"training_seconds", "seconds training"},
        {"predicting_seconds", "seconds predicting"},
        {0},
    };
    cli_table table = {.columns = columns, .sideways = true};
    cli_table_text(&table, learner->name);
    cli_table_integer(&table, examples->count);
    cli_table_integer(&table, examples->space.labels);
    cli_table_integer(&table, folds);
    for (int m = 0; m < RBC_MEASURES; m++)
        cli_table_real(&table, rbc_mean_value(&evaluation->measures[m]), 4);
    cli_table_real(&table, rbc_mean_error(&evaluation->measures[RBC_KENDALL]), 4);
    cli_table_real(&table, evaluation->tuning_seconds, 4);
    cli_table_real(&table, evaluation->training_seconds, 4);
    cli_table_real(&table, evaluation->predicting_seconds, 4);
    cli_table_print(&table, format);
}

static rbc_status cross_validate(const cli_arguments *arguments, const rbc_examples *examples,
                                 rbc_learning settings, rbc_error *err)
{
    int folds = (int)cli_integer(arguments, "folds");
    if (examples->count < 2)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: cross-validation needs at least two examples",
                        arguments->operands[0]);
    if (folds > examples->count && cli_given(arguments, "folds"))
        return rbc_fail(err, RBC_ERR_INPUT, "%s: %d folds need as many examples, and it has %d",
                        arguments->operands[0], folds, examples->count);
    folds = folds < examples->count ? folds : examples->count;
    rbc_evaluation evaluation = {0};
    char heading[48];
    settings.progress_context = heading;
    for (int fold = 0; fold < folds; fold++) {
        snprintf(heading, sizeof heading, "fold %d of %d, ", fold + 1, folds);
        rbc_status status = rbc_evaluate_fold(examples, &settings, folds, fold, &evaluation, err);
        if (status != RBC_OK)
            return status;
    }
    print_evaluation(examples, settings.learner, folds, &evaluation, cli_chosen_format(arguments));
    return RBC_OK;
}

static cli_exit evaluate(const cli_arguments *arguments)
{
    rbc_error err;
    rbc_learning settings;
    cli_ranking_data data = {0};
    rbc_status status = cli_learning_settings(arguments, &settings, &err);
    if (status == RBC_OK)
        status = cli_load_rankings(arguments, arguments->operands[0], NULL, &data, &err);
    if (status == RBC_OK)
        status = cross_validate(arguments, &data.examples, settings, &err);
    cli_ranking_data_clear(&data);
    return cli_report(status, &err);
}

/* A ranker that was trained on the first operand, and the rows of the second. */
typedef struct {
    cli_ranking_data training, queries;
    rbc_ranker *ranker;
} consultation;

typedef rbc_status answerer(const cli_arguments *arguments, const consultation *c, rbc_error *err);

static cli_exit consult(const cli_arguments *arguments, answerer *answer)
{
    rbc_error err;
    rbc_learning settings;
    consultation c = {0};
    if (strcmp(arguments->operands[0], "-") == 0 && strcmp(arguments->operands[1], "-") == 0)
        return cli_error("only one of the two files can be standard input");
    rbc_status status = cli_learning_settings(arguments, &settings, &err);
    if (status == RBC_OK)
        status = cli_load_rankings(arguments, arguments->operands[0], NULL, &c.training, &err);
    if (status == RBC_OK)
        status =
            cli_load_rankings(arguments, arguments->operands[1], &c.training, &c.queries, &err);
    if (status == RBC_OK)
        status = rbc_tune_and_train(&c.training.examples, settings, &cli_notes, &(rbc_tuned){0},
                                    &c.ranker, &err);
    if (status == RBC_OK)
        status = answer(arguments, &c, &err);
    rbc_ranker_destroy(c.ranker);
    cli_ranking_data_clear(&c.queries);
    cli_ranking_data_clear(&c.training);
    return cli_report(status, &err);
}

/* False if memory ran out. */
static bool print_rankings(const consultation *c, const float *scores, cli_format format)
{
    static const cli_column columns[] = {{"row", NULL}, {"ranking", NULL}, {0}};
    rbc_label_space space = c->training.examples.space;
    cli_table table = {.columns = columns};
    rbc_text ranking = {0};
    rbc_text lines = {0};
    for (int row = 0; row < c->queries.examples.count; row++) {
        ranking.length = 0;
        rbc_ranking_print(&ranking, &scores[(size_t)row * rbc_label_slots(space)], space,
                          &c->training.file.labels);
        if (format == CLI_AS_TEXT) {
            rbc_text_add_printable(&lines, rbc_text_string(&ranking));
            rbc_text_add(&lines, "\n");
        } else {
            cli_table_integer(&table, row + 1);
            cli_table_text(&table, rbc_text_string(&ranking));
        }
    }
    if (format != CLI_AS_TEXT)
        cli_table_render(&table, format, &lines);
    bool complete = !ranking.failed;
    if (complete)
        cli_write(&lines);
    rbc_text_clear(&ranking);
    rbc_text_clear(&lines);
    return complete;
}

static rbc_status predict_all(const cli_arguments *arguments, const consultation *c, rbc_error *err)
{
    rbc_sample queries = rbc_all_examples(&c->queries.examples);
    float *scores =
        calloc(queries.count + 1, rbc_label_slots(c->training.examples.space) * sizeof *scores);
    rbc_status status =
        scores ? rbc_ranker_predict(c->ranker, queries, scores, NULL, err) : rbc_no_memory(err);
    if (status == RBC_OK && !print_rankings(c, scores, cli_chosen_format(arguments)))
        status = rbc_no_memory(err);
    free(scores);
    return status;
}

static rbc_status select_some(const cli_arguments *arguments, const consultation *c, rbc_error *err)
{
    static const cli_column columns[] = {{"row", NULL}, {"line", NULL}, {"doubt", NULL}, {0}};
    rbc_sample pool = rbc_all_examples(&c->queries.examples);
    int64_t wanted = cli_integer(arguments, "count");
    int count = wanted < pool.count ? (int)wanted : pool.count;
    rbc_choice *choices = calloc(count + 1, sizeof *choices);
    rbc_status status =
        choices ? rbc_select_examples(c->ranker, pool, count, choices, err) : rbc_no_memory(err);
    if (status == RBC_OK) {
        cli_table table = {.columns = columns};
        for (int i = 0; i < count; i++) {
            cli_table_integer(&table, choices[i].place + 1);
            cli_table_integer(&table, c->queries.file.lines[choices[i].place]);
            cli_table_real(&table, choices[i].doubt, 6);
        }
        cli_table_print(&table, cli_chosen_format(arguments));
    }
    free(choices);
    return status;
}

static cli_exit predict(const cli_arguments *arguments)
{
    return consult(arguments, predict_all);
}

static cli_exit select_rows(const cli_arguments *arguments)
{
    return consult(arguments, select_some);
}

static const rbc_option evaluate_options[] = {
    {"folds", RBC_OPTION_INTEGER, "K", "folds; an example's is its number mod K", .initial = "10",
     .min = 2, .max = 100000000},
    {0},
};

static const rbc_option select_options[] = {
    {"count", RBC_OPTION_INTEGER, "N", "how many rows to name", .initial = "10", .min = 1},
    {0},
};

const cli_command cli_rank_evaluate = {
    .name = "rank evaluate",
    .operands = "DATA",
    .summary = "cross-validate a label ranker",
    .details = CLI_LEARNING_DETAILS,
    .options = evaluate_options,
    .groups = GROUPS,
    .run = evaluate,
};

const cli_command cli_rank_predict = {
    .name = "rank predict",
    .operands = "TRAIN QUERIES",
    .summary = "predict a ranking for each query",
    .details = "Prints a line such as L2>L1~L3 for each row of QUERIES; ~ is a tie. Features are "
               "matched by\n"
               "name, and rankings in QUERIES are ignored.\n\n" CLI_LEARNING_DETAILS,
    .groups = GROUPS,
    .run = predict,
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
    .run = select_rows,
};

#include "engine/experiments/cblr_table.h"

#include "cases/learn/evaluation.h"
#include "engine/experiments/synthetic_agents.h"

#include <stdlib.h>

enum { LARGEST_K = 21 };

const rbc_learner *const rbc_cblr_table_learners[] = {&rbc_cblr_learner, &rbc_vote_learner};

typedef struct {
    rbc_learning settings;
    rbc_random random;
} run;

static rbc_status test(run *r, int k, rbc_sample training, rbc_sample tests, rbc_cblr_accuracy *out,
                       rbc_error *err)
{
    int labels = training.examples->space.labels;
    float *scores;
    rbc_mean measures[RBC_MEASURES] = {0};
    r->settings.neighbours = k;
    rbc_status status = rbc_train_and_predict(training, &r->settings, tests, &scores, err);
    if (status == RBC_OK) {
        for (int i = 0; i < tests.count; i++)
            rbc_break_ties(&scores[i * labels], labels, &r->random);
        rbc_measure_sample(tests, scores, measures);
    }
    out->position = 1 - 2 * measures[RBC_POSITION_ERROR].mean / (labels - 1);
    out->spearman = measures[RBC_SPEARMAN].mean;
    free(scores);
    return status;
}

/* Each measure chooses its own k, on a 70/30 split of the training examples. */
static rbc_status tune_and_test(run *r, rbc_sample training, rbc_sample tests,
                                rbc_cblr_accuracy *out, rbc_error *err)
{
    rbc_sample most = {training.examples, training.rows, training.count * 7 / 10};
    rbc_sample rest = {training.examples, training.rows + most.count, training.count - most.count};
    rbc_cblr_accuracy best = {-INFINITY, -INFINITY};
    rbc_cblr_accuracy got;
    int position_k = 1, spearman_k = 1;
    for (int k = 1; k <= LARGEST_K; k += 2) {
        RBC_TRY(test(r, k, most, rest, &got, err));
        position_k = got.position > best.position ? k : position_k;
        spearman_k = got.spearman > best.spearman ? k : spearman_k;
        best = (rbc_cblr_accuracy){fmax(best.position, got.position),
                                   fmax(best.spearman, got.spearman)};
    }
    RBC_TRY(test(r, position_k, training, tests, out, err));
    if (spearman_k != position_k) {
        RBC_TRY(test(r, spearman_k, training, tests, &got, err));
        out->spearman = got.spearman;
    }
    return RBC_OK;
}

rbc_status rbc_cblr_table_run(rbc_cblr_cell cell, rbc_random random, const rbc_limits *limits,
                              rbc_cblr_accuracy results[RBC_CBLR_TABLE_LEARNERS], rbc_error *err)
{
    int count = cell.examples + RBC_CBLR_TABLE_EXAMPLES;
    rbc_decision_problem problem = {RBC_EXPECTED_UTILITY, cell.labels, cell.states, count};
    rbc_examples examples;
    rbc_status status = rbc_draw_decisions(problem, &random, &examples, err);
    int *rows = rbc_permutation(count, &random);
    if (status == RBC_OK && !rows)
        status = rbc_no_memory(err);
    for (int l = 0; status == RBC_OK && l < RBC_CBLR_TABLE_LEARNERS; l++) {
        run r = {rbc_learning_defaults(rbc_cblr_table_learners[l]), random};
        r.settings.scale = RBC_SCALE_NONE;
        r.settings.weighting = RBC_EQUAL_WEIGHTS;
        r.settings.limits = limits;
        rbc_sample training = {&examples, rows, cell.examples};
        rbc_sample tests = {&examples, rows + cell.examples, RBC_CBLR_TABLE_EXAMPLES};
        status = tune_and_test(&r, training, tests, &results[l], err);
    }
    free(rows);
    rbc_examples_clear(&examples);
    return status;
}

/* The paper's captions are swapped: its rows are the labels, and its columns the states. */
rbc_cblr_accuracy rbc_cblr_table_published(rbc_cblr_cell cell, int learner)
{
    static const rbc_cblr_accuracy table[4][RBC_CBLR_TABLE_LEARNERS][3] = {
        {{{.967, .969}, {.932, .929}, {.878, .880}}, {{.967, .625}, {.923, .697}, {.866, .706}}},
        {{{.980, .979}, {.959, .951}, {.924, .909}}, {{.977, .437}, {.950, .484}, {.907, .536}}},
        {{{.987, .985}, {.966, .964}, {.954, .926}}, {{.982, .302}, {.957, .414}, {.940, .425}}},
        {{{.988, .988}, {.972, .968}, {.948, .936}}, {{.984, .266}, {.958, .337}, {.926, .419}}},
    };
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 3; column++)
            if (cell.labels == 5 * (row + 1) && cell.states == 5 << column &&
                cell.examples == RBC_CBLR_TABLE_EXAMPLES)
                return table[row][learner][column];
    return (rbc_cblr_accuracy){NAN, NAN};
}

/* Label rankers on matrices. */
#include "cases/learn/evaluation.h"
#include "engine/api/learner_settings.h"
#include "engine/api/watch.h"
#include "engine/local.h"
#include "rbc/base/environment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CELLS = 1 << 30, /* of a matrix, since rows and columns are counted in ints */
    BLOCK = 512           /* rows that are predicted between two looks at the callback */
};

struct rbc_label_ranker {
    rbc_examples examples;
    rbc_ranker *ranker;
    rbc_tuned tuned;
    rbc_watch *watch; /* while it trains. The ranker keeps asking, so these two outlast that. */
    rbc_limits limits;
};

typedef struct {
    const double *features, *positions;
    size_t rows, columns, labels;
} data;

static rbc_status check_data(data d, rbc_error *err)
{
    if (d.labels < 2 || d.labels > RBC_MAX_LABELS)
        return rbc_fail(err, RBC_ERR_RANGE, "a ranking has 2 to %d labels, not %zu", RBC_MAX_LABELS,
                        d.labels);
    if (d.columns > MOST_CELLS || d.rows > MOST_CELLS / (d.columns + d.labels))
        return rbc_fail(err, RBC_ERR_RANGE, "%zu rows of %zu features are too many", d.rows,
                        d.columns);
    for (size_t k = 0; k < d.rows * d.columns; k++)
        if (isinf(d.features[k]))
            return rbc_fail(err, RBC_ERR_INPUT, "row %zu: feature %zu is infinite",
                            k / d.columns + 1, k % d.columns + 1);
    return RBC_OK;
}

/* With positions, a row that compares no labels is left out. Clear them even on failure. */
static rbc_status make_examples(data d, rbc_examples *examples, rbc_error *err)
{
    rbc_label_space space = {.labels = d.positions ? (int)d.labels : 0};
    RBC_TRY(rbc_examples_init(examples, space, (int)d.rows, (int)d.columns, err));
    examples->count = 0;
    for (size_t row = 0; row < d.rows; row++) {
        rbc_preferences preferences = rbc_example_preferences(examples, examples->count);
        if (d.positions)
            rbc_preferences_from_levels(preferences, &d.positions[row * d.labels], space.labels);
        if (d.positions && !rbc_preferences_have_pair(preferences))
            memset(preferences.at_least, 0, rbc_preferences_size(space.labels));
        else
            memcpy(rbc_example_features(examples, examples->count++), &d.features[row * d.columns],
                   d.columns * sizeof *d.features);
    }
    return d.positions ? rbc_examples_rank(examples, err) : RBC_OK;
}

static bool is_stopped(void *context)
{
    const rbc_label_ranker *ranker = context;
    return ranker->watch && rbc_watch_is_stopped(ranker->watch);
}

static void show_step(const void *context, int trial, rbc_learning_step step)
{
    const rbc_label_ranker *ranker = context;
    if (!ranker->watch)
        return;
    char line[96];
    rbc_learning_describe(trial, step, line, sizeof line);
    rbc_watch_report(ranker->watch, step.index, step.count, "%s", line);
}

typedef struct {
    data data;
    const rbc_options *options;
    rbc_label_ranker *ranker;
} training;

static rbc_status train(void *context, rbc_watch *watch, rbc_error *err)
{
    const training *t = context;
    rbc_label_ranker *ranker = t->ranker;
    rbc_learning settings;
    RBC_TRY(rbc_learning_from_options(t->options, &settings, err));
    RBC_TRY(make_examples(t->data, &ranker->examples, err));
    size_t unranked = t->data.rows - ranker->examples.count;
    if (ranker->examples.count == 0 || t->data.columns == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "there is nothing to learn from");
    if (unranked > 0)
        rbc_note(&t->options->notes, "rows that compare no labels are left out: %zu", unranked);
    ranker->watch = watch;
    ranker->limits = (rbc_limits){RBC_NEVER, is_stopped, ranker};
    settings.limits = &ranker->limits;
    settings.progress = show_step;
    settings.progress_context = ranker;
    rbc_status status =
        rbc_tune_and_train(&ranker->examples, settings, NULL, &ranker->tuned, &ranker->ranker, err);
    ranker->watch = NULL;
    return rbc_watch_is_stopped(watch) ? rbc_fail(err, RBC_STOPPED, "interrupted") : status;
}

rbc_status rbc_label_ranker_fit(const double *features, const double *positions, size_t rows,
                                size_t columns, size_t labels, const rbc_options *options,
                                rbc_label_ranker **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    training t = {.data = {features, positions, rows, columns, labels}, .options = options};
    RBC_TRY(rbc_options_expect(&t.options, "rank", err));
    RBC_TRY(check_data(t.data, err));
    t.ranker = calloc(1, sizeof *t.ranker);
    rbc_status status =
        t.ranker ? rbc_watch_run(t.options->stopper, train, &t, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        *out = t.ranker;
    else
        rbc_label_ranker_free(t.ranker);
    return status;
}

void rbc_label_ranker_free(rbc_label_ranker *ranker)
{
    if (!ranker)
        return;
    rbc_ranker_destroy(ranker->ranker);
    rbc_examples_clear(&ranker->examples);
    free(ranker);
}

const char *rbc_label_ranker_tuned(const rbc_label_ranker *ranker, size_t k, const char **value)
{
    if (k >= (size_t)ranker->tuned.count)
        return NULL;
    *value = ranker->tuned.options[k].value;
    return ranker->tuned.options[k].name;
}

typedef struct {
    const rbc_label_ranker *ranker;
    data data;
    double *predicted; /* or NULL, to measure against the data's positions */
    rbc_mean measures[RBC_MEASURES];
} query;

static void place_labels(const float *scores, size_t labels, double *positions)
{
    for (size_t label = 0; label < labels; label++) {
        positions[label] = 1;
        for (size_t other = 0; other < labels; other++)
            positions[label] += scores[other] < scores[label];
    }
}

static rbc_status answer_block(query *q, size_t first, float *scores, rbc_error *err)
{
    data block = q->data;
    block.rows = block.rows - first < BLOCK ? block.rows - first : BLOCK;
    block.features += first * block.columns;
    block.positions = q->predicted ? NULL : block.positions + first * block.labels;
    RBC_LOCAL(rbc_examples_clear) rbc_examples examples = {0};
    RBC_TRY(make_examples(block, &examples, err));
    rbc_sample all = rbc_all_examples(&examples);
    RBC_TRY(rbc_ranker_predict(q->ranker->ranker, all, scores, NULL, err));
    if (!q->predicted)
        rbc_measure_sample(all, scores, q->measures);
    for (size_t row = 0; q->predicted && row < block.rows; row++)
        place_labels(&scores[row * block.labels], block.labels,
                     &q->predicted[(first + row) * block.labels]);
    return RBC_OK;
}

static rbc_status answer(void *context, rbc_watch *watch, rbc_error *err)
{
    query *q = context;
    float *scores = calloc(BLOCK * q->data.labels, sizeof *scores);
    rbc_status status = scores ? RBC_OK : rbc_no_memory(err);
    for (size_t first = 0; first < q->data.rows && status == RBC_OK; first += BLOCK) {
        rbc_watch_report(watch, (int64_t)first, (int64_t)q->data.rows, "query %zu of %zu",
                         first + 1, q->data.rows);
        status = rbc_watch_is_stopped(watch) ? rbc_fail(err, RBC_STOPPED, "interrupted")
                                             : answer_block(q, first, scores, err);
    }
    free(scores);
    return status;
}

static rbc_status consult(query *q, const rbc_options *options, rbc_error *err)
{
    const rbc_examples *known = &q->ranker->examples;
    if (q->data.columns != (size_t)known->dimensions ||
        q->data.labels != (size_t)known->space.labels)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "the ranker was trained on %d features and %d labels, not on %zu and %zu",
                        known->dimensions, known->space.labels, q->data.columns, q->data.labels);
    RBC_TRY(check_data(q->data, err));
    return rbc_watch_run(rbc_options_or_none(options)->stopper, answer, q, err);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the query writes through it */
rbc_status rbc_label_ranker_predict(const rbc_label_ranker *ranker, const double *features,
                                    double *positions, size_t rows, size_t columns, size_t labels,
                                    const rbc_options *options, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    query q = {ranker, {features, NULL, rows, columns, labels}, .predicted = positions};
    return consult(&q, options, err);
}

rbc_status rbc_label_ranker_score(const rbc_label_ranker *ranker, const double *features,
                                  const double *positions, size_t rows, size_t columns,
                                  size_t labels, const rbc_options *options, double *kendall,
                                  rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    query q = {ranker, .data = {features, positions, rows, columns, labels}};
    RBC_TRY(consult(&q, options, err));
    *kendall = rbc_mean_value(&q.measures[RBC_KENDALL]);
    return RBC_OK;
}

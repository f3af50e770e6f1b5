#include "engine/experiments/active_table.h"

#include "cases/learn/active_selection.h"
#include "cases/learn/evaluation.h"
#include "engine/experiments/synthetic_agents.h"
#include "rbc/base/arena.h"

#include <stdlib.h>

enum { STATES = 10, DRAWN = 2000 };

const rbc_learner *const rbc_active_learners[] = {&rbc_cc_learner, &rbc_pw_learner,
                                                  &rbc_ppw_learner};

static rbc_learning published_settings(const rbc_active_study *study, const rbc_learner *learner)
{
    rbc_learning settings = rbc_learning_defaults(learner);
    settings.scale = RBC_SCALE_NONE;
    settings.as_published = true;
    settings.penalty = 100;
    settings.kernel = study->setting == RBC_LINEAR_SETTING ? RBC_KERNEL_LINEAR : RBC_KERNEL_RBF;
    settings.gamma = study->setting == RBC_QRANK_SETTING ? 1.0 / study->data->dimensions : 0.1;
    return settings;
}

static double spearman_on_orderings(const rbc_ranking *truth, const float *positions)
{
    double labels = truth->count;
    double squares = 0;
    for (int label = 0; label < truth->count; label++) {
        double difference = truth->entries[(int)positions[label]].label - label;
        squares += difference * difference;
    }
    return 1 - 6 * squares / (labels * (labels * labels - 1));
}

static rbc_status test(const rbc_ranker *ranker, rbc_sample tests, rbc_active_accuracy *out,
                       rbc_error *err)
{
    int labels = tests.examples->space.labels;
    RBC_LOCAL_ARENA(arena);
    float *scores = RBC_TAKE_ZEROS(&arena, float, (size_t)tests.count *labels);
    RBC_TRY(scores ? rbc_ranker_predict(ranker, tests, scores, NULL, err) : rbc_no_memory(err));
    rbc_mean on_orderings = {0};
    rbc_mean measures[RBC_MEASURES] = {0};
    for (int i = 0; i < tests.count; i++) {
        float *own = &scores[(size_t)i * labels];
        rbc_break_ties(own, labels, NULL);
        rbc_mean_add(&on_orderings,
                     spearman_on_orderings(&tests.examples->rankings[tests.rows[i]], own));
    }
    rbc_measure_sample(tests, scores, measures);
    *out = (rbc_active_accuracy){measures[RBC_SPEARMAN].mean, on_orderings.mean};
    return RBC_OK;
}

/* Moves the example that is most worth labelling to the front of the pool. */
static rbc_status bring_forward(const rbc_ranker *ranker, const rbc_examples *examples, int *pool,
                                int count, rbc_error *err)
{
    rbc_choice choice;
    RBC_TRY(rbc_select_examples(ranker, (rbc_sample){examples, pool, count}, 1, &choice, err));
    int row = pool[choice.place];
    pool[choice.place] = pool[0];
    pool[0] = row;
    return RBC_OK;
}

/* `rows` holds the labelled examples, then the rest of the pool, and in its second half the tests.
 * It starts in a random order, so random selection takes them as they come. */
static rbc_status follow_curve(const rbc_examples *examples, int *rows,
                               const rbc_learning *settings, bool active, int points,
                               rbc_active_accuracy *curve, rbc_error *err)
{
    int half = examples->count / 2;
    int last = points * RBC_ACTIVE_STRIDE;
    rbc_sample tests = {examples, rows + half, examples->count - half};
    rbc_status status = RBC_OK;
    for (int n = RBC_ACTIVE_STRIDE; status == RBC_OK && n <= last;
         n += active ? 1 : RBC_ACTIVE_STRIDE) {
        rbc_ranker *ranker;
        status = rbc_ranker_train((rbc_sample){examples, rows, n}, settings, &ranker, err);
        if (status == RBC_OK && n % RBC_ACTIVE_STRIDE == 0)
            status = test(ranker, tests, &curve[n / RBC_ACTIVE_STRIDE - 1], err);
        if (status == RBC_OK && active && n < last)
            status = bring_forward(ranker, examples, rows + n, half - n, err);
        rbc_ranker_destroy(ranker);
    }
    return status;
}

rbc_status rbc_active_table_run(const rbc_active_study *study, rbc_random random,
                                const rbc_limits *limits, rbc_active_curves *curves, rbc_error *err)
{
    rbc_examples drawn = {0};
    const rbc_examples *examples = study->data;
    rbc_status status = RBC_OK;
    if (study->setting != RBC_QRANK_SETTING) {
        rbc_criterion criterion = study->setting == RBC_LINEAR_SETTING
                                      ? RBC_EXPECTED_UTILITY_UNIT_LENGTH
                                      : RBC_PESSIMISTIC_UTILITY;
        rbc_decision_problem problem = {criterion, study->labels, STATES, DRAWN};
        status = rbc_draw_decisions(problem, &random, &drawn, err);
        examples = &drawn;
    }
    for (int s = 0; status == RBC_OK && s < RBC_ACTIVE_STRATEGIES; s++) {
        rbc_learning settings = published_settings(study, rbc_active_learners[s / 2]);
        settings.limits = limits;
        rbc_random same = random;
        int *rows = rbc_permutation(examples->count, &same);
        status =
            rows ? follow_curve(examples, rows, &settings, s % 2, study->points, curves->at[s], err)
                 : rbc_no_memory(err);
        free(rows);
    }
    rbc_examples_clear(&drawn);
    return status;
}

rbc_status rbc_active_table_check(const rbc_active_study *study, rbc_error *err)
{
    if (study->setting != RBC_QRANK_SETTING)
        return RBC_OK;
    const rbc_examples *data = study->data;
    int needed = 2 * study->points * RBC_ACTIVE_STRIDE;
    if (data->count < needed)
        return rbc_fail(err, RBC_ERR_INPUT, "QRank needs at least %d examples, not %d", needed,
                        data->count);
    for (int row = 0; row < data->count; row++) {
        const rbc_ranking *ranking = &data->rankings[row];
        bool plain = data->space.neutral == 0 && ranking->count == data->space.labels;
        for (int i = 0; plain && i < ranking->count; i++)
            plain = ranking->entries[i].rank == (float)(i + 1);
        if (!plain)
            return rbc_fail(err, RBC_ERR_INPUT,
                            "QRank needs strict rankings of all labels, with no calibration label, "
                            "and example %d has none",
                            row + 1);
    }
    return RBC_OK;
}

double rbc_active_table_published(const rbc_active_study *study, int strategy, int point)
{
    static const double table[RBC_ACTIVE_SETTINGS][RBC_ACTIVE_STRATEGIES][RBC_ACTIVE_POINTS] = {
        {
            {.419, .594, .697, .753, .793, .821, .842, .856, .869, .879},
            {.412, .602, .710, .770, .809, .837, .855, .872, .885, .896},
            {.356, .463, .532, .582, .622, .651, .677, .699, .717, .730},
            {.361, .476, .566, .627, .671, .705, .731, .753, .769, .784},
            {.394, .513, .586, .640, .676, .703, .723, .741, .758, .771},
            {.389, .544, .644, .705, .744, .771, .791, .807, .819, .831},
        },
        {
            {.502, .634, .718, .767, .803, .833, .853, .868, .881, .891},
            {.506, .683, .763, .812, .844, .868, .887, .900, .910, .919},
            {.614, .807, .886, .917, .928, .933, .936, .937, .938, .939},
            {.621, .931, .936, .939, .940, .942, .944, .945, .945, .946},
            {.480, .720, .828, .878, .901, .912, .920, .923, .924, .926},
            {.511, .752, .874, .907, .918, .922, .926, .928, .930, .932},
        },
        {
            {.613, .677, .718, .741, .759, .773, .782, .793, .800, .807},
            {.599, .687, .741, .764, .782, .798, .810, .819, .828, .837},
            {.655, .710, .743, .762, .779, .789, .799, .807, .817, .823},
            {.649, .737, .785, .812, .823, .831, .838, .843, .847, .849},
            {.600, .673, .708, .726, .741, .756, .766, .775, .785, .792},
            {.615, .703, .754, .785, .804, .816, .828, .832, .836, .841},
        },
    };
    /* The paper's QRank is the vehicle data, which is known here by its shape. */
    bool as_published =
        study->setting == RBC_QRANK_SETTING
            ? study->labels == 4 && study->data->count == 846 && study->data->dimensions == 18
            : study->labels == 10;
    return as_published ? table[study->setting][strategy][point] : NAN;
}

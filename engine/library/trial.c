#include "engine/library/trial.h"

#include "engine/library/predictor.h"
#include "engine/library/training.h"
#include "engine/solve/posed.h"
#include "rbc/base/mean.h"
#include "search/guided/core_search.h"

#define KIND "advice trial"
enum { VERSION = 1, STORED_BYTES = 2 }; /* the bits, and the logarithm of a proof's work */

enum {
    DEMAND_WORK = 100000000,
    USE_WORK = 1000000000, /* for all demands, with advice and without */
    LEAST_DEMANDS = 5,
    HARD_SHARE = 4 /* with more than one in so many unproved, it is answers that count */
};

#define HURRIED 10 /* a time limit below so many usual proofs may cut one short */

/* Advice goes once its harm is `errors` standard errors above 0. A short guided search gets the
 * benefit of more doubt, since its advice saves most of its time. */
static const struct use {
    const char *name;
    rbc_method method;
    int64_t steps;
    double errors;
} uses[RBC_USES] = {
    [RBC_USE_EXACT] = {"exact", RBC_METHOD_EXACT, RBC_UNLIMITED, 0},
    [RBC_USE_CBLR] = {"cblr", RBC_METHOD_CBLR, 100, 0.5},
    [RBC_USE_SHORT_GUIDED] = {"short guided", RBC_METHOD_GUIDED, RBC_FIRST_CORE_STEPS / 2, 2},
    [RBC_USE_LONG_GUIDED] = {"long guided", RBC_METHOD_GUIDED, 100, 0.5},
};

enum { UNADVISED, ADVISED, SIDES };

typedef struct {
    const rbc_trial *trial;
    uint64_t edition;
    rbc_case_index *index;
    rbc_predictor *predictor;
    rbc_posed sides[SIDES];
} tester;

void rbc_trial_report(rbc_report *report, rbc_trial_result result)
{
    rbc_text list = {0};
    for (int use = 0; use < RBC_USES; use++)
        if (result.harmed & 1U << use)
            rbc_text_print(&list, "%s%s", list.length > 0 ? ", " : "", uses[use].name);
    if (result.harmed == 0)
        rbc_report_add_text(report, NULL);
    else
        rbc_report_take_text(report, &list);
}

static void recall_training(void *context, rbc_exact *exact)
{
    const tester *t = context;
    rbc_training_recall(t->trial->known, t->index->catalog, t->edition, exact);
}

static rbc_status solve_both_ways(tester *t, const struct use *use, const rbc_demand *demand,
                                  rbc_error *err)
{
    for (int side = 0; side < SIDES; side++) {
        rbc_posed *posed = &t->sides[side];
        RBC_TRY(rbc_pose(posed, demand, err));
        rbc_task task = rbc_posed_task(posed);
        task.max_steps = use->steps;
        task.most_work = DEMAND_WORK;
        task.limits = t->trial->limits;
        rbc_vote vote = rbc_vote_for(RBC_USUAL_RETRIEVAL, use->method, RBC_ORDER_CASES);
        if (side == ADVISED)
            rbc_posed_advise(posed, &task,
                             rbc_predictor_advise(t->predictor, t->index, vote, NULL));
        RBC_TRY(rbc_posed_solve(posed, &task, err));
    }
    return RBC_OK;
}

/* The gap of the advised answer less that of the other, both from the better one. */
static double harm_to_answer(const rbc_answer *advised, const rbc_answer *unadvised)
{
    bool has_advised = rbc_outcome_has_counts(advised->outcome);
    bool has_unadvised = rbc_outcome_has_counts(unadvised->outcome);
    if (!has_advised || !has_unadvised)
        return has_unadvised - has_advised;
    double with = rbc_wide_to_double(advised->cost), without = rbc_wide_to_double(unadvised->cost);
    return (with - without) / fmax(1, fmax(with, without));
}

static rbc_status try_use(tester *t, rbc_advice_use which, rbc_trial_result *result, rbc_error *err)
{
    const struct use *use = &uses[which];
    const rbc_answer *advised = &t->sides[ADVISED].answer, *unadvised = &t->sides[UNADVISED].answer;
    for (int side = 0; side < SIDES; side++) {
        rbc_posed_forget(&t->sides[side]);
        t->sides[side].method = use->method;
    }
    const rbc_model *model = &t->index->catalog->model;
    rbc_mean harm = {0}, work = {0};
    int64_t spent = 0, unproved = 0;
    for (size_t d = 0; d < t->trial->count && (spent < USE_WORK || d < LEAST_DEMANDS); d++) {
        RBC_TRY(solve_both_ways(t, use, t->trial->demands[d], err));
        spent += advised->work + unadvised->work;
        if (use->method == RBC_METHOD_CBLR) /* which counts no work */
            spent += (advised->steps + unadvised->steps) * model->components * model->resources;
        unproved += unadvised->outcome == RBC_FEASIBLE || unadvised->outcome == RBC_UNKNOWN;
        rbc_mean_add(&work, (double)unadvised->work);
        rbc_mean_add(&harm, which == RBC_USE_EXACT
                                ? log((double)(advised->work + 1) / (double)(unadvised->work + 1))
                                : harm_to_answer(advised, unadvised));
    }
    if (which == RBC_USE_EXACT) {
        result->proof_seconds = work.mean * 1e-9;
        if (HARD_SHARE * (double)unproved > (double)work.count)
            return RBC_OK;
    }
    if (harm.mean > use->errors * rbc_mean_error(&harm))
        result->harmed |= 1U << which;
    return RBC_OK;
}

static rbc_status try_all(tester *t, const rbc_catalog *catalog, rbc_trial_result *result,
                          rbc_error *err)
{
    rbc_case_index_options options = {.without = t->trial->held_out};
    RBC_TRY(rbc_case_index_create(t->trial->known, catalog, &options, &t->index, err));
    RBC_TRY(rbc_predictor_create(catalog, &t->predictor, err));
    for (int side = 0; side < SIDES; side++) {
        RBC_TRY(rbc_posed_init(&t->sides[side], catalog, NULL, err));
        rbc_posed_set_trainer(&t->sides[side], (rbc_trainer){recall_training, t});
    }
    for (int use = 0; use < RBC_USES && !rbc_limits_reached(&t->trial->limits); use++)
        RBC_TRY(try_use(t, use, result, err));
    return RBC_OK;
}

rbc_status rbc_trial_record(rbc_recorder *recorder, const rbc_trial *trial, rbc_error *err)
{
    tester t = {trial, .edition = recorder->edition};
    rbc_trial_result result = {0};
    rbc_status status = try_all(&t, recorder->catalog, &result, err);
    for (int side = 0; side < SIDES; side++)
        rbc_posed_clear(&t.sides[side]);
    rbc_predictor_destroy(t.predictor);
    rbc_case_index_destroy(t.index);
    if (status != RBC_OK || rbc_limits_reached(&trial->limits) ||
        (result.harmed | rbc_trial_recall(trial->known, t.edition).harmed) == 0)
        return status;
    uint8_t bytes[STORED_BYTES] = {(uint8_t)result.harmed,
                                   (uint8_t)lround(log2(1 + result.proof_seconds * 1e9))};
    rbc_blob blob = {KIND, VERSION, t.edition, bytes, sizeof bytes};
    return rbc_casebase_add_blob(&recorder->base, &blob, err);
}

rbc_trial_result rbc_trial_recall(const rbc_casebase *base, uint64_t edition)
{
    const rbc_blob *blob = rbc_casebase_find_blob(base, KIND, VERSION, edition);
    for (size_t i = base->blob_count; !blob && i > 0; i--)
        if (strcmp(base->blobs[i - 1]->kind, KIND) == 0 && base->blobs[i - 1]->version == VERSION)
            blob = base->blobs[i - 1];
    if (!blob || blob->size != STORED_BYTES)
        return (rbc_trial_result){0};
    const uint8_t *bytes = blob->data;
    return (rbc_trial_result){bytes[0], ldexp(1e-9, bytes[1])};
}

rbc_advice rbc_trial_filter(rbc_trial_result result, rbc_advice advice, rbc_method method,
                            const rbc_task *task, double seconds)
{
    rbc_advice_use use = RBC_USE_EXACT;
    if (method == RBC_METHOD_CBLR)
        use = RBC_USE_CBLR;
    else if (method == RBC_METHOD_GUIDED)
        use = task->max_steps <= RBC_FIRST_CORE_STEPS ? RBC_USE_SHORT_GUIDED : RBC_USE_LONG_GUIDED;
    bool is_hurried = seconds < HURRIED * result.proof_seconds &&
                      (method == RBC_METHOD_EXACT || task->max_steps == RBC_UNLIMITED);
    if (task->order != RBC_ORDER_CASES || is_hurried || !(result.harmed & 1U << use))
        return advice;
    return (rbc_advice){.start = advice.start};
}

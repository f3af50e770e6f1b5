#include "engine/library/library_build.h"

#include "engine/library/library.h"
#include "engine/library/predictor.h"
#include "engine/library/training.h"
#include "rbc/base/parallel.h"
#include "rbc/base/random.h"

#include <stdlib.h>

enum {
    BATCH_PER_THREAD = 16,
    FIRST_ACTIVE_BATCH = 4, /* drawn at random if there are no cases yet to disagree */
    SAVE_INTERVAL = 2000000000
};

typedef struct {
    const rbc_catalog *catalog;
    rbc_demand_list *pool; /* the first `done` are studied */
    const rbc_build_options *options;
    size_t done, wanted;
    bool is_active;
    int threads;
    rbc_study *studies;
    rbc_casebase known; /* the file's contents and, for active selection, all that is added */
    rbc_recorder unsaved;
    int64_t last_save, training_began;
} build;

typedef struct {
    double doubt;
    size_t position;
    rbc_demand *demand;
} candidate;

static bool is_cancelled(const build *b)
{
    const rbc_study_options *study = &b->options->study;
    return study->cancelled && study->cancelled(study->context);
}

static void shuffle(rbc_demand_list *pool, uint64_t seed)
{
    rbc_random random = {seed};
    for (size_t i = pool->count; i > 1; i--) {
        int64_t other = rbc_random_between(&random, 0, (int64_t)i - 1);
        rbc_demand *demand = pool->items[other];
        pool->items[other] = pool->items[i - 1];
        pool->items[i - 1] = demand;
    }
}

static int most_doubtful_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->doubt != b->doubt)
        return a->doubt > b->doubt ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* A demand that the library has goes last. Under random selection all others tie. */
static rbc_status weigh_candidates(build *b, const rbc_case_index *index, candidate *candidates,
                                   rbc_error *err)
{
    rbc_predictor *predictor;
    rbc_wide *need = b->studies[0].need;
    rbc_status status = rbc_predictor_create(b->catalog, &predictor, err);
    if (status == RBC_OK)
        rbc_predictor_advise(predictor, index, rbc_vote_for_branching, NULL);
    for (size_t i = b->done; i < b->pool->count && status == RBC_OK; i++) {
        candidate *next = candidates++;
        *next = (candidate){0, i, b->pool->items[i]};
        status = rbc_demand_scale(next->demand, need, err);
        if (rbc_case_index_recall(index, next->demand))
            next->doubt = -1;
        else if (status == RBC_OK && b->is_active)
            next->doubt = rbc_predictor_doubt(predictor, need);
    }
    rbc_predictor_destroy(predictor);
    return status;
}

static rbc_status reorder_rest(build *b, rbc_error *err)
{
    size_t count = b->pool->count - b->done;
    rbc_case_index *index = NULL;
    candidate *candidates = calloc(count + 1, sizeof *candidates);
    rbc_status status = candidates ? rbc_case_index_create(&b->known, b->catalog, NULL, &index, err)
                                   : rbc_no_memory(err);
    if (status == RBC_OK)
        status = weigh_candidates(b, index, candidates, err);
    if (status == RBC_OK) {
        qsort(candidates, count, sizeof *candidates, most_doubtful_first);
        for (size_t i = 0; i < count; i++)
            b->pool->items[b->done + i] = candidates[i].demand;
    }
    rbc_case_index_destroy(index);
    free(candidates);
    return status;
}

static rbc_status study_one(void *context, int worker, int64_t index, rbc_error *err)
{
    build *b = context;
    const rbc_demand *demand = b->pool->items[b->done + index];
    if (is_cancelled(b))
        return RBC_OK;
    if (b->options->progress)
        b->options->progress(b->done + index, b->wanted);
    rbc_error cause;
    rbc_status status = rbc_study_demand(&b->studies[worker], demand, &b->options->study, &cause);
    return status == RBC_OK ? RBC_OK
                            : rbc_fail(err, status, "demand '%s': %s", demand->name, cause.message);
}

static rbc_status collect(build *b, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int t = 0; t < b->threads && status == RBC_OK; t++) {
        rbc_casebase *findings = &b->studies[t].recorder.base;
        status = rbc_casebase_absorb(&b->unsaved.base, findings, err);
        if (status == RBC_OK && b->is_active)
            status = rbc_casebase_absorb(&b->known, findings, err);
        rbc_casebase_clear_records(findings);
    }
    return status;
}

static rbc_status save(build *b, rbc_error *err)
{
    rbc_status status =
        rbc_casefile_write(b->options->path, &b->unsaved.base, &b->options->file, err);
    rbc_casebase_clear_records(&b->unsaved.base);
    b->last_save = rbc_now();
    return status;
}

/* Active batches are small, since the most doubtful demands tend to be alike. They grow with the
 * library, which bounds the time spent on choosing. */
static size_t next_batch(const build *b)
{
    size_t batch = (size_t)BATCH_PER_THREAD * b->threads;
    if (b->is_active)
        batch = b->done == 0 ? FIRST_ACTIVE_BATCH : 1 + b->done / 16;
    return batch < b->wanted - b->done ? batch : b->wanted - b->done;
}

static rbc_status study_all(build *b, rbc_error *err)
{
    bool selects = b->wanted < b->pool->count;
    b->is_active = selects && b->options->selection == RBC_SELECT_ACTIVE;
    if (selects)
        shuffle(b->pool, b->options->study.seed);
    rbc_status status = RBC_OK;
    while (status == RBC_OK && b->done < b->wanted && !is_cancelled(b)) {
        size_t batch = next_batch(b);
        if (b->is_active || (selects && b->done == 0))
            status = reorder_rest(b, err);
        if (status == RBC_OK)
            status = rbc_parallel_for(b->threads, (int64_t)batch, study_one, b, err);
        b->done += batch;
        if (status == RBC_OK)
            status = collect(b, err);
        if (status == RBC_OK && rbc_now() - b->last_save >= SAVE_INTERVAL)
            status = save(b, err);
    }
    return status == RBC_OK ? save(b, err) : status;
}

/* Training keeps asking this, which is the only sign of life that it gives. */
static bool stops_training(void *context)
{
    const build *b = context;
    if (b->options->training_progress)
        b->options->training_progress((double)(rbc_now() - b->training_began) * 1e-9);
    return is_cancelled(b);
}

static rbc_status train_exact(build *b, rbc_error *err)
{
    b->training_began = rbc_now();
    rbc_limits limits = {RBC_NEVER, stops_training, b};
    rbc_status status = rbc_training_record(&b->unsaved, b->pool, b->done, &b->known, &limits, err);
    return status == RBC_OK && b->unsaved.base.blob_count > 0 ? save(b, err) : status;
}

/* The first write creates the file, and shows before any work is done whether it can be written. */
static rbc_status prepare(build *b, rbc_error *err)
{
    const char *path = b->options->path;
    rbc_status status = rbc_recorder_open(&b->unsaved, b->catalog, err);
    if (status == RBC_OK)
        status = rbc_library_read(path, true, &b->unsaved, &b->options->notes, &b->known, err);
    for (int t = 0; t < b->threads && status == RBC_OK; t++)
        status = rbc_study_open(&b->studies[t], b->catalog, err);
    b->last_save = rbc_now();
    return status == RBC_OK ? rbc_casefile_write(path, &b->unsaved.base, NULL, err) : status;
}

rbc_status rbc_library_build(const rbc_catalog *catalog, rbc_demand_list *pool,
                             const rbc_build_options *options, rbc_build_report *report,
                             rbc_error *err)
{
    build b = {.catalog = catalog, .pool = pool, .options = options};
    b.wanted = options->wanted < pool->count ? options->wanted : pool->count;
    b.threads =
        (size_t)options->threads <= b.wanted ? options->threads : (int)b.wanted + (b.wanted == 0);
    b.studies = calloc(b.threads, sizeof *b.studies);
    if (!b.studies)
        return rbc_no_memory(err);
    rbc_status status = prepare(&b, err);
    if (status == RBC_OK)
        status = study_all(&b, err);
    if (status == RBC_OK && !is_cancelled(&b))
        status = train_exact(&b, err);
    *report = (rbc_build_report){0};
    for (rbc_study *study = b.studies; study < b.studies + b.threads; study++) {
        report->explored += study->explored;
        report->surveyed += study->surveyed;
        report->unmet += study->unmet;
        rbc_study_close(study);
    }
    free(b.studies);
    rbc_casebase_clear(&b.known);
    rbc_recorder_close(&b.unsaved);
    return status;
}

#include "engine/library/library_build.h"

#include "engine/library/library.h"
#include "engine/library/predictor.h"
#include "engine/library/training.h"
#include "engine/library/trial.h"
#include "rbc/base/array.h"
#include "rbc/base/parallel.h"
#include "rbc/base/random.h"

#include <stdlib.h>

/* Nothing here depends on the clock or the number of threads, so that neither changes the file. */
enum {
    BLOCK = 256,            /* demands that go through the passes together */
    BATCH = 64,             /* demands that are studied at once, with the same cases */
    FIRST_ACTIVE_BATCH = 4, /* drawn at random if there are no cases yet to disagree */
    MOST_KNOWN = 50000,     /* cases: more would slow each pass, and change little */
    GRAPH_CASES = 6000,     /* from the graphs of all demands, unless a larger size is asked for */
    LEAST_GRAPH_CASES = 20, /* from each */
    TRIAL_SHARE = 4,        /* one demand in so many tries out the advice of the others */
    FEWEST_TRIED = 10,
    MOST_TRIED = 40,
    SAVE_WORK = 2000000000 /* about two seconds */
};

/* Demands that the first pass leaves unproved get most of the effort later, when they can start
 * from the configurations of all the others. */
static const struct pass {
    const char *name;
    double share; /* of a demand's effort; 0 for the pass that labels the search's states */
    bool is_last; /* of those that solve */
} passes[] = {
    {"solving", 0.1, false},
    {"improving", 0.3, false},
    {"improving again", 0.6, true},
    {"labelling the search of", 0, false},
};

typedef struct {
    rbc_outcome outcome;
    bool is_easy;   /* the first pass proved its optimum, so labels are within reach */
    bool has_graph; /* all of which was labelled */
    bool is_explored;
} demand_status;

/* What one demand of a batch gave. */
typedef struct {
    rbc_record_table tables[RBC_RECORD_KINDS];
    int64_t work;
} findings;

typedef struct {
    const rbc_catalog *catalog;
    rbc_demand_list *pool; /* the first `wanted` are studied */
    const rbc_build_options *options;
    rbc_study_options study;
    size_t wanted, tried;  /* the last `tried` of those are for the trial */
    rbc_casebase held_out; /* what they gave */
    bool is_active;
    int threads;
    rbc_study *studies;
    rbc_casebase known; /* the file's contents, and what is added */
    rbc_recorder unsaved;
    int64_t unsaved_work, training_began;

    const struct pass *pass;
    rbc_case_index *index; /* of `known`, as it was when the pass began */
    size_t block, batch;   /* where they begin in the pool */
    demand_status statuses[BLOCK];
    findings found[BATCH];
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
static rbc_status weigh_candidates(build *b, candidate *candidates, rbc_error *err)
{
    rbc_study *study = &b->studies[0];
    rbc_predictor_advise(study->predictor, b->index,
                         rbc_vote_for(RBC_USUAL_RETRIEVAL, RBC_METHOD_CBLR, RBC_ORDER_CASES), NULL);
    rbc_status status = RBC_OK;
    for (size_t i = b->batch; i < b->pool->count && status == RBC_OK; i++) {
        candidate *next = candidates++;
        *next = (candidate){0, i, b->pool->items[i]};
        status = rbc_demand_scale(next->demand, study->posed.need, err);
        if (rbc_case_index_recall(b->index, next->demand))
            next->doubt = -1;
        else if (status == RBC_OK && b->is_active)
            next->doubt = rbc_predictor_doubt(study->predictor, study->posed.need);
    }
    return status;
}

static rbc_status reorder_rest(build *b, rbc_error *err)
{
    size_t count = b->pool->count - b->batch;
    candidate *candidates = calloc(count + 1, sizeof *candidates);
    rbc_status status = candidates ? weigh_candidates(b, candidates, err) : rbc_no_memory(err);
    if (status == RBC_OK) {
        qsort(candidates, count, sizeof *candidates, most_doubtful_first);
        for (size_t i = 0; i < count; i++)
            b->pool->items[b->batch + i] = candidates[i].demand;
    }
    free(candidates);
    return status;
}

static rbc_status index_known(build *b, rbc_error *err)
{
    rbc_case_index_destroy(b->index);
    return rbc_case_index_create(&b->known, b->catalog, NULL, &b->index, err);
}

static bool takes_part(const struct pass *pass, const demand_status *demand)
{
    if (pass->share == 0)
        return demand->is_easy;
    return demand->outcome == RBC_UNKNOWN || demand->outcome == RBC_FEASIBLE;
}

static rbc_status take_turn(const build *b, rbc_study *study, rbc_study_turn *turn,
                            demand_status *demand, rbc_error *err)
{
    if (b->pass->share == 0) {
        demand->is_explored = true;
        return rbc_study_visits(study, turn, err);
    }
    turn->is_explored = demand->has_graph;
    if (b->pass == passes)
        RBC_TRY(rbc_study_graph(study, turn, err));
    demand->has_graph = turn->is_explored;
    rbc_status status = rbc_study_solve(study, turn, err);
    bool has_states = !b->catalog->items && !study->posed.scenario.continuous;
    bool is_full = demand->has_graph || b->study.explore == RBC_EXPLORE_FULL;
    demand->is_explored |= rbc_outcome_has_counts(turn->outcome) && has_states && is_full;
    if (turn->outcome != RBC_UNKNOWN)
        demand->outcome = turn->outcome;
    /* A case has no limits or what-ifs, so it must not call a state a dead end because of one. A
     * packing has no states to label. */
    demand->is_easy = b->pass == passes && turn->outcome == RBC_OPTIMAL &&
                      turn->demand->limit_count == 0 && rbc_posed_is_as_given(&study->posed) &&
                      has_states && !is_full;
    return status;
}

static rbc_status study_one(void *context, int worker, int64_t slot, rbc_error *err)
{
    build *b = context;
    size_t position = b->batch + slot;
    demand_status *demand = &b->statuses[position - b->block];
    if (!takes_part(b->pass, demand) || is_cancelled(b))
        return RBC_OK;
    if (b->options->progress)
        b->options->progress(b->options->study.context, b->pass->name, position, b->wanted);
    rbc_study *study = &b->studies[worker];
    rbc_study_turn turn = {&b->study, b->pool->items[position], b->index, b->pass->share,
                           .is_last = b->pass->is_last || b->is_active};
    rbc_error cause;
    rbc_status status = take_turn(b, study, &turn, demand, &cause);
    b->found[slot].work = turn.work;
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
        b->found[slot].tables[kind] = study->recorder.base.tables[kind];
        study->recorder.base.tables[kind] = (rbc_record_table){0};
    }
    return status == RBC_OK
               ? RBC_OK
               : rbc_fail(err, status, "demand '%s': %s", turn.demand->name, cause.message);
}

static rbc_status add_records(rbc_casebase *base, rbc_record_kind kind,
                              const rbc_record_table *records, rbc_error *err)
{
    for (size_t i = 0; i < records->count; i++)
        RBC_TRY(rbc_casebase_add(base, kind, records->records[i], err));
    return RBC_OK;
}

/* In the order of the demands, whichever thread had each. `status` is that of the batch. */
static rbc_status collect(build *b, rbc_status status, rbc_error *err)
{
    rbc_casebase *batch = &b->studies[0].recorder.base;
    for (findings *found = b->found; found < b->found + BATCH; found++) {
        for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
            if (status == RBC_OK)
                status = add_records(batch, kind, &found->tables[kind], err);
            if (status == RBC_OK && b->batch + (found - b->found) + b->tried >= b->wanted)
                status = add_records(&b->held_out, kind, &found->tables[kind], err);
            rbc_record_table_clear(&found->tables[kind]);
        }
        b->unsaved_work += found->work;
        found->work = 0;
    }
    if (status == RBC_OK)
        status = rbc_casebase_absorb(&b->unsaved.base, batch, err);
    if (b->known.tables[RBC_CASES].count >= MOST_KNOWN && !b->is_active)
        rbc_record_table_clear(&batch->tables[RBC_CASES]);
    if (status == RBC_OK)
        status = rbc_casebase_absorb(&b->known, batch, err);
    rbc_casebase_clear_records(batch);
    return status;
}

static rbc_status save(build *b, rbc_error *err)
{
    const rbc_build_options *options = b->options;
    rbc_status status =
        options->path ? rbc_casefile_write(options->path, &b->unsaved.base, &options->file, err)
                      : rbc_casebase_absorb(options->memory, &b->unsaved.base, err);
    rbc_casebase_clear_records(&b->unsaved.base);
    b->unsaved_work = 0;
    return status;
}

/* Active batches are small, since the most doubtful demands tend to be alike. They grow with the
 * library, which bounds the time spent on choosing. */
static size_t batch_size(const build *b, size_t end)
{
    size_t size = BATCH;
    if (b->is_active && b->pass == passes)
        size = b->batch == 0 ? FIRST_ACTIVE_BATCH : 1 + b->batch / 16;
    size = size < BATCH ? size : BATCH;
    return size < end - b->batch ? size : end - b->batch;
}

static rbc_status study_batch(build *b, size_t size, rbc_error *err)
{
    bool chooses =
        b->pass == passes && b->wanted < b->pool->count && (b->is_active || b->batch == 0);
    rbc_status status = chooses || b->batch == b->block ? index_known(b, err) : RBC_OK;
    if (status == RBC_OK && chooses)
        status = reorder_rest(b, err);
    if (status == RBC_OK)
        status = collect(b, rbc_parallel_for(b->threads, (int64_t)size, study_one, b, err), err);
    return status == RBC_OK && b->unsaved_work >= SAVE_WORK ? save(b, err) : status;
}

static rbc_status run_pass(build *b, size_t end, rbc_error *err)
{
    bool is_needed = false;
    for (size_t i = 0; i < end - b->block; i++)
        is_needed |= takes_part(b->pass, &b->statuses[i]);
    rbc_status status = RBC_OK;
    for (b->batch = b->block;
         is_needed && b->batch < end && status == RBC_OK && !is_cancelled(b);) {
        size_t size = batch_size(b, end);
        status = study_batch(b, size, err);
        b->batch += size;
    }
    return status;
}

static rbc_status study_block(build *b, rbc_build_report *report, rbc_error *err)
{
    size_t count = b->wanted - b->block < BLOCK ? b->wanted - b->block : BLOCK;
    for (size_t i = 0; i < count; i++)
        b->statuses[i] = (demand_status){.outcome = RBC_UNKNOWN};
    rbc_status status = RBC_OK;
    for (b->pass = passes; b->pass < passes + RBC_COUNT(passes) && status == RBC_OK; b->pass++)
        status = run_pass(b, b->block + count, err);
    for (const demand_status *demand = b->statuses; demand < b->statuses + count; demand++) {
        bool is_met = demand->outcome == RBC_OPTIMAL || demand->outcome == RBC_FEASIBLE;
        report->explored += demand->is_explored;
        report->surveyed += is_met && !demand->is_explored;
        report->unmet += !is_met && (demand->outcome == RBC_INFEASIBLE || !is_cancelled(b));
    }
    return status == RBC_OK ? save(b, err) : status;
}

static rbc_status study_all(build *b, rbc_build_report *report, rbc_error *err)
{
    bool selects = b->wanted < b->pool->count;
    b->is_active = selects && b->options->selection == RBC_SELECT_ACTIVE;
    if (selects)
        shuffle(b->pool, b->options->study.seed);
    rbc_status status = RBC_OK;
    for (; status == RBC_OK && b->block < b->wanted && !is_cancelled(b); b->block += BLOCK)
        status = study_block(b, report, err);
    return status;
}

/* Training keeps asking this, which is the only sign of life that it gives. */
static bool stops_training(void *context)
{
    const build *b = context;
    if (b->options->training_progress)
        b->options->training_progress(b->options->study.context,
                                      (double)(rbc_now() - b->training_began) * 1e-9);
    return is_cancelled(b);
}

static rbc_status train_and_try(build *b, rbc_error *err)
{
    if (b->wanted < RBC_LEAST_TRAINING && rbc_training_exists(&b->known, b->unsaved.edition))
        return RBC_OK;
    b->training_began = rbc_now();
    rbc_limits limits = {RBC_NEVER, stops_training, b};
    RBC_TRY(rbc_training_record(&b->unsaved, b->pool, b->wanted, &b->known, &limits, err));
    RBC_TRY(rbc_casebase_absorb(&b->known, &b->unsaved.base, err));
    rbc_trial trial = {&b->known, &b->held_out, b->pool->items + b->wanted - b->tried, b->tried,
                       limits};
    if (b->tried > 0)
        RBC_TRY(rbc_trial_record(&b->unsaved, &trial, err));
    return b->unsaved.base.blob_count > 0 ? save(b, err) : RBC_OK;
}

static void make_plan(build *b)
{
    const rbc_casefile_options *file = &b->options->file;
    int64_t cases = file->thin && file->most_cases > GRAPH_CASES ? file->most_cases : GRAPH_CASES;
    b->study = b->options->study;
    b->study.most_cases = cases / (int64_t)(b->wanted > 0 ? b->wanted : 1);
    if (b->study.most_cases < LEAST_GRAPH_CASES)
        b->study.most_cases = LEAST_GRAPH_CASES;
    b->tried = b->wanted / TRIAL_SHARE < MOST_TRIED ? b->wanted / TRIAL_SHARE : MOST_TRIED;
    if (b->tried < FEWEST_TRIED || b->catalog->items ||
        !rbc_posed_is_as_given(&b->studies[0].posed))
        b->tried = 0;
}

/* The first write creates the file, and shows before any work is done whether it can be written. */
static rbc_status prepare(build *b, rbc_error *err)
{
    const char *path = b->options->path;
    rbc_status status = rbc_recorder_open(&b->unsaved, b->catalog, err);
    if (status == RBC_OK)
        status = path
                     ? rbc_library_read(path, true, &b->unsaved, &b->options->notes, &b->known, err)
                     : rbc_casebase_absorb(&b->known, b->options->memory, err);
    for (int t = 0; t < b->threads && status == RBC_OK; t++)
        status = rbc_study_open(&b->studies[t], b->catalog, b->options->study.what_if, err);
    for (int t = 0; t < b->threads; t++)
        for (size_t d = 0; d < b->pool->count && status == RBC_OK; d++)
            status = rbc_recorder_name_limits(&b->studies[t].recorder, b->pool->items[d], err);
    RBC_TRY(status);
    make_plan(b);
    return path ? rbc_casefile_write(path, &b->unsaved.base, NULL, err) : RBC_OK;
}

rbc_status rbc_library_build(const rbc_catalog *catalog, rbc_demand_list *pool,
                             const rbc_build_options *options, rbc_build_report *report,
                             rbc_error *err)
{
    build b = {.catalog = catalog, .pool = pool, .options = options};
    b.wanted = options->wanted < pool->count ? options->wanted : pool->count;
    b.threads = options->threads < BATCH ? options->threads : BATCH;
    if ((size_t)b.threads > b.wanted)
        b.threads = b.wanted > 0 ? (int)b.wanted : 1;
    *report = (rbc_build_report){0};
    b.studies = calloc(b.threads, sizeof *b.studies);
    if (!b.studies)
        return rbc_no_memory(err);
    rbc_status status = prepare(&b, err);
    if (status == RBC_OK)
        status = study_all(&b, report, err);
    if (status == RBC_OK && !is_cancelled(&b))
        status = train_and_try(&b, err);
    for (int t = 0; t < b.threads; t++)
        rbc_study_close(&b.studies[t]);
    rbc_case_index_destroy(b.index);
    free(b.studies);
    rbc_casebase_clear(&b.known);
    rbc_casebase_clear(&b.held_out);
    rbc_recorder_close(&b.unsaved);
    return status;
}

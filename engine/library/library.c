#include "engine/library/library.h"

#include "engine/library/training.h"
#include "rbc/base/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAVE_INTERVAL = 1000000000, LOADING_NANOSECONDS_A_BYTE = 10 };

enum {
    MOST_IN_MEMORY = 2000, /* demands that a library with no file learns: a stream may be endless */
    UNPROVED_NEWS = 16 /* such a solve took long beside indexing anew, so it counts as so many */
};

static rbc_status check_catalog(const char *path, rbc_casebase *base, rbc_recorder *recorder,
                                const rbc_notes *notes, rbc_error *err)
{
    if (!rbc_casebase_related(base, &recorder->base))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s: the library belongs to another catalogue: fewer than half of its "
                        "components or resources have a name in this one",
                        path);
    rbc_status status = rbc_edition_migrate(base, recorder->catalog, recorder->edition, err);
    if (status != RBC_OK)
        return status;
    recorder->base.former_edition = base->former_edition;
    size_t all = base->tables[RBC_CASES].count + base->tables[RBC_SOLVED].count;
    size_t stale = rbc_casebase_stale(base, recorder->edition);
    if (stale > 0)
        rbc_note(notes,
                 "%s: the catalogue has changed since %s of this library was built; its cases are "
                 "matched by name and kept as advice, until `rbc library refresh` renews them",
                 path, stale == all ? "all" : "part");
    return RBC_OK;
}

rbc_status rbc_library_read(const char *path, bool may_be_new, rbc_recorder *recorder,
                            const rbc_notes *notes, rbc_casebase *base, rbc_error *err)
{
    rbc_status status = rbc_casefile_read(path, may_be_new, base, err);
    return status == RBC_OK ? check_catalog(path, base, recorder, notes, err) : status;
}

/* One that learns is checked as a whole, so that nothing is written to a damaged file. */
static rbc_status read_first(rbc_library *library, const rbc_notes *notes, rbc_error *err)
{
    const char *path = library->path;
    if (library->learns)
        return rbc_library_read(path, true, &library->unsaved, notes, &library->base, err);
    rbc_status status = rbc_casefile_open(path, &library->base, &library->file, err);
    if (status != RBC_OK)
        return status;
    library->loading_time = rbc_casefile_bytes(library->file) * LOADING_NANOSECONDS_A_BYTE;
    return check_catalog(path, &library->base, &library->unsaved, notes, err);
}

static rbc_status read_cases(rbc_library *library, rbc_error *err)
{
    rbc_casebase whole = {0};
    rbc_status status = rbc_casefile_read_all(library->file, &whole, err);
    if (status == RBC_OK)
        status = rbc_edition_migrate(&whole, library->catalog, library->unsaved.edition, err);
    if (status != RBC_OK) {
        rbc_casebase_clear(&whole);
        return status;
    }
    rbc_casebase_clear(&library->base);
    library->base = whole;
    rbc_casefile_close(library->file);
    library->file = NULL;
    return RBC_OK;
}

static void release(rbc_snapshot *snapshot)
{
    if (!snapshot || --snapshot->holders > 0)
        return;
    rbc_case_index_destroy(snapshot->index);
    free(snapshot);
}

static rbc_status take_snapshot(rbc_library *library, rbc_distance distance, rbc_scope scope,
                                rbc_error *err)
{
    rbc_status status =
        scope == RBC_WITH_CASES && library->file ? read_cases(library, err) : RBC_OK;
    if (status != RBC_OK)
        return status;
    rbc_snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return rbc_no_memory(err);
    *snapshot = (rbc_snapshot){.distance = distance, .holders = 1};
    rbc_case_index_options options = {.distance = distance,
                                      .without_cases = scope != RBC_WITH_CASES};
    status =
        rbc_case_index_create(&library->base, library->catalog, &options, &snapshot->index, err);
    if (status == RBC_OK)
        library->current[distance][scope] = snapshot;
    else
        release(snapshot);
    return status;
}

static void drop_snapshots(rbc_library *library)
{
    for (int distance = 0; distance < RBC_DISTANCES; distance++) {
        for (int scope = 0; scope < RBC_SCOPES; scope++) {
            release(library->current[distance][scope]);
            library->current[distance][scope] = NULL;
        }
    }
    library->news = 0;
}

/* The first write creates the file, and shows before any work is done whether it can be written. */
static rbc_status start_learning(rbc_library *library, rbc_error *err)
{
    library->last_save = rbc_now();
    library->trained_demands = library->base.tables[RBC_SOLVED].count;
    RBC_TRY(rbc_labeller_open(&library->labeller, &library->unsaved, err));
    return rbc_casefile_write(library->path, &library->unsaved.base, NULL, err);
}

rbc_status rbc_library_open(const rbc_catalog *catalog, const char *path, bool learn,
                            const rbc_options *options, rbc_library **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    if (!path)
        return rbc_fail(err, RBC_ERR_INPUT, "%s needs --library FILE", learn ? "--learn" : "this");
    rbc_library *library = calloc(1, sizeof *library);
    if (!library)
        return rbc_no_memory(err);
    *library = (rbc_library){
        .catalog = catalog, .path = strdup(path), .learns = learn, .process = getpid()};
    pthread_mutex_init(&library->lock, NULL);
    rbc_status status =
        library->path ? rbc_recorder_open(&library->unsaved, catalog, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = read_first(library, &rbc_options_or_none(options)->notes, err);
    if (status == RBC_OK && learn)
        status = start_learning(library, err);
    if (status != RBC_OK) {
        rbc_library_free(library);
        return status;
    }
    library->trial = rbc_trial_recall(&library->base, library->unsaved.edition);
    *out = library;
    return RBC_OK;
}

static rbc_status copy_records(rbc_library *copy, rbc_library *original, rbc_error *err)
{
    pthread_mutex_lock(&original->lock);
    rbc_status status = original->file ? read_cases(original, err) : RBC_OK;
    if (status == RBC_OK)
        status = rbc_casebase_absorb(&copy->base, &original->base, err);
    if (status == RBC_OK)
        status = rbc_casebase_absorb(&copy->base, &original->unsaved.base, err);
    pthread_mutex_unlock(&original->lock);
    return status;
}

rbc_status rbc_library_copy(const rbc_catalog *catalog, rbc_library *original, bool learns,
                            rbc_library **out, rbc_error *err)
{
    rbc_library *copy = *out = calloc(1, sizeof *copy);
    if (!copy)
        return rbc_no_memory(err);
    *copy = (rbc_library){.catalog = catalog, .learns = learns, .process = getpid()};
    pthread_mutex_init(&copy->lock, NULL);
    rbc_status status = rbc_recorder_open(&copy->unsaved, catalog, err);
    if (status == RBC_OK && original)
        status = copy_records(copy, original, err);
    if (status == RBC_OK && learns)
        status = rbc_labeller_open(&copy->labeller, &copy->unsaved, err);
    if (original && !learns)
        copy->trial = original->trial;
    if (status != RBC_OK) {
        rbc_library_free(copy);
        *out = NULL;
    }
    return status;
}

/* A thread of the parent may have held the lock, and left the library half changed. */
static bool is_inherited(const rbc_library *library)
{
    return library->process != getpid();
}

void rbc_library_free(rbc_library *library)
{
    if (!library || is_inherited(library))
        return;
    drop_snapshots(library);
    rbc_casefile_close(library->file);
    rbc_casebase_clear(&library->base);
    rbc_recorder_close(&library->unsaved);
    rbc_labeller_close(&library->labeller);
    pthread_mutex_destroy(&library->lock);
    free(library->path);
    free(library);
}

/* After a failure everything is still unsaved, for the next try. */
static rbc_status save(rbc_library *library, rbc_error *err)
{
    rbc_casebase *unsaved = &library->unsaved.base;
    if (unsaved->tables[RBC_SOLVED].count == 0 && unsaved->blob_count == 0)
        return RBC_OK;
    rbc_status status = rbc_casebase_absorb(&library->base, unsaved, err);
    if (status == RBC_OK)
        status = rbc_casefile_write(library->path, unsaved, NULL, err);
    if (status == RBC_OK)
        rbc_casebase_clear_records(unsaved);
    library->last_save = rbc_now();
    return status;
}

/* Training takes far longer than solving, so it is renewed only as the demands double. */
static bool needs_training(const rbc_library *library)
{
    size_t demands = library->base.tables[RBC_SOLVED].count;
    for (size_t mark = RBC_LEAST_TRAINING; mark <= RBC_MOST_TRAINING; mark *= 2)
        if (library->trained_demands < mark && mark <= demands)
            return true;
    return !rbc_training_exists(&library->base, library->unsaved.edition);
}

static rbc_status train(rbc_library *library, const rbc_limits *limits, rbc_error *err)
{
    rbc_status status = RBC_OK;
    if (needs_training(library))
        status = rbc_training_record(&library->unsaved, NULL, 0, &library->base, limits, err);
    library->trained_demands = library->base.tables[RBC_SOLVED].count;
    return status == RBC_OK ? save(library, err) : status;
}

rbc_status rbc_library_save_within(rbc_library *library, const rbc_limits *limits, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    pthread_mutex_lock(&library->lock);
    rbc_status status = save(library, err);
    if (status == RBC_OK && library->learns)
        status = train(library, limits, err);
    pthread_mutex_unlock(&library->lock);
    return status;
}

bool rbc_library_knows(rbc_library *library, const rbc_demand *demand)
{
    pthread_mutex_lock(&library->lock);
    uint64_t key = rbc_demand_key(demand, library->unsaved.base.resources.digests);
    bool knows = rbc_casebase_find(&library->base, RBC_SOLVED, key) != NULL;
    pthread_mutex_unlock(&library->lock);
    return knows;
}

rbc_status rbc_library_acquire(rbc_library *library, rbc_distance distance, rbc_scope scope,
                               rbc_snapshot **held, rbc_error *err)
{
    if (*held && (*held)->distance == distance && !library->learns)
        return RBC_OK;
    pthread_mutex_lock(&library->lock);
    rbc_status status =
        library->current[distance][scope] ? RBC_OK : take_snapshot(library, distance, scope, err);
    if (status == RBC_OK) {
        library->current[distance][scope]->holders++;
        release(*held);
        *held = library->current[distance][scope];
    }
    pthread_mutex_unlock(&library->lock);
    return status;
}

void rbc_library_release(rbc_library *library, rbc_snapshot *held)
{
    if (is_inherited(library))
        return;
    pthread_mutex_lock(&library->lock);
    release(held);
    pthread_mutex_unlock(&library->lock);
}

static rbc_status learn(rbc_library *library, rbc_posed *posed, rbc_lesson lesson, rbc_error *err)
{
    if (!library->path && library->learnt++ >= MOST_IN_MEMORY)
        return RBC_OK;
    RBC_TRY(rbc_label_answer(&library->labeller, posed, lesson, err));
    /* Indexing anew after each quarter of growth keeps its cost per demand constant. */
    const rbc_record_table *tables = library->base.tables;
    library->news += lesson.is_cut_short ? UNPROVED_NEWS : 1;
    if (4 * (size_t)library->news > tables[RBC_SOLVED].count + tables[RBC_CASES].count / 16) {
        RBC_TRY(rbc_casebase_absorb(&library->base, &library->unsaved.base, err));
        drop_snapshots(library);
        if (!library->path)
            rbc_casebase_clear_records(&library->unsaved.base);
    }
    /* A full disk must not cost the caller an answer. rbc_library_save() will report it. */
    if (library->path && rbc_now() - library->last_save >= SAVE_INTERVAL)
        save(library, NULL);
    return RBC_OK;
}

/* It solves no other states, which would take far longer than the solve did. */
rbc_status rbc_library_learn(rbc_library *library, rbc_posed *posed, rbc_lesson lesson,
                             rbc_error *err)
{
    pthread_mutex_lock(&library->lock);
    rbc_status status = learn(library, posed, lesson, err);
    pthread_mutex_unlock(&library->lock);
    return status;
}

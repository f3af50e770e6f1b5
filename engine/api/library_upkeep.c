/* The work on a library file that takes a catalogue and some time: build, refresh and prune. */
#include "engine/api/demands.h"
#include "engine/library/library.h"
#include "engine/library/prune.h"
#include "engine/library/refresh.h"
#include "engine/library/sampler.h"
#include "engine/report/report.h"
#include "engine/solve/features.h"
#include "rbc/base/environment.h"

enum { ACTIVE_POOL = 4 }; /* demands drawn for each that active selection takes */

typedef struct {
    const char *path;
    const rbc_catalog *catalog;
    const rbc_options *options;
    rbc_report **out;
    const rbc_what_if *what_if;
    rbc_demand_stream *demands; /* to build from */
    int64_t size;               /* to prune to */
} call;

static void show_study(void *watch, const char *doing, size_t done, size_t wanted)
{
    rbc_watch_report(watch, (int64_t)done, (int64_t)wanted, "%s demand %zu of %zu", doing, done + 1,
                     wanted);
}

static void show_training(void *watch, double seconds)
{
    rbc_watch_report(watch, 0, 0, "training the search: %.0f s", seconds);
}

static rbc_build_options study_options(const call *c, rbc_watch *watch)
{
    const rbc_options *options = c->options;
    bool is_timed = rbc_options_given(options, "time-limit");
    return (rbc_build_options){
        .path = c->path,
        .threads = rbc_options_threads(options),
        .study = {.seconds = is_timed ? options->time_limit : -1,
                  .seed = options->seed,
                  .explore = options->explore,
                  .what_if = c->what_if,
                  .cancelled = rbc_watch_is_stopped,
                  .context = watch},
        .notes = options->notes,
        .progress = show_study,
        .training_progress = show_training,
    };
}

static rbc_status report_study(const call *c, const rbc_build_report *study, int64_t began,
                               rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"explored", "demands whose search was labelled", .type = RBC_REPORT_INTEGER},
        {"surveyed", "demands that were only solved", .type = RBC_REPORT_INTEGER},
        {"unmet", "demands with no configuration", .type = RBC_REPORT_INTEGER},
        {"cases", "cases in the library", .type = RBC_REPORT_INTEGER},
        {"seconds", .type = RBC_REPORT_REAL, .decimals = 2},
        {"unadvised", "advice is switched off for", .type = RBC_REPORT_TEXT}};
    double seconds = (double)(rbc_now() - began) * 1e-9;
    if (!c->out)
        return RBC_OK;
    RBC_LOCAL(rbc_casebase_clear) rbc_casebase base = {0};
    RBC_TRY(rbc_casefile_read(c->path, false, &base, err));
    rbc_report report = RBC_RECORD_OF(columns);
    rbc_report_add_integer(&report, study->explored);
    rbc_report_add_integer(&report, study->surveyed);
    rbc_report_add_integer(&report, study->unmet);
    rbc_report_add_integer(&report, (int64_t)base.tables[RBC_CASES].count);
    rbc_report_add_real(&report, seconds);
    rbc_trial_report(&report, rbc_trial_recall(&base, rbc_catalog_edition(c->catalog)));
    return rbc_report_finish(&report, c->out, err);
}

/* With "sample", draws as many demands as the user's own fall short by. */
static rbc_status fill_pool(const call *c, rbc_demand_list *pool, rbc_build_options *plan,
                            rbc_error *err)
{
    const rbc_options *options = c->options;
    size_t given = pool->count, wanted = given;
    if (rbc_options_given(options, "sample"))
        wanted = options->sample;
    if (wanted == 0)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "there are no demands: name a file of them, or draw some with --sample N");
    if (wanted > given && c->catalog->items)
        return rbc_fail(
            err, RBC_ERR_INPUT,
            "--sample cannot draw demands for items: give %zu demands, or ask for fewer", wanted);
    if (given > 0 && wanted > given)
        rbc_note(&options->notes, "drawing %zu more to add to the %zu given", wanted - given,
                 given);
    if (given > 0 && wanted >= given && rbc_options_given(options, "select"))
        rbc_note(&options->notes,
                 "every demand is studied, so --select has no effect; --sample N picks N of them");
    size_t drawn = wanted > given ? wanted - given : 0;
    if (given == 0 && plan->selection == RBC_SELECT_ACTIVE)
        drawn *= ACTIVE_POOL;
    plan->wanted = wanted;
    return rbc_sample_demands(c->catalog, drawn, plan->study.seed, pool, err);
}

static rbc_status build(void *context, rbc_watch *watch, rbc_error *err)
{
    const call *c = context;
    rbc_build_options plan = study_options(c, watch);
    plan.selection = c->options->select;
    plan.file = (rbc_casefile_options){.thin = rbc_options_given(c->options, "size"),
                                       .most_cases = c->options->size,
                                       .seed = plan.study.seed};
    RBC_LOCAL(rbc_demand_list_clear) rbc_demand_list pool = {0};
    rbc_build_report study;
    RBC_TRY(rbc_demands_collect(c->catalog, c->demands, watch, &pool, err));
    int64_t began = rbc_now();
    RBC_TRY(fill_pool(c, &pool, &plan, err));
    RBC_TRY(rbc_library_build(c->catalog, &pool, &plan, &study, err));
    if (rbc_watch_is_stopped(watch))
        rbc_note(&plan.notes,
                 "interrupted: the demands studied so far are saved, but training is not updated");
    return report_study(c, &study, began, err);
}

static rbc_status left_as_it_was(rbc_error *err)
{
    return rbc_fail(err, RBC_STOPPED, "interrupted: the library is as it was");
}

static rbc_status refresh(void *context, rbc_watch *watch, rbc_error *err)
{
    const call *c = context;
    int64_t began = rbc_now();
    rbc_build_options plan = study_options(c, watch);
    rbc_build_report study;
    bool is_saved;
    RBC_TRY(rbc_library_refresh(c->catalog, &plan, &study, &is_saved, err));
    return is_saved ? report_study(c, &study, began, err) : left_as_it_was(err);
}

static rbc_status prune(void *context, rbc_watch *watch, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"cases", "cases in the library", .type = RBC_REPORT_INTEGER},
        {"dropped", "cases dropped", .type = RBC_REPORT_INTEGER}};
    const call *c = context;
    rbc_watch_report(watch, 0, 0, "pruning");
    rbc_prune_options plan = {c->path, c->size, rbc_watch_limits(watch), c->options->notes};
    rbc_prune_report pruned;
    RBC_TRY(rbc_library_prune(c->catalog, &plan, &pruned, err));
    if (!pruned.is_saved)
        return left_as_it_was(err);
    rbc_report report = RBC_RECORD_OF(columns);
    rbc_report_add_integer(&report, pruned.kept);
    rbc_report_add_integer(&report, pruned.dropped);
    return rbc_report_finish(&report, c->out, err);
}

/* `topic` is NULL for work that takes only the callbacks. */
static rbc_status run(rbc_watched_work *work, const char *topic, call c, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (c.out)
        *c.out = NULL;
    if (topic)
        RBC_TRY(rbc_options_expect(&c.options, topic, err));
    c.options = rbc_options_or_none(c.options);
    RBC_LOCAL(rbc_options_clear) rbc_options bound = {0};
    c.what_if = &bound.what_if;
    RBC_TRY(rbc_bind_what_if(&bound, c.options, c.catalog, RBC_METHOD_EXACT, 0, err));
    return rbc_watch_run(c.options->stopper, work, &c, err);
}

rbc_status rbc_library_file_build(const char *path, const rbc_catalog *catalog,
                                  rbc_demand_stream *demands, const rbc_options *options,
                                  rbc_report **out, rbc_error *err)
{
    return run(build, "build", (call){path, catalog, options, out, .demands = demands}, err);
}

rbc_status rbc_library_file_refresh(const char *path, const rbc_catalog *catalog,
                                    const rbc_options *options, rbc_report **out, rbc_error *err)
{
    return run(refresh, "refresh", (call){path, catalog, options, .out = out}, err);
}

rbc_status rbc_library_file_prune(const char *path, const rbc_catalog *catalog, size_t size,
                                  const rbc_options *options, rbc_report **out, rbc_error *err)
{
    int64_t kept = size < INT64_MAX ? (int64_t)size : INT64_MAX;
    return run(prune, NULL, (call){path, catalog, options, out, .size = kept}, err);
}

static rbc_status save(void *library, rbc_watch *watch, rbc_error *err)
{
    rbc_watch_report(watch, 0, 0, "saving the library");
    rbc_limits limits = rbc_watch_limits(watch);
    return rbc_library_save_within(library, &limits, err);
}

rbc_status rbc_library_save(rbc_library *library, const rbc_options *options, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    return rbc_watch_run(rbc_options_or_none(options)->stopper, save, library, err);
}

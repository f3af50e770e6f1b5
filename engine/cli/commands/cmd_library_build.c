/* rbc library build and refresh */
#include "engine/cli/support/result_table.h"
#include "engine/cli/support/workload_list.h"
#include "engine/library/refresh.h"
#include "engine/library/sampler.h"

static void show_progress(const char *doing, size_t done, size_t wanted)
{
    cli_progress("%s demand %zu of %zu", doing, done + 1, wanted);
}

static void show_training(double seconds)
{
    cli_progress("training the search: %.0f s", seconds);
}

/* With --sample, draws as many demands as the user's own fall short by. */
static rbc_status fill_pool(const cli_arguments *arguments, const rbc_catalog *catalog,
                            rbc_demand_list *pool, size_t *wanted, rbc_error *err)
{
    size_t given = pool->count;
    *wanted = cli_given(arguments, "sample") ? (size_t)cli_integer(arguments, "sample") : given;
    if (*wanted == 0)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "there are no demands: name a file of them, or draw some with --sample N");
    if (given > 0 && *wanted > given)
        cli_note("drawing %zu more to add to the %zu given", *wanted - given, given);
    if (given > 0 && *wanted >= given && cli_given(arguments, "select"))
        cli_note("every demand is studied, so --select has no effect; --sample N picks N of them");
    /* Active selection needs more than it takes. */
    bool is_active = cli_choice(arguments, "select") == RBC_SELECT_ACTIVE;
    size_t drawn = given == 0 && is_active ? 4 * *wanted : *wanted > given ? *wanted - given : 0;
    return rbc_sample_demands(catalog, drawn, cli_integer(arguments, "seed"), pool, err);
}

static rbc_status print_report(const cli_arguments *arguments, const rbc_build_report *report,
                               double seconds, rbc_error *err)
{
    static const cli_column columns[] = {
        {"explored", "demands whose search was labelled"},
        {"surveyed", "demands that were only solved"},
        {"unmet", "demands with no configuration"},
        {"cases", "cases in the library"},
        {"seconds", NULL},
        {0},
    };
    rbc_casebase base = {0};
    rbc_status status = rbc_casefile_read(cli_text(arguments, "library"), false, &base, err);
    if (status == RBC_OK) {
        cli_table table = {.columns = columns, .sideways = true};
        cli_table_integer(&table, report->explored);
        cli_table_integer(&table, report->surveyed);
        cli_table_integer(&table, report->unmet);
        cli_table_integer(&table, (int64_t)base.tables[RBC_CASES].count);
        cli_table_real(&table, seconds, 2);
        cli_table_print(&table, cli_chosen_format(arguments));
    }
    rbc_casebase_clear(&base);
    return status;
}

static rbc_build_options study_options(const cli_arguments *arguments)
{
    bool is_timed = cli_given(arguments, "time-limit");
    return (rbc_build_options){
        .path = cli_text(arguments, "library"),
        .threads = cli_threads(arguments),
        .study = {.seconds = is_timed ? cli_real(arguments, "time-limit") : -1,
                  .seed = cli_integer(arguments, "seed"),
                  .cancelled = cli_interrupted},
        .notes = cli_notes,
        .progress = show_progress,
        .training_progress = show_training,
    };
}

static cli_exit build(const cli_arguments *arguments, const rbc_catalog *catalog,
                      rbc_demand_list *pool)
{
    int64_t start = rbc_now();
    rbc_build_options options = study_options(arguments);
    options.selection = cli_choice(arguments, "select");
    options.file = (rbc_casefile_options){.thin = cli_given(arguments, "size"),
                                          .most_cases = cli_integer(arguments, "size"),
                                          .seed = options.study.seed};
    rbc_error err;
    rbc_build_report report;
    rbc_status status = fill_pool(arguments, catalog, pool, &options.wanted, &err);
    if (status == RBC_OK)
        status = rbc_library_build(catalog, pool, &options, &report, &err);
    if (status == RBC_OK && cli_interrupted(NULL))
        cli_note("interrupted: the demands studied so far are saved, but training is not updated");
    if (status == RBC_OK)
        status = print_report(arguments, &report, (double)(rbc_now() - start) * 1e-9, &err);
    return cli_report(status, &err);
}

static cli_exit run(const cli_arguments *arguments)
{
    return cli_with_inputs(arguments, build);
}

static cli_exit refresh(const cli_arguments *arguments, const rbc_catalog *catalog)
{
    int64_t start = rbc_now();
    rbc_build_options options = study_options(arguments);
    rbc_error err;
    rbc_build_report report;
    bool is_saved;
    rbc_status status = rbc_library_refresh(catalog, &options, &report, &is_saved, &err);
    if (is_saved)
        status = print_report(arguments, &report, (double)(rbc_now() - start) * 1e-9, &err);
    else if (status == RBC_OK)
        cli_note("interrupted: the library is as it was");
    return cli_report(status, &err);
}

static cli_exit run_refresh(const cli_arguments *arguments)
{
    cli_workload workload;
    cli_exit code = cli_workload_open(arguments, &workload);
    if (code == CLI_SUCCESS)
        code = refresh(arguments, workload.catalog);
    cli_workload_close(&workload);
    return code;
}

#define TIME_LIMIT                                                                 \
    {                                                                              \
        "time-limit", RBC_OPTION_REAL, "SECONDS",                                  \
            "time for solving each demand (default: by work, about 1)", .max = 1e8 \
    }

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to create or add to", .required = true},
    {"size", RBC_OPTION_INTEGER, "S", "thin the whole library to a random S cases", .min = 0},
    {"sample", RBC_OPTION_INTEGER, "N", "study N demands: picked from yours, or drawn", .min = 1,
     .max = 1e6},
    {"select", RBC_OPTION_CHOICE, "random|active", "how --sample picks", .initial = "random"},
    TIME_LIMIT,
    {0},
};

const cli_command cli_library_build = {
    .name = "library build",
    .operands = "INPUT [DEMANDS]",
    .summary = "solve demands and keep what they teach",
    .details = "Each demand is solved, and so are some states that cblr visits on it. Without "
               "--time-limit,\n"
               "the same seed builds the same file. It is saved as the build goes on, and after "
               "Ctrl-C. With\n"
               "20 demands or more in the library, the search is then trained, for up to about ten "
               "seconds.\n",
    .options = options,
    .groups = RBC_GROUP_FORMAT | RBC_GROUP_SHEETS | RBC_GROUP_READING | RBC_GROUP_SEED |
              RBC_GROUP_THREADS,
    .run = run,
};

static const rbc_option refresh_options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to refresh", .required = true},
    TIME_LIMIT,
    {0},
};

const cli_command cli_library_refresh = {
    .name = "library refresh",
    .operands = "INPUT",
    .summary = "study a library's demands again, on today's catalogue",
    .details =
        "Their new cases replace all the old ones, and the search is trained again. The file\n"
        "changes only at the end, so Ctrl-C leaves it as it was.\n",
    .options = refresh_options,
    .groups = RBC_GROUP_FORMAT | RBC_GROUP_READING | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .run = run_refresh,
};

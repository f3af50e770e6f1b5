/* rbc curve */
#include "engine/cli/support/curve_table.h"
#include "engine/cli/support/score_table.h"
#include "engine/cli/support/workload_list.h"
#include "engine/experiments/curve_plot.h"
#include "engine/library/library.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NAMED = 5 };

static int rising_integers(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int rising_reals(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int read_sizes(const cli_arguments *arguments, int64_t sizes[RBC_LIST_ROOM])
{
    int count = cli_integers(arguments, "sizes", sizes);
    qsort(sizes, count, sizeof *sizes, rising_integers);
    return count;
}

static int read_budgets(const cli_arguments *arguments, double budgets[RBC_LIST_ROOM])
{
    int count = cli_reals(arguments, "times", budgets), kept = 0;
    if (count == 0) {
        int64_t steps[RBC_LIST_ROOM];
        count = cli_integers(arguments, "steps", steps);
        for (int i = 0; i < count; i++)
            budgets[i] = fmin((double)steps[i], 0x1p62); /* so that it converts back */
    }
    qsort(budgets, count, sizeof *budgets, rising_reals);
    for (int i = 0; i < count; i++)
        if (kept == 0 || budgets[i] != budgets[kept - 1])
            budgets[kept++] = budgets[i];
    return kept;
}

static void note_sizes(const rbc_curve_plan *plan, const rbc_curve *curve)
{
    int64_t largest = curve->sizes[curve->size_count - 1];
    int64_t wanted = plan->size_count > 0 ? plan->sizes[plan->size_count - 1] : -1;
    if (largest == 0 && wanted != 0)
        cli_note("the library has no cases, so only the search with no library is measured");
    else if (wanted > largest)
        cli_note("the library has only %" PRId64 " cases, so larger sizes are cut to that",
                 largest);
}

typedef bool remark(const rbc_reference *reference);

static bool built_library(const rbc_reference *reference)
{
    return reference->built_library;
}

static bool is_left_out(const rbc_reference *reference)
{
    return !rbc_outcome_has_counts(reference->outcome);
}

static bool is_unproved(const rbc_reference *reference)
{
    return reference->outcome == RBC_FEASIBLE;
}

static bool is_unconfirmed(const rbc_reference *reference)
{
    return reference->outcome == RBC_OPTIMAL && reference->verdict != RBC_VERDICT_AGREES;
}

static bool is_refuted(const rbc_reference *reference)
{
    return reference->verdict == RBC_VERDICT_REFUTES;
}

/* Counts the demands to which a remark applies, and names the first few in a note. */
static int64_t note_demands(const rbc_curve_plan *plan, const rbc_curve *curve, remark *applies,
                            const char *what)
{
    rbc_text names = {0};
    int64_t count = 0;
    for (size_t d = 0; d < plan->demands->count; d++)
        if (applies(&curve->references[d]) && count++ < MOST_NAMED)
            rbc_text_print(&names, "%s%s", count > 1 ? ", " : "", plan->demands->items[d]->name);
    if (count > 0)
        cli_note("%s: %" PRId64 " of %zu demands (%s%s)", what, count, plan->demands->count,
                 rbc_text_string(&names), count > MOST_NAMED ? ", ..." : "");
    rbc_text_clear(&names);
    return count;
}

static cli_exit print_curve(const cli_arguments *arguments, const rbc_curve_plan *plan,
                            const rbc_curve *curve)
{
    note_sizes(plan, curve);
    note_demands(plan, curve, built_library,
                 "warning: testing on demands that built the library flatters it");
    note_demands(plan, curve, is_left_out, "left out, with no known configuration");
    int64_t unproved = note_demands(plan, curve, is_unproved,
                                    "optimum unproved in time, so the best known cost stands in");
    int64_t unconfirmed = note_demands(plan, curve, is_unconfirmed,
                                       "optimum proved, but unconfirmed by GLPK in time");
    int64_t refuted =
        note_demands(plan, curve, is_refuted, "refuted by GLPK, which is a bug in rbc");
    cli_curve_report report = {
        plan,     curve,      cli_text(arguments, "method"), cli_chosen_format(arguments),
        unproved, unconfirmed};
    if (cli_given(arguments, "per-demand"))
        cli_print_attempts(&report);
    else
        cli_print_scores(&report);
    return refuted > 0 ? CLI_SELF_CHECK : CLI_SUCCESS;
}

/* The file's name with its folder's, since many a catalogue is called catalog.csv. */
static const char *catalog_name(const char *path)
{
    if (strcmp(path, "-") == 0)
        return "standard input";
    const char *folder = path, *file = path;
    for (const char *slash = path; (slash = strchr(slash, '/')); file = ++slash)
        folder = file;
    return folder;
}

static cli_exit plot_curve(const cli_arguments *arguments, const rbc_curve_plan *plan,
                           const rbc_curve *curve, cli_file *file)
{
    if (!file->stream)
        return CLI_SUCCESS;
    rbc_text title = {0};
    rbc_text_print(&title, "%s: --method %s", catalog_name(arguments->operands[0]),
                   cli_text(arguments, "method"));
    for (int i = 0; i < arguments->setting_count; i++) {
        const cli_setting *setting = &arguments->settings[i];
        if (setting->option->groups & (RBC_GROUP_ORDER | RBC_GROUP_RETRIEVAL))
            rbc_text_print(&title, " --%s %s", setting->option->name, setting->value);
    }
    rbc_text_print(&title, " on %" PRId64 " demands", curve->exact.demands);
    if (plan->folds > 0)
        rbc_text_print(&title, ", %d folds", plan->folds);
    if (plan->repeats > 1)
        rbc_text_print(&title, ", %d repeats", plan->repeats);
    rbc_curve_plot(plan, curve, rbc_text_string(&title), file->stream);
    bool is_whole = !title.failed;
    rbc_text_clear(&title);
    cli_exit code = cli_file_close(file, is_whole);
    return is_whole ? code : cli_error("out of memory");
}

static void show_progress(const char *stage, int64_t done, int64_t all)
{
    cli_progress("%s: %" PRId64 " of %" PRId64, stage, done + 1, all);
}

static rbc_method method_of(const cli_arguments *arguments)
{
    static const rbc_method methods[] = {RBC_METHOD_GUIDED, RBC_METHOD_CBLR, RBC_METHOD_EXACT};
    return methods[cli_choice(arguments, "method")];
}

static cli_exit measure(const cli_arguments *arguments, const rbc_catalog *catalog,
                        const rbc_demand_list *demands, const rbc_casebase *base)
{
    int64_t sizes[RBC_LIST_ROOM];
    double budgets[RBC_LIST_ROOM];
    rbc_curve_plan plan = {
        .catalog = catalog,
        .demands = demands,
        .base = base,
        .method = method_of(arguments),
        .order = cli_choice(arguments, "order"),
        .retrieval = cli_retrieval(arguments),
        .sizes = sizes,
        .budgets = budgets,
        .size_count = read_sizes(arguments, sizes),
        .budget_count = read_budgets(arguments, budgets),
        .is_timed = cli_given(arguments, "times"),
        .folds = (int)cli_integer(arguments, "folds"),
        .repeats = (int)cli_integer(arguments, "repeats"),
        .seconds = cli_real(arguments, "time-limit"),
        .seed = cli_integer(arguments, "seed"),
        .threads = cli_threads(arguments),
        .cancelled = cli_interrupted,
        .progress = show_progress,
    };
    cli_file plot;
    cli_exit code = cli_plot_open(arguments, &plot);
    if (code != CLI_SUCCESS)
        return code;
    rbc_error err;
    rbc_curve curve;
    code = cli_report(rbc_curve_measure(&plan, &curve, &err), &err);
    if (code == CLI_SUCCESS && cli_interrupted(NULL))
        code = cli_error("interrupted before the curve was complete");
    else if (code == CLI_SUCCESS && curve.exact.demands == 0)
        code = cli_error("there is nothing to measure: every demand is infeasible, or got no "
                         "configuration within --time-limit");
    if (code == CLI_SUCCESS) {
        code = print_curve(arguments, &plan, &curve);
        code = cli_worse(code, plot_curve(arguments, &plan, &curve, &plot));
    } else {
        cli_plot_close(&plot, NULL);
    }
    rbc_curve_clear(&curve);
    return code;
}

static cli_exit test_library(const cli_arguments *arguments, const rbc_catalog *catalog,
                             rbc_demand_list *demands)
{
    if (!rbc_method_takes_order(method_of(arguments), cli_choice(arguments, "order")))
        return cli_error("--order %s needs --method cblr", cli_text(arguments, "order"));
    if (demands->count == 0)
        return cli_error("there are no demands to test on: name a file of them");
    if (catalog->origin &&
        (catalog->origin->maximizing || catalog->origin->constant.numerator != 0))
        cli_note("ratios are not of this model's objective, but of its distance from the best "
                 "value that the variables' bounds allow");
    int64_t folds = cli_integer(arguments, "folds");
    if ((size_t)folds > demands->count)
        return cli_error("--folds: %" PRId64 " folds need as many demands, but there are %zu",
                         folds, demands->count);
    if (!cli_given(arguments, "library"))
        return measure(arguments, catalog, demands, NULL);
    rbc_error err;
    rbc_recorder names;
    rbc_casebase base = {0};
    rbc_status status = rbc_recorder_open(&names, catalog, &err);
    if (status == RBC_OK)
        status = rbc_library_read(cli_text(arguments, "library"), false, &names, &cli_notes, &base,
                                  &err);
    cli_exit code =
        status == RBC_OK ? measure(arguments, catalog, demands, &base) : cli_report(status, &err);
    rbc_casebase_clear(&base);
    rbc_recorder_close(&names);
    return code;
}

static cli_exit run(const cli_arguments *arguments)
{
    if (!cli_given(arguments, "library") && !cli_given(arguments, "folds"))
        return cli_error("curve needs --library FILE, or --folds K to build libraries of its own");
    if (cli_given(arguments, "library") && cli_given(arguments, "folds"))
        return cli_error("--folds builds its own libraries, so leave out --library");
    if (cli_given(arguments, "times") && cli_given(arguments, "steps"))
        return cli_error("--times takes the place of --steps, so give only one of them");
    if (strcmp(cli_text(arguments, "method"), "exact") == 0 && !cli_given(arguments, "times"))
        return cli_error("--method exact has no budget of steps, so it needs --times");
    return cli_with_inputs(arguments, test_library);
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", .help = "the library to test"},
    {"folds", RBC_OPTION_INTEGER, "K", "or test each of K folds on a library from the others",
     .min = 2, .max = 1e6},
    {"method", RBC_OPTION_CHOICE, "guided|cblr|exact", "the search to test", .initial = "guided"},
    {"sizes", RBC_OPTION_INTEGERS, "S,S,...",
     "numbers of cases; by default 0, all, and thirds between", .min = 0},
    {"steps", RBC_OPTION_INTEGERS, "N,N,...", "budgets of the search", .initial = "10,30,100,300",
     .min = 1},
    {"times", RBC_OPTION_REALS, "S,S,...", "time limits in seconds, in place of --steps",
     .min = 1e-6, .max = 1e8},
    {"repeats", RBC_OPTION_INTEGER, "N", "measure with N seeds, and average", .initial = "1",
     .min = 1, .max = 1000},
    {"per-demand", RBC_OPTION_SWITCH, NULL, .help = "print a row for each search of each demand"},
    {"time-limit", RBC_OPTION_REAL, "SECONDS", "most time for each optimum, GLPK, and --steps",
     .initial = "1", .max = 1e8},
    {0},
};

const cli_command cli_curve = {
    .name = "curve",
    .operands = "INPUT [DEMANDS]",
    .summary = "measure what a library gains, by its size and by steps or time",
    .details =
        "Test on demands that did not build the library. Each optimum is proved, and checked with\n"
        "GLPK. Size 0 is the search with no library. The cost ratio leaves out a row's unanswered\n"
        "demands, so compare rows by the gap, in which no answer is 100%, or by the common ratio,\n"
        "which is over the demands that every row answered.\n",
    .options = options,
    .groups = RBC_GROUP_ORDER | RBC_GROUP_RETRIEVAL | RBC_GROUP_PLOT | RBC_GROUP_FORMAT |
              RBC_GROUP_OUTPUT | RBC_GROUP_SHEETS | RBC_GROUP_READING | RBC_GROUP_SEED |
              RBC_GROUP_THREADS,
    .run = run,
};

/* rbc curve */
#include "engine/cli/support/score_table.h"
#include "engine/cli/support/workload_list.h"
#include "engine/experiments/curve.h"
#include "engine/library/library.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROOM = RBC_LIST_ROOM + 1, MOST_NAMED = 5, USUAL_STEPS = 100 };

static int rising(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int sort_unique(int64_t *list, int count)
{
    qsort(list, count, sizeof *list, rising);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (kept == 0 || list[i] != list[kept - 1])
            list[kept++] = list[i];
    return kept;
}

/* The first is always 0, the baseline. */
static int choose_sizes(const cli_arguments *arguments, int64_t cases, int64_t sizes[ROOM])
{
    int count = cli_integers(arguments, "sizes", sizes);
    if (count == 0)
        for (int64_t size = cases; size > 0 && count < 5; size /= 3)
            sizes[count++] = size;
    sizes[count++] = 0;
    count = sort_unique(sizes, count);
    if (cases == 0)
        cli_note("the library has no cases, so only the search with no library is measured");
    else if (sizes[count - 1] > cases)
        cli_note("the library has only %" PRId64 " cases, so larger sizes are cut to that", cases);
    for (int i = 0; i < count; i++)
        sizes[i] = sizes[i] < cases ? sizes[i] : cases;
    return sort_unique(sizes, count);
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
    rbc_text_free(&names);
    return count;
}

static cli_exit print_curve(const cli_arguments *arguments, const rbc_curve_plan *plan,
                            const rbc_curve *curve)
{
    static const cli_column columns[] = {
        {"method", NULL},  {"size", "cases"},  {"steps", NULL},       {"demands", NULL},
        CLI_SCORE_COLUMNS, {"unproved", NULL}, {"unconfirmed", NULL}, {0},
    };
    note_demands(plan, curve, built_library,
                 "warning: testing on demands that built the library flatters it");
    note_demands(plan, curve, is_left_out, "left out, with no known configuration");
    int64_t unproved = note_demands(plan, curve, is_unproved,
                                    "optimum unproved in time, so the best known cost stands in");
    int64_t unconfirmed = note_demands(plan, curve, is_unconfirmed,
                                       "optimum proved, but unconfirmed by GLPK in time");
    int64_t refuted =
        note_demands(plan, curve, is_refuted, "refuted by GLPK, which is a bug in rbc");

    cli_format format = cli_chosen_format(arguments);
    cli_table table = {.columns = columns};
    int cells = plan->size_count * plan->step_count;
    for (int cell = 0; cell <= cells; cell++) {
        const rbc_score *score = cell < cells ? &curve->scores[cell] : &curve->exact;
        cli_table_text(&table, cell < cells ? cli_text(arguments, "method") : "exact");
        cli_table_integer(&table, cell < cells ? plan->sizes[cell / plan->step_count] : 0);
        if (cell < cells)
            cli_table_integer(&table, plan->steps[cell % plan->step_count]);
        else
            cli_table_real(&table, NAN, 0);
        cli_table_integer(&table, score->demands);
        cli_table_score(&table, score, format);
        cli_table_integer(&table, unproved);
        cli_table_integer(&table, unconfirmed);
    }
    cli_table_print(&table, format);
    return refuted > 0 ? CLI_SELF_CHECK : CLI_SUCCESS;
}

/* Two panels over one axis: the ratio above, and the shares below. */
typedef struct {
    char title[64];
    int count;
    rbc_plot_point points[6][ROOM];
    rbc_plot_series series[6];
} plot_column;

static void add_point(plot_column *column, int64_t x, const rbc_score *with,
                      const rbc_score *without)
{
    for (int s = 0; s < 2; s++) {
        const rbc_score *score = s == 0 ? with : without;
        column->points[s][column->count] = cli_ratio_point((double)x, score);
        column->points[2 + s][column->count] = cli_optimal_point((double)x, score);
        column->points[4 + s][column->count] =
            (rbc_plot_point){.x = (double)x, .y = 100 * rbc_score_unanswered_share(score)};
    }
    column->count++;
}

/* Fills every second panel from the first. */
static void lay_out(plot_column *column, rbc_plot_axis x, rbc_plot_panel *panels)
{
    static const char *const measures[] = {"cost / optimum (mean, 95% interval)",
                                           "solved optimally (%)", "no answer (%)"};
    for (int s = 0; s < 6; s++)
        column->series[s] = (rbc_plot_series){s % 2 ? "no library" : "with the library", s % 2,
                                              s % 2 ? RBC_PLOT_DASHED : RBC_PLOT_SOLID,
                                              column->points[s], column->count};
    for (int row = 0; row < 3; row++)
        panels[2 * row] = (rbc_plot_panel){row == 0 ? column->title : NULL,
                                           x,
                                           {measures[row], false},
                                           column->series + 2 * row,
                                           2};
}

static cli_exit plot_curve(const cli_arguments *arguments, const rbc_curve_plan *plan,
                           const rbc_curve *curve, cli_file *file)
{
    int usual = 0, largest = plan->size_count - 1;
    while (usual + 1 < plan->step_count && plan->steps[usual] < USUAL_STEPS)
        usual++;
    plot_column by_size = {0}, by_steps = {0};
    snprintf(by_size.title, sizeof by_size.title, "at %" PRId64 " steps", plan->steps[usual]);
    snprintf(by_steps.title, sizeof by_steps.title, "at %" PRId64 " cases", plan->sizes[largest]);
    for (int k = 0; k < plan->size_count; k++)
        add_point(&by_size, plan->sizes[k], &curve->scores[k * plan->step_count + usual],
                  &curve->scores[usual]);
    for (int k = 0; k < plan->step_count; k++)
        add_point(&by_steps, plan->steps[k], &curve->scores[largest * plan->step_count + k],
                  &curve->scores[k]);
    rbc_plot_panel panels[6];
    lay_out(&by_size, (rbc_plot_axis){"cases in the library", false}, panels);
    lay_out(&by_steps, (rbc_plot_axis){"steps", true}, panels + 1);
    char title[96];
    snprintf(title, sizeof title, "--method %s on %" PRId64 " demands",
             cli_text(arguments, "method"), curve->exact.demands);
    return cli_plot_close(file, &(rbc_plot){title, panels, 6, 2});
}

static void show_progress(const char *stage, int64_t done, int64_t all)
{
    cli_progress("%s: %" PRId64 " of %" PRId64, stage, done + 1, all);
}

static cli_exit measure(const cli_arguments *arguments, const rbc_catalog *catalog,
                        const rbc_demand_list *demands, const rbc_casebase *base)
{
    int64_t sizes[ROOM], steps[ROOM];
    rbc_curve_plan plan = {
        .catalog = catalog,
        .demands = demands,
        .base = base,
        .method = cli_choice(arguments, "method") == 0 ? RBC_METHOD_GUIDED : RBC_METHOD_CBLR,
        .sizes = sizes,
        .steps = steps,
        .size_count = choose_sizes(arguments, (int64_t)base->tables[RBC_CASES].count, sizes),
        .step_count = sort_unique(steps, cli_integers(arguments, "steps", steps)),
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
    if (demands->count == 0)
        return cli_error("there are no demands to test on: name a file of them");
    if (catalog->origin &&
        (catalog->origin->maximizing || catalog->origin->constant.numerator != 0))
        cli_note("ratios are not of this model's objective, but of its distance from the best "
                 "value that the variables' bounds allow");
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
    return cli_with_inputs(arguments, test_library);
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to test", .required = true},
    {"method", RBC_OPTION_CHOICE, "guided|cblr", "the search to test", .initial = "guided"},
    {"sizes", RBC_OPTION_INTEGERS, "S,S,...",
     "numbers of cases; by default 0, all, and thirds between", .min = 0},
    {"steps", RBC_OPTION_INTEGERS, "N,N,...", "budgets of the search", .initial = "10,30,100,300",
     .min = 1},
    {"time-limit", RBC_OPTION_REAL, "SECONDS", "most time for each solve, and for GLPK",
     .initial = "1", .max = 1e8},
    {0},
};

const cli_command cli_curve = {
    .name = "curve",
    .operands = "INPUT [DEMANDS]",
    .summary = "measure what a library gains, by its size and by steps",
    .details =
        "Test on demands that did not build the library. Each optimum is proved, and checked with\n"
        "GLPK. Size 0 is the search with no library. Demands with no answer are left out of the "
        "ratio.\n",
    .options = options,
    .groups = RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_READING |
              RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .run = run,
};

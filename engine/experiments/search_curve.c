/* rbc experiment search-curve. Figure 2 of Brinker and Hüllermeier (2007): the cost of a 100-step
 * search against the size of its library, on random problems of 5 resources and 5 components. */
#include "engine/experiments/commands.h"
#include "engine/experiments/curve.h"
#include "engine/experiments/generator.h"
#include "engine/library/library_build.h"
#include "rbc/base/digest.h"
#include "rbc/base/parallel.h"
#include "search/graph/cblr.h"
#include "search/graph/deepening.h"

#include <inttypes.h>

enum { LIBRARY_DEMANDS = 10, STEPS = 100, SIZES = 8 };

static const int library_sizes[SIZES] = {25, 50, 100, 200, 300, 400, 500, 600};

/* All zeros is an empty one. */
typedef struct {
    rbc_score published[SIZES];
    rbc_score improved[SIZES]; /* `--method cblr`, on the same library */
    rbc_score greedy;          /* `--method cblr` with no library */
    rbc_score deepening;
} search_curve;

typedef rbc_status method(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err);

typedef struct {
    uint64_t seed;
    rbc_generator *generator;
    rbc_casebase library;
    rbc_state *state;
    rbc_predictor *predictor;
    rbc_wide need[RBC_PAPER_SIZE];
    rbc_wide optimum;
} run;

static rbc_status draw_demands(run *r, rbc_demand_list *demands, rbc_error *err)
{
    for (int k = 0; k < LIBRARY_DEMANDS; k++) {
        const rbc_demand *drawn;
        rbc_demand *kept;
        RBC_TRY(rbc_generator_next(r->generator, &drawn, err));
        RBC_TRY(rbc_demand_list_add(demands, drawn->catalog, &kept, err));
        RBC_TRY(rbc_demand_copy(kept, drawn, err));
    }
    return RBC_OK;
}

/* As `rbc library build --explore full` does. */
static rbc_status build_library(run *r, rbc_error *err)
{
    const rbc_catalog *catalog = rbc_generator_catalog(r->generator);
    RBC_TRY(rbc_state_create(&catalog->model, &r->state, err));
    RBC_TRY(rbc_predictor_create(catalog, &r->predictor, err));
    rbc_build_options options = {
        .memory = &r->library,
        .wanted = LIBRARY_DEMANDS,
        .threads = 1,
        .study = {.seconds = -1, .seed = r->seed, .explore = RBC_EXPLORE_FULL}};
    RBC_LOCAL(rbc_demand_list_clear) rbc_demand_list demands = {0};
    rbc_build_report report;
    RBC_TRY(draw_demands(r, &demands, err));
    return rbc_library_build(catalog, &demands, &options, &report, err);
}

/* Deepening goes first, and sets the optimum. */
static rbc_status try_method(run *r, method *solve, rbc_order order, rbc_advice advice,
                             rbc_score *score, rbc_error *err)
{
    bool is_exact = solve == rbc_deepening_solve;
    rbc_task task = {
        .need = r->need,
        .budget = RBC_NO_BUDGET,
        .max_steps = is_exact ? RBC_UNLIMITED : STEPS,
        .limits.deadline = RBC_NEVER,
        .advice = advice,
        .order = order,
    };
    int64_t counts[RBC_PAPER_SIZE];
    rbc_answer answer = {.counts = counts};
    int64_t start = rbc_now();
    rbc_status status = solve(r->state, &task, &answer, err);
    double seconds = (double)(rbc_now() - start) * 1e-9;
    if (is_exact)
        r->optimum = answer.cost;
    rbc_score_add(score, &(rbc_attempt){answer.outcome, answer.cost, seconds}, r->optimum);
    return status;
}

static rbc_status try_library(run *r, rbc_order order, int size, rbc_score *score, rbc_error *err)
{
    rbc_vote vote = rbc_vote_for(RBC_USUAL_RETRIEVAL, RBC_METHOD_CBLR, order);
    rbc_case_index_options options = {
        .sample = true, .most_cases = size, .seed = r->seed, .distance = vote.distance};
    rbc_case_index *index;
    rbc_status status = rbc_case_index_create(&r->library, rbc_generator_catalog(r->generator),
                                              &options, &index, err);
    if (status == RBC_OK)
        status = try_method(r, rbc_cblr_solve, order,
                            rbc_predictor_advise(r->predictor, index, vote, NULL), score, err);
    rbc_case_index_destroy(index);
    return status;
}

static rbc_status test_on_new_demand(run *r, search_curve *curve, rbc_error *err)
{
    const rbc_demand *demand;
    RBC_TRY(rbc_generator_next(r->generator, &demand, err));
    RBC_TRY(rbc_demand_scale(demand, r->need, err));
    RBC_TRY(try_method(r, rbc_deepening_solve, RBC_ORDER_GREEDY, (rbc_advice){0}, &curve->deepening,
                       err));
    RBC_TRY(try_method(r, rbc_cblr_solve, RBC_ORDER_GREEDY, (rbc_advice){0}, &curve->greedy, err));
    for (int k = 0; k < SIZES; k++) {
        RBC_TRY(try_library(r, RBC_ORDER_PUBLISHED, library_sizes[k], &curve->published[k], err));
        RBC_TRY(try_library(r, RBC_ORDER_CASES, library_sizes[k], &curve->improved[k], err));
    }
    return RBC_OK;
}

/* A catalogue, a library from ten demands, and a test on one more. */
static rbc_status measure_run(search_curve *curve, uint64_t seed, rbc_error *err)
{
    run r = {.seed = seed};
    rbc_status status =
        rbc_generator_create(RBC_PAPER_SIZE, RBC_PAPER_SIZE, seed, &r.generator, err);
    if (status == RBC_OK)
        status = build_library(&r, err);
    if (status == RBC_OK)
        status = test_on_new_demand(&r, curve, err);
    rbc_casebase_clear(&r.library);
    rbc_state_destroy(r.state);
    rbc_predictor_destroy(r.predictor);
    rbc_generator_destroy(r.generator);
    return status;
}

static void add_run(search_curve *curve, const search_curve *other)
{
    for (int k = 0; k < SIZES; k++) {
        rbc_score_add_mean(&curve->published[k], &other->published[k]);
        rbc_score_add_mean(&curve->improved[k], &other->improved[k]);
    }
    rbc_score_add_mean(&curve->greedy, &other->greedy);
    rbc_score_add_mean(&curve->deepening, &other->deepening);
}

typedef struct {
    const rbc_options *options;
    rbc_watch *watch;
    search_curve *runs; /* kept apart and summed in order, so that threads change nothing */
} experiment;

static rbc_status run_one(void *context, int worker, int64_t index, rbc_error *err)
{
    (void)worker;
    experiment *e = context;
    if (rbc_watch_is_stopped(e->watch))
        return RBC_OK;
    int64_t runs = e->options->runs;
    rbc_watch_report(e->watch, index, runs, "run %" PRId64 " of %" PRId64, index + 1, runs);
    return measure_run(&e->runs[index], rbc_digest(e->options->seed, index), err);
}

static void add_row(rbc_report *report, const char *search, int size, const rbc_score *score)
{
    rbc_report_add_text(report, search);
    rbc_report_add_integer(report, size);
    rbc_report_add_integer(report, score->demands);
    rbc_report_add_score(report, score);
}

static rbc_status report_curve(const search_curve *curve, rbc_report **out, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"search", .type = RBC_REPORT_TEXT},
        {"size", "cases", .type = RBC_REPORT_INTEGER},
        {"runs", .type = RBC_REPORT_INTEGER},
        RBC_SCORE_COLUMNS,
    };
    rbc_report report = RBC_REPORT_OF(columns);
    for (int k = 0; k < SIZES; k++)
        add_row(&report, "published", library_sizes[k], &curve->published[k]);
    for (int k = 0; k < SIZES; k++)
        add_row(&report, "improved", library_sizes[k], &curve->improved[k]);
    add_row(&report, "greedy", 0, &curve->greedy);
    add_row(&report, "deepening", 0, &curve->deepening);
    if (curve->deepening.demands > 0)
        rbc_text_print(
            &report.footnote,
            "\nAt %d cases the paper reports a ratio of at most 1.10, and that deepening takes\n"
            "10 times as long. Here it takes %.2g times as long as the published search, and\n"
            "%.2g times as long as the improved one (--method cblr).\n",
            library_sizes[SIZES - 1],
            curve->deepening.seconds.mean / curve->published[SIZES - 1].seconds.mean,
            curve->deepening.seconds.mean / curve->improved[SIZES - 1].seconds.mean);
    return rbc_report_finish(&report, out, err);
}

static void plot_curve(const search_curve *curve, FILE *svg)
{
    enum { SEARCHES = 3 };
    static const char *const names[SEARCHES] = {"as published", "improved (--method cblr)",
                                                "improved, greedy with no library"};
    rbc_plot_point ratios[SEARCHES][SIZES], optimal[SEARCHES][SIZES];
    rbc_plot_series series[2][SEARCHES];
    for (int s = 0; s < SEARCHES; s++) {
        for (int k = 0; k < SIZES; k++) {
            const rbc_score *scores[] = {&curve->published[k], &curve->improved[k], &curve->greedy};
            ratios[s][k] = rbc_ratio_point(library_sizes[k], scores[s]);
            optimal[s][k] = rbc_percent_point(library_sizes[k], &scores[s]->optimal);
        }
        rbc_plot_style style = s == SEARCHES - 1 ? RBC_PLOT_DASHED : RBC_PLOT_SOLID;
        series[0][s] = (rbc_plot_series){names[s], s, style, ratios[s], SIZES};
        series[1][s] = (rbc_plot_series){names[s], s, style, optimal[s], SIZES};
    }
    rbc_plot_axis cases = {"cases in the library", true};
    rbc_plot_panel panels[] = {
        {NULL, cases, {"cost / optimum (mean, 95% interval)", false}, series[0], SEARCHES},
        {NULL, cases, {"solved optimally (%)", false}, series[1], SEARCHES},
    };
    char title[96];
    snprintf(title, sizeof title, "100 steps on random 5 × 5 problems, %" PRId64 " runs",
             curve->greedy.demands);
    rbc_plot_write(&(rbc_plot){title, panels, 2, 0}, svg);
}

rbc_status rbc_experiment_search_curve(void *context, rbc_watch *watch, rbc_error *err)
{
    const rbc_experiment *job = context;
    int64_t count = job->options->runs;
    RBC_LOCAL_ARENA(arena);
    experiment e = {job->options, watch, RBC_TAKE_ZEROS(&arena, search_curve, count)};
    if (!e.runs)
        return rbc_no_memory(err);
    RBC_TRY(rbc_parallel_for(rbc_options_threads(e.options), count, run_one, &e, err));
    search_curve curve = {0};
    for (int64_t k = 0; k < count; k++)
        add_run(&curve, &e.runs[k]);
    if (job->svg)
        plot_curve(&curve, job->svg);
    return report_curve(&curve, job->out, err);
}

/* The public face of curves: from options to a plan, and from a curve to notes, tables and a plot.
 */
#include "engine/api/demands.h"
#include "engine/experiments/curve.h"
#include "engine/library/library.h"
#include "engine/solve/features.h"
#include "rbc/base/environment.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NAMED = 5 };

typedef struct {
    const rbc_catalog *catalog;
    rbc_demand_stream *demands;
    const rbc_options *options;
    const rbc_what_if *what_if;
    const char *name;
    FILE *svg;
    rbc_report **scores, **attempts;
} call;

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

static rbc_number_list read_budgets(const rbc_options *options)
{
    rbc_number_list budgets = options->time_budgets;
    if (budgets.count == 0) {
        rbc_number_list steps = options->step_budgets;
        for (; budgets.count < steps.count; budgets.count++) /* each must convert back */
            budgets.reals[budgets.count] = fmin((double)steps.integers[budgets.count], 0x1p62);
    }
    qsort(budgets.reals, budgets.count, sizeof *budgets.reals, rising_reals);
    int kept = 0;
    for (int i = 0; i < budgets.count; i++)
        if (kept == 0 || budgets.reals[i] != budgets.reals[kept - 1])
            budgets.reals[kept++] = budgets.reals[i];
    budgets.count = kept;
    return budgets;
}

static void note_sizes(const rbc_curve_plan *plan, const rbc_curve *curve, const rbc_notes *notes)
{
    int64_t largest = curve->sizes[curve->size_count - 1];
    int64_t wanted = plan->size_count > 0 ? plan->sizes[plan->size_count - 1] : -1;
    if (largest == 0 && wanted != 0 && !plan->ranker.rank)
        rbc_note(notes, "the library has no cases, so only the search with no library is measured");
    else if (wanted > largest)
        rbc_note(notes, "the library has only %" PRId64 " cases, so larger sizes are cut to that",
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
static int64_t note_demands(const rbc_curve_findings *findings, const rbc_notes *notes,
                            remark *applies, const char *what)
{
    const rbc_curve_plan *plan = findings->plan;
    rbc_text names = {0};
    int64_t count = 0;
    for (size_t d = 0; d < plan->demands->count; d++)
        if (applies(&findings->curve->references[d]) && count++ < MOST_NAMED)
            rbc_text_print(&names, "%s%s", count > 1 ? ", " : "", plan->demands->items[d]->name);
    if (count > 0)
        rbc_note(notes, "%s: %" PRId64 " of %zu demands (%s%s)", what, count, plan->demands->count,
                 rbc_text_string(&names), count > MOST_NAMED ? ", ..." : "");
    rbc_text_clear(&names);
    return count;
}

static rbc_status plot(const call *c, const rbc_curve_findings *findings, rbc_error *err)
{
    const rbc_options *options = c->options;
    const rbc_curve_plan *plan = findings->plan;
    RBC_LOCAL_TEXT(title);
    rbc_text_print(&title, "%s: --method %s", c->name ? c->name : "catalogue",
                   rbc_options_text(options, "method"));
    for (size_t k = 0; k < options->given_count; k++)
        if (strcmp(options->given[k].row->name, "order") == 0 ||
            options->given[k].row->groups & (RBC_GROUP_RETRIEVAL | RBC_GROUP_WHAT_IF))
            rbc_text_print(&title, " --%s %s", options->given[k].row->name, options->given[k].text);
    rbc_text_print(&title, " on %" PRId64 " demands", findings->curve->exact.demands);
    if (plan->folds > 0)
        rbc_text_print(&title, ", %d folds", plan->folds);
    if (plan->repeats > 1)
        rbc_text_print(&title, ", %d repeats", plan->repeats);
    bool is_drawn = rbc_curve_plot(plan, findings->curve, rbc_text_string(&title), c->svg);
    return is_drawn && !title.failed ? RBC_OK : rbc_no_memory(err);
}

static rbc_status tell(const call *c, const rbc_curve_plan *plan, const rbc_curve *curve,
                       rbc_error *err)
{
    const rbc_notes *notes = &c->options->notes;
    rbc_curve_findings f = {plan, .curve = curve};
    note_sizes(plan, curve, notes);
    note_demands(&f, notes, built_library,
                 "warning: testing on demands that built the library flatters it");
    note_demands(&f, notes, is_left_out, "left out, with no known configuration");
    f.unproved = note_demands(&f, notes, is_unproved,
                              "optimum unproved in time, so the best known cost stands in");
    f.unconfirmed =
        note_demands(&f, notes, is_unconfirmed,
                     plan->catalog->items ? "optimum proved, but GLPK cannot confirm a packing"
                                          : "optimum proved, but unconfirmed by GLPK in time");
    f.refuted = note_demands(&f, notes, is_refuted, "refuted by GLPK, which is a bug in rbc");
    if (c->svg)
        RBC_TRY(plot(c, &f, err));
    if (c->scores)
        RBC_TRY(rbc_curve_report_scores(&f, c->scores, err));
    rbc_status status = c->attempts ? rbc_curve_report_attempts(&f, c->attempts, err) : RBC_OK;
    if (status != RBC_OK && c->scores) {
        rbc_report_free(*c->scores);
        *c->scores = NULL;
    }
    return status;
}

static void copy_choice(char *name, size_t room, const char *names, int64_t place)
{
    for (; place > 0; place--)
        names += strcspn(names, "|") + 1;
    snprintf(name, room, "%.*s", (int)strcspn(names, "|"), names);
}

static rbc_curve_search search_of(int64_t method, int64_t order)
{
    static const rbc_method methods[] = {RBC_METHOD_GUIDED, RBC_METHOD_CBLR, RBC_METHOD_EXACT};
    rbc_curve_search search = {methods[method], .order = (rbc_order)order};
    copy_choice(search.method_name, sizeof search.method_name, RBC_METHOD_NAMES, search.method);
    copy_choice(search.order_name, sizeof search.order_name, RBC_ORDER_NAMES, order);
    return search;
}

static rbc_status check_search(const call *c, rbc_curve_search search, rbc_error *err)
{
    if (!rbc_method_can(search.method, RBC_WITH_STEPS) && !rbc_options_given(c->options, "times"))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--method exact has no budget of steps, so it needs --times");
    unsigned features = rbc_features_of(c->catalog, c->what_if, search.order) | RBC_WITH_CURVE;
    return rbc_features_check(search.method,
                              features | (c->options->ranker.rank ? RBC_WITH_RANKER : 0), err);
}

/* Each method in each order that it takes. A method or an order that is in none is refused. */
static rbc_status list_searches(const call *c, rbc_curve_plan *plan, rbc_error *err)
{
    const rbc_number_list *methods = &c->options->curve_methods,
                          *orders = &c->options->curve_orders;
    bool is_taken[RBC_LIST_ROOM] = {0};
    for (int m = 0; m < methods->count; m++) {
        int before = plan->search_count;
        for (int o = 0; o < orders->count; o++) {
            rbc_curve_search search = search_of(methods->integers[m], orders->integers[o]);
            if (check_search(c, search, NULL) == RBC_OK) {
                plan->searches[plan->search_count++] = search;
                is_taken[o] = true;
            }
        }
        if (plan->search_count == before)
            return check_search(c, search_of(methods->integers[m], orders->integers[0]), err);
    }
    for (int o = 0; o < orders->count; o++)
        if (!is_taken[o])
            return check_search(c, search_of(methods->integers[0], orders->integers[o]), err);
    return RBC_OK;
}

static rbc_status measure(const call *c, const rbc_demand_list *demands, const rbc_casebase *base,
                          rbc_watch *watch, rbc_error *err)
{
    const rbc_options *options = c->options;
    rbc_number_list sizes = options->sizes, budgets = read_budgets(options);
    qsort(sizes.integers, sizes.count, sizeof *sizes.integers, rising_integers);
    rbc_curve_plan plan = {
        .catalog = c->catalog,
        .what_if = c->what_if,
        .demands = demands,
        .base = base,
        .ranker = options->ranker,
        .retrieval = options->retrieval,
        .sizes = sizes.integers,
        .budgets = budgets.reals,
        .size_count = sizes.count,
        .budget_count = budgets.count,
        .is_timed = rbc_options_given(options, "times"),
        .folds = (int)options->folds,
        .repeats = (int)options->repeats,
        .seconds = options->time_limit,
        .seed = options->seed,
        .threads = rbc_options_threads(options),
        .watch = watch,
    };
    RBC_TRY(list_searches(c, &plan, err));
    RBC_LOCAL(rbc_curve_clear) rbc_curve curve = {0};
    RBC_TRY(rbc_curve_run(&plan, &curve, err));
    if (rbc_watch_is_stopped(watch))
        return rbc_fail(err, RBC_STOPPED, "interrupted before the curve was complete");
    if (curve.exact.demands == 0)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "there is nothing to measure: every demand is infeasible, or got no "
                        "configuration within --time-limit");
    return tell(c, &plan, &curve, err);
}

static rbc_status check_demands(const call *c, size_t count, rbc_error *err)
{
    const rbc_origin *origin = c->catalog->origin;
    int64_t folds = c->options->folds;
    if (count == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "there are no demands to test on: name a file of them");
    if (rbc_catalog_needs_floor(c->catalog))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "curve needs a bound on each variable that improves the objective");
    if (origin && (origin->maximizing || origin->constant.numerator != 0))
        rbc_note(&c->options->notes,
                 "ratios are not of this model's objective, but of its distance from the best "
                 "value that the variables' bounds allow");
    if ((size_t)folds > count)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--folds: %" PRId64 " folds need as many demands, but there are %zu", folds,
                        count);
    return RBC_OK;
}

static rbc_status read_and_measure(void *context, rbc_watch *watch, rbc_error *err)
{
    const call *c = context;
    const char *path = c->options->library;
    RBC_LOCAL(rbc_demand_list_clear) rbc_demand_list demands = {0};
    RBC_LOCAL(rbc_recorder_close) rbc_recorder names = {0};
    RBC_LOCAL(rbc_casebase_clear) rbc_casebase base = {0};
    RBC_TRY(rbc_demands_collect(c->catalog, c->demands, watch, &demands, err));
    RBC_TRY(check_demands(c, demands.count, err));
    if (path) {
        RBC_TRY(rbc_recorder_open(&names, c->catalog, err));
        RBC_TRY(rbc_library_read(path, false, &names, &c->options->notes, &base, err));
    }
    return measure(c, &demands, &base, watch, err);
}

static rbc_status check_options(const rbc_options *options, rbc_error *err)
{
    bool has_library = rbc_options_given(options, "library");
    bool has_folds = rbc_options_given(options, "folds"),
         is_timed = rbc_options_given(options, "times");
    if (!has_library && !has_folds && !options->ranker.rank)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "curve needs --library FILE, or --folds K to build libraries of its own");
    if (has_library && has_folds)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--folds builds its own libraries, so leave out --library");
    if (is_timed && rbc_options_given(options, "steps"))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--times takes the place of --steps, so give only one of them");
    return RBC_OK;
}

rbc_status rbc_curve_measure(const rbc_catalog *catalog, rbc_demand_stream *demands,
                             const rbc_options *options, const char *name, FILE *svg,
                             rbc_report **scores, rbc_report **attempts, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (scores)
        *scores = NULL;
    if (attempts)
        *attempts = NULL;
    RBC_TRY(rbc_options_expect(&options, "curve", err));
    RBC_TRY(check_options(options, err));
    RBC_LOCAL(rbc_options_clear) rbc_options bound = {0};
    call c = {catalog, demands, options, &bound.what_if, name, svg, scores, attempts};
    RBC_TRY(rbc_bind_what_if(&bound, options, catalog, RBC_METHOD_EXACT, RBC_WITH_CURVE, err));
    RBC_TRY(list_searches(&c, &(rbc_curve_plan){0}, err));
    return rbc_watch_run(options->stopper, read_and_measure, &c, err);
}

/* The table of options, and which of its rows each public function takes. */
#include "engine/options/options.h"

#include "engine/report/report.h"
#include "rbc/base/environment.h"
#include "rbc/base/names.h"
#include "rbc/base/parallel.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>

#define IN(group, field) .groups = (group), RBC_FIELD(field)
#define SEARCH(field) IN(RBC_GROUP_SEARCH, field)
#define WHAT_IF(field) IN(RBC_GROUP_WHAT_IF, what_if.field)
#define QUESTION(field) IN(RBC_GROUP_QUESTION, field)
#define RETRIEVAL(field) IN(RBC_GROUP_SEARCH | RBC_GROUP_RETRIEVAL, retrieval.field)
#define LEARNER(field) IN(RBC_GROUP_LEARNER, learner.field)
#define BUILD(field) IN(RBC_GROUP_BUILD, field)
#define CURVE(field) IN(RBC_GROUP_CURVE, field)
#define SHEETS(field) IN(RBC_GROUP_SHEETS, reading.field)

/* In the order of --help. */
const rbc_option rbc_option_table[] = {
    {"size", RBC_OPTION_INTEGER, "S", "thin the whole library to a random S cases", BUILD(size)},
    {"sample", RBC_OPTION_INTEGER, "N", "study N demands: picked from yours, or drawn", .min = 1,
     .max = 1e6, BUILD(sample)},
    {"select", RBC_OPTION_CHOICE, "random|active", "how --sample picks", .initial = "random",
     BUILD(select)},
    {"time-limit", RBC_OPTION_REAL, "SECONDS",
     "time for solving each demand (default: by work, about 1)", .max = 1e8,
     IN(RBC_GROUP_STUDY, time_limit)},

    {"library", RBC_OPTION_INPUT, "FILE", "the library to test", CURVE(library)},
    {"folds", RBC_OPTION_INTEGER, "K", "or test each of K folds on a library from the others",
     .min = 2, .max = 1e6, CURVE(folds)},
    {"method", RBC_OPTION_CHOICE, "guided|cblr|exact", "the search to test", .initial = "guided",
     CURVE(curve_method)},
    {"sizes", RBC_OPTION_INTEGERS, "S,S,...",
     "numbers of cases; by default 0, all, and thirds between", CURVE(sizes)},
    {"steps", RBC_OPTION_INTEGERS, "N,N,...", "budgets of the search", .initial = "10,30,100,300",
     .min = 1, CURVE(step_budgets)},
    {"times", RBC_OPTION_REALS, "S,S,...", "time limits in seconds, in place of --steps",
     .min = 1e-6, .max = 1e8, CURVE(time_budgets)},
    {"repeats", RBC_OPTION_INTEGER, "N", "measure with N seeds, and average", .initial = "1",
     .min = 1, .max = 1000, CURVE(repeats)},
    {"per-demand", RBC_OPTION_SWITCH, NULL, "print a row for each search of each demand",
     IN(RBC_GROUP_ATTEMPTS, per_demand)},
    {"time-limit", RBC_OPTION_REAL, "SECONDS", "most time for each optimum, GLPK, and --steps",
     .initial = "1", .max = 1e8, CURVE(time_limit)},

    {"have", RBC_OPTION_COUNTS, "NAME=N", "the count of a component; all others are 0",
     .required = true, IN(RBC_GROUP_CHECK, have)},

    {"items", RBC_OPTION_INPUT, "FILE", "a table of items that must each fit in one unit",
     IN(RBC_GROUP_ITEMS, items)},
    {"need", RBC_OPTION_TEXTS, "RESOURCE=AMOUNT",
     "make a demand, or override it in each; also <=, >= and ==",
     IN(RBC_GROUP_NEED, reading.needs)},
    {"limits", RBC_OPTION_INPUT, "FILE", "make a demand from a table of lower and upper limits",
     IN(RBC_GROUP_NEED, reading.limits)},

    {"method", RBC_OPTION_CHOICE, RBC_METHOD_NAMES, "how to search", .initial = "exact",
     SEARCH(method)},
    {"steps", RBC_OPTION_INTEGER, "N", "budget of the methods guided and cblr", .initial = "100",
     SEARCH(steps)},
    {"order", RBC_OPTION_CHOICE, RBC_ORDER_NAMES, "whose ranking the search follows",
     .initial = "cases", IN(RBC_GROUP_SEARCH | RBC_GROUP_ORDER, order)},
    {"neighbours", RBC_OPTION_INTEGER, "K", "cases that vote (default: 10; 3 as published)",
     .min = 1, .max = RBC_MOST_NEIGHBOURS, RETRIEVAL(neighbours)},
    {"distance", RBC_OPTION_CHOICE, RBC_DISTANCE_NAMES,
     "between demands (default: direction; euclidean as published)", .none = -1,
     RETRIEVAL(distance)},
    {"aggregate", RBC_OPTION_CHOICE, RBC_AGGREGATE_NAMES, "how the cases' rankings are joined",
     .initial = "borda", RETRIEVAL(aggregate)},
    {"time-limit", RBC_OPTION_REAL, "SECONDS", "most time for each demand", .initial = "60",
     .max = 1e9, SEARCH(time_limit)},
    {"gap", RBC_OPTION_REAL, "FRACTION", "stop once (cost - bound) / cost is this small",
     .initial = "0", .max = 1, SEARCH(gap)},
    {"seed", RBC_OPTION_INTEGER, "N", "start of the random choices", .initial = "1",
     IN(RBC_GROUP_SEARCH | RBC_GROUP_SEED, seed)},
    {"verify", RBC_OPTION_SWITCH, NULL, "ask GLPK for a second opinion", SEARCH(verify)},

    {"exclude", RBC_OPTION_PATTERNS, "NAME", "do without these components; * and ? are wildcards",
     WHAT_IF(exclude)},
    {"min", RBC_OPTION_COUNTS, "NAME=N", "use at least N of a component", WHAT_IF(min)},
    {"max", RBC_OPTION_COUNTS, "NAME=N", "use at most N of a component", WHAT_IF(max)},
    {"price", RBC_OPTION_PRICES, "NAME=P", "replace a component's price and its breaks",
     WHAT_IF(price)},
    {"own", RBC_OPTION_COUNTS, "NAME=N", "N units are at hand, and free if used", WHAT_IF(own)},
    {"max-count", RBC_OPTION_INTEGER, "N", "use at most N units in all", .max = 1e18,
     .none = RBC_UNLIMITED, WHAT_IF(max_count)},
    {"max-kinds", RBC_OPTION_INTEGER, "N", "use at most N different components", .max = 1e18,
     .none = RBC_UNLIMITED, WHAT_IF(max_kinds)},
    {"budget", RBC_OPTION_MONEY, "P", "spend at most P", WHAT_IF(budget)},
    {"idle", RBC_OPTION_PATTERNS, "PATTERN", "units of these components may run below full speed",
     WHAT_IF(idle)},
    {"fixed", RBC_OPTION_RESOURCE_PATTERNS, "PATTERN",
     "resources that a unit takes or gives in full as it idles", WHAT_IF(fixed)},

    {"top", RBC_OPTION_INTEGER, "N", "list the N cheapest configurations", .min = 1, .max = 10000,
     QUESTION(top)},
    {"maximize", RBC_OPTION_RESOURCE, "RESOURCE", "get the most of this while the demand holds",
     QUESTION(maximize)},
    {"stats", RBC_OPTION_SWITCH, NULL, "say which search ran, what it did and where the time went",
     QUESTION(stats)},

    {"reason", RBC_OPTION_SWITCH, NULL, "explain infeasible demands",
     IN(RBC_GROUP_API_ONLY, reason)},

    {"learner", RBC_OPTION_CHOICE, "cblr|vote|cc|pw|ppw|forest", "how to learn", .initial = "cblr",
     LEARNER(kind)},
    {"neighbours", RBC_OPTION_INTEGER, "K", "cblr, vote: cases that vote", .min = 1, .max = 100000,
     LEARNER(neighbours)},
    {"weights", RBC_OPTION_CHOICE, "equal|distance", "cblr, vote: the weight of a vote",
     LEARNER(weights)},
    {"kernel", RBC_OPTION_CHOICE, "rbf|linear", "cc, pw, ppw: the SVM's kernel", LEARNER(kernel)},
    {"penalty", RBC_OPTION_REAL, "C", "cc, pw, ppw: the SVM's penalty", .min = 1e-12, .max = 1e9,
     LEARNER(penalty)},
    {"gamma", RBC_OPTION_REAL, "G", "cc, pw, ppw: the rbf kernel's gamma", .min = 1e-12, .max = 1e9,
     LEARNER(gamma)},
    {"scale", RBC_OPTION_CHOICE, "standard|range|none", "all but forest: how to scale features",
     LEARNER(scale)},
    {"trees", RBC_OPTION_INTEGER, "N", "forest: how many", .initial = "100", .min = 1,
     .max = 100000, LEARNER(trees)},
    {"leaf", RBC_OPTION_INTEGER, "N", "forest: the fewest examples in a leaf", .min = 1,
     .max = 1000000, LEARNER(leaf)},
    {"tie-gap", RBC_OPTION_REAL, "GAP", "tie labels whose scores are this close", .max = 1000,
     LEARNER(tie_gap)},
    {"neutral", RBC_OPTION_INTEGER, "N", "copies of the calibration label *", .initial = "1",
     .min = 1, .max = 1000, IN(RBC_GROUP_RANKING_DATA, neutral)},
    {"nominal", RBC_OPTION_TEXTS, "COLUMN", "read this column as categories; may be repeated",
     IN(RBC_GROUP_RANKING_DATA, nominal)},

    {"column", RBC_OPTION_TEXTS, "ROLE=HEADING",
     "what a column holds: name, price, max, count, need, match, skip...", SHEETS(columns)},
    {"where", RBC_OPTION_TEXTS, "HEADING=VALUE",
     "keep only such rows; also != < <= > >=, * ? and |", SHEETS(conditions)},
    {"unit", RBC_OPTION_TEXTS, "HEADING=UNIT", "the unit of a catalogue's column", SHEETS(units)},
    {"kilobyte", RBC_OPTION_CHOICE, "1000|1024", "how MB, GB and TB convert", .min = 1,
     SHEETS(kilobyte)},
    {"amounts", RBC_OPTION_INPUT, "FILE", "a second table, of amounts by component",
     SHEETS(amounts)},
    {"hidden", RBC_OPTION_CHOICE, "keep|skip",
     "what to do with a workbook's hidden rows and columns", .min = RBC_HIDDEN_KEEP,
     SHEETS(hidden)},
    {"more-tables", RBC_OPTION_SWITCH, NULL, "a column or condition may be meant for a later table",
     IN(RBC_GROUP_MORE_TABLES, reading.more_tables)},
    {"skip-unpriced", RBC_OPTION_SWITCH, NULL, "leave out rows that have no price",
     SHEETS(skip_unpriced)},
    {"sheet", RBC_OPTION_TEXTS, "NAME", "the catalogue's sheet in a workbook; may be repeated",
     SHEETS(sheets)},
    {"demand-sheet", RBC_OPTION_TEXTS, "NAME", "likewise for the demands, in DEMANDS or else INPUT",
     SHEETS(demand_sheets)},

    {"decimal", RBC_OPTION_CHOICE, "point|comma", "the decimal mark of CSV input",
     .min = RBC_DECIMAL_POINT, IN(RBC_GROUP_READING, reading.decimal)},
    {"encoding", RBC_OPTION_TEXT, "NAME", "the encoding of input files; see iconv -l",
     IN(RBC_GROUP_READING, reading.encoding)},

    {"format", RBC_OPTION_CHOICE, "text|csv|json", "how to print results", .initial = "text",
     IN(RBC_GROUP_FORMAT, format)},
    {"output", RBC_OPTION_OUTPUT, "FILE", "write results to this file",
     IN(RBC_GROUP_OUTPUT, output)},
    {"plot", RBC_OPTION_OUTPUT, "FILE.svg", "also draw the curves", IN(RBC_GROUP_PLOT, plot)},
    {"threads", RBC_OPTION_INTEGER, "N", "threads to use (default: one for each core)", .min = 1,
     .max = RBC_MAX_THREADS, IN(RBC_GROUP_THREADS, threads)},
    {0},
};
_Static_assert(RBC_COUNT(rbc_option_table) <= RBC_MOST_OPTIONS, "raise RBC_MOST_OPTIONS");

enum { WORK = RBC_GROUP_SEED | RBC_GROUP_THREADS };

static const struct topic {
    const char *name;
    unsigned mark; /* the group by which options are known to serve for it */
    unsigned groups;
} topics[] = {
    {"read", RBC_GROUP_READING,
     RBC_GROUP_NEED | RBC_GROUP_SHEETS | RBC_GROUP_READING | RBC_GROUP_MORE_TABLES},
    {"write", RBC_GROUP_WHAT_IF, RBC_GROUP_WHAT_IF},
    {"build", RBC_GROUP_BUILD, RBC_GROUP_BUILD | RBC_GROUP_STUDY | RBC_GROUP_WHAT_IF | WORK},
    {"refresh", RBC_GROUP_STUDY, RBC_GROUP_STUDY | RBC_GROUP_WHAT_IF | WORK},
    {"curve", RBC_GROUP_CURVE,
     RBC_GROUP_CURVE | RBC_GROUP_ORDER | RBC_GROUP_RETRIEVAL | RBC_GROUP_WHAT_IF | WORK},
    {"rank", RBC_GROUP_LEARNER, RBC_GROUP_LEARNER | WORK},
    {"solve", 0, RBC_GROUP_SOLVER & ~RBC_GROUP_CHECK}, /* a solver holds these itself */
    {"check", 0,
     RBC_GROUP_SEARCH | RBC_GROUP_WHAT_IF | RBC_GROUP_CHECK | RBC_GROUP_API_ONLY}, /* likewise */
};

static rbc_options defaults[RBC_COUNT(topics)]; /* constant once they are made */

static void make_defaults(void)
{
    RBC_OWN_ENVIRONMENT;
    for (int k = 0; k < RBC_COUNT(topics); k++) {
        rbc_options_init(&defaults[k], NULL, topics[k].groups, NULL);
        defaults[k].topic = topics[k].name;
    }
}

/* Its place in `topics` and `defaults`, or -1. */
static int find_topic(const char *name, rbc_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_defaults);
    const char *names[RBC_COUNT(topics)];
    for (int k = 0; k < RBC_COUNT(topics); k++)
        if (strcmp(names[k] = topics[k].name, name) == 0)
            return k;
    rbc_error_unknown(err, "topic", name, names, RBC_COUNT(topics));
    return -1;
}

rbc_status rbc_options_new(const char *topic, rbc_options **out, rbc_error *err)
{
    *out = NULL;
    int k = find_topic(topic, err);
    if (k < 0)
        return RBC_ERR_INPUT;
    if (!topics[k].mark)
        return rbc_fail(err, RBC_ERR_INPUT, "a solver's options are set by rbc_solver_set()");
    if (!(*out = malloc(sizeof **out)))
        return rbc_no_memory(err);
    **out = defaults[k];
    return RBC_OK;
}

rbc_status rbc_options_expect(const rbc_options **options, const char *topic, rbc_error *err)
{
    int k = find_topic(topic, NULL);
    assert(k >= 0);
    if (!*options)
        *options = &defaults[k];
    if ((*options)->groups & topics[k].mark)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT, "this needs options for \"%s\", not for \"%s\"", topic,
                    (*options)->topic);
}

const rbc_options *rbc_options_or_none(const rbc_options *options)
{
    static const rbc_options none;
    return options ? options : &none;
}

static void describe(rbc_report *report, const rbc_option *row)
{
    static const char *const kinds[] = {[RBC_OPTION_SWITCH] = "switch",
                                        [RBC_OPTION_CHOICE] = "choice",
                                        [RBC_OPTION_INTEGER] = "integer",
                                        [RBC_OPTION_REAL] = "real",
                                        [RBC_OPTION_INTEGERS] = "integers",
                                        [RBC_OPTION_REALS] = "reals",
                                        [RBC_OPTION_MONEY] = "money",
                                        [RBC_OPTION_TEXT] = "text",
                                        [RBC_OPTION_INPUT] = "file",
                                        [RBC_OPTION_OUTPUT] = "file",
                                        [RBC_OPTION_TEXTS] = "text",
                                        [RBC_OPTION_RESOURCE] = "resource",
                                        [RBC_OPTION_PATTERNS] = "pattern",
                                        [RBC_OPTION_COUNTS] = "count",
                                        [RBC_OPTION_RESOURCE_PATTERNS] = "pattern",
                                        [RBC_OPTION_PRICES] = "price"};
    bool is_number = row->type >= RBC_OPTION_INTEGER && row->type <= RBC_OPTION_MONEY;
    rbc_report_add_text(report, row->name);
    rbc_report_add_text(report, kinds[row->type]);
    rbc_report_add_text(report, row->value);
    rbc_report_add_text(report, row->initial);
    rbc_report_add_real(report, is_number ? row->min : NAN);
    rbc_report_add_real(report, is_number && row->max > 0 ? row->max : NAN);
    rbc_report_add_boolean(report, rbc_option_repeats(row));
    rbc_report_add_text(report, row->help);
}

rbc_status rbc_options_list(const char *topic, rbc_report **out, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"name", .type = RBC_REPORT_TEXT},       {"kind", .type = RBC_REPORT_TEXT},
        {"value", .type = RBC_REPORT_TEXT},      {"default", .type = RBC_REPORT_TEXT},
        {"min", .type = RBC_REPORT_REAL},        {"max", .type = RBC_REPORT_REAL},
        {"repeats", .type = RBC_REPORT_BOOLEAN}, {"help", .type = RBC_REPORT_TEXT}};
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    int k = find_topic(topic, err);
    if (k < 0)
        return RBC_ERR_INPUT;
    rbc_report report = RBC_REPORT_OF(columns);
    const rbc_option *row;
    for (size_t place = 0; (row = rbc_options_row(&defaults[k], place)); place++)
        describe(&report, row);
    return rbc_report_finish(&report, out, err);
}

#include "engine/run/options.h"

#include "rbc/base/array.h"
#include "rbc/base/names.h"
#include "rbc/base/parallel.h"

#define SETTING(group, field) .groups = (group), .offset = offsetof(rbc_settings, field)
#define SEARCH(field) SETTING(RBC_GROUP_SEARCH, field)
#define WHAT_IF(field) SETTING(RBC_GROUP_WHAT_IF, what_if.field)
#define IDLING(field) SETTING(RBC_GROUP_WHAT_IF | RBC_GROUP_IDLING, what_if.field)
#define QUESTION(field) SETTING(RBC_GROUP_QUESTION, field)
#define RETRIEVAL(field) SETTING(RBC_GROUP_SEARCH | RBC_GROUP_RETRIEVAL, retrieval.field)
#define LEARNER .groups = RBC_GROUP_LEARNER
#define BUILD .groups = RBC_GROUP_BUILD
#define CURVE .groups = RBC_GROUP_CURVE
#define SHEET_LIST .groups = (RBC_GROUP_SHEETS | RBC_REPEATS)

/* In the order of --help. */
const rbc_option rbc_option_table[] = {
    {"size", RBC_OPTION_INTEGER, "S", "thin the whole library to a random S cases", BUILD},
    {"sample", RBC_OPTION_INTEGER, "N", "study N demands: picked from yours, or drawn", .min = 1,
     .max = 1e6, BUILD},
    {"select", RBC_OPTION_CHOICE, "random|active", "how --sample picks", .initial = "random",
     BUILD},
    {"time-limit", RBC_OPTION_REAL, "SECONDS",
     "time for solving each demand (default: by work, about 1)", .max = 1e8,
     .groups = RBC_GROUP_STUDY},

    {"library", RBC_OPTION_INPUT, "FILE", "the library to test", CURVE},
    {"folds", RBC_OPTION_INTEGER, "K", "or test each of K folds on a library from the others",
     .min = 2, .max = 1e6, CURVE},
    {"method", RBC_OPTION_CHOICE, "guided|cblr|exact", "the search to test", .initial = "guided",
     CURVE},
    {"sizes", RBC_OPTION_INTEGERS, "S,S,...",
     "numbers of cases; by default 0, all, and thirds between", CURVE},
    {"steps", RBC_OPTION_INTEGERS, "N,N,...", "budgets of the search", .initial = "10,30,100,300",
     .min = 1, CURVE},
    {"times", RBC_OPTION_REALS, "S,S,...", "time limits in seconds, in place of --steps",
     .min = 1e-6, .max = 1e8, CURVE},
    {"repeats", RBC_OPTION_INTEGER, "N", "measure with N seeds, and average", .initial = "1",
     .min = 1, .max = 1000, CURVE},
    {"per-demand", RBC_OPTION_SWITCH, NULL, "print a row for each search of each demand",
     .groups = RBC_GROUP_ATTEMPTS},
    {"time-limit", RBC_OPTION_REAL, "SECONDS", "most time for each optimum, GLPK, and --steps",
     .initial = "1", .max = 1e8, CURVE},

    {"items", RBC_OPTION_INPUT, "FILE", "a table of items that must each fit in one unit",
     .groups = RBC_GROUP_ITEMS},
    {"need", RBC_OPTION_TEXT, "RESOURCE=AMOUNT",
     "make a demand, or override it in each; also <=, >= and ==",
     .groups = RBC_GROUP_NEED | RBC_REPEATS},
    {"limits", RBC_OPTION_INPUT, "FILE", "make a demand from a table of lower and upper limits",
     .groups = RBC_GROUP_NEED},

    {"method", RBC_OPTION_CHOICE, RBC_METHOD_NAMES, "how to search", .initial = "exact",
     SEARCH(method)},
    {"steps", RBC_OPTION_INTEGER, "N", "budget of the methods guided and cblr", .initial = "100",
     SEARCH(steps)},
    {"order", RBC_OPTION_CHOICE, RBC_ORDER_NAMES, "whose ranking the search follows",
     .initial = "cases", SETTING(RBC_GROUP_SEARCH | RBC_GROUP_ORDER, order)},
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
     SETTING(RBC_GROUP_SEARCH | RBC_GROUP_SEED, seed)},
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
     IDLING(idle)},
    {"fixed", RBC_OPTION_RESOURCE_PATTERNS, "PATTERN",
     "resources that a unit takes or gives in full as it idles", IDLING(fixed)},

    {"top", RBC_OPTION_INTEGER, "N", "list the N cheapest configurations", .min = 1, .max = 10000,
     QUESTION(top)},
    {"maximize", RBC_OPTION_RESOURCE, "RESOURCE", "get the most of this while the demand holds",
     QUESTION(maximize)},
    {"stats", RBC_OPTION_SWITCH, NULL, "say which search ran, what it did and where the time went",
     QUESTION(stats)},

    {"reason", RBC_OPTION_SWITCH, NULL, "explain infeasible demands",
     SETTING(RBC_GROUP_API_ONLY, reason)},

    {"learner", RBC_OPTION_CHOICE, "cblr|vote|cc|pw|ppw|forest", "how to learn", .initial = "cblr",
     LEARNER},
    {"neighbours", RBC_OPTION_INTEGER, "K", "cblr, vote: cases that vote", .min = 1, .max = 100000,
     LEARNER},
    {"weights", RBC_OPTION_CHOICE, "equal|distance", "cblr, vote: the weight of a vote", LEARNER},
    {"kernel", RBC_OPTION_CHOICE, "rbf|linear", "cc, pw, ppw: the SVM's kernel", LEARNER},
    {"penalty", RBC_OPTION_REAL, "C", "cc, pw, ppw: the SVM's penalty", .min = 1e-12, .max = 1e9,
     LEARNER},
    {"gamma", RBC_OPTION_REAL, "G", "cc, pw, ppw: the rbf kernel's gamma", .min = 1e-12, .max = 1e9,
     LEARNER},
    {"scale", RBC_OPTION_CHOICE, "standard|range|none", "all but forest: how to scale features",
     LEARNER},
    {"trees", RBC_OPTION_INTEGER, "N", "forest: how many", .initial = "100", .min = 1,
     .max = 100000, LEARNER},
    {"leaf", RBC_OPTION_INTEGER, "N", "forest: the fewest examples in a leaf", .min = 1,
     .max = 1000000, LEARNER},
    {"tie-gap", RBC_OPTION_REAL, "GAP", "tie labels whose scores are this close", .max = 1000,
     LEARNER},
    {"neutral", RBC_OPTION_INTEGER, "N", "copies of the calibration label *", .initial = "1",
     .min = 1, .max = 1000, .groups = RBC_GROUP_RANKING_DATA},
    {"nominal", RBC_OPTION_TEXT, "COLUMN", "read this column as categories; may be repeated",
     .groups = RBC_GROUP_RANKING_DATA | RBC_REPEATS},

    {"column", RBC_OPTION_TEXT, "ROLE=HEADING",
     "name, price, min, max, min_order, pack, setup, demand or skip", SHEET_LIST},
    {"where", RBC_OPTION_TEXT, "HEADING=VALUE", "keep only such rows; also != < <= > >=, * and ?",
     SHEET_LIST},
    {"skip-unpriced", RBC_OPTION_SWITCH, NULL, "leave out rows that have no price",
     .groups = RBC_GROUP_SHEETS},
    {"sheet", RBC_OPTION_TEXT, "NAME", "the catalogue's sheet in a workbook; may be repeated",
     SHEET_LIST},
    {"demand-sheet", RBC_OPTION_TEXT, "NAME", "likewise for the demands, in DEMANDS or else INPUT",
     SHEET_LIST},

    {"decimal", RBC_OPTION_CHOICE, "point|comma", "the decimal mark of CSV input",
     .groups = RBC_GROUP_READING},
    {"encoding", RBC_OPTION_TEXT, "NAME", "the encoding of input files; see iconv -l",
     .groups = RBC_GROUP_READING},

    {"format", RBC_OPTION_CHOICE, "text|csv|json", "how to print results", .initial = "text",
     .groups = RBC_GROUP_FORMAT},
    {"output", RBC_OPTION_OUTPUT, "FILE", "write results to this file", .groups = RBC_GROUP_OUTPUT},
    {"plot", RBC_OPTION_OUTPUT, "FILE.svg", "also draw the curves", .groups = RBC_GROUP_PLOT},
    {"threads", RBC_OPTION_INTEGER, "N", "threads to use (default: one for each core)", .min = 1,
     .max = RBC_MAX_THREADS, .groups = RBC_GROUP_THREADS},
    {0},
};
_Static_assert(RBC_COUNT(rbc_option_table) <= RBC_MOST_OPTIONS, "raise RBC_MOST_OPTIONS");

static rbc_status store(const rbc_option *option, const rbc_catalog *catalog, const char *text,
                        rbc_settings *settings, rbc_error *err)
{
    return rbc_option_store(option, catalog, text, (char *)settings + option->offset, err);
}

/* Restoring a default cannot fail, and frees what the option held. */
void rbc_settings_clear(rbc_settings *settings)
{
    for (const rbc_option *option = rbc_option_table; option->name; option++)
        if (option->groups & RBC_GROUP_SOLVER)
            store(option, NULL, NULL, settings, NULL);
}

void rbc_settings_init(rbc_settings *settings)
{
    *settings = (rbc_settings){0};
    rbc_settings_clear(settings);
}

static rbc_status copy_patterns(rbc_patterns *copy, const rbc_patterns *from, rbc_error *err)
{
    if (!rbc_reserve(copy->items, copy->room, from->count))
        return rbc_no_memory(err);
    for (; copy->count < from->count; copy->count++)
        if (!(copy->items[copy->count] = strdup(from->items[copy->count])))
            return rbc_no_memory(err);
    return RBC_OK;
}

static rbc_status copy_edits(rbc_edits *copy, const rbc_edits *from, rbc_error *err)
{
    if (!rbc_reserve(copy->items, copy->room, from->count))
        return rbc_no_memory(err);
    for (; copy->count < from->count; copy->count++)
        copy->items[copy->count] = from->items[copy->count];
    return RBC_OK;
}

rbc_status rbc_settings_copy(rbc_settings *copy, const rbc_settings *from, rbc_error *err)
{
    *copy = *from;
    rbc_status status = RBC_OK;
    for (const rbc_option *option = rbc_option_table; option->name; option++) {
        if (!(option->groups & RBC_GROUP_SOLVER) || option->type < RBC_OPTION_PATTERNS)
            continue;
        void *field = (char *)copy + option->offset;
        const void *original = (const char *)from + option->offset;
        bool is_edit = option->type == RBC_OPTION_COUNTS || option->type == RBC_OPTION_PRICES;
        /* Even after a failure, the copy must let go of the original's lists. */
        memset(field, 0, is_edit ? sizeof(rbc_edits) : sizeof(rbc_patterns));
        if (status == RBC_OK)
            status =
                is_edit ? copy_edits(field, original, err) : copy_patterns(field, original, err);
    }
    return status;
}

static const rbc_option *find_setting(const char *name, rbc_error *err)
{
    const char *names[RBC_MOST_OPTIONS];
    int32_t count = 0;
    for (const rbc_option *option = rbc_option_table; option->name; option++) {
        if (!(option->groups & RBC_GROUP_SOLVER))
            continue;
        if (strcmp(option->name, name) == 0)
            return option;
        names[count++] = option->name;
    }
    rbc_error_unknown(err, "option", name, names, count);
    return NULL;
}

rbc_status rbc_settings_set(rbc_settings *settings, const rbc_catalog *catalog, const char *name,
                            const char *text, const rbc_option **changed, rbc_error *err)
{
    const rbc_option *option = *changed = find_setting(name, err);
    if (!option)
        return RBC_ERR_INPUT;
    if (catalog->origin && text &&
        (option->groups & RBC_GROUP_WHAT_IF || option->type == RBC_OPTION_RESOURCE))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s: this model's variables were shifted, so edit its file instead", name);
    rbc_error cause;
    rbc_status status = store(option, catalog, text, settings, &cause);
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "%s: %s", name, cause.message);
}

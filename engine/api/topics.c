/* Which rows of the table of options each public function takes. */
#include "engine/api/option_set.h"
#include "engine/run/report.h"
#include "rbc/base/environment.h"
#include "rbc/base/names.h"

#include <assert.h>
#include <math.h>

enum { WORK = RBC_GROUP_SEED | RBC_GROUP_THREADS };

static const struct topic {
    unsigned mark; /* the group by which options are known to serve for it */
    rbc_options defaults;
} topics[] = {
    {RBC_GROUP_READING,
     {.topic = "read", .groups = RBC_GROUP_NEED | RBC_GROUP_SHEETS | RBC_GROUP_READING}},
    {RBC_GROUP_IDLING, {.topic = "write", .groups = RBC_GROUP_IDLING}},
    {RBC_GROUP_BUILD, {.topic = "build", .groups = RBC_GROUP_BUILD | RBC_GROUP_STUDY | WORK}},
    {RBC_GROUP_STUDY, {.topic = "refresh", .groups = RBC_GROUP_STUDY | WORK}},
    {RBC_GROUP_CURVE,
     {.topic = "curve", .groups = RBC_GROUP_CURVE | RBC_GROUP_ORDER | RBC_GROUP_RETRIEVAL | WORK}},
    {RBC_GROUP_LEARNER, {.topic = "rank", .groups = RBC_GROUP_LEARNER | WORK}},
    {0, {.topic = "solve", .groups = RBC_GROUP_SOLVER}}, /* a solver holds these itself */
};

static const struct topic *find_topic(const char *name, rbc_error *err)
{
    const char *names[RBC_COUNT(topics)];
    for (int k = 0; k < RBC_COUNT(topics); k++)
        if (strcmp(names[k] = topics[k].defaults.topic, name) == 0)
            return &topics[k];
    rbc_error_unknown(err, "topic", name, names, RBC_COUNT(topics));
    return NULL;
}

rbc_status rbc_options_new(const char *topic, rbc_options **out, rbc_error *err)
{
    *out = NULL;
    const struct topic *found = find_topic(topic, err);
    if (!found)
        return RBC_ERR_INPUT;
    if (!found->mark)
        return rbc_fail(err, RBC_ERR_INPUT, "a solver's options are set by rbc_solver_set()");
    if (!(*out = malloc(sizeof **out)))
        return rbc_no_memory(err);
    **out = found->defaults;
    return RBC_OK;
}

rbc_status rbc_options_expect(const rbc_options **options, const char *topic, rbc_error *err)
{
    const struct topic *found = find_topic(topic, NULL);
    assert(found);
    if (!*options)
        *options = &found->defaults;
    if ((*options)->groups & found->mark)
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
    static const char *const kinds[] = {
        [RBC_OPTION_SWITCH] = "switch",     [RBC_OPTION_CHOICE] = "choice",
        [RBC_OPTION_INTEGER] = "integer",   [RBC_OPTION_REAL] = "real",
        [RBC_OPTION_INTEGERS] = "integers", [RBC_OPTION_REALS] = "reals",
        [RBC_OPTION_MONEY] = "money",       [RBC_OPTION_TEXT] = "text",
        [RBC_OPTION_INPUT] = "file",        [RBC_OPTION_OUTPUT] = "file",
        [RBC_OPTION_RESOURCE] = "resource", [RBC_OPTION_PATTERNS] = "pattern",
        [RBC_OPTION_COUNTS] = "count",      [RBC_OPTION_RESOURCE_PATTERNS] = "pattern",
        [RBC_OPTION_PRICES] = "price"};
    bool is_number = row->type >= RBC_OPTION_INTEGER && row->type <= RBC_OPTION_MONEY;
    rbc_report_add_text(report, row->name);
    rbc_report_add_text(report, kinds[row->type]);
    rbc_report_add_text(report, row->value);
    rbc_report_add_text(report, row->initial);
    rbc_report_add_real(report, is_number ? row->min : NAN);
    rbc_report_add_real(report, is_number && row->max > 0 ? row->max : NAN);
    rbc_report_add_boolean(report, row->type >= RBC_OPTION_PATTERNS || row->groups & RBC_REPEATS);
    rbc_report_add_text(report, row->help);
}

rbc_status rbc_options_list(const char *topic, rbc_report **out, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"name", RBC_REPORT_TEXT},       {"kind", RBC_REPORT_TEXT}, {"value", RBC_REPORT_TEXT},
        {"default", RBC_REPORT_TEXT},    {"min", RBC_REPORT_REAL},  {"max", RBC_REPORT_REAL},
        {"repeats", RBC_REPORT_BOOLEAN}, {"help", RBC_REPORT_TEXT}};
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    const struct topic *found = find_topic(topic, err);
    if (!found)
        return RBC_ERR_INPUT;
    rbc_report report = RBC_REPORT_OF(columns);
    const rbc_option *row;
    for (size_t place = 0; (row = rbc_options_row(&found->defaults, place)); place++)
        describe(&report, row);
    return rbc_report_finish(&report, out, err);
}

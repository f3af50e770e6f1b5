/* Which rows of the table of options each public function takes. */
#include "engine/options/options.h"

#include "engine/report/report.h"
#include "rbc/base/environment.h"
#include "rbc/base/names.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>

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
    {"curve", RBC_GROUP_CURVE, RBC_GROUP_CURVE | RBC_GROUP_RETRIEVAL | RBC_GROUP_WHAT_IF | WORK},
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
    static const char *const kinds[] = {
        [RBC_OPTION_SWITCH] = "switch",       [RBC_OPTION_CHOICE] = "choice",
        [RBC_OPTION_INTEGER] = "integer",     [RBC_OPTION_REAL] = "real",
        [RBC_OPTION_INTEGERS] = "integers",   [RBC_OPTION_REALS] = "reals",
        [RBC_OPTION_CHOICES] = "choices",     [RBC_OPTION_MONEY] = "money",
        [RBC_OPTION_TEXT] = "text",           [RBC_OPTION_INPUT] = "file",
        [RBC_OPTION_OUTPUT] = "file",         [RBC_OPTION_TEXTS] = "text",
        [RBC_OPTION_OBJECTIVES] = "resource", [RBC_OPTION_PATTERNS] = "pattern",
        [RBC_OPTION_COUNTS] = "count",        [RBC_OPTION_RESOURCE_PATTERNS] = "pattern",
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
    for (size_t place = 0; (row = rbc_option_at(NULL, topics[k].groups, place)); place++)
        describe(&report, row);
    return rbc_report_finish(&report, out, err);
}

#include "engine/output/output.h"

#define NAME(constant, name) name,
static const char *const algorithms[] = {RBC_ALGORITHMS(NAME)};
static const char *const counters[] = {RBC_COUNTERS(NAME)};
static const char *const phases[] = {RBC_PHASES(NAME)};

static void add_algorithms(rbc_text *out, unsigned ran, const char *quote, const char *between)
{
    const char *separator = "";
    for (int k = 0; k < RBC_ALGORITHM_COUNT; k++) {
        if (ran >> k & 1) {
            rbc_text_print(out, "%s%s%s%s", separator, quote, algorithms[k], quote);
            separator = between;
        }
    }
}

static void add_seconds(rbc_text *out, int64_t nanoseconds)
{
    rbc_text_print(out, "%lld.%06lld", (long long)(nanoseconds / 1000000000),
                   (long long)(nanoseconds % 1000000000 / 1000));
}

void rbc_write_statistics_json(rbc_text *out, const rbc_statistics *statistics)
{
    rbc_text_add(out, "{\"searches\":[");
    add_algorithms(out, statistics->algorithms, "\"", ",");
    rbc_text_add(out, "]");
    for (int k = 0; k < RBC_COUNTER_COUNT; k++)
        rbc_text_print(out, ",\"%s\":%lld", counters[k], (long long)statistics->counts[k]);
    rbc_text_add(out, ",\"seconds\":{");
    for (int k = 0; k < RBC_PHASE_COUNT; k++) {
        rbc_text_print(out, "%s\"%s\":", k > 0 ? "," : "", phases[k]);
        add_seconds(out, statistics->nanoseconds[k]);
    }
    rbc_text_add(out, "}}");
}

void rbc_write_statistics(rbc_text *out, const rbc_statistics *statistics)
{
    rbc_text_add(out, statistics->algorithms ? "" : "no search");
    add_algorithms(out, statistics->algorithms, "", " + ");
    for (int k = 0; k < RBC_COUNTER_COUNT; k++)
        if (statistics->counts[k] > 0)
            rbc_text_print(out, ", %s %lld", counters[k], (long long)statistics->counts[k]);
    for (int k = 0; k < RBC_PHASE_COUNT; k++) {
        if (statistics->nanoseconds[k] > 0) {
            rbc_text_print(out, ", %s ", phases[k]);
            add_seconds(out, statistics->nanoseconds[k]);
            rbc_text_add(out, " s");
        }
    }
}

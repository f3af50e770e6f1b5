#include "benchmarks/harness/record.h"

#include "benchmarks/harness/support.h"

#include <stdlib.h>
#include <string.h>

static const char *const statuses[] = {[RBC_OPTIMAL] = "optimal",
                                       [RBC_FEASIBLE] = "feasible",
                                       [RBC_INFEASIBLE] = "infeasible",
                                       [RBC_UNKNOWN] = "unknown"};

static const char *status_of(attempt a)
{
    return a.invalid ? "invalid" : statuses[a.outcome];
}

static const char *cost_of(const contest *c, attempt a, char text[RBC_NUMBER_TEXT])
{
    rbc_number cost;
    if (!has_cost(a) ||
        !rbc_number_multiply(rbc_number_whole(a.cost), c->load->catalog->price_unit, &cost))
        return "-";
    return rbc_number_format(cost, text);
}

void print_attempts(const contest *c)
{
    char text[RBC_NUMBER_TEXT];
    for (int d = 0; d < c->demands; d++)
        for (const entrant *e = c->entrants; e < c->entrants + c->count; e++)
            printf("  %s %-24s %-10s %10.3f ms  %-10s %s\n", c->load->name,
                   c->load->demands[d]->name, e->name, 1000 * e->attempts[d].seconds,
                   status_of(e->attempts[d]), cost_of(c, e->attempts[d], text));
}

void record_attempts(const contest *c)
{
    char text[RBC_NUMBER_TEXT];
    for (const entrant *e = c->entrants; e < c->entrants + c->count; e++)
        for (int d = 0; d < c->demands; d++)
            fprintf(c->plan->record, "%s,%d,%s,%s,%s,%.9f\n", c->load->name, d + 1, e->name,
                    status_of(e->attempts[d]), cost_of(c, e->attempts[d], text),
                    e->attempts[d].seconds);
    if (fflush(c->plan->record) != 0)
        die("the record could not be written");
}

enum { CATALOG, DEMAND, SOLVER, STATUS, COST, SECONDS, FIELDS };

static attempt attempt_from(const contest *c, char *const *fields)
{
    attempt a = {.outcome = RBC_UNKNOWN,
                 .seconds = strtod(fields[SECONDS], NULL),
                 .invalid = strcmp(fields[STATUS], "invalid") == 0};
    for (rbc_outcome outcome = RBC_OPTIMAL; outcome < RBC_UNKNOWN; outcome++)
        if (strcmp(fields[STATUS], statuses[outcome]) == 0)
            a.outcome = outcome;
    rbc_number cost;
    if (has_cost(a) && (rbc_number_parse(fields[COST], &cost, NULL) != RBC_OK ||
                        !rbc_number_units_up(cost, c->load->catalog->price_unit, &a.cost)))
        die("%s: '%s' is no cost", c->plan->replay, fields[COST]);
    return a;
}

static entrant *entrant_named(contest *c, const char *name)
{
    for (entrant *e = c->entrants; e < c->entrants + c->count; e++)
        if (strcmp(e->name, name) == 0)
            return e;
    return contest_enter(c, format_text("%s", name), strcmp(name, "rbc") == 0);
}

void replay_attempts(contest *c)
{
    int live = c->count;
    FILE *file = open_file(c->plan->replay, "r");
    for (char line[1024]; fgets(line, sizeof line, file);) {
        char *fields[FIELDS], *rest = line;
        for (int k = 0; k < FIELDS; k++)
            fields[k] = strsep(&rest, ",");
        if (!fields[SECONDS] || strcmp(fields[CATALOG], c->load->name) != 0)
            continue;
        entrant *e = entrant_named(c, fields[SOLVER]);
        long d = strtol(fields[DEMAND], NULL, 10) - 1;
        if (e >= c->entrants + live && d >= 0 && d < c->demands)
            e->attempts[d] = attempt_from(c, fields);
    }
    close_file(file);
    for (const entrant *e = c->entrants + live; e < c->entrants + c->count; e++)
        for (int d = 0; d < c->demands; d++)
            if (e->attempts[d].seconds == 0)
                die("%s lacks %s on demand %d of %s", c->plan->replay, e->name, d + 1,
                    c->load->name);
}

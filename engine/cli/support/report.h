/* Results as JSON, as CSV, and as text for people. */
#ifndef RBC_ENGINE_CLI_SUPPORT_REPORT_H
#define RBC_ENGINE_CLI_SUPPORT_REPORT_H

#include "engine/cli/support/batch.h"
#include "engine/report/report.h"
#include "engine/solve/result.h"

/* The columns that options add to every row of CSV. */
typedef struct {
    bool rank, amount, glpk, running, loads;
} cli_extras;

const char *cli_verdict_name(rbc_verdict verdict);

/* What one unit holds, as "1 database, 2 web", and what all of a component's do, as
 * "3 × (1 database, 2 web); 1 × (5 web)". Names are not escaped. */
void cli_add_held(rbc_text *out, const rbc_catalog *catalog, const rbc_unit_load *load);
void cli_add_loads_of(rbc_text *out, const rbc_result *result, int32_t component);

/* For programs (report.c). `rank` is 0 without --top. */
void cli_add_number(rbc_text *out, rbc_number number);
void cli_add_json_number(rbc_text *out, rbc_number number);
void cli_add_json_counts(rbc_text *out, const rbc_result *result);
void cli_add_json(rbc_text *out, const char *name, const rbc_result *result, int64_t rank);
void cli_add_csv_number(rbc_text *out, bool present, rbc_number number); /* after a comma */
void cli_add_csv_heading(rbc_text *out, cli_extras extras);
void cli_add_csv(rbc_text *out, const char *name, const rbc_result *result, int64_t rank,
                 cli_extras extras);

/* For people (report_text.c). */
/* An exact number, or `value` rounded if that is a long fraction. */
void cli_add_readable(rbc_text *out, const char *exact, double value);
void cli_add_count_list(rbc_text *out, const rbc_result *result);
void cli_add_line_heading(rbc_text *out);
void cli_add_line(const cli_turn *turn, const rbc_result *result, int64_t rank);
void cli_add_summary(rbc_text *out, const cli_tally *tally, double seconds);
/* Adds nothing unless GLPK was asked. */
void cli_add_opinion(rbc_text *out, const char *before, const rbc_result *result,
                     const char *after);
void cli_add_verdicts(rbc_text *out, const cli_tally *tally);
void cli_note_verdicts(const cli_tally *tally);
/* The whole story of one result: its status, then the tables below. */
rbc_status cli_add_full_report(const cli_turn *turn, const rbc_result *result, rbc_error *err);

/* The bill of materials, the loads, and the balance of each resource in play (report_tables.c). */
rbc_status cli_add_tables(const cli_turn *turn, const rbc_result *result, rbc_error *err);

#endif

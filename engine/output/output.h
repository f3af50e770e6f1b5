/* Answers in each format. A result and its demand are all that it takes to write one. */
#ifndef RBC_ENGINE_OUTPUT_OUTPUT_H
#define RBC_ENGINE_OUTPUT_OUTPUT_H

#include "engine/api/batch.h"
#include "engine/report/print.h"
#include "engine/solve/result.h"

/* Tables (tables.c). Each function adds rows to a report that rbc_answer_table() began. */

typedef enum {
    RBC_ORDER_TABLE,
    RBC_BALANCE_TABLE,
    RBC_TOTAL_TABLE,
    RBC_LOAD_TABLE,
    RBC_SENSITIVITY_TABLE,
    RBC_ANSWER_TABLES
} rbc_answer_table_kind;

rbc_report rbc_answer_table(rbc_answer_table_kind kind, const rbc_catalog *catalog,
                            unsigned extras);
rbc_status rbc_add_order(rbc_report *order, const char *label, const rbc_result *result,
                         unsigned extras, rbc_error *err);
/* Of each resource that is in play. */
rbc_status rbc_add_balances(rbc_report *balances, const char *label, const rbc_demand *demand,
                            const rbc_result *result, rbc_error *err);
void rbc_add_total(rbc_report *totals, const char *label, const rbc_result *result);
void rbc_add_loads(rbc_report *loads, const char *label, const rbc_result *result);

/* For people (bill.c). With `in_full`, the bill has the catalogue's text columns and subtotals. For
 * a model with shifted variables, it has their values. */

rbc_report rbc_bill(const rbc_result *result, bool in_full);
/* With "from", what to keep, add and remove. */
rbc_report rbc_changes_of(const rbc_result *result);
/* The bill, the loads and the balances, as text. */
rbc_status rbc_write_tables(rbc_text *out, const rbc_demand *demand, const rbc_result *result,
                            rbc_error *err);
void rbc_write_and_clear(rbc_text *out, rbc_report table); /* nothing if it has no rows */

/* What each component provides to which, as a graph for rbc_report_print_dot() (flow_graph.c). */
rbc_status rbc_flow_graph(const char *label, const rbc_demand *demand, const rbc_result *result,
                          rbc_report *graph, rbc_error *err);

/* JSON and CSV (rows.c) */

const char *rbc_verdict_name(rbc_verdict verdict);
/* What one unit holds, as "1 database, 2 web", and what all of a component's do, as
 * "3 × (1 database, 2 web); 1 × (5 web)". Names are not escaped. */
void rbc_write_held(rbc_text *out, const rbc_catalog *catalog, const rbc_unit_load *load);
void rbc_write_loads_of(rbc_text *out, const rbc_result *result, int32_t component);
/* To 15 digits, for programs and spreadsheets that take no fractions. */
static inline void rbc_write_decimal(rbc_text *out, double value)
{
    rbc_text_print(out, "%.15g", value);
}

/* The result's cost, or a number of its kind: a decimal if components are divisible. */
void rbc_write_money(rbc_text *out, const rbc_result *result, rbc_number money);
/* As "cpu=8; ram=32". Names are not escaped. */
void rbc_write_amounts(rbc_text *out, const rbc_result *result);
void rbc_write_json(rbc_text *out, const char *name, const rbc_result *result);
void rbc_write_csv_heading(rbc_text *out, unsigned extras);
void rbc_write_csv(rbc_text *out, const char *name, const rbc_result *result, unsigned extras);

/* The figures of --sensitivity (sensitivity.c). A result that has none gives nothing. */

rbc_report rbc_sensitivity_table(const rbc_result *result,
                                 rbc_sensitivity_kind kind); /* for people */
void rbc_add_sensitivity(rbc_report *sheet, const char *label, const rbc_result *result);
/* Members of an object, each after a comma: numbers, or else exact text. */
void rbc_write_sensitivity_json(rbc_text *out, const rbc_result *result, bool is_exact);
bool rbc_sensitivity_is_rounded(const rbc_result *result);

/* Text for people (prose.c) */

void rbc_write_readable(rbc_text *out, rbc_number number);
void rbc_write_cost(rbc_text *out, const rbc_result *result);
void rbc_write_count(rbc_text *out, const rbc_use *use);
/* The share of full speed at which a component's units run, as in "75%". */
void rbc_write_level(rbc_text *out, const rbc_running *running, int64_t count);
/* Why there is no configuration, or what is unproved about the one that there is. */
void rbc_write_remark(rbc_text *out, const rbc_result *result);
void rbc_write_amount(rbc_text *out, const rbc_result *result);
void rbc_write_count_list(rbc_text *out, const rbc_result *result);
void rbc_write_line_heading(rbc_text *out);
void rbc_write_line(rbc_text *out, const char *name, const rbc_result *result);
/* Writes nothing unless GLPK was asked. */
void rbc_write_opinion(rbc_text *out, const char *before, const rbc_result *result,
                       const char *after);
void rbc_write_duration(rbc_text *out, double seconds);
/* The lines that come before a result's tables. */
void rbc_write_status(rbc_text *out, const char *name, const rbc_result *result);

/* Statistics (statistics_text.c). For people they are one line, without its end or what is 0. */

void rbc_write_statistics(rbc_text *out, const rbc_statistics *statistics);
void rbc_write_statistics_json(rbc_text *out, const rbc_statistics *statistics);

/* A given configuration beside the best one, in one of RBC_ROW_FORMATS (comparison.c). */

const char *rbc_validity_name(const rbc_result *given);
void rbc_write_advice(rbc_text *out, const rbc_result *best); /* a line */
void rbc_write_comparison_heading(rbc_text *out);             /* of CSV */
rbc_status rbc_write_comparison(const rbc_turn *turn, rbc_output_format format,
                                const rbc_result *best, rbc_error *err);

/* HTML (page.c) */

/* A section on one result, or on the configuration that was given beside it. */
rbc_status rbc_write_section(rbc_text *out, const char *label, const rbc_demand *demand,
                             const rbc_result *result, rbc_error *err);
/* A section that plots the ranks from `first`, cost against amount, if there are several. */
void rbc_write_tradeoff(rbc_text *out, const char *name, const rbc_result *first);
/* The whole page: an overview of the totals if there are several, and then the sections. */
void rbc_write_page(rbc_text *out, const rbc_report *totals, const rbc_text *sections);

/* Any format (writer.c). Answers become pieces of bytes, which are then joined in order. */

typedef struct {
    rbc_output_format format;
    unsigned extras;
    const rbc_notes *notes; /* hear of what the format has no place for; may be NULL */
    rbc_report tables[RBC_ANSWER_TABLES]; /* what a workbook or a page has gathered */
    rbc_text sections;                    /* of a page */
} rbc_writer;

/* Adds any heading to `out`. Clear the writer even on failure. */
rbc_status rbc_writer_begin(rbc_writer *writer, const rbc_catalog *catalog, rbc_text *out,
                            rbc_error *err);
/* Adds all ranks of an answer to the turn's piece. Several threads may call it at once. */
rbc_status rbc_writer_add(const rbc_writer *writer, const rbc_turn *turn, const rbc_result *result,
                          rbc_error *err);
/* Takes the next piece. What it leaves there can be written at once. */
void rbc_writer_join(rbc_writer *writer, rbc_text *piece);
/* Whether all is written at the end. If such a piece is not to be joined, it must be discarded. */
bool rbc_format_gathers(rbc_output_format format);
void rbc_writer_discard(const rbc_text *piece);
rbc_status rbc_writer_end(const rbc_writer *writer, rbc_text *out, rbc_error *err);
void rbc_writer_clear(rbc_writer *writer);

/* Whether text tells all of an answer, and not just a line for it. */
static inline bool rbc_is_told_in_full(const rbc_turn *turn, const rbc_result *result)
{
    return turn->alone && result->rank == 0;
}

#endif

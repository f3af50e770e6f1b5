/* rbc library info, merge and export: what works on the file as it is. */
#include "engine/api/load.h"
#include "engine/cli/support/result_table.h"
#include "engine/cli/support/workload.h"
#include "engine/library/library.h"

#include <stdlib.h>

static int64_t count_proved(const rbc_record_table *solved)
{
    int64_t proved = 0;
    for (size_t i = 0; i < solved->count; i++)
        proved += solved->records[i]->proved;
    return proved;
}

/* `today` may be NULL. */
static void print_info(const rbc_casebase *base, const rbc_recorder *today, cli_format format)
{
    const cli_column columns[] = {
        {"format", NULL},
        {"cases", NULL},
        {"demands", NULL},
        {"proved", "demands with a proof"},
        {"components", NULL},
        {"resources", NULL},
        {today ? "stale" : NULL, "stale cases and demands"},
        {0},
    };
    cli_table table = {.columns = columns, .sideways = true};
    cli_table_integer(&table, base->format);
    cli_table_integer(&table, (int64_t)base->tables[RBC_CASES].count);
    cli_table_integer(&table, (int64_t)base->tables[RBC_SOLVED].count);
    cli_table_integer(&table, count_proved(&base->tables[RBC_SOLVED]));
    cli_table_integer(&table, base->components.count);
    cli_table_integer(&table, base->resources.count);
    if (today)
        cli_table_integer(&table, (int64_t)rbc_library_stale(base, today->edition));
    cli_table_print(&table, format);
}

static cli_exit info_against_catalog(const cli_arguments *arguments)
{
    rbc_error err;
    rbc_catalog *catalog;
    rbc_recorder today = {0};
    rbc_casebase base = {0};
    rbc_read_options options = cli_read_options(arguments);
    rbc_status status = rbc_input_load(arguments->operands[1], &options, &catalog, &err);
    if (status == RBC_OK)
        status = rbc_recorder_open(&today, catalog, &err);
    if (status == RBC_OK)
        status = rbc_library_read(arguments->operands[0], false, &today, &cli_notes, &base, &err);
    if (status == RBC_OK)
        print_info(&base, &today, cli_chosen_format(arguments));
    rbc_casebase_clear(&base);
    rbc_recorder_close(&today);
    rbc_catalog_free(catalog);
    return cli_report(status, &err);
}

static cli_exit info(const cli_arguments *arguments)
{
    if (arguments->operand_count > 1)
        return info_against_catalog(arguments);
    rbc_error err;
    rbc_casebase base = {0};
    rbc_status status = rbc_casefile_read(arguments->operands[0], false, &base, &err);
    if (status == RBC_OK)
        print_info(&base, NULL, cli_chosen_format(arguments));
    rbc_casebase_clear(&base);
    return cli_report(status, &err);
}

/* Where both have a blob for one edition, gives `base` that of `other`. */
static rbc_status yield_blobs(rbc_casebase *base, const rbc_casebase *other, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (size_t i = 0; i < other->blob_count && status == RBC_OK; i++) {
        const rbc_blob *blob = other->blobs[i];
        if (rbc_casebase_find_blob(base, blob->kind, blob->version, blob->edition))
            status = rbc_casebase_add_blob(base, blob, err);
    }
    return status;
}

/* Trainings cannot be joined, so that of the file with the `most_demands` so far stays. */
static rbc_status absorb_file(rbc_casebase *merged, const char *path, size_t *most_demands,
                              rbc_error *err)
{
    rbc_casebase base = {0};
    rbc_status status = rbc_casefile_read(path, false, &base, err);
    if (status == RBC_OK && !rbc_casebase_related(merged, &base))
        status =
            rbc_fail(err, RBC_ERR_INPUT,
                     "%s: the library belongs to another catalogue than those before it", path);
    if (base.tables[RBC_SOLVED].count >= *most_demands)
        *most_demands = base.tables[RBC_SOLVED].count;
    else if (status == RBC_OK)
        status = yield_blobs(&base, merged, err);
    if (status == RBC_OK)
        status = rbc_casebase_absorb(merged, &base, err);
    rbc_casebase_clear(&base);
    return status;
}

/* An old output is replaced in a transaction and not by renaming, which would strand its journal
 * and any process that has it open. */
static cli_exit merge(const cli_arguments *arguments)
{
    const char *output = cli_text(arguments, "output");
    rbc_error err;
    rbc_casebase merged = {.format = RBC_CASEFILE_FORMAT};
    size_t most_demands = 0;
    rbc_status status = RBC_OK;
    for (int i = 0; i < arguments->operand_count && status == RBC_OK; i++)
        status = absorb_file(&merged, arguments->operands[i], &most_demands, &err);
    if (status == RBC_OK)
        status =
            rbc_casefile_write(output, &merged, &(rbc_casefile_options){.replace = true}, &err);
    if (status == RBC_OK)
        print_info(&merged, NULL, cli_chosen_format(arguments));
    rbc_casebase_clear(&merged);
    return cli_report(status, &err);
}

/* The short form if that reads back as the same double. */
static void add_double(rbc_text *line, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, sizeof text, "%.17g", value);
    rbc_text_add(line, text);
}

typedef enum { GOOD, BAD, COUNTS } mark_column;

/* Such as a~b>c, d|e and a=2|b=1. A case's marks are stored best first. */
static void add_marks(rbc_text *line, const rbc_casebase *base, const rbc_record_entry *marks,
                      int32_t count, mark_column column)
{
    rbc_text cell = {0};
    for (const rbc_record_entry *mark = marks; mark < marks + count; mark++) {
        if ((mark->value == RBC_PLACE_BAD) != (column == BAD))
            continue;
        if (cell.length > 0)
            rbc_text_add(&cell, column != GOOD ? "|" : mark->value == mark[-1].value ? "~" : ">");
        rbc_text_add(&cell, base->components.names[mark->component]);
        if (column == COUNTS)
            rbc_text_print(&cell, "=%lld", (long long)mark->value);
    }
    if (cell.length > 0)
        rbc_text_add_csv(line, rbc_text_string(&cell));
    line->failed |= cell.failed;
    rbc_text_clear(&cell);
}

/* `amounts` is a zero per resource, before and after. */
static void add_amounts(rbc_text *line, const rbc_casebase *base, const rbc_record *record,
                        double *amounts)
{
    for (int32_t k = 0; k < record->quantity_count; k++)
        amounts[record->quantities[k].resource] = record->quantities[k].amount;
    for (int32_t i = 0; i < base->resources.count; i++) {
        rbc_text_add(line, ",");
        if (amounts[i] != 0)
            add_double(line, amounts[i]);
        amounts[i] = 0;
    }
    rbc_text_add(line, "\n");
}

static void add_case(rbc_text *line, const rbc_casebase *base, const rbc_record *record)
{
    rbc_text_add(line, "case,,,");
    if (record->rest_count > 0)
        add_double(line, record->cost);
    rbc_text_add(line, ",");
    add_marks(line, base, record->rest, record->rest_count, COUNTS);
    rbc_text_add(line, ",");
    add_marks(line, base, record->marks, record->entry_count, GOOD);
    rbc_text_add(line, ",");
    add_marks(line, base, record->marks, record->entry_count, BAD);
}

static void add_solved(rbc_text *line, const rbc_casebase *base, const rbc_record *record)
{
    rbc_text_add(line, "demand,");
    rbc_text_add_csv(line, record->name);
    if (record->cost == RBC_NO_CONFIGURATION) {
        rbc_text_add(line, ",infeasible,");
    } else {
        rbc_text_add(line, record->proved ? ",optimal," : ",feasible,");
        add_double(line, record->cost);
    }
    rbc_text_add(line, ",");
    add_marks(line, base, record->marks, record->entry_count, COUNTS);
    rbc_text_add(line, ",,");
}

static void print_rows(const rbc_casebase *base, double *amounts)
{
    rbc_text line = {0};
    rbc_text_add(&line, "kind,name,status,cost,counts,ranking,bad");
    for (int32_t i = 0; i < base->resources.count; i++) {
        rbc_text_add(&line, ",");
        rbc_text_add_csv(&line, base->resources.names[i]);
    }
    rbc_text_add(&line, "\n");
    bool written = cli_write(&line);
    for (int kind = 0; kind < RBC_RECORD_KINDS; kind++) {
        for (size_t i = 0; i < base->tables[kind].count && written; i++) {
            const rbc_record *record = base->tables[kind].records[i];
            (kind == RBC_CASES ? add_case : add_solved)(&line, base, record);
            add_amounts(&line, base, record, amounts);
            written = cli_write(&line);
        }
    }
    rbc_text_clear(&line);
}

static cli_exit export(const cli_arguments *arguments)
{
    if (cli_chosen_format(arguments) == CLI_AS_JSON)
        cli_note("%s will hold CSV, which is all that export writes",
                 cli_text(arguments, "output"));
    rbc_error err;
    rbc_casebase base = {0};
    rbc_status status = rbc_casefile_read(arguments->operands[0], false, &base, &err);
    double *amounts = calloc(base.resources.count + 1, sizeof *amounts);
    if (status == RBC_OK && !amounts)
        status = rbc_no_memory(&err);
    if (status == RBC_OK)
        print_rows(&base, amounts);
    free(amounts);
    rbc_casebase_clear(&base);
    return cli_report(status, &err);
}

const cli_command cli_library_info = {
    .name = "library info",
    .operands = "FILE [INPUT]",
    .summary = "check a library and count what it holds",
    .details = "With a catalogue, it also counts what was learnt on other editions of it.\n",
    .groups = RBC_GROUP_FORMAT | RBC_GROUP_READING,
    .run = info,
};

static const rbc_option merge_options[] = {
    {"output", RBC_OPTION_OUTPUT, "FILE", "the library to write; an old one is replaced",
     .required = true},
    {0},
};

const cli_command cli_library_merge = {
    .name = "library merge",
    .operands = "FILE...",
    .summary = "join libraries of one catalogue",
    .details =
        "Of two records for one demand the better is kept. If they come from different editions\n"
        "of the catalogue, the later file's is. Training comes from the file with the most "
        "demands.\n",
    .options = merge_options,
    .groups = RBC_GROUP_FORMAT,
    .run = merge,
};

const cli_command cli_library_export = {
    .name = "library export",
    .operands = "FILE",
    .summary = "write a library's cases and demands as CSV",
    .groups = RBC_GROUP_OUTPUT,
    .run = export,
};

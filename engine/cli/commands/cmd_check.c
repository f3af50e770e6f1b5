/* rbc check */
#include "engine/cli/support/report.h"
#include "engine/cli/support/result_table.h"

#include <stdlib.h>

struct checking {
    rbc_output_format format;
    int64_t *counts;
};

/* The given configuration beside the best one. */
struct comparison {
    const char *name;
    const rbc_result *given, *best;
    bool valid, has_saving;
    rbc_number saving;
};

static const cli_column json_columns[] = {{"name", NULL},
                                          {"valid", NULL},
                                          {"cost", NULL},
                                          {"faults", NULL},
                                          {"saving", NULL},
                                          {"best", NULL},
                                          {0}};
static const cli_column csv_columns[] = {
    {"name", NULL},      {"valid", NULL},  {"cost", NULL},   {"best_status", NULL},
    {"best_cost", NULL}, {"saving", NULL}, {"faults", NULL}, {0}};

static void add_json_cells(cli_table *row, const struct comparison *comparison)
{
    rbc_text faults = {0}, best = {0};
    rbc_text_add(&faults, "[");
    for (size_t k = 0; k < comparison->given->fault_count; k++) {
        rbc_text_add(&faults, k > 0 ? "," : "");
        rbc_text_add_json(&faults, comparison->given->faults[k]);
    }
    rbc_text_add(&faults, "]");
    cli_add_json(&best, comparison->name, comparison->best, 0);
    cli_table_literal(row, rbc_text_string(&faults));
    cli_table_exact(row, comparison->has_saving, comparison->saving);
    cli_table_literal(row, rbc_text_string(&best));
    row->cells.failed |= faults.failed || best.failed;
    rbc_text_clear(&faults);
    rbc_text_clear(&best);
}

static void add_csv_cells(cli_table *row, const struct comparison *comparison)
{
    rbc_text faults = {0};
    for (size_t k = 0; k < comparison->given->fault_count; k++) {
        rbc_text_add(&faults, k > 0 ? "; " : "");
        rbc_text_add_printable(&faults, comparison->given->faults[k]);
    }
    cli_table_text(row, rbc_outcome_name(comparison->best->outcome));
    cli_table_exact(row, comparison->best->has_cost, comparison->best->cost);
    cli_table_exact(row, comparison->has_saving, comparison->saving);
    cli_table_text(row, rbc_text_string(&faults));
    row->cells.failed |= faults.failed;
    rbc_text_clear(&faults);
}

static void add_row(rbc_text *out, const struct comparison *comparison, rbc_output_format format)
{
    cli_table row = {.columns = format == RBC_FORMAT_CSV ? csv_columns : json_columns,
                     .continues = true};
    cli_table_text(&row, comparison->name);
    cli_table_literal(&row, comparison->valid ? "true" : "false");
    cli_table_exact(&row, true, comparison->given->cost);
    if (format == RBC_FORMAT_CSV)
        add_csv_cells(&row, comparison);
    else
        add_json_cells(&row, comparison);
    cli_table_render(&row, format, out);
}

static void add_advice(rbc_text *out, const struct comparison *comparison)
{
    const rbc_result *best = comparison->best;
    bool proved = best->outcome == RBC_OPTIMAL;
    rbc_wide saved = comparison->saving.numerator;
    if (best->outcome == RBC_INFEASIBLE) {
        rbc_text_add(out, "No configuration is valid: ");
        rbc_text_add_printable(out, best->reason ? best->reason : "none exists");
    } else if (comparison->valid && (!comparison->has_saving || saved <= 0)) {
        rbc_text_add(out, proved ? "It is optimal" : "No cheaper one was found within the limits");
    } else if (!comparison->has_saving) {
        rbc_text_add(out, "No valid one was found within the limits");
    } else {
        rbc_text_add(out, proved ? "The optimum costs " : "The best that was found costs ");
        cli_add_number(out, best->cost);
        if (saved != 0) {
            rbc_text_add(out, saved > 0 ? ", which saves " : ", which is ");
            cli_add_number(out, (rbc_number){rbc_wide_abs(saved), comparison->saving.denominator});
            rbc_text_add(out, saved > 0 ? "" : " more");
        }
        rbc_text_add(out, ": ");
        cli_add_count_list(out, best);
    }
    cli_add_opinion(out, " [", best, "]");
    rbc_text_add(out, "\n");
}

static rbc_status add_text(const cli_turn *turn, const struct comparison *comparison,
                           rbc_error *err)
{
    rbc_text *out = turn->out;
    const rbc_result *given = comparison->given;
    rbc_text_add_printable(out, comparison->name);
    rbc_text_add(out, comparison->valid ? ": valid, cost " : ": not valid, cost ");
    cli_add_number(out, given->cost);
    rbc_text_add(out, "\n");
    for (size_t k = 0; k < given->fault_count; k++) {
        rbc_text_add(out, "  - ");
        rbc_text_add_printable(out, given->faults[k]);
        rbc_text_add(out, "\n");
    }
    rbc_status status = turn->alone ? cli_add_tables(turn, given, err) : RBC_OK;
    rbc_text_add(out, turn->alone ? "\n" : "  ");
    add_advice(out, comparison);
    return status;
}

static rbc_status report(const struct checking *checking, const cli_turn *turn,
                         const rbc_result *given, const rbc_result *best, rbc_error *err)
{
    struct comparison comparison = {.name = turn->demand->name,
                                    .given = given,
                                    .best = best,
                                    .valid = given->outcome == RBC_FEASIBLE};
    comparison.has_saving =
        best->has_cost &&
        rbc_number_add(given->cost, (rbc_number){-best->cost.numerator, best->cost.denominator},
                       &comparison.saving);
    if (comparison.valid && comparison.saving.numerator < 0)
        comparison.saving = rbc_number_whole(0); /* the search ended short of the given one */
    if (comparison.valid && (best->outcome == RBC_INFEASIBLE ||
                             (best->has_bound && rbc_number_compare(given->cost, best->bound) < 0)))
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "the given configuration disproves the search; this is a bug in rbc");
    /* The check itself is settled, however far the search for the best one came. */
    cli_exit code = cli_worse(turn->tally->code, comparison.valid ? CLI_SUCCESS : CLI_INFEASIBLE);
    cli_tally_add(turn->tally, best);
    if (best->verdict != RBC_VERDICT_REFUTES)
        turn->tally->code = code;

    if (checking->format == RBC_FORMAT_TEXT)
        return add_text(turn, &comparison, err);
    add_row(turn->out, &comparison, checking->format);
    return RBC_OK;
}

static rbc_status answer(void *context, const cli_turn *turn, rbc_error *err)
{
    const struct checking *checking = context;
    rbc_result *given = NULL, *best = NULL;
    rbc_status status = rbc_check(turn->solver, turn->demand, checking->counts, &given, err);
    if (status == RBC_OK)
        status = rbc_solve(turn->solver, turn->demand, &best, err);
    if (status == RBC_OK)
        status = report(checking, turn, given, best, err);
    rbc_result_free(given);
    rbc_result_free(best);
    return status;
}

static cli_exit read_counts(const cli_arguments *arguments, const rbc_catalog *catalog,
                            int64_t *counts)
{
    rbc_options bound;
    rbc_options_init(&bound, NULL, RBC_GROUP_CHECK, catalog);
    rbc_error err;
    cli_exit code = cli_report(rbc_options_copy(&bound, &arguments->options, &err), &err);
    for (size_t i = 0; i < bound.have.count && code == CLI_SUCCESS; i++) {
        rbc_edit edit = bound.have.items[i];
        if (counts[edit.component] > 0)
            code =
                cli_error("--have: '%s' is given twice", catalog->component_names[edit.component]);
        counts[edit.component] = (int64_t)edit.value.numerator;
    }
    rbc_options_clear(&bound);
    return code;
}

static cli_exit check_all(cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    if (cli_workload_ask_nothing(workload) != CLI_SUCCESS)
        return CLI_BAD_INPUT;
    struct checking checking = {
        .format = arguments->format,
        .counts = calloc(workload->catalog->model.components + 1, sizeof *checking.counts)};
    if (!checking.counts)
        return cli_error("out of memory");
    rbc_text heading = {0};
    if (checking.format == RBC_FORMAT_CSV)
        cli_table_render(&(cli_table){.columns = csv_columns}, RBC_FORMAT_CSV, &heading);
    cli_batch batch = {.workload = workload,
                       .heading = rbc_text_string(&heading),
                       .answer = answer,
                       .context = &checking};
    cli_tally tally = {0};
    cli_exit code = heading.failed ? cli_error("out of memory")
                                   : read_counts(arguments, workload->catalog, checking.counts);
    if (code == CLI_SUCCESS)
        code = cli_batch_run(&batch, &tally);
    if (code != CLI_BAD_INPUT && rbc_options_given(&arguments->options, "verify"))
        cli_note_verdicts(&tally);
    rbc_text_clear(&heading);
    free(checking.counts);
    return code;
}

static cli_exit run(const cli_arguments *arguments)
{
    return cli_with_workload(arguments, check_all);
}

const cli_command cli_check = {
    .name = "check",
    .operands = "INPUT [DEMANDS]",
    .summary = "say whether a configuration is valid, and how far it is from the best",
    .details = "Give --have once for each component. Every shortage and broken rule is listed.\n"
               "With no demand, it checks that the components provide what they consume.\n",
    .formats = RBC_ROW_FORMATS,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_CHECK | RBC_GROUP_NEED | RBC_GROUP_SEARCH |
              RBC_GROUP_WHAT_IF | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_SHEETS |
              RBC_GROUP_READING | RBC_GROUP_THREADS,
    .run = run,
};

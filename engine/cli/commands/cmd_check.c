/* rbc check */
#include "engine/cli/support/report.h"

#include <stdlib.h>

struct checking {
    cli_format format;
    int64_t *counts;
};

/* The given configuration beside the best one. */
struct comparison {
    const char *name;
    const rbc_result *given, *best;
    bool valid, has_saving;
    rbc_number saving;
};

static void add_json_field(rbc_text *out, const char *key, bool present, rbc_number number)
{
    rbc_text_print(out, ",\"%s\":", key);
    if (present)
        cli_add_json_number(out, number);
    else
        rbc_text_add(out, "null");
}

static void add_json(rbc_text *out, const struct comparison *comparison)
{
    const rbc_result *given = comparison->given;
    rbc_text_add(out, "{\"name\":");
    rbc_text_add_json(out, comparison->name);
    rbc_text_print(out, ",\"valid\":%s", comparison->valid ? "true" : "false");
    add_json_field(out, "cost", true, given->cost);
    rbc_text_add(out, ",\"faults\":[");
    for (size_t k = 0; k < given->fault_count; k++) {
        rbc_text_add(out, k > 0 ? "," : "");
        rbc_text_add_json(out, given->faults[k]);
    }
    rbc_text_add(out, "]");
    add_json_field(out, "saving", comparison->has_saving, comparison->saving);
    rbc_text_add(out, ",\"best\":");
    cli_add_json(out, comparison->name, comparison->best, 0);
    out->length -= !out->failed; /* its line end */
    rbc_text_add(out, "}\n");
}

static void join_faults(rbc_text *out, const rbc_result *given)
{
    for (size_t k = 0; k < given->fault_count; k++) {
        rbc_text_add(out, k > 0 ? "; " : "");
        rbc_text_add_printable(out, given->faults[k]);
    }
}

static void add_csv(rbc_text *out, const struct comparison *comparison)
{
    const rbc_result *best = comparison->best;
    rbc_text_add_csv(out, comparison->name);
    rbc_text_add(out, comparison->valid ? ",true" : ",false");
    cli_add_csv_number(out, true, comparison->given->cost);
    rbc_text_print(out, ",%s", cli_outcome_name(best->outcome));
    cli_add_csv_number(out, best->has_cost, best->cost);
    cli_add_csv_number(out, comparison->has_saving, comparison->saving);
    rbc_text faults = {0};
    join_faults(&faults, comparison->given);
    rbc_text_add(out, ",");
    rbc_text_add_csv(out, rbc_text_string(&faults));
    rbc_text_add(out, "\n");
    out->failed |= faults.failed;
    rbc_text_free(&faults);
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
    if (best->verdict != RBC_VERDICT_NONE)
        rbc_text_print(out, " [GLPK: %s]", cli_verdict_name(best->verdict));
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

    if (checking->format == CLI_AS_TEXT)
        return add_text(turn, &comparison, err);
    (checking->format == CLI_AS_CSV ? add_csv : add_json)(turn->out, &comparison);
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
    for (int i = 0; i < arguments->setting_count; i++) {
        rbc_edit edit;
        rbc_error err;
        if (strcmp(arguments->settings[i].option->name, "have") != 0)
            continue;
        if (rbc_parse_count_edit(catalog, arguments->settings[i].value, &edit, &err) != RBC_OK)
            return cli_error("--have: %s", err.message);
        if (counts[edit.component] > 0)
            return cli_error("--have: '%s' is given twice",
                             catalog->component_names[edit.component]);
        counts[edit.component] = (int64_t)edit.value.numerator;
    }
    return CLI_SUCCESS;
}

static cli_exit check_all(const cli_arguments *arguments, cli_workload *workload)
{
    struct checking checking = {
        .format = cli_chosen_format(arguments),
        .counts = calloc(workload->catalog->model.components + 1, sizeof *checking.counts)};
    if (!checking.counts)
        return cli_error("out of memory");
    cli_batch batch = {
        .arguments = arguments, .workload = workload, .answer = answer, .context = &checking};
    if (checking.format == CLI_AS_CSV)
        batch.heading = "name,valid,cost,best_status,best_cost,saving,faults\n";
    cli_tally tally;
    cli_exit code = read_counts(arguments, workload->catalog, checking.counts);
    if (code == CLI_SUCCESS)
        code = cli_batch_run(&batch, &tally);
    if (code != CLI_BAD_INPUT && cli_given(arguments, "verify"))
        cli_note_verdicts(&tally);
    free(checking.counts);
    return code;
}

static cli_exit run(const cli_arguments *arguments)
{
    cli_workload workload;
    cli_exit code = cli_workload_open(arguments, &workload);
    if (code == CLI_SUCCESS)
        code = check_all(arguments, &workload);
    cli_workload_close(&workload);
    return code;
}

static const rbc_option options[] = {
    {"have", RBC_OPTION_TEXT, "NAME=N", .help = "the count of a component; all others are 0",
     .required = true},
    {0},
};

const cli_command cli_check = {
    .name = "check",
    .operands = "INPUT [DEMANDS]",
    .summary = "say whether a configuration is valid, and how far it is from the best",
    .details = "Give --have once for each component. Every shortage and broken rule is listed.\n"
               "With no demand, it checks that the components provide what they consume.\n",
    .options = options,
    .groups = RBC_GROUP_NEED | RBC_GROUP_SEARCH | RBC_GROUP_WHAT_IF | RBC_GROUP_FORMAT |
              RBC_GROUP_OUTPUT | RBC_GROUP_READING | RBC_GROUP_THREADS,
    .run = run,
};

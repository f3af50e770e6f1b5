/* rbc solve */
#include "engine/cli/support/flow_graph.h"
#include "engine/cli/support/order.h"
#include "engine/cli/support/trace.h"

#include "engine/report/statistics_text.h"
#include "rbc/io/xlsx/workbook_writer.h"

struct solving {
    rbc_output_format format;
    cli_extras extras;
    cli_trace *trace;  /* or NULL */
    bool told_in_full; /* the only demand got a full report, which needs no summary */
};

static rbc_status add_order_or_graph(const struct solving *solving, const cli_turn *turn,
                                     const rbc_result *result, int64_t rank, rbc_error *err)
{
    rbc_output_format format = solving->format;
    rbc_text label = {0};
    rbc_text_add(&label, turn->demand->name);
    if (rank > 0)
        rbc_text_print(&label, " #%lld", (long long)rank);
    const char *name = rbc_text_string(&label);
    if (format != RBC_FORMAT_DOT && result->outcome != RBC_OPTIMAL && !result->reason)
        cli_note("%s is %s, not optimal", name, rbc_outcome_name(result->outcome));
    rbc_status status;
    if (label.failed)
        status = rbc_no_memory(err);
    else if (format == RBC_FORMAT_ORDER)
        status = cli_add_order(turn, name, result, solving->extras, err);
    else if (format == RBC_FORMAT_DOT)
        status = cli_add_flow_graph(turn, name, result, err);
    else
        status = cli_add_workbook_rows(turn, name, result, solving->extras, err);
    rbc_text_clear(&label);
    return status;
}

static rbc_status add_result(const struct solving *solving, const cli_turn *turn,
                             const rbc_result *result, int64_t rank, rbc_error *err)
{
    const char *name = turn->demand->name;
    rbc_status status = RBC_OK;
    if (solving->format == RBC_FORMAT_JSON) {
        cli_add_json(turn->out, name, result, rank);
        rbc_text_add(turn->out, "\n");
    } else if (solving->format == RBC_FORMAT_CSV) {
        cli_add_csv(turn->out, name, result, rank, solving->extras);
    } else if (solving->format == RBC_FORMAT_TEXT) {
        cli_add_line(turn, result, rank);
    } else {
        status = add_order_or_graph(solving, turn, result, rank, err);
    }
    bool shows_reason = solving->format == RBC_FORMAT_JSON || solving->format == RBC_FORMAT_TEXT;
    if (result->reason && !shows_reason)
        cli_note("%s is %s: %s", name,
                 result->outcome == RBC_INFEASIBLE ? "infeasible" : "unproved", result->reason);
    if (result->cut_short)
        cli_note("%s: a limit ended the list at rank %lld; there may be more", name,
                 (long long)rank);
    return status;
}

/* Where the format has no place for them, they are a note. */
static void add_statistics(rbc_output_format format, const cli_turn *turn,
                           const rbc_statistics *statistics)
{
    rbc_text line = {0};
    rbc_text_add_statistics(&line, statistics);
    if (format == RBC_FORMAT_TEXT)
        rbc_text_print(turn->out, "  stats: %s\n", rbc_text_string(&line));
    else
        cli_note("%s: %s", turn->demand->name, rbc_text_string(&line));
    rbc_text_clear(&line);
}

static rbc_status answer(void *context, const cli_turn *turn, rbc_error *err)
{
    struct solving *solving = context;
    rbc_result *first;
    if (solving->trace && !turn->first)
        return rbc_fail(err, RBC_ERR_INPUT, "--trace takes one demand, and there are more");
    rbc_status status =
        solving->trace ? cli_trace_solve(solving->trace, turn->solver, turn->demand, &first, err)
                       : rbc_solve(turn->solver, turn->demand, &first, err);
    if (status != RBC_OK)
        return status;
    cli_tally_add(turn->tally, first);
    const rbc_statistics *statistics = first->statistics;
    bool ranked = solving->extras.rank && first->has_cost;
    if (solving->format == RBC_FORMAT_TEXT && turn->alone && !ranked) {
        solving->told_in_full = true;
        status = cli_add_full_report(turn, first, err);
    } else {
        if (solving->format == RBC_FORMAT_TEXT && turn->first)
            cli_add_line_heading(turn->out);
        int64_t rank = 0;
        for (const rbc_result *result = first; result && status == RBC_OK; result = result->next)
            status = add_result(solving, turn, result, rank += ranked, err);
    }
    if (statistics && solving->format != RBC_FORMAT_JSON)
        add_statistics(solving->format, turn, statistics);
    rbc_result_free(first);
    return status;
}

static void summarize(const struct solving *solving, const cli_tally *tally, int64_t began)
{
    rbc_text text = {0};
    if (solving->format == RBC_FORMAT_TEXT) {
        rbc_text_add(&text, tally->demands > 0 ? "\n" : "");
        cli_add_summary(&text, tally, (double)(rbc_now() - began) / 1e9);
        if (solving->extras.glpk) {
            cli_add_verdicts(&text, tally);
            rbc_text_add(&text, "\n");
        }
        cli_write(&text);
    } else if (solving->extras.glpk) {
        cli_note_verdicts(tally);
    }
    rbc_text_clear(&text);
}

static cli_exit open_trace(const cli_arguments *arguments, cli_trace **trace)
{
    if (!rbc_options_given(&arguments->options, "trace"))
        return CLI_SUCCESS;
    int method = arguments->options.method;
    if (method != RBC_METHOD_CBLR && method != RBC_METHOD_GUIDED)
        return cli_error("--trace needs --method cblr or guided");
    if (rbc_options_given(&arguments->options, "top") ||
        rbc_options_given(&arguments->options, "maximize"))
        return cli_error("--trace cannot be used with --top or --maximize");
    if (rbc_options_given(&arguments->options, "items"))
        return cli_error("--trace cannot be used with --items");
    return cli_trace_open(arguments->options.trace, trace);
}

static cli_exit check_format(const cli_arguments *arguments, const rbc_catalog *catalog)
{
    rbc_output_format format = arguments->format;
    if (format > RBC_FORMAT_JSON && catalog->origin)
        return cli_error("this model's variables are no counts at a price, so it has no order or "
                         "graph; use --format csv or json");
    return CLI_SUCCESS;
}

static cli_exit solve_all(const cli_arguments *arguments, cli_workload *workload,
                          rbc_library *library)
{
    struct solving solving = {
        .format = arguments->format,
        .extras = {.rank = rbc_options_given(&arguments->options, "top"),
                   .amount = rbc_options_given(&arguments->options, "maximize"),
                   .glpk = rbc_options_given(&arguments->options, "verify"),
                   .running = rbc_options_given(&arguments->options, "idle"),
                   .loads = workload->catalog->items != NULL}};
    rbc_text heading = {0}, cells = {0};
    if (solving.format == RBC_FORMAT_CSV)
        cli_add_csv_heading(&heading, solving.extras);
    else if (solving.format == RBC_FORMAT_ORDER)
        cli_add_order_heading(&heading, workload->catalog, solving.extras);
    else if (solving.format == RBC_FORMAT_WORKBOOK)
        cli_add_workbook_headings(&cells, workload->catalog, solving.extras);
    cli_batch batch = {.workload = workload,
                       .heading = rbc_text_string(&heading),
                       .gathered = solving.format == RBC_FORMAT_WORKBOOK ? &cells : NULL,
                       .library = library,
                       .answer = answer,
                       .context = &solving};
    cli_tally tally = {0};
    int64_t began = rbc_now();
    cli_exit code =
        heading.failed ? cli_error("out of memory") : open_trace(arguments, &solving.trace);
    if (code == CLI_SUCCESS)
        code = cli_batch_run(&batch, &tally);
    code = cli_worse(code, cli_trace_close(solving.trace, code != CLI_BAD_INPUT));
    if (code != CLI_BAD_INPUT && batch.gathered)
        code = cli_worse(code, cli_write_workbook(&cells, solving.extras));
    if (code != CLI_BAD_INPUT && !solving.told_in_full)
        summarize(&solving, &tally, began);
    rbc_text_clear(&heading);
    rbc_text_clear(&cells);
    return code;
}

static cli_exit solve_with_library(const cli_arguments *arguments, cli_workload *workload)
{
    const char *path = arguments->options.library;
    bool learn = rbc_options_given(&arguments->options, "learn");
    if (!path)
        return learn ? cli_error("--learn needs --library FILE")
                     : solve_all(arguments, workload, NULL);
    if (learn && (rbc_options_given(&arguments->options, "top") ||
                  rbc_options_given(&arguments->options, "maximize")))
        return cli_error("--learn cannot be used with --top or --maximize");
    rbc_error err;
    rbc_library *library;
    rbc_status status = cli_open_library(workload, &library, &err);
    if (status != RBC_OK)
        return cli_report(status, &err);
    cli_exit code = solve_all(arguments, workload, library);
    code = cli_worse(code,
                     cli_report(rbc_library_save_with(library, &arguments->options, &err), &err));
    rbc_library_free(library);
    return code;
}

static cli_exit solve(cli_workload *workload)
{
    const cli_arguments *arguments = workload->arguments;
    /* With these, even a demand for nothing is a question. */
    bool asks = rbc_options_given(&arguments->options, "maximize") ||
                rbc_options_given(&arguments->options, "min");
    cli_exit code =
        asks ? cli_workload_ask_nothing(workload) : cli_workload_require_demands(workload);
    if (code == CLI_SUCCESS)
        code = check_format(arguments, workload->catalog);
    return code == CLI_SUCCESS ? solve_with_library(arguments, workload) : code;
}

static cli_exit run(const cli_arguments *arguments)
{
    return cli_with_workload(arguments, solve);
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", .help = "take advice from this case library",
     RBC_FIELD(library)},
    {"learn", RBC_OPTION_SWITCH, .help = "also add each answer to it, and create it if need be",
     RBC_FIELD(learn)},
    {"trace", RBC_OPTION_OUTPUT, "FILE.dot|.jsonl",
     .help = "write the tree of cblr or guided for one demand", RBC_FIELD(trace)},
    {"format", RBC_OPTION_CHOICE, "text|csv|json|order|dot",
     .help = "how to print results; FILE.xlsx gets the order as a workbook", .initial = "text",
     RBC_FIELD(format)},
    {0},
};

const cli_command cli_solve = {
    .name = "solve",
    .operands = "INPUT [DEMANDS]",
    .summary = "find the cheapest configuration for each demand",
    .details = "INPUT is a catalogue in CSV or XLSX, a JSON instance file, or an MPS or LP model.\n"
               "DEMANDS has a row for each demand; '-' answers standard input row by row.\n"
               "Options that name a resource or a component may be given several times.\n",
    .options = options,
    .groups = RBC_GROUP_ITEMS | RBC_GROUP_NEED | RBC_GROUP_SEARCH | RBC_GROUP_WHAT_IF |
              RBC_GROUP_QUESTION | RBC_GROUP_OUTPUT | RBC_GROUP_SHEETS | RBC_GROUP_READING |
              RBC_GROUP_THREADS,
    .formats = RBC_ALL_FORMATS,
    .run = run,
};

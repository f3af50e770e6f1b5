/* Results reach a file whole or not at all. */
#include "engine/cli/support/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static rbc_output output, plot;
static bool is_terminal;
static atomic_int output_errno; /* of the first failure */

static const char *main_output(const cli_arguments *arguments)
{
    const char *path = arguments->options.output;
    return path && arguments->command->groups & RBC_GROUP_OUTPUT ? path : "-";
}

/* Of the other outputs, it looks at those before option `end`. */
static cli_exit check_output(const cli_arguments *arguments, const char *path, size_t end)
{
    rbc_error err;
    rbc_status status =
        rbc_output_spare_inputs(path, arguments->operands, arguments->operand_count, &err);
    const rbc_options *options = &arguments->options;
    for (size_t k = 0; k < options->given_count && status == RBC_OK; k++) {
        const rbc_option *row = options->given[k].row;
        const char *other = options->given[k].text;
        if (row->type == RBC_OPTION_INPUT)
            status = rbc_output_spare_inputs(path, &other, 1, &err);
        else if (row->type == RBC_OPTION_OUTPUT && k < end && rbc_outputs_collide(path, other))
            status = rbc_fail(&err, RBC_ERR_INPUT, "%s: --%s and another output name the same file",
                              other, row->name);
    }
    return cli_report(status, &err);
}

static cli_exit check_outputs(const cli_arguments *arguments)
{
    const rbc_options *options = &arguments->options;
    cli_exit code = CLI_SUCCESS;
    if (strcmp(main_output(arguments), "-") == 0)
        code = check_output(arguments, "-", options->given_count);
    for (size_t k = 0; k < options->given_count && code == CLI_SUCCESS; k++)
        if (options->given[k].row->type == RBC_OPTION_OUTPUT)
            code = check_output(arguments, options->given[k].text, k);
    return code;
}

static cli_file kind_of(const rbc_output *file)
{
    return file == &plot ? CLI_PLOT : CLI_RESULTS;
}

static cli_exit open_file(const char *path, rbc_output *file)
{
    rbc_error err;
    rbc_status status = rbc_output_open(file, path, &err);
    cli_set_unfinished(kind_of(file), file->temporary);
    return cli_report(status, &err);
}

/* An interrupted run is incomplete: it may make a new file, but not replace an old one. */
static rbc_status keep_after_interrupt(rbc_output *file, rbc_error *err)
{
    if (cli_is_terminated())
        return RBC_OK;
    if (!file->temporary || access(file->target, F_OK) != 0)
        return rbc_output_commit(file, err);
    rbc_status status = rbc_output_flush(file, err);
    if (status == RBC_OK) {
        cli_note("%s is unchanged; the results so far are in %s", file->path, file->temporary);
        cli_set_unfinished(kind_of(file), NULL);
        free(file->temporary);
        file->temporary = NULL;
    }
    return status;
}

static cli_exit close_file(rbc_output *file, bool keep)
{
    rbc_error err;
    rbc_status status = RBC_OK;
    if (keep && file->stream)
        status = cli_interrupted(NULL) ? keep_after_interrupt(file, &err)
                                       : rbc_output_commit(file, &err);
    rbc_output_discard(file);
    return cli_report(status, &err);
}

FILE *cli_plot(void)
{
    return plot.stream;
}

static bool remember_failure(int failure)
{
    int none = 0;
    atomic_compare_exchange_strong(&output_errno, &none, failure);
    return atomic_load(&output_errno) == 0;
}

/* CSV keeps a name's control characters for programs to read back, but a terminal would obey them.
 */
static void make_printable(rbc_text *text)
{
    rbc_text shown = {0};
    if (*rbc_text_string(text) == '\0')
        return;
    char *line = text->bytes;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        rbc_text_add_printable(&shown, line);
        rbc_text_add(&shown, "\n");
    }
    rbc_text_add_printable(&shown, line);
    rbc_text_clear(text);
    *text = shown;
}

bool cli_write(rbc_text *text)
{
    cli_clear_progress();
    if (is_terminal)
        make_printable(text);
    size_t length = text->length;
    text->length = 0;
    if (text->failed)
        return remember_failure(ENOMEM);
    bool written = length == 0 || fwrite(text->bytes, 1, length, output.stream) == length;
    return remember_failure(written ? 0 : errno);
}

bool cli_flush(void)
{
    return remember_failure(!output.stream || fflush(output.stream) == 0 ? 0 : errno);
}

static bool is_complete;

void cli_keep_output(void)
{
    is_complete = true;
}

cli_exit cli_conclude(const cli_arguments *arguments, rbc_status status, rbc_report *report,
                      const rbc_error *err)
{
    if (status == RBC_STOPPED)
        cli_note("%s", err->message);
    if (status != RBC_OK)
        return status == RBC_STOPPED ? CLI_BAD_INPUT : cli_report(status, err);
    rbc_error cause;
    rbc_text text = {0};
    status = rbc_report_print(report, arguments->format, &text, &cause);
    if (status == RBC_OK)
        cli_write(&text);
    rbc_text_clear(&text);
    rbc_report_free(report);
    return cli_report(status, &cause);
}

/* Where the reader of a pipe has left, the run ends without a word, as other programs' do. */
static cli_exit report_failed_write(int cause)
{
    if (cause == EPIPE && !output.path) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    return cli_error("%s: cannot write: %s", output.path ? output.path : "standard output",
                     strerror(cause));
}

cli_exit cli_run(const cli_arguments *arguments, cli_exit (*run)(const cli_arguments *arguments))
{
    cli_exit code = check_outputs(arguments);
    if (code == CLI_SUCCESS)
        code = open_file(main_output(arguments), &output);
    if (code != CLI_SUCCESS)
        return code;
    is_terminal = isatty(fileno(output.stream));
    cli_catch_signals();
    if (arguments->options.plot)
        code = open_file(arguments->options.plot, &plot);
    if (code == CLI_SUCCESS)
        code = run(arguments);
    cli_clear_progress();
    bool is_written = cli_flush(), keep = is_written && (code != CLI_BAD_INPUT || is_complete);
    cli_exit plot_code = close_file(&plot, keep);
    if (!is_written)
        code = cli_worse(code, report_failed_write(atomic_load(&output_errno)));
    code = cli_worse(cli_worse(code, plot_code), close_file(&output, keep));
    cli_end_if_terminated();
    return cli_interrupted(NULL) ? CLI_INTERRUPTED : code;
}

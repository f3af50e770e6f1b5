/* Results reach a file whole or not at all. */
#include "engine/cli/support/cli.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static cli_file output;
static char unfinished[PATH_MAX]; /* its temporary name, which outlasts it for a signal handler */
static bool is_terminal;
static atomic_int output_errno; /* of the first failure */

bool cli_ends_in(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}

static const char *main_output(const cli_arguments *arguments)
{
    bool redirected =
        arguments->command->groups & RBC_GROUP_OUTPUT && cli_given(arguments, "output");
    return redirected ? cli_text(arguments, "output") : "-";
}

static rbc_status spare_inputs(const cli_arguments *arguments, const char *path, rbc_error *err)
{
    rbc_status status =
        rbc_output_spare_inputs(path, arguments->operands, arguments->operand_count, err);
    const rbc_options *options = &arguments->options;
    for (int i = 0; i < options->count && status == RBC_OK; i++)
        if (options->rows[i]->type == RBC_OPTION_INPUT)
            status = rbc_output_spare_inputs(path, &options->values[i], 1, err);
    return status;
}

static cli_exit check_outputs(const cli_arguments *arguments)
{
    const char *paths[RBC_MOST_OPTIONS + 1] = {main_output(arguments)};
    const char *names[RBC_MOST_OPTIONS + 1] = {"output"};
    int count = 1;
    const rbc_option *option;
    for (size_t place = 0; (option = cli_option_at(arguments->command, place)); place++) {
        bool is_main = option->groups & RBC_GROUP_OUTPUT;
        if (option->type == RBC_OPTION_OUTPUT && !is_main && cli_given(arguments, option->name)) {
            names[count] = option->name;
            paths[count++] = cli_text(arguments, option->name);
        }
    }
    rbc_error err;
    for (int i = 0; i < count; i++) {
        if (spare_inputs(arguments, paths[i], &err) != RBC_OK)
            return cli_error("%s", err.message);
        for (int k = 0; k < i; k++)
            if (rbc_outputs_collide(paths[i], paths[k]))
                return cli_error("%s: --%s and %s%s name the same file", paths[i], names[i],
                                 strcmp(paths[k], "-") == 0 ? "standard " : "--", names[k]);
    }
    return CLI_SUCCESS;
}

cli_exit cli_file_open(const char *path, cli_file *file)
{
    rbc_error err;
    return cli_report(rbc_output_open(file, path, NULL, 0, &err), &err);
}

cli_exit cli_file_close(cli_file *file, bool keep)
{
    rbc_error err;
    rbc_status status = keep && file->stream ? rbc_output_commit(file, &err) : RBC_OK;
    rbc_output_discard(file);
    return cli_report(status, &err);
}

FILE *cli_output(void)
{
    return output.stream;
}

void cli_discard_output(void)
{
    rbc_output_discard(&output);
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

/* An interrupted run is incomplete: it may make a new file, but not replace an old one. */
static bool may_keep_after_interrupt(void)
{
    if (!output.temporary || access(output.target, F_OK) != 0)
        return true;
    cli_note("%s is unchanged; the results so far are in %s", output.path, output.temporary);
    free(output.temporary);
    output.temporary = NULL;
    return false;
}

static void on_termination(int number)
{
    unlink(unfinished);
    signal(number, SIG_DFL);
    raise(number);
}

void cli_exit_without_memory(void)
{
    unlink(unfinished);
    fputs("rbc: out of memory\n", stderr);
    _exit(CLI_BAD_INPUT);
}

static void leave_nothing_if_terminated(void)
{
    if (!output.temporary || strlen(output.temporary) >= sizeof unfinished)
        return;
    memcpy(unfinished, output.temporary, strlen(output.temporary) + 1);
    signal(SIGTERM, on_termination);
    if (signal(SIGHUP, on_termination) == SIG_IGN) /* as under nohup */
        signal(SIGHUP, SIG_IGN);
}

cli_exit cli_run(const cli_arguments *arguments)
{
    cli_exit code = check_outputs(arguments);
    if (code == CLI_SUCCESS)
        code = cli_file_open(main_output(arguments), &output);
    if (code != CLI_SUCCESS)
        return code;
    is_terminal = isatty(fileno(output.stream));
    cli_catch_interrupts();
    leave_nothing_if_terminated();
    code = arguments->command->run(arguments);
    cli_clear_progress();
    bool interrupted = cli_interrupted(NULL);
    bool keep = code != CLI_BAD_INPUT && (!interrupted || may_keep_after_interrupt());
    if (!cli_flush()) {
        code = cli_worse(code, cli_error("%s: cannot write: %s",
                                         output.path ? output.path : "standard output",
                                         strerror(atomic_load(&output_errno))));
        keep = false;
    }
    code = cli_worse(code, cli_file_close(&output, keep));
    return interrupted ? CLI_INTERRUPTED : code;
}

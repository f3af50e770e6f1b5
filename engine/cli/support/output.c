/* Results reach a file whole or not at all. */
#include "engine/cli/support/cli.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static cli_file output;
static char unfinished[PATH_MAX]; /* its temporary name, which outlasts it for a signal handler */
static bool is_terminal;
static atomic_int output_errno; /* of the first failure */

bool cli_may_write(const cli_arguments *arguments, const char *path)
{
    rbc_error err;
    rbc_status status =
        rbc_output_spare_inputs(path, arguments->operands, arguments->operand_count, &err);
    for (int i = 0; i < arguments->setting_count && status == RBC_OK; i++)
        if (arguments->settings[i].option->type == RBC_OPTION_INPUT)
            status = rbc_output_spare_inputs(path, &arguments->settings[i].value, 1, &err);
    return cli_report(status, &err) == CLI_SUCCESS;
}

cli_exit cli_file_open(const cli_arguments *arguments, const char *path, cli_file *file)
{
    *file = (cli_file){0};
    if (path && strcmp(path, "/dev/stdout") != 0 && !cli_may_write(arguments, path))
        return CLI_BAD_INPUT;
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

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Neither need exist yet. A file's temporary lies beside it, so its name finds the folder. */
bool cli_is_output(const char *path)
{
    if (!output.temporary)
        return false;
    if (rbc_output_spare_inputs(path, (const char *[]){output.target}, 1, NULL) != RBC_OK)
        return true;
    const char *name = base_name(path);
    char beside[PATH_MAX];
    snprintf(beside, sizeof beside, "%.*s%s", (int)(name - path), path,
             base_name(output.temporary));
    return strcmp(name, base_name(output.target)) == 0 && access(beside, F_OK) == 0;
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
    for (char *rest = text->bytes; rest;) {
        rbc_text_add_printable(&shown, strsep(&rest, "\n"));
        rbc_text_add(&shown, rest ? "\n" : "");
    }
    rbc_text_free(text);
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
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write like any other */
    bool redirected = arguments->command->groups & RBC_GROUP_OUTPUT;
    cli_exit code =
        cli_file_open(arguments, redirected ? cli_text(arguments, "output") : NULL, &output);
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

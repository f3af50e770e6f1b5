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
/* The temporary names of that and of a plot or trace, which outlast them for a signal handler. */
static char unfinished[2][PATH_MAX];
static bool is_terminal;
static atomic_int output_errno; /* of the first failure */

bool cli_ends_in(const char *path, const char *extension)
{
    return path && strcasecmp(rbc_path_extension(path), extension) == 0;
}

/* `list` is as in ".csv .json". */
static bool ends_in_one_of(const char *path, const char *list)
{
    const char *extension = rbc_path_extension(path);
    size_t length = strlen(extension);
    for (const char *known = list; (known = strchr(known, '.')); known++)
        if (strcspn(known, " ") == length && strncasecmp(known, extension, length) == 0)
            return true;
    return false;
}

/* A name must not promise a format that the file does not have. A number, as in run.2, is none. */
static cli_exit check_extension(const char *option, const char *path, const char *known)
{
    const char *extension = rbc_path_extension(path);
    if (!extension[strspn(extension, ".0123456789")] || ends_in_one_of(path, known))
        return CLI_SUCCESS;
    return cli_error("--%s %s: this command does not write %s, but only %s", option, path,
                     extension, known);
}

static cli_exit check_extensions(const cli_arguments *arguments)
{
    static const char no_text[] = ".pdf .png .jpg .svg .html .xlsx .xlsm .xls .ods .docx .gz .zip";
    const cli_command *command = arguments->command;
    if (cli_given(arguments, "plot") &&
        check_extension("plot", cli_text(arguments, "plot"), ".svg"))
        return CLI_BAD_INPUT;
    const char *path = command->groups & RBC_GROUP_OUTPUT ? cli_text(arguments, "output") : NULL;
    if (!path)
        return CLI_SUCCESS;
    if (cli_given(arguments, "format") && !ends_in_one_of(path, no_text))
        return CLI_SUCCESS;
    if (cli_given(arguments, "format") && cli_ends_in(path, ".xlsx") &&
        cli_choice(arguments, "format") != CLI_AS_ORDER)
        return cli_error("--output %s: --format %s is no workbook", path,
                         cli_text(arguments, "format"));
    return check_extension("output", path,
                           command->extensions ? command->extensions : CLI_TABLE_EXTENSIONS);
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
    return check_extensions(arguments);
}

static char *unfinished_name(const cli_file *file)
{
    return unfinished[file != &output];
}

cli_exit cli_file_open(const char *path, cli_file *file)
{
    rbc_error err;
    rbc_status status = rbc_output_open(file, path, &err);
    if (file->temporary)
        snprintf(unfinished_name(file), PATH_MAX, "%s", file->temporary);
    return cli_report(status, &err);
}

/* An interrupted run is incomplete: it may make a new file, but not replace an old one. */
static rbc_status keep_after_interrupt(cli_file *file, rbc_error *err)
{
    if (cli_is_terminated())
        return RBC_OK;
    if (!file->temporary || access(file->target, F_OK) != 0)
        return rbc_output_commit(file, err);
    rbc_status status = rbc_output_flush(file, err);
    if (status == RBC_OK) {
        cli_note("%s is unchanged; the results so far are in %s", file->path, file->temporary);
        *unfinished_name(file) = '\0';
        free(file->temporary);
        file->temporary = NULL;
    }
    return status;
}

cli_exit cli_file_close(cli_file *file, bool keep)
{
    rbc_error err;
    rbc_status status = RBC_OK;
    if (keep && file->stream)
        status = cli_interrupted(NULL) ? keep_after_interrupt(file, &err)
                                       : rbc_output_commit(file, &err);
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

void cli_remove_unfinished_files(void)
{
    unlink(unfinished[0]);
    unlink(unfinished[1]);
}

void cli_exit_without_memory(void)
{
    cli_remove_unfinished_files();
    fputs("rbc: out of memory\n", stderr);
    _exit(CLI_BAD_INPUT);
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

cli_exit cli_run(const cli_arguments *arguments)
{
    cli_exit code = check_outputs(arguments);
    if (code == CLI_SUCCESS)
        code = cli_file_open(main_output(arguments), &output);
    if (code != CLI_SUCCESS)
        return code;
    is_terminal = isatty(fileno(output.stream));
    cli_catch_signals();
    code = arguments->command->run(arguments);
    cli_clear_progress();
    bool is_written = cli_flush();
    if (!is_written)
        code = cli_worse(code, report_failed_write(atomic_load(&output_errno)));
    code = cli_worse(code, cli_file_close(&output, is_written && code != CLI_BAD_INPUT));
    cli_end_if_terminated();
    return cli_interrupted(NULL) ? CLI_INTERRUPTED : code;
}

/* Results reach a file whole or not at all. */
#include "engine/cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static cli_file output;
static atomic_int output_errno; /* of the first failure */

static bool is_file(const char *path, const struct stat *file)
{
    struct stat other;
    int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return !failed && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

bool cli_may_write(const cli_arguments *arguments, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    bool is_input = false;
    for (int i = 0; i < arguments->operand_count; i++)
        is_input |= is_file(arguments->operands[i], &file);
    for (int i = 0; i < arguments->setting_count; i++)
        is_input |= arguments->settings[i].option->type == CLI_INPUT &&
                    is_file(arguments->settings[i].value, &file);
    if (is_input)
        cli_error("%s: this is an input, and will not be overwritten", path);
    return !is_input;
}

/* The replacement sits beside the file that a link points to, and takes that file's mode. */
static FILE *open_temporary(cli_file *file, const struct stat *old)
{
    if (old && access(file->path, W_OK) != 0)
        return NULL;
    file->target = old ? realpath(file->path, NULL) : strdup(file->path);
    if (!file->target)
        return NULL;
    for (int attempt = 0;; attempt++) {
        char *name;
        if (asprintf(&name, "%s.%ld-%d.part", file->target, (long)getpid(), attempt) < 0)
            return NULL;
        FILE *stream = fopen(name, "wxe");
        if (stream) {
            file->temporary = name;
            if (old)
                fchmod(fileno(stream), old->st_mode & 0777);
            return stream;
        }
        free(name);
        if (errno != EEXIST)
            return NULL;
    }
}

cli_exit cli_file_open(const cli_arguments *arguments, const char *path, cli_file *file)
{
    *file = (cli_file){.stream = stdout, .path = "standard output"};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return CLI_SUCCESS;
    *file = (cli_file){.path = path};
    if (!cli_may_write(arguments, path))
        return CLI_BAD_INPUT;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    file->stream = exists && !S_ISREG(old.st_mode) ? fopen(path, "we")
                                                   : open_temporary(file, exists ? &old : NULL);
    if (file->stream)
        return CLI_SUCCESS;
    cli_error("%s: cannot write: %s", path, strerror(errno));
    free(file->target);
    file->target = NULL;
    return CLI_BAD_INPUT;
}

/* `failure` is the errno of an earlier write, if one is known. */
static cli_exit close_file(cli_file *file, bool keep, int failure)
{
    if (!file->stream)
        return CLI_SUCCESS;
    errno = EIO;
    if (!failure && (fflush(file->stream) != 0 || ferror(file->stream)))
        failure = errno;
    if (!failure && keep && file->temporary && fsync(fileno(file->stream)) != 0)
        failure = errno;
    if (file->stream != stdout && fclose(file->stream) != 0 && !failure)
        failure = errno;
    file->stream = NULL;
    if (!failure && keep && file->temporary && rename(file->temporary, file->target) != 0)
        failure = errno;
    if (file->temporary && (failure || !keep))
        unlink(file->temporary);
    free(file->temporary);
    free(file->target);
    return failure ? cli_error("%s: cannot write: %s", file->path, strerror(failure)) : CLI_SUCCESS;
}

cli_exit cli_file_close(cli_file *file, bool keep)
{
    return close_file(file, keep, 0);
}

FILE *cli_output(void)
{
    return output.stream;
}

static bool remember_failure(int failure)
{
    int none = 0;
    atomic_compare_exchange_strong(&output_errno, &none, failure);
    return atomic_load(&output_errno) == 0;
}

bool cli_write(rbc_text *text)
{
    cli_clear_progress();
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
    cli_flush();
    cli_note("%s is unchanged; the results so far are in %s", output.path, output.temporary);
    free(output.temporary);
    output.temporary = NULL;
    return false;
}

cli_exit cli_run(const cli_arguments *arguments)
{
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write like any other */
    bool redirected = arguments->command->shared & CLI_OUTPUT;
    cli_exit code =
        cli_file_open(arguments, redirected ? cli_text(arguments, "output") : NULL, &output);
    if (code != CLI_SUCCESS)
        return code;
    cli_catch_interrupts();
    code = arguments->command->run(arguments);
    cli_clear_progress();
    bool interrupted = cli_interrupted(NULL);
    bool keep = code != CLI_BAD_INPUT && (!interrupted || may_keep_after_interrupt());
    code = cli_worse(code, close_file(&output, keep, atomic_load(&output_errno)));
    return interrupted ? CLI_INTERRUPTED : code;
}

#include "benchmarks/harness/support.h"

#include "benchmarks/harness/stopwatch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LAST_ORDINARY_EXIT = 2 }; /* some demands are unknown */

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void require(rbc_status status, const rbc_error *err)
{
    if (status != RBC_OK)
        die("%s", err->message);
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block)
        die("out of memory");
    return block;
}

const char *format_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        die("out of memory");
    return text;
}

static char scratch[4096];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!*scratch) {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch, sizeof scratch, "%s/rbc-bench-XXXXXX", parent ? parent : "/tmp");
        if (!mkdtemp(scratch))
            die("%s: %s", scratch, strerror(errno));
        atexit(remove_scratch);
    }
    return format_text("%s/%s", scratch, name);
}

FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        die("%s: %s", path, strerror(errno));
    return file;
}

void close_file(FILE *file)
{
    if (ferror(file) || fclose(file) != 0)
        die("a file could not be read or written: %s", strerror(errno));
}

usage run_command(const char *output, const char **arguments)
{
    const char *program = getenv("RBC");
    if (!program)
        die("set RBC to the rbc command, or use ./dev bench");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    stopwatch watch = stopwatch_start(false, 0);
    pid_t child;
    int failure = posix_spawnp(&child, program, &actions, NULL, (char *const *)arguments, environ);
    if (failure)
        die("%s: %s", program, strerror(failure));
    int status;
    struct rusage used;
    if (wait4(child, &status, 0, &used) < 0 || !WIFEXITED(status) ||
        WEXITSTATUS(status) > LAST_ORDINARY_EXIT)
        die("rbc %s failed", arguments[1]);
    posix_spawn_file_actions_destroy(&actions);
    return (usage){stopwatch_read(&watch), (double)used.ru_maxrss / 1024};
}

void add_logarithm(rbc_mean *logarithms, double value)
{
    rbc_mean_add(logarithms, log(fmax(value, 1e-9)));
}

double geometric_mean(const rbc_mean *logarithms)
{
    return exp(rbc_mean_value(logarithms));
}

#include "tests/support/command.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static char folder[1024];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (*folder)
        return folder;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/rbc-test-XXXXXX", parent ? parent : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    atexit(remove_folder);
    setenv("T", folder, 1);
    return folder;
}

const char *rbc_executable(void)
{
    return RBC_PROGRAM_FOLDER "/rbc";
}

static const char *read_back(const char *name, char **text, size_t *room)
{
    char path[sizeof folder + 16];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    bool empty = getdelim(text, room, '\0', file) <= 0;
    fclose(file);
    return empty ? "" : *text;
}

command_result run_command(const char *format, ...)
{
    static char *out, *err;
    static size_t out_room, err_room;
    char *command, *line;
    va_list arguments;
    va_start(arguments, format);
    ck_assert_int_ge(vasprintf(&command, format, arguments), 0);
    va_end(arguments);
    scratch_folder();
    ck_assert_int_ge(asprintf(&line,
                              "PATH='" RBC_PROGRAM_FOLDER "':$PATH\n"
                              "exec </dev/null >\"$T/.out\" 2>\"$T/.err\"\n%s",
                              command),
                     0);
    int status = system(line);
    free(command);
    free(line);
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                            read_back(".out", &out, &out_room), read_back(".err", &err, &err_room)};
}

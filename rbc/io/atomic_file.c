#include "rbc/io/atomic_file.h"

#include "rbc/base/deadline.h"
#include "rbc/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* in a row, as in Linux */

static rbc_status cannot_write(const char *path, int cause, rbc_error *err)
{
    if (cause == ENOMEM)
        return rbc_no_memory(err);
    return rbc_fail(err, RBC_ERR_IO, "%s: cannot write: %s", path ? path : "standard output",
                    strerror(cause));
}

/* With its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Where a write to `path` lands. Unlike realpath(), this follows a link to a file that is yet to be
 * made. Leaves the cause of a failure in errno. */
static bool follow_links(const char *path, char target[PATH_MAX])
{
    char link[PATH_MAX];
    size_t kept = 0, length = strlen(path);
    for (int links = 0; links <= MOST_LINKS; links++) {
        if (kept + length >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target + kept, links == 0 ? path : link, length);
        target[kept + length] = '\0';
        ssize_t size = readlink(target, link, sizeof link);
        if (size <= 0)
            return true;
        length = size;
        kept = link[0] == '/' ? 0 : folder_length(target);
    }
    errno = ELOOP;
    return false;
}

/* A regular file is known by its inode, and a missing one by its folder's and its name. */
typedef struct {
    struct stat node;
    char name[PATH_MAX];
} identity;

static bool identify(const char *path, int standard_stream, identity *file)
{
    file->name[0] = '\0';
    if (strcmp(path, "-") == 0)
        return fstat(standard_stream, &file->node) == 0 && S_ISREG(file->node.st_mode);
    if (stat(path, &file->node) == 0)
        return S_ISREG(file->node.st_mode);
    char target[PATH_MAX];
    if (!follow_links(path, target))
        return false;
    int folder = folder_length(target);
    snprintf(file->name, sizeof file->name, "%s", target + folder);
    target[folder] = '\0';
    return stat(folder > 0 ? target : ".", &file->node) == 0;
}

static bool is_same_file(const char *output, const char *other, int standard_stream)
{
    identity a, b;
    return identify(output, STDOUT_FILENO, &a) && identify(other, standard_stream, &b) &&
           a.node.st_dev == b.node.st_dev && a.node.st_ino == b.node.st_ino &&
           strcmp(a.name, b.name) == 0;
}

static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool rbc_outputs_collide(const char *path, const char *other)
{
    return !(is_standard_output(path) && is_standard_output(other)) &&
           is_same_file(path, other, STDOUT_FILENO);
}

rbc_status rbc_output_spare_inputs(const char *path, const char *const *inputs, int input_count,
                                   rbc_error *err)
{
    for (int i = 0; i < input_count; i++)
        if (inputs[i] && is_same_file(path, inputs[i], STDIN_FILENO))
            return rbc_fail(err, RBC_ERR_INPUT,
                            "%s: will not overwrite an input; choose another output file",
                            is_standard_output(path) ? "standard output" : path);
    return RBC_OK;
}

/* Beside the target, since a rename is atomic only within one file system. Unlike mkstemp(), this
 * leaves the permissions to the umask. */
static int create_temporary(rbc_output *output)
{
    char *name = rbc_format("%.*s.rbc-%d-%llx.tmp", folder_length(output->target), output->target,
                            (int)getpid(), (unsigned long long)rbc_now());
    if (!name)
        return -1;
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        output->temporary = name;
    else
        free(name);
    return descriptor;
}

/* Leaves the cause of a failure in errno. */
static FILE *open_stream(rbc_output *output)
{
    struct stat old;
    bool exists = stat(output->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fopen(output->path, "we");
    if (exists && access(output->path, W_OK) != 0)
        return NULL;
    char target[PATH_MAX];
    output->target = follow_links(output->path, target) ? strdup(target) : NULL;
    int descriptor = output->target ? create_temporary(output) : -1;
    if (descriptor < 0)
        return NULL;
    if (exists)
        (void)fchmod(descriptor, old.st_mode & 0777); /* some file systems have no modes */
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

rbc_status rbc_output_open(rbc_output *output, const char *path, const char *const *inputs,
                           int input_count, rbc_error *err)
{
    *output = (rbc_output){0};
    if (is_standard_output(path)) {
        output->stream = stdout;
        return RBC_OK;
    }
    rbc_status status = rbc_output_spare_inputs(path, inputs, input_count, err);
    if (status != RBC_OK)
        return status;
    output->path = strdup(path);
    output->stream = output->path ? open_stream(output) : NULL;
    if (output->stream)
        return RBC_OK;
    status = cannot_write(path, errno, err);
    rbc_output_discard(output);
    return status;
}

/* link() fails if the name is taken. A file system without links has only rename(). */
static int put_in_place(const rbc_output *output, bool replace)
{
    if (!replace && link(output->temporary, output->target) == 0) {
        unlink(output->temporary);
        return 0;
    }
    if (!replace && access(output->target, F_OK) == 0)
        return EEXIST;
    return rename(output->temporary, output->target) == 0 ? 0 : errno;
}

/* Returns 0, or the cause. */
static int finish_stream(rbc_output *output, bool replace)
{
    FILE *stream = output->stream;
    if (fflush(stream) != 0 || ferror(stream))
        return errno ? errno : EIO;
    if (output->temporary && fsync(fileno(stream)) != 0 && errno != EINVAL)
        return errno;
    output->stream = NULL;
    if (stream != stdout && fclose(stream) != 0)
        return errno;
    int cause = output->temporary ? put_in_place(output, replace) : 0;
    if (cause != 0)
        return cause;
    free(output->temporary);
    output->temporary = NULL;
    return 0;
}

rbc_status rbc_output_commit(rbc_output *output, rbc_error *err)
{
    int cause = finish_stream(output, true);
    rbc_status status = cause == 0 ? RBC_OK : cannot_write(output->path, cause, err);
    rbc_output_discard(output);
    return status;
}

rbc_status rbc_output_commit_new(rbc_output *output, bool *taken, rbc_error *err)
{
    int cause = finish_stream(output, false);
    *taken = cause == EEXIST;
    rbc_status status = cause == 0 || *taken ? RBC_OK : cannot_write(output->path, cause, err);
    rbc_output_discard(output);
    return status;
}

void rbc_output_discard(rbc_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (rbc_output){0};
}

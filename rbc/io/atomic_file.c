#include "rbc/io/atomic_file.h"

#include "rbc/base/deadline.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static rbc_status cannot_write(const char *path, int cause, rbc_error *err)
{
    if (cause == ENOMEM)
        return rbc_no_memory(err);
    return rbc_fail(err, RBC_ERR_IO, "%s: cannot write: %s", path ? path : "standard output",
                    strerror(cause));
}

rbc_status rbc_output_spare_inputs(const char *path, const char *const *inputs, int input_count,
                                   rbc_error *err)
{
    struct stat output, input;
    if (stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return RBC_OK;
    for (int i = 0; i < input_count; i++) {
        if (!inputs[i])
            continue;
        int failed = strcmp(inputs[i], "-") ? stat(inputs[i], &input) : fstat(STDIN_FILENO, &input);
        if (!failed && input.st_dev == output.st_dev && input.st_ino == output.st_ino)
            return rbc_fail(err, RBC_ERR_INPUT,
                            "%s: will not overwrite an input; choose another output file", path);
    }
    return RBC_OK;
}

/* Beside the target, since a rename is atomic only within one file system. Unlike mkstemp(), this
 * leaves the permissions to the umask. */
static int create_temporary(rbc_output *output)
{
    const char *slash = strrchr(output->target, '/');
    int folder = slash ? (int)(slash + 1 - output->target) : 0;
    char *name;
    if (asprintf(&name, "%.*s.rbc-%d-%llx.tmp", folder, output->target, (int)getpid(),
                 (unsigned long long)rbc_now()) < 0)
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
    output->target = exists ? realpath(output->path, NULL) : strdup(output->path);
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
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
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

/* Returns 0, or the cause. */
static int finish_stream(rbc_output *output)
{
    FILE *stream = output->stream;
    if (fflush(stream) != 0 || ferror(stream))
        return errno ? errno : EIO;
    if (output->temporary && fsync(fileno(stream)) != 0 && errno != EINVAL)
        return errno;
    output->stream = NULL;
    if (stream != stdout && fclose(stream) != 0)
        return errno;
    if (output->temporary && rename(output->temporary, output->target) != 0)
        return errno;
    free(output->temporary);
    output->temporary = NULL;
    return 0;
}

rbc_status rbc_output_commit(rbc_output *output, rbc_error *err)
{
    int cause = finish_stream(output);
    rbc_status status = cause == 0 ? RBC_OK : cannot_write(output->path, cause, err);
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

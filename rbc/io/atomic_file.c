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

#ifdef __linux__
#include <sys/xattr.h>
#endif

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

/* Such a stream may be a file that the shell has opened to add to. */
static bool is_inherited_stream(const char *path)
{
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

const char *rbc_path_extension(const char *path)
{
    const char *name = path + folder_length(path), *dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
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

void rbc_inputs_add(rbc_text *inputs, const char *path)
{
    char *full = path && strcmp(path, "-") != 0 ? realpath(path, NULL) : NULL;
    if (full)
        rbc_text_add_bytes(inputs, full, strlen(full) + 1);
    free(full);
}

rbc_status rbc_inputs_spare(const rbc_text *inputs, const char *output, rbc_error *err)
{
    for (size_t at = 0; at < inputs->length; at += strlen(inputs->bytes + at) + 1) {
        const char *input = inputs->bytes + at;
        RBC_TRY(rbc_output_spare_inputs(output, &input, 1, err));
    }
    return RBC_OK;
}

bool rbc_inputs_copy(rbc_text *inputs, const rbc_text *from)
{
    inputs->length = 0;
    if (from->length > 0)
        rbc_text_add_bytes(inputs, from->bytes, from->length);
    return !inputs->failed && !from->failed;
}

/* Beside the target, since a rename is atomic only within one file system. Unlike mkstemp(), this
 * leaves the permissions to the umask. */
static int create_temporary(rbc_output *output, mode_t mode)
{
    char *name = rbc_format("%.*s.rbc-%d-%llx.tmp", folder_length(output->target), output->target,
                            (int)getpid(), (unsigned long long)rbc_now());
    if (!name)
        return -1;
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0)
        output->temporary = name;
    else
        free(name);
    return descriptor;
}

/* With such a list, the group's bits of the mode are only an upper limit. */
static void keep_access_list(const char *path, int descriptor)
{
#ifdef __linux__
    static const char name[] = "system.posix_acl_access";
    char list[4096];
    ssize_t size = getxattr(path, name, list, sizeof list);
    if (size > 0)
        (void)fsetxattr(descriptor, name, list, size, 0);
    else
        (void)fremovexattr(descriptor, name); /* the folder's default */
#else
    (void)path, (void)descriptor;
#endif
}

/* As far as this user and this file system allow. Another group gets no more than everybody. */
static void keep_access(const char *path, const struct stat *old, int descriptor)
{
    mode_t mode = old->st_mode & 0777;
    bool has_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                     fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    if (!has_group)
        mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
    keep_access_list(path, descriptor);
    (void)fchmod(descriptor, mode);
}

/* Leaves the cause of a failure in errno. */
static FILE *open_stream(rbc_output *output)
{
    struct stat old;
    bool exists = stat(output->path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || is_inherited_stream(output->path)))
        return fopen(output->path, "ae");
    if (exists && access(output->path, W_OK) != 0)
        return NULL;
    char target[PATH_MAX];
    output->target = follow_links(output->path, target) ? strdup(target) : NULL;
    int descriptor = output->target ? create_temporary(output, exists ? 0600 : 0666) : -1;
    if (descriptor < 0)
        return NULL;
    if (exists)
        keep_access(target, &old, descriptor);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

rbc_status rbc_output_open(rbc_output *output, const char *path, rbc_error *err)
{
    *output = (rbc_output){0};
    if (is_standard_output(path)) {
        output->stream = stdout;
        return RBC_OK;
    }
    output->path = strdup(path);
    output->stream = output->path ? open_stream(output) : NULL;
    if (output->stream)
        return RBC_OK;
    rbc_status status = cannot_write(path, errno, err);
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
static int close_stream(rbc_output *output)
{
    FILE *stream = output->stream;
    if (!stream)
        return 0;
    if (fflush(stream) != 0 || ferror(stream))
        return errno ? errno : EIO;
    if (output->temporary && fsync(fileno(stream)) != 0 && errno != EINVAL)
        return errno;
    output->stream = NULL;
    return stream == stdout || fclose(stream) == 0 ? 0 : errno;
}

static int finish(rbc_output *output, bool replace)
{
    int cause = close_stream(output);
    if (cause == 0 && output->temporary)
        cause = put_in_place(output, replace);
    if (cause != 0)
        return cause;
    free(output->temporary);
    output->temporary = NULL;
    return 0;
}

rbc_status rbc_output_flush(rbc_output *output, rbc_error *err)
{
    int cause = close_stream(output);
    return cause == 0 ? RBC_OK : cannot_write(output->path, cause, err);
}

rbc_status rbc_output_commit(rbc_output *output, rbc_error *err)
{
    int cause = finish(output, true);
    rbc_status status = cause == 0 ? RBC_OK : cannot_write(output->path, cause, err);
    rbc_output_discard(output);
    return status;
}

rbc_status rbc_output_commit_new(rbc_output *output, bool *taken, rbc_error *err)
{
    int cause = finish(output, false);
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

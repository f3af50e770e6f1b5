#include "rbc/io/stream/output_set.h"

#include "rbc/base/array.h"
#include "rbc/base/text.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static int stem_length(const char *path)
{
    return (int)(rbc_path_extension(path) - path);
}

static bool is_regular_file(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static rbc_status spare_inputs(const rbc_output_set *set, const char *path, rbc_error *err)
{
    RBC_TRY(rbc_catalog_spare_files(set->catalog, path, err));
    return rbc_output_spare_inputs(path, set->inputs, set->input_count, err);
}

rbc_status rbc_output_set_add(rbc_output_set *set, const char *suffix, FILE **stream,
                              rbc_error *err)
{
    if (set->count > 0)
        RBC_TRY(rbc_output_flush(&set->files[set->count - 1], err));
    char *path = rbc_format("%.*s%s%s", stem_length(set->path), set->path, suffix,
                            rbc_path_extension(set->path));
    bool has_room = path && rbc_reserve(set->files, set->room, set->count + 1);
    rbc_status status = has_room ? spare_inputs(set, path, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = rbc_output_open(&set->files[set->count], path, err);
    free(path);
    if (status == RBC_OK)
        *stream = set->files[set->count++].stream;
    return status;
}

/* The first line of each numbered file. */
static rbc_text make_mark(const rbc_output_set *set)
{
    const char *slash = strrchr(set->path, '/');
    rbc_text mark = {0};
    rbc_text_print(&mark, "%s Replaced when rbc next writes ", set->comment);
    rbc_text_add_printable(&mark, slash ? slash + 1 : set->path);
    rbc_text_add(&mark, "\n");
    return mark;
}

rbc_status rbc_output_set_add_numbered(rbc_output_set *set, FILE **stream, rbc_error *err)
{
    char suffix[24];
    snprintf(suffix, sizeof suffix, "-%" PRId64, ++set->numbered);
    RBC_LOCAL(rbc_text_clear) rbc_text mark = make_mark(set);
    RBC_TRY(mark.failed ? rbc_no_memory(err) : rbc_output_set_add(set, suffix, stream, err));
    fputs(rbc_text_string(&mark), *stream);
    return RBC_OK;
}

static bool is_marked(const rbc_output_set *set, const char *path)
{
    FILE *file = set->comment && is_regular_file(path) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    RBC_LOCAL(rbc_text_clear) rbc_text mark = make_mark(set);
    size_t matched = 0;
    while (matched < mark.length && getc(file) == (unsigned char)mark.bytes[matched])
        matched++;
    fclose(file);
    return !mark.failed && matched == mark.length;
}

static bool have_same_bytes(const char *path, const char *other)
{
    FILE *a = fopen(path, "re"), *b = fopen(other, "re");
    bool are_same = a && b;
    for (int byte = 0; are_same && byte != EOF;)
        are_same = (byte = getc(a)) == getc(b);
    if (a)
        fclose(a);
    if (b)
        fclose(b);
    return are_same;
}

static rbc_status check_replaceable(const rbc_output_set *set, const rbc_output *file,
                                    rbc_error *err)
{
    if (!file->temporary || strcmp(file->path, set->path) == 0 || !is_regular_file(file->path) ||
        is_marked(set, file->path) || have_same_bytes(file->temporary, file->path))
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "%s: writing %s would replace this file too; remove it, or choose another name",
                    file->path, set->path);
}

static rbc_status remove_unless_input(const rbc_output_set *set, const char *path, rbc_error *err)
{
    if (spare_inputs(set, path, NULL) != RBC_OK || unlink(path) == 0)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_IO, "%s: cannot remove this file of an earlier run: %s", path,
                    strerror(errno));
}

/* They would pass for results of this run. */
static rbc_status remove_stale_files(const rbc_output_set *set, rbc_error *err)
{
    int stem = stem_length(set->path);
    RBC_LOCAL(rbc_text_clear) rbc_text pattern = {0};
    for (int k = 0; k < stem; k++)
        rbc_text_print(&pattern, "%s%c", strchr("*?[\\", set->path[k]) ? "\\" : "", set->path[k]);
    rbc_text_print(&pattern, "-[1-9]*%s", rbc_path_extension(set->path));
    RBC_LOCAL(globfree) glob_t found = {0};
    int code = glob(rbc_text_string(&pattern), GLOB_NOSORT, NULL, &found);
    if (pattern.failed || code == GLOB_NOSPACE)
        return rbc_no_memory(err);
    for (size_t k = 0; k < found.gl_pathc; k++) {
        const char *path = found.gl_pathv[k];
        char *end;
        bool is_beyond = strtoll(path + stem + 1, &end, 10) > set->numbered;
        if (is_beyond && end == rbc_path_extension(path) && is_marked(set, path))
            RBC_TRY(remove_unless_input(set, path, err));
    }
    bool is_stale = set->numbered > 0 && is_regular_file(set->path);
    return is_stale ? remove_unless_input(set, set->path, err) : RBC_OK;
}

rbc_status rbc_output_set_commit(rbc_output_set *set, rbc_error *err)
{
    RBC_TRY(rbc_output_flush(&set->files[set->count - 1], err));
    for (size_t k = 0; k < set->count; k++)
        RBC_TRY(check_replaceable(set, &set->files[k], err));
    if (set->comment)
        RBC_TRY(remove_stale_files(set, err));
    for (size_t k = 0; k < set->count; k++)
        RBC_TRY(rbc_output_commit(&set->files[k], err));
    return RBC_OK;
}

void rbc_output_set_clear(rbc_output_set *set)
{
    for (size_t k = 0; k < set->count; k++)
        rbc_output_discard(&set->files[k]);
    free(set->files);
}

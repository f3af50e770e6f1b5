/* What works on library files as they are: info and merge. */
#include "engine/library/library.h"
#include "engine/options/options.h"
#include "engine/report/report.h"
#include "rbc/base/environment.h"
#include "rbc/io/atomic_file.h"

#include <sys/stat.h>

static int64_t count_proved(const rbc_record_table *solved)
{
    int64_t proved = 0;
    for (size_t i = 0; i < solved->count; i++)
        proved += solved->records[i]->proved;
    return proved;
}

/* `today` may be NULL. */
static rbc_status describe(const rbc_casebase *base, const rbc_recorder *today, rbc_report **out,
                           rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"format", .type = RBC_REPORT_INTEGER},
        {"cases", .type = RBC_REPORT_INTEGER},
        {"demands", .type = RBC_REPORT_INTEGER},
        {"proved", "demands with a proof", .type = RBC_REPORT_INTEGER},
        {"components", .type = RBC_REPORT_INTEGER},
        {"resources", .type = RBC_REPORT_INTEGER},
        {"loads", .type = RBC_REPORT_INTEGER, .audience = RBC_UNLESS_ZERO},
        {"stale", "stale cases and demands", .type = RBC_REPORT_INTEGER}};
    rbc_report report = RBC_RECORD_OF(columns);
    rbc_report_add_integer(&report, base->format);
    rbc_report_add_integer(&report, (int64_t)base->tables[RBC_CASES].count);
    rbc_report_add_integer(&report, (int64_t)base->tables[RBC_SOLVED].count);
    rbc_report_add_integer(&report, count_proved(&base->tables[RBC_SOLVED]));
    rbc_report_add_integer(&report, base->components.count);
    rbc_report_add_integer(&report, base->resources.count);
    rbc_report_add_integer(&report, (int64_t)rbc_record_table_loads(&base->tables[RBC_SOLVED]));
    if (today)
        rbc_report_add_integer(&report, (int64_t)rbc_casebase_stale(base, today->edition));
    else
        report.width--;
    return rbc_report_finish(&report, out, err);
}

rbc_status rbc_library_file_info(const char *path, const rbc_catalog *catalog,
                                 const rbc_options *options, rbc_report **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (out)
        *out = NULL;
    RBC_LOCAL(rbc_recorder_close) rbc_recorder today = {0};
    RBC_LOCAL(rbc_casebase_clear) rbc_casebase base = {0};
    const rbc_notes *notes = &rbc_options_or_none(options)->notes;
    if (catalog)
        RBC_TRY(rbc_recorder_open(&today, catalog, err));
    RBC_TRY(catalog ? rbc_library_read(path, false, &today, notes, &base, err)
                    : rbc_casefile_read(path, false, &base, err));
    return describe(&base, catalog ? &today : NULL, out, err);
}

/* Where both have a blob for one edition, gives `base` that of `other`. */
static rbc_status yield_blobs(rbc_casebase *base, const rbc_casebase *other, rbc_error *err)
{
    for (size_t i = 0; i < other->blob_count; i++) {
        const rbc_blob *blob = other->blobs[i];
        if (rbc_casebase_find_blob(base, blob->kind, blob->version, blob->edition))
            RBC_TRY(rbc_casebase_add_blob(base, blob, err));
    }
    return RBC_OK;
}

/* Trainings cannot be joined, so that of the file with the `most_demands` so far stays. */
static rbc_status absorb_file(rbc_casebase *merged, const char *path, size_t *most_demands,
                              rbc_error *err)
{
    RBC_LOCAL(rbc_casebase_clear) rbc_casebase base = {0};
    RBC_TRY(rbc_casefile_read(path, false, &base, err));
    if (!rbc_casebase_related(merged, &base))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s: the library belongs to another catalogue than those before it", path);
    if (base.tables[RBC_SOLVED].count >= *most_demands)
        *most_demands = base.tables[RBC_SOLVED].count;
    else
        RBC_TRY(yield_blobs(&base, merged, err));
    return rbc_casebase_absorb(merged, &base, err);
}

static rbc_status check_output(const char *path, const char *const *inputs, size_t count,
                               rbc_error *err)
{
    struct stat file;
    bool is_input = rbc_output_spare_inputs(path, inputs, (int)count, NULL) != RBC_OK;
    if (is_input || stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return RBC_OK;
    return rbc_fail(
        err, RBC_ERR_INPUT,
        "%s: the output exists, and is no input; name it as one to add to it, or remove it", path);
}

/* An old output is added to in a transaction, so what others learn meanwhile is kept too. */
rbc_status rbc_library_file_merge(const char *path, const char *const *inputs, size_t count,
                                  rbc_report **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (out)
        *out = NULL;
    if (count == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "there are no libraries to merge");
    RBC_LOCAL(rbc_casebase_clear) rbc_casebase merged = {.format = RBC_CASEFILE_FORMAT};
    size_t most_demands = 0;
    RBC_TRY(check_output(path, inputs, count, err));
    for (size_t i = 0; i < count; i++)
        RBC_TRY(absorb_file(&merged, inputs[i], &most_demands, err));
    RBC_TRY(rbc_casefile_write(path, &merged, NULL, err));
    return describe(&merged, NULL, out, err);
}

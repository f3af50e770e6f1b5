/* A table's demands and cases into a library file. */
#include "engine/api/load.h"
#include "engine/api/watch.h"
#include "engine/library/import.h"
#include "engine/library/library.h"
#include "engine/report/report.h"
#include "rbc/base/environment.h"

typedef struct {
    const char *path;
    const rbc_catalog *catalog;
    rbc_input input;
    const rbc_options *options;
    rbc_report **out;

    rbc_read_options reading;
    rbc_recorder recorder;
    rbc_casebase stored;
    rbc_source *source;
    rbc_table *table;
} call;

static rbc_status report(const call *c, const rbc_import_report *imported, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"demands", "demands imported", .type = RBC_REPORT_INTEGER},
        {"cases", "cases imported or made", .type = RBC_REPORT_INTEGER},
        {"skipped", "demands skipped", .type = RBC_REPORT_INTEGER}};
    rbc_report record = RBC_RECORD_OF(columns);
    rbc_report_add_integer(&record, imported->demands);
    rbc_report_add_integer(&record, (int64_t)c->recorder.base.tables[RBC_CASES].count);
    rbc_report_add_integer(&record, imported->skipped);
    return rbc_report_finish(&record, c->out, err);
}

static rbc_status import(void *context, rbc_watch *watch, rbc_error *err)
{
    call *c = context;
    RBC_TRY(rbc_recorder_open(&c->recorder, c->catalog, err));
    RBC_TRY(rbc_library_read(c->path, true, &c->recorder, &c->options->notes, &c->stored, err));
    RBC_TRY(rbc_input_open(c->input, "table", (rbc_strings){0}, &c->reading, &c->source, err));
    RBC_TRY(rbc_table_open(c->source, (rbc_headings){0}, &c->table, err));
    rbc_watch_report(watch, 0, 0, "importing");
    rbc_limits limits = rbc_watch_limits(watch);
    rbc_import_report imported;
    RBC_TRY(rbc_import_rows(c->table, &c->recorder, &limits, &imported, err));
    if (rbc_watch_is_stopped(watch))
        return rbc_fail(err, RBC_STOPPED, "interrupted: the library is as it was");
    RBC_TRY(rbc_casefile_write(c->path, &c->recorder.base, NULL, err));
    return report(c, &imported, err);
}

rbc_status rbc_library_file_import(const char *path, const rbc_catalog *catalog, const char *table,
                                   const void *bytes, size_t size, const rbc_options *options,
                                   rbc_report **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (out)
        *out = NULL;
    RBC_TRY(rbc_options_expect(&options, "read", err));
    call c = {path,    catalog, {table, bytes, size},
              options, out,     .reading = rbc_options_reading(options)};
    rbc_status status = rbc_watch_run(options->stopper, import, &c, err);
    rbc_table_close(c.table);
    rbc_source_close(c.source);
    rbc_casebase_clear(&c.stored);
    rbc_recorder_close(&c.recorder);
    return status;
}

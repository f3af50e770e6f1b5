#include "engine/api/convert.h"

#include "engine/solve/posed.h"
#include "rbc/base/array.h"
#include "rbc/base/text.h"
#include "rbc/io/csv/csv_writer.h"
#include "rbc/io/json/instance_writer.h"
#include "rbc/io/mip/mip_writer.h"
#include "rbc/io/stream/output_set.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The search for a cost that bounds the counts. Steps, so that the file is the same each time. */
enum { CAP_STEPS = 100000 };

typedef struct {
    const rbc_conversion *conversion;
    rbc_file_format format;
    const rbc_catalog *catalog;
    rbc_demand_supplier *supplier;
    void *context;
    rbc_demand *demand, *next;
    rbc_what_if what_if;
    rbc_posed posed;
    rbc_output_set files;
} converter;

static rbc_status next_demand(converter *c, rbc_demand *demand, bool *found, rbc_error *err)
{
    *found = false;
    if (rbc_limits_reached(&c->conversion->limits))
        return rbc_fail(err, RBC_ERR_IO, "interrupted");
    return c->supplier(c->context, demand, found, err);
}

static rbc_status write_instance(converter *c, rbc_error *err)
{
    FILE *stream;
    rbc_status status = rbc_output_set_add(&c->files, "", &stream, err);
    if (status != RBC_OK)
        return status;
    rbc_instance_write_catalog(stream, c->catalog);
    bool found;
    for (bool first = true;
         !ferror(stream) && (status = next_demand(c, c->demand, &found, err)) == RBC_OK && found;
         first = false)
        rbc_instance_write_demand(stream, c->demand, first);
    rbc_instance_write_end(stream);
    return status;
}

static rbc_status write_demands_table(converter *c, rbc_error *err)
{
    FILE *stream = NULL;
    bool found;
    rbc_status status = next_demand(c, c->demand, &found, err);
    if (!found)
        return status;
    status = rbc_output_set_add(&c->files, "-demands", &stream, err);
    rbc_csv_demands table = {0};
    if (status == RBC_OK)
        status = rbc_csv_demands_open(&table, c->catalog, err);
    while (status == RBC_OK && found) {
        rbc_csv_demands_add(&table, c->demand);
        status = next_demand(c, c->demand, &found, err);
    }
    if (status == RBC_OK)
        status = rbc_csv_demands_write(&table, stream, err);
    rbc_csv_demands_close(&table);
    if (status == RBC_OK)
        rbc_note(&c->conversion->reading.notes, "the demands go to %s", c->files.files[1].path);
    return status;
}

static rbc_status write_tables(converter *c, rbc_error *err)
{
    FILE *stream;
    rbc_status status = rbc_output_set_add(&c->files, "", &stream, err);
    if (status == RBC_OK)
        status = rbc_csv_write_catalog(stream, c->catalog, err);
    return status == RBC_OK ? write_demands_table(c, err) : status;
}

/* The cost of some configuration. If there is none, any cap keeps the program infeasible. */
static rbc_status find_cap(converter *c, rbc_wide *cap, rbc_error *err)
{
    const rbc_answer *answer = &c->posed.answer;
    rbc_task task = rbc_posed_task(&c->posed);
    task.max_steps = CAP_STEPS;
    task.limits = c->conversion->limits;
    rbc_posed_forget(&c->posed); /* so that no file depends on the demands before it */
    RBC_TRY(rbc_pose(&c->posed, c->demand, err));
    RBC_TRY(rbc_posed_solve(&c->posed, &task, err));
    if (answer->outcome != RBC_UNKNOWN)
        *cap = answer->outcome == RBC_INFEASIBLE ? 0 : answer->cost;
    return RBC_OK;
}

static rbc_status linearise(converter *c, rbc_linear **linear, rbc_error *err)
{
    rbc_posed *posed = &c->posed;
    int32_t unbounded = -1;
    rbc_wide cap = RBC_NO_CAP;
    rbc_status status = rbc_pose(posed, c->demand, err);
    if (status == RBC_OK)
        status = rbc_linear_create(posed->model, posed->need, cap, linear, &unbounded, err);
    if (unbounded >= 0 && (status = find_cap(c, &cap, err)) == RBC_OK)
        status = rbc_linear_create(posed->model, posed->need, cap, linear, &unbounded, err);
    if (status == RBC_ERR_RANGE && unbounded >= 0)
        rbc_error_set(err,
                      "the rules of '%.100s' need a finite bound on its count, and none is known; "
                      "give it a max",
                      c->catalog->component_names[unbounded]);
    if (status != RBC_OK && err)
        rbc_error_set(err, "demand '%.100s': %s", c->demand->name, err->message);
    return status;
}

static rbc_status write_program(converter *c, bool is_only, rbc_error *err)
{
    FILE *stream;
    rbc_linear *linear = NULL;
    rbc_status status = linearise(c, &linear, err);
    if (status == RBC_OK)
        rbc_linear_name_rows(linear, c->posed.model);
    if (status == RBC_OK)
        status = is_only ? rbc_output_set_add(&c->files, "", &stream, err)
                         : rbc_output_set_add_numbered(&c->files, &stream, err);
    if (status == RBC_OK)
        status = rbc_mip_write(stream, c->format, c->catalog, linear, err);
    rbc_linear_destroy(linear);
    return status;
}

static rbc_status write_programs(converter *c, rbc_error *err)
{
    bool found;
    rbc_status status = next_demand(c, c->demand, &found, err);
    if (status == RBC_OK && !found)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "an MPS or LP file needs a demand; give a DEMANDS file");
    int64_t count = 0;
    c->files.comment = c->format == RBC_FILE_MPS ? "*" : "\\";
    while (status == RBC_OK && found && (status = next_demand(c, c->next, &found, err)) == RBC_OK) {
        status = write_program(c, ++count == 1 && !found, err);
        rbc_demand *written = c->demand;
        c->demand = c->next;
        c->next = written;
    }
    const rbc_notes *notes = &c->conversion->reading.notes;
    const char *name = c->conversion->output, *extension = strrchr(name, '.');
    if (status == RBC_OK && count > 1)
        rbc_note(notes, "%" PRId64 " demands: the models are %.*s-1%s and so on", count,
                 (int)(extension - name), name, extension);
    if (status == RBC_OK && c->format == RBC_FILE_MPS && c->catalog->origin &&
        c->catalog->origin->maximizing)
        rbc_note(notes,
                 "the MPS file minimises the negative of the objective; .lp keeps the sense");
    return status;
}

static rbc_status allocate(converter *c, rbc_error *err)
{
    c->what_if = (rbc_what_if){.idle = c->conversion->idle,
                               .fixed = c->conversion->fixed,
                               .max_count = RBC_UNLIMITED,
                               .max_kinds = RBC_UNLIMITED,
                               .budget = rbc_number_whole(-1)};
    if (c->what_if.idle.count > 0 && c->format != RBC_FILE_MPS && c->format != RBC_FILE_LP)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s: only an .mps or .lp file can say which components may idle",
                        c->conversion->output);
    RBC_TRY(rbc_posed_init(&c->posed, c->catalog, &c->what_if, err));
    RBC_TRY(rbc_demand_create(c->catalog, &c->demand, err));
    return rbc_demand_create(c->catalog, &c->next, err);
}

rbc_status rbc_convert_problem(const rbc_conversion *conversion, const rbc_catalog *catalog,
                               rbc_demand_supplier *supplier, void *context, rbc_error *err)
{
    const char *output = conversion->output;
    rbc_file_format format =
        *rbc_path_extension(output) ? rbc_format_of_name(output) : RBC_FILE_JSON;
    if (format == RBC_FILE_UNKNOWN)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: the output must end in .json, .csv, .mps or .lp",
                        conversion->output);
    const char *inputs[] = {conversion->demands, conversion->limit_table};
    converter c = {.conversion = conversion,
                   .files = {conversion->output, inputs, RBC_COUNT(inputs), .catalog = catalog},
                   .format = format,
                   .catalog = catalog,
                   .supplier = supplier,
                   .context = context};
    rbc_status status = allocate(&c, err);
    if (status == RBC_OK)
        status = c.format == RBC_FILE_JSON  ? write_instance(&c, err)
                 : c.format == RBC_FILE_CSV ? write_tables(&c, err)
                                            : write_programs(&c, err);
    if (status == RBC_OK)
        status = rbc_output_set_commit(&c.files, err);
    rbc_output_set_clear(&c.files);
    rbc_posed_clear(&c.posed);
    rbc_demand_destroy(c.demand);
    rbc_demand_destroy(c.next);
    return status;
}

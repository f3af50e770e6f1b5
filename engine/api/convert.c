/* Writes a catalogue and its demands in the format that the output's extension names.
 *
 * Demands go to NAME-demands.csv beside NAME.csv. An MPS or LP file holds one demand, so several
 * make NAME-1.mps, NAME-2.mps and so on. */
#include "engine/api/watch.h"
#include "engine/solve/features.h"
#include "engine/solve/posed.h"
#include "rbc/base/array.h"
#include "rbc/base/environment.h"
#include "rbc/io/csv/csv_writer.h"
#include "rbc/io/json/instance_writer.h"
#include "rbc/io/mip/mip_writer.h"
#include "rbc/io/stream/demand_stream.h"
#include "rbc/io/stream/output_set.h"
#include "rbc/model/configuration.h"

#include <inttypes.h>

/* The search for a cost that bounds the counts. Steps, so that the file is the same each time. */
enum { CAP_STEPS = 100000 };

typedef struct {
    const rbc_catalog *catalog;
    rbc_demand_stream *demands; /* may be NULL */
    rbc_options options;
    rbc_file_format format;
    rbc_output_set files;
    rbc_limits limits;
    rbc_posed posed;
    rbc_catalog edited; /* with the bounds and prices of the what-ifs; it only borrows */
    rbc_origin origin;  /* of that, if it has a floor */
    rbc_demand *demand, *next;
} converter;

static rbc_status next_demand(converter *c, rbc_demand *demand, bool *found, rbc_error *err)
{
    *found = false;
    if (rbc_limits_reached(&c->limits))
        return rbc_fail(err, RBC_STOPPED, "interrupted");
    return c->demands ? rbc_demand_stream_next(c->demands, demand, found, err) : RBC_OK;
}

static rbc_status write_instance(converter *c, rbc_error *err)
{
    FILE *stream;
    RBC_TRY(rbc_output_set_add(&c->files, "", &stream, err));
    rbc_instance_write_catalog(stream, &c->edited);
    bool found = true;
    for (bool first = true; found && !ferror(stream); first = false) {
        RBC_TRY(next_demand(c, c->demand, &found, err));
        if (found)
            rbc_instance_write_demand(stream, c->demand, first);
    }
    rbc_instance_write_end(stream);
    return RBC_OK;
}

/* From the demand at hand. */
static rbc_status write_demands_table(converter *c, rbc_error *err)
{
    RBC_LOCAL(rbc_csv_demands_close) rbc_csv_demands table = {0};
    FILE *stream;
    RBC_TRY(rbc_output_set_add(&c->files, "-demands", &stream, err));
    RBC_TRY(rbc_csv_demands_open(&table, c->catalog, err));
    for (bool found = true; found;) {
        rbc_csv_demands_add(&table, c->demand);
        RBC_TRY(next_demand(c, c->demand, &found, err));
    }
    RBC_TRY(rbc_csv_demands_write(&table, stream, err));
    rbc_note(&c->options.notes, "the demands go to %s", c->files.files[1].path);
    return RBC_OK;
}

static rbc_status write_tables(converter *c, rbc_error *err)
{
    FILE *stream;
    bool found;
    RBC_TRY(rbc_output_set_add(&c->files, "", &stream, err));
    RBC_TRY(rbc_csv_write_catalog(stream, &c->edited, err));
    RBC_TRY(next_demand(c, c->demand, &found, err));
    return found ? write_demands_table(c, err) : RBC_OK;
}

/* The cost of some configuration. If there is none, any cap keeps the program infeasible. */
static rbc_status find_cap(converter *c, rbc_wide *cap, rbc_error *err)
{
    rbc_posed *posed = &c->posed;
    rbc_posed_forget(posed); /* so that no file depends on the demands before it */
    RBC_TRY(rbc_pose(posed, c->demand, err));
    rbc_task task = rbc_posed_task(posed);
    task.max_steps = CAP_STEPS;
    task.limits = c->limits;
    RBC_TRY(rbc_posed_solve(posed, &task, err));
    if (posed->answer.outcome != RBC_UNKNOWN)
        *cap = posed->answer.outcome == RBC_INFEASIBLE ? 0 : posed->answer.cost;
    return RBC_OK;
}

/* The floor joins the constant of the objective. An infeasible model stays so without one. */
static rbc_status take_floor(converter *c, rbc_error *err)
{
    rbc_posed *posed = &c->posed;
    rbc_task task = rbc_posed_task(posed);
    task.limits = c->limits;
    RBC_TRY(rbc_posed_find_floor(posed, &task, err));
    c->origin = *c->catalog->origin;
    c->edited.origin = &c->origin;
    if (posed->floor == RBC_NO_FLOOR && posed->answer.outcome == RBC_INFEASIBLE)
        return RBC_OK;
    if (rbc_posed_cost(posed, 0, &c->origin.constant))
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT, "a model whose objective has no bound cannot be converted");
}

/* Any bounds keep an infeasible demand so. Where no cost yields one for a count that a rule has to
 * switch off, it gets the least that the rules leave. */
static rbc_status bound_at_will(converter *c, rbc_linear **linear, int32_t *unbounded,
                                rbc_error *err)
{
    const rbc_posed *posed = &c->posed;
    RBC_LOCAL_ARENA(arena);
    rbc_editor copy;
    RBC_TRY(rbc_editor_copy(&copy, &arena, posed->model, (rbc_added_rows){0}, err));
    rbc_note(&c->options.notes,
             "demand '%s' is infeasible, so '%s' and the like get an arbitrary max",
             c->demand->name, c->catalog->component_names[*unbounded]);
    rbc_status status = RBC_OK;
    while (*unbounded >= 0) {
        for (int32_t j = 0; j < copy.model.components; j++) {
            const rbc_rules *rules = rbc_rules_of(&copy.model, j);
            int64_t least = rules->owned + rbc_smallest_order(rules);
            if (copy.max[j] == RBC_UNLIMITED && (j == *unbounded || rules->min_order > 1))
                copy.max[j] = least > copy.min[j] ? least : copy.min[j];
        }
        status = rbc_linear_create(&copy.model, posed->need, 0, linear, unbounded, err);
    }
    return status;
}

static rbc_status linearize(converter *c, rbc_linear **linear, rbc_error *err)
{
    rbc_posed *posed = &c->posed;
    RBC_TRY(rbc_pose(posed, c->demand, err));
    if (rbc_catalog_needs_floor(c->catalog))
        RBC_TRY(take_floor(c, err));
    int32_t unbounded;
    rbc_wide cap = RBC_NO_CAP;
    rbc_status status = rbc_linear_create(posed->model, posed->need, cap, linear, &unbounded, err);
    if (unbounded >= 0) {
        RBC_TRY(find_cap(c, &cap, err));
        status = rbc_linear_create(posed->model, posed->need, cap, linear, &unbounded, err);
    }
    if (unbounded >= 0 && posed->answer.outcome == RBC_INFEASIBLE)
        status = bound_at_will(c, linear, &unbounded, err);
    if (unbounded >= 0)
        return rbc_fail(err, status,
                        "the rules of '%.100s' need a finite bound on its count, and none is "
                        "known; give it a max",
                        c->catalog->component_names[unbounded]);
    RBC_TRY(status);
    rbc_linear_name_rows(*linear, posed->model);
    rbc_wide budget = posed->scenario.budget;
    if (budget != RBC_NO_BUDGET)
        RBC_TRY(rbc_linear_add_budget(*linear, budget, err));
    const int64_t *grain = posed->scenario.grain;
    return !grain || rbc_linear_use_grains(*linear, grain, posed->model->components)
               ? RBC_OK
               : rbc_fail(err, RBC_ERR_RANGE, "the model's numbers are too large to write exactly");
}

static rbc_status write_program(converter *c, bool is_only, rbc_error *err)
{
    FILE *stream;
    rbc_linear *linear = NULL;
    rbc_error cause;
    rbc_status status = linearize(c, &linear, &cause);
    if (status != RBC_OK)
        rbc_error_set(err, "demand '%.100s': %s", c->demand->name, cause.message);
    if (status == RBC_OK)
        status = is_only ? rbc_output_set_add(&c->files, "", &stream, err)
                         : rbc_output_set_add_numbered(&c->files, &stream, err);
    if (status == RBC_OK)
        status = rbc_mip_write(stream, c->format, &c->edited, linear, err);
    rbc_linear_destroy(linear);
    return status;
}

static rbc_status write_programs(converter *c, rbc_error *err)
{
    bool found;
    RBC_TRY(next_demand(c, c->demand, &found, err));
    if (!found)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "an MPS or LP file needs a demand; give a DEMANDS file");
    int64_t count = 0;
    c->files.comment = c->format == RBC_FILE_MPS ? "*" : "\\";
    while (found) {
        RBC_TRY(next_demand(c, c->next, &found, err));
        RBC_TRY(write_program(c, ++count == 1 && !found, err));
        rbc_demand *written = c->demand;
        c->demand = c->next;
        c->next = written;
    }
    const char *name = c->files.path, *extension = strrchr(name, '.');
    if (count > 1)
        rbc_note(&c->options.notes, "%" PRId64 " demands: the models are %.*s-1%s and so on", count,
                 (int)(extension - name), name, extension);
    if (c->format == RBC_FILE_MPS && c->catalog->origin && c->catalog->origin->maximizing)
        rbc_note(&c->options.notes,
                 "the MPS file minimises the negative of the objective; .lp keeps the sense");
    return RBC_OK;
}

/* A catalogue holds bounds and prices. The other what-ifs need the rows of a program. */
static rbc_status refuse_rows(const converter *c, rbc_error *err)
{
    static const char *const names[] = {"idle", "fixed", "own", "max-count", "max-kinds", "budget"};
    for (int k = 0; k < RBC_COUNT(names); k++)
        if (rbc_options_given(&c->options, names[k]))
            return rbc_fail(err, RBC_ERR_INPUT, "%s: only an .mps or .lp file can hold --%s",
                            c->files.path, names[k]);
    return RBC_OK;
}

static rbc_status refuse_parts(const converter *c, rbc_error *err)
{
    for (int32_t j = 0; j < c->catalog->model.components; j++)
        if (rbc_catalog_part(c->catalog, j) != RBC_PART_VARIABLE)
            return rbc_fail(
                err, RBC_ERR_INPUT,
                "%s: only an .mps or .lp file can hold a variable that is free, or that "
                "improves the objective with no bound",
                c->files.path);
    return RBC_OK;
}

/* A table or instance has one place for a min, and one for a max. */
static rbc_status refuse_two_bounds(const converter *c, int32_t j, rbc_error *err)
{
    rbc_extent extent = rbc_catalog_extent(&c->edited, j);
    rbc_share share = rbc_catalog_share_of(&c->edited, j);
    if ((extent.min.numerator > 0 && rbc_share_has_min(&share)) ||
        (extent.max.numerator > 0 && rbc_extent_has_max(&extent) && rbc_share_has_max(&share)))
        return rbc_fail(
            err, RBC_ERR_INPUT,
            "%s: only an .mps or .lp file can bound both the count and the share of '%.100s'",
            c->files.path, c->catalog->component_names[j]);
    return RBC_OK;
}

/* The scenario of a whole catalogue gives the prices and exclusions. */
static rbc_status edit_catalog(converter *c, rbc_arena *arena, rbc_error *err)
{
    const rbc_what_if *what_if = &c->options.what_if;
    rbc_what_if prices = {.exclude = what_if->exclude,
                          .price = what_if->price,
                          .max_count = RBC_UNLIMITED,
                          .max_kinds = RBC_UNLIMITED,
                          .budget = {-1, 1}};
    rbc_extent *extents;
    rbc_share *shares;
    rbc_scenario scenario;
    RBC_TRY(rbc_what_if_extents(what_if, c->catalog, arena, &extents, err));
    RBC_TRY(rbc_what_if_shares(what_if, c->catalog, arena, &shares, err));
    int64_t *unlimited = RBC_TAKE(arena, int64_t, c->catalog->model.components);
    if (!unlimited)
        return rbc_no_memory(err);
    for (int32_t j = 0; j < c->catalog->model.components; j++)
        unlimited[j] = RBC_UNLIMITED;
    c->edited.model.max = unlimited;
    c->edited.extents = NULL;
    c->edited.shares = NULL;
    c->edited.has_divisible = false;
    RBC_TRY(rbc_scenario_init(&scenario, arena, &c->edited, &prices, err));
    c->edited.model = *scenario.model;
    c->edited.price_unit = scenario.price_unit;
    c->edited.extents = extents;
    c->edited.shares = shares;
    for (int32_t j = 0; j < c->edited.model.components; j++) {
        if (c->edited.model.max[j] == 0)
            extents[j].max = rbc_number_whole(0);
        RBC_TRY(refuse_two_bounds(c, j, err));
    }
    return RBC_OK;
}

static rbc_status write_files(converter *c, rbc_error *err)
{
    RBC_TRY(rbc_demand_create(c->catalog, &c->demand, err));
    RBC_TRY(rbc_demand_create(c->catalog, &c->next, err));
    c->edited = *c->catalog;
    if (c->format == RBC_FILE_MPS || c->format == RBC_FILE_LP) {
        RBC_TRY(rbc_posed_init(&c->posed, c->catalog, &c->options.what_if, err));
        c->edited.price_unit = c->posed.scenario.price_unit;
        return write_programs(c, err);
    }
    RBC_TRY(refuse_rows(c, err));
    RBC_TRY(refuse_parts(c, err));
    RBC_LOCAL_ARENA(arena);
    RBC_TRY(edit_catalog(c, &arena, err));
    return c->format == RBC_FILE_JSON ? write_instance(c, err) : write_tables(c, err);
}

static rbc_status convert(void *context, rbc_watch *watch, rbc_error *err)
{
    converter *c = context;
    c->limits = rbc_watch_limits(watch);
    rbc_status status = write_files(c, err);
    if (status == RBC_OK)
        status = rbc_output_set_commit(&c->files, err);
    return status != RBC_OK && rbc_watch_is_stopped(watch) ? RBC_STOPPED : status;
}

rbc_status rbc_catalog_write(const rbc_catalog *catalog, rbc_demand_stream *demands,
                             const char *path, const rbc_options *options, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    RBC_TRY(rbc_options_expect(&options, "write", err));
    rbc_file_format format = *rbc_path_extension(path) ? rbc_format_of_name(path) : RBC_FILE_JSON;
    if (format == RBC_FILE_UNKNOWN)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: the output must end in .json, .csv, .mps or .lp",
                        path);
    const char *file = demands ? rbc_demand_stream_file(demands) : "";
    const char *inputs[] = {*file ? file : NULL,
                            demands ? rbc_demand_stream_other_file(demands) : NULL};
    converter c = {catalog, demands, .format = format,
                   .files = {path, inputs, RBC_COUNT(inputs), .catalog = catalog}};
    rbc_status status =
        rbc_bind_what_if(&c.options, options, catalog, RBC_METHOD_EXACT, RBC_WITH_CONVERT, err);
    if (status == RBC_OK)
        status = rbc_watch_run(options->stopper, convert, &c, err);
    rbc_output_set_clear(&c.files);
    rbc_posed_clear(&c.posed);
    rbc_demand_destroy(c.demand);
    rbc_demand_destroy(c.next);
    rbc_options_clear(&c.options);
    return status;
}

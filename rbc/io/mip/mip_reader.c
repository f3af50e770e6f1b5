#include "rbc/io/mip/mip_reader.h"

#include "rbc/io/mip/mip_input.h"
#include "rbc/io/mip/to_catalog.h"

static rbc_status mark_divisible(rbc_integer_program *program, const char *pattern, rbc_error *err)
{
    const rbc_names *names = &program->variable_names;
    int32_t named = rbc_names_match(names, pattern);
    if (named >= 0) {
        program->variables[named].integer = false;
        return RBC_OK;
    }
    bool found = false;
    for (int32_t j = 0; j < names->count; j++) {
        if (rbc_wildcards_match(pattern, names->names[j], false)) {
            program->variables[j].integer = false;
            found = true;
        }
    }
    return found
               ? RBC_OK
               : rbc_fail(err, RBC_ERR_INPUT, "--divisible: no variable matches '%.100s'", pattern);
}

/* Widens the bounds to 0, and keeps what that adds out by a gap. */
static void include_zero(rbc_variable *variable)
{
    rbc_interval *bounds = &variable->bounds;
    rbc_number zero = rbc_number_whole(0);
    if (bounds->has_lower && bounds->has_upper &&
        rbc_number_compare(bounds->lower, bounds->upper) > 0) {
        bounds->lower = bounds->upper = zero;
    } else if (bounds->has_lower && bounds->lower.numerator > 0) {
        variable->gap = bounds->lower;
        bounds->lower = zero;
    } else if (bounds->has_upper && bounds->upper.numerator < 0) {
        variable->gap = rbc_number_negate(bounds->upper);
        bounds->upper = zero;
    }
}

static rbc_status convert(rbc_integer_program *program, rbc_strings divisible, rbc_catalog **out,
                          rbc_error *err)
{
    for (int k = 0; k < divisible.count; k++)
        RBC_TRY(mark_divisible(program, divisible.items[k], err));
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        if (program->variables[j].integer)
            rbc_interval_round(&program->variables[j].bounds);
        if (program->variables[j].semi)
            include_zero(&program->variables[j]);
    }
    RBC_TRY(rbc_integer_program_sort(program, err));
    RBC_TRY(rbc_substitute_helpers(program, err));
    RBC_TRY(rbc_spread_defined_costs(program, err));
    RBC_TRY(rbc_mark_implied_whole(program, err));
    RBC_TRY(rbc_find_missing_bounds(program, err));
    return rbc_integer_program_to_catalog(program, out, err);
}

rbc_status rbc_mip_read(rbc_source *source, rbc_file_format format, rbc_catalog **out,
                        rbc_error *err)
{
    *out = NULL;
    rbc_mip_input in = {.source = source, .program = rbc_integer_program_empty()};
    rbc_integer_program *program = &in.program;
    in.status = rbc_source_hold(source, &in.error);
    rbc_source_rewind(source);
    (format == RBC_FILE_MPS ? rbc_mps_read : rbc_lp_read)(&in);
    rbc_text_clear(&in.line);
    rbc_strings divisible = rbc_source_options(source)->divisible;
    rbc_status status = in.status == RBC_OK ? convert(program, divisible, out, &in.cause) : RBC_OK;
    if (status != RBC_OK)
        rbc_mip_record(&in, program->culprit < 0 ? 1 : program->variables[program->culprit].line,
                       status);
    rbc_integer_program_clear(program);
    if (in.status != RBC_OK && err)
        *err = in.error;
    return in.status;
}

#include "rbc/io/mip/mip_reader.h"

#include "rbc/io/mip/continuous.h"
#include "rbc/io/mip/lp_reader.h"
#include "rbc/io/mip/mps_reader.h"
#include "rbc/io/mip/to_catalog.h"

/* Returns how many there are. */
static int32_t round_integer_bounds(rbc_integer_program *program)
{
    int32_t count = 0;
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        if (program->variables[j].integer) {
            rbc_interval_round(&program->variables[j].bounds);
            count++;
        }
    }
    return count;
}

static rbc_status convert(rbc_integer_program *program, rbc_lp_bounder lp, rbc_catalog **out,
                          rbc_error *err)
{
    int32_t integers = round_integer_bounds(program);
    rbc_status status = rbc_integer_program_sort(program, err);
    if (status == RBC_OK)
        status = rbc_remove_continuous(program, err);
    if (status == RBC_OK && integers == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "the model has no integer variables");
    if (status == RBC_OK)
        status = rbc_find_missing_bounds(program, lp, err);
    return status == RBC_OK ? rbc_integer_program_to_catalog(program, out, err) : status;
}

rbc_status rbc_mip_read(rbc_source *source, rbc_file_format format, rbc_lp_bounder lp,
                        rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    rbc_mip_input in = {.source = source, .program = rbc_integer_program_empty()};
    rbc_integer_program *program = &in.program;
    in.status = rbc_source_hold(source, &in.error);
    rbc_source_rewind(source);
    (format == RBC_FILE_MPS ? rbc_mps_read : rbc_lp_read)(&in);
    rbc_text_clear(&in.line);
    rbc_status status = in.status == RBC_OK ? convert(program, lp, out, &in.cause) : RBC_OK;
    if (status != RBC_OK)
        rbc_mip_record(&in, program->culprit < 0 ? 1 : program->variables[program->culprit].line,
                       status);
    rbc_integer_program_clear(program);
    if (in.status != RBC_OK && err)
        *err = in.error;
    return in.status;
}

#include "rbc/io/mip/mip_input.h"

#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"

#include <inttypes.h>
#include <math.h>

/* From these sizes on, other solvers take a limit for none. */
#define HUGE_BOUND ((rbc_wide)10000000000 * 10000000000)
#define HUGE_SIDE (HUGE_BOUND * 10000000000)
#define INFINITE RBC_WIDE_MAX

char *rbc_mip_line(rbc_mip_input *in)
{
    const char *line = NULL;
    size_t length = 0;
    if (in->status == RBC_OK)
        in->status = rbc_source_line(in->source, &line, &length, &in->error);
    if (in->status != RBC_OK || !line)
        return NULL;
    in->line.length = 0;
    rbc_text_add_bytes(&in->line, line, length);
    if (in->line.failed)
        rbc_mip_check(in, rbc_no_memory(&in->cause));
    else if (memchr(line, '\0', length))
        rbc_mip_check(in, rbc_fail(&in->cause, RBC_ERR_INPUT, "the line holds a zero byte"));
    else
        in->line.bytes[rbc_plain_spaces(in->line.bytes, length)] = '\0';
    return in->status == RBC_OK ? in->line.bytes : NULL;
}

int64_t rbc_mip_line_number(const rbc_mip_input *in)
{
    int64_t line = rbc_source_line_number(in->source);
    return line > 0 ? line : 1;
}

void rbc_mip_record(rbc_mip_input *in, int64_t line, rbc_status status)
{
    if (in->status != RBC_OK)
        return;
    in->status = status;
    rbc_error_at(&in->error, rbc_source_name(in->source), line, in->cause.message);
}

bool rbc_mip_check(rbc_mip_input *in, rbc_status status)
{
    if (status != RBC_OK)
        rbc_mip_record(in, rbc_mip_line_number(in), status);
    return status == RBC_OK;
}

bool rbc_mip_is_infinity(const char *text)
{
    text += *text == '+' || *text == '-';
    return rbc_is_word(text, "inf") || rbc_is_word(text, "infinity");
}

static bool is_too_large(const char *text)
{
    double value = 0;
    rbc_double_parse(text, &value); /* which leaves an infinity if even a double overflows */
    return fabs(value) >= (double)HUGE_SIDE;
}

bool rbc_mip_number(rbc_mip_input *in, const char *text, bool cost, rbc_number *out)
{
    bool restored;
    rbc_status status = rbc_number_parse_printed(text, cost, out, &restored, &in->cause);
    if (status == RBC_OK && !restored && !cost && out->denominator != 1)
        restored = rbc_number_restore_fraction(text, out);
    if (status == RBC_OK && restored)
        rbc_source_note_fraction(in->source, rbc_mip_line_number(in), text, *out);
    if (status == RBC_ERR_RANGE ? is_too_large(text)
                                : status != RBC_OK && rbc_mip_is_infinity(text)) {
        *out = rbc_number_whole(*text == '-' ? -INFINITE : INFINITE);
        return true;
    }
    return rbc_mip_check(in, status);
}

static bool is_infinite(rbc_number number)
{
    return rbc_wide_abs(number.numerator) == INFINITE;
}

static bool too_large(rbc_mip_input *in)
{
    return rbc_mip_check(in, rbc_fail(&in->cause, RBC_ERR_RANGE,
                                      "a number is infinite, or too large to be kept exactly"));
}

bool rbc_mip_add(rbc_mip_input *in, rbc_number *sum, rbc_number number)
{
    if (is_infinite(*sum) || is_infinite(number) || !rbc_number_add(*sum, number, sum))
        return too_large(in);
    return true;
}

bool rbc_mip_variable(rbc_mip_input *in, const char *name, int32_t *index)
{
    return rbc_mip_check(in, rbc_integer_program_variable(
                                 &in->program, name, rbc_mip_line_number(in), index, &in->cause));
}

bool rbc_mip_add_term(rbc_mip_input *in, int32_t row, int32_t variable, rbc_number coefficient)
{
    if (row == RBC_OBJECTIVE_ROW)
        return rbc_mip_add(in, &in->program.variables[variable].cost, coefficient);
    if (is_infinite(coefficient))
        return too_large(in);
    rbc_term term = {row, variable, coefficient};
    return rbc_mip_check(in, rbc_integer_program_add_term(&in->program, term, &in->cause));
}

static bool reaches(rbc_number value, rbc_wide size)
{
    return rbc_number_compare(value, rbc_number_whole(size)) >= 0;
}

static bool set_limit(rbc_mip_input *in, rbc_interval *interval, rbc_side sense, rbc_number value,
                      rbc_number constant, rbc_wide huge)
{
    bool lower = (sense & RBC_AT_LEAST) && !reaches(rbc_number_negate(value), huge);
    bool upper = (sense & RBC_AT_MOST) && !reaches(value, huge);
    if ((lower || upper) && !rbc_mip_add(in, &value, rbc_number_negate(constant)))
        return false;
    if (sense & RBC_AT_LEAST) {
        interval->has_lower = lower;
        interval->lower = value;
    }
    if (sense & RBC_AT_MOST) {
        interval->has_upper = upper;
        interval->upper = value;
    }
    return true;
}

bool rbc_mip_set_bound(rbc_mip_input *in, int32_t variable, rbc_side sense, rbc_number value)
{
    return set_limit(in, &in->program.variables[variable].bounds, sense, value, rbc_number_whole(0),
                     HUGE_BOUND);
}

bool rbc_mip_set_side(rbc_mip_input *in, int32_t row, rbc_side sense, rbc_number value,
                      rbc_number constant)
{
    return set_limit(in, &in->program.rows[row], sense, value, constant, HUGE_SIDE);
}

bool rbc_mip_is_huge_side(rbc_number value)
{
    return reaches(value, HUGE_SIDE) || reaches(rbc_number_negate(value), HUGE_SIDE);
}

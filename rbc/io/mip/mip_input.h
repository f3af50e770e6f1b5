/* What the MPS and LP readers share: lines, numbers, and the program that they fill.
 *
 * The first failure is kept, with its place, and ends the input. So a reader need not pass statuses
 * up: a function that returns false has recorded why. */
#ifndef RBC_IO_MIP_MIP_INPUT_H
#define RBC_IO_MIP_MIP_INPUT_H

#include "rbc/base/text.h"
#include "rbc/io/mip/integer_program.h"
#include "rbc/io/source.h"
#include "rbc/model/demand.h"

typedef struct {
    rbc_source *source;
    rbc_integer_program program;
    rbc_text line;
    rbc_status status;
    rbc_error error;
    rbc_error cause; /* for a call whose status goes to rbc_mip_check() */
} rbc_mip_input;

/* The next line, terminated, and with plain spaces. NULL at the end or after a failure. */
char *rbc_mip_line(rbc_mip_input *in);
int64_t rbc_mip_line_number(const rbc_mip_input *in);

/* These return false. The first two blame the current line. */
bool rbc_mip_check(rbc_mip_input *in, rbc_status status); /* but true for RBC_OK */
#define rbc_mip_fail(in, ...) rbc_mip_fail_at(in, rbc_mip_line_number(in), __VA_ARGS__)
#define rbc_mip_fail_at(in, line, ...) \
    (rbc_error_set(&(in)->cause, __VA_ARGS__), rbc_mip_record(in, line, RBC_ERR_INPUT), false)
void rbc_mip_record(rbc_mip_input *in, int64_t line, rbc_status status);

/* Restores a rounded fraction, unless it is a `cost`, which must stay a decimal. `inf`, `infinity`
 * and whatever is too large to keep are infinite, which only a limit can be. */
bool rbc_mip_number(rbc_mip_input *in, const char *text, bool cost, rbc_number *out);
bool rbc_mip_is_infinity(const char *text);

/* Fails on an infinite number. */
bool rbc_mip_add(rbc_mip_input *in, rbc_number *sum, rbc_number number);

enum { RBC_OBJECTIVE_ROW = -1 };
bool rbc_mip_variable(rbc_mip_input *in, const char *name, int32_t *index);
bool rbc_mip_add_term(rbc_mip_input *in, int32_t row, int32_t variable, rbc_number coefficient);

/* Each replaces the sides that `sense` names. A huge value takes the side away, as in other
 * solvers. A row's terms are compared with `value` less `constant`. */
bool rbc_mip_set_bound(rbc_mip_input *in, int32_t variable, rbc_side sense, rbc_number value);
bool rbc_mip_set_side(rbc_mip_input *in, int32_t row, rbc_side sense, rbc_number value,
                      rbc_number constant);
bool rbc_mip_is_huge_side(rbc_number value);

/* CPLEX LP, as the well-known solvers and modelling tools write it.
 * Fills the input's program, or records a failure there. */
void rbc_lp_read(rbc_mip_input *in);

/* Fixed and free MPS, as the well-known solvers and modelling tools write them.
 * Fills the input's program, or records a failure there. */
void rbc_mps_read(rbc_mip_input *in);

#endif

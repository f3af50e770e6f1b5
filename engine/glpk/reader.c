#include "engine/glpk/reader.h"

#include "engine/glpk/guard.h"
#include "engine/glpk/transcript.h"
#include "rbc/io/program.h"

#include <errno.h>
#include <glpk.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NAME_ROOM = 256 }; /* GLPK's limit */

/* From these sizes on, other solvers take a bound for none. */
#define INFINITE_BOUND 1e20
#define INFINITE_SIDE 1e30

typedef struct {
    rbc_transcript transcript;
    bool is_mps;
    char path[32]; /* of the transcript */
    rbc_program program;
    size_t term_count;
    const rbc_ticket *mended; /* the first rounded fraction, noted on the caller's thread */
    rbc_number mended_value;
} reader;

static const rbc_ticket *ticket_of(const reader *r, double value)
{
    double index = fabs(value) - RBC_FIRST_TICKET;
    if (index < 0 || index >= (double)r->transcript.ticket_count)
        return NULL;
    return &r->transcript.tickets[(size_t)index];
}

static const char *numeral_of(const reader *r, const rbc_ticket *ticket)
{
    return r->transcript.numerals.bytes + ticket->start;
}

static rbc_status locate(const reader *r, int64_t line, rbc_status status, rbc_error *err)
{
    if (status != RBC_OK && err)
        rbc_error_at(err, rbc_source_name(r->transcript.source), line, err->message);
    return status;
}

static rbc_status redeem(reader *r, double value, bool price, rbc_number *out, rbc_error *err)
{
    const rbc_ticket *ticket = ticket_of(r, value);
    *out = rbc_number_whole((value > 0) - (value < 0));
    if (!ticket)
        return RBC_OK;
    bool mended;
    rbc_status status = rbc_number_parse_printed(numeral_of(r, ticket), price, out, &mended, err);
    if (mended && !r->mended) {
        r->mended = ticket;
        r->mended_value = *out;
    }
    if (value < 0)
        out->numerator = -out->numerator;
    return locate(r, ticket->line, status, err);
}

/* `outwards` is -1 for a lower bound and 1 for an upper one. */
static rbc_status redeem_bound(reader *r, double value, int outwards, double infinite,
                               rbc_number *out, bool *finite, rbc_error *err)
{
    const rbc_ticket *ticket = ticket_of(r, value);
    double size = 0;
    if (ticket)
        rbc_double_parse(numeral_of(r, ticket), &size);
    *finite = fabs(value) < RBC_TICKET_LIMIT && !(size >= infinite && value * outwards > 0);
    return *finite ? redeem(r, value, false, out, err) : RBC_OK;
}

static rbc_status redeem_interval(reader *r, double lower, double upper, double infinite,
                                  rbc_interval *out, rbc_error *err)
{
    rbc_status status = redeem_bound(r, lower, -1, infinite, &out->lower, &out->has_lower, err);
    if (status != RBC_OK)
        return status;
    return redeem_bound(r, upper, 1, infinite, &out->upper, &out->has_upper, err);
}

/* Fills in the side of a row that its range gives. */
static rbc_status add_range(reader *r, double ticket, bool upwards, rbc_interval *row,
                            rbc_error *err)
{
    rbc_number range;
    bool finite;
    rbc_status status = redeem_bound(r, ticket, 1, INFINITE_SIDE, &range, &finite, err);
    if (status != RBC_OK || !finite || !(upwards ? row->has_lower : row->has_upper))
        return status;
    row->has_lower = row->has_upper = true;
    range.numerator *= upwards ? 1 : -1;
    if (rbc_number_add(upwards ? row->lower : row->upper, range,
                       upwards ? &row->upper : &row->lower))
        return RBC_OK;
    return locate(r, ticket_of(r, ticket)->line,
                  rbc_fail(err, RBC_ERR_RANGE, "the range cannot be added exactly"), err);
}

static const char *restored(const char *name, char room[NAME_ROOM])
{
    snprintf(room, NAME_ROOM, "%s", name ? name : "row");
    rbc_transcript_restore(room);
    return room;
}

static rbc_status take_row(reader *r, glp_prob *problem, int i, rbc_error *err)
{
    char name[NAME_ROOM];
    double lower = glp_get_row_lb(problem, i), upper = glp_get_row_ub(problem, i);
    rbc_interval *row = &r->program.rows[i - 1];
    rbc_status status = redeem_interval(r, lower, upper, INFINITE_SIDE, row, err);
    if (status == RBC_OK && r->is_mps && glp_get_row_type(problem, i) == GLP_DB)
        status =
            add_range(r, (upper - lower) / RBC_RANGE_SCALE, upper >= RBC_TICKET_LIMIT, row, err);
    if (status != RBC_OK)
        return status;
    return rbc_names_add(&r->program.row_names, restored(glp_get_row_name(problem, i), name), err);
}

static rbc_status take_bounds(reader *r, glp_prob *problem, int j, rbc_interval *bounds,
                              rbc_error *err)
{
    double lower = glp_get_col_lb(problem, j), upper = glp_get_col_ub(problem, j);
    rbc_status status = redeem_interval(r, lower, upper, INFINITE_BOUND, bounds, err);
    /* Two customs of MPS that GLPK does not keep: a lower bound lifts an integer's default upper
     * bound of 1, and a negative upper bound lifts the default lower bound of 0. */
    if (r->is_mps && upper == 1 && lower != 0)
        bounds->has_upper = false;
    if (r->is_mps && lower == 0 && bounds->has_upper && bounds->upper.numerator < 0)
        bounds->has_lower = false;
    return status;
}

/* Room for one column, indexed from 1. */
typedef struct {
    int *rows;
    double *values;
} column_room;

static void note_line(const reader *r, double value, rbc_variable *variable)
{
    const rbc_ticket *ticket = ticket_of(r, value);
    if (ticket && (variable->line == 0 || ticket->line < variable->line))
        variable->line = ticket->line;
}

static rbc_status take_variable(reader *r, glp_prob *problem, int j, column_room room,
                                rbc_variable *variable, rbc_error *err)
{
    *variable = (rbc_variable){.end = r->term_count};
    note_line(r, glp_get_obj_coef(problem, j), variable);
    rbc_status status = redeem(r, glp_get_obj_coef(problem, j), true, &variable->cost, err);
    if (r->transcript.negated)
        variable->cost.numerator = -variable->cost.numerator;
    int length = glp_get_mat_col(problem, j, room.rows, room.values);
    for (int k = 1; status == RBC_OK && k <= length; k++) {
        rbc_term *term = &r->program.terms[variable->end];
        term->row = room.rows[k] - 1;
        note_line(r, room.values[k], variable);
        status = redeem(r, room.values[k], false, &term->coefficient, err);
        variable->end += term->coefficient.numerator != 0;
    }
    note_line(r, glp_get_col_lb(problem, j), variable);
    note_line(r, glp_get_col_ub(problem, j), variable);
    if (variable->line == 0)
        variable->line = 1;
    return status == RBC_OK ? take_bounds(r, problem, j, &variable->bounds, err) : status;
}

static bool is_one_value(const rbc_interval *interval)
{
    return interval->has_lower && interval->has_upper &&
           rbc_number_compare(interval->lower, interval->upper) == 0;
}

/* GLPK, CPLEX and Gurobi write a ranged row in LP as an equation with a slack of such a name. */
static bool is_range_slack(const reader *r, const char *name, const rbc_variable *variable)
{
    if ((strncmp(name, "~r_", 3) != 0 && strncmp(name, "Rg", 2) != 0) ||
        variable->cost.numerator != 0 || variable->end != r->term_count + 1)
        return false;
    const rbc_term *term = &r->program.terms[r->term_count];
    return is_one_value(&r->program.rows[term->row]) && variable->bounds.has_lower &&
           variable->bounds.has_upper &&
           rbc_number_compare(variable->bounds.lower, variable->bounds.upper) <= 0;
}

static rbc_status take_range_slack(reader *r, const rbc_interval *bounds, rbc_error *err)
{
    const rbc_term *term = &r->program.terms[r->term_count];
    rbc_interval *row = &r->program.rows[term->row];
    rbc_number factor = {-term->coefficient.numerator, term->coefficient.denominator}, down, up;
    bool rising = factor.numerator > 0;
    if (rbc_number_multiply(rising ? bounds->lower : bounds->upper, factor, &down) &&
        rbc_number_multiply(rising ? bounds->upper : bounds->lower, factor, &up) &&
        rbc_number_add(row->lower, down, &row->lower) &&
        rbc_number_add(row->upper, up, &row->upper))
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_RANGE, "the range cannot be added exactly");
}

/* A fixed column in no row is how writers state a constant of the objective. */
static rbc_status take_continuous(reader *r, const char *name, const rbc_variable *variable,
                                  rbc_error *err)
{
    const rbc_interval *bounds = &variable->bounds;
    if (is_range_slack(r, name, variable))
        return take_range_slack(r, bounds, err);
    if (variable->end > r->term_count || !is_one_value(bounds))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "variable '%s' is continuous; rbc solves pure integer programs", name);
    rbc_number cost;
    if (rbc_number_multiply(variable->cost, bounds->lower, &cost) &&
        rbc_number_add(r->program.constant, cost, &r->program.constant))
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_RANGE, "the objective's constant is too large");
}

static rbc_status take_first_sides(reader *r, glp_prob *problem, int j, bool lower,
                                   column_room room, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int k = glp_get_mat_col(problem, j, room.rows, room.values); status == RBC_OK && k; k--) {
        rbc_interval *row = &r->program.rows[room.rows[k] - 1];
        bool *finite = lower ? &row->has_lower : &row->has_upper;
        if (*finite)
            return locate(r, ticket_of(r, room.values[k])->line,
                          rbc_fail(err, RBC_ERR_INPUT, "a range is written as 1 <= x + y <= 2"),
                          err);
        status = redeem_bound(r, room.values[k], lower ? -1 : 1, INFINITE_SIDE,
                              lower ? &row->lower : &row->upper, finite, err);
    }
    return status;
}

static rbc_status take_column(reader *r, glp_prob *problem, int j, column_room room, rbc_error *err)
{
    const char *glpk_name = glp_get_col_name(problem, j);
    bool lower = strcmp(glpk_name, RBC_LOWER_COLUMN) == 0;
    if (lower || strcmp(glpk_name, RBC_UPPER_COLUMN) == 0)
        return take_first_sides(r, problem, j, lower, room, err);
    rbc_variable *variable = &r->program.variables[r->program.variable_names.count];
    rbc_status status = take_variable(r, problem, j, room, variable, err);
    if (status != RBC_OK)
        return status;
    if (strncmp(glpk_name, RBC_CONSTANT_COLUMN, strlen(RBC_CONSTANT_COLUMN)) == 0)
        variable->bounds = (rbc_interval){{1, 1}, {1, 1}, true, true};
    char name[NAME_ROOM];
    restored(glpk_name, name);
    if (glp_get_col_kind(problem, j) == GLP_CV)
        return locate(r, variable->line, take_continuous(r, name, variable, err), err);
    r->term_count = variable->end;
    return rbc_names_add(&r->program.variable_names, name, err);
}

static rbc_status take_program(reader *r, glp_prob *problem, rbc_error *err)
{
    rbc_program *program = &r->program;
    int rows = glp_get_num_rows(problem), columns = glp_get_num_cols(problem);
    program->rows = calloc(rows + 1, sizeof *program->rows);
    program->variables = calloc(columns + 1, sizeof *program->variables);
    program->terms = calloc(glp_get_num_nz(problem) + 1, sizeof *program->terms);
    if (!program->rows || !program->variables || !program->terms)
        return rbc_no_memory(err);
    const rbc_transcript *transcript = &r->transcript;
    program->maximizing =
        (transcript->maximizing || glp_get_obj_dir(problem) == GLP_MAX) != transcript->negated;
    rbc_status status = redeem(r, glp_get_obj_coef(problem, 0), true, &program->constant, err);
    if (transcript->constant_as_rhs == transcript->negated)
        program->constant.numerator = -program->constant.numerator;
    for (int i = 1; status == RBC_OK && i <= rows; i++)
        status = take_row(r, problem, i, err);
    column_room room = {glp_alloc(rows + 1, sizeof(int)), glp_alloc(rows + 1, sizeof(double))};
    for (int j = 1; status == RBC_OK && j <= columns; j++)
        status = take_column(r, problem, j, room, err);
    if (status == RBC_OK && program->variable_names.count == 0)
        return locate(r, 1, rbc_fail(err, RBC_ERR_INPUT, "the model has no variables"), err);
    return status;
}

/* GLPK has said "PATH:LINE: what is wrong". */
static rbc_status report_fault(const reader *r, const rbc_glpk_call *call, rbc_error *err)
{
    for (int k = 0; k < 2; k++) {
        rbc_error said = call->said[k];
        size_t length = strlen(r->path);
        if (strncmp(said.message, r->path, length) != 0 || said.message[length] != ':')
            continue;
        char *rest;
        int64_t line = strtoll(said.message + length + 1, &rest, 10) - r->transcript.added_lines;
        rbc_transcript_restore(rest);
        rbc_error_set(err, "%s", rest + strspn(rest, ": "));
        return locate(r, line, RBC_ERR_INPUT, err);
    }
    return rbc_fail(err, RBC_ERR_IO, "%s: GLPK could not read it: %s",
                    rbc_source_name(r->transcript.source), call->said[1].message);
}

static rbc_status read_transcript(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    reader *r = context;
    glp_prob *problem = glp_create_prob();
    int failed = r->is_mps ? glp_read_mps(problem, GLP_MPS_FILE, NULL, r->path)
                           : glp_read_lp(problem, NULL, r->path);
    return failed ? report_fault(r, call, err) : take_program(r, problem, err);
}

/* GLPK reads only from a path, so the transcript gets one that needs no disk. */
static rbc_status hand_to_glpk(reader *r, rbc_error *err)
{
    rbc_text *text = &r->transcript.text;
    if (text->failed || r->transcript.numerals.failed)
        return rbc_no_memory(err);
    int descriptor = memfd_create("rbc", MFD_CLOEXEC);
    ssize_t written = descriptor < 0 ? -1 : 0;
    for (size_t done = 0; written >= 0 && done < text->length; done += written)
        written = write(descriptor, text->bytes + done, text->length - done);
    snprintf(r->path, sizeof r->path, "/proc/self/fd/%d", descriptor);
    rbc_status status = written < 0
                            ? rbc_fail(err, RBC_ERR_IO, "%s: cannot copy it for GLPK: %s",
                                       rbc_source_name(r->transcript.source), strerror(errno))
                            : rbc_glpk_run(read_transcript, r, NULL, err);
    if (descriptor >= 0)
        close(descriptor);
    /* What makes GLPK give up here is the file, not a fault of ours. */
    return status == RBC_ERR_INTERNAL ? locate(r, 1, RBC_ERR_INPUT, err) : status;
}

static rbc_status read_model(rbc_source *source, bool is_mps, rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    reader r = {.transcript.source = source, .is_mps = is_mps};
    rbc_status status = rbc_source_hold(source, err);
    rbc_source_rewind(source);
    if (status == RBC_OK)
        status = (is_mps ? rbc_transcribe_mps : rbc_transcribe_lp)(&r.transcript, err);
    if (status == RBC_OK)
        status = hand_to_glpk(&r, err);
    if (status == RBC_OK && r.mended)
        rbc_source_note_fraction(source, r.mended->line, numeral_of(&r, r.mended), r.mended_value);
    rbc_transcript_clear(&r.transcript);
    if (status == RBC_OK)
        status = rbc_program_to_catalog(&r.program, rbc_source_name(source), out, err);
    rbc_program_clear(&r.program);
    return status;
}

rbc_status rbc_glpk_read_mps(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    return read_model(source, true, out, err);
}

rbc_status rbc_glpk_read_lp(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    return read_model(source, false, out, err);
}

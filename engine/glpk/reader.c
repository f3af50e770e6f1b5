#include "engine/glpk/reader.h"

#include "engine/glpk/collation.h"
#include "rbc/io/mip/integer_program.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { NAME_ROOM = 256 }; /* GLPK's limit */

/* From these sizes on, other solvers take a bound for none. */
#define INFINITE_BOUND 1e20
#define INFINITE_SIDE 1e30

typedef struct {
    rbc_transcript transcript;
    rbc_collation collation;
    rbc_integer_program program;
    size_t term_count;
    bool noted_default_bounds;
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
    if (status == RBC_OK && mended)
        rbc_source_note_fraction(r->transcript.source, ticket->line, numeral_of(r, ticket), *out);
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
    snprintf(room, NAME_ROOM, "%s", name);
    rbc_transcript_restore(room);
    return room;
}

static rbc_status take_row(reader *r, int32_t i, rbc_error *err)
{
    char name[NAME_ROOM];
    double lower = r->collation.rows[i].lower, upper = r->collation.rows[i].upper;
    rbc_interval *row = &r->program.rows[i];
    rbc_status status = redeem_interval(r, lower, upper, INFINITE_SIDE, row, err);
    if (status == RBC_OK && r->collation.rows[i].ranged)
        status =
            add_range(r, (upper - lower) / RBC_RANGE_SCALE, upper >= RBC_TICKET_LIMIT, row, err);
    if (status != RBC_OK)
        return status;
    return rbc_names_add(&r->program.row_names, restored(r->collation.row_names.names[i], name),
                         err);
}

static rbc_status take_bounds(reader *r, double lower, double upper, rbc_interval *bounds,
                              rbc_error *err)
{
    rbc_status status = redeem_interval(r, lower, upper, INFINITE_BOUND, bounds, err);
    /* Two customs of MPS that GLPK does not keep: a lower bound lifts an integer's default upper
     * bound of 1, and a negative upper bound lifts the default lower bound of 0. */
    if (r->transcript.is_mps && upper == 1 && lower != 0)
        bounds->has_upper = false;
    if (r->transcript.is_mps && lower == 0 && bounds->has_upper && bounds->upper.numerator < 0)
        bounds->has_lower = false;
    return status;
}

static void note_line(const reader *r, double value, rbc_variable *variable)
{
    const rbc_ticket *ticket = ticket_of(r, value);
    if (ticket && (variable->line == 0 || ticket->line < variable->line))
        variable->line = ticket->line;
}

/* An LP file is written row by row, so the tickets of a column lie far apart: this fetches those
 * of the coming entries into the cache. */
static const rbc_collated_entry *next_entry(const reader *r, size_t at)
{
    enum { NEAR = 6, FAR = 12 };
    const rbc_collated_entry *entry = &r->collation.entries[at];
    if (at + FAR < r->collation.entry_count) {
        __builtin_prefetch(ticket_of(r, entry[FAR].value));
        const rbc_ticket *near = ticket_of(r, entry[NEAR].value);
        __builtin_prefetch(near ? numeral_of(r, near) : NULL);
    }
    return entry;
}

static rbc_status take_variable(reader *r, const rbc_collated_column *column,
                                rbc_variable *variable, rbc_error *err)
{
    *variable = (rbc_variable){.end = r->term_count};
    note_line(r, column->cost, variable);
    rbc_status status = redeem(r, column->cost, true, &variable->cost, err);
    if (r->transcript.negated)
        variable->cost.numerator = -variable->cost.numerator;
    for (size_t k = 0; status == RBC_OK && k < column->count; k++) {
        const rbc_collated_entry *entry = next_entry(r, column->start + k);
        rbc_term *term = &r->program.terms[variable->end];
        term->row = entry->row;
        note_line(r, entry->value, variable);
        status = redeem(r, entry->value, false, &term->coefficient, err);
        variable->end += term->coefficient.numerator != 0;
    }
    note_line(r, column->lower, variable);
    note_line(r, column->upper, variable);
    if (variable->line == 0)
        variable->line = 1;
    if (status != RBC_OK)
        return status;
    return take_bounds(r, column->lower, column->upper, &variable->bounds, err);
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

static rbc_status take_first_sides(reader *r, const rbc_collated_column *column, bool lower,
                                   rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (size_t k = 0; status == RBC_OK && k < column->count; k++) {
        const rbc_collated_entry *entry = &r->collation.entries[column->start + k];
        rbc_interval *row = &r->program.rows[entry->row];
        bool *finite = lower ? &row->has_lower : &row->has_upper;
        if (*finite)
            return locate(r, ticket_of(r, entry->value)->line,
                          rbc_fail(err, RBC_ERR_INPUT, "a range is written as 1 <= x + y <= 2"),
                          err);
        status = redeem_bound(r, entry->value, lower ? -1 : 1, INFINITE_SIDE,
                              lower ? &row->lower : &row->upper, finite, err);
    }
    return status;
}

/* Solvers disagree on whether such a bound or the word Binary wins. */
static rbc_status make_binary(const char *name, rbc_interval *bounds, rbc_error *err)
{
    rbc_number zero = rbc_number_whole(0), one = rbc_number_whole(1);
    if ((bounds->has_lower && rbc_number_compare(bounds->lower, zero) < 0) ||
        (bounds->has_upper && rbc_number_compare(bounds->upper, one) > 0))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "variable '%s' is binary, but has wider bounds; remove them, or list it "
                        "under General",
                        name);
    *bounds = (rbc_interval){bounds->has_lower ? bounds->lower : zero,
                             bounds->has_upper ? bounds->upper : one, true, true};
    return RBC_OK;
}

/* Taken for a variable, it would leave those below it general. */
static bool is_indented_keyword(const reader *r, const rbc_collated_column *column,
                                const char *name)
{
    return !r->transcript.is_mps && column->count == 0 && column->cost == 0 &&
           (!strcasecmp(name, "bin") || !strcasecmp(name, "binary") ||
            !strcasecmp(name, "binaries"));
}

static rbc_status take_integer(reader *r, const rbc_collated_column *column, const char *name,
                               rbc_variable *variable, rbc_error *err)
{
    if (is_indented_keyword(r, column, name))
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' starts a section only if it is not indented",
                        name);
    if (r->transcript.is_mps && column->lower == 0 && column->upper == 1 &&
        !r->noted_default_bounds) {
        rbc_note(&rbc_source_options(r->transcript.source)->notes,
                 "%s:%" PRId64 ": '%s' and any other integer with no bounds is read as 0 or 1; "
                 "a PL bound lifts that",
                 rbc_source_name(r->transcript.source), variable->line, name);
        r->noted_default_bounds = true;
    }
    r->term_count = variable->end;
    rbc_status status = column->binary ? make_binary(name, &variable->bounds, err) : RBC_OK;
    return status == RBC_OK ? rbc_names_add(&r->program.variable_names, name, err) : status;
}

static rbc_status take_column(reader *r, int32_t j, rbc_error *err)
{
    const rbc_collated_column *column = &r->collation.columns[j];
    const char *glpk_name = r->collation.column_names.names[j];
    bool lower = strcmp(glpk_name, RBC_LOWER_COLUMN) == 0;
    if (lower || strcmp(glpk_name, RBC_UPPER_COLUMN) == 0)
        return take_first_sides(r, column, lower, err);
    rbc_variable *variable = &r->program.variables[r->program.variable_names.count];
    rbc_status status = take_variable(r, column, variable, err);
    if (status != RBC_OK)
        return status;
    if (strncmp(glpk_name, RBC_CONSTANT_COLUMN, strlen(RBC_CONSTANT_COLUMN)) == 0)
        variable->bounds = (rbc_interval){{1, 1}, {1, 1}, true, true};
    char name[NAME_ROOM];
    restored(glpk_name, name);
    status = column->integer ? take_integer(r, column, name, variable, err)
                             : take_continuous(r, name, variable, err);
    return locate(r, variable->line, status, err);
}

static rbc_status take_program(reader *r, rbc_error *err)
{
    rbc_integer_program *program = &r->program;
    const rbc_collation *collation = &r->collation;
    int32_t rows = collation->row_names.count, columns = collation->column_names.count;
    program->rows = calloc(rows + 1, sizeof *program->rows);
    program->variables = calloc(columns + 1, sizeof *program->variables);
    program->terms = calloc(collation->entry_count + 1, sizeof *program->terms);
    if (!program->rows || !program->variables || !program->terms)
        return rbc_no_memory(err);
    const rbc_transcript *transcript = &r->transcript;
    program->maximizing = (transcript->maximizing || collation->maximizing) != transcript->negated;
    rbc_status status = redeem(r, collation->constant, true, &program->constant, err);
    if (transcript->constant_as_rhs == transcript->negated)
        program->constant.numerator = -program->constant.numerator;
    for (int32_t i = 0; status == RBC_OK && i < rows; i++)
        status = take_row(r, i, err);
    for (int32_t j = 0; status == RBC_OK && j < columns; j++)
        status = take_column(r, j, err);
    if (status == RBC_OK && program->variable_names.count == 0)
        return locate(r, 1, rbc_fail(err, RBC_ERR_INPUT, "the model has no variables"), err);
    return status;
}

static rbc_status read_model(rbc_source *source, bool is_mps, rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    reader r = {.transcript = {.source = source, .is_mps = is_mps}};
    rbc_status status = rbc_source_hold(source, err);
    rbc_source_rewind(source);
    if (status == RBC_OK)
        status = (is_mps ? rbc_transcribe_mps : rbc_transcribe_lp)(&r.transcript, err);
    if (status == RBC_OK)
        status = rbc_collate(&r.transcript, &r.collation, err);
    rbc_text_free(&r.transcript.text);
    if (status == RBC_OK)
        status = take_program(&r, err);
    rbc_collation_clear(&r.collation);
    rbc_transcript_clear(&r.transcript);
    if (status == RBC_OK)
        status = rbc_integer_program_to_catalog(&r.program, rbc_source_name(source), out, err);
    rbc_integer_program_clear(&r.program);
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

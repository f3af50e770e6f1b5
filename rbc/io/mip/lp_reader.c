#include "rbc/io/mip/mip_input.h"

#include "rbc/base/ascii.h"
#include "rbc/io/mip/lp_scanner.h"

#include <inttypes.h>
#include <stdio.h>

#define SENSES "<>="

/* One side of a row, or the objective. Its variables' terms go straight to the program. */
typedef struct {
    int32_t row;
    bool negated;  /* its variables are moved across the row's sense */
    bool one_line; /* so that a sign on the next line starts the next row */
    bool second;   /* it follows a sense, so a number alone on its line is all of it */
    int64_t terms, variables;
    rbc_number constant;
} expression;

static bool at_end(const rbc_lp_scanner *s)
{
    return *s->next == '\0' || s->in->status != RBC_OK;
}

static bool at_indicator(const rbc_lp_scanner *s)
{
    return strncmp(s->next, "->", 2) == 0 || strncmp(s->next, "<->", 3) == 0;
}

/* Names what stands there instead, if that is a feature which we lack. */
static bool expected(rbc_lp_scanner *s, const char *what)
{
    if (rbc_lp_at(s, "[^"))
        return rbc_mip_fail(s->in, "quadratic terms are not supported");
    if (at_indicator(s))
        return rbc_mip_fail(s->in, "indicator constraints are not supported");
    if (*s->next == '\0')
        return rbc_mip_fail(s->in, "expected %s, but the file ends", what);
    size_t length = strcspn(s->next, " \t");
    return rbc_mip_fail(s->in, "expected %s, not '%.*s'", what, length < 60 ? (int)length : 60,
                        s->next);
}

/* Scripts write `x + -2 y`. Returns whether the signs come to a minus. */
static bool read_signs(rbc_lp_scanner *s)
{
    bool negative = false;
    for (; rbc_lp_at(s, "+-") && !at_indicator(s); rbc_lp_skip(s, 1))
        negative ^= *s->next == '-';
    return negative;
}

static bool read_sense(rbc_lp_scanner *s, rbc_side *sense)
{
    size_t length = strspn(s->next, SENSES);
    bool less = memchr(s->next, '<', length), greater = memchr(s->next, '>', length);
    if (length == 0 || length > 2 || (less && greater) || at_indicator(s))
        return expected(s, "<=, >= or =");
    *sense = less ? RBC_AT_MOST : greater ? RBC_AT_LEAST : RBC_EXACTLY;
    rbc_lp_skip(s, length);
    return true;
}

static rbc_side reversed(rbc_side sense)
{
    return sense == RBC_EXACTLY ? sense : sense == RBC_AT_MOST ? RBC_AT_LEAST : RBC_AT_MOST;
}

static size_t peek_infinity(rbc_lp_scanner *s)
{
    size_t length = rbc_lp_at(s, "iI") ? rbc_lp_peek_name(s) : 0;
    return length > 0 && rbc_mip_is_infinity(s->word) ? length : 0;
}

static bool is_variable(const rbc_lp_scanner *s)
{
    return rbc_names_find(&s->in->program.variable_names, s->word) >= 0;
}

/* Of the token that was peeked at. */
static bool read_number(rbc_lp_scanner *s, size_t length, bool cost, rbc_number *out)
{
    if (length > RBC_MAX_NAME)
        return rbc_mip_fail(s->in, "'%.40s...' is too long a number", s->word);
    if (!rbc_mip_number(s->in, s->word, cost, out))
        return false;
    rbc_lp_skip(s, length);
    return true;
}

/* The length of the variable that is next, or 0. */
static size_t peek_variable(rbc_lp_scanner *s)
{
    if (s->starts_line && rbc_lp_at_heading(s, RBC_BEFORE_VARIABLE))
        return 0;
    size_t length = rbc_lp_peek_name(s);
    return rbc_lp_after(s, length) == ':' ? 0 : length;
}

static bool add_constant(rbc_lp_scanner *s, expression *e, rbc_number value)
{
    if (e->terms > 1)
        return rbc_mip_add(s->in, &e->constant, value);
    e->constant = value; /* which may be infinite */
    return true;
}

/* Where a variable could stand too, `inf` is one if the file uses it so. */
static size_t peek_infinite_side(rbc_lp_scanner *s, const expression *e)
{
    size_t length = e->row != RBC_OBJECTIVE_ROW && e->terms == 1 ? peek_infinity(s) : 0;
    if (length == 0 || e->one_line)
        return length;
    char after = rbc_lp_after(s, length);
    return !is_variable(s) && after != '+' && after != '-' ? length : 0;
}

static bool read_term(rbc_lp_scanner *s, expression *e)
{
    e->terms++;
    bool negative = read_signs(s);
    rbc_number value = rbc_number_whole(1);
    size_t digits = rbc_lp_peek_number(s);
    if (digits == 0)
        digits = peek_infinite_side(s, e);
    if (digits > 0 && !read_number(s, digits, e->row == RBC_OBJECTIVE_ROW, &value))
        return false;
    if (negative)
        value = rbc_number_negate(value);

    bool ends_line = digits > 0 && s->starts_line;
    if (ends_line && e->second && e->terms == 1)
        e->one_line = true;
    size_t length = ends_line && e->one_line ? 0 : peek_variable(s);
    if (length == 0)
        return digits > 0 ? add_constant(s, e, value) : expected(s, "a number or a variable");
    int32_t j;
    e->variables++;
    if (!rbc_mip_variable(s->in, s->word, &j) ||
        !rbc_mip_add_term(s->in, e->row, j, e->negated ? rbc_number_negate(value) : value))
        return false;
    rbc_lp_skip(s, length);
    return true;
}

static bool read_expression(rbc_lp_scanner *s, expression *e)
{
    e->constant = rbc_number_whole(0);
    do {
        if (!read_term(s, e))
            return false;
    } while (rbc_lp_at(s, "+-") && !(e->one_line && s->starts_line));
    return true;
}

static bool read_objective(rbc_lp_scanner *s)
{
    rbc_integer_program *program = &s->in->program;
    program->maximizing = s->section == RBC_SECTION_MAXIMIZE;
    if (rbc_starts_with_word(s->next, "multi-objectives"))
        return rbc_mip_fail(s->in, "several objectives are not supported");
    size_t label = rbc_lp_peek_label(s);
    if (label > 0)
        rbc_lp_skip(s, label);
    if (at_end(s) || rbc_lp_at_heading(s, RBC_BEFORE_VARIABLE))
        return true;
    expression e = {.row = RBC_OBJECTIVE_ROW};
    if (!read_expression(s, &e) || !rbc_mip_add(s->in, &program->constant, e.constant))
        return false;
    return at_end(s) || rbc_lp_at_heading(s, RBC_AFTER_TERM) || expected(s, "+, - or Subject To");
}

/* A row with no label is named after its line, and one whose label is taken gets its number. */
static bool start_row(rbc_lp_scanner *s)
{
    rbc_integer_program *program = &s->in->program;
    char name[sizeof s->word + 16];
    size_t label = rbc_lp_peek_label(s);
    int length = label > 0 ? snprintf(name, sizeof name, "%s", s->word)
                           : snprintf(name, sizeof name, "r.%" PRId64, rbc_mip_line_number(s->in));
    if (rbc_names_find(&program->row_names, name) >= 0)
        snprintf(name + length, sizeof name - length, " (%d)", program->row_names.count + 1);
    if (!rbc_mip_check(s->in, rbc_integer_program_add_row(program, name, &s->in->cause)))
        return false;
    if (label > 0)
        rbc_lp_skip(s, label);
    if (rbc_starts_with_word(s->next, "s1::") || rbc_starts_with_word(s->next, "s2::"))
        return rbc_mip_fail(s->in, "SOS constraints are not supported");
    return true;
}

/* Other solvers take a variable after the right-hand side for the start of the next row. */
static bool check_row_end(rbc_lp_scanner *s, const expression *last, int64_t line)
{
    if (at_end(s) || (s->starts_line && last->variables == 0))
        return true;
    if (rbc_lp_peek_label(s) > 0 || rbc_lp_at_heading(s, RBC_BETWEEN_STATEMENTS))
        return true;
    if (last->variables == 0 || rbc_lp_at(s, "[^"))
        return expected(s, "the end of the row");
    return rbc_mip_fail_at(s->in, line,
                           "it is unclear where the row ends; put its variables on the left");
}

/* The rest of `1 <= x + y <= 2`, from its second sense. */
static bool read_range_end(rbc_lp_scanner *s, rbc_side first, const expression *middle,
                           int64_t line)
{
    rbc_side second = 0;
    expression right = {.row = middle->row, .one_line = true};
    if (!read_sense(s, &second) || !read_expression(s, &right))
        return false;
    if (first != second || first == RBC_EXACTLY || right.variables > 0)
        return rbc_mip_fail_at(s->in, line, "a range is written as 1 <= x + y <= 2");
    return rbc_mip_set_side(s->in, middle->row, second, right.constant, middle->constant) &&
           check_row_end(s, &right, line);
}

/* The rest of a row whose left side is a number. */
static bool read_reversed_row(rbc_lp_scanner *s, const expression *left, rbc_side sense,
                              int64_t line)
{
    expression e = {.row = left->row, .second = true};
    if (!read_expression(s, &e))
        return false;
    if (rbc_lp_at(s, SENSES) && !(e.variables == 0 && s->starts_line))
        return rbc_mip_set_side(s->in, e.row, reversed(sense), left->constant, e.constant) &&
               read_range_end(s, sense, &e, line);
    bool set = e.variables > 0
                   ? rbc_mip_set_side(s->in, e.row, reversed(sense), left->constant, e.constant)
                   : rbc_mip_set_side(s->in, e.row, sense, e.constant, left->constant);
    return set && (s->starts_line || check_row_end(s, &e, line));
}

static bool read_row(rbc_lp_scanner *s)
{
    int64_t line = rbc_mip_line_number(s->in);
    expression left = {.row = s->in->program.row_names.count, .constant = {0, 1}};
    rbc_side sense = 0;
    if (!start_row(s) || (!rbc_lp_at(s, SENSES) && !read_expression(s, &left)) ||
        !read_sense(s, &sense))
        return false;
    if (left.terms > 0 && left.variables == 0)
        return read_reversed_row(s, &left, sense, line);
    expression right = {.row = left.row, .negated = true, .one_line = true};
    return read_expression(s, &right) &&
           rbc_mip_set_side(s->in, left.row, sense, right.constant, left.constant) &&
           check_row_end(s, &right, line);
}

static bool read_bound_value(rbc_lp_scanner *s, rbc_number *value)
{
    bool negative = read_signs(s);
    size_t length = rbc_lp_peek_number(s);
    if (length == 0 && (length = peek_infinity(s)) == 0)
        return expected(s, "a number");
    if (!read_number(s, length, false, value))
        return false;
    if (negative)
        *value = rbc_number_negate(*value);
    return true;
}

/* `1 <= x`, `x <= 2`, both at once, either the other way round, `x = 1` or `x free`. */
static bool read_bound(rbc_lp_scanner *s)
{
    rbc_number value = rbc_number_whole(0);
    rbc_side first = 0, second = 0;
    bool value_first = rbc_lp_at(s, "+-.0123456789") || (peek_infinity(s) > 0 && !is_variable(s));
    if (value_first && (!read_bound_value(s, &value) || !read_sense(s, &first)))
        return false;
    int32_t j;
    size_t length = rbc_lp_peek_name(s);
    if (length == 0)
        return expected(s, "a variable");
    if (!rbc_mip_variable(s->in, s->word, &j) ||
        (value_first && !rbc_mip_set_bound(s->in, j, reversed(first), value)))
        return false;
    rbc_lp_skip(s, length);

    if (!value_first && (length = rbc_lp_peek_name(s)) > 0 && rbc_is_word(s->word, "free")) {
        rbc_interval *bounds = &s->in->program.variables[j].bounds;
        bounds->has_lower = bounds->has_upper = false;
        rbc_lp_skip(s, length);
        return true;
    }
    if (value_first && !rbc_lp_at(s, SENSES))
        return true;
    if (!read_sense(s, &second))
        return false;
    if (value_first && (first != second || first == RBC_EXACTLY))
        return rbc_mip_fail(s->in, "two bounds are written as 1 <= x <= 2");
    return read_bound_value(s, &value) && rbc_mip_set_bound(s->in, j, second, value);
}

static bool read_listed(rbc_lp_scanner *s)
{
    int32_t j;
    size_t length = rbc_lp_peek_name(s);
    if (length == 0)
        return expected(s, "a variable");
    if (!rbc_mip_variable(s->in, s->word, &j))
        return false;
    rbc_variable *variable = &s->in->program.variables[j];
    variable->integer |= s->section != RBC_SECTION_SEMI;
    variable->binary |= s->section == RBC_SECTION_BINARY;
    variable->semi |= s->section == RBC_SECTION_SEMI || s->section == RBC_SECTION_SEMI_INTEGER;
    rbc_lp_skip_listed(s, length);
    return true;
}

static bool read_statement(rbc_lp_scanner *s)
{
    switch (s->section) {
    case RBC_SECTION_ROWS:
    case RBC_SECTION_LAZY_ROWS:
    case RBC_SECTION_MORE_ROWS:
        return read_row(s);
    case RBC_SECTION_BOUNDS:
        return read_bound(s);
    case RBC_SECTION_PARTIAL:
        return rbc_mip_fail(s->in, "partial integers are not supported");
    case RBC_SECTION_SCENARIO:
        return rbc_mip_fail(s->in, "several scenarios are not supported");
    case RBC_SECTION_SOS:
        return rbc_mip_fail(s->in, "SOS constraints are not supported");
    case RBC_SECTION_NONLINEAR:
        return rbc_mip_fail(s->in, "general and piecewise-linear constraints are not supported");
    default:
        return read_listed(s);
    }
}

/* Then the word that seemed to head this section was the end of the objective. */
static bool is_empty_before_rows(rbc_lp_scanner *s)
{
    return s->section >= RBC_SECTION_BOUNDS && s->in->program.row_names.count == 0 &&
           rbc_lp_next_section(s) == RBC_SECTION_ROWS &&
           rbc_lp_at_heading(s, RBC_BETWEEN_STATEMENTS);
}

static bool read_section(rbc_lp_scanner *s)
{
    rbc_lp_section before = s->section;
    int64_t line = rbc_mip_line_number(s->in);
    rbc_lp_enter_section(s);
    if (before == RBC_SECTION_ROWS && s->section == before && s->in->program.row_names.count == 0)
        return rbc_mip_fail_at(s->in, line, "Subject To comes twice; is a variable called st?");
    if (s->section == RBC_SECTION_END)
        return true;
    if (is_empty_before_rows(s))
        return rbc_mip_fail_at(s->in, line, "this may be a variable or a heading; indent it");
    while (!at_end(s) && !rbc_lp_at_heading(s, RBC_BETWEEN_STATEMENTS))
        if (!read_statement(s))
            return false;
    return true;
}

/* Solvers disagree on whether a wider bound or the word Binary wins. */
static bool bound_binary(rbc_mip_input *in, int32_t j)
{
    rbc_interval *bounds = &in->program.variables[j].bounds;
    rbc_number zero = rbc_number_whole(0), one = rbc_number_whole(1);
    if ((bounds->has_lower && rbc_number_compare(bounds->lower, zero) < 0) ||
        (bounds->has_upper && rbc_number_compare(bounds->upper, one) > 0))
        return rbc_mip_fail_at(in, in->program.variables[j].line,
                               "variable '%.100s' is binary, but has wider bounds; remove them, or "
                               "list it under General",
                               in->program.variable_names.names[j]);
    *bounds = (rbc_interval){bounds->has_lower ? bounds->lower : zero,
                             bounds->has_upper ? bounds->upper : one, true, true};
    return true;
}

void rbc_lp_read(rbc_mip_input *in)
{
    rbc_lp_scanner s;
    rbc_lp_start(&s, in);
    bool read =
        rbc_lp_enter_section(&s)
            ? read_objective(&s)
            : rbc_mip_fail(in, "expected Minimize or Maximize; only CPLEX LP files are read");
    while (read && !at_end(&s) && s.section != RBC_SECTION_END)
        read = read_section(&s);
    if (in->status == RBC_OK && s.section != RBC_SECTION_END)
        (void)rbc_mip_fail(in, "the file ends without End; add that line if the file is whole");
    for (int32_t j = 0; in->status == RBC_OK && j < in->program.variable_names.count; j++)
        if (in->program.variables[j].binary)
            bound_binary(in, j);
}

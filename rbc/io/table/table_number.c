/* The numbers in a table, all read with one decimal mark. */
#include "rbc/io/table/table_state.h"

#include <inttypes.h>
#include <string.h>

static const char *mark_name(rbc_decimal mark)
{
    return mark == RBC_DECIMAL_COMMA ? "comma" : "point";
}

static void settle(rbc_table *table, rbc_decimal mark, int64_t line)
{
    table->state->mark = mark;
    table->state->mark_line = line;
}

static void settle_by_row(rbc_table *table, const rbc_table *row)
{
    for (int32_t i = 0; i < table->columns && table->state->mark == RBC_DECIMAL_AUTO; i++)
        if (!table->state->columns[i].is_text)
            settle(table, rbc_cell_evidence(row->cells[i]), row->line);
}

static rbc_status look_for_evidence(rbc_table *table, rbc_error *err)
{
    settle_by_row(table, table);
    if (table->state->mark != RBC_DECIMAL_AUTO)
        return RBC_OK;
    rbc_table *ahead;
    rbc_status status = rbc_table_twin(table, &ahead, err);
    for (bool more = ahead != NULL; more && table->state->mark == RBC_DECIMAL_AUTO;) {
        status = rbc_table_next(ahead, &more, err);
        if (more)
            settle_by_row(table, ahead);
    }
    rbc_table_close(ahead);
    /* A bad row is reported when the reading gets there. */
    return status == RBC_ERR_INPUT ? RBC_OK : status;
}

static rbc_status refuse_ambiguous(const char *cell, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT,
                    "'%s' may hold a decimal mark or a thousands separator; say which with "
                    "--decimal point or --decimal comma",
                    cell);
}

/* Where dollars and pounds are written, a point is a decimal point. `1.200 €` may well be 1200. */
static bool needs_evidence(const char *cell, const rbc_cell_number *number)
{
    return strchr(cell, ',') ||
           (number->currency != 0 && number->currency != '$' && number->currency != U'£');
}

static bool reads_two_ways(const char *cell)
{
    rbc_cell_number point, comma;
    return rbc_cell_read(cell, RBC_DECIMAL_POINT, &point) &&
           rbc_cell_read(cell, RBC_DECIMAL_COMMA, &comma) && strcmp(point.plain, comma.plain) != 0;
}

/* For `1,234` and `1.234`. Without evidence the second has a decimal point, except between
 * semicolons, which spreadsheets write where the point separates thousands. */
static rbc_status settle_ambiguous(rbc_table *table, const char *cell, rbc_error *err)
{
    rbc_status status = look_for_evidence(table, err);
    if (status != RBC_OK || table->state->mark != RBC_DECIMAL_AUTO)
        return status;
    char separator = table->state->header.separator;
    if (strchr(cell, ',') || separator == ';')
        return refuse_ambiguous(cell, err);
    if (separator == '\t')
        rbc_table_note(table, "'%s' is read with a decimal point; if not, use --decimal comma",
                       cell);
    settle(table, RBC_DECIMAL_POINT, table->line);
    table->state->mark_is_assumed = true;
    return RBC_OK;
}

static rbc_status explain_refusal(const rbc_table *table, const char *cell, rbc_error *err)
{
    const rbc_table_state *state = table->state;
    rbc_decimal own = rbc_cell_evidence(cell);
    if (own != RBC_DECIMAL_AUTO && state->mark_line == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not a number with --decimal %s", cell,
                        mark_name(state->mark));
    if (own != RBC_DECIMAL_AUTO)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' needs --decimal %s, but line %" PRId64 " has a decimal %s", cell,
                        mark_name(own), state->mark_line, mark_name(state->mark));
    return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not a number%s", cell, rbc_cell_advice(cell));
}

static rbc_status read_plain(rbc_table *table, int32_t column, const char *cell, bool price,
                             rbc_cell_number *number, rbc_error *err)
{
    rbc_table_state *state = table->state;
    if (state->mark == RBC_DECIMAL_AUTO)
        settle(table, rbc_cell_evidence(cell), table->line);
    if (state->mark == RBC_DECIMAL_AUTO && reads_two_ways(cell)) {
        rbc_status status = settle_ambiguous(table, cell, err);
        if (status != RBC_OK)
            return status;
    }
    if (!rbc_cell_read(cell, state->mark, number))
        return explain_refusal(table, cell, err);
    if (state->mark_is_assumed && needs_evidence(cell, number) && reads_two_ways(cell))
        return refuse_ambiguous(cell, err);
    int32_t *currency = price ? &state->price_currency : &state->columns[column].currency;
    if (*currency == 0)
        *currency = number->currency;
    if (number->currency != 0 && number->currency != *currency)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is in another currency than the cells before it",
                        cell);
    return RBC_OK;
}

static rbc_status locate(const rbc_table *table, int32_t column, rbc_status status, rbc_error *err)
{
    if (status != RBC_OK && err)
        rbc_table_error(table, err, "column '%.100s': %s", table->header[column], err->message);
    return status;
}

/* Nearly every cell is a short whole number, or empty. */
static inline bool read_whole(const char *cell, rbc_number *out)
{
    const char *first = cell + (*cell == '-'), *next = first;
    uint64_t value = 0;
    for (; *next >= '0' && *next <= '9'; next++)
        value = value * 10 + (uint64_t)(*next - '0');
    if (*next != '\0' || next - first > 18 || (next == first && first != cell))
        return false;
    *out = rbc_number_whole(first == cell ? (int64_t)value : -(int64_t)value);
    return true;
}

static rbc_status read_exact(rbc_table *table, int32_t column, const char *cell, bool price,
                             rbc_number *out, rbc_error *err)
{
    bool mended;
    if (table->state->mark != RBC_DECIMAL_POINT ||
        rbc_number_parse_printed(cell, price, out, &mended, NULL) != RBC_OK) {
        rbc_cell_number number;
        rbc_status status = read_plain(table, column, cell, price, &number, err);
        if (status == RBC_OK)
            status = rbc_number_parse_printed(number.plain + (*number.plain == '+'), price, out,
                                              &mended, err);
        if (status != RBC_OK)
            return locate(table, column, status, err);
    }
    if (mended)
        rbc_source_note_fraction(table->state->source, table->line, cell, *out);
    return RBC_OK;
}

rbc_status rbc_table_part(rbc_table *table, int32_t column, const char *text, bool price,
                          rbc_number *out, rbc_error *err)
{
    return read_whole(text, out) ? RBC_OK : read_exact(table, column, text, price, out, err);
}

rbc_status rbc_table_number(rbc_table *table, int32_t column, rbc_number *out, rbc_error *err)
{
    return rbc_table_part(table, column, table->cells[column], false, out, err);
}

rbc_status rbc_table_decimal(rbc_table *table, int32_t column, rbc_number *out, rbc_error *err)
{
    return rbc_table_part(table, column, table->cells[column], true, out, err);
}

rbc_status rbc_table_count(rbc_table *table, int32_t column, int64_t *out, rbc_error *err)
{
    rbc_number number;
    rbc_status status = rbc_table_number(table, column, &number, err);
    if (status != RBC_OK)
        return status;
    return locate(table, column, rbc_number_to_count(number, out, err), err);
}

rbc_status rbc_table_double(rbc_table *table, int32_t column, double *out, rbc_error *err)
{
    const char *cell = table->cells[column];
    rbc_number exact;
    if (read_whole(cell, &exact) || (table->state->mark == RBC_DECIMAL_POINT &&
                                     rbc_number_parse(cell, &exact, NULL) == RBC_OK)) {
        *out = rbc_number_to_double(exact);
        return RBC_OK;
    }
    rbc_cell_number number;
    rbc_status status = read_plain(table, column, cell, false, &number, err);
    if (status == RBC_OK && rbc_number_parse(number.plain, &exact, NULL) == RBC_OK)
        *out = rbc_number_to_double(exact);
    else if (status == RBC_OK && !rbc_double_parse(number.plain, out))
        status = rbc_fail(err, RBC_ERR_RANGE, "'%.60s' is not a finite number", cell);
    return locate(table, column, status, err);
}

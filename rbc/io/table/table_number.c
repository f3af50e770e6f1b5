/* The numbers in a table, all read with one decimal mark. */
#include "rbc/io/table/table.h"

#include <inttypes.h>
#include <string.h>

static const char *mark_name(rbc_decimal mark)
{
    return mark == RBC_DECIMAL_COMMA ? "comma" : "point";
}

/* `1,2` may be a list, and `1.2` between semicolons a version. Not so `0,5`, `$1.5` or `1.234,5`.
 */
static bool is_surely_a_number(const rbc_table *table, int32_t column, const char *cell,
                               rbc_decimal mark)
{
    rbc_decimal usual = table->row.separator == ';' ? RBC_DECIMAL_COMMA : RBC_DECIMAL_POINT;
    return mark == usual || column == table->price_column || *cell == '0' ||
           cell[strspn(cell, "0123456789.,")] != '\0' || (strchr(cell, '.') && strchr(cell, ','));
}

static void weigh(rbc_table *table, int32_t column, const char *cell, int64_t line)
{
    rbc_mark_evidence *known = &table->decimal;
    bool is_ambiguous;
    rbc_decimal mark = rbc_quantity_mark(cell, &is_ambiguous);
    if (mark == RBC_DECIMAL_AUTO)
        return;
    known->is_firm = is_surely_a_number(table, column, cell, mark) ||
                     (mark == known->mark && column != known->column);
    if (known->is_firm || known->mark == RBC_DECIMAL_AUTO) {
        known->mark = mark;
        known->line = line;
        known->column = column;
    }
}

static void weigh_row(rbc_table *table, const rbc_table *row)
{
    for (int32_t i = 0; i < table->columns && !table->decimal.is_firm; i++)
        if (*row->cells[i] != '\0' && !table->is_text[i] &&
            !(rbc_table_flags(row, i) & RBC_CELL_TYPED))
            weigh(table, i, row->cells[i], row->line);
}

static rbc_status look_for_evidence(rbc_table *table, int32_t column, const char *text,
                                    rbc_error *err)
{
    rbc_mark_evidence *known = &table->decimal;
    weigh(table, column, text, table->line);
    if (known->has_searched)
        return RBC_OK;
    weigh_row(table, table);
    if (known->is_firm)
        return RBC_OK;
    RBC_LOCAL_TABLE(ahead);
    rbc_status status = rbc_table_twin(table, &ahead, err);
    known->has_searched = ahead != NULL;
    for (bool more = ahead != NULL; more && !known->is_firm;) {
        status = rbc_table_next(ahead, &more, err);
        if (more)
            weigh_row(table, ahead);
    }

    return status == RBC_ERR_INPUT ? RBC_OK : status; /* a bad row is reported in its turn */
}

/* For `1.234` with no evidence. Where dollars or pounds are written, a point is a decimal point,
 * and so it is between commas. But `1.200 €` may well be 1200. */
static bool may_assume_point(const rbc_table *table, const char *text)
{
    rbc_quantity read;
    if (strchr(text, ',') || table->row.separator == ';' || table->decimal.is_comma_elsewhere ||
        rbc_quantity_read(text, RBC_DECIMAL_POINT, 0, &read, NULL) != RBC_OK)
        return false;
    if (read.currency != 0)
        return read.currency == '$' || read.currency == U'£';
    return table->row.separator == ',';
}

static rbc_status refuse_other_mark(const rbc_table *table, const char *text, rbc_decimal own,
                                    rbc_error *err)
{
    const rbc_mark_evidence *known = &table->decimal;
    if (known->line == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not a number with --decimal %s", text,
                        mark_name(known->mark));
    return rbc_fail(err, RBC_ERR_INPUT,
                    "'%.60s' needs --decimal %s, but line %" PRId64 " has a decimal %s", text,
                    mark_name(own), known->line, mark_name(known->mark));
}

static rbc_status choose_mark(rbc_table *table, int32_t column, const char *text, rbc_decimal *mark,
                              rbc_error *err)
{
    rbc_mark_evidence *known = &table->decimal;
    bool is_ambiguous;
    rbc_decimal own = rbc_quantity_mark(text, &is_ambiguous);
    *mark = RBC_DECIMAL_POINT;
    if (rbc_table_flags(table, column) & RBC_CELL_TYPED ||
        (own == RBC_DECIMAL_AUTO && !is_ambiguous))
        return RBC_OK;
    if (!known->is_firm && !known->is_assumed)
        RBC_TRY(look_for_evidence(table, column, text, err));
    if (known->mark == RBC_DECIMAL_AUTO && may_assume_point(table, text)) {
        known->mark = RBC_DECIMAL_POINT;
        known->line = table->line;
        known->is_assumed = true;
    }
    *mark = known->mark;
    if (!is_ambiguous)
        return own == known->mark ? RBC_OK : refuse_other_mark(table, text, own, err);
    bool is_settled =
        known->is_firm || (known->mark != RBC_DECIMAL_AUTO && column == known->column);
    if (known->is_assumed)
        is_settled = may_assume_point(table, text);
    return is_settled ? RBC_OK : rbc_refuse_ambiguous_mark(text, err);
}

/* Whether what a program writes means here what it meant to the program. */
static bool has_point(const rbc_table *table, int32_t column)
{
    const rbc_mark_evidence *known = &table->decimal;
    bool holds_for_all = known->is_firm || (known->is_assumed && table->row.separator == ',');
    return (known->mark == RBC_DECIMAL_POINT && holds_for_all) ||
           rbc_table_flags(table, column) & RBC_CELL_TYPED;
}

bool rbc_table_plain(const rbc_table *table, int32_t column, const char *text, rbc_number *out)
{
    enum { LONGEST_WHOLE = 18, LONGEST_DECIMAL = 13 }; /* a longer one may be a rounded fraction */
    const char *first = text + (*text == '-'), *next = first;
    uint64_t digits = 0, scale = 1;
    for (; *next >= '0' && *next <= '9'; next++)
        digits = digits * 10 + (uint64_t)(*next - '0');
    if (*next == '.' && next > first && has_point(table, column))
        for (next++; *next >= '0' && *next <= '9'; next++, scale *= 10)
            digits = digits * 10 + (uint64_t)(*next - '0');
    if (*next != '\0' || next - first > LONGEST_WHOLE ||
        (scale > 1 && next - first > LONGEST_DECIMAL) || (next == first && first != text))
        return false;
    for (; scale % 2 == 0 && digits % 2 == 0; scale /= 2)
        digits /= 2;
    for (; scale % 5 == 0 && digits % 5 == 0; scale /= 5)
        digits /= 5;
    *out = (rbc_number){first == text ? (int64_t)digits : -(int64_t)digits, (int64_t)scale};
    return true;
}

rbc_status rbc_table_quantity(rbc_table *table, int32_t column, const char *text, unsigned how,
                              rbc_quantity *out, rbc_error *err)
{
    unsigned flags = rbc_table_flags(table, column);
    *out = (rbc_quantity){0};
    if (rbc_table_plain(table, column, text, &out->value))
        return RBC_OK;
    if (flags & RBC_CELL_EXACT)
        how |= RBC_AS_EXACT;
    if (!has_point(table, column) || !rbc_quantity_read_plain(text, how, out)) {
        rbc_decimal mark;
        rbc_status status = choose_mark(table, column, text, &mark, err);
        if (status == RBC_OK)
            status = rbc_quantity_read(text, mark, how, out, err);
        RBC_TRY(rbc_table_locate_cell(table, column, status, err));
        rbc_unit_in_context(table->header[column], out->unit);
        out->is_compound |= (flags & RBC_CELL_COMPOUND) != 0;
    }
    if (out->is_restored)
        rbc_source_note_fraction(table->source, table->line, text, out->value);
    return RBC_OK;
}

static rbc_status read_double(rbc_table *table, int32_t column, double *out, rbc_error *err)
{
    const char *cell = table->cells[column];
    rbc_decimal mark;
    rbc_cell_number number;
    rbc_number exact;
    RBC_TRY(choose_mark(table, column, cell, &mark, err));
    if (!rbc_cell_read(cell, mark, &number))
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not a number%s", cell,
                        rbc_is_quantity(cell) ? "; a unit belongs in the header"
                                              : rbc_cell_advice(cell));
    if (rbc_number_parse(number.plain, &exact, NULL) == RBC_OK)
        *out = rbc_number_to_double(exact);
    else if (!rbc_double_parse(number.plain, out))
        return rbc_fail(err, RBC_ERR_RANGE, "'%.60s' is not a finite number", cell);
    return RBC_OK;
}

rbc_status rbc_table_double(rbc_table *table, int32_t column, double *out, rbc_error *err)
{
    const char *cell = table->cells[column];
    rbc_number exact;
    if (rbc_table_plain(table, column, cell, &exact) ||
        (has_point(table, column) && rbc_number_parse(cell, &exact, NULL) == RBC_OK)) {
        *out = rbc_number_to_double(exact);
        return RBC_OK;
    }
    return rbc_table_locate_cell(table, column, read_double(table, column, out, err), err);
}

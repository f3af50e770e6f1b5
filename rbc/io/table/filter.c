#include "rbc/io/table/columns.h"

#include "rbc/base/array.h"

enum { BELOW = 1, EQUAL = 2, ABOVE = 4, UNEQUAL = BELOW | ABOVE };

typedef struct {
    const char *text;
    bool is_number;
    rbc_quantity number;
} alternative;

typedef struct rbc_condition {
    char *text; /* a copy, cut into the heading and the alternatives */
    const char *heading;
    int32_t column;
    int accepted; /* which of the above */
    alternative *values;
    int count;
    char unit[RBC_UNIT_ROOM]; /* of the first cell that had one */
} condition;

static bool compares_order(const condition *c)
{
    return c->accepted != EQUAL && c->accepted != UNEQUAL;
}

/* Returns the length of the sign that the text starts with, or 0. */
static size_t scan_sign(const char *text, int *accepted)
{
    static const struct {
        const char *sign;
        int accepted;
    } signs[] = {{"!=", UNEQUAL}, {"<>", UNEQUAL}, {"<=", BELOW | EQUAL}, {">=", ABOVE | EQUAL},
                 {"==", EQUAL},   {"=", EQUAL},    {"<", BELOW},          {">", ABOVE}};
    for (int k = 0; k < RBC_COUNT(signs); k++) {
        if (strncmp(text, signs[k].sign, strlen(signs[k].sign)) == 0) {
            *accepted = signs[k].accepted;
            return strlen(signs[k].sign);
        }
    }
    return 0;
}

static alternative parse_value(const condition *c, const char *text, rbc_decimal option)
{
    alternative value = {.text = text};
    bool is_ambiguous;
    rbc_decimal mark = rbc_quantity_mark(text, &is_ambiguous);
    if (is_ambiguous && option == RBC_DECIMAL_AUTO && strchr(text, ','))
        return value;
    value.is_number =
        rbc_quantity_read(text, is_ambiguous ? option : mark, 0, &value.number, NULL) == RBC_OK;
    rbc_unit_in_context(c->heading, value.number.unit);
    /* `2xlarge` is a word, though `2 GB` is not. */
    value.is_number &= value.number.unit[0] == '\0' || rbc_unit_is_known(value.number.unit);
    return value;
}

static rbc_status parse(const char *text, rbc_decimal mark, condition *c, rbc_error *err)
{
    size_t at = 0, length = 0;
    while (text[at] != '\0' && (length = scan_sign(text + at, &c->accepted)) == 0)
        at++;
    if (length == 0)
        return rbc_fail(
            err, RBC_ERR_INPUT,
            "--where: '%s' is not of the form HEADING=VALUE, or with != < <= > >=", text);
    c->text = strdup(text);
    c->values = calloc(strlen(text), sizeof *c->values);
    if (!c->text || !c->values)
        return rbc_no_memory(err);
    c->heading = rbc_trim_spaces(c->text, c->text + at);
    for (char *value = c->text + at + length; value;) {
        char *bar = compares_order(c) ? NULL : strchr(value, '|');
        char *end = bar ? bar : value + strlen(value);
        c->values[c->count++] = parse_value(c, rbc_trim_spaces(value, end), mark);
        value = bar ? bar + 1 : NULL;
    }
    if (compares_order(c) && !c->values->is_number)
        return rbc_fail(err, RBC_ERR_INPUT, "--where '%s': '%s' is not a plain number", text,
                        c->values->text);
    return RBC_OK;
}

static void clear_condition(condition *c)
{
    free(c->text);
    free(c->values);
    *c = (condition){0};
}

/* Names, terms and amounts mean something else in each table, so a condition on one of those in the
 * catalogue chooses components alone. A part's number is the same wherever it stands. */
static bool stays_with_catalog(const rbc_columns *columns, const rbc_table_form *form,
                               const char *text, int32_t i)
{
    rbc_role role = columns->at[i].role;
    if (!form->catalog || !rbc_has_reached(form, text))
        return false;
    if (role == RBC_ROLE_NAME)
        return rbc_heading_of(columns->table->header[i], RBC_ROLE(NAME)).rank <
               RBC_RANK_OF_PART_NUMBERS;
    return role == RBC_ROLE_RESOURCE || role == RBC_ROLE_MIN || role == RBC_ROLE_MAX;
}

rbc_status rbc_filter_init(rbc_filter *filter, const rbc_columns *columns,
                           const rbc_table_form *form, rbc_error *err)
{
    const rbc_read_options *options = rbc_source_options(columns->table->source);
    *filter = (rbc_filter){calloc(options->conditions.count + 1, sizeof(condition)), 0};
    if (!filter->conditions)
        return rbc_no_memory(err);
    for (int k = 0; k < options->conditions.count; k++) {
        const char *text = options->conditions.items[k];
        condition *c = &filter->conditions[filter->count++];
        RBC_TRY(parse(text, options->decimal, c, err));
        c->column = rbc_columns_find(columns, c->heading);
        if (c->column >= 0 && !stays_with_catalog(columns, form, text, c->column)) {
            RBC_TRY(rbc_names_intern(form->reached, text, &(int32_t){0}, err));
        } else {
            clear_condition(c);
            filter->count--;
        }
    }
    return RBC_OK;
}

rbc_status rbc_filter_require(const rbc_columns *columns, const rbc_table_form *form,
                              rbc_error *err)
{
    rbc_strings texts = rbc_source_options(columns->table->source)->conditions;
    rbc_status status = RBC_OK;
    for (int k = 0; status == RBC_OK && k < texts.count; k++) {
        condition c = {0};
        status = parse(texts.items[k], RBC_DECIMAL_POINT, &c, err);
        if (status == RBC_OK && !rbc_has_reached(form, texts.items[k]))
            status = rbc_columns_lack(columns, "--where", c.heading, err);
        clear_condition(&c);
    }
    return status;
}

void rbc_filter_clear(rbc_filter *filter)
{
    for (int k = 0; k < filter->count; k++)
        clear_condition(&filter->conditions[k]);
    free(filter->conditions);
    *filter = (rbc_filter){0};
}

bool rbc_filter_tests(const rbc_filter *filter, int32_t column, bool by_equality)
{
    for (const condition *c = filter->conditions; c && c < filter->conditions + filter->count; c++)
        if (c->column == column && (!by_equality || c->accepted == EQUAL))
            return true;
    return false;
}

/* A plain value is in the unit that all the column's cells have. */
static bool find_factor(condition *c, const char *from, const char *to, int kilobyte,
                        rbc_number *factor)
{
    *factor = rbc_number_whole(1);
    if (*from != '\0' && *to != '\0')
        return rbc_unit_factor(from, to, kilobyte, factor);
    if (*to != '\0') {
        bool is_known = rbc_factor_to_plain(c->heading, to, factor);
        *factor = (rbc_number){factor->denominator, factor->numerator};
        return is_known;
    }
    if (*from == '\0' || rbc_factor_to_plain(c->heading, from, factor))
        return true;
    if (*c->unit == '\0')
        stpcpy(c->unit, from);
    return rbc_unit_factor(from, c->unit, 0, factor) && factor->numerator == factor->denominator;
}

static rbc_status compare(condition *c, const alternative *value, const rbc_columns *columns,
                          int *order, rbc_error *err)
{
    rbc_table *table = columns->table;
    const char *text = table->cells[c->column], *heading = table->header[c->column];
    rbc_quantity cell;
    RBC_TRY(rbc_table_quantity(table, c->column, text, 0, &cell, err));
    char stated[RBC_UNIT_ROOM];
    stpcpy(stated, columns->at[c->column].asked.unit);
    if (*stated == '\0')
        rbc_unit_of_heading(heading, stated);
    const char *from = *cell.unit ? cell.unit : stated;
    const char *to = *value->number.unit ? value->number.unit : stated;
    int kilobyte = rbc_source_options(table->source)->kilobyte;
    rbc_number factor;
    if (cell.value.numerator != 0 && value->number.value.numerator != 0 &&
        !(find_factor(c, from, to, kilobyte, &factor) &&
          rbc_number_multiply(cell.value, factor, &cell.value)))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.100s': '%.60s' is not in the unit of --where, %s%s",
                              heading, text, *to ? to : "which has none; write one after its value",
                              *to ? rbc_unit_advice(from, to) : "");
    *order = rbc_number_compare(cell.value, value->number.value);
    return RBC_OK;
}

/* An empty cell is 0, as everywhere; but that of a price is unknown, and that of `max` no limit. */
static bool holds_number(const condition *c, const rbc_columns *columns)
{
    const char *cell = columns->table->cells[c->column];
    rbc_role role = columns->at[c->column].role;
    if (*cell == '\0')
        return role != RBC_ROLE_PRICE && role != RBC_ROLE_TIER && role != RBC_ROLE_MAX;
    if (compares_order(c))
        return strpbrk(cell, "0123456789") || rbc_cell_is_error(cell);
    rbc_quantity read;
    return rbc_cell_classify(cell) == RBC_CELL_NUMBER ||
           (rbc_quantity_read(cell, RBC_DECIMAL_POINT, 0, &read, NULL) == RBC_OK &&
            (strchr(cell, ' ') || rbc_unit_is_known(read.unit)));
}

static rbc_status test(condition *c, const rbc_columns *columns, bool *passes, rbc_error *err)
{
    const char *cell = columns->table->cells[c->column];
    bool is_number = holds_number(c, columns), is_equal = false;
    int order = 0;
    if (compares_order(c)) {
        bool is_unlimited = columns->at[c->column].role == RBC_ROLE_MAX &&
                            (*cell == '\0' || rbc_cell_is_unlimited(cell));
        if (is_number)
            RBC_TRY(compare(c, c->values, columns, &order, err));
        int found = order < 0 ? BELOW : order > 0 || is_unlimited ? ABOVE : EQUAL;
        *passes = (is_number || is_unlimited) && c->accepted & found;
        return RBC_OK;
    }
    for (const alternative *value = c->values; value < c->values + c->count && !is_equal; value++) {
        is_equal = rbc_wildcards_match(value->text, cell, true);
        if (is_number && value->is_number && !is_equal) {
            RBC_TRY(compare(c, value, columns, &order, err));
            is_equal = order == 0;
        }
    }
    if (!is_equal && strcmp(cell, RBC_UNCALCULATED) == 0)
        return rbc_table_fail(columns->table, err, RBC_ERR_INPUT,
                              "--where cannot test column '%.100s'%s", c->heading,
                              rbc_cell_advice(cell));
    *passes = is_equal == (c->accepted == EQUAL);
    return RBC_OK;
}

/* A cell that cannot be compared matters only in a row that meets the other conditions. */
rbc_status rbc_filter_test(rbc_filter *filter, const rbc_columns *columns, bool *passes,
                           rbc_error *err)
{
    rbc_status failure = RBC_OK;
    *passes = true;
    for (int k = 0; k < filter->count; k++) {
        bool meets;
        rbc_status status = test(&filter->conditions[k], columns, &meets, err);
        if (status != RBC_OK) {
            failure = status;
        } else if (!meets) {
            *passes = false;
            return RBC_OK;
        }
    }
    return failure;
}

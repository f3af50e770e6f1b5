#include "rbc/io/table/filter.h"

#include "rbc/base/array.h"
#include "rbc/base/names.h"
#include "rbc/io/table/unit.h"

enum { BELOW = 1, EQUAL = 2, ABOVE = 4, UNEQUAL = BELOW | ABOVE };

typedef struct rbc_condition {
    int32_t column;
    int accepted; /* which of the above */
    const char *value;
    bool is_number;
    rbc_number number;
    rbc_shared_unit unit;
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

static rbc_status parse(const rbc_table *table, const char *text, condition *c, rbc_error *err)
{
    size_t at = 0, length = 0;
    while (text[at] != '\0' && (length = scan_sign(text + at, &c->accepted)) == 0)
        at++;
    if (length == 0)
        return rbc_fail(
            err, RBC_ERR_INPUT,
            "--where: '%s' is not of the form HEADING=VALUE, or with != < <= > >=", text);
    c->value = text + at + length + strspn(text + at + length, " ");
    c->is_number = rbc_number_parse(c->value, &c->number, NULL) == RBC_OK;
    if (compares_order(c) && !c->is_number)
        return rbc_fail(err, RBC_ERR_INPUT, "--where '%s': '%s' is not a plain number", text,
                        c->value);
    char *copy = strndup(text, at);
    if (!copy)
        return rbc_no_memory(err);
    const char *heading = rbc_trim_spaces(copy, copy + at);
    c->column = rbc_table_find_column(table, heading);
    rbc_status status = c->column < 0 ? rbc_table_lacks(table, "--where", heading, err) : RBC_OK;
    free(copy);
    return status;
}

rbc_status rbc_filter_init(rbc_filter *filter, const rbc_table *table, rbc_strings conditions,
                           rbc_error *err)
{
    *filter = (rbc_filter){calloc(conditions.count + 1, sizeof(condition)), conditions.count};
    rbc_status status = filter->conditions ? RBC_OK : rbc_no_memory(err);
    for (int k = 0; status == RBC_OK && k < conditions.count; k++)
        status = parse(table, conditions.items[k], &filter->conditions[k], err);
    return status;
}

void rbc_filter_clear(rbc_filter *filter)
{
    free(filter->conditions);
    *filter = (rbc_filter){0};
}

static rbc_status test(condition *c, rbc_table *table, bool *passes, rbc_error *err)
{
    const char *cell = table->cells[c->column];
    rbc_quantity quantity;
    bool by_number =
        compares_order(c)
            ? strpbrk(cell, "0123456789") != NULL
            : c->is_number && (rbc_cell_classify(cell) == RBC_CELL_NUMBER ||
                               (strchr(cell, ' ') && rbc_quantity_split(cell, &quantity)));
    if (!by_number) {
        bool matches = rbc_wildcards_match(c->value, cell, true);
        *passes = !compares_order(c) && matches == (c->accepted == EQUAL);
        return RBC_OK;
    }
    rbc_number number;
    rbc_status status = rbc_table_amount(table, c->column, &c->unit, &number, err);
    int order = status == RBC_OK ? rbc_number_compare(number, c->number) : 0;
    *passes = c->accepted & (order < 0 ? BELOW : order > 0 ? ABOVE : EQUAL);
    return status;
}

/* A cell that cannot be compared matters only in a row that meets the other conditions. */
rbc_status rbc_filter_test(rbc_filter *filter, rbc_table *table, bool *passes, rbc_error *err)
{
    rbc_status failure = RBC_OK;
    *passes = true;
    for (int k = 0; k < filter->count; k++) {
        bool meets;
        rbc_status status = test(&filter->conditions[k], table, &meets, err);
        if (status != RBC_OK) {
            failure = status;
        } else if (!meets) {
            *passes = false;
            return RBC_OK;
        }
    }
    return failure;
}

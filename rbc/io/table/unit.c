#include "rbc/io/table/unit.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"

#define DIGITS "0123456789"
#define IS_AMONG(word, ...) rbc_is_among(word, (const char *const[]){__VA_ARGS__, NULL})

/* Units of one family convert exactly. A GB may be 1000 MB or 1024, so each stands alone. */
typedef struct {
    const char *name, *family;
    int64_t size;
} known_unit;

static const known_unit known_units[] = {
    {"KiB", "B", 1},       {"MiB", "B", 1 << 10}, {"GiB", "B", 1 << 20},   {"TiB", "B", 1 << 30},
    {"KB", "KB", 1},       {"MB", "MB", 1},       {"GB", "GB", 1},         {"TB", "TB", 1},
    {"µg", "g", 1},        {"μg", "g", 1},        {"mcg", "g", 1},         {"ug", "g", 1},
    {"mg", "g", 1000},     {"g", "g", 1000000},   {"kg", "g", 1000000000}, {"mW", "W", 1},
    {"W", "W", 1000},      {"kW", "W", 1000000},  {"MW", "W", 1000000000}, {"Wh", "Wh", 1},
    {"kWh", "Wh", 1000},   {"ml", "l", 1},        {"mL", "l", 1},          {"l", "l", 1000},
    {"L", "l", 1000},      {"mm", "m", 1},        {"cm", "m", 10},         {"m", "m", 1000},
    {"km", "m", 1000000},  {"MHz", "Hz", 1},      {"GHz", "Hz", 1000},     {"Mbps", "bps", 1},
    {"Gbps", "bps", 1000}, {"mA", "A", 1},        {"A", "A", 1000},        {"kcal", "kcal", 1},
    {"kJ", "kJ", 1},       {"lb", "lb", 16},      {"oz", "lb", 1}};

static bool is_rate(const char *unit)
{
    return *unit == '/' || rbc_starts_with_word(unit, "per ") ||
           IS_AMONG(unit, "hourly", "daily", "weekly", "monthly", "yearly", "annually");
}

static bool means_pieces(const char *unit)
{
    return IS_AMONG(unit, "each", "ea", "ea.", "pc", "pcs", "pcs.", "piece", "pieces", "unit",
                    "units", "/ea", "/each", "/pc", "/unit", "per unit", "per piece");
}

/* One word or a rate, but no multiplier such as the k of `5k`. */
static bool is_unit(const char *text)
{
    if (IS_AMONG(text, "m2", "m3"))
        return true;
    int first = rbc_ascii_lower(*text);
    if (!(first >= 'a' && first <= 'z') && !(*text & 0x80) && *text != '%' && *text != '/')
        return false;
    if (IS_AMONG(text, "k", "bn", "thousand", "million", "billion") || strcmp(text, "M") == 0)
        return false;
    return !strpbrk(text, is_rate(text) ? DIGITS : DIGITS " ");
}

bool rbc_quantity_split(const char *text, rbc_quantity *out)
{
    size_t length = strlen(text);
    if (length == 0 || length > RBC_LONGEST_NUMBER || rbc_cell_classify(text) == RBC_CELL_NUMBER ||
        rbc_cell_is_fraction(text))
        return false;
    size_t end = strcspn(text, DIGITS);
    end += strspn(text + end, DIGITS ".,' ");
    char rest[RBC_LONGEST_NUMBER + 1];
    size_t word = strcspn(text + end, "/ ");
    *stpncpy(rest, text + end, word) = '\0';
    if (rbc_is_currency(rest))
        end += word;
    const char *unit = rbc_trim_spaces(rest, stpcpy(rest, text + end));
    if (strlen(unit) >= RBC_UNIT_ROOM || !is_unit(unit))
        return false;
    stpcpy(out->unit, unit);
    rbc_trim_spaces(out->number, stpncpy(out->number, text, end));
    return rbc_cell_classify(out->number) == RBC_CELL_NUMBER;
}

static const known_unit *find_unit(const char *text, size_t length)
{
    for (int k = 0; k < RBC_COUNT(known_units); k++)
        if (strlen(known_units[k].name) == length && memcmp(known_units[k].name, text, length) == 0)
            return &known_units[k];
    return NULL;
}

/* The last word, as in `RAM (GiB)` or `weight_kg`. */
static const known_unit *unit_of_heading(const char *heading)
{
    size_t end = strlen(heading);
    while (end > 0 && strchr(")] ", heading[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && !strchr("([ _,\n", heading[start - 1]))
        start--;
    const known_unit *unit = find_unit(heading + start, end - start);
    /* Headings such as `ram_gb` are often all in small letters. */
    for (int k = 0; !unit && k < RBC_COUNT(known_units); k++) {
        const char *name = known_units[k].name;
        if (strchr(name, 'B') && strlen(name) == end - start &&
            rbc_starts_with_word(heading + start, name))
            unit = &known_units[k];
    }
    return start > 0 ? unit : NULL;
}

/* Case tells mW from MW, but not one longer word from another; nor does a plural. */
static bool is_same_unit(const char *a, const char *b)
{
    enum { LONGEST_SYMBOL = 3 };
    const char *longer = strlen(a) > strlen(b) ? a : b, *shorter = longer == a ? b : a;
    size_t length = strlen(shorter);
    if (length < LONGEST_SYMBOL || strpbrk(longer, "Bb"))
        return strcmp(a, b) == 0 || (length > LONGEST_SYMBOL && strncmp(a, b, length) == 0 &&
                                     strcmp(longer + length, "s") == 0);
    return rbc_starts_with_word(longer, shorter) && IS_AMONG(longer + length, "", "s");
}

static rbc_status refuse_mixed(const rbc_table *table, int32_t column, const char *text,
                               const char *unit, const char *whose, rbc_error *err)
{
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "column '%.100s': '%.60s' is not in the unit of %s, %s%s",
                          table->header[column], text, whose, *unit ? unit : "which have none",
                          "; give them all in one unit");
}

/* Whether a number with no unit can only be in this one. */
static bool heading_implies(const char *heading, const char *unit)
{
    return means_pieces(unit) || unit_of_heading(heading) ||
           (strlen(unit) > 2 && rbc_contains_word(heading, unit));
}

static rbc_status share(const rbc_table *table, int32_t column, const char *text, const char *unit,
                        rbc_shared_unit *shared, rbc_error *err)
{
    bool is_mixed = *shared->unit
                        ? !is_same_unit(unit, shared->unit)
                        : shared->has_bare_number && !heading_implies(table->header[column], unit);
    if (is_mixed)
        return refuse_mixed(table, column, text, shared->unit, "the cells above", err);
    if (*shared->unit == '\0')
        stpcpy(shared->unit, unit);
    return RBC_OK;
}

static rbc_status share_bare(const rbc_table *table, int32_t column, const char *text,
                             rbc_number value, rbc_shared_unit *shared, rbc_error *err)
{
    if (value.numerator == 0)
        return RBC_OK;
    if (*shared->unit && !heading_implies(table->header[column], shared->unit))
        return refuse_mixed(table, column, text, shared->unit, "the cells above", err);
    shared->has_bare_number = true;
    return RBC_OK;
}

static rbc_status convert(const rbc_table *table, int32_t column, const char *unit,
                          const known_unit *to, rbc_number *value, rbc_error *err)
{
    const known_unit *from = find_unit(unit, strlen(unit));
    if (from && strcmp(from->family, to->family) == 0 &&
        rbc_number_multiply(*value, rbc_number_whole(from->size), value) &&
        rbc_number_multiply(*value, (rbc_number){1, to->size}, value))
        return RBC_OK;
    return refuse_mixed(table, column, table->cells[column], to->name, "its heading", err);
}

/* Nearly every cell ends in a digit, and is spared the search for a unit. */
static bool has_unit(const char *text, rbc_quantity *quantity)
{
    const char *last = text + strlen(text) - (*text != '\0');
    bool ends_in_digit = *last >= '0' && *last <= '9' && (last == text || last[-1] != 'm');
    return !ends_in_digit && rbc_quantity_split(text, quantity);
}

rbc_status rbc_table_amount(rbc_table *table, int32_t column, rbc_shared_unit *shared,
                            rbc_number *out, rbc_error *err)
{
    const char *cell = table->cells[column];
    rbc_quantity quantity;
    bool is_bare = !has_unit(cell, &quantity);
    rbc_status status =
        rbc_table_part(table, column, is_bare ? cell : quantity.number, false, out, err);
    if (status != RBC_OK)
        return status;
    if (is_bare)
        return share_bare(table, column, cell, *out, shared, err);
    const known_unit *headed = unit_of_heading(table->header[column]);
    return headed ? convert(table, column, quantity.unit, headed, out, err)
                  : share(table, column, cell, quantity.unit, shared, err);
}

rbc_status rbc_table_price(rbc_table *table, int32_t column, const char *text,
                           rbc_shared_unit *shared, rbc_number *out, rbc_error *err)
{
    rbc_quantity quantity;
    bool is_bare =
        !has_unit(text, &quantity) || !(is_rate(quantity.unit) || means_pieces(quantity.unit));
    rbc_status status =
        rbc_table_part(table, column, is_bare ? text : quantity.number, true, out, err);
    if (status != RBC_OK)
        return status;
    return is_bare || means_pieces(quantity.unit)
               ? share_bare(table, column, text, *out, shared, err)
               : share(table, column, text, quantity.unit, shared, err);
}

rbc_status rbc_table_pieces(rbc_table *table, int32_t column, int64_t *out, rbc_error *err)
{
    rbc_quantity quantity;
    rbc_number number;
    if (has_unit(table->cells[column], &quantity) && means_pieces(quantity.unit) &&
        rbc_table_part(table, column, quantity.number, false, &number, NULL) == RBC_OK &&
        rbc_number_to_count(number, out, NULL) == RBC_OK)
        return RBC_OK;
    return rbc_table_count(table, column, out, err);
}

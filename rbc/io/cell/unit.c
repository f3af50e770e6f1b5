#include "rbc/io/cell/unit.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"

#include <stdio.h>

typedef enum {
    BYTES,
    KILOBYTES, /* whose size is a power of the kilobyte, by which sheets mean 1000 or 1024 */
    CORES,
    MASS,
    VOLUME,
    PINTS, /* gallons and tons differ by country, and so convert to nothing metric */
    TONS,
    ACTIVITY,
    LENGTH,
    AREA,
    TIME,
    POWER,
    ENERGY,
    FREQUENCY,
    BIT_RATE,
    CURRENT,
    CHARGE,
    PERCENT
} dimension;

typedef struct {
    const char *symbols; /* apart by spaces; letter case tells mW from MW */
    const char *words;   /* in any letter case, and in the plural too */
    dimension dimension;
    int64_t size;
} known_unit;

/* Every size is exact by definition. */
static const known_unit known_units[] = {
    {"B", "byte", BYTES, 1},
    {"Ki", "kib", BYTES, 1LL << 10},
    {"Mi", "mib", BYTES, 1LL << 20},
    {"Gi", "gib", BYTES, 1LL << 30},
    {"Ti", "tib", BYTES, 1LL << 40},
    {"Pi", "pib", BYTES, 1LL << 50},
    {"KB kB kb", "kilobyte", KILOBYTES, 1},
    {"MB mb", "megabyte", KILOBYTES, 2},
    {"GB gb", "gigabyte", KILOBYTES, 3},
    {"TB tb", "terabyte", KILOBYTES, 4},
    {"PB pb", "petabyte", KILOBYTES, 5},
    {"", "millicore millicpu mcpu", CORES, 1},
    {"", "core cpu vcpu", CORES, 1000},
    {"µg μg ug", "mcg microgram", MASS, 8},
    {"mg", "milligram", MASS, 8000},
    {"g", "gram", MASS, 8000000},
    {"", "kg kilogram", MASS, 8000000000},
    {"t", "tonne", MASS, 8000000000000},
    {"", "oz ounce", MASS, 226796185},
    {"", "lb", MASS, 16 * 226796185LL},
    {"ml mL", "millilitre milliliter", VOLUME, 1},
    {"cl cL", "", VOLUME, 10},
    {"dl dL", "", VOLUME, 100},
    {"l L", "litre liter", VOLUME, 1000},
    {"m3 m³", "", VOLUME, 1000000},
    {"", "pint", PINTS, 1},
    {"", "qt quart", PINTS, 2},
    {"", "gal gallon", PINTS, 8},
    {"", "ton", TONS, 1},
    {"IU", "", ACTIVITY, 1},
    {"m2 m²", "sqm", AREA, 100000000},
    {"ft2 ft²", "sqft", AREA, 3048LL * 3048},
    {"", "mm millimetre millimeter", LENGTH, 10},
    {"", "cm centimetre centimeter", LENGTH, 100},
    {"m", "metre meter", LENGTH, 10000},
    {"", "km kilometre kilometer", LENGTH, 10000000},
    {"in in. \" '' ″ ”", "inch inches", LENGTH, 254},
    {"ft ft. ' ′ ’", "foot feet", LENGTH, 3048},
    {"yd", "yard", LENGTH, 9144},
    {"ms", "millisecond", TIME, 1},
    {"s", "sec second", TIME, 1000},
    {"min mins", "minute", TIME, 60000},
    {"h", "hr hour", TIME, 3600000},
    {"mW", "", POWER, 1},
    {"W", "watt", POWER, 1000},
    {"", "kw kilowatt", POWER, 1000000},
    {"MW", "megawatt", POWER, 1000000000},
    {"GW", "gigawatt", POWER, 1000000000000},
    {"J", "joule", ENERGY, 1},
    {"", "kj", ENERGY, 1000},
    {"MJ", "", ENERGY, 1000000},
    {"", "kcal", ENERGY, 4184},
    {"", "wh", ENERGY, 3600},
    {"", "kwh", ENERGY, 3600000},
    {"MWh", "", ENERGY, 3600000000},
    {"", "mhz", FREQUENCY, 1},
    {"", "ghz", FREQUENCY, 1000},
    {"kbps Kbps", "", BIT_RATE, 1},
    {"Mbps mbps Mbit/s", "", BIT_RATE, 1000},
    {"Gbps gbps Gbit/s", "", BIT_RATE, 1000000},
    {"mA", "milliamp", CURRENT, 1},
    {"A", "amp ampere", CURRENT, 1000},
    {"mAh", "", CHARGE, 1},
    {"Ah", "", CHARGE, 1000},
    {"%", "percent pct", PERCENT, 1},
};

static bool lists(const char *list, bool as_words, const char *text, size_t length)
{
    while (*list != '\0') {
        size_t size = 0, same = 0;
        for (; list[size] != ' ' && list[size] != '\0'; size++)
            same += size < length &&
                    list[size] == (as_words ? rbc_ascii_lower(text[size]) : text[size]);
        if (same == size &&
            (length == size || (as_words && length == size + 1 && text[size] == 's')))
            return true;
        list += size + (list[size] == ' ');
    }
    return false;
}

static const known_unit *find_unit(const char *text, size_t length)
{
    enum { LONGEST_WITH_DIGIT = sizeof "ft2" - 1 };
    /* Spares the search for most of the names that a program makes. */
    if (length == 0 || strcspn(text, length > LONGEST_WITH_DIGIT ? "-0123456789" : "-") < length)
        return NULL;
    for (int k = 0; k < RBC_COUNT(known_units); k++)
        if (lists(known_units[k].symbols, false, text, length) ||
            lists(known_units[k].words, true, text, length))
            return &known_units[k];
    return NULL;
}

bool rbc_is_multiplier(const char *text)
{
    return RBC_IS_AMONG(text, "k", "bn", "thousand", "thousands", "million", "millions", "billion",
                        "billions") ||
           strcmp(text, "M") == 0;
}

bool rbc_unit_means_pieces(const char *unit)
{
    const char *per = rbc_unit_of_rate(unit);
    return RBC_IS_AMONG(per ? per : unit, "each", "ea", "ea.", "pc", "pcs", "pcs.", "piece",
                        "pieces", "unit", "units", "item", "items", "x", "×");
}

bool rbc_unit_means_pack(const char *unit)
{
    return RBC_IS_AMONG(unit, "pack", "packs", "package", "pk", "pkg", "box", "boxes", "reel",
                        "reels", "case", "cases", "carton", "tray", "dozen", "doz", "pair",
                        "pairs");
}

const char *rbc_unit_of_rate(const char *unit)
{
    static const char *const adverbs[][2] = {{"hourly", "hour"}, {"daily", "day"},
                                             {"weekly", "week"}, {"monthly", "month"},
                                             {"yearly", "year"}, {"annually", "year"}};
    if (*unit == '/' || rbc_starts_with_word(unit, "per ")) {
        unit += *unit == '/' ? 1 : strlen("per");
        return unit + strspn(unit, " ");
    }
    for (int k = 0; k < RBC_COUNT(adverbs); k++)
        if (rbc_is_word(unit, adverbs[k][0]))
            return adverbs[k][1];
    return NULL;
}

bool rbc_unit_is_known(const char *unit)
{
    const char *per = strchr(unit, '/');
    return find_unit(unit, strlen(unit)) || (per && find_unit(unit, per - unit));
}

bool rbc_is_unit(const char *text)
{
    if (strlen(text) >= RBC_UNIT_ROOM || rbc_is_multiplier(text))
        return false;
    if (find_unit(text, strlen(text)))
        return true;
    int first = rbc_ascii_lower(*text);
    if (!(first >= 'a' && first <= 'z') && !(*text & 0x80) && *text != '/')
        return false;
    return !strpbrk(text, rbc_unit_of_rate(text) ? "0123456789" : "0123456789 ");
}

void rbc_unit_of_label(const char *label, char unit[RBC_UNIT_ROOM])
{
    size_t first = strcspn(label, " ");
    snprintf(unit, RBC_UNIT_ROOM, "%.*s", find_unit(label, first) ? (int)first : RBC_UNIT_ROOM,
             label);
    if (strstr(unit, "000") && !rbc_unit_of_rate(unit))
        stpcpy(unit, "thousands");
    if (first == strlen("sq") && unit[first] == ' ')
        unit[first] = '-';
    if (!rbc_is_unit(unit) && !rbc_is_multiplier(unit))
        *unit = '\0';
}

static bool counts_processors(const char *heading)
{
    return rbc_contains_word(heading, "cpu") || rbc_contains_word(heading, "core") ||
           rbc_contains_word(heading, "gpu");
}

void rbc_unit_in_context(const char *heading, char unit[RBC_UNIT_ROOM])
{
    if ((strcmp(unit, "m") == 0 || rbc_is_word(unit, "milli")) && counts_processors(heading))
        stpcpy(unit, "millicores");
}

static bool follows_number(const char *heading, size_t start)
{
    if (start < 2 || heading[start - 1] != ' ')
        return false;
    size_t word = start - 1;
    while (word > 0 && strchr("0123456789.,/x", heading[word - 1]))
        word--;
    return heading[word] >= '0' && heading[word] <= '9' && (word == 0 || heading[word - 1] == ' ');
}

size_t rbc_unit_of_heading(const char *heading, char unit[RBC_UNIT_ROOM])
{
    size_t length = strlen(heading), end = length;
    while (end > 0 && strchr(")] ", heading[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && !strchr("([ _,\n", heading[start - 1]))
        start--;
    bool is_lone_letter = start == 0 && end < 2;
    *unit = '\0';
    if (end - start >= RBC_UNIT_ROOM || is_lone_letter)
        return length;
    *stpncpy(unit, heading + start, end - start) = '\0';
    rbc_unit_in_context(heading, unit);
    if (RBC_IS_AMONG(unit, "kb", "mb", "gb", "tb", "pb") && unit[0] >= 'a') { /* as in `ram_gb` */
        unit[0] += 'A' - 'a';
        unit[1] = 'B';
    }
    if (end > 0 && heading[end - 1] == '%') { /* as in `protein%` */
        stpcpy(unit, "%");
        start = end - 1;
    }
    /* `host cores`, `vitamin A` and `Screw 10 mm` are whole names. */
    bool is_name = end == length &&
                   (follows_number(heading, start) ||
                    RBC_IS_AMONG(unit, "a", "b", "core", "cores", "cpu", "cpus", "vcpu", "vcpus"));
    if (!rbc_unit_is_known(unit) || is_name) {
        *unit = '\0';
        return length;
    }
    while (start > 0 && strchr("([ _,\n", heading[start - 1]))
        start--;
    return start > 0 ? start : length;
}

bool rbc_is_kubernetes_bytes(const char *unit, rbc_number value)
{
    return strlen(unit) == 2 && strchr("MGT", unit[0]) && unit[1] == 'i' &&
           value.denominator == 1 && value.numerator >= 1 << 20;
}

bool rbc_factor_to_plain(const char *heading, const char *unit, rbc_number *factor)
{
    const known_unit *known = find_unit(unit, strlen(unit));
    *factor = rbc_number_whole(1);
    if (known && known->dimension == CORES) {
        *factor = (rbc_number){1, 1000 / known->size};
        return true;
    }
    if (rbc_is_word(unit, "kcal") && rbc_contains_word(heading, "calorie"))
        return true;
    char singular[RBC_UNIT_ROOM];
    size_t length = strlen(unit);
    snprintf(singular, sizeof singular, "%.*s",
             (int)(length - (length > 3 && unit[length - 1] == 's')), unit);
    return rbc_unit_means_pieces(unit) || (length > 2 && rbc_contains_word(heading, singular));
}

static rbc_wide size_of(const known_unit *unit, int kilobyte)
{
    rbc_wide size = unit->dimension == KILOBYTES ? 1 : unit->size;
    for (int64_t power = 0; unit->dimension == KILOBYTES && power < unit->size; power++)
        size *= kilobyte;
    return size;
}

/* `M` and `G` may be bytes. Beside `Mi` and its like, which only Kubernetes writes, they are powers
 * of 1000. */
static const known_unit *find_suffix(const char *text, size_t length, const char *other,
                                     known_unit *out)
{
    static const char suffixes[] = "kMGTP";
    const char *suffix = length == 1 ? strchr(suffixes, *text) : NULL;
    if (!suffix)
        return NULL;
    *out = (known_unit){.dimension = KILOBYTES, .size = suffix - suffixes + 1};
    if (strlen(other) == 2 && other[1] == 'i')
        *out = (known_unit){.dimension = BYTES, .size = (int64_t)size_of(out, 1000)};
    return out;
}

/* Case tells one symbol from another, but not one word from another; nor does a plural. */
static bool is_same_word(const char *a, size_t a_length, const char *b, size_t b_length)
{
    enum { SHORTEST_WORD = 3 };
    size_t shorter = a_length < b_length ? a_length : b_length;
    const char *rest = (a_length < b_length ? b : a) + shorter;
    bool is_word =
        shorter >= SHORTEST_WORD && !memchr(a, 'B', a_length) && !memchr(b, 'B', b_length);
    for (size_t k = 0; k < shorter; k++)
        if (is_word ? rbc_ascii_lower(a[k]) != rbc_ascii_lower(b[k]) : a[k] != b[k])
            return false;
    return a_length == b_length ||
           (is_word && a_length + b_length == 2 * shorter + 1 && *rest == 's');
}

static bool simple_factor(const char *from, size_t from_length, const char *to, size_t to_length,
                          int kilobyte, rbc_number *factor)
{
    known_unit suffixes[2];
    const known_unit *a = find_unit(from, from_length), *b = find_unit(to, to_length);
    if (!is_same_word(from, from_length, to, to_length)) {
        a = a ? a : find_suffix(from, from_length, to, &suffixes[0]);
        b = b ? b : find_suffix(to, to_length, from, &suffixes[1]);
    }
    *factor = rbc_number_whole(1);
    if (!a || !b || a == b)
        return a == b && (a || is_same_word(from, from_length, to, to_length));
    if (a->dimension == KILOBYTES || b->dimension == KILOBYTES) {
        if (a->dimension > KILOBYTES || b->dimension > KILOBYTES || kilobyte == 0)
            return false;
    } else if (a->dimension != b->dimension) {
        return false;
    }
    return rbc_number_multiply(rbc_number_whole(size_of(a, kilobyte)),
                               (rbc_number){1, size_of(b, kilobyte)}, factor);
}

bool rbc_unit_factor(const char *from, const char *to, int kilobyte, rbc_number *factor)
{
    if (simple_factor(from, strlen(from), to, strlen(to), kilobyte, factor))
        return true;
    const char *from_per = strchr(from, '/'), *to_per = strchr(to, '/');
    rbc_number per;
    return from_per && to_per &&
           simple_factor(from, from_per - from, to, to_per - to, kilobyte, factor) &&
           simple_factor(to_per + 1, strlen(to_per + 1), from_per + 1, strlen(from_per + 1),
                         kilobyte, &per) &&
           rbc_number_multiply(*factor, per, factor);
}

const char *rbc_unit_advice(const char *from, const char *to)
{
    rbc_number factor;
    return rbc_unit_factor(from, to, 1000, &factor)
               ? "; say how they convert with --kilobyte 1000 or --kilobyte 1024"
               : "";
}

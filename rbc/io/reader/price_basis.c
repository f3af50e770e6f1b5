#include "rbc/io/reader/catalog_roles.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/base/digest.h"
#include "rbc/io/cell/cell.h"

#define SEPARATORS " _()[]:\n"

static const char *const periods[][5] = {{"second", "sec", "s", "seconds"},
                                         {"minute", "min", "mins", "minutes"},
                                         {"hour", "h", "hr", "hours"},
                                         {"day", "d", "days", "night"},
                                         {"week", "wk", "weeks", "w"},
                                         {"month", "mo", "mth", "months"},
                                         {"year", "yr", "annum", "years", "annual"}};

bool rbc_rate_is_period(const char *rate)
{
    for (int k = 0; k < RBC_COUNT(periods); k++)
        if (strcmp(rate, periods[k][0]) == 0)
            return true;
    return false;
}

/* Copies the next word, and returns what follows it. A slash is a word, and so are digits. */
static const char *next_word(const char *text, char word[RBC_UNIT_ROOM])
{
    text += strspn(text, SEPARATORS ",");
    size_t length = *text == '/' ? 1 : strcspn(text, SEPARATORS "/,");
    if (*text >= '0' && *text <= '9')
        length = strspn(text, "0123456789,.'+-");
    *stpncpy(word, text, length < RBC_UNIT_ROOM ? length : RBC_UNIT_ROOM - 1) = '\0';
    return text + length;
}

/* Or 0. */
static int64_t count_of(const char *word)
{
    enum { LONGEST = 9 };
    if (RBC_IS_AMONG(word, "dozen", "hundred", "thousand", "k"))
        return rbc_is_word(word, "dozen") ? 12 : rbc_is_word(word, "hundred") ? 100 : 1000;
    int64_t count = 0;
    for (size_t k = 0; word[k] != '\0'; k++) {
        bool is_digit = word[k] >= '0' && word[k] <= '9';
        if (k > LONGEST || (!is_digit && (!strchr(",.'", word[k]) || strlen(word + k) % 4 != 0)))
            return 0;
        count = is_digit ? 10 * count + (word[k] - '0') : count;
    }
    return count;
}

static void set_rate(rbc_price_basis *basis, const char *word)
{
    basis->is_stated = true;
    if (*word == '\0' || rbc_unit_means_pieces(word) || rbc_currency_of(word) != 0)
        return;
    basis->is_unclear =
        strcmp(word, "M") == 0 || strcmp(word, "C") == 0; /* 1000 and 100, in trade */
    basis->is_per_pack = rbc_unit_means_pack(word);
    if (basis->is_per_pack)
        return;
    stpcpy(basis->rate, word);
    for (int k = 0; k < RBC_COUNT(periods); k++)
        for (int n = 0; n < RBC_COUNT(periods[k]) && periods[k][n]; n++)
            if (rbc_is_word(word, periods[k][n]) && strcmp(word, "W") != 0)
                stpcpy(basis->rate, periods[k][0]);
}

static void read_per(rbc_price_basis *basis, const char *text)
{
    char word[RBC_UNIT_ROOM];
    text = next_word(text, word);
    for (int k = 0; k < 2 && count_of(word) > 0; k++) { /* as in `5k` */
        basis->count *= count_of(word);
        text = next_word(text, word);
    }
    set_rate(basis, word);
}

rbc_price_basis rbc_price_basis_of(const char *text, bool is_per)
{
    rbc_price_basis basis = {.count = 1};
    char word[RBC_UNIT_ROOM];
    if (is_per && *text != '\0' && !rbc_unit_of_rate(text))
        read_per(&basis, text);
    bool follows_count = false;
    for (text = next_word(text, word); *word != '\0'; text = next_word(text, word)) {
        if (basis.currency == 0)
            basis.currency = rbc_currency_of(word);
        if (!basis.is_stated && (*word == '/' || rbc_is_word(word, "per")))
            read_per(&basis, text);
        else if (!basis.is_stated && rbc_unit_of_rate(word))
            set_rate(&basis, rbc_unit_of_rate(word));
        else if (!basis.is_stated && follows_count && rbc_unit_means_pieces(word))
            basis.is_unclear = true;
        else if (rbc_is_word(word, "each"))
            basis.is_stated = true;
        follows_count = count_of(word) > 1;
    }
    return basis;
}

uint64_t rbc_price_basis_key(const char *cell)
{
    enum { SHORTEST = 2 }; /* `S` and `H` are more likely sizes than periods */
    int32_t currency = rbc_currency_of(cell);
    if (currency != 0 || RBC_IS_AMONG(cell, "once", "one-time", "one time", "one-off"))
        return (uint64_t)currency + 1;
    rbc_price_basis basis = rbc_price_basis_of(cell, true);
    bool is_word = strlen(cell) >= SHORTEST && !strpbrk(cell, " 0123456789");
    if (!rbc_unit_of_rate(cell) && !is_word)
        return 0;
    if (basis.rate[0] == '\0' || rbc_rate_is_period(basis.rate))
        return rbc_digest_text((uint64_t)basis.count, basis.rate);
    return rbc_unit_factor(cell, "B", 1000, &(rbc_number){0}) ? rbc_digest_text(0, cell) : 0;
}

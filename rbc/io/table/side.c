#include "rbc/io/table/heading.h"

#include "rbc/base/array.h"
#include "rbc/io/cell/cell.h"

#include <string.h>

enum { LONGEST_WORD = 20, LONGEST_LABEL = 200 };

static size_t without_end_spaces(const char *text, size_t length)
{
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\n'))
        length--;
    return length;
}

rbc_side rbc_side_of_sign(const char *text, size_t *length)
{
    static const struct {
        const char *sign;
        rbc_side side;
    } signs[] = {{"<=", RBC_AT_MOST},
                 {"≤", RBC_AT_MOST},
                 {">=", RBC_AT_LEAST},
                 {"≥", RBC_AT_LEAST},
                 {"==", RBC_EXACTLY}};
    for (int k = 0; k < RBC_COUNT(signs); k++) {
        size_t size = strlen(signs[k].sign);
        if (*length >= size && memcmp(text + *length - size, signs[k].sign, size) == 0) {
            *length = without_end_spaces(text, *length - size);
            return signs[k].side;
        }
    }
    return RBC_NO_SIDE;
}

/* These words mean a limit whatever stands beside them. */
static rbc_side side_of_full_word(const char *word)
{
    if (RBC_IS_AMONG(word, "minimum", "minimums", "minima"))
        return RBC_AT_LEAST;
    return RBC_IS_AMONG(word, "maximum", "maximums", "maxima") ? RBC_AT_MOST : RBC_NO_SIDE;
}

static rbc_side side_of_short_word(const char *word)
{
    if (RBC_IS_AMONG(word, "min", "minimal", "lower", "least", ">=", "≥"))
        return RBC_AT_LEAST;
    if (RBC_IS_AMONG(word, "max", "maximal", "upper", "most", "<=", "≤"))
        return RBC_AT_MOST;
    return RBC_IS_AMONG(word, "exact", "exactly", "==") ? RBC_EXACTLY : RBC_NO_SIDE;
}

static bool may_qualify_limit(const char *word)
{
    return RBC_IS_AMONG(word, "at", "limit", "limits", "bound", "bounds", "amount", "amounts",
                        "value", "level", "total", "qty", "quantity", "allowed", "required",
                        "requirement", "requirements", "needed", "recommended", "intake", "daily",
                        "weekly", "per", "day", "week");
}

static rbc_side side_of_words(const char *cell, bool is_expected)
{
    char plain[LONGEST_LABEL + 1];
    const char *label = plain;
    size_t length = stpncpy(plain, cell, LONGEST_LABEL) - plain;
    plain[rbc_plain_spaces(plain, length)] = '\0';
    rbc_side found = RBC_NO_SIDE;
    bool is_sure = is_expected, has_other_words = false;
    char word[LONGEST_WORD + 1];
    for (; (length = rbc_find_word(&label)) > 0; label += length) {
        *stpncpy(word, label, length < LONGEST_WORD ? length : LONGEST_WORD) = '\0';
        rbc_side side = side_of_full_word(word);
        is_sure |= side != RBC_NO_SIDE;
        if (side == RBC_NO_SIDE)
            side = side_of_short_word(word);
        if (side == RBC_NO_SIDE)
            has_other_words |= !may_qualify_limit(word);
        else if (found != RBC_NO_SIDE && found != side)
            return RBC_NO_SIDE;
        else
            found = side;
    }
    return is_sure || !has_other_words ? found : RBC_NO_SIDE;
}

rbc_side rbc_side_of_label(const char *label)
{
    return side_of_words(label, false);
}

rbc_side rbc_side_of_heading(const char *heading)
{
    if (RBC_IS_AMONG(heading, "lb", "lo", "low", "need", "needs", "needed", "required",
                     "requirement"))
        return RBC_AT_LEAST;
    if (RBC_IS_AMONG(heading, "ub", "hi", "high", "limit"))
        return RBC_AT_MOST;
    return side_of_words(heading, true);
}

bool rbc_says_no_limit(const char *cell)
{
    return RBC_IS_AMONG(cell, "na", "n/a", "nd", "none", "no limit");
}

/* Compares keywords in any letter case. strcasecmp() obeys the host's locale, and in a Turkish one
 * I is not the capital of i. */
#ifndef RBC_BASE_ASCII_H
#define RBC_BASE_ASCII_H

#include <stdbool.h>
#include <string.h>

static inline int rbc_ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool rbc_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads no more of `text` than the length of `word`, nor past its end. */
static inline bool rbc_starts_with_word(const char *text, const char *word)
{
    for (; *word != '\0'; text++, word++)
        if (rbc_ascii_lower(*text) != rbc_ascii_lower(*word))
            return false;
    return true;
}

static inline bool rbc_is_word(const char *text, const char *word)
{
    return rbc_starts_with_word(text, word) && text[strlen(word)] == '\0';
}

static inline bool rbc_contains_word(const char *text, const char *word)
{
    for (; *text != '\0'; text++)
        if (rbc_starts_with_word(text, word))
            return true;
    return false;
}

#endif

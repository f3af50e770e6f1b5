/* Text built in memory. */
#ifndef RBC_BASE_TEXT_H
#define RBC_BASE_TEXT_H

#include "rbc/base/error.h"
#include "rbc/base/escape.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Starts as {0}. Once memory runs out, `failed` stays set, so one check at the end is enough. */
typedef struct {
    char *bytes; /* not terminated: see rbc_text_string() */
    size_t length, room;
    bool failed;
} rbc_text;

void rbc_text_clear(rbc_text *text);

/* Makes room for so many more bytes. */
bool rbc_text_grow(rbc_text *text, size_t more);

static inline void rbc_text_add_bytes(rbc_text *text, const char *bytes, size_t length)
{
    if (text->room - text->length <= length && !rbc_text_grow(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
}

static inline void rbc_text_add(rbc_text *text, const char *string)
{
    rbc_text_add_bytes(text, string, strlen(string));
}

/* Pads with zeros to at least `digits` digits, which is at most 19. */
void rbc_text_add_integer(rbc_text *text, int64_t value, int digits);
void rbc_text_add_spaces(rbc_text *text, size_t count);
void rbc_text_print(rbc_text *text, const char *format, ...) RBC_PRINTF(2);

void rbc_text_add_name(rbc_text *text, rbc_escape_style style, const char *name);

static inline void rbc_text_add_json(rbc_text *text, const char *name)
{
    rbc_text_add_name(text, RBC_ESCAPE_JSON, name);
}

static inline void rbc_text_add_csv(rbc_text *text, const char *name)
{
    rbc_text_add_name(text, RBC_ESCAPE_CSV, name);
}

static inline void rbc_text_add_printable(rbc_text *text, const char *name)
{
    rbc_text_add_name(text, RBC_ESCAPE_TERMINAL, name);
}

/* The text so far, terminated; valid until the next change. Empty if memory ran out. */
const char *rbc_text_string(rbc_text *text);

/* A new string, which the caller frees; NULL if there is no memory. */
char *rbc_format(const char *format, ...) RBC_PRINTF(1);
char *rbc_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

#endif

/* Text built in memory, and names written so that they stay text wherever they go. */
#ifndef RBC_TEXT_H
#define RBC_TEXT_H

#include "rbc/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Starts as {0}. Once memory runs out, `failed` stays set, so one check at the end is enough. */
typedef struct {
    char *bytes; /* not terminated: see rbc_text_string() */
    size_t length, room;
    bool failed;
} rbc_text;

void rbc_text_free(rbc_text *text);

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

/* A JSON string, with its quotes. Bytes that are no UTF-8 become U+FFFD. */
void rbc_text_add_json(rbc_text *text, const char *name);
/* A CSV cell. What a spreadsheet would run as a formula gets an apostrophe in front. */
void rbc_text_add_csv(rbc_text *text, const char *name);
/* For a terminal: control characters and bytes that are no UTF-8 are written as \xNN. */
void rbc_text_add_printable(rbc_text *text, const char *name);

/* The text so far, terminated; valid until the next change. Empty if memory ran out. */
const char *rbc_text_string(rbc_text *text);

/* How many terminal columns some printable UTF-8 takes. */
size_t rbc_text_width(const char *string);

#endif

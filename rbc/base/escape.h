/* Keeps a name as text wherever it is written. What comes out is always valid UTF-8. */
#ifndef RBC_BASE_ESCAPE_H
#define RBC_BASE_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef enum {
    RBC_ESCAPE_JSON,    /* a string, with its quotes */
    RBC_ESCAPE_XML,     /* content, or an attribute's value without its quotes */
    RBC_ESCAPE_DOT,     /* a label for Graphviz, without its quotes or angle brackets */
    RBC_ESCAPE_CSV,     /* a cell; an apostrophe, which rbc_table removes, disarms a formula */
    RBC_ESCAPE_TERMINAL /* one line with no control codes */
} rbc_escape_style;

#define RBC_ESCAPED_ROOM(length) (6 * (length) + 4)

/* `out` has RBC_ESCAPED_ROOM(strlen(text)) bytes. Returns the length before the terminator. */
size_t rbc_escape(rbc_escape_style style, const char *text, char *out);

/* A failed write shows in ferror(). */
void rbc_write_escaped(FILE *stream, rbc_escape_style style, const char *text);

/* Any other text is written with replacement characters, and so does not read back. */
bool rbc_is_utf8(const char *text);

/* In a table, this is an empty cell. */
bool rbc_is_lone_dash(const char *text);

/* Whether it would pass for a formula or an empty cell, once any apostrophes before it are gone. */
bool rbc_needs_apostrophe(const char *text);

/* The columns that RBC_ESCAPE_TERMINAL's result takes up. */
int rbc_terminal_width(const char *text);

#endif

/* One cell of a table: its padding, and the many ways in which people write a number in it. */
#ifndef RBC_IO_CELL_CELL_H
#define RBC_IO_CELL_CELL_H

#include "rbc/io/source.h"

typedef enum {
    RBC_CELL_EMPTY,
    RBC_CELL_NUMBER,
    RBC_CELL_ALMOST, /* meant as a number: `8 GB`, `15%`, `1 1/2`, `#DIV/0!`, `NaN` */
    RBC_CELL_TEXT
} rbc_cell_kind;

enum { RBC_LONGEST_NUMBER = 200 };

typedef struct {
    char plain[RBC_LONGEST_NUMBER + 2]; /* as rbc_number_parse() takes it */
    int32_t currency;                   /* tells one from another; 0 for none */
} rbc_cell_number;

/* Cuts spaces of any kind from both ends of `start` .. `end`, and terminates what is left. */
char *rbc_trim_spaces(char *start, char *end);

/* Turns each space of any kind, but for a tab, into a plain one. Returns the new length. */
size_t rbc_plain_spaces(char *text, size_t length);

/* A sign or code such as `€` or `usd`, and nothing else. */
bool rbc_is_currency(const char *text);

/* Reads the cell with that decimal mark, and the other as a separator of thousands. */
bool rbc_cell_read(const char *cell, rbc_decimal mark, rbc_cell_number *out);

/* The only decimal mark with which the cell is a number, or RBC_DECIMAL_AUTO. */
rbc_decimal rbc_cell_evidence(const char *cell);

rbc_cell_kind rbc_cell_classify(const char *cell);

/* Such as `1 1/2` or `½`. */
bool rbc_cell_is_fraction(const char *cell);

/* What to add to "is not a number"; may be "". */
const char *rbc_cell_advice(const char *cell);

/* In any letter case. `words` ends with NULL, or is NULL. */
bool rbc_is_among(const char *text, const char *const *words);

/* Text such as `n/a`, which may stand in a column of any kind. */
bool rbc_cell_is_placeholder(const char *cell);
bool rbc_cell_is_unlimited(const char *cell);

#endif

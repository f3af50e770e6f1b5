/* Units of measure: which words are units, which a heading states, and how they convert. */
#ifndef RBC_IO_CELL_UNIT_H
#define RBC_IO_CELL_UNIT_H

#include "rbc/base/number.h"

#include <stddef.h>

enum { RBC_UNIT_ROOM = 24 };

/* One word or a rate, but no multiplier such as the k of `5k`. */
bool rbc_is_unit(const char *text);
bool rbc_is_multiplier(const char *text);

/* One that rbc can tell from others, such as `kg`, `%` or `GB/s`. */
bool rbc_unit_is_known(const char *unit);

/* Such as `pcs` or `each`, which is as good as none. */
bool rbc_unit_means_pieces(const char *unit);

/* Such as `box` or `dozen`, which is several. */
bool rbc_unit_means_pack(const char *unit);

/* Such as `per month`, `/h` or `hourly`. Returns what it is per, or NULL. */
const char *rbc_unit_of_rate(const char *unit);

/* The unit that a row of units or a cell's format states, or "". Of `GB SSD` it is the known word.
 * `sq ft` and `fl oz` become one word. */
void rbc_unit_of_label(const char *label, char unit[RBC_UNIT_ROOM]);

/* Finds the known unit in a heading such as `RAM (GiB)`, `weight_kg` or `hours`, or sets "".
 * Returns the length of the heading before it, which is all of it if there is none. */
size_t rbc_unit_of_heading(const char *heading, char unit[RBC_UNIT_ROOM]);

/* What to multiply by for a plain number under that heading, as cores are under `cpu`. False if the
 * heading does not tell. */
bool rbc_factor_to_plain(const char *heading, const char *unit, rbc_number *factor);

/* Whether a plain number beside that unit is one of bytes: in Kubernetes a large one is. */
bool rbc_is_kubernetes_bytes(const char *unit, rbc_number value);

/* Gives the suffixes of Kubernetes their meaning: under `cpu`, `m` is no metre. */
void rbc_unit_in_context(const char *heading, char unit[RBC_UNIT_ROOM]);

/* What to multiply by to convert. False if they measure different things, or if that depends on
 * the bytes in a `kilobyte` and that is 0. */
bool rbc_unit_factor(const char *from, const char *to, int kilobyte, rbc_number *factor);

/* What to add to a message that says that they do not convert; may be "". */
const char *rbc_unit_advice(const char *from, const char *to);

#endif

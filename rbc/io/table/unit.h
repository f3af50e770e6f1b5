/* Numbers with a unit after them, such as `4.0 GiB` or `$0.08 hourly`. */
#ifndef RBC_IO_TABLE_UNIT_H
#define RBC_IO_TABLE_UNIT_H

#include "rbc/io/table/table.h"

enum { RBC_UNIT_ROOM = 24 };

typedef struct {
    char number[RBC_LONGEST_NUMBER + 1], unit[RBC_UNIT_ROOM];
} rbc_quantity;

/* Whether the text is a number and then one unit. */
bool rbc_quantity_split(const char *text, rbc_quantity *out);

/* What the cells of a column have had in common so far. Starts as zeros. */
typedef struct {
    char unit[RBC_UNIT_ROOM];
    bool has_bare_number; /* other than 0 */
} rbc_shared_unit;

/* These read a cell of the current row, in the unit that its heading names or else in the one that
 * it shares with those before it. */
rbc_status rbc_table_amount(rbc_table *table, int32_t column, rbc_shared_unit *shared,
                            rbc_number *out, rbc_error *err);
/* `text` is the cell or a part of it. Its unit can only be a rate, such as `per month`. */
rbc_status rbc_table_price(rbc_table *table, int32_t column, const char *text,
                           rbc_shared_unit *shared, rbc_number *out, rbc_error *err);
/* Its unit can only be a word for pieces. */
rbc_status rbc_table_pieces(rbc_table *table, int32_t column, int64_t *out, rbc_error *err);

#endif

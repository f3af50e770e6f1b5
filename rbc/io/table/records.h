/* A table as catalogues, amounts, demands, limits and items all read it: columns with their roles
 * and units, and the rows that are data. A row of units is taken in. Totals, comments, hidden rows
 * and those that --where leaves out are passed over, or refused where that would be a guess. */
#ifndef RBC_IO_TABLE_RECORDS_H
#define RBC_IO_TABLE_RECORDS_H

#include "rbc/io/table/columns.h"
#include "rbc/io/table/faults.h"

typedef enum {
    RBC_NO_RECORD, /* after the last */
    RBC_RECORD,
    RBC_RECORD_LEFT_OUT /* by --where or --hidden */
} rbc_record;

typedef struct {
    rbc_table *table;
    const rbc_read_options *options;
    rbc_table_form form;
    rbc_columns columns;
    rbc_filter filter;
    rbc_summaries summaries;
    const char *name; /* of the current row: its name columns, joined with `/` */
    rbc_text joined_name;
    int64_t rows, left_out; /* so far */
    bool has_begun, noted_units;
    bool is_unproved_summary; /* the current row is named as one, but does not agree */
    bool is_fault_of_row;     /* the last call failed, but the next row can be read */
} rbc_records;

/* Reads the header, after which the caller may assign more roles. Needs closing even if it fails.
 */
rbc_status rbc_records_open(rbc_records *records, rbc_source *source, rbc_table_form form,
                            rbc_error *err);
void rbc_records_close(rbc_records *records);

rbc_status rbc_records_next(rbc_records *records, rbc_record *found, rbc_error *err);

/* Takes the current row, which may be one that is left out. */
typedef rbc_status rbc_row_taker(void *context, rbc_record record, rbc_error *err);

/* Gives it every row. A bad one is added to `faults`: as `kind`, or if the taker refused it, as the
 * kind after that.  */
rbc_status rbc_records_each(rbc_records *records, rbc_row_taker *take, void *context,
                            rbc_faults *faults, int kind, rbc_error *err);

/* For the last table of a run, refuses an option that has named no column of any. */
rbc_status rbc_records_require_options(const rbc_records *records, rbc_error *err);

/* For a table that is no catalogue, says how many rows were left out. It is an error if all were.
 */
rbc_status rbc_records_conclude(const rbc_records *records, rbc_error *err);

/* Whether --where has asked for rows by their names, which settles that such a row is data. */
bool rbc_records_chooses_names(const rbc_records *records);

/* A cell of the current row, in any unit that a column beside it gives. */
rbc_status rbc_records_quantity(rbc_records *records, int32_t column, unsigned how,
                                rbc_quantity *out, rbc_error *err);

/* Likewise for a count or a bound, whose unit can only be a word for pieces. */
rbc_status rbc_records_count(rbc_records *records, int32_t column, int64_t *out, rbc_error *err);

/* Likewise for an amount of the catalogue's resource, in the catalogue's unit. */
rbc_status rbc_records_convert(rbc_records *records, int32_t column, rbc_asked *asked,
                               rbc_number *out, rbc_error *err);

static inline rbc_status rbc_records_amount(rbc_records *records, int32_t column, rbc_asked *asked,
                                            rbc_number *out, rbc_error *err)
{
    if (!rbc_asked_is_plain(asked) || records->columns.at[column].unit_column >= 0 ||
        !rbc_table_plain(records->table, column, records->table->cells[column], out))
        return rbc_records_convert(records, column, asked, out, err);
    asked->has_plain |= out->numerator != 0;
    return RBC_OK;
}

/* The error for a number in a column that has no role and is no resource. */
rbc_status rbc_records_refuse_stray(const rbc_records *records, int32_t column, int64_t line,
                                    rbc_error *err);

#endif

/* The columns in which a table holds its rankings, and how a row of them is read. */
#ifndef RBC_CASES_IO_RANKING_COLUMNS_H
#define RBC_CASES_IO_RANKING_COLUMNS_H

#include "cases/ranking/measures.h"
#include "rbc/base/names.h"
#include "rbc/io/table/table.h"

typedef enum {
    RBC_AS_POSITIONS, /* L1, L2, ...: each label's position */
    RBC_AS_ORDERING,  /* O1, O2, ...: the number of the label in each position */
    RBC_AS_NOTATION,  /* ranking: as in b>a~c */
    RBC_NO_RANKING
} rbc_ranking_form;

typedef struct {
    rbc_ranking_form form;
    int count;
    int columns[RBC_MAX_LABELS];
} rbc_ranking_columns;

/* The form that a heading belongs to, if any. */
rbc_ranking_form rbc_ranking_heading(const char *heading);

/* Finds the columns, and adds the labels that their headings imply. */
rbc_status rbc_ranking_columns_find(const rbc_table *table, rbc_ranking_columns *out,
                                    rbc_names *labels, rbc_error *err);

/* Reads the table's current row. */
rbc_status rbc_ranking_columns_read(const rbc_ranking_columns *ranking, rbc_table *table,
                                    const rbc_names *labels, rbc_preferences out, rbc_error *err);

/* Empty, `?`, or what spreadsheets, R and pandas write for a missing number. */
bool rbc_cell_is_missing(const char *cell);

#endif

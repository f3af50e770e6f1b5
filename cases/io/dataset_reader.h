/* What the readers of ranking data share. Errors from these helpers do not yet name a line. */
#ifndef RBC_CASES_IO_DATASET_READER_H
#define RBC_CASES_IO_DATASET_READER_H

#include "cases/io/dataset.h"
#include "cases/ranking/measures.h"
#include "rbc/base/names.h"
#include "rbc/io/table/table.h"

/* Something that earns one note, however often it occurs. */
typedef struct {
    int64_t count, first_line;
} rbc_oddity;

static inline void rbc_oddity_add(rbc_oddity *oddity, int64_t line)
{
    if (oddity->count++ == 0)
        oddity->first_line = line;
}

typedef struct {
    rbc_dataset *dataset;
    rbc_source *source;
    bool *present;               /* for queries, by feature: whether the file has it */
    double *values;              /* of the current row */
    rbc_preferences preferences; /* likewise, unless it is a query */
    rbc_oddity unranked;         /* training rows that are left out */
    rbc_oddity empty;            /* places where empty rows stand among queries */
    rbc_oddity unseen;           /* nominal values that training never had */
    rbc_oddity recased; /* nominal values of training data that differ from another only in case */
} rbc_reader;

rbc_status rbc_read_xarff(rbc_reader *reader, rbc_error *err);
rbc_status rbc_read_ranking_table(rbc_reader *reader, rbc_error *err);

/* The set that defines the features and labels. */
static inline const rbc_dataset *rbc_schema_of(const rbc_dataset *dataset)
{
    return dataset->training ? dataset->training : dataset;
}

/* Adds a feature, or for queries finds it: `*feature` is -1 if training had none of that name. */
rbc_status rbc_reader_feature(rbc_reader *reader, const char *name, bool nominal, int *feature,
                              rbc_error *err);

/* Checks that the features and labels are all there, once the header has been read. */
rbc_status rbc_reader_check_header(const rbc_reader *reader, rbc_error *err);

/* Everything in a new row is missing. A training row that ranks nothing is dropped at its end. */
rbc_status rbc_reader_begin_row(rbc_reader *reader, int64_t line, rbc_error *err);
void rbc_reader_end_row(rbc_reader *reader);

/* A value that is new is added to the feature, but in a query it counts as none of its values. */
rbc_status rbc_reader_nominal(rbc_reader *reader, int feature, const char *value, rbc_error *err);

/* The columns in which a table holds its rankings, and how a row of them is read. */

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

/* Ranking data in the table that `rbc library export` writes. Its cases are the examples, their
 * remaining demands the features, and the components that they rank the labels. */

bool rbc_is_library_export(const rbc_table *table);
rbc_status rbc_read_library_export(rbc_reader *reader, rbc_table *table, rbc_error *err);

#endif

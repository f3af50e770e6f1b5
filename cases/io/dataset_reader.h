/* What the readers of ranking data share. Errors from these helpers do not yet name a line. */
#ifndef RBC_CASES_IO_DATASET_READER_H
#define RBC_CASES_IO_DATASET_READER_H

#include "cases/io/dataset.h"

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

#endif

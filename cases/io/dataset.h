/* Ranking data as a file has it: XARFF, or a table of positions, orderings or rankings as text. */
#ifndef RBC_CASES_IO_DATASET_H
#define RBC_CASES_IO_DATASET_H

#include "cases/ranking/examples.h"
#include "rbc/base/names.h"
#include "rbc/io/source.h"

typedef struct {
    bool nominal;
    rbc_names values; /* of a nominal one */
} rbc_feature;

typedef struct rbc_dataset rbc_dataset;

/* Starts as zeros but for the first two fields, which say how to read. */
struct rbc_dataset {
    /* If set, the rows are queries: their features are this set's, and rankings are ignored. */
    const rbc_dataset *training;
    const char *const
        *nominal; /* columns that hold categories, whatever they look like; ends with NULL */

    rbc_names feature_names, labels;
    rbc_feature *features;
    bool calibrated;    /* whether any row has the calibration label */
    bool holds_demands; /* so a feature that a row or a query leaves out is 0, and not unknown */

    int count;
    double *values;    /* by row and feature: a number, a nominal value's index, or NaN */
    bool *preferences; /* by row */
    int64_t *lines;    /* by row */
    size_t feature_room, value_room, preference_room, line_room;
};

/* Clear the set even if this fails. */
rbc_status rbc_dataset_read(rbc_dataset *dataset, rbc_source *source, rbc_error *err);
rbc_status rbc_dataset_load(rbc_dataset *dataset, const char *path, const rbc_read_options *options,
                            rbc_error *err);
void rbc_dataset_clear(rbc_dataset *dataset);

/* Gives each value of a nominal feature a dimension, unless it has very many. A calibration label,
 * if there is one, fills `neutral` positions. Clear the examples even if this fails. */
rbc_status rbc_dataset_examples(const rbc_dataset *dataset, int neutral, rbc_examples *examples,
                                rbc_error *err);

#endif

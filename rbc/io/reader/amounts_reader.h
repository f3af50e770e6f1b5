/* A table of amounts by component: a column for each resource, or a row for each amount. */
#ifndef RBC_IO_READER_AMOUNTS_READER_H
#define RBC_IO_READER_AMOUNTS_READER_H

#include "rbc/io/reader/resource_columns.h"

/* The catalogue that is being read, whose components are all there. */
typedef struct {
    rbc_builder *builder;
    rbc_resource_columns *resources;
    rbc_names *reached;
    const char *name_heading; /* of its names */
    bool *is_listed;          /* per component: set if it has a row */
    rbc_faults *faults;
    int kind; /* for those, as in rbc_records_each() */
} rbc_amounts_target;

rbc_status rbc_amounts_read(rbc_source *source, rbc_amounts_target target, rbc_error *err);

#endif

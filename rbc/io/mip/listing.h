/* A linear form with the names and the objective that its file is to show. */
#ifndef RBC_IO_MIP_LISTING_H
#define RBC_IO_MIP_LISTING_H

#include "rbc/base/names.h"
#include "rbc/io/mip/mip_writer.h"

/* Nothing else is given these names. */
#define RBC_OBJECTIVE_NAME "obj"
#define RBC_CONSTANT_NAME "constant"

typedef struct {
    const rbc_catalog *catalog;
    const rbc_linear *linear;
    rbc_names columns, rows;
    rbc_number *costs, constant; /* in the user's units and sense */
    bool maximizing;
} rbc_listing;

/* `listing` needs clearing even if this fails. */
rbc_status rbc_listing_make(rbc_listing *listing, rbc_file_format format,
                            const rbc_catalog *catalog, rbc_linear *linear, rbc_error *err);
void rbc_listing_clear(rbc_listing *listing);

#endif

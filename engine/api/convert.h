/* Writes a catalogue and its demands in the format that the output's extension names. */
#ifndef RBC_ENGINE_API_CONVERT_H
#define RBC_ENGINE_API_CONVERT_H

#include "engine/options/options.h"
#include "rbc/base/deadline.h"
#include "rbc/io/source.h"
#include "rbc/model/demand.h"

typedef struct {
    const char *demands; /* no output replaces this, or `limit_table`; each may be NULL */
    const char *output;
    rbc_read_options reading; /* its notes also hear of files that have other names than `output` */
    rbc_limits limits;
    const char *limit_table;
    rbc_patterns idle, fixed; /* borrowed; only an MPS or LP file can hold them */
} rbc_conversion;

/* Refills `demand`, or clears `*found` at the end. */
typedef rbc_status rbc_demand_supplier(void *context, rbc_demand *demand, bool *found,
                                       rbc_error *err);

/* Demands go to NAME-demands.csv beside NAME.csv. An MPS or LP file holds one demand, so several
 * make NAME-1.mps, NAME-2.mps and so on. See output_set.h. */
rbc_status rbc_convert_problem(const rbc_conversion *conversion, const rbc_catalog *catalog,
                               rbc_demand_supplier *supplier, void *context, rbc_error *err);

#endif

/* Reads an instance file. docs/instance.schema.json describes it. */
#ifndef RBC_IO_JSON_INSTANCE_H
#define RBC_IO_JSON_INSTANCE_H

#include "rbc/io/json/tokens.h"
#include "rbc/model/demand.h"

/* Under "units", for a resource that is a percentage. A plain % is of amounts that add up. */
#define RBC_PERCENTAGE_UNIT "% of unit"

/* Takes over `source`, on failure too: the catalogue keeps it, to read the demands from. */
rbc_status rbc_instance_read(rbc_source *source, rbc_catalog **out, rbc_error *err);

typedef struct {
    rbc_json json;
    unsigned seen_parts;
    bool ended;
    int64_t position;
    int64_t *listed_in; /* per resource and side, the last demand that listed it */
} rbc_instance_demands;

/* Passes over the file's own components. Needs closing even if it fails. */
rbc_status rbc_instance_demands_open(rbc_instance_demands *demands, const rbc_catalog *catalog,
                                     rbc_source *source, rbc_error *err);
/* Over the rest of a demand that has failed. False if that is no JSON. */
bool rbc_instance_demands_pass_over(rbc_instance_demands *demands);
void rbc_instance_demands_close(rbc_instance_demands *demands); /* harmless on zeros */

/* Fills in a cleared demand. `*line` is where it starts, or 0 after the last. */
rbc_status rbc_instance_demands_next(rbc_instance_demands *demands, rbc_demand *demand,
                                     int64_t *line, rbc_error *err);

/* For both of the above: moves to the next of the top object's values that they have to read. */
typedef enum {
    RBC_PART_END = -1,
    RBC_PART_COMPONENTS,
    RBC_PART_DEMANDS,
    RBC_PART_RESOURCES,
    RBC_PART_UNITS,
    RBC_PART_OBJECTIVE
} rbc_instance_part;

rbc_status rbc_instance_begin(rbc_json *json, rbc_source *source, rbc_error *err);
rbc_status rbc_instance_next_part(rbc_json *json, unsigned *seen, rbc_instance_part *part,
                                  rbc_error *err);

#endif

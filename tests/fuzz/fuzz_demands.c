/* Demands, as a table, a table of limits or an instance file. */
#include "engine/api/load.h"
#include "rbc/io/reader/demands_reader.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum { RESOURCES = 4 };

static void read_limits(const rbc_catalog *catalog, rbc_source *source)
{
    rbc_demand *demand;
    rbc_error err;
    rbc_names reached = {0};
    rbc_side stated[RESOURCES] = {0};
    if (catalog->model.resources != RESOURCES ||
        rbc_demand_create(catalog, &demand, &err) != RBC_OK)
        abort();
    rbc_limit_table_read(source, &reached, demand, stated, &err);
    rbc_names_clear(&reached);
    rbc_demand_destroy(demand);
    rbc_source_close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char text[] = "name,price,cpu,ram_gb,setup,memory,length (mm),arch\n"
                               "blade,310,16,0.5,9,8Gi,600,arm\n";
    static rbc_catalog *catalog;
    rbc_source *source;
    if (!catalog &&
        (rbc_source_from_memory("c.csv", text, sizeof text - 1, NULL, &source, NULL) != RBC_OK ||
         rbc_input_read(source, &catalog, NULL) != RBC_OK))
        abort();
    rbc_read_options options = fuzz_options(size);
    rbc_demand_stream *stream;
    if (rbc_source_from_memory("demands", data, size, &options, &source, NULL) == RBC_OK &&
        rbc_demand_stream_from(catalog, source, &stream, NULL) == RBC_OK)
        fuzz_demands(catalog, stream);
    if (rbc_source_from_memory("limits", data, size, &options, &source, NULL) == RBC_OK)
        read_limits(catalog, source);
    return 0;
}

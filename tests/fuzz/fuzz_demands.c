/* Demands, as a table or an instance file. */
#include "engine/api/load.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char text[] = "name,price,cpu,ram_gb,setup\nblade,310,16,0.5,9\n";
    static rbc_catalog *catalog;
    rbc_source *source;
    if (!catalog &&
        (rbc_source_from_memory("c.csv", text, sizeof text - 1, NULL, &source, NULL) != RBC_OK ||
         rbc_input_read(source, &catalog, NULL) != RBC_OK))
        abort();
    rbc_read_options options = {.decimal = size % 3};
    rbc_demand_stream *stream;
    if (rbc_source_from_memory("demands", data, size, &options, &source, NULL) == RBC_OK &&
        rbc_demand_stream_from(catalog, source, &stream, NULL) == RBC_OK)
        fuzz_demands(catalog, stream);
    return 0;
}

/* A table of items. What is accepted must have sizes that can be added up, and its own demand. */
#include "engine/api/load.h"
#include "rbc/io/reader/items_reader.h"
#include "rbc/model/catalog_items.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void check_items(const rbc_catalog *catalog)
{
    const rbc_items *items = catalog->items;
    if (items->count < 1 || items->first + items->count != catalog->model.resources)
        abort();
    for (int32_t d = 0; d < items->dimensions; d++) {
        if (rbc_items_capacity(catalog, 0, d) < 0)
            abort();
        for (int32_t i = 0; i < items->count; i++)
            if (rbc_item_size(items, i)[d] < 0 || rbc_item_size(items, i)[d] > RBC_MAX_COUNT)
                abort();
    }
    rbc_demand_stream *stream;
    if (rbc_demand_stream_open(catalog, NULL, NULL, &stream, NULL) != RBC_OK)
        abort();
    fuzz_demands(catalog, stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char text[] = "name,price,cpu,ram_gb,setup,memory,length (mm),arch\n"
                               "blade,310,16,0.5,9,8Gi,600,arm\n";
    static rbc_catalog *base;
    rbc_source *source;
    if (!base &&
        (rbc_source_from_memory("c.csv", text, sizeof text - 1, NULL, &source, NULL) != RBC_OK ||
         rbc_input_read(source, &base, NULL) != RBC_OK))
        abort();
    rbc_read_options options = fuzz_options(size);
    if (rbc_source_from_memory("items", data, size, &options, &source, NULL) != RBC_OK)
        return 0;
    rbc_catalog *catalog;
    if (rbc_items_read(base, source, &catalog, NULL) == RBC_OK)
        check_items(catalog);
    rbc_catalog_destroy(catalog);
    rbc_source_close(source);
    return 0;
}

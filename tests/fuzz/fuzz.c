#include "tests/fuzz/fuzz.h"

#include "engine/api/load.h"
#include "engine/rbc.h"
#include "rbc/io/csv/csv_writer.h"
#include "rbc/io/json/instance_writer.h"
#include "rbc/io/mip/mip_writer.h"

#include <stdlib.h>
#include <string.h>

rbc_catalog *fuzz_catalog_file(const char *path)
{
    rbc_catalog *catalog;
    rbc_error err = {""};
    require(rbc_catalog_load(path, NULL, &catalog, &err) == RBC_OK, err.message);
    return catalog;
}

static rbc_catalog *load(const char *name, const void *data, size_t size,
                         const rbc_read_options *options, rbc_error *err)
{
    rbc_source *source;
    rbc_catalog *catalog = NULL;
    *err = (rbc_error){""};
    if (rbc_source_from_memory(name, data, size, options, &source, err) == RBC_OK)
        rbc_input_read(source, &catalog, err);
    require(catalog || strncmp(err->message, "--", 2) == 0 ||
                strncmp(err->message, name, strlen(name)) == 0,
            "an error names its file or option");
    return catalog;
}

static char *as_instance(const rbc_catalog *catalog)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    rbc_instance_write_catalog(stream, catalog);
    rbc_instance_write_end(stream);
    fclose(stream);
    return text;
}

static void check_round_trip(const rbc_catalog *catalog)
{
    rbc_error err;
    char *first = as_instance(catalog);
    rbc_catalog *again = load("again.json", first, strlen(first), NULL, &err);
    if (again) {
        char *second = as_instance(again);
        require(strcmp(first, second) == 0, "an instance file reads back the same");
        free(second);
    }
    require(again || strstr(err.message, "too long to be kept"), err.message);
    rbc_catalog_destroy(again);
    free(first);
}

static void write_demand(FILE *sink, const rbc_demand *demand, rbc_wide *need)
{
    const rbc_catalog *catalog = demand->catalog;
    rbc_linear *linear;
    rbc_instance_write_demand(sink, demand, true);
    rbc_csv_demands table;
    if (rbc_csv_demands_open(&table, demand->catalog, NULL) == RBC_OK) {
        rbc_csv_demands_add(&table, demand);
        rbc_csv_demands_write(&table, sink, NULL);
    }
    rbc_csv_demands_close(&table);
    if (rbc_demand_scale(demand, need, NULL) != RBC_OK)
        return;
    for (rbc_file_format format = RBC_FILE_MPS; format <= RBC_FILE_LP; format++) {
        if (rbc_linear_create(&catalog->model, need, 1000, &linear, NULL, NULL) == RBC_OK)
            rbc_mip_write(sink, format, catalog, linear, NULL);
        rbc_linear_destroy(linear);
    }
}

void fuzz_demands(const rbc_catalog *catalog, rbc_demand_stream *stream)
{
    FILE *sink = fopen("/dev/null", "w");
    rbc_wide *need = calloc(catalog->model.resources + 1, sizeof *need);
    rbc_demand *demand = NULL;
    rbc_error err;
    require(sink && need && rbc_demand_create(catalog, &demand, NULL) == RBC_OK, "memory");
    rbc_csv_write_catalog(sink, catalog, NULL);
    for (bool found; rbc_demand_stream_next(stream, demand, &found, &err) == RBC_OK && found;)
        write_demand(sink, demand, need);
    rbc_demand_destroy(demand);
    rbc_demand_stream_close(stream);
    free(need);
    fclose(sink);
}

void fuzz_catalog(rbc_catalog *catalog)
{
    rbc_error err;
    check_round_trip(catalog);
    rbc_demand_stream *stream;
    require(rbc_demand_stream_open(catalog, NULL, NULL, &stream, &err) == RBC_OK, err.message);
    fuzz_demands(catalog, stream);
    rbc_catalog_destroy(catalog);
}

void fuzz_input(const char *name, const uint8_t *data, size_t size)
{
    rbc_error err;
    rbc_read_options options = fuzz_options(size);
    rbc_catalog *catalog = load(name, data, size, strstr(name, ".json") ? NULL : &options, &err);
    if (catalog)
        fuzz_catalog(catalog);
}

rbc_read_options fuzz_options(size_t size)
{
    static const char *const columns[] = {"resource=u", "name=id", "skip=v"};
    static const char *const conditions[] = {"u!=3|4 kg|a*", "ram>=1GiB"};
    bool has_choices = size % 5 == 0;
    return (rbc_read_options){.decimal = size % 3,
                              .hidden = size / 3 % 3,
                              .kilobyte = size % 2 ? 1024 : 0,
                              .columns = {columns, has_choices ? 3 : 0},
                              .conditions = {conditions, has_choices ? 2 : 0},
                              .skip_unpriced = size % 7 == 0,
                              .more_tables = true};
}

#include "benchmarks/harness/demand_set.h"

#include "benchmarks/harness/support.h"
#include "engine/api/load.h"
#include "rbc/base/array.h"
#include "rbc/base/text.h"
#include "rbc/io/stream/demand_stream.h"

static const rbc_read_options plain_reading = {0};

static void read_demands(workload *w)
{
    rbc_error err;
    rbc_demand_stream *stream;
    require(rbc_demand_stream_open(w->catalog, w->demands_path, &plain_reading, &stream, &err),
            &err);
    for (size_t room = 0;;) {
        rbc_demand *demand;
        bool found;
        require(rbc_demand_create(w->catalog, &demand, &err), &err);
        require(rbc_demand_stream_next(stream, demand, &found, &err), &err);
        if (!found) {
            rbc_demand_destroy(demand);
            break;
        }
        if ((size_t)w->count == room &&
            !rbc_array_grow(&w->demands, &room, 0, sizeof(rbc_demand *)))
            die("out of memory");
        w->demands[w->count++] = demand;
    }
    rbc_demand_stream_close(stream);
    if (w->count == 0)
        die("%s has no demands", w->name);
}

workload workload_load(const char *name, const char *catalog_path, const char *demands_path)
{
    rbc_error err;
    workload w = {.name = name, .catalog_path = catalog_path, .demands_path = demands_path};
    require(rbc_input_load(catalog_path, &plain_reading, &w.catalog, &err), &err);
    read_demands(&w);
    return w;
}

workload workload_from_folder(const char *folder)
{
    return workload_load(basename(folder), format_text("%s/catalog.csv", folder),
                         format_text("%s/demands.csv", folder));
}

void workload_replace_catalog(workload *w, rbc_catalog *catalog)
{
    for (int d = 0; d < w->count; d++)
        w->demands[d]->catalog = catalog;
    rbc_catalog_destroy(w->catalog);
    w->catalog = catalog;
    w->catalog_path = NULL;
}

const char *workload_write(const workload *w, int first, int end, int64_t rows)
{
    const char *path = scratch_path("demands.csv");
    FILE *file = open_file(path, "w");
    rbc_text header = {0};
    for (int32_t i = 0; i < w->catalog->model.resources; i++) {
        rbc_text_add(&header, ",");
        rbc_text_add_csv(&header, w->catalog->resource_names[i]);
    }
    fprintf(file, "name%s\n", rbc_text_string(&header));
    rbc_text_clear(&header);
    for (int64_t row = 0; row < rows; row++) {
        const rbc_demand *demand = w->demands[first + row % (end - first)];
        char text[RBC_NUMBER_TEXT];
        fprintf(file, "d%lld", (long long)row + 1);
        for (int32_t i = 0; i < w->catalog->model.resources; i++)
            fprintf(file, ",%s", rbc_number_format(demand->amounts[i], text));
        fputc('\n', file);
    }
    close_file(file);
    return path;
}

void workload_free(workload *w)
{
    for (int d = 0; d < w->count; d++)
        rbc_demand_destroy(w->demands[d]);
    free(w->demands);
    rbc_catalog_destroy(w->catalog);
}

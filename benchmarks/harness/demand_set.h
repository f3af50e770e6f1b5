/* A catalogue with its demands, all in memory. */
#ifndef RBC_BENCHMARKS_HARNESS_DEMAND_SET_H
#define RBC_BENCHMARKS_HARNESS_DEMAND_SET_H

#include "rbc/model/demand.h"

typedef struct {
    const char *name;
    const char *catalog_path, *demands_path; /* the second is NULL for an instance file */
    rbc_catalog *catalog;
    rbc_demand **demands;
    int count;
} workload;

workload workload_load(const char *name, const char *catalog_path, const char *demands_path);

/* Loads a folder that holds catalog.csv and demands.csv, and is named after it. */
workload workload_from_folder(const char *folder);

/* Swaps in another catalogue with the same resources, and takes it over. It has no path. */
void workload_replace_catalog(workload *w, rbc_catalog *catalog);

/* Writes `rows` demands to the scratch file demands.csv: those from `first` to before `end`, over
 * and over. */
const char *workload_write(const workload *w, int first, int end, int64_t rows);

void workload_free(workload *w);

#endif

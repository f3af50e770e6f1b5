/* Generated catalogues in the shapes that real ones take. */
#ifndef RBC_BENCHMARKS_HARNESS_FAMILIES_H
#define RBC_BENCHMARKS_HARNESS_FAMILIES_H

#include <stdint.h>

/* Writes NAME/catalog.csv and NAME/demands.csv for each family, into a new folder. */
void write_families(const char *folder, uint64_t seed);

#endif

/* Places demands as points, so that near ones have similar configurations.
 *
 * Resources come in different units, so each is divided by its typical demand. A point is the
 * direction of the result, and the logarithm of its size as one more coordinate. */
#ifndef RBC_ENGINE_LIBRARY_EMBEDDING_H
#define RBC_ENGINE_LIBRARY_EMBEDDING_H

#include "engine/options/retrieval.h"
#include "rbc/model/catalog.h"

typedef struct {
    int32_t resources, dimensions;
    bool is_plain;  /* the point is simply the demand, for Euclidean distance */
    double *weight; /* per resource, of one of the model's units */
    double *floor;  /* a larger surplus than this is no more use */
} rbc_embedding;

/* `typical` is per resource and in the model's units; 0 where nothing is known. */
rbc_status rbc_embedding_open(rbc_embedding *embedding, const rbc_catalog *catalog,
                              const double *typical, rbc_distance distance, rbc_error *err);
void rbc_embedding_close(rbc_embedding *embedding);

/* Writes `dimensions` finite coordinates, and returns the demand's size, which is above 0. */
double rbc_embedding_place(const rbc_embedding *embedding, const double *need, float *point);

#endif

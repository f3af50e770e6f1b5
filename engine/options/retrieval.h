/* The user's choices about which cases vote on a ranking, and how. */
#ifndef RBC_ENGINE_OPTIONS_RETRIEVAL_H
#define RBC_ENGINE_OPTIONS_RETRIEVAL_H

#include <stdint.h>

typedef enum { RBC_DISTANCE_DIRECTION, RBC_DISTANCE_EUCLIDEAN, RBC_DISTANCES } rbc_distance;
#define RBC_DISTANCE_NAMES "direction|euclidean"

typedef enum { RBC_AGGREGATE_BORDA, RBC_AGGREGATE_VOTE } rbc_aggregate;
#define RBC_AGGREGATE_NAMES "borda|vote"

enum { RBC_MOST_NEIGHBOURS = 256 };

typedef struct {
    int64_t neighbours; /* or 0 to leave it open */
    int distance;       /* an rbc_distance, or -1 likewise */
    int aggregate;      /* an rbc_aggregate */
} rbc_retrieval;

#define RBC_USUAL_RETRIEVAL ((rbc_retrieval){0, -1, RBC_AGGREGATE_BORDA})

#endif

/* A case base made ready for one catalogue: matched by name, scaled and indexed. It keeps nothing
 * of the case base and never changes, so threads may share it. */
#ifndef RBC_ENGINE_LIBRARY_CASE_INDEX_H
#define RBC_ENGINE_LIBRARY_CASE_INDEX_H

#include "cases/neighbours/index.h"
#include "cases/ranking/ranking.h"
#include "cases/store/casebase.h"
#include "engine/library/embedding.h"
#include "engine/library/load_index.h"
#include "rbc/model/demand.h"
#include "search/task.h"

typedef struct {
    uint64_t key;
    int32_t precedent; /* or -1 if it has no configuration */
} rbc_known_demand;

/* What a case knows besides its ranking. One of format 1 has neither rest nor prices. */
typedef struct {
    uint64_t key;
    rbc_precedent rest; /* whose `scale` is the size of the remaining demand */
    rbc_shadow_prices prices;
} rbc_indexed_case;

typedef struct {
    const rbc_catalog *catalog;
    rbc_embedding embedding;
    rbc_label_space labels;

    int32_t case_count;
    rbc_index *case_points;
    rbc_ranking *rankings; /* as the cases hold them */
    rbc_ranking *spending; /* by the money that finishes them, where they know it; else the same */
    rbc_indexed_case *cases;

    int32_t precedent_count;
    rbc_index *precedent_points;
    rbc_precedent *precedents; /* whose `scale` is the size of the demand */
    rbc_load_index loads;      /* of the precedents, if the catalogue has items */

    int32_t known_count;
    rbc_known_demand *known; /* by rising key */
    uint64_t *resource_digests;

    rbc_ranked *entries; /* what rankings, cases and precedents point into */
    rbc_shadow_price *prices;
    int32_t *components;
    int64_t *counts;
} rbc_case_index;

/* All zeros takes the whole case base. */
typedef struct {
    /* Takes `most_cases` of the cases, drawn by `seed`, and the same share of the solved demands.
     * A smaller sample is part of a larger one. */
    bool sample;
    int64_t most_cases;
    uint64_t seed;
    rbc_distance distance;
    bool without_cases;
    const rbc_casebase *without; /* leaves out the keys of its records; may be NULL */
} rbc_case_index_options;

/* Names that the catalogue lacks are left out, and so are stale cases if there are enough others.
 * `options` may be NULL. */
rbc_status rbc_case_index_create(const rbc_casebase *base, const rbc_catalog *catalog,
                                 const rbc_case_index_options *options, rbc_case_index **out,
                                 rbc_error *err);
void rbc_case_index_destroy(rbc_case_index *index); /* accepts NULL */

/* How many cases an index takes from the case base, if it takes no sample. */
int64_t rbc_usable_cases(const rbc_casebase *base, uint64_t edition);

/* This very demand, if it was solved before; else NULL. */
const rbc_known_demand *rbc_case_index_recall(const rbc_case_index *index,
                                              const rbc_demand *demand);

#endif

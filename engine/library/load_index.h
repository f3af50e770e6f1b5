/* The loads of a library's solved demands, as a problem of label ranking: each different load is a
 * label, and each demand ranks those of its plan first, and those that only its LP used second. */
#ifndef RBC_ENGINE_LIBRARY_LOAD_INDEX_H
#define RBC_ENGINE_LIBRARY_LOAD_INDEX_H

#include "cases/ranking/ranking.h"
#include "cases/store/casebase.h"
#include "rbc/model/catalog_items.h"
#include "search/task.h"

/* Starts as zeros. */
typedef struct {
    int32_t demands, count;
    int32_t *first;       /* demand d has the loads first[d] .. first[d + 1] - 1 */
    rbc_unit_load *loads; /* in the catalogue's numbers; nothing says that they fit */
    rbc_held *items;
    size_t item_count, first_room, load_room, item_room;

    /* Once it is finished. */
    rbc_label_space space;
    int32_t *example;      /* per label: one of the loads */
    rbc_ranking *rankings; /* per demand */
    rbc_ranked *entries;
} rbc_load_index;

void rbc_load_index_clear(rbc_load_index *index);

/* Adds the next demand. `component` and `resource` give the catalogue's number for each of the case
 * base's names, or -1. These two return false without memory. */
bool rbc_load_index_add(rbc_load_index *index, const rbc_catalog *catalog, const rbc_record *record,
                        const int32_t *component, const int32_t *resource);
bool rbc_load_index_finish(rbc_load_index *index);

#endif

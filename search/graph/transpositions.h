/* What a search remembers about states, by key, within a fixed amount of memory. */
#ifndef RBC_SEARCH_GRAPH_TRANSPOSITIONS_H
#define RBC_SEARCH_GRAPH_TRANSPOSITIONS_H

#include "search/graph/state.h"

/* Set the first two fields and zero the rest. */
typedef struct {
    size_t value_size;
    size_t max_bytes; /* up to 64 MB, growing or clearing takes less than a time limit's slack */
    size_t bytes;
    struct rbc_state_entry *entries;
    struct rbc_state_block *blocks;
} rbc_state_table;

/* The value stored under `key`, or NULL. Values never move, and are aligned for any type. */
void *rbc_state_table_find(const rbc_state_table *table, rbc_key key);

/* Adds a key that is not there yet, with a zeroed value. NULL if the table or memory is full. */
void *rbc_state_table_add(rbc_state_table *table, rbc_key key);

/* Frees everything, and leaves the table ready for use. */
void rbc_state_table_clear(rbc_state_table *table);

#endif

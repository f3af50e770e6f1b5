/* Which units have the text that an item asks for, such as an architecture or a section. */
#ifndef RBC_IO_READER_ITEM_TAGS_H
#define RBC_IO_READER_ITEM_TAGS_H

#include "rbc/io/table/records.h"
#include "rbc/model/catalog_items.h"

/* Gives RBC_ROLE_MATCH to each column of the items that the catalogue has as text. */
rbc_status rbc_item_tags_find_columns(rbc_records *records, rbc_error *err);

/* Adds the tag in such a column of the current row to `tags`, and to the list if it is new. */
rbc_status rbc_item_tags_read(rbc_records *records, int32_t column, rbc_item_list *list,
                              rbc_tag_set *tags, rbc_error *err);

/* Refuses a cell of a column with no role that is a word of the catalogue, as a node selector is.
 * `words` starts as zeros, and keeps those for the next call. */
rbc_status rbc_item_tags_refuse_selector(const rbc_records *records, int32_t column,
                                         rbc_names *words, rbc_error *err);

#endif

/* Items that become "a, b and c". */
#ifndef RBC_ENGINE_QUESTIONS_PROSE_H
#define RBC_ENGINE_QUESTIONS_PROSE_H

#include "rbc/base/text.h"

/* Starts as {0}. */
typedef struct {
    rbc_text items; /* with a zero byte between them */
    int count;
} rbc_prose_list;

/* Starts an item, and returns where to write it. */
static inline rbc_text *rbc_prose_item(rbc_prose_list *list)
{
    if (list->count++ > 0)
        rbc_text_add_bytes(&list->items, "", 1);
    return &list->items;
}

/* Empties the list into `out`. `last` stands before its last item. */
static inline void rbc_prose_join(rbc_text *out, rbc_prose_list *list, const char *last)
{
    const char *item = rbc_text_string(&list->items);
    out->failed |= list->items.failed;
    for (int k = 0; k < list->count && !out->failed; k++, item += strlen(item) + 1) {
        rbc_text_add(out, k == 0 ? "" : k + 1 < list->count ? ", " : last);
        rbc_text_add(out, item);
    }
    rbc_text_clear(&list->items);
    list->count = 0;
}

#endif

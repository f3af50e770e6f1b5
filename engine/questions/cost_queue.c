/* A binary heap that yields the cheapest item first. Ties leave in the order they came. */
#include "engine/questions/top.h"

#include "rbc/base/array.h"

static bool leaves_before(const rbc_queue_entry *a, const rbc_queue_entry *b)
{
    return a->cost != b->cost ? a->cost < b->cost : a->arrival < b->arrival;
}

bool rbc_cost_queue_push(rbc_cost_queue *queue, rbc_wide cost, void *item)
{
    if (!rbc_reserve(queue->entries, queue->room, queue->count + 1))
        return false;
    rbc_queue_entry entry = {cost, queue->arrivals++, item};
    size_t at = queue->count++;
    for (; at > 0 && leaves_before(&entry, &queue->entries[(at - 1) / 2]); at = (at - 1) / 2) {
        queue->entries[at] = queue->entries[(at - 1) / 2];
        queue->moves++;
    }
    queue->entries[at] = entry;
    return true;
}

void *rbc_cost_queue_pop(rbc_cost_queue *queue)
{
    rbc_queue_entry *entries = queue->entries;
    void *item = entries[0].item;
    rbc_queue_entry last = entries[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; child = 2 * at + 1) {
        if (child + 1 < queue->count && leaves_before(&entries[child + 1], &entries[child]))
            child++;
        if (!leaves_before(&entries[child], &last))
            break;
        entries[at] = entries[child];
        at = child;
        queue->moves++;
    }
    entries[at] = last;
    return item;
}

static int compare_entries(const void *a, const void *b)
{
    return leaves_before(b, a) - leaves_before(a, b);
}

/* A sorted array is a heap. */
void rbc_cost_queue_sort(rbc_cost_queue *queue)
{
    if (queue->count > 0)
        qsort(queue->entries, queue->count, sizeof *queue->entries, compare_entries);
    queue->moves += (int64_t)queue->count;
}

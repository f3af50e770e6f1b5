/* A search's habits as bytes: a header, a pseudocost per column, then the patterns of need that
 * have come up. Nothing in them is trusted; a root is built anew from its pattern. */
#include "search/exact_state.h"

#include <stdlib.h>
#include <string.h>

/* Changes with the layout, and reads differently on a machine of the other byte order. */
enum { LAYOUT = 0x72626301 };

typedef struct {
    uint32_t layout;
    int32_t columns, rows, patterns;
    float settings[RBC_SETTINGS];
    rbc_averages usual;
} header;

static size_t pattern_bytes(const rbc_program *program)
{
    return sizeof(uint64_t) * rbc_pattern_words(program);
}

static size_t patterns_offset(const rbc_program *program)
{
    return sizeof(header) + sizeof(rbc_pseudocost) * program->columns;
}

rbc_status rbc_exact_export(const rbc_exact *exact, void **data, size_t *size, rbc_error *err)
{
    const rbc_program *program = &exact->search.program;
    const rbc_habits *habits = &exact->search.habits;
    header head = {LAYOUT, program->columns, program->rows, exact->roots.count,
                   .usual = habits->usual};
    memcpy(head.settings, habits->settings, sizeof head.settings);
    *size = patterns_offset(program) + pattern_bytes(program) * head.patterns;
    char *bytes = *data = malloc(*size);
    if (!bytes)
        return rbc_no_memory(err);
    memcpy(bytes, &head, sizeof head);
    memcpy(bytes + sizeof head, habits->pseudocosts, sizeof(rbc_pseudocost) * program->columns);
    for (int r = 0; r < head.patterns; r++)
        memcpy(bytes + patterns_offset(program) + pattern_bytes(program) * r,
               rbc_roots_pattern(&exact->roots, r), pattern_bytes(program));
    return RBC_OK;
}

static bool in_range(float value, float most)
{
    return value >= 0 && value <= most;
}

static void take_header(rbc_habits *habits, const header *head)
{
    for (int s = 0; s < RBC_SETTINGS; s++)
        for (int v = 0; v < rbc_setting_table[s].count; v++)
            if (head->settings[s] == rbc_setting_table[s].values[v])
                habits->settings[s] = head->settings[s];
    if (in_range(head->usual.margin, 1e30F) && in_range(head->usual.rounding, 1e30F) &&
        in_range(head->usual.work, 1e15F) && in_range(head->usual.demands, 1e6F))
        habits->usual = head->usual;
}

static void take_pseudocosts(rbc_habits *habits, const char *bytes, int32_t columns)
{
    for (int32_t j = 0; j < columns; j++) {
        rbc_pseudocost stored;
        memcpy(&stored, bytes + sizeof stored * j, sizeof stored);
        if (in_range(stored.gain[0], 1e30F) && in_range(stored.gain[1], 1e30F) &&
            in_range(stored.samples[0], 1e6F) && in_range(stored.samples[1], 1e6F))
            habits->pseudocosts[j] = stored;
    }
}

void rbc_exact_import(rbc_exact *exact, const void *data, size_t size)
{
    rbc_search *search = &exact->search;
    const rbc_program *program = &search->program;
    const char *bytes = data;
    header head;
    if (size < sizeof head)
        return;
    memcpy(&head, bytes, sizeof head);
    if (head.layout != LAYOUT || head.columns != program->columns || head.rows != program->rows ||
        head.patterns < 0 || head.patterns > RBC_KEPT_ROOTS ||
        size != patterns_offset(program) + pattern_bytes(program) * head.patterns)
        return;
    take_header(&search->habits, &head);
    take_pseudocosts(&search->habits, bytes + sizeof head, program->columns);
    rbc_roots_prepare(&exact->roots, search, bytes + patterns_offset(program), head.patterns);
}

/* A search's tuning as bytes: a header, a pseudocost per column, and then for each root its
 * pattern, the number of limits on its dual cache, and those. Nothing in them is trusted: a root is
 * built anew from its pattern, and a limit from its multipliers. */
#include "search/exact/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Changes with the layout, and reads differently on a machine of the other byte order. */
enum { LAYOUT = 0x72626301 };
enum { MOST_PREPARATION = 30000000 };

typedef struct {
    uint32_t layout;
    int32_t columns, rows, roots;
    float settings[RBC_PARAMETERS];
    rbc_averages usual;
} header;

typedef struct {
    int64_t column; /* of the root */
    double multipliers[RBC_RESIDUAL_SIZE];
} stored_limit;

static size_t pattern_bytes(const rbc_program *program)
{
    return sizeof(uint64_t) * rbc_pattern_words(program);
}

static bool put(FILE *stream, const void *data, size_t size)
{
    return fwrite(data, 1, size, stream) == size;
}

static bool put_dual_cache(FILE *stream, const rbc_dual_cache *dual_cache)
{
    int64_t limits = dual_cache ? dual_cache->limits : 0;
    bool written = put(stream, &limits, sizeof limits);
    for (int j = 0; dual_cache && j < dual_cache->problem->columns; j++) {
        for (int side = 0; side < 2; side++) {
            for (int k = 0; k < dual_cache->levels[j].count[side]; k++) {
                stored_limit limit = {.column = j};
                rbc_dual_cache_read(dual_cache, j, side, k, limit.multipliers);
                written &= put(stream, &limit, sizeof limit);
            }
        }
    }
    return written;
}

rbc_status rbc_exact_export(rbc_exact *exact, void **data, size_t *size, rbc_error *err)
{
    const rbc_program *program = &exact->search.program;
    const rbc_tuning *tuning = &exact->search.tuning;
    assert(exact->roots.count <= RBC_KEPT_ROOTS);
    header head = {LAYOUT, program->columns, program->rows, exact->roots.count,
                   .usual = tuning->usual};
    memcpy(head.settings, tuning->parameters, sizeof head.settings);
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    bool written = stream && put(stream, &head, sizeof head) &&
                   put(stream, tuning->pseudocosts, sizeof(rbc_pseudocost) * program->columns);
    for (int r = 0; r < head.roots && written; r++)
        written = put(stream, rbc_roots_select(&exact->roots, r), pattern_bytes(program)) &&
                  put_dual_cache(stream, rbc_roots_dual_cache(&exact->roots));
    written &= stream && fclose(stream) == 0;
    *data = written ? bytes : NULL;
    if (written && bytes)
        return RBC_OK;
    free(bytes);
    return rbc_no_memory(err);
}

typedef struct {
    const char *next;
    size_t left;
} cursor;

static bool take(cursor *from, void *data, size_t size)
{
    if (from->left < size)
        return false;
    memcpy(data, from->next, size);
    from->next += size;
    from->left -= size;
    return true;
}

static bool in_range(float value, float most)
{
    return value >= 0 && value <= most;
}

/* No sample is below 1, and a sample divided by a tiny average would overflow. */
static bool is_average(float value, float most)
{
    return value == 0 || (value >= 0.5F && value <= most);
}

static void take_header(rbc_tuning *tuning, const header *head)
{
    for (int s = 0; s < RBC_PARAMETERS; s++)
        for (int v = 0; v < rbc_parameter_table[s].count; v++)
            if (head->settings[s] == rbc_parameter_table[s].values[v])
                tuning->parameters[s] = head->settings[s];
    if (is_average(head->usual.margin, 1e30F) && is_average(head->usual.rounding, 1e30F) &&
        is_average(head->usual.work, 1e15F) && in_range(head->usual.demands, 1e6F))
        tuning->usual = head->usual;
}

static void take_pseudocosts(cursor *from, rbc_tuning *tuning, int32_t columns)
{
    rbc_pseudocost stored;
    for (int32_t j = 0; j < columns && take(from, &stored, sizeof stored); j++)
        if (in_range(stored.gain[0], 1e30F) && in_range(stored.gain[1], 1e30F) &&
            in_range(stored.samples[0], 1e6F) && in_range(stored.samples[1], 1e6F))
            tuning->pseudocosts[j] = stored;
}

/* Returns whether it could read on. */
static bool take_root(cursor *from, rbc_exact *exact, uint64_t *pattern)
{
    rbc_search *search = &exact->search;
    int64_t limits;
    if (!take(from, pattern, pattern_bytes(&search->program)) ||
        !take(from, &limits, sizeof limits))
        return false;
    if (limits <= 0)
        return true; /* such a root is built as soon by the first demand that reaches it */
    if (!rbc_roots_prepare(&exact->roots, search, pattern))
        return false;
    exact->roots.teaches = true;
    rbc_dual_cache *dual_cache = rbc_roots_dual_cache(&exact->roots);
    exact->roots.teaches = false;
    stored_limit limit;
    for (; limits > 0 && take(from, &limit, sizeof limit); limits--) {
        if (!dual_cache || limit.column < 0 || limit.column >= dual_cache->problem->columns)
            return false;
        rbc_dual_cache_add(dual_cache, (int)limit.column, limit.multipliers);
        search->work += 2 * (limit.column + 4) * dual_cache->terms;
    }
    return true;
}

void rbc_exact_import(rbc_exact *exact, const void *data, size_t size)
{
    static const rbc_task unlimited = {.limits.deadline = RBC_NEVER};
    rbc_search *search = &exact->search;
    const rbc_program *program = &search->program;
    cursor from = {data, size};
    header head;
    if (!take(&from, &head, sizeof head) || head.layout != LAYOUT ||
        head.columns != program->columns)
        return;
    take_header(&search->tuning, &head);
    take_pseudocosts(&from, &search->tuning, program->columns);
    if (head.rows != program->rows)
        return; /* upper limits add rows, and so have other roots */
    rbc_search_reset(search, &unlimited, NULL);
    uint64_t *pattern = RBC_TAKE(&search->arena, uint64_t, rbc_pattern_words(program));
    bool readable = pattern != NULL;
    for (int r = 0; r < head.roots && readable && search->work < MOST_PREPARATION; r++)
        readable = take_root(&from, exact, pattern);
}

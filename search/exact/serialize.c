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

/* Each of these lists has, for each place in the other order, the place in the model's. */
typedef struct {
    const rbc_program *program;
    bool back;
    int32_t *column;
    const int32_t *resource;
    int32_t *slot; /* of a root's multipliers, which start with those of the rows of its pattern */
    int32_t slots;
    char *scratch;
} reordering;

static void permute(const reordering *r, char *items, size_t size, const int32_t *place,
                    int32_t count)
{
    memcpy(r->scratch, items, size * count);
    for (size_t k = 0; k < (size_t)count; k++) {
        size_t own = place[k];
        memcpy(items + size * (r->back ? own : k), r->scratch + size * (r->back ? k : own), size);
    }
}

static void order_columns(reordering *r, const int32_t *component, int32_t *first)
{
    const rbc_program *program = r->program;
    for (int32_t j = 0; j < program->component_columns; j++)
        first[program->column[j].component + 1]++;
    for (int32_t c = 0; c < program->model->components; c++)
        first[c + 1] += first[c];
    for (int32_t place = 0, k = 0; place < program->model->components; place++)
        for (int32_t j = first[component[place]]; j < first[component[place] + 1]; j++)
            r->column[k++] = j;
}

/* Also sets the slots. `needed` is scratch, per resource. */
static void reorder_pattern(reordering *r, char *stored, uint64_t *pattern, int32_t *needed)
{
    int32_t resources = r->program->model->resources;
    memcpy(pattern, stored, pattern_bytes(r->program));
    for (int32_t i = 0; i < resources; i++)
        needed[r->back ? r->resource[i] : i] = pattern[i / 64] >> i % 64 & 1;
    for (int32_t i = 0; i < resources; i++) {
        uint64_t bit = needed[r->back ? i : r->resource[i]];
        pattern[i / 64] = (pattern[i / 64] & ~(UINT64_C(1) << i % 64)) | bit << i % 64;
    }
    memcpy(stored, pattern, pattern_bytes(r->program));
    for (int32_t i = 0, count = 0; i < resources; i++)
        needed[i] = needed[i] ? count++ : -1;
    r->slots = 0;
    for (int32_t place = 0; place < resources; place++)
        if (needed[r->resource[place]] >= 0)
            r->slot[r->slots++] = needed[r->resource[place]];
}

static void reorder_roots(reordering *r, char *next, const char *end, uint64_t *pattern,
                          int32_t *needed)
{
    size_t bytes = pattern_bytes(r->program);
    size_t of_rows = offsetof(stored_limit, multipliers) + RBC_RESIDUAL_NEED * sizeof(double);
    for (int64_t limits; (size_t)(end - next) >= bytes + sizeof limits;) {
        reorder_pattern(r, next, pattern, needed);
        memcpy(&limits, next + bytes, sizeof limits);
        next += bytes + sizeof limits;
        for (; limits > 0 && (size_t)(end - next) >= sizeof(stored_limit); limits--) {
            if (r->slots <= RBC_RESIDUAL_SIZE - RBC_RESIDUAL_NEED)
                permute(r, next + of_rows, sizeof(double), r->slot, r->slots);
            next += sizeof(stored_limit);
        }
    }
}

bool rbc_exact_reorder(const rbc_exact *exact, void *data, size_t size, rbc_model_order order,
                       bool back)
{
    const rbc_program *program = &exact->search.program;
    size_t pseudocosts = sizeof(rbc_pseudocost) * program->columns;
    header head;
    if (size < sizeof head + pseudocosts)
        return true;
    memcpy(&head, data, sizeof head);
    if (head.layout != LAYOUT || head.columns != program->columns || head.rows != program->rows)
        return true;
    RBC_LOCAL_ARENA(memory);
    reordering r = {program, back, RBC_TAKE(&memory, int32_t, program->columns), order.resource,
                    .slot = RBC_TAKE(&memory, int32_t, program->rows)};
    r.scratch = RBC_TAKE(&memory, char, pseudocosts + sizeof(stored_limit));
    int32_t *first = RBC_TAKE_ZEROS(&memory, int32_t, program->model->components + 1);
    int32_t *needed = RBC_TAKE(&memory, int32_t, program->rows);
    uint64_t *pattern = RBC_TAKE(&memory, uint64_t, rbc_pattern_words(program));
    if (memory.failed)
        return false;
    order_columns(&r, order.component, first);
    char *next = (char *)data + sizeof head;
    permute(&r, next, sizeof(rbc_pseudocost), r.column, program->component_columns);
    reorder_roots(&r, next + pseudocosts, (char *)data + size, pattern, needed);
    return true;
}

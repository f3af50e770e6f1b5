#include "rbc/base/names.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/base/digest.h"

#include <utf8proc.h>

/* Names that match loosely share a hash, so one probe sequence serves every kind of look-up. */
struct rbc_name_slot {
    uint32_t hash;
    int32_t number; /* from 1; 0 is a free slot */
};

/* The names lie side by side, so that those of a large set stay in the cache. They never move. */
struct rbc_name_block {
    struct rbc_name_block *older;
    size_t used, room;
    char bytes[];
};

enum { MAX_EXPANSION = 20, MAX_COMPARED = 64 };

/* Past a run of ten numbered names; and odd, so that it reaches every slot. */
enum { PROBE_STEP = 11 };

typedef enum { SAME_BYTES, ANY_CASE, ANY_SEPARATOR } strictness;

/* Walks a name's code points with their case folded and their accents apart. */
typedef struct {
    const utf8proc_uint8_t *rest;
    strictness level;
    int next, count;
    utf8proc_int32_t pending[MAX_EXPANSION];
} folder;

static void start_folding(folder *f, const char *name, strictness level)
{
    f->rest = (const utf8proc_uint8_t *)name;
    f->level = level;
    f->next = f->count = 0;
}

static int32_t next_unicode(folder *f)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate(f->rest, -1, &code);
    if (length < 1)
        return *f->rest++;
    f->rest += length;
    utf8proc_option_t options = UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD;
    if (f->level == ANY_SEPARATOR)
        options |= UTF8PROC_COMPAT;
    length = utf8proc_decompose_char(code, f->pending, MAX_EXPANSION, options, NULL);
    if (length < 1 || length > MAX_EXPANSION)
        return code;
    f->count = (int)length;
    f->next = 1;
    return f->pending[0];
}

/* 0 at the end. */
static int32_t next_folded(folder *f)
{
    int32_t code = f->next < f->count ? f->pending[f->next++]
                   : *f->rest < 0x80  ? *f->rest++
                                      : next_unicode(f);
    if (code >= 'A' && code <= 'Z')
        return code - 'A' + 'a';
    bool separator = code == '_' || code == '-' || code == '\n';
    return separator && f->level == ANY_SEPARATOR ? ' ' : code;
}

/* Large sets have numbered names, which mostly come in order. The last character is added after
 * the mixing, so that ten such names share their cache misses. */
static uint32_t hash_of(const char *name)
{
    folder f;
    start_folding(&f, name, ANY_SEPARATOR);
    uint64_t hash = 0;
    uint32_t last = 0;
    for (int32_t code; (code = next_folded(&f)) != 0; last = (uint32_t)code)
        hash = (hash ^ (hash >> 29) ^ last) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(hash >> 32) + last;
}

static bool alike(const char *a, const char *b, strictness level)
{
    if (level == SAME_BYTES)
        return strcmp(a, b) == 0;
    folder first, second;
    start_folding(&first, a, level);
    start_folding(&second, b, level);
    for (int32_t code; (code = next_folded(&first)) == next_folded(&second);)
        if (code == 0)
            return true;
    return false;
}

static void place(rbc_names *names, struct rbc_name_slot slot)
{
    size_t mask = names->slot_count - 1, at = slot.hash & mask;
    while (names->slots[at].number != 0)
        at = (at + PROBE_STEP) & mask;
    names->slots[at] = slot;
}

static bool keep_half_free(rbc_names *names)
{
    if (2 * (size_t)names->count < names->slot_count)
        return true;
    struct rbc_name_slot *old = names->slots;
    size_t old_count = names->slot_count, count = old_count ? 2 * old_count : 16;
    struct rbc_name_slot *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    names->slots = slots;
    names->slot_count = count;
    for (size_t at = 0; at < old_count; at++)
        if (old[at].number != 0)
            place(names, old[at]);
    free(old);
    return true;
}

static char *keep_copy(rbc_names *names, const char *name)
{
    size_t size = strlen(name) + 1;
    struct rbc_name_block *block = names->block;
    if (!block || block->room - block->used < size) {
        size_t room = size + (block ? block->room + block->room / 2 : 64);
        if (!(block = malloc(sizeof *block + room)))
            return NULL;
        *block = (struct rbc_name_block){.older = names->block, .room = room};
        names->block = block;
    }
    char *copy = block->bytes + block->used;
    block->used += size;
    return memcpy(copy, name, size);
}

void rbc_names_clear(rbc_names *names)
{
    for (struct rbc_name_block *older; names->block; names->block = older) {
        older = names->block->older;
        free(names->block);
    }
    free(names->names);
    free(names->digests);
    free(names->slots);
    *names = (rbc_names){0};
}

rbc_status rbc_names_add(rbc_names *names, const char *name, rbc_error *err)
{
    if (strlen(name) > RBC_MAX_NAME)
        return rbc_fail(err, RBC_ERR_RANGE, "the name '%.40s...' is longer than %d bytes", name,
                        RBC_MAX_NAME);
    if (!rbc_reserve(names->names, names->room, names->count + 1) ||
        !rbc_reserve(names->digests, names->digest_room, names->count + 1) ||
        !keep_half_free(names))
        return rbc_no_memory(err);
    char *copy = keep_copy(names, name);
    if (!copy)
        return rbc_no_memory(err);
    names->digests[names->count] = rbc_digest_text(0, name);
    names->names[names->count++] = copy;
    place(names, (struct rbc_name_slot){hash_of(name), names->count});
    return RBC_OK;
}

rbc_status rbc_names_intern(rbc_names *names, const char *name, int32_t *number, rbc_error *err)
{
    *number = rbc_names_find(names, name);
    if (*number >= 0)
        return RBC_OK;
    *number = names->count;
    return rbc_names_add(names, name, err);
}

void rbc_names_prefetch(const rbc_names *names, const char *const *wanted, int count)
{
    const struct rbc_name_slot *slots[RBC_NAMES_BATCH];
    if (names->count == 0)
        return;
    for (int k = 0; k < count; k++) {
        slots[k] = &names->slots[hash_of(wanted[k]) & (names->slot_count - 1)];
        __builtin_prefetch(slots[k]);
    }
    for (int k = 0; k < count; k++)
        if (slots[k]->number > 0)
            __builtin_prefetch(names->names[slots[k]->number - 1]);
}

/* The only name that is alike, or -1. */
static int32_t find(const rbc_names *names, const char *name, strictness level)
{
    if (names->count == 0)
        return -1;
    uint32_t hash = hash_of(name);
    size_t mask = names->slot_count - 1;
    int32_t found = -1;
    for (size_t at = hash & mask; names->slots[at].number != 0; at = (at + PROBE_STEP) & mask) {
        int32_t index = names->slots[at].number - 1;
        if (names->slots[at].hash != hash || !alike(name, names->names[index], level))
            continue;
        if (found >= 0)
            return -1;
        found = index;
        if (level == SAME_BYTES)
            break;
    }
    return found;
}

int32_t rbc_names_find(const rbc_names *names, const char *name)
{
    return find(names, name, SAME_BYTES);
}

int32_t rbc_names_find_any_case(const rbc_names *names, const char *name)
{
    return find(names, name, ANY_CASE);
}

int32_t rbc_names_match(const rbc_names *names, const char *name)
{
    int32_t found = -1;
    for (strictness level = SAME_BYTES; found < 0 && level <= ANY_SEPARATOR; level++)
        found = find(names, name, level);
    return found;
}

typedef struct {
    int32_t codes[MAX_COMPARED];
    int length;
} spelling;

static void spell(const char *name, spelling *out)
{
    folder f;
    start_folding(&f, name, ANY_SEPARATOR);
    out->length = 0;
    for (int32_t code; out->length < MAX_COMPARED && (code = next_folded(&f)) != 0;)
        out->codes[out->length++] = code;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static int edit_distance(const spelling *a, const spelling *b)
{
    int edits[MAX_COMPARED + 1][MAX_COMPARED + 1];
    for (int i = 0; i <= a->length; i++) {
        for (int j = 0; j <= b->length; j++) {
            int best = i + j;
            if (i > 0 && j > 0)
                best = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                             edits[i - 1][j - 1] + (a->codes[i - 1] != b->codes[j - 1]));
            if (i > 1 && j > 1 && a->codes[i - 1] == b->codes[j - 2] &&
                a->codes[i - 2] == b->codes[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a->length][b->length];
}

const char *rbc_nearest_name(const char *name, const char *const *candidates, int32_t count)
{
    spelling typed, known;
    spell(name, &typed);
    const char *nearest = NULL;
    int fewest = INT32_MAX;
    for (int32_t i = 0; i < count; i++) {
        spell(candidates[i], &known);
        int edits = edit_distance(&typed, &known), shorter = least(typed.length, known.length);
        /* `ram` for `ram_gb` takes many edits, but they all add letters. */
        bool abbreviated = shorter >= 3 && edits == abs(typed.length - known.length);
        if (edits < fewest && (abbreviated || edits <= (shorter + 2) / 3)) {
            fewest = edits;
            nearest = candidates[i];
        }
    }
    return nearest;
}

void rbc_error_unknown(rbc_error *err, const char *kind, const char *name,
                       const char *const *candidates, int32_t count)
{
    const char *nearest = rbc_nearest_name(name, candidates, count);
    if (nearest)
        rbc_error_set(err, "unknown %s '%.100s'; did you mean '%.100s'?", kind, name, nearest);
    else
        rbc_error_set(err, "unknown %s '%.100s'", kind, name);
}

static const char *after_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

/* Not fnmatch(), since brackets and backslashes are ordinary in names. */
bool rbc_wildcards_match(const char *pattern, const char *name, bool any_case)
{
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == '?' || *pattern == *name ||
                   (any_case && rbc_ascii_lower(*pattern) == rbc_ascii_lower(*name))) {
            name = *pattern++ == '?' ? after_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = retry = after_character(retry);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

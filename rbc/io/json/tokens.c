#include "rbc/io/json/tokens.h"

#include "rbc/base/array.h"
#include "rbc/base/names.h"
#include "rbc/io/cell/cell.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <yajl/yajl_parse.h>

enum {
    MAX_DEPTH = 8,
    MAX_BLOCKS = 16,
    MAX_TOKEN = 1 << 20 /* YAJL scans an unfinished token again with every piece */
};

typedef struct {
    rbc_json_kind kind;
    size_t start, length; /* in `texts` */
} token;

typedef struct {
    bool is_array;
    int64_t index;
    char key[48];
} level;

typedef struct rbc_json_state {
    yajl_handle parser;
    size_t unfinished; /* bytes since the last token */
    rbc_error fault;   /* of syntax, reported once the tokens before it are used up */

    /* YAJL does not check its allocations, so ours jump out of it. What it holds is kept here, to
     * be freed without its help. */
    jmp_buf no_memory;
    void *blocks[MAX_BLOCKS];

    token *tokens; /* those of the last piece */
    size_t next, count, token_room;
    char *texts, *text;
    size_t texts_size, texts_room, text_room;

    level path[MAX_DEPTH];
    int depth;
} state;

static void **slot_of(state *s, const void *block)
{
    for (int i = 0; i < MAX_BLOCKS; i++)
        if (s->blocks[i] == block)
            return &s->blocks[i];
    longjmp(s->no_memory, 1);
}

static void *resize_block(void *context, void *block, size_t size)
{
    void **slot = slot_of(context, block);
    void *resized = realloc(block, size + 1);
    if (!resized)
        longjmp(((state *)context)->no_memory, 1);
    return *slot = resized;
}

static void *allocate_block(void *context, size_t size)
{
    return resize_block(context, NULL, size);
}

static void free_block(void *context, void *block)
{
    if (block)
        *slot_of(context, block) = NULL;
    free(block);
}

static int push(state *s, rbc_json_kind kind, const void *text, size_t length)
{
    if (!rbc_reserve(s->tokens, s->token_room, s->count + 1) ||
        !rbc_reserve(s->texts, s->texts_room, s->texts_size + length + 1))
        longjmp(s->no_memory, 1);
    s->tokens[s->count++] = (token){kind, s->texts_size, length};
    memcpy(s->texts + s->texts_size, text, length);
    s->texts_size += length;
    s->unfinished = 0;
    return 1;
}

static int on_null(void *context)
{
    return push(context, RBC_JSON_NULL, "", 0);
}

static int on_boolean(void *context, int value)
{
    return push(context, RBC_JSON_BOOLEAN, value ? "true" : "false", value ? 4 : 5);
}

static int on_number(void *context, const char *text, size_t length)
{
    return push(context, RBC_JSON_NUMBER, text, length);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    return push(context, RBC_JSON_STRING, text, length);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    return push(context, RBC_JSON_KEY, text, length);
}

static int on_object(void *context)
{
    return push(context, RBC_JSON_OBJECT, "", 0);
}

static int on_array(void *context)
{
    return push(context, RBC_JSON_ARRAY, "", 0);
}

static int on_close(void *context)
{
    return push(context, RBC_JSON_CLOSE, "", 0);
}

static rbc_status create_parser(state *s, rbc_error *err)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_close};
    if (setjmp(s->no_memory))
        return rbc_no_memory(err);
    yajl_alloc_funcs memory = {allocate_block, resize_block, free_block, s};
    s->parser = yajl_alloc(&callbacks, &memory, s);
    yajl_config(s->parser, yajl_allow_comments, 1);
    yajl_config(s->parser, yajl_dont_validate_strings, 1); /* decoding has checked them */
    return RBC_OK;
}

rbc_status rbc_json_open(rbc_json *json, rbc_source *source, rbc_error *err)
{
    *json = (rbc_json){.source = source, .text = "", .state = calloc(1, sizeof(state))};
    return json->state ? create_parser(json->state, err) : rbc_no_memory(err);
}

void rbc_json_close(rbc_json *json)
{
    state *s = json->state;
    if (!s)
        return;
    for (int i = 0; i < MAX_BLOCKS; i++)
        free(s->blocks[i]);
    free(s->tokens);
    free(s->texts);
    free(s->text);
    free(s);
    json->state = NULL;
}

rbc_status rbc_json_locate(const rbc_json *json, rbc_status status, rbc_error *err)
{
    if (status == RBC_OK || !err)
        return status;
    char path[MAX_DEPTH * (sizeof(level) + 8)] = "";
    size_t length = 0;
    for (const level *at = json->state->path; at < json->state->path + json->state->depth; at++) {
        if (at->is_array && at->index >= 0)
            length += snprintf(path + length, sizeof path - length, "[%" PRId64 "]", at->index);
        else if (*at->key != '\0')
            length +=
                snprintf(path + length, sizeof path - length, "%s%s", length ? "." : "", at->key);
    }
    rbc_error_set(err, "%s%s%s", path, length ? ": " : "", err->message);
    int64_t line = rbc_source_line_number(json->source);
    return rbc_locate(rbc_source_name(json->source), line > 0 ? line : 1, status, err);
}

/* YAJL says "KIND error: cause.", and not what it was looking at. */
static void describe_fault(state *s, const char *piece, size_t length)
{
    enum { SHOWN = 12 };
    size_t stop = length > 0 ? yajl_get_bytes_consumed(s->parser) : 0;
    size_t from = stop > SHOWN && stop <= length ? stop - SHOWN : 0;
    char near[2 * SHOWN + 1];
    size_t size = length - from < sizeof near - 1 ? length - from : sizeof near - 1;
    memcpy(near, piece + from, size);
    const char *shown = rbc_trim_spaces(near, near + size);
    const char *cause = (const char *)yajl_get_error(s->parser, 0, NULL, 0);
    cause += strcspn(cause, ":");
    cause += strspn(cause, ": ");
    bool closes = stop > 0 && stop <= length && (piece[stop - 1] == '}' || piece[stop - 1] == ']');
    if (closes && (strstr(cause, "invalid object key") || strstr(cause, "unallowed token")))
        rbc_error_set(&s->fault,
                      "not valid JSON: something is missing before '%c', or a comma is "
                      "left over",
                      piece[stop - 1]);
    else if (length == 0)
        rbc_error_set(&s->fault, "not valid JSON: the file is empty or cut short");
    else
        rbc_error_set(&s->fault, "not valid JSON near '%s': %.*s", shown,
                      (int)strcspn(cause, ".\n"), cause);
}

/* An empty piece is the end. */
static rbc_status parse(state *s, const char *piece, size_t length, rbc_error *err)
{
    if (setjmp(s->no_memory))
        return rbc_no_memory(err);
    bool ended = length == 0;
    yajl_status status = ended ? yajl_complete_parse(s->parser)
                               : yajl_parse(s->parser, (const unsigned char *)piece, length);
    if (status != yajl_status_ok) {
        describe_fault(s, piece, length);
    } else if (ended) {
        push(s, RBC_JSON_END, "", 0);
    }
    return RBC_OK;
}

static rbc_status read_tokens(rbc_json *json, rbc_error *err)
{
    state *s = json->state;
    s->next = s->count = s->texts_size = 0;
    while (s->count == 0) {
        if (*s->fault.message != '\0')
            return rbc_json_fail(json, err, "%s", s->fault.message);
        if (s->unfinished > MAX_TOKEN)
            return rbc_json_fail(json, err, "a value or comment is longer than 1 MB");
        const char *piece;
        size_t length;
        RBC_TRY(rbc_source_piece(json->source, '}', &piece, &length, err));
        s->unfinished += length;
        RBC_TRY(parse(s, piece, length, err));
    }
    return RBC_OK;
}

static rbc_status take_text(rbc_json *json, const token *t, rbc_error *err)
{
    state *s = json->state;
    const char *text = s->texts + t->start;
    size_t length = t->length;
    json->text = "";
    if (length == 0)
        return RBC_OK;
    if (memchr(text, '\0', length))
        return rbc_json_fail(json, err, "a string holds a NUL character");
    if (!rbc_reserve(s->text, s->text_room, length + 1))
        return rbc_no_memory(err);
    memcpy(s->text, text, length);
    json->text = rbc_trim_spaces(s->text, s->text + length);
    return RBC_OK;
}

static rbc_status follow_path(rbc_json *json, rbc_error *err)
{
    state *s = json->state;
    if (json->kind == RBC_JSON_CLOSE) {
        s->depth--;
    } else if (json->kind == RBC_JSON_KEY) {
        char *key = s->path[s->depth - 1].key;
        size_t length = strnlen(json->text, sizeof s->path->key - 1);
        memcpy(key, json->text, length);
        key[length] = '\0';
    } else if (s->depth > 0) {
        s->path[s->depth - 1].index++;
    }
    if (json->kind != RBC_JSON_OBJECT && json->kind != RBC_JSON_ARRAY)
        return RBC_OK;
    if (s->depth == MAX_DEPTH)
        return rbc_json_fail(json, err, "nested too deeply");
    s->path[s->depth++] = (level){.is_array = json->kind == RBC_JSON_ARRAY, .index = -1};
    return RBC_OK;
}

rbc_status rbc_json_next(rbc_json *json, rbc_error *err)
{
    state *s = json->state;
    if (json->kind == RBC_JSON_END)
        return RBC_OK;
    if (s->next == s->count)
        RBC_TRY(read_tokens(json, err));
    const token *t = &s->tokens[s->next++];
    json->kind = t->kind;
    RBC_TRY(take_text(json, t, err));
    return follow_path(json, err);
}

rbc_status rbc_json_expect(const rbc_json *json, rbc_json_kind kind, rbc_error *err)
{
    static const char *const names[] = {"an object",     "an array", "its end",
                                        "a key",         "a string", "a number",
                                        "true or false", "null",     "the end"};
    if (json->kind == kind)
        return RBC_OK;
    return rbc_json_fail(json, err, "expected %s, not %s", names[kind], names[json->kind]);
}

rbc_status rbc_json_leave(rbc_json *json, int depth, rbc_error *err)
{
    while (json->state->depth > depth)
        RBC_TRY(rbc_json_next(json, err));
    return RBC_OK;
}

rbc_status rbc_json_skip(rbc_json *json, rbc_error *err)
{
    bool nests = json->kind == RBC_JSON_OBJECT || json->kind == RBC_JSON_ARRAY;
    return rbc_json_leave(json, json->state->depth - nests, err);
}

rbc_status rbc_json_member(rbc_json *json, const char *const *keys, int key_count, unsigned *seen,
                           int *key, rbc_error *err)
{
    *key = -1;
    while (RBC_JSON_HAS_NEXT(json, err)) {
        int found = 0;
        while (found < key_count && strcmp(keys[found], json->text) != 0)
            found++;
        if (found == key_count) {
            rbc_error_unknown(err, "key", json->text, keys, key_count);
            return rbc_json_locate(json, RBC_ERR_INPUT, err);
        }
        if (*seen & 1U << found)
            return rbc_json_fail(json, err, "duplicate key");
        RBC_TRY(rbc_json_next(json, err));
        if (json->kind != RBC_JSON_NULL) {
            *key = found;
            *seen |= 1U << found;
            break;
        }
    }
    return RBC_OK;
}

rbc_status rbc_json_number(rbc_json *json, bool price, rbc_number *out, rbc_error *err)
{
    if (json->kind != RBC_JSON_STRING && rbc_json_expect(json, RBC_JSON_NUMBER, err) != RBC_OK)
        return RBC_ERR_INPUT;
    bool mended;
    rbc_status status = rbc_number_parse_printed(json->text, price, out, &mended, err);
    if (mended)
        rbc_source_note_fraction(json->source, rbc_source_line_number(json->source), json->text,
                                 *out);
    return rbc_json_locate(json, status, err);
}

rbc_status rbc_json_count(rbc_json *json, int64_t *out, rbc_error *err)
{
    rbc_number number;
    RBC_TRY(rbc_json_number(json, false, &number, err));
    return rbc_json_locate(json, rbc_number_to_count(number, out, err), err);
}

/* JSON as a sequence of tokens that the caller pulls, each with its line and path. */
#ifndef RBC_IO_JSON_TOKENS_H
#define RBC_IO_JSON_TOKENS_H

#include "rbc/io/source.h"

typedef enum {
    RBC_JSON_OBJECT,
    RBC_JSON_ARRAY,
    RBC_JSON_CLOSE, /* of either */
    RBC_JSON_KEY,
    RBC_JSON_STRING,
    RBC_JSON_NUMBER,
    RBC_JSON_BOOLEAN,
    RBC_JSON_NULL,
    RBC_JSON_END
} rbc_json_kind;

typedef struct {
    rbc_json_kind kind;
    const char *text; /* of a key, a trimmed string, a number as written, "true" or "false" */
    rbc_source *source;
    struct rbc_json_state *state;
} rbc_json;

/* `json` needs closing even if this fails. */
rbc_status rbc_json_open(rbc_json *json, rbc_source *source, rbc_error *err);
void rbc_json_close(rbc_json *json); /* harmless on zeros */

/* Moves on by one token. Reads no further than the next line end or `}`. */
rbc_status rbc_json_next(rbc_json *json, rbc_error *err);

/* For the head of a loop over an array's values or an object's keys. It returns on failure. */
#define RBC_JSON_HAS_NEXT(json, err) \
    RBC_TRY_AND(rbc_json_next(json, err), (json)->kind != RBC_JSON_CLOSE)

/* Fails unless the token is of that kind. */
rbc_status rbc_json_expect(const rbc_json *json, rbc_json_kind kind, rbc_error *err);

/* Passes over the value that starts at the token. */
rbc_status rbc_json_skip(rbc_json *json, rbc_error *err);

/* Moves on until no more than `depth` objects and arrays are open. */
rbc_status rbc_json_leave(rbc_json *json, int depth, rbc_error *err);

/* In an object whose keys are among `keys`: moves to the start of the next value that is not null,
 * and says which key it has; -1 at the object's end. `seen` starts at 0, and gets a bit per key. */
rbc_status rbc_json_member(rbc_json *json, const char *const *keys, int key_count, unsigned *seen,
                           int *key, rbc_error *err);

/* Likewise for the head of a loop. `keys` is an array. */
#define RBC_JSON_HAS_MEMBER(json, keys, seen, key, err) \
    RBC_TRY_AND(rbc_json_member(json, keys, RBC_COUNT(keys), seen, key, err), *(key) >= 0)

/* The token as a number, which may be written as a string. */
rbc_status rbc_json_number(rbc_json *json, bool price, rbc_number *out, rbc_error *err);
rbc_status rbc_json_count(rbc_json *json, int64_t *out, rbc_error *err);

/* Puts "FILE:LINE: components[2].price: " before the message of a failure, and returns `status`. */
rbc_status rbc_json_locate(const rbc_json *json, rbc_status status, rbc_error *err);
#define rbc_json_fail(json, err, ...) \
    (rbc_error_set(err, __VA_ARGS__), rbc_json_locate(json, RBC_ERR_INPUT, err), RBC_ERR_INPUT)

#endif

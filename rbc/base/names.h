/* Numbered names: found exactly, found however they were typed, or suggested. */
#ifndef RBC_BASE_NAMES_H
#define RBC_BASE_NAMES_H

#include "rbc/base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RBC_MAX_NAME = 1000 }; /* bytes */

/* All zeros is an empty set. */
typedef struct {
    char **names;
    uint64_t *digests; /* rbc_digest_text(0, name) of each, as library files hold it */
    int32_t count;
    size_t room, digest_room;
    struct rbc_name_slot *slots;
    size_t slot_count;
    struct rbc_name_block *block; /* the newest */
} rbc_names;

void rbc_names_clear(rbc_names *names);

/* Copies the name, as number `count`. The caller has checked that it is new. */
rbc_status rbc_names_add(rbc_names *names, const char *name, rbc_error *err);

/* Finds the name's number, giving it the next one if it is new. */
rbc_status rbc_names_intern(rbc_names *names, const char *name, int32_t *number, rbc_error *err);

/* Hints that these, at most RBC_NAMES_BATCH, are about to be found. Their cache misses overlap. */
enum { RBC_NAMES_BATCH = 32 };
void rbc_names_prefetch(const rbc_names *names, const char *const *wanted, int count);

/* The name's number, or -1. */
int32_t rbc_names_find(const rbc_names *names, const char *name);
/* Of a name that differs at most in letter case and in how its accents are encoded. */
int32_t rbc_names_find_any_case(const rbc_names *names, const char *name);
/* Of the name itself, or else the only one that differs in that way and in ' ', '_' and '-'. */
int32_t rbc_names_match(const rbc_names *names, const char *name);

/* `*` stands for any text, and `?` for one character. */
bool rbc_wildcards_match(const char *pattern, const char *name, bool any_case);

/* The candidate that `name` is most likely a slip for, or NULL if none is close. */
const char *rbc_nearest_name(const char *name, const char *const *candidates, int32_t count);

/* Sets "unknown KIND 'NAME'", with "; did you mean ...?" if there is a nearest name. */
void rbc_error_unknown(rbc_error *err, const char *kind, const char *name,
                       const char *const *candidates, int32_t count);

#endif

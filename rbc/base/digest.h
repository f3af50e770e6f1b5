/* 64-bit digests that are the same on every machine. Library files hold them, so they never change.
 * They catch accidents, not forgeries. */
#ifndef RBC_BASE_DIGEST_H
#define RBC_BASE_DIGEST_H

#include "rbc/base/random.h"
#include "rbc/base/wide.h"

#include <string.h>

static inline uint64_t rbc_digest(uint64_t digest, uint64_t value)
{
    rbc_random mixer = {digest};
    mixer.state = rbc_random_next(&mixer) ^ value;
    return rbc_random_next(&mixer);
}

static inline uint64_t rbc_digest_wide(uint64_t digest, rbc_wide value)
{
    return rbc_digest(rbc_digest(digest, (uint64_t)value), (uint64_t)(value >> 64));
}

static inline uint64_t rbc_digest_double(uint64_t digest, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return rbc_digest(digest, bits);
}

/* FNV-1a, mixed once more. */
static inline uint64_t rbc_digest_bytes(uint64_t digest, const void *bytes, size_t size)
{
    uint64_t sum = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return rbc_digest(digest, sum);
}

static inline uint64_t rbc_digest_text(uint64_t digest, const char *text)
{
    return rbc_digest_bytes(digest, text, strlen(text));
}

#endif

/* A seeded generator (SplitMix64), so that the same seed gives the same run on any machine. */
#ifndef RBC_BASE_RANDOM_H
#define RBC_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state; /* start it at the seed */
} rbc_random;

static inline uint64_t rbc_random_next(rbc_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* One of many unrelated generators from one seed, for work that threads take in any order. */
static inline rbc_random rbc_random_stream(uint64_t seed, uint64_t stream)
{
    rbc_random mixer = {seed};
    mixer.state = rbc_random_next(&mixer) + stream;
    return (rbc_random){rbc_random_next(&mixer)};
}

/* Uniform on low..high, both included. */
static inline int64_t rbc_random_between(rbc_random *random, int64_t low, int64_t high)
{
    unsigned __int128 spread = (unsigned __int128)rbc_random_next(random) * (high - low + 1);
    return low + (int64_t)(spread >> 64);
}

/* Uniform on [0, 1). */
static inline double rbc_random_unit(rbc_random *random)
{
    return (double)(rbc_random_next(random) >> 11) * 0x1p-53;
}

#endif

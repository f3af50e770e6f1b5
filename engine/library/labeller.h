/* Makes cases of search states: what finishes each most cheaply, and its LP's shadow prices. */
#ifndef RBC_ENGINE_LIBRARY_LABELLER_H
#define RBC_ENGINE_LIBRARY_LABELLER_H

#include "engine/library/recorder.h"
#include "engine/solve/posed.h"
#include "search/graph/state_lp.h"

/* Scratch memory: use one per thread. All zeros is safe to close. */
typedef struct {
    rbc_recorder *recorder;
    rbc_state *state;
    rbc_state_lp lp;
    int64_t *part, *rest; /* per component */
} rbc_labeller;

/* Close it even on failure. */
rbc_status rbc_labeller_open(rbc_labeller *labeller, rbc_recorder *recorder, rbc_error *err);
void rbc_labeller_close(rbc_labeller *labeller);

/* The state with the counts `part`. `whole` is the best configuration that has at least those, or
 * NULL if there is none. */
rbc_status rbc_label_state(rbc_labeller *labeller, const rbc_wide *need, const int64_t *part,
                           const int64_t *whole, rbc_error *err);

/* Some states on the way to a valid configuration. They need no search, since every part of a
 * cheapest configuration is cheapest for what the other parts leave. */
rbc_status rbc_label_parts(rbc_labeller *labeller, const rbc_wide *need, const int64_t *whole,
                           uint64_t seed, rbc_error *err);

/* What a library may take from an answer. */
typedef struct {
    bool as_given;      /* what is proved of it holds for the catalogue as it is */
    bool with_cases;    /* its parts become cases, if it is valid there at full speed */
    bool only_if_valid; /* else nothing at all is taken */
    uint64_t seed;
} rbc_lesson;

/* Records the posed demand with its answer, at the catalogue's own prices. */
rbc_status rbc_label_answer(rbc_labeller *labeller, rbc_posed *posed, rbc_lesson lesson,
                            rbc_error *err);

#endif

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
    int64_t work;         /* of its solves so far */
} rbc_labeller;

/* Close it even on failure. */
rbc_status rbc_labeller_open(rbc_labeller *labeller, rbc_recorder *recorder, rbc_error *err);
void rbc_labeller_close(rbc_labeller *labeller);

/* The state with the counts `part`. `whole` is the best configuration that has at least those, or
 * NULL if there is none. */
rbc_status rbc_label_state(rbc_labeller *labeller, const rbc_wide *need, const int64_t *part,
                           const int64_t *whole, rbc_error *err);

/* The shadow prices of a remaining demand, if its LP can be solved. They last until the next call.
 */
rbc_shadow_prices rbc_label_prices(rbc_labeller *labeller, const rbc_wide *remaining);

/* The paper's cases: iterative deepening finds the optimum, and states within twice its cost are
 * labelled. The exploration gives all but the cap. `*finished` is false, and nothing is recorded,
 * if the demand is infeasible or its graph too large for the steps. */
rbc_status rbc_label_graph(rbc_labeller *labeller, rbc_exploration exploration, bool *finished,
                           rbc_error *err);

/* What a library may take from an answer. */
typedef struct {
    bool as_given;       /* what is proved of it holds for the catalogue as it is */
    bool with_cases;     /* its parts become cases, if it is valid there at full speed */
    bool without_prices; /* which saves each of them an LP */
    bool only_if_valid;  /* else nothing at all is taken */
    bool is_cut_short;   /* by its time limit */
    uint64_t seed;
    /* If not NULL, the cases rank all successors, by solves with this task's work and limits. */
    const rbc_task *successors;
} rbc_lesson;

/* Some states on the way to a valid configuration. Unless their successors are wanted they need no
 * search, since every part of a cheapest configuration is cheapest for what the other parts leave.
 */
rbc_status rbc_label_parts(rbc_labeller *labeller, const rbc_wide *need, const rbc_answer *whole,
                           rbc_lesson lesson, rbc_error *err);

/* Records the posed demand with its answer, at the catalogue's own prices. */
rbc_status rbc_label_answer(rbc_labeller *labeller, rbc_posed *posed, rbc_lesson lesson,
                            rbc_error *err);

#endif

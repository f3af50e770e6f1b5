#include "search/graph/cblr.h"

#include "search/graph/backtracking.h"
#include "search/graph/beam.h"

/* Each round ends at ten times the steps of the one before, and its last tenth tries for a proof.
 * So a small problem gets one soon, however large the budget is. */
enum { FIRST_ROUND = 100, GROWTH = 10, PROOF_SHARE = 10 };

static bool is_settled(const rbc_walk *walk)
{
    return walk->stopped || !rbc_walk_is_open(walk, walk->answer->bound);
}

static bool try_for_proof(rbc_walk *walk, int64_t until)
{
    rbc_state_reset(walk->state, walk->task->need);
    return is_settled(walk) || rbc_backtrack_to_proof(walk, until);
}

/* Returns false without memory. */
static bool search_rounds(rbc_walk *walk)
{
    int64_t all = walk->task->max_steps, until = 0;
    rbc_beam *beam = rbc_beam_create(walk);
    bool has_room = beam != NULL;
    for (int64_t end = FIRST_ROUND; has_room && until < all && !is_settled(walk); end *= GROWTH) {
        until = end < all ? end : all;
        if (!rbc_beam_run(beam, until - until / PROOF_SHARE))
            until = all;
        has_room = try_for_proof(walk, until);
    }
    rbc_beam_destroy(beam);
    return has_room;
}

static bool search(rbc_walk *walk)
{
    bool as_published = walk->task->order == RBC_ORDER_PUBLISHED;
    walk->ignores_gap = as_published;
    if (!as_published)
        rbc_walk_take_start(walk);
    rbc_state *state = walk->state;
    rbc_move move = rbc_state_reset(state, walk->task->need);
    if (move != RBC_MOVED) {
        walk->answer->bound = move == RBC_BLOCKED ? RBC_DEAD_END : 0;
        return true;
    }
    if (as_published)
        return rbc_backtrack_as_published(walk);
    walk->answer->bound = rbc_state_bound(state);
    rbc_walk_offer_state(walk, 0);
    walk->stopped = rbc_walk_close_enough(walk);
    return is_settled(walk) || search_rounds(walk);
}

rbc_status rbc_cblr_solve(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err)
{
    rbc_walk walk = rbc_walk_begin(state, task, answer);
    bool has_room = search(&walk);
    rbc_walk_end(&walk);
    return has_room ? RBC_OK : rbc_no_memory(err);
}

/* The order of the stages: any shortfall, the objectives, the cost unless it is one of them, and
 * then the changes. */
#include "engine/questions/stages.h"

#include "engine/questions/top.h"
#include "rbc/base/text.h"

/* Of the time that is left: for a stage that only one more follows, and for an earlier one. */
static const double late_share = 0.8, early_share = 0.5;

typedef struct {
    rbc_stages *s;
    rbc_result **end, *last;
} ranking;

static rbc_answer best_of(const rbc_stages *s)
{
    rbc_answer best = s->best;
    if (rbc_stages_found(s) && best.cost <= best.bound)
        best.outcome = RBC_OPTIMAL;
    return best;
}

static rbc_status add_rank(void *context, const rbc_answer *answer, rbc_error *err)
{
    ranking *r = context;
    rbc_answer rank = *answer;
    rank.steps += r->s->best.steps;
    if (!rbc_outcome_has_counts(rank.outcome)) {
        RBC_TRY(rbc_stages_take_cheapest(r->s, answer));
        rank = r->s->best;
    }
    r->s->err = err;
    RBC_TRY(rbc_stages_result(r->s, rank, r->end));
    r->last = *r->end;
    r->end = &r->last->next;
    return RBC_OK;
}

static rbc_status list_ranks(rbc_stages *s, rbc_result **out)
{
    ranking r = {s, .end = out};
    rbc_ranks ranks = {.wanted = s->question->top, .report = add_rank, .context = &r};
    rbc_answer first = {.counts = RBC_TAKE_ZEROS(s->task.memory, int64_t, s->model->components)};
    if (!first.counts)
        return rbc_no_memory(s->err);
    rbc_task task = s->task;
    RBC_LOCAL_SEARCHER(spare, s->posed->method, s->model);
    rbc_searcher *searcher;
    RBC_TRY(rbc_stages_searcher(s, &spare, &searcher));
    RBC_TRY(rbc_top(searcher, &task, &ranks, &first, s->err));
    if (r.last)
        r.last->cut_short = ranks.cut_short;
    return rbc_outcome_has_counts(first.outcome) ? rbc_stages_claim(s, &first, true) : RBC_OK;
}

static bool may_go_on(const rbc_stages *s, bool has_begun)
{
    return !has_begun || rbc_stages_found(s);
}

/* A row that limits the changes, if there is one, is `changes`. */
static rbc_status settle_changes(rbc_stages *s, rbc_maximum changes)
{
    rbc_wide count = rbc_count_changes(s);
    if (count == 0)
        return RBC_OK;
    if (changes.resource < 0)
        RBC_TRY(rbc_limit_changes(s, count, &changes));
    return rbc_settle_row(s, changes, 1);
}

static rbc_status settle_all(rbc_stages *s, rbc_maximum changes, rbc_result **out)
{
    const rbc_question *question = s->question;
    const rbc_objectives *objectives = &question->objectives;
    bool has_cost = false;
    for (size_t k = 0; k < objectives->count && may_go_on(s, k > 0 || s->is_short); k++) {
        bool is_last = k + 1 == objectives->count;
        RBC_TRY(rbc_settle_objective(s, objectives->items[k], is_last ? late_share : early_share));
        has_cost |= objectives->items[k].resource == RBC_COST;
    }
    if (!may_go_on(s, objectives->count > 0 || s->is_short))
        return rbc_stages_result(s, s->best, out);
    if (question->top > 0)
        return list_ranks(s, out);
    if (!has_cost)
        RBC_TRY(rbc_settle_cost(s, question->from ? late_share : 1));
    if (question->from && rbc_stages_found(s))
        RBC_TRY(settle_changes(s, changes));
    return rbc_stages_result(s, best_of(s), out);
}

/* Where only the limit on changes may be the cause, says how many it would take. */
static rbc_status tell_changes_needed(rbc_stages unlimited, rbc_result *result)
{
    rbc_question question = *unlimited.question;
    question.claims = NULL;
    unlimited.question = &question;
    RBC_TRY(rbc_stages_find_any(&unlimited));
    if (unlimited.best.outcome == RBC_INFEASIBLE)
        return RBC_OK;
    long long most = question.max_changes;
    if (rbc_stages_found(&unlimited)) {
        RBC_TRY(settle_changes(&unlimited, (rbc_maximum){.resource = -1}));
        char count[RBC_NUMBER_TEXT];
        rbc_number_format(rbc_number_whole(rbc_count_changes(&unlimited)), count);
        result->reason = rbc_format("--max-changes %lld is too few; %s would do", most, count);
    } else {
        result->reason = rbc_format("no configuration is within --max-changes %lld", most);
    }
    return result->reason ? RBC_OK : rbc_no_memory(unlimited.err);
}

static rbc_status solve_plainly(rbc_stages *s, rbc_result **out)
{
    rbc_posed *posed = s->posed;
    RBC_TRY(rbc_posed_solve(posed, &s->task, s->err));
    RBC_TRY(rbc_stages_claim(s, &posed->answer, true));
    return rbc_result_create(posed, &posed->answer, out, s->err);
}

/* The stages are as they were before the demand proved infeasible. */
static rbc_status meet_in_part(rbc_stages *s, rbc_maximum changes, rbc_result **out)
{
    s->best.steps = (*out)->steps;
    rbc_result_free(*out);
    *out = NULL;
    if (s->question->claims)
        *s->question->claims = NULL;
    RBC_TRY(rbc_settle_shortfall(s, s->question->objectives.count > 0 ? early_share : late_share));
    RBC_TRY(settle_all(s, changes, out));
    return (*out)->outcome == RBC_INFEASIBLE ? rbc_drop_needs(s) : RBC_OK;
}

rbc_status rbc_ask(rbc_posed *posed, const rbc_question *question, const rbc_task *task,
                   rbc_result **out, rbc_error *err)
{
    bool is_plain = question->top == 0 && question->objectives.count == 0 && !question->from;
    if (is_plain && !question->allows_short && !question->claims) {
        RBC_TRY(rbc_posed_solve(posed, task, err));
        return rbc_result_create(posed, &posed->answer, out, err);
    }
    if (!is_plain) {
        RBC_TRY(rbc_posed_find_floor(posed, task, err));
        if (posed->floor == RBC_NO_FLOOR)
            return rbc_result_create(posed, &posed->answer, out, err);
    }
    rbc_stages s = {posed, question, posed->model, *task, .best.outcome = RBC_UNKNOWN, .err = err};
    RBC_TRY(rbc_check_objectives(&s));
    if (question->tradeoff)
        return rbc_list_tradeoff(&s, out);
    if (question->from)
        s.task.advice.start = question->from;
    rbc_stages unlimited = s;
    rbc_maximum changes = {.resource = -1};
    if (question->from && question->max_changes != RBC_UNLIMITED)
        RBC_TRY(rbc_limit_changes(&s, question->max_changes, &changes));
    rbc_stages whole = s;
    RBC_TRY(is_plain ? solve_plainly(&whole, out) : settle_all(&whole, changes, out));
    if ((*out)->outcome == RBC_INFEASIBLE && question->allows_short)
        RBC_TRY(meet_in_part(&s, changes, out));
    if ((*out)->outcome == RBC_INFEASIBLE && changes.resource >= 0)
        return tell_changes_needed(unlimited, *out);
    return RBC_OK;
}

/* GLPK's opinion of what each stage has found. */
#include "engine/questions/questions.h"

#include "engine/glpk/verify.h"

static rbc_status examine(const rbc_claim *claim, rbc_task task, rbc_opinion *opinion,
                          rbc_error *err)
{
    task.need = claim->need;
    task.budget = claim->budget;
    return rbc_glpk_verify(claim->model, &task, &claim->answer, opinion, err);
}

static rbc_status verify_first(const rbc_posed *posed, const rbc_claim *claims,
                               const rbc_task *task, rbc_result *first, rbc_error *err)
{
    const rbc_claim *of_cost = claims;
    while (of_cost && !of_cost->is_of_cost)
        of_cost = of_cost->next;
    first->verdict = RBC_VERDICT_INCONCLUSIVE;
    if (!of_cost || first->outcome == RBC_UNBOUNDED)
        return RBC_OK;
    rbc_opinion opinion;
    RBC_TRY(examine(of_cost, *task, &opinion, err));
    first->verdict = opinion.verdict;
    first->has_glpk_bound =
        opinion.bound != RBC_NO_BUDGET && rbc_posed_cost(posed, opinion.bound, &first->glpk_bound);
    if (first->outcome != RBC_OPTIMAL)
        return RBC_OK;
    for (; claims && first->verdict != RBC_VERDICT_REFUTES; claims = claims->next) {
        if (claims == of_cost)
            continue;
        RBC_TRY(examine(claims, *task, &opinion, err));
        if (opinion.verdict != RBC_VERDICT_AGREES)
            first->verdict = opinion.verdict;
    }
    return RBC_OK;
}

/* What GLPK proves of the first rank holds for its ties. */
rbc_status rbc_verify(const rbc_posed *posed, const rbc_claim *claims, const rbc_task *task,
                      rbc_result *first, rbc_error *err)
{
    RBC_TRY(verify_first(posed, claims, task, first, err));
    for (rbc_result *result = first->next; result; result = result->next) {
        bool ties = rbc_number_compare(result->cost, first->cost) == 0;
        result->verdict = ties ? first->verdict : RBC_VERDICT_INCONCLUSIVE;
    }
    return RBC_OK;
}

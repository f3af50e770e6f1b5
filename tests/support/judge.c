#include "tests/support/judge.h"

#include "tests/support/enumerate.h"

#include <stddef.h>

rbc_task task_for(const rbc_wide *need)
{
    return (rbc_task){.need = need,
                      .budget = RBC_NO_BUDGET,
                      .max_steps = RBC_UNLIMITED,
                      .limits.deadline = RBC_NEVER};
}

rbc_task task_with_optimum(small_problem *problem, rbc_wide *optimum)
{
    rbc_task task = task_for(problem->need);
    *optimum = cheapest_counts(&problem->model, problem->need, problem->box, problem->cheapest);
    task.debug_solution = *optimum == NO_CONFIGURATION ? NULL : problem->cheapest;
    return task;
}

const char *untruth(const rbc_model *model, const rbc_wide *need, const rbc_answer *answer,
                    rbc_wide optimum)
{
    if (answer->outcome == RBC_INFEASIBLE)
        return optimum == NO_CONFIGURATION ? NULL : "said to be infeasible";
    if (answer->bound < 0 || (optimum != NO_CONFIGURATION && answer->bound > optimum))
        return "the bound is false";
    if (answer->outcome == RBC_UNKNOWN)
        return NULL;
    rbc_wide cost = plain_cost(model, need, answer->counts);
    if (cost == NO_CONFIGURATION)
        return "the configuration is invalid";
    if (cost != answer->cost)
        return "the cost is not that of the counts";
    if (optimum == NO_CONFIGURATION || cost < optimum)
        return "the witness missed this configuration";
    if (answer->outcome == RBC_OPTIMAL && (cost != optimum || answer->bound != cost))
        return "said to be optimal";
    return NULL;
}

const char *flaw_in_proof(const rbc_model *model, const rbc_wide *need, const rbc_answer *answer,
                          rbc_wide optimum)
{
    const char *flaw = untruth(model, need, answer, optimum);
    bool proved = answer->outcome == RBC_OPTIMAL || answer->outcome == RBC_INFEASIBLE;
    return flaw || proved ? flaw : "not proved";
}

#include "engine/experiments/synthetic_agents.h"

#include "rbc/base/error.h"

#include <math.h>
#include <stdlib.h>

/* The papers say uniform on the simplex, but their figures match uniforms divided by their sum. */
static void draw_beliefs(rbc_decision_problem problem, rbc_random *random, double *beliefs)
{
    double sum = 0, squares = 0;
    for (int s = 0; s < problem.states; s++) {
        beliefs[s] = 1 - rbc_random_unit(random);
        sum += beliefs[s];
        squares += beliefs[s] * beliefs[s];
    }
    for (int s = 0; s < problem.states; s++)
        beliefs[s] /= problem.criterion == RBC_EXPECTED_UTILITY_UNIT_LENGTH ? sqrt(squares) : sum;
    if (problem.criterion == RBC_PESSIMISTIC_UTILITY)
        beliefs[rbc_random_between(random, 0, problem.states - 1)] = 1;
}

static double worth(rbc_decision_problem problem, const double *utilities, const double *beliefs)
{
    double expected = 0, worst = INFINITY;
    for (int s = 0; s < problem.states; s++) {
        expected += beliefs[s] * utilities[s];
        if (problem.criterion == RBC_PESSIMISTIC_UTILITY)
            worst = fmin(worst, fmax(utilities[s], 1 - beliefs[s]));
    }
    return problem.criterion == RBC_PESSIMISTIC_UTILITY ? worst : expected;
}

static void rank_actions(rbc_decision_problem problem, const double *utilities,
                         const double *beliefs, rbc_preferences out)
{
    double values[RBC_MAX_LABELS], levels[RBC_MAX_LABELS];
    for (int a = 0; a < problem.actions; a++)
        values[a] = worth(problem, &utilities[a * problem.states], beliefs);
    for (int a = 0; a < problem.actions; a++) {
        int ahead = 0;
        for (int b = 0; b < problem.actions; b++)
            ahead += b < a ? values[b] >= values[a] : values[b] > values[a];
        levels[a] = ahead;
    }
    rbc_preferences_from_levels(out, levels, problem.actions);
}

rbc_status rbc_draw_decisions(rbc_decision_problem problem, rbc_random *random,
                              rbc_examples *examples, rbc_error *err)
{
    rbc_label_space space = {.labels = problem.actions};
    RBC_TRY(rbc_examples_init(examples, space, problem.count, problem.states, err));
    double *utilities = calloc(problem.actions, problem.states * sizeof *utilities);
    if (!utilities)
        return rbc_no_memory(err);
    for (int i = 0; i < problem.actions * problem.states; i++)
        utilities[i] = rbc_random_unit(random);
    for (int row = 0; row < problem.count; row++) {
        double *beliefs = rbc_example_features(examples, row);
        draw_beliefs(problem, random, beliefs);
        rank_actions(problem, utilities, beliefs, rbc_example_preferences(examples, row));
    }
    free(utilities);
    return rbc_examples_rank(examples, err);
}

void rbc_break_ties(float *scores, int labels, rbc_random *random)
{
    int priority[RBC_MAX_LABELS];
    for (int label = 0; label < labels; label++)
        priority[label] = label;
    if (random)
        rbc_shuffle(priority, labels, random);
    rbc_ranked order[RBC_MAX_LABELS];
    for (int i = 0; i < labels; i++)
        order[i] = (rbc_ranked){i, scores[priority[i]]};
    rbc_ranked_sort(order, labels);
    for (int i = 0; i < labels; i++)
        scores[priority[order[i].label]] = (float)i;
}

#include "engine/experiments/score.h"

#include <math.h>

void rbc_score_add(rbc_score *score, const rbc_answer *answer, rbc_wide optimum, double seconds)
{
    score->demands++;
    score->seconds += seconds;
    if (answer->outcome != RBC_OPTIMAL && answer->outcome != RBC_FEASIBLE) {
        score->unanswered++;
        return;
    }
    score->optimal += answer->cost <= optimum;
    if (optimum == 0 && answer->cost > 0)
        return;
    double excess =
        optimum == 0 ? 0 : rbc_wide_to_double(answer->cost - optimum) / rbc_wide_to_double(optimum);
    score->ratios++;
    score->excess += excess;
    score->squared_excess += excess * excess;
}

void rbc_score_merge(rbc_score *score, const rbc_score *other)
{
    score->demands += other->demands;
    score->unanswered += other->unanswered;
    score->optimal += other->optimal;
    score->ratios += other->ratios;
    score->excess += other->excess;
    score->squared_excess += other->squared_excess;
    score->seconds += other->seconds;
}

static double mean(double sum, int64_t count)
{
    return count > 0 ? sum / (double)count : NAN;
}

double rbc_score_ratio(const rbc_score *score)
{
    return 1 + mean(score->excess, score->ratios);
}

/* Student's t at 97.5%: a table for few degrees of freedom, and then Fisher's expansion. */
static double student(int64_t degrees)
{
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    double d = (double)degrees;
    return degrees <= 5 ? few[degrees - 1] : 1.95996 + (2.3723 + (2.8225 + 2.5558 / d) / d) / d;
}

double rbc_score_margin(const rbc_score *score)
{
    if (score->ratios < 2)
        return NAN;
    double count = (double)score->ratios;
    double spread = fmax(0, score->squared_excess - score->excess * score->excess / count);
    return student(score->ratios - 1) * sqrt(spread / (count - 1) / count);
}

double rbc_score_optimal_share(const rbc_score *score)
{
    return mean((double)score->optimal, score->demands);
}

double rbc_score_unanswered_share(const rbc_score *score)
{
    return mean((double)score->unanswered, score->demands);
}

double rbc_score_mean_seconds(const rbc_score *score)
{
    return mean(score->seconds, score->demands);
}

#include "engine/experiments/score.h"

double rbc_attempt_ratio(const rbc_attempt *attempt, rbc_wide optimum)
{
    if (!rbc_outcome_has_counts(attempt->outcome))
        return NAN;
    if (optimum == 0)
        return attempt->cost == 0 ? 1 : NAN;
    return rbc_wide_to_double(attempt->cost) / rbc_wide_to_double(optimum);
}

double rbc_attempt_gap(const rbc_attempt *attempt, rbc_wide optimum)
{
    if (!rbc_outcome_has_counts(attempt->outcome))
        return 1;
    if (attempt->cost == 0)
        return 0;
    return rbc_wide_to_double(attempt->cost - optimum) / rbc_wide_to_double(attempt->cost);
}

void rbc_score_add(rbc_score *score, const rbc_attempt *attempt, rbc_wide optimum)
{
    bool is_answered = rbc_outcome_has_counts(attempt->outcome);
    score->demands++;
    rbc_mean_add(&score->ratio, rbc_attempt_ratio(attempt, optimum));
    rbc_mean_add(&score->gap, rbc_attempt_gap(attempt, optimum));
    rbc_mean_add(&score->optimal, is_answered && attempt->cost <= optimum);
    rbc_mean_add(&score->unanswered, !is_answered);
    rbc_mean_add(&score->seconds, attempt->seconds);
}

void rbc_score_add_mean(rbc_score *score, const rbc_score *repeats)
{
    if (repeats->demands == 0)
        return;
    score->demands++;
    rbc_mean_add(&score->ratio, rbc_mean_value(&repeats->ratio));
    rbc_mean_add(&score->gap, rbc_mean_value(&repeats->gap));
    rbc_mean_add(&score->optimal, rbc_mean_value(&repeats->optimal));
    rbc_mean_add(&score->unanswered, rbc_mean_value(&repeats->unanswered));
    rbc_mean_add(&score->seconds, rbc_mean_value(&repeats->seconds));
}

/* Student's t at 97.5%: a table for few degrees of freedom, and then Fisher's expansion. */
static double student(int64_t degrees)
{
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    double d = (double)degrees;
    return degrees <= 5 ? few[degrees - 1] : 1.95996 + (2.3723 + (2.8225 + 2.5558 / d) / d) / d;
}

double rbc_score_margin(const rbc_mean *mean)
{
    return mean->count < 2 ? NAN : student((int64_t)mean->count - 1) * rbc_mean_error(mean);
}

/* By the finite series for whole degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4). */
double rbc_score_p_value(const rbc_mean *mean)
{
    if (mean->count < 2)
        return NAN;
    int64_t degrees = (int64_t)mean->count - 1, odd = degrees % 2;
    double angle = atan2(fabs(mean->mean), rbc_mean_error(mean) * sqrt((double)degrees));
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (int64_t power = odd; power < degrees - 1; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    double within = odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
    return fmax(0, 1 - within);
}

void rbc_report_add_score(rbc_report *report, const rbc_score *score)
{
    double ratio = rbc_mean_value(&score->ratio), margin = rbc_score_margin(&score->ratio);
    rbc_report_add_real(report, ratio);
    rbc_report_add_real(report, ratio - margin < 1 ? 1 : ratio - margin);
    rbc_report_add_real(report, ratio + margin);
    rbc_report_add_real(report, rbc_mean_value(&score->optimal));
    rbc_report_add_real(report, rbc_mean_value(&score->unanswered));
    rbc_report_add_real(report, rbc_mean_value(&score->seconds));
}

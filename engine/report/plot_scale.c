#include "engine/report/plot_scale.h"

#include <math.h>

enum { MOST_STEPS = 6 };
static const double SLACK = 1e-9; /* a value that is a tick but for rounding needs no further one */

/* The least of 1, 2 and 5 times a power of ten that is at least `value`. */
static double round_up(double value)
{
    double power = pow(10, floor(log10(value)));
    double leading = value / power - SLACK;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static void tick_evenly(rbc_scale *scale, double low, double high, double step)
{
    double first = floor(low / step + SLACK);
    double last = fmax(first + 1, ceil(high / step - SLACK));
    for (int i = 0; i < RBC_MOST_TICKS && first + i <= last; i++)
        scale->ticks[scale->tick_count++] = (first + i) * step + 0.0; /* never -0 */
}

static void tick_logarithmically(rbc_scale *scale, double low, double high)
{
    double decades = log10(high) - log10(low);
    if (decades > 2.5) {
        tick_evenly(scale, log10(low), log10(high), ceil(decades / MOST_STEPS));
        for (int i = 0; i < scale->tick_count; i++)
            scale->ticks[i] = pow(10, scale->ticks[i]);
        return;
    }
    double tick = 1 / round_up(1 / low);
    scale->ticks[scale->tick_count++] = tick;
    while (tick < high * (1 - SLACK) && scale->tick_count < RBC_MOST_TICKS) {
        tick = round_up(tick * 1.5);
        scale->ticks[scale->tick_count++] = tick;
    }
}

rbc_scale rbc_scale_covering(double low, double high, bool logarithmic)
{
    if (low > high)
        low = high = 1;
    if (high - low <= fabs(high) * 1e-6) {
        double margin = high == 0 ? 1 : fabs(high) / 100;
        low -= high == 0 ? 0 : margin;
        high += margin;
    }
    rbc_scale scale = {.logarithmic = logarithmic};
    if (logarithmic)
        tick_logarithmically(&scale, low, high);
    else
        tick_evenly(&scale, low, high, round_up((high - low) / MOST_STEPS));
    scale.low = scale.ticks[0];
    scale.high = scale.ticks[scale.tick_count - 1];
    return scale;
}

double rbc_scale_share(const rbc_scale *scale, double value)
{
    value = fmin(fmax(value, scale->low), scale->high);
    if (scale->logarithmic)
        return log(value / scale->low) / log(scale->high / scale->low);
    return (value - scale->low) / (scale->high - scale->low);
}

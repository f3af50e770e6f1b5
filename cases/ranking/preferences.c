#include "cases/ranking/preferences.h"

static void relate(rbc_preferences p, int a, int b)
{
    const bool *behind = &p.at_least[b * p.side];
    for (int x = 0; x < p.side; x++) {
        bool *row = &p.at_least[x * p.side];
        if (row[a] && !row[b])
            for (int y = 0; y < p.side; y++)
                row[y] |= behind[y];
    }
}

bool rbc_preferences_add(rbc_preferences p, int a, int b, bool tie)
{
    if (tie ? rbc_preference(p, a, b) != 0 : a == b || rbc_at_least(p, b, a))
        return false;
    /* No strict preference turns into a tie: that would need a path between a and b already. */
    p.at_least[a * p.side + a] = true;
    p.at_least[b * p.side + b] = true;
    relate(p, a, b);
    if (tie)
        relate(p, b, a);
    return true;
}

void rbc_preferences_from_levels(rbc_preferences p, const double *levels, int count)
{
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            p.at_least[a * p.side + b] = levels[a] <= levels[b];
}

bool rbc_preferences_have_tie(rbc_preferences p)
{
    for (int a = 0; a < p.side; a++)
        for (int b = 0; b < a; b++)
            if (rbc_is_tie(p, a, b))
                return true;
    return false;
}

bool rbc_preferences_have_pair(rbc_preferences p)
{
    for (int a = 0; a < p.side; a++)
        for (int b = 0; b < p.side; b++)
            if (a != b && rbc_at_least(p, a, b))
                return true;
    return false;
}

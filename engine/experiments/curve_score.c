#include "engine/experiments/curve.h"

static const rbc_attempt *attempt_at(const rbc_curve_plan *plan, const rbc_curve_cell *cell,
                                     int repeat, size_t d)
{
    return &cell->attempts[repeat * plan->demands->count + d];
}

/* Returns false if the attempt beats a proof. */
static bool improve(rbc_reference *reference, const rbc_attempt *attempt)
{
    if (!rbc_outcome_has_counts(attempt->outcome) ||
        (rbc_outcome_has_counts(reference->outcome) && attempt->cost >= reference->cost))
        return true;
    if (reference->outcome == RBC_OPTIMAL)
        return false;
    reference->outcome = RBC_FEASIBLE;
    reference->cost = attempt->cost;
    return true;
}

static rbc_score score_repeats(const rbc_curve_plan *plan, const rbc_curve_cell *cell, size_t d,
                               rbc_wide optimum)
{
    rbc_score repeats = {0};
    for (int repeat = 0; cell->attempts && repeat < plan->repeats; repeat++)
        rbc_score_add(&repeats, attempt_at(plan, cell, repeat, d), optimum);
    return repeats;
}

static void score_demand(const rbc_curve_plan *plan, rbc_curve *curve, size_t d, bool is_common)
{
    const rbc_reference *reference = &curve->references[d];
    int per_search = curve->cell_count / plan->search_count;
    for (int k = 0; k < curve->cell_count; k++) {
        rbc_curve_cell *cell = &curve->cells[k];
        rbc_score own = score_repeats(plan, cell, d, reference->cost);
        rbc_score first = score_repeats(plan, &curve->cells[k % per_search], d, reference->cost);
        rbc_score_add_mean(&cell->all, &own);
        if (is_common)
            rbc_score_add_mean(&cell->common, &own);
        if (k >= per_search)
            rbc_mean_add(&cell->paired, rbc_mean_value(&own.gap) - rbc_mean_value(&first.gap));
    }
    rbc_score_add(&curve->exact, &reference->exact, reference->cost);
    if (is_common)
        rbc_score_add(&curve->exact_common, &reference->exact, reference->cost);
}

static bool has_every_ratio(const rbc_curve_plan *plan, const rbc_curve *curve, size_t d)
{
    for (int cell = 0; cell < curve->cell_count; cell++)
        for (int repeat = 0; curve->cells[cell].attempts && repeat < plan->repeats; repeat++)
            if (isnan(rbc_attempt_ratio(attempt_at(plan, &curve->cells[cell], repeat, d),
                                        curve->references[d].cost)))
                return false;
    return true;
}

rbc_status rbc_curve_score(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err)
{
    for (size_t d = 0; d < plan->demands->count; d++) {
        rbc_reference *reference = &curve->references[d];
        for (int cell = 0; cell < curve->cell_count; cell++)
            for (int repeat = 0; curve->cells[cell].attempts && repeat < plan->repeats; repeat++)
                if (!improve(reference, attempt_at(plan, &curve->cells[cell], repeat, d)))
                    return rbc_fail(
                        err, RBC_ERR_INTERNAL,
                        "demand '%s': a proved optimum was beaten; this is a bug in rbc",
                        plan->demands->items[d]->name);
        if (rbc_outcome_has_counts(reference->outcome))
            score_demand(plan, curve, d, has_every_ratio(plan, curve, d));
    }
    return RBC_OK;
}

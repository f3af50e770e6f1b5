/* The ratios and shares that a configuration reaches. */
#include "engine/solve/result.h"

#include "rbc/base/environment.h"
#include "rbc/model/blend.h"

#include <math.h>

static const rbc_value none = {.value = NAN};

/* A ratio or share is `part` over `whole`. */
typedef struct {
    mpq_t part, whole, term, factor;
} sums;

static void add_up_ratio(const rbc_result *result, const rbc_ratio *ratio, sums *s)
{
    const rbc_catalog *catalog = result->catalog;
    bool is_weighted = rbc_ratio_is_weighted(catalog, ratio->resource, ratio->per);
    for (const rbc_use *use = result->uses; use < result->uses + result->used; use++) {
        int32_t own = rbc_entry_of(&catalog->model, use->component, ratio->resource);
        int32_t per = rbc_entry_of(&catalog->model, use->component, ratio->per);
        mpq_set_ui(s->term, 0, 1);
        if (per >= 0)
            rbc_result_exact_flow(result, use->component, per, s->term);
        mpq_add(s->whole, s->whole, s->term);
        if (own < 0)
            continue;
        if (is_weighted) {
            rbc_mpq_set_number(s->factor, rbc_catalog_amount(catalog, own));
            mpq_mul(s->term, s->term, s->factor);
        } else {
            rbc_result_exact_flow(result, use->component, own, s->term);
        }
        mpq_add(s->part, s->part, s->term);
    }
}

static void add_up_share(const rbc_result *result, int32_t component, sums *s)
{
    for (const rbc_use *use = result->uses; use < result->uses + result->used; use++) {
        rbc_result_exact_count(use, s->term);
        mpq_add(s->whole, s->whole, s->term);
        if (use->component == component)
            mpq_set(s->part, s->term);
    }
}

/* Starts the sums, which the caller clears. */
static void add_up(const rbc_result *result, const rbc_demand *demand, rbc_row_label label, sums *s,
                   rbc_value *reached)
{
    bool is_ratio = label.kind == RBC_ROW_RATIO;
    mpq_inits(s->part, s->whole, s->term, s->factor, NULL);
    if (is_ratio)
        add_up_ratio(result, &demand->ratios[label.resource], s);
    else
        add_up_share(result, label.resource, s);
    *reached = none;
    if (mpq_sgn(s->whole) == 0)
        return;
    mpq_set_ui(s->factor, is_ratio ? 1 : 100, 1);
    mpq_mul(s->term, s->part, s->factor);
    mpq_div(s->term, s->term, s->whole);
    rbc_value_set_fraction(reached, s->term);
}

static void clear_sums(sums *s)
{
    mpq_clears(s->part, s->whole, s->term, s->factor, NULL);
}

void rbc_result_reach(const rbc_result *result, const rbc_demand *demand, rbc_row_label label,
                      rbc_value *out)
{
    sums s;
    add_up(result, demand, label, &s, out);
    clear_sums(&s);
}

/* How far one whole unit of the component moves the row. It is 0 for one that can move by less. */
static rbc_number step_of(const rbc_result *result, const rbc_ratio *ratio, rbc_row_label label,
                          rbc_number limit, int32_t j)
{
    const rbc_catalog *catalog = result->catalog;
    rbc_number step = rbc_number_whole(0);
    if (rbc_result_use_of(result, j)->divided)
        return step;
    if (!ratio)
        step = rbc_share_amount(label, limit, j);
    else if (!rbc_result_running_of(result, j) || result->fixed[ratio->per])
        rbc_ratio_amount(catalog, ratio,
                         rbc_ratio_is_weighted(catalog, ratio->resource, ratio->per), j, &step);
    return (rbc_number){rbc_wide_abs(step.numerator), step.denominator};
}

/* Fills in one side. `ratio` is NULL for a share. */
static void judge_side(const rbc_result *result, const rbc_demand *demand, rbc_row_label label,
                       rbc_number limit, rbc_ratio_balance *out)
{
    const rbc_ratio *ratio = label.kind == RBC_ROW_RATIO ? &demand->ratios[label.resource] : NULL;
    bool is_upper = ratio ? ratio->side == RBC_AT_MOST : label.kind == RBC_ROW_MAX_SHARE;
    rbc_number shown = limit;
    rbc_number_multiply(limit, rbc_number_whole(ratio ? 1 : 100), &shown);
    rbc_value_set(is_upper ? &out->at_most : &out->at_least, shown);
    sums s;
    add_up(result, demand, label, &s, &out->reached);
    rbc_mpq_set_number(s.factor, limit);
    mpq_mul(s.term, s.whole, s.factor);
    mpq_sub(s.term, is_upper ? s.term : s.part, is_upper ? s.part : s.term);
    *(is_upper ? &out->is_over : &out->is_short) = mpq_sgn(s.term) < 0;
    out->tight |= mpq_sgn(s.term) == 0 && mpq_sgn(s.whole) > 0;
    for (int32_t k = 0; mpq_sgn(s.term) > 0 && k < result->used; k++) {
        rbc_mpq_set_number(s.factor,
                           step_of(result, ratio, label, limit, result->uses[k].component));
        out->tight |= mpq_cmp(s.term, s.factor) < 0;
    }
    clear_sums(&s);
}

static bool is_same_pair(const rbc_ratio *a, const rbc_ratio *b)
{
    return a->resource == b->resource && a->per == b->per;
}

static void judge_ratio(const rbc_result *result, const rbc_demand *demand, int32_t first,
                        rbc_ratio_balance *out)
{
    const rbc_ratio *ratios = demand->ratios;
    out->subject = result->catalog->resource_names[ratios[first].resource];
    out->per = result->catalog->resource_names[ratios[first].per];
    for (int32_t k = first; k < demand->ratio_count && is_same_pair(&ratios[first], &ratios[k]);
         k++)
        judge_side(result, demand, (rbc_row_label){RBC_ROW_RATIO, k}, ratios[k].value, out);
}

static void judge_share(const rbc_result *result, int32_t use, rbc_ratio_balance *out)
{
    const rbc_share *share = &result->shares[use];
    int32_t j = result->uses[use].component;
    out->subject = result->catalog->component_names[j];
    if (rbc_share_has_min(share))
        judge_side(result, NULL, (rbc_row_label){RBC_ROW_MIN_SHARE, j}, share->min, out);
    if (rbc_share_has_max(share))
        judge_side(result, NULL, (rbc_row_label){RBC_ROW_MAX_SHARE, j}, share->max, out);
}

bool rbc_result_ratio(const rbc_result *result, const rbc_demand *demand, size_t k,
                      rbc_ratio_balance *out)
{
    RBC_OWN_ENVIRONMENT;
    if (!result->has_cost || demand->catalog != result->catalog)
        return false;
    *out = (rbc_ratio_balance){.reached = none, .at_least = none, .at_most = none};
    for (int32_t r = 0; r < demand->ratio_count; r++) {
        if ((r == 0 || !is_same_pair(&demand->ratios[r - 1], &demand->ratios[r])) && k-- == 0) {
            judge_ratio(result, demand, r, out);
            return true;
        }
    }
    for (int32_t use = 0; result->shares && use < result->used; use++) {
        const rbc_share *share = &result->shares[use];
        if ((rbc_share_has_min(share) || rbc_share_has_max(share)) && k-- == 0) {
            judge_share(result, use, out);
            return true;
        }
    }
    return false;
}

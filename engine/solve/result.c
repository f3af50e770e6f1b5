#include "engine/solve/result.h"

#include "rbc/base/big_number.h"
#include "rbc/base/environment.h"
#include "rbc/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(((rbc_value *)0)->text) >= RBC_NUMBER_TEXT, "any number must fit");

#define SENSITIVITY_KEYS "savings", "marginal_costs", "entry_prices"

const char *const rbc_extra_names[] = {
    "rank",   "amount", "glpk",  "running", "loads",          "amounts", "add",
    "remove", "short",  "stats", "given",   SENSITIVITY_KEYS, NULL};
const char *const rbc_sensitivity_keys[] = {SENSITIVITY_KEYS};

static bool uses_negative_part(const rbc_catalog *catalog, const int64_t *counts, int32_t j)
{
    return j + 1 < catalog->model.components &&
           rbc_catalog_part(catalog, j + 1) == RBC_PART_NEGATIVE && counts[j + 1] > 0;
}

static int64_t reported_count(const rbc_catalog *catalog, const int64_t *counts, int32_t j)
{
    const rbc_origin *origin = catalog->origin;
    if (!origin)
        return counts[j];
    if (uses_negative_part(catalog, counts, j))
        return counts[j] - counts[j + 1];
    return origin->mirrored[j] ? origin->offset[j] - counts[j] : origin->offset[j] + counts[j];
}

static bool are_equal(const rbc_answer *answer, int32_t j, int32_t k)
{
    const char *one = answer->amounts ? answer->amounts[j] : NULL;
    const char *other = answer->amounts ? answer->amounts[k] : NULL;
    if (one && other)
        return strcmp(one, other) == 0;
    return !one && !other && answer->counts[j] == answer->counts[k];
}

static bool is_reported(const rbc_posed *posed, const rbc_answer *answer, int32_t j)
{
    const rbc_origin *origin = posed->catalog->origin;
    if (!origin)
        return answer->counts[j] != 0;
    if (origin->part[j] != RBC_PART_VARIABLE)
        return false;
    if (uses_negative_part(posed->catalog, answer->counts, j))
        return !are_equal(answer, j, j + 1);
    rbc_wide offset = (rbc_wide)origin->offset[j] * rbc_grain_of(&posed->scenario, j);
    return (answer->amounts && answer->amounts[j]) ||
           offset + (origin->mirrored[j] ? -answer->counts[j] : answer->counts[j]) != 0;
}

static size_t text_room(const mpq_t fraction)
{
    enum { SIGN_SLASH_AND_END = 3 };
    return mpz_sizeinbase(mpq_numref(fraction), 10) + mpz_sizeinbase(mpq_denref(fraction), 10) +
           SIGN_SLASH_AND_END;
}

/* False without memory, or on overflow. */
static bool convert_exact_cost(const rbc_posed *posed, const rbc_answer *answer, rbc_result *result)
{
    const rbc_origin *origin = posed->catalog->origin;
    RBC_LOCAL_FRACTION(cost);
    RBC_LOCAL_FRACTION(constant);
    rbc_mpq_set_number(cost, rbc_number_whole(answer->cost));
    if (answer->exact_cost)
        mpq_set_str(cost, answer->exact_cost, 10);
    rbc_mpq_add_wide(cost, posed->floor);
    rbc_mpq_multiply(cost, posed->scenario.price_unit);
    if (origin) {
        rbc_mpq_set_number(constant, origin->constant);
        (origin->maximizing ? mpq_sub : mpq_add)(cost, constant, cost);
    }
    result->exact_cost = malloc(text_room(cost));
    bool fits = result->exact_cost && rbc_mpq_get_nearest(cost, &result->cost);
    if (result->exact_cost)
        mpq_get_str(result->exact_cost, 10, cost);
    return fits;
}

static bool convert_numbers(const rbc_posed *posed, const rbc_answer *answer, rbc_result *result)
{
    if (result->has_cost &&
        !(posed->scenario.grain ? convert_exact_cost(posed, answer, result)
                                : rbc_posed_cost(posed, answer->cost, &result->cost)))
        return false;
    if (answer->outcome == RBC_OPTIMAL)
        result->bound = result->cost;
    else if (result->has_bound)
        result->has_bound = rbc_posed_cost(posed, answer->bound, &result->bound);
    return true;
}

/* An amount that no purchase makes is priced as loose units. */
static rbc_piece piece_for(const rbc_model *model, int32_t j, const mpq_t amount)
{
    rbc_piece piece = {.buys_more = true, .price = model->price[j]};
    if (!model->rules)
        return piece;
    RBC_LOCAL_FRACTION(bought);
    RBC_LOCAL_FRACTION(cost);
    int32_t number = rbc_cheapest_piece(model, j, amount, bought, cost);
    if (number >= 0)
        rbc_piece_of(model, j, number, &piece);
    return piece;
}

/* False without memory. */
static bool copy_amount(const rbc_posed *posed, const rbc_answer *answer, rbc_use *use)
{
    const rbc_origin *origin = posed->catalog->origin;
    int32_t j = use->component;
    RBC_LOCAL_FRACTION(amount);
    rbc_get_amount(answer->counts, answer->amounts, j, amount);
    rbc_divided divided = {piece_for(posed->model, j, amount), .grain = posed->scenario.grain[j]};
    if (divided.grain > 1 || (origin && origin->mirrored[j]))
        rbc_mpq_multiply(amount,
                         (rbc_number){origin && origin->mirrored[j] ? -1 : 1, divided.grain});
    if (origin)
        rbc_mpq_add_wide(amount, origin->offset[j]);
    if (uses_negative_part(posed->catalog, answer->counts, j)) {
        RBC_LOCAL_FRACTION(negative);
        rbc_get_amount(answer->counts, answer->amounts, j + 1, negative);
        mpq_sub(amount, amount, negative);
    }
    divided.value = rbc_mpq_get_double(amount);
    rbc_wide count = 0;
    rbc_mpq_round_up(amount, &count);
    use->count = (int64_t)count;
    use->has_price_break = divided.piece.price != posed->model->price[j];
    const char *same = divided.grain == 1 && !origin && answer->amounts ? answer->amounts[j] : NULL;
    if ((use->divided = malloc(sizeof divided + text_room(amount)))) {
        *use->divided = divided;
        if (same)
            stpcpy(use->divided->amount, same);
        else
            mpq_get_str(use->divided->amount, 10, amount);
    }
    return use->divided;
}

/* False without memory. */
static bool copy_levels(const rbc_scenario *scenario, const rbc_answer *answer, rbc_result *result)
{
    size_t resources = scenario->catalog->model.resources;
    result->running = calloc(result->used + 1, sizeof *result->running);
    result->fixed = malloc(resources + 1);
    if (!result->running || !result->fixed)
        return false;
    memcpy(result->fixed, scenario->fixed, resources);
    for (const rbc_use *use = result->uses; use < result->uses + result->used; use++) {
        if (!scenario->idles[use->component])
            continue;
        const char *text = answer->levels ? answer->levels[use->component] : NULL;
        int64_t whole = answer->levels ? 0 : use->count; /* with no levels, it runs at full speed */
        char *level = text ? strdup(text) : rbc_format("%" PRId64, whole);
        if (!level)
            return false;
        RBC_LOCAL_FRACTION(exact);
        mpq_set_str(exact, level, 10);
        result->running[result->running_count++] =
            (rbc_running){use->component, level, mpq_get_d(exact)};
    }
    return true;
}

/* Likewise. */
static bool copy_loads(rbc_load_list loads, rbc_result *result)
{
    size_t portions = 0;
    for (int32_t k = 0; k < loads.count; k++)
        portions += loads.of[k].kinds;
    result->loads = malloc(loads.count * sizeof *loads.of + (portions + 1) * sizeof(rbc_held));
    if (!result->loads)
        return false;
    rbc_held *held = (rbc_held *)(result->loads + loads.count);
    for (int32_t k = 0; k < loads.count; k++) {
        result->loads[k] = loads.of[k];
        result->loads[k].items = memcpy(held, loads.of[k].items, loads.of[k].kinds * sizeof *held);
        held += loads.of[k].kinds;
    }
    result->load_count = loads.count;
    return true;
}

/* Likewise. */
static bool copy_shares(const rbc_share *shares, rbc_result *result)
{
    result->shares = calloc(result->used + 1, sizeof *shares);
    for (int32_t k = 0; result->shares && k < result->used; k++)
        result->shares[k] = shares[result->uses[k].component];
    return result->shares;
}

static rbc_status copy_details(const rbc_posed *posed, const rbc_answer *answer, rbc_result *result,
                               rbc_error *err)
{
    if (!convert_numbers(posed, answer, result))
        return rbc_fail(err, RBC_ERR_RANGE, "the cost has too many digits");
    for (rbc_use *use = result->uses; result->exact_cost && use < result->uses + result->used;
         use++)
        if (posed->model->divisible[use->component] && !copy_amount(posed, answer, use))
            return rbc_no_memory(err);
    bool is_unproved = answer->outcome == RBC_FEASIBLE || answer->outcome == RBC_UNKNOWN;
    if (answer->obstacle && is_unproved && !(result->reason = strdup(answer->obstacle)))
        return rbc_no_memory(err);
    if (posed->scenario.idles && result->has_cost && !copy_levels(&posed->scenario, answer, result))
        return rbc_no_memory(err);
    if (posed->scenario.shares && !copy_shares(posed->scenario.shares, result))
        return rbc_no_memory(err);
    if (answer->loads.of && result->has_cost && !copy_loads(answer->loads, result))
        return rbc_no_memory(err);
    return RBC_OK;
}

static rbc_use use_of(const rbc_model *model, int32_t j, int64_t reported, int64_t count)
{
    rbc_purchase purchase = rbc_purchase_for(model, j, count);
    return (rbc_use){j, purchase.bought > 0 && purchase.price != model->price[j], reported,
                     .purchase = purchase};
}

rbc_status rbc_result_create(const rbc_posed *posed, const rbc_answer *answer, rbc_result **out,
                             rbc_error *err)
{
    bool has_counts = rbc_outcome_has_counts(answer->outcome);
    int32_t components = has_counts ? posed->model->components : 0, used = 0;
    for (int32_t j = 0; j < components; j++)
        used += is_reported(posed, answer, j);

    rbc_result *result = *out = malloc(sizeof *result + used * sizeof *result->uses);
    if (!result)
        return rbc_no_memory(err);
    *result = (rbc_result){.catalog = posed->catalog,
                           .outcome = answer->outcome,
                           .subtotal = -1,
                           .price_unit = posed->scenario.price_unit,
                           .has_cost = has_counts,
                           .has_bound = has_counts || answer->outcome == RBC_UNKNOWN,
                           .steps = answer->steps};
    for (int32_t j = 0; result->used < used; j++)
        if (is_reported(posed, answer, j))
            result->uses[result->used++] =
                use_of(posed->model, j, reported_count(posed->catalog, answer->counts, j),
                       answer->counts[j]);
    rbc_status status = copy_details(posed, answer, result, err);
    if (status != RBC_OK) {
        rbc_result_free(result);
        *out = NULL;
    }
    return status;
}

rbc_status rbc_result_of_error(const rbc_catalog *catalog, const char *message, rbc_result **out,
                               rbc_error *err)
{
    char *reason = strdup(message);
    *out = reason ? malloc(sizeof **out) : NULL;
    if (!*out) {
        free(reason);
        return rbc_no_memory(err);
    }
    **out = (rbc_result){.catalog = catalog, .outcome = RBC_BAD_DEMAND, .reason = reason};
    return RBC_OK;
}

void rbc_result_free(rbc_result *result)
{
    while (result) {
        rbc_result *next = result->next;
        for (size_t k = 0; k < result->fault_count; k++)
            free(result->faults[k]);
        free(result->faults);
        for (int32_t k = 0; k < result->running_count; k++)
            free(result->running[k].level);
        for (int32_t k = 0; result->exact_cost && k < result->used; k++)
            free(result->uses[k].divided);
        free(result->exact_cost);
        free(result->running);
        free(result->fixed);
        free(result->loads);
        free(result->shares);
        free(result->amounts.items);
        free(result->shortfalls.items);
        free(result->changes.items);
        free(result->reason);
        rbc_text_clear(&result->inputs);
        rbc_report_free(result->conflict);
        rbc_report_free(result->sensitivity);
        free(result->statistics);
        rbc_result_free(result->given);
        free(result);
        result = next;
    }
}

rbc_outcome rbc_result_outcome(const rbc_result *result)
{
    return result->outcome;
}

const rbc_use *rbc_result_use_of(const rbc_result *result, int32_t component)
{
    for (int32_t low = 0, high = result->used; low < high;) {
        int32_t middle = low + (high - low) / 2;
        const rbc_use *use = &result->uses[middle];
        if (use->component == component)
            return use;
        if (use->component < component)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

int64_t rbc_result_count(const rbc_result *result, size_t component)
{
    const rbc_use *use =
        component < INT32_MAX ? rbc_result_use_of(result, (int32_t)component) : NULL;
    return use ? use->count : 0;
}

static int by_index(const void *key, const void *figure)
{
    return *(const int32_t *)key - ((const rbc_figure *)figure)->index;
}

int64_t rbc_result_change_of(const rbc_result *result, int32_t component)
{
    const rbc_figures *all = &result->changes;
    const rbc_figure *change =
        all->count > 0 ? bsearch(&component, all->items, all->count, sizeof *change, by_index)
                       : NULL;
    return change ? (int64_t)change->value.numerator : 0;
}

void rbc_value_set(rbc_value *value, rbc_number number)
{
    RBC_OWN_ENVIRONMENT;
    rbc_number_format(number, value->text);
    value->value = rbc_number_to_double(number);
}

static bool give(bool present, const rbc_number *number, rbc_value *out)
{
    if (present)
        rbc_value_set(out, *number);
    return present;
}

bool rbc_result_cost(const rbc_result *result, rbc_value *out)
{
    return give(result->has_cost, &result->cost, out);
}

bool rbc_result_bound(const rbc_result *result, rbc_value *out)
{
    return give(result->has_bound, &result->bound, out);
}

bool rbc_result_amount(const rbc_result *result, rbc_value *out)
{
    return result->amounts.count > 0 && give(true, &result->amounts.items[0].value, out);
}

bool rbc_result_saving(const rbc_result *result, rbc_value *out)
{
    return give(result->has_saving, &result->saving, out);
}

const rbc_result *rbc_result_given(const rbc_result *result)
{
    return result->given;
}

double rbc_result_seconds(const rbc_result *result)
{
    RBC_OWN_ENVIRONMENT;
    return (double)result->nanoseconds / 1e9;
}

int64_t rbc_result_steps(const rbc_result *result)
{
    return result->steps;
}

rbc_verdict rbc_result_verdict(const rbc_result *result)
{
    return result->verdict;
}

const char *rbc_result_reason(const rbc_result *result)
{
    return result->reason;
}

const rbc_report *rbc_result_conflict(const rbc_result *result)
{
    return result->conflict;
}

const char *rbc_result_fault(const rbc_result *result, size_t index)
{
    return index < result->fault_count ? result->faults[index] : NULL;
}

const rbc_result *rbc_result_next(const rbc_result *result)
{
    return result->next;
}

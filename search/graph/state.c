#include "search/graph/state.h"

#include "rbc/model/configuration.h"
#include "search/graph/state_index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Costs stay below this, so that adding an estimate of at most as much cannot overflow. */
#define LARGEST_COST (RBC_WIDE_MAX >> 1)

rbc_status rbc_state_create(const rbc_model *model, rbc_state **out, rbc_error *err)
{
    *out = NULL;
    rbc_state *state = calloc(1, sizeof *state);
    if (!state)
        return rbc_no_memory(err);
    state->model = model;
    state->counts = calloc(model->components + 1, sizeof *state->counts);
    state->remaining = calloc(model->resources + 1, sizeof *state->remaining);
    state->index = rbc_state_index_create(model);
    if (!state->counts || !state->remaining || !state->index) {
        rbc_state_destroy(state);
        return rbc_no_memory(err);
    }
    *out = state;
    return RBC_OK;
}

void rbc_state_destroy(rbc_state *state)
{
    if (!state)
        return;
    rbc_state_index_destroy(state->index);
    free(state->remaining);
    free(state->counts);
    free(state);
}

static bool is_below_min_order(const rbc_model *model, int32_t j, int64_t count)
{
    return model->rules && count > model->rules[j].owned &&
           count < rbc_smallest_order(&model->rules[j]);
}

/* A count is possible if owned units can make up what whole packs leave over. */
static int64_t possible_at_least(const rbc_model *model, int32_t j, int64_t count)
{
    if (is_below_min_order(model, j, count))
        return rbc_smallest_order(&model->rules[j]);
    int64_t loose = model->rules ? count % model->rules[j].pack : 0;
    return loose == 0 || loose <= model->rules[j].owned ? count
                                                        : count - loose + model->rules[j].pack;
}

static int64_t possible_at_most(const rbc_model *model, int32_t j, int64_t count)
{
    if (is_below_min_order(model, j, count))
        return model->rules[j].owned;
    int64_t loose = model->rules ? count % model->rules[j].pack : 0;
    return loose == 0 || loose <= model->rules[j].owned ? count
                                                        : count - loose + model->rules[j].owned;
}

typedef struct {
    rbc_wide cost, floor;
} charge;

/* Between breaks more units never cost less, so only the first count of each tier can undercut. */
static bool charge_for(const rbc_model *model, int32_t j, int64_t count, charge *out)
{
    if (rbc_component_cost(model, j, count, &out->cost) != RBC_FAULT_NONE)
        return false;
    out->floor = out->cost;
    for (int32_t k = 0; model->rules && k < model->rules[j].break_count; k++) {
        int64_t pack = model->rules[j].pack;
        int64_t more = (model->rules[j].breaks[k].from + pack - 1) / pack * pack;
        rbc_wide cost;
        if (more > count && more <= model->max[j] &&
            rbc_component_cost(model, j, more, &cost) == RBC_FAULT_NONE && cost < out->floor)
            out->floor = cost;
    }
    return true;
}

/* Adds `units` of a component to the entries before `end`. Returns the entry it got to. */
static int32_t shift_remaining(rbc_state *state, int32_t j, int64_t units, int32_t end)
{
    const rbc_model *model = state->model;
    int32_t e = model->start[j];
    for (; e < end; e++) {
        rbc_wide *remaining = &state->remaining[model->resource[e]];
        rbc_wide after = *remaining;
        if (!rbc_wide_add_product(&after, model->amount[e], -units))
            break;
        state->faults += (after > 0) - (*remaining > 0);
        *remaining = after;
    }
    return e;
}

/* `change` is 1 when the component comes into use, and -1 when it goes out of use. */
static void note_use(rbc_state *state, int32_t j, int change)
{
    state->kinds += change;
    if (!state->model->rules)
        return;
    const rbc_rules *rules = &state->model->rules[j];
    state->faults -= change * state->index->wanted[j];
    for (int32_t k = 0; k < rules->required_count; k++) {
        state->index->wanted[rules->required[k]] += change;
        state->faults += change * (state->counts[rules->required[k]] == 0);
    }
}

static bool set_count(rbc_state *state, int32_t j, int64_t count)
{
    const rbc_model *model = state->model;
    int64_t before = state->counts[j];
    charge old, new;
    if (!charge_for(model, j, before, &old) || !charge_for(model, j, count, &new) ||
        new.cost > LARGEST_COST - (state->cost - old.cost))
        return false;
    int32_t reached = shift_remaining(state, j, count - before, model->start[j + 1]);
    if (reached < model->start[j + 1]) {
        shift_remaining(state, j, before - count, reached);
        return false;
    }
    state->cost += new.cost - old.cost;
    state->floor += new.floor - old.floor;
    state->counts[j] = count;
    if (before == 0 || count == 0)
        note_use(state, j, before == 0 ? 1 : -1);
    return true;
}

bool rbc_state_may_use(const rbc_state *state, int32_t j)
{
    const rbc_model *model = state->model;
    for (int32_t k = 0; model->rules && k < model->rules[j].excluded_count; k++)
        if (state->counts[model->rules[j].excluded[k]] > 0)
            return false;
    return state->kinds < model->max_kinds;
}

static rbc_move raise_count(rbc_state *state, int32_t j, int64_t at_least)
{
    int64_t count = possible_at_least(state->model, j, at_least);
    if (count > state->model->max[j] || (state->counts[j] == 0 && !rbc_state_may_use(state, j)))
        return RBC_BLOCKED;
    return count <= RBC_MAX_COUNT && set_count(state, j, count) ? RBC_MOVED : RBC_TOO_BIG;
}

rbc_move rbc_state_reset(rbc_state *state, const rbc_wide *need)
{
    const rbc_model *model = state->model;
    memset(state->counts, 0, model->components * sizeof *state->counts);
    memset(state->index->wanted, 0, model->components * sizeof *state->index->wanted);
    state->cost = state->floor = state->kinds = state->faults = 0;
    for (int32_t i = 0; i < model->resources; i++) {
        state->remaining[i] = need[i];
        state->faults += need[i] > 0;
    }
    for (int32_t j = 0; j < model->components; j++) {
        if (model->max[j] < model->min[j])
            return RBC_BLOCKED;
        rbc_move move = model->min[j] > 0 ? raise_count(state, j, model->min[j]) : RBC_MOVED;
        if (move != RBC_MOVED)
            return move;
    }
    return RBC_MOVED;
}

rbc_move rbc_state_add(rbc_state *state, int32_t component)
{
    return raise_count(state, component, state->counts[component] + 1);
}

void rbc_state_remove(rbc_state *state, int32_t component)
{
    /* This cannot overflow: it goes back to sums that fitted. */
    set_count(state, component,
              possible_at_most(state->model, component, state->counts[component] - 1));
}

rbc_move rbc_state_add_lot(rbc_state *state, int32_t component, int64_t units)
{
    int64_t before = state->counts[component];
    int64_t most = possible_at_most(state->model, component, state->model->max[component]);
    if (most <= before)
        return RBC_BLOCKED;
    return raise_count(state, component, units < most - before ? before + units : most);
}

void rbc_state_restore(rbc_state *state, int32_t component, int64_t count)
{
    set_count(state, component, count);
}

rbc_wide rbc_state_bound(const rbc_state *state)
{
    double extra = 0;
    for (int32_t i = 0; state->faults > 0 && i < state->model->resources; i++) {
        if (state->remaining[i] <= 0)
            continue;
        const rbc_resource_index *resource = &state->index->resources[i];
        if (resource->providers.count == 0)
            return RBC_DEAD_END;
        double alone = rbc_wide_to_double(state->remaining[i]) * resource->least_rate;
        extra = alone > extra ? alone : extra;
    }
    return state->floor + (extra < 0x1p62 ? (int64_t)ceil(extra) : (rbc_wide)fmin(extra, 0x1p125));
}

static rbc_choices unmet_requirement(const rbc_state *state)
{
    rbc_choices requiring = state->index->requiring;
    for (int32_t r = 0; r < requiring.count; r++) {
        int32_t j = requiring.components[r];
        const rbc_rules *rules = &state->model->rules[j];
        for (int32_t k = 0; state->counts[j] > 0 && k < rules->required_count; k++)
            if (state->counts[rules->required[k]] == 0)
                return (rbc_choices){&rules->required[k], 1};
    }
    return (rbc_choices){NULL, 0};
}

rbc_choices rbc_state_choices(const rbc_state *state)
{
    if (rbc_state_complete(state))
        return state->floor < state->cost ? state->index->discounted : (rbc_choices){NULL, 0};
    rbc_choices fewest = unmet_requirement(state);
    for (int32_t i = 0; i < state->model->resources; i++) {
        rbc_choices providers = state->index->resources[i].providers;
        if (state->remaining[i] > 0 && (!fewest.components || providers.count < fewest.count))
            fewest = providers;
    }
    return fewest;
}

bool rbc_state_is_sated(const rbc_state *state, int32_t component)
{
    charge now;
    return rbc_state_complete(state) &&
           charge_for(state->model, component, state->counts[component], &now) &&
           now.floor == now.cost;
}

rbc_choices rbc_state_all_choices(const rbc_state *state)
{
    return state->index->all;
}

/* Seven bits a byte, so that the usual small numbers make short keys. */
static uint8_t *put_number(uint8_t *out, unsigned __int128 value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

/* Zeros are left out, so that a large catalogue does not make for long keys. */
static uint8_t *put_field(uint8_t *out, int64_t position, rbc_wide value)
{
    if (value == 0)
        return out;
    return put_number(put_number(out, 2 * position + (value < 0)), value < 0 ? ~value : value);
}

rbc_key rbc_state_key(rbc_state *state, bool whole)
{
    const rbc_model *model = state->model;
    const rbc_state_index *index = state->index;
    uint8_t *end = index->key;
    for (int32_t i = 0; !whole && i < model->resources; i++)
        if (state->remaining[i] > 0 || index->resources[i].consumed)
            end = put_field(end, i, state->remaining[i]);
    rbc_choices counted = whole ? index->all : index->keyed;
    for (int32_t k = 0; k < counted.count; k++) {
        int32_t j = counted.components[k];
        end = put_field(end, (int64_t)model->resources + j, state->counts[j] - model->min[j]);
    }
    return (rbc_key){index->key, (size_t)(end - index->key)};
}

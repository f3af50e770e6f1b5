/* Choosing among given loads is a configuration problem: each is a component that provides its
 * items. A load of a plain type bears that type's price and amounts. Any other consumes a place in
 * a unit of its type, which stays a component with all its bounds and rules. */
#include "search/packing/parts.h"

/* The columns are the types, the loads, and then any places among `max_kinds`. The rows are the
 * side model's, the kinds, those of the types that are not plain, and one that counts places. */
typedef struct {
    rbc_packer *packer;
    const rbc_loads *loads;
    rbc_editor w;
    int32_t *link; /* per type: its row, or 0 */
    int32_t rows, places;
} choice;

static bool open_model(choice *c)
{
    const rbc_packing_instance *in = &c->packer->instance;
    const rbc_model *side = &in->side;
    c->link = RBC_TAKE_ZEROS(&c->packer->arena, int32_t, side->components);
    if (!c->link)
        return false;
    c->places = side->max_kinds == RBC_UNLIMITED ? 0 : side->components;
    c->rows = side->resources + in->kinds;
    size_t entries =
        side->start[side->components] + 2 * (size_t)side->components + c->loads->portion_count;
    for (int32_t index = 0; index < c->loads->count; index++) {
        int32_t t = c->loads->of[index].type;
        entries += in->is_plain[t] ? side->start[t + 1] - side->start[t] : 1;
        if (!in->is_plain[t] && c->link[t] == 0)
            c->link[t] = c->rows++;
    }
    c->rows += c->places > 0;
    return entries < INT32_MAX &&
           rbc_editor_open(&c->w, &c->packer->arena,
                           (size_t)side->components + c->loads->count + c->places, c->rows,
                           entries);
}

static void write_load(choice *c, int32_t index)
{
    const rbc_packing_instance *in = &c->packer->instance;
    int32_t t = c->loads->of[index].type;
    rbc_write_column(&c->w, in->is_plain[t] ? in->side.price[t] : 0, 0, RBC_UNLIMITED);
    if (in->is_plain[t])
        rbc_write_entries_of(&c->w, &in->side, t);
    const rbc_portion *portions = rbc_portions_of(c->loads, index);
    for (int32_t e = 0; e < c->loads->of[index].length; e++)
        rbc_write_entry(&c->w, in->side.resources + portions[e].kind, portions[e].count);
    if (!in->is_plain[t])
        rbc_write_entry(&c->w, c->link[t], -1);
}

/* The model's own `max_kinds` would count the loads too, so each type requires a place instead. */
static bool write_rules(choice *c)
{
    const rbc_model *side = &c->packer->instance.side;
    rbc_arena *arena = &c->packer->arena;
    int32_t columns = c->w.model.components;
    rbc_rules *rules = RBC_TAKE(arena, rbc_rules, columns);
    for (int32_t j = 0; rules && j < columns; j++)
        rules[j] = side->rules && j < side->components ? side->rules[j] : (rbc_rules){.pack = 1};
    for (int32_t t = 0; rules && t < c->places; t++) {
        int32_t *required = RBC_TAKE(arena, int32_t, rules[t].required_count + 1);
        if (!required)
            return false;
        for (int32_t k = 0; k < rules[t].required_count; k++)
            required[k] = rules[t].required[k];
        required[rules[t].required_count++] = columns - c->places + t;
        rules[t].required = required;
    }
    c->w.model.rules = rules;
    return rules != NULL;
}

static bool write_model(choice *c)
{
    const rbc_packing_instance *in = &c->packer->instance;
    const rbc_model *side = &in->side;
    rbc_editor *w = &c->w;
    if (!open_model(c))
        return false;
    memcpy(w->need, in->need, sizeof *w->need * side->resources);
    for (int32_t k = 0; k < in->kinds; k++)
        w->need[side->resources + k] = in->wanted[k];
    for (int32_t t = 0; t < side->components; t++) {
        rbc_write_column(w, side->price[t], side->min[t], side->max[t]);
        rbc_write_entries_of(w, side, t);
        if (c->link[t] > 0)
            rbc_write_entry(w, c->link[t], 1);
    }
    for (int32_t index = 0; index < c->loads->count; index++)
        write_load(c, index);
    for (int32_t t = 0; t < c->places; t++) {
        rbc_write_column(w, 0, 0, 1);
        rbc_write_entry(w, c->rows - 1, -1);
        w->need[c->rows - 1] = -side->max_kinds;
    }
    return (!side->rules && c->places == 0) || write_rules(c);
}

static void offer_choice(const choice *c)
{
    const rbc_packing_instance *in = &c->packer->instance;
    int64_t *fleet = c->w.counts;
    rbc_loads plan = {0};
    for (int32_t index = 0; index < c->loads->count; index++) {
        int32_t t = c->loads->of[index].type;
        int64_t units = c->w.counts[in->side.components + index];
        if (units == 0)
            continue;
        fleet[t] += in->is_plain[t] ? units : 0;
        rbc_loads_copy(&plan, c->loads, index, units);
    }
    rbc_packer_offer(c->packer, &plan, fleet);
    rbc_loads_clear(&plan);
}

/* The best plan as a count per column, for the search's own neighbourhoods. `place` has the index
 * of each of its loads. */
static const int64_t *write_start(const choice *c, const int32_t *place)
{
    const rbc_packer *packer = c->packer;
    const rbc_packing_instance *in = &packer->instance;
    int32_t columns = c->w.model.components;
    int64_t *start = RBC_TAKE_ZEROS(&c->packer->arena, int64_t, columns);
    if (!start)
        return NULL;
    memcpy(start, packer->counts, sizeof *start * in->side.components);
    for (int32_t t = 0; t < c->places; t++)
        start[columns - c->places + t] = start[t] > 0;
    for (int32_t index = 0; index < packer->plan.count; index++) {
        const rbc_load *load = &packer->plan.of[index];
        start[in->side.components + place[index]] = load->units;
        start[load->type] -= in->is_plain[load->type] ? load->units : 0;
    }
    return start;
}

rbc_wide rbc_choose_among(rbc_packer *packer, rbc_loads *loads, int64_t effort)
{
    rbc_arena_mark mark = packer->arena.at;
    choice c = {packer, .loads = loads};
    rbc_wide excluded = -1;
    int32_t *place = RBC_TAKE(&packer->arena, int32_t, packer->plan.count);
    for (int32_t index = 0; place && index < packer->plan.count; index++)
        place[index] = rbc_loads_copy(loads, &packer->plan, index, 0);
    packer->arena.failed |= loads->failed;
    if (!rbc_packer_halted(packer) && write_model(&c)) {
        rbc_subtask subtask = {.budget = packer->wanted, .effort = effort, .is_master = true};
        if (packer->found) {
            subtask.budget = packer->cost;
            subtask.start = write_start(&c, place);
        }
        rbc_answer answer = rbc_packer_search(packer, &c.w, subtask);
        excluded = rbc_excluded_by(&answer, subtask.budget);
        if (rbc_outcome_has_counts(answer.outcome) &&
            (!packer->found || answer.cost < packer->cost))
            offer_choice(&c);
    }
    rbc_arena_release(&packer->arena, mark);
    return excluded;
}

#include "rbc/io/table/sign_notes.h"

#include "rbc/model/catalog_store.h"

#include <stdlib.h>

enum { MOST_NOTES = 5 };

rbc_status rbc_sign_notes_init(rbc_sign_notes *signs, const rbc_catalog *catalog, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    *signs = (rbc_sign_notes){0};
    if (catalog->origin || catalog->store->needs)
        return RBC_OK; /* the reader chose the signs of an MPS or LP file */
    signs->idle = calloc(model->resources + 1, sizeof *signs->idle);
    signs->is_noted = calloc(model->resources + 1, sizeof *signs->is_noted);
    if (!signs->idle || !signs->is_noted)
        return rbc_no_memory(err);
    signs->watched = model->resources;
    for (int32_t i = 0; i < model->resources; i++)
        signs->idle[i] = RBC_EXACTLY;
    for (int32_t e = 0; e < model->start[model->components]; e++)
        signs->idle[model->resource[e]] &= model->amount[e] > 0 ? RBC_AT_LEAST : RBC_AT_MOST;
    return RBC_OK;
}

void rbc_sign_notes_clear(rbc_sign_notes *signs)
{
    free(signs->idle);
    free(signs->is_noted);
    *signs = (rbc_sign_notes){0};
}

static void explain(const rbc_demand *demand, int32_t i, rbc_side side, rbc_error *why)
{
    const char *name = demand->catalog->resource_names[i];
    char text[RBC_NUMBER_TEXT];
    if (side == RBC_AT_LEAST)
        rbc_error_set(why,
                      "nothing consumes '%.100s', so a supply of it changes nothing; for an upper "
                      "limit, write '%.100s<=%s'",
                      name, name, rbc_number_format(rbc_number_negate(demand->amounts[i]), text));
    else
        rbc_error_set(
            why,
            "nothing provides '%.100s', so its upper limit changes nothing; to cap what is "
            "consumed, write '%.100s=-%s'",
            name, name, rbc_number_format(demand->at_most[i], text));
}

bool rbc_sign_is_slip(const rbc_sign_notes *signs, const rbc_demand *demand, int32_t resource,
                      rbc_side side, rbc_error *why)
{
    if (!signs->idle || signs->idle[resource] != side)
        return false;
    bool has_supply = demand->amounts[resource].numerator < 0;
    bool has_limit = rbc_demand_limits(demand, resource) && demand->at_most[resource].numerator > 0;
    bool is_slip = side == RBC_AT_LEAST ? has_supply && !has_limit : has_limit && !has_supply;
    if (is_slip)
        explain(demand, resource, side, why);
    return is_slip;
}

bool rbc_has_real_supply(const rbc_sign_notes *signs, const rbc_demand *demand)
{
    for (int32_t i = 0; signs->idle && i < demand->catalog->model.resources; i++)
        if (demand->amounts[i].numerator < 0 && !(signs->idle[i] & RBC_AT_LEAST))
            return true;
    return false;
}

static void note_once(rbc_sign_notes *signs, const rbc_demand *demand, int32_t i, rbc_side side,
                      const rbc_notes *notes)
{
    if (signs->is_noted[i])
        return;
    rbc_error why;
    explain(demand, i, side, &why);
    rbc_note(notes, "%s", why.message);
    signs->is_noted[i] = true;
    if (++signs->written == MOST_NOTES)
        signs->watched = 0;
}

void rbc_sign_notes_check(rbc_sign_notes *signs, const rbc_demand *demand, const rbc_notes *notes)
{
    for (int32_t i = 0; i < signs->watched; i++)
        if (demand->amounts[i].numerator < 0 && signs->idle[i] & RBC_AT_LEAST)
            note_once(signs, demand, i, RBC_AT_LEAST, notes);
    for (int32_t i = 0; demand->limit_count > 0 && i < signs->watched; i++)
        if (signs->idle[i] == RBC_AT_MOST && demand->at_most[i].numerator > 0)
            note_once(signs, demand, i, RBC_AT_MOST, notes);
}

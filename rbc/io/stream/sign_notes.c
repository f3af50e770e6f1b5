#include "rbc/io/stream/sign_notes.h"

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
    if (!signs->idle)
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
    *signs = (rbc_sign_notes){0};
}

static void note_once(rbc_sign_notes *signs, const rbc_demand *demand, int32_t i,
                      const rbc_notes *notes)
{
    const char *name = demand->catalog->resource_names[i];
    char text[RBC_NUMBER_TEXT];
    if (signs->idle[i] & RBC_AT_LEAST)
        rbc_note(notes,
                 "nothing consumes '%.100s', so a supply of it changes nothing; for an upper "
                 "limit, write '%.100s<=%s'",
                 name, name, rbc_number_format(rbc_number_negate(demand->amounts[i]), text));
    else
        rbc_note(notes,
                 "nothing provides '%.100s', so its upper limit changes nothing; to cap what is "
                 "consumed, write '%.100s=-%s'",
                 name, name, rbc_number_format(demand->at_most[i], text));
    signs->idle[i] = RBC_NO_SIDE;
    if (++signs->written == MOST_NOTES)
        signs->watched = 0;
}

void rbc_sign_notes_check(rbc_sign_notes *signs, const rbc_demand *demand, const rbc_notes *notes)
{
    for (int32_t i = 0; i < signs->watched; i++)
        if (demand->amounts[i].numerator < 0 && signs->idle[i] & RBC_AT_LEAST)
            note_once(signs, demand, i, notes);
    for (int32_t i = 0; demand->limit_count > 0 && i < signs->watched; i++)
        if (signs->idle[i] == RBC_AT_MOST && demand->at_most[i].numerator > 0)
            note_once(signs, demand, i, notes);
}

#include "rbc/io/stream/needs.h"

#include "rbc/io/table/asked.h"
#include "rbc/io/table/heading.h"
#include "rbc/model/catalog_items.h"

#include <stdlib.h>

typedef struct rbc_need {
    rbc_asked asked;
    bool has_sign; /* other than a plain `=` */
    rbc_number amount;
} need;

void rbc_needs_clear(rbc_needs *needs)
{
    free(needs->at);
    *needs = (rbc_needs){0};
}

/* `heading` is the text up to and with its last `=`, and may be changed. */
static rbc_status parse(const rbc_catalog *catalog, const rbc_read_options *options,
                        rbc_stem_index *stems, char *heading, const char *amount, need *out,
                        rbc_error *err)
{
    size_t length = strlen(heading), before_sign = length;
    rbc_side sign = rbc_side_of_sign(heading, &before_sign);
    heading[length - 1] = '\0';
    out->has_sign = sign != RBC_NO_SIDE && rbc_catalog_find_resource(catalog, heading) < 0;
    heading = rbc_trim_spaces(heading, heading + (out->has_sign ? before_sign : length - 1));
    rbc_asked asked;
    RBC_TRY(rbc_asked_find(catalog, stems, heading, &asked, err));
    if (asked.resource < 0)
        return rbc_refuse_unknown(catalog, heading, err);
    asked.side = out->has_sign ? sign : RBC_AT_LEAST;
    out->asked = asked;
    if (!out->has_sign)
        RBC_TRY(rbc_refuse_plain_row(catalog, asked.resource, err));
    return rbc_asked_read(catalog, &asked, amount + strspn(amount, " "), options->decimal,
                          options->kilobyte, &out->amount, err);
}

static rbc_status read_need(const rbc_catalog *catalog, const rbc_read_options *options,
                            rbc_stem_index *stems, const char *text, need *out, rbc_error *err)
{
    const char *equals = strrchr(text, '=');
    if (catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "this model's variables were shifted, so edit its file to change a row");
    if (!equals && strpbrk(text, "<>"))
        return rbc_fail(err, RBC_ERR_INPUT, "'%s': a limit is written with <= or >=", text);
    if (!equals || equals == text)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not of the form NAME=VALUE", text);
    char *heading = strndup(text, equals + 1 - text);
    rbc_status status = heading ? parse(catalog, options, stems, heading, equals + 1, out, err)
                                : rbc_no_memory(err);
    free(heading);
    return status;
}

rbc_status rbc_needs_read(rbc_needs *needs, const rbc_catalog *catalog,
                          const rbc_read_options *options, rbc_error *err)
{
    *needs = (rbc_needs){.at = calloc(options->needs.count + 1, sizeof(need))};
    if (!needs->at)
        return rbc_no_memory(err);
    RBC_LOCAL(rbc_stem_index_clear) rbc_stem_index stems = {0};
    for (; needs->count < options->needs.count; needs->count++) {
        need *n = &needs->at[needs->count];
        rbc_error cause;
        rbc_status status =
            read_need(catalog, options, &stems, options->needs.items[needs->count], n, &cause);
        if (status != RBC_OK)
            return rbc_fail(err, status, "--need: %s", cause.message);
        needs->names_items |= rbc_is_item(catalog, n->asked.resource);
    }
    return RBC_OK;
}

rbc_status rbc_needs_apply(const rbc_needs *needs, const rbc_sign_notes *signs, rbc_demand *demand,
                           rbc_error *err)
{
    for (int k = 0; k < needs->count; k++) {
        const need *n = &needs->at[k];
        RBC_TRY(rbc_asked_state(&n->asked, &n->amount, demand, err));
    }
    for (int k = 0; k < needs->count; k++) {
        const need *n = &needs->at[k];
        rbc_error cause;
        bool is_explicit = n->asked.is_ratio || (n->has_sign && n->asked.side != RBC_AT_MOST);
        if (!is_explicit &&
            rbc_sign_is_slip(signs, demand, n->asked.resource, n->asked.side, &cause))
            return rbc_fail(err, RBC_ERR_INPUT, "--need: %s", cause.message);
    }
    return RBC_OK;
}

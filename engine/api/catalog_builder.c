/* The builder's public face, which takes numbers as text. */
#include "engine/rbc.h"

#include "rbc/base/array.h"
#include "rbc/base/environment.h"
#include "rbc/model/draft.h"

rbc_status rbc_builder_new(rbc_builder **out, rbc_error *err)
{
    return rbc_builder_create(out, err);
}

void rbc_builder_free(rbc_builder *builder)
{
    rbc_builder_destroy(builder);
}

static rbc_status check_open(const rbc_builder *builder, rbc_error *err)
{
    return builder->is_finished ? rbc_fail(err, RBC_ERR_INPUT, "the builder has been used up")
                                : RBC_OK;
}

static rbc_status check_begun(const rbc_builder *builder, rbc_error *err)
{
    RBC_TRY(check_open(builder, err));
    if (rbc_builder_last(builder) < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "add a component before describing it");
    return RBC_OK;
}

static const char *last_name(const rbc_builder *builder)
{
    return builder->catalog->store->components.names[rbc_builder_last(builder)];
}

static rbc_status parse(const char *component, const char *what, const char *text,
                        rbc_number *number, rbc_error *err)
{
    rbc_error cause;
    rbc_status status = rbc_number_parse(text, number, &cause);
    return status == RBC_OK
               ? RBC_OK
               : rbc_fail(err, status, "%.100s of '%.100s': %s", what, component, cause.message);
}

rbc_status rbc_builder_add(rbc_builder *builder, const char *name, const char *price,
                           rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_terms terms = rbc_terms_at(rbc_number_whole(0));
    RBC_TRY(check_open(builder, err));
    RBC_TRY(parse(name, "price", price, &terms.price, err));
    return rbc_builder_component(builder, name, &terms, err);
}

rbc_status rbc_builder_add_amount(rbc_builder *builder, const char *resource, const char *amount,
                                  rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_number number;
    int32_t index;
    RBC_TRY(check_begun(builder, err));
    RBC_TRY(parse(last_name(builder), resource, amount, &number, err));
    RBC_TRY(rbc_builder_resource(builder, resource, &index, err));
    return rbc_builder_amount(builder, index, number, err);
}

rbc_status rbc_builder_add_break(rbc_builder *builder, int64_t from, const char *price,
                                 rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_number number;
    RBC_TRY(check_begun(builder, err));
    RBC_TRY(parse(last_name(builder), "price break", price, &number, err));
    return rbc_builder_break(builder, from, number, err);
}

rbc_status rbc_builder_add_text(rbc_builder *builder, const char *heading, const char *text,
                                rbc_error *err)
{
    RBC_TRY(check_begun(builder, err));
    if (!*heading)
        return rbc_fail(err, RBC_ERR_INPUT, "a text column has no heading");
    rbc_text_columns *columns = &builder->catalog->store->text;
    int32_t column, component = rbc_builder_last(builder);
    rbc_status status = rbc_names_intern(&columns->headings, heading, &column, err);
    if (status != RBC_OK || !*text)
        return status;
    if (*rbc_text_columns_cell(columns, component, column))
        return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' has two texts under '%.100s'",
                        last_name(builder), heading);
    return rbc_text_columns_set(columns, component, column, text, err);
}

static rbc_status parse_term(const char *term, const char *value, rbc_terms *terms,
                             rbc_extent *extent, rbc_share *share, rbc_error *err)
{
    static const char *const names[] = {"price",     "setup", "min",       "max",      "pack",
                                        "min_order", "own",   "divisible", "requires", "excludes"};
    rbc_number pack;
    if (strcmp(term, "price") == 0 || strcmp(term, "setup") == 0)
        return rbc_number_parse(value, *term == 'p' ? &terms->price : &terms->setup, err);
    if (strcmp(term, "min") == 0)
        return rbc_parse_bound(value, &extent->min, &share->min, err);
    if (strcmp(term, "max") == 0)
        return rbc_parse_bound(value, &extent->max, &share->max, err);
    if (strcmp(term, "min_order") == 0 || strcmp(term, "own") == 0)
        return rbc_parse_bound(value, *term == 'o' ? &extent->owned : &extent->min_order, NULL,
                               err);
    if (strcmp(term, "pack") == 0) {
        RBC_TRY(rbc_number_parse(value, &pack, err));
        return rbc_number_to_count(pack, &terms->pack, err);
    }
    if (strcmp(term, "divisible") == 0) {
        extent->is_divisible = strcmp(value, "true") == 0;
        if (extent->is_divisible || strcmp(value, "false") == 0)
            return RBC_OK;
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is neither true nor false", value);
    }
    rbc_error_unknown(err, "term", term, names, RBC_COUNT(names));
    return RBC_ERR_INPUT;
}

static rbc_status set_term(rbc_builder *builder, const char *term, const char *value,
                           rbc_error *err)
{
    int32_t j = rbc_builder_last(builder);
    rbc_terms terms = builder->drafts[j].terms;
    rbc_extent extent = rbc_builder_extent_of(builder, j);
    rbc_share share = rbc_builder_share_of(builder, j);
    rbc_error cause;
    rbc_status status = parse_term(term, value, &terms, &extent, &share, &cause);
    if (status != RBC_OK)
        return rbc_fail(err, status, "%.100s of '%.100s': %s", term, last_name(builder),
                        cause.message);
    RBC_TRY(rbc_extent_check(&extent, terms.pack, last_name(builder), err));
    RBC_TRY(rbc_builder_revise(builder, &terms, err));
    return rbc_builder_extent(builder, &extent, share, err);
}

rbc_status rbc_builder_set(rbc_builder *builder, const char *term, const char *value,
                           rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    RBC_TRY(check_begun(builder, err));
    if (strcmp(term, "requires") == 0)
        return rbc_builder_link(builder, RBC_LINK_REQUIRES, value, err);
    if (strcmp(term, "excludes") == 0)
        return rbc_builder_link(builder, RBC_LINK_EXCLUDES, value, err);
    return set_term(builder, term, value, err);
}

rbc_status rbc_catalog_build(rbc_builder *builder, rbc_catalog **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    RBC_TRY(check_open(builder, err));
    return rbc_builder_finish(builder, out, NULL, err);
}

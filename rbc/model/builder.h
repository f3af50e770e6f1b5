/* Makes a catalogue from names and exact numbers. Messages give no place: the caller adds it. */
#ifndef RBC_MODEL_BUILDER_H
#define RBC_MODEL_BUILDER_H

#include "rbc/io/source.h"
#include "rbc/model/extent.h"

enum {
    RBC_MAX_COMPONENTS = 1000000,
    RBC_MAX_RESOURCES = 100000,
    RBC_MAX_ENTRIES = 50000000 /* amounts that are not zero; likewise links, and breaks */
};

typedef struct rbc_builder rbc_builder;

/* What a component has besides its amounts, links and breaks. Start from rbc_terms_at(). */
typedef struct {
    rbc_number price, setup;
    int64_t min, max, pack, min_order, owned;
    int64_t offset; /* see rbc_origin */
    bool mirrored;
    rbc_part part;
} rbc_terms;

static inline rbc_terms rbc_terms_at(rbc_number price)
{
    return (rbc_terms){.price = price, .setup = {0, 1}, .max = RBC_UNLIMITED, .pack = 1};
}

typedef enum { RBC_LINK_REQUIRES, RBC_LINK_EXCLUDES } rbc_link;

rbc_status rbc_builder_create(rbc_builder **out, rbc_error *err);
void rbc_builder_destroy(rbc_builder *builder); /* accepts NULL */

/* Finds the resource, or adds it. They are numbered from 0 as they first appear. */
rbc_status rbc_builder_resource(rbc_builder *builder, const char *name, int32_t *index,
                                rbc_error *err);

/* Says in which unit a resource is. */
rbc_status rbc_builder_unit(rbc_builder *builder, int32_t resource, rbc_stated_unit measure,
                            rbc_error *err);

/* For a caller that numbered the amounts so far by a list of its own: `resources` has the resource
 * of each such number. */
void rbc_builder_renumber(rbc_builder *builder, const int32_t *resources);

/* The component of that very name, or -1. */
int32_t rbc_builder_find(const rbc_builder *builder, const char *name);

/* Adds a component. The calls after it describe the one added last. */
rbc_status rbc_builder_component(rbc_builder *builder, const char *name, const rbc_terms *terms,
                                 rbc_error *err);
rbc_status rbc_builder_revise(rbc_builder *builder, const rbc_terms *terms, rbc_error *err);
/* Replaces its min, max, min_order and owned. Finishing refuses fractions of a whole component. */
rbc_status rbc_builder_extent(rbc_builder *builder, const rbc_extent *extent, rbc_share share,
                              rbc_error *err);
/* Negative if consumed. Amounts of one resource add up. */
rbc_status rbc_builder_amount(rbc_builder *builder, int32_t resource, rbc_number amount,
                              rbc_error *err);
/* `other` may be added later. */
rbc_status rbc_builder_link(rbc_builder *builder, rbc_link link, const char *other, rbc_error *err);
rbc_status rbc_builder_break(rbc_builder *builder, int64_t from, rbc_number price, rbc_error *err);

/* An amount of any component, from another row than its own. Finishing refuses one that was stated
 * before with the same sign, unless it only repeats the component's own row. */
rbc_status rbc_builder_late_amount(rbc_builder *builder, int32_t component, int32_t resource,
                                   rbc_number amount, rbc_error *err);

/* Says that the user left out a component of this name. One that requires it is then never used,
 * and to exclude it means nothing. */
rbc_status rbc_builder_leave_out(rbc_builder *builder, const char *name, rbc_error *err);

/* Of any component, so far. */
rbc_extent rbc_builder_extent_of(const rbc_builder *builder, int32_t component);
rbc_share rbc_builder_share_of(const rbc_builder *builder, int32_t component);

/* Finishing makes the components that these patterns mean divisible. It borrows them till then. */
void rbc_builder_divide(rbc_builder *builder, rbc_strings patterns);

/* Sets the rest of rbc_origin. */
void rbc_builder_objective(rbc_builder *builder, rbc_number constant, bool maximizing);

/* Gives the catalogue an origin in any case, so that it takes no other demands or what-ifs. */
void rbc_builder_keep_origin(rbc_builder *builder);

/* Scales everything to whole numbers. Afterwards the builder can only be destroyed. On failure,
 * `*culprit` is the component at fault or -1; `culprit` may be NULL. */
rbc_status rbc_builder_finish(rbc_builder *builder, rbc_catalog **out, int32_t *culprit,
                              rbc_error *err);

#endif

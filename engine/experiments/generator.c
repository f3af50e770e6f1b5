#include "engine/experiments/generator.h"

#include "rbc/base/random.h"
#include "rbc/model/builder.h"
#include "search/graph/deepening.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NEED = 5,
    PAPER_DEMANDS = 3125, /* MOST_NEED to the power of RBC_PAPER_SIZE */
    MOST_PLANTED = 40     /* units */
};

typedef enum { UNTESTED, AFFORDABLE, TOO_DEAR } verdict;

struct rbc_generator {
    rbc_random random;
    rbc_catalog *catalog;
    rbc_demand *demand;
    int64_t drawn;
    rbc_wide *need;
    rbc_state *state; /* NULL beyond the paper's size */
    uint8_t verdicts[PAPER_DEMANDS];
};

static rbc_status draw_component(rbc_random *random, rbc_builder *builder, int32_t number,
                                 int32_t resources, rbc_error *err)
{
    char name[16];
    snprintf(name, sizeof name, "c%d", number);
    rbc_terms terms = rbc_terms_at(rbc_number_whole(rbc_random_between(random, 1, 3)));
    rbc_status status = rbc_builder_component(builder, name, &terms, err);
    for (int32_t i = 0; i < resources && status == RBC_OK; i++) {
        int64_t amount = rbc_random_between(random, -1, 3);
        if (amount != 0)
            status = rbc_builder_amount(builder, i, rbc_number_whole(amount), err);
    }
    return status;
}

static void drop_catalog(rbc_generator *generator)
{
    rbc_state_destroy(generator->state);
    rbc_demand_destroy(generator->demand);
    rbc_catalog_destroy(generator->catalog);
    generator->state = NULL;
    generator->demand = NULL;
    generator->catalog = NULL;
    memset(generator->verdicts, UNTESTED, sizeof generator->verdicts);
}

static rbc_status draw_catalog(rbc_generator *generator, int32_t resources, int32_t components,
                               rbc_error *err)
{
    drop_catalog(generator);
    rbc_builder *builder = NULL;
    rbc_status status = rbc_builder_create(&builder, err);
    for (int32_t i = 0, index; i < resources && status == RBC_OK; i++) {
        char name[16];
        snprintf(name, sizeof name, "r%d", i + 1);
        status = rbc_builder_resource(builder, name, &index, err);
    }
    for (int32_t j = 0; j < components && status == RBC_OK; j++)
        status = draw_component(&generator->random, builder, j + 1, resources, err);
    if (status == RBC_OK)
        status = rbc_builder_finish(builder, &generator->catalog, NULL, err);
    rbc_builder_destroy(builder);
    if (status == RBC_OK)
        status = rbc_demand_create(generator->catalog, &generator->demand, err);
    if (status == RBC_OK && resources <= RBC_PAPER_SIZE && components <= RBC_PAPER_SIZE)
        status = rbc_state_create(&generator->catalog->model, &generator->state, err);
    return status;
}

static rbc_status test_demand(rbc_generator *generator, uint8_t *result, rbc_error *err)
{
    rbc_task task = {.need = generator->need,
                     .gap = 1,
                     .max_steps = RBC_UNLIMITED,
                     .limits.deadline = RBC_NEVER};
    rbc_number_units_down(rbc_number_whole(RBC_PAPER_COST), generator->catalog->price_unit,
                          &task.budget);
    int64_t counts[RBC_PAPER_SIZE];
    rbc_answer answer = {.outcome = RBC_UNKNOWN, .counts = counts};
    rbc_status status = rbc_demand_scale(generator->demand, generator->need, err);
    if (status == RBC_OK)
        status = rbc_deepening_solve(generator->state, &task, &answer, err);
    *result =
        answer.outcome == RBC_OPTIMAL || answer.outcome == RBC_FEASIBLE ? AFFORDABLE : TOO_DEAR;
    return status;
}

static rbc_status draw_demand(rbc_generator *generator, bool *affordable, rbc_error *err)
{
    int64_t code = 0;
    for (int32_t i = 0; i < generator->catalog->model.resources; i++) {
        int64_t amount = rbc_random_between(&generator->random, 1, MOST_NEED);
        generator->demand->amounts[i] = rbc_number_whole(amount);
        code = code * MOST_NEED + amount - 1;
    }
    uint8_t *known = &generator->verdicts[code];
    rbc_status status = *known == UNTESTED ? test_demand(generator, known, err) : RBC_OK;
    *affordable = *known == AFFORDABLE;
    return status;
}

/* Adds components at random until everything is provided, and asks for half or more of that. */
static void plant_demand(rbc_generator *generator)
{
    const rbc_catalog *catalog = generator->catalog;
    const rbc_model *model = &catalog->model;
    rbc_wide *net = memset(generator->need, 0, model->resources * sizeof *net);
    int64_t least = rbc_random_between(&generator->random, 3, 12);
    int32_t lacking = model->resources;
    for (int units = 0; units < least || (lacking > 0 && units < MOST_PLANTED); units++) {
        int64_t j = rbc_random_between(&generator->random, 0, model->components - 1);
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            rbc_wide *amount = &net[model->resource[e]];
            lacking += (*amount + model->amount[e] <= 0) - (*amount <= 0);
            *amount += model->amount[e];
        }
    }
    for (int32_t i = 0; i < model->resources; i++) {
        int64_t amount = (int64_t)(net[i] * catalog->resource_units[i].numerator);
        if (amount > 0)
            amount = rbc_random_between(&generator->random, (amount + 1) / 2, amount);
        generator->demand->amounts[i] = rbc_number_whole(amount);
    }
}

rbc_status rbc_generator_create(int32_t resources, int32_t components, uint64_t seed,
                                rbc_generator **out, rbc_error *err)
{
    *out = NULL;
    if ((int64_t)resources * components > RBC_MAX_ENTRIES)
        return rbc_fail(err, RBC_ERR_RANGE, "resources times components must be at most %d",
                        RBC_MAX_ENTRIES);
    rbc_generator *generator = calloc(1, sizeof *generator);
    if (!generator)
        return rbc_no_memory(err);
    generator->random.state = seed;
    generator->need = calloc(resources, sizeof *generator->need);
    rbc_status status = generator->need ? RBC_OK : rbc_no_memory(err);
    /* One affordable demand shows that drawing more will end. */
    for (bool affordable = false; status == RBC_OK && !affordable;) {
        status = draw_catalog(generator, resources, components, err);
        affordable = !generator->state;
        if (status == RBC_OK && !affordable)
            status = draw_demand(generator, &affordable, err);
    }
    if (status == RBC_OK)
        *out = generator;
    else
        rbc_generator_destroy(generator);
    return status;
}

void rbc_generator_destroy(rbc_generator *generator)
{
    if (!generator)
        return;
    drop_catalog(generator);
    free(generator->need);
    free(generator);
}

const rbc_catalog *rbc_generator_catalog(const rbc_generator *generator)
{
    return generator->catalog;
}

rbc_status rbc_generator_next(rbc_generator *generator, const rbc_demand **demand, rbc_error *err)
{
    char name[24];
    snprintf(name, sizeof name, "d%" PRId64, ++generator->drawn);
    *demand = generator->demand;
    rbc_status status = rbc_demand_rename(generator->demand, name, err);
    if (!generator->state)
        plant_demand(generator);
    for (bool affordable = !generator->state; status == RBC_OK && !affordable;)
        status = draw_demand(generator, &affordable, err);
    return status;
}

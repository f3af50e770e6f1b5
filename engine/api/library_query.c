/* What a library says of one demand: its nearest cases, and the ranking that they give. */
#include "engine/api/solver.h"
#include "engine/report/report.h"
#include "engine/solve/features.h"
#include "rbc/base/environment.h"

#include <math.h>

static void add_row(rbc_report *report, int neighbour, const char *field, const char *name,
                    double value)
{
    rbc_report_add_integer(report, neighbour);
    rbc_report_add_text(report, field);
    rbc_report_add_text(report, name);
    rbc_report_add_real(report, value);
}

static void add_case(rbc_report *report, int neighbour, const rbc_casebase *base,
                     const rbc_record *record)
{
    for (int32_t k = 0; k < record->quantity_count; k++)
        add_row(report, neighbour, "remaining",
                base->resources.names[record->quantities[k].resource],
                record->quantities[k].amount);
    /* Marks are stored best first, and the bad ones last. */
    for (int32_t k = 0; k < record->entry_count && record->marks[k].value != RBC_PLACE_BAD; k++)
        add_row(report, neighbour, "ranking", base->components.names[record->marks[k].component],
                NAN);
    if (record->rest_count > 0)
        add_row(report, neighbour, "cost", NULL, record->cost);
    for (int32_t k = 0; k < record->rest_count; k++)
        add_row(report, neighbour, "counts", base->components.names[record->rest[k].component],
                (double)record->rest[k].value);
}

static void add_neighbours(rbc_report *report, const rbc_library_link *link)
{
    const rbc_library_view *view = &link->views[RBC_WITH_CASES];
    rbc_voters voters = rbc_predictor_voters(view->predictor);
    rbc_library *library = link->library;
    pthread_mutex_lock(&library->lock);
    for (int v = 0; v < voters.count; v++) {
        add_row(report, v + 1, "distance", NULL,
                sqrt((double)voters.neighbours[v].squared_distance));
        add_row(report, v + 1, "weight", NULL, rbc_voter_weight(&voters, v));
        uint64_t key = view->snapshot->index->cases[voters.neighbours[v].index].key;
        const rbc_record *record = rbc_casebase_find(&library->base, RBC_CASES, key);
        if (record)
            add_case(report, v + 1, &library->base, record);
    }
    pthread_mutex_unlock(&library->lock);
}

static rbc_status predict(rbc_solver *solver, const rbc_demand *demand, int32_t *order,
                          rbc_report *report, rbc_error *err)
{
    rbc_advice advice;
    rbc_vote vote = rbc_vote_for(solver->settings.retrieval, RBC_ORDER_CASES);
    RBC_LOCAL_ARENA(arena);
    rbc_wide *need = RBC_TAKE(&arena, rbc_wide, solver->catalog->model.resources);
    rbc_status status = need ? rbc_demand_scale(demand, need, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = rbc_library_link_advise(&solver->link, vote, NULL, &advice, err);
    if (status == RBC_OK && !advice.order)
        rbc_note(&solver->settings.notes, "the library has no cases");
    if (status != RBC_OK || !advice.order)
        return status;
    int32_t ranked = advice.order(advice.context, need, order);
    const double *units = advice.forecast(advice.context).units;
    for (int32_t k = 0; k < ranked; k++)
        add_row(report, 0, "ranking", solver->catalog->component_names[order[k]],
                units[order[k]] > 0 ? units[order[k]] : NAN);
    add_neighbours(report, &solver->link);
    return RBC_OK;
}

rbc_status rbc_library_query(rbc_solver *solver, const rbc_demand *demand, rbc_report **out,
                             rbc_error *err)
{
    static const rbc_report_heading columns[] = {{"neighbour", .type = RBC_REPORT_INTEGER},
                                                 {"field", .type = RBC_REPORT_TEXT},
                                                 {"name", .type = RBC_REPORT_TEXT},
                                                 {"value", .type = RBC_REPORT_REAL}};
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    if (!solver->link.library)
        return rbc_fail(err, RBC_ERR_INPUT, "the solver has no library");
    if (demand->catalog != solver->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
    unsigned features = rbc_features_of(solver->catalog, NULL, RBC_ORDER_CASES) | RBC_WITH_QUERY;
    rbc_status status = rbc_features_check(RBC_METHOD_CBLR, features, err);
    if (status != RBC_OK)
        return status;
    rbc_report report = RBC_REPORT_OF(columns);
    int32_t *order = calloc(solver->catalog->model.components + 1, sizeof *order);
    status = order ? predict(solver, demand, order, &report, err) : rbc_no_memory(err);
    free(order);
    return status == RBC_OK ? rbc_report_finish(&report, out, err) : status;
}

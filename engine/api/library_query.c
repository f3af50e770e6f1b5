/* What a library says of one demand: its nearest cases, and the ranking that they give. */
#include "engine/api/solver.h"
#include "engine/library/query_print.h"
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
    const rbc_record_entry *marks = record->marks;
    for (int32_t k = 0, position = 1; k < record->entry_count && marks[k].value != RBC_PLACE_BAD;
         k++) {
        if (k > 0 && marks[k].value != marks[k - 1].value)
            position = k + 1;
        add_row(report, neighbour, "ranking", base->components.names[marks[k].component], position);
    }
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

static rbc_status predict(rbc_solver *solver, const rbc_demand *demand, rbc_report *report,
                          rbc_error *err)
{
    rbc_advice advice;
    rbc_vote vote = rbc_vote_for(solver->settings.retrieval, RBC_METHOD_CBLR, RBC_ORDER_CASES);
    RBC_LOCAL_ARENA(arena);
    rbc_wide *need = RBC_TAKE(&arena, rbc_wide, solver->catalog->model.resources);
    int32_t *order = RBC_TAKE(&arena, int32_t, solver->catalog->model.components);
    RBC_TRY(need && order ? rbc_demand_scale(demand, need, err) : rbc_no_memory(err));
    RBC_TRY(rbc_library_link_advise(&solver->link, vote, NULL, &advice, err));
    if (!advice.order) {
        rbc_note(&solver->settings.notes, "the library has no cases");
        return RBC_OK;
    }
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
    RBC_TRY(rbc_features_check(RBC_METHOD_CBLR, features, err));
    rbc_report report = RBC_REPORT_OF(columns);
    report.print = rbc_print_query;
    report.owned = strdup(demand->name);
    rbc_status status = report.owned ? predict(solver, demand, &report, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        return rbc_report_finish(&report, out, err);
    rbc_report_clear(&report);
    return status;
}

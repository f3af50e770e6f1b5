/* rbc library query */
#include "engine/cli/support/result_table.h"
#include "engine/cli/support/workload.h"
#include "engine/library/library_link.h"

#include <stdlib.h>

/* What the library says about one demand. */
typedef struct {
    const rbc_library_link *link;
    const char *name;
    rbc_voters voters;
    const int32_t *order;
    int32_t ranked;
    const double *units; /* per component */
} prediction;

/* How a list of names, or of names and amounts, is written. */
typedef struct {
    rbc_escape_style style;
    const char *between, *before_amount, *between_ranks;
} notation;

static const notation as_json = {RBC_ESCAPE_JSON, ",", ":", ","};
static const notation as_text = {RBC_ESCAPE_TERMINAL, ", ", " ", " > "};

static const rbc_record *neighbour_of(const prediction *p, int voter)
{
    uint64_t key = p->link->views[RBC_WITH_CASES]
                       .snapshot->index->cases[p->voters.neighbours[voter].index]
                       .key;
    return rbc_casebase_find(&p->link->library->base, RBC_CASES, key);
}

static double distance_of(const prediction *p, int voter)
{
    return sqrt((double)p->voters.neighbours[voter].squared_distance);
}

static void add_amount(rbc_text *out, const notation *as, bool is_first, const char *name,
                       double amount)
{
    rbc_text_add(out, is_first ? "" : as->between);
    rbc_text_add_name(out, as->style, name);
    rbc_text_print(out, "%s%.15g", as->before_amount, amount);
}

static void add_remaining(rbc_text *out, const notation *as, const rbc_casebase *base,
                          const rbc_record *record)
{
    for (int32_t k = 0; k < record->quantity_count; k++)
        add_amount(out, as, k == 0, base->resources.names[record->quantities[k].resource],
                   record->quantities[k].amount);
}

static void add_rest(rbc_text *out, const notation *as, const rbc_casebase *base,
                     const rbc_record *record)
{
    for (int32_t k = 0; k < record->rest_count; k++)
        add_amount(out, as, k == 0, base->components.names[record->rest[k].component],
                   (double)record->rest[k].value);
}

/* Marks are stored best first, and the bad ones last. */
static void add_marks(rbc_text *out, const notation *as, const rbc_casebase *base,
                      const rbc_record *record)
{
    for (int32_t k = 0; k < record->entry_count && record->marks[k].value != RBC_PLACE_BAD; k++) {
        rbc_text_add(out, k == 0 ? "" : as->between_ranks);
        rbc_text_add_name(out, as->style, base->components.names[record->marks[k].component]);
    }
}

static void add_ranking(rbc_text *out, const notation *as, const prediction *p)
{
    for (int32_t k = 0; k < p->ranked; k++) {
        rbc_text_add(out, k == 0 ? "" : as->between_ranks);
        rbc_text_add_name(out, as->style, p->link->library->catalog->component_names[p->order[k]]);
    }
}

static void add_json(rbc_text *out, const prediction *p)
{
    const rbc_casebase *base = &p->link->library->base;
    rbc_text_add(out, "{\"name\":");
    rbc_text_add_json(out, p->name);
    rbc_text_add(out, ",\"neighbours\":[");
    for (int v = 0; v < p->voters.count; v++) {
        const rbc_record *record = neighbour_of(p, v);
        rbc_text_print(out, "%s{\"distance\":%.6g,\"weight\":%.6g,\"remaining\":{",
                       v > 0 ? "," : "", distance_of(p, v), rbc_voter_weight(&p->voters, v));
        add_remaining(out, &as_json, base, record);
        rbc_text_add(out, "},\"ranking\":[");
        add_marks(out, &as_json, base, record);
        rbc_text_add(out, "]");
        if (record->rest_count > 0) {
            rbc_text_print(out, ",\"cost\":%.15g,\"counts\":{", record->cost);
            add_rest(out, &as_json, base, record);
            rbc_text_add(out, "}");
        }
        rbc_text_add(out, "}");
    }
    rbc_text_add(out, "],\"ranking\":[");
    add_ranking(out, &as_json, p);
    rbc_text_add(out, "]}\n");
}

static void add_text(rbc_text *out, const prediction *p)
{
    const rbc_casebase *base = &p->link->library->base;
    rbc_text_add_printable(out, *p->name ? p->name : "demand");
    rbc_text_add(out, p->ranked > 0 ? "\nranking: " : "\nranking: none");
    add_ranking(out, &as_text, p);
    for (int v = 0; v < p->voters.count; v++) {
        const rbc_record *record = neighbour_of(p, v);
        rbc_text_print(out, "\nneighbour %d, at distance %.3g\n  remaining: ", v + 1,
                       distance_of(p, v));
        add_remaining(out, &as_text, base, record);
        rbc_text_add(out, record->entry_count > 0 ? "\n  ranking:   " : "\n  a dead end");
        add_marks(out, &as_text, base, record);
        if (record->rest_count > 0)
            rbc_text_print(out, "\n  rest:      costs %.15g: ", record->cost);
        add_rest(out, &as_text, base, record);
    }
    rbc_text_add(out, "\n\n");
}

/* A table has no room for the neighbours. */
static void add_rows(cli_table *table, const prediction *p)
{
    for (int32_t k = 0; k < p->ranked; k++) {
        double units = p->units[p->order[k]];
        cli_table_text(table, p->name);
        cli_table_integer(table, k + 1);
        cli_table_text(table, p->link->library->catalog->component_names[p->order[k]]);
        cli_table_real(table, units > 0 ? units : NAN, 1);
    }
}

/* `need` and `order` are scratch memory. */
static rbc_status predict(rbc_library_link *link, rbc_vote vote, const rbc_demand *demand,
                          rbc_wide *need, int32_t *order, prediction *out, rbc_error *err)
{
    rbc_advice advice;
    *out = (prediction){link, demand->name, .order = order};
    rbc_status status = rbc_demand_scale(demand, need, err);
    if (status == RBC_OK)
        status = rbc_library_link_advise(link, vote, NULL, &advice, err);
    if (status != RBC_OK || !advice.order)
        return status;
    out->ranked = advice.order(advice.context, need, order);
    out->units = advice.forecast(advice.context).units;
    out->voters = rbc_predictor_voters(link->views[RBC_WITH_CASES].predictor);
    return RBC_OK;
}

static rbc_status query_all(const cli_arguments *arguments, cli_workload *workload,
                            rbc_library_link *link, rbc_error *err)
{
    static const cli_column columns[] = {
        {"name", NULL}, {"rank", NULL}, {"component", NULL}, {"count", NULL}, {0}};
    const rbc_model *model = &workload->catalog->model;
    rbc_vote vote = rbc_vote_for(cli_retrieval(arguments), RBC_ORDER_CASES);
    cli_format format = cli_chosen_format(arguments);
    cli_table table = {.columns = columns};
    rbc_text out = {0};
    rbc_demand *demand = NULL;
    rbc_wide *need = calloc(model->resources + 1, sizeof *need);
    int32_t *order = calloc(model->components + 1, sizeof *order);
    rbc_status status =
        need && order ? rbc_demand_create(workload->catalog, &demand, err) : rbc_no_memory(err);
    for (bool found = true; status == RBC_OK && found && cli_write(&out) && !cli_abandoned();) {
        prediction p;
        status = cli_workload_next(workload, demand, &found, err);
        if (status == RBC_OK && found)
            status = predict(link, vote, demand, need, order, &p, err);
        if (status == RBC_OK && found && format == CLI_AS_CSV)
            add_rows(&table, &p);
        else if (status == RBC_OK && found)
            (format == CLI_AS_JSON ? add_json : add_text)(&out, &p);
    }
    if (format == CLI_AS_CSV)
        cli_table_print(&table, format);
    rbc_text_clear(&out);
    rbc_demand_destroy(demand);
    free(need);
    free(order);
    return status;
}

static cli_exit query(const cli_arguments *arguments, cli_workload *workload)
{
    rbc_error err;
    rbc_library *library;
    rbc_library_link link = {0};
    rbc_reading reading = {.note = cli_notes.write, .context = cli_notes.context};
    rbc_status status = rbc_library_open(workload->catalog, cli_text(arguments, "library"), false,
                                         &reading, &library, &err);
    if (status == RBC_OK)
        status = rbc_library_link_open(&link, library, &err);
    if (status == RBC_OK)
        status =
            rbc_library_link_prepare(&link, rbc_vote_for(cli_retrieval(arguments), RBC_ORDER_CASES),
                                     RBC_METHOD_CBLR, INFINITY, &err);
    if (status == RBC_OK && library->base.tables[RBC_CASES].count == 0)
        cli_note("the library has no cases");
    if (status == RBC_OK)
        status = query_all(arguments, workload, &link, &err);
    rbc_library_link_close(&link);
    rbc_library_free(library);
    return cli_report(status, &err);
}

static cli_exit run(const cli_arguments *arguments)
{
    cli_workload workload;
    cli_exit code = cli_workload_open(arguments, &workload);
    if (code == CLI_SUCCESS && !cli_workload_has_demands(&workload))
        code = cli_error("%s holds no demands: name a file of them, or give --need RESOURCE=AMOUNT",
                         arguments->operands[0]);
    if (code == CLI_SUCCESS)
        code = query(arguments, &workload);
    cli_workload_close(&workload);
    return code;
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to ask", .required = true},
    {0},
};

const cli_command cli_library_query = {
    .name = "library query",
    .operands = "INPUT [DEMANDS]",
    .summary = "show a demand's nearest cases, and the ranking that they give",
    .details =
        "CSV has the ranking alone, with the count that the cases suggest for each component.\n",
    .options = options,
    .groups = RBC_GROUP_NEED | RBC_GROUP_RETRIEVAL | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT |
              RBC_GROUP_SHEETS | RBC_GROUP_READING,
    .run = run,
};

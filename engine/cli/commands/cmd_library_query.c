/* rbc library query */
#include "engine/cli/support/workload.h"

/* A place in the rows of rbc_library_query(). */
typedef struct {
    const rbc_report *report;
    size_t row;
} cursor;

/* How a list of names, or of names and amounts, is written. */
typedef struct {
    rbc_escape_style style;
    const char *between, *before_amount; /* the last is NULL for names alone */
} notation;

static const notation json_amounts = {RBC_ESCAPE_JSON, ",", ":"};
static const notation json_ranks = {RBC_ESCAPE_JSON, ",", NULL};
static const notation text_amounts = {RBC_ESCAPE_TERMINAL, ", ", " "};
static const notation text_ranks = {RBC_ESCAPE_TERMINAL, " > ", NULL};

/* A neighbour's rows start with its distance, so no two lists of one field touch. */
static bool is_at(const cursor *c, const char *field)
{
    const char *found = rbc_report_text(c->report, c->row, "field");
    return found && strcmp(found, field) == 0;
}

static double take_value(cursor *c)
{
    return rbc_report_number(c->report, c->row++, "value");
}

static void add_list(rbc_text *out, cursor *c, const char *field, const notation *as)
{
    for (const char *between = ""; is_at(c, field); between = as->between) {
        rbc_text_add(out, between);
        rbc_text_add_name(out, as->style, rbc_report_text(c->report, c->row, "name"));
        double amount = take_value(c);
        if (as->before_amount)
            rbc_text_print(out, "%s%.15g", as->before_amount, amount);
    }
}

static void add_json(rbc_text *out, const char *name, cursor c)
{
    cursor prediction = c;
    while (is_at(&c, "ranking"))
        c.row++;
    rbc_text_add(out, "{\"name\":");
    rbc_text_add_json(out, name);
    rbc_text_add(out, ",\"neighbours\":[");
    for (const char *between = ""; is_at(&c, "distance"); between = ",") {
        rbc_text_print(out, "%s{\"distance\":%.6g", between, take_value(&c));
        rbc_text_print(out, ",\"weight\":%.6g,\"remaining\":{", take_value(&c));
        add_list(out, &c, "remaining", &json_amounts);
        rbc_text_add(out, "},\"ranking\":[");
        add_list(out, &c, "ranking", &json_ranks);
        rbc_text_add(out, "]");
        if (is_at(&c, "cost")) {
            rbc_text_print(out, ",\"cost\":%.15g,\"counts\":{", take_value(&c));
            add_list(out, &c, "counts", &json_amounts);
            rbc_text_add(out, "}");
        }
        rbc_text_add(out, "}");
    }
    rbc_text_add(out, "],\"ranking\":[");
    add_list(out, &prediction, "ranking", &json_ranks);
    rbc_text_add(out, "]}\n");
}

static void add_text(rbc_text *out, const char *name, cursor c)
{
    rbc_text_add_printable(out, name);
    rbc_text_add(out, is_at(&c, "ranking") ? "\nranking: " : "\nranking: none");
    add_list(out, &c, "ranking", &text_ranks);
    for (int neighbour = 1; is_at(&c, "distance"); neighbour++) {
        rbc_text_print(out, "\nneighbour %d, at distance %.3g\n  remaining: ", neighbour,
                       take_value(&c));
        c.row++; /* its weight */
        add_list(out, &c, "remaining", &text_amounts);
        rbc_text_add(out, is_at(&c, "ranking") ? "\n  ranking:   " : "\n  a dead end");
        add_list(out, &c, "ranking", &text_ranks);
        if (is_at(&c, "cost"))
            rbc_text_print(out, "\n  rest:      costs %.15g: ", take_value(&c));
        add_list(out, &c, "counts", &text_amounts);
    }
    rbc_text_add(out, "\n\n");
}

/* A table has no room for the neighbours. */
static void add_rows(rbc_report *table, const char *name, cursor c)
{
    while (is_at(&c, "ranking")) {
        rbc_report_add_text(table, name);
        rbc_report_add_integer(table, (int64_t)c.row + 1);
        rbc_report_add_text(table, rbc_report_text(c.report, c.row, "name"));
        rbc_report_add_real(table, take_value(&c));
    }
}

static rbc_status query_all(const cli_workload *workload, rbc_solver *solver, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"name", .type = RBC_REPORT_TEXT},
        {"rank", .type = RBC_REPORT_INTEGER},
        {"component", .type = RBC_REPORT_TEXT},
        {"count", .type = RBC_REPORT_REAL, .decimals = 1},
    };
    rbc_output_format format = workload->arguments->format;
    rbc_report table = RBC_REPORT_OF(columns);
    rbc_text out = {0};
    rbc_demand *demand;
    bool has_demands = false;
    rbc_status status = rbc_demand_new(workload->catalog, &demand, err);
    for (bool found = true; status == RBC_OK && found && cli_write(&out) && !cli_abandoned();) {
        rbc_report *report = NULL;
        status = rbc_demands_next(workload->stream, demand, &found, err);
        if (status == RBC_OK && found)
            status = rbc_library_query(solver, demand, &report, err);
        if (report && format == RBC_FORMAT_CSV)
            add_rows(&table, rbc_demand_name(demand), (cursor){report, 0});
        else if (report)
            (format == RBC_FORMAT_JSON ? add_json : add_text)(&out, rbc_demand_name(demand),
                                                              (cursor){report, 0});
        has_demands |= report != NULL;
        rbc_report_free(report);
    }
    if (status == RBC_OK && !has_demands)
        status =
            rbc_fail(err, RBC_ERR_INPUT,
                     "there are no demands: name a file of them, or give --need RESOURCE=AMOUNT");
    if (status == RBC_OK && format == RBC_FORMAT_CSV &&
        (status = rbc_report_print(&table, format, &out, err)) == RBC_OK)
        cli_write(&out);
    rbc_report_clear(&table);
    rbc_text_clear(&out);
    rbc_demand_free(demand);
    return status;
}

static cli_exit query(cli_workload *workload)
{
    rbc_error err;
    rbc_library *library;
    rbc_solver *solver;
    rbc_status status = cli_open_solver(workload, &solver, &library, &err);
    if (status == RBC_OK)
        status = query_all(workload, solver, &err);
    rbc_solver_free(solver);
    rbc_library_free(library);
    return cli_report(status, &err);
}

static cli_exit run(const cli_arguments *arguments)
{
    return cli_with_workload(arguments, query);
}

static const rbc_option options[] = {
    {"library", RBC_OPTION_INPUT, "FILE", "the library to ask", .required = true,
     RBC_FIELD(library)},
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
    .formats = RBC_ROW_FORMATS,
    .run = run,
};

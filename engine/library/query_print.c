/* The rows of rbc_library_query(), grouped as the command prints them. */
#include "engine/library/query_print.h"

#include <math.h>

/* A place in the rows of rbc_library_query(). */
typedef struct {
    const rbc_report *report;
    size_t row;
} cursor;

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

/* As in "a":2,"b":1 for JSON, or else a 2, b 1. It leaves out a name that has no amount. */
static void add_amounts(rbc_text *out, cursor *c, const char *field, rbc_escape_style style)
{
    bool is_json = style == RBC_ESCAPE_JSON;
    for (const char *between = ""; is_at(c, field);) {
        const char *name = rbc_report_text(c->report, c->row, "name");
        double amount = take_value(c);
        if (isnan(amount))
            continue;
        rbc_text_add(out, between);
        rbc_text_add_name(out, style, name);
        rbc_text_print(out, "%s%.15g", is_json ? ":" : " ", amount);
        between = is_json ? "," : ", ";
    }
}

static void add_json_ranking(rbc_text *out, cursor *c)
{
    rbc_text_add(out, ",\"ranking\":[");
    for (const char *between = ""; is_at(c, "ranking"); between = ",") {
        rbc_text_add(out, between);
        rbc_text_add_json(out, rbc_report_text(c->report, c->row++, "name"));
    }
    rbc_text_add(out, "]");
}

/* As in a~b > c. The values of a neighbour's ranking are positions. */
static void add_text_ranking(rbc_text *out, cursor *c, bool has_positions)
{
    double last = NAN;
    for (bool is_first = true; is_at(c, "ranking"); is_first = false) {
        const char *name = rbc_report_text(c->report, c->row, "name");
        double position = take_value(c);
        if (!is_first)
            rbc_text_add(out, has_positions && position == last ? "~" : " > ");
        rbc_text_add_printable(out, name);
        last = position;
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
        add_amounts(out, &c, "remaining", RBC_ESCAPE_JSON);
        rbc_text_add(out, "}");
        cursor positions = c;
        add_json_ranking(out, &c);
        rbc_text_add(out, ",\"positions\":{");
        add_amounts(out, &positions, "ranking", RBC_ESCAPE_JSON);
        rbc_text_add(out, "}");
        if (is_at(&c, "cost"))
            rbc_text_print(out, ",\"cost\":%.15g", take_value(&c));
        rbc_text_add(out, ",\"counts\":{");
        add_amounts(out, &c, "counts", RBC_ESCAPE_JSON);
        rbc_text_add(out, "}}");
    }
    rbc_text_add(out, "]");
    cursor counts = prediction;
    add_json_ranking(out, &prediction);
    rbc_text_add(out, ",\"counts\":{");
    add_amounts(out, &counts, "ranking", RBC_ESCAPE_JSON);
    rbc_text_add(out, "}}\n");
}

static void add_text(rbc_text *out, const char *name, cursor c)
{
    rbc_text_add_printable(out, name);
    rbc_text_add(out, is_at(&c, "ranking") ? "\nranking: " : "\nranking: none");
    add_text_ranking(out, &c, false);
    for (int neighbour = 1; is_at(&c, "distance"); neighbour++) {
        rbc_text_print(out, "\nneighbour %d, at distance %.3g\n  remaining: ", neighbour,
                       take_value(&c));
        c.row++; /* its weight */
        add_amounts(out, &c, "remaining", RBC_ESCAPE_TERMINAL);
        rbc_text_add(out, is_at(&c, "ranking") ? "\n  ranking:   " : "\n  a dead end");
        add_text_ranking(out, &c, true);
        if (is_at(&c, "cost"))
            rbc_text_print(out, "\n  rest:      costs %.15g: ", take_value(&c));
        add_amounts(out, &c, "counts", RBC_ESCAPE_TERMINAL);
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

void rbc_print_query(const rbc_report *query, int format, rbc_text *out)
{
    static const rbc_report_heading columns[] = {
        {"name", .type = RBC_REPORT_TEXT},
        {"rank", .type = RBC_REPORT_INTEGER},
        {"component", .type = RBC_REPORT_TEXT},
        {"count", .type = RBC_REPORT_REAL, .decimals = 1},
    };
    const char *name = query->owned;
    if (format == RBC_FORMAT_JSON) {
        add_json(out, name, (cursor){query, 0});
    } else if (format == RBC_FORMAT_TEXT) {
        add_text(out, name, (cursor){query, 0});
    } else {
        rbc_report ranking = RBC_REPORT_OF(columns);
        add_rows(&ranking, name, (cursor){query, 0});
        if (!query->is_continuation)
            rbc_report_print_csv_heading(&ranking, out);
        rbc_report_print_csv_rows(&ranking, out);
        rbc_report_clear(&ranking);
    }
}
